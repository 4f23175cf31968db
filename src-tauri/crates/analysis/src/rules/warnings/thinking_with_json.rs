use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "thinking-with-json",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "有些服务商不允许同时开启思考和 JSON 模式，另一些会把思考过程混进 JSON。",
        "Some providers refuse reasoning together with JSON mode, and others mix the reasoning into the JSON.",
    ),
    bad: r#"<mode name="extract" description="Fields" thinking="true" responseFormat="json_object"/>"#,
    good: r#"<mode name="extract" description="Fields" thinking="false" responseFormat="json_object"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::Thinking, check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>, thinking: Attribute<'a>) {
    if mode.flag(Attr::Thinking) && Mode(mode).wants_json() {
        let message = msg!(
            "thinking 与 json_object 同时开启时，请求可能被拒绝，或者回复不是合法的 JSON",
            "With both thinking and json_object, the request may be refused or the reply may not be JSON"
        );
        cx.report(thinking.span(), message)
            .guess(change_to("thinking=\"false\""), [set_attribute(mode, Attr::Thinking, "false")]);
    }
}
