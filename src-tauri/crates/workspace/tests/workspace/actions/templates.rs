use super::Bench;
use mode_engine::Origin;

#[tokio::test]
async fn slots_are_filled_once_and_know_their_place() {
    let template = "问：{{question}}\r\n{{ city }}{{nobody}} {\"a\": {\"b\": 1}}\r\n";
    let mut bench = Bench::new("params.city = '杭州'\nactions.before.template = 't.txt'", &[("t.txt", template)]);
    let turn = bench.say("{{city}}").await;
    assert_eq!(turn.prompt(), "问：{{city}}\n杭州 {\"a\": {\"b\": 1}}");
    assert_eq!(turn.findings(), ["missing-slot"]);
    let source = template.replace('\r', "");
    let places = turn.traced().0.iter().map(|piece| match &piece.origin {
        Origin::Source { loc } | Origin::Slot { loc: Some(loc), .. } | Origin::Dropped { loc: Some(loc), .. } => {
            &source[loc.span.range()]
        }
        other => panic!("{other:?}"),
    });
    assert_eq!(places.collect::<String>(), source.trim_end());
}

#[tokio::test]
async fn a_missing_or_outside_template_falls_back_to_the_question() {
    let outside = tempfile::NamedTempFile::new().unwrap();
    for file in ["gone.txt", outside.path().to_str().unwrap()] {
        let turn = Bench::new(&format!("actions.before.template = '{file}'"), &[]).say("hello").await;
        assert_eq!((turn.prompt().as_str(), turn.findings()), ("hello", vec!["missing-template"]));
    }
}

#[tokio::test]
async fn history_holds_earlier_turns_only() {
    let mut bench = Bench::new("params.EWA_LANG = 'enus'\nactions.before.text = '{{history}}'", &[]);
    assert_eq!(bench.say("one").await.prompt(), "(none)");
    bench.say("two").await;
    assert_eq!(bench.say("three").await.prompt(), "User: one\nAssistant: ok\nUser: two\nAssistant: ok");
}

#[tokio::test]
async fn steps_share_results_and_obey_their_conditions() {
    let settings = r#"actions.before.steps = [
        { query = { name = "double", args = { n = "{{question}}" } }, as = "rows" },
        { when = "@rows.0.TWICE > 10", text = "big" },
        { when = "@rows.0.TWICE <= 10", text = "small {{rows.0.TWICE}}" },
        { save = { last = "{{question}}" } }]
        actions.after.insert = { table = "LOG", row = { said = "{{input}}", twice = "{{rows.0.TWICE}}", last = "{{last}}" } }"#;
    let mut bench = Bench::new(settings, &[]);
    let turn = bench.say("4").await;
    assert_eq!((turn.prompt().as_str(), turn.notes("skipped").len()), ("small 8", 1));
    assert_eq!(bench.say("6").await.prompt(), "big");
    assert_eq!(bench.table("LOG"), "1|ok|8|4; 2|ok|12|6");
}

#[tokio::test]
async fn an_extraction_rule_writes_linked_tables() {
    let settings = r#"actions.after.extract = "trip"
        extract.trip.fields.name.select = "gn"
        extract.trip.lists.days = { record = "day", fields.id = { select = "id", type = "int" } }
        [[replies]]
        contains = "plan"
        text = "<gn>北京</gn><day><id>7</id></day><day><id>many</id></day>""#;
    let mut bench = Bench::new(&format!("actions.before.text = 'x'\n{settings}"), &[]);
    assert_eq!(bench.say("hello").await.findings(), ["nothing-extracted"]);
    bench.say("plan").await;
    assert_eq!(bench.say("plan").await.findings(), ["bad-field"]);
    assert_eq!(
        (bench.table("trip"), bench.table("days")),
        ("1|北京; 2|北京".into(), "1|1|7; 2|1|; 3|2|7; 4|2|".into())
    );
}

#[tokio::test]
async fn a_wrong_declaration_fails_with_its_cause() {
    for (declaration, cause) in [
        ("{ text = 'a', template = 'b' }", "both text and template"),
        ("{ as = 'a' }", "does nothing"),
        ("{ search.source = 'nope' }", "[sources.nope]"),
        ("{ when = 'a = 1', text = 'a' }", "write @a"),
        ("{ run = 'before' }", "nested more than"),
    ] {
        let error = Bench::new(&format!("actions.before = {declaration}"), &[]).say("hi").await.error();
        assert!(error.contains(cause), "{error}");
    }
}
