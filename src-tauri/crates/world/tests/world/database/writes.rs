use super::{RunDatabase, SampleData, answer, brief, load, now, trips};
use mode_engine::{Chat, Output, SqlRequest};
use mode_sql::Dialect::SqlServer;
use mode_sql::Rows;
use mode_world::database::Writes;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn script(sql: &str) -> SampleData {
    load(&[("a.sql", sql.as_bytes())], SqlServer).unwrap()
}

fn ask(database: &RunDatabase, sql: &str) -> String {
    answer(database, SqlServer, sql)
}

/// The same run in a later turn, after its writes have been stored.
fn later(database: &RunDatabase, sample: &SampleData) -> RunDatabase {
    let json = serde_json::to_string(&database.snapshot()).unwrap();
    RunDatabase::new(sample.clone(), serde_json::from_str(&json).unwrap())
}

fn after(sql: &str, sample: &SampleData) -> RunDatabase {
    let database = RunDatabase::new(sample.clone(), None);
    assert_eq!(ask(&database, sql), "");
    database
}

#[test]
fn one_insert_into_a_large_table_keeps_one_row() {
    let sample = script(
        "create table BIG (ID int, NOTE varchar(20));
        with n(i) as (select 1 union all select i + 1 from n where i < 100001) insert into BIG select i, 'old' from n",
    );
    let run = after("insert into BIG values (0, 'new')", &sample);
    assert!(serde_json::to_string(&run.snapshot()).unwrap().len() < 200);
    assert_eq!(brief(&run.written("big").unwrap()), "0|new");
    assert_eq!(ask(&later(&run, &sample), "select count(*) from BIG"), "100002");
}

#[test]
fn written_rows_are_those_added_or_changed() {
    let run = after(
        "update TRIP set DAYS = 4 where CITY_ID = 1; delete from TRIP where ID = 3;
        insert into CITY (ID) values (9); delete from CITY where ID = 9",
        &trips(SqlServer),
    );
    assert_eq!(brief(&run.written("TRIP").unwrap()), "1|1|4|2026-06-01 09:30:00");
    assert_eq!(run.snapshot().unwrap().tables.len(), 1, "CITY is as it was");
}

#[test]
fn tables_and_views_of_the_runs_own_are_kept_until_dropped() {
    let sample = trips(SqlServer);
    let run = after("create table N (ID int identity(5, 1), A int); insert into N (A) values (1), (2)", &sample);
    assert_eq!(ask(&run, "delete from N where A = 2; create view V as select ID from N"), "");

    let run = later(&run, &sample);
    assert_eq!(ask(&run, "select ID from V"), "5");
    assert_eq!(ask(&run, "insert into N (A) values (3); select ID from N"), "5; 7");

    let run = later(&run, &sample);
    assert_eq!(ask(&run, "drop view V; drop table N; select object_id('N')"), "NULL");
    assert_eq!(run.snapshot(), None);
}

#[test]
fn a_view_and_scope_identity_are_right_in_a_later_turn() {
    let sample = script(
        "create table A (ID int identity(10, 1), N int); create table B (N int)
        go
        create view V as select N from B",
    );
    let run = after("insert into B values (1), (2)", &sample);
    assert_eq!(ask(&later(&run, &sample), "select sum(N) from V"), "3");
    assert_eq!(ask(&later(&run, &sample), "insert into A (N) values (0); select scope_identity() from B"), "10; 10");
}

#[test]
fn columns_that_an_action_adds_are_kept() {
    let sample = script("create table T (A int); insert into T values (1)");
    let run = after("insert into T values (2)", &sample);
    run.insert("T", &Rows { columns: vec!["B".into()], rows: vec![vec!["x".into()]] }, &now()).unwrap();
    assert_eq!(ask(&run, "update T set B = 'y' where A = 1"), "");
    assert_eq!(ask(&later(&run, &sample), "select * from T"), "1|y; 2|NULL; NULL|x");
}

#[test]
fn tables_in_sqlites_own_sql_are_followed_too() {
    let sample = script(
        "create table K (A text primary key on conflict replace, B int) without rowid;
        insert into K values ('a', 1), ('b', 2)",
    );
    let run = after("insert into K values ('a', 3)", &sample);
    assert_eq!(ask(&later(&run, &sample), "select * from K order by A"), "a|3; b|2");
}

#[test]
fn writes_follow_their_rows_when_the_sample_is_edited() {
    let rows = |values: &str| script(&format!("create table T (A int, B int); insert into T values {values}"));
    let writes = "update T set B = 9 where A = 2; insert into T values (4, 0); delete from T where A = 3";
    let run = after(writes, &rows("(1, 0), (2, 0), (3, 0)"));
    let edited = rows("(3, 0), (7, 7), (1, 5), (2, 0), (8, 8)");
    assert_eq!(ask(&later(&run, &edited), "select * from T"), "7|7; 1|5; 2|9; 8|8; 4|0");
}

