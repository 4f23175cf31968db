use crate::rules::prelude::*;
use crate::rules::queries::report_objections;
use mode_sql::Ground;

pub static RULE: Rule = Rule {
    name: "not-in-sample",
    level: Level::Hint,
    about: (
        "示例数据里没有这个表或列，但服务器上可能有。示例数据只有表格或快照时，只提示像是笔误的名称。",
        "The sample data lacks a table or a column, though the server may have it. With only sheets or a snapshot, just the names that look like slips are shown.",
    ),
    bad: r#"<sql name="cities">select CITY_ID from CTIY</sql>"#,
    good: r#"<sql name="cities">select CITY_ID from CITY</sql>"#,
    checks: &[Check::Contents(&[Tag::Sql], |cx, sql| report_objections(cx, sql, Ground::NotInSample))],
};
