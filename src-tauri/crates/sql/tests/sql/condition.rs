use mode_sql::{SqlValue, Verdict, evaluate_condition, parse_condition};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn judge(test: &str, text: &str) -> Verdict {
    let lookup = |name: &str| match name {
        "fullText" => Some(text.into()),
        "EWA.DATE.MONTH" => Some(SqlValue::Int(6)),
        "days" => Some("10".into()),
        _ => None,
    };
    evaluate_condition(test, &lookup).unwrap_or_else(|fault| panic!("{test}: {fault}"))
}

#[test]
fn tests_follow_sql() {
    let (yes, no, unknown) = (Some(true), Some(false), None);
    for (test, expected) in [
        ("@fullText like '%<day>%'", yes),
        ("@fullText like '%<DAY>%'", no),
        ("lower(@fullText) like lower('%<DAY>%')", yes),
        ("@fullText like '%[1]%'", yes),
        ("@fullText like '<day>__[%'", yes),
        ("@fullText like '%50!%%' escape '!'", yes),
        ("@fullText like '%1!%%' escape '!'", no),
        ("@fullText not like '%z%' and not @fullText like '%z%'", yes),
        ("@days > 9 and @days.int + 1 = 11 and @days > '9'", no),
        ("@days > 9 and @days between 1 and 10", yes),
        ("@EWA.DATE.MONTH in (5, '06') and @EWA.DATE.MONTH % 4 = 2", yes),
        ("(@EWA.DATE.MONTH + 1) / 2 = 3", yes),
        ("@nobody = 1", unknown),
        ("not @nobody = 1", unknown),
        ("@nobody = 1 or 1 = 1", yes),
        ("@nobody = 1 and 1 = 2", no),
        ("1 not in (2, @nobody)", unknown),
        ("@nobody is null and isnull(@nobody, 'a') || 'b' + 'c' = 'abc'", yes),
        ("case @days when 10 then 'x' else 'y' end = 'x'", yes),
        ("charindex('北京', @fullText) = 6 and position('北京' in @fullText) = 6 and instr(@fullText, 'DAY') = 0", yes),
        ("left(@fullText, 5) = '<day>' and substring(@fullText from 6 for 2) = '北京' and len(trim(' a ')) = 1", yes),
        ("regexp_matches(@fullText, '(?s).*\\d+%.*') and true", yes),
    ] {
        assert_eq!(judge(test, "<day>北京[1]\n50% off").parts[0].holds, expected, "{test}");
    }
}

#[test]
fn each_part_is_explained() {
    let verdict = judge("(@fullText like '%a%' or @x = 1) and not (length(@fullText) > 3)", "a cat");
    let parts: Vec<_> = verdict.parts[1..].iter().map(|part| (part.depth, part.text.as_str(), part.holds)).collect();
    assert!(!verdict.holds);
    assert_eq!(
        parts,
        [
            (1, "@fullText like '%a%' or @x = 1", Some(true)),
            (2, "@fullText like '%a%'", Some(true)),
            (2, "@x = 1", None),
            (1, "not (length(@fullText) > 3)", Some(false)),
            (2, "length(@fullText) > 3", Some(true)),
        ]
    );
}

#[test]
fn a_guarded_operand_cannot_fail_the_test() {
    assert!(!judge("isnumeric(@fullText) = 1 and @fullText > 3", "many").holds);
    assert_eq!(evaluate_condition("@a > 3", &|_| Some("many".into())).unwrap_err().code, "sql-conversion");
}

#[test]
fn mistakes_are_found_without_values() {
    for (test, culprit) in
        [("1 = 1 and fullText like 'a'", "fullText like 'a'"), ("nope(@a) = 1", "nope(@a) = 1"), ("@a = 1 @b", "@b")]
    {
        assert_eq!(&test[parse_condition(test).unwrap_err().0.range()], culprit);
    }
}

#[test]
fn like_does_not_backtrack() {
    assert!(!judge(&format!("@fullText like '{}%b'", "%a_".repeat(30)), &"a".repeat(20_000)).holds);
}

fn naive_like(text: &[char], pattern: &[char]) -> bool {
    match pattern {
        [] => text.is_empty(),
        ['%', rest @ ..] => (0..=text.len()).any(|skip| naive_like(&text[skip..], rest)),
        [first, rest @ ..] => text.first().is_some_and(|c| c == first || *first == '_') && naive_like(&text[1..], rest),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn like_agrees_with_its_definition(text in "[aA天.\n]{0,6}", pattern in "[a天.%%_]{0,5}") {
        let chars = |text: &str| text.chars().collect::<Vec<_>>();
        prop_assert_eq!(judge(&format!("@fullText like '{pattern}'"), &text).holds, naive_like(&chars(&text), &chars(&pattern)));
    }
}
