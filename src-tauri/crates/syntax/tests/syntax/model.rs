use mode_syntax::{Document, EnumOption, Names, ParamType, Tag, estimate_tokens, placeholders};

#[test]
fn text_nodes_are_trimmed_and_joined() {
    let document = Document::parse("<p> a &amp; <![CDATA[ b\n c ]]> d <i>lost</i> e<!-- x -->&#32;f&#10; </p>");
    assert_eq!(document.root().unwrap().text().as_str(), "a &b\n cdef");
}

#[test]
fn a_tool_replaces_an_api_and_a_mode_wins_over_common() {
    let document = Document::parse(
        r#"<modes><mode name="m"><apis><api name="a"/><api name="b"/></apis><tools><tool name="A"/></tools></mode>
        <common><tools><tool name="B"/><tool name="c"/></tools></common></modes>"#,
    );
    let mode = document.mode("m").unwrap();
    assert_eq!(mode.apis().iter().map(|api| api.name()).collect::<Vec<_>>(), ["b", "A", "c"]);
    assert_eq!((mode.api("a").unwrap().tag(), mode.api("B").unwrap().tag()), (Tag::Tool, Tag::Api));
}

#[test]
fn the_profiles_end_a_name_in_different_places() {
    let text = "@city出发 @EWA.DATE.STR1. @ewa.cp/x @@no @ no a@b.example";
    let names = |names| placeholders(text, names).map(|found| found.name).collect::<Vec<_>>();
    assert_eq!(names(Names::Exact), ["city", "EWA.DATE.STR1", "ewa.cp", "b"]);
    assert_eq!(names(Names::RunOn), ["city出发", "EWA.DATE.STR1.", "ewa.cp", "b.example"]);
}

#[test]
fn values_are_accepted_as_people_spell_them() {
    for date in ["2026-12-02", "2026/12/2", "2026年12月2日", "2026-12-02 08:00:00"] {
        assert_eq!(ParamType::Date.accept(date, &[]).as_deref(), Some("2026-12-02"));
    }
    for date in ["2026-02-30", "01/02/2026", "soon"] {
        assert_eq!(ParamType::Date.accept(date, &[]), None);
    }
    let options = [EnumOption { key: "FREE".into(), label: "自由行".into() }];
    assert_eq!(ParamType::Enum.accept("free", &options).as_deref(), Some("FREE"));
    assert_eq!(ParamType::Enum.accept("CRUISE", &options), None);
    assert_eq!(ParamType::Int.accept("3.5", &[]), None);
}

#[test]
fn tokens_are_estimated_by_script() {
    assert_eq!(estimate_tokens("山山山山 abcdefg"), 2 + 2 + 1);
}
