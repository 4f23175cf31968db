//! Commands, as real processes.
#![cfg(unix)]

use mode_engine::{CommandRequest, CommandResult};
use mode_syntax::Fault;
use std::path::Path;
use std::time::Duration;

async fn run_in(folder: &Path, argv: &[&str], timeout_ms: u64) -> Result<CommandResult, Fault> {
    let argv = argv.iter().map(ToString::to_string).collect();
    mode_world::command::run(&CommandRequest { argv, timeout_ms, ..CommandRequest::default() }, folder).await
}

async fn run(argv: &[&str]) -> Result<CommandResult, Fault> {
    run_in(&std::env::temp_dir(), argv, 60_000).await
}

#[tokio::test]
async fn arguments_meet_no_shell() {
    let result = run(&["printf", "[%s]\n", "a b; echo $HOME", "*"]).await.unwrap();
    assert_eq!((result.status, result.output.as_str()), (Some(0), "[a b; echo $HOME]\n[*]"));
}

#[tokio::test]
async fn a_failure_keeps_its_status_and_both_outputs() {
    let result = run(&["sh", "-c", "echo out; echo err >&2; exit 3"]).await.unwrap();
    assert_eq!((result.status, result.output.as_str()), (Some(3), "out\nerr"));
    assert_eq!(run(&["./no-such-program"]).await.unwrap_err().code, "command-failed");
    assert_eq!(run(&[]).await.unwrap_err().code, "empty-command");
}

#[tokio::test]
async fn output_is_kept_to_100_000_characters() {
    let output = run(&["sh", "-c", "yes 京 | head -n 300000 | tr -d '\\n'"]).await.unwrap().output;
    assert!(output == "京".repeat(100_000), "{} characters", output.chars().count());
}

#[tokio::test]
async fn a_relative_program_is_found_in_the_workspace_and_runs_there() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("tool")).unwrap();
    std::fs::write(folder.path().join("data.txt"), encoding_rs::GBK.encode("北京三日游，含故宫和长城的门票").0)
        .unwrap();
    let result = run_in(folder.path(), &["./tool", "-c", "cat data.txt"], 60_000).await.unwrap();
    assert_eq!(result.output, "北京三日游，含故宫和长城的门票");
}

#[tokio::test]
async fn a_time_out_ends_the_program_and_what_it_started() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("held");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // The pipe reaches its end only when the grandchild that holds it is gone.
    let released = tokio::task::spawn_blocking(move || std::fs::read(pipe));
    let fault = run_in(folder.path(), &["sh", "-c", "sleep 100 > held & wait"], 3000).await.unwrap_err();
    assert_eq!(fault.code, "timeout");
    tokio::time::timeout(Duration::from_secs(30), released).await.unwrap().unwrap().unwrap();
}
