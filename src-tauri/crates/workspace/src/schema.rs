//! The tables that completion and checks know of.

use crate::Workspace;
use crate::snapshot::is_snapshot_script;
use mode_engine::Chat;
use mode_sql::{Column, Schema, Table, Type};
use mode_world::database::{Catalogue, SampleTable};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// The schema that was made of the latest catalogue.
#[derive(Default)]
pub(crate) struct KnownSchema(Mutex<Option<(Arc<Catalogue>, Arc<Schema>)>>);

impl Workspace {
    /// It never waits. Until the sample data has been loaded as it is now, it has only the chat's tables.
    pub fn schema(&self) -> Arc<Schema> {
        let catalogue = self.sample_data().ok().and_then(|sample| sample.catalogue_if_loaded());
        let Some(catalogue) = catalogue else { return Arc::new(schema_of(&Catalogue::default())) };
        let mut known = self.known_schema().0.lock();
        let current = known.take().filter(|(made_of, _)| Arc::ptr_eq(made_of, &catalogue));
        known.insert(current.unwrap_or_else(|| (catalogue.clone(), Arc::new(schema_of(&catalogue))))).1.clone()
    }

    /// Whether [`Self::load_schema`] has anything to do.
    pub fn awaits_schema(&self) -> bool {
        self.sample_data().is_ok_and(|sample| !sample.paths().is_empty() && sample.catalogue_if_loaded().is_none())
    }

    /// Waits for the sample data to load, and says whether it did. What is wrong with it is reported elsewhere.
    pub fn load_schema(&self) -> bool {
        self.sample_data().and_then(|sample| sample.catalogue()).is_ok()
    }
}

fn schema_of(catalogue: &Catalogue) -> Schema {
    let mut by_file = HashMap::new();
    let of_sample = |table: &SampleTable| {
        let is_defined = *by_file.entry(table.file.clone()).or_insert_with(|| defines_whole_tables(&table.file));
        let has_every_column = is_defined && table.fault.is_none() && !table.columns.is_empty();
        Table { name: table.name.clone(), columns: table.columns.clone(), has_every_column }
    };
    let mut tables: Vec<_> = catalogue.tables.iter().map(of_sample).collect();
    // The server's have more columns than the studio fills, and they hide any of the same name in the sample.
    for (name, rows) in Chat::default().tables() {
        tables.retain(|table| !table.name.eq_ignore_ascii_case(name));
        let columns = rows.columns.iter().map(|name| Column::new(name, Type::Any)).collect();
        tables.push(Table { name: name.to_owned(), columns, has_every_column: false });
    }
    Schema { tables }
}

/// A sheet has the columns that someone selected, and a snapshot those that the queries used at the time.
fn defines_whole_tables(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    matches!(extension.as_str(), "sql" | "db" | "db3" | "sqlite" | "sqlite3") && !is_snapshot_script(file)
}
