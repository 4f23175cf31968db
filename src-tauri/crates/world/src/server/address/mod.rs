//! Where a database is, and how to talk to it. It never holds a password, so it may be shown and stored.

mod options;
mod spelling;

use crate::secrets::Secret;
use mode_sql::Dialect;
use mode_syntax::{Fault, Msg, msg};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::net::IpAddr;
use ts_rs::TS;

/// What the connection asks of TLS. It fails where it cannot have that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Encryption {
    /// The certificate comes from a trusted authority, and names the host.
    Verified,
    /// As `Verified`, and TLS begins before anything else is said: SQL Server's TDS 8.
    Strict,
    /// The certificate comes from the given authority, whatever host it names.
    VerifiedCa,
    /// Any certificate will do.
    Unverified,
    /// As `Unverified` if the server has TLS, and otherwise none.
    Optional,
    /// SQL Server's `encrypt=false`: the password is encrypted, and the rows only if the server insists.
    Login,
    Off,
}

impl Encryption {
    const NAMES: [(Self, &str); 7] = [
        (Self::Verified, "verified"),
        (Self::Strict, "strict"),
        (Self::VerifiedCa, "verified-ca"),
        (Self::Unverified, "unverified"),
        (Self::Optional, "optional"),
        (Self::Login, "login"),
        (Self::Off, "off"),
    ];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(known, _)| *known == self).map_or("", |(_, name)| name)
    }

    pub fn checks_certificate(self) -> bool {
        matches!(self, Self::Verified | Self::Strict | Self::VerifiedCa)
    }

    /// Those that a kind of server has, the safest first.
    pub fn choices(dialect: Dialect) -> &'static [Self] {
        match dialect {
            Dialect::SqlServer => {
                &[Self::Strict, Self::Verified, Self::Unverified, Self::Optional, Self::Login, Self::Off]
            }
            Dialect::MySql => &[Self::Verified, Self::Unverified, Self::Optional, Self::Off],
            Dialect::PostgreSql => &[Self::Verified, Self::VerifiedCa, Self::Unverified, Self::Optional, Self::Off],
        }
    }
}

/// Its text is the studio's own URL, which [`Address::parse`] reads back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address {
    dialect: Dialect,
    pub host: String,
    pub port: Option<u16>,
    /// SQL Server's named instance. Its port is asked of the SQL Server Browser, unless one is given.
    pub instance: Option<String>,
    pub database: String,
    pub user: String,
    /// See [`Address::encryption`] for what holds without it.
    pub tls: Option<Encryption>,
    /// A PEM or DER file with the certificate of a private authority.
    pub authority_file: Option<String>,
    /// The name that the certificate has, where that is not the host's.
    pub certificate_name: Option<String>,
    /// PostgreSQL's search path.
    pub schema: Option<String>,
    /// SQL Server: as the user who is signed in to Windows.
    pub is_windows_login: bool,
    /// Connector/J's `tinyInt1isBit=false`.
    pub has_numeric_tinyint: bool,
    /// Connector/J's `zeroDateTimeBehavior=CONVERT_TO_NULL`.
    pub has_null_zero_dates: bool,
}

/// All that a connection string says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parsed {
    pub address: Address,
    pub password: Option<Secret>,
    /// The names of the options that mean nothing to the studio.
    pub ignored: Vec<String>,
}

impl Address {
    /// Reads the studio's URL, a JDBC URL or an ADO.NET string. A fault never repeats the text, for the password's sake.
    pub fn parse(text: &str) -> Result<Parsed, Fault> {
        let parsed = spelling::split(text).and_then(options::apply);
        parsed.map_err(|reason| {
            Fault::new(
                "bad-database",
                msg!("无法使用这个数据库地址", "This database address cannot be used").because(&reason),
            )
        })
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Verified, unless the address says otherwise. What goes to this computer crosses no network, and so needs no TLS.
    pub fn encryption(&self) -> Encryption {
        let is_plain_enough = self.is_loopback() && self.authority_file.is_none();
        self.tls.unwrap_or(if is_plain_enough { Encryption::Optional } else { Encryption::Verified })
    }

    pub fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    pub fn port_or_usual(&self) -> u16 {
        self.port.unwrap_or(match self.dialect {
            Dialect::SqlServer => 1433,
            Dialect::MySql => 3306,
            Dialect::PostgreSql => 5432,
        })
    }

    /// For people: `db.example.com:5432/travel`.
    pub fn place(&self) -> String {
        let instance = self.instance.as_ref().map(|name| format!("\\{name}")).unwrap_or_default();
        let database = if self.database.is_empty() { String::new() } else { format!("/{}", self.database) };
        format!("{}{instance}{database}", self.host_and_port())
    }

    fn host_and_port(&self) -> String {
        let host = if self.host.contains(':') { format!("[{}]", self.host) } else { self.host.clone() };
        self.port.map_or(host.clone(), |port| format!("{host}:{port}"))
    }
}

fn bad_value(option: &str) -> Msg {
    msg!("无法识别 {option} 的值", "The value of {option} is not one that is known")
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
        const IN_VALUE: &AsciiSet = &IN_NAME.remove(b'/').remove(b':').remove(b',');
        let scheme = match self.dialect {
            Dialect::SqlServer => "sqlserver",
            Dialect::MySql => "mysql",
            Dialect::PostgreSql => "postgresql",
        };
        write!(f, "{scheme}://")?;
        if !self.user.is_empty() {
            write!(f, "{}@", utf8_percent_encode(&self.user, IN_NAME))?;
        }
        write!(f, "{}/{}", self.host_and_port(), utf8_percent_encode(&self.database, IN_NAME))?;
        let options = [
            ("instance", self.instance.as_deref()),
            ("tls", self.tls.map(Encryption::name)),
            ("ca", self.authority_file.as_deref()),
            ("hostNameInCertificate", self.certificate_name.as_deref()),
            ("currentSchema", self.schema.as_deref()),
            ("integratedSecurity", self.is_windows_login.then_some("true")),
            ("tinyInt1isBit", self.has_numeric_tinyint.then_some("false")),
            ("zeroDateTimeBehavior", self.has_null_zero_dates.then_some("convertToNull")),
        ];
        let given = options.into_iter().filter_map(|(name, value)| Some((name, value?)));
        for (index, (name, value)) in given.enumerate() {
            write!(f, "{}{name}={}", if index == 0 { '?' } else { '&' }, utf8_percent_encode(value, IN_VALUE))?;
        }
        Ok(())
    }
}
