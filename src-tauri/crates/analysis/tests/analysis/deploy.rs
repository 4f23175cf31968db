//! The rules as production would meet the file: what they miss, what they cry wolf about, and their remedies.

use crate::support::{Fixture, SAMPLE};
use mode_analysis::{DeployCheck, Diagnostic, Level, Rule, Severity, apply, check_for_deploy, fix_until_settled};
use mode_syntax::{Consequence, PageSteps, ProfileId};

const PLAN: &str = r#"<step name="plan"><prompts><prompt name="p" role="system">Plan.</prompt></prompts></step>"#;
const SCREEN: &str =
    r#"<step name="screen" innerCall="true"><prompts><prompt name="p" role="system">JSON.</prompt></prompts></step>"#;

fn library(piece: &str) -> Fixture {
    Fixture::new(piece).under(ProfileId::EmpScriptAi)
}

fn deployed(fixture: &Fixture) -> DeployCheck {
    check_for_deploy(fixture.file(), &fixture.project, &fixture.settings)
}

/// The rules that stand in the way of deploying.
fn obstacles(fixture: &Fixture) -> Vec<&'static str> {
    let all = deployed(fixture).diagnostics.into_iter();
    all.filter(|found| found.severity == Severity::Error).map(|found| found.rule).collect()
}

fn with_all_fixed(fixture: &Fixture, rule: &str) -> Fixture {
    let first_fix = |found: Diagnostic| found.fixes.into_iter().next().filter(|_| found.rule == rule);
    let edits = fix_until_settled(fixture.file(), &fixture.project, &fixture.settings, first_fix);
    Fixture::verbatim(&apply(fixture.text(), &edits)).under(fixture.settings.profile)
}

fn post_submit(query: &str) -> Fixture {
    library(&format!(
        r#"<tools><tool name="t" url="@EWA.HOST_BASE/t" postSubmitSqlRef="q"/></tools><sqls><sql name="q">{query}</sql></sqls>"#
    ))
}

