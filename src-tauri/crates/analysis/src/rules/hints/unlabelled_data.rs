use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unlabelled-data",
    level: Level::Hint,
    about: (
        "没有标题的数据，模型不知道它是什么、从哪里开始。请用 prefix 加上说明。",
        "Without a label, the model does not know what fetched data is, or where it starts. Give it a prefix.",
    ),
    bad: r#"<prompt name="cities" role="user" sqlRef="cities"/>"#,
    good: r#"<prompt name="cities" role="user" sqlRef="cities" prefix="The cities on offer:&#10;"/>"#,
    checks: &[Check::StartTag(&[Tag::Prompt], check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    let Some(source) = data_source(Prompt(prompt)).filter(|_| prompt.given(Attr::Prefix).is_none()) else { return };
    // A text beside the source was meant as the label, and `several-sources` says so.
    if Prompt(prompt).is_tool_check() || !prompt.text().is_empty() {
        return;
    }
    let description = cx.file.target(prompt, source.kind()).and_then(|target| target.value(Attr::Description));
    let label = escape(&prompt.value(Attr::Description).or(description).unwrap_or_else(|| source.trimmed()));
    let colon = if label.is_ascii() { ":" } else { "：" };
    let message = msg!(
        "这些数据没有 prefix，模型不知道它是什么、从哪里开始",
        "This data has no prefix, so the model is not told what it is or where it starts"
    );
    cx.report(source.span(), message)
        .guess(addition_of("prefix"), [set_attribute(prompt, Attr::Prefix, &format!("{label}{colon}&#10;"))]);
}
