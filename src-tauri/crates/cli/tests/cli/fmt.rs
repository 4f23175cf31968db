use crate::check::{CLEAN, saved_oddly};
use crate::support::Sandbox;

#[test]
fn check_only_tells_and_formatting_keeps_encoding_and_line_endings() {
    let messy = saved_oddly(&CLEAN.replace("name=\"reply\"", "name = \"reply\" "), "GBK");
    let sandbox = Sandbox::with_files(&[("tidy.xml", CLEAN)]);
    sandbox.write("messy.xml", &messy);
    let told = sandbox.run(&["fmt", "--check"]);
    assert_eq!((told.status, told.stdout.as_str()), (1, "messy.xml is not formatted\n"));
    assert_eq!(std::fs::read(sandbox.path("messy.xml")).unwrap(), messy);
    assert_eq!(sandbox.run(&["fmt"]).stdout, "Formatted messy.xml\n");
    assert_eq!(std::fs::read(sandbox.path("messy.xml")).unwrap(), saved_oddly(CLEAN, "GBK"));
    assert_eq!(sandbox.run(&["fmt", "--check"]).status, 0);
}

#[test]
fn a_broken_file_is_left_alone() {
    let broken = CLEAN.replace("</step>", "");
    let sandbox = Sandbox::with_files(&[("a.xml", &broken)]);
    let refused = sandbox.run(&["fmt", "a.xml"]);
    assert!(refused.status == 1 && refused.stderr.contains("a.xml: The file has syntax errors"), "{refused:?}");
    assert_eq!(sandbox.read("a.xml"), broken);
}
