//! A connection with the dialect's functions and the studio's limits.

use super::thread::{Stop, stopped};
use super::{LOAD_TIME_LIMIT, MAX_RESULT_BYTES, MAX_RESULT_ROWS};
use jiff::{ZonedDateTime, tz::TimeZone};
use mode_sql::functions::{Function, MAX_TEXT_BYTES, datetime_text};
use mode_sql::{
    COLLATION, Collation, Column, Database, Dialect, FullType, NO_DEFAULT, SqlValue, apply_type_note, quoted,
};
use mode_syntax::{Fault, Msg, fault, msg};
use parking_lot::Mutex;
use rusqlite::functions::FunctionFlags;
use rusqlite::limits::Limit;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, ErrorCode, params_from_iter};
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Of the rows of `pragma_table_list` or `sqlite_schema`, those that are not SQLite's own.
pub(super) const IS_USERS: &str = r"type <> 'shadow' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'";

/// The code of a fault that lies with the disk, and not with the data.
pub(crate) const STORAGE_FAILED: &str = "sql-storage";

/// What the registered functions share with their caller.
struct Surroundings {
    now: ZonedDateTime,
    has_read_clock: bool,
    /// NEWID and RAND follow from this, so that a run with a pinned id repeats exactly.
    seed: u64,
    deadline: Instant,
    time_limit: Duration,
    stop: Stop,
    /// SQLite passes on only the text of a function's error.
    fault: Option<Fault>,
    /// See [`Sqlite::allow_estimated_order`].
    may_estimate_order: bool,
    order_doubt: Option<Msg>,
}

impl Surroundings {
    fn new(now: &ZonedDateTime, seed: &str, time_limit: Duration, stop: &Stop) -> Self {
        let digest = Sha256::digest(seed);
        Self {
            now: now.clone(),
            has_read_clock: false,
            seed: u64::from_le_bytes(digest[..8].try_into().expect("a digest has 32 bytes")),
            deadline: Instant::now() + time_limit,
            time_limit,
            stop: stop.clone(),
            fault: None,
            may_estimate_order: false,
            order_doubt: None,
        }
    }

    fn read_clock(&mut self) -> &ZonedDateTime {
        self.has_read_clock = true;
        &self.now
    }

