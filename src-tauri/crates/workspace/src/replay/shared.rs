//! Gives several runs of one case the same data, so that only what is being compared varies.

use super::Request;
use mode_engine::{Answer, Answerer, Call, Chat, Effect, Host, Output, World};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tokio::sync::OnceCell;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Asked {
    name: String,
    request: Request,
}

type Slot = Arc<OnceCell<Answer>>;

/// The first answer to each query, live API call and command, by how often a run had asked the same before.
#[derive(Default)]
pub struct SharedAnswers(Mutex<HashMap<(Asked, u32), Slot>>);

/// One run's use of the shared answers.
pub struct Sharing<'a> {
    shared: &'a SharedAnswers,
    asked: Mutex<HashMap<Asked, u32>>,
    has_written: AtomicBool,
}

impl<'a> Sharing<'a> {
    pub fn of(shared: &'a SharedAnswers) -> Self {
        Self { shared, asked: Mutex::default(), has_written: AtomicBool::new(false) }
    }

    /// `world` answers a request that no run has made yet, and one that is not shared.
    pub async fn perform(&self, world: &dyn World, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let answer = match self.slot(call) {
            None => world.perform(call, host).await,
            Some(slot) => {
                let first = async move {
                    let answer = world.perform(call, host).await;
                    if can_be_shared(&answer) { Ok(answer) } else { Err(answer) }
                };
                let replayed = slot.initialized();
                match slot.get_or_try_init(|| first).await {
                    Ok(shared) => Answer { replayed, ..shared.clone() },
                    Err(own) => own,
                }
            }
        };
        let wrote = match &answer.output {
            Output::Sql(result) => result.changed > 0,
            Output::Action(result) => !result.written.is_empty(),
            _ => false,
        };
        self.has_written.fetch_or(wrote, Ordering::Relaxed);
        answer
    }

    /// A query of the chat's tables, or one after a write, shows what this run did, and so has none.
    fn slot(&self, call: &Call<'_>) -> Option<Slot> {
        let is_shared = match call.effect {
            Effect::Model(_) | Effect::Action(_) => false,
            Effect::Http(_) | Effect::Command(_) => true,
            Effect::Sql(request) => {
                let reads_chat = request.text.to_ascii_uppercase().contains(Chat::TABLES[0]);
                !reads_chat && !self.has_written.load(Ordering::Relaxed)
            }
        };
        if !is_shared {
            return None;
        }
        let asked = Asked { name: call.key.name.to_lowercase(), request: Request::exactly(call.effect) };
        let occurrence = *self.asked.lock().entry(asked.clone()).and_modify(|count| *count += 1).or_default();
        Some(self.shared.0.lock().entry((asked, occurrence)).or_default().clone())
    }
}

/// A write must happen in each run's own database, a script's calls belong in each trace, and a failure is worth
/// another try.
fn can_be_shared(answer: &Answer) -> bool {
    match &answer.output {
        Output::Sql(result) => result.changed == 0,
        Output::Http(response) => answer.by == Answerer::Live && response.status < 500,
        Output::Command(_) => answer.by == Answerer::Live,
        _ => false,
    }
}
