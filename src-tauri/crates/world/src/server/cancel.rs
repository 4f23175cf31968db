//! Stops a query on the server when nobody waits for it any more.

use futures_util::future::BoxFuture;
use std::sync::mpsc;
use std::time::Duration;

/// How long Stop is held up, so that a program which exits at once has still told the server.
const WAIT: Duration = Duration::from_millis(500);

pub(super) struct CancelOnDrop(Option<BoxFuture<'static, ()>>);

impl CancelOnDrop {
    pub fn new(cancel: Option<BoxFuture<'static, ()>>) -> Self {
        Self(cancel)
    }

    pub fn disarm(mut self) {
        self.0 = None;
    }
}

impl Drop for CancelOnDrop {
    /// On a runtime of its own, since the caller's may be the very thing that is being dropped.
    fn drop(&mut self) {
        let Some(cancel) = self.0.take() else { return };
        let (done, wait) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() {
                runtime.block_on(async { tokio::time::timeout(super::CONNECT_TIME_LIMIT, cancel).await.ok() });
            }
            drop(done);
        });
        wait.recv_timeout(WAIT).ok();
    }
}
