use crate::support::folder;
use mode_extract::Rule;
use mode_workspace::Workspace;
use serde_json::json;

/// Changes the rule `r` as its form does, and gives the file afterwards.
#[track_caller]
fn edited(settings: &str, new: serde_json::Value) -> String {
    let root = folder(&[("studio.toml", settings)]);
    let workspace = Workspace::open(root.path()).unwrap();
    let new: Rule = serde_json::from_value(new).unwrap();
    workspace.change_setting(&["extract", "r"], workspace.settings().extract.get("r"), &new).unwrap();
    let read_back = workspace.reopen().unwrap().settings().extract["r"].clone();
    // As text, so that the order of the columns counts.
    assert_eq!(serde_json::to_string(&read_back).unwrap(), serde_json::to_string(&new).unwrap());
    std::fs::read_to_string(root.path().join("studio.toml")).unwrap()
}

const RULE: &str = r#"# Trips.
[extract.r]
paired = false   # Said aloud.
record = 'day'   # One a day.

[extract.r.fields]
# From the heading.
title = { select = "h1", type = "text" } # Short.
# Without tax.
price = { type = "number", select = "price" }
note.select = "note" # Optional.

[params] # Ours.
n = 1
"#;

#[test]
fn an_edited_rule_keeps_its_comments_and_its_layout() {
    let (title, note) = (json!({"select": "h1"}), json!({"select": "note"}));
    let price = json!({"select": "price", "type": "number"});
    let rule = |record: &str, fields| json!({"record": record, "fields": fields});

    let same = json!({"title": title, "price": price, "note": note});
    assert_eq!(edited(RULE, rule("day", same.clone())), RULE);
    assert_eq!(edited(RULE, rule("trip", same)), RULE.replace("'day'", "\"trip\""));

    let changed = json!({"title": {"select": "h2"}, "cost": price, "note": {"select": "tip"}, "city": {"select": "c"}});
    let expected = (RULE.replace("\"h1\"", "\"h2\"").replace("price = ", "cost = "))
        .replace("\"note\" # Optional.\n", "\"tip\" # Optional.\ncity = { select = \"c\" }\n");
    assert_eq!(edited(RULE, rule("day", changed)), expected);

    let fewer = edited(RULE, rule("day", json!({"cost": price, "note": note})));
    assert!(fewer.contains("# Without tax.\ncost = ") && !fewer.contains("heading"), "{fewer}");
}

#[test]
fn a_rule_is_edited_in_whichever_way_it_is_written() {
    let new = json!({"record": "day", "fields": {"z": {"select": "a"}, "b": {"select": "b", "type": "int"}, "c": {}},
        "lists": {"l": {"record": "item"}}});
    for settings in [
        "# Kept.\n",
        "extract.r.fields.a.select = 'a' # Kept.\nextract.r.fields.b.select = 'b'\n[params]\n",
        "extract = { r = { fields = { a = { select = 'a' }, b = { select = 'b' } } } } # Kept.\n",
        "[extract.r.fields.a]\nselect = 'a' # Kept.\n[params]\n[extract.r.fields.b]\nselect = 'b'\n",
        "[extract.r]\n# Kept.\nfields.a = { select = 'a' }\nfields.b = {}\n",
    ] {
        let text = edited(settings, new.clone());
        assert!(text.contains("# Kept."), "{text}");
    }
}

#[test]
fn a_list_keeps_its_lines() {
    let settings = "files = [\n  # Main.\n  'a.xml',\n  'b.xml',\n]\n";
    let root = folder(&[("studio.toml", settings)]);
    let workspace = Workspace::open(root.path()).unwrap();
    workspace.change_setting(&["files"], Some(&vec!["a.xml", "b.xml"]), &vec!["a.xml", "c.xml", "d.xml"]).unwrap();
    let text = std::fs::read_to_string(root.path().join("studio.toml")).unwrap();
    assert_eq!(text, settings.replace("'b.xml'", "\"c.xml\",\n  \"d.xml\""));
}
