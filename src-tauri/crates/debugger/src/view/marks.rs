//! What the editor shows of a run: the line of an event, and the values that its turn had met by then.

use super::timeline::summary;
use super::{EventKind, Viewer, ancestors, excerpt};
use crate::change::descendants;
use indexmap::IndexMap;
use mode_engine::{Detail, Event, EventId};
use mode_syntax::{Loc, Msg};
use serde::Serialize;
use ts_rs::TS;

const VALUE_LENGTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct InlineValue {
    pub loc: Loc,
    pub text: Msg,
    pub title: Msg,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct EditorMarks {
    pub line: Option<Loc>,
    pub values: Vec<InlineValue>,
}

fn values_of(event: &Event) -> Vec<(&Loc, Msg, Msg)> {
    let value = |value: &str| Msg::verbatim(format!("= {}", excerpt(value, VALUE_LENGTH)));
    let mut values = Vec::new();
    for used in event.placeholders.iter().filter(|used| used.replaced) {
        if let (Some(loc), Some(text), Some(source)) = (&used.loc, &used.value, used.source) {
            values.push((
                loc,
                value(text),
                super::request::value_source(source).because(&Msg::verbatim(excerpt(text, 400))),
            ));
        }
    }
    if let Detail::Gate { verdicts, .. } = &event.detail {
        let known = verdicts.iter().filter_map(|verdict| Some((verdict.loc.as_ref()?, verdict)));
        values.extend(
            known.map(|(loc, verdict)| (loc, value(verdict.value.as_deref().unwrap_or("?")), verdict.reason.clone())),
        );
    }
    let has_result =
        matches!(EventKind::of(event), EventKind::Sql | EventKind::Http | EventKind::Command | EventKind::ToolCheck);
    if let Some(loc) = event.loc.as_ref().filter(|_| has_result && event.elapsed_ms.is_some()) {
        let summary = summary(event);
        let [zh, en] = [&summary.zh, &summary.en].map(|text| format!("→ {}", excerpt(text, VALUE_LENGTH)));
        values.push((loc, Msg::new(zh, en), summary));
    }
    values
}

impl Viewer<'_> {
    pub fn marks(&self, id: EventId) -> EditorMarks {
        let Some(event) = self.run.event(id) else { return EditorMarks::default() };
        let turn = ancestors(self.run, event).last().unwrap_or(event);
        let last = descendants(self.run, id).last().map_or(id, |last| last.id);
        // A place that is met twice shows its later value.
        let mut values = IndexMap::new();
        for met in descendants(self.run, turn.id).take_while(|met| met.id <= last) {
            values.extend(
                values_of(met).into_iter().map(|(loc, text, title)| ((&loc.file, loc.span.end), (loc, text, title))),
            );
        }
        let inline = |(loc, text, title)| {
            Some(InlineValue { loc: self.today(event, Some(loc)).filter(|loc| !loc.span.is_empty())?, text, title })
        };
        EditorMarks {
            line: self.place_of(event).filter(|_| event.parent.is_some()),
            values: values.into_values().filter_map(inline).collect(),
        }
    }
}
