//! Writes a live run's answers into the workspace, so that its cases run again with no model, key or network.

use crate::batch::Batch;
use crate::case::Case;
use crate::check::Patterns;
use crate::judge;
use crate::outcome::{Attempt, CaseResult};
use crate::plan::{Plan, Side};
use crate::play::Player;
use crate::suite::{SCENARIOS_FOLDER, Suite};
use crate::writing::{to_toml, write_inside};
use indexmap::IndexMap;
use mode_engine::{Answerer, ModelReply, Output};
use mode_syntax::{Fault, Msg, fault, msg};
use mode_workspace::{Run, STAND_INS_FOLDER, Store, Workspace};
use mode_world::stand_ins::{Asked, KeptAnswer, StandIns};
use serde::Serialize;
use serde_json::json;
use std::collections::HashSet;
use ts_rs::TS;

const HEADING: &str = "# The answers of a live run. Keeping the answers of all its cases again replaces this file.\n\n";
const MOST_NAMED: usize = 5;

#[derive(Debug, Default, Serialize, TS)]
pub struct KeptOffline {
    pub files: Vec<String>,
    pub summary: Msg,
    /// The cases that go another way offline, each with the cause.
    pub notices: Vec<Msg>,
}

/// The answers to the cases of one file.
#[derive(Default)]
struct Gathered {
    cases: usize,
    kept: Vec<KeptAnswer>,
}

impl Plan {
    /// Keeps what was answered live in one column of a batch of this plan, and tries each case on that.
    pub async fn keep_answers(&self, batch: &Batch, column: u32, store: &Store) -> Result<KeptOffline, Fault> {
        let side = self.sides.get(column as usize).ok_or_else(nothing_live)?;
        let attempts: Vec<Attempt> = batch.attempts.iter().filter(|attempt| attempt.side == column).cloned().collect();
        let mut by_file = IndexMap::<&str, Gathered>::new();
        let mut played = Vec::new();
        for attempts in attempts.chunk_by(|a, b| a.order == b.order) {
            let attempt = CaseResult { attempts, repeat: batch.info.repeat }.telling();
            let case = self.cases.get(attempt.order as usize).filter(|case| case.id == attempt.case);
            let (case, Some(run)) = (case.ok_or_else(other_cases)?, &attempt.run) else { continue };
            let gathered = by_file.entry(&case.suite).or_default();
            gathered.cases += 1;
            gathered.kept.extend(self.live_answers(case, attempt, &store.run(run)?)?);
            played.push((case, attempt));
        }
        by_file.retain(|_, gathered| !gathered.kept.is_empty());
        if by_file.is_empty() {
            return Err(nothing_live());
        }
        let answers: usize = by_file.values().map(|gathered| gathered.kept.len()).sum();
        let files = by_file.into_iter().map(|(suite, gathered)| write(&side.workspace, suite, gathered));
        let files = files.collect::<Result<Vec<_>, _>>()?;

        // Only a folder with settings has its stand-ins read.
        side.workspace.edit_settings(|_| Ok(()))?;
        let offline = Side::of(&side.workspace.reopen()?, side.options.offline());
        let (plan, patterns) = (&Plan { judge: None, ..self.test_of(offline) }, &Patterns::default());
        let mut notices = Vec::new();
        for (case, live) in played {
            let player = Player { plan, patterns, side: &plan.sides[0], case, shared: None, asking: None };
            let (again, _) = player.play(Attempt::default()).await;
            notices.extend(difference(case, live, &again));
        }
        let (names, differing) = (files.join(", "), notices.len());
        notices.truncate(MOST_NAMED);
        let summary = match differing {
            0 => msg!(
                "已把 {answers} 个回答存入 {names}。这些用例离线运行的结果相同。",
                "{answers} answers were kept in {names}. The cases go the same way offline."
            ),
            _ => msg!(
                "已把 {answers} 个回答存入 {names}，但有 {differing} 个用例离线运行的结果不同。",
                "{answers} answers were kept in {names}, but {differing} cases go another way offline."
            ),
        };
        Ok(KeptOffline { files, summary, notices })
    }

