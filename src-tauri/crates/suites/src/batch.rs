//! One run of many cases. Results go to the store as they come, so a stopped batch keeps them and can go on.

use crate::check::Patterns;
use crate::history;
use crate::outcome::{Attempt, CaseResult, Status};
use crate::plan::{Plan, Side};
use crate::play::Player;
use crate::tally::Tally;
use crate::world::Frozen;
use futures_util::StreamExt;
use mode_syntax::{Fault, ProfileId};
use mode_workspace::{Run, Store};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use ts_rs::TS;

/// Traces wait for the store until there are so many, or for so long.
const MOST_WAITING: usize = 64;
const LONGEST_WAIT: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "TestBatchInfo")]
pub struct BatchInfo {
    pub id: u32,
    pub title: String,
    #[ts(type = "number")]
    pub started_ms: i64,
    pub elapsed_ms: f64,
    pub cases: u32,
    pub repeat: u32,
    pub sides: Vec<SideInfo>,
    /// The judge's model. With none, any scores are scripted.
    pub judge: Option<String>,
    /// As it was when the batch last ended.
    pub tally: Option<Tally>,
    /// What its maker needs to plan it again.
    #[ts(skip)]
    pub request: serde_json::Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "TestSideInfo")]
pub struct SideInfo {
    pub label: String,
    /// With none, stand-ins and recordings answer.
    pub model: Option<String>,
    pub profile: ProfileId,
}

pub struct Batch {
    pub info: BatchInfo,
    /// By case, repeat and side, except while it runs.
    pub attempts: Vec<Attempt>,
}

impl Batch {
    /// A batch with no results, which the store does not know.
    pub fn unstarted(plan: &Plan, title: &str) -> Self {
        let describe = |side: &Side| SideInfo {
            label: side.label.clone(),
            model: side.options.provider.as_ref().map(|provider| provider.connection().model.clone()),
            profile: side.options.profile.unwrap_or(side.workspace.profile()),
        };
        let info = BatchInfo {
            title: title.into(),
            started_ms: jiff::Timestamp::now().as_millisecond(),
            cases: plan.cases.len() as u32,
            repeat: plan.repeat,
            sides: plan.sides.iter().map(describe).collect(),
            judge: plan.judge.as_ref().map(|judge| judge.connection().model.clone()),
            ..BatchInfo::default()
        };
        Self { info, attempts: Vec::new() }
    }

    pub fn start(plan: &Plan, store: &Store, title: &str, request: serde_json::Value) -> Result<Self, Fault> {
        plan.validate()?;
        let mut batch = Self::unstarted(plan, title);
        batch.info.request = request;
        batch.info.id = history::add(store, plan, &batch.info)?;
        Ok(batch)
    }

    /// The latest batch of this very plan, on files that have not changed since, less what erred in it.
    pub fn resume(plan: &Plan, store: &Store) -> Result<Option<Self>, Fault> {
        plan.validate()?;
        let Some(mut batch) = history::matching(store, plan)? else { return Ok(None) };
        // The sides of an A/B are run again together, since they share frozen data.
        let rounds = batch.attempts.chunk_by(|a, b| (a.order, a.repeat) == (b.order, b.repeat));
        let is_whole =
            |round: &[Attempt]| round.len() == plan.sides.len() && round.iter().all(|a| a.status != Status::Error);
        let (kept, dropped): (Vec<_>, Vec<_>) = rounds.partition(|round| is_whole(round));
        history::forget(store, batch.info.id, &dropped.concat())?;
        batch.attempts = kept.concat();
        Ok(Some(batch))
    }

    /// Runs whatever has no result yet, until `stop` finishes. `report` gets results once they are stored.
    pub async fn run(
        &mut self,
        plan: &Plan,
        store: &Store,
        mut report: impl FnMut(&[Attempt]),
        stop: impl Future<Output = ()>,
    ) -> Result<(), Fault> {
        let (started, patterns) = (Instant::now(), Patterns::default());
        let done: HashSet<_> = self.attempts.iter().map(|attempt| (attempt.order, attempt.repeat)).collect();
        let rounds = (0..).zip(&plan.cases).flat_map(|(order, case)| {
            let frozen = plan.is_comparison().then(Arc::<Frozen>::default);
            (0..plan.repeat).map(move |repeat| (order, repeat, case, frozen.clone()))
        });
        let patterns = &patterns;
        let rounds = rounds.filter(|&(order, repeat, ..)| !done.contains(&(order, repeat)));
        let mut rounds = futures_util::stream::iter(rounds)
            .map(|(order, repeat, case, frozen)| async move {
                let mut sides: Vec<_> = (0..).zip(&plan.sides).collect();
                // Whichever side goes second may find a provider's cache warm, so they take turns.
                if (order + repeat) % 2 == 1 {
                    sides.reverse();
                }
                let mut played = Vec::with_capacity(sides.len());
                for (number, side) in sides {
                    let player = Player { plan, patterns, side, case, frozen: frozen.as_deref() };
                    played.push(player.play(Attempt { order, repeat, side: number, ..Attempt::default() }).await);
                }
                played
            })
            .buffer_unordered(plan.concurrency);

        let mut stop = std::pin::pin!(stop);
        let mut waiting: Vec<(Attempt, Run)> = Vec::new();
        let mut is_over = false;
        while !is_over {
            let deadline = Instant::now() + LONGEST_WAIT;
            let mut timer = std::pin::pin!(tokio::time::sleep_until(deadline.into()));
            // Stand-ins never wait, so the timer alone would not be noticed.
            while !is_over && waiting.len() < MOST_WAITING && Instant::now() < deadline {
                tokio::select! {
                    biased;
                    () = &mut stop => is_over = true,
                    played = rounds.next() => match played {
                        Some(played) => waiting.extend(played),
                        None => is_over = true,
                    },
                    () = &mut timer => break,
                }
            }
            if !waiting.is_empty() {
                history::keep(store, self.info.id, &waiting)?;
                let before = self.attempts.len();
                self.attempts.extend(waiting.drain(..).map(|(attempt, _)| attempt));
                report(&self.attempts[before..]);
            }
            tokio::task::yield_now().await;
        }
        self.attempts.sort_by_key(|attempt| (attempt.order, attempt.repeat, attempt.side));
        self.info.elapsed_ms += started.elapsed().as_secs_f64() * 1000.0;
        self.info.tally = Some(self.tally());
        history::finish(store, &self.info)
    }

    /// The cases that have a result.
    pub fn cases(&self) -> impl Iterator<Item = CaseResult<'_>> {
        self.started_cases().filter(|case| case.has_result())
    }

    /// Also those that were stopped between their repeats.
    pub(crate) fn started_cases(&self) -> impl Iterator<Item = CaseResult<'_>> {
        let repeat = self.info.repeat * self.info.sides.len() as u32;
        self.attempts.chunk_by(|a, b| a.order == b.order).map(move |attempts| CaseResult { attempts, repeat })
    }

    pub fn tally(&self) -> Tally {
        Tally::of(std::slice::from_ref(self))
    }
}
