//! `modectl snapshot` against a real PostgreSQL and a real MariaDB, and a mock of SQL Server.

use crate::servers::TestDatabase;
use crate::support::{Finished, Sandbox};
use mode_sql::Dialect::{self, MySql, PostgreSql, SqlServer};
use serde_json::{Value, json};

const SHOP: &str = "
CREATE TABLE users (id serial PRIMARY KEY, name varchar(40) NOT NULL, phone varchar(20), user_password varchar(64),
    note text, level int NOT NULL DEFAULT 3);
CREATE UNIQUE INDEX users_phone ON users (phone);
CREATE TABLE orders (id int PRIMARY KEY, user_id int, mobile varchar(20), total decimal(10,2), placed date);
CREATE INDEX orders_user ON orders (user_id, placed);
CREATE TABLE unused (id int);
CREATE VIEW contacts AS SELECT id, phone AS tel FROM users;
INSERT INTO users (name, phone, user_password, note) VALUES
    ('张三', '13800001111', 'hunter2-secret', 'never asked for'), ('Li Si', '13900002222', 'letmein-secret', NULL);
INSERT INTO orders VALUES (1, 1, '13800001111', 10.50, '2026-06-01'), (2, 1, '13800001111', 7, '2026-06-02'),
    (3, 2, '13900002222', 99.99, '2026-06-03');";

struct Shop {
    database: TestDatabase<'static>,
    sandbox: Sandbox,
}

