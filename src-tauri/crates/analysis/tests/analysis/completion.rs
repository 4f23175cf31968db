use crate::support::Fixture;
use mode_syntax::ProfileId;

/// What would be replaced, and the labels.
fn offered(fixture: &Fixture) -> (&str, String) {
    let Some(found) = fixture.analysis().completions(fixture.cursor) else { return ("", String::new()) };
    (
        &fixture.text()[found.span.range()],
        found.items.iter().map(|item| item.label.as_str()).collect::<Vec<_>>().join(" "),
    )
}

#[track_caller]
fn offers(part: &str, typed: &str, replaced: &str, labels: &str) {
    assert_eq!(offered(&Fixture::edited(part, typed)), (replaced, labels.into()));
}

#[track_caller]
fn writes(part: &str, typed: &str, label: &str, text: &str) {
    let fixture = Fixture::edited(part, typed);
    let items = fixture.analysis().completions(fixture.cursor).unwrap().items;
    assert_eq!(items.iter().find(|item| item.label == label).unwrap().plain_text(), text);
}

#[test]
fn elements_that_may_stand_here() {
    offers("<tools>", "<|\n<tools>", "", "step apis");
    offers("<tools>", "<ap|\n<tools>", "ap", "step apis");
    offers("<tools>", "|\n<tools>", "", "step apis");
    offers("</prompts>", "<|</prompts>", "", "prompt");
    offers("<form>", "<h|<form>", "h", "headers body");
    offers("<common>", "<|\n<common>", "", "mode routerMode mode: chat mode: data mode: tools mode: tags mode: json");
    offers("Never guess.", "<|", "", "CDATA");
    assert_eq!(offered(&Fixture::verbatim("")).1, "modes");
    writes("</prompts>", "<pr|</prompts>", "prompt", "prompt name=\"\" role=\"user\"><![CDATA[]]></prompt>");
    writes("</prompts>", "|</prompts>", "prompt", "<prompt name=\"\" role=\"user\"><![CDATA[]]></prompt>");
    writes("<action name", "<act| name", "action", "action");
}

#[test]
fn the_end_tag_of_the_open_element() {
    writes("one line.</prompt>", "one line.</|", "prompt", "prompt>");
    writes("</tools>", "</to|", "tools", "tools>");
    writes("</tools>", "</|>", "tools", "tools");
}

#[test]
fn attributes_that_are_not_yet_given() {
    offers("class=\"demo.Save\"", "|", "", "description class aiProvider aiModel");
    offers("class=\"demo.Save\"/>", "class=\"demo.Save\" ai|", "ai", "description aiProvider aiModel");
    offers("class=\"demo.Save\"/>", "class=\"demo.Save\"  |", "", "description aiProvider aiModel");
    offers("class=\"demo.Save\"", "class=\"demo.Save\"|", "", "");
    writes("class=\"demo.Save\"", "cl|", "class", "class=\"\"");
    writes("class=\"demo.Save\"", "cl|=\"x\"", "class", "class");
}

#[test]
fn both_spellings_of_an_attribute_until_one_is_given() {
    let spellings = |part, typed| {
        let (_, labels) = offered(&Fixture::edited(part, typed));
        let wanted = ["api", "tool", "apisCheck", "toolsCheck"];
        labels.split(' ').filter(|label| wanted.contains(label)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(spellings("name=\"note\"", "name=\"note\" tool|"), "tool api apisCheck toolsCheck");
    assert_eq!(spellings("apisCheck=\"true\"", "apisCheck=\"true\" |"), "tool api");
}

#[test]
fn values_and_references() {
    offers("stream=\"false\"", "stream=\"f|a\"", "fa", "true false");
    offers("method=\"post\"", "method=\"|\"", "", "get post put delete patch");
    offers("sqlRef=\"hotels\"", "sqlRef=\"|\"", "", "hotels lastReply");
    offers("actionSqlRef=\"lastReply\"/>", "actionSqlRef=\"la|", "la", "hotels lastReply");
    offers("api=\"Weather\"", "api=\"|\"", "", "weather");
    offers("people, city", "people, |", "", "city");
    offers("people, city", "peo|ple, city", "people", "people");
    offers("\"STARS\"", "\"|\"", "", "NAME STARS");
    offers("useMode=\"facts\"", "useMode=\"|\"", "", "trip facts");
    offers("<route>facts", "<route>fa|", "fa", "trip facts");
    offers("- ask(", "- a|(", "a", "ask weather");
    offers("des=\"城市\"", "default=\"|\"", "", "OSL HGH");
    offers("description=\"资料\"", "description=\"a |\"", "", "");
    offers("Never guess.", "Never |", "", "");
}

#[test]
fn placeholders_that_work_where_the_cursor_is() {
    let mut in_sql = Fixture::edited("= @city", "= @c|");
    in_sql.settings.parameters.push("camp_id".into());
    let (replaced, labels) = offered(&in_sql);
    assert_eq!(replaced, "c");
    assert!(labels.starts_with("people city camp_id request_id ") && !labels.contains("fullText"), "{labels}");
    let in_prompt = || Fixture::edited("@EWA.DATE.STR", "@EWA.DA|");
    assert_eq!(offered(&in_prompt()).0, "EWA.DA");
    assert!(offered(&in_prompt()).1.starts_with("EWA.DATE.YEAR "));
    assert!(offered(&in_prompt().under(ProfileId::EmpScriptAi)).1.starts_with("people "));
    assert!(offered(&Fixture::edited("@fullText", "@|")).1.contains("fullText"));
    assert!(offered(&Fixture::edited("value=\"@prompt\"", "value=\"@|\"")).1.starts_with("city day "));
    offers("Never guess.", "help@|", "", "");
}

#[test]
fn rule_names_in_an_allowing_comment() {
    let fixture = Fixture::edited("Plans a journey.", "studio: allow empty-step, missing-r|");
    let (replaced, labels) = offered(&fixture);
    assert!(replaced == "missing-r" && labels.contains(" missing-role "));
    offers("Plans a journey.", "Plans |", "", "");
}

#[test]
fn tables_and_columns_in_a_query() {
    for (query, replaced, labels) in [
        ("select * from |", "", "CITY"),
        ("<![CDATA[\n  select * from CITY c where c.|\n]]>", "", "CITY_ID CITY_NAME"),
        ("select 1 from CITY where 1 &lt; CI|TY_", "CITY_", "CITY_ID CITY_NAME"),
    ] {
        let mut fixture = Fixture::new(&format!("<sql name=\"q\">{}</sql>", query.replace('|', "")));
        let typed = query.split('|').next().unwrap();
        fixture.cursor = fixture.text().find(typed).unwrap() + typed.len();
        assert_eq!(offered(&fixture), (replaced, labels.into()), "{query}");
    }
}
