//! Finds `@name` in a text, and knows the built-in names.

use crate::Span;
use crate::profile::Names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placeholder<'t> {
    /// With the `@`.
    pub span: Span,
    pub name: &'t str,
}

/// `@@name`, and an `@` before anything but a name, are left alone.
pub fn placeholders(text: &str, names: Names) -> impl Iterator<Item = Placeholder<'_>> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'@', bytes).filter_map(move |at| {
        let rest = &text[at + 1..];
        let length = match names {
            _ if bytes[..at].last() == Some(&b'@') => 0,
            Names::Exact => exact_name_length(rest),
            Names::RunOn => rest.find(|character| !runs_on(character)).unwrap_or(rest.len()),
        };
        (length > 0).then(|| Placeholder { span: Span::new(at, at + 1 + length), name: &rest[..length] })
    })
}

fn runs_on(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | ':' | '-' | '\u{4e00}'..='\u{9fa5}')
}

fn exact_name_length(rest: &str) -> usize {
    let word = rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    match &rest[..word] {
        "EWA" => Builtin::ALL
            .iter()
            .map(|b| b.name())
            .filter(|name| rest.starts_with(name))
            .fold(word, |n, name| n.max(name.len())),
        "ewa"
            if rest
                .strip_prefix(LOWER_CASE_CP)
                .is_some_and(|after| !after.starts_with(|c: char| c.is_ascii_alphabetic())) =>
        {
            LOWER_CASE_CP.len()
        }
        _ => word,
    }
}

/// The authoring reference's own examples spell it so.
const LOWER_CASE_CP: &str = "ewa.cp";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinGroup {
    Chat,
    Date,
    Host,
}

macro_rules! builtins {
    ($($group:ident { $($variant:ident = $name:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin {
            $($($variant,)*)*
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                }
            }

            fn exactly(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self::$variant),)*)*
                    _ => None,
                }
            }

            pub fn group(self) -> BuiltinGroup {
                match self {
                    $($(Self::$variant => BuiltinGroup::$group,)*)*
                }
            }
        }
    };
}

builtins! {
    Chat {
        RequestId = "request_id",
        AiId = "ai_id",
        AiProvider = "ai_provider",
        AiModel = "ai_model",
        Mode = "mode",
        Prompt = "prompt",
        Text = "text",
        SysUnid = "sys_unid",
        SysDate = "sys_date",
        FullText = "fullText",
    }
    Date {
        Year = "EWA.DATE.YEAR",
        Month = "EWA.DATE.MONTH",
        Day = "EWA.DATE.DAY",
        Hour = "EWA.DATE.HOUR",
        Minute = "EWA.DATE.MINUTE",
        Second = "EWA.DATE.SECOND",
        Time = "EWA.DATE.TIME",
        DateStr = "EWA.DATE.STR",
        DateStr1 = "EWA.DATE.STR1",
        Season = "EWA.DATE.SEASON",
        DateTimeStr = "EWA.DATETIME.STR",
    }
    Host {
        Host = "EWA.HOST",
        Http = "EWA.HTTP",
        HostProtocol = "EWA.HOST_PROTOCOL",
        HostPort = "EWA.HOST_PORT",
        HostContext = "EWA.HOST_CONTEXT",
        HostBase = "EWA.HOST_BASE",
        Cp = "EWA.CP",
        Cpf = "EWA.CPF",
        CpfAll = "EWA.CPF_ALL",
        Query = "EWA_QUERY",
        QueryAll = "EWA_QUERY_ALL",
    }
}

impl Builtin {
    pub fn find(name: &str, names: Names) -> Option<Self> {
        let found = match name {
            _ if names == Names::Exact => Self::exactly(name),
            _ => Self::ALL.iter().copied().find(|builtin| names.matches(builtin.name(), name)),
        };
        found.or((name == LOWER_CASE_CP).then_some(Self::Cp))
    }
}

/// The names that the library defines besides, and the authoring reference does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LibraryName {
    Date,
    Millis,
    ContextPath,
    RemoteUrl,
    UserAgent,
    Step,
    Thinking,
    Stream,
}

impl LibraryName {
    /// In any letter case.
    pub fn find(name: &str) -> Option<Self> {
        Some(match name.to_ascii_uppercase().as_str() {
            "EWA.DATE" => Self::Date,
            "SYS_MILLIS" => Self::Millis,
            "SYS_CONTEXTPATH" | "EWA.HOST.CONTEXT" => Self::ContextPath,
            "SYS_REMOTE_URL" => Self::RemoteUrl,
            "SYS_USER_AGENT" => Self::UserAgent,
            "AIM_STEP" => Self::Step,
            "AI_THINKING" => Self::Thinking,
            "AI_STREAM" => Self::Stream,
            _ => return None,
        })
    }

    /// Part of the server's own address, like the host built-ins.
    pub fn is_address(self) -> bool {
        matches!(self, Self::ContextPath | Self::RemoteUrl)
    }
}

/// How the library changes a value whose name has a certain ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    /// `name.N`
    First(usize),
    Md5,
    Sha256,
}

impl Modifier {
    /// The name without its modifier, and the modifier.
    pub fn split(name: &str) -> Option<(&str, Self)> {
        let (base, ending) = name.rsplit_once('.')?;
        let modifier = match ending.to_ascii_lowercase().as_str() {
            "md5" => Self::Md5,
            "sha256" => Self::Sha256,
            digits => Self::First(digits.parse().ok()?),
        };
        Some((base, modifier))
    }
}

/// How the library reformats a value whose name ends in `_date`, `_time`, `_datetime` or `_money`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reformat {
    Date,
    Time,
    DateTime,
    Money,
}

impl Reformat {
    pub fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('_')?.1.to_ascii_lowercase().as_str() {
            "date" => Some(Self::Date),
            "time" => Some(Self::Time),
            "datetime" => Some(Self::DateTime),
            "money" => Some(Self::Money),
            _ => None,
        }
    }
}
