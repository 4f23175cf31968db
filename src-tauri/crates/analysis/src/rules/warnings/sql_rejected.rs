use crate::rules::prelude::*;
use crate::rules::queries::report_objections;
use mode_sql::Ground;

pub static RULE: Rule = Rule {
    name: "sql-rejected",
    level: Level::Warning(Harm::TurnFails),
    about: (
        "数据库会拒绝这条查询：把保留字用作名称、用了别的方言的写法，或者有列不在 GROUP BY 里。",
        "The database rejects the query: it has a reserved word as a name, another dialect's SQL, or a column that is missing from GROUP BY.",
    ),
    bad: r#"<sql name="cities">select CITY_ID from CITY limit 10</sql>"#,
    good: r#"<sql name="cities">select top 10 CITY_ID from CITY</sql>"#,
    checks: &[Check::Contents(&[Tag::Sql], |cx, sql| report_objections(cx, sql, Ground::Rejected))],
};
