use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "enum-without-options",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "枚举需要 options 或 sqlRef，否则任何值都能通过。",
        "An enum needs options or an sqlRef. Without them any value passes.",
    ),
    bad: r#"<paramCheck name="kind" des="Kind of trip" type="enum"/>"#,
    good: r#"<paramCheck name="kind" des="Kind of trip" type="enum" options="STUDY=Study tour,FREE=Independent"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::Type, check)],
};

fn check<'a>(cx: &mut Context<'a>, check: Element<'a>, kind: Attribute<'a>) {
    let has_options = check.given(Attr::Options).or(check.given(Attr::SqlRef)).is_some();
    if !has_options && ParamCheck(check).kind() == ParamType::Enum {
        cx.report(
            kind.value_span(),
            msg!(
                "枚举没有 options 或 sqlRef，任何值都能通过",
                "The enum has no options and no sqlRef, so any value passes"
            ),
        );
    }
}
