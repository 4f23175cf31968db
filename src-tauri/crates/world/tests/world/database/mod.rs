mod answers;
mod cache;
mod dialects;
mod real_dumps;
mod runs;
mod samples;
mod script_faults;
mod scripts;
mod sql_server;
mod stopping;
mod writes;

use jiff::ZonedDateTime;
use mode_engine::{Binding, Chat, Output, SqlRequest};
use mode_sql::{Dialect, Rows, SqlValue, parameters};
use mode_syntax::Fault;
use mode_world::database::{RunDatabase, SampleData};
use std::cell::RefCell;
use tempfile::TempDir;

const TRIPS: &str = "
create table CITY (ID int primary key, NAME varchar(40), REGION varchar(20), PRICE decimal(10,2), OPENED date);
insert into CITY values (1, '北京', 'North', 10, '2026/1/31'), (2, 'Tianjin', 'north', 0.1, null), (3, 'amoy', null, 0.2, '20260315');
create table TRIP (ID int, CITY_ID int, DAYS int, AT timestamp);
insert into TRIP values (1, 1, 3, '2026-06-01 09:30'), (2, 1, 4, '2026-06-02'), (3, 2, 10, '2025-12-31 23:59:59');";

pub fn now() -> ZonedDateTime {
    "2026-06-15T14:05:09+08:00[+08:00]".parse().unwrap()
}

thread_local! {
    /// Kept until the test ends, since a script that reads the clock is read again for each run's.
    static FOLDERS: RefCell<Vec<TempDir>> = RefCell::default();
}

fn load(files: &[(&str, &[u8])], dialect: Dialect) -> Result<SampleData, Fault> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let sample = SampleData::load(&[folder.path().to_owned()], dialect);
    FOLDERS.with_borrow_mut(|folders| folders.push(folder));
    sample
}

fn trips(dialect: Dialect) -> SampleData {
    load(&[("trips.sql", TRIPS.as_bytes())], dialect).unwrap()
}

fn ask(database: &RunDatabase, dialect: Dialect, sql: &str, chat: &Chat) -> Output {
    let value = |name: &str| match name {
        "n" => "2".into(),
        "city" => "TIANJIN".into(),
        "quote" => "x' or '1'='1".into(),
        _ => SqlValue::Null,
    };
    let bindings =
        parameters(sql, dialect).into_iter().map(|p| Binding { span: p.span, value: value(&p.name), name: p.name });
    database.query(
        &SqlRequest { name: "q".into(), text: sql.into(), dialect, bindings: bindings.collect() },
        chat,
        &now(),
    )
}

/// Cells are joined by `|` and rows by `; `.
pub fn brief(rows: &Rows) -> String {
    let cell = |value: &SqlValue| if value.is_null() { "NULL".to_owned() } else { value.to_string() };
    rows.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join("|")).collect::<Vec<_>>().join("; ")
}

fn answer(database: &RunDatabase, dialect: Dialect, sql: &str) -> String {
    match ask(database, dialect, sql, &Chat::default()) {
        Output::Sql(result) => brief(&result.rows),
        Output::Failed(fault) => format!("{}: {fault}", fault.code),
        Output::Missing(fault) => format!("missing: {fault}"),
        other => panic!("{other:?}"),
    }
}

/// Each line is `query => answer`, on a fresh run. An answer that ends in `…` gives only its start.
fn check(sample: &SampleData, cases: &str) {
    let mut wrong = Vec::new();
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let (sql, expected) = case.rsplit_once(" =>").unwrap();
        let found = answer(&RunDatabase::new(sample.clone(), None), sample.dialect(), sql);
        let expected = expected.trim();
        if !expected.strip_suffix('…').map_or(found == expected, |start| found.starts_with(start)) {
            wrong.push(format!("{sql}\n  expected {expected}\n  found    {found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
