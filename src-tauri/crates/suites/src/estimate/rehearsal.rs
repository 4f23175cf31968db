//! Plays one case with nothing live, and notes each call that would have been.

use crate::case::{Case, CaseTurn};
use crate::judge;
use crate::paid::{Asking, Habits, PaidAnswers, Question};
use crate::plan::{Plan, Side};
use crate::trace::prompt_tokens;
use crate::world::CaseWorld;
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::secrets::Secrets;
use mode_engine::{
    Answer, Answerer, Call, Effect, EffectKey, Host, ModelReply, ModelRequest, Outcome, Output, Purpose, Unwatched,
    World,
};
use mode_syntax::{Fault, Msg, estimate_tokens, msg};
use mode_workspace::Run;
use mode_workspace::trust::Permit;
use mode_world::provider::{Prices, Provider};
use parking_lot::Mutex;
use serde_json::json;
use std::collections::HashMap;
use uuid::Uuid;

/// A verdict is a score and one sentence.
const VERDICT_TOKENS: f64 = 50.0;

/// What one attempt would ask for.
#[derive(Default)]
pub(super) struct Foreseen {
    pub calls: Vec<ModelCall>,
    pub kept_answers: u32,
    pub endpoint_calls: u32,
    pub cautions: Vec<Msg>,
    /// Of the replies for which a hole stood. Later turns and the judge are sent those too.
    unseen_tokens: f64,
}

pub(super) struct ModelCall {
    /// For a judge, first that of the reply, since one guess may stand for different replies. Then its own.
    pub questions: (Option<Question>, Question),
    pub is_judge: bool,
    pub prompt_tokens: f64,
    pub completion_tokens: f64,
    pub prices: Option<Prices>,
}

pub(super) struct Rehearsal<'a> {
    plan: &'a Plan,
    case: &'a Case,
    /// The case's place in its sample.
    place: usize,
    habits: &'a Habits,
    /// What a model has said at each point of this case, in any column. It is the best guess for the other columns.
    said: Mutex<HashMap<EffectKey, ModelReply>>,
}

/// One turn of a rehearsal.
struct NotingWorld<'a> {
    rehearsal: &'a Rehearsal<'a>,
    offline: CaseWorld<'a>,
    side: &'a Side,
    asking: &'a Asking<'a>,
    foreseen: &'a Mutex<Foreseen>,
    /// Scripted replies answer where they fit, so that the flow goes as it is likely to.
    follows_scripts: bool,
}

fn guess(output: Output) -> Answer {
    Answer::new(output, Answerer::Nobody)
}

impl NotingWorld<'_> {
    fn model_answer(&self, call: &Call<'_>, request: &ModelRequest, provider: &Provider, offline: Answer) -> Answer {
        let (rehearsal, mut foreseen) = (self.rehearsal, self.foreseen.lock());
        let question = self.asking.question(provider, request, call.secrets);
        if let Some(reply) = self.asking.peek(&question) {
            foreseen.kept_answers += 1;
            rehearsal.said.lock().insert(call.key.clone(), reply.clone());
            return guess(Output::Model(reply));
        }
        let scripted = match offline.output {
            Output::Model(reply) if self.follows_scripts => Some(reply),
            _ => None,
        };
        let said = rehearsal.said.lock().get(call.key).cloned();
        let likely = said.or(scripted).or_else(|| self.route(request));
        let habit = rehearsal.habits.completion_tokens(&provider.connection().model, request);
        let written = habit.or(likely.as_ref().map(|reply| estimate_tokens(&reply.text) as f64));
        if written.is_none() && request.purpose == Purpose::Reply {
            foreseen.cautions.push(msg!(
                "实际费用会更高：模型还没有回答过，所以回复的 token 没有计入",
                "It will cost more: no model has answered yet, so the tokens of the replies are not counted"
            ));
        }
        foreseen.note(rehearsal.habits, provider, request, question, written.unwrap_or_default());
        if likely.is_none() && request.purpose == Purpose::Reply {
            foreseen.unseen_tokens += written.unwrap_or_default();
        }
        guess(likely.map_or(Output::Hole, Output::Model))
    }

    /// A router picks the route that the case expects. Otherwise the cases take its routes in turn.
    fn route(&self, request: &ModelRequest) -> Option<ModelReply> {
        let router =
            self.side.workspace.project().router(&request.name).filter(|_| request.purpose == Purpose::Route)?;
        let routes: Vec<_> = router.routes().map(|(_, name)| name.into_owned()).collect();
        let expected = self.offline.turn.expects.iter().find_map(|expect| expect.route.as_ref());
        let mode = expected.or_else(|| routes.get(self.rehearsal.place.checked_rem(routes.len())?))?;
        Some(ModelReply::of(json!({ "mode": mode }).to_string()))
    }

    fn endpoint_answer(&self, offline: Answer) -> Answer {
        let (mut foreseen, is_missing) = (self.foreseen.lock(), matches!(offline.output, Output::Missing(_)));
        foreseen.endpoint_calls += u32::from(is_missing || self.side.options.prefer_live);
        if !is_missing {
            return offline;
        }
        foreseen.cautions.push(msg!(
            "实际的 token 会更多：没有模拟数据的接口，其响应没有计入",
            "There will be more tokens: the responses of endpoints that have no stand-in are not counted"
        ));
        guess(Output::Hole)
    }
}

