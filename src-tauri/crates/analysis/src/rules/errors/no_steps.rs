use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "no-steps",
    level: Level::Error(Harm::TurnFails),
    about: ("没有步骤的模式，每一轮都会失败。", "Every turn of a mode without steps fails."),
    bad: r#"<mode name="chat" description="Small talk"/>"#,
    good: r#"<mode name="chat" description="Small talk">
    <step name="reply"><prompts><prompt name="role" role="system">Be brief.</prompt></prompts></step>
</mode>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

const STEP: &str = "<step name=\"reply\">\n\t<prompts>\n\t\t<prompt name=\"role\" role=\"system\"><![CDATA[]]></prompt>\n\t</prompts>\n</step>";

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    if mode.find(Tag::Step).is_none() {
        cx.report(
            name_span(mode),
            msg!("模式没有 <step>，每一轮都会失败", "The mode has no <step>, so every turn fails"),
        )
        .guess(addition_of("<step>"), [append_child(mode, STEP)]);
    }
}
