//! A query ends on the server too, when it meets a limit or is stopped.

use super::{REAL, request};
use crate::servers::TestDatabase;
use mode_sql::{Dialect, SqlValue};
use mode_world::server::Limits;
use std::time::Duration;

fn numbers(dialect: Dialect, count: u64) -> String {
    match dialect {
        Dialect::PostgreSql => format!("SELECT generate_series(1, {count}) AS seq"),
        _ => format!("SELECT seq FROM seq_1_to_{count}"),
    }
}

/// It would take hours, and gives nothing meanwhile.
fn endless(dialect: Dialect) -> String {
    format!("SELECT count(*) AS endless FROM ({}) numbers WHERE seq % 7 = 9", numbers(dialect, 1 << 50))
}

async fn wait_for_running(database: &TestDatabase<'_>, count: &str) {
    let running = match database.host.dialect {
        Dialect::PostgreSql => {
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'FETCH%'"
        }
        _ => {
            "SELECT count(*) FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND INFO LIKE 'SELECT count(*) AS%'"
        }
    };
    let changed = async {
        while database.run(running) != count {
            tokio::time::sleep(Duration::from_millis(30)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), changed).await.expect("the count of running queries should change");
}

#[tokio::test]
async fn a_result_past_a_limit_is_refused_and_not_cut() {
    for dialect in REAL {
        let server = TestDatabase::new(dialect, "").server();
        let limits = Limits { rows: 6000, ..Limits::default() };
        let mut sum = 0;
        let add = |row: Vec<SqlValue>| {
            sum += row[0].to_string().parse::<i64>().unwrap();
            Ok(())
        };
        let result = server.each_row(&request(&server, &numbers(dialect, 6000), &[]), limits, add).await.unwrap();
        assert_eq!((sum, result.rows.rows.len(), result.rows.columns.len()), (6000 * 6001 / 2, 0, 1));

        for (count, limits) in [(6001, limits), (1 << 50, limits), (200, Limits { bytes: 1000, ..limits })] {
            let fault = server.query(&request(&server, &numbers(dialect, count), &[]), limits).await.unwrap_err();
            assert_eq!(fault.code, "sql-too-large", "{dialect}: {fault}");
        }
    }
}

#[tokio::test]
async fn a_query_that_runs_out_of_time_or_is_stopped_ends_on_the_server() {
    for dialect in REAL {
        let database = TestDatabase::new(dialect, "");
        let server = database.server();
        let slow = request(&server, &endless(dialect), &[]);
        let brief = Limits { time: Duration::from_millis(200), ..Limits::default() };
        assert_eq!(server.query(&slow, brief).await.unwrap_err().code, "sql-timeout", "{dialect}");
        wait_for_running(&database, "0").await;

        tokio::select! {
            ended = server.query(&slow, Limits { time: Duration::from_secs(3600), ..brief }) => panic!("{ended:?}"),
            () = wait_for_running(&database, "1") => {}
        }
        wait_for_running(&database, "0").await;
    }
}
