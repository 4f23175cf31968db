//! Chats played with no network, from recordings and stand-ins: for Present, and for the demo that it exports.

use super::bubbles::{Bubble, BubbleKind, Painter};
use indexmap::IndexSet;
use mode_engine::{TurnInput, Unwatched};
use mode_syntax::{Attr, Fault, Lang, Msg, msg};
use mode_workspace::{Run, Stage};
use serde::Serialize;
use ts_rs::TS;

const REQUEST_ID: &str = "00000000-0000-4000-8000-000000000000";

#[derive(Serialize)]
pub struct Demo {
    pub lang: Lang,
    pub modes: Vec<DemoMode>,
}

#[derive(Serialize)]
pub struct DemoMode {
    pub title: String,
    pub opening: Vec<Bubble>,
    pub chats: Vec<Vec<DemoTurn>>,
}

#[derive(Serialize)]
pub struct DemoTurn {
    pub message: String,
    pub bubbles: Vec<Bubble>,
}

/// What a presenter should know of a mode before starting.
#[derive(Serialize, TS)]
pub struct Rehearsal {
    /// Cards that get no reply offline, each with the reason.
    pub silent: Vec<(String, Msg)>,
    /// The name and the messages of each recording.
    pub recordings: Vec<(String, Vec<String>)>,
}

pub struct Player<'a> {
    /// One with nothing live.
    stage: &'a Stage,
    recordings: Vec<(String, Run)>,
}

pub fn messages_of(run: &Run) -> Vec<String> {
    run.turns.iter().map(|turn| turn.input.message.clone()).collect()
}

pub fn failure_of(run: &Run) -> Option<&Fault> {
    run.turns.iter().find_map(|turn| turn.outcome.error.as_ref())
}

fn is_answered(run: &Run) -> bool {
    failure_of(run).is_none()
        && run.turns.last().is_some_and(|turn| turn.outcome.reply.is_some() && !turn.outcome.is_question)
}

fn is_of(run: &Run, mode: &str) -> bool {
    run.turns.first().is_some_and(|turn| turn.input.mode == mode) && failure_of(run).is_none()
}

