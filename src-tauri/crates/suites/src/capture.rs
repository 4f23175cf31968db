//! Turns a chat into a scenario: its turns, what answered them, and what it did as what to expect.

use crate::format::*;
use crate::review::{Flaw, FlawKind, Handling, Handlings, Review, Verdict};
use crate::snapshot::Marks;
use crate::suite::SCENARIOS_FOLDER;
use crate::writing::{names_for, to_toml, write_inside};
use crate::{edits, observed, trace};
use indexmap::IndexSet;
use mode_engine::secrets::Secrets;
use mode_engine::{Answerer, Detail, Effect, Event, TurnRecord};
use mode_extract::TagTree;
use mode_syntax::{Fault, fault};
use mode_workspace::{Run, Workspace};
use mode_world::database::RunDatabase;
use mode_world::stand_ins::{Asked, Scope, StandIns};

/// A longer reply is kept in a snapshot.
const LONGEST_QUOTED: usize = 200;

/// Writes the turns that `Review::of` keeps, with their snapshots, and gives the scenario's file. A chat that is saved
/// twice in the same way has one file.
pub fn save_scenario(workspace: &Workspace, run: &Run, handlings: &Handlings) -> Result<String, Fault> {
    // Between choosing a name and writing it, another save would choose the next.
    static SAVING: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
    let _saving = SAVING.lock();
    let review = Review::of(workspace, run, handlings);
    let Some(first) = run.turns.first().filter(|_| review.kept > 0) else { return Err(nothing_to_save(&review)) };
    let mut names = names_for(&first.input.message);
    loop {
        let name = names.next().unwrap_or_default();
        let files = Capture::files(workspace, run, &review, handlings, &name)?;
        let file = format!("{SCENARIOS_FOLDER}/{name}.toml");
        let path = |file: &str| workspace.root().join(file);
        if files.iter().all(|(file, text)| std::fs::read(path(file)).is_ok_and(|kept| kept == text.as_bytes())) {
            return Ok(file);
        }
        if !path(&file).exists() && !path(&snapshots_folder(&name)).exists() {
            files.iter().try_for_each(|(file, text)| write_inside(workspace, file, text))?;
            return Ok(file);
        }
    }
}

fn nothing_to_save(review: &Review) -> Fault {
    let Some(first) = review.left_out.first() else {
        return fault!("nothing-to-save", "这个对话还没有任何一轮", "This chat has no turn yet");
    };
    let heading =
        fault!("nothing-to-save", "没有保存，因为第 1 轮无法保留", "Nothing was saved, since turn 1 cannot be kept");
    Fault { message: heading.message.because(&first.reason), ..heading }
}

fn snapshots_folder(name: &str) -> String {
    format!("{SCENARIOS_FOLDER}/snapshots/{name}")
}

struct Capture<'c> {
    workspace: &'c Workspace,
    run: &'c Run,
    review: &'c Review,
    handlings: &'c Handlings,
    name: &'c str,
    marks: Marks,
    scenario: Scenario,
    /// Each with its text.
    files: Vec<(String, String)>,
}

impl<'c> Capture<'c> {
    /// The snapshots, and then the scenario.
    fn files(
        workspace: &'c Workspace,
        run: &'c Run,
        review: &'c Review,
        handlings: &'c Handlings,
        name: &'c str,
    ) -> Result<Vec<(String, String)>, Fault> {
        let turns = &run.turns[..review.kept as usize];
        let scenario = Scenario {
            version: Some(VERSION),
            mode: Some(turns[0].input.mode.clone()),
            profile: Some(turns[0].deployment.profile),
            request_id: Some(run.chat.request_id.clone()),
            ..Scenario::default()
        };
        let marks = Marks::of(turns);
        let mut capture = Self { workspace, run, review, handlings, name, marks, scenario, files: Vec::new() };
        for (number, turn) in (1..).zip(turns) {
            capture.add_turn(number, turn)?;
            turn.events.iter().try_for_each(|event| capture.add_stand_in(turn, event))?;
        }
        capture.files.push((format!("{SCENARIOS_FOLDER}/{name}.toml"), to_toml(&capture.scenario)?));
        Ok(capture.files)
    }

