//! The built binary under mishaps: kills, a full disk, a damaged store. Nothing may be lost, and no key may leak.
#![cfg(unix)]

mod disk;
mod keys;
mod kills;
mod limits;
mod signals;
mod store;

use crate::support::{Finished, Sandbox};
use mode_workspace::Store;
use mode_workspace::store::STORE_FILE;
use std::path::PathBuf;
use std::process::Command;

const CHAT: &str = "3f2b8c1e-7a4d-4e59-9b06-5d1c2a8e4f70";
const MODE: &str = r#"<mode name="m"><step name="s"><prompts><prompt name="p" role="system">Be brief.</prompt></prompts></step></mode>"#;

fn chatting() -> Sandbox {
    let modes = format!("<modes>{MODE}</modes>");
    Sandbox::with_files(&[("modes.xml", &modes), ("studio.toml", "[[replies]]\ntext = \"scripted answer\"\n")])
}

fn turn_args<'a>(chat: &'a str, message: &'a str) -> [&'a str; 7] {
    ["run", "modes.xml", "--json", "--request-id", chat, "--prompt", message]
}

fn turn(sandbox: &Sandbox, message: &str) -> Finished {
    sandbox.run(&turn_args(CHAT, message))
}

fn store_file(sandbox: &Sandbox) -> PathBuf {
    sandbox.store().join(STORE_FILE)
}

/// The messages of a stored chat's turns, read from a store that SQLite finds sound.
fn stored(sandbox: &Sandbox, chat: &str) -> Vec<String> {
    let store = Store::open(sandbox.store()).unwrap();
    assert_eq!(store.notice(), None);
    assert_eq!(
        store.read(|db| db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))).unwrap(),
        "ok"
    );
    let Some(run) = store.chat(chat).unwrap() else { return Vec::new() };
    assert_eq!(run.chat.turns as usize, run.turns.len());
    run.turns.into_iter().map(|turn| turn.input.message).collect()
}

/// A file that `modectl fmt` has to rewrite.
fn unformatted(modes: usize) -> String {
    let modes: String = (0..modes).map(|number| MODE.replace("\"m\"", &format!("\"m{number}\""))).collect();
    format!("<modes>{modes}</modes>")
}

#[track_caller]
fn assert_refused(command: &mut Command, words: &str) -> Finished {
    let finished = Finished::of(command);
    assert!(finished.status == 2 && finished.stderr.contains(words), "{}: {}", finished.status, finished.stderr);
    finished
}
