//! What a batch is to run, and on what.

use crate::case::{Case, CaseTurn, check_pass_rate};
use crate::format::{Criterion, DeploymentSpec};
use crate::judge::reads_reference;
use crate::world::Layers;
use indexmap::IndexMap;
use mode_engine::{Deployment, TurnInput};
use mode_syntax::{Fault, Msg, fault, msg};
use mode_workspace::trust::Trust;
use mode_workspace::{Run, Stage, StageOptions, Workspace};
use mode_world::provider::Provider;
use mode_world::stand_ins::StandIns;
use std::sync::Arc;

pub const DEFAULT_CONCURRENCY: usize = 4;
pub const MAX_CONCURRENCY: usize = 256;
pub const MAX_ATTEMPTS: usize = 1_000_000;

/// What the cases run on. It is one column of the grid, and a test has one.
#[derive(Clone)]
pub struct Side {
    pub label: String,
    /// Identifies the variant of a grid's file that it was made from. A test's side has none.
    pub key: Option<String>,
    pub workspace: Workspace,
    pub options: StageOptions,
    /// In place of the mode that the cases name.
    pub mode: Option<String>,
    /// Laid over the cases' own.
    pub params: IndexMap<String, String>,
}

pub struct Plan {
    pub cases: Vec<Arc<Case>>,
    pub sides: Vec<Side>,
    /// With none, scripted replies judge.
    pub judge: Option<Provider>,
    /// Scored for every case, whatever it expects.
    pub criteria: Vec<Criterion>,
    pub repeat: u32,
    /// For the cases that do not give their own.
    pub pass_rate: f64,
    pub concurrency: usize,
    pub update_snapshots: bool,
    /// The answers that earlier batches paid for are not used.
    pub ask_again: bool,
}

impl Plan {
    /// Each case once, judged by the model that answers it.
    pub fn test(workspace: &Workspace, options: StageOptions, cases: Vec<Arc<Case>>) -> Self {
        let judge = options.provider.clone();
        Self {
            sides: vec![Side::of(workspace, options)],
            criteria: Vec::new(),
            repeat: 1,
            pass_rate: 1.0,
            concurrency: DEFAULT_CONCURRENCY,
            update_snapshots: false,
            ask_again: false,
            cases,
            judge,
        }
    }

    pub fn attempts(&self) -> usize {
        self.cases.len() * self.repeat as usize * self.sides.len()
    }

    pub fn is_comparison(&self) -> bool {
        self.sides.len() > 1 || self.sides[0].key.is_some()
    }

    pub fn has_live_model(&self) -> bool {
        self.judge.is_some() || self.sides.iter().any(|side| side.options.provider.is_some())
    }

    /// What the judge scores in a case, each with the number of its turn.
    pub(crate) fn criteria_of<'a>(&'a self, case: &'a Case) -> Vec<(usize, &'a Criterion)> {
        let mut criteria = Vec::new();
        for (number, turn) in (1..).zip(&case.turns) {
            criteria.extend(turn.expects.iter().flat_map(|expect| &expect.judge).map(|own| (number, own)));
        }
        let last = case.turns.len();
        for shared in &self.criteria {
            if !criteria.iter().any(|&(turn, own)| turn == last && own.metric == shared.metric) {
                criteria.push((last, shared));
            }
        }
        criteria
    }

    /// Whether a case has a reference that no judge is asked to read.
    pub(crate) fn leaves_reference_unread(&self, case: &Case) -> bool {
        case.reference.is_some() && !self.criteria_of(case).iter().any(|(_, criterion)| reads_reference(criterion))
    }

    /// What its files hold that the run makes no use of.
    pub(crate) fn notices(&self) -> Vec<Msg> {
        let mut notices = crate::grid::twins(self);
        for cases in self.cases.chunk_by(|a, b| a.suite == b.suite) {
            notices.extend(cases[0].notices.iter().cloned());
            let unread = cases.iter().filter(|case| case.states_an_answer() && self.leaves_reference_unread(case));
            let (file, count) = (&cases[0].suite, unread.count());
            if count > 0 {
                notices.push(msg!(
                    "{file}：{count} 个用例的参考答案没有用到，因为没有评审；只检查了其他期望",
                    "{file}: in {count} cases the reply is held to its expectations, but no judge compares it with the reference"
                ));
            }
        }
        notices
    }

    pub fn validate(&self) -> Result<(), Fault> {
        check_pass_rate(self.pass_rate)?;
        if !(1..=MAX_CONCURRENCY).contains(&self.concurrency) {
            return Err(fault!(
                "bad-plan",
                "并发数应为 1 到 {MAX_CONCURRENCY}",
                "Concurrency is from 1 to {MAX_CONCURRENCY}"
            ));
        }
        if self.repeat == 0 || self.attempts() > MAX_ATTEMPTS {
            return Err(fault!(
                "bad-plan",
                "每个用例至少运行一次，总共不超过 {MAX_ATTEMPTS} 次",
                "Each case runs at least once, and all together at most {MAX_ATTEMPTS} times"
            ));
        }
        self.sides.iter().try_for_each(|side| Stage::new(&side.workspace, side.options.clone(), None).map(drop))
    }
}

