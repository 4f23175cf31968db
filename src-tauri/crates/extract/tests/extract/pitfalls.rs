use mode_extract::PitfallKind::{self, *};
use mode_extract::{SpecialTag, TagTree, check_balance, special_tag};

#[track_caller]
fn check(reply: &str, expected: &[(PitfallKind, &str)]) {
    let found = TagTree::parse(reply).unwrap().pitfalls();
    assert_eq!(found.iter().map(|pitfall| (pitfall.kind, &reply[pitfall.span.range()])).collect::<Vec<_>>(), expected);
}

#[test]
fn a_sound_reply_has_none() {
    check(
        "<think>a plan</think><day>a<br><id/><ul><li>x<li>y</ul> 1 < 2</day><prices><table><tr><td>1</table></prices>",
        &[],
    );
    check("<lead><address>Oslo</address></lead><summary>ok</summary>", &[]);
}

#[test]
fn an_unclosed_tag_names_what_it_swallowed() {
    check("<day n=1>a<day>b</day><prices>9</prices>", &[(Unclosed, "<day n=1>")]);
    check("<day><rq>1<enj>b</enj></day>", &[(Unclosed, "<rq>")]);
    let found = TagTree::parse("<day><rq>1<enj>b</enj></day>").unwrap().pitfalls();
    assert_eq!(found[0].message.en, "<rq> is never closed, and swallows the <enj> after it");
    check("<gn>trip<day>a</day><prices>9</prices>", &[(CutOff, "<gn>")]);
}

#[test]
fn crossed_and_stray_tags() {
    check("<day><enj>walk</day></enj>", &[(Crossed, "<enj>")]);
    check("<day>a</rq></day>", &[(StrayEnd, "</rq>")]);
}

#[test]
fn a_cut_off_reply_is_one_pitfall() {
    check("<day><rq>1</rq></day><day><rq>2026-12</r", &[(CutOff, "</r")]);
    check("<day><rq>1</rq></day><day><enj>walk to", &[(CutOff, "<enj>")]);
    check("<day><rq>1</rq> walk to", &[(CutOff, "<day>")]);
}

#[test]
fn names_that_html_treats_specially() {
    check(
        "<lead><source>web</source><title>CTO</title><td>1</td></lead>",
        &[(SpecialName, "<source>"), (SpecialName, "<title>"), (SpecialName, "<td>")],
    );
    assert_eq!(special_tag("Link"), Some(SpecialTag::Void));
    assert_eq!(special_tag("summary"), None);
}

#[test]
fn tags_in_reasoning() {
    check("<think>try <day>1</day></think><day>2</day>", &[(InReasoning, "<day>")]);
    check("try <id>1</id></think><id>2</id>", &[(InReasoning, "<id>")]);
}

#[test]
fn what_html_rearranges() {
    check("<p><day>one<div>two</div></day></p>", &[(Rearranged, "<day>")]);
    check("<day><div>one</day><prices>2</prices>", &[(Rearranged, "<day>"), (Unclosed, "<div>")]);
    check("<table><tr><td>1</td><num>5</num></tr></table>", &[(Rearranged, "<num>")]);
}

#[test]
fn what_only_looks_like_a_tag() {
    check("<day><城市>杭州</城市></day>", &[(NotATag, "</城市>")]);
    check("<day><enj>if x<y then rest</enj></day>", &[(Unclosed, "<enj>"), (NotATag, "<y then rest</enj>")]);
}

#[test]
fn a_snippet_is_checked_for_balance() {
    let html = "<div class=a><p>one<p>two<img src=x><span>open</div></b>";
    let found: Vec<_> = check_balance(html).iter().map(|pitfall| (pitfall.kind, &html[pitfall.span.range()])).collect();
    assert_eq!(found, [(Unclosed, "<span>"), (StrayEnd, "</b>")]);
}
