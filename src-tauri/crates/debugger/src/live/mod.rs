//! The live prompt: what the step under the cursor would send. It calls nothing, and its writes are thrown away.

mod caveats;

pub use caveats::{Caveat, CaveatKind};

use crate::change::descendants;
use crate::view::{FindingView, RequestView, Viewer};
use async_trait::async_trait;
use indexmap::IndexMap;
use mode_engine::{Chat, Control, Detail, Event, Purpose, STOPPED, Sink, TurnInput, TurnRecord, Unwatched};
use mode_extract::TagTree;
use mode_syntax::{Attr, Element, Fault, Loc, Mode, Msg, Prompt, Step, Tag, fault, msg, same_name};
use mode_workspace::replay::{BORROWED, Policy, Replay};
use mode_workspace::{Run, Stage, StageOptions, Workspace};
use serde::Serialize;
use ts_rs::TS;

#[derive(Default)]
pub struct LiveQuery<'q> {
    /// A file, and the cursor's byte offset in it.
    pub cursor: Option<(&'q str, usize)>,
    /// The mode that Send goes to, which is shown unless the cursor is in another, or in a file of others.
    pub mode: Option<&'q str>,
    /// If empty, the run's own is taken, or else the mode's first example card, or else `label`.
    pub message: &'q str,
    pub params: IndexMap<String, String>,
    /// The step that the request names.
    pub step: Option<&'q str>,
    /// Send would ask a connected model, where a scripted reply answers here.
    pub asks_model: bool,
    /// Send would ask a connected database, where the sample data answers here.
    pub asks_database: bool,
    /// The turn after the run's last, or a second one. Otherwise a chat's first.
    pub is_later_turn: bool,
    /// The current chat. A later turn goes on from it as it is; a first turn borrows what the model said in it.
    pub run: Option<&'q Run>,
    /// Stands for the user's message when there is none.
    pub label: &'q str,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LivePrompt {
    pub mode: String,
    pub step: Option<String>,
    /// All that the step sends, in order.
    pub requests: Vec<RequestView>,
    /// The one that the cursor is about.
    pub shown: usize,
    /// Why the step's own request is not among them.
    pub obstacle: Option<Msg>,
    pub findings: Vec<FindingView>,
    /// With none, the request that is shown is the one that Send sends, but for the clock and fresh ids.
    pub caveats: Vec<Caveat>,
}

struct Target {
    /// A mode or a router.
    mode: String,
    step: Option<String>,
    /// A tool check that the cursor is in.
    check: Option<Loc>,
}

fn names(step: Step<'_>, declared: Element<'_>) -> bool {
    let refers = |element: Element<'_>| {
        let kinds = [Attr::SqlRef, Attr::Api, Attr::Action];
        kinds.into_iter().filter_map(|kind| element.value(kind)).any(|name| same_name(&name, &declared.name()))
    };
    step.prompts()
        .any(|prompt| refers(*prompt) || (prompt.is_tool_check() && matches!(declared.tag(), Tag::Api | Tag::Tool)))
}

fn target(workspace: &Workspace, query: &LiveQuery<'_>) -> Result<Target, Fault> {
    let project = workspace.project();
    let file = query.cursor.and_then(|(name, _)| project.file(name));
    let at = file.zip(query.cursor).and_then(|(file, (_, offset))| file.document.element_at(offset));
    let around = |tags: &[Tag]| {
        at.into_iter().chain(at.into_iter().flat_map(Element::ancestors)).find(|e| tags.contains(&e.tag()))
    };
    // A file that was just opened has the cursor at its top, and what is beside it should still be its own.
    let is_entry = |element: &Element<'_>| matches!(element.tag(), Tag::Mode | Tag::RouterMode);
    let entries = || file.into_iter().flat_map(|file| file.document.elements()).filter(is_entry);
    let is_elsewhere = query.mode.is_some_and(|chosen| entries().all(|entry| entry.name() != chosen));
    let entry = around(&[Tag::Mode, Tag::RouterMode]).or_else(|| entries().next().filter(|_| is_elsewhere));
    let name = match (entry, query.mode) {
        (Some(entry), _) => entry.name().into_owned(),
        (None, Some(name)) => name.into(),
        (None, None) => workspace.default_mode()?,
    };
    let mode: Option<Mode<'_>> = project.mode(&name).filter(|_| project.router(&name).is_none());
    let steps = || mode.into_iter().flat_map(Mode::steps).filter(|step| step.has_prompts());
    let declared = around(&[Tag::Sql, Tag::Api, Tag::Tool, Tag::Action]);
    let step = (around(&[Tag::Step]).map(Step).filter(|_| mode.is_some()))
        .or_else(|| declared.and_then(|declared| steps().find(|&step| names(step, declared))))
        .or_else(|| mode?.step(query.step?))
        .or_else(|| steps().find(|step| !step.is_inner()))
        .or_else(|| mode?.steps().next());
    let check = around(&[Tag::Prompt]).filter(|&prompt| Prompt(prompt).is_tool_check());
    let check = file.zip(check).map(|(file, check)| file.loc(check.start_tag()));
    Ok(Target { mode: name, step: step.map(|step| step.name().into()), check })
}

