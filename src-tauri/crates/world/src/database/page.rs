//! Some rows of a table of the sample data, for the user to look through.

use super::sample::{Clock, SampleData};
use super::sqlite::Sqlite;
use super::thread::Stop;
use jiff::ZonedDateTime;
use mode_sql::{Database, SqlValue, quoted};
use mode_syntax::Fault;
use std::ops::Range;

#[derive(Default)]
pub struct Page {
    pub rows: Vec<Vec<SqlValue>>,
    /// On all pages.
    pub total: usize,
}

impl SampleData {
    /// Of the rows that have `wanted` in some cell, in any letter case.
    pub fn page(&self, table: &str, wanted: &str, rows: Range<usize>) -> Result<Page, Fault> {
        let catalogue = self.catalogue()?;
        let built = self.at(&ZonedDateTime::now(), Clock::Any, &Stop::default())?;
        let Some((known, built)) = catalogue.table(table).zip(built) else { return Ok(Page::default()) };
        known.fault.clone().map_or(Ok(()), Err)?;
        let mut sqlite = Sqlite::open(&built.read_only_address(), self.dialect())?;

        // An index that covers every column would give the rows in its own order.
        let mut source = quoted(&known.name) + if known.is_view { "" } else { " NOT INDEXED" };
        if !wanted.is_empty() {
            let holds = known.columns.iter().map(|column| format!(r"{} LIKE ?1 ESCAPE '\'", quoted(&column.name)));
            source += &format!(" WHERE {}", holds.collect::<Vec<_>>().join(" OR "));
        }
        let pattern = [format!("%{}%", wanted.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_")).into()];
        let total = match known.row_count.filter(|_| wanted.is_empty()) {
            Some(count) => count as usize,
            None => sqlite.number(&format!("SELECT count(*) FROM {source}"), &pattern)?.unwrap_or(0) as usize,
        };
        let select = format!("SELECT * FROM {source} LIMIT {} OFFSET {}", rows.len(), rows.start);
        Ok(Page { rows: sqlite.select(&select, &pattern)?, total })
    }
}
