use crate::support::{Finished, MODECTL, Sandbox, repository};
use std::fs;
use std::path::{Path, PathBuf};

/// The beginnings of the names of recorded cases whose rule `reference` has too.
const SHARED_RULES: [&str; 14] = [
    "rule-02-cell-price",
    "rule-04-sql-func",
    "rule-04-sql-if",
    "rule-04-sql-split-function",
    "rule-04-sql-split-suffix-one",
    "rule-04-sql-tilde",
    "rule-05-sql-int",
    "rule-05-sql-suffix",
    "rule-05-sql-top",
    "rule-17",
    "rule-18-masked-csv",
    "rule-18-masked-json",
    "rule-18-masked-xml",
    "rule-24-tables-chat",
];

/// In this recording the library sends the model its own error text, with the provider's key in it.
const SENDS_THE_KEY: &str = "chat-field-12";

fn cases_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository().join("tests/conformance").join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn name_of(case: &Path) -> &str {
    case.file_name().unwrap().to_str().unwrap()
}

fn check(cases: &[PathBuf], count: usize) {
    let (sandbox, checker) = (Sandbox::with_files(&[]), repository().join("tests/conformance/check.py"));
    let checked = Finished::of(sandbox.program("python3").arg(checker).arg(MODECTL).args(cases));
    assert_eq!(checked.stdout.trim(), format!("{count} passed, 0 failed"), "{}", checked.stderr);
}

/// Checks the library's cases that are wanted, with one text replaced in each.
fn check_with_replaced(is_wanted: impl Fn(&str) -> bool, (old, new): (&str, &str), count: usize) {
    let copies = tempfile::tempdir().unwrap();
    for case in cases_in("emp-script-ai").into_iter().filter(|case| is_wanted(name_of(case))) {
        let copy = copies.path().join(name_of(&case));
        fs::create_dir(&copy).unwrap();
        for file in fs::read_dir(case).unwrap().flatten() {
            fs::write(copy.join(file.file_name()), fs::read_to_string(file.path()).unwrap().replace(old, new)).unwrap();
        }
    }
    check(&[copies.path().into()], count);
}

#[test]
fn the_library_profile_does_what_the_library_did() {
    let mut cases = cases_in("emp-script-ai");
    cases.retain(|case| name_of(case) != SENDS_THE_KEY);
    check(&cases, 313);
}

#[test]
fn the_library_profile_sends_its_error_text_as_the_library_did_but_never_the_key() {
    check_with_replaced(|name| name == SENDS_THE_KEY, ("Bearer test-key", "Bearer ******"), 1);
}

#[test]
fn the_reference_profile_does_what_the_reference_says() {
    check(&cases_in("reference"), 30);
}

#[test]
fn the_reference_profile_follows_the_library_where_the_reference_is_silent() {
    let is_shared = |name: &str| SHARED_RULES.iter().any(|start| name.starts_with(start));
    check_with_replaced(is_shared, ("\"emp-script-ai\"", "\"reference\""), 27);
}

#[test]
fn tags_are_read_as_jsoup_reads_them() {
    check(&cases_in("tags"), 20);
}
