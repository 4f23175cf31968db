//! Follows which rows a query touches, through triggers, so that keeping its writes costs no more than making them.

use super::sqlite::{Sqlite, plain_fault};
use super::writes::{RowChange, TableWrites, Writes};
use indexmap::IndexMap;
use mode_sql::{Database, SqlValue, quoted};
use mode_syntax::Fault;
use parking_lot::Mutex;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The tables that the current query has touched, by their names in lower case.
#[derive(Clone, Default)]
pub(super) struct Tracker(Arc<Mutex<IndexMap<String, Touched>>>);

#[derive(Default)]
struct Touched {
    /// The query made, dropped or began to follow the table, so nothing known of it from before holds.
    is_new: bool,
    /// Each `rowid`, with the digest of what it held before the query.
    rows: BTreeMap<i64, Option<String>>,
}

/// What a query did to one table or view.
pub(super) struct Update {
    name: String,
    object: Object,
}

enum Object {
    Dropped,
    View {
        sql: String,
    },
    /// `table` has only the rows that were touched. One with neither side is as the sample has it.
    Table {
        table: TableWrites,
        is_new: bool,
    },
}

impl Tracker {
    pub fn register(sqlite: &Sqlite) -> Result<Self, Fault> {
        let tracker = Self::default();
        let shared = tracker.clone();
        let note_write = move |call: &mut Context| {
            let (table, rowid, digest) = (call.get::<String>(0)?, call.get(1)?, call.get(2)?);
            shared.0.lock().entry(table).or_default().rows.entry(rowid).or_insert(digest);
            Ok(true)
        };
        let connection = &sqlite.connection;
        let flags = FunctionFlags::SQLITE_UTF8;
        connection.create_scalar_function("note_write", 3, flags, note_write).map_err(plain_fault)?;
        connection.create_scalar_function("row_digest", -1, flags, |call| Ok(digest(call))).map_err(plain_fault)?;
        // Without this, a row that makes way for another under ON CONFLICT REPLACE fires no trigger.
        connection.execute_batch("PRAGMA recursive_triggers = ON").map_err(plain_fault)?;
        Ok(tracker)
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }

    pub fn has_touched(&self, table: &str) -> bool {
        self.0.lock().contains_key(&table.to_ascii_lowercase())
    }

    pub fn touch(&self, table: &str) {
        self.0.lock().entry(table.to_ascii_lowercase()).or_default();
    }

    /// For a table or view that has just been made or dropped.
    pub fn renew(&self, name: &str) {
        self.0.lock().insert(name.to_ascii_lowercase(), Touched { is_new: true, rows: BTreeMap::new() });
    }

    /// Starts to follow a table of `main`. `sample_columns` is empty unless it is one of the sample's.
    pub fn follow(&self, sqlite: &mut Sqlite, table: &str, sample_columns: &[String]) -> Result<(), Fault> {
        self.renew(table);
        let key = table.to_ascii_lowercase().replace('\'', "''");
        let old = format!("SELECT note_write('{key}', OLD._rowid_, {});", digest_sql("OLD.", sample_columns));
        let new = format!("SELECT note_write('{key}', NEW._rowid_, NULL);");
        for (event, body) in [("UPDATE", format!("{old} {new}")), ("DELETE", old), ("INSERT", new)] {
            let (trigger, table) = (quoted(&format!("{event} {table}")), quoted(table));
            sqlite.batch(&format!(
                "CREATE TRIGGER IF NOT EXISTS main.{trigger} AFTER {event} ON {table} BEGIN {body} END"
            ))?;
        }
        Ok(())
    }

    /// SQLite is asked, since it undoes the triggers together with the writes that they followed.
    pub fn follows(&self, sqlite: &mut Sqlite, table: &str) -> Result<bool, Fault> {
        let trigger = "SELECT 1 FROM main.sqlite_schema WHERE type = 'trigger' AND tbl_name = ?1 COLLATE NOCASE";
        Ok(!sqlite.select(trigger, &[table.into()])?.is_empty())
    }

    /// Reads what the touched rows hold now. `earlier` is what the run had written before the query.
    pub fn updates(&self, sqlite: &mut Sqlite, earlier: &Writes) -> Result<Vec<Update>, Fault> {
        let touched = std::mem::take(&mut *self.0.lock());
        let mut updates = Vec::new();
        for (key, touched) in touched {
            let listed = "SELECT name, type, sql FROM main.sqlite_schema \
                WHERE name = ?1 COLLATE NOCASE AND type IN ('table', 'view')";
            updates.push(match &sqlite.texts(listed, &[key.as_str().into()])?[..] {
                [name, kind, sql] if kind == "view" => {
                    Update { name: name.clone(), object: Object::View { sql: sql.clone() } }
                }
                [name, ..] => {
                    let is_new = touched.is_new;
                    let table = read_table(sqlite, name, touched, earlier.table(name))?;
                    Update { name: name.clone(), object: Object::Table { table, is_new } }
                }
                [] => Update { name: key, object: Object::Dropped },
            });
        }
        Ok(updates)
    }
}

