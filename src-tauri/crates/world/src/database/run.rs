//! One chat's database. It holds only the tables that the chat has written to; the rest are read from the sample.

use super::sample::{IS_USERS, SampleData, copy_table};
use super::sqlite::{Sqlite, plain_fault};
use super::{MAX_RUN_BYTES, QUERY_TIME_LIMIT};
use jiff::ZonedDateTime;
use mode_engine::{Chat, Output, SqlRequest, SqlResult};
use mode_sql::{Column, Database, Rows, SqlValue, Type, quoted, run_query, table_definition};
use mode_syntax::{Fault, Msg, fault};
use parking_lot::Mutex;
use rusqlite::limits::Limit;
use std::time::Duration;

const PAGE_BYTES: usize = 4096;

pub struct RunDatabase {
    sample: SampleData,
    time_limit: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Opened by the first query.
    sqlite: Option<Sqlite>,
    /// The snapshot to open it from.
    restored: Option<Vec<u8>>,
    queries: u32,
}

impl RunDatabase {
    /// `snapshot` is what [`Self::snapshot`] gave after the chat's last turn.
    pub fn new(sample: SampleData, snapshot: Option<Vec<u8>>) -> Self {
        Self {
            sample,
            time_limit: QUERY_TIME_LIMIT,
            state: Mutex::new(State { restored: snapshot, ..State::default() }),
        }
    }

    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// A query that fails leaves no trace of its writes.
    pub fn query(&self, request: &SqlRequest, chat: &Chat, now: &ZonedDateTime) -> Output {
        let values: Vec<_> = request.bindings.iter().map(|binding| binding.value.clone()).collect();
        let outcome =
            self.with_tables(Some(chat), now, |tables| run_query(&request.text, request.dialect, &values, tables));
        match outcome {
            Ok(done) => Output::Sql(SqlResult {
                rows: done.rows,
                translated: Some(done.translated),
                changed: done.changed as u32,
            }),
            Err(fault) if fault.code == "sql-no-table" => Output::Missing(fault),
            Err(fault) => Output::Failed(fault),
        }
    }

    /// Adds rows, and makes the table or any column that is missing. A new table numbers its rows in `ROW_ID`. Returns
    /// the rows' numbers.
    pub fn insert(&self, table: &str, rows: &Rows, now: &ZonedDateTime) -> Result<Vec<i64>, Fault> {
        let outcome = self.with_tables(None, now, |tables| {
            if !is_chat_table(table) && tables.columns(table)?.is_none() {
                tables.sqlite.batch(&format!("CREATE TABLE main.{} (ROW_ID INTEGER PRIMARY KEY)", quoted(table)))?;
            }
            tables.own(table)?;
            let known = tables.columns(table)?.unwrap_or_default();
            for name in &rows.columns {
                if !known.iter().any(|column| column.name.eq_ignore_ascii_case(name)) {
                    tables.sqlite.batch(&format!("ALTER TABLE {} ADD COLUMN {}", quoted(table), quoted(name)))?;
                }
            }
            tables.sqlite.insert(table, &rows.columns, &rows.rows)
        });
        outcome.map_err(|fault| fault.within(Msg::verbatim(table)))
    }

    /// A whole table, as this run sees it. One that does not exist has no columns.
    pub fn table(&self, name: &str) -> Result<Rows, Fault> {
        self.with_tables(None, &ZonedDateTime::default(), |tables| {
            let Some(columns) = tables.columns(name)? else { return Ok(Rows::default()) };
            let rows = tables.select(&format!("SELECT * FROM {}", quoted(name)), &[])?;
            Ok(Rows { columns: columns.into_iter().map(|column| column.name).collect(), rows })
        })
    }

    /// Every table that this run has written to, whole.
    pub fn written_tables(&self) -> Result<Vec<(String, Rows)>, Fault> {
        let names = self.with_tables(None, &ZonedDateTime::default(), |tables| own_tables(tables.sqlite))?;
        names.into_iter().map(|name| Ok((name.clone(), self.table(&name)?))).collect()
    }

    /// The run's writes, as a SQLite file. `None` if it has written nothing.
    pub fn snapshot(&self) -> Option<Vec<u8>> {
        let mut state = self.state.lock();
        let Some(sqlite) = &mut state.sqlite else { return state.restored.clone() };
        sqlite.start(&ZonedDateTime::default(), 0, self.time_limit);
        own_tables(sqlite).ok().filter(|tables| !tables.is_empty())?;
        Some(sqlite.connection.serialize("main").ok()?.to_vec())
    }

    fn with_tables<T>(
        &self,
        chat: Option<&Chat>,
        now: &ZonedDateTime,
        work: impl FnOnce(&mut Tables) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let state = &mut *self.state.lock();
        let sqlite = match &mut state.sqlite {
            Some(sqlite) => sqlite,
            closed => closed.insert(self.open(state.restored.as_deref())?),
        };
        state.queries += 1;
        sqlite.start(now, (chat.map(|chat| (&chat.request_id, chat.messages.len())), state.queries), self.time_limit);
        sqlite.atomically(|sqlite| {
            let outcome = work(&mut Tables { sqlite, chat })?;
            // The chat's tables, temporary tables and table variables last for one query.
            let listed =
                format!("SELECT type, name FROM temp.sqlite_schema WHERE type IN ('table', 'view') AND {IS_USERS}");
            for row in sqlite.select(&listed, &[])? {
                sqlite.batch(&format!("DROP {} temp.{}", row[0], quoted(&row[1].to_string())))?;
            }
            Ok(outcome)
        })
    }