impl Shop {
    /// A lone file with a mode for each query, of the query's name.
    fn new(dialect: Dialect, script: &str, queries: &[(&str, &str)]) -> Self {
        let mode = |(name, sql): &(&str, &str)| {
            let step = format!(
                r#"<step name="s"><prompts><prompt name="p" sqlRef="{name}" showInChat="true"/></prompts></step>"#
            );
            format!(r#"<mode name="{name}">{step}<sqls><sql name="{name}"><![CDATA[{sql}]]></sql></sqls></mode>"#)
        };
        let file = format!("<modes>\n{}\n</modes>", queries.iter().map(mode).collect::<Vec<_>>().join("\n"));
        let sandbox = Sandbox::with_files(&[("shop.xml", &file), ("studio.toml", "[[replies]]\ntext = \"ok\"\n")]);
        Self { database: TestDatabase::new(dialect, script), sandbox }
    }

    fn connected(&self, args: &[&str]) -> std::process::Command {
        let mut command = self.sandbox.command(args);
        command
            .args(["--database", &self.database.url()])
            .env("MODE_STUDIO_DATABASE_PASSWORD", self.database.password());
        command
    }

    fn snapshot(&self, flags: &[&str]) -> Finished {
        Finished::of(self.connected(&["snapshot"]).args(flags))
    }

    /// Each query's name and verdict.
    #[track_caller]
    fn verdicts(&self, flags: &[&str]) -> Vec<String> {
        let finished = self.snapshot(&[flags, &["--json"]].concat());
        let checks = finished.json()["result"]["checks"].as_array().unwrap().clone();
        println!("{}", serde_json::to_string_pretty(&checks).unwrap());
        checks.iter().map(|check| format!("{} {}", text(&check["name"]), text(&check["verdict"]))).collect()
    }

    /// The rows that a turn puts in its prompt, or else its error.
    fn prompt(&self, is_connected: bool, mode: &str, flags: &[&str]) -> String {
        let args = [&["run", ".", "--json", "--prompt", "hi", "--mode", mode], flags].concat();
        let mut command = if is_connected { self.connected(&args) } else { self.sandbox.command(&args) };
        let turn = Finished::of(&mut command).json();
        if turn["error"].is_null() { text(&turn["shown"][0]["text"]).into() } else { turn["error"].to_string() }
    }

    fn workspace_text(&self) -> String {
        let mut files = self.sandbox.all_files();
        files.retain(|path| path.starts_with(self.sandbox.root()));
        files.sort();
        files.iter().map(|path| format!("{}\n{}", path.display(), std::fs::read_to_string(path).unwrap())).collect()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[test]
fn it_copies_what_the_queries_use_and_a_turn_then_runs_offline() {
    let queries = [
        (
            "bought",
            "SELECT u.name, o.total, o.placed FROM users u JOIN orders o ON o.user_id = u.id WHERE u.id = @id.int ORDER BY o.id",
        ),
        ("login", "SELECT name, user_password FROM users ORDER BY id"),
        ("join", "INSERT INTO users (name) VALUES ('王五'); SELECT id, level FROM users WHERE name = '王五'"),
    ];
    for dialect in [PostgreSql, MySql] {
        let shop = Shop::new(dialect, SHOP, &queries);
        let before = shop.workspace_text();
        let planned = shop.snapshot(&["--dry-run"]).stdout;
        assert!(
            planned.contains("users  2 rows, 4 of 6 columns\n    id, name, user_password (masked), level"),
            "{planned}"
        );
        assert_eq!(shop.workspace_text(), before);

        assert_eq!(shop.verdicts(&["--param", "id=1"]), ["join notChecked", "bought same", "login same"]);
        let script = shop.sandbox.read("data/snapshot.sql").replace(['"', '`'], "");
        assert!(
            script.contains("PRIMARY KEY (id)") && script.contains("INDEX orders_user ON orders (user_id, placed)")
        );
        for absent in ["secret", "never asked for", "13800001111", "unused", shop.database.password()] {
            assert!(!shop.workspace_text().contains(absent), "{absent}");
        }
        let offline = shop.prompt(false, "bought", &["--param", "id=2"]);
        assert!(offline.contains("Li Si,99.99,2026-06-03"), "{offline}");
        assert_eq!(offline, shop.prompt(true, "bought", &["--param", "id=2"]));
        assert!(shop.prompt(false, "join", &[]).contains("3,3"));
        assert_eq!(shop.database.run("SELECT COUNT(*) FROM users"), "2");
    }
}

#[test]
fn every_value_comes_back_as_the_server_has_it() {
    let postgres = r#"CREATE TYPE mood AS ENUM ('sad', 'fine');
        CREATE DOMAIN price AS numeric(8,3);
        CREATE TABLE "Odd ""one" (id bigint PRIMARY KEY, t text, c char(4), b boolean, n numeric, d numeric(30,4), p price,
            f float8, r real, ts timestamp, tz timestamptz, tm time, j jsonb, u uuid, a int[], m mood, y bytea, i interval);
        CREATE INDEX ON "Odd ""one" (lower(t));
        INSERT INTO "Odd ""one" VALUES
            (9223372036854775807, E'a''b\\c\r\nGO\n-- @x; 😀\t\x01', 'ab', true, 10.50, 12345678901234567890.1234, 1.5, 0.1, 1.1,
             '2026-06-01 09:05:07.123456', '2026-06-01 09:05:07+08', '09:30:00', '{"a": [1]}',
             'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{1,2}', 'fine', '\x00ff', '1 day'),
            (-1, '', NULL, false, -0.000, -1, 0, 1e300, -2.5e-10, '2026-06-01', NULL, NULL, 'null', NULL, '{}', 'sad', '', NULL),
            (0, ' NULL \', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);"#;
    let mysql = r#"CREATE TABLE `Odd ``one` (id bigint PRIMARY KEY, t text, c char(4), b tinyint(1), o bit(1), w bit(8),
            d decimal(30,4), f double, r float, ts datetime(6), tm time, y year, e enum('sad','it''s'), s set('a','b'),
            j json, z blob, n int unsigned, v varchar(9) COLLATE utf8mb4_bin UNIQUE) CHARSET utf8mb4;
        INSERT INTO `Odd ``one` VALUES
            (9223372036854775807, 'a''b\\c\r\nGO\n-- @x; 😀\t\Z', 'ab', 1, b'1', b'101', 12345678901234567890.1234, 0.1, 1.1,
             '2026-06-01 09:05:07.123456', '09:30:00', 2026, 'it''s', 'a,b', '{"a": [1]}', 0x00ff, 4294967295, 'a'),
            (-1, '', NULL, 0, b'0', NULL, -1, 1e300, -2.5e-10, '2026-06-01', NULL, NULL, 'sad', '', NULL, '', 0, 'A');"#;
    for (dialect, script, table) in [(PostgreSql, postgres, r#""Odd ""one""#), (MySql, mysql, "`Odd ``one`")] {
        let shop = Shop::new(dialect, script, &[("all", &format!("SELECT * FROM {table} ORDER BY id"))]);
        assert_eq!(shop.verdicts(&[]), ["all same"], "{}", shop.sandbox.read("data/snapshot.sql"));
        // As git checks it out on Windows.
        shop.sandbox.replace("data/snapshot.sql", "\n", "\r\n");
        assert_eq!(shop.prompt(false, "all", &[]), shop.prompt(true, "all", &[]));
        assert_eq!(shop.snapshot(&[]).status, 0);
    }
}

#[test]
fn text_is_compared_under_the_servers_collation() {
    for (dialect, collation) in [(PostgreSql, "\"C\""), (MySql, "utf8mb4_bin")] {
        let script = format!(
            "CREATE TABLE codes (code varchar(9) COLLATE {collation} PRIMARY KEY); INSERT INTO codes VALUES ('a'), ('A'), ('B');"
        );
        let shop = Shop::new(dialect, &script, &[("after", "SELECT code FROM codes WHERE code <> 'A' ORDER BY code")]);
        assert_eq!(shop.verdicts(&[]), ["after same"]);
        assert!(shop.prompt(false, "after", &[]).contains("B\r\na"));
    }
}

/// The mock gives fixed answers. This shows that the catalogue's queries pass the read guard, and that the script loads.
#[test]
fn a_sql_server_snapshot_is_written_in_its_dialect() {
    let queries = [
        ("guests", "SELECT ID, NAME, NOTE, USR_PWD, VISITS FROM dbo.GUEST WITH (NOLOCK) ORDER BY ID"),
        (
            "add",
            "INSERT INTO dbo.GUEST (NOTE) VALUES ('new') SELECT ID, NAME, VISITS FROM dbo.GUEST WHERE NOTE = 'new'",
        ),
    ];
    let shop = Shop::new(SqlServer, "", &queries);
    assert_eq!(shop.verdicts(&[]), ["add notChecked", "guests same"]);
    assert!(shop.prompt(false, "guests", &[]).contains("it's ␊\r\nGO\n\\\n"));
    assert!(shop.prompt(false, "add", &[]).contains("10,无名,1"));
    assert!(!shop.workspace_text().contains("secret"));
}

#[test]
fn the_servers_rows_are_kept_for_the_questions_that_the_snapshot_answers_otherwise() {
    for (dialect, exotic) in [(PostgreSql, "md5(name)"), (MySql, "crc32(name)")] {
        let exotic = format!("SELECT {exotic} AS code FROM users WHERE id = @id.int");
        let shop = Shop::new(dialect, SHOP, &[("code", &exotic), ("sum", "SELECT SUM(total) AS spent FROM orders")]);
        let from_earlier_run = shop.prompt(true, "code", &["--param", "id=2"]);

        let flags = ["--param", "id=1", "--limit", "orders=2"];
        assert!(shop.snapshot(&flags).stdout.contains("orders: It was cut at 2 rows"));
        assert_eq!(shop.verdicts(&flags), ["code kept", "code kept", "sum kept"]);
        assert_eq!(shop.prompt(false, "code", &["--param", "id=2"]), from_earlier_run);
        assert!(shop.prompt(false, "sum", &[]).contains("117.49"));
        assert!(shop.prompt(false, "code", &["--param", "id=3"]).contains("it was kept for @id"));

        shop.database.run("UPDATE orders SET total = 0 WHERE id = 3");
        assert!(shop.prompt(true, "sum", &[]).contains("17.50"));
        assert_eq!(shop.verdicts(&["--reset", "orders"]).last().unwrap(), "sum same");
        assert!(!shop.sandbox.read("stand-ins/snapshot.toml").contains("117.49"));
    }
}

#[test]
fn masked_values_reach_no_file_and_their_joins_still_hold() {
    let queries = [
        ("joined", "SELECT u.id, o.id AS bought FROM users u JOIN orders o ON o.mobile = u.phone ORDER BY o.id"),
        ("aliased", "SELECT phone AS t, user_password AS p, md5(note) AS code FROM users WHERE id = 1"),
        ("computed", "SELECT CONCAT('tel:', LEFT(phone, 9)) AS t FROM users ORDER BY id"),
        ("sought", "SELECT id FROM users WHERE phone = @phone"),
        ("viewed", "SELECT CONCAT('tel:', tel) AS t FROM contacts ORDER BY id"),
        ("named", "SELECT name FROM users ORDER BY id"),
        ("renamed", "SELECT tel FROM contacts ORDER BY id"),
    ];
    for dialect in [PostgreSql, MySql] {
        let shop = Shop::new(dialect, SHOP, &queries);
        let flags = ["--mask", "users.PHONE", "--mask", "users.name", "--param", "phone=13900002222"];
        let expected = [
            "computed differs",
            "sought differs",
            "viewed differs",
            "aliased kept",
            "joined same",
            "named same",
            "renamed same",
        ];
        assert_eq!(shop.verdicts(&flags), expected);
        let first = shop.workspace_text();
        for private in ["138000011", "139000022", "secret", "张三", "Li Si"] {
            assert!(!first.contains(private), "{private} in {first}");
        }
        assert!(shop.prompt(false, "joined", &[]).contains("1,1\r\n1,2\r\n2,3"));

        // With no flags, the choices and the made-up values are the same again.
        shop.snapshot(&[]);
        assert_eq!(shop.workspace_text(), first);
    }
}

#[test]
fn a_masked_key_stays_unique_even_where_every_value_of_its_shape_is_taken() {
    let script = "CREATE TABLE a (id int PRIMARY KEY, code text UNIQUE, born date);
        INSERT INTO a SELECT n, chr(97 + n % 26) || n / 26, date '2020-01-01' + n FROM generate_series(0, 259) n;
        CREATE TABLE b AS SELECT id AS a_id, code FROM a, generate_series(1, 2);";
    let pairs = "SELECT a.id, a.born FROM a JOIN b ON b.a_id = a.id AND b.code = a.code";
    let shop = Shop::new(PostgreSql, script, &[("pairs", pairs)]);
    let taken = shop.snapshot(&["--mask", "a.id", "--mask", "a.code", "--mask", "a.born", "--json"]).json();
    assert_eq!(taken["result"]["tables"][0]["notes"], json!([]));
    let rows = shop.prompt(false, "pairs", &[]);
    let rows: Vec<_> = rows.lines().filter(|line| line.contains('-')).collect();
    assert_eq!((rows.len(), std::collections::HashSet::<_>::from_iter(&rows).len()), (520, 260));
    assert!(rows.iter().all(|row| !row.contains("2020-")));
}

#[test]
fn kept_rows_hide_neither_the_clock_nor_a_write_nor_the_users_stand_in() {
    let queries = [
        ("clock", "SELECT COUNT(*) AS n FROM orders WHERE placed < NOW()"),
        ("people", "SELECT name FROM users ORDER BY id"),
        ("add", "INSERT INTO users (name) VALUES ('王五')"),
        ("fixed", "SELECT SUM(total) AS spent FROM orders"),
    ];
    let shop = Shop::new(MySql, SHOP, &queries);
    shop.sandbox.write("stand-ins/mine.toml", "[[queries]]\nname = \"fixed\"\nrows = [{ spent = 4242 }]\n");
    let verdicts = shop.verdicts(&["--limit", "orders=1", "--limit", "users=1"]);
    assert_eq!(verdicts, ["clock differs", "people differs", "fixed kept", "add notChecked"]);
    assert!(shop.prompt(false, "fixed", &[]).contains("4242"));
}

#[test]
fn a_wrong_choice_copies_nothing() {
    let shop =
        Shop::new(PostgreSql, SHOP, &[("all", "SELECT name, phone FROM users"), ("gone", "SELECT 1 FROM nowhere")]);
    let before = shop.workspace_text();
    for (flags, cause) in [
        (["--mask", "users.phon"], "phon, which is to be masked, does not exist"),
        (["--mask", "user.phone"], "no query uses a table named user"),
        (["--filter", "users=id = 1) UNION (SELECT 1"], "not an SQL condition"),
        (["--filter", "users=age > 1"], "age"),
        (["--filter", "users=id = @who"], "@who in the filter has no value"),
        (["--limit", "users=2000000"], "cannot be over"),
    ] {
        let refused = shop.snapshot(&flags);
        assert!(refused.status == 2 && refused.stderr.contains(cause), "{refused:?}");
    }
    assert_eq!(shop.workspace_text(), before);

    let taken = shop.snapshot(&["--filter", "users=id = @who.int -- one user", "--param", "who=2", "--json"]);
    let (plan, result) = (&taken.json()["plan"], &taken.json()["result"]);
    assert_eq!((taken.status, &plan["tables"][1]["fate"]), (1, &json!("notOnServer")));
    assert_eq!((&result["tables"][0]["rows"], &result["checks"][0]["verdict"]), (&json!(1), &json!("rejected")));
}

#[test]
fn the_users_own_files_are_never_overwritten() {
    let queries = [("people", "SELECT name FROM users ORDER BY id"), ("own", "SELECT id FROM orders")];
    let shop = Shop::new(MySql, SHOP, &queries);
    let own = "CREATE TABLE orders (id int); INSERT INTO orders VALUES (42);";
    shop.sandbox.write("data/snapshot.sql", own);
    shop.sandbox.replace("studio.toml", "[[replies]]", "data = [\"data\"]\n[[replies]]");
    assert_eq!(shop.verdicts(&[]), ["own notChecked", "people same"]);
    assert_eq!(shop.sandbox.read("data/snapshot.sql"), own);
    assert!(shop.prompt(false, "own", &[]).contains("42"));

    shop.sandbox.replace("data/snapshot-2.sql", "Li Si", "Edited");
    assert!(shop.snapshot(&[]).stderr.contains("has been edited"));
    assert!(shop.prompt(false, "people", &[]).contains("Edited"));
    assert_eq!(shop.snapshot(&["--force"]).status, 0);
    assert!(shop.prompt(false, "people", &[]).contains("Li Si"));
}

#[test]
fn a_snapshot_that_cannot_be_finished_leaves_the_earlier_one() {
    let shop = Shop::new(PostgreSql, SHOP, &[("people", "SELECT name FROM users ORDER BY id")]);
    shop.snapshot(&[]);
    shop.database.run("UPDATE users SET name = 'Changed'");
    let (before, settings) = (shop.workspace_text(), shop.sandbox.path("studio.toml"));
    let mut permissions = settings.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&settings, permissions).unwrap();
    assert_eq!(shop.snapshot(&["--limit", "users=1"]).status, 2);
    assert_eq!(shop.workspace_text(), before);
}

#[cfg(unix)]
#[test]
fn stopping_it_changes_no_file() {
    let slow = "SELECT COUNT(*) AS slow FROM users, generate_series(1, 100000) a, generate_series(1, 100000) b";
    let shop = Shop::new(PostgreSql, SHOP, &[("slow", slow)]);
    let before = shop.workspace_text();
    let mut child = shop.connected(&["snapshot", "--json"]).stderr(std::process::Stdio::null()).spawn().unwrap();
    let others = "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() \
        AND state = 'active' AND now() - query_start > interval '1 second'";
    while shop.database.run(others) == "0" {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    assert!(shop.sandbox.program("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(shop.workspace_text(), before);
}
