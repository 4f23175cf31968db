//! Makes a table again from the sample data and what a run had written to it. The sample may have been edited since.

use super::sqlite::Sqlite;
use super::tracking::{Tracker, digest_sql};
use super::writes::TableWrites;
use mode_sql::{Database, SqlValue, quoted};
use mode_syntax::{Fault, Msg, fault, msg};
use std::collections::{HashMap, HashSet, VecDeque};

pub(super) const SAMPLE_CHANGED: &str = "sample-changed";

/// Before the run first writes to one of the sample's tables.
pub(super) fn follow_sample_table(sqlite: &mut Sqlite, tracker: &Tracker, table: &str) -> Result<(), Fault> {
    let columns = sqlite.stored_columns("main", table)?;
    tracker.follow(sqlite, table, &columns)
}

/// The statement may come from someone else's run file.
pub(super) fn create(sqlite: &mut Sqlite, name: &str, statement: &str) -> Result<(), Fault> {
    if !statement.starts_with("CREATE ") {
        return Err(fault!(
            "bad-run-file",
            "运行记录中 {name} 的定义已损坏",
            "The run's definition of {name} is damaged"
        ));
    }
    sqlite.define(name, statement, &[])
}

pub(super) fn restore_table(sqlite: &mut Sqlite, tracker: &Tracker, table: &TableWrites) -> Result<(), Fault> {
    let name = &table.name;
    let sample_columns = sqlite.stored_columns("sample", name)?;
    if table.definition.is_empty() {
        if sample_columns.is_empty() {
            return Err(sample_changed(name, &msg!("这张表已不存在", "the table is gone")));
        }
        follow_sample_table(sqlite, tracker, name)?;
    } else {
        if !sample_columns.is_empty() && !table.is_whole_copy {
            let cause = msg!("它现在也有这张由对话创建的表", "it now has this table too, which the chat had made");
            return Err(sample_changed(name, &cause));
        }
        sqlite.batch(&format!("DROP TABLE IF EXISTS main.{}", quoted(name)))?;
        table.definition.iter().try_for_each(|statement| create(sqlite, name, statement))?;
        tracker.follow(sqlite, name, &[])?;
    }
    add_columns(sqlite, name, &table.added_columns)?;
    let places = find_changed_rows(sqlite, table, &sample_columns)?;
    write_rows(sqlite, table, &places).map_err(|fault| match &*fault.code {
        "sql-failed" => sample_changed(name, &fault.message),
        _ => fault,
    })?;
    if let Some(last) = table.last_identity.max(sqlite.last_identity("main", name)?) {
        let values = [name.as_str().into(), last.into()];
        if sqlite.has("main", "sqlite_sequence")? {
            sqlite.change(name, "DELETE FROM main.sqlite_sequence WHERE name = ?1", &values[..1])?;
            sqlite.change(name, "INSERT INTO main.sqlite_sequence VALUES (?1, ?2)", &values)?;
        }
    }
    Ok(())
}

/// Those that the table lacks. They have no type.
pub(super) fn add_columns(sqlite: &mut Sqlite, table: &str, columns: &[String]) -> Result<(), Fault> {
    let known = sqlite.columns(table)?.unwrap_or_default();
    for name in columns {
        if !known.iter().any(|column| column.name.eq_ignore_ascii_case(name)) {
            sqlite.batch(&format!("ALTER TABLE {} ADD COLUMN {}", quoted(table), quoted(name)))?;
        }
    }
    Ok(())
}

fn sample_changed(table: &str, cause: &Msg) -> Fault {
    let consequence = msg!(
        "这个对话写入 {table} 的内容已对不上示例数据。请新建对话，或撤销对示例数据的修改",
        "What this chat wrote to {table} no longer fits the sample data. Start a new chat, or undo the edit to the data"
    );
    Fault::new(SAMPLE_CHANGED, consequence.because(cause))
}

/// For the `rowid` that each updated or deleted row had, the one that it has now.
fn find_changed_rows(
    sqlite: &mut Sqlite,
    table: &TableWrites,
    sample_columns: &[String],
) -> Result<HashMap<i64, i64>, Fault> {
    let (digest, name) = (digest_sql("", sample_columns), quoted(&table.name));
    let select_one = format!("SELECT {digest} FROM main.{name} WHERE _rowid_ = ?1");
    let mut places = HashMap::new();
    let mut moved = HashMap::<&str, VecDeque<i64>>::new();
    for (&rowid, change) in &table.rows {
        let Some(before) = &change.before else { continue };
        if sqlite.texts(&select_one, &[rowid.into()])?.first() == Some(before) {
            places.insert(rowid, rowid);
        } else {
            moved.entry(before).or_default().push_back(rowid);
        }
    }
    if moved.is_empty() {
        return Ok(places);
    }

    // Of several equal rows, any that is not yet taken will do.
    let taken: HashSet<i64> = places.keys().copied().collect();
    sqlite.each_row(&format!("SELECT _rowid_, {digest} FROM main.{name} ORDER BY 1"), &[], |row| {
        if let [SqlValue::Int(rowid), SqlValue::Text(digest)] = &row[..]
            && !taken.contains(rowid)
            && let Some(earlier) = moved.get_mut(digest.as_str()).and_then(VecDeque::pop_front)
        {
            places.insert(earlier, *rowid);
        }
        Ok(())
    })?;
    if moved.values().any(|lost| !lost.is_empty()) {
        let cause = msg!(
            "对话更新或删除过的行已被改动或移除",
            "a row that the chat updated or deleted has been changed or removed"
        );
        return Err(sample_changed(&table.name, &cause));
    }
    Ok(places)
}

/// All the old rows go first, since two rows may have swapped a key.
fn write_rows(sqlite: &mut Sqlite, table: &TableWrites, places: &HashMap<i64, i64>) -> Result<(), Fault> {
    let name = quoted(&table.name);
    let mut last = sqlite.number(&format!("SELECT max(_rowid_) FROM main.{name}"), &[])?.unwrap_or(0);
    let delete = format!("DELETE FROM main.{name} WHERE _rowid_ = ?1");
    for &rowid in places.values() {
        sqlite.select(&delete, &[rowid.into()])?;
    }

    // An identity column is the `rowid` under another name.
    let has_identity = sqlite.columns(&table.name)?.iter().flatten().any(|column| column.identity);
    let mut columns = table.columns.clone();
    if !has_identity {
        columns.push("_rowid_".into());
    }
    let mut rows = Vec::new();
    for (rowid, change) in &table.rows {
        let Some(mut values) = change.after.clone() else { continue };
        if !has_identity {
            let place = places.get(rowid).copied().unwrap_or_else(|| {
                last = last.saturating_add(1).max(*rowid);
                last
            });
            values.push(place.into());
        }
        rows.push(values);
    }
    sqlite.insert(&table.name, &columns, &rows).map(drop)
}
