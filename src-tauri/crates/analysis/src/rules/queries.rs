//! What the rules about a query's SQL share. `mode_sql::check` finds it all, and each rule reports one ground.

use super::prelude::*;
use mode_sql::Ground;

pub(super) fn report_objections<'a>(cx: &mut Context<'a>, sql: Element<'a>, ground: Ground) {
    // Markup in the query, and SQL that does not parse, have been reported.
    let (Ok(query), None) = (cx.file.query(sql), sql.children().next()) else { return };
    let (text, harm) = (sql.text(), cx.file.harm_of_failing(sql));
    for objection in query.objections.iter().filter(|objection| objection.ground == ground) {
        let span = text.written(objection.span);
        let diagnostic = match ground {
            Ground::NotInSample => {
                let consequence = msg!("这条查询无法在示例数据上运行", "The query cannot run on sample data");
                cx.report(span, consequence.because(&objection.message))
            }
            _ => cx.report(span, msg!("查询会失败", "The query fails").because(&objection.message)).harms(harm),
        };
        if let Some(meant) = &objection.replacement {
            diagnostic.offer(Fix::new(msg!("改为 {meant}", "Change to {meant}"), [Edit::replace(span, meant)], false));
        }
    }
}
