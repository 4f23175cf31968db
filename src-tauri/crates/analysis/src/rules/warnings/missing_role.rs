use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-role",
    level: Level::Warning(Harm::Unnoticed),
    about: ("没有 role 的提示词会以用户的身份发送。", "A prompt without a role is sent as the user's words."),
    bad: r#"<prompt name="role">You plan trips.</prompt>"#,
    good: r#"<prompt name="role" role="system">You plan trips.</prompt>"#,
    checks: &[Check::StartTag(&[Tag::Prompt], check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    if prompt.given(Attr::Role).is_none() {
        let set = |role| [set_attribute(prompt, Attr::Role, role)];
        // Adding one beside a misspelt `role` would settle what the author meant otherwise.
        let is_clear = prompt.attributes().all(|attribute| attribute.kind() != Attr::Unknown);
        cx.report(
            name_span(prompt),
            msg!("提示词没有 role，会以用户的身份发送", "The prompt has no role, so it is sent as the user's words"),
        )
        .offer(crate::Fix::new(addition_of("role=\"user\""), set("user"), is_clear))
        .guess(addition_of("role=\"system\""), set("system"));
    }
}
