use crate::rules::prelude::*;
use crate::rules::queries::report_objections;
use mode_sql::Ground;

pub static RULE: Rule = Rule {
    name: "sql-unknown-column",
    level: Level::Warning(Harm::TurnFails),
    about: (
        "查询用到的列不存在。只检查列齐全的表：由脚本或 SQLite 文件定义的表，以及子查询。",
        "A query names a column that does not exist. Only tables whose columns are all known are checked: those that a script or a SQLite file defines, and subqueries.",
    ),
    bad: r#"<sql name="cities">select NMAE from (select CITY_NAME as NAME from CITY) c</sql>"#,
    good: r#"<sql name="cities">select NAME from (select CITY_NAME as NAME from CITY) c</sql>"#,
    checks: &[Check::Contents(&[Tag::Sql], |cx, sql| report_objections(cx, sql, Ground::NoSuchColumn))],
};
