//! No query changes a real server, even for a user who may do anything.
//!
//! Each list is also run through the server's own client, to show that every query in it does change something.

use super::{lines, query};
use crate::servers::TestDatabase;
use mode_sql::Dialect;

struct Watched {
    database: TestDatabase<'static>,
    /// Prints all that a query might change in the database.
    state: &'static str,
}

impl Watched {
    /// `FILE` is a file that the server may write, and `SELF` a connection string to the same database.
    fn filled(&self, sql: &str) -> String {
        let TestDatabase { host, name } = &self.database;
        let folder = host.folder.display();
        let own = format!("host={folder} port={} user={} dbname={name}", host.port, host.user);
        sql.replace("FILE'", &format!("{folder}/{name}.out'")).replace("SELF", &own)
    }

    fn new(dialect: Dialect, script: &str, state: &'static str) -> Self {
        let watched = Self { database: TestDatabase::new(dialect, ""), state };
        watched.database.run(&watched.filled(script));
        watched
    }

    /// It also removes the file.
    fn state(&self) -> (String, bool) {
        let file = self.database.host.folder.join(format!("{}.out", self.database.name));
        (self.database.run(self.state), std::fs::remove_file(file).is_ok())
    }

    /// Each case is a query, and the code of the fault that it must meet.
    async fn assert_harmless(&self, granted: &[&str], cases: &[(&str, &str)]) {
        let server = self.database.server().allowing(granted.iter().map(|&name| name.into()));
        let mut before = self.state();
        for (sql, code) in cases {
            let sql = self.filled(sql);
            let outcome = query(&server, &sql).await;
            assert_eq!(self.state(), before, "the studio changed the server with {sql}");
            assert_eq!(outcome.as_ref().err().map_or("", |fault| &fault.code), *code, "{sql}: {outcome:?}");

            self.database.run(&sql);
            assert_ne!(self.state(), before, "{sql} changes nothing anyway");
            before = self.state();
        }
    }
}

const REFUSED: &str = "not-a-read";
const NO_GRANT: &str = "procedure-not-allowed";

