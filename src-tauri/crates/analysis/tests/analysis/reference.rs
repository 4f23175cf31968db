#[test]
fn the_rule_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/rules.md");
    let page = mode_analysis::rule_reference();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == page, "docs/rules.md is stale: run this test with UPDATE_DOCS=1");
}
