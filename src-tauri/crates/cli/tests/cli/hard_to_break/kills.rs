//! SIGKILL at moments spread over a command's life, and just as it starts to write.

use super::*;
use std::process::Stdio;
use std::time::Instant;

const KILLS: u32 = 34;

/// Runs `command` until it has been killed `KILLS` times, and calls `check` with whether each run came to its end.
fn kill_repeatedly(mut command: impl FnMut() -> Command, is_writing: impl Fn() -> bool, mut check: impl FnMut(bool)) {
    let started = Instant::now();
    assert_eq!(Finished::of(&mut command()).status, 0);
    let mut life = started.elapsed();
    check(true);

    let (mut killed, mut round) = (0, 0);
    while killed < KILLS {
        round += 1;
        let mut child = command().stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let started = Instant::now();
        let is_due = || if round % 3 == 0 { is_writing() } else { started.elapsed() > life * (round * 7 % 20) / 19 };
        while child.try_wait().unwrap().is_none() && !is_due() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        let status = child.wait().unwrap().code();
        assert!(matches!(status, None | Some(0)), "status {status:?}");
        match status {
            Some(_) => life = started.elapsed(),
            None => killed += 1,
        }
        check(status.is_some());
    }
}

fn log_has_content(sandbox: &Sandbox) -> bool {
    store_file(sandbox).with_extension("db-wal").metadata().is_ok_and(|log| log.len() > 0)
}

#[test]
fn a_killed_turn_is_stored_whole_or_not_at_all() {
    let sandbox = chatting();
    let mut kept = 0;
    let check = |ended: bool| {
        let now = stored(&sandbox, CHAT).len();
        assert!(now == kept + 1 || (now == kept && !ended), "{kept} turns became {now}");
        kept = now;
    };
    kill_repeatedly(|| sandbox.command(&turn_args(CHAT, "hello")), || log_has_content(&sandbox), check);
}

#[test]
fn a_killed_save_leaves_the_old_file_or_the_new() {
    let old = unformatted(300);
    let sandbox = Sandbox::with_files(&[("modes.xml", &old)]);
    sandbox.run(&["fmt"]);
    let new = sandbox.read("modes.xml");
    assert_ne!(old, new);

    let entries = || std::fs::read_dir(sandbox.root()).unwrap().map(|entry| entry.unwrap().path());
    let command = || {
        entries().for_each(|path| std::fs::remove_file(path).unwrap());
        sandbox.write("modes.xml", &old);
        sandbox.command(&["fmt"])
    };
    let is_writing =
        || entries().count() > 1 || sandbox.path("modes.xml").metadata().unwrap().len() != old.len() as u64;
    kill_repeatedly(command, is_writing, |ended| {
        let text = sandbox.read("modes.xml");
        assert!(text == new || (text == old && !ended), "{} bytes", text.len());
    });
}

#[test]
fn a_killed_suite_leaves_earlier_runs_and_the_last_report_whole() {
    let sandbox = chatting();
    turn(&sandbox, "earlier");
    let cases: String = (0..20).map(|number| format!("question {number},scripted\n")).collect();
    sandbox.write("scenarios/many.csv", format!("message,contains\n{cases}"));
    kill_repeatedly(
        || sandbox.command(&["test", ".", "--junit", "junit.xml"]),
        || log_has_content(&sandbox),
        |_| {
            assert_eq!(stored(&sandbox, CHAT), ["earlier"]);
            assert!(sandbox.read("junit.xml").trim_end().ends_with("</testsuites>"));
        },
    );
    assert_eq!(sandbox.run(&["test", "."]).status, 0);
}
