//! The signals that ask the process to end. They stop the work instead, which ends any command and keeps the results.

use std::sync::OnceLock;
use tokio::sync::watch;

/// Finishes at Ctrl-C, SIGTERM or SIGHUP, or at once if one has come since the first call.
pub fn interrupted() -> impl Future<Output = ()> {
    static HAS_COME: OnceLock<watch::Sender<bool>> = OnceLock::new();
    let listen = || {
        let sender = watch::Sender::new(false);
        listen(&sender);
        sender
    };
    let mut has_come = HAS_COME.get_or_init(listen).subscribe();
    async move { drop(has_come.wait_for(|&has_come| has_come).await) }
}

#[cfg(unix)]
fn listen(sender: &watch::Sender<bool>) {
    use tokio::signal::unix::{SignalKind, signal};
    let hangup = Some(SignalKind::hangup()).filter(|_| !ignores_hangup());
    for kind in [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup) {
        // If it cannot be caught, it ends the process as it would have.
        let Ok(mut signal) = signal(kind) else { continue };
        let sender = sender.clone();
        tokio::spawn(async move { signal.recv().await.map(|()| sender.send_replace(true)) });
    }
}

/// As it does under `nohup`. Only Linux tells without unsafe code.
#[cfg(unix)]
fn ignores_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // SIGHUP is signal 1, the lowest bit.
    ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).is_some_and(|mask| mask & 1 == 1)
}

#[cfg(windows)]
fn listen(sender: &watch::Sender<bool>) {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
    let (Ok(mut interrupt), Ok(mut pause), Ok(mut close)) = (ctrl_c(), ctrl_break(), ctrl_close()) else { return };
    let sender = sender.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
        }
        sender.send_replace(true);
    });
}
