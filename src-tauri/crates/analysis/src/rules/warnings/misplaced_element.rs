use crate::rules::prelude::*;
use crate::{
    Fix,
    schema::{holders, list_tags},
};

pub static RULE: Rule = Rule {
    name: "misplaced-element",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "每个元素只在它所属的块里才会被读取，例如 <prompt> 必须在 <prompts> 里。",
        "An element is read only inside its own block: a <prompt> outside <prompts> is never sent.",
    ),
    bad: r#"<step name="reply"><prompt name="role" role="system">Be brief.</prompt></step>"#,
    good: r#"<step name="reply"><prompts><prompt name="role" role="system">Be brief.</prompt></prompts></step>"#,
    checks: &[Check::Passed(Place::Misplaced, check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>) {
    let parent = element.parent();
    // A misspelt or broken parent is the cause, and has been reported.
    let is_explained = |parent: Element<'_>| {
        let node = cx.file.node(parent);
        node.is_torn || node.place == Place::Unknown && parent.parent().is_some()
    };
    if parent.is_some_and(is_explained) {
        return;
    }
    let (name, blocks) = (element.tag_name(), list_tags(holders(element.tag()).iter().copied()));
    let message = msg!(
        "<{name}> 只有在 {blocks} 里才会被读取，这一个会被忽略",
        "<{name}> is read only inside {blocks}, so this one is ignored"
    );
    let fix = parent.and_then(|parent| move_into_block(element, parent));
    cx.report(element.tag_name_span(), message).fixes.extend(fix);
}

/// Only as many siblings are moved together, so that a long run of them costs no more than its length.
const MAX_RUN: usize = 64;

fn move_into_block(element: Element<'_>, parent: Element<'_>) -> Option<Fix> {
    let (document, block) = (element.document(), holders(element.tag())[0]);
    if !holders(block).contains(&parent.tag()) || parent.children().nth(MAX_RUN).is_some() {
        return None;
    }
    let name = block.name();
    let title = msg!("移到 <{name}> 里", "Move into <{name}>");
    if let Some(existing) = parent.find(block) {
        let mut edit = append_child(existing, "\0");
        edit.text = edit.text.replace('\0', document.slice(element.span()));
        return Some(Fix::new(title, [edit, remove_element(element)], false));
    }
    let run = parent.children().filter(|child| child.tag() == element.tag()).map(Element::span).reduce(Span::cover)?;
    let gap = indent_at(document, run.start).map(|indent| format!("\n{indent}")).unwrap_or_default();
    let edits = [Edit::insert(run.start, format!("<{name}>{gap}")), Edit::insert(run.end, format!("{gap}</{name}>"))];
    Some(Fix::new(title, edits, true))
}
