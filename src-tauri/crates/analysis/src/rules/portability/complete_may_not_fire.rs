use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "complete-may-not-fire",
    level: Level::Portability(Difference::Complete),
    about: (
        "emp-script-ai 只在流式步骤之后评估 test，只认 @fullText，而且回复里一有中文标点就判为不成立。不写 test 的 <complete> 总会显示。",
        "emp-script-ai judges the test only after a streamed step, knows only @fullText, and finds it false if the reply has Chinese punctuation. A <complete> without a test always shows.",
    ),
    bad: r#"<complete test="@fullText like '%done%'">Done</complete>"#,
    good: "<complete>Done</complete>",
    checks: &[Check::StartTag(&[Tag::Complete], check), Check::Placeholder(check_placeholder)],
};

fn check<'a>(cx: &mut Context<'a>, complete: Element<'a>) {
    let answering = cx.file.mode_of(complete).and_then(|mode| first_turn_in_library(mode).answering());
    let step = answering.map(|planned| planned.step);
    if let Some(step) = step.filter(|step| !step.streams()) {
        let name = step.name();
        let message = msg!(
            "reference 在任何回复之后都会评估它；步骤 {name} 不是流式的，emp-script-ai 永远不会显示它。请把步骤改为流式",
            "reference judges this after any reply; the step {name} does not stream, so emp-script-ai never shows it. Stream the step"
        );
        cx.report(complete.tag_name_span(), message);
    } else if let Some(test) = complete.given(Attr::Test) {
        let message = msg!(
            "reference 接受任何回复；回复里一有中文标点、双引号、#、? 或 --，emp-script-ai 就判 test 不成立。去掉 test，或禁止回复里出现这些字符",
            "reference takes any reply; emp-script-ai finds the test false once the reply has Chinese punctuation, a double quote, #, ? or --. Drop the test, or keep those out of the reply"
        );
        // A model that is prompted in Chinese is all but sure to answer with its punctuation.
        let is_chinese = step.is_some_and(|step| cx.file.document.slice(step.content()).contains('。'));
        cx.report(test.name_span(), message).only_hint_if(!is_chinese);
    }
}

fn check_placeholder(cx: &mut Context<'_>, found: &Use<'_>) {
    let name = found.exact;
    if found.site.kind == SiteKind::Test && !SiteKind::Test.replaces(name, mode_syntax::ProfileId::EmpScriptAi) {
        let message = msg!(
            "reference 会替换 @{name}；emp-script-ai 在 test 里只认 @fullText。请只根据回复来判断",
            "reference knows @{name}; in a test, emp-script-ai knows only @fullText. Judge by the reply alone"
        );
        cx.report(found.span_of(name), message);
    }
}
