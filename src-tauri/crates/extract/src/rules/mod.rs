//! Extraction rules: which tags of a reply become which rows.

mod builder;
mod convert;
mod csv;
mod java;
mod records;
mod tables;

pub use builder::RuleChoice;
pub(crate) use builder::selector_of;
pub use csv::spreadsheet_text;
pub use records::{Cell, Extraction, Record};
pub use tables::{FlatRow, FlatTable};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How to read rows out of a reply's tags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields, default)]
#[ts(rename = "ExtractRule", optional_fields)]
#[schemars(rename = "ExtractRule")]
pub struct Rule {
    /// Selects one element for each row. Without it the whole reply, or the parent's element, is the one row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// Pairs tags by position: each match of the first field makes a row, and takes the same match of the others.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub paired: bool,
    /// The columns, by name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    #[ts(as = "Option<IndexMap<String, Field>>")]
    pub fields: IndexMap<String, Field>,
    /// Rows inside each row, by name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    #[ts(as = "Option<IndexMap<String, Rule>>")]
    pub lists: IndexMap<String, Rule>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields, default)]
#[ts(rename = "ExtractField", optional_fields)]
#[schemars(rename = "ExtractField")]
pub struct Field {
    /// Its first match in the row's element gives the value. Without it, that element does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub select: Option<String>,
    /// Reads this attribute instead of the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "FieldType::is_text")]
    #[ts(as = "Option<FieldType>")]
    pub kind: FieldType,
    /// Stands for a tag that is missing or empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(type = "string | number | boolean", optional)]
    pub default: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    #[default]
    Text,
    Int,
    /// A decimal, with or without a currency sign.
    Number,
    /// Year, month and day in that order; the value is `yyyy-MM-dd`.
    Date,
    Bool,
    /// The row's number within its parent, from 1. It reads no tag.
    Position,
}

impl Rule {
    /// Every selector of the rule and its lists.
    pub fn selectors(&self) -> Vec<&str> {
        let own = self.record.iter().chain(self.fields.values().filter_map(|field| field.select.as_ref()));
        own.map(String::as_str).chain(self.lists.values().flat_map(Rule::selectors)).collect()
    }
}

impl Field {
    fn default_text(&self) -> Option<String> {
        self.default.as_ref().map(crate::plain_text)
    }
}
