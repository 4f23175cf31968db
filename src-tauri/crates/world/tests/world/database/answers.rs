//! The translation against known answers. Those of MySQL and PostgreSQL are real servers', written by `record.py`.
//! Those of SQL Server follow from Microsoft's documentation.

use super::{ask, load};
use mode_engine::{Chat, Output, SqlResult};
use mode_sql::{Dialect, SqlValue, Type};
use mode_world::database::RunDatabase;

/// As a server's own client prints it.
fn cell(value: &SqlValue, kind: Type, dialect: Dialect) -> String {
    match (value, kind) {
        (SqlValue::Null, _) => "NULL".to_owned(),
        (SqlValue::Int(bit), Type::Bit) if dialect == Dialect::PostgreSql => if *bit == 0 { "f" } else { "t" }.into(),
        (SqlValue::Text(text), Type::DateTime | Type::Time) if text.contains('.') => text.trim_end_matches('0').into(),
        _ => value.written_as(kind),
    }
}

fn printed(result: &SqlResult, dialect: Dialect) -> String {
    let line = |row: &Vec<SqlValue>| {
        row.iter().zip(&result.types).map(|(value, kind)| cell(value, *kind, dialect)).collect::<Vec<_>>().join("|")
    };
    let mark = if result.order_doubt.is_some() { " (estimated)" } else { "" };
    result.rows.rows.iter().map(line).collect::<Vec<_>>().join("; ") + mark
}

fn check_answers(name: &str, dialect: Dialect) {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/world/database/answers");
    let read = |extension| std::fs::read_to_string(folder.join(name).with_extension(extension)).unwrap();
    let sample = load(&[("tables.sql", read("sql").as_bytes())], dialect).unwrap();
    assert_eq!(sample.catalogue().unwrap().all_faults().next(), None);
    let mut wrong = Vec::new();
    for case in read("txt").lines() {
        let (sql, expected) = case.rsplit_once(" =>").unwrap();
        let expected = expected.trim();
        let found = match ask(&RunDatabase::new(sample.clone(), None), dialect, sql, &Chat::default()) {
            Output::Sql(result) => printed(&result, dialect),
            Output::Failed(fault) if fault.code == "sql-unsupported" && expected == "refused" => continue,
            // A fault of SQLite's own would be a slip in the translation.
            Output::Failed(fault) if fault.code != "sql-failed" && expected == "fails" => continue,
            other => format!("{other:?}"),
        };
        if found != expected {
            wrong.push(format!("{sql}\n  expected {expected}\n  found    {found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn mysql_answers_as_the_server_does() {
    check_answers("mysql", Dialect::MySql);
}

#[test]
fn postgresql_answers_as_the_server_does() {
    check_answers("postgresql", Dialect::PostgreSql);
}

#[test]
fn sql_server_answers_as_its_documentation_says() {
    check_answers("sqlserver", Dialect::SqlServer);
}
