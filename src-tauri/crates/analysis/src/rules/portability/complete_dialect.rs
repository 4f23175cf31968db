use super::complete_may_not_fire::without_test;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "complete-dialect",
    level: Level::Portability(Difference::CompleteDialect),
    about: (
        "不管站点用什么数据库，Java 库都在 HSQLDB 上判断 test；那里没有 LEN 和 CHARINDEX。请改用 LENGTH、LOCATE 或 LIKE。",
        "emp-script-ai judges the test on HSQLDB whatever the site's database, and that has no LEN or CHARINDEX. Use LENGTH, LOCATE or LIKE.",
    ),
    bad: r#"<complete test="len(@fullText) > 100">Done</complete>"#,
    good: r#"<complete test="LENGTH(@fullText) > 100">Done</complete>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::Test, check)],
};

fn check<'a>(cx: &mut Context<'a>, complete: Element<'a>, test: Attribute<'a>) {
    cx.unless_passed(test.value_span(), |cx| {
        let text = test.text();
        let Ok(condition) = mode_sql::parse_condition(text.as_str()) else { return };
        let Some((refused, _)) = condition.hsqldb_refusal(text.as_str()) else { return };
        let (written, span) = (&text.as_str()[refused.range()], text.written(refused));
        let cause = msg!(
            "按手册可以使用 {written}；Java 库在 HSQLDB 上判断 test，那里不接受它，条件永远不成立。请改用 LENGTH、LOCATE 或 LIKE",
            "reference accepts {written}; emp-script-ai judges the test on HSQLDB, which refuses it, so the test is always false. Use LENGTH, LOCATE or LIKE"
        );
        let instead = match written.to_ascii_lowercase().as_str() {
            "len" => Some("LENGTH"),
            "charindex" => Some("LOCATE"),
            _ => None,
        };
        let diagnostic = cx.report_difference(span, Harm::NoBanner.experience(), cause);
        if let Some(instead) = instead {
            diagnostic.guess(change_to(instead), [Edit::replace(span, instead)]);
        }
        diagnostic.offer(without_test(complete, test));
    });
}
