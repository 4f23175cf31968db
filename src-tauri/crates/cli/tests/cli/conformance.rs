use crate::support::{Finished, MODECTL, Sandbox, repository};
use std::fs;
use std::path::Path;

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

fn check(folder: impl AsRef<Path>, cases: usize) {
    let (sandbox, root) = (Sandbox::with_files(&[]), repository().join("tests/conformance"));
    let checked =
        Finished::of(sandbox.program("python3").arg(root.join("check.py")).arg(MODECTL).arg(root.join(folder)));
    assert_eq!(checked.stdout.trim(), format!("{cases} passed, 0 failed"), "{}", checked.stderr);
}

#[test]
fn the_library_profile_does_what_the_library_did() {
    check("emp-script-ai", 314);
}

#[test]
fn the_reference_profile_does_what_the_reference_says() {
    check("reference", 30);
}

#[test]
fn the_reference_profile_follows_the_library_where_the_reference_is_silent() {
    let copies = tempfile::tempdir().unwrap();
    for case in fs::read_dir(repository().join("tests/conformance/emp-script-ai")).unwrap().flatten() {
        let name = case.file_name().into_string().unwrap();
        if SHARED_RULES.iter().any(|start| name.starts_with(start)) {
            let copy = copies.path().join(name);
            fs::create_dir(&copy).unwrap();
            for file in fs::read_dir(case.path()).unwrap().flatten() {
                let text = fs::read_to_string(file.path()).unwrap().replace("\"emp-script-ai\"", "\"reference\"");
                fs::write(copy.join(file.file_name()), text).unwrap();
            }
        }
    }
    check(copies.path(), 27);
}

#[test]
fn tags_are_read_as_jsoup_reads_them() {
    check("tags", 20);
}
