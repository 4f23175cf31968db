//! Good files are damaged in every single way. Following the first offered fix must mend each, and lose nothing.

use crate::support::{Fixture, SAMPLE};
use mode_analysis::apply;
use mode_syntax::{Document, Element, Span, Tag};

/// Small, so that every character of it can be damaged in every way.
const SMALL: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<modes>
<!-- 导购 -->
<mode name="m" description="A shop">
<step name="s">
<prompts>
<prompt name="a"><![CDATA[Use <b> & say.]]></prompt>
<prompt name="b" sqlRef="q"/>
<prompt name="c">是 &amp; no</prompt>
</prompts>
</step>
<sqls>
<sql name="q"><![CDATA[select 1]]></sql>
</sqls>
</mode>
</modes>
"#;

/// Follows the first fix of the first error in the markup, for as long as there is one.
fn mended(damaged: &str) -> String {
    let mut text = damaged.to_owned();
    for _ in 0..4 {
        let found = Fixture::verbatim(&text).analysis().diagnostics();
        let first = |rule| found.iter().find(|found| found.rule == rule);
        let broken = first("malformed-xml").or(first("unclosed-cdata"));
        let Some(fix) = broken.and_then(|found| found.fixes.first()) else { break };
        text = apply(&text, &fix.edits);
    }
    text
}

/// Each element with its parent, its attributes and its text.
fn reading(document: &Document) -> Vec<(Tag, Option<usize>, String)> {
    let read = |element: Element<'_>| {
        let attributes = element.attributes().map(|attribute| format!("{}={};", attribute.name(), attribute.value()));
        let content = attributes.collect::<String>() + element.text().as_str();
        (element.tag(), element.parent().map(Element::index), content)
    };
    document.elements().map(read).collect()
}

/// `slack` is the characters by which texts and values may differ: a stray one may be kept as text.
#[track_caller]
fn assert_all_mended(good: &str, damaged: impl IntoIterator<Item = (Span, String)>, slack: usize) {
    let wanted = reading(&Document::parse(good));
    let (mut tried, mut failures) = (0, Vec::new());
    for (span, slip) in damaged {
        let mut text = good.to_owned();
        text.replace_range(span.range(), &slip);
        let is_swallowing = || text.matches("]]>").count() < good.matches("]]>").count();
        if Document::parse(text.as_str()).errors().is_empty() && !is_swallowing() {
            continue;
        }
        tried += 1;
        let after = Document::parse(mended(&text));
        let found = reading(&after);
        let is_same_tree = found.iter().map(|it| (it.0, it.1)).eq(wanted.iter().map(|it| (it.0, it.1)));
        let distance: usize = found.iter().zip(&wanted).map(|(a, b)| strsim::levenshtein(&a.2, &b.2)).sum();
        if !after.errors().is_empty() || !is_same_tree || distance > slack {
            let line = good[..span.start as usize].matches('\n').count();
            let shown = |text: &str| text.lines().nth(line).unwrap_or_default().trim().to_owned();
            failures.push(format!("{}  =>  {}", shown(&text), shown(after.text())));
        }
    }
    assert!(tried > 10 && failures.is_empty(), "{} of {tried}:\n{}", failures.len(), failures.join("\n"));
}

fn characters(text: &str) -> impl Iterator<Item = Span> {
    text.char_indices().map(|(at, character)| Span::new(at, at + character.len_utf8()))
}

#[test]
fn a_lost_character() {
    for good in [SMALL, SAMPLE] {
        // Nothing can tell whether `&t;` was `&lt;` or `&gt;`.
        let is_telling = |span: &Span| !good[span.start as usize..].starts_with("gt;");
        assert_all_mended(good, characters(good).filter(is_telling).map(|span| (span, String::new())), 0);
    }
}

#[test]
fn an_extra_character() {
    let extras = ["<", ">", "/", "\"", "=", "&", "]", " ", "x"];
    let at_each = |span: Span| extras.map(|extra| (Span::empty(span.start as usize), extra.to_owned()));
    assert_all_mended(SMALL, characters(SMALL).flat_map(at_each), 1);
}

