//! The two profiles: the authoring reference, and the library with all its differences.

use crate::Difference;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProfileId {
    /// What the authoring reference describes.
    #[default]
    Reference,
    /// What the Java library does.
    EmpScriptAi,
}

impl ProfileId {
    pub const ALL: [Self; 2] = [Self::Reference, Self::EmpScriptAi];

    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::EmpScriptAi => "emp-script-ai",
        }
    }

    /// Whether it goes the library's way in this.
    pub fn has(self, difference: Difference) -> bool {
        self == Self::EmpScriptAi && difference.is_imitated()
    }

    /// Compares two names of a kind in which the library minds letter case.
    pub fn same_spelling(self, a: &str, b: &str) -> bool {
        if self.has(Difference::Spelling) { a == b } else { crate::same_name(a, b) }
    }

    /// Reads a name of a kind that the library does not trim.
    pub fn trimmed(self, name: &str) -> &str {
        if self.has(Difference::Spelling) { name } else { name.trim() }
    }

    pub fn names(self) -> Names {
        if self.has(Difference::PlaceholderNames) { Names::RunOn } else { Names::Exact }
    }
}

impl std::str::FromStr for ProfileId {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|id| id.name() == name).ok_or("the profiles are reference and emp-script-ai")
    }
}

/// How far a placeholder's name goes, and how it is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    /// ASCII letters, digits and `_`, or the longest built-in. Letter case counts.
    Exact,
    /// Also through `. : -` and Chinese characters, in any letter case.
    RunOn,
}

impl Names {
    pub fn matches(self, declared: &str, written: &str) -> bool {
        match self {
            Self::Exact => declared == written,
            Self::RunOn => crate::same_name(declared, written),
        }
    }
}
