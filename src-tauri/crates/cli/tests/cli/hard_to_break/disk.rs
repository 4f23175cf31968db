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
    allow(sandbox.root(), 0o755);
}
