//! What the window needs to catch up with the chat.

use mode_debugger::view::{TimelineRow, TokenCount, timeline_row, total_tokens};
use mode_debugger::{Current, Pause, Question, Stream};
use mode_engine::EventId;
use mode_syntax::ProfileId;
use mode_workspace::RunKind;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use ts_rs::TS;

const STREAM_TAIL_BYTES: usize = 6000;

/// How much of the timeline the window has.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "TimelinePosition")]
pub struct Position {
    epoch: u32,
    touched: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunHeading {
    id: String,
    request_id: String,
    kind: RunKind,
    forked_from: Option<(String, EventId)>,
    is_child: bool,
    /// The mode or router that its last turn was sent to.
    mode: String,
    profile: ProfileId,
    turns: usize,
    first_message: String,
    /// Over all its turns; not counted while one is playing.
    tokens: Option<TokenCount>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChatUpdate {
    position: Position,
    /// The rows are all there are, not only those that are new or changed.
    is_whole: bool,
    rows: Vec<TimelineRow>,
    /// Absent until a turn has begun.
    run: Option<RunHeading>,
    /// The next message begins a child chat.
    awaits_child: bool,
    busy: bool,
    /// Only the end of a long one, so that each batch costs the same.
    stream: Option<Stream>,
    pause: Option<Pause>,
    question: Option<Question>,
}

fn tail(text: &str) -> String {
    match text.len().checked_sub(STREAM_TAIL_BYTES) {
        Some(start) => format!("…{}", &text[text.floor_char_boundary(start)..]),
        None => text.into(),
    }
}

impl ChatUpdate {
    pub fn of(current: &Current, known: Option<Position>) -> Self {
        let run = &current.run;
        let touched =
            known.filter(|known| known.epoch == current.epoch).and_then(|known| current.touched.get(known.touched..));
        let rows = match touched {
            Some(ids) => {
                BTreeSet::from_iter(ids).into_iter().filter_map(|&id| Some(timeline_row(run, run.event(id)?))).collect()
            }
            None => run.events().map(|event| timeline_row(run, event)).collect(),
        };
        let heading = run.turns.first().zip(run.turns.last()).map(|(first, last)| RunHeading {
            id: run.id.clone(),
            request_id: run.chat.request_id.clone(),
            kind: run.kind,
            forked_from: run.forked_from.clone(),
            is_child: run.chat.parent.is_some(),
            mode: last.input.mode.clone(),
            profile: last.deployment.profile,
            turns: run.turns.len(),
            first_message: first.input.message.clone(),
            tokens: total_tokens(run.events().take_while(|_| !current.is_playing)),
        });
        Self {
            position: Position { epoch: current.epoch, touched: current.touched.len() },
            is_whole: touched.is_none(),
            rows,
            awaits_child: heading.is_none() && run.chat.parent.is_some(),
            run: heading,
            busy: current.is_playing,
            stream: current.stream.as_ref().map(|all| Stream {
                event: all.event,
                text: tail(&all.text),
                reasoning: tail(&all.reasoning),
                wait: all.wait.clone(),
            }),
            pause: current.pause,
            question: current.question.clone(),
        }
    }
}
