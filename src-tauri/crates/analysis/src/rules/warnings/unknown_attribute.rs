use crate::rules::prelude::*;
use crate::schema::attributes_of;

pub static RULE: Rule = Rule {
    name: "unknown-attribute",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "Java 库会忽略不认识的属性。属性名区分大小写。",
        "The library ignores an attribute that it does not know. Letter case counts.",
    ),
    bad: r#"<prompt name="data" role="user" sqlref="cities"/>"#,
    good: r#"<prompt name="data" role="user" sqlRef="cities"/>"#,
    checks: &[Check::Foreign(check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, attribute: Attribute<'a>) {
    let (name, tag) = (attribute.name(), element.tag_name());
    // Namespaces and schema locations are for other XML tools.
    if attribute.kind() != Attr::Unknown || name == "xmlns" || name.contains(':') {
        return;
    }
    let message = msg!("<{tag}> 没有 {name} 属性，它会被忽略", "<{tag}> has no attribute {name}, so it is ignored");
    let diagnostic = cx.report(attribute.name_span(), message);
    let unused = attributes_of(element.tag()).filter(|spec| element.attribute(spec.attr).is_none());
    let names: Vec<&str> = unused.map(|spec| spec.attr.name()).collect();
    let abbreviated =
        || names.iter().find(|full| name.len() >= 3 && (full.starts_with(name) || name.starts_with(**full)));
    if let Some(meant) = nearest(name, &names).or_else(abbreviated) {
        let is_alone = || element.attributes().filter(|other| is_respelling(other.name(), meant)).count() == 1;
        diagnostic.suggest(meant, is_respelling(name, meant) && is_alone());
    }
    diagnostic.guess(removal_of(name), [remove_attribute(element, attribute)]);
}
