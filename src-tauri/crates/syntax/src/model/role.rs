//! Who speaks in a message.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, TS)]
#[ts(type = "string")]
pub enum Role {
    #[default]
    User,
    System,
    Assistant,
    /// What the library sends as it is written, or gives to a hidden row. Such a message is in no history.
    Other(&'static str),
}

impl Role {
    pub const ALL: &[Self] = &[Self::User, Self::System, Self::Assistant];

    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::System => "system",
            Self::Assistant => "assistant",
            Self::Other(name) => name,
        }
    }

    /// One of the three, in any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.name().eq_ignore_ascii_case(text))
    }

    /// The role of exactly this name.
    pub fn spelt(name: &str) -> Self {
        Self::ALL.iter().copied().find(|role| role.name() == name).unwrap_or_else(|| Self::Other(interned(name)))
    }
}

/// Other roles are few and short, so each is kept for good, and a role stays a value that is copied.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let kept: &'static str = String::from(name).leak();
        names.insert(kept);
        kept
    })
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self::spelt(&name))
    }
}
