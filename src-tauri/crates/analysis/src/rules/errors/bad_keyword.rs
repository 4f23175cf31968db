use crate::rules::prelude::*;
use crate::schema::attribute_spec;

pub static RULE: Rule = Rule {
    name: "bad-keyword",
    level: Level::Error(Harm::WrongSetting),
    about: (
        "method、role、type、dataType 和 responseFormat 只接受几个固定的值。",
        "method, role, type, dataType and responseFormat each take one of a few words.",
    ),
    bad: r#"<prompt name="role" role="sytem">Be brief.</prompt>"#,
    good: r#"<prompt name="role" role="system">Be brief.</prompt>"#,
    checks: &[Check::Attribute(|spec| matches!(spec.value, Value::Keyword(..)), check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, attribute: Attribute<'a>) {
    let Some(Value::Keyword(offered, accepted)) = attribute_spec(element.tag(), attribute.kind()).map(|it| it.value)
    else {
        return;
    };
    let (name, value) = (attribute.name(), attribute.trimmed());
    if offered.iter().chain(accepted).any(|word| word.eq_ignore_ascii_case(&value)) {
        return;
    }
    let words = offered.join(" | ");
    let message =
        msg!("{name} 只能是 {words}，{value} 不会生效", "{name} is one of {words}, so {value} will not take effect");
    let diagnostic = cx.report(attribute.value_span(), message);
    let lower = value.to_lowercase();
    let related = || offered.iter().find(|word| word.starts_with(&lower) || lower.starts_with(**word));
    if let Some(meant) = nearest(&value, offered).or_else(related) {
        diagnostic.suggest(meant, is_respelling(&value, meant));
    }
}
