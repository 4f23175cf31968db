//! Hover, definition, references, rename, the outline and colouring.

use crate::support::{Fixture, SAMPLE};
use mode_analysis::{CurrentValue, Hover, Language, OutlineItem, PlaceholderState, apply, tool_mentions};
use mode_syntax::{Msg, ProfileId};

fn hover(part: &str) -> Hover {
    let fixture = Fixture::at(part);
    let lookup =
        |mode: &str, name: &str| Some(CurrentValue { value: format!("{mode}/{name}"), origin: Msg::verbatim("here") });
    fixture.analysis().hover(fixture.cursor, &lookup).unwrap()
}

fn facts(hover: &Hover) -> String {
    hover.facts.iter().map(|(name, value)| format!("{}={};", name.en, value.en)).collect()
}

#[test]
fn hover_explains_markup_references_and_placeholders() {
    assert_eq!(facts(&hover("tempera|ture")), "Takes=0 to 2;Default=1;");
    assert!(hover("<com|mon>").text.en.contains("every mode of the file"));
    assert_ne!(hover(" act|ion=").text, hover("<act|ion name").text);
    let query = hover("sqlRef=\"ho|tels");
    assert_eq!((query.title.as_str(), query.text.zh.as_str()), ("<sql> hotels", "可订的酒店"));
    assert_eq!(
        query.code.unwrap().text,
        "select top 20 NAME, STARS from HOTEL\nwhere CITY = @city and BEDS >= @people.int"
    );
    assert_eq!(facts(&hover("@peo|ple.int")), "Value=trip/people;From=here;des=人数;type=int;default=2;");
    assert!(hover("@ai|_id").text.en.contains("AI_CHAT"));
}

#[test]
fn hover_gives_no_value_for_a_placeholder_that_is_not_replaced() {
    let fixture = Fixture::edited("Never guess.", "@mo|de");
    let lookup = |_: &str, _: &str| Some(CurrentValue { value: "facts".into(), origin: Msg::default() });
    let hover = fixture.analysis().hover(fixture.cursor, &lookup).unwrap();
    assert!(hover.facts.is_empty() && hover.text.en.contains("sent as written"));
}

#[test]
fn definition_leads_to_the_declaration() {
    for (part, declaration) in [
        ("actionSqlRef=\"last|Reply", "<sql name=\"lastReply"),
        ("api=\"Wea|ther", "<api name=\"weather"),
        ("people, ci|ty", "<paramCheck name=\"city"),
        ("city=@ci|ty", "<paramCheck name=\"city"),
        ("- a|sk(", "<tool name=\"ask"),
        ("<route>fa|cts", "<mode name=\"facts"),
    ] {
        let fixture = Fixture::at(part);
        let place = fixture.analysis().definition(fixture.cursor).unwrap();
        assert!(SAMPLE[..place.span.end as usize].ends_with(declaration), "{part}");
    }
    let prose = Fixture::at("If the wea|ther");
    assert_eq!(prose.analysis().definition(prose.cursor), None);
}

/// The sample after a rename, which must still be correct.
#[track_caller]
fn renamed(fixture: Fixture, name: &str) -> String {
    let text = apply(fixture.text(), &fixture.analysis().rename(fixture.cursor, name).unwrap()[0].edits);
    assert_eq!(Fixture::verbatim(&text).problems(), [""; 0]);
    text
}

#[test]
fn a_tool_is_renamed_across_common_and_in_prompts_but_not_in_prose() {
    let mut expected = SAMPLE.replace("api=\"Weather", "api=\"sky");
    for name in ["`weather`", "\"weather\"", "weather("] {
        expected = expected.replace(name, &name.replace("weather", "sky"));
    }
    assert!(expected.contains("If the weather is") && expected.contains("/weather\""));
    assert_eq!(renamed(Fixture::at("api=\"Wea|ther"), "sky"), expected);
}

#[test]
fn a_word_in_a_prompt_is_sure_only_where_it_is_written_as_a_tools_name() {
    let certainty = |text, name| tool_mentions(text, name).map(|found| found.is_sure).collect::<Vec<_>>();
    for text in ["请使用 weather 查询", "{\"tool\": \"weather\"}", "- weather: sky", "1.weather(city)", "Call weather."]
    {
        assert_eq!(certainty(text, "weather"), [true], "{text}");
    }
    for text in ["{\"topic\": \"weather\"}", "https://a.example/?t=\"weather\"", "bad weather", "tool weather.jsp"] {
        assert_eq!(certainty(text, "weather"), [false], "{text}");
    }
    assert_eq!(certainty("getSky, /api/getSky, <getSky>, getSkyline", "getSky"), [true, false, false]);
}

#[test]
fn a_parameter_is_renamed_in_gates_and_placeholders() {
    let expected = SAMPLE.replace("@city", "@town").replace(", city\"", ", town\"").replace("\"city\"", "\"town\"");
    assert_eq!(renamed(Fixture::at("= @ci|ty"), "town"), expected);
    assert_eq!(renamed(Fixture::at("\"|people, "), "heads"), SAMPLE.replace("people", "heads"));
}

