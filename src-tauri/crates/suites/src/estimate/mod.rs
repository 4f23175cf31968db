//! What a plan would cost, from the requests that its cases assemble with nothing live.

mod rehearsal;

use crate::paid::{Habits, PaidAnswers, Question};
use crate::plan::Plan;
use mode_engine::Usage;
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::Store;
use rehearsal::{Foreseen, Rehearsal};
use serde::Serialize;
use std::collections::HashSet;
use ts_rs::TS;

/// Of a plan with more cells, an even sample of the cases is played.
const MOST_PLAYED: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LiveEstimate")]
pub struct Estimate {
    pub model_calls: u32,
    pub judge_calls: u32,
    /// Of real endpoints and commands.
    pub endpoint_calls: u32,
    /// The calls that are not made, since their answers have been paid for.
    pub kept_answers: u32,
    /// In the model calls' requests.
    pub prompt_tokens: u32,
    /// In the judge calls' requests.
    pub judge_tokens: u32,
    /// In the answers of both.
    pub completion_tokens: u32,
    /// Absent unless every connection that is called has prices.
    pub cost: Option<f64>,
    /// Why the real figures may be much higher.
    pub cautions: Vec<Msg>,
}

impl Estimate {
    pub fn is_live(&self) -> bool {
        self.model_calls > 0 || self.judge_calls > 0 || self.endpoint_calls > 0
    }

    pub fn summary(&self) -> Msg {
        let Self { model_calls: model, judge_calls: judge, endpoint_calls: endpoints, .. } = self;
        let Self { prompt_tokens: tokens, judge_tokens, completion_tokens: written, kept_answers: kept, .. } = self;
        let mut parts = vec![msg!(
            "预计真实调用：模型 {model} 次（约 {tokens} 个输入 token），评审 {judge} 次（约 {judge_tokens} 个），接口或命令 {endpoints} 次",
            "Estimated live calls: {model} to the model (about {tokens} prompt tokens), {judge} to the judge (about {judge_tokens}), {endpoints} to endpoints or commands"
        )];
        if *written > 0 {
            parts.push(msg!("；输出约 {written} 个 token", "; about {written} tokens of answers"));
        }
        parts.extend(self.cost.map(|cost| msg!("；费用约 {cost:.4}", "; a cost of about {cost:.4}")));
        if *kept > 0 {
            parts.push(msg!("；另有 {kept} 个回答已付费", "; {kept} more answers have been paid for"));
        }
        let (zh, en): (String, String) = parts.into_iter().map(|part| (part.zh, part.en)).unzip();
        Msg::new(zh, en)
    }
}

#[derive(Default)]
struct Sums {
    model_calls: f64,
    judge_calls: f64,
    endpoint_calls: f64,
    kept_answers: f64,
    prompt_tokens: f64,
    judge_tokens: f64,
    completion_tokens: f64,
    cost: f64,
    is_unpriced: bool,
    cautions: Vec<Msg>,
    /// Two cells with the same question make one call.
    asked: HashSet<(Option<Question>, Question)>,
}

impl Sums {
    fn add(&mut self, foreseen: Foreseen, times: f64) {
        self.kept_answers += f64::from(foreseen.kept_answers) * times;
        for call in foreseen.calls {
            if !self.asked.insert(call.questions) {
                continue;
            }
            let (calls, tokens) = match call.is_judge {
                true => (&mut self.judge_calls, &mut self.judge_tokens),
                false => (&mut self.model_calls, &mut self.prompt_tokens),
            };
            *calls += times;
            *tokens += call.prompt_tokens * times;
            self.completion_tokens += call.completion_tokens * times;
            let usage = Usage {
                prompt_tokens: call.prompt_tokens as u32,
                completion_tokens: call.completion_tokens as u32,
                ..Usage::default()
            };
            self.cost += call.prices.map_or(0.0, |prices| prices.cost(&usage)) * times;
            self.is_unpriced |= call.prices.is_none();
        }
        for caution in foreseen.cautions {
            if self.cautions.len() < 3 && !self.cautions.contains(&caution) {
                self.cautions.push(caution);
            }
        }
    }
}

impl Plan {
    /// `resumed` is the batch that would go on. A model that calls more tools than it did before, or than its stand-ins
    /// do, or that has to be asked again, makes more calls.
    pub async fn estimate(&self, store: &Store, resumed: Option<u32>) -> Result<Estimate, Fault> {
        self.validate()?;
        let live: Vec<_> = self.sides.iter().filter(|side| side.is_live() || self.judge.is_some()).collect();
        if live.is_empty() {
            return Ok(Estimate::default());
        }
        let paid = PaidAnswers::of(self, store, resumed);
        let (habits, mut sums) = (Habits::of(&paid)?, Sums::default());
        let step = (self.cases.len() * live.len()).div_ceil(MOST_PLAYED).max(1);
        for cases in self.cases.chunk_by(|a, b| a.file == b.file) {
            let sample = cases.iter().step_by(step);
            let weight = cases.len() as f64 / sample.len() as f64;
            for (place, case) in sample.enumerate() {
                let rehearsal = Rehearsal::new(self, case, place, &habits);
                let mut endpoint_calls = 0;
                for &side in &live {
                    for repeat in 0..self.repeat {
                        let foreseen = rehearsal.play(side, &paid, repeat).await?;
                        endpoint_calls = endpoint_calls.max(foreseen.endpoint_calls);
                        // Once a repeat has nothing that is paid for, the later ones are like it.
                        let is_all_new = foreseen.kept_answers == 0;
                        sums.add(foreseen, weight * f64::from(if is_all_new { self.repeat - repeat } else { 1 }));
                        if is_all_new {
                            break;
                        }
                    }
                }
                // The columns and repeats of a comparison share their first answers.
                let times = if self.is_comparison() { 1 } else { self.repeat };
                sums.endpoint_calls += f64::from(endpoint_calls * times) * weight;
            }
        }
        paid.check()?;
        Ok(Estimate {
            model_calls: sums.model_calls.round() as u32,
            judge_calls: sums.judge_calls.round() as u32,
            endpoint_calls: sums.endpoint_calls.round() as u32,
            kept_answers: sums.kept_answers.round() as u32,
            prompt_tokens: sums.prompt_tokens.round() as u32,
            judge_tokens: sums.judge_tokens.round() as u32,
            completion_tokens: sums.completion_tokens.round() as u32,
            cost: Some(sums.cost).filter(|&cost| cost > 0.0 && !sums.is_unpriced),
            cautions: sums.cautions,
        })
    }
}
