//! Counts the live calls that a plan would make, by playing some of its cases with nothing live.

use crate::case::{Case, CaseTurn};
use crate::judge;
use crate::plan::{Plan, Side};
use crate::trace::prompt_tokens;
use crate::world::CaseWorld;
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::{
    Answer, Answerer, Call, Effect, Host, ModelReply, ModelRequest, Outcome, Output, Purpose, Unwatched, World,
};
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::Run;
use mode_workspace::trust::{Permit, Trust};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;
use uuid::Uuid;

/// Of a file with more cases, an even sample is played.
const SAMPLE: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LiveEstimate")]
pub struct Estimate {
    pub model_calls: u32,
    pub judge_calls: u32,
    /// Of real endpoints and commands.
    pub endpoint_calls: u32,
    /// In the model calls' requests.
    pub prompt_tokens: u32,
    /// In the judge calls' requests.
    pub judge_tokens: u32,
    /// Why the real figures may be much higher.
    pub cautions: Vec<Msg>,
}

impl Estimate {
    pub fn is_live(&self) -> bool {
        self.model_calls > 0 || self.judge_calls > 0 || self.endpoint_calls > 0
    }

    pub fn summary(&self) -> Msg {
        let Self { model_calls: model, judge_calls: judge, endpoint_calls: endpoints, .. } = self;
        let Self { prompt_tokens: tokens, judge_tokens, .. } = self;
        msg!(
            "预计真实调用：模型 {model} 次（约 {tokens} 个输入 token），评审 {judge} 次（约 {judge_tokens} 个），接口或命令 {endpoints} 次",
            "Estimated live calls: {model} to the model (about {tokens} prompt tokens), {judge} to the judge (about {judge_tokens}), {endpoints} to endpoints or commands"
        )
    }
}

#[derive(Clone, Default)]
struct Counts {
    model_calls: f64,
    prompt_tokens: f64,
    judge_calls: f64,
    judge_tokens: f64,
    endpoint_calls: f64,
    /// The first reason why the figures may be too low.
    caution: Option<Msg>,
}

impl Counts {
    fn add(&mut self, other: Self, times: f64) {
        self.model_calls += other.model_calls * times;
        self.prompt_tokens += other.prompt_tokens * times;
        self.judge_calls += other.judge_calls * times;
        self.judge_tokens += other.judge_tokens * times;
        self.endpoint_calls += other.endpoint_calls * times;
        self.caution = self.caution.take().or(other.caution);
    }
}

/// One turn with nothing live, which counts what would have been.
struct CountingWorld<'a> {
    offline: CaseWorld<'a>,
    side: &'a Side,
    counts: &'a Mutex<Counts>,
    /// Scripted replies answer where they fit, so that the flow goes as it is likely to.
    follows_scripts: bool,
    /// The case's place in its sample.
    place: usize,
}

impl CountingWorld<'_> {
    /// A router picks the route that the case expects. Otherwise the cases take its routes in turn.
    fn route(&self, request: &ModelRequest) -> Option<Answer> {
        let router = self.side.workspace.project().router(&request.name)?;
        let routes: Vec<_> = router.routes().map(|(_, name)| name.into_owned()).collect();
        let expected = self.offline.turn.expects.iter().find_map(|expect| expect.route.as_ref());
        let mode = expected.or_else(|| routes.get(self.place.checked_rem(routes.len())?))?;
        let reply = ModelReply::of(json!({ "mode": mode }).to_string());
        Some(Answer::new(Output::Model(reply), Answerer::Nobody))
    }
}

fn is_missing(answer: &Answer) -> bool {
    matches!(answer.output, Output::Missing(_))
}

#[async_trait]
impl World for CountingWorld<'_> {
    fn now(&self) -> ZonedDateTime {
        self.offline.now()
    }

    fn uuid(&self) -> Uuid {
        self.offline.uuid()
    }

    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let answer = self.offline.perform(call, host).await;
        let (live, hole) = (&self.side.options, Answer::new(Output::Hole, Answerer::Nobody));
        let mut counts = self.counts.lock();
        match call.effect {
            Effect::Model(request) if live.provider.is_some() => {
                counts.model_calls += 1.0;
                counts.prompt_tokens += prompt_tokens(request) as f64;
                match request.purpose {
                    _ if self.follows_scripts && !is_missing(&answer) => answer,
                    Purpose::Route => self.route(request).unwrap_or(hole),
                    _ => hole,
                }
            }
            _ if Permit::of(call).is_some_and(|permit| live.trust.allows(&permit)) => {
                counts.endpoint_calls += f64::from(is_missing(&answer) || live.prefer_live);
                if !is_missing(&answer) {
                    return answer;
                }
                counts.caution.get_or_insert(msg!(
                    "实际的 token 会更多：没有模拟数据的接口，其响应没有计入",
                    "There will be more tokens: the responses of endpoints that have no stand-in are not counted"
                ));
                hole
            }
            _ => answer,
        }
    }
}

