//! A query's values, from the sample's script to the prompt.

use crate::support::Sandbox;

fn shown(dialect: &str, script: &str, query: &str, options: &[&str]) -> String {
    let modes = format!(
        r#"<modes><mode name="m" description="d">
            <step name="s"><prompts><prompt name="p" role="user" sqlRef="q" dataType="json" showInChat="true"/></prompts></step>
            <sqls><sql name="q">{query}</sql></sqls>
        </mode></modes>"#
    );
    let settings = format!("dialect = '{dialect}'\ndata = ['t.sql']\n[[replies]]\ntext = 'ok'");
    let sandbox = Sandbox::with_files(&[("modes.xml", &modes), ("studio.toml", &settings), ("t.sql", script)]);
    let turn = sandbox.run(&[&["run", ".", "--prompt", "hi", "--json"], options].concat()).json();
    turn["shown"][0]["text"].as_str().unwrap_or_else(|| panic!("{turn}")).to_owned()
}

#[test]
fn a_long_number_is_found_and_written_with_every_digit() {
    let script = "CREATE TABLE T (ID numeric(22,0), NOTE nvarchar(20))
        INSERT T VALUES (1790123456789012345, 'a'), (1790123456789012345678, 'number0:1'), (1790123456789012345679, 'c')";
    let query = "SELECT ID, NOTE FROM T WHERE ID IN (@id, '1790123456789012345') ORDER BY ID";
    assert_eq!(
        shown("sqlserver", script, query, &["--param", "id=1790123456789012345678"]),
        r#"[{"ID":1790123456789012345,"NOTE":"a"},{"ID":1790123456789012345678,"NOTE":"number0:1"}]"#
    );
}

#[test]
fn the_library_sees_the_types_that_jdbc_gives() {
    let script = "CREATE TABLE t (id bigint AUTO_INCREMENT PRIMARY KEY, ok tinyint(1)); INSERT INTO t (ok) VALUES (1);";
    let library = ["--profile", "emp-script-ai"];
    assert_eq!(shown("mysql", script, "SELECT id FROM t", &library), r#"[{"id":"1"}]"#);
    assert_eq!(shown("mysql", script, "SELECT ok FROM t", &library), r#"[{"ok":true}]"#);
}