#[test]
fn writes_that_no_longer_fit_the_sample_are_reported() {
    let table = "create table T (A int primary key, B int); create table OTHER (A int)";
    let original = script(&format!("{table}; insert into T values (1, 0)"));
    let cases = [
        ("update T set B = 9", format!("{table}; insert into T values (1, 5)"), "T", "has been changed or removed"),
        ("insert into T values (2, 0)", format!("{table}; insert into T values (2, 5)"), "T", "UNIQUE"),
        ("insert into T values (2, 0)", "create table OTHER (A int)".into(), "T", "the table is gone"),
        ("create table N (A int)", format!("{table}; create table N (B int)"), "N", "which the chat had made"),
    ];
    for (write, edited, name, cause) in cases {
        let earlier = after(write, &original);
        let run = later(&earlier, &script(&edited));
        let found = ask(&run, &format!("select * from {name}"));
        assert!(found.starts_with("missing: What this chat wrote") && found.contains(cause), "{found}");
        assert_eq!(ask(&run, "select count(*) from OTHER"), "0");
        assert_eq!(run.snapshot(), earlier.snapshot(), "undoing the edit brings the writes back");
    }
}

#[test]
fn a_released_snapshot_takes_the_place_of_its_tables() {
    let mut old = rusqlite::Connection::open_in_memory().unwrap();
    old.execute_batch("CREATE TABLE T (A INT); INSERT INTO T VALUES (1), (5)").unwrap();
    let writes = Writes::from_released(&old.serialize("main").unwrap()).unwrap();
    let sample = script("create table T (A int); insert into T values (1), (2)");
    let run = RunDatabase::new(sample.clone(), Some(writes));
    assert_eq!(ask(&run, "insert into T values (6); select A from T"), "1; 5; 6");
    assert_eq!(brief(&later(&run, &sample).written("T").unwrap()), "5; 6");
    assert!(Writes::from_released(b"not a database").is_err());
}

#[test]
fn a_sample_script_reads_the_runs_clock_and_a_run_that_wrote_keeps_it() {
    let sample = script("create table T (D datetime, N int); insert into T values (getdate() - 1, 0)");
    let on = |day: &str, database: &RunDatabase| {
        let request = SqlRequest {
            name: "q".into(),
            text: "update T set N = N + 1; select * from T".into(),
            dialect: SqlServer,
            bindings: Vec::new(),
        };
        match database.query(&request, &Chat::default(), &format!("{day}T09:00+08:00[+08:00]").parse().unwrap()) {
            Output::Sql(result) => brief(&result.rows),
            other => panic!("{other:?}"),
        }
    };
    let first = RunDatabase::new(sample.clone(), None);
    assert_eq!(on("2026-01-02", &first), "2026-01-01 09:00:00|1");
    assert_eq!(on("2030-05-06", &RunDatabase::new(sample.clone(), None)), "2030-05-05 09:00:00|1");
    assert_eq!(on("2030-05-06", &later(&first, &sample)), "2026-01-01 09:00:00|2");
}

#[test]
fn newid_is_the_same_in_every_build() {
    let id = ask(&RunDatabase::new(SampleData::default(), None), "select newid()");
    assert_eq!(id.to_lowercase(), "ec471b8e-3824-49cb-aa32-fe7cf36af885");
}

fn statement() -> impl Strategy<Value = String> {
    (prop::sample::select(&["BAG", "KEYED", "OWN"]), 0..8, 0..4, 0..4).prop_map(|(table, kind, a, b)| match kind {
        0 | 1 => format!("insert into {table} (A, B) values ({a}, {b})"),
        2 => format!("update {table} set B = {b} where A = {a}"),
        3 => format!("update {table} set A = A + 1 where B <= {b}"),
        4 => format!("delete from {table} where A = {a}"),
        5 => format!("truncate table {table}"),
        6 => "drop table if exists OWN; select A, B into OWN from BAG".into(),
        _ => format!("delete from {table}; select 1 / 0"),
    })
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_run_restored_after_every_query_equals_one_that_never_paused(
        statements in prop::collection::vec(statement(), 1..10),
    ) {
        let sample = script(
            "create table BAG (A int, B int); insert into BAG values (1, 1), (1, 1), (2, 0);
            create table KEYED (ID int identity, A int unique, B int); insert into KEYED (A, B) values (3, 1), (1, 1)",
        );
        let unbroken = RunDatabase::new(sample.clone(), None);
        let mut restored = RunDatabase::new(sample.clone(), None);
        for sql in &statements {
            prop_assert_eq!(ask(&restored, sql), ask(&unbroken, sql));
            restored = later(&restored, &sample);
        }
        prop_assert_eq!(restored.snapshot(), unbroken.snapshot());
        for table in ["BAG", "KEYED", "OWN"] {
            let all = format!("select * from {table}");
            prop_assert_eq!(ask(&restored, &all), ask(&unbroken, &all));
        }
    }
}
