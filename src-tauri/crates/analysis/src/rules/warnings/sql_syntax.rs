use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "sql-syntax",
    level: Level::Warning(Harm::TurnFails),
    about: (
        "查询按工作区的 SQL 方言无法解析；查询失败会使本轮失败。",
        "The query does not parse in the workspace's SQL dialect. A query that fails ends the turn.",
    ),
    bad: r#"<sql name="cities">select CITY_ID from CITY where</sql>"#,
    good: r#"<sql name="cities">select CITY_ID from CITY where OPEN_NOW = 1</sql>"#,
    checks: &[Check::Contents(&[Tag::Sql], check)],
};

fn check<'a>(cx: &mut Context<'a>, sql: Element<'a>) {
    let (text, dialect) = (sql.text(), cx.file.settings.dialect);
    // Markup, or a section that ran on, has been reported.
    if sql.children().next().is_some() {
        return;
    }
    let harm = cx.file.harm_of_failing(sql);
    if text.is_empty() {
        cx.report(name_span(sql), msg!("查询是空的，运行它会失败", "The query is empty, so running it fails"))
            .harms(harm);
    } else if let Err((span, cause)) = cx.file.query(sql)
        && !text.as_str().contains("<![CDATA[")
    {
        let message =
            msg!("按 {dialect} 的语法无法解析，查询会失败", "This does not parse as {dialect}, so the query fails");
        cx.report(text.written(*span), message.because(cause)).harms(harm);
    }
}
