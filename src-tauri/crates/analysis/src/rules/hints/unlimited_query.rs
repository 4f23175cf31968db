use crate::rules::prelude::*;
use mode_sql::Dialect;

pub static RULE: Rule = Rule {
    name: "unlimited-query",
    level: Level::Hint,
    about: (
        "没有行数上限的查询，会随着表的增长把提示词撑得越来越大。",
        "A query with no row limit makes its prompt grow with the table.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="data" role="user" sqlRef="cities"/></prompts></step>
<sqls><sql name="cities">select CITY_NAME from CITY</sql></sqls>"#,
    good: r#"<step name="plan"><prompts><prompt name="data" role="user" sqlRef="cities"/></prompts></step>
<sqls><sql name="cities">select top 200 CITY_NAME from CITY</sql></sqls>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::SqlRef && spec.tags.contains(&Tag::Prompt), check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>, reference: Attribute<'a>) {
    if let Some(sql) = cx.file.target(prompt, Attr::SqlRef)
        && cx.file.query(sql).as_ref().is_ok_and(|query| !query.shape.limited)
    {
        let (name, clause) = (sql.name(), if cx.file.settings.dialect == Dialect::SqlServer { "TOP" } else { "LIMIT" });
        let message = msg!(
            "查询 {name} 没有行数上限，提示词会随着表一起变大；请加上 {clause}",
            "The query {name} has no row limit, so the prompt grows with the table; add a {clause}"
        );
        cx.report(reference.value_span(), message);
    }
}
