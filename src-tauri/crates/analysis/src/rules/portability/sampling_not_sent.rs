use crate::rules::prelude::*;
use mode_syntax::parse_number;

pub static RULE: Rule = Rule {
    name: "sampling-not-sent",
    level: Level::Portability(Difference::Sampling),
    about: (
        "Java 库不发送取值为 0 的 temperature 和 topP，responseFormat 也只对 useMode 生效。用 0.01 代替 0，并在提示词里要求输出 JSON。",
        "emp-script-ai leaves out a temperature or topP of 0, and sends responseFormat only for useMode. Write 0.01 for 0, and ask for JSON in the prompt.",
    ),
    bad: r#"<mode name="extract" description="Fields" temperature="0"/>"#,
    good: r#"<mode name="extract" description="Fields" temperature="0.01"/>"#,
    checks: &[
        Check::Attribute(|spec| matches!(spec.value, Value::Decimal(_)), check_zero),
        Check::Attribute(|spec| spec.attr == Attr::ResponseFormat, check_format),
    ],
};

fn check_zero<'a>(cx: &mut Context<'a>, _: Element<'a>, attribute: Attribute<'a>) {
    if parse_number(&attribute.trimmed()) == Some(0.0) {
        let (name, span) = (attribute.name(), attribute.value_span());
        let message = msg!(
            "按手册会发送 {name}=0；Java 库不发送，于是服务商的默认值生效。请写成 0.01",
            "reference sends a {name} of 0; emp-script-ai leaves it out, and the provider's default applies. Write 0.01"
        );
        let experience = msg!("给用户的回复会比预期更随机", "The user's answers vary more than was meant");
        cx.report_difference(span, experience, message).guess(change_to("0.01"), [Edit::replace(span, "0.01")]);
    }
}

fn check_format<'a>(cx: &mut Context<'a>, mode: Element<'a>, format: Attribute<'a>) {
    if Mode(mode).wants_json() && !cx.file.node(mode).is_sub_mode {
        let message = msg!(
            "按手册会发送 responseFormat；Java 库只在模式被 useMode 调用时才发送。请靠提示词要求只输出 JSON",
            "reference sends responseFormat; emp-script-ai only when useMode calls the mode. Rely on a prompt that asks for JSON only"
        );
        let experience = msg!("用户得到的回复可能不是 JSON", "The user's reply may not be JSON");
        cx.report_difference(format.span(), experience, message);
    }
}
