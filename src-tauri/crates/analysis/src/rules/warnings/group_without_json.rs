use crate::rules::prelude::*;
use mode_syntax::DataType;

pub static RULE: Rule = Rule {
    name: "group-without-json",
    level: Level::Warning(Harm::WrongPrompt),
    about: ("只有 JSON 格式的查询结果才能分组。", "Only rows that are written as JSON can be grouped."),
    bad: r#"<prompt name="data" role="user" sqlRef="services" dataGroupField="KIND"/>"#,
    good: r#"<prompt name="data" role="user" sqlRef="services" dataGroupField="KIND" dataType="json"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::DataGroupField, check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>, field: Attribute<'a>) {
    if Prompt(prompt).data_type() != DataType::Json {
        let message = msg!(
            "没有 dataType=\"json\"，dataGroupField 不起作用",
            "dataGroupField does nothing without dataType=\"json\""
        );
        let edit = set_attribute(prompt, Attr::DataType, "json");
        let is_unset =
            prompt.given(Attr::DataType).is_none() && prompt.attributes().all(|it| it.kind() != Attr::Unknown);
        cx.report(field.span(), message).offer(crate::Fix::new(change_to("dataType=\"json\""), [edit], is_unset));
    }
}
