//! A request to end the process also ends the command that it is running, and keeps the turn.

use super::*;
use std::process::Stdio;

const MODES: &str = r#"<modes><mode name="m">
  <step name="s"><prompts><prompt name="p" api="wait"/></prompts></step>
  <tools><tool name="wait" command="sh wait.sh" timeout="600000"/></tools>
</mode></modes>"#;

fn send(signal: &str, process: &str) -> bool {
    let kill = format!("kill -{signal} {process}");
    Command::new("sh").args(["-c", &kill]).stderr(Stdio::null()).status().unwrap().success()
}

/// A process that has ended is listed, with the state Z, until it is collected.
fn is_running(process: &str) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    send("0", process) && !stat.contains(") Z ")
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    for _ in 0..3000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("{what}");
}

#[test]
fn sigterm_and_sighup_end_a_running_command() {
    for signal in ["INT", "TERM", "HUP"] {
        let script = "echo $$ > starting; mv starting pid; exec sleep 60";
        let sandbox = Sandbox::with_files(&[("modes.xml", MODES), ("wait.sh", script)]);
        let mut command = sandbox.command(&turn_args(CHAT, "hello"));
        let mut modectl = command.arg("--trust").stdout(Stdio::null()).spawn().unwrap();
        wait_until("the command did not start", || sandbox.path("pid").exists());
        assert!(send(signal, &modectl.id().to_string()));
        assert_eq!(modectl.wait().unwrap().code(), Some(1), "{signal}");
        wait_until("the command is still running", || !is_running(sandbox.read("pid").trim()));
        assert_eq!(stored(&sandbox, CHAT), ["hello"]);
    }
}