    fn open(&self, snapshot: Option<&[u8]>) -> Result<Sqlite, Fault> {
        let mut sqlite = Sqlite::open(":memory:", self.sample.dialect())?;
        if let Some(bytes) = snapshot {
            sqlite.connection.deserialize_read_exact("main", bytes, bytes.len(), false).map_err(plain_fault)?;
        }
        sqlite.change(
            "",
            "ATTACH ?1 AS sample",
            &[self.sample.read_only_address().as_deref().unwrap_or(":memory:").into()],
        )?;
        sqlite.connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0).map_err(plain_fault)?;
        let pages = MAX_RUN_BYTES / PAGE_BYTES;
        sqlite.batch(&format!("PRAGMA main.max_page_count = {pages}; PRAGMA temp.max_page_count = {pages}"))?;
        Ok(sqlite)
    }
}

fn own_tables(sqlite: &mut Sqlite) -> Result<Vec<String>, Fault> {
    sqlite.texts(&format!("SELECT name FROM main.sqlite_schema WHERE type = 'table' AND {IS_USERS}"), &[])
}

/// What a query sees. SQLite looks for a name in `temp`, then in `main`, then in the sample.
struct Tables<'a> {
    sqlite: &'a mut Sqlite,
    chat: Option<&'a Chat>,
}

impl Tables<'_> {
    fn is_in(&mut self, schema: &str, name: &str) -> Result<bool, Fault> {
        let sql = format!(
            "SELECT 1 FROM {schema}.sqlite_schema WHERE name = ?1 COLLATE NOCASE AND type IN ('table', 'view')"
        );
        Ok(!self.sqlite.select(&sql, &[name.into()])?.is_empty())
    }

    /// Makes a table writable, by copying it out of the sample if it is still there.
    fn own(&mut self, table: &str) -> Result<(), Fault> {
        if is_chat_table(table) {
            return Err(fault!(
                "sql-unsupported",
                "{table} 只能读取，不能修改",
                "{table} can be read, but not changed"
            ));
        }
        if self.is_in("temp", table)? || self.is_in("main", table)? {
            return Ok(());
        }
        copy_table(self.sqlite, "sample", table)
    }

    fn fill_chat_table(&mut self, table: &str) -> Result<(), Fault> {
        let Some((name, rows)) =
            self.chat.into_iter().flat_map(Chat::tables).find(|(name, _)| name.eq_ignore_ascii_case(table))
        else {
            return Ok(());
        };
        let column = |(index, name): (usize, &String)| {
            let kind = rows.rows.iter().map(|row| Type::of(&row[index])).find(|kind| *kind != Type::Null);
            let is_time = name.ends_with("DATE") || name.contains("_TIME_");
            Column::new(name, if is_time { Type::DateTime } else { kind.unwrap_or_default() })
        };
        self.sqlite.batch(&table_definition(
            name,
            true,
            &rows.columns.iter().enumerate().map(column).collect::<Vec<_>>(),
        ))?;
        self.sqlite.insert(name, &rows.columns, &rows.rows).map(drop)
    }

    /// A view in the sample sees only the sample. Temporary copies see the run's writes too.
    fn copy_views(&mut self, wanted: &str) -> Result<(), Fault> {
        let listed = "SELECT 'CREATE TEMP' || substr(sql, 7) FROM sample.sqlite_schema WHERE type = 'view' \
            AND EXISTS (SELECT 1 FROM sample.sqlite_schema WHERE type = 'view' AND name = ?1 COLLATE NOCASE) \
            AND name NOT IN (SELECT name FROM temp.sqlite_schema)";
        self.sqlite.texts(listed, &[wanted.into()])?.iter().try_for_each(|view| self.sqlite.batch(view))
    }
}

fn is_chat_table(table: &str) -> bool {
    Chat::TABLES.iter().any(|name| name.eq_ignore_ascii_case(table))
}

impl Database for Tables<'_> {
    fn columns(&mut self, table: &str) -> Result<Option<Vec<Column>>, Fault> {
        if !is_chat_table(table) {
            self.copy_views(table)?;
        } else if !self.is_in("temp", table)? {
            self.fill_chat_table(table)?;
        }
        self.sqlite.columns(table)
    }

    fn select(&mut self, sql: &str, values: &[SqlValue]) -> Result<Vec<Vec<SqlValue>>, Fault> {
        self.sqlite.select(sql, values)
    }

    fn change(&mut self, table: &str, sql: &str, values: &[SqlValue]) -> Result<usize, Fault> {
        self.own(table)?;
        self.sqlite.change(table, sql, values)
    }

    fn define(&mut self, name: &str, sql: &str, values: &[SqlValue]) -> Result<(), Fault> {
        if self.is_in("sample", name)? {
            return Err(fault!(
                "sql-unsupported",
                "不能删除或重建示例数据中的 {name}",
                "{name} belongs to the sample data, and cannot be dropped or redefined"
            ));
        }
        self.sqlite.define(name, sql, values)
    }
}
