//! Accepts changes: rewrites what failing cases expect, to what they now do. They are played with nothing live, so
//! that what is written holds wherever they next run.

use crate::batch::Batch;
use crate::case::Case;
use crate::check::{Checker, Patterns, Snapshots};
use crate::discovery::ending;
use crate::format::Expect;
use crate::history;
use crate::outcome::{Attempt, MAX_MISSES, Miss};
use crate::plan::{Plan, Side};
use crate::play::{Pass, Player};
use crate::suite::Suite;
use crate::writing::rewrite;
use mode_syntax::{Fault, Msg, fault, msg};
use mode_workspace::{Store, Workspace, patch_value};
use mode_world::files::read_text;
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use toml_edit::{DocumentMut, Item};
use ts_rs::TS;

/// One `expect` of a case, as it would hold.
pub(crate) struct Revision {
    /// From 0.
    pub turn: usize,
    /// Its place among that turn's expectations.
    pub slot: usize,
    pub expect: Expect,
}

impl Revision {
    /// For those of a turn's expectations that have to change.
    pub fn all_of(checker: &Checker<'_>, turn: usize, expects: &[Arc<Expect>]) -> Vec<Self> {
        let revised = expects.iter().enumerate().map(|(slot, old)| Self { turn, slot, expect: checker.revised(old) });
        revised.filter(|revision| revision.expect != *expects[revision.slot]).collect()
    }
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Acceptance {
    /// The ids of the cases that had a change to accept.
    pub accepted: Vec<String>,
    /// What was not accepted, and why.
    pub notices: Vec<Msg>,
}

impl Plan {
    /// Accepts the changes of every case. Given the batch that the user looked at, only the changes that it shows.
    pub async fn accept(&self, seen: Option<&Batch>) -> Result<Acceptance, Fault> {
        let side = self.sides[0].offline();
        let seen: Option<HashMap<&str, &[Miss]>> = seen.map(|batch| {
            let telling = batch.cases().map(|case| case.telling());
            telling.map(|attempt| (attempt.case.as_str(), &attempt.misses[..])).collect()
        });
        let by_file = || self.cases.chunk_by(|a, b| a.suite == b.suite);
        for cases in by_file() {
            refuse_unsaved(&side.workspace, &cases[0].suite)?;
        }
        let mut accepting =
            Accepting { plan: self, side, seen, patterns: Patterns::default(), done: Acceptance::default() };
        for cases in by_file() {
            accepting.file(cases).await?;
        }
        Ok(accepting.done)
    }
}

fn refuse_unsaved(workspace: &Workspace, file: &str) -> Result<(), Fault> {
    if ending(file) != "toml" || *workspace.files().read(file)? == read_text(&workspace.files().path(file)?)?.text {
        return Ok(());
    }
    Err(fault!(
        "unsaved-scenario",
        "没有接受任何改动：{file} 有未保存的修改，请先保存",
        "Nothing was accepted: {file} has unsaved edits. Save it first"
    ))
}

struct Accepting<'a> {
    plan: &'a Plan,
    side: Side,
    seen: Option<HashMap<&'a str, &'a [Miss]>>,
    patterns: Patterns,
    done: Acceptance,
}

impl Accepting<'_> {
    /// All of these cases belong to one file.
    async fn file(&mut self, cases: &[Arc<Case>]) -> Result<(), Fault> {
        let mut revised = Vec::new();
        for case in cases {
            let revisions = self.case(case).await;
            if !revisions.is_empty() {
                revised.push((case, revisions));
            }
        }
        if revised.is_empty() {
            return Ok(());
        }
        let (workspace, file) = (&self.side.workspace, &*cases[0].suite);
        let text = workspace.files().read(file)?;
        let mut document = text.parse::<DocumentMut>().ok().filter(|_| ending(file) == "toml");
        let all = Suite::read(workspace, file)?.cases;
        let indexes: HashMap<&str, usize> = all.iter().enumerate().map(|(index, case)| (&*case.id, index)).collect();
        for (case, revisions) in revised {
            let index = indexes.get(&*case.id).copied().filter(|_| case.file == case.suite);
            for revision in revisions {
                let place =
                    document.as_mut().zip(index).and_then(|(file, index)| place_of(file, index, case, &revision));
                match place {
                    Some(place) => {
                        patch_value(place, &*case.turns[revision.turn].expects[revision.slot], &revision.expect)?
                    }
                    None => self.done.notices.push(not_its_own(case)),
                }
            }
        }
        match document.map(|document| document.to_string()).filter(|edited| *edited != *text) {
            Some(edited) => rewrite(workspace, file, edited),
            None => Ok(()),
        }
    }

    /// Rewrites its snapshots, and gives the expectations that are to change.
    async fn case(&mut self, case: &Case) -> Vec<Revision> {
        let player =
            Player { plan: self.plan, patterns: &self.patterns, side: &self.side, case, shared: None, asking: None };
        let misses = player.rehearse(&mut Pass::with(Snapshots::Compare)).await;
        if !misses.iter().any(|miss| miss.acceptable) {
            return Vec::new();
        }
        let id = &case.id;
        if let Some(seen) = &self.seen
            && !is_as_seen(&misses, seen.get(&**id).copied().unwrap_or_default())
        {
            self.done.notices.push(msg!(
                "{id} 的改动没有被接受：它现在的结果与刚才显示的不同，请再看一遍",
                "The changes of {id} were not accepted: it now fails in another way than was shown. Look at it again"
            ));
            return Vec::new();
        }
        let mut pass = Pass { revisions: Some(Vec::new()), ..Pass::with(Snapshots::Update) };
        player.rehearse(&mut pass).await;
        self.done.accepted.push(id.clone());
        pass.revisions.unwrap_or_default()
    }
}

