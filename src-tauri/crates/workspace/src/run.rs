//! A run: one chat, with the trace and the source of each of its turns.

use crate::Stage;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use mode_engine::secrets::Secrets;
use mode_engine::{Chat, Event, EventId, FinishedTurn, Sink, Turn, TurnInput, TurnRecord, World};
use mode_syntax::{Fault, Project, SourceFile, fault};
use mode_world::database::Writes;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use ts_rs::TS;
use uuid::Uuid;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RunKind {
    #[default]
    Chat,
    Fork,
    Imported,
    /// Made by a suite.
    Test,
}

/// A mode file as a turn saw it. Credentials written in it are masked, at their own length, so spans still fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: Arc<str>,
    pub text: Arc<str>,
}

impl Source {
    pub fn all_of(project: &Project, secrets: &Secrets) -> Arc<[Self]> {
        project
            .files
            .iter()
            .map(|file| Self { name: file.name.clone(), text: secrets.star_out(&file.document).into() })
            .collect()
    }

    /// The same files, less any of these credentials that one of them repeats.
    fn without(sources: Arc<[Self]>, secrets: &Secrets) -> Arc<[Self]> {
        let starred: Vec<Option<String>> = sources.iter().map(|source| secrets.star_out_known(&source.text)).collect();
        if starred.iter().all(Option::is_none) {
            return sources;
        }
        let with_text = |(source, starred): (&Self, Option<String>)| match starred {
            Some(text) => Self { name: source.name.clone(), text: text.into() },
            None => source.clone(),
        };
        sources.iter().zip(starred).map(with_text).collect()
    }

    pub fn project(sources: &[Self]) -> Project {
        Project {
            files: sources.iter().map(|source| Arc::new(SourceFile::from_text(&source.name, &*source.text))).collect(),
        }
    }
}

/// Its texts have masks in place of credentials, so all of it may be shown, stored or exported.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    /// Its own, since a fork keeps the chat's `request_id`.
    pub id: String,
    pub kind: RunKind,
    /// The root of its workspace.
    pub workspace: String,
    /// The run that it is a fork of, and the event at which it left it.
    pub forked_from: Option<(String, EventId)>,
    pub chat: Chat,
    pub turns: Vec<TurnRecord>,
    /// One entry for each turn.
    pub sources: Vec<Arc<[Source]>>,
    /// The rows that it has changed, if any.
    pub database: Option<Writes>,
    /// The values behind its masks, as far as this process has met them. They are never stored.
    pub secrets: Secrets,
    /// Goes up when earlier turns change, because a later one showed a value in them to be a credential.
    pub rewrites: u32,
}

impl Run {
    /// A new chat, with a fresh `request_id` unless one is given.
    pub fn new(workspace: &crate::Workspace, request_id: Option<&str>) -> Result<Self, Fault> {
        let id = Uuid::new_v4().to_string();
        let chat = Chat::new(request_id.unwrap_or(&id))?;
        Ok(Self { id, workspace: workspace.root().display().to_string(), chat, ..Self::default() })
    }

    /// Plays one more turn. `world` is the stage, or something wrapped around it. It is cut short if `stop` finishes first.
    pub async fn play(
        &mut self,
        stage: &Stage,
        world: &dyn World,
        input: TurnInput,
        sink: &mut dyn Sink,
        stop: impl Future<Output = ()>,
    ) -> Result<&TurnRecord, Fault> {
        let (workspace, mut input) = (stage.workspace(), stage.complete_input(input)?);
        if input.step.is_none() && !stage.options().is_recorded_request {
            input.step = workspace.step_sent_by_page(&input, &self.chat);
        }
        let mut secrets = stage.secrets().clone();
        secrets.extend(&self.secrets);
        let sources = Source::used(&workspace.sources(), workspace.project(), &input.mode, &self.chat.mode);
        let mut turn =
            Turn::new(workspace.project(), stage.deployment(), self.chat.clone(), input, secrets, world, sink);
        tokio::select! {
            () = turn.play() => {}
            () = stop => {}
        }
        let FinishedTurn { chat, record, secrets } = turn.finish();
        (self.chat, self.database) = (chat, stage.snapshot());
        secrets.mask_all(&mut self.database);
        self.sources.push(match secrets.knows_more_than(workspace.secrets()) {
            true => Source::without(sources, &secrets),
            false => sources,
        });
        self.take_secrets(secrets);
        Ok(self.turns.push_mut(record))
    }

    /// Keeps these values at hand, and masks the new ones in the turns so far.
    pub fn take_secrets(&mut self, secrets: Secrets) {
        if secrets.knows_more_than(&self.secrets) && secrets.mask_all(&mut self.turns) {
            self.rewrites += 1;
        }
        self.secrets = secrets;
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.turns.iter().flat_map(|turn| &turn.events)
    }

    pub fn event(&self, id: EventId) -> Option<&Event> {
        self.turns.iter().find_map(|turn| turn.event(id))
    }
}

/// RFC 3339, whose offset then is the time zone; or a time as a `TurnRecord` holds it.
pub fn parse_time(text: &str) -> Result<ZonedDateTime, Fault> {
    let with_offset = || {
        let offset = Pieces::parse(text).ok()?.to_numeric_offset()?;
        Some(ZonedDateTime::new(text.parse::<Timestamp>().ok()?, TimeZone::fixed(offset)))
    };
    text.parse().ok().or_else(with_offset).ok_or_else(|| {
        fault!(
            "bad-time",
            "“{text}”不是带时区的时间，应形如 2026-06-02T09:05:07+08:00",
            "\"{text}\" is not a time with an offset, such as 2026-06-02T09:05:07+08:00"
        )
    })
}