#[test]
fn what_breaks_the_chat_is_a_warning_until_a_profile_is_chosen() {
    let mut fixture = Fixture::new(&format!(r#"<mode name="m" temperature="0">{SCREEN}{PLAN}</mode>"#));
    let severities =
        |fixture: &Fixture| ["inner-call-reply", "sampling-not-sent"].map(|it| fixture.found(it)[0].severity);
    assert_eq!(severities(&fixture), [Severity::Hint, Severity::Hint]);
    fixture.settings.is_profile_open = true;
    assert_eq!(severities(&fixture), [Severity::Warning, Severity::Hint]);
    assert_eq!(obstacles(&fixture), ["inner-call-reply"]);
}

#[test]
fn every_message_of_a_verdict_begins_with_the_user() {
    for rule in Rule::all().filter(|rule| !matches!(rule.level, Level::Hint)) {
        for found in deployed(&Fixture::new(rule.bad)).diagnostics {
            let (en, zh) = (found.message.en.split(". ").next(), found.message.zh.split('。').next());
            assert!(en.unwrap().contains("user") && zh.unwrap().contains("用户"), "{found:?}");
        }
    }
}

#[test]
fn a_silenced_break_is_still_mentioned() {
    let mut fixture = Fixture::new(&format!("{SCREEN}{PLAN}"));
    fixture.settings.allowed.push("inner-call-reply".into());
    assert_eq!(obstacles(&fixture), [""; 0]);
    assert!(deployed(&fixture).assumptions[0].en.contains("silences 1 more in a.xml"));
}

#[test]
fn the_second_turn_is_mended_by_the_file_or_by_the_page() {
    let mut fixture = library(&format!("{SCREEN}\n<!-- the answer -->\n{PLAN}"));
    let moved = with_all_fixed(&fixture, "inner-call-reply");
    assert!(moved.text().contains(&format!("<!-- the answer -->\n{PLAN}\n{SCREEN}")), "{}", moved.text());
    assert_eq!(obstacles(&moved), [""; 0]);

    let request = fixture.found("inner-call-reply").remove(0).request.unwrap();
    assert!(request.address().contains("mode=m&step=plan&"));
    request.declare_in(fixture.settings.page.entry("m".into()).or_default());
    assert_eq!(obstacles(&fixture), [""; 0]);
    assert!(deployed(&fixture).assumptions[0].en.contains("step=plan"));
}

#[test]
fn a_page_that_talks_to_a_router_cannot_name_the_step() {
    let mut fixture = library(&format!(
        r#"<routerMode name="r" default="m"><route>m</route></routerMode><mode name="m">{SCREEN}{PLAN}</mode>"#
    ));
    fixture.settings.page.insert("m".into(), PageSteps { later_step: Some("plan".into()), ..PageSteps::default() });
    assert_eq!(obstacles(&fixture), ["inner-call-reply"]);
    assert_eq!(fixture.found("inner-call-reply")[0].request, None);
}

#[test]
fn a_declared_step_that_has_gone_is_an_error() {
    let mut fixture = library(PLAN);
    fixture.settings.page.insert("m".into(), PageSteps { requested_steps: vec!["old".into()], ..PageSteps::default() });
    assert_eq!(obstacles(&fixture), ["undeclared-reference"]);
}

#[test]
fn an_action_that_hides_the_reply_gets_a_step_that_the_page_requests() {
    let actions = r#"<actions><action name="save" class="Save"/></actions>"#;
    let fixture = library(&(PLAN.replace("\"plan\"", "\"plan\" action=\"save\"") + actions));
    assert_eq!(obstacles(&fixture), ["action-input"]);
    let mut moved = with_all_fixed(&fixture, "action-input");
    assert_eq!(obstacles(&moved), ["step-not-reached"]);
    let request = moved.found("step-not-reached").remove(0).request.unwrap();
    request.declare_in(moved.settings.page.entry("m".into()).or_default());
    assert_eq!(obstacles(&moved), [""; 0]);
}

#[test]
fn a_fix_for_all_of_a_kind_settles_and_keeps_the_file_well_formed() {
    for rule in Rule::all().filter(|rule| matches!(rule.level, Level::Portability(_))) {
        for fixture in [library(rule.bad), library(SAMPLE)] {
            let fixed = with_all_fixed(&fixture, rule.name);
            assert_eq!(fixed.file().document.errors(), [], "{}", fixed.text());
            assert!(fixed.found(rule.name).iter().all(|found| found.fixes.is_empty()), "{}", fixed.text());
        }
    }
}

#[test]
fn what_the_library_runs_is_no_alarm() {
    assert_eq!(post_submit("select A from T where B = '@guest' and ORDER_ID = @order").problems(), ["no-steps"]);
    for query in [
        "select A from T\n-- ewa_test @x = 1\nwhere B = 1\n-- ewa_test @x = 2\nwhere B = 2\n-- ewa_test\norder by A",
        "select A from ~table",
        "select top @n.int A from T",
    ] {
        assert_eq!(library(&format!("<sql name=\"q\">{query}</sql>")).found("sql-syntax"), [], "{query}");
    }
    let unrun = PLAN.replace("\"plan\"", r#""plan" action="a" actionSqlRef="q""#);
    let unrun = unrun + r#"<sqls><sql name="q">select A from T</sql></sqls>"#;
    assert_eq!(library(&unrun).found("missing-full-text"), []);
    assert_eq!(Fixture::new(&unrun).found("missing-full-text").len(), 1);
}

#[test]
fn an_undeclared_name_is_an_error_only_where_the_library_fails() {
    let fixture = library(
        r#"<routerMode name="r"><route>a</route><route>m</route></routerMode>
        <routerMode name="empty"><route>b</route></routerMode>
        <mode name="m"><step name="s" api="c"><prompts><prompt sqlRef="d"/></prompts></step>
        <tools><tool name="t" url="/" postSubmitSqlRef="e" postSubmitApiRef="f"/></tools>
        <paramChecks><paramCheck name="p" sqlRef="g"/></paramChecks></mode>"#,
    );
    let named = |severity| {
        let found = fixture.found("undeclared-reference").into_iter().filter(|found| found.severity == severity);
        found.map(|found| &fixture.text()[found.span.range()]).collect::<String>()
    };
    assert_eq!([named(Severity::Error), named(Severity::Warning)], ["bd", "acefg"]);
}

#[test]
fn a_repeated_tool_check_names_the_turn_and_the_tools_that_write() {
    let check = r#"<step name="plan"><prompts><prompt name="t" apisCheck="true">JSON: look(), trip()</prompt></prompts></step>
        <apis><api name="other" url="/o" method="post"/><api name="look" url="/l" method="post"/><api name="trip" url="/create.jsp"/></apis>"#;
    for (before, since) in [("", "from the second turn"), (SCREEN, "from the first turn")] {
        let found = library(&format!("{before}{check}")).found("tool-check-repeats").remove(0);
        assert!(found.message.en.contains("calls trip twice") && found.message.en.contains(since), "{found:?}");
        assert_eq!(found.consequence, Some(Consequence::CostsMoney));
    }
}

#[test]
fn what_fails_only_in_the_library_is_found_and_mended() {
    let api = |attributes: &str| library(&format!("<api name=\"a\" {attributes}/>"));
    let test = |test: &str| library(&format!("<complete test=\"{test}\">x</complete>"));
    let router = library(r#"<routerMode name="r" default="Trip"><route>trip</route></routerMode><mode name="trip"/>"#);
    for (fixture, rule, mended) in [
        (post_submit("select A from T where B = @guest"), "post-submit-placeholder", "B = '@guest'"),
        (post_submit("select A from T where B = @n.int"), "post-submit-placeholder", "B = @n<"),
        (
            library(r#"<step name="plan"><prompts><prompt/></prompts></step><step name="e" action="a"/>"#),
            "promptless-step",
            "actionSqlRef=\"lastReply\"",
        ),
        (api(r#"url="@EWA.HOST_BASE/a" parameters="a=b c &amp; d=e|f""#), "unsendable-address", "a=b%20c&amp;d=e%7Cf"),
        (api(r#"url="/a.jsp""#), "unsendable-address", "\"@EWA.HOST_BASE/a.jsp"),
        (api(r#"url="@EWA.CP/a.jsp""#), "unsendable-address", "\"@EWA.HOST_BASE/a.jsp"),
        (
            api(r#"url="@EWA.HOST_BASE/a?q=@prompt&amp;n=1""#),
            "message-in-address",
            "<field name=\"q\" value=\"@prompt\"/>",
        ),
        (
            test("LEN(@fullText) > 1 and charindex('a', @fullText) > 0"),
            "complete-dialect",
            "LENGTH(@fullText) > 1 and LOCATE(",
        ),
        (router, "router-default-case", "default=\"trip\""),
    ] {
        let fixed = with_all_fixed(&fixture, rule);
        assert!(fixed.text().contains(mended) && fixed.found(rule).is_empty(), "{rule}: {}", fixed.text());
    }
    let declares = library(r#"<sql name="q">declare @x int = 1 select @x</sql>"#);
    assert_eq!(declares.underlined("sql-at-sign"), ["@x"]);
}

#[test]
fn a_template_needs_no_rewrite_to_be_deployed() {
    for text in crate::support::template_files("m") {
        let found = deployed(&Fixture::new(&text)).diagnostics;
        assert!(found.iter().all(|found| !found.breaks_chat() || found.request.is_some()), "{found:?}");
    }
}

#[test]
fn a_form_is_indented_under_an_api_that_shares_its_line() {
    let api = r#"<modes>
  <mode name="m">
    <apis><api name="a" url="/a" parameters="q=@prompt"/></apis>
  </mode>
</modes>"#;
    let fixed = with_all_fixed(&library(api), "message-in-address");
    assert!(fixed.text().contains(">\n      <form>\n        <field"), "{}", fixed.text());
    assert!(fixed.text().contains("</form>\n    </api></apis>"), "{}", fixed.text());
}
