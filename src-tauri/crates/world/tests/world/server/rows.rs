//! Values on their way to a real server and back.

use super::{REAL, lines, query, request};
use crate::servers::TestDatabase;
use jiff::tz::{TimeZone, offset};
use mode_sql::{Dialect, SqlValue, Type};
use mode_world::server::Limits;

/// Each case is a column's type, a literal of it, how the cell reads, and the name of the type that it arrives with.
async fn assert_kinds(dialect: Dialect, cases: &[(&str, &str, &str, &str)]) {
    let columns: Vec<_> = cases.iter().enumerate().map(|(index, case)| format!("c{index} {}", case.0)).collect();
    let values: Vec<_> = cases.iter().map(|case| case.1).collect();
    let script = format!(
        "CREATE TABLE kinds ({}); INSERT INTO kinds VALUES ({}); INSERT INTO kinds (c0) VALUES (NULL);",
        columns.join(", "),
        values.join(", ")
    );
    let server = TestDatabase::new(dialect, &script).server().in_zone(&TimeZone::fixed(offset(8)));
    let result = query(&server, "SELECT * FROM kinds").await.unwrap();
    for (index, (declared, _, text, kind)) in cases.iter().enumerate() {
        let arrived = result.types[index];
        assert_eq!(
            (&*result.rows.rows[0][index].written_as(arrived), arrived),
            (*text, Type::declared(kind)),
            "{declared}"
        );
    }
    assert!(result.rows.rows[1].iter().all(SqlValue::is_null));
}

#[tokio::test]
async fn postgres_values_keep_their_types_and_digits() {
    let cases = [
        ("int", "-7", "-7", "int"),
        ("bigint", "9007199254740993", "9007199254740993", "bigint"),
        ("numeric(10,2)", "10.5", "10.50", "decimal(10,2)"),
        (
            "numeric(38,18)",
            "12345678901234567890.123456789012345678",
            "12345678901234567890.123456789012345678",
            "decimal(38,18)",
        ),
        ("numeric", "1.2300", "1.2300", "numeric"),
        ("real", "0.1", "0.1", "float"),
        ("float8", "0.1::float8 * 3", "0.30000000000000004", "float"),
        ("float8", "'NaN'", "NaN", "float"),
        ("money", "-1280.5", "-1280.5", "float"),
        ("boolean", "true", "1", "bit"),
        ("char(4)", "'北京'", "北京  ", "text"),
        ("date", "'2026-06-02'", "2026-06-02", "date"),
        ("time", "'09:05'", "09:05:00", "time"),
        ("timestamp", "'2026-06-02 09:05:07.25'", "2026-06-02 09:05:07.25", "timestamp"),
        ("timestamptz", "'2026-06-02 01:05:07+00'", "2026-06-02 09:05:07", "timestamptz"),
        ("jsonb", "'{\"a\":1}'", "{\"a\": 1}", "text"),
        ("int[]", "ARRAY[1,2]", "{1,2}", "text"),
        ("interval", "'90 minutes'", "01:30:00", "text"),
        ("bytea", "'\\x0aff'", "0x0AFF", "bytea"),
    ];
    assert_kinds(Dialect::PostgreSql, &cases).await;
}

#[tokio::test]
async fn mysql_values_keep_their_types_and_digits() {
    let cases = [
        ("int", "-7", "-7", "int"),
        ("int unsigned", "7", "7", "bigint"),
        ("bigint unsigned", "18446744073709551615", "18446744073709551615", "bigint"),
        ("decimal(10,2)", "10.5", "10.50", "decimal(10,2)"),
        (
            "decimal(38,18)",
            "12345678901234567890.123456789012345678",
            "12345678901234567890.123456789012345678",
            "decimal(38,18)",
        ),
        ("float", "0.1", "0.1", "float"),
        ("double", "0.1e0 * 3", "0.30000000000000004", "float"),
        ("tinyint(1)", "1", "1", "bit"),
        ("tinyint", "1", "1", "int"),
        ("bit(1)", "b'1'", "1", "bit"),
        ("varchar(9) character set gbk", "'北京'", "北京", "text"),
        ("text", "'😀'", "😀", "text"),
        ("enum('a','b')", "'b'", "b", "text"),
        ("date", "'2026-06-02'", "2026-06-02", "date"),
        ("time", "'-30:05:00'", "-30:05:00", "time"),
        ("datetime", "'2026-06-02'", "2026-06-02 00:00:00", "datetime"),
        ("datetime(3)", "'2026-06-02 09:05:10.25'", "2026-06-02 09:05:10.25", "datetime"),
        ("blob", "x'0aff'", "0x0AFF", "varbinary"),
    ];
    assert_kinds(Dialect::MySql, &cases).await;
}

