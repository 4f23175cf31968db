//! What the page receives in a turn. Whatever shows or serves a chat asks here.

use crate::effect::{Delivery, Purpose};
use crate::event::{Detail, Event};
use crate::record::{ShownKind, TurnRecord};
use mode_syntax::{Difference, Fault, Msg};

/// The first chunk of a reply that an action takes for itself.
pub const PROGRESS_NOTICE: &str = "数据处理中";
/// Each further chunk of it.
pub const PROGRESS_DOT: &str = " .";
/// What the library says before it runs the action of a step without prompts.
pub const EXPORT_NOTICE: &str = "<i>正在创建中...</i>";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Received<'t> {
    /// A tool call or a raw reply, under `debugOutput`.
    Debug(&'t str),
    /// A prompt with `showInChat`, and the event that built it.
    Prompt {
        text: &'t str,
        event: Option<&'t Event>,
    },
    /// The model's answer, or as much of it as has arrived, and the call that gave it.
    Reply {
        text: &'t str,
        event: Option<&'t Event>,
    },
    /// [`PROGRESS_NOTICE`] and dots, in place of the answer of this call.
    Progress {
        action: &'t str,
        event: &'t Event,
    },
    /// Nothing, where the user expects a reply, and why.
    Lost(&'t Msg),
    Question(&'t str),
    /// [`EXPORT_NOTICE`].
    Exporting {
        action: &'t str,
    },
    /// The result of a step's action, which is the output of its event.
    Action {
        name: &'t str,
        event: Option<&'t Event>,
    },
    Complete(&'t str),
    Failure(&'t Fault),
}

impl<'t> Received<'t> {
    /// What the page gets of a visible call's answer, also while it streams.
    pub fn of_reply(text: &'t str, event: Option<&'t Event>) -> Option<Self> {
        match event.and_then(|event| Some((event, &event.model_request()?.delivery))) {
            Some((event, Delivery::Progress { action })) => Some(Self::Progress { action, event }),
            Some((_, Delivery::Lost)) => None,
            Some((_, Delivery::Reply)) | None => Some(Self::Reply { text, event }),
        }
    }
}

impl TurnRecord {
    /// The model calls that are made for the page.
    pub fn visible_replies(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(|event| {
            let step = event.parent.and_then(|parent| self.event(parent));
            event.model_request().is_some_and(|request| request.purpose == Purpose::Reply)
                && step.is_some_and(|step| step.detail == Detail::Step { hidden: false })
        })
    }

    /// Everything that the page gets in a finished turn, in order.
    pub fn received(&self) -> Vec<Received<'_>> {
        let outcome = &self.outcome;
        let mut received = Vec::new();
        for shown in &outcome.shown {
            let (text, event) = (shown.text.as_str(), self.event(shown.event));
            received.extend(match shown.kind {
                ShownKind::Reply => Received::of_reply(text, event),
                ShownKind::Prompt => Some(Received::Prompt { text, event }),
                ShownKind::Debug => Some(Received::Debug(text)),
            });
        }
        received.extend(match outcome.reply.as_deref() {
            Some(question) if outcome.is_question => Some(Received::Question(question)),
            Some(reply) => Received::of_reply(reply, outcome.reply_event.and_then(|id| self.event(id))),
            None => None,
        });

        let broken_off = self.visible_replies().last().filter(|event| event.failure.is_some());
        if let Some(partial) = broken_off.and_then(Event::model_reply).filter(|reply| !reply.text.is_empty()) {
            received.extend(Received::of_reply(&partial.text, broken_off));
        }
        let lost = self.findings().filter(|(_, finding)| finding.code == "reply-lost" && !finding.hypothetical);
        received.extend(lost.map(|(_, finding)| Received::Lost(&finding.message)));

        let is_export = self.deployment.profile.has(Difference::Promptless) && self.visible_replies().next().is_none();
        for action in &outcome.actions {
            received.extend(is_export.then_some(Received::Exporting { action: &action.name }));
            received.push(Received::Action { name: &action.name, event: self.event(action.event) });
        }
        received.extend(outcome.complete_html.as_deref().map(Received::Complete));
        received.extend(outcome.error.as_ref().map(Received::Failure));
        received
    }
}
