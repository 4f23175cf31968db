//! The engine's only ways out: the `World` it asks, and the `Sink` it reports to.

use crate::chat::Chat;
use crate::effect::{Answer, Delta, Effect, EffectKey, ModelReply, ModelRequest};
use crate::event::{Event, EventId, Finding, Note};
use crate::secrets::Secrets;
use crate::text::Traced;
use async_trait::async_trait;
use indexmap::IndexMap;
use jiff::ZonedDateTime;
use mode_sql::Rows;
use mode_syntax::{Fault, Loc, Msg};
use serde_json::{Map, Value};
use std::time::Duration;
use uuid::Uuid;

/// An effect, with what a stand-in may need to choose its answer.
pub struct Call<'a> {
    pub key: &'a EffectKey,
    pub effect: &'a Effect,
    /// The event that the effect is recorded in.
    pub event: EventId,
    /// The opening tag of the element that asks.
    pub loc: Option<&'a Loc>,
    pub mode: &'a str,
    /// The user's message of this turn.
    pub message: &'a str,
    pub now: &'a ZonedDateTime,
    /// The effect and the message have their real values. These mask what is taken from them to be written down.
    pub secrets: &'a Secrets,
}

#[async_trait]
pub trait World: Send + Sync {
    /// Read once at the start of a turn.
    fn now(&self) -> ZonedDateTime;
    fn uuid(&self) -> Uuid;
    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer;
}

/// The running turn, as an effect sees it. What an action does through it becomes nested events.
#[async_trait]
pub trait Host: Send {
    fn chat(&self) -> &Chat;
    /// A placeholder's value.
    fn value(&mut self, name: &str) -> Option<String>;
    /// Keeps a parameter for this and later turns.
    fn save_param(&mut self, name: &str, value: &str);
    fn secrets(&self) -> &Secrets;
    /// Gives the value of a credential of which the turn had only the mask.
    fn supply_secret(&mut self, name: &str, value: &str);
    /// Passes on part of a streamed reply.
    async fn delta(&mut self, delta: Delta);
    /// Says why the call is waiting, such as for a provider's `Retry-After`.
    async fn waiting(&mut self, _reason: Msg) {}
    /// `None` stands for a hole: the model was deliberately not asked.
    async fn ask(&mut self, request: ModelRequest) -> Result<Option<ModelReply>, Fault>;
    /// Calls an `<api>` or `<tool>` of the mode, and gives its body.
    async fn call_tool(&mut self, name: &str, args: Map<String, Value>) -> Result<Traced, Fault>;
    /// Runs an `<sql>` of the mode, with `args` laid over the parameters.
    async fn query(&mut self, name: &str, args: Map<String, Value>) -> Result<(Rows, EventId), Fault>;
    /// Opens an event of the action's own. What follows nests in it until `end_note`.
    async fn begin_note(&mut self, note: Note) -> Result<EventId, Fault>;
    /// Closes it, with its final content.
    async fn end_note(&mut self, id: EventId, note: Note) -> Result<(), Fault>;
    /// Records a finding at the innermost open event.
    fn finding(&mut self, finding: Finding);
    /// Leaves a wait for the user out of the open events' durations.
    fn discount(&mut self, wait: Duration);
}

/// What a sink wants the engine to do next.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Control {
    #[default]
    Go,
    /// Go on, with these values laid over every parameter for the rest of the turn.
    Override(IndexMap<String, String>),
    Stop,
}

/// Awaited around every event, so a debugger pauses the turn by not returning.
///
/// Events and deltas come with their credentials masked. The chat is the turn's own, and is not masked.
#[async_trait]
pub trait Sink: Send {
    async fn begin(&mut self, _event: &Event, _chat: &Chat) -> Control {
        Control::Go
    }

    async fn delta(&mut self, _event: EventId, _delta: &Delta) {}

    /// An open call is waiting before it tries again.
    async fn waiting(&mut self, _event: EventId, _reason: &Msg) {}

    async fn end(&mut self, _event: &Event, _chat: &Chat) -> Control {
        Control::Go
    }
}

/// For a turn that nobody watches.
pub struct Unwatched;

impl Sink for Unwatched {}
