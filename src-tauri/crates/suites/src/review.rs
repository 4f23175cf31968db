//! What stands between a chat and a scenario: the turns that cannot be kept, and the faults to ask about.

use crate::outcome::excerpt;
use crate::trace;
use indexmap::IndexMap;
use mode_engine::{Answerer, Output, STOPPED, TurnRecord};
use mode_extract::{CheckResult, CheckStatus, TagTree};
use mode_syntax::{Msg, msg};
use mode_workspace::{Run, Workspace};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use ts_rs::TS;

const QUOTED_CHARACTERS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ChatFlawKind")]
pub enum FlawKind {
    Finding,
    RepeatedCall,
    FailedCheck,
    FailedTurn,
}

/// What a scenario makes of a flaw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "FlawHandling")]
pub enum Handling {
    /// It passes with the flaw and without it. A failed turn is left out.
    #[default]
    Allow,
    /// It fails until the flaw is mended.
    Forbid,
    /// It fails once the flaw is gone.
    Expect,
}

/// By a flaw's id. A flaw that is not named is allowed.
#[derive(Clone, Debug, Default)]
pub struct Handlings(pub HashMap<String, Handling>);

impl Handlings {
    pub(crate) fn of(&self, kind: FlawKind, name: &str) -> Handling {
        self.0.get(&id_of(kind, name)).copied().unwrap_or_default()
    }
}

fn id_of(kind: FlawKind, name: &str) -> String {
    let kind = match kind {
        FlawKind::Finding => "finding",
        FlawKind::RepeatedCall => "repeat",
        FlawKind::FailedCheck => "check",
        FlawKind::FailedTurn => "turn",
    };
    format!("{kind}:{name}")
}