#[test]
fn punctuation_typed_with_the_input_method_on() {
    let places_of = |part: &'static str| SMALL.match_indices(part).map(|(at, found)| Span::new(at, at + found.len()));
    let keys = [
        ("<", "《＜"),
        (">", "》＞"),
        ("/", "、／"),
        ("\"", "“”"),
        ("=", "＝"),
        ("!", "！"),
        ("[", "【"),
        ("]", "】"),
        (";", "；"),
    ];
    let mut damaged = Vec::new();
    for (narrow, wides) in keys {
        for span in places_of(narrow) {
            damaged.extend(wides.chars().map(|wide| (span, wide.to_string())));
        }
    }
    for (token, wide) in
        [("</prompt>", "《/prompt》"), ("</sqls>", "《、sqls》"), ("]]>", "】】》"), ("<step name", "《step name")]
    {
        damaged.extend(places_of(token).map(|span| (span, wide.to_owned())));
    }
    assert_all_mended(SMALL, damaged, 0);
}

#[test]
fn wide_punctuation_of_the_text_is_kept() {
    for (good, slip) in
        [("prefix=\"见“酒店”\"", "prefix=\"见“酒店”"), ("prefix=\"甲、乙《表》\"", "prefix=\"甲、乙《表》”")]
    {
        let with = |written| SAMPLE.replacen("prefix=\"酒店：\"", written, 1);
        assert_eq!(mended(&with(slip)), with(good));
    }
    let ending = |end| SAMPLE.replacen("facts]]>", end, 1);
    assert_eq!(mended(&ending("【facts】]>")), ending("【facts】]]>"));
}

#[test]
fn a_wrong_name_in_one_tag() {
    let document = Document::parse(SMALL);
    let mut damaged = Vec::new();
    for element in document.elements() {
        let Some(end_tag) = element.end_tag() else { continue };
        for name in ["modes", "mode", "step", "prompts", "prompt", "sqls", "sql", "tool", "other"] {
            damaged.push((element.tag_name_span(), name.to_owned()));
            damaged.push((end_tag, format!("</{name}>")));
        }
    }
    assert_all_mended(SMALL, damaged, 0);
}

#[test]
fn a_lost_end_tag_or_block_start() {
    let document = Document::parse(SAMPLE);
    let ends = document.elements().filter_map(Element::end_tag);
    let blocks = document.elements().filter(|it| it.attributes().next().is_none() && it.parent().is_some());
    assert_all_mended(SAMPLE, ends.chain(blocks.map(Element::start_tag)).map(|span| (span, String::new())), 0);
}

#[test]
fn every_error_of_one_slip_offers_the_same_repair() {
    for (part, slip) in [("]]></prompt>", "]]></prompts>"), ("<sqls>", "<sql>"), ("</step>", "</mode>")] {
        let fixture = Fixture::edited(part, slip);
        let found = fixture.found("malformed-xml");
        assert!(found.len() > 1, "{slip}");
        for fix in found.iter().map(|found| &found.fixes[0]) {
            assert_eq!(apply(fixture.text(), &fix.edits), SAMPLE, "{slip}");
        }
    }
}

#[test]
fn quotes_comparisons_and_section_ends_come_out_as_they_were_meant() {
    let with = |slip| SAMPLE.replacen("prefix=\"酒店：\"", slip, 1);
    assert_eq!(mended(&with("prefix=\"The \"VIP\" rows:\"")), with("prefix=\"The &quot;VIP&quot; rows:\""));
    let comparing = |sign| SAMPLE.replacen("AI_ID = @ai_id", &format!("AI_ID{sign}LAST and A = 'b'"), 1);
    assert_eq!(mended(&comparing("<")), comparing("&lt;"));
    for slip in ["facts]></prompt>", "facts]]</prompt>", "facts] ]></prompt>", "facts</prompt>"] {
        assert_eq!(mended(&SAMPLE.replacen("facts]]></prompt>", slip, 1)), SAMPLE, "{slip}");
    }
}

#[test]
fn a_mended_declaration_keeps_the_encoding() {
    let fixture = Fixture::new("<?xml version=\"1.0\"encoding=\"GBK\"?><modes><!-- 签证 --></modes>");
    let fixed = apply(fixture.text(), &fixture.found("malformed-xml")[0].fixes[0].edits);
    assert_eq!(fixed, "<?xml version=\"1.0\" encoding=\"GBK\"?><modes><!-- 签证 --></modes>");
}