fn is_as_seen(now: &[Miss], seen: &[Miss]) -> bool {
    let changes = |misses: &[Miss]| -> Vec<_> {
        let acceptable = misses.iter().filter(|miss| miss.acceptable);
        acceptable.map(|miss| (miss.turn, miss.message.en.clone(), miss.difference.clone())).collect()
    };
    // An attempt keeps only its first misses.
    let seen = changes(seen);
    changes(now).starts_with(&seen) && (now.len() > MAX_MISSES || changes(now).len() == seen.len())
}

fn not_its_own(case: &Case) -> Msg {
    let (id, file) = (&case.id, &case.file);
    msg!(
        "{id} 有一处改动没有被接受：这个期望写在表格里，或为多个用例共用。请直接修改 {file}",
        "A change of {id} was not accepted: that expectation is in a sheet, or is shared with other cases. Edit {file}"
    )
}

/// Where an expectation is written, if it is this case's alone. `index` is the case's place in the file.
fn place_of<'d>(document: &'d mut DocumentMut, index: usize, case: &Case, at: &Revision) -> Option<&'d mut Item> {
    let root = document.as_item_mut();
    let is_set = root.get("cases").is_some_and(|cases| cases.get(0).is_some());
    let shared_turns = match root.get("turns").filter(|_| is_set) {
        Some(turns) => (0..).take_while(|&turn| turns.get(turn).is_some()).count(),
        None => 0,
    };
    let turn_expects = |holder: &Item, turn: usize| {
        holder.get("turns").and_then(|turns| turns.get(turn)).is_some_and(|turn| turn.get("expect").is_some())
    };
    let follows_shared = at.turn < shared_turns && turn_expects(root, at.turn);
    let own = if is_set { root.get_mut("cases")?.get_mut(index)? } else { root };
    // A turn's own expectations come first, then on the last turn the case's, then the file's.
    let own_turn = at.turn.checked_sub(shared_turns).filter(|&turn| turn_expects(own, turn));
    if let (Some(turn), 0) = (own_turn, at.slot) {
        return own.get_mut("turns")?.get_mut(turn)?.get_mut("expect");
    }
    let is_the_cases = at.turn + 1 == case.turns.len() && at.slot == usize::from(own_turn.is_some() || follows_shared);
    if is_the_cases && own.get("expect").is_some() { own.get_mut("expect") } else { None }
}

impl Batch {
    /// Runs some of its cases again, in their places. So does any other that shares a snapshot with one of them.
    pub async fn run_again(&mut self, plan: &Plan, store: &Store, ids: &HashSet<String>) -> Result<(), Fault> {
        let chosen = plan.cases.iter().filter(|case| ids.contains(&case.id));
        let rewritten: HashSet<&str> = chosen.flat_map(|case| case.snapshots()).collect();
        let is_affected =
            |case: &&Arc<Case>| ids.contains(&case.id) || case.snapshots().any(|file| rewritten.contains(file));
        let affected: HashMap<&str, &Arc<Case>> =
            plan.cases.iter().filter(is_affected).map(|case| (&*case.id, case)).collect();
        let patterns = Patterns::default();
        for attempt in &mut self.attempts {
            let Some(case) = affected.get(&*attempt.case) else { continue };
            let player = Player { plan, patterns: &patterns, side: &plan.sides[0], case, shared: None, asking: None };
            let place = Attempt { order: attempt.order, repeat: attempt.repeat, ..Attempt::default() };
            let played = [player.play(place).await];
            history::forget(store, self.info.id, std::slice::from_ref(attempt))?;
            history::keep(store, self.info.id, &played)?;
            attempt.clone_from(&played[0].0);
        }
        self.info.tally = Some(self.tally());
        history::finish(store, &self.info)
    }
}
