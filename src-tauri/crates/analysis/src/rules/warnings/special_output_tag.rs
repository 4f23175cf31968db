use crate::cues::tag_names;
use crate::rules::prelude::*;
use mode_extract::special_tag;

pub static RULE: Rule = Rule {
    name: "special-output-tag",
    level: Level::Warning(Harm::WrongPage),
    about: (
        "回复是按 HTML 解析的，而 source、link、title、input、image 等名称在 HTML 里有特殊含义，取不到想要的文字。",
        "A reply is read as HTML, where names such as source, link, title, input and image are special and do not give the text inside them.",
    ),
    bad: r#"<prompt name="format" role="user"><![CDATA[Name the document in <source></source>.]]></prompt>"#,
    good: r#"<prompt name="format" role="user"><![CDATA[Name the document in <origin></origin>.]]></prompt>"#,
    checks: &[Check::Contents(&[Tag::Prompt], check_prompt), Check::StartTag(&[Tag::Action], check_extraction)],
};

/// A prompt that names these means by them what HTML does.
fn is_meant_as_html(name: &str) -> bool {
    matches!(
        name,
        "br" | "hr"
            | "img"
            | "table"
            | "thead"
            | "tbody"
            | "tfoot"
            | "tr"
            | "td"
            | "th"
            | "script"
            | "style"
            | "iframe"
    )
}

fn check_prompt<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    let text = prompt.text();
    let whole = text.as_str();
    let mut reported: Vec<&str> = Vec::new();
    for name in tag_names(whole).filter(|name| !is_meant_as_html(name)) {
        let span = Span::of(name, whole);
        if name.eq_ignore_ascii_case("html") {
            return;
        }
        if whole[span.end as usize..].starts_with('>')
            && whole[..span.start as usize].ends_with('<')
            && let Some(special) = special_tag(name).filter(|_| !reported.contains(&name))
            // In a tool check, `<input>` marks a blank to fill in, and the answer is not read as HTML.
            && !Prompt(prompt).is_tool_check()
        {
            reported.push(name);
            cx.report(text.written(span), special.explain(name));
        }
    }
}

fn check_extraction<'a>(cx: &mut Context<'a>, action: Element<'a>) {
    for tag in cx.file.settings.tags_extracted_by(&action.name()).filter(|tag| !is_meant_as_html(tag)) {
        if let Some(special) = special_tag(tag) {
            cx.report(name_span(action), special.explain(tag));
        }
    }
}
