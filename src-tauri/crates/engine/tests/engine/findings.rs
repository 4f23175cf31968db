use crate::support::{Bench, calling, last_request, step};
use mode_engine::Origin;
use mode_syntax::Difference;
use mode_syntax::ProfileId::{EmpScriptAi, Reference};
use std::collections::BTreeSet;

fn finding(
    code: &str,
    difference: impl Into<Option<Difference>>,
    source: &str,
) -> (String, Option<Difference>, String) {
    (code.into(), difference.into(), source.into())
}

#[tokio::test]
async fn an_eaten_address_is_a_finding_and_leaves_a_mark_in_the_text() {
    let prompts = step("<prompt name=\"p\">Write to help@example.com now</prompt>");
    let mut library = Bench::new(EmpScriptAi, &prompts);
    let record = library.turn(&["ok"]).await;
    assert_eq!(
        library.findings(&record, false),
        [finding("eaten-placeholder", Difference::UndefinedPlaceholder, "@example.com")]
    );
    let pieces = &record.events.iter().find_map(|event| event.model_request()).unwrap().messages[0].text.0;
    assert!(matches!(&pieces[1].origin, Origin::Dropped { written, .. } if written == "@example.com"));

    let mut reference = Bench::new(Reference, &prompts);
    let record = reference.turn(&["ok"]).await;
    assert_eq!(reference.findings(&record, false), []);
    assert_eq!(
        reference.findings(&record, true),
        [finding("placeholder-differs", Difference::UndefinedPlaceholder, "@example.com")]
    );
}

