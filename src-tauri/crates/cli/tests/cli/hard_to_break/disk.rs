//! A disk that takes no more, and a folder that takes nothing.

use super::*;
use crate::support::MODECTL;
use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

/// No file may grow past 200 KiB or so: writes then fail part of the way, as on a full disk.
fn with_little_room(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.program("sh");
    command.args(["-c", "trap '' XFSZ; ulimit -f 400; exec \"$@\"", "sh", MODECTL]).args(args);
    command
}

#[test]
fn a_save_that_does_not_fit_leaves_the_file_as_it_was() {
    let old = unformatted(4000);
    let sandbox = Sandbox::with_files(&[("modes.xml", &old)]);
    assert_refused(&mut with_little_room(&sandbox, &["fmt"]), "modes.xml");
    assert!(sandbox.read("modes.xml") == old);
    assert_eq!(std::fs::read_dir(sandbox.root()).unwrap().count(), 1);
}

#[test]
fn a_turn_that_does_not_fit_is_still_shown_and_the_chat_goes_on_later() {
    let sandbox = chatting();
    turn(&sandbox, "first");
    let settings = sandbox.read("studio.toml");
    let noise: String = (0..20_000).map(|_| uuid::Uuid::new_v4().to_string()).collect();
    sandbox.replace("studio.toml", "scripted answer", &noise);

    let finished = assert_refused(&mut with_little_room(&sandbox, &turn_args(CHAT, "lost")), STORE_FILE);
    assert!(finished.json()["reply"] == noise);
    sandbox.write("studio.toml", settings);
    assert_eq!(turn(&sandbox, "second").status, 0);
    assert_eq!(stored(&sandbox, CHAT), ["first", "second"]);
}

#[test]
fn a_read_only_workspace_still_runs_and_refuses_changes_by_name() {
    let sandbox = chatting();
    let before = sandbox.read("modes.xml");
    // Root may write anywhere, so it hands over to another user, who needs a copy that it can reach.
    let is_root = sandbox.root().metadata().unwrap().uid() == 0;
    assert!(Command::new("cp").arg(MODECTL).arg(sandbox.path("modectl")).status().unwrap().success());
    let modectl = |args: &[&str]| {
        let mut command = sandbox.program(sandbox.path("modectl").to_str().unwrap());
        if is_root {
            command.uid(65534).gid(65534);
        }
        command.args(args);
        command
    };
    let allow = |path: &std::path::Path, mode| std::fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    allow(sandbox.store(), 0o777);
    for name in ["", "modectl", "modes.xml", "studio.toml"] {
        allow(&sandbox.path(name), if name.ends_with("ml") { 0o644 } else { 0o555 });
    }

    assert_eq!(Finished::of(&mut modectl(&turn_args(CHAT, "hello"))).json()["reply"], "scripted answer");
    assert_refused(&mut modectl(&["fmt"]), "modes.xml");
    assert_refused(&mut modectl(&["init", "new"]), "new");
    assert_refused(modectl(&turn_args(CHAT, "hello")).args(["--store", "store"]), "store");
    assert_eq!(sandbox.read("modes.xml"), before);

    // A store that can only be read still gives a chat its history, and the run file is written.
    allow(sandbox.root(), 0o777);
    allow(&store_file(&sandbox), 0o444);
    allow(sandbox.store(), 0o555);
    let finished = assert_refused(modectl(&turn_args(CHAT, "again")).args(["--record", "run.json"]), STORE_FILE);
    assert_eq!(finished.json()["turn"], 2);
    assert!(sandbox.read("run.json").contains("again"));
    allow(sandbox.store(), 0o755);
    allow(sandbox.root(), 0o755);
}

#[test]
fn a_store_that_is_full_or_cannot_be_made_costs_no_result_and_no_report() {
    let sandbox = chatting();
    let cases: String = (0..300).map(|number| format!("question {number},scripted\n")).collect();
    sandbox.write("scenarios/many.csv", format!("message,contains\n{cases}"));
    for store in [&[][..], &["--store", "modes.xml/store"]] {
        let finished = Finished::of(with_little_room(&sandbox, &["test", ".", "--junit", "junit.xml"]).args(store));
        assert!(finished.status == 0 && finished.stderr.contains("not all stored"), "{finished:?}");
        assert_eq!(sandbox.read("junit.xml").matches("<testcase ").count(), 300);
        std::fs::remove_file(sandbox.path("junit.xml")).unwrap();
    }

    let finished = sandbox.run(&["run", ".", "-p", "hi", "--record", "run.json", "--store", "modes.xml/store"]);
    assert!(finished.status == 0 && finished.stderr.contains("not stored"), "{finished:?}");
    assert!(sandbox.read("run.json").contains("scripted answer"));
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let sandbox = chatting();
    for args in [&["run", ".", "-p", "hi", "--json"][..], &["run", ".", "-p", "hi"], &["check", "--json"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        assert_refused(sandbox.command(args).stdout(full), "No space left");
    }
}
