//! What the options of the JDBC drivers, of ADO.NET and of the studio's own URL mean.

use super::spelling::{Written, malformed};
use super::{Address, Encryption, Parsed, bad_value};
use crate::secrets::Secret;
use mode_sql::Dialect;
use mode_syntax::{Msg, msg};
use std::net::Ipv6Addr;

/// What the options say about TLS, which is settled only when all have been read.
#[derive(Default)]
struct TlsWishes {
    /// From an option that says it all, such as `sslmode`.
    mode: Option<Encryption>,
    /// From `encrypt`, `useSSL` or `ssl`.
    is_on: Option<bool>,
    /// From `trustServerCertificate`, `verifyServerCertificate` or `sslfactory`.
    trusts_any: Option<bool>,
}

pub(super) fn apply(Written { dialect, options }: Written) -> Result<Parsed, Msg> {
    let mut parsed = Parsed { address: Address { dialect, ..Address::default() }, ..Parsed::default() };
    let mut wishes = TlsWishes::default();
    for (name, value) in &options {
        // Anything else is likely a piece of a password.
        if !name.chars().all(|c| c.is_ascii_alphanumeric() || " ._-".contains(c)) {
            return Err(malformed());
        }
        let key = name.to_ascii_lowercase().replace([' ', '_', '-'], "");
        if value.is_empty() {
            continue;
        } else if matches!(&*key, "password" | "pwd") {
            parsed.password = Some(Secret::new(value));
        } else if !set(&mut parsed.address, &key, name, value)? && !wishes.take(&key, name, value)? {
            parsed.ignored.push(name.clone());
        }
    }
    if parsed.address.host.is_empty() {
        return Err(msg!("它没有写明主机", "It names no host"));
    }
    parsed.address.tls = wishes.settled(&parsed.address)?;
    Ok(parsed)
}

/// Whether the option is known.
fn set(address: &mut Address, key: &str, name: &str, value: &str) -> Result<bool, Msg> {
    let text = Some(value.to_owned());
    match key {
        "server" | "servername" | "host" | "datasource" | "address" | "addr" => set_server(address, value)?,
        "port" | "portnumber" => address.port = Some(port(value)?),
        "instance" | "instancename" => address.instance = text,
        "database" | "databasename" | "initialcatalog" | "dbname" => address.database = value.to_owned(),
        "user" | "username" | "userid" | "uid" => address.user = value.to_owned(),
        "ca" | "sslca" | "sslrootcert" | "rootcertificate" | "serversslcert" | "trustservercertificateca" => {
            address.authority_file = text.filter(|file| file != "system");
        }
        "hostnameincertificate" => address.certificate_name = text,
        "currentschema" | "searchpath" => address.schema = text,
        "integratedsecurity" | "trustedconnection" => address.is_windows_login = switch(name, value)?,
        "tinyint1isbit" => address.has_numeric_tinyint = !switch(name, value)?,
        "zerodatetimebehavior" => address.has_null_zero_dates = value.to_ascii_lowercase().ends_with("null"),
        "authentication" if ["sqlpassword", "notspecified"].contains(&&*value.to_ascii_lowercase()) => {}
        "authentication" | "accesstoken" | "sslcert" | "clientcertificate" | "clientcertificatekeystoreurl" => {
            return Err(msg!(
                "不支持用 {name} 登录。请使用用户名和密码",
                "Signing in by {name} is not supported. Use a user name and a password"
            ));
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// `host`, `host:1433`, `tcp:host,1433`, `host\INSTANCE` or `[::1]:5432`.
fn set_server(address: &mut Address, text: &str) -> Result<(), Msg> {
    let text = text.strip_prefix("tcp:").unwrap_or(text);
    let (host, mut rest) = match text.strip_prefix('[') {
        Some(inside) => inside.split_once(']').ok_or_else(malformed)?,
        None => text.split_at(text.find([':', ',', '\\']).unwrap_or(text.len())),
    };
    if let Some(named) = rest.strip_prefix('\\') {
        let instance;
        (instance, rest) = named.split_at(named.find([':', ',']).unwrap_or(named.len()));
        address.instance = Some(instance.to_owned()).filter(|instance| !instance.is_empty());
    }
    if !rest.is_empty() {
        let number = rest.strip_prefix([':', ',']).ok_or_else(malformed)?;
        if rest.contains(',') && number.parse::<u16>().is_err() {
            return Err(msg!("它列出了几台主机，请只留一台", "It lists several hosts. Keep one"));
        }
        address.port = Some(port(number)?);
    }
    address.host = match host.to_lowercase() {
        host if host == "." || host == "(local)" => "localhost".to_owned(),
        host if host.parse::<Ipv6Addr>().is_ok() => host,
        host if host.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)) => host,
        _ => return Err(msg!("主机名含有不该有的字符", "The host's name has a character that none can have")),
    };
    Ok(())
}

fn port(text: &str) -> Result<u16, Msg> {
    let number = text.trim().parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| msg!("端口应是 1 到 65535 的数字", "The port should be a number from 1 to 65535"))
}

