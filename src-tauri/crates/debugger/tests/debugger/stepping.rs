use crate::desk::{Desk, SHOP, answer, find, sent};
use mode_debugger::view::EventKind;
use mode_debugger::{Breakpoints, Change, PauseReason, Stepping};
use mode_engine::STOPPED;

async fn pauses(desk: &Desk, stepping: Stepping, count: usize) -> Vec<String> {
    let mut seen = Vec::new();
    for _ in 0..count {
        desk.session.resume(stepping);
        seen.push(desk.pause().await);
    }
    seen
}

fn breakpoint_at(desk: &Desk, needle: &str) -> Breakpoints {
    let mut breakpoints = Breakpoints::default();
    breakpoints.toggle(desk.workspace().project().file("modes.xml").unwrap(), SHOP.find(needle).unwrap()).unwrap();
    breakpoints
}

#[tokio::test]
async fn over_passes_a_tool_check_whole_and_into_enters_it() {
    let desk = Desk::scripted_shop();
    let playing = desk.start("hi", true);
    assert_eq!(desk.pause().await, "before Step sell");
    let over = ["before ToolCheck pick", "after ToolCheck pick", "after Prompt rules", "before Prompt stock"];
    assert_eq!(pauses(&desk, Stepping::Over, 4).await, over);
    assert_eq!(pauses(&desk, Stepping::Into, 2).await, ["before Sql stock", "after Sql stock"]);
    assert_eq!(pauses(&desk, Stepping::Out, 1).await, ["after Prompt stock"]);
    desk.session.resume(Stepping::Continue);
    assert_eq!(desk.finish(playing).await.turns[0].outcome.reply.as_deref(), Some("<item>scripted</item>"));
}

#[tokio::test]
async fn a_breakpoint_pauses_once_before_the_call_and_follows_its_element_through_edits() {
    let desk = Desk::live_shop();
    desk.session.set_breakpoints(breakpoint_at(&desk, "<apis>"));
    desk.write("modes.xml", &SHOP.replace("You sell tea.", "You\nsell\n好茶."));
    let playing = desk.start("hi", false);
    assert_eq!(desk.pause().await, "before Tool order");
    assert_eq!(*desk.calls.lock(), ["/v1/chat/completions"]);
    desk.session.resume(Stepping::Continue);
    desk.finish(playing).await;
    assert_eq!(desk.calls.lock().len(), 3);
}

#[tokio::test]
async fn findings_and_errors_pause_when_asked() {
    let desk = Desk::scripted_shop();
    let mut breakpoints = Breakpoints::default();
    (breakpoints.on_finding, breakpoints.on_error) = (true, true);
    desk.session.set_breakpoints(breakpoints);
    desk.write("modes.xml", &SHOP.replace("You sell tea.", "Grade @grade").replace("NAME, NOTE", "NOPE"));
    let playing = desk.start("hi", false);
    for (place, reason) in [("after Prompt rules", PauseReason::Finding), ("after Sql stock", PauseReason::Error)] {
        assert_eq!(desk.pause().await, place);
        assert_eq!(desk.session.read(|current| current.pause.unwrap().reason), reason);
        desk.session.resume(Stepping::Continue);
    }
    assert!(desk.finish(playing).await.turns[0].outcome.error.is_some());
}

#[tokio::test]
async fn stopping_in_mid_stream_keeps_what_had_arrived() {
    let mut desk = Desk::with_files(&[
        (
            "modes.xml",
            r#"<modes><mode name="m"><step name="s"><prompts><prompt>x</prompt></prompts></step></mode></modes>"#,
        ),
        ("studio.toml", &format!("[[replies]]\ntext = '{}'", "茶".repeat(400))),
    ]);
    desk.pace = Some(1);
    let playing = desk.start("hi", false);
    desk.until(|current| current.stream.clone()).await;
    desk.session.stop();
    let run = desk.finish(playing).await;
    let kept = find(&run, EventKind::Model, "s").model_reply().unwrap().text.chars().count();
    assert!((1..400).contains(&kept), "{kept}");
    assert_eq!(run.turns[0].outcome.error.as_ref().unwrap().code, STOPPED);
    assert_eq!(desk.store.run(&run.id).unwrap().turns.len(), 1);
}

#[tokio::test]
async fn a_change_while_paused_goes_on_in_the_same_run_and_repeats_no_call() {
    let desk = Desk::live_shop();
    desk.session.set_breakpoints(breakpoint_at(&desk, "<sqls>"));
    let _replaced = desk.start("hi", false);
    assert_eq!(desk.pause().await, "before Sql stock");
    let paused = desk.run();
    let run = desk.fork(find(&paused, EventKind::Sql, "stock").id, Change::Answer(answer("NAME\nwhite"))).await;
    assert_eq!((&run.id, run.turns.len()), (&paused.id, 1));
    assert!(sent(&run).contains("white") && sent(&run).contains("order 2"), "{}", sent(&run));
    assert_eq!(*desk.calls.lock(), ["/v1/chat/completions", "/order", "/v1/chat/completions"]);
    assert_eq!(desk.store.runs(desk.workspace().root(), &Default::default()).unwrap().len(), 1);
}
