//! Plays a production chat on a file, under the library's profile, with nothing but the rows to answer.
//!
//! The rows hold neither the request's parameters nor the results of queries. So a turn is first played without them,
//! what stood in their places is read off production's texts, and it is played again until nothing new is learnt.

mod answers;
mod calls;
mod data;
mod history;
mod judge;
mod learnt;
mod messages;
mod modes;
mod settings;

pub use answers::Pairs;
pub use data::response;
pub use modes::likely_modes;

use super::chat::{ProductionChat, ProductionTurn};
use super::mismatch::{Mismatch, RequestPlace};
use super::pattern::{Capture, Lesson};
use answers::RowsWorld;
use indexmap::IndexMap;
use jiff::ZonedDateTime;
use judge::{Judge, Judgement};
use learnt::{Learnt, Opener};
use mode_engine::{Chat, Detail, Effect, Output, TurnInput, TurnRecord, Unwatched, Wire};
use mode_syntax::{Attr, Builtin, Fault, Mode, ProfileId, TurnStart, fault, plan_steps, same_name};
use mode_workspace::{Run, Stage, StageOptions, Workspace};
use std::future::pending;

/// The first teaches values and data, the second what depends on those, and one more is judged.
const MOST_PLAYINGS: usize = 4;
const MOST_MODES_TRIED: usize = 5;

/// What the user knows of the chats, and the rows cannot tell.
#[derive(Clone, Default)]
pub struct Known {
    pub mode: Option<String>,
    pub params: IndexMap<String, String>,
}

pub struct Replayed {
    /// Its history is production's, and so is the text of each request that was predicted.
    pub run: Run,
    /// One for each turn.
    pub pairs: Vec<Pairs>,
    pub mismatches: Vec<Mismatch>,
    pub predicted_requests: usize,
    pub endpoint_calls: usize,
    /// The request parameters that were learnt, by name, masked.
    pub values: Vec<(String, String)>,
}

/// `start` is a run with no turns. Where the rows do not name the mode, the one that fits them best is taken.
pub async fn replay(
    chat: &ProductionChat,
    start: &Run,
    workspace: &Workspace,
    known: &Known,
) -> Result<Replayed, Fault> {
    let named = known.mode.as_ref().or(chat.mode.as_ref());
    let names = named.map_or_else(|| likely_modes(chat, workspace.project()), |name| vec![name.clone()]);
    let mut best: Option<Replayed> = None;
    for name in names.iter().take(MOST_MODES_TRIED) {
        let mut player = Player { chat, workspace, known, replayed: Replayed::starting(start, chat), host_base: None };
        for turn in &chat.turns {
            player.play_turn(turn, turn.route.as_ref().map_or(name, |route| &route.mode)).await?;
        }
        if best.as_ref().is_none_or(|best| player.replayed.mismatches.len() < best.mismatches.len()) {
            best = Some(player.replayed);
        }
        if best.as_ref().is_some_and(|best| best.mismatches.is_empty()) {
            break;
        }
    }
    best.ok_or_else(|| fault!("no-mode", "文件里没有任何模式", "The file has no mode"))
}

impl Replayed {
    fn starting(start: &Run, chat: &ProductionChat) -> Self {
        let run = Run { secrets: chat.secrets.clone(), ..start.clone() };
        Self {
            run,
            pairs: Vec::new(),
            mismatches: Vec::new(),
            predicted_requests: 0,
            endpoint_calls: 0,
            values: Vec::new(),
        }
    }
}

struct Player<'p> {
    chat: &'p ProductionChat,
    workspace: &'p Workspace,
    known: &'p Known,
    replayed: Replayed,
    /// The latest that was learnt.
    host_base: Option<String>,
}

/// One playing of a turn, as a run of its own.
struct Playing {
    run: Run,
    pairs: Pairs,
    judgement: Judgement,
}

