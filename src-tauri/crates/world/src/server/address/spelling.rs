//! The three ways to write a connection string, each reduced to a dialect and a list of options.

use mode_sql::Dialect;
use mode_syntax::{Msg, msg};
use percent_encoding::percent_decode_str;

pub(super) struct Written {
    pub dialect: Dialect,
    /// With their names as written. A URL's own parts come first, as `user`, `password`, `server` and `database`.
    pub options: Vec<(String, String)>,
}

pub(super) fn split(text: &str) -> Result<Written, Msg> {
    let text = text.trim();
    let text = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    match text.split_once("://").filter(|(scheme, _)| !scheme.contains(';')) {
        // What is copied from a properties file or YAML may begin with its key.
        Some((scheme, rest)) => url(scheme.rsplit(['=', ' ']).next().unwrap_or_default(), rest),
        None if text.contains('=') => ado_net(text),
        None => Err(unknown_form()),
    }
}

fn unknown_form() -> Msg {
    msg!(
        "它应是 SQL Server、MySQL 或 PostgreSQL 的 JDBC URL，例如 jdbc:sqlserver://主机:1433;databaseName=名称，或 ADO.NET 连接字符串",
        "It should be a JDBC URL for SQL Server, MySQL or PostgreSQL, such as jdbc:sqlserver://HOST:1433;databaseName=NAME, or an ADO.NET string"
    )
}

pub(super) fn malformed() -> Msg {
    msg!(
        "其中有一部分无法读取。如果密码含有特殊符号，请把密码单独填写",
        "A part of it cannot be read. If the password has special signs, give it apart"
    )
}

fn url(scheme: &str, rest: &str) -> Result<Written, Msg> {
    let scheme = scheme.to_ascii_lowercase();
    // Wrappers such as jdbc:p6spy:mysql name the server last.
    let dialect = match scheme.rsplit(':').next().unwrap_or_default() {
        "sqlserver" | "mssql" => Dialect::SqlServer,
        "mysql" | "mariadb" => Dialect::MySql,
        "postgresql" | "postgres" => Dialect::PostgreSql,
        _ => return Err(unknown_form()),
    };
    let (place, tail) = rest.split_at(rest.find(['?', ';']).unwrap_or(rest.len()));
    let (authority, database) = place.split_once('/').unwrap_or((place, ""));
    // These would be the rest of a password that has a slash in it.
    if database.contains(['@', '/']) {
        return Err(malformed());
    }
    let (login, server) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let parts = [("user", user), ("password", password), ("server", server), ("database", database)];
    let mut options: Vec<_> = parts.into_iter().map(|(name, value)| (name.to_owned(), decoded(value))).collect();
    match tail.strip_prefix('?') {
        // An XML file of the team's has `&amp;`.
        Some(query) => {
            for pair in query.replace("&amp;", "&").split('&').filter(|pair| !pair.is_empty()) {
                let (name, value) = pair.split_once('=').unwrap_or((pair, "true"));
                options.push((name.to_owned(), decoded(value)));
            }
        }
        None => options.extend(pairs(tail)?),
    }
    Ok(Written { dialect, options })
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The string does not name its kind of server, but each driver has keys of its own.
fn ado_net(text: &str) -> Result<Written, Msg> {
    let options = pairs(text)?;
    let value = |key: &str| options.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| &**value);
    let dialect = match (value("port"), value("host")) {
        (Some("3306"), _) => Dialect::MySql,
        (Some("5432"), _) | (_, Some(_)) => Dialect::PostgreSql,
        (None, None) => Dialect::SqlServer,
        (Some(_), None) => {
            return Err(msg!(
                "看不出这是哪种数据库。请改写成 mysql://… 或 postgresql://…",
                "It does not tell which kind of server it is for. Write it as mysql://… or postgresql://…"
            ));
        }
    };
    Ok(Written { dialect, options })
}

/// `name=value;name={value};name="value"`. A closing sign within a value is doubled.
fn pairs(mut rest: &str) -> Result<Vec<(String, String)>, Msg> {
    let mut found = Vec::new();
    loop {
        rest = rest.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
        if rest.is_empty() {
            return Ok(found);
        }
        let (name, after) = rest.split_once('=').ok_or_else(malformed)?;
        let after = after.trim_start();
        let value;
        (value, rest) = match after.chars().next() {
            Some('{') => enclosed(&after[1..], '}')?,
            Some(quote @ ('"' | '\'')) => enclosed(&after[1..], quote)?,
            _ => {
                let (value, rest) = after.split_once(';').unwrap_or((after, ""));
                (value.trim_end().to_owned(), rest)
            }
        };
        found.push((name.trim().to_owned(), value));
    }
}

fn enclosed(mut rest: &str, close: char) -> Result<(String, &str), Msg> {
    let mut value = String::new();
    loop {
        let (part, after) = rest.split_once(close).ok_or_else(malformed)?;
        value += part;
        let Some(more) = after.strip_prefix(close) else { return Ok((value, after)) };
        value.push(close);
        rest = more;
    }
}