    fn add_turn(&mut self, number: u32, turn: &TurnRecord) -> Result<(), Fault> {
        let (index, review) = (number as usize - 1, self.review);
        let settings = self.workspace.settings();
        // The workspace's own parameters stay its own, unless the choice of an environment could change them.
        let is_standing = |name: &String, value: &String| {
            settings.params.get(name) == Some(value)
                && settings.environments.values().all(|environment| !environment.params.contains_key(name))
        };
        let params = turn.input.params.clone().into_iter().filter(|(name, value)| !is_standing(name, value));
        // A turn that is to fail its case until it goes through has no checks: nothing else is known of it.
        let expect = review.checks.get(index).map(|verdicts| self.expect(number, turn, verdicts)).transpose()?;
        let spec = TurnSpec {
            mode: Some(turn.input.mode.clone()).filter(|mode| Some(mode) != self.scenario.mode.as_ref()),
            step: turn.input.step.clone(),
            now: Some(Scalar(turn.now.clone())),
            uuid: Some(turn.uuid.clone()),
            deployment: self.deployment(index),
            params: params.collect(),
            edits: edits::edits_of(turn),
            expect: expect.map(Box::new),
            ..TurnSpec::of(Scalar(turn.input.message.clone()))
        };
        self.scenario.turns.push(spec);
        Ok(())
    }

    /// For the first turn, and for any that differs from the one before.
    fn deployment(&self, index: usize) -> Option<DeploymentSpec> {
        let spec_of = |turn: &TurnRecord| DeploymentSpec {
            profile: Some(turn.deployment.profile).filter(|&profile| Some(profile) != self.scenario.profile),
            host_base: Some(turn.deployment.host_base.clone()),
            provider: Some(turn.deployment.provider.clone()),
            model: Some(turn.deployment.model.clone()),
        };
        let before = self.run.turns[..index].last().map(spec_of);
        Some(spec_of(&self.run.turns[index])).filter(|spec| Some(spec) != before.as_ref())
    }

    /// Sample data and actions stay the workspace's, so that a broken query or rule shows.
    fn add_stand_in(&mut self, turn: &TurnRecord, event: &Event) -> Result<(), Fault> {
        let (Some(asked), Some((_, effect, Some(answer)))) = (Asked::recorded(turn, event), event.effect()) else {
            return Ok(());
        };
        let is_action = matches!(effect, Effect::Action(_)) && answer.by != Answerer::Typed;
        // The scenario will not have the credential with which such a query found its rows.
        let needs_credential = !Secrets::default().lacking_in(effect).is_empty()
            && matches!(&answer.output, mode_engine::Output::Sql(result) if result.changed == 0);
        if is_action || (answer.by == Answerer::SampleData && !needs_credential) {
            return Ok(());
        }
        // A call that failed or was skipped has no answer to keep.
        let Ok(stand_ins) = StandIns::keeping(asked, &answer.output) else { return Ok(()) };
        let has_fault = trace::faulty_placeholders(event).next().is_some();
        for mut kept in stand_ins.kept {
            // `requests` notices an edit to an API, as a change that can be accepted, rather than by failing the turn.
            if matches!(effect, Effect::Http(_)) {
                kept.asked.declaration = None;
                // Mending the placeholder will give it a value.
                if has_fault {
                    kept.scope = Scope::AnyValue;
                }
            }
            self.files.extend(kept.set_apart()?.map(|file| (file.name, file.text)));
            self.scenario.kept.push(kept);
        }
        Ok(())
    }

