use crate::rules::prelude::*;
use crate::schema::attribute_spec;
use mode_syntax::parse_number;

pub static RULE: Rule = Rule {
    name: "out-of-range",
    level: Level::Error(Harm::TurnFails),
    about: (
        "temperature 的范围是 0 到 2，topP 是 0 到 1；超出范围的请求会被服务商拒绝。",
        "temperature runs from 0 to 2, and topP from 0 to 1. Providers refuse a request with any other value.",
    ),
    bad: r#"<mode name="chat" description="Small talk" topP="70"/>"#,
    good: r#"<mode name="chat" description="Small talk" topP="0.7"/>"#,
    checks: &[Check::Attribute(|spec| matches!(spec.value, Value::Decimal(_)), check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>, attribute: Attribute<'a>) {
    if let Some(Value::Decimal(most)) = attribute_spec(mode.tag(), attribute.kind()).map(|spec| spec.value)
        && let Some(value) = parse_number(&attribute.trimmed()).filter(|value| !(0.0..=most).contains(value))
    {
        let (name, span, nearest) = (attribute.name(), attribute.value_span(), value.clamp(0.0, most).to_string());
        let message = msg!(
            "{name} 必须在 0 到 {most} 之间，否则服务商会拒绝请求",
            "{name} must be from 0 to {most}, or the provider refuses the request"
        );
        cx.report(span, message).guess(change_to(&nearest), [Edit::replace(span, &nearest)]);
    }
}
