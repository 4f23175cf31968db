use super::{RunDatabase, SampleData, answer, now, trips};
use mode_sql::Dialect::SqlServer;
use std::time::Duration;
use tokio::sync::oneshot;

const ENDLESS: &str = "with n(i) as (select 1 union all select i + 1 from n) select count(*) from n";

/// Starts `work`, gives up on it, and returns what it ended with. The test's one thread could not do so if it ran there.
async fn abandon(database: &RunDatabase, work: impl FnOnce(&RunDatabase) -> String + Send + 'static) -> String {
    let (sender, ending) = oneshot::channel();
    let running = database.on_thread(move |database| Ok(sender.send(work(database))));
    assert!(tokio::time::timeout(Duration::from_millis(100), running).await.is_err());
    assert_eq!(database.snapshot(), None);
    ending.await.unwrap()
}

#[tokio::test]
async fn a_query_that_nobody_waits_for_is_stopped_and_undone() {
    let run = RunDatabase::new(trips(SqlServer), None).with_time_limit(Duration::from_secs(600));
    for endless in [ENDLESS, "while 1 = 1 print 1"] {
        let ending = abandon(&run, move |run| answer(run, SqlServer, &format!("delete from TRIP; {endless}"))).await;
        assert!(ending.starts_with("sql-stopped"), "{ending}");
        assert_eq!(answer(&run, SqlServer, "select count(*) from TRIP"), "3");
    }
}

#[tokio::test]
async fn a_stopped_load_is_started_again_by_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("a.sql");
    std::fs::write(&script, "declare @n int = 0; while @n = 0 set @n = 0").unwrap();
    let sample = SampleData::new(std::slice::from_ref(&script), SqlServer);
    let load = |run: &RunDatabase| run.load(&now()).unwrap_err().code.to_string();
    assert_eq!(abandon(&RunDatabase::new(sample.clone(), None), load).await, "sql-stopped");

    std::fs::write(&script, "create table T (A int)").unwrap();
    assert_eq!(answer(&RunDatabase::new(sample, None), SqlServer, "select count(*) from T"), "0");
}