    fn expect(&mut self, number: u32, turn: &TurnRecord, verdicts: &[Verdict]) -> Result<Expect, Fault> {
        let outcome = &turn.outcome;
        let has = |kind: fn(&Detail) -> bool| turn.events.iter().any(|event| kind(&event.detail));
        let findings = |handling| self.handled(FlawKind::Finding, observed::finding_codes(turn), &[handling]);
        let repeats = |handlings| self.handled(FlawKind::RepeatedCall, observed::repeated_tools(turn), handlings);
        let tools = observed::tools(turn, &repeats(&[Handling::Allow, Handling::Forbid]));
        let mut expect = Expect {
            route: outcome.mode.clone().filter(|_| has(|detail| matches!(detail, Detail::Route { .. }))),
            steps: Some(observed::steps(turn)),
            tools: has(|detail| matches!(detail, Detail::ToolCheck { .. } | Detail::Tool { .. })).then_some(tools),
            allowed_repeats: repeats(&[Handling::Allow]),
            asks: outcome.is_question.then_some(true),
            complete: has(|detail| matches!(detail, Detail::Complete(_))).then_some(outcome.complete_html.is_some()),
            error: outcome.error.as_ref().map(|fault| fault.code.to_string()),
            findings: Some(findings(Handling::Expect)),
            allowed_findings: findings(Handling::Allow),
            requests: observed::requests(turn),
            ..Expect::default()
        };
        for (index, mut prompt) in (1..).zip(observed::prompts(turn)) {
            prompt.expect.text.snapshot = Some(self.add_snapshot(&format!("{number}-{index}"), &prompt.text));
            expect.prompts.push(prompt.expect);
        }
        expect.reply = outcome.reply.as_ref().map(|reply| self.reply(number, reply, verdicts));
        // A run keeps its parameters and its database only as they are at its end.
        if number as usize == self.run.turns.len() {
            expect.params =
                self.run.chat.params.iter().map(|param| (param.name.clone(), param.value.clone())).collect();
            expect.written = self.written()?;
            // A doubled call or a bad reply may have written rows that a mended one will not.
            let writes = |flaw: &Flaw| matches!(flaw.kind, FlawKind::RepeatedCall | FlawKind::FailedCheck);
            if self.review.flaws.iter().any(writes) {
                let some_rows = expect.written.iter_mut().filter(|written| written.number.count != Some(0));
                some_rows.for_each(|written| written.number = Count::default());
            }
        }
        Ok(expect)
    }

    /// Those of these flaws that are to be handled in one of these ways.
    fn handled(&self, kind: FlawKind, names: IndexSet<String>, wanted: &[Handling]) -> Vec<String> {
        names.into_iter().filter(|name| wanted.contains(&self.handlings.of(kind, name))).collect()
    }

    /// Gives the file's name.
    fn add_snapshot(&mut self, name: &str, text: &str) -> String {
        let file = format!("{}/{name}.txt", snapshots_folder(self.name));
        self.files.push((file.clone(), self.marks.snapshot(text)));
        file
    }

    fn reply(&mut self, number: u32, reply: &str, verdicts: &[Verdict]) -> ReplyExpect {
        let is_held = |verdict: &&Verdict| {
            verdict.failure.is_none() || self.handlings.of(FlawKind::FailedCheck, &verdict.name) != Handling::Allow
        };
        let checks = Texts(verdicts.iter().filter(is_held).map(|verdict| verdict.name.clone()).collect());
        let mut expect = ReplyExpect { checks, select: outermost_tags(reply), ..ReplyExpect::default() };
        if verdicts.iter().any(|verdict| verdict.failure.is_some()) {
            // A mended reply will be another text, here and in the history of later turns.
            self.marks.add(reply.trim());
            expect.select.iter_mut().for_each(|tags| tags.number = Count::default());
        } else if reply.chars().count() <= LONGEST_QUOTED {
            expect.text.equals = Some(Scalar(reply.trim().into()));
        } else {
            expect.text.snapshot = Some(self.add_snapshot(&format!("{number}-reply"), reply));
        }
        expect
    }

    fn written(&self) -> Result<Vec<WrittenExpect>, Fault> {
        let Some(writes) = &self.run.database else { return Ok(Vec::new()) };
        let database = RunDatabase::new(self.workspace.sample_data()?, Some(writes.clone()));
        let mut expects = Vec::new();
        for table in &writes.tables {
            let number = Count { count: Some(database.written(&table.name)?.rows.len()), ..Count::default() };
            expects.push(WrittenExpect { table: table.name.clone(), number, rows: Vec::new() });
        }
        Ok(expects)
    }
}

/// How many there are of each.
fn outermost_tags(reply: &str) -> Vec<SelectExpect> {
    let Ok(tree) = TagTree::parse(reply) else { return Vec::new() };
    let outermost =
        tree.written().filter(|tag| tag.is_custom() && tag.parent().is_none_or(|parent| !parent.is_custom()));
    let names: IndexSet<_> = outermost.map(|tag| tag.name()).collect();
    let counted = |name: &str| {
        let number = Count { count: Some(tree.select(name).ok()?.len()), ..Count::default() };
        Some(SelectExpect { select: name.into(), number, ..SelectExpect::default() })
    };
    names.into_iter().filter_map(counted).collect()
}