    /// SplitMix64. Scenarios hold its values, so it must not change with Rust or with a library.
    fn random(&mut self) -> u64 {
        self.seed = self.seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.seed ^ (self.seed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    fn note_estimate(&mut self, collation: Collation, left: &str, right: &str) {
        if self.may_estimate_order {
            self.order_doubt.get_or_insert_with(|| Collation::doubt(left, right));
        } else if self.fault.is_none() {
            self.fault = collation.order(left, right).err();
        }
    }

    fn must_end(&self) -> bool {
        self.stop.is_set() || Instant::now() > self.deadline
    }

    fn why_ended(&self) -> Fault {
        if self.stop.is_set() {
            return stopped();
        }
        let seconds = self.time_limit.as_secs_f32();
        fault!("sql-timeout", "查询运行超过 {seconds} 秒，已被终止", "The query was stopped after {seconds} s")
    }
}

pub(crate) struct Sqlite {
    pub connection: Connection,
    surroundings: Arc<Mutex<Surroundings>>,
    known_columns: HashMap<String, Vec<Column>>,
    /// See [`Self::open_draft`].
    is_draft: bool,
}

impl Sqlite {
    pub fn open(address: &str, dialect: Dialect) -> Result<Self, Fault> {
        let surroundings = Surroundings::new(&ZonedDateTime::default(), "", LOAD_TIME_LIMIT, &Stop::default());
        let connection = Connection::open(address).map_err(plain_fault)?;
        let surroundings = Arc::new(Mutex::new(surroundings));
        let mut sqlite = Self { connection, surroundings, known_columns: HashMap::new(), is_draft: false };
        sqlite.register(dialect).map_err(plain_fault)?;
        Ok(sqlite)
    }

    /// Opens a database that others share, for writes that only this connection sees. They are one transaction that is
    /// never committed, so SQLite holds the pages that they change in memory, and one row costs a few pages, however large
    /// its table is. An interrupted write undoes them all.
    pub fn open_draft(address: &str, dialect: Dialect) -> Result<Self, Fault> {
        let mut sqlite = Self::open(address, dialect)?;
        sqlite.batch("PRAGMA journal_mode = MEMORY; PRAGMA cache_spill = OFF")?;
        // True turns a commit into a rollback.
        sqlite.connection.commit_hook(Some(|| true)).map_err(plain_fault)?;
        sqlite.is_draft = true;
        Ok(sqlite)
    }

    fn register(&mut self, dialect: Dialect) -> rusqlite::Result<()> {
        self.connection.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = OFF")?;
        self.connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, 2 * MAX_TEXT_BYTES as i32)?;
        self.register_collations(dialect)?;
        let shared = self.surroundings.clone();
        self.connection.progress_handler(1000, Some(move || shared.lock().must_end()))?;
        let pure = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        for function in Function::all() {
            let shared = self.surroundings.clone();
            self.connection.create_scalar_function(function.sqlite_name().as_str(), -1, pure, move |call| {
                let values: Vec<_> = (0..call.len()).map(|index| from_sqlite(call.get_raw(index))).collect();
                // A few steps over very long texts can outlast the limit before SQLite next asks about it.
                let heavy = values.iter().any(|value| size(value) > 10_000);
                let late = if heavy { check_time(&shared) } else { Ok(()) };
                late.and_then(|()| function.call(&values, dialect.into())).map(into_sqlite).map_err(|fault| {
                    shared.lock().fault = Some(fault.clone());
                    rusqlite::Error::UserFunctionError(fault.into())
                })
            })?;
        }
        let shared = self.surroundings.clone();
        self.connection.create_scalar_function(NO_DEFAULT, 1, FunctionFlags::SQLITE_UTF8, move |call| {
            let column: String = call.get(0)?;
            let fault = fault!(
                "sql-unsupported",
                "{column} 需要给出一个值：它的默认值无法在示例数据上计算",
                "{column} needs a value: its default cannot be worked out on sample data"
            );
            shared.lock().fault = Some(fault.clone());
            Err::<bool, _>(rusqlite::Error::UserFunctionError(fault.into()))
        })?;
        self.register_impure("sql_now", |around| datetime_text(around.read_clock().datetime()).into())?;
        self.register_impure("sql_utc_now", |around| {
            datetime_text(around.read_clock().with_time_zone(TimeZone::UTC).datetime()).into()
        })?;
        self.register_impure("sql_rand", |around| ((around.random() >> 11) as f64 / (1_u64 << 53) as f64).into())?;
        self.register_impure("sql_newid", |around| {
            let bits = u128::from(around.random()) << 64 | u128::from(around.random());
            uuid::Builder::from_random_bytes(bits.to_le_bytes()).into_uuid().to_string().into()
        })
    }

    fn register_collations(&mut self, dialect: Dialect) -> rusqlite::Result<()> {
        self.connection.create_collation(COLLATION, move |left, right| Collation::usual(dialect).group(left, right))?;
        for collation in Collation::all() {
            self.connection.create_collation(collation.name(), move |left, right| collation.group(left, right))?;
            let shared = self.surroundings.clone();
            // A collation cannot fail, so the statement runs on, and its result is thrown away.
            self.connection.create_collation(collation.order_name().as_str(), move |left, right| {
                collation.order(left, right).unwrap_or_else(|fault| {
                    shared.lock().fault.get_or_insert(fault);
                    collation.sort(left, right).ordering
                })
            })?;
            let shared = self.surroundings.clone();
            self.connection.create_collation(collation.sort_name().as_str(), move |left, right| {
                let order = collation.sort(left, right);
                if !order.is_certain {
                    shared.lock().note_estimate(collation, left, right);
                }
                order.ordering
            })?;
        }
        Ok(())
    }

    /// After a statement that SQLite took for a success.
    fn check_collations(&self) -> Result<(), Fault> {
        self.surroundings.lock().fault.take().map_or(Ok(()), Err)
    }

    /// The statement that made the table or view which that name means now.
    fn statement_of(&mut self, name: &str) -> Result<Option<String>, Fault> {
        let schemas = "SELECT schema FROM pragma_table_list(?1) ORDER BY schema <> 'temp', schema <> 'main'";
        let Some(schema) = self.texts(schemas, &[name.into()])?.into_iter().next() else { return Ok(None) };
        let statements = format!("SELECT sql FROM {}.sqlite_schema WHERE name = ?1 COLLATE NOCASE", quoted(&schema));
        Ok(self.texts(&statements, &[name.into()])?.pop())
    }

    fn register_impure(&mut self, name: &str, value: fn(&mut Surroundings) -> SqlValue) -> rusqlite::Result<()> {
        let shared = self.surroundings.clone();
        self.connection.create_scalar_function(name, 0, FunctionFlags::SQLITE_UTF8, move |_| {
            Ok(into_sqlite(value(&mut shared.lock())))
        })
    }

    /// Sets the clock and the seed for what follows, and starts its time limit.
    pub fn start(&mut self, now: &ZonedDateTime, seed: &str, time_limit: Duration, stop: &Stop) {
        *self.surroundings.lock() = Surroundings::new(now, seed, time_limit, stop);
    }

    /// Until the next `start`, a sort whose order only the server knows goes by an estimate instead of failing. The
    /// caller must pass on [`Self::take_order_doubt`].
    pub fn allow_estimated_order(&mut self) {
        self.surroundings.lock().may_estimate_order = true;
    }

    pub fn take_order_doubt(&mut self) -> Option<Msg> {
        self.surroundings.lock().order_doubt.take()
    }

    /// Gives what follows a time limit of its own, unless the work has been stopped.
    pub fn renew_time_limit(&mut self, time_limit: Duration) -> Result<(), Fault> {
        let mut surroundings = self.surroundings.lock();
        surroundings.deadline = Instant::now() + time_limit;
        surroundings.stop.check()
    }

    /// Since the last `start`.
    pub fn has_read_clock(&self) -> bool {
        self.surroundings.lock().has_read_clock
    }

    /// Does work of the studio's own, which does not count towards the query's time limit.
    pub fn untimed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let started = Instant::now();
        let deadline = std::mem::replace(&mut self.surroundings.lock().deadline, started + LOAD_TIME_LIMIT);
        let outcome = work(self);
        self.surroundings.lock().deadline = deadline + started.elapsed();
        outcome
    }

