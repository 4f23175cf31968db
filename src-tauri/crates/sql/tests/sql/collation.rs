//! The order of texts, where it is certain and where it is an estimate.

use mode_sql::Collation;

/// A sort by a comparison that contradicts itself would misplace even the rows whose order is certain.
#[test]
fn estimates_and_certain_answers_make_one_order() {
    let parts = ["", "a", "A", "á", "b", "-", " ", "$", "—", "7", "я", "张", "章", "鑫", "重", "吕"];
    let texts: Vec<_> =
        parts.iter().flat_map(|first| parts[..6].iter().map(move |it| format!("{first}{it}"))).collect();
    for collation in Collation::all() {
        let order = |left: &String, right: &String| collation.sort(left, right).ordering;
        let rank = |text| texts.iter().filter(|other| order(other, text).is_lt()).count();
        let ranked: Vec<_> = texts.iter().map(|text| (text, rank(text))).collect();
        for (left, left_rank) in &ranked {
            for (right, right_rank) in &ranked {
                assert_eq!(order(left, right), left_rank.cmp(right_rank), "{collation:?}: {left:?}, {right:?}");
            }
        }
    }
}

#[test]
fn dates_that_are_kept_as_text_compare_in_any_locale_and_words_do_not() {
    assert!(Collation::OtherLocale.order("2026-01-31", "2026-02-01").unwrap().is_lt());
    assert!(Collation::OtherLocale.order("2026-01", "2026-01-31").unwrap().is_lt());
    assert_eq!(Collation::OtherLocale.order("aa", "z").unwrap_err().code, "sql-unsupported");
}
