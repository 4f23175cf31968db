use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "extraction-repeats",
    level: Level::Portability(Difference::Extraction),
    about: (
        "模式有 paramCheck 时，Java 库在每次回复之后都多请求一次模型来提取参数。不需要保存参数时请去掉它们。",
        "In a mode with a paramCheck, emp-script-ai follows every reply with one more model call, to extract the parameters. Remove them if nothing reads the saved values.",
    ),
    bad: r#"<paramChecks><paramCheck name="city"/></paramChecks>"#,
    good: "<paramChecks/>",
    checks: &[Check::Contents(&[Tag::ParamChecks], check)],
};

fn check<'a>(cx: &mut Context<'a>, checks: Element<'a>) {
    if checks.find(Tag::ParamCheck).is_some() {
        let experience = msg!(
            "用户每发一条消息都多调用一次模型，而且带着整段对话，费用更高",
            "Each of the user's turns costs one more model call, with the whole chat in it"
        );
        let cause = msg!(
            "按手册，只在缺少参数时提取；Java 库在每次回复之后都重新提取。不需要保存参数时请去掉 paramChecks",
            "reference extracts only when a parameter is lacking; emp-script-ai after every reply. Remove paramChecks if nothing reads the saved values"
        );
        cx.report_difference(checks.tag_name_span(), experience, cause)
            .only_hint_if(true)
            .causes(Consequence::CostsMoney);
    }
}
