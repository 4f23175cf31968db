//! Names, values and defaults as each dialect writes them.

use mode_sql::{Dialect, SqlValue, Type};

pub(super) fn quoted_name(name: &str, dialect: Dialect) -> String {
    match dialect {
        Dialect::SqlServer => format!("[{}]", name.replace(']', "]]")),
        Dialect::MySql => format!("`{}`", name.replace('`', "``")),
        Dialect::PostgreSql => mode_sql::quoted(name),
    }
}

/// An empty part is the default schema of `database..table`.
pub(super) fn quoted_path(path: &[String], dialect: Dialect) -> String {
    let part = |part: &String| if part.is_empty() { String::new() } else { quoted_name(part, dialect) };
    path.iter().map(part).collect::<Vec<_>>().join(".")
}

pub(super) fn quoted_list<'n>(names: impl IntoIterator<Item = &'n String>, dialect: Dialect) -> String {
    names.into_iter().map(|name| quoted_name(name, dialect)).collect::<Vec<_>>().join(", ")
}

pub(super) fn text_type(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::SqlServer => "nvarchar(max)",
        Dialect::MySql => "longtext",
        Dialect::PostgreSql => "text",
    }
}

/// Always on one line, so that a changed row is one changed line, and git's line endings cannot alter a value.
pub(super) fn literal(value: &SqlValue, kind: Type, dialect: Dialect) -> String {
    match value {
        SqlValue::Null => "NULL".into(),
        SqlValue::Int(flag) if kind == Type::Bit && dialect == Dialect::PostgreSql => (*flag != 0).to_string(),
        SqlValue::Real(number) if !number.is_finite() => text_literal(&number.to_string(), dialect),
        SqlValue::Real(number) if kind == Type::Float => format!("{number:e}"),
        SqlValue::Int(_) | SqlValue::Real(_) => value.written_as(kind),
        SqlValue::Text(text) => text_literal(text, dialect),
    }
}

/// What an editor, git or a guess at the encoding might change.
fn is_fragile(character: char) -> bool {
    character.is_ascii_control() && character != '\t'
}

fn text_literal(text: &str, dialect: Dialect) -> String {
    let text = text.replace('\'', "''");
    let escaped = |escape: fn(char) -> String| -> String {
        let plain = |character: char| match character {
            '\\' => r"\\".into(),
            '\n' => r"\n".into(),
            '\r' => r"\r".into(),
            _ if is_fragile(character) => escape(character),
            _ => character.to_string(),
        };
        text.chars().map(plain).collect()
    };
    match dialect {
        Dialect::SqlServer => sql_server_text(text),
        Dialect::MySql => format!("'{}'", escaped(mysql_escape)),
        Dialect::PostgreSql if text.contains(is_fragile) => {
            format!("E'{}'", escaped(|character| format!(r"\x{:02x}", u32::from(character))))
        }
        Dialect::PostgreSql => format!("'{text}'"),
    }
}

/// MySQL has no escape for the other control characters.
fn mysql_escape(character: char) -> String {
    match character {
        '\0' => r"\0".into(),
        '\u{1a}' => r"\Z".into(),
        other => other.into(),
    }
}

/// T-SQL has no escapes. A sign that the text lacks stands for each control character, and `REPLACE` puts that back.
fn sql_server_text(mut text: String) -> String {
    let (mut opening, mut closing) = (String::new(), String::new());
    while let Some(control) = text.chars().find(|&character| is_fragile(character)) {
        // Unicode's picture of it, such as ␊, or else any later sign.
        let mut signs = (0x2400 + u32::from(control)..).filter_map(char::from_u32);
        let is_free = |sign: &char| !sign.is_alphabetic() && !text.contains(*sign);
        let Some(sign) = signs.find(is_free) else { break };
        text = text.replace(control, &sign.to_string());
        opening += "REPLACE(";
        closing += &format!(", N'{sign}', NCHAR({}))", u32::from(control));
    }
    format!("{opening}N'{text}'{closing}")
}

/// A default that means the same in the sample data: a constant, the clock or a new id.
pub(super) fn portable_default(written: &str, dialect: Dialect) -> Option<String> {
    let mut bare = written.trim();
    // SQL Server writes `((0))`, and PostgreSQL `'new'::text`.
    while let Some(inner) = bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        bare = inner;
    }
    if let Some((constant, cast)) = bare.rsplit_once("'::")
        && cast.chars().all(|character| character.is_alphanumeric() || " _\".".contains(character))
    {
        bare = &bare[..=constant.len()];
    }
    let inside_quotes = bare.strip_prefix('N').unwrap_or(bare).strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
    let is_text = inside_quotes.is_some_and(|text| {
        let has_escape = dialect == Dialect::MySql && text.contains('\\');
        !has_escape && !text.replace("''", "").contains('\'') && !text.contains(is_fragile)
    });
    let lower = bare.to_ascii_lowercase();
    let call = lower.trim_end_matches(|character: char| character.is_ascii_digit() || "()".contains(character));
    Some(match (call, dialect) {
        _ if is_text || bare.parse::<f64>().is_ok_and(f64::is_finite) => bare.into(),
        ("true" | "false" | "newid" | "getdate" | "getutcdate" | "sysdatetime" | "current_date", _) => bare.into(),
        ("b'0'" | "b'1'", _) => lower[2..3].into(),
        ("current_timestamp" | "now" | "localtimestamp", _) => "CURRENT_TIMESTAMP".into(),
        ("newsequentialid", _) => "newid()".into(),
        ("gen_random_uuid", Dialect::PostgreSql) | ("uuid", Dialect::MySql) => bare.into(),
        _ => return None,
    })
}
