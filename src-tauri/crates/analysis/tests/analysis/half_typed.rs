//! A file that is being typed gets one diagnostic for the unfinished place, and full help everywhere else.

use crate::support::{Fixture, SAMPLE, seeded};
use proptest::prelude::*;

/// Types `text` before `place`, a character at a time, in a sample that has one error of its own further down.
#[track_caller]
fn type_before(place: &str, text: &str, allowed: &[&str]) {
    for (length, _) in text.char_indices().skip(1) {
        let typed = SAMPLE
            .replacen(place, &format!("{}\n{place}", &text[..length]), 1)
            .replace("api=\"Weather\"", "api=\"Wether\"");
        let fixture = Fixture::verbatim(&typed);
        let mut problems = fixture.problems();
        assert_eq!(fixture.underlined("undeclared-reference"), ["Wether"], "{}", &text[..length]);
        problems.retain(|rule| *rule != "undeclared-reference" && !allowed.contains(rule));
        assert!(
            problems.iter().all(|&rule| rule == "malformed-xml") && problems.len() <= 2,
            "{}: {problems:?}",
            &text[..length]
        );
        let outline = fixture.analysis().outline();
        assert!(["desk", "trip", "facts", "common"].iter().all(|name| outline.iter().any(|item| item.name == *name)));
    }
}

#[test]
fn typing_an_element_sets_off_no_cascade() {
    type_before(
        "<prompt name=\"hotels\"",
        "<prompt name=\"new\" role=\"user\"><![CDATA[Use <b> & more]]></prompt>",
        &[],
    );
    type_before("<step name=\"export\"", "<step name=\"more\" action=\"save\" actionSqlRef=\"lastReply\"/>", &[]);
    type_before("<sql name=\"hotels\"", "<sql name=\"new\">select 1</sql>", &[]);
    type_before("<sqls>", "<apis><api name=\"new\" url=\"/a?b=1&amp;c=2\"/></apis>", &[]);
    type_before("<step name=\"plan\"", "<!-- a note -->", &[]);
    type_before("<!-- Plans", "<!-- a note -->", &[]);
    type_before("<mode name=\"facts\"", "<mode name=\"new\" description=\"d\"></mode>", &[]);
}

#[test]
fn a_missing_end_is_one_error() {
    for end in ["</prompts>", "</step>", "</sql>", "</sqls>", "</mode>", "</modes>", "</prompt>", "</ui>", "</form>"] {
        assert_eq!(Fixture::edited(end, "").problems(), ["malformed-xml"], "{end}");
    }
    for (part, slip) in
        [("</mode>", "<mode>"), ("<common>", "common>"), ("<paramChecks>", "paramChecks>"), ("PDF</a>]]>", "PDF</a>]>")]
    {
        assert_eq!(Fixture::edited(part, slip).problems(), ["malformed-xml"], "{slip}");
    }
    assert_eq!(Fixture::edited("]]></sql>", "</sql>").problems(), ["malformed-xml"]);
    assert_eq!(Fixture::edited("useMode=\"facts\"/>", "useMode=\"facts\">").problems(), ["malformed-xml"]);
    assert_eq!(Fixture::edited("]]></prompt>", "</prompt>").problems(), ["unclosed-cdata"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_request_is_answered_anywhere_in_a_cut_file(cut in 0..SAMPLE.len(), length in 0..4000usize, back in 0..12usize) {
        let (start, end) = (SAMPLE.floor_char_boundary(cut), SAMPLE.floor_char_boundary(cut + length * length / 4000));
        let fixture = Fixture::verbatim(&format!("{}{}", &SAMPLE[..start], &SAMPLE[end..]));
        let (analysis, text) = (fixture.analysis(), fixture.text());
        let offset = text.floor_char_boundary(start.saturating_sub(back));
        let mut spans = analysis.folds();
        spans.extend(analysis.diagnostics().iter().map(|found| found.span));
        spans.extend(analysis.completions(offset).inspect(|found| assert!(found.span.touches(offset))).map(|found| found.span));
        spans.extend(analysis.hover(offset, &|_, _| None).map(|hover| hover.span));
        spans.extend(analysis.references(offset).iter().map(|place| place.span));
        spans.extend(analysis.regions().iter().map(|region| region.span));
        spans.extend(analysis.placeholders().iter().map(|mark| mark.span));
        spans.extend(analysis.outline().iter().map(|item| item.name_span));
        prop_assert!(spans.iter().all(|span| text.get(span.range()).is_some()));
    }
}
