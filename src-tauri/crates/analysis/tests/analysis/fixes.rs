//! Fixes mend what they are for, settle, add no syntax error, and touch nothing else.

use crate::support::{Fixture, SAMPLE, seeded};
use mode_analysis::{Rule, apply, fix_all};
use mode_syntax::{Document, ProfileId};
use proptest::prelude::*;

/// Every offered fix is well made, and the safe ones settle.
#[track_caller]
fn check_fixes(fixture: &Fixture) {
    let errors = fixture.file().document.errors().len();
    for found in fixture.analysis().diagnostics() {
        for fix in &found.fixes {
            assert!(fix.edits.is_sorted_by(|a, b| a.span.end <= b.span.start), "{fix:?}");
            let after = Document::parse(apply(fixture.text(), &fix.edits));
            // In a broken file a guess may be wrong.
            assert!(after.errors().len() <= errors || errors > 0 && !fix.safe, "{found:?}\n{}", after.text());
        }
    }
    let fixed = fixture.retyped(fixture.fixed());
    assert_eq!(fix_all(fixed.file(), &fixed.project, &fixed.settings), [], "{}", fixed.text());
    assert!(fixed.file().document.errors().len() <= errors, "{}", fixed.text());
}

#[test]
fn each_fix_of_each_example_mends_it() {
    for rule in Rule::all() {
        let fixture = Fixture::new(rule.bad);
        check_fixes(&fixture);
        let found = fixture.found(rule.name);
        // An empty description is only a place to type one.
        for fix in found[0].fixes.iter().filter(|_| rule.name != "missing-description") {
            let after = Fixture::new(&apply(fixture.text(), &fix.edits));
            assert!(after.found(rule.name).len() < found.len(), "{}: {}", rule.name, after.text());
        }
    }
}

#[track_caller]
fn becomes(part: &str, slip: &str, mended: &str) {
    assert_eq!(Fixture::edited(part, slip).fixed(), SAMPLE.replacen(part, mended, 1));
}

#[track_caller]
fn is_undone(part: &str, slip: &str) {
    becomes(part, slip, part);
}

#[test]
fn safe_fixes_undo_common_slips() {
    is_undone("&amp;day", "&day");
    is_undone("3 &lt; days &amp; n", "3 < days & n");
    is_undone("<?xml", "\n  <?xml");
    is_undone("sqlRef=\"hotels\" dataType", "sqlref=\"hotels\"dataType");
    is_undone("name=\"export\" stream=\"false\"", "name=“export” stream=\"no\"");
    is_undone("temperature=\"0.7\"", "temperature=\"０。７\"");
    is_undone("people, city", "people， city");
    is_undone("</paramChecks>", "</paramCheks>");
    is_undone("= @city", "= N'@city'");
    is_undone("@EWA.DATE.STR", "@ewa.date.str");
    is_undone("value=\"@prompt\"", "value=\"@ text\"");
    becomes("Fewer than", "Fewer&nbsp;than", "Fewer&#160;than");
    becomes("prefix=\"酒店：\"", "prefix=\"<![CDATA[<a>&]]>\"", "prefix=\"&lt;a>&amp;\"");
}

#[test]
fn markup_becomes_text() {
    for (written, read) in
        [("Use <day>, <rq> and </x>.", "Use <day>, <rq> and </x>."), ("a &amp; <b>c</b> < d", "a & <b>c</b> < d")]
    {
        let document =
            Document::parse(Fixture::new(&format!("<prompt name=\"p\" role=\"user\">{written}</prompt>")).fixed());
        assert_eq!(document.errors(), []);
        assert_eq!(document.elements().last().unwrap().text().as_str(), read);
    }
}

#[test]
fn a_guess_is_offered_but_not_applied() {
    let fixture = Fixture::edited("sqlRef=\"hotels\"", "sqlRef=\"hotls\"");
    assert_eq!(fixture.fixed(), fixture.text());
    let found = fixture.found("undeclared-reference").remove(0);
    assert!(found.message.en.ends_with("Did you mean hotels?"));
    assert_eq!(apply(fixture.text(), &found.fixes[0].edits), SAMPLE);
    let declared = "]]></sql>\n            <sql name=\"hotls\"><![CDATA[]]></sql>\n        </sqls>";
    assert!(apply(fixture.text(), &found.fixes[1].edits).contains(declared));
}

#[test]
fn edits_of_several_rounds_stay_small() {
    let fixture = Fixture::edited("stream=\"false\" action", "Stream=no action");
    let edits = fix_all(fixture.file(), &fixture.project, &fixture.settings);
    let changes: Vec<_> = edits.iter().map(|edit| (&fixture.text()[edit.span.range()], edit.text.as_str())).collect();
    assert_eq!(changes, [("Stream", "stream"), ("no", "\"false\"")]);
}

const SLIPS: &[&str] = &[
    "",
    "&",
    "<",
    ">",
    "\"",
    "'",
    " ",
    "@",
    "@ ",
    "x",
    "中",
    "&nbsp;",
    "<b>",
    "</b>",
    "<b>c</b>",
    "]]>",
    "<!--",
    "\u{3000}",
    "=",
    " Role=\"x\"",
    " name=\"n\"",
    "<sqls/>",
    "<prompt/>",
    "<sql name=\"s\">'@a'</sql>",
    "/",
    "@text",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn fixes_hold_in_a_damaged_file(
        slips in prop::collection::vec((0..SAMPLE.len(), 0..3usize, prop::sample::select(SLIPS)), 1..4),
        profile in prop::sample::select(&ProfileId::ALL[..]),
    ) {
        let mut text = SAMPLE.to_owned();
        for (at, length, slip) in slips {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + length), slip);
        }
        check_fixes(&Fixture::verbatim(&text).under(profile));
    }
}
