//! Running a tool's `command`: one program, no shell.

use crate::provider::PRESETS;
use crate::secrets::SECRET_VARIABLES;
use mode_engine::{CommandRequest, CommandResult};
use mode_syntax::{Fault, edge, fault};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

const KEPT_CHARS: usize = 100_000;
const KEPT_BYTES: usize = KEPT_CHARS * 4;
/// Something that the program left running may keep its output open for good.
const WAIT_AFTER_EXIT: Duration = Duration::from_millis(200);

/// Runs it in `folder`. The output is stdout, then stderr, trimmed. Dropping the future ends the program.
pub async fn run(request: &CommandRequest, folder: &Path) -> Result<CommandResult, Fault> {
    let Some((program, arguments)) = request.argv.split_first() else {
        return Err(fault!("empty-command", "命令为空", "The command is empty"));
    };
    let cannot_run = |error| fault!("command-failed", "无法运行 {program}：{error}", "Cannot run {program}: {error}");
    let mut child = prepare(program, folder).args(arguments).spawn().map_err(cannot_run)?;
    let mut family = Family(child.id());
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let (mut out, mut err) = (Vec::new(), Vec::new());

    let finish = async {
        let mut reading = std::pin::pin!(async { tokio::join!(keep(stdout, &mut out), keep(stderr, &mut err)) });
        tokio::select! {
            _ = &mut reading => child.wait().await,
            status = child.wait() => {
                let _ = tokio::time::timeout(WAIT_AFTER_EXIT, reading).await;
                status
            }
        }
    };
    let limit = crate::http::time_limit(request.timeout_ms);
    let ms = limit.as_millis();
    let status = tokio::time::timeout(limit, finish).await.map_err(|_| {
        fault!(
            "timeout",
            "{program} 在 {ms} 毫秒内没有结束，已被终止",
            "{program} did not finish within {ms} ms, and was ended"
        )
    })?;
    family.0 = None;

    let output: String = (text(&out) + &text(&err)).chars().take(KEPT_CHARS).collect();
    Ok(CommandResult { status: status.map_err(cannot_run)?.code(), output: output.trim().to_owned() })
}

fn prepare(program: &str, folder: &Path) -> Command {
    // Platforms disagree on which folder a relative program is looked for in.
    let is_path = program.contains(std::path::is_separator);
    let mut command = if is_path { Command::new(folder.join(program)) } else { Command::new(program) };
    command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let ours = std::env::vars_os().map(|(name, _)| name).filter(|name| {
        let name = name.to_string_lossy().to_uppercase();
        SECRET_VARIABLES.iter().any(|start| name.starts_with(start))
            || PRESETS.iter().any(|preset| preset.key_variable == Some(&name))
    });
    for name in ours {
        command.env_remove(name);
    }
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    command.creation_flags(0x0800_0000); // CREATE_NO_WINDOW
    command
}

/// Reads to the end, so that a talkative program never blocks on a full pipe.
async fn keep(pipe: Option<impl AsyncRead + Unpin>, kept: &mut Vec<u8>) {
    let Some(mut pipe) = pipe else { return };
    let mut buffer = vec![0; 16 * 1024];
    while let Ok(count @ 1..) = pipe.read(&mut buffer).await {
        kept.extend_from_slice(&buffer[..count.min(KEPT_BYTES - kept.len())]);
    }
}

fn text(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        // Our own limit has cut the last character in two.
        Err(error) if error.error_len().is_none() && bytes.len() == KEPT_BYTES => String::from_utf8_lossy(bytes).into(),
        _ => edge::guess_encoding(bytes).decode(bytes).0.into(),
    }
}

/// The process group of a program that is still running. Dropping it also ends what the program started.
struct Family(Option<u32>);

impl Drop for Family {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(group) = self.0.and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)) {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
    }
}