#[async_trait]
impl World for NotingWorld<'_> {
    fn now(&self) -> ZonedDateTime {
        self.offline.now()
    }

    fn uuid(&self) -> Uuid {
        self.offline.uuid()
    }

    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let (offline, live) = (self.offline.perform(call, host).await, &self.side.options);
        match (call.effect, &live.provider) {
            (Effect::Model(request), Some(provider)) => self.model_answer(call, request, provider, offline),
            _ if Permit::of(call).is_some_and(|permit| live.trust.allows(&permit)) => self.endpoint_answer(offline),
            _ => offline,
        }
    }
}

impl Foreseen {
    fn note(&mut self, habits: &Habits, provider: &Provider, request: &ModelRequest, question: Question, written: f64) {
        let connection = provider.connection();
        let has_history = matches!(request.purpose, Purpose::Reply | Purpose::Judge);
        let unseen = if has_history { self.unseen_tokens } else { 0.0 };
        let is_judge = request.purpose == Purpose::Judge;
        let judged = self.calls.iter().rfind(|call| is_judge && !call.is_judge);
        self.calls.push(ModelCall {
            questions: (judged.map(|call| call.questions.1), question),
            is_judge,
            prompt_tokens: prompt_tokens(request) as f64 * habits.token_ratio(&connection.model) + unseen,
            completion_tokens: written,
            prices: connection.prices,
        });
    }
}

/// Whether a turn ended before its step's request, and its case does not expect that.
fn ended_early(turn: &CaseTurn, outcome: &Outcome) -> bool {
    let is_expected = turn.expects.iter().any(|expect| expect.asks == Some(true) || expect.error.is_some());
    (outcome.is_question || outcome.error.is_some()) && !is_expected
}

impl<'a> Rehearsal<'a> {
    pub fn new(plan: &'a Plan, case: &'a Case, place: usize, habits: &'a Habits) -> Self {
        Self { plan, case, place, habits, said: Mutex::default() }
    }

    /// A reply that was scripted for another message may end a turn at its gate, where a model would go on to the
    /// requests that cost the most. So such a turn is played again without scripted replies.
    pub async fn play(&self, side: &Side, paid: &PaidAnswers<'_>, repeat: u32) -> Result<Foreseen, Fault> {
        let (case, mut offline) = (self.case, side.offline());
        // A prompt may name the model, and must be the one that was paid for.
        let connection = side.options.provider.as_ref().map(Provider::connection);
        offline.options.recorded_model = connection.map(|to| (to.preset.clone(), to.model.clone()));
        let mut follows_scripts = vec![true; case.turns.len()];
        'again: loop {
            let (stage, asking, foreseen) = (offline.stage(case)?, paid.asking(repeat), Mutex::<Foreseen>::default());
            let mut run = Run::new(&side.workspace, Some(&case.request_id))?;
            for (index, turn) in case.turns.iter().enumerate() {
                let stand_ins = side.layers(case);
                let world = NotingWorld {
                    rehearsal: self,
                    offline: CaseWorld { stage: &stage, turn, stand_ins, sharing: None, asking: None },
                    side,
                    asking: &asking,
                    foreseen: &foreseen,
                    follows_scripts: follows_scripts[index],
                };
                let input = side.input(&turn.input);
                let outcome = &run.play(&stage, &world, input, &mut Unwatched, std::future::pending()).await?.outcome;
                if !ended_early(turn, outcome) || foreseen.lock().calls.is_empty() {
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
                    foreseen.lock().cautions.push(caution.because(&fault.message));
                }
            }
            let mut foreseen = foreseen.into_inner();
            self.note_verdicts(&run, &asking, &mut foreseen);
            return Ok(foreseen);
        }
    }

    fn note_verdicts(&self, run: &Run, asking: &Asking<'_>, foreseen: &mut Foreseen) {
        let Some(provider) = &self.plan.judge else { return };
        // A reply that is only a guess may be the very text that another column's verdict was about.
        let is_reply_known = foreseen.calls.is_empty();
        for (turn, criterion) in self.plan.criteria_of(self.case) {
            let asked = judge::Question::of(criterion, &run.turns[..turn], self.case.reference.as_deref());
            let request = asked.map_or_else(|_| judge::blank_request(criterion), |asked| asked.request);
            let question = asking.question(provider, &request, &Secrets::default());
            if is_reply_known && asking.peek(&question).is_some() {
                foreseen.kept_answers += 1;
                continue;
            }
            let written = self.habits.completion_tokens(&provider.connection().model, &request);
            foreseen.note(self.habits, provider, &request, question, written.unwrap_or(VERDICT_TOKENS));
        }
    }
}
