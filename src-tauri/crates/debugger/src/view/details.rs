//! All that is known of one event, and what can be changed there.

use super::sections::{Body, Section};
use super::{FindingView, TimelineRow, Viewer, timeline_row};
use crate::change::{AnswerForm, answered_at, descendants};
use crate::rewind::turn_index;
use mode_engine::{Answerer, Detail, Event, EventId, Output};
use mode_syntax::{Document, Loc, Msg, msg};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "EventDetails")]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub row: TimelineRow,
    pub loc: Option<Loc>,
    pub failure: Option<Msg>,
    /// A turn or a step also has those of the events within it.
    pub findings: Vec<FindingView>,
    pub sections: Vec<Section>,
    /// The answer that the event rests on.
    pub form: Option<AnswerForm>,
    /// That answer is not a stand-in yet.
    pub can_keep: bool,
    /// The model's reply that the user saw, if this event is that reply or its turn.
    pub reply_event: Option<EventId>,
}

impl Viewer<'_> {
    pub fn details(&self, id: EventId) -> Option<Details> {
        let event = self.run.event(id)?;
        let index = turn_index(self.run, id);
        let is_frame = matches!(event.detail, Detail::Turn { .. } | Detail::Step { .. });
        let answered = answered_at(self.run, event);
        let within = descendants(self.run, id)
            .filter(|inner| is_frame || answered.is_some_and(|answered| answered.id == inner.id));
        let effect = answered.and_then(Event::effect);
        let failure =
            event.failure.as_ref().or(self.run.turns[index].outcome.error.as_ref().filter(|_| event.parent.is_none()));
        let is_keepable = |answer: &mode_engine::Answer| {
            matches!(answer.by, Answerer::Live | Answerer::Typed | Answerer::Recording)
                && !matches!(answer.output, Output::Failed(_))
        };
        let mut sections = self.sections(event, &self.run.turns[index]);
        sections.extend(self.source_as_run(event, index));
        let outcome = &self.run.turns[index].outcome;
        let is_about = |&reply: &EventId| !outcome.is_question && (event.parent.is_none() || reply == id);
        Some(Details {
            reply_event: outcome.reply_event.filter(is_about),
            row: timeline_row(self.run, event),
            loc: self.place_of(event),
            failure: failure.map(|fault| fault.message.clone()),
            findings: self.findings(std::iter::once(event).chain(within)),
            sections,
            form: effect.map(|(_, effect, answer)| AnswerForm::of(effect, answer.map(|answer| &answer.output))),
            can_keep: effect.and_then(|(_, _, answer)| answer).is_some_and(is_keepable),
        })
    }

    /// The event's element as the run saw it, if it reads differently today.
    fn source_as_run(&self, event: &Event, turn: usize) -> Option<Section> {
        let loc = event.loc.as_ref()?;
        let then = self.run.sources.get(turn)?.iter().find(|source| source.name == loc.file)?;
        let now = self.workspace.sources();
        let now = now.iter().find(|source| source.name == loc.file).map_or("", |source| &source.text);
        if *then.text == *now {
            return None;
        }
        let document = Document::parse(&*then.text);
        let written = document.slice(document.element_at(loc.span.start as usize + 1)?.span());
        let title = msg!("运行时的源码（之后有改动）", "The source as it ran (edited since)");
        (!now.contains(written)).then(|| Section::new("source", title, Body::guessed(written)).closed())
    }
}
