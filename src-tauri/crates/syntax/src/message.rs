//! Text for people, in both of the studio's languages, and the one error type.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    Zh,
    #[default]
    En,
}

impl Lang {
    /// From a locale such as `zh_CN.UTF-8` or `en-US`.
    pub fn from_locale(locale: &str) -> Self {
        if locale.to_ascii_lowercase().starts_with("zh") { Self::Zh } else { Self::En }
    }

    pub fn pick<T>(self, zh: T, en: T) -> T {
        match self {
            Self::Zh => zh,
            Self::En => en,
        }
    }
}

/// Both wordings travel together, so a stored run reads in whichever language is chosen later.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Msg {
    pub zh: String,
    pub en: String,
}

impl Msg {
    pub fn new(zh: impl Into<String>, en: impl Into<String>) -> Self {
        Self { zh: zh.into(), en: en.into() }
    }

    /// Text that is not ours to translate, such as a server's own error.
    pub fn verbatim(text: impl fmt::Display) -> Self {
        let text = text.to_string();
        Self { zh: text.clone(), en: text }
    }

    pub fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.zh, &self.en)
    }

    /// `self: cause`, in each language.
    pub fn because(&self, cause: &Msg) -> Self {
        Self { zh: format!("{}：{}", self.zh, cause.zh), en: format!("{}: {}", self.en, cause.en) }
    }
}

/// `msg!("找不到 {name}", "{name} was not found")`. Both are format strings with inline arguments.
#[macro_export]
macro_rules! msg {
    ($zh:literal, $en:literal $(,)?) => {
        $crate::Msg { zh: ::std::fmt::format(format_args!($zh)), en: ::std::fmt::format(format_args!($en)) }
    };
}

/// What went wrong: a stable kebab-case code for programs, and a message for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Fault {
    #[ts(type = "string")]
    pub code: Cow<'static, str>,
    pub message: Msg,
}

impl Fault {
    pub fn new(code: &'static str, message: Msg) -> Self {
        Self { code: Cow::Borrowed(code), message }
    }

    pub fn io(path: &Path, error: impl fmt::Display) -> Self {
        let path = path.display();
        Self::new("io", msg!("无法访问 {path}：{error}", "Cannot access {path}: {error}"))
    }

    /// The same fault, with what was being done in front of its message.
    pub fn within(self, context: Msg) -> Self {
        Self { code: self.code, message: context.because(&self.message) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message.en)
    }
}

impl std::error::Error for Fault {}

/// `fault!("unknown-mode", "找不到 {name}", "{name} was not found")`.
#[macro_export]
macro_rules! fault {
    ($code:literal, $zh:literal, $en:literal $(,)?) => {
        $crate::Fault::new($code, $crate::msg!($zh, $en))
    };
}