/// The text of a mode's first example card: a message that its author expects.
fn example_card(workspace: &Workspace, mode: &str) -> Option<String> {
    let welcome = workspace.project().mode(mode)?.welcome()?.text().into_string();
    let page = TagTree::parse(&welcome).ok()?;
    page.select(".example-card").ok()?.first().map(|card| card.text()).filter(|text| !text.is_empty())
}

/// Stops the turn at the request that is wanted.
struct Until<'t>(&'t Target);

impl Until<'_> {
    fn is_at(&self, event: &Event) -> bool {
        event.model_request().is_some_and(|request| match &self.0.step {
            Some(step) => request.purpose == Purpose::Reply && request.name == *step,
            None => request.purpose == Purpose::Route,
        })
    }
}

#[async_trait]
impl Sink for Until<'_> {
    async fn begin(&mut self, event: &Event, _: &Chat) -> Control {
        if self.is_at(event) { Control::Stop } else { Control::Go }
    }
}

/// Plays turns on today's text, with the answers of an earlier run.
struct DryRun<'r> {
    workspace: &'r Workspace,
    options: StageOptions,
    recorded: &'r [TurnRecord],
}

impl DryRun<'_> {
    async fn play(&self, run: &mut Run, input: TurnInput, policy: Policy, sink: &mut dyn Sink) -> Result<(), Fault> {
        // A request that holds the turn's UUID is then the same as the recorded one.
        let uuid = self.recorded.get(run.turns.len()).and_then(|turn| turn.uuid.parse().ok());
        let stage = Stage::new(self.workspace, StageOptions { uuid, ..self.options.clone() }, run.database.clone())?;
        Replay::new(self.recorded, policy).play(run, &stage, input, sink, std::future::pending()).await.map(drop)
    }
}

