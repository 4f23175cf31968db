use crate::rules::prelude::*;
use crate::schema::{attribute_spec, list_tags};

pub static RULE: Rule = Rule {
    name: "misplaced-attribute",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "这个属性属于别的元素，写在这里会被忽略。",
        "The attribute belongs to another element, and is ignored where it is.",
    ),
    bad: r#"<mode name="chat" description="Small talk"><step name="reply" responseFormat="json_object"/></mode>"#,
    good: r#"<mode name="chat" description="Small talk" responseFormat="json_object"><step name="reply"/></mode>"#,
    checks: &[Check::Foreign(check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, attribute: Attribute<'a>) {
    let (kind, name, tag) = (attribute.kind(), attribute.name(), element.tag_name());
    let twin = match (element.tag(), kind) {
        (_, Attr::Unknown) => return,
        (Tag::ParamCheck, Attr::Description) => Some(Attr::Des),
        (_, Attr::Des) => Some(Attr::Description),
        (Tag::Step, Attr::SqlRef) => Some(Attr::ActionSqlRef),
        _ => None,
    };
    let twin = twin.filter(|&twin| attribute_spec(element.tag(), twin).is_some() && element.attribute(twin).is_none());
    // A note for readers does its job anywhere.
    if kind == Attr::Description && twin.is_none() {
        return;
    }
    let owners = list_tags(Tag::ALL.iter().copied().filter(|&owner| attribute_spec(owner, kind).is_some()));
    let message =
        msg!("{name} 写在 <{tag}> 上会被忽略，它属于 {owners}", "{name} is ignored on <{tag}>: it belongs on {owners}");
    let diagnostic = cx.report(attribute.name_span(), message);
    if let Some(twin) = twin {
        diagnostic.suggest(twin.name(), false);
    }
    let owner = element.ancestors().find(|around| attribute_spec(around.tag(), kind).is_some());
    if let Some(owner) = owner.filter(|owner| owner.attribute(kind).is_none()) {
        let (edit, tag) = (set_attribute(owner, kind, &escape(&attribute.value())), owner.tag_name());
        diagnostic.guess(msg!("移到 <{tag}> 上", "Move to <{tag}>"), [edit, remove_attribute(element, attribute)]);
    }
    diagnostic.guess(removal_of(name), [remove_attribute(element, attribute)]);
}
