use crate::rules::prelude::*;
use crate::schema::children_of;

pub static RULE: Rule = Rule {
    name: "unknown-element",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "Java 库会忽略不认识的元素。只起包裹作用的元素（例如 <steps>）没有问题。",
        "The library ignores an element that it does not know. One that only wraps others, such as <steps>, is fine.",
    ),
    bad: "<ui><welcom>Hello</welcom></ui>",
    good: "<ui><welcome>Hello</welcome></ui>",
    checks: &[Check::Passed(Place::Unknown, check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>) {
    // An unknown root is `no-modes`, and an unclosed element has its own error.
    let Some(parent) = element.parent().filter(|_| element.is_closed()) else { return };
    if cx.file.node(parent).place == Place::Unknown || !parent.is_closed() && parent.tag() == Tag::Prompt {
        return;
    }
    let name = element.tag_name();
    let holder = parent.ancestors().find(|around| around.tag() != Tag::Unknown).map_or(Tag::Modes, Element::tag);
    let meant = nearest(name, children_of(holder).map(Tag::name));
    let mut message = msg!("不认识 <{name}>，它会被忽略", "<{name}> is not part of the format, and is ignored");
    let Some(meant) = meant else {
        cx.report(element.tag_name_span(), message);
        return;
    };
    message.zh += &format!("。是不是想写 <{meant}>？");
    message.en += &format!(". Did you mean <{meant}>?");
    let end_name = element.end_tag().map(|tag| Span { start: tag.start + 2, end: tag.end });
    let edits = std::iter::once(Edit::replace(element.tag_name_span(), meant))
        .chain(end_name.map(|span| Edit::replace(span, format!("{meant}>"))));
    let fix = crate::Fix::new(change_to(&format!("<{meant}>")), edits, is_respelling(name, meant));
    cx.report(element.tag_name_span(), message).offer(fix);
}
