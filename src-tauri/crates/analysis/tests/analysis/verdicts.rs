//! The edges of particular rules: what they must underline, and what they must leave alone.

use crate::support::Fixture;
use mode_analysis::{ExtractedTags, Severity};
use mode_sql::Dialect;
use mode_syntax::ProfileId;

#[track_caller]
fn underlines(rule: &str, piece: &str, expected: &[&str]) {
    assert_eq!(Fixture::new(piece).underlined(rule), expected, "{piece}");
}

#[track_caller]
fn in_prompt(rule: &str, text: &str, expected: &[&str]) {
    underlines(rule, &format!("<prompt name=\"p\" role=\"user\"><![CDATA[{text}]]></prompt>"), expected);
}

#[test]
fn every_kind_of_reference_is_checked() {
    let piece = r#"<routerMode name="r" default="a"><route> b </route><route>M</route><reminder api="c">?</reminder></routerMode>
        <mode name="m"><step name="s" validateParams="d, known ,e" action="f" actionSqlRef="g" tool="h">
        <prompts><prompt sqlRef="i"/><prompt api="j"/><prompt action="k"/></prompts></step>
        <tools><tool name="t" useMode="l" postSubmitSqlRef="n" postSubmitApiRef="o"/></tools>
        <paramChecks><paramCheck name="KNOWN" sqlRef="p"/></paramChecks></mode>"#;
    assert_eq!(Fixture::new(piece).underlined("undeclared-reference").concat(), "abcdefghijklnop");
}