    /// Fills a table in the middle of a query, which sees neither the time pass nor `SCOPE_IDENTITY()` change.
    pub fn behind_the_query(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        let identity = self.connection.last_insert_rowid();
        self.untimed(|sqlite| {
            work(sqlite)?;
            // Only an insert can set it.
            sqlite.batch(&format!(
                "CREATE TEMP TABLE IF NOT EXISTS [last identity] (id INTEGER PRIMARY KEY); \
                 REPLACE INTO temp.[last identity] VALUES ({identity})"
            ))
        })
    }

    /// SQLite would keep a prepared statement on a sample's table even after the run's own copy has hidden it.
    fn forget_schema(&mut self) {
        self.known_columns.clear();
        self.connection.flush_prepared_statement_cache();
    }

    pub fn batch(&mut self, sql: &str) -> Result<(), Fault> {
        self.forget_schema();
        self.connection.execute_batch(sql).map_err(|error| self.fault(error))
    }

    /// Keeps all that `work` does, or none of it.
    pub fn atomically<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.is_draft && self.connection.is_autocommit() {
            self.change("", "BEGIN", &[])?;
        }
        self.change("", "SAVEPOINT work", &[])?;
        let outcome = work(self);
        // An interrupted write has already ended the transaction.
        if self.connection.is_autocommit() {
            self.forget_schema();
            return outcome;
        }
        let stop = std::mem::take(&mut self.surroundings.lock().stop);
        let ended = self.untimed(|sqlite| match outcome {
            Ok(_) => sqlite.change("", "RELEASE work", &[]).map(drop),
            Err(_) => sqlite.batch("ROLLBACK TO work; RELEASE work"),
        });
        self.surroundings.lock().stop = stop;
        ended.and(outcome)
    }

    /// As `select`, but with no limit on the number of rows.
    pub fn each_row(
        &mut self,
        sql: &str,
        values: &[SqlValue],
        mut take: impl FnMut(Vec<SqlValue>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        check_time(&self.surroundings)?;
        let mut statement = self.connection.prepare_cached(sql).map_err(|error| self.fault(error))?;
        let wanted = statement.parameter_count();
        let mut cursor =
            statement.query(bind(&values[..wanted.min(values.len())])).map_err(|error| self.fault(error))?;
        while let Some(row) = cursor.next().map_err(|error| self.fault(error))? {
            let width = row.as_ref().column_count();
            take((0..width).map(|index| from_sqlite(row.get_ref_unwrap(index))).collect())?;
        }
        self.check_collations()
    }

    pub fn number(&mut self, sql: &str, values: &[SqlValue]) -> Result<Option<i64>, Fault> {
        Ok(self.texts(sql, values)?.first().and_then(|text| text.parse().ok()))
    }

    pub fn texts(&mut self, sql: &str, values: &[SqlValue]) -> Result<Vec<String>, Fault> {
        Ok(self.select(sql, values)?.into_iter().flatten().map(|value| value.to_string()).collect())
    }

    /// Returns each row's `rowid`, which is its identity if the table has one.
    pub fn insert(&mut self, table: &str, columns: &[String], rows: &[Vec<SqlValue>]) -> Result<Vec<i64>, Fault> {
        let names: Vec<_> = columns.iter().map(|name| quoted(name)).collect();
        let sql = format!(
            "INSERT INTO {} ({}) VALUES ({})",
            quoted(table),
            names.join(", "),
            vec!["?"; names.len()].join(", ")
        );
        let sql = if names.is_empty() { format!("INSERT INTO {} DEFAULT VALUES", quoted(table)) } else { sql };
        let mut statement = self.connection.prepare(&sql).map_err(|error| self.fault(error))?;
        rows.iter().map(|row| statement.insert(bind(row)).map_err(|error| self.fault(error))).collect()
    }

    pub fn fault(&self, error: rusqlite::Error) -> Fault {
        if let Some(fault) = self.surroundings.lock().fault.take() {
            return fault;
        }
        match error.sqlite_error_code() {
            Some(ErrorCode::OperationInterrupted) => self.surroundings.lock().why_ended(),
            Some(code) if code == ErrorCode::TooBig || code == ErrorCode::DiskFull && self.is_draft => {
                fault!("sql-too-large", "数据超过了大小上限", "The data has outgrown its size limit")
            }
            _ => plain_fault(error),
        }
    }
}

