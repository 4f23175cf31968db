//! `--database`, and an environment's database, against real servers.

use crate::servers::TestDatabase;
use crate::support::{Finished, Sandbox};
use mode_sql::Dialect::{self, MySql, PostgreSql};
use serde_json::{Value, json};

const SCRIPT: &str = "CREATE TABLE tea (name varchar(20), price decimal(6,2)); INSERT INTO tea VALUES ('龙井', 10.5);";
const LOCAL_ROWS: &str =
    "CREATE TABLE tea (name varchar(20), price decimal(6,2)); INSERT INTO tea VALUES ('local', 1);";
const STOCK: &str = "SELECT name, price FROM tea WHERE price > @least.int LIMIT 5";

/// A mode with a prompt for each query, and a scripted reply.
fn shop(queries: &[&str], settings: &str) -> Sandbox {
    let prompts: String =
        (0..queries.len()).map(|n| format!(r#"<prompt name="p{n}" sqlRef="q{n}" dataType="csv"/>"#)).collect();
    let sqls: String =
        queries.iter().enumerate().map(|(n, sql)| format!(r#"<sql name="q{n}"><![CDATA[{sql}]]></sql>"#)).collect();
    let mode = format!(
        r#"<modes><mode name="m"><step name="s"><prompts>{prompts}</prompts></step><sqls>{sqls}</sqls></mode></modes>"#
    );
    let settings = format!("params = {{ least = 0 }}\n{settings}\n[[replies]]\ntext = \"Done.\"\n");
    Sandbox::with_files(&[("modes.xml", &mode), ("studio.toml", &settings), ("local.sql", LOCAL_ROWS)])
}

fn modectl(sandbox: &Sandbox, database: &TestDatabase<'_>, args: &[&str]) -> Finished {
    Finished::of(sandbox.command(args).env("MODE_STUDIO_DATABASE_PASSWORD", database.password()))
}

fn turn(sandbox: &Sandbox, database: &TestDatabase<'_>, flags: &[&str]) -> Value {
    modectl(sandbox, database, &[&["run", "modes.xml", "--prompt=Hi", "--json"], flags].concat()).json()
}

/// For each query, who answered it and the first cell of its last row.
fn answers(report: &Value) -> Vec<String> {
    let details = report["events"].as_array().unwrap().iter().map(|event| &event["detail"]);
    let described = |detail: &Value| {
        let last = detail["answer"]["output"]["rows"]["rows"].as_array().and_then(|rows| rows.last());
        format!("{} {}", detail["answer"]["by"], last.map_or(&Value::Null, |row| &row[0])).replace('"', "")
    };
    details.filter(|detail| detail["effect"]["kind"] == "sql").map(described).collect()
}

fn reasons_to_stay_local(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|it| it["code"] == "stayed-local").map(|it| it["message"].as_str().unwrap()).collect()
}

#[test]
fn a_turn_gets_the_servers_rows_and_its_recording_replays_without_the_server() {
    for dialect in [PostgreSql, MySql] {
        let (database, sandbox) = (TestDatabase::new(dialect, SCRIPT), shop(&[STOCK], ""));
        let flag = format!("--database={}", database.url());
        let report = turn(&sandbox, &database, &[&flag, "--record=run.json", "--report=run.html"]);
        assert_eq!((answers(&report), &report["reply"]), (vec!["live 龙井".to_owned()], &json!("Done.")), "{report}");
        assert!(report.to_string().contains("龙井,10.50"), "{report}");

        database.run("DELETE FROM tea");
        let replayed = modectl(&sandbox, &database, &["run", "modes.xml", "--replay=run.json", "--json", &flag]).json();
        assert_eq!((answers(&replayed), &replayed["error"]), (vec!["recording 龙井".to_owned()], &Value::Null));
        for file in sandbox.all_files() {
            assert!(!String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains("w0rd"), "{file:?}");
        }
    }
}

#[test]
fn writes_and_the_chats_tables_stay_local_and_say_so() {
    let queries = [
        STOCK,
        "SELECT COUNT(*) FROM AI_CHAT",
        "SELECT name FROM tea WHERE EXISTS (SELECT 1 FROM AI_CHAT)",
        "INSERT INTO tea VALUES ('added', 2)",
        STOCK,
    ];
    for dialect in [PostgreSql, MySql] {
        let (database, sandbox) = (TestDatabase::new(dialect, SCRIPT), shop(&queries, "data = [\"local.sql\"]"));
        let report = turn(&sandbox, &database, &[&format!("--database={}", database.url()), "--trust"]);
        let expected = ["live 龙井", "sampleData 1", "sampleData local", "sampleData null", "sampleData added"];
        assert_eq!(answers(&report), expected, "{report}");
        let [mixed, write, written] = reasons_to_stay_local(&report)[..] else { panic!("{report}") };
        assert!(
            mixed.contains("AI_CHAT") && write.contains("Writes stay local") && written.contains("has written to tea")
        );
        assert_eq!(database.run("SELECT name FROM tea"), "龙井");
    }
}

#[test]
fn a_stored_procedure_needs_its_own_flag() {
    let database = TestDatabase::new(MySql, "CREATE PROCEDURE offer() SELECT 'two for one';");
    let (sandbox, flag) = (shop(&["CALL offer()"], ""), format!("--database={}", database.url()));
    assert_eq!(turn(&sandbox, &database, &[&flag, "--trust"])["error_code"], "procedure-not-allowed");
    assert_eq!(answers(&turn(&sandbox, &database, &[&flag, "--allow-procedure=offer"])), ["live two for one"]);
}

#[test]
fn a_database_that_only_studio_toml_names_is_never_used() {
    let database = TestDatabase::new(PostgreSql, SCRIPT);
    let settings = format!("data = [\"local.sql\"]\nenvironments.test.database = \"{}\"", database.url());
    let report = turn(&shop(&[STOCK], &settings), &database, &["--env=test", "--trust"]);
    assert_eq!(answers(&report), ["sampleData local"]);
    assert!(reasons_to_stay_local(&report)[0].contains("have not allowed 127.0.0.1"));
}

#[test]
fn sample_data_never_answers_for_a_database_that_refuses_the_sign_in() {
    let (database, sandbox) = (TestDatabase::new(PostgreSql, SCRIPT), shop(&[STOCK], "data = [\"local.sql\"]"));
    let finished =
        sandbox.run(&["run", "modes.xml", "--prompt=Hi", "--json", &format!("--database={}", database.url())]);
    assert_eq!((finished.status, &finished.json()["error_code"]), (1, &json!("database-sign-in")));
}

#[test]
fn a_command_is_not_handed_the_password() {
    let mode = r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p" api="env"/></prompts></step>
        <tools><tool name="env" command="env"/></tools></mode></modes>"#;
    let (database, sandbox) = (TestDatabase::new(PostgreSql, ""), shop(&[], ""));
    sandbox.write("modes.xml", mode);
    let report = turn(&sandbox, &database, &["--trust"]).to_string();
    assert!(report.contains("MODE_STUDIO_LANG=") && !report.contains("w0rd"), "{report}");
}

#[test]
fn sql_server_answers_through_a_jdbc_url() {
    let database = TestDatabase::new(Dialect::SqlServer, "");
    let (port, ca) = (database.host.port, &database.host.ca);
    let flag = format!("--database=jdbc:sqlserver://localhost:{port};databaseName=oa;user=ann;encrypt=true;ca={ca}");
    let sandbox = shop(&["SELECT TOP 5 * FROM CITY WITH (NOLOCK) WHERE CITY_ID > @least"], "");
    assert_eq!(answers(&turn(&sandbox, &database, &[&flag])), ["live 2"]);
}

#[test]
fn cases_read_the_server_that_the_command_line_names() {
    let (database, sandbox) =
        (TestDatabase::new(PostgreSql, SCRIPT), shop(&[STOCK], "dialect = \"postgresql\"\ndata = [\"local.sql\"]"));
    sandbox
        .write("scenarios/stock.toml", "message = \"Hi\"\nexpect.prompts = [{ step = \"s\", contains = \"local\" }]\n");
    let flag = format!("--database={}", database.url());
    assert_eq!(modectl(&sandbox, &database, &["test", "--trust"]).status, 0);
    sandbox.replace("scenarios/stock.toml", "local", "龙井");
    let finished = modectl(&sandbox, &database, &["test", &flag]);
    assert_eq!(finished.status, 0, "{finished:?}");
}

#[test]
fn a_password_column_of_the_server_is_in_no_recording() {
    let script = "CREATE TABLE staff (is_pass char(1), password text); INSERT INTO staff VALUES ('Y', '$2a$10$hash');";
    let (database, sandbox) = (TestDatabase::new(PostgreSql, script), shop(&["SELECT * FROM staff"], ""));
    let report = turn(&sandbox, &database, &[&format!("--database={}", database.url()), "--record=run.json"]);
    assert_eq!(answers(&report), ["live Y"]);
    for written in [report.to_string(), sandbox.read("run.json")] {
        assert!(written.contains("******") && !written.contains("$2a$10$"), "{written}");
    }
}
