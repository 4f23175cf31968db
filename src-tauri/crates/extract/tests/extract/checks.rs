use mode_extract::{CheckKind, CheckResult, CheckStatus, Checks, DataSet, Evidence, TagTree};
use serde_json::json;

const SOUND: &str = "共 2 天，门票 101 元，[1]。<gn>江南</gn>\
    <day><rq>1</rq><enj><id>101</id><num>2</num><id>205</id><num>2</num></enj><sersday>101,205</sersday></day>\
    <day><rq>2</rq><enj>休息</enj></day><prices>9</prices> 祝愉快";

fn evidence() -> Evidence {
    let services = json!({"RST": true, "rows": [{"SER_ID": 101, "PRICE": 999}, {"SER_ID": "205", "NAME": "午餐"}]});
    Evidence { data: vec![DataSet::from_json("Services", &services)], params: [("Days".into(), "2".into())].into() }
}

fn run(reply: &str, evidence: &Evidence) -> Vec<CheckResult> {
    let checks: Checks = toml::from_str(
        r#"
        required = ["gn"]
        each = { day = ["rq"] }
        known = [{ select = "id", source = "services" }]
        pairs = [{ tags = ["id", "num"], within = "day" }]
        counts = [{ select = "day", param = "days" }]
        contained = [{ values = "sersday", in = "enj id", within = "day" }]
        no_leaks = true
        closing = "prices"
        "#,
    )
    .unwrap();
    checks.run(&TagTree::parse(reply).unwrap(), evidence).unwrap()
}

/// Spoils the sound reply, and expects these failures at these places.
#[track_caller]
fn spoil(from: &str, to: &str, expected: &[(CheckKind, &str)]) {
    let reply = SOUND.replacen(from, to, 1);
    let results = run(&reply, &evidence());
    let marks = results.iter().flat_map(|result| result.marks.iter().map(move |mark| (result.kind, mark)));
    let failures = marks.filter(|(_, mark)| mark.status == CheckStatus::Failed);
    assert_eq!(failures.map(|(kind, mark)| (kind, &reply[mark.span.range()])).collect::<Vec<_>>(), expected);
}

#[test]
fn a_sound_reply_passes_and_its_ids_lead_to_rows() {
    let results = run(SOUND, &evidence());
    assert!(results.iter().all(|result| result.status == CheckStatus::Passed), "{results:#?}");
    let row = results[2].marks[1].row.as_ref().unwrap();
    assert_eq!((row.source.as_str(), row.column.as_str(), row.values[1].1.as_str()), ("Services", "SER_ID", "午餐"));
}

#[test]
fn without_a_run_what_needs_one_is_skipped_not_passed() {
    let results = run(SOUND, &Evidence::default());
    let skipped = results.iter().filter(|result| result.status == CheckStatus::Skipped).map(|result| result.kind);
    assert_eq!(skipped.collect::<Vec<_>>(), [CheckKind::Known, CheckKind::Count]);
}

#[test]
fn each_failure_marks_its_place() {
    use CheckKind::*;
    spoil("江南", " ", &[(Required, "<gn> </gn>")]);
    spoil("<rq>2</rq>", "", &[(Required, "<day>")]);
    spoil("休息", "<id>999</id><num>1</num>", &[(Known, "<id>999</id>")]);
    spoil("<num>2</num>", "", &[(Pairs, "<id>101</id>")]);
    spoil("<num>2</num><id>205</id>", "<id>205</id><num>2</num>", &[(Pairs, "<id>101</id>"), (Pairs, "<num>2</num>")]);
    spoil("<prices>", "<day><rq>3</rq></day><prices>", &[(Count, "<day><rq>3</rq></day>")]);
    spoil("101,205", "101，307", &[(Contained, "307")]);
    spoil(
        "101,205",
        "<id>101</id><num>2</num><id>205</id><num>2</num>",
        &[(Contained, "<num>2</num>"), (Contained, "<num>2</num>")],
    );
    spoil("祝愉快", "午餐（205），ID: 7 {\"a\": 1}", &[(Leaks, "205"), (Leaks, "7"), (Leaks, "{\"a\": 1}")]);
    spoil("</prices> 祝愉快", "", &[(Closing, "<prices>9")]);
    spoil("祝愉快", "<note>x</note>", &[(Closing, "<note>x</note>")]);
}

fn suggested(reply: &str, evidence: &Evidence) -> Checks {
    Checks::suggest(&TagTree::parse(reply).unwrap(), evidence)
}

#[test]
fn checks_are_suggested_from_the_form_of_a_reply() {
    let expected = r#"
        required = ["gn", "day", "prices"]
        each = { day = ["rq", "enj", "sersday"] }
        known = [{ select = "id" }]
        pairs = [{ tags = ["id", "num"] }]
        counts = [{ select = "day", param = "Days" }]
        no_leaks = true
        closing = "prices"
    "#;
    assert_eq!(suggested(SOUND, &evidence()), toml::from_str(expected).unwrap());
}

const TRIP: &str = "<gn>江南</gn>\
    <day><rq>2027-04-30</rq><enj><id>101</id><num>2</num></enj><enj><id>205</id><num>3</num></enj></day>\
    <day><rq>2027年5月1日</rq><enj><id>205</id><num>4</num></enj></day><prices>9</prices>";

#[test]
fn checks_made_from_a_bad_reply_show_what_is_wrong_with_it() {
    let failures = |reply: &str| {
        let results = suggested(reply, &evidence()).run(&TagTree::parse(reply).unwrap(), &evidence()).unwrap();
        let marks = results.into_iter().flat_map(|result| result.marks);
        marks.filter(|mark| mark.status != CheckStatus::Passed).map(|mark| mark.message.en).collect::<Vec<_>>()
    };
    assert_eq!(failures(TRIP), [""; 0]);
    let second_day = &TRIP[TRIP.rfind("<day>").unwrap()..TRIP.find("<prices>").unwrap()];
    for (from, to, failure) in [
        ("101", "10077", "10077 is not in the run's data"),
        ("5月1日", "5月2日", "2027-05-01 is missing: 2027-05-02 stands in its place"),
        (second_day, "", "Expected 2 day, found 1"),
        ("<rq>2027-04-30</rq>", "", "rq is missing"),
        ("<num>2</num>", "", "id \"101\" has no num to go with it"),
        ("江南", "", "gn is empty"),
        ("<prices>", "ID: 7<prices>", "7"),
        ("</prices>", "", "prices is never closed"),
    ] {
        let found = failures(&TRIP.replacen(from, to, 1));
        assert!(matches!(&found[..], [only] if only.contains(failure)), "{failure}: {found:?}");
    }
}

#[test]
fn ids_are_checked_even_before_there_is_data_and_unrelated_dates_are_not_a_run() {
    assert_eq!(suggested(TRIP, &Evidence::default()).known.len(), 1);
    let orders = "<order><date>2027-01-05</date></order><order><date>2027-03-09</date></order><end/>";
    let checks = suggested(orders, &Evidence::default());
    assert_eq!((checks.consecutive, checks.required), (vec![], vec!["order".to_owned()]));
}
