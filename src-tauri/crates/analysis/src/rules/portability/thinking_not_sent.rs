use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "thinking-not-sent",
    level: Level::Portability(Difference::ProviderFields),
    about: (
        "Java 库发送的 thinking 字段常常不是服务商认识的那个，所以它可能不起作用。请通过选择模型来决定是否思考。",
        "The thinking field that emp-script-ai sends is often not the provider's own, so it may do nothing. Choose thinking by the choice of model.",
    ),
    bad: r#"<mode name="plan" description="Plans" thinking="true"/>"#,
    good: r#"<mode name="plan" description="Plans"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::Thinking, check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>, thinking: Attribute<'a>) {
    if mode.flag(Attr::Thinking) {
        let experience = msg!("模型可能不经思考就回答用户", "The user may be answered without thinking");
        let cause = msg!(
            "手册要求按服务商的文档发送；Java 库的字段常常不对，例如通义千问收不到 enable_thinking。请在服务器上试一次",
            "reference sends what the provider documents; emp-script-ai often does not, and Qwen gets no enable_thinking. Try it once on the server"
        );
        cx.report_difference(thinking.span(), experience, cause).only_hint_if(true).causes(Consequence::ChangesPrompt);
    }
}
