//! The tables that a workspace is known to have, for completion and checks.

use crate::Column;

/// A sample is seldom the whole database, so a table that is not here may still be on the server.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    pub tables: Vec<Table>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    /// A definition of the table gave its columns. A sheet or a snapshot may hold only some of the server's.
    pub has_every_column: bool,
}

impl Schema {
    /// By its name in any letter case, without its database or schema.
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }
}

impl Table {
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }
}
