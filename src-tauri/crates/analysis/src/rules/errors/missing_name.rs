use crate::rules::prelude::*;
use crate::schema::needs_name;

pub static RULE: Rule = Rule {
    name: "missing-name",
    level: Level::Error(Harm::TurnFails),
    about: (
        "没有名称的元素无法被引用、选择或发送。",
        "An element without a name cannot be referred to, chosen or sent.",
    ),
    bad: "<sql>select CITY_NAME from CITY</sql>",
    good: r#"<sql name="cities">select CITY_NAME from CITY</sql>"#,
    checks: &[Check::StartTag(Tag::ALL, check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>) {
    if !needs_name(element.tag()) || element.given(Attr::Name).is_some() {
        return;
    }
    let tag = element.tag_name();
    let message = match element.tag() {
        Tag::Mode | Tag::RouterMode => {
            msg!("<{tag}> 缺少 name，对话无法选择它", "<{tag}> has no name, so no chat can ask for it")
        }
        Tag::Step | Tag::Prompt => {
            msg!("<{tag}> 缺少 name，而历史靠名称来识别它", "<{tag}> has no name, which the history knows it by")
        }
        Tag::Header | Tag::Field => msg!("<{tag}> 缺少 name，无法发送", "<{tag}> has no name, so it cannot be sent"),
        _ => msg!("<{tag}> 缺少 name，无法被引用", "<{tag}> has no name, so nothing can refer to it"),
    };
    cx.report(element.tag_name_span(), message).guess(addition_of("name"), [set_attribute(element, Attr::Name, tag)]);
}