fn read_table(
    sqlite: &mut Sqlite,
    name: &str,
    touched: Touched,
    earlier: Option<&TableWrites>,
) -> Result<TableWrites, Fault> {
    let mut table = TableWrites {
        name: name.into(),
        is_whole_copy: earlier.is_some_and(|earlier| earlier.is_whole_copy),
        columns: sqlite.stored_columns("main", name)?,
        last_identity: sqlite.last_identity("main", name)?,
        ..TableWrites::default()
    };
    let sample_columns = if table.is_whole_copy { Vec::new() } else { sqlite.stored_columns("sample", name)? };
    if sample_columns.is_empty() {
        table.definition = sqlite.definition("main", name)?;
    } else {
        table.added_columns = table.columns.iter().skip(sample_columns.len()).cloned().collect();
        if table.last_identity == sqlite.last_identity("sample", name)? {
            table.last_identity = None;
        }
    }

    let select = format!(
        "SELECT {}, {} FROM main.{} WHERE _rowid_ = ?1",
        column_list("", &table.columns),
        digest_sql("", &sample_columns),
        quoted(name)
    );
    let earlier = earlier.filter(|_| !touched.is_new);
    for (rowid, before) in touched.rows {
        let known = earlier.and_then(|earlier| earlier.rows.get(&rowid));
        let before = known.map_or(before, |known| known.before.clone());
        let mut after = sqlite.select(&select, &[rowid.into()])?.pop();
        let digest = after.as_mut().and_then(Vec::pop).map(|digest| digest.to_string());
        let has_added_values = after.iter().flatten().skip(sample_columns.len()).any(|value| !value.is_null());
        let is_unchanged = before == digest && !has_added_values;
        table.rows.insert(rowid, if is_unchanged { RowChange::default() } else { RowChange { before, after } });
    }
    Ok(table)
}

impl Update {
    pub fn apply(self, writes: &mut Writes) {
        writes.views.retain(|name, _| !name.eq_ignore_ascii_case(&self.name));
        let place = writes.tables.iter().position(|table| table.name.eq_ignore_ascii_case(&self.name));
        let earlier = place.map(|place| writes.tables.remove(place));
        match self.object {
            Object::Dropped => {}
            Object::View { sql } => drop(writes.views.insert(self.name, sql)),
            Object::Table { table, is_new } => {
                let table = merged(earlier.filter(|_| !is_new).unwrap_or_default(), table);
                if !table.is_empty() {
                    writes.tables.insert(place.unwrap_or(writes.tables.len()), table);
                }
            }
        }
    }
}

fn merged(earlier: TableWrites, latest: TableWrites) -> TableWrites {
    let mut rows = earlier.rows;
    if latest.columns.len() > earlier.columns.len() {
        for values in rows.values_mut().filter_map(|change| change.after.as_mut()) {
            values.resize(latest.columns.len(), SqlValue::Null);
        }
    }
    for (rowid, change) in latest.rows {
        if change == RowChange::default() {
            rows.remove(&rowid);
        } else {
            rows.insert(rowid, change);
        }
    }
    TableWrites { rows, ..latest }
}

pub(super) fn column_list(prefix: &str, columns: &[String]) -> String {
    let names: Vec<_> = columns.iter().map(|name| format!("{prefix}{}", quoted(name))).collect();
    names.join(", ")
}

/// The expression for a row's digest, or NULL if there are no columns.
pub(super) fn digest_sql(prefix: &str, columns: &[String]) -> String {
    if columns.is_empty() { "NULL".into() } else { format!("row_digest({})", column_list(prefix, columns)) }
}

/// Stored runs hold these, so it must never change.
fn digest(call: &Context) -> String {
    let mut hasher = Sha256::new();
    let mut add = |kind: u8, bytes: &[u8]| {
        hasher.update([kind]);
        hasher.update((bytes.len() as u64).to_le_bytes());
        hasher.update(bytes);
    };
    for index in 0..call.len() {
        match call.get_raw(index) {
            ValueRef::Null => add(0, &[]),
            ValueRef::Integer(number) => add(1, &number.to_le_bytes()),
            ValueRef::Real(number) => add(2, &number.to_le_bytes()),
            ValueRef::Text(bytes) => add(3, bytes),
            ValueRef::Blob(bytes) => add(4, bytes),
        }
    }
    hex::encode(&hasher.finalize()[..8])
}