/// Of `options`, nothing live is used.
pub async fn live_prompt(
    workspace: &Workspace,
    options: &StageOptions,
    query: LiveQuery<'_>,
) -> Result<LivePrompt, Fault> {
    let preferred = query.cursor.map(|(file, _)| workspace.project().preferring(file));
    let is_reordered = |project: &mode_syntax::Project| {
        project.files.first().map(|f| &f.name) != workspace.project().files.first().map(|f| &f.name)
    };
    let workspace =
        &preferred.filter(is_reordered).map_or_else(|| workspace.clone(), |project| workspace.with_project(project));
    let target = target(workspace, &query)?;
    let is_ours =
        |turn: &TurnRecord| turn.input.mode == target.mode || turn.outcome.mode.as_ref() == Some(&target.mode);
    let source = query.run.filter(|run| !run.id.is_empty() && run.turns.first().is_none_or(is_ours));
    let turns = source.map_or(&[][..], |run| &run.turns);
    // The turn may be played three times below.
    let options = StageOptions { pace: None, query_memo: Some(Default::default()), ..options.offline() };
    let dry_run = DryRun { workspace, options, recorded: turns };
    let mut before = match source {
        Some(run) if query.is_later_turn => run.clone(),
        Some(run) => run.rewound(0),
        None => Run::new(workspace, None)?,
    };

    let recorded = turns.first().filter(|_| !query.is_later_turn);
    let message = [query.message, recorded.map_or("", |turn| &turn.input.message)]
        .into_iter()
        .find(|text| !text.trim().is_empty());
    let example = || example_card(workspace, &target.mode).filter(|_| turns.is_empty());
    let is_chosen = query.mode.is_none_or(|chosen| same_name(chosen, &target.mode));
    let step = query.step.filter(|_| is_chosen).map(String::from);
    let is_sendable = !query.message.trim().is_empty() || step.is_some();
    let message = match is_sendable {
        true => query.message.into(),
        false => message.map(String::from).or_else(example).unwrap_or_else(|| query.label.into()),
    };
    let input = TurnInput { mode: target.mode.clone(), message, params: query.params, step, ..TurnInput::default() };
    if query.is_later_turn && turns.is_empty() {
        dry_run.play(&mut before, input.clone(), Policy::Draft { answers_for_model: false }, &mut Unwatched).await?;
    }

    let mut caveats = Vec::new();
    caveats.extend(query.mode.filter(|_| !is_chosen).map(|chosen| Caveat::other_mode(&target.mode, chosen)));
    if is_chosen && query.is_later_turn == turns.is_empty() {
        caveats.push(Caveat::other_turn(query.is_later_turn));
    }
    // An answer may close the gate, which a hole never does; and a profile may reach a step only when it is named.
    let mut run = before.clone();
    for (answers_for_model, names_step) in [(true, false), (false, false), (false, true)] {
        run.clone_from(&before);
        let step = if names_step { target.step.clone() } else { input.step.clone() };
        let input = TurnInput { step, ..input.clone() };
        dry_run.play(&mut run, input, Policy::Draft { answers_for_model }, &mut Until(&target)).await?;
        if run.events().next_back().is_some_and(|last| Until(&target).is_at(last)) {
            caveats.extend((!answers_for_model).then(|| Caveat::not_reached(names_step)));
            break;
        }
    }

    let mut prompt = present(&run, workspace, target)?;
    let shown = prompt.requests.get(prompt.shown).and_then(|request| run.event(request.event));
    if let Some((request, turn)) = shown.zip(run.turns.last()) {
        let earlier = &turn.events[..turn.events.partition_point(|event| event.id < request.id)];
        prompt.caveats.extend(Caveat::edited(&before, request, workspace));
        prompt.caveats.append(&mut caveats);
        prompt.caveats.extend(Caveat::unanswered(earlier, query.asks_model, query.asks_database));
        prompt.caveats.extend(workspace.settings().profile.is_none().then(Caveat::no_profile));
        prompt.caveats.extend((!is_sendable).then(Caveat::no_message));
    }
    Ok(prompt)
}

fn present(run: &Run, workspace: &Workspace, target: Target) -> Result<LivePrompt, Fault> {
    let turn = run.turns.last().ok_or_else(|| fault!("no-turn", "没有可显示的请求", "There is no request to show"))?;
    let is_frame = |event: &&Event| match (&event.detail, &target.step) {
        (Detail::Step { .. }, Some(step)) => event.name == *step,
        (detail, step) => matches!(detail, Detail::Route { .. }) && step.is_none(),
    };
    let frame = turn.events.iter().rfind(is_frame);
    let events: Vec<&Event> =
        frame.into_iter().chain(frame.into_iter().flat_map(|frame| descendants(run, frame.id))).collect();
    let asking: Vec<&Event> = events.iter().copied().filter(|event| event.model_request().is_some()).collect();
    let is_reached = asking.last().is_some_and(|last| Until(&target).is_at(last));
    let failure = turn.outcome.error.clone().filter(|fault| fault.code != STOPPED).map(|fault| fault.message);
    let silent = || msg!("这个步骤不向模型发送请求。", "This step sends no request to the model.");
    let viewer = Viewer::new(run, workspace);
    let mut findings = viewer.findings(events.iter().copied());
    findings.retain(|finding| finding.code != BORROWED);
    let checked = asking.iter().position(|event| target.check.is_some() && event.loc == target.check);
    Ok(LivePrompt {
        requests: asking.iter().filter_map(|event| viewer.request(event)).collect(),
        shown: checked.unwrap_or(asking.len().saturating_sub(1)),
        obstacle: (!is_reached).then(|| failure.unwrap_or_else(silent)),
        findings,
        caveats: Vec::new(),
        mode: target.mode,
        step: target.step,
    })
}
