//! A case ready to run: what its file gives to all cases is folded in, and its clock and UUIDs are pinned.

use crate::format::{DeploymentSpec, EditSpec, Expect, Scenario, TurnSpec};
use jiff::ZonedDateTime;
use mode_debugger::share::RunFile;
use mode_engine::{Chat, TurnInput, TurnRecord};
use mode_syntax::{Fault, Msg, ProfileId, fault, msg};
use mode_workspace::{Run, Workspace, parse_time};
use mode_world::stand_ins::StandIns;
use std::sync::Arc;
use uuid::Uuid;

const DEFAULT_NOW: &str = "2026-01-01T09:00:00+08:00";
const DEFAULT_REQUEST_ID: &str = "00000000-0000-4000-8000-000000000000";
/// With the turn's number added.
const DEFAULT_UUID: u128 = 0x4000_8000_0000_0000_0000;

pub struct Case {
    /// Its file within `scenarios/`, then `#` and its name if the file has several.
    pub id: String,
    pub file: Arc<str>,
    pub line: u32,
    pub description: Option<String>,
    pub tags: Vec<String>,
    /// The file that has it, or that names its `file` in `cases_from`.
    pub(crate) suite: Arc<str>,
    pub(crate) profile: Option<ProfileId>,
    pub(crate) request_id: String,
    pub(crate) pass_rate: Option<f64>,
    pub(crate) reference: Option<String>,
    pub(crate) recording: Option<Arc<[TurnRecord]>>,
    pub(crate) turns: Vec<CaseTurn>,
    /// Its own stand-ins, then its file's.
    pub(crate) stand_ins: [Arc<StandIns>; 2],
    /// What its file has left out.
    pub(crate) notices: Arc<[Msg]>,
}

pub(crate) struct CaseTurn {
    pub input: TurnInput,
    pub now: ZonedDateTime,
    pub uuid: Uuid,
    pub deployment: Option<Arc<DeploymentSpec>>,
    pub edits: Vec<EditSpec>,
    pub expects: Vec<Arc<Expect>>,
}

/// What a file gives to each of its cases.
pub(crate) struct Common {
    file: Arc<str>,
    top: Scenario,
    now: Option<ZonedDateTime>,
    default_now: ZonedDateTime,
    expect: Option<Arc<Expect>>,
    stand_ins: Arc<StandIns>,
    none: Arc<StandIns>,
    notices: Arc<[Msg]>,
}

pub(crate) fn at_line(file: &str, line: u32) -> Msg {
    msg!("{file} 第 {line} 行", "{file}, line {line}")
}

impl Common {
    pub fn of(file: &str, mut top: Scenario, notices: Vec<Msg>) -> Result<Self, Fault> {
        check_one_way_to_speak(&top)?;
        Ok(Self {
            file: file.into(),
            now: top.now.as_ref().map(|now| parse_time(&now.0)).transpose()?,
            default_now: parse_time(DEFAULT_NOW)?,
            expect: top.expect.take().map(Arc::from),
            stand_ins: Arc::new(top.take_stand_ins()),
            none: Arc::default(),
            notices: notices.into(),
            top,
        })
    }

    pub fn expect(&self) -> Option<&Expect> {
        self.expect.as_deref()
    }

    pub fn case(
        &self,
        workspace: &Workspace,
        id: String,
        (file, line): (Arc<str>, u32),
        mut own: Scenario,
    ) -> Result<Case, Fault> {
        let top = &self.top;
        if !own.cases.is_empty() || !own.cases_from.is_empty() || !own.columns.is_empty() {
            return Err(fault!("bad-case", "用例里不能再有用例", "A case cannot have cases of its own"));
        }
        let recorded = own.recording.as_ref().or(top.recording.as_ref());
        let recorded = recorded.map(|name| read_recording(workspace, name)).transpose()?;
        let pass_rate = own.pass_rate.or(top.pass_rate);
        pass_rate.map(check_pass_rate).transpose()?;
        let request_id = (own.request_id.clone().or(top.request_id.clone()))
            .or(recorded.as_ref().map(|run| run.chat.request_id.clone()))
            .unwrap_or(DEFAULT_REQUEST_ID.into());
        Chat::new(&request_id)?;
        let recording = recorded.map(|run| Arc::<[TurnRecord]>::from(run.turns));
        let stand_ins = Some(own.take_stand_ins()).filter(|own| !own.is_empty());
        Ok(Case {
            turns: self.turns(&mut own, recording.as_deref().unwrap_or_default())?,
            tags: top.tags.iter().cloned().chain(own.tags).collect(),
            description: own.description,
            suite: self.file.clone(),
            profile: own.profile.or(top.profile),
            reference: own.reference.or(top.reference.clone()),
            stand_ins: [stand_ins.map_or_else(|| self.none.clone(), Arc::new), self.stand_ins.clone()],
            notices: self.notices.clone(),
            id,
            file,
            line,
            request_id,
            pass_rate,
            recording,
        })
    }