impl Side {
    pub fn of(workspace: &Workspace, options: StageOptions) -> Self {
        let workspace = workspace.clone();
        Self { label: String::new(), key: None, workspace, options, mode: None, params: IndexMap::new() }
    }

    pub(crate) fn layers<'a>(&'a self, case: &'a Case) -> Layers<'a> {
        Layers { own: [&self.options.stand_ins, &case.stand_ins[0], &case.stand_ins[1]], workspace: &self.workspace }
    }

    pub(crate) fn offline(&self) -> Self {
        Self { options: self.options.offline(), ..self.clone() }
    }

    /// Whether a model, an endpoint or a command may be called for real.
    pub fn is_live(&self) -> bool {
        self.options.provider.is_some() || self.may_call_endpoints()
    }

    fn may_call_endpoints(&self) -> bool {
        !matches!(&self.options.trust, Trust::Only(permits) if permits.is_empty())
    }

    /// A real call goes to the host that the user has chosen, never to one that a saved chat names.
    fn pin(&self, options: &mut StageOptions, spec: &DeploymentSpec) {
        options.profile = options.profile.or(spec.profile);
        if !self.may_call_endpoints() && spec.host_base.is_some() {
            options.host_base.clone_from(&spec.host_base);
        }
        if !(self.may_call_endpoints() && options.prefer_live) && (spec.provider.is_some() || spec.model.is_some()) {
            let unnamed = Deployment::default();
            let provider = spec.provider.clone().unwrap_or(unnamed.provider);
            options.recorded_model = Some((provider, spec.model.clone().unwrap_or(unnamed.model)));
        }
    }

    pub(crate) fn stage(&self, case: &Case) -> Result<Stage, Fault> {
        self.stage_from(case, &case.turns[0], &Run::default())
    }

    /// For this turn and those after it that have its deployment. `run` is the chat so far.
    pub(crate) fn stage_from(&self, case: &Case, turn: &CaseTurn, run: &Run) -> Result<Stage, Fault> {
        Stage::new(&self.workspace, self.options_for(case, turn), run.database.clone())
    }

    /// For one turn of a case that a recording answers.
    pub(crate) fn recorded_stage(&self, case: &Case, index: usize, run: &Run) -> Result<Stage, Fault> {
        let turn = &case.turns[index];
        let mut options = StageOptions {
            now: Some(turn.now.clone()),
            uuid: Some(turn.uuid),
            ..self.options_for(case, turn).offline()
        };
        if let Some(recorded) = case.recording.as_deref().and_then(|turns| turns.get(index)) {
            // The requests are the scenario's own, and only the answers are recorded.
            options = StageOptions { is_recorded_request: false, ..options.pinned_to(recorded)? };
        }
        Stage::new(&self.workspace, options, run.database.clone())
    }

    fn options_for(&self, case: &Case, turn: &CaseTurn) -> StageOptions {
        let mut options = self.options.clone();
        if let Some(spec) = &turn.deployment {
            self.pin(&mut options, spec);
        }
        options.profile = options.profile.or(case.profile);
        // Replies are looked up layer by layer, so only the other kinds are put together.
        let has_data = |layer: &&Arc<StandIns>| {
            layer.apis.len() + layer.queries.len() + layer.actions.len() + layer.kept.len() > 0
        };
        let layers = [&self.options.stand_ins, &case.stand_ins[0], &case.stand_ins[1]];
        let joined = layers.into_iter().filter(has_data).cloned().reduce(|first, second| {
            let mut both = Arc::unwrap_or_clone(first);
            both.extend(StandIns {
                replies: Default::default(),
                kept: second.kept.clone(),
                apis: second.apis.clone(),
                queries: second.queries.clone(),
                actions: second.actions.clone(),
            });
            Arc::new(both)
        });
        options.stand_ins = joined.unwrap_or(options.stand_ins);
        options
    }

    pub(crate) fn input(&self, written: &TurnInput) -> TurnInput {
        let mut input = written.clone();
        input.mode = self.mode.clone().unwrap_or(input.mode);
        input.params.extend(self.params.clone());
        input
    }
}
