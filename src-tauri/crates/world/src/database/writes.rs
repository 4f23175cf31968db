//! What a run has written, as the rows in which its database differs from the sample data.

use indexmap::IndexMap;
use mode_engine::secrets::Texts;
use mode_sql::{Rows, SqlValue};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Writes {
    /// The clock that the sample data was loaded under, if its scripts read one. Later turns keep it, so that the rows
    /// which the run has changed are still there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_time: Option<String>,
    pub tables: Vec<TableWrites>,
    /// The statement that makes each view of the run's own, by name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub views: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TableWrites {
    pub name: String,
    /// The statements that make a table of the run's own. Empty for one of the sample's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definition: Vec<String>,
    /// Release 0.1.0 kept each table that was written to whole. Such a table takes the place of the sample's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_whole_copy: bool,
    pub columns: Vec<String>,
    /// Those of the columns that an action added to one of the sample's tables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added_columns: Vec<String>,
    /// The last number that its identity column gave out, if the run has moved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_identity: Option<i64>,
    /// By SQLite's `rowid`, which orders the rows.
    pub rows: BTreeMap<i64, RowChange>,
}

/// An inserted row has only `after`, a deleted one only `before`, and an updated one both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RowChange {
    /// A digest of the sample's row. It finds the row again after the sample is edited, and gives none of it away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Vec<SqlValue>>,
}

impl Writes {
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty() && self.views.is_empty()
    }

    pub fn table(&self, name: &str) -> Option<&TableWrites> {
        self.tables.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }
}

impl Texts for Writes {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        for table in &mut self.tables {
            table.definition.visit(change);
            table.rows.values_mut().for_each(|row| row.after.visit(change));
        }
        self.views.visit(change);
    }
}

impl TableWrites {
    /// The rows that were inserted or updated, as they are now.
    pub fn written(&self) -> Rows {
        let rows = self.rows.values().filter_map(|change| change.after.clone()).collect();
        Rows { columns: self.columns.clone(), rows }
    }

    /// Whether the table is still as the sample has it.
    pub(super) fn is_empty(&self) -> bool {
        self.definition.is_empty()
            && self.added_columns.is_empty()
            && self.last_identity.is_none()
            && self.rows.is_empty()
    }
}
