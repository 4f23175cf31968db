use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "empty-prompt",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "没有内容的提示词会被丢掉，它的 prefix 也不会发送。",
        "A prompt with no content is dropped, and its prefix goes with it.",
    ),
    bad: r#"<prompt name="format" role="user" prefix="Answer in one line."/>"#,
    good: r#"<prompt name="format" role="user">Answer in one line.</prompt>"#,
    checks: &[Check::Contents(&[Tag::Prompt], check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    // Markup, or a misspelt source, has been reported.
    let is_explained =
        || prompt.children().next().is_some() || prompt.attributes().any(|it| it.kind() == Attr::Unknown);
    if !matches!(Prompt(prompt).source(), Source::Text) || !prompt.text().is_empty() || is_explained() {
        return;
    }
    let Some(prefix) = prompt.given(Attr::Prefix) else {
        if !Prompt(prompt).is_tool_check() {
            cx.report(name_span(prompt), msg!("提示词是空的，不会发送", "The prompt is empty, so it is not sent"));
        }
        return;
    };
    let text = prefix.trimmed().replace("]]>", "]]]]><![CDATA[>");
    let closing = Span { start: prompt.attributes().next_back().unwrap_or(prefix).span().end, end: prompt.span().end };
    let edits = [remove_attribute(prompt, prefix), Edit::replace(closing, format!("><![CDATA[{text}]]></prompt>"))];
    let message = msg!(
        "提示词只有 prefix，没有内容，所以整条都不会发送",
        "The prompt has a prefix and no content, so none of it is sent"
    );
    let has_comment = cx.file.document.slice(prompt.content()).contains("<!--");
    let fix = crate::Fix::new(msg!("把 prefix 改作正文", "Make the prefix its text"), edits, false);
    cx.report(prefix.span(), message).fixes.extend((!has_comment).then_some(fix));
}