fn switch(name: &str, value: &str) -> Result<bool, Msg> {
    match &*value.to_ascii_lowercase() {
        "true" | "yes" | "1" | "sspi" | "mandatory" => Ok(true),
        "false" | "no" | "0" | "optional" => Ok(false),
        _ => Err(bad_value(name)),
    }
}

impl TlsWishes {
    /// Whether the option is known.
    fn take(&mut self, key: &str, name: &str, value: &str) -> Result<bool, Msg> {
        let word = value.to_ascii_lowercase().replace(['_', '-'], "");
        let mode = match (key, &*word) {
            ("tls", _) => {
                let named = Encryption::NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(value));
                named.ok_or_else(|| bad_value(name))?.0
            }
            ("encrypt", "strict") => Encryption::Strict,
            // jTDS has these in `ssl`.
            ("sslmode" | "ssl", "verifyfull" | "verifyidentity" | "authenticate") => Encryption::Verified,
            ("sslmode" | "ssl", "verifyca") => Encryption::VerifiedCa,
            ("sslmode" | "ssl", "require" | "required" | "trust") => Encryption::Unverified,
            ("sslmode" | "ssl", "prefer" | "preferred" | "allow" | "request") => Encryption::Optional,
            ("sslmode" | "ssl", "disable" | "disabled" | "none" | "off") => Encryption::Off,
            ("sslmode", _) => return Err(bad_value(name)),
            _ => return self.take_switch(key, name, value),
        };
        self.mode = Some(mode);
        Ok(true)
    }

    fn take_switch(&mut self, key: &str, name: &str, value: &str) -> Result<bool, Msg> {
        match key {
            "encrypt" | "usessl" | "ssl" => self.is_on = Some(switch(name, value)?),
            "requiressl" if switch(name, value)? => self.is_on = self.is_on.or(Some(true)),
            "requiressl" => {}
            "trustservercertificate" => self.trusts_any = Some(switch(name, value)?),
            "verifyservercertificate" => self.trusts_any = Some(!switch(name, value)?),
            "sslfactory" if value.ends_with("NonValidatingFactory") => self.trusts_any = Some(true),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Where the studio cannot do exactly what a driver would, it checks more, and never less.
    fn settled(self, address: &Address) -> Result<Option<Encryption>, Msg> {
        let (dialect, has_authority) = (address.dialect, address.authority_file.is_some());
        let wished = match (self.mode, self.is_on, self.trusts_any) {
            (Some(mode), ..) => mode,
            (None, Some(false), _) if dialect == Dialect::SqlServer => Encryption::Login,
            (None, Some(false), _) => Encryption::Off,
            (None, None, Some(true)) if address.is_loopback() => return Ok(None),
            (None, _, Some(true)) => Encryption::Unverified,
            (None, Some(true), _) | (None, None, Some(false)) => Encryption::Verified,
            (None, None, None) => return Ok(None),
        };
        let choices = Encryption::choices(dialect);
        Ok(Some(match wished {
            // So libpq reads `sslmode=require` with a root certificate.
            Encryption::Unverified if has_authority && dialect == Dialect::PostgreSql => Encryption::VerifiedCa,
            // Any host can have a certificate from a public authority, so only the name would tell them apart.
            Encryption::VerifiedCa if !has_authority || !choices.contains(&wished) => Encryption::Verified,
            _ if choices.contains(&wished) => wished,
            _ => return Err(bad_value("tls")),
        }))
    }
}