    /// The file's own turns come first, so that every case can begin with the same conversation.
    fn turns(&self, own: &mut Scenario, recorded: &[TurnRecord]) -> Result<Vec<CaseTurn>, Fault> {
        let top = &self.top;
        check_one_way_to_speak(own)?;
        let mut specs: Vec<_> = top.turns.iter().cloned().chain(own.turns.drain(..)).collect();
        let message = own.message.take().or_else(|| top.message.clone().filter(|_| specs.is_empty()));
        specs.extend(message.map(TurnSpec::of));
        if specs.is_empty() {
            specs.extend(recorded.iter().map(|turn| TurnSpec::of(crate::Scalar(turn.input.message.clone()))));
        }
        let mut now = own.now.as_ref().map(|now| parse_time(&now.0)).transpose()?.or(self.now.clone());
        let mut turns = Vec::with_capacity(specs.len());
        let mut deployment = None;
        for (index, spec) in specs.into_iter().enumerate() {
            let past = recorded.get(index);
            now = spec.now.map(|now| parse_time(&now.0)).transpose()?.or(now);
            deployment = spec.deployment.map(Arc::new).or(deployment);
            let mut input = past.map(|turn| turn.input.clone()).unwrap_or_default();
            input.message = spec.message.0;
            input.mode = spec.mode.or(own.mode.clone()).or(top.mode.clone()).unwrap_or(input.mode);
            input.step = spec.step.or(own.step.clone()).or(top.step.clone()).or(input.step);
            input.params.extend(top.params.clone().into_iter().chain(own.params.clone()).chain(spec.params));
            let uuid = spec.uuid.as_ref().or(own.uuid.as_ref()).or(top.uuid.as_ref()).or(past.map(|turn| &turn.uuid));
            turns.push(CaseTurn {
                now: match (&now, past) {
                    (Some(now), _) => now.clone(),
                    (None, Some(turn)) => parse_time(&turn.now)?,
                    (None, None) => self.default_now.clone(),
                },
                uuid: uuid.map_or(Ok(Uuid::from_u128(DEFAULT_UUID + index as u128 + 1)), |text| parse_uuid(text))?,
                deployment: deployment.clone(),
                edits: spec.edits,
                expects: spec.expect.map(Arc::from).into_iter().collect(),
                input,
            });
        }
        let last = turns.last_mut().ok_or_else(|| fault!("bad-case", "用例没有消息", "The case has no message"))?;
        last.expects.extend(own.expect.take().map(Arc::from).into_iter().chain(self.expect.clone()));
        Ok(turns)
    }
}

fn check_one_way_to_speak(scenario: &Scenario) -> Result<(), Fault> {
    if scenario.message.is_some() && !scenario.turns.is_empty() {
        return Err(fault!("bad-case", "message 与 turns 只能二选一", "Give either message or turns, not both"));
    }
    Ok(())
}

fn read_recording(workspace: &Workspace, file: &str) -> Result<Run, Fault> {
    let recorded = RunFile::parse(&workspace.files().read(file)?).map_err(|fault| fault.within(Msg::verbatim(file)))?;
    Ok(recorded.into_run(workspace))
}

fn parse_uuid(text: &str) -> Result<Uuid, Fault> {
    text.parse().map_err(|_| fault!("bad-case", "“{text}”不是 UUID", "\"{text}\" is not a UUID"))
}

pub(crate) fn check_pass_rate(rate: f64) -> Result<(), Fault> {
    match rate > 0.0 && rate <= 1.0 {
        true => Ok(()),
        false => Err(fault!(
            "bad-pass-rate",
            "通过率应大于 0 且不超过 1，而不是 {rate}",
            "A pass rate is above 0 and at most 1, not {rate}"
        )),
    }
}

impl Case {
    /// The user's last message.
    pub fn message(&self) -> &str {
        self.turns.last().map_or("", |turn| &turn.input.message)
    }

    pub fn turn_count(&self) -> usize {
        self.turns.len()
    }

    /// Whether an expectation of its last turn says what the reply must say.
    pub(crate) fn states_an_answer(&self) -> bool {
        self.turns.last().is_some_and(|turn| turn.expects.iter().any(|expect| expect.states_an_answer()))
    }

    /// The files that its expectations name.
    pub(crate) fn snapshots(&self) -> impl Iterator<Item = &str> {
        self.expects().flat_map(Expect::texts).filter_map(|text| text.snapshot.as_deref())
    }

    pub(crate) fn expects(&self) -> impl Iterator<Item = &Expect> {
        self.turns.iter().flat_map(|turn| &turn.expects).map(Arc::as_ref)
    }
}
