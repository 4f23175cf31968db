use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "only-user-messages",
    level: Level::Portability(Difference::OnlyUserMessages),
    about: (
        "在 Java 库里，multiOnlyUserMsg 只对子对话起作用。去掉它，两者的历史就一致了。",
        "Under emp-script-ai, multiOnlyUserMsg acts only in a child chat. Without it, the profiles send the same history.",
    ),
    bad: r#"<step name="extract" multiOnlyUserMsg="true"/>"#,
    good: r#"<step name="extract"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::MultiOnlyUserMsg, check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>, attribute: Attribute<'a>) {
    if step.flag(Attr::MultiOnlyUserMsg) {
        let message = msg!(
            "按手册不发送模型之前的回复；Java 库照常发送，只在子对话里把之前的输入并入消息。去掉它，两者就一致了",
            "reference leaves out the model's earlier replies; emp-script-ai sends them, and only in a child chat folds earlier inputs into the message. Without it, the two agree"
        );
        let experience =
            msg!("模型回答用户时，仍会受之前回复的影响", "The user's answer is swayed by the model's earlier replies");
        cx.report_difference(attribute.span(), experience, message)
            .guess(removal_of(attribute.name()), [remove_attribute(step, attribute)]);
    }
}