impl<'p> Player<'p> {
    async fn play_turn(&mut self, turn: &ProductionTurn, mode: &str) -> Result<(), Fault> {
        let project = self.workspace.project();
        let mode = project.mode(mode).ok_or_else(|| {
            let known = project.entry_names().join(", ");
            fault!(
                "unknown-mode",
                "没有名为“{mode}”的模式（现有：{known}）",
                "There is no mode \"{mode}\" (there are: {known})"
            )
        })?;
        let mut learnt = self.known_before(turn);
        let mut playing = self.play_once(turn, mode, &learnt).await?;
        for _ in 1..MOST_PLAYINGS {
            if !self.learn(&mut learnt, &playing, mode) {
                break;
            }
            playing = self.play_once(turn, mode, &learnt).await?;
        }
        self.keep(turn, playing, &learnt);
        Ok(())
    }

    fn known_before(&self, turn: &ProductionTurn) -> Learnt {
        let mut learnt = Learnt::default();
        let run = &self.replayed.run;
        let request_id =
            (run.chat.request_id != run.id).then(|| (Builtin::RequestId.name(), run.chat.request_id.as_str()));
        let given = self.known.params.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let is_preset = self.workspace.settings().params.keys().any(|name| same_name(name, "EWA_LANG"));
        let lang =
            (turn.is_english || is_preset).then_some(("EWA_LANG", if turn.is_english { "enus" } else { "zhcn" }));
        for (name, value) in given.chain(request_id).chain(lang) {
            learnt.set(name, value, true);
        }
        learnt
    }

    async fn play_once(&self, turn: &ProductionTurn, mode: Mode<'p>, learnt: &Learnt) -> Result<Playing, Fault> {
        let (workspace, so_far) = (self.workspace, &self.replayed.run);
        let now = turn.time.clone().unwrap_or_else(ZonedDateTime::now);
        let mut run = Run { chat: so_far.chat.clone(), secrets: so_far.secrets.clone(), ..Run::default() };
        if let Some(request_id) = learnt.builtin(Builtin::RequestId) {
            run.chat.request_id = request_id.into();
        }
        if !self.chat.has_exact_times {
            history::assume_age(&mut run.chat.messages, turn, now.timestamp().as_second());
        }
        let options = StageOptions {
            profile: Some(ProfileId::EmpScriptAi),
            host_base: host_base(learnt).or(self.host_base.clone()),
            recorded_model: Some(self.chat.provider_and_model()),
            now: Some(now),
            ..StageOptions::default()
        };
        let stage = Stage::new(workspace, options, None)?;
        let (project, samples) = (workspace.project(), &workspace.settings().params);
        let world = RowsWorld { stage: &stage, project, mode, turn, learnt, pairs: Default::default() };
        let input = input(turn, mode, &run.chat, learnt, samples);
        run.play(&stage, &world, input, &mut Unwatched, pending()).await?;

        let mut pairs = world.pairs.into_inner();
        let judge = Judge {
            project,
            mode,
            record: &run.secrets.restored(&run.turns[0]),
            turn,
            history: &so_far.chat.messages,
            opener: Opener { learnt, samples },
            place: RequestPlace { chat: self.chat.ai_id, turn: run.chat.turns, row: None },
            unasked_checks: Vec::new(),
            found: Judgement::default(),
        };
        let judgement = judge.judge(&mut pairs);
        Ok(Playing { run, pairs, judgement })
    }

    /// Whether there is anything new to play the turn with.
    fn learn(&self, learnt: &mut Learnt, playing: &Playing, mode: Mode<'_>) -> bool {
        let Judgement { captures, settings, .. } = &playing.judgement;
        let mut is_news = learnt.take_values(captures, mode);
        for (name, value) in settings {
            is_news |= learnt.set(name, value, true);
        }
        let record = &playing.run.turns[0];
        let mut certain_first: Vec<&Capture> = captures.iter().collect();
        certain_first.sort_by_key(|capture| !capture.is_certain);
        for capture in certain_first {
            let Lesson::Data(id) = capture.lesson else { continue };
            let Some((key, effect, _)) = record.event(id).and_then(|event| event.effect()) else { continue };
            if !matches!(effect, Effect::Model(_)) && !learnt.data.contains_key(key) {
                let group = self.group_field(record, id);
                let text =
                    if matches!(effect, Effect::Http(_)) { data::without_label(&capture.text) } else { &capture.text };
                learnt.data.insert(key.clone(), data::output(effect, id, text, group.as_deref()));
                is_news = true;
            }
        }
        is_news
    }