impl<'a> Player<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        Self { stage, recordings: super::transcript::recordings(stage.workspace()) }
    }

    fn recordings_of(&self, mode: &str) -> impl Iterator<Item = &(String, Run)> {
        self.recordings.iter().filter(move |(_, run)| is_of(run, mode))
    }

    /// The named recording; or else what the stand-ins make of the messages, and failing that any recording of them.
    pub async fn play(&self, mode: &str, messages: &[String], recording: Option<&str>) -> Result<Run, Fault> {
        let recorded = |wanted: Option<&str>| {
            let mut named = self.recordings_of(mode).filter(|(name, _)| wanted.is_none_or(|wanted| wanted == name));
            let (_, run) = named.find(|(_, run)| messages_of(run).starts_with(messages))?;
            Some(as_recorded(Run { turns: run.turns[..messages.len()].to_vec(), ..run.clone() }))
        };
        if let Some(run) = recording.and_then(|name| recorded(Some(name))) {
            return Ok(run);
        }
        let stage = Stage::new(self.stage.workspace(), self.stage.options().clone(), None)?;
        let mut run = Run::new(stage.workspace(), Some(REQUEST_ID))?;
        for message in messages {
            let input = TurnInput { mode: mode.into(), message: message.clone(), ..TurnInput::default() };
            run.play(&stage, &stage, input, &mut Unwatched, std::future::pending()).await?;
        }
        Ok(failure_of(&run).and_then(|_| recorded(None)).unwrap_or(run))
    }

    /// Each card's chat. One that ends with a question goes on with the first card or scripted message that answers it,
    /// and a card that serves as such an answer has no chat of its own.
    async fn play_cards(&self, mode: &str) -> Result<Vec<Run>, Fault> {
        let cards = Painter::new(self.stage).welcome(mode)?.map(|(_, cards)| cards).unwrap_or_default();
        let mut runs = Vec::new();
        for card in &cards {
            runs.push(self.play(mode, std::slice::from_ref(card), None).await?);
        }
        let stand_ins = self.stage.workspace().stand_ins();
        let kept = stand_ins.kept.iter().filter_map(|kept| kept.asked.whole_message());
        let scripted = stand_ins.replies.iter().filter_map(|reply| reply.message.as_ref()).chain(kept);
        let stands_alone =
            |message: &&String| cards.iter().zip(&runs).any(|(card, run)| card == *message && is_answered(run));
        let answers: IndexSet<_> =
            cards.iter().chain(scripted).filter(|message| !stands_alone(message)).cloned().collect();
        let mut used = Vec::new();
        for (card, run) in cards.iter().zip(&mut runs).filter(|(_, run)| failure_of(run).is_none() && !is_answered(run))
        {
            for answer in answers.iter().filter(|answer| *answer != card) {
                let longer = self.play(mode, &[card.clone(), answer.clone()], None).await?;
                if is_answered(&longer) {
                    *run = longer;
                    used.push(vec![answer.clone()]);
                    break;
                }
            }
        }
        runs.retain(|run| !used.contains(&messages_of(run)));
        Ok(runs)
    }

    pub async fn rehearse(&self, mode: &str) -> Result<Rehearsal, Fault> {
        let silent = self.play_cards(mode).await?.into_iter().filter_map(|run| {
            let turn = run.turns.into_iter().next()?;
            let unanswered = turn.outcome.reply.is_none().then(|| msg!("这一轮没有回复", "The turn has no reply"));
            Some((turn.input.message, turn.outcome.error.map(|fault| fault.message).or(unanswered)?))
        });
        let recordings = self.recordings_of(mode).map(|(name, run)| (name.clone(), messages_of(run))).collect();
        Ok(Rehearsal { silent: silent.collect(), recordings })
    }

    /// Every mode that has something to play, with `first` in front. `shown` is the chat on screen.
    pub async fn demo(
        &self,
        painter: &mut Painter<'_>,
        first: &str,
        shown: Option<Run>,
        lang: Lang,
    ) -> Result<Demo, Fault> {
        let mut names = self.stage.workspace().project().entry_names();
        names.sort_by_key(|name| name != first);
        let mut modes = Vec::new();
        for name in names {
            let opening = painter.welcome(&name)?.map(|(bubble, _)| bubble);
            let mut runs: Vec<_> = shown.iter().chain(self.recordings_of(&name).map(|(_, run)| run)).cloned().collect();
            runs.extend(self.play_cards(&name).await?);
            let mut chats = Vec::new();
            for run in runs.into_iter().filter(|run| is_of(run, &name)).map(as_recorded) {
                let mut chat = Vec::new();
                for turn in &run.turns {
                    let mut bubbles = painter.turn(&run, turn)?;
                    bubbles.retain(|bubble| bubble.kind != BubbleKind::Reasoning);
                    chat.push(DemoTurn { message: turn.input.message.clone(), bubbles });
                }
                chats.push(chat);
            }
            let described = painter.workspace.project().mode(&name).and_then(|mode| mode.value(Attr::Description));
            let title = described.map_or(name.clone(), String::from);
            modes.extend((!chats.is_empty()).then(|| DemoMode {
                title,
                opening: opening.into_iter().collect(),
                chats,
            }));
        }
        Ok(Demo { lang, modes })
    }
}

/// What a model once said live is now a recording, and is labelled as one.
fn as_recorded(mut run: Run) -> Run {
    for event in run.turns.iter_mut().flat_map(|turn| &mut turn.events) {
        if let mode_engine::Detail::Effect { answer: Some(answer), .. } = &mut event.detail
            && answer.by == mode_engine::Answerer::Live
        {
            answer.by = mode_engine::Answerer::Recording;
        }
    }
    run
}
