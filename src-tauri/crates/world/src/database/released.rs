//! Release 0.1.0 kept a run's database as a SQLite file, which held each table that the run wrote to, whole.

use super::sqlite::{IS_USERS, Sqlite, plain_fault};
use super::tracking::column_list;
use super::writes::{RowChange, TableWrites, Writes};
use mode_sql::{Database, Dialect, quoted};
use mode_syntax::Fault;

impl Writes {
    pub fn from_released(file: &[u8]) -> Result<Self, Fault> {
        let mut sqlite = Sqlite::open(":memory:", Dialect::default())?;
        sqlite.connection.deserialize_read_exact("main", file, file.len(), true).map_err(plain_fault)?;
        let mut writes = Self::default();
        let listed =
            format!("SELECT name, type, sql FROM sqlite_schema WHERE type IN ('table', 'view') AND {IS_USERS}");
        for row in sqlite.select(&listed, &[])? {
            let name = row[0].to_string();
            if row[1].to_string() == "view" {
                writes.views.insert(name, row[2].to_string());
            } else {
                writes.tables.push(whole_table(&mut sqlite, name)?);
            }
        }
        Ok(writes)
    }
}

fn whole_table(sqlite: &mut Sqlite, name: String) -> Result<TableWrites, Fault> {
    let mut table = TableWrites {
        definition: sqlite.definition("main", &name)?,
        is_whole_copy: true,
        columns: sqlite.stored_columns("main", &name)?,
        last_identity: sqlite.last_identity("main", &name)?,
        name,
        ..TableWrites::default()
    };
    let select = format!("SELECT {} FROM {} NOT INDEXED", column_list("", &table.columns), quoted(&table.name));
    sqlite.each_row(&select, &[], |row| {
        let rowid = table.rows.len() as i64 + 1;
        table.rows.insert(rowid, RowChange { before: None, after: Some(row) });
        Ok(())
    })?;
    Ok(table)
}
