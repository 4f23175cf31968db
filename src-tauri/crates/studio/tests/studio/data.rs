use crate::support::Bench;
use serde_json::json;

const MODES: &str = r#"<modes><mode name="shop">
    <step name="sell" action="file"><prompts>
        <prompt name="stock" sqlRef="stock"/>
        <prompt name="ranks" sqlRef="ranks"/>
        <prompt name="news" api="news"/>
    </prompts></step>
    <apis><api name="news" url="@EWA.HOST_BASE/news.jsp" parameters="id=@request_id" key="sk-0123456789abcdef0123"/></apis>
    <sqls>
        <sql name="stock">WITH best AS (SELECT * FROM dbo.TEA WHERE GRADE = @grade)
            SELECT b.NAME FROM best b JOIN [FARM] f ON f.ID = b.FARM</sql>
        <sql name="ranks">SELECT dbo.fn_rank(NAME) AS R FROM tea</sql>
        <sql name="said">SELECT AIM_MSG INTO #said FROM AI_CHAT_MSG; SELECT * FROM #said</sql>
    </sqls>
    <actions><action name="file" class="x.File"/></actions>
</mode></modes>"#;

fn shop() -> Bench {
    Bench::with_files(&[("modes.xml", MODES), ("studio.toml", "profile = 'reference'\n")])
}

fn needs(bench: &Bench) -> Vec<String> {
    let needs = bench.call("data.list_needs", json!([])).unwrap();
    let line = |need: &serde_json::Value| ["kind", "name", "supply"].map(|key| need[key].as_str().unwrap()).join(" ");
    needs.as_array().unwrap().iter().map(line).collect()
}

fn supply(bench: &Bench, kind: &str, name: &str, text: &str) -> Result<(), String> {
    bench.call("data.supply_need", json!([kind, name, text])).map(drop).map_err(|fault| fault.code.to_string())
}

/// Who answered each call of the last chat.
fn answerers(bench: &Bench) -> Vec<String> {
    let update = bench.call("chat.chat_update", json!([null])).unwrap();
    let answered = |row: &serde_json::Value| Some(format!("{} {}", row["name"].as_str()?, row["by"].as_str()?));
    update["rows"].as_array().unwrap().iter().filter_map(answered).collect()
}

#[test]
fn the_list_of_needs_agrees_with_what_answers_a_turn() {
    let bench = shop();
    let at_first = [
        "model  missing",
        "table TEA missing",
        "table FARM missing",
        "endpoint news missing",
        "parameter grade missing",
        "action file missing",
    ];
    assert_eq!(needs(&bench), at_first);
    assert!(!bench.call("data.list_needs", json!([])).unwrap().to_string().contains("0123456789abcdef"));

    supply(&bench, "table", "TEA", "NAME\tGRADE\tFARM\noolong\tA\t1").unwrap();
    bench.write("../export.csv", "ID,PLACE\n1,Anxi\n");
    bench.will_pick(bench.path("../export.csv"));
    let picked = bench.call("data.pick_sample_file", json!([])).unwrap();
    assert_eq!(bench.call("data.add_sample_file", json!([picked, "FARM", false])).unwrap(), json!(["FARM"]));
    assert!(needs(&bench).contains(&"query ranks missing".into()), "no sample data has the server's functions");
    supply(&bench, "query", "ranks", "R,NOTE\n1,NULL").unwrap();
    supply(&bench, "endpoint", "news", "half price").unwrap();
    supply(&bench, "parameter", "grade", "A").unwrap();
    let at_last = [
        "model  missing",
        "table TEA sampleData",
        "table FARM sampleData",
        "query ranks standIn",
        "endpoint news standIn",
        "parameter grade given",
        "action file missing",
    ];
    assert_eq!(needs(&bench), at_last);
    assert_eq!(bench.call("data.table_rows", json!(["FARM", "", 0, 9])).unwrap()["rows"], json!([["1", "Anxi"]]));
    assert_eq!(bench.call("data.fixed_responses", json!(["news"])).unwrap()[0]["text"], "half price");

    bench.call("chat.send_message", json!([{"mode": "shop", "message": "Hi"}, "offline"])).unwrap();
    assert_eq!(answerers(&bench), ["stock sampleData", "ranks standIn", "news standIn", "sell nobody"]);
}

#[test]
fn what_cannot_be_used_is_refused_and_leaves_nothing() {
    let bench = shop();
    assert_eq!(supply(&bench, "table", "TEA", "NAME\n\"oolong"), Err("csv-quote".into()));
    assert_eq!(supply(&bench, "table", "../TEA", "NAME\noolong"), Err("bad-name".into()));
    assert_eq!(supply(&bench, "parameter", "api_token", "abcdef0123456789"), Err("credential".into()));
    assert!(!bench.path("data/TEA.csv").exists());
    assert_eq!(bench.read("studio.toml"), b"profile = 'reference'\n");

    supply(&bench, "table", "TEA", "NAME\noolong").unwrap();
    assert_eq!(supply(&bench, "table", "TEA", "NAME\nsencha"), Err("file-exists".into()));
}

#[test]
fn a_turn_that_skips_missing_data_asks_for_none_of_it() {
    let bench = shop();
    bench.write("studio.toml", "profile = 'reference'\nreplies = [{ text = 'Noted.' }]");
    bench.call("files.look_at_disk", json!([])).unwrap();
    bench.call("chat.skip_missing_data", json!([true])).unwrap();
    bench.call("chat.send_message", json!([{"mode": "shop", "message": "Hi"}, "run"])).unwrap();
    assert_eq!(answerers(&bench), ["stock nobody", "ranks nobody", "news nobody", "sell standIn", "file nobody"]);
}

#[test]
fn a_new_workspace_needs_nothing_to_answer_its_first_message() {
    let bench = shop();
    bench.will_pick(bench.path("../fresh"));
    let folder = bench.call("files.new_workspace", json!([])).unwrap();
    bench.call("files.open_workspace", json!([folder])).unwrap();
    assert_eq!(needs(&bench), ["model  partial"]);
}
