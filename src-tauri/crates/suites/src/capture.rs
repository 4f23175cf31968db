//! Turns a chat into a scenario: its turns, what answered them, and what it did as what to expect.

use crate::format::*;
use crate::suite::SCENARIOS_FOLDER;
use crate::trace;
use crate::writing::{free_name, to_toml, write_inside};
use indexmap::{IndexMap, IndexSet};
use mode_engine::secrets::Secrets;
use mode_engine::{Answerer, Detail, Effect, Event, Purpose, STOPPED, TurnRecord, argument_text};
use mode_extract::{CheckStatus, TagTree};
use mode_syntax::{Fault, fault};
use mode_workspace::{Run, Workspace};
use mode_world::database::RunDatabase;
use mode_world::stand_ins::{Asked, StandIns};

/// A longer reply is held to its beginning, its tags and its checks.
const LONGEST_QUOTED: usize = 200;

/// Writes the scenario and the snapshots of its prompts, and gives its file's name.
pub fn save_scenario(workspace: &Workspace, run: &Run) -> Result<String, Fault> {
    let is_whole = |turn: &&TurnRecord| {
        turn.events.first().is_some_and(|event| event.elapsed_ms.is_some())
            && turn.outcome.error.as_ref().is_none_or(|fault| fault.code != STOPPED)
            && trace::outside_failure(turn).is_none()
    };
    let turns: Vec<_> = run.turns.iter().take_while(is_whole).collect();
    let first = turns.first().ok_or_else(|| {
        fault!("nothing-to-save", "这个对话还没有完整的一轮", "This chat has no turn yet that ran to its end")
    })?;
    let name = free_name(workspace, SCENARIOS_FOLDER, &first.input.message);
    let mut capture = Capture { workspace, run, name: &name, scenario: Scenario::default(), snapshots: Vec::new() };
    for (number, turn) in (1..).zip(&turns) {
        capture.add_turn(number, turn, first)?;
        turn.events.iter().try_for_each(|event| capture.add_stand_in(turn, event))?;
    }
    let Capture { scenario, snapshots, .. } = capture;
    let scenario = Scenario {
        version: Some(VERSION),
        mode: Some(first.input.mode.clone()),
        profile: Some(first.deployment.profile),
        request_id: Some(run.chat.request_id.clone()),
        ..scenario
    };
    let (file, text) = (format!("{SCENARIOS_FOLDER}/{name}.toml"), to_toml(&scenario)?);
    snapshots.iter().try_for_each(|(file, text)| write_inside(workspace, file, text))?;
    write_inside(workspace, &file, &text)?;
    Ok(file)
}

struct Capture<'c> {
    workspace: &'c Workspace,
    run: &'c Run,
    name: &'c str,
    scenario: Scenario,
    snapshots: Vec<(String, String)>,
}