#[tokio::test]
async fn a_mode_that_runs_the_same_under_both_profiles_has_no_finding() {
    let inside = calling(r#"<tool name="a" url="@EWA.HOST_BASE/a" parameters="city=@city&amp;day=@EWA.DATE.STR"/>"#);
    for profile in [Reference, EmpScriptAi] {
        assert_eq!(Bench::new(profile, &inside).param("city", "杭州").turn(&["ok"]).await.findings().count(), 0);
    }
}

#[tokio::test]
async fn a_reference_run_names_every_row_in_which_the_library_would_differ() {
    let mut bench = Bench::of_modes(
        Reference,
        r#"<mode name="m" temperature="0">
        <step name="check" innerCall="true" stream="false" validateParams="city"><prompts><prompt name="c">Check.</prompt></prompts></step>
        <step name="plan" api="a" action="save" actionSqlRef="q" multiOnlyUserMsg="true"><prompts>
          <prompt name="p">@city @nothing @EWA.DATE.DAY</prompt><prompt name="d" api="a"/><prompt name="t" apisCheck="true">Tools?</prompt>
        </prompts></step>
        <step name="more"><prompts><prompt name="x">More.</prompt></prompts></step>
        <apis><api name="a" url="https://h.example/@city.jsp" method="post" key="k"><body>{"c":"@city"}</body></api></apis>
        <sqls><sql name="q">select 1 as full_text</sql></sqls><actions><action name="save"/></actions>
        <paramChecks><paramCheck name="city"/></paramChecks><ui><complete test="@fullText like '%好%'">done</complete></ui></mode>"#,
    )
    .param("city", "Oslo");
    bench.world.response.status = 201;
    let mut rows = BTreeSet::new();
    for _ in 0..2 {
        let record = bench.turn(&["{}", r#"[{"tool":"a"}]"#, "plan", "好。"]).await;
        assert_eq!(record.outcome.error, None);
        rows.extend(bench.findings(&record, true).into_iter().filter_map(|(_, difference, _)| difference?.row()));
    }
    assert_eq!(rows, (1..=18).collect());
}

#[tokio::test]
async fn a_login_page_that_comes_back_as_data_is_a_finding() {
    let mut bench = Bench::new(Reference, &calling(r#"<tool name="a" url="https://h.example/"/>"#));
    bench.world.response.body = "<html><form><input type=\"password\"></form></html>".into();
    let record = bench.turn(&["ok"]).await;
    assert_eq!(
        bench.findings(&record, false),
        [finding("login-page", None, r#"<tool name="a" url="https://h.example/"/>"#)]
    );
}

#[tokio::test]
async fn a_truncated_history_lists_what_it_left_out() {
    let mut bench = Bench::of_modes(
        Reference,
        &format!("<mode name=\"m\" maxHistoryMessages=\"1\">{}</mode>", step("<prompt name=\"p\">P</prompt>")),
    );
    bench.turn(&["first"]).await;
    let record = bench.turn(&["second"]).await;
    assert_eq!(last_request(&record), ["first", "P", "hello"]);
    assert_eq!(bench.findings(&record, false), [finding("history-truncated", None, "maxHistoryMessages=\"1\"")]);
    let mode_engine::Detail::Effect { dropped, .. } = &record.events.last().unwrap().detail else { panic!() };
    assert_eq!(dropped.iter().map(|gone| gone.excerpt.as_str()).collect::<Vec<_>>(), ["P", "hello"]);
}

#[tokio::test]
async fn a_tool_call_that_was_cut_off_is_never_run() {
    let inside = step("<prompt name=\"t\" apisCheck=\"true\">?</prompt>")
        + r#"<apis><api name="a" url="https://h.example/"/></apis>"#;
    let mut bench = Bench::new(Reference, &inside);
    let record = bench.turn(&[r#"[{"tool":"a","args":{}},{"tool":"a","args":{"n":1"#]).await;
    assert_eq!((record.outcome.error.unwrap().code.as_ref(), bench.http().len()), ("json-cut-off", 0));
}

#[test]
fn the_manual_has_the_profile_table_that_findings_refer_to() {
    let manual = include_str!("../../../../../docs/running.md").replace("&lt;", "<");
    let rows: Vec<Vec<&str>> = manual.lines().map(|line| line.split('|').map(str::trim).collect()).collect();
    for difference in Difference::ALL {
        let text = difference.text();
        let name = format!("`{}`", difference.name());
        assert!(rows.contains(&vec!["", &name, &text.reference.en, &text.library.en, &text.fix.en, ""]), "{name}");
        assert_eq!(serde_json::json!(difference), difference.name());
    }
}

#[test]
fn a_finding_that_was_stored_with_a_row_keeps_its_meaning() {
    let read = |code: &str, row: Option<u8>| {
        let message = serde_json::json!({"zh": "", "en": ""});
        let stored =
            serde_json::json!({"code": code, "message": message, "loc": null, "row": row, "hypothetical": true});
        serde_json::from_value::<mode_engine::Finding>(stored).unwrap().difference
    };
    assert_eq!(read("tools-run-twice", Some(14)), Some(Difference::ToolsTwice));
    assert_eq!(read("result-dropped", Some(14)), Some(Difference::ToolResults));
    assert_eq!(read("result-dropped", Some(13)), Some(Difference::ApiStatus));
    assert_eq!(read("login-page", None), None);
    for row in 1..=18 {
        assert_eq!(read("wrapped-json", Some(row)).and_then(Difference::row), Some(row));
    }
}

#[tokio::test]
async fn findings_past_the_limit_are_said_to_be_left_out() {
    for (count, notices) in [(50, 0), (70, 1)] {
        let text: String = (0..count).map(|number| format!("user@host{number}.example ")).collect();
        let record = Bench::new(EmpScriptAi, &step(&format!("<prompt name=\"p\">{text}</prompt>"))).turn(&["ok"]).await;
        let with_code = |code| record.findings().filter(|(_, finding)| finding.code == code).count();
        assert_eq!((with_code("eaten-placeholder"), with_code(mode_engine::MORE_FINDINGS)), (50, notices));
    }
}

#[tokio::test]
async fn a_long_history_sums_up_the_oldest_of_what_it_left_out() {
    let step = step(r#"<prompt name="p" role="system">Be brief.</prompt>"#);
    let mut bench = Bench::of_modes(Reference, &format!("<mode name=\"m\" maxHistoryMessages=\"2\">{step}</mode>"));
    for _ in 0..16 {
        bench.turn(&["ok"]).await;
    }
    let record = bench.turn(&["ok"]).await;
    let request = record.events.iter().rfind(|event| event.model_request().is_some()).unwrap();
    let mode_engine::Detail::Effect { dropped, .. } = &request.detail else { panic!() };
    assert_eq!(dropped.len(), 11);
    // Each turn adds its prompt, a message and a reply. Of those 48, two are sent and ten are listed.
    assert!(dropped[0].reason.en.contains("36 in all"), "{}", dropped[0].reason.en);
}
