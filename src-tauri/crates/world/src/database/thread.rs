//! Runs SQL on a thread of its own, so that it holds up no other case, and stops it when nobody waits for it.

use mode_syntax::{Fault, fault};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// As much as a main thread has: the translator recurses over the query.
const STACK_BYTES: usize = 8 << 20;

/// Tells work in progress to give up. Clones share the signal.
#[derive(Clone, Default)]
pub(crate) struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    pub fn check(&self) -> Result<(), Fault> {
        if self.is_set() { Err(stopped()) } else { Ok(()) }
    }
}

pub(super) fn stopped() -> Fault {
    fault!("sql-stopped", "查询已停止", "The query was stopped")
}

struct StopOnDrop(Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::SeqCst);
    }
}

/// Dropping the future sets the work's `Stop`. The thread is not one of Tokio's, since a runtime waits for those
/// when it ends, and parsing a long script cannot be interrupted.
pub(crate) async fn on_thread<T: Send + 'static>(
    work: impl FnOnce(Stop) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let guard = StopOnDrop(Stop::default());
    let stop = guard.0.clone();
    let (sender, receiver) = tokio::sync::oneshot::channel();
    let thread = std::thread::Builder::new().name("sql".into()).stack_size(STACK_BYTES);
    let started = thread.spawn(move || drop(sender.send(work(stop))));
    let thread = started
        .map_err(|error| fault!("sql-failed", "无法启动查询：{error}", "The query could not be started: {error}"))?;
    match receiver.await {
        Ok(outcome) => outcome,
        Err(_) => std::panic::resume_unwind(thread.join().expect_err("only a panic leaves no answer")),
    }
}