    /// The `dataGroupField` of the prompt that a query ran for.
    fn group_field(&self, record: &TurnRecord, query: mode_engine::EventId) -> Option<String> {
        let loc = record.event(record.event(query)?.parent?)?.loc.as_ref()?;
        let prompt = self.workspace.project().file(&loc.file)?.document.element_at(loc.span.start as usize)?;
        prompt.value(Attr::DataGroupField).map(String::from)
    }

    fn keep(&mut self, turn: &ProductionTurn, playing: Playing, learnt: &Learnt) {
        let Playing { run: Run { mut chat, mut turns, sources, secrets, .. }, pairs, mut judgement } = playing;
        let replayed = &mut self.replayed;
        replayed.predicted_requests += judgement.predicted.len();
        replayed.endpoint_calls += judgement.endpoint_calls;
        judgement.mismatches.iter_mut().for_each(|mismatch| mismatch.conceal(&secrets));
        replayed.mismatches.append(&mut judgement.mismatches);
        let values =
            learnt.parameters().filter(|value| !value.text.is_empty() && !self.known.params.contains_key(&value.name));
        replayed.values.extend(values.map(|value| (value.name.clone(), secrets.mask(&value.text))));
        self.host_base = host_base(learnt).or(self.host_base.take());

        let first_event = replayed.run.chat.events;
        for (&index, &id) in &pairs.model_calls {
            let event = &mut turns[0].events[(id - first_event) as usize];
            let Detail::Effect { effect: Effect::Model(request), answer: Some(answer), .. } = &mut event.detail else {
                continue;
            };
            if let Some(messages) = judgement.predicted.remove(&id) {
                request.messages = messages;
            }
            if let Output::Model(reply) = &mut answer.output {
                reply.wire = turn.model_calls[index].sent().map(Wire::from);
            }
        }
        secrets.mask_all(&mut turns);
        let run = &mut replayed.run;
        // The history keeps its real values until the last turn has been judged.
        history::correct(&mut chat, std::mem::take(&mut run.chat.messages), turn, first_event);
        run.chat = chat;
        run.take_secrets(secrets);
        run.turns.extend(turns);
        run.sources.extend(sources);
        replayed.pairs.push(pairs);
    }
}

fn host_base(learnt: &Learnt) -> Option<String> {
    let written = learnt.builtin(Builtin::HostBase)?.trim_end_matches('/');
    mode_world::net::web_address(written).ok().map(|_| written.into())
}

fn input(
    turn: &ProductionTurn,
    mode: Mode<'_>,
    chat: &Chat,
    learnt: &Learnt,
    samples: &IndexMap<String, String>,
) -> TurnInput {
    // An empty value is only given where it has to cover one of the workspace's.
    let covers_sample = |name: &str| samples.keys().any(|sample| same_name(sample, name));
    let values = learnt.parameters().filter(|value| !value.text.is_empty() || covers_sample(&value.name));
    let start = TurnStart { is_new_chat: chat.created.is_empty(), ..TurnStart::new_chat(ProfileId::EmpScriptAi) };
    let unnamed = plan_steps(mode, start).steps;
    let runs_unnamed = |step: &String| unnamed.iter().any(|planned| same_name(&planned.step.name(), step));
    TurnInput {
        mode: mode.name().into(),
        step: turn.step.clone().filter(|step| !runs_unnamed(step)),
        message: turn.message.clone().unwrap_or_default(),
        params: values.map(|value| (value.name.clone(), value.text.clone())).collect(),
        headers: Vec::new(),
    }
}
