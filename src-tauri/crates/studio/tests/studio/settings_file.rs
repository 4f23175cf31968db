use crate::files::Editor;
use crate::support::Bench;
use serde_json::{Value, json};

const SETTINGS: &str = "# Ours.\nprofile = \"reference\"\n\n[params]\ncity = \"Oslo\" # For now.\n";
const MODES: &str =
    r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p">P</prompt></prompts></step></mode></modes>"#;

fn bench() -> Bench {
    Bench::with_files(&[("modes.xml", MODES), ("studio.toml", SETTINGS)])
}

fn on_disk(bench: &Bench) -> String {
    String::from_utf8(bench.read("studio.toml")).unwrap()
}

fn add_environment(bench: &Bench, name: &str) {
    let draft = json!({"replaces": null, "name": name, "hostBase": "", "params": [], "secrets": []});
    bench.call("settings.save_environment", json!([draft])).unwrap();
}

fn environments(bench: &Bench) -> Vec<Value> {
    let listed = bench.call("settings.list_environments", json!([])).unwrap();
    listed.as_array().unwrap().iter().map(|row| row["name"].clone()).collect()
}

fn catch_up_edits(bench: &Bench) -> Value {
    bench.call("files.catch_up_edits", json!(["studio.toml"])).unwrap()
}

#[test]
fn a_form_edits_the_unsaved_text_and_its_change_is_listed_at_once() {
    let bench = bench();
    let mut editor = Editor::open(&bench, "studio.toml");
    editor.replace("Oslo", "Rome");
    add_environment(&bench, "test");
    bench.call("tags.save_rule", json!(["days", {"record": "day", "fields": {"text": {}}}, false])).unwrap();
    assert_eq!(environments(&bench), ["test"]);
    assert_eq!(bench.call("tags.list_rules", json!([""])).unwrap()[0][0], "days");
    assert_eq!((on_disk(&bench), bench.events("SettingsLeftUnsaved").len()), (SETTINGS.into(), 2));

    let status = editor.apply(catch_up_edits(&bench));
    assert_eq!((&status["behind"], &status["disk"]["kind"]), (&json!(false), &json!("same")));
    assert_eq!(editor.save()["kind"], "saved");
    let saved = on_disk(&bench);
    assert!(saved.starts_with(&SETTINGS.replace("Oslo", "Rome")), "{saved}");
    assert!(saved.contains("[environments.test]") && saved.contains("[extract.days]"), "{saved}");
}

#[test]
fn a_key_that_is_typed_before_the_editor_has_caught_up_loses_nothing() {
    let bench = bench();
    let mut editor = Editor::open(&bench, "studio.toml");
    add_environment(&bench, "one");
    assert!(on_disk(&bench).contains("[environments.one]"));
    assert_eq!(editor.replace("Ours", "Mine")["behind"], true);

    // These edits are themselves overtaken by another change.
    let edits = catch_up_edits(&bench);
    add_environment(&bench, "two");
    assert_eq!(editor.apply(edits)["behind"], true);
    assert_eq!(editor.apply(catch_up_edits(&bench))["behind"], false);
    editor.save();
    let expected = format!("{}\n[environments.one]\n\n[environments.two]\n", SETTINGS.replace("Ours", "Mine"));
    assert_eq!(on_disk(&bench), expected);
}

#[test]
fn a_form_is_undone_without_losing_what_was_written_since() {
    let bench = bench();
    let undo = || bench.call("files.undo_settings_change", json!([])).map_err(|fault| fault.code);
    add_environment(&bench, "test");
    bench.write("studio.toml", on_disk(&bench).replace("Ours", "Mine"));
    undo().unwrap();
    assert_eq!((on_disk(&bench), environments(&bench)), (SETTINGS.replace("Ours", "Mine"), vec![]));
    assert_eq!(undo().unwrap_err(), "nothing-to-undo");

    bench.call("files.set_profile", json!(["emp-script-ai"])).unwrap();
    let typed = on_disk(&bench).replace("script-ai\"", "script-ai\" # Agreed.");
    bench.write("studio.toml", &typed);
    assert_eq!((undo().unwrap_err(), on_disk(&bench)), ("edited-since".into(), typed));
}

#[test]
fn a_form_is_refused_while_the_open_text_is_broken() {
    let bench = bench();
    let mut editor = Editor::open(&bench, "studio.toml");
    editor.replace("[params]", "[params");
    assert_eq!(bench.call("files.set_profile", json!(["emp-script-ai"])).unwrap_err().code, "bad-settings");
    assert_eq!((editor.status()["behind"].clone(), on_disk(&bench)), (json!(false), SETTINGS.into()));
}

#[test]
fn a_new_environment_is_chosen() {
    let bench = bench();
    add_environment(&bench, "test");
    assert_eq!(bench.call("settings.get_choices", json!([])).unwrap()["activeEnvironment"], "test");
}

#[test]
fn kept_answers_follow_a_renamed_mode_file() {
    let kept = "[[kept]]\nasked = { kind = 'query', name = 'q', file = 'modes.xml', turn = 1 }\n";
    let bench = Bench::with_files(&[("modes.xml", MODES), ("studio.toml", kept)]);
    bench.call("files.rename_file", json!(["modes.xml", "shop/tea.xml"])).unwrap();
    assert_eq!(on_disk(&bench), kept.replace("'modes.xml'", "'shop/tea.xml'"));
}
