//! The language server: by the protocol's messages, and through Neovim.

use crate::support::{Finished, MODECTL, Sandbox};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

const TRIP: &str = r#"<modes>
    <mode name="trip" description="行程">
        <step name="plan">
            <prompts>
                <prompt name="😀数据" role="user" sqlRef="citys"/>
            </prompts>
        </step>
        <sqls>
            <sql name="cities">select top 9 NAME from CITY where CAMP = @camp</sql>
        </sqls>
    </mode>
</modes>
"#;

struct Client {
    sandbox: Sandbox,
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    fn start(files: &[(&str, &str)], hello: Value) -> Self {
        let sandbox = Sandbox::with_files(files);
        let mut server =
            sandbox.command(&["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { sandbox, replies: BufReader::new(server.stdout.take().unwrap()), server };
        assert_eq!(client.ask("initialize", hello).unwrap()["capabilities"]["hoverProvider"], true);
        client.tell("initialized", json!({}));
        client
    }

    fn uri(&self, name: &str) -> String {
        url::Url::from_file_path(self.sandbox.path(name)).unwrap().into()
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        Message::from(Request::new(7.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            if let Message::Response(response) = Message::read(&mut self.replies).unwrap().unwrap() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    fn ask_at(&mut self, method: &str, name: &str, (line, character): (u32, u32)) -> Result<Value, String> {
        let position = json!({"line": line, "character": character});
        let params = json!({
            "textDocument": {"uri": self.uri(name)}, "position": position, "range": {"start": position, "end": position},
            "newName": "tour", "context": {"includeDeclaration": true, "diagnostics": [], "triggerKind": 1},
        });
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// The errors in the next diagnostics of a file.
    fn errors(&mut self, name: &str) -> Vec<Value> {
        loop {
            if let Message::Notification(notice) = Message::read(&mut self.replies).unwrap().unwrap()
                && notice.params["uri"] == self.uri(name)
            {
                return notice.params["diagnostics"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|it| it["severity"] == 1)
                    .cloned()
                    .collect();
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.tell("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(name), "version": 1, "text": text}}));
        self.errors(name)
    }

    fn finish(mut self) {
        self.ask("shutdown", Value::Null).unwrap();
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn places_count_utf16_units_and_messages_follow_the_locale() {
    let files = [("行 程.xml", TRIP), ("studio.toml", "params = { camp = \"<b>7\" }")];
    let mut client = Client::start(&files, json!({"capabilities": {}, "locale": "zh-cn"}));
    let errors = client.open("行 程.xml", &TRIP.replace('\n', "\r\n"));
    assert_eq!((&errors[0]["range"], &errors[0]["code"]), (&range(4, 56, 61), &json!("undeclared-reference")));
    assert!(errors[0]["message"].as_str().unwrap().ends_with("是不是想写 cities？"));
    let actions = client.ask_at("codeAction", "行 程.xml", (4, 58)).unwrap();
    assert_eq!(
        actions[0]["edit"]["changes"][client.uri("行 程.xml")],
        json!([{"range": range(4, 56, 61), "newText": "cities"}])
    );
    let hover = client.ask_at("hover", "行 程.xml", (8, 74)).unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().contains("当前值: \\<b>7"), "{hover}");
    assert_eq!(client.ask_at("semanticTokens/full", "行 程.xml", (0, 0)).unwrap()["data"], json!([8, 72, 5, 1, 0]));
    assert_eq!(client.ask_at("documentSymbol", "行 程.xml", (0, 0)).unwrap()[0]["children"][1]["name"], "cities");
    assert_eq!(client.ask_at("foldingRange", "行 程.xml", (0, 0)).unwrap()[1], json!({"startLine": 1, "endLine": 9}));
    assert!(client.ask_at("prepareRename", "行 程.xml", (0, 2)).unwrap_err().contains("重命名"));
    client.finish();
}

#[test]
fn unsaved_text_counts_across_files() {
    let desk = "<modes><routerMode name=\"desk\"><route>trip</route></routerMode></modes>";
    let mut client =
        Client::start(&[("desk.xml", desk), ("trip.xml", TRIP), ("studio.toml", "")], json!({"capabilities": {}}));
    assert_eq!(client.open("desk.xml", desk), [Value::Null; 0]);
    assert_eq!(client.ask_at("definition", "desk.xml", (0, 40)).unwrap()["range"], range(1, 16, 20));
    assert_eq!(client.ask_at("rename", "desk.xml", (0, 40)).unwrap()["changes"].as_object().unwrap().len(), 2);
    client.open("trip.xml", TRIP);
    // An answer comes after whatever else that opening has published.
    client.ask_at("documentSymbol", "trip.xml", (0, 0)).unwrap();
    let change = json!({"textDocument": {"uri": client.uri("trip.xml"), "version": 2}, "contentChanges": [{"text": TRIP.replace("trip", "tour")}]});
    client.tell("textDocument/didChange", change);
    assert_eq!(client.errors("desk.xml")[0]["range"], range(0, 38, 42));
    client.finish();
}

#[test]
fn settings_and_sheets_are_checked_and_renamed_as_by_check() {
    let trip = TRIP.replace("citys", "cities");
    let (settings, sheet) = ("mode = \"trip\"\n", "message,mode,steps\n你好,trip,plna\n");
    let files = [("trip.xml", trip.as_str()), ("studio.toml", settings), ("scenarios/a.csv", sheet)];
    let mut client = Client::start(&files, json!({"capabilities": {}}));
    client.tell("textDocument/didOpen", json!({"textDocument": {"uri": client.uri("trip.xml"), "text": trip}}));
    let (errors, checked) = (client.errors("scenarios/a.csv"), client.sandbox.run(&["check", "--json"]).json());
    assert_eq!(errors[0]["range"], range(1, 8, 12));
    assert_eq!((&errors[0]["code"], &errors[0]["message"]), (&checked[0]["rule"], &checked[0]["message"]));

    assert_eq!(client.open("studio.toml", settings), [Value::Null; 0]);
    let renamed = client.ask_at("rename", "studio.toml", (0, 9)).unwrap();
    assert_eq!(renamed["changes"].as_object().unwrap().len(), 3);
    assert_eq!(
        renamed["changes"][client.uri("scenarios/a.csv")],
        json!([{"range": range(1, 3, 7), "newText": "tour"}])
    );
    assert_eq!(client.ask_at("completion", "studio.toml", (0, 9)), Ok(Value::Null));

    assert_eq!(client.open("scenarios/a.csv", &sheet.replace("plna", "plan")), [Value::Null; 0]);
    client.finish();
}

#[test]
fn other_xml_is_left_alone_and_bad_requests_are_survived() {
    let mut client = Client::start(&[], json!({"capabilities": {}}));
    assert_eq!(client.open("pom.xml", "<project><a & b></project>"), [Value::Null; 0]);
    assert_eq!(client.ask_at("completion", "pom.xml", (0, 9)), Ok(Value::Null));
    assert!(client.ask("textDocument/hover", json!({"position": 1})).is_err());
    assert!(client.ask("no/such", Value::Null).is_err());
    client.open("unsaved.xml", "<");
    let items = client.ask_at("completion", "unsaved.xml", (99, 99)).unwrap();
    assert_eq!(items[0]["textEdit"]["newText"], "modes>\n\t\n</modes>");
    client.finish();
}

#[test]
fn neovim_gets_diagnostics_completion_a_fix_a_rename_and_formatting() {
    let messy = TRIP.replace("        <sqls>", "<sqls>");
    let sandbox = Sandbox::with_files(&[("trip.xml", &messy), ("client.lua", include_str!("neovim.lua"))]);
    let mut neovim = sandbox.program("nvim");
    neovim
        .env("MODECTL", MODECTL)
        .envs(["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"].map(|name| (name, sandbox.store())));
    let session = Finished::of(neovim.args(["--headless", "--clean", "-n", "trip.xml", "-c", "luafile client.lua"]));
    assert_eq!(
        (session.status, session.stdout.as_str()),
        (0, "citys\ncities\nChange to cities\n"),
        "{}",
        session.stderr
    );
    assert_eq!(sandbox.read("trip.xml"), TRIP.replace("citys", "城市").replace("cities", "城市"));
}

#[test]
fn a_schema_arrives_in_the_background_and_check_agrees() {
    let text = TRIP.replace("citys", "cities");
    let script = "create table CITY (NAME nvarchar(9), CAMPS int)";
    let files = [("trip.xml", &*text), ("studio.toml", "data = [\"t.sql\"]"), ("t.sql", script)];
    let mut client = Client::start(&files, json!({"capabilities": {}}));
    client.open("trip.xml", &text);
    let Message::Notification(later) = Message::read(&mut client.replies).unwrap().unwrap() else { panic!() };
    let diagnostics = later.params["diagnostics"].as_array().unwrap();
    let unknown = diagnostics.iter().find(|found| found["code"] == "sql-unknown-column").unwrap();
    assert_eq!(unknown["range"], range(8, 65, 69));
    assert!(client.sandbox.run(&["check", "."]).stdout.contains(unknown["message"].as_str().unwrap()));

    let offered = client.ask_at("completion", "trip.xml", (8, 67)).unwrap().to_string();
    assert!(offered.contains(r#""label":"CAMPS""#), "{offered}");
    client.finish();
}