    /// What `modectl test` would run.
    fn test_of(&self, side: Side) -> Self {
        Self { pass_rate: self.pass_rate, ..Self::test(&side.workspace, side.options, Vec::new()) }
    }

    fn live_answers(&self, case: &Case, attempt: &Attempt, run: &Run) -> Result<Vec<KeptAnswer>, Fault> {
        let mut kept = Vec::new();
        for turn in &run.turns {
            for event in &turn.events {
                let answer = event.effect().and_then(|(.., answer)| answer).filter(|it| it.by == Answerer::Live);
                if let Some((asked, answer)) = Asked::recorded(turn, event).zip(answer) {
                    // A call that failed has left its case undecided, and has nothing to keep.
                    kept.extend(KeptAnswer::exactly(asked, &answer.output).ok());
                }
            }
        }
        for ((turn, criterion), score) in self.criteria_of(case).into_iter().zip(&attempt.scores) {
            let Some(value) = score.value.filter(|_| !score.scripted) else { continue };
            let turns = &run.turns[..turn];
            let question = judge::Question::of(criterion, turns, case.reference.as_deref())?;
            let asked = judge::with_call(question.request, turns, &run.secrets, Asked::of)?;
            let verdict = ModelReply::of(json!({"reason": score.reason.en, "score": value}).to_string());
            kept.push(KeptAnswer::exactly(asked, &Output::Model(verdict))?);
        }
        Ok(kept)
    }
}

/// The answers of cases that did not run stay.
fn write(workspace: &Workspace, suite: &str, Gathered { cases, mut kept }: Gathered) -> Result<String, Fault> {
    let name = suite.trim_start_matches(SCENARIOS_FOLDER).trim_start_matches('/').trim_end_matches(".toml");
    let file = format!("{STAND_INS_FOLDER}/live/{name}.toml");
    for answer in &mut kept {
        if let Some(long) = answer.set_apart()? {
            write_inside(workspace, &long.name, &long.text)?;
        }
    }
    let is_partial = cases < Suite::read(workspace, suite)?.cases.len();
    if is_partial && workspace.root().join(&file).exists() {
        let earlier: StandIns = toml::from_str(&workspace.files().read(&file)?)
            .map_err(|error| Fault::new("bad-answer", Msg::verbatim(error)).within(Msg::verbatim(&file)))?;
        kept.extend(earlier.kept.iter().cloned());
    }
    let mut questions = HashSet::new();
    kept.retain(|answer| questions.insert(answer.asked.clone()));
    let text = to_toml(&StandIns { kept: kept.into(), ..StandIns::default() })?;
    write_inside(workspace, &file, &format!("{HEADING}{text}"))?;
    Ok(file)
}

fn difference(case: &Case, live: &Attempt, offline: &Attempt) -> Option<Msg> {
    let is_same_reply = live.length == offline.length;
    let cause = match offline.misses.first().or(live.misses.first()) {
        _ if is_same_reply && live.status == offline.status => return None,
        Some(miss) => miss.message.clone(),
        None => msg!("它自己的模拟回复先回答", "A scripted reply of its own answers first"),
    };
    Some(Msg::verbatim(&case.id).because(&cause))
}

fn nothing_live() -> Fault {
    fault!(
        "nothing-live",
        "没有保存任何回答：这次运行没有真实调用。请先用真实模型运行",
        "No answer was kept, since this run made no live call. Run it with a real model first"
    )
}

fn other_cases() -> Fault {
    fault!(
        "not-repeatable",
        "没有保存任何回答：用例在那次运行之后变了。请重新运行，已付费的回答不会再次付费",
        "No answer was kept, since the cases have changed since that run. Run it anew: no answer is paid for twice"
    )
}
