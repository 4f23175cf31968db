use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "fetch-repeats",
    level: Level::Portability(Difference::RepeatedFetch),
    about: (
        "工具检查用到的提示词每生成一次，Java 库就调用一次它的 API。请保证接口是幂等的。",
        "emp-script-ai calls a prompt's API each time that a tool check uses the prompt. Make the endpoint safe to call again.",
    ),
    bad: r#"<prompt name="tools" role="user" apisCheck="true" api="toolList"/>"#,
    good: r#"<prompt name="tools" role="user" apisCheck="true">Answer only with JSON.</prompt>"#,
    checks: &[Check::StartTag(&[Tag::Prompt], check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    let Source::Api(api) = Prompt(prompt).source() else { return };
    if cx.file.has_tool_check(prompt) && cx.file.speaks_of_tools(prompt) {
        let name = api.trimmed();
        let experience =
            msg!("用户每轮都要等 {name} 被调用好几次", "The user waits for several calls of {name} a turn");
        let cause = msg!(
            "按手册，每轮调用一次；Java 库在每次检查时都再调用一次。请保证接口是幂等的",
            "reference calls it once a turn; emp-script-ai again for each check. Make sure that a repeat does no harm"
        );
        cx.report_difference(api.span(), experience, cause).only_hint_if(true).causes(Consequence::CostsMoney);
    }
}
