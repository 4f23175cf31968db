//! Keeps calls from overtaking an edit, so that the UI can ask about new text without first waiting for the edit's answer.

use crate::Studio;
use mode_syntax::Fault;
use serde::Deserialize;
use serde_json::Value;
use std::sync::Arc;
use tokio::sync::watch;

/// Where a call stands among those that others wait for.
#[derive(Clone, Copy, Deserialize)]
pub struct Order {
    /// How many such calls were made before it.
    pub after: u64,
    /// It is one of them.
    pub holds: bool,
}

#[derive(Default)]
struct Finished(watch::Sender<u64>);

impl Studio {
    pub async fn call_in_order(
        self: &Arc<Self>,
        order: Order,
        name: &str,
        arguments: Vec<Value>,
    ) -> Result<String, Fault> {
        let finished = self.state::<Finished>();
        // It fails only without a sender, and that is held here.
        let _ = finished.0.subscribe().wait_for(|&count| count >= order.after).await;
        let result = self.call(name, arguments).await;
        if order.holds {
            finished.0.send_modify(|count| *count = (order.after + 1).max(*count));
        }
        result
    }

    /// A page that has just loaded counts from nothing.
    pub(crate) fn restart_order(&self) {
        self.state::<Finished>().0.send_replace(0);
    }
}
