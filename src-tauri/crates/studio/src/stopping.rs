//! Work that one command does and another can stop.

use mode_syntax::{Fault, msg};
use parking_lot::Mutex;
use tokio::sync::oneshot;

#[derive(Default)]
pub(crate) struct Stopper(Mutex<Option<oneshot::Sender<()>>>);

impl Stopper {
    /// Stops any earlier work. Work is stopped by being dropped.
    pub async fn run<T>(&self, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
        let (stop, stopped) = oneshot::channel();
        *self.0.lock() = Some(stop);
        tokio::select! {
            outcome = work => outcome,
            _ = stopped => Err(Fault::new(mode_engine::STOPPED, msg!("已停止", "Stopped"))),
        }
    }

    pub fn stop(&self) {
        self.0.lock().take();
    }
}