/// Whether a turn ended before its step's request, and its case does not expect that.
fn ended_early(turn: &CaseTurn, outcome: &Outcome) -> bool {
    let is_expected = turn.expects.iter().any(|expect| expect.asks == Some(true) || expect.error.is_some());
    (outcome.is_question || outcome.error.is_some()) && !is_expected
}

impl Plan {
    /// A model that calls more tools than its stand-ins do, or has to be asked again, makes more.
    pub async fn estimate(&self) -> Result<Estimate, Fault> {
        self.validate()?;
        let (mut total, mut endpoint_calls) = (Counts::default(), 0.0_f64);
        for side in &self.sides {
            let trusts_nothing = matches!(&side.options.trust, Trust::Only(permits) if permits.is_empty());
            if side.options.provider.is_none() && self.judge.is_none() && trusts_nothing {
                continue;
            }
            let counts = self.count_side(side).await?;
            endpoint_calls = endpoint_calls.max(counts.endpoint_calls);
            total.add(counts, f64::from(self.repeat));
        }
        // The sides and repeats of an A/B share their first answers.
        let endpoint_calls = if self.is_comparison() { endpoint_calls } else { total.endpoint_calls };
        Ok(Estimate {
            model_calls: total.model_calls.round() as u32,
            judge_calls: total.judge_calls.round() as u32,
            endpoint_calls: endpoint_calls.round() as u32,
            prompt_tokens: total.prompt_tokens.round() as u32,
            judge_tokens: total.judge_tokens.round() as u32,
            cautions: total.caution.into_iter().collect(),
        })
    }

    async fn count_side(&self, side: &Side) -> Result<Counts, Fault> {
        let mut counts = Counts::default();
        for cases in self.cases.chunk_by(|a, b| a.file == b.file) {
            let sample = cases.iter().step_by(cases.len().div_ceil(SAMPLE));
            let weight = cases.len() as f64 / sample.len() as f64;
            for (place, case) in sample.enumerate() {
                counts.add(self.count_case(side, case, place).await?, weight);
            }
        }
        Ok(counts)
    }

    /// A reply that was scripted for another message may end a turn at its gate, where a model would go on to the
    /// requests that cost the most. So such a turn is played again without scripted replies.
    async fn count_case(&self, side: &Side, case: &Case, place: usize) -> Result<Counts, Fault> {
        let offline = Side { options: side.options.offline(), ..side.clone() };
        let mut follows_scripts = vec![true; case.turns.len()];
        'again: loop {
            let (stage, counts) = (offline.stage(case)?, Mutex::<Counts>::default());
            let mut run = Run::new(&side.workspace, Some(&case.request_id))?;
            for (index, turn) in case.turns.iter().enumerate() {
                let world = CountingWorld {
                    offline: CaseWorld { stage: &stage, turn, stand_ins: side.layers(case), sharing: None },
                    side,
                    counts: &counts,
                    follows_scripts: follows_scripts[index],
                    place,
                };
                let input = side.input(&turn.input);
                let outcome = &run.play(&stage, &world, input, &mut Unwatched, std::future::pending()).await?.outcome;
                if !ended_early(turn, outcome) || side.options.provider.is_none() {
                    continue;
                }
                if std::mem::take(&mut follows_scripts[index]) {
                    continue 'again;
                }
                if let Some(fault) = &outcome.error {
                    let caution = msg!(
                        "有的用例可能中途失败，其后的请求没有计入",
                        "Some cases may fail midway, and their later requests are not counted"
                    );
                    counts.lock().caution = Some(caution.because(&fault.message));
                }
            }
            let mut counts = counts.into_inner();
            for (turn, criterion) in self.criteria_of(case).into_iter().filter(|_| self.judge.is_some()) {
                counts.judge_calls += 1.0;
                if let Ok(question) = judge::Question::of(criterion, &run.turns[..turn], case.reference.as_deref()) {
                    counts.judge_tokens += prompt_tokens(&question.request) as f64;
                }
            }
            return Ok(counts);
        }
    }
}
