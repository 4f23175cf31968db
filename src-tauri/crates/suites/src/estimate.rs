//! Counts the live calls that a plan would make, by playing some of its cases with nothing live.

use crate::case::Case;
use crate::plan::{Plan, Side};
use crate::trace::prompt_tokens;
use crate::world::CaseWorld;
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::{Answer, Answerer, Call, Effect, Host, Output, Unwatched, World};
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::trust::{Permit, Trust};
use mode_workspace::{Run, StageOptions};
use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;
use uuid::Uuid;

/// Of a file with more cases, an even sample is played.
const SAMPLE: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LiveEstimate")]
pub struct Estimate {
    pub model_calls: u32,
    pub judge_calls: u32,
    /// Of real endpoints and commands.
    pub endpoint_calls: u32,
    /// In the model calls' requests.
    pub prompt_tokens: u32,
}

impl Estimate {
    pub fn is_live(self) -> bool {
        self != Self::default()
    }

    pub fn summary(self) -> Msg {
        let Self { model_calls: model, judge_calls: judge, endpoint_calls: endpoints, prompt_tokens: tokens } = self;
        msg!(
            "预计真实调用：模型 {model} 次（约 {tokens} 个输入 token），评审 {judge} 次，接口或命令 {endpoints} 次",
            "Estimated live calls: {model} to the model (about {tokens} prompt tokens), {judge} to the judge, {endpoints} to endpoints or commands"
        )
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    model: f64,
    endpoints: f64,
    tokens: f64,
}

/// Stand-ins answer where there are any, so the flow goes as it is likely to.
struct Rehearsal<'a> {
    offline: CaseWorld<'a>,
    live: &'a StageOptions,
    counts: &'a Mutex<Counts>,
    weight: f64,
}

#[async_trait]
impl World for Rehearsal<'_> {
    fn now(&self) -> ZonedDateTime {
        self.offline.now()
    }

    fn uuid(&self) -> Uuid {
        self.offline.uuid()
    }

    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let answer = self.offline.perform(call, host).await;
        let is_missing = matches!(answer.output, Output::Missing(_));
        let mut counts = self.counts.lock();
        match call.effect {
            Effect::Model(request) if self.live.provider.is_some() => {
                counts.model += self.weight;
                counts.tokens += self.weight * prompt_tokens(request) as f64;
            }
            _ if Permit::of(call).is_some_and(|permit| self.live.trust.allows(&permit)) => {
                counts.endpoints += if is_missing || self.live.prefer_live { self.weight } else { 0.0 };
            }
            _ => return answer,
        }
        if is_missing { Answer::new(Output::Hole, Answerer::Nobody) } else { answer }
    }
}

async fn rehearse(side: &Side, case: &Case, counts: &Mutex<Counts>, weight: f64) -> Result<(), Fault> {
    let options = side.options.offline();
    let offline = Side { options, ..side.clone() };
    let (stage, mut run) = (offline.stage(case)?, Run::new(&side.workspace, Some(&case.request_id))?);
    for turn in &case.turns {
        let offline = CaseWorld { stage: &stage, turn, stand_ins: side.layers(case), thaw: None };
        let world = Rehearsal { offline, live: &side.options, counts, weight };
        run.play(&stage, &world, side.input(&turn.input), &mut Unwatched, std::future::pending()).await?;
    }
    Ok(())
}

impl Plan {
    /// A model that calls more tools than its stand-ins do, or has to be asked again, makes more.
    pub async fn estimate(&self) -> Result<Estimate, Fault> {
        self.validate()?;
        let (mut total, repeat) = (Counts::default(), f64::from(self.repeat));
        for side in &self.sides {
            let trusts_nothing = matches!(&side.options.trust, Trust::Only(permits) if permits.is_empty());
            if side.options.provider.is_none() && trusts_nothing {
                continue;
            }
            let counts = Mutex::default();
            for cases in self.cases.chunk_by(|a, b| a.file == b.file) {
                let sample = cases.iter().step_by(cases.len().div_ceil(SAMPLE));
                let weight = cases.len() as f64 / sample.len() as f64;
                for case in sample {
                    rehearse(side, case, &counts, weight).await?;
                }
            }
            let counts = counts.into_inner();
            total.model += counts.model * repeat;
            total.tokens += counts.tokens * repeat;
            // The sides and repeats of an A/B share their first answers.
            total.endpoints = total.endpoints.max(counts.endpoints * if self.is_comparison() { 1.0 } else { repeat });
        }
        let judged = |case: &std::sync::Arc<Case>| {
            let own = || case.expects().flat_map(|expect| &expect.judge);
            own().count() + self.criteria.iter().filter(|shared| own().all(|own| own.metric != shared.metric)).count()
        };
        let judge_calls = self.cases.iter().filter(|_| self.judge.is_some()).map(judged).sum::<usize>();
        Ok(Estimate {
            model_calls: total.model.round() as u32,
            judge_calls: (judge_calls as f64 * repeat * self.sides.len() as f64) as u32,
            endpoint_calls: total.endpoints.round() as u32,
            prompt_tokens: total.tokens.round() as u32,
        })
    }
}
