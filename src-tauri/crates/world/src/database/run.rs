//! One chat's database: the sample data, and the chat's writes laid over it.

use super::catalogue::{Catalogue, TABLE_FAILED};
use super::memo::{QueryMemo, Question};
use super::restore::SAMPLE_CHANGED;
use super::sample::{Clock, SampleData, time_of};
use super::sqlite::{Sqlite, plain_fault};
use super::tables::Tables;
use super::thread::{Stop, on_thread};
use super::tracking::{Tracker, column_list};
use super::writes::Writes;
use super::{MAX_RUN_BYTES, QUERY_TIME_LIMIT};
use crate::cache::Built;
use jiff::ZonedDateTime;
use mode_engine::{Chat, Output, SqlRequest, SqlResult};
use mode_sql::{Database, Rows, SqlValue, quoted, run_query, tables_used};
use mode_syntax::{Fault, Msg};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use rusqlite::limits::Limit;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

const PAGE_BYTES: usize = 4096;

/// Clones are handles on one database. Its methods block: async code calls them inside [`Self::on_thread`].
#[derive(Clone)]
pub struct RunDatabase {
    sample: SampleData,
    time_limit: Duration,
    clock: Clock,
    stop: Stop,
    memo: Option<QueryMemo>,
    /// Opened by the first query, and locked while one runs.
    open: Arc<Mutex<Option<Open>>>,
    /// Never locked for long, so that a stopped turn need not wait for its query.
    writes: Arc<Mutex<Arc<Writes>>>,
}

struct Open {
    sqlite: Sqlite,
    tracker: Tracker,
    sample: Option<Arc<Built>>,
    catalogue: Catalogue,
    /// The turn of the latest query, and how many that turn has made.
    turn: u32,
    queries: u32,
}

impl RunDatabase {
    /// `writes` is what [`Self::snapshot`] gave after the chat's last turn.
    pub fn new(sample: SampleData, writes: Option<Writes>) -> Self {
        Self {
            sample,
            time_limit: QUERY_TIME_LIMIT,
            clock: Clock::Pinned,
            stop: Stop::default(),
            memo: None,
            open: Arc::default(),
            writes: Arc::new(Mutex::new(Arc::new(writes.unwrap_or_default()))),
        }
    }

    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// For turns that follow the wall clock: sample data that was loaded a moment ago will do.
    pub fn with_running_clock(self) -> Self {
        Self { clock: Clock::Running, ..self }
    }

    pub fn with_memo(self, memo: Option<QueryMemo>) -> Self {
        Self { memo, ..self }
    }