/// Something that went wrong in a chat, however often.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ChatFlaw")]
pub struct Flaw {
    pub id: String,
    pub kind: FlawKind,
    /// Where it occurs, from 1.
    pub turns: Vec<u32>,
    /// As it reads where it first occurs.
    pub message: Msg,
    pub choices: Vec<Handling>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LeftOutTurn {
    /// From 1.
    pub turn: u32,
    pub message: String,
    pub reason: Msg,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ChatReview")]
pub struct Review {
    /// How many turns are saved, from the first on.
    pub kept: u32,
    pub left_out: Vec<LeftOutTurn>,
    pub flaws: Vec<Flaw>,
    /// For each turn that is saved and did not fail, the sets of checks that its reply passes or fails.
    #[serde(skip)]
    pub(crate) checks: Vec<Vec<Verdict>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub name: String,
    pub failure: Option<Msg>,
}

impl Review {
    pub fn of(workspace: &Workspace, run: &Run, handlings: &Handlings) -> Self {
        let mut review = Self::default();
        let mut flaws = Flaws::default();
        // A run keeps its saved parameters only as they are at its end.
        let mut so_far = Run::default();
        let mut broken_at = None;
        for (number, turn) in (1..).zip(&run.turns) {
            if let Some(broken) = broken_at {
                review.leave_out(number, turn, msg!("它依赖第 {broken} 轮", "It builds on turn {broken}"));
                continue;
            }
            if let Some(reason) = why_unrepeatable(turn) {
                review.leave_out(number, turn, reason);
                broken_at = Some(number);
                continue;
            }
            if let Some(fault) = &turn.outcome.error {
                let (name, failure) =
                    (number.to_string(), msg!("这一轮失败了", "The turn failed").because(&fault.message));
                flaws.add(FlawKind::FailedTurn, &name, number, failure.clone());
                let handling = handlings.of(FlawKind::FailedTurn, &name);
                if handling != Handling::Expect {
                    match handling {
                        Handling::Forbid => review.kept += 1,
                        _ => review.leave_out(number, turn, failure),
                    }
                    broken_at = Some(number);
                    continue;
                }
            }
            so_far.turns.push(turn.clone());
            let verdicts = verdicts(workspace, if number as usize == run.turns.len() { run } else { &so_far });
            flaws.add_turn(number, turn, &verdicts);
            review.checks.push(verdicts);
            review.kept += 1;
        }
        Self { flaws: flaws.0.into_values().collect(), ..review }
    }

    fn leave_out(&mut self, number: u32, turn: &TurnRecord, reason: Msg) {
        let message = excerpt(&turn.input.message, QUOTED_CHARACTERS);
        self.left_out.push(LeftOutTurn { turn: number, message, reason });
    }
}

/// No stand-in can make a turn end in these ways again.
fn why_unrepeatable(turn: &TurnRecord) -> Option<Msg> {
    if turn.outcome.error.as_ref().is_some_and(|fault| fault.code == STOPPED) {
        return Some(msg!("它被停止了", "It was stopped"));
    }
    if turn.events.first().is_none_or(|event| event.elapsed_ms.is_none()) {
        return Some(msg!("它还没有结束", "It has not ended"));
    }
    if let Some((_, message)) = trace::outside_failure(turn) {
        return Some(msg!("一次真实调用失败了", "A live call failed").because(&message));
    }
    turn.events.iter().find_map(|event| {
        let answer = event.effect()?.2.filter(|answer| matches!(answer.by, Answerer::Typed | Answerer::Recording))?;
        let fault = match &answer.output {
            Output::Failed(fault) => fault,
            Output::Model(reply) => reply.failure.as_ref()?,
            _ => return None,
        };
        Some(msg!("模拟数据无法重现这个故障", "No stand-in can repeat this failure").because(&fault.message))
    })
}

/// Of the sets of checks that fit the run's last reply: those that it passes, and the best fit if it fails that.
fn verdicts(workspace: &Workspace, run: &Run) -> Vec<Verdict> {
    let reply = run.turns.last().and_then(|turn| turn.outcome.reply.as_deref());
    let Some(Ok(tree)) = reply.map(TagTree::parse) else { return Vec::new() };
    let sets = &workspace.settings().checks;
    let best_fit = sets.values().map(|checks| checks.fit(&tree)).max().unwrap_or(0);
    if best_fit == 0 {
        return Vec::new();
    }
    let (evidence, _) = run.evidence();
    let mut verdicts = Vec::new();
    for (name, checks) in sets {
        let Ok(results) = checks.run(&tree, &evidence) else { continue };
        let failure = results.iter().find_map(failure_of);
        let passes = results.iter().all(|result| result.status == CheckStatus::Passed);
        if passes || (failure.is_some() && checks.fit(&tree) == best_fit) {
            verdicts.push(Verdict { name: name.clone(), failure });
        }
    }
    verdicts
}

fn failure_of(result: &CheckResult) -> Option<Msg> {
    let mark = result.marks.iter().find(|mark| mark.status == CheckStatus::Failed)?;
    Some(result.title.because(&mark.message))
}

#[derive(Default)]
struct Flaws(IndexMap<String, Flaw>);

impl Flaws {
    fn add_turn(&mut self, number: u32, turn: &TurnRecord, verdicts: &[Verdict]) {
        for (_, finding) in trace::findings(turn) {
            self.add(FlawKind::Finding, &finding.code, number, finding.message.clone());
        }
        for event in trace::repeated_calls(turn) {
            let tool = &event.name;
            let message =
                msg!("{tool} 用相同的参数被调用了不止一次。", "{tool} was called again with the same arguments.");
            self.add(FlawKind::RepeatedCall, tool, number, message);
        }
        for Verdict { name, failure } in verdicts {
            if let Some(failure) = failure {
                let heading = msg!("回复没有通过检查 {name}", "The reply fails the checks {name}");
                self.add(FlawKind::FailedCheck, name, number, heading.because(failure));
            }
        }
    }

    fn add(&mut self, kind: FlawKind, name: &str, turn: u32, message: Msg) {
        let choices = match kind {
            FlawKind::FailedCheck => vec![Handling::Allow, Handling::Forbid],
            _ => vec![Handling::Allow, Handling::Forbid, Handling::Expect],
        };
        let id = id_of(kind, name);
        let flaw = self.0.entry(id.clone()).or_insert(Flaw { id, kind, turns: Vec::new(), message, choices });
        if flaw.turns.last() != Some(&turn) {
            flaw.turns.push(turn);
        }
    }
}
