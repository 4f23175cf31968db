//! One run of many cases. Results go to the store as they come, so a stopped batch keeps them and can go on.

use crate::check::Patterns;
use crate::history;
use crate::outcome::{Attempt, CaseResult};
use crate::paid::PaidAnswers;
use crate::plan::{Plan, Side};
use crate::play::Player;
use crate::tally::Tally;
use futures_util::StreamExt;
use mode_syntax::{Fault, Msg, ProfileId};
use mode_workspace::replay::SharedAnswers;
use mode_workspace::{Run, Store};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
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
    /// What its files hold that it makes no use of.
    pub notices: Vec<Msg>,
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
    /// Identifies the variant of a grid's file that it was made from.
    #[serde(default)]
    pub key: Option<String>,
    /// With none, stand-ins and recordings answer.
    pub model: Option<String>,
    pub profile: ProfileId,
}

impl BatchInfo {
    /// It ran variants, so its results say nothing of the workspace as it is.
    pub fn is_comparison(&self) -> bool {
        self.sides.len() > 1 || self.sides.iter().any(|side| side.key.is_some())
    }
}

pub struct Batch {
    pub info: BatchInfo,
    /// By case, repeat and side, except while it runs.
    pub attempts: Vec<Attempt>,
    /// Those of a resumed batch that wait for verdicts. They join `attempts` once the judge has been asked again.
    unjudged: HashMap<Place, Attempt>,
}

/// An attempt's case, repeat and side.
type Place = (u32, u32, u32);

fn place_of(attempt: &Attempt) -> Place {
    (attempt.order, attempt.repeat, attempt.side)
}

impl Batch {
    pub(crate) fn new(info: BatchInfo, attempts: Vec<Attempt>) -> Self {
        Self { info, attempts, unjudged: HashMap::new() }
    }

    /// A batch with no results, which the store does not know.
    pub fn unstarted(plan: &Plan, title: &str) -> Self {
        let describe = |side: &Side| SideInfo {
            label: side.label.clone(),
            key: side.key.clone(),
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
            notices: plan.notices(),
            ..BatchInfo::default()
        };
        Self::new(info, Vec::new())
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
        history::latest_of(store, plan)?.map_or(Ok(None), |id| Self::resume_one(plan, store, id))
    }

    /// That batch, if it is one of this very plan, less what erred in it.
    pub fn resume_one(plan: &Plan, store: &Store, id: u32) -> Result<Option<Self>, Fault> {
        plan.validate()?;
        if !history::is_current(store, id, plan)? {
            return Ok(None);
        }
        history::load(store, id)?.reopen(store).map(Some)
    }

    /// Forgets the attempts that have to be played again, and sets aside those that only lack a verdict.
    fn reopen(mut self, store: &Store) -> Result<Self, Fault> {
        // The sides of a grid are run again together, since they share their data.
        let rounds = self.attempts.chunk_by(|a, b| (a.order, a.repeat) == (b.order, b.repeat));
        let is_whole = |round: &&[Attempt]| {
            round.len() == self.info.sides.len() && !round.iter().any(Attempt::needs_playing_again)
        };
        let (kept, dropped): (Vec<_>, Vec<_>) = rounds.partition(is_whole);
        history::forget(store, self.info.id, &dropped.concat())?;
        let (unjudged, settled): (Vec<_>, Vec<_>) = kept.concat().into_iter().partition(Attempt::lacks_a_verdict);
        self.attempts = settled;
        self.unjudged = unjudged.into_iter().map(|attempt| (place_of(&attempt), attempt)).collect();
        Ok(self)
    }

    /// How many attempts of a resumed batch keep their replies, and only go to the judge again.
    pub fn awaiting_verdicts(&self) -> usize {
        self.unjudged.len()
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
        let done: HashSet<_> = self.attempts.iter().map(place_of).collect();
        let unjudged = self.unjudged.clone();
        let rounds = (0..).zip(&plan.cases).flat_map(|(order, case)| {
            let shared = plan.is_comparison().then(Arc::<SharedAnswers>::default);
            (0..plan.repeat).map(move |repeat| (order, repeat, case, shared.clone()))
        });
        let paid = PaidAnswers::of(plan, store, Some(self.info.id));
        let (patterns, done, unjudged, paid) = (&patterns, &done, &unjudged, &paid);
        let mut rounds = futures_util::stream::iter(rounds)
            .map(|(order, repeat, case, shared)| async move {
                let mut sides: Vec<_> = (0..).zip(&plan.sides).collect();
                // Whichever side goes later may find a provider's cache warm, so they take turns to go first.
                sides.rotate_left((order + repeat) as usize % plan.sides.len());
                sides.retain(|&(number, _)| !done.contains(&(order, repeat, number)));
                let mut played = Vec::with_capacity(sides.len());
                for (number, side) in sides {
                    let asking = Some(&paid.asking(repeat));
                    let player = Player { plan, patterns, side, case, shared: shared.as_deref(), asking };
                    let earlier = unjudged.get(&(order, repeat, number));
                    // A trace that has been deleted leaves no reply to judge.
                    let stored = earlier.and_then(|attempt| store.run(attempt.run.as_ref()?).ok());
                    played.push(match earlier.zip(stored) {
                        Some((attempt, run)) => (player.judge_again(attempt.clone(), &run).await, run),
                        None => player.play(Attempt { order, repeat, side: number, ..Attempt::default() }).await,
                    });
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
                for (attempt, _) in waiting.drain(..) {
                    self.unjudged.remove(&place_of(&attempt));
                    self.attempts.push(attempt);
                }
                report(&self.attempts[before..]);
            }
            paid.check()?;
            tokio::task::yield_now().await;
        }
        self.attempts.extend(std::mem::take(&mut self.unjudged).into_values());
        self.attempts.sort_by_key(place_of);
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
