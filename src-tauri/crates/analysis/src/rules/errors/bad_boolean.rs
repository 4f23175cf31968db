use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "bad-boolean",
    level: Level::Error(Harm::WrongSetting),
    about: (
        "只有 true 才算真；yes、1 或拼错的写法都会被当成 false。",
        "Only true is true: yes, 1 or a misspelling is read as false.",
    ),
    bad: r#"<step name="reply" stream="yes"/>"#,
    good: r#"<step name="reply" stream="true"/>"#,
    checks: &[Check::Attribute(|spec| spec.value == Value::Boolean, check)],
};

fn check<'a>(cx: &mut Context<'a>, _: Element<'a>, attribute: Attribute<'a>) {
    let (name, value) = (attribute.name(), attribute.trimmed());
    if value.eq_ignore_ascii_case("true") || value.eq_ignore_ascii_case("false") {
        return;
    }
    let message = msg!(
        "{name} 只能是 true 或 false，{value} 会被当成 false",
        "{name} is true or false; {value} is read as false"
    );
    let diagnostic = cx.report(attribute.value_span(), message);
    let meant = match value.to_lowercase().as_str() {
        "yes" | "y" | "on" | "1" | "是" => Some("true"),
        "no" | "n" | "off" | "0" | "否" => Some("false"),
        other => nearest(other, ["true", "false"]),
    };
    if let Some(meant) = meant {
        diagnostic.suggest(meant, true);
    }
}
