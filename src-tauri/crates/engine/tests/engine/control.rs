use crate::support::{Bench, calling, last_request, step};
use async_trait::async_trait;
use mode_engine::{Chat, Control, Detail, Event, STOPPED, Sink, ValueSource};
use mode_syntax::ProfileId::{EmpScriptAi, Reference};

/// Gives one order, when the event of this name begins.
struct At(&'static str, Control);

#[async_trait]
impl Sink for At {
    async fn begin(&mut self, event: &Event, _: &Chat) -> Control {
        if event.name == self.0 { self.1.clone() } else { Control::Go }
    }
}

#[tokio::test]
async fn a_sink_can_stop_a_turn_before_an_effect() {
    let mut bench = Bench::new(Reference, &calling(r#"<tool name="a" url="https://h.example/"/>"#));
    let record = bench.watched_turn(&["ok"], &mut At("a", Control::Stop)).await;
    assert_eq!((record.outcome.error.unwrap().code.as_ref(), bench.http().len()), (STOPPED, 0));
    assert!(record.events.iter().all(|event| event.elapsed_ms.is_some()));
}

#[tokio::test]
async fn a_sink_can_change_a_parameter_and_the_trace_says_what_it_overrode() {
    let mut bench =
        Bench::new(EmpScriptAi, &step("<prompt name=\"a\">@city</prompt><prompt name=\"b\">@city</prompt>"))
            .param("city", "Oslo");
    let record =
        bench.watched_turn(&["ok"], &mut At("b", Control::Override([("city".into(), "Rome".into())].into()))).await;
    assert_eq!(last_request(&record), ["Oslo", "Rome", "hello"]);
    let used = &record.events.iter().find(|event| event.name == "b").unwrap().placeholders[0];
    assert_eq!(
        (used.source, &used.overrode[..]),
        (Some(ValueSource::Edited), &[(ValueSource::Request, "Oslo".into())][..])
    );
}

#[tokio::test]
async fn a_turn_stopped_in_mid_stream_keeps_its_partial_text_out_of_the_history() {
    let mut bench = Bench::new(Reference, &step("<prompt name=\"p\">P</prompt>"));
    let record = bench.turn(&["Day one…"]).await;
    assert_eq!(
        (&record.outcome.reply, record.events.last().unwrap().model_reply().unwrap().text.as_str()),
        (&None, "Day one…")
    );
    assert_eq!(last_request(&bench.turn(&["ok"]).await), ["P", "hello", "hello"]);
}

#[tokio::test]
async fn holes_pass_the_gate_and_stand_for_tool_results() {
    let inside = r#"<step name="s" validateParams="n"><prompts><prompt name="t" apisCheck="true">?</prompt></prompts></step>
        <paramChecks><paramCheck name="n" type="int"/></paramChecks>"#;
    let record = Bench::new(Reference, inside).turn(&[]).await;
    assert_eq!(last_request(&record), ["〔t 的结果：未获取〕", "hello"]);
}

#[tokio::test]
async fn cycles_fail_the_turn_and_call_each_tool_once() {
    let tools = r#"<tools><tool name="a" url="https://h.example/" postSubmitApiRef="b"/><tool name="b" url="https://h.example/" postSubmitApiRef="a"/></tools>"#;
    let mut bench = Bench::new(Reference, &(step("<prompt name=\"t\" apisCheck=\"true\">?</prompt>") + tools));
    let record = bench.turn(&[r#"{"tool":"a"}"#]).await;
    assert_eq!((record.outcome.error.unwrap().code.as_ref(), bench.http().len()), ("post-submit-cycle", 2));

    let record = Bench::new(Reference, &calling(r#"<tool name="a" useMode="m"/>"#)).turn(&[]).await;
    assert_eq!(record.outcome.error.unwrap().code, "too-deep");
}

#[tokio::test]
async fn events_nest_and_count_on_across_turns() {
    let mut bench = Bench::new(Reference, &calling(r#"<tool name="a" url="https://h.example/"/>"#));
    bench.turn(&["one"]).await;
    let record = bench.turn(&["two"]).await;
    let outline: Vec<_> = record.events.iter().map(|event| (event.id, event.parent, event.name.as_str())).collect();
    assert_eq!(outline, [(5, None, "m"), (6, Some(5), "s"), (7, Some(6), "p"), (8, Some(7), "a"), (9, Some(6), "s")]);
    assert!(matches!(record.event(7).unwrap().detail, Detail::Prompt { .. }));
}

#[tokio::test]
async fn the_library_checks_tools_twice_after_a_hidden_step() {
    let inside = r#"<step name="h" innerCall="true"><prompts><prompt name="p">P</prompt></prompts></step>"#.to_owned()
        + &step("<prompt name=\"t\" apisCheck=\"true\">?</prompt>")
        + r#"<apis><api name="a" url="https://h.example/"/></apis>"#;
    let mut bench = Bench::new(EmpScriptAi, &inside);
    let call = r#"{"tool":"a","args":{}}"#;
    assert_eq!(
        (bench.turn(&["{}", call, call, "ok"]).await.outcome.reply.unwrap(), bench.http().len()),
        ("ok".into(), 2)
    );
}

#[tokio::test]
async fn a_file_that_is_not_well_formed_does_not_run() {
    let record = Bench::new(Reference, &step("<prompt name=\"p\">a & b</prompt>")).turn(&["ok"]).await;
    assert_eq!((record.outcome.error.unwrap().code.as_ref(), record.events.len()), ("not-well-formed", 1));
}

/// Gives one order, at the first event of this name.
struct Once(&'static str, Control);

#[async_trait]
impl Sink for Once {
    async fn begin(&mut self, event: &Event, _: &Chat) -> Control {
        if event.name == self.0 { std::mem::take(&mut self.1) } else { Control::Go }
    }
}

#[tokio::test]
async fn an_edited_argument_changes_one_call_and_each_call_shows_what_it_sent() {
    let check = step(r#"<prompt name="pick" apisCheck="true">Pick.</prompt>"#);
    let inside = format!(r#"{check}<apis><api name="look" url="https://h.example/" parameters="city=@city"/></apis>"#);
    let calls = r#"[{"tool": "look", "args": {"city": "Paris"}}, {"tool": "look", "args": {"city": "Rome"}}]"#;
    for (edited_at, cities) in [("look", ["Berlin", "Rome"]), ("pick", ["Berlin", "Berlin"])] {
        let mut bench = Bench::new(Reference, &inside);
        let edit = Control::Override([("city".into(), "Berlin".into())].into());
        let record = bench.watched_turn(&[calls, "ok"], &mut Once(edited_at, edit)).await;
        let shown = record.events.iter().filter_map(|event| match &event.detail {
            Detail::Tool { args, .. } => args["city"].as_str(),
            _ => None,
        });
        assert_eq!(shown.collect::<Vec<_>>(), cities);
        let sent: Vec<_> = bench.http().into_iter().map(|request| request.url).collect();
        assert_eq!(sent, cities.map(|city| format!("https://h.example/?city={city}")));
    }
}
