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
    checks: &[Check::Contents(&[Tag::Prompt, Tag::Sql, Tag::Body], check)],
};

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
            let closing = if text[end..].starts_with("</") { "]]>".into() } else { format!("]]></{tag}>") };
            cx.report(Span { start: leaf.span.start, end: content.start }, message)
                .guess(addition_of(&closing), [Edit::insert(content.start + end as u32, &closing)]);
        }
    }
}
