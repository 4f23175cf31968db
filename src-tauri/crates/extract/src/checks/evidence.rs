//! What the model was given in a run, for checks to hold its reply against.

use super::KnownIds;
use crate::plain_text;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub data: Vec<DataSet>,
    /// The run's parameters, by name.
    pub params: IndexMap<String, String>,
}

/// The rows of one query or response.
#[derive(Clone, Debug, Default)]
pub struct DataSet {
    /// The SQL's or API's name.
    pub name: String,
    /// Column and value.
    pub rows: Vec<Vec<(String, String)>>,
}

/// A row that an id was found in.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RowRef {
    /// An index into the evidence's data.
    pub set: usize,
    pub source: String,
    /// From 0.
    pub row: usize,
    pub column: String,
    pub values: Vec<(String, String)>,
}

impl DataSet {
    /// Every object in a response, at any depth, is a row of its scalar members.
    pub fn from_json(name: &str, response: &Value) -> Self {
        let mut set = Self { name: name.to_owned(), rows: Vec::new() };
        set.collect("", response);
        set
    }

    fn collect(&mut self, key: &str, value: &Value) {
        let nested = |value: &Value| value.is_object() || value.is_array();
        match value {
            Value::Object(members) => {
                let scalars = members.iter().filter(|(_, value)| !nested(value));
                let row: Vec<_> = scalars.map(|(key, value)| (key.clone(), plain_text(value))).collect();
                self.rows.extend((!row.is_empty()).then_some(row));
                members.iter().filter(|(_, value)| nested(value)).for_each(|(key, value)| self.collect(key, value));
            }
            Value::Array(items) => items.iter().for_each(|item| self.collect(key, item)),
            scalar => self.rows.push(vec![(key.to_owned(), plain_text(scalar))]),
        }
    }
}

/// Set, row and column.
pub(super) type Place = (usize, usize, usize);

impl Evidence {
    /// Where each id first occurs. `None` if the run has no data from the source.
    pub(super) fn ids(&self, known: &KnownIds) -> Option<FxHashMap<&str, Place>> {
        let wanted_set = |set: &DataSet| known.source.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(&set.name));
        let wanted_column = |column: &str| match &known.column {
            Some(name) => name.eq_ignore_ascii_case(column),
            None => column.to_ascii_lowercase().ends_with("id"),
        };
        let mut ids = FxHashMap::default();
        for (set, data) in self.data.iter().enumerate().filter(|(_, set)| wanted_set(set)) {
            for (row, values) in data.rows.iter().enumerate() {
                for (column, (_, value)) in values.iter().enumerate().filter(|(_, (name, _))| wanted_column(name)) {
                    ids.entry(value.trim()).or_insert((set, row, column));
                }
            }
        }
        self.data.iter().any(wanted_set).then_some(ids)
    }

    pub(super) fn row(&self, (set, row, column): Place) -> RowRef {
        let values = self.data[set].rows[row].clone();
        RowRef { set, source: self.data[set].name.clone(), row, column: values[column].0.clone(), values }
    }
}
