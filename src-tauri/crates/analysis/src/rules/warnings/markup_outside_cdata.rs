use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "markup-outside-cdata",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "正文里不在 CDATA 中的标签会被当成子元素，连同其中的文字一起丢掉。",
        "A tag in a text, outside CDATA, is a child element. It drops out of the text, with all that it holds.",
    ),
    bad: r#"<prompt name="format" role="user">Put each day in <day>…</day>.</prompt>"#,
    good: r#"<prompt name="format" role="user"><![CDATA[Put each day in <day>…</day>.]]></prompt>"#,
    checks: &[Check::Contents(
        &[Tag::Prompt, Tag::Sql, Tag::Body, Tag::Welcome, Tag::Complete, Tag::Reminder, Tag::Route],
        check,
    )],
};

fn check<'a>(cx: &mut Context<'a>, holder: Element<'a>) {
    if let Some(child) = holder.children().next() {
        let name = child.tag_name();
        let message = msg!(
            "<{name}> 不在 CDATA 里，它和其中的文字会从正文里消失",
            "<{name}> is outside CDATA, so it drops out of the text with all that it holds"
        );
        let (title, edits) = keep_markup_as_text(holder);
        cx.report(child.start_tag(), message).fix(title, edits);
    }
}
