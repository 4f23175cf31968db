use crate::rules::prelude::*;
use crate::schema::attribute_spec;
use mode_syntax::parse_number;

pub static RULE: Rule = Rule {
    name: "bad-number",
    level: Level::Error(Harm::WrongSetting),
    about: ("无法解析的数字会被悄悄换成默认值。", "A number that does not parse is silently replaced by the default."),
    bad: r#"<api name="rates" url="@EWA.HOST_BASE/rates.jsp" timeout="30s"/>"#,
    good: r#"<api name="rates" url="@EWA.HOST_BASE/rates.jsp" timeout="30000"/>"#,
    checks: &[Check::Attribute(|spec| matches!(spec.value, Value::Integer | Value::Decimal(_)), check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, attribute: Attribute<'a>) {
    let Some(spec) = attribute_spec(element.tag(), attribute.kind()) else { return };
    let is_whole = spec.value == Value::Integer;
    let parses = |text: &str| if is_whole { text.parse::<i32>().is_ok() } else { parse_number(text).is_some() };
    let (name, value, default) = (attribute.name(), attribute.trimmed(), spec.default);
    if parses(&value) {
        return;
    }
    let (zh, en) = if is_whole { ("整数", "a whole number") } else { ("数字", "a number") };
    let message = match default {
        "" => msg!("{value} 不是{zh}，{name} 会被忽略", "{value} is not {en}, so {name} is ignored"),
        _ => msg!(
            "{value} 不是{zh}，{name} 会取默认值 {default}",
            "{value} is not {en}, so {name} falls back to {default}"
        ),
    };
    let diagnostic = cx.report(attribute.value_span(), message);
    let plain: String = value.chars().filter_map(|character| plain_form(character, is_whole)).collect();
    if parses(&plain) {
        diagnostic.suggest(&plain, !value.contains([',', '，']));
    }
}

/// What an input method's full-width digit, or another country's separator, stands for.
fn plain_form(character: char, is_whole: bool) -> Option<char> {
    match character {
        '０'..='９' => char::from_digit(character as u32 - '０' as u32, 10),
        ',' | '，' | '_' if is_whole => None,
        ',' | '，' | '。' | '．' => Some('.'),
        other => Some(other),
    }
}