#[tokio::test]
async fn a_zero_date_is_refused_as_jdbc_refuses_it_unless_the_url_says_otherwise() {
    let database = TestDatabase::new(Dialect::MySql, "CREATE TABLE t (made datetime); INSERT INTO t VALUES (0);");
    let message = query(&database.server(), "SELECT made FROM t").await.unwrap_err().message.en;
    assert!(message.contains("made") && message.contains("zeroDateTimeBehavior"), "{message}");
    let lenient = database.server_at(&format!("{}?zeroDateTimeBehavior=convertToNull", database.url()));
    assert_eq!(lines(&query(&lenient, "SELECT made FROM t").await.unwrap()), ["NULL"]);
}

#[tokio::test]
async fn a_bound_value_behaves_as_the_literal_that_the_library_writes() {
    let script = "CREATE TABLE city (id int, name varchar(40), founded date, price decimal(6,2));
        INSERT INTO city VALUES (1, '北京', '2020-01-01', 10.1), (2, 'x'' OR ''1''=''1', '2021-01-01', 3);";
    let values = [
        ("id", "1".into()),
        ("name", "x' OR '1'='1".into()),
        ("day", "2020-06-01".into()),
        ("n", SqlValue::Int(1)),
        ("price", SqlValue::Real(10.1)),
    ];
    let cases = [
        ("SELECT name FROM city WHERE id = @id", "北京"),
        ("SELECT id FROM city WHERE name = @name", "2"),
        ("SELECT id FROM city WHERE founded > @day", "2"),
        ("SELECT id FROM city WHERE price = @price.number", "1"),
        ("SELECT id FROM city WHERE (@none IS NULL OR id = @none) AND (@id IS NULL OR id = @id)", "1"),
        ("SELECT concat(@id, '-', @day), 1-'1' FROM city ORDER BY id LIMIT @n.int", "1-2020-06-01|0"),
        ("SELECT 'first'; SELECT count(*) FROM city WHERE name LIKE concat('%', @id, '%') -- the last counts", "1"),
    ];
    for dialect in REAL {
        let server = TestDatabase::new(dialect, script).server();
        for (sql, expected) in cases {
            let result = server.query(&request(&server, sql, &values), Limits::default()).await;
            assert_eq!(result.as_ref().map(lines), Ok(vec![expected.to_owned()]), "{dialect}: {sql}");
        }
        let empty = query(&server, "SELECT id, name AS label FROM city WHERE id = 0").await.unwrap();
        assert_eq!(
            (empty.rows.columns, empty.types),
            (vec!["id".to_owned(), "label".into()], vec![Type::Int, Type::Text])
        );
        let fault = query(&server, "SELECT nonesuch FROM city").await.unwrap_err();
        assert!(fault.code == "database-error" && fault.message.en.contains("nonesuch"), "{fault}");
    }
}

#[tokio::test]
async fn the_schema_of_a_postgres_url_is_searched() {
    let script =
        "CREATE SCHEMA sales; CREATE TABLE sales.t AS SELECT 'sales' AS a; CREATE TABLE t AS SELECT 'public' AS a;";
    let database = TestDatabase::new(Dialect::PostgreSql, script);
    let in_sales = database.server_at(&format!("{}?currentSchema=sales", database.url()));
    assert_eq!(lines(&query(&database.server(), "SELECT a FROM t").await.unwrap()), ["public"]);
    assert_eq!(lines(&query(&in_sales, "SELECT a FROM t").await.unwrap()), ["sales"]);
}
