//! What a query sees. SQLite looks for a name in `temp`, then in `main`, which is the sample with the run's writes.

use super::catalogue::{CATALOGUE_TABLE, Catalogue, TABLE_FAILED};
use super::restore::{add_columns, create, follow_sample_table, restore_table};
use super::sqlite::{IS_USERS, Sqlite};
use super::tracking::Tracker;
use super::writes::Writes;
use mode_engine::Chat;
use mode_sql::{Column, Database, Rows, SqlValue, Type, quoted, table_definition};
use mode_syntax::{Fault, fault, msg};

pub(super) struct Tables<'a> {
    pub sqlite: &'a mut Sqlite,
    pub tracker: &'a Tracker,
    pub catalogue: &'a Catalogue,
    /// What the run had written before this query. A table is made again from it when a query first names it.
    pub writes: &'a Writes,
    pub chat: Option<&'a Chat>,
}

impl Tables<'_> {
    /// Makes the table or any column that is missing.
    pub fn insert(&mut self, table: &str, rows: &Rows) -> Result<Vec<i64>, Fault> {
        if !is_chat_table(table) && self.columns(table)?.is_none() {
            self.define(table, &format!("CREATE TABLE main.{} (ROW_ID INTEGER PRIMARY KEY)", quoted(table)), &[])?;
        }
        self.make_writable(table)?;
        add_columns(self.sqlite, table, &rows.columns)?;
        self.sqlite.insert(table, &rows.columns, &rows.rows)
    }

    /// The chat's tables, temporary tables and table variables last for one query.
    pub fn drop_temporary(&mut self) -> Result<(), Fault> {
        let listed =
            format!("SELECT type, name FROM temp.sqlite_schema WHERE type IN ('table', 'view') AND {IS_USERS}");
        for row in self.sqlite.select(&listed, &[])? {
            self.sqlite.batch(&format!("DROP {} temp.{}", row[0], quoted(&row[1].to_string())))?;
        }
        Ok(())
    }

    fn make_writable(&mut self, table: &str) -> Result<(), Fault> {
        if is_chat_table(table) {
            return Err(fault!(
                "sql-unsupported",
                "{table} 只能读取，不能修改",
                "{table} can be read, but not changed"
            ));
        }
        if self.sqlite.has("temp", table)? {
            return Ok(());
        }
        self.restore(table)?;
        if !self.tracker.follows(self.sqlite, table)? {
            self.sqlite.behind_the_query(|sqlite| follow_sample_table(sqlite, self.tracker, table))?;
        }
        self.tracker.touch(table);
        Ok(())
    }

    /// Unless that has been done, or this query has dropped the table.
    fn restore(&mut self, name: &str) -> Result<(), Fault> {
        if let Some(table) = self.writes.table(name)
            && !self.tracker.has_touched(name)
            && !self.tracker.follows(self.sqlite, name)?
        {
            self.sqlite.behind_the_query(|sqlite| restore_table(sqlite, self.tracker, table))?;
        }
        Ok(())
    }

    /// A view may read any table.
    fn prepare_view(&mut self, name: &str) -> Result<(), Fault> {
        let writes = self.writes;
        let is_own = writes.views.keys().any(|view| view.eq_ignore_ascii_case(name));
        if !is_own && !self.catalogue.table(name).is_some_and(|table| table.is_view) {
            return Ok(());
        }
        for table in &writes.tables {
            self.restore(&table.name)?;
        }
        for (view, statement) in &writes.views {
            if !self.tracker.has_touched(view) && !self.sqlite.has("main", view)? {
                create(self.sqlite, view, statement)?;
            }
        }
        Ok(())
    }

    fn refuse_failed(&self, name: &str) -> Result<(), Fault> {
        let Some(cause) = self.catalogue.table(name).and_then(|table| table.fault.as_ref()) else { return Ok(()) };
        let consequence = msg!("示例数据中的 {name} 没能载入", "{name} of the sample data could not be loaded");
        Err(Fault::new(TABLE_FAILED, consequence.because(&cause.message)))
    }

    fn fill_chat_table(&mut self, table: &str) -> Result<(), Fault> {
        let mut tables = self.chat.into_iter().flat_map(Chat::tables);
        let Some((name, rows)) = tables.find(|(name, _)| name.eq_ignore_ascii_case(table)) else { return Ok(()) };
        let column = |(index, name): (usize, &String)| {
            let kind = rows.rows.iter().map(|row| Type::of(&row[index])).find(|kind| *kind != Type::Null);
            let is_time = name.ends_with("DATE") || name.contains("_TIME_");
            Column::new(name, if is_time { Type::DateTime } else { kind.unwrap_or_default() })
        };
        let columns: Vec<_> = rows.columns.iter().enumerate().map(column).collect();
        self.sqlite.behind_the_query(|sqlite| {
            sqlite.batch(&table_definition(name, true, &columns))?;
            sqlite.insert(name, &rows.columns, &rows.rows).map(drop)
        })
    }
}

fn is_chat_table(table: &str) -> bool {
    Chat::TABLES.iter().any(|name| name.eq_ignore_ascii_case(table))
}

impl Database for Tables<'_> {
    fn columns(&mut self, table: &str) -> Result<Option<Vec<Column>>, Fault> {
        if table.eq_ignore_ascii_case(CATALOGUE_TABLE) {
            return Ok(None);
        } else if !is_chat_table(table) {
            self.refuse_failed(table)?;
            self.restore(table)?;
            self.prepare_view(table)?;
        } else if !self.sqlite.has("temp", table)? {
            self.fill_chat_table(table)?;
        }
        self.sqlite.columns(table)
    }

    fn select(&mut self, sql: &str, values: &[SqlValue]) -> Result<Vec<Vec<SqlValue>>, Fault> {
        self.sqlite.select(sql, values)
    }

    fn change(&mut self, table: &str, sql: &str, values: &[SqlValue]) -> Result<usize, Fault> {
        self.make_writable(table)?;
        self.sqlite.change(table, sql, values)
    }

    fn define(&mut self, name: &str, sql: &str, values: &[SqlValue]) -> Result<(), Fault> {
        if self.sqlite.has("sample", name)? {
            return Err(fault!(
                "sql-unsupported",
                "不能删除或重建示例数据中的 {name}",
                "{name} belongs to the sample data, and cannot be dropped or redefined"
            ));
        }
        let existed = self.sqlite.has("main", name)?;
        self.sqlite.define(name, sql, values)?;
        if existed == self.sqlite.has("main", name)? {
            return Ok(());
        }
        if existed || sql.starts_with("CREATE VIEW") {
            self.tracker.renew(name);
            return Ok(());
        }
        self.tracker.follow(self.sqlite, name, &[])
    }
}