impl Capture<'_> {
    fn add_turn(&mut self, number: u32, turn: &TurnRecord, first: &TurnRecord) -> Result<(), Fault> {
        let standing = &self.workspace.settings().params;
        let params = turn.input.params.clone().into_iter().filter(|(name, value)| standing.get(name) != Some(value));
        let spec = TurnSpec {
            mode: Some(turn.input.mode.clone()).filter(|mode| *mode != first.input.mode),
            step: turn.input.step.clone(),
            now: Some(Scalar(turn.now.clone())),
            uuid: Some(turn.uuid.clone()),
            params: params.collect(),
            expect: Some(Box::new(self.expect(number, turn)?)),
            ..TurnSpec::of(Scalar(turn.input.message.clone()))
        };
        self.scenario.turns.push(spec);
        Ok(())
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
        for mut kept in stand_ins.kept {
            self.snapshots.extend(kept.set_apart()?.map(|file| (file.name, file.text)));
            self.scenario.kept.push(kept);
        }
        Ok(())
    }

    fn expect(&mut self, number: u32, turn: &TurnRecord) -> Result<Expect, Fault> {
        let outcome = &turn.outcome;
        let has = |kind: fn(&Detail) -> bool| turn.events.iter().any(|event| kind(&event.detail));
        let tools = trace::tools(turn).map(|(event, args)| ToolExpect {
            name: event.name.clone(),
            args: args.iter().map(|(name, value)| (name.clone(), argument_text(value))).collect(),
        });
        let findings =
            turn.findings().filter(|(_, finding)| !finding.hypothetical).map(|(_, finding)| finding.code.clone());
        let mut expect = Expect {
            route: outcome.mode.clone().filter(|_| has(|detail| matches!(detail, Detail::Route { .. }))),
            steps: Some(trace::steps(turn).map(|event| event.name.clone()).collect()),
            tools: has(|detail| matches!(detail, Detail::ToolCheck { .. } | Detail::Tool { .. }))
                .then(|| tools.collect()),
            asks: outcome.is_question.then_some(true),
            complete: has(|detail| matches!(detail, Detail::Complete(_))).then_some(outcome.complete_html.is_some()),
            error: outcome.error.as_ref().map(|fault| fault.code.to_string()),
            findings: Some(findings.collect::<IndexSet<_>>().into_iter().collect()),
            reply: outcome.reply.as_ref().map(|reply| self.reply(number, reply)),
            prompts: self.prompts(number, turn),
            requests: requests(turn),
            ..Expect::default()
        };
        // A run keeps its parameters and its database only as they are at its end.
        if number as usize == self.run.turns.len() {
            expect.params =
                self.run.chat.params.iter().map(|param| (param.name.clone(), param.value.clone())).collect();
            expect.written = self.written()?;
        }
        Ok(expect)
    }

    fn prompts(&mut self, number: u32, turn: &TurnRecord) -> Vec<PromptExpect> {
        let requests = turn.events.iter().filter_map(|event| Some((event.effect()?.0, event.model_request()?)));
        // The wording of the other kinds is the studio's own, and may change with its version.
        let authored = requests.filter(|(_, request)| !matches!(request.purpose, Purpose::Route | Purpose::Params));
        let last: IndexMap<_, _> =
            authored.map(|(key, request)| ((&key.step, request.purpose, &request.name), request)).collect();
        let expect = |(index, ((step, kind, name), request)): (u32, ((&String, Purpose, &String), _))| {
            let file = format!("{SCENARIOS_FOLDER}/snapshots/{}/{number}-{index}.txt", self.name);
            self.snapshots.push((file.clone(), trace::prompt_text(request)));
            let is_own = kind != Purpose::Reply;
            let text = TextExpect { snapshot: Some(file), ..TextExpect::default() };
            PromptExpect {
                step: Some(step.clone()),
                kind: is_own.then_some(kind),
                name: is_own.then(|| name.clone()),
                text,
            }
        };
        (1..).zip(last).map(expect).collect()
    }

    fn reply(&self, number: u32, reply: &str) -> ReplyExpect {
        let mut expect = ReplyExpect::default();
        match reply.chars().count() <= LONGEST_QUOTED {
            true => expect.text.equals = Some(Scalar(reply.trim().into())),
            false => {
                expect.text.contains.0.extend(reply.trim().lines().next().map(|line| line.chars().take(60).collect()))
            }
        }
        let Ok(tree) = TagTree::parse(reply) else { return expect };
        let outermost =
            tree.written().filter(|tag| tag.is_custom() && tag.parent().is_none_or(|parent| !parent.is_custom()));
        let select = |name: &str| {
            let number = Count { count: Some(tree.select(name).ok()?.len()), ..Count::default() };
            Some(SelectExpect { select: name.into(), number, ..SelectExpect::default() })
        };
        expect.select =
            outermost.map(|tag| tag.name()).collect::<IndexSet<_>>().into_iter().filter_map(select).collect();
        if number as usize == self.run.turns.len() && !expect.select.is_empty() {
            let evidence = self.run.evidence().0;
            let passing = self.workspace.settings().checks.iter().filter(|(_, checks)| {
                checks
                    .run(&tree, &evidence)
                    .is_ok_and(|all| all.iter().all(|result| result.status == CheckStatus::Passed))
            });
            expect.checks.0 = passing.map(|(name, _)| name.clone()).collect();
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

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// A stand-in answers whatever the URL and body say, so those are held to what they were. The host may be another.
fn requests(turn: &TurnRecord) -> Vec<RequestExpect> {
    let host_base = turn.deployment.host_base.trim_end_matches('/');
    let mut parts = IndexMap::<&str, Vec<String>>::new();
    for event in &turn.events {
        let Some((_, effect @ Effect::Http(request), _)) = event.effect() else { continue };
        let text = trace::request_text(effect);
        let line = text.lines().next().unwrap_or_default();
        let address = line.split_once(host_base).map_or(line, |(_, rest)| rest).to_owned();
        for part in std::iter::once(address).chain(request.body.clone()).filter(|part| !part.is_empty()) {
            add_once(parts.entry(&event.name).or_default(), part);
        }
    }
    let expect = |(name, parts): (&str, _)| RequestExpect {
        name: name.into(),
        text: TextExpect { contains: Texts(parts), ..TextExpect::default() },
        ..RequestExpect::default()
    };
    parts.into_iter().map(expect).collect()
}
