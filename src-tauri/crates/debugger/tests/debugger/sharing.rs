use mode_debugger::compare::{Comparison, compare};
use mode_debugger::highlight::{Syntax, TokenClass, tokens};
use mode_debugger::production::import_messages;
use mode_debugger::share::{MAX_RUN_FILE_BYTES, RunFile, report};
use mode_engine::{Answerer, Detail, Event, TurnInput, Unwatched};
use mode_syntax::{Difference, Lang, ProfileId};
use mode_workspace::replay::{Policy, Replay};
use mode_workspace::{Run, Stage, StageOptions, Workspace, examples};
use serde_json::json;
use std::future::pending;
use tempfile::TempDir;

const HANGZHOU: &str = "杭州3日研学，20人，2027年4月10日出发";
const REQUEST_ID: &str = "0b9c1f52-6f0e-4c57-8d11-2a7e3c9d4b60";

fn example(name: &str) -> (TempDir, Workspace) {
    let folder = TempDir::new().unwrap();
    examples::copy_to(name, folder.path()).unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    (folder, workspace)
}

async fn go_on(mut run: Run, workspace: &Workspace, profile: ProfileId, messages: &[&str]) -> Run {
    for &message in messages {
        let now = Some(mode_workspace::parse_time("2027-01-02T09:00:00+08:00").unwrap());
        let stage = Stage::new(
            workspace,
            StageOptions { profile: Some(profile), now, ..Default::default() },
            run.database.clone(),
        )
        .unwrap();
        run.play(
            &stage,
            &stage,
            TurnInput { message: message.into(), ..Default::default() },
            &mut Unwatched,
            pending(),
        )
        .await
        .unwrap();
    }
    run
}

async fn chat(workspace: &Workspace, profile: ProfileId, messages: &[&str]) -> Run {
    go_on(Run::new(workspace, Some(REQUEST_ID)).unwrap(), workspace, profile, messages).await
}

/// Without what may differ in a replay: durations, and who answered.
fn trace(run: &Run) -> Vec<Event> {
    let plain = |event: &Event| {
        let mut event = Event { elapsed_ms: None, ..event.clone() };
        if let Detail::Effect { answer: Some(answer), .. } = &mut event.detail {
            (answer.by, answer.replayed) = (Answerer::Nobody, false);
        }
        event
    };
    run.events().map(plain).collect()
}

#[tokio::test]
async fn a_run_file_replays_to_the_same_trace_with_nothing_but_itself() {
    for (name, messages) in
        [("travel", &["成都2日团建，12人", "2027年6月12日"][..]), ("travel-desk", &["天府机场，中转联程"])]
    {
        let (_folder, workspace) = example(name);
        let original = chat(&workspace, ProfileId::Reference, messages).await;
        assert!(original.turns.iter().all(|turn| turn.outcome.error.is_none()));

        let empty = TempDir::new().unwrap();
        let bare = Workspace::open(empty.path()).unwrap();
        let recorded = RunFile::parse(&RunFile::of(&original).to_json()).unwrap().into_run(&bare);
        assert_eq!((&recorded.turns, &recorded.database), (&original.turns, &original.database));
        let mut replayed = recorded.rewound(0);
        let replay = Replay::new(&recorded.turns, Policy::Strict);
        for (turn, sources) in recorded.turns.iter().zip(&recorded.sources) {
            let workspace = bare.with_project(mode_workspace::Source::project(sources));
            let stage = Stage::new(&workspace, StageOptions::default().pinned_to(turn).unwrap(), None).unwrap();
            let played = replay.play(&mut replayed, &stage, turn.input.clone(), &mut Unwatched, pending()).await;
            assert_eq!(played.unwrap().outcome.error, None);
        }
        assert!(trace(&replayed) == trace(&original), "{name}");
        assert_eq!(replayed.chat, original.chat);
    }
}

#[tokio::test]
async fn a_damaged_or_newer_run_file_is_refused() {
    let (_folder, workspace) = example("travel");
    let text = RunFile::of(&chat(&workspace, ProfileId::Reference, &[HANGZHOU]).await).to_json();
    let code = |text: &str| RunFile::parse(text).unwrap_err().code;
    assert_eq!(code(&text.replacen("\"version\": 2", "\"version\": 3", 1)), "newer-format");
    assert_eq!(code(&text[..text.floor_char_boundary(text.len() / 2)]), "bad-run-file");
    assert_eq!(code(&text.replacen("\"parent\": 0", "\"parent\": 9", 1)), "bad-run-file");
}

#[tokio::test]
async fn a_report_shows_text_as_text_and_says_what_stood_in() {
    let (_folder, workspace) = example("crm-lead");
    let run = chat(&workspace, ProfileId::Reference, &["Sample Foods <script>alert(1)</script>"]).await;
    let html = report(&RunFile::of(&run), Lang::En);
    assert!(
        html.contains("&lt;script&gt;") && html.contains("&lt;company&gt;Sample Foods") && html.contains("a stand-in")
    );
    assert!(!html.contains("<script") && !html.contains("<company"));
    assert_eq!(html.matches("<details").count(), html.matches("</details>").count());
}

fn differing<'r>(comparison: &Comparison, left: &'r Run, right: &'r Run) -> Vec<(&'r str, Vec<Difference>)> {
    let name = |pair: &mode_debugger::compare::EventPair| {
        pair.left.and_then(|id| left.event(id)).or(pair.right.and_then(|id| right.event(id))).unwrap().name.as_str()
    };
    comparison.pairs.iter().filter(|pair| !pair.same).map(|pair| (name(pair), pair.causes.clone())).collect()
}

