//! `init`, `completions` and `schema`.

use crate::support::{Sandbox, repository};

#[test]
fn a_new_workspace_checks_runs_and_passes_its_test_in_both_languages() {
    for (lang, greeting, reply) in [("en", "Hello", "scripted reply"), ("zh", "你好", "模拟回复")] {
        let sandbox = Sandbox::with_files(&[]);
        assert_eq!(sandbox.run(&["init", "新 flows", "--lang", lang]).status, 0);
        assert_eq!(sandbox.run(&["check", "新 flows", "--json"]).json(), serde_json::json!([]));
        assert_eq!(sandbox.run(&["fmt", "新 flows", "--check"]).status, 0);
        assert!(sandbox.run(&["run", "新 flows", "--prompt", greeting, "--quiet"]).stdout.contains(reply));
        let tested = sandbox.run(&["test", "新 flows"]);
        assert_eq!(tested.status, 0, "{tested:?}");
    }
}

#[test]
fn init_adds_only_settings_to_existing_modes_and_replaces_nothing() {
    let sandbox = Sandbox::with_files(&[("team.xml", "<modes><mode name=\"m\"/></modes>")]);
    assert_eq!(sandbox.run(&["init", "--example", "travel"]).status, 2);
    assert_eq!(sandbox.run(&["init"]).status, 0);
    assert_eq!(std::fs::read_dir(sandbox.root()).unwrap().count(), 2);

    sandbox.write("studio.toml", "# mine");
    assert_eq!((sandbox.run(&["init"]).status, sandbox.read("studio.toml").as_str()), (2, "# mine"));
}

#[test]
fn init_copies_an_example() {
    let sandbox = Sandbox::with_files(&[]);
    assert_eq!(sandbox.run(&["init", "trip", "--example", "travel"]).status, 0);
    assert_eq!(sandbox.run(&["check", "trip"]).status, 0);
    assert!(sandbox.read("trip/modes.xml").contains("<welcome>"));
}

#[test]
fn completions_know_the_flags_of_subcommands() {
    let sandbox = Sandbox::with_files(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(sandbox.run(&["completions", shell]).stdout.contains("llm-url"), "{shell}");
    }
}

#[test]
fn the_committed_schemas_are_fresh() {
    let sandbox = Sandbox::with_files(&[]);
    assert_eq!(sandbox.run(&["schema", "--out", "."]).status, 0);
    for kind in ["studio", "stand-ins", "scenario", "ab"] {
        let name = format!("{kind}.schema.json");
        let committed = std::fs::read_to_string(repository().join("schemas").join(&name)).unwrap();
        assert!(committed == sandbox.read(&name), "{name} is stale: run `modectl schema --out schemas`");
        assert_eq!(sandbox.run(&["schema", kind]).stdout, committed);
    }
}
