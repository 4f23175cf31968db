use crate::support::{Finished, MODECTL, Sandbox, repository};

fn check(folder: &str, cases: usize) {
    let (sandbox, root) = (Sandbox::with_files(&[]), repository().join("tests/conformance"));
    let checked =
        Finished::of(sandbox.program("python3").arg(root.join("check.py")).arg(MODECTL).arg(root.join(folder)));
    assert_eq!(checked.stdout.trim(), format!("{cases} passed, 0 failed"), "{}", checked.stderr);
}

#[test]
fn the_library_profile_does_what_the_library_did() {
    check("emp-script-ai", 104);
}

#[test]
fn the_reference_profile_does_what_the_reference_says() {
    check("reference", 30);
}

#[test]
fn tags_are_read_as_jsoup_reads_them() {
    check("tags", 20);
}