#[tokio::test]
async fn an_edit_shows_in_its_prompt_and_its_request_and_nowhere_else() {
    let (_folder, before) = example("travel");
    let text = before.project().files[0].document.text().replace("两到三项", "四项");
    let after = before.with_text("modes.xml", text.into());
    let (left, right) =
        (chat(&before, ProfileId::Reference, &[HANGZHOU]).await, chat(&after, ProfileId::Reference, &[HANGZHOU]).await);
    let comparison = compare(&left, &right);
    assert_eq!(differing(&comparison, &left, &right), [("planner", vec![]), ("plan", vec![])]);
    let request = comparison.pairs.iter().rfind(|pair| !pair.same).unwrap();
    let changed: Vec<_> = request.parts.iter().filter(|part| part.left != part.right).collect();
    assert!(matches!(changed[..], [part] if part.name == "system" && part.right.as_ref().unwrap().contains("四项")));
}

#[tokio::test]
async fn every_difference_between_the_profiles_is_explained_by_name() {
    let (_folder, workspace) = example("travel");
    let (left, right) = (
        chat(&workspace, ProfileId::Reference, &[HANGZHOU]).await,
        chat(&workspace, ProfileId::EmpScriptAi, &[HANGZHOU]).await,
    );
    let differing = differing(&compare(&left, &right), &left, &right);
    assert!(differing.iter().all(|(_, causes)| !causes.is_empty()), "{differing:?}");
    let expected = [
        ("export", vec![Difference::OneStep]),
        ("tripTypes", vec![Difference::Gate]),
        ("notices", vec![Difference::Builtins]),
        ("pickTools", vec![Difference::ToolsTwice, Difference::ToolResults]),
        ("complete", vec![Difference::Complete]),
    ];
    for (name, causes) in expected {
        assert!(differing.contains(&(name, causes)), "{name} in {differing:?}");
    }
}

#[tokio::test]
async fn production_rows_import_from_csv_or_json_and_can_be_continued() {
    let (_folder, workspace) = example("crm-lead");
    let csv = "AIM_ID,AI_ID,AIM_ROLE,AIM_MSG,AIM_STEP,AIM_PROMPT_NAME,AIM_SKIP_APPEND\r\n\
        4,7,assistant,\"Which one,\r\nplease?\",read,NULL,0\r\n1,7,system,Old rules,read,clerk,0\r\n\
        2,7,user,A lead,read,NULL,0\r\n3,7,curl,Bearer sk-live,read,NULL,1\r\n5,7,user,007,read,NULL,0\r\n";
    let row = |id, role, text, prompt| json!({"aim_id": id, "ai_id": 7, "aim_role": role, "aim_msg": text, "aim_step": "read", "aim_prompt_name": prompt});
    let rows = [
        row(1, "system", "Old rules", Some("clerk")),
        row(2, "user", "A lead", None),
        row(4, "assistant", "Which one,\nplease?", None),
        row(5, "user", "007", None),
    ];
    for text in [mode_syntax::edge::to_lf(csv).into_owned(), json!({"AI_CHAT_MSG": rows}).to_string()] {
        let run = crate::production::imported(&text, &workspace).await;
        let turns: Vec<_> =
            run.turns.iter().map(|turn| (turn.input.message.as_str(), turn.outcome.reply.as_deref())).collect();
        assert_eq!(turns, [("A lead", Some("Which one,\nplease?")), ("007", None)]);
        assert!(!RunFile::of(&run).to_json().contains("sk-live"));

        let continued = go_on(run, &workspace, ProfileId::Reference, &["Sample Foods"]).await;
        let request = continued.events().filter_map(Event::model_request).next_back().unwrap();
        assert_eq!((request.messages[0].text.to_string(), continued.chat.turns), ("Old rules".into(), 3));
    }
    assert_eq!(import_messages("ID,NAME\n1,x", &workspace, |_| Ok(())).await.unwrap_err().code, "not-messages");
}

#[test]
fn highlighted_tokens_join_to_the_text() {
    let sql = "SELECT '中' -- note\nFROM t";
    let found = tokens(sql, Syntax::Sql);
    assert_eq!(found.iter().map(|(_, text)| text.as_str()).collect::<String>(), sql);
    assert!(
        found.contains(&(TokenClass::Keyword, "SELECT".into())) && found.contains(&(TokenClass::String, "'中'".into()))
    );
}

#[tokio::test]
async fn a_run_file_may_be_larger_than_other_files_up_to_its_own_limit() {
    let (folder, workspace) = example("travel");
    let (path, file) =
        (folder.path().join("run.json"), RunFile::of(&chat(&workspace, ProfileId::Reference, &[HANGZHOU]).await));
    std::fs::write(&path, file.to_json() + &" ".repeat(65 << 20)).unwrap();
    assert!(RunFile::read(&path).unwrap() == file);
    std::fs::File::create(&path).unwrap().set_len(MAX_RUN_FILE_BYTES as u64 + 1).unwrap();
    assert_eq!(RunFile::read(&path).unwrap_err().code, "too-large");
}

#[tokio::test]
async fn an_export_holds_and_lists_only_the_files_used_and_the_rows_written() {
    let (_folder, workspace) = example("crm-lead");
    let workspace = workspace.with_text("other.xml", r#"<modes><mode name="UNRELATED"/></modes>"#.into());
    let run = chat(&workspace, ProfileId::Reference, &["Sample Foods"]).await;
    let file = RunFile::of(&run);
    assert!(!file.to_json().contains("UNRELATED"));
    assert_eq!(Vec::from_iter(file.contents().files), ["modes.xml"]);
    assert_eq!(file.contents().written[0], ("leads".into(), 2));
}