#[test]
fn a_modes_own_declaration_keeps_its_references_from_commons() {
    let own = "<sql name=\"lastReply\">select 1 as full_text</sql><sql name=\"hotels\"";
    let mut fixture = Fixture::edited("<sql name=\"hotels\"", own);
    fixture.cursor = fixture.text().rfind("lastReply").unwrap();
    assert_eq!(renamed(fixture, "other").matches("lastReply").count(), 2);
}

#[test]
fn a_mode_is_renamed_across_files() {
    let fixture = Fixture::at("<route>fa|cts")
        .beside("b.xml", r#"<routerMode name="r" default="FACTS"><route>x</route></routerMode>"#);
    let files = fixture.analysis().rename(fixture.cursor, "guide").unwrap();
    assert_eq!(
        files.iter().map(|file| (&*file.file, file.edits.len())).collect::<Vec<_>>(),
        [("a.xml", 3), ("b.xml", 1)]
    );
}

#[test]
fn a_rename_that_would_break_something_is_refused() {
    for (part, name, code) in [
        ("sqlRef=\"ho|tels", "LASTREPLY", "name-taken"),
        ("<api name=\"wea|ther", "ask", "name-taken"),
        ("<route>fa|cts", "desk", "name-taken"),
        ("name=\"ex|port", "plan", "name-taken"),
        ("sqlRef=\"ho|tels", "a\"b", "bad-name"),
        ("= @ci|ty", "城市", "bad-name"),
        ("= @ci|ty", "request_id", "bad-name"),
        ("@request|_id", "x", "not-renamable"),
        ("Never| guess", "x", "not-renamable"),
    ] {
        let fixture = Fixture::at(part);
        assert_eq!(fixture.analysis().rename(fixture.cursor, name).unwrap_err().code, code, "{part}");
    }
}

fn names(items: &[OutlineItem]) -> String {
    let name = |item: &OutlineItem| {
        if item.children.is_empty() { item.name.clone() } else { format!("{}({})", item.name, names(&item.children)) }
    };
    items.iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_outline_is_the_same_with_an_end_tag_missing() {
    let expected = "desk(trip facts) trip(plan(role tools hotels note) export ask hotels save people city welcome complete) \
        facts(reply(role now)) common(weather lastReply)";
    for end in ["<!-- Plans a journey. -->", "</prompt>", "</step>", "</mode>"] {
        assert_eq!(names(&Fixture::edited(end, "").analysis().outline()), expected, "{end}");
    }
}

#[test]
fn folds_hide_what_is_between_tags() {
    let fixture = Fixture::verbatim("<modes>\n<!-- a\nb --><mode></mode>\n</modes>");
    let hidden: Vec<_> = fixture.analysis().folds().iter().map(|span| &fixture.text()[span.range()]).collect();
    assert_eq!(hidden, ["\n<!-- a\nb --><mode></mode>\n", " a\nb "]);
}

#[test]
fn embedded_languages_are_found() {
    let regions = Fixture::new(SAMPLE).analysis().regions();
    let of = |language| {
        regions
            .iter()
            .filter(move |region| region.language == language)
            .map(|region| SAMPLE[region.span.range()].trim())
    };
    assert_eq!(
        of(Language::Json).collect::<Vec<_>>(),
        [r#"[{"tool": "weather", "args": {"day": "…"}}]"#, r#"[{"tool": "none"}]"#]
    );
    assert_eq!(of(Language::Sql).map(|sql| &sql[..9]).collect::<Vec<_>>(), ["select to", "@fullText", "select to"]);
    assert_eq!(of(Language::Html).map(|html| &html[..2]).collect::<Vec<_>>(), ["<d", "<a"]);
}

#[test]
fn placeholders_are_coloured_as_the_profile_reads_them() {
    use PlaceholderState::*;
    let piece = r#"<step name="s"><prompts><prompt>@EWA.DATE.DAY日 @city a@b.cn</prompt></prompts></step>
        <apis><api url="/?a=@CITY&amp;b=@text"><body>@city</body></api></apis><paramChecks><paramCheck name="city"/></paramChecks>"#;
    let marks = |profile| {
        let fixture = Fixture::new(piece).under(profile);
        let marks = fixture.analysis().placeholders();
        marks
            .iter()
            .map(|mark| (fixture.text()[mark.span.range()].to_owned(), mark.state))
            .unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let (written, states) = marks(ProfileId::Reference);
    assert_eq!(
        (written.concat().as_str(), &states[..]),
        ("@EWA.DATE.DAY@city@CITY@text@city", &[Builtin, Literal, Unsupplied, Builtin, Supplied][..])
    );
    let (written, states) = marks(ProfileId::EmpScriptAi);
    assert_eq!(written.concat(), "@EWA.DATE.DAY日@city@b.cn@CITY@text@city");
    assert_eq!(states, [Unsupplied, Supplied, Unsupplied, Supplied, Unsupplied, Literal]);
}
