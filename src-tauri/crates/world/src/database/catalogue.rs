//! What the sample data holds, and what of its files did not load. It is kept inside the sample's database.

use super::sqlite::Sqlite;
use crate::sheets::Reading;
use mode_sql::{Column, Database, quoted};
use mode_syntax::{Fault, Msg};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// No query can name it.
pub(super) const CATALOGUE_TABLE: &str = "catalogue of the sample";
/// The code of what a query gets for naming a table that did not load.
pub(super) const TABLE_FAILED: &str = "sample-table";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub tables: Vec<SampleTable>,
    pub passed_over: Vec<PassedOver>,
    /// What failed and belongs to no one table. Each names its file.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SampleTable {
    pub name: String,
    /// The script or database that defines it, or the sheet that fills it.
    pub file: PathBuf,
    pub is_view: bool,
    /// Empty if it did not load.
    #[serde(skip)]
    pub columns: Vec<Column>,
    /// `None` for a view, and for a table that did not load.
    pub row_count: Option<u64>,
    /// Why it did not load, with the file and the line.
    pub fault: Option<Fault>,
    /// If `file` is a sheet.
    pub sheet: Option<SampleSheet>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SampleSheet {
    pub worksheet: Option<String>,
    /// `None` if it did not load.
    pub reading: Option<Reading>,
}

/// Statements of one kind in one script, which bear on no table's rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassedOver {
    pub file: PathBuf,
    /// Of the first of them.
    pub line: u32,
    /// In SQL's own words, such as `CREATE PROCEDURE`.
    pub what: String,
    pub count: u32,
}

impl Catalogue {
    pub fn table(&self, name: &str) -> Option<&SampleTable> {
        self.tables.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }

    /// All that failed, with or without a table.
    pub fn all_faults(&self) -> impl Iterator<Item = &Fault> {
        self.tables.iter().filter_map(|table| table.fault.as_ref()).chain(&self.faults)
    }

    /// Fails if something in a file did not load, and no table of it did.
    pub fn require_use_of(&self, file: &Path) -> Result<(), Fault> {
        let has_table = self.tables.iter().any(|table| table.file == file && table.fault.is_none());
        let place = format!("{}: ", file.display());
        let fault = self.all_faults().find(|fault| !has_table && fault.message.en.starts_with(&place));
        fault.map_or(Ok(()), |fault| Err(fault.clone()))
    }

    pub(super) fn write(&self, sqlite: &mut Sqlite) -> Result<(), Fault> {
        let table = quoted(CATALOGUE_TABLE);
        sqlite.batch(&format!("CREATE TABLE {table} (json TEXT)"))?;
        let json = serde_json::to_string(self).map_err(unreadable)?;
        sqlite.change("", &format!("INSERT INTO {table} VALUES (?1)"), &[json.into()]).map(drop)
    }

    /// Without the columns, which most readers do not need.
    pub(super) fn read(sqlite: &mut Sqlite) -> Result<Self, Fault> {
        let json = sqlite.texts(&format!("SELECT json FROM main.{}", quoted(CATALOGUE_TABLE)), &[])?.concat();
        serde_json::from_str(&json).map_err(unreadable)
    }

    pub(super) fn with_columns(mut self, sqlite: &mut Sqlite) -> Result<Self, Fault> {
        for table in self.tables.iter_mut().filter(|table| table.fault.is_none()) {
            table.columns = sqlite.columns(&table.name)?.unwrap_or_default();
        }
        Ok(self)
    }
}

fn unreadable(error: serde_json::Error) -> Fault {
    Fault::new("sql-failed", Msg::verbatim(error))
}
