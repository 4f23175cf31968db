use super::{RunDatabase, SampleData, answer, ask, brief, check, load, now, trips};
use mode_engine::{Chat, Output, StoredMessage};
use mode_sql::Dialect::{MySql, SqlServer};
use mode_sql::Rows;
use std::time::Duration;

#[test]
fn writes_are_private_and_outlast_a_snapshot() {
    let sample = trips(SqlServer);
    let (writer, reader) = (RunDatabase::new(sample.clone(), None), RunDatabase::new(sample.clone(), None));
    assert_eq!(answer(&writer, SqlServer, "delete from TRIP where ID > 1; select count(*) from TRIP"), "1");
    assert_eq!(answer(&reader, SqlServer, "select ID into #t from TRIP; select count(*) from #t"), "3");
    assert_eq!(reader.snapshot(), None);

    let later = RunDatabase::new(sample, writer.snapshot());
    assert_eq!(later.snapshot(), writer.snapshot());
    assert_eq!(
        answer(&later, SqlServer, "insert into TRIP (ID) values (7); select TRIP.ID from TRIP, CITY c where c.ID = 1"),
        "1; 7"
    );
    assert_eq!(later.snapshot().unwrap().tables.iter().map(|table| &table.name).collect::<Vec<_>>(), ["TRIP"]);
}

#[test]
fn a_repeated_query_sees_the_writes_since() {
    let run = RunDatabase::new(trips(SqlServer), None);
    assert_eq!(answer(&run, SqlServer, "select count(*) from TRIP"), "3");
    answer(&run, SqlServer, "delete from TRIP where ID = 1");
    assert_eq!(answer(&run, SqlServer, "select count(*) from TRIP"), "2");
}

#[test]
fn a_failed_query_leaves_nothing_behind() {
    let run = RunDatabase::new(trips(SqlServer), None);
    assert!(answer(&run, SqlServer, "delete from TRIP; select 1 / 0").starts_with("sql-division"));
    assert_eq!((answer(&run, SqlServer, "select count(*) from TRIP").as_str(), run.snapshot()), ("3", None));
}

#[test]
fn identities_defaults_and_views_survive_the_copy() {
    let script = "create table O (ID int identity(100, 1), AT datetime default getdate(), P decimal(9,2)); insert into O (P) values (1);
        go
        create view V as select ID, P from O";
    check(
        &load(&[("a.sql", script.as_bytes())], SqlServer).unwrap(),
        "insert into O (P) values (2); select scope_identity(), AT from O where P = 2 => 101|2026-06-15 14:05:09
        insert into O (P) values (2); select ID, P / 4 from V => 100|0.25; 101|0.5",
    );
}

#[test]
fn inserted_rows_make_their_table() {
    let run = RunDatabase::new(SampleData::default(), None);
    let rows = |column: &str| Rows { columns: vec![column.into()], rows: vec![vec!["10".into()], vec![9.into()]] };
    assert_eq!(run.insert("lead \"x\"", &rows("a"), &now()), Ok(vec![1, 2]));
    assert_eq!(run.insert("lead \"x\"", &rows("b"), &now()), Ok(vec![3, 4]));
    assert_eq!(answer(&run, SqlServer, "select * from [LEAD \"x\"] where a > 9 or b < 10"), "1|10|NULL; 4|NULL|9");
}

#[test]
fn the_chat_tables_are_current_and_read_only() {
    let (run, mut chat) = (RunDatabase::new(SampleData::default(), None), Chat::default());
    let sql = "select AIM_MSG, datediff(day, AIM_TIME_BEGIN, getdate()) from dbo.ai_chat_msg m join AI_CHAT c on c.AI_ID = m.AI_ID";
    for expected in ["hi|1", "hi|1; hi|1"] {
        chat.messages.push(StoredMessage {
            text: "hi".into(),
            time: "2026-06-14 09:00:00".into(),
            ..StoredMessage::default()
        });
        let Output::Sql(result) = ask(&run, SqlServer, sql, &chat) else { panic!() };
        assert_eq!(brief(&result.rows), expected);
    }
    assert!(answer(&run, SqlServer, "delete from AI_CHAT").starts_with("sql-unsupported"));
    assert_eq!(run.snapshot(), None);
}

#[test]
fn newid_repeats_for_the_same_chat() {
    let ids = || answer(&RunDatabase::new(trips(SqlServer), None), SqlServer, "select distinct newid() from CITY");
    assert_eq!((ids().split("; ").count(), ids()), (3, ids()));
}

#[test]
fn a_runaway_query_is_stopped_and_the_run_goes_on() {
    let run = RunDatabase::new(trips(SqlServer), None).with_time_limit(Duration::from_millis(50));
    let endless = "with n(i) as (select 1 union all select i + 1 from n)";
    for sql in [
        format!("{endless} select count(*) from n"),
        format!("{endless} insert into TRIP (ID) select i from n"),
        "while 1 = 1 print 1".into(),
    ] {
        assert!(answer(&run, SqlServer, &sql).starts_with("sql-timeout"), "{sql}");
    }
    let run = run.with_time_limit(Duration::from_secs(120));
    assert_eq!(answer(&run, SqlServer, "select count(*) from TRIP"), "3");
    assert!(answer(&run, SqlServer, &format!("{endless} select i from n")).starts_with("sql-too-large"));
}

#[test]
fn no_query_or_script_reaches_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("other.db");
    let address = format!("file:{}?vfs=unix", target.display());
    for sql in [format!("attach database '{address}' as o; create table o.t (a)"), format!("vacuum into '{address}'")] {
        assert!(answer(&RunDatabase::new(trips(MySql), None), MySql, &sql).starts_with("sql-"), "{sql}");
        assert!(load(&[("a.sql", format!("commit; {sql}").as_bytes())], SqlServer).is_err(), "{sql}");
    }
    assert!(!target.exists());
    check(
        &trips(MySql),
        "select load_extension('x') => sql-unsupported…
        select * from sqlite_master => missing…
        select * from pragma_database_list => missing…",
    );
}

#[test]
fn plays_that_share_a_memo_run_a_slow_query_once_and_repeat_their_writes() {
    let (sample, memo) = (trips(SqlServer), mode_world::database::QueryMemo::default());
    let play = || RunDatabase::new(sample.clone(), None).with_memo(Some(memo.clone()));
    let count = "select count(*) from TRIP";
    assert!(answer(&play().with_time_limit(Duration::ZERO), SqlServer, count).starts_with("sql-timeout"));
    assert!(answer(&play(), SqlServer, count).starts_with("sql-timeout"), "it was not run again");
    for _ in 0..2 {
        let run = play();
        assert_eq!(answer(&run, SqlServer, "delete from TRIP where ID = 1"), "");
        assert_eq!(answer(&run, SqlServer, count), "2");
    }
}
