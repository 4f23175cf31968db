use mode_sql::{Dialect, ParameterKind, inspect, parameters, parse_condition, quoted_placeholders};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn names(sql: &str, dialect: Dialect) -> Vec<String> {
    parameters(sql, dialect).into_iter().map(|parameter| parameter.name).collect()
}

#[test]
fn placeholders_are_found_outside_literals_names_and_comments() {
    let sql = "select [a@b], N'it''s @no', @@rowcount /* @no /* @no */ @no */ from t -- @no\nwhere x=@城市 and d<@EWA.DATE.STR.";
    assert_eq!(names(sql, Dialect::SqlServer), ["城市", "EWA.DATE.STR"]);
    assert_eq!(names(r#"select 'a\'@no', "@no", `@no`, @yes # @no"#, Dialect::MySql), ["yes"]);
    assert_eq!(names(r"select $q$ @no $q$, E'\'@no', 'a\', @yes::int, a[@i]", Dialect::PostgreSql), ["yes", "i"]);
}

#[test]
fn a_suffix_gives_a_type() {
    let sql = "select @id.int + @big.LONG, @id";
    let found: Vec<_> =
        parameters(sql, Dialect::SqlServer).into_iter().map(|p| (&sql[p.span.range()], p.kind)).collect();
    assert_eq!(
        found,
        [("@id.int", ParameterKind::Int), ("@big.LONG", ParameterKind::Long), ("@id", ParameterKind::Text)]
    );
}

#[test]
fn declared_variables_are_not_placeholders() {
    let sql = "declare @n int = @days, @p decimal(10, 2) = isnull(@a, @b)\nselect @N, @city, @p";
    assert_eq!(names(sql, Dialect::SqlServer), ["days", "a", "b", "city"]);
    assert_eq!(names("set @n = @days; update t set a = @n, b = @b", Dialect::MySql), ["days", "b"]);
}

#[test]
fn a_placeholder_in_a_literal_is_reported_but_an_address_is_not() {
    let sql = "select 1 where a like '%@city%' or b = 'desk@hotel.example' or c like '%@hotel.example'";
    let found: Vec<_> = quoted_placeholders(sql, Dialect::SqlServer).iter().map(|p| &sql[p.span.range()]).collect();
    assert_eq!(found, ["@city"]);
}

#[test]
fn the_shape_is_that_of_the_last_result() {
    let shape = |sql| inspect(sql, Dialect::SqlServer).unwrap();
    let last = shape("select 1 as a\ndeclare @n int\nselect full_text = m.MSG, m.ID from M m\nselect @n = 2");
    assert_eq!((last.columns.unwrap(), last.limited), (vec!["full_text".to_owned(), "ID".to_owned()], false));
    assert_eq!(shape("select * from t").columns, None);
    for sql in [
        "select top (@n) a from t",
        "select count(*) from t",
        "select a from t order by a offset 0 rows fetch next 5 rows only",
    ] {
        assert!(shape(sql).limited, "{sql}");
    }
}

#[test]
fn an_error_points_at_its_word() {
    for (sql, culprit) in [
        ("select '北京',\n  @城市 from t where and b = 1", "b"),
        ("select a， b from t", "，"),
        ("select a from t where b = 'open", "'open"),
        ("select (a from t", "from"),
        ("select a from t where", "where"),
    ] {
        let (span, _) = inspect(sql, Dialect::SqlServer).unwrap_err();
        assert_eq!(&sql[span.range()], culprit, "{sql}");
    }
}

#[test]
fn endless_nesting_and_chains_are_refused() {
    for sql in ["(".repeat(100_000), format!("1{}", "+1".repeat(200_000)), "not ".repeat(100_000)] {
        assert!(inspect(&format!("select {sql}"), Dialect::SqlServer).is_err());
        assert!(parse_condition(&sql).is_err());
    }
    assert!(inspect(&format!("select {}$", "a.".repeat(500_000)), Dialect::SqlServer).is_err());
    assert!(inspect(&"if 1 = 1 begin ".repeat(5000), Dialect::SqlServer).is_err());
}

const PARTS: &[&str] = &[
    "a ,",
    "t.Name ,",
    "x.date ,",
    "N'名' ,",
    "a.b.c",
    "max ( n )",
    "as e",
    "FROM t",
    "where x = @id",
    "a.1",
    ".5",
    "b._c",
    "1e+x",
    "n$",
    "t.*",
    "Top 5",
    "x'1F'",
    "名称",
    "a >= b",
    "/*(,*/",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_always_lie_on_characters(sql in r#"(select |from |declare |begin |end |not |go\n|@|@名|\.int|[a1 ,;()'"\[\]`$\\#*/\n\r-]|，|é){0,24}"#) {
        for dialect in [Dialect::SqlServer, Dialect::MySql, Dialect::PostgreSql] {
            for found in parameters(&sql, dialect).into_iter().chain(quoted_placeholders(&sql, dialect)) {
                prop_assert!(sql[found.span.range()].starts_with('@'));
            }
            if let Err((span, _)) = inspect(&sql, dialect) {
                prop_assert!(sql.get(span.range()).is_some());
            }
        }
        if let Err((span, _)) = parse_condition(&sql) {
            prop_assert!(sql.get(span.range()).is_some());
        }
    }

    /// A name that touches a carriage return is left to sqlparser's tokenizer.
    #[test]
    fn a_query_reads_the_same_whichever_white_space_parts_it(parts in prop::collection::vec(prop::sample::select(PARTS), 0..8)) {
        let sql = format!("select {}", parts.join(" "));
        for dialect in [Dialect::SqlServer, Dialect::MySql, Dialect::PostgreSql] {
            prop_assert_eq!(inspect(&sql, dialect), inspect(&sql.replace(' ', "\r"), dialect), "{}", sql);
        }
    }
}