    /// Does `work` off the async threads. Dropping the future stops it, and undoes what it had not finished writing.
    pub async fn on_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        let database = self.clone();
        on_thread(move |stop| work(&Self { stop, ..database })).await
    }

    /// Loads the sample data now, if no query has yet.
    pub fn load(&self, now: &ZonedDateTime) -> Result<(), Fault> {
        self.opened(now).map(drop)
    }

    /// A query that fails leaves no trace of its writes.
    pub fn query(&self, request: &SqlRequest, chat: &Chat, now: &ZonedDateTime) -> Output {
        let Some(memo) = &self.memo else { return self.query_afresh(request, chat, now) };
        let question = Question::new(request, self.writes.lock().clone());
        memo.recall(&question).unwrap_or_else(|| {
            let output = self.query_afresh(request, chat, now);
            if question.writes == *self.writes.lock() {
                memo.keep(question, &output);
            }
            output
        })
    }

    /// What of the sample's files was not run, and may have changed any table. Empty until a query has opened the sample.
    pub fn sample_faults(&self) -> Vec<Fault> {
        self.open.try_lock().and_then(|open| Some(open.as_ref()?.catalogue.faults.clone())).unwrap_or_default()
    }

    /// What could have been read another way in the sheets that a query has read.
    pub fn sheet_doubts(&self, request: &SqlRequest) -> Vec<Msg> {
        let open = self.open.try_lock();
        let tables = open.iter().flat_map(|open| open.iter()).flat_map(|open| &open.catalogue.tables);
        let used = LazyCell::new(|| tables_used(&request.text, request.dialect).unwrap_or_default());
        let mut doubts = Vec::new();
        for table in tables {
            let notes = table.sheet.iter().flat_map(|sheet| &sheet.reading).flat_map(|reading| &reading.notes);
            let notes = notes.filter(|_| used.iter().any(|name| name.eq_ignore_ascii_case(&table.name)));
            doubts.extend(notes.map(|note| Msg::verbatim(&table.name).because(&note.message)));
        }
        doubts
    }

    fn query_afresh(&self, request: &SqlRequest, chat: &Chat, now: &ZonedDateTime) -> Output {
        let mut open = match self.opened(now) {
            Ok(open) => open,
            Err(fault) => return Output::Missing(fault),
        };
        open.queries = if open.turn == chat.turns { open.queries + 1 } else { 1 };
        open.turn = chat.turns;
        let seed = format!("{}/{}/{}/{}", chat.request_id, chat.turns, chat.messages.len(), open.queries);
        open.sqlite.start(now, &seed, self.time_limit, &self.stop);
        open.sqlite.allow_estimated_order();

        let values: Vec<_> = request.bindings.iter().map(|binding| binding.value.clone()).collect();
        let run = |tables: &mut Tables| run_query(&request.text, request.dialect, &values, tables);
        match self.transaction(&mut open, Some(chat), run) {
            Ok(done) => Output::Sql(SqlResult {
                rows: done.rows,
                types: done.types,
                translated: Some(done.translated),
                changed: done.changed as u32,
                order_doubt: open.sqlite.take_order_doubt(),
            }),
            Err(fault) if ["sql-no-table", SAMPLE_CHANGED, TABLE_FAILED].contains(&&*fault.code) => {
                Output::Missing(fault)
            }
            Err(fault) => Output::Failed(fault),
        }
    }

    /// Adds rows, and makes the table or any column that is missing. A new table numbers its rows in `ROW_ID`. Returns
    /// the rows' numbers.
    pub fn insert(&self, table: &str, rows: &Rows, now: &ZonedDateTime) -> Result<Vec<i64>, Fault> {
        let mut open = self.opened(now)?;
        // A column's default may call NEWID, which must not repeat what it gave an earlier row.
        let last_rowid = self.writes.lock().table(table).and_then(|table| table.rows.keys().next_back().copied());
        let seed = format!("{table}/{}", last_rowid.unwrap_or(0));
        open.sqlite.start(now, &seed, self.time_limit, &self.stop);
        let outcome = self.transaction(&mut open, None, |tables| tables.insert(table, rows));
        outcome.map_err(|fault| fault.within(Msg::verbatim(table)))
    }

    /// A whole table, as this run sees it. One that does not exist has no columns.
    pub fn table(&self, name: &str, now: &ZonedDateTime) -> Result<Rows, Fault> {
        let mut open = self.opened(now)?;
        open.sqlite.start(now, name, self.time_limit, &self.stop);
        self.transaction(&mut open, None, |tables| {
            let Some(columns) = tables.columns(name)? else { return Ok(Rows::default()) };
            let rows = tables.select(&format!("SELECT * FROM {}", quoted(name)), &[])?;
            Ok(Rows { columns: columns.into_iter().map(|column| column.name).collect(), rows })
        })
    }

    /// The rows that the run has added to a table or changed in it. It runs no SQL, except for a run of release 0.1.0.
    pub fn written(&self, name: &str) -> Result<Rows, Fault> {
        let writes = self.writes.lock().clone();
        match writes.table(name) {
            None => Ok(Rows::default()),
            Some(table) if table.is_whole_copy => self.without_sample_rows(name, table.written()),
            Some(table) => Ok(table.written()),
        }
    }

    /// `None` if the run has written nothing. It does not wait for a query that is running.
    pub fn snapshot(&self) -> Option<Writes> {
        let writes = self.writes.lock().clone();
        (!writes.is_empty()).then(|| Writes::clone(&writes))
    }

    fn without_sample_rows(&self, table: &str, mut rows: Rows) -> Result<Rows, Fault> {
        let now = ZonedDateTime::now();
        let sqlite = &mut self.opened(&now)?.sqlite;
        sqlite.start(&now, table, super::LOAD_TIME_LIMIT, &self.stop);
        let columns = sqlite.stored_columns("sample", table)?;
        if columns.is_empty() {
            return Ok(rows);
        }
        // An action may have added columns, which the sample's rows lack.
        let key = |row: &[SqlValue]| row.iter().take(columns.len()).map(ToString::to_string).collect::<Vec<_>>();
        let mut in_sample = HashMap::<_, usize>::new();
        sqlite.each_row(
            &format!("SELECT {} FROM sample.{}", column_list("", &columns), quoted(table)),
            &[],
            |row| {
                *in_sample.entry(key(&row)).or_default() += 1;
                Ok(())
            },
        )?;
        rows.rows.retain(|row| match in_sample.get_mut(&key(row)) {
            Some(left) if *left > 0 => {
                *left -= 1;
                false
            }
            _ => true,
        });
        Ok(rows)
    }

    fn transaction<T>(
        &self,
        open: &mut Open,
        chat: Option<&Chat>,
        work: impl FnOnce(&mut Tables) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Open { sqlite, tracker, sample, catalogue, .. } = open;
        tracker.clear();
        sqlite.atomically(|sqlite| {
            let earlier = self.writes.lock().clone();
            let mut tables = Tables { sqlite, tracker, catalogue, writes: &earlier, chat };
            let outcome = work(&mut tables)?;
            tables.drop_temporary()?;
            let updates = sqlite.untimed(|sqlite| tracker.updates(sqlite, &earlier))?;
            drop(earlier);

            // Checked under the lock, so that a query is either in the snapshot taken after a stop, or undone.
            let mut writes = self.writes.lock();
            self.stop.check()?;
            if !updates.is_empty() {
                let writes = Arc::make_mut(&mut writes);
                writes.sample_time =
                    sample.as_ref().and_then(|built| time_of(&built.variant)).map(|time| time.to_string());
                updates.into_iter().for_each(|update| update.apply(writes));
            }
            Ok(outcome)
        })
    }

    fn opened(&self, now: &ZonedDateTime) -> Result<MappedMutexGuard<'_, Open>, Fault> {
        let mut open = self.open.lock();
        if open.is_none() {
            *open = Some(self.connect(now)?);
        }
        Ok(MutexGuard::map(open, |open| open.as_mut().expect("it was just opened")))
    }

    fn connect(&self, now: &ZonedDateTime) -> Result<Open, Fault> {
        let kept_time = self.writes.lock().sample_time.as_ref().and_then(|time| time.parse().ok());
        let sample = match kept_time {
            Some(time) => self.sample.at(&time, Clock::Pinned, &self.stop)?,
            None => self.sample.at(now, self.clock, &self.stop)?,
        };
        // `main` is the sample with the run's writes, and `sample` the same database without them.
        let (address, untouched) = match &sample {
            Some(built) => (format!("{}&mode=rw", built.address), built.read_only_address()),
            None => (":memory:".into(), ":memory:".into()),
        };
        let mut sqlite = Sqlite::open_draft(&address, self.sample.dialect())?;
        sqlite.change("", "ATTACH ?1 AS sample", &[untouched.into()])?;
        sqlite.connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0).map_err(plain_fault)?;
        let pages = (MAX_RUN_BYTES / PAGE_BYTES) as i64;
        let with_sample = pages + sqlite.number("PRAGMA main.page_count", &[])?.unwrap_or(0);
        sqlite.batch(&format!("PRAGMA main.max_page_count = {with_sample}; PRAGMA temp.max_page_count = {pages}"))?;
        let catalogue = if sample.is_some() { Catalogue::read(&mut sqlite)? } else { Catalogue::default() };
        let tracker = Tracker::register(&sqlite)?;
        Ok(Open { sqlite, tracker, sample, catalogue, turn: 0, queries: 0 })
    }
}