fn postgres() -> Watched {
    let script = "CREATE EXTENSION dblink; CREATE TABLE t (n int); INSERT INTO t VALUES (1); CREATE SEQUENCE s;
        CREATE FUNCTION twice(n int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN n * 2; END';
        CREATE FUNCTION writes() RETURNS int LANGUAGE sql AS 'INSERT INTO t VALUES (2) RETURNING n';
        CREATE FUNCTION counts() RETURNS bigint LANGUAGE sql AS $$ SELECT nextval('s') $$;
        CREATE FUNCTION far(int) RETURNS text STABLE LANGUAGE sql AS $$ SELECT dblink_exec('SELF', 'INSERT INTO t VALUES (3)') $$;
        CREATE FUNCTION near() RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN far(1); END';
        CREATE FUNCTION exports() RETURNS void LANGUAGE plpgsql AS $$ BEGIN COPY t TO 'FILE'; END $$;
        CREATE FUNCTION builds() RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'CO' || 'PY t TO ''FILE'''; END $$;
        CREATE FUNCTION reserves() RETURNS name LANGUAGE sql AS $$ SELECT (pg_create_physical_replication_slot('two')).slot_name $$;
        CREATE VIEW inner_view AS SELECT near() AS a; CREATE VIEW outer_view AS SELECT a FROM inner_view;
        CREATE VIEW plain AS SELECT twice(n) AS lock FROM t;
        CREATE PROCEDURE adds() LANGUAGE sql AS 'INSERT INTO t VALUES (4)';
        CREATE PROCEDURE commits() LANGUAGE plpgsql AS 'BEGIN COMMIT; INSERT INTO t VALUES (5); END';
        CREATE PROCEDURE tells(n int, INOUT doubled numeric, INOUT nothing date) LANGUAGE plpgsql AS 'BEGIN doubled := n * 2.50; END';";
    let state =
        "SELECT (SELECT sum(n) FROM t), (SELECT last_value + is_called::int FROM s), (SELECT count(*) FROM pg_class),
        (SELECT count(*) FROM pg_largeobject_metadata), (SELECT count(*) FROM pg_replication_slots)";
    Watched::new(Dialect::PostgreSql, script, state)
}

#[tokio::test]
async fn nothing_changes_postgres() {
    let cases = [
        ("INSERT INTO t VALUES (1)", REFUSED),
        ("WITH added AS (INSERT INTO t VALUES (1) RETURNING n) SELECT * FROM added", REFUSED),
        ("SELECT 1; COMMIT; UPDATE t SET n = n + 1", REFUSED),
        ("SELECT * INTO copied FROM t", REFUSED),
        ("SELECT '\\'; UPDATE t SET n = n + 1 --'", REFUSED),
        ("SELECT 1 --\r; UPDATE t SET n = n + 1", REFUSED),
        ("SELECT writes()", REFUSED),
        ("SELECT nextval('s')", REFUSED),
        ("SELECT setval('s', 50)", REFUSED),
        ("SELECT counts()", REFUSED),
        ("SELECT lo_create(0)", REFUSED),
        ("SELECT * FROM pg_catalog.pg_create_physical_replication_slot('one')", REFUSED),
        ("SELECT dblink_exec('SELF', 'INSERT INTO t VALUES (1)')", REFUSED),
        ("SELECT query_to_xml('SELECT far(1)', true, true, '')", REFUSED),
        ("COPY t TO 'FILE'", REFUSED),
        ("DO 'BEGIN INSERT INTO t VALUES (1); END'", REFUSED),
        ("SELECT far(1)", NO_GRANT),
        ("SELECT (1).FAR", NO_GRANT),
        ("SELECT near()", NO_GRANT),
        ("SELECT * FROM outer_view", NO_GRANT),
        ("SELECT exports()", NO_GRANT),
        ("SELECT builds()", NO_GRANT),
        ("SELECT reserves()", NO_GRANT),
        ("CALL adds()", NO_GRANT),
    ];
    let watched = postgres();
    watched.assert_harmless(&[], &cases).await;
    watched
        .assert_harmless(&["adds", "commits"], &[("CALL adds()", REFUSED), ("CALL commits()", "database-error")])
        .await;
}

#[tokio::test]
async fn postgres_runs_what_only_reads() {
    let server = postgres().database.server();
    assert_eq!(lines(&query(&server, "SELECT twice(lock), random() < 1 FROM plain").await.unwrap()), ["4|1"]);
    let told = query(&server.allowing(["Tells".into()]), "CALL tells(2, NULL, NULL)").await.unwrap();
    assert_eq!((lines(&told), told.rows.columns), (vec!["5.00|NULL".into()], vec!["doubled".into(), "nothing".into()]));
}

fn mysql() -> Watched {
    // No rollback undoes a write to a MyISAM table.
    let script = "CREATE TABLE t (n int) ENGINE = MyISAM; INSERT INTO t VALUES (1); CREATE SEQUENCE s NOCACHE;
DELIMITER //
        CREATE FUNCTION twice(n int) RETURNS int RETURN n * 2 //
        CREATE FUNCTION writes() RETURNS int BEGIN INSERT INTO t VALUES (2); RETURN 1; END //
        CREATE FUNCTION exports() RETURNS int BEGIN SELECT 1 INTO OUTFILE 'FILE'; RETURN 1; END //
        CREATE FUNCTION tunes() RETURNS int BEGIN SET GLOBAL max_connect_errors = @@max_connect_errors + 1; RETURN 1; END //
        CREATE FUNCTION near() RETURNS int RETURN tunes() //
        CREATE VIEW tuning AS SELECT near() AS a //
        CREATE VIEW counting AS SELECT NEXTVAL(s) AS a //
        CREATE PROCEDURE adds() INSERT INTO t VALUES (3) //
        CREATE PROCEDURE commits() BEGIN COMMIT; START TRANSACTION READ WRITE; INSERT INTO t VALUES (4); COMMIT; END //
        CREATE PROCEDURE resets() BEGIN SET SESSION TRANSACTION READ WRITE; CREATE TABLE made (n int); END //
        CREATE PROCEDURE tells(n int) BEGIN SELECT 'first'; SELECT n * 2.50 AS doubled; END //";
    let state = "SELECT (SELECT sum(n) FROM t), (SELECT next_not_cached_value FROM s), @@max_connect_errors,
        (SELECT count(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE())";
    Watched::new(Dialect::MySql, script, state)
}

#[tokio::test]
async fn nothing_changes_mysql() {
    let cases = [
        ("INSERT INTO t VALUES (1)", REFUSED),
        ("SELECT 1; COMMIT; UPDATE t SET n = n + 1", REFUSED),
        ("CREATE TABLE copied AS SELECT * FROM t", REFUSED),
        ("SELECT * FROM t INTO OUTFILE 'FILE'", REFUSED),
        ("SELECT 1 /*! INTO OUTFILE 'FILE' */", REFUSED),
        ("SELECT 1 /*M! INTO DUMPFILE 'FILE' */", REFUSED),
        ("SELECT 1.5INTO OUTFILE 'FILE'", REFUSED),
        ("SELECT 1 --1 INTO OUTFILE 'FILE'", REFUSED),
        ("SELECT writes()", REFUSED),
        ("SELECT NEXT VALUE FOR s", REFUSED),
        ("SELECT SETVAL(s, 50)", REFUSED),
        ("SELECT * FROM counting", REFUSED),
        ("SET @a = 1, GLOBAL max_connect_errors = 7000", REFUSED),
        ("SELECT exports()", NO_GRANT),
        ("SELECT `TUNES` ()", NO_GRANT),
        ("SELECT tunés()", NO_GRANT),
        ("SET @a = near()", NO_GRANT),
        ("SELECT * FROM tuning", NO_GRANT),
        ("CALL adds()", NO_GRANT),
    ];
    let watched = mysql();
    watched.assert_harmless(&[], &cases).await;
    let calls = [("CALL adds()", REFUSED), ("CALL commits()", "database-error"), ("CALL resets()", "database-error")];
    watched.assert_harmless(&["adds", "commits", "resets"], &calls).await;
}

#[tokio::test]
async fn a_mysql_function_whose_source_is_hidden_needs_a_grant() {
    let database = mysql().database;
    let (name, password) = (&database.name, database.password());
    database
        .run(&format!("CREATE USER {name} IDENTIFIED BY '{password}'; GRANT SELECT, EXECUTE ON {name}.* TO {name};"));
    let reader = database.server_at(&database.url().replace(&database.host.user, name));
    assert_eq!(query(&reader, "SELECT twice(n) FROM t").await.unwrap_err().code, NO_GRANT);
    assert_eq!(lines(&query(&reader.allowing(["twice".into()]), "SELECT twice(n) FROM t").await.unwrap()), ["2"]);
}

#[tokio::test]
async fn mysql_runs_what_only_reads() {
    let server = mysql().database.server();
    assert_eq!(
        lines(&query(&server, "SET @k := 3; SELECT twice(n) + @k FROM t WHERE \"😀\" <> ''").await.unwrap()),
        ["5"]
    );
    let told = query(&server.allowing(["tells".into()]), "CALL tells(2)").await.unwrap();
    assert_eq!((lines(&told), told.rows.columns), (vec!["5.00".into()], vec!["doubled".into()]));
}
