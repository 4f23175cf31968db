use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "bad-default",
    level: Level::Warning(Harm::WrongSetting),
    about: ("默认值必须符合参数自己的类型。", "A default must be of its parameter's own type."),
    bad: r#"<paramCheck name="people" des="Travellers" type="int" default="two"/>"#,
    good: r#"<paramCheck name="people" des="Travellers" type="int" default="2"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::Default && spec.value == Value::Text, check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, default: Attribute<'a>) {
    let (check, value) = (ParamCheck(element), default.trimmed());
    // A query's options are not known here.
    let options = if check.given(Attr::SqlRef).is_some() { Vec::new() } else { check.options() };
    if check.kind().accept(&value, &options).is_some() {
        return;
    }
    let (zh, en) = match check.kind() {
        ParamType::Int => ("整数", "a whole number"),
        ParamType::Date => (" YYYY-MM-DD 形式的日期", "a date such as 2026-12-20"),
        ParamType::Enum | ParamType::Text => ("选项之一", "one of the options"),
    };
    let message =
        msg!("默认值 {value} 不是{zh}，通不过校验", "The default {value} is not {en}, so it fails its own check");
    let diagnostic = cx.report(default.value_span(), message);
    if let Some(meant) = nearest(&value, options.iter().map(|option| &option.key)) {
        diagnostic.suggest(meant, false);
    }
}
