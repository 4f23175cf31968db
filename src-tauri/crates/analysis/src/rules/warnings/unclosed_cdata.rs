use crate::rules::prelude::*;
use memchr::memmem::Finder;
use std::sync::LazyLock;

pub static RULE: Rule = Rule {
    name: "unclosed-cdata",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "漏写 ]]> 时文件可能仍然合法：这段 CDATA 会一直延续到下一段的结尾，吞掉中间的元素。",
        "A file that lacks a ]]> can still be well-formed: the section runs on to the end of the next one, and swallows the elements between.",
    ),
    bad: r#"<prompt name="role" role="system"><![CDATA[Be brief.</prompt>
<prompt name="format" role="user"><![CDATA[Use a list.]]></prompt>"#,
    good: r#"<prompt name="role" role="system"><![CDATA[Be brief.]]></prompt>
<prompt name="format" role="user"><![CDATA[Use a list.]]></prompt>"#,
    checks: &[Check::Contents(HOLDERS, check)],
};

const HOLDERS: &[Tag] =
    &[Tag::Prompt, Tag::Sql, Tag::Body, Tag::Api, Tag::Tool, Tag::Reminder, Tag::Welcome, Tag::Complete];

static OPENING: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("<![CDATA["));

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>) {
    let document = cx.file.document;
    for leaf in element.leaves().filter(|leaf| leaf.kind == mode_syntax::LeafKind::CData) {
        let content = leaf.content(document);
        let (text, tag) = (document.slice(content), element.tag_name());
        if let Some(next) = OPENING.find(text.as_bytes())
            && let Some(end) = [format!("</{tag}>"), format!("<{tag} ")].iter().find_map(|mark| text[..next].find(mark))
        {
            let message = msg!(
                "这段 CDATA 没有自己的 ]]>，吞掉了后面的元素",
                "This CDATA section has no ]]> of its own, and swallows the elements after it"
            );
            let (title, edit) = close_cdata(document.text(), content.start + end as u32);
            let end_tag = (!text[end..].starts_with("</")).then(|| format!("</{tag}>"));
            let edits = [Some(edit), end_tag.map(|tag| Edit::insert(content.start + end as u32, tag))];
            cx.report(Span { start: leaf.span.start, end: content.start }, message)
                .guess(title, edits.into_iter().flatten());
        }
    }
}
