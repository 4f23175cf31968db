use crate::support::Bench;
use serde_json::{Value, json};

const MODES: &str = r#"<modes><mode name="m">
  <step name="s" stream="false" multiOnlyUserMsg="true"><prompts><prompt name="p" role="system">Be brief.</prompt></prompts></step>
</mode></modes>"#;

fn bench() -> Bench {
    Bench::with_files(&[("modes.xml", MODES), ("studio.toml", "[[replies]]\ntext = 'Noted.'")])
}

/// Gives the whole state of the chat afterwards.
fn send(bench: &Bench, message: &str) -> Value {
    bench.call("chat.send_message", json!([{"message": message}, "run"])).unwrap();
    bench.call("chat.chat_update", json!([null])).unwrap()
}

fn last_request(bench: &Bench, update: &Value) -> Vec<String> {
    let event = &update["rows"].as_array().unwrap().last().unwrap()["id"];
    let request = bench.call("debug.request_of", json!([event])).unwrap();
    let text = |message: &Value| message["pieces"][0]["text"].as_str().unwrap().to_owned();
    request["messages"].as_array().unwrap().iter().map(text).collect()
}

fn titles(bench: &Bench, text: &str) -> Vec<Value> {
    let runs = bench.call("runs.list_runs", json!([{"text": text}])).unwrap();
    runs.as_array().unwrap().iter().map(|run| run["title"].clone()).collect()
}

#[test]
fn the_window_is_told_once_and_then_gets_only_what_is_new() {
    let bench = bench();
    let first = send(&bench, "one");
    assert_eq!(bench.events("ChatChanged").len(), 1);
    bench.call("chat.send_message", json!([{"message": "two"}, "run"])).unwrap();
    let update = bench.call("chat.chat_update", json!([first["position"]])).unwrap();
    let turns: Vec<_> = update["rows"].as_array().unwrap().iter().map(|row| &row["turn"]).collect();
    assert_eq!((turns, bench.events("ChatChanged").len()), (vec![&json!(2); 3], 2));
}

#[test]
fn runs_and_breakpoints_outlive_the_process_and_a_run_goes_on_until_deleted() {
    let mut bench = bench();
    let id = send(&bench, "about tea")["run"]["id"].clone();
    bench.call("chat.new_chat", json!([])).unwrap();
    send(&bench, "about cake");
    let line = json!({"kind": "line", "file": "modes.xml", "offset": MODES.find("<step").unwrap()});
    bench.call("debug.edit_breakpoints", json!([line])).unwrap();
    bench.restart();
    assert_eq!(bench.call("debug.list_breakpoints", json!([])).unwrap()["locs"].as_array().unwrap().len(), 1);
    bench.call("debug.edit_breakpoints", json!([{"kind": "muted"}])).unwrap();

    assert_eq!(titles(&bench, "TEA"), ["about tea"]);
    bench.call("chat.open_run", json!([id])).unwrap();
    assert_eq!(last_request(&bench, &send(&bench, "more")), ["Be brief.", "about tea", "more"]);
    bench.call("runs.delete_runs", json!([[id]])).unwrap();
    assert_eq!(titles(&bench, ""), ["about cake"]);
    assert_eq!(bench.call("chat.chat_update", json!([null])).unwrap()["run"], Value::Null);
}

#[test]
fn an_exported_run_is_imported_and_forked_in_a_workspace_without_its_mode() {
    let (sender, receiver) = (bench(), Bench::with_files(&[("modes.xml", "<modes><mode name='other'/></modes>")]));
    let id = send(&sender, "one")["run"]["id"].clone();
    sender.will_pick(receiver.path("run.json"));
    sender.call("runs.export_run", json!([id, "runFile"])).unwrap();

    receiver.will_pick(receiver.path("run.json"));
    let imported = receiver.call("runs.import_runs", json!([])).unwrap();
    receiver.call("chat.open_run", json!([imported[0]["id"]])).unwrap();
    receiver.call("chat.fork_run", json!([0, {"kind": "rerun"}, false, false])).unwrap();
    let fork = receiver.call("chat.chat_update", json!([null])).unwrap();
    assert_eq!((&fork["run"]["kind"], &fork["rows"][3]["summary"]["en"]), (&json!("fork"), &json!("Noted.")));
}

