use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "api-fetched-once",
    level: Level::Portability(Difference::StaleResponse),
    about: (
        "只要响应还在历史里，Java 库就不再调用提示词的 API。给步骤加上 cachedSeconds，让它定期重新获取。",
        "emp-script-ai does not call a prompt's API again while the response is in the history. Give the step a cachedSeconds to have it fetched anew.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="now" role="user" api="weather"/></prompts></step>"#,
    good: r#"<step name="plan" cachedSeconds="1"><prompts><prompt name="now" role="user" api="weather"/></prompts></step>"#,
    checks: &[Check::StartTag(&[Tag::Prompt], check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    let Source::Api(api) = Prompt(prompt).source() else { return };
    let step = Step(cx.file.holder(cx.file.holder(prompt)));
    // These are built afresh under both profiles.
    let is_rebuilt = step.cached_seconds().is_some() || step.is_inner() || step.given(Attr::Action).is_some();
    if !is_rebuilt && !Prompt(prompt).is_tool_check() && !cx.file.is_in_sub_mode(prompt) {
        let message = msg!(
            "按手册，每轮都调用这个 API；Java 库只调用一次，之后沿用旧的响应。请给步骤加上 cachedSeconds",
            "reference calls this API on every turn; emp-script-ai once, and then keeps the old response. Give the step a cachedSeconds"
        );
        let experience = msg!(
            "从第二轮起，模型仍按第一轮的旧数据回答用户",
            "On later turns the user's answer rests on the first turn's data"
        );
        cx.report_difference(api.span(), experience, message)
            .guess(addition_of("cachedSeconds=\"1\""), [set_attribute(*step, Attr::CachedSeconds, "1")]);
    }
}
