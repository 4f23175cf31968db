use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "data-in-system-message",
    level: Level::Hint,
    about: (
        "模型最信任系统消息，混在数据里的指令也会因此得到同样的分量。请用 user 消息发送数据。",
        "A model trusts the system message most, so an instruction hidden in fetched data gains that weight too. Send data as a user message.",
    ),
    bad: r#"<prompt name="notes" role="system" prefix="Notes: " sqlRef="notes"/>"#,
    good: r#"<prompt name="notes" role="user" prefix="Notes: " sqlRef="notes"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::Role, check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>, role: Attribute<'a>) {
    if data_source(Prompt(prompt)).is_some() && Prompt(prompt).role() == Role::System && !Prompt(prompt).is_tool_check()
    {
        let message = msg!(
            "取来的数据放在系统消息里，其中夹带的指令会被当成你的指令",
            "Fetched data is in a system message, where any instruction inside it passes for yours"
        );
        cx.report(role.value_span(), message)
            .guess(change_to("role=\"user\""), [set_attribute(prompt, Attr::Role, "user")]);
    }
}