#[test]
fn production_rows_are_continued_and_forked_with_their_history() {
    let bench = bench();
    bench.write("rows.csv", "AIM_ID,AIM_ROLE,AIM_MSG,AIM_STEP\n1,user,earlier,s\n2,assistant,Said then.,s\n");
    bench.will_pick(bench.path("rows.csv"));
    let imported = bench.call("runs.import_runs", json!([])).unwrap();
    bench.call("chat.open_run", json!([imported[0]["id"]])).unwrap();
    let update = send(&bench, "now");
    assert_eq!(last_request(&bench, &update), ["Be brief.", "earlier", "now"]);

    let last = update["rows"].as_array().unwrap().len() - 1;
    bench
        .call("chat.fork_run", json!([last, {"kind": "answer", "text": "Other.", "status": null}, false, false]))
        .unwrap();
    let tables = bench.call("debug.chat_tables", json!([last - 2])).unwrap().to_string();
    assert!(tables.contains("Said then.") && tables.contains("Other.") && !tables.contains("Noted."), "{tables}");
}

#[test]
fn a_child_chat_sees_what_was_said_in_its_parent() {
    let bench = bench();
    send(&bench, "in the parent");
    bench.call("chat.new_child_chat", json!([])).unwrap();
    let update = send(&bench, "in the child");
    assert_eq!(last_request(&bench, &update), ["Be brief.", "in the parent", "in the child"]);
    assert_eq!((&update["run"]["isChild"], titles(&bench, "").len()), (&json!(true), 2));
}

#[test]
fn the_list_tells_a_fork_from_its_original_even_once_that_is_deleted() {
    let bench = bench();
    send(&bench, "one");
    let update = send(&bench, "two");
    let (original, event) = (&update["run"]["id"], &update["rows"].as_array().unwrap().last().unwrap()["id"]);
    let mut fork = mode_workspace::Store::open(&bench.data_dir()).unwrap().run(original.as_str().unwrap()).unwrap();
    fork.forked_from = Some((std::mem::replace(&mut fork.id, "fork".into()), event.as_u64().unwrap() as u32));
    mode_workspace::Store::open(&bench.data_dir()).unwrap().save_run(&fork).unwrap();
    let origins = || {
        let runs = bench.call("runs.list_runs", json!([{}])).unwrap();
        Value::from_iter(runs.as_array().unwrap().iter().map(|run| json!([run["forkedFrom"], run["forkedTurn"]])))
    };
    assert_eq!(origins(), json!([[original, 2], [null, null]]));

    bench.call("runs.delete_runs", json!([[original]])).unwrap();
    assert_eq!(origins(), json!([[null, 2]]));
    assert_eq!(bench.call("chat.open_run", json!([original])).unwrap_err().message.en, "That run has been deleted");
}

#[test]
fn imported_chats_keep_their_own_time_and_are_imported_once() {
    let bench = bench();
    let rows =
        "AI_ID,AIM_ROLE,AIM_MSG,AIM_TIME_BEGIN\n1,user,old,2020-06-15 09:00:00\n2,user,older,2019-06-15 09:00:00\n";
    let import = |rows: &str| {
        bench.write("rows.csv", rows);
        bench.will_pick(bench.path("rows.csv"));
        let imported = bench.call("runs.import_runs", json!([])).unwrap();
        Value::from_iter(imported.as_array().unwrap().iter().map(|run| run["isNew"].clone()))
    };
    assert_eq!(import(rows), json!([true, true]));
    assert_eq!(import(&format!("{rows}3,user,new,2021-06-15 09:00:00\n")), json!([false, false, true]));
    assert_eq!(titles(&bench, ""), ["new", "old", "older"]);
    let listed = bench.call("runs.list_runs", json!([{"text": "older"}])).unwrap();
    // Within a day of 2019-06-15 09:00 UTC, since the rows are in this machine's time zone.
    assert!((listed[0]["updatedMs"].as_i64().unwrap() - 1_560_589_200_000).abs() < 86_400_000);
}
