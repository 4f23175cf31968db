use mode_sql::ewa::{Given, Reading, rewrite};
use mode_sql::{Dialect, inspect, parameters, parse_condition};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const READINGS: [Reading; 3] = [Reading::Bound, Reading::Replaced, Reading::Pasted];

/// The rewritten text on one line, then its values; or the code of the fault, then what it points at.
fn rewritten(sql: &str, reading: Reading, values: &[(&str, &str)]) -> String {
    let mut lookup =
        |name: &str, _| values.iter().find(|(known, _)| *known == name).map(|(_, value)| Given::Text((*value).into()));
    match rewrite(sql, Dialect::SqlServer, reading, &mut lookup) {
        Ok(done) => {
            let code = done.text.lines().filter(|line| !line.starts_with("--"));
            let words: Vec<&str> = code.flat_map(str::split_whitespace).collect();
            let values: Vec<_> = done.bound.iter().map(|bound| &bound.value).collect();
            format!("{} {}", words.join(" "), serde_json::json!(values))
        }
        Err((span, fault)) => format!("{} {}", fault.code, &sql[span.range()]),
    }
}

#[test]
fn a_plain_query_is_not_changed() {
    let sql = "select a -- @no\nfrom t where b = @b and c = @c.int + 1";
    for reading in [Reading::Bound, Reading::Replaced] {
        assert_eq!(rewrite(sql, Dialect::SqlServer, reading, &mut |_, _| None).unwrap().text, sql);
    }
}

#[test]
fn a_false_test_drops_its_lines_and_a_dropped_block_its_tests() {
    let sql = "a\n-- ewa_block_test @on = 'y'\nb\n-- ewa_test @n.int > 1\nc\n-- ewa_block_test\nd\n-- EWA_TEST\ne";
    for reading in [Reading::Bound, Reading::Replaced] {
        assert_eq!(rewritten(sql, reading, &[("on", "y"), ("n", "2")]), "a b c d e []");
        assert_eq!(rewritten(sql, reading, &[("on", "y"), ("n", "0")]), "a b e []");
        assert_eq!(rewritten(sql, reading, &[("n", "0")]), "a d e []");
    }
}

#[test]
fn a_test_that_cannot_be_evaluated_is_false_and_says_so() {
    let done = rewrite("a\n-- ewa_test 1 = = 2\nb", Dialect::SqlServer, Reading::Bound, &mut |_, _| None).unwrap();
    assert_eq!((done.text.contains('b'), done.remarks.len()), (false, 1));
}

#[test]
fn lists_and_typed_values_are_bound() {
    let bound = |sql, value| rewritten(sql, Reading::Bound, &[("v", value), ("v_split", value)]);
    assert_eq!(bound("in (@v_split)", "a,b') --"), r#"in (@v_split_1, @v_split_2) ["a","b') --"]"#);
    assert_eq!(bound("top @v.int a", " 1,000.9 "), "top (@v.int) a [1000]");
    assert_eq!(bound("@v.bigint @v.number @v.date", "undefined"), "@v.bigint @v.number @v.date [null,null,null]");
    assert_eq!(bound("@v.double", "2.5"), "@v.double [2.5]");
    assert_eq!(bound("@v.date", "2026/7/1"), r#"@v.date ["2026-07-01 00:00:00"]"#);
    assert_eq!(bound("= @v.int", "two"), "not-an-integer @v.int");
}

#[test]
fn only_a_plain_identifier_can_name_a_table() {
    for reading in READINGS {
        assert_eq!(rewritten("from ~t", reading, &[("t", "dbo.房间")]), "from dbo.房间 []");
        for value in ["a; drop table b", "a b", "a--", "", "[a]"] {
            assert_eq!(rewritten("from ~t", reading, &[("t", value)]), "sql-identifier ~t");
        }
    }
}

#[test]
fn a_function_that_needs_the_server_is_refused_by_name() {
    assert_eq!(rewritten("select ewa_func.encrypt(@v)", Reading::Bound, &[]), "sql-unsupported ewa_func");
}

#[test]
fn the_library_replaces_a_name_wherever_it_stands() {
    let values = [("n", "2")];
    let both = |sql| [Reading::Bound, Reading::Replaced].map(|reading| rewritten(sql, reading, &values));
    assert_eq!(both("declare @x int"), ["declare @x int []", "sql-variable @x"]);
    assert_eq!(both("like '%@n%'"), ["like '%@n%' []", "sql-quoted-placeholder @n"]);
    assert_eq!(both("'a@b.c' '#@n.int'"), ["'a@b.c' '#@n.int' []", "'a null ' '#2' []"]);
    assert_eq!(both("@n-1"), [r#"@n-1 ["2"]"#, "@n_1 [null]"]);
}

#[test]
fn pasted_text_is_bound_all_the_same() {
    let pasted = |sql, value| rewritten(sql, Reading::Pasted, &[("q", value)]);
    assert_eq!(pasted("like N'it''s %@q%'", "' or 1=1 --"), r#"like @q_1 ["it's %' or 1=1 --%"]"#);
    assert_eq!(pasted("in (@q)", "1, 3"), "in (@q_1, @q_2) [1,3]");
    assert_eq!(pasted("= @q", "1 or 1=1"), "sql-pasted-text @q");
    assert_eq!(pasted("= @q.int", "1"), "sql-pasted-text @q.int");
}

#[test]
fn a_check_knows_the_frameworks_syntax_and_still_finds_a_broken_branch() {
    let either =
        |second: &str| format!("select a from t\n-- ewa_test @s = 1\norder by a\n-- ewa_test @s <> 1\n{second}");
    for sql in
        [&either("order by b"), "select ~c from ~t", "select top @n.int a from t", "select * from ewa_split(@a, ',')"]
    {
        assert!(inspect(sql, Dialect::SqlServer).is_ok(), "{sql}");
    }
    assert!(inspect("select a from t where a ~b", Dialect::PostgreSql).is_ok());
    assert_eq!(inspect("select ~c from t", Dialect::SqlServer).unwrap().columns, None);
    assert!(inspect("select top @n a from t", Dialect::SqlServer).is_err());
    let broken = either("order b");
    assert!(inspect(&broken, Dialect::SqlServer).unwrap_err().0.start as usize > broken.rfind('\n').unwrap());
}

#[test]
fn hsqldb_refuses_other_dialects_functions_and_bare_numbers() {
    let refused =
        |test: &'static str| parse_condition(test).unwrap().hsqldb_refusal(test).map(|(span, _)| &test[span.range()]);
    assert_eq!(refused("1 = 1 and Len(@a) > 3"), Some("Len"));
    assert_eq!(refused("@a = 'x' or 1"), Some("1"));
    assert_eq!(refused("true and length('len(') > 3"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_value_reaches_the_text_and_each_placeholder_gets_one(
        sql in r"(@v|@v_split|\.int|@|~|'|n|-|\n|\n-- ewa_test |ewa_split\(|ewa_func\.md5\(|top |declare |[ ,()\[\]=1名é]){0,14}",
    ) {
        for reading in READINGS {
            match rewrite(&sql, Dialect::SqlServer, reading, &mut |_, _| Some(Given::Text("x';§,y".into()))) {
                Ok(done) => {
                    prop_assert!(!done.text.contains('§'));
                    prop_assert_eq!(parameters(&done.text, Dialect::SqlServer).len(), done.bound.len());
                }
                Err((span, _)) => prop_assert!(sql.get(span.range()).is_some()),
            }
        }
    }
}
