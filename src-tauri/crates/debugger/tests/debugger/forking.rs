use crate::desk::{Desk, SHOP, answer, find, finding_codes, sent};
use mode_debugger::view::{EventKind, Viewer};
use mode_debugger::{Change, InjectedFault, QuestionKind, Reply, Supplied, chat_at, under_profile};
use mode_engine::Answerer;
use mode_syntax::ProfileId;
use mode_workspace::{Run, RunKind};

fn sales(run: &Run) -> Vec<String> {
    let rows = run.database.as_ref().unwrap().tables[0].written();
    rows.rows.iter().map(|row| row[rows.column("item").unwrap()].to_string()).collect()
}

#[tokio::test]
async fn a_fork_calls_nothing_before_its_point_and_leaves_the_original_whole() {
    let desk = Desk::live_shop();
    desk.send("one").await;
    let original = desk.send("two").await;
    assert_eq!(sales(&original), ["live 3", "live 6"]);
    let stored = desk.store.run(&original.id).unwrap();

    let point = find(&original, EventKind::Model, "sell").id;
    let fork = desk.fork(point, Change::Answer(answer("<item>edited</item>"))).await;
    assert_eq!(desk.calls.lock().len(), 6);
    assert_eq!((fork.kind, &fork.forked_from), (RunKind::Fork, &Some((original.id.clone(), point))));
    assert_eq!(sent(&fork), sent(&original));
    assert_eq!(sales(&fork), ["live 3", "edited"]);
    assert_eq!(desk.store.run(&original.id).unwrap(), stored);
    assert_eq!(desk.store.run(&fork.id).unwrap().turns.len(), 2);
}

#[tokio::test]
async fn after_its_point_a_fork_calls_only_when_told_to() {
    let desk = Desk::live_shop();
    let original = desk.send("one").await;
    let tool = find(&original, EventKind::Tool, "order").id;
    let again = desk.fork(tool, Change::Rerun).await;
    assert_eq!((desk.calls.lock().len(), &again.turns[0].outcome.reply), (3, &original.turns[0].outcome.reply));

    let playing = desk.start_fork(tool, Change::Answer(answer("sold out")));
    assert_eq!((desk.question().await.kind, desk.calls.lock().len()), (QuestionKind::Model, 3));
    desk.reply(Reply::Live { always: false, keeps: false }).await;
    assert!(sent(&desk.finish(playing).await).contains("sold out"));
    assert_eq!(desk.calls.lock().len(), 4);

    desk.session.fork(desk.setup(), tool, Change::Rerun, true).await.unwrap();
    assert_eq!(desk.calls.lock()[4..], ["/order", "/v1/chat/completions"]);
}

#[tokio::test]
async fn an_edit_to_an_earlier_request_is_said_and_its_answer_is_not_replayed() {
    let desk = Desk::live_shop();
    let original = desk.send("one").await;
    desk.write("modes.xml", &SHOP.replace("Pick a tool.", "Pick a tool, or none."));
    let playing = desk.start_fork(find(&original, EventKind::Model, "sell").id, Change::Rerun);
    let question = desk.question().await;
    assert!(question.is_stale && question.reason.en.contains(", or none."), "{question:?}");
    desk.reply(Reply::KeepOld).await;
    let fork = desk.finish(playing).await;
    let check = find(&fork, EventKind::Model, "pick");
    assert_eq!(check.effect().unwrap().2.unwrap().by, Answerer::Typed);
    assert_eq!((finding_codes(&fork), desk.calls.lock().len()), (vec!["stale-request"], 3));
}

#[tokio::test]
async fn a_changed_request_that_a_stand_in_answered_is_answered_afresh() {
    let desk = Desk::scripted_shop();
    let original = desk.send("one").await;
    desk.write("modes.xml", &SHOP.replace("GRADE = @grade", "GRADE != @grade"));
    let fork = desk.fork(find(&original, EventKind::Model, "sell").id, Change::Rerun).await;
    assert!(sent(&fork).contains("black") && !sent(&fork).contains("green"));
    assert_eq!(finding_codes(&fork), ["stale-request"]);
}

#[tokio::test]
async fn a_changed_parameter_lasts_into_a_fork_of_the_fork() {
    let desk = Desk::scripted_shop();
    let original = desk.send("one").await;
    let change = Change::Parameter { name: "grade".into(), value: "B".into() };
    let fork = desk.fork(find(&original, EventKind::Sql, "stock").id, change).await;
    assert!(sent(&fork).contains("black"));
    let second = desk.fork(find(&fork, EventKind::Model, "sell").id, Change::Rerun).await;
    assert_eq!((sent(&second), finding_codes(&second)), (sent(&fork), vec![]));
}

