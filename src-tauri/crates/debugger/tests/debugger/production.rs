//! Importing chats that were played through the real library, and playing them again.

use mode_debugger::production::{Known, import_messages, verify};
use mode_debugger::under_profile;
use mode_engine::{Detail, Effect, Event, Origin, Output};
use mode_syntax::ProfileId;
use mode_workspace::{Run, StageOptions, Workspace};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use std::path::Path;

fn chat(number: usize) -> (String, Workspace) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../../tests/production/chat-0{number}"));
    let rows = mode_world::files::read_text(&folder.join("AI_CHAT_MSG.csv")).unwrap().text;
    (rows, Workspace::open(&folder).unwrap())
}

fn edited(workspace: &Workspace, old: &str, new: &str) -> Workspace {
    let text = workspace.project().files[0].document.text();
    assert!(text.contains(old), "{old}");
    workspace.with_text("modes.xml", text.replace(old, new).into())
}

pub async fn imported(rows: &str, workspace: &Workspace) -> Run {
    let mut runs = Vec::new();
    let keep = |run| {
        runs.push(run);
        Ok(())
    };
    import_messages(rows, workspace, keep).await.unwrap();
    assert_eq!(runs.len(), 1);
    runs.remove(0)
}

/// The texts of each request, read from the rows without the studio's help.
fn stored_requests(rows: &str) -> Vec<Vec<String>> {
    let cells = csv::Reader::from_reader(rows.as_bytes()).into_records().map(|record| record.unwrap()[3].to_owned());
    let texts = |curl: String| {
        let body: Value = serde_json::from_str(curl.split_once("-d '").unwrap().1.trim_end_matches('\'')).unwrap();
        body["messages"].as_array().unwrap().iter().map(|message| message["content"].as_str().unwrap().into()).collect()
    };
    cells.filter(|cell| cell.contains("/chat/completions")).map(texts).collect()
}

fn requests(run: &Run) -> Vec<Vec<String>> {
    let requests = run.events().filter_map(Event::model_request);
    requests.map(|request| request.messages.iter().map(|message| message.text.to_string()).collect()).collect()
}

fn tools(run: &Run) -> Vec<&str> {
    run.events().filter(|event| matches!(event.detail, Detail::Tool { .. })).map(|event| &*event.name).collect()
}

#[tokio::test]
async fn an_import_shows_what_production_sent_whatever_file_is_open() {
    for number in 1..=8 {
        let (rows, workspace) = chat(number);
        let on_its_file = imported(&rows, &workspace).await;
        assert!(!on_its_file.is_rebuilt(0), "chat {number}");
        assert_eq!(requests(&on_its_file), stored_requests(&rows), "chat {number}");
        for other in
            [edited(&workspace, "<![CDATA[", "<![CDATA[Now: "), workspace.with_text("modes.xml", "<modes/>".into())]
        {
            let run = imported(&rows, &other).await;
            assert_eq!(requests(&run), stored_requests(&rows), "chat {number}");
            assert_eq!(tools(&run), tools(&on_its_file), "chat {number}");
        }
    }
}

#[tokio::test]
async fn an_import_has_the_tool_calls_the_rows_and_the_origins() {
    let (rows, workspace) = chat(4);
    let run = imported(&rows, &workspace).await;
    assert_eq!(tools(&run), ["down", "price", "price", "ask"]);
    assert_eq!(run.chat.request_id, "3f2b8c1e-7a4d-4e59-9b06-5d1c2a8e4f70");
    let query =
        run.events().find(|event| matches!(event.effect(), Some((_, Effect::Sql(query), _)) if query.name == "p1"));
    let Some(Output::Sql(result)) = query.unwrap().output() else { panic!("the query has no rows") };
    assert_eq!(result.rows.rows[0][1].to_string(), "has a \"den\"");
    let messages = run.turns[0].events.iter().filter_map(Event::model_request).flat_map(|request| &request.messages);
    let mut pieces = messages.flat_map(|message| &message.text.0);
    assert!(pieces.any(|piece| piece.text == "2026-07-01" && matches!(piece.origin, Origin::Placeholder { .. })));
}

#[tokio::test]
async fn an_import_plays_again_on_todays_wording_with_its_own_data() {
    let edits = [
        (3, "Budget", "At most"),
        (4, "数据：", "资料："),
        (6, "Data for", "Facts for"),
        (7, "You work at", "Staff"),
        (8, "Use <room>", "Write <room>"),
    ];
    for (number, old, new) in edits {
        let (rows, then) = chat(number);
        let today = edited(&then, old, new);
        let expected = stored_requests(&rows.replace(old, new));
        // The wording may have changed before the import, or after it.
        for at_import in [&then, &today] {
            let run = imported(&rows, at_import).await;
            let again = under_profile(&run, ProfileId::EmpScriptAi, &today, &StageOptions::default()).await.unwrap();
            assert_eq!(requests(&again), expected, "chat {number}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_value_of_a_parameter_is_a_difference(value in "[a-zA-Z0-9王芳：，.<>{}/ -]{0,12}[a-z王]") {
        let (rows, workspace) = chat(6);
        let rows = rows.replace("Data for  :", &format!("Data for {value} :")).replace("Guest: ", &format!("Guest: {value}"));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let result = runtime.block_on(verify(&rows, &workspace, &Known::default())).unwrap();
        prop_assert!(result.passed, "{:?}", result.mismatches);
        prop_assert_eq!(&result.learnt.iter().find(|learnt| learnt.name == "who").unwrap().values, &[value]);
    }
}
