use crate::rules::prelude::*;
use mode_syntax::same_name;

pub static RULE: Rule = Rule {
    name: "unknown-column",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "dataGroupField、sqlValueField 和 sqlLabelField 必须是查询结果里的列。",
        "dataGroupField, sqlValueField and sqlLabelField must name columns of the query.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="data" role="user" sqlRef="all" dataType="json" dataGroupField="TYPE"/></prompts></step>
<sqls><sql name="all">select KIND, NAME from SERVICE</sql></sqls>"#,
    good: r#"<step name="plan"><prompts><prompt name="data" role="user" sqlRef="all" dataType="json" dataGroupField="KIND"/></prompts></step>
<sqls><sql name="all">select KIND, NAME from SERVICE</sql></sqls>"#,
    checks: &[Check::Attribute(|spec| spec.value == Value::Column, check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, field: Attribute<'a>) {
    let name = field.trimmed();
    if let Some(sql) = cx.file.target(element, Attr::SqlRef)
        && let Some(columns) = cx.file.columns(sql)
        && !columns.iter().any(|column| same_name(column, &name))
    {
        let query = sql.name();
        let diagnostic = cx.report(
            field.value_span(),
            msg!("查询 {query} 的结果里没有 {name} 列", "The query {query} gives no column {name}"),
        );
        if let Some(meant) = nearest(&name, columns) {
            diagnostic.suggest(meant, false);
        }
    }
}