#[tokio::test]
async fn the_tool_choice_can_be_edited_and_faults_injected() {
    let desk = Desk::scripted_shop();
    let original = desk.send("one").await;
    let fault = |fault| Change::Fault { fault };
    let cases = [
        (EventKind::ToolCheck, "pick", Change::Answer(answer(r#"[{"tool": "none"}]"#)), None),
        (EventKind::Tool, "order", fault(InjectedFault::Timeout), Some(r#"{"RST":false,"HTTP_CODE":0}"#)),
        (EventKind::Tool, "order", fault(InjectedFault::ServerError), Some(r#"{"RST":false,"HTTP_CODE":500}"#)),
        (EventKind::Http, "order", fault(InjectedFault::BrokenJson), Some(r#"{"RST": true, "data": [{""#)),
    ];
    for (kind, name, change, result) in cases {
        desk.session.open(original.clone()).await;
        let fork = desk.fork(find(&original, kind, name).id, change).await;
        let request = sent(&fork);
        assert_eq!(request.split_once("Order数据:\n").and_then(|(_, rest)| rest.lines().next()), result, "{request}");
    }
    let failed = desk.fork(find(&original, EventKind::Model, "pick").id, fault(InjectedFault::BrokenJson)).await;
    assert_eq!(failed.turns[0].outcome.error.as_ref().unwrap().code, "json-cut-off");
}

#[tokio::test]
async fn rows_that_are_opened_for_editing_and_left_alone_stay_the_same() {
    let desk = Desk::scripted_shop();
    let query = r#"SELECT NAME, NOTE, '' AS E, 'NULL' AS N, '007' AS Z, '12' AS T, 1.5 AS R, ' a,"b' AS Q FROM"#;
    desk.write("modes.xml", &SHOP.replace("SELECT NAME, NOTE FROM", query));
    let original = desk.send("one").await;
    let event = find(&original, EventKind::Sql, "stock");
    let form = Viewer::new(&original, &desk.workspace()).details(event.id).unwrap().form.unwrap();
    let fork = desk.fork(event.id, Change::Answer(Supplied { text: form.text, status: None })).await;
    let rows = |run| match find(run, EventKind::Sql, "stock").output() {
        Some(mode_engine::Output::Sql(result)) => result.rows.clone(),
        other => panic!("{other:?}"),
    };
    assert_eq!(rows(&fork), rows(&original));
}

#[tokio::test]
async fn a_replay_makes_no_call_and_gives_the_same_trace() {
    let desk = Desk::live_shop();
    desk.send("one").await;
    let original = desk.send("two").await;
    desk.write("modes.xml", "<modes/>");
    desk.session.replay(desk.setup(), original.clone()).await.unwrap();
    let comparison = mode_debugger::compare::compare(&original, &desk.run());
    assert_eq!(comparison.pairs.iter().filter(|pair| pair.same).count(), original.events().count());
    assert_eq!((desk.run().chat, desk.calls.lock().len()), (original.chat, 6));
}

#[tokio::test]
async fn the_chat_tables_are_those_of_the_moment() {
    let desk = Desk::live_shop();
    desk.send("one").await;
    let run = desk.send("two").await;
    let first_turn = |kind| run.events().find(|event| EventKind::of(event) == kind).unwrap().id;
    let mut counts = Vec::new();
    for event in [first_turn(EventKind::Tool), first_turn(EventKind::Turn), run.turns[1].events[0].id] {
        counts.push(chat_at(&run, event, &desk.workspace()).await.unwrap().messages.len());
    }
    assert_eq!((counts, desk.calls.lock().len()), (vec![0, 5, run.chat.messages.len()], 6));
}

#[tokio::test]
async fn both_profiles_are_played_without_a_call_and_say_what_they_borrow() {
    let desk = Desk::live_shop();
    let run = desk.send("one").await;
    let (workspace, options) = (desk.workspace(), desk.setup().options);
    let reference = under_profile(&run, ProfileId::Reference, &workspace, &options).await.unwrap();
    let library = under_profile(&run, ProfileId::EmpScriptAi, &workspace, &options).await.unwrap();
    assert_eq!((desk.calls.lock().len(), finding_codes(&reference)), (3, vec![]));
    assert!(finding_codes(&library).contains(&mode_workspace::replay::BORROWED));
    assert_eq!(library.turns[0].outcome.reply, run.turns[0].outcome.reply);
}