#[test]
fn references_reach_common_and_other_files_but_not_other_modes() {
    let piece = r#"<mode name="a"><tools><tool name="t" useMode="Far" postSubmitSqlRef="theirs" postSubmitApiRef="shared"/></tools></mode>
        <mode name="b"><sqls><sql name="theirs">select 1</sql></sqls></mode>
        <common><tools><tool name="shared" url="/" postSubmitSqlRef="theirs"/></tools></common>"#;
    assert_eq!(Fixture::new(piece).underlined("undeclared-reference"), ["Far", "theirs"]);
    let fixture = Fixture::new(piece).beside("b.xml", r#"<mode name="far"/>"#);
    assert_eq!(fixture.underlined("undeclared-reference"), ["theirs"]);
    assert_eq!(fixture.underlined("unused-declaration"), ["t"]);
}

#[test]
fn a_parameter_is_used_if_a_placeholder_reads_it() {
    let piece = r#"<mode name="m"><paramChecks><paramCheck name="a"/><paramCheck name="b"/><paramCheck name="c"/></paramChecks>
        <ui><welcome>@a</welcome></ui><step api="x"/></mode><common><apis><api name="x" url="/?b=@b&amp;c=@cc"/></apis></common>"#;
    underlines("unused-declaration", piece, &["c"]);
}

#[test]
fn wrappers_namespaces_and_aliases_are_fine() {
    let piece = r#"<modes xmlns:xsi="x" xsi:noNamespaceSchemaLocation="m.xsd"><mode name="m" description="d" thinking="TRUE">
        <steps><step name="s" cachedSecends="9" tool="T"><prompts description="d">
        <prompt name="p" role="SYSTEM" toolsCheck="true">Only JSON.</prompt></prompts></step></steps>
        <apis><api name="t" url="/a"/></apis><tools><tool name="T" command="date"/></tools></mode></modes>"#;
    assert_eq!(Fixture::new(piece).problems(), [""; 0]);
}

#[test]
fn the_duplicate_that_loses_is_the_one_reported() {
    let fixture = Fixture::new(r#"<mode name="a"/><mode name="A"/><mode name="a"/>"#);
    assert_eq!(fixture.found("duplicate-name").iter().map(|found| found.span.start).collect::<Vec<_>>(), [20]);
    underlines("duplicate-name", r#"<sql name="城A">select 1</sql><sql name="城a">select 2</sql>"#, &["城a"]);
}

#[test]
fn a_cycle_is_reported_once_and_a_chain_into_it_not_at_all() {
    let tool = |name, next| format!("<tool name=\"{name}\" url=\"/\" postSubmitApiRef=\"{next}\"/>");
    underlines(
        "post-submit-cycle",
        &[tool("a", "b"), tool("b", "c"), tool("c", "B"), tool("d", "d")].concat(),
        &["B", "d"],
    );
}

#[test]
fn spans_are_exact_after_entities_and_emoji() {
    underlines("bad-complete-test", r#"<complete test="@fullText like '&lt;😀&gt;' adn 1 = 1">x</complete>"#, &["adn"]);
    underlines("sql-syntax", r#"<sql name="q">select '😀' from T where A &lt; 3 and，B = 1</sql>"#, &["，"]);
    underlines(
        "literal-secret",
        r#"<api name="a" url="/a?x=😀&amp;api_key=abc&amp;key=sort&amp;token=@t"/>"#,
        &["abc"],
    );
    underlines(
        "literal-secret",
        r#"<api name="a" url="https://me:hunter2@host.invalid/a?max_tokens=1000&amp;page_token=1"/>"#,
        &["hunter2"],
    );
}

#[test]
fn a_mistake_that_is_repeated_is_reported_each_time() {
    let mode = "<mode><sqls><sql>select A\n      from T\n      where，B</sql></sqls><ui><complete test=\"1 =\"><![CDATA[<b>]]></complete></ui></mode>";
    underlines("sql-syntax", &mode.repeat(2), &["，", "，"]);
    underlines("unbalanced-html", &mode.repeat(2), &["<b>", "<b>"]);
    underlines("bad-complete-test", &mode.repeat(2), &["=", "="]);
}

#[test]
fn an_at_sign_in_prose_is_not_a_placeholder_gone_wrong() {
    let text = "Mail help@example.com, meet @ noon, 3 @ 5 each, @EWA.DATE.STR. See @ewa.cp/x and @EWA.HOST_BASE/a.jsp";
    assert_eq!(Fixture::new(&format!("<prompt name=\"p\" role=\"user\">{text}</prompt>")).problems(), [""; 0]);
    underlines("malformed-placeholder", r#"<sql name="q">select @@rowcount, A from T where B = @@identity</sql>"#, &[]);
    underlines("unsupplied-placeholder", r#"<sql name="q">declare @n int = 1 select @n, 'a@b.cn', @x</sql>"#, &["@x"]);
    underlines("unsupplied-placeholder", "<welcome><![CDATA[<style>@media print {}</style>]]></welcome>", &[]);
}

#[test]
fn slips_in_placeholders() {
    in_prompt(
        "malformed-placeholder",
        "@ request_id @@city @EWA.DATE.@part",
        &["@ request_id", "@@city", "@EWA.DATE.@part"],
    );
    in_prompt(
        "misspelt-builtin",
        "@EWA.DATE.YAER @EWA.HOST_BAES/x @EWA.NOPE @EWA.DATE.@x @EWA_LANG",
        &["@EWA.DATE.YAER", "@EWA.HOST_BAES", "@EWA.NOPE"],
    );
    let api = r#"<api name="a" url="/a?a=@Request_ID&amp;b=@requestid&amp;c=@p_request_id&amp;d=@model"/>"#;
    underlines("misspelt-builtin", api, &["@Request_ID", "@requestid"]);
    assert_eq!(Fixture::new(api).under(ProfileId::EmpScriptAi).underlined("misspelt-builtin"), ["@requestid"]);
    underlines(
        "bad-request-id",
        r#"<api name="a" url="/a?request_id=@nanoid&amp;p_request_id=@p_request_id"/>"#,
        &["@nanoid"],
    );
}

#[test]
fn a_request_value_in_a_prompt_is_a_warning_only_where_it_is_not_replaced() {
    let severities = |profile| {
        let fixture = Fixture::new(r#"<prompt name="p" role="user" prefix="@mode: ">x</prompt>"#).under(profile);
        ["literal-placeholder", "prompt-placeholder"].map(|rule| fixture.found(rule).pop().map(|found| found.severity))
    };
    assert_eq!(severities(ProfileId::Reference), [Some(Severity::Warning), None]);
    assert_eq!(severities(ProfileId::EmpScriptAi), [None, Some(Severity::Hint)]);
}

#[test]
fn a_tool_list_is_told_from_the_prose_around_it() {
    let listed = |text: &str, expected: &[&str]| {
        underlines(
            "unknown-tool",
            &format!("<prompt name=\"p\" apisCheck=\"true\"><![CDATA[{text}]]></prompt>"),
            expected,
        );
    };
    listed("可用工具：\n1. getparams(q: 原句): 提取\nexportapi()：导出", &["getparams", "exportapi"]);
    listed("Available tools:\n- weather: the sky\n  - city: where\n- Note: no\n\n- date: today", &["weather"]);
    listed("Tools: weather(city), hotels(city, day)", &["weather", "hotels"]);
    listed(r#"[{"tool": "工具名"}] [{"tool": "none"}] [{"tool": "NAME"}] [{"tool":"book"}]"#, &["book"]);
    listed(
        "Rules(strict):\n- name the tool(s) to call\n- date(YYYY-MM-DD) is the form\nUse count(x) freely\ncity(optional)",
        &[],
    );
}

#[test]
fn html_tags_in_a_prompt_are_special_only_as_output_tags() {
    in_prompt("special-output-tag", "<title></title> <LINK> <image> <title> <day>", &["title", "LINK", "image"]);
    in_prompt("special-output-tag", "Use <table><tr><td>, <br> and <img>. Never <script>. <input type=text>", &[]);
    underlines("unbalanced-html", "<welcome><![CDATA[<ul><li>a<li>b</ul><br><p>c]]></welcome>", &[]);
    underlines(
        "empty-example-card",
        r#"<welcome><![CDATA[<p class="example-cards"><a class="example-card"><b>1</b> Oslo</a></p>]]></welcome>"#,
        &[],
    );
}

#[test]
fn a_test_may_wait_for_a_tag_to_be_absent() {
    let piece = r#"<complete test="@fullText not like '%&lt;error&gt;%' and 1 &lt;len(@fullText)">x</complete>"#;
    underlines("tag-never-asked", piece, &[]);
}

#[test]
fn the_workspace_decides_dialect_parameters_and_extracted_tags() {
    let mut fixture = Fixture::new(
        r#"<step name="s" action="save"><prompts><prompt name="p" role="user"><![CDATA[Use <day>.]]></prompt></prompts></step>
        <actions><action name="save"/></actions><sqls><sql name="q">select A from T where B = @camp limit 1, 5</sql></sqls>"#,
    );
    assert_eq!(fixture.underlined("unsupplied-placeholder"), ["@camp"]);
    assert_eq!(fixture.underlined("unused-declaration"), ["q"]);
    fixture.settings.dialect = Dialect::MySql;
    fixture.settings.parameters.push("camp".into());
    fixture.settings.called_by_actions.push("Q".into());
    fixture
        .settings
        .extractions
        .push(ExtractedTags { action: "SAVE".into(), tags: vec!["day".into(), "source".into()] });
    assert_eq!(fixture.problems(), ["tag-never-asked", "special-output-tag"]);
    assert!(fixture.found("tag-never-asked")[0].message.en.contains("for <source>, which"));
    assert_eq!([fixture.found("unsupplied-placeholder"), fixture.found("unused-declaration")].concat(), []);
}

#[test]
fn prompts_are_weighed_against_the_token_budget() {
    let mode = |length| {
        let text = "行".repeat(length);
        format!(
            r#"<mode name="m" maxHistoryTokensK="1"><step name="s"><prompts><prompt>{text}</prompt></prompts></step></mode>"#
        )
    };
    underlines("prompts-over-budget", &mode(1998), &[]);
    underlines("prompts-over-budget", &mode(2000), &["s"]);
}

#[test]
fn a_round_limit_is_found_in_both_languages() {
    let revealed = |text: &str, expected: &[&str]| {
        underlines("round-limit-revealed", &format!("<prompt name=\"p\" apisCheck=\"true\">{text}</prompt>"), expected);
    };
    revealed("你最多可以调用 3 轮工具。", &["最多可以调用 3 轮"]);
    revealed("Call each tool at most once. Return up to 5 hotels, times included. 每个工具最多一次。", &[]);
}
