//! The files that people write: scenarios, golden sets and grids.

mod columns;
mod comparison;
mod expect;
mod promptfoo;
mod rows;
mod scenario;
mod wording;

pub use columns::{Column, ColumnMap, NAME_SEPARATORS};
pub use comparison::{Comparison, Variant};
pub use expect::*;
pub use rows::Table;
pub use scenario::{DeploymentSpec, EditSpec, Scenario, TurnSpec};
pub(crate) use scenario::{read_toml, sheets_of};
pub use wording::{Change, Sampling, Wording};

use mode_engine::argument_text;
use mode_syntax::{Fault, fault};
use mode_workspace::SettingsError;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub(crate) const VERSION: u32 = 1;

/// A text, a number or a date, taken as text.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(with = "Value")]
pub struct Scalar(pub String);

/// One text, or a list of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[schemars(with = "Value")]
pub struct Texts(pub Vec<String>);

impl Texts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// TOML hands over a date as a table of one private key.
pub(crate) fn text_of(value: &Value) -> String {
    argument_text(value.get("$__toml_private_datetime").unwrap_or(value))
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(text_of(&Value::deserialize(deserializer)?)))
    }
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::Array(items) => items.iter().map(text_of).collect(),
            one => vec![text_of(&one)],
        }))
    }
}

/// A newer format is named as such, rather than by the first key that this version does not know.
pub(crate) fn parse_toml<T: DeserializeOwned>(
    file: &str,
    text: &str,
    version_of: fn(&T) -> Option<u32>,
) -> Result<T, Fault> {
    parse_up_to(VERSION, file, text, version_of)
}

pub(crate) fn parse_up_to<T: DeserializeOwned>(
    newest: u32,
    file: &str,
    text: &str,
    version_of: fn(&T) -> Option<u32>,
) -> Result<T, Fault> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }
    let parsed = SettingsError::parse::<T>(file, text);
    let version = match &parsed {
        Ok(parsed) => version_of(parsed),
        Err(_) => toml::from_str::<Versioned>(text).ok().and_then(|found| found.version),
    };
    match version.filter(|&version| version > newest) {
        Some(version) => Err(fault!(
            "newer-format",
            "{file} 是第 {version} 版格式，请升级 Mode Studio",
            "{file} is of format version {version}: upgrade Mode Studio"
        )),
        None => parsed.map_err(|error| error.fault),
    }
}
