//! The replies that can be looked at: the run's, and the workspace's samples.

use crate::Studio;
use crate::preview::transcript::Transcript;
use mode_engine::{Event, EventId};
use mode_syntax::{Fault, Msg, edge, msg};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const SAMPLES: &str = "samples/";

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum ReplySource {
    /// The last that the user saw, or the one being streamed.
    Latest,
    Event {
        id: EventId,
    },
    Sample {
        file: String,
    },
}

#[derive(Serialize, TS)]
pub struct ReplyChoice {
    label: Msg,
    source: ReplySource,
}

#[derive(Serialize, TS)]
pub struct ReadReply {
    text: String,
    streaming: bool,
    choices: Vec<ReplyChoice>,
}

pub fn read(studio: &Studio, transcript: Option<&Transcript>, source: &ReplySource) -> Result<ReadReply, Fault> {
    let events = || transcript.into_iter().flat_map(|transcript| transcript.run.events());
    let mut choices = vec![ReplyChoice { label: msg!("最新回复", "Latest reply"), source: ReplySource::Latest }];
    for event in events().filter(|event| event.model_reply().is_some()) {
        let (turn, name) = (event.turn, event.model_request().map_or("", |request| &request.name));
        choices.push(ReplyChoice {
            label: msg!("第 {turn} 轮 · {name}", "Turn {turn} · {name}"),
            source: ReplySource::Event { id: event.id },
        });
    }
    for file in studio.desk()?.file_names() {
        let Some(name) = file.strip_prefix(SAMPLES) else { continue };
        choices.push(ReplyChoice { label: Msg::verbatim(name), source: ReplySource::Sample { file } });
    }
    let event = match source {
        ReplySource::Latest => transcript.and_then(Transcript::latest_reply),
        ReplySource::Event { id } => events().find(|event| event.id == *id),
        ReplySource::Sample { file } => {
            let text = studio.workspace()?.files().read(file).map(|text| text.to_string()).unwrap_or_default();
            return Ok(ReadReply { text, streaming: false, choices });
        }
    };
    let whole = event.and_then(Event::model_reply);
    let partial =
        transcript.and_then(|transcript| transcript.partial.as_ref()).filter(|_| event.is_some() && whole.is_none());
    let text = whole.map(|reply| &reply.text).or(partial.map(|stream| &stream.text));
    let text = text.map(|text| edge::to_lf(text).into_owned());
    Ok(ReadReply { text: text.unwrap_or_default(), streaming: partial.is_some(), choices })
}
