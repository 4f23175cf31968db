use crate::rules::prelude::*;
use mode_syntax::LeafKind;

pub static RULE: Rule = Rule {
    name: "ignored-text",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "直接写在模式、步骤或块里的文字不会发给任何人。",
        "Text that stands directly in a mode, a step or a block is sent to nobody.",
    ),
    bad: r#"<step name="reply"><prompts>Be brief.</prompts></step>"#,
    good: r#"<step name="reply"><prompts><prompt name="role" role="system">Be brief.</prompt></prompts></step>"#,
    checks: &[Check::Contents(
        &[Tag::Mode, Tag::Step, Tag::Prompts, Tag::Sqls, Tag::Ui, Tag::Header, Tag::Field],
        check,
    )],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>) {
    let document = cx.file.document;
    // A lone `<` is a tag that is being typed, and has its own error.
    let is_text = |leaf: &mode_syntax::Leaf| {
        leaf.kind == LeafKind::CData || leaf.kind == LeafKind::Text && !document.slice(leaf.span).contains('<')
    };
    for leaf in element.leaves().filter(is_text) {
        let (text, tag) = (document.slice(leaf.content(document)).trim(), element.tag_name());
        if let Some(line) = text.lines().next() {
            let message = msg!("直接写在 <{tag}> 里的文字会被忽略", "Text that stands directly in <{tag}> is ignored");
            cx.report(Span::of(line, document.text()), message);
        }
    }
}