impl Database for Sqlite {
    fn columns(&mut self, table: &str) -> Result<Option<Vec<Column>>, Fault> {
        if let Some(columns) = self.known_columns.get(table) {
            return Ok(Some(columns.clone()));
        }
        // SQLite's own tables and table-valued functions are no part of the sample.
        let sql = "SELECT name, type, pk, sum(pk) OVER () FROM pragma_table_xinfo(?1) \
            WHERE hidden <> 1 AND ?1 NOT LIKE 'sqlite\\_%' ESCAPE '\\' AND EXISTS (SELECT 1 FROM pragma_table_list(?1)) ORDER BY cid";
        let column = |row: Vec<SqlValue>| {
            let declared = row[1].to_string();
            let identity = declared.eq_ignore_ascii_case("integer") && row[2..] == [SqlValue::Int(1), SqlValue::Int(1)];
            Column { identity, ..Column::new(row[0].to_string(), FullType::stored(&declared)) }
        };
        let mut columns: Vec<_> = self.select(sql, &[table.into()])?.into_iter().map(column).collect();
        let in_keys = "SELECT part.name FROM pragma_index_list(?1) AS key, pragma_index_info(key.name) AS part \
            WHERE key.[unique] UNION SELECT name FROM pragma_table_info(?1) WHERE pk";
        let in_keys = self.texts(in_keys, &[table.into()])?;
        columns.iter_mut().for_each(|column| column.is_in_key = in_keys.contains(&column.name));
        if let Some(statement) = self.statement_of(table)? {
            apply_type_note(&statement, &mut columns);
        }
        Ok((!columns.is_empty()).then(|| self.known_columns.entry(table.to_owned()).or_insert(columns).clone()))
    }

