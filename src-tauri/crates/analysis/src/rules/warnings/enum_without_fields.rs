use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "enum-without-fields",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "从查询取值的枚举，必须用 sqlValueField 和 sqlLabelField 指明两列。",
        "An enum that takes its values from a query must name two columns, with sqlValueField and sqlLabelField.",
    ),
    bad: r#"<paramCheck name="city" type="enum" sqlRef="cities"/>"#,
    good: r#"<paramCheck name="city" type="enum" sqlRef="cities" sqlValueField="CITY_ID" sqlLabelField="CITY_NAME"/>"#,
    checks: &[Check::StartTag(&[Tag::ParamCheck], check)],
};

fn check<'a>(cx: &mut Context<'a>, check: Element<'a>) {
    let Some(reference) = check.given(Attr::SqlRef) else { return };
    let fields = [Attr::SqlValueField, Attr::SqlLabelField].into_iter().enumerate();
    let missing: Vec<(usize, Attr)> = fields.filter(|&(_, field)| check.given(field).is_none()).collect();
    if missing.is_empty() {
        return;
    }
    let names = missing.iter().map(|(_, field)| field.name()).collect::<Vec<_>>().join(", ");
    let columns = cx.file.target(check, Attr::SqlRef).and_then(|sql| cx.file.columns(sql));
    let message =
        msg!("缺少 {names}，无法从查询结果里读出选项", "Without {names}, no option can be read from the query's rows");
    let diagnostic = cx.report(reference.span(), message);
    if let Some(columns) = columns.filter(|columns| columns.len() >= 2) {
        let edits = missing.iter().map(|&(place, field)| set_attribute(check, field, &escape(&columns[place])));
        diagnostic.guess(addition_of(&names), edits);
    }
}