    fn select(&mut self, sql: &str, values: &[SqlValue]) -> Result<Vec<Vec<SqlValue>>, Fault> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        self.each_row(sql, values, |row| {
            bytes += row.iter().map(size).sum::<usize>();
            rows.push(row);
            if rows.len() > MAX_RESULT_ROWS || bytes > MAX_RESULT_BYTES {
                let megabytes = MAX_RESULT_BYTES >> 20;
                return Err(fault!(
                    "sql-too-large",
                    "查询结果超过了 {MAX_RESULT_ROWS} 行或 {megabytes} MB，请加上行数限制",
                    "The result is larger than {MAX_RESULT_ROWS} rows or {megabytes} MB; add a row limit"
                ));
            }
            Ok(())
        })?;
        Ok(rows)
    }

    fn change(&mut self, _table: &str, sql: &str, values: &[SqlValue]) -> Result<usize, Fault> {
        check_time(&self.surroundings)?;
        let changed = self.connection.prepare_cached(sql).and_then(|mut statement| statement.execute(bind(values)));
        let count = changed.map_err(|error| self.fault(error))?;
        self.check_collations().map(|()| count)
    }

    fn define(&mut self, name: &str, sql: &str, values: &[SqlValue]) -> Result<(), Fault> {
        self.forget_schema();
        self.change(name, sql, values).map(drop)
    }
}

fn check_time(surroundings: &Mutex<Surroundings>) -> Result<(), Fault> {
    let surroundings = surroundings.lock();
    if surroundings.must_end() { Err(surroundings.why_ended()) } else { Ok(()) }
}

pub(crate) fn plain_fault(error: rusqlite::Error) -> Fault {
    use ErrorCode::{CannotOpen, DiskFull, SystemIoFailure};
    let is_disks = matches!(error.sqlite_error_code(), Some(CannotOpen | DiskFull | SystemIoFailure));
    let detail = match error {
        rusqlite::Error::SqlInputError { msg, .. } => msg,
        other => other.to_string(),
    };
    let message = msg!("SQLite 报告：{detail}", "SQLite reports: {detail}");
    Fault::new(if is_disks { STORAGE_FAILED } else { "sql-failed" }, message)
}

fn size(value: &SqlValue) -> usize {
    if let SqlValue::Text(text) = value { text.len() } else { 8 }
}

fn bind(values: &[SqlValue]) -> impl rusqlite::Params {
    params_from_iter(values.iter().map(|value| {
        ToSqlOutput::Borrowed(match value {
            SqlValue::Null => ValueRef::Null,
            SqlValue::Int(number) => ValueRef::Integer(*number),
            SqlValue::Real(number) => ValueRef::Real(*number),
            SqlValue::Text(text) => ValueRef::Text(text.as_bytes()),
        })
    }))
}

fn into_sqlite(value: SqlValue) -> rusqlite::types::Value {
    match value {
        SqlValue::Null => rusqlite::types::Value::Null,
        SqlValue::Int(number) => number.into(),
        SqlValue::Real(number) => number.into(),
        SqlValue::Text(text) => text.into(),
    }
}

fn from_sqlite(value: ValueRef) -> SqlValue {
    match value {
        ValueRef::Null => SqlValue::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into_owned().into(),
        ValueRef::Blob(bytes) => bytes.iter().fold("0x".to_owned(), |text, byte| text + &format!("{byte:02X}")).into(),
    }
}
