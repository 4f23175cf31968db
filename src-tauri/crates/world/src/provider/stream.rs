//! Reading a response, streamed or not, into a reply.

use super::connection::Provider;
use super::errors::{self, Failure};
use super::presets::WireFormat;
use super::progress::{Ending, Progress};
use super::{anthropic, gemini, openai};
use crate::net;
use crate::secrets::Masker;
use async_trait::async_trait;
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, stream};
use mode_engine::secrets::MaskedStream;
use mode_engine::{Delivery, Delta, ModelReply, ModelRequest};
use mode_extract::{Piece, ReasoningSplitter};
use mode_syntax::{Fault, Msg, fault};
use parking_lot::Mutex;
use reqwest::Response;
use serde_json::Value;
use sse_stream::SseByteStream;
use std::convert::Infallible;
use std::time::Duration;
use tokio::time::timeout;

/// A stream spends a few hundred bytes on each token, so this is room for some 400,000 of them.
const LARGEST_RESPONSE_MIB: usize = 128;
/// Once the answer is complete, only the usage is worth waiting for.
const WAIT_FOR_USAGE: Duration = Duration::from_secs(5);
/// Reading to the end of the body lets the connection be used again.
const WAIT_FOR_END: Duration = Duration::from_millis(100);

/// Takes the parts of a streamed reply. `()` ignores them.
#[async_trait]
pub trait Listener: Send {
    async fn delta(&mut self, _delta: Delta) {}

    /// The call is about to wait, before it is tried again.
    async fn waiting(&mut self, _reason: Msg) {}
}

impl Listener for () {}

/// The bytes beneath the events: the event parser drops every line that it does not know.
struct Transport {
    raw: Vec<u8>,
    patience: Duration,
    broken: Option<Fault>,
}

fn chunks(response: Response, transport: &Mutex<Transport>) -> BoxStream<'_, Result<Bytes, Infallible>> {
    let received = stream::unfold(response, move |mut response| async move {
        next_chunk(&mut response, transport).await.map(|chunk| (Ok(chunk), response))
    });
    // Servers often leave the blank line off their last event.
    received.chain(stream::iter([Ok(Bytes::from_static(b"\n\n"))])).boxed()
}

async fn next_chunk(response: &mut Response, transport: &Mutex<Transport>) -> Option<Bytes> {
    let patience = transport.lock().patience;
    let received = timeout(patience, response.chunk()).await;
    let mut transport = transport.lock();
    transport.broken = Some(match received {
        Ok(Ok(None)) => return None,
        Ok(Ok(Some(chunk))) if transport.raw.len() + chunk.len() <= LARGEST_RESPONSE_MIB << 20 => {
            transport.raw.extend_from_slice(&chunk);
            return Some(chunk);
        }
        Ok(Ok(Some(_))) => net::too_large(LARGEST_RESPONSE_MIB),
        Ok(Err(error)) => net::broken_off(&error),
        Err(_) => errors::silent(patience),
    });
    None
}

pub(super) struct Reader<'a> {
    provider: &'a Provider,
    masker: &'a Masker,
    /// Whether the request asked for a stream. The server may answer either way.
    streamed: bool,
    /// The bytes of the stream are wanted, and not only what it says.
    keeps_stream: bool,
    progress: Progress,
    /// Absent where a think block stays in the answer.
    splitter: Option<ReasoningSplitter>,
    held_answer: MaskedStream,
    held_reasoning: MaskedStream,
    reply: ModelReply,
}

impl<'a> Reader<'a> {
    pub fn new(provider: &'a Provider, masker: &'a Masker, request: &ModelRequest) -> Self {
        Self {
            provider,
            masker,
            streamed: request.stream,
            keeps_stream: request.stream && request.delivery == Delivery::Lost,
            progress: Progress::default(),
            splitter: (!request.keeps_think_block).then(ReasoningSplitter::default),
            held_answer: MaskedStream::default(),
            held_reasoning: MaskedStream::default(),
            reply: ModelReply::default(),
        }
    }

    pub async fn read(
        &mut self,
        response: Response,
        patience: Duration,
        listener: &mut dyn Listener,
    ) -> Result<(), Failure> {
        let transport = Mutex::new(Transport { raw: Vec::new(), patience, broken: None });
        let (had_events, garbled) = self.read_events(response, &transport, listener).await?;
        let Transport { raw, broken, .. } = transport.into_inner();
        if let Some(fault) = broken.as_ref().filter(|fault| fault.code == net::TOO_LARGE) {
            return Err(fault.clone().into());
        }

        // What is left is a whole unstreamed body, or an error that came without `data:`.
        let raw = String::from_utf8_lossy(&raw);
        for value in values_outside_events(&raw) {
            self.take(&value, listener).await?;
        }
        if !self.streamed && !had_events {
            self.reply.body = Some(self.masker.mask(raw.trim().to_owned()));
        } else if self.keeps_stream {
            self.reply.body = Some(self.masker.mask(raw.to_string()));
        }

        let fault = match (&self.progress.finish, garbled) {
            (Some((reason, Ending::Filtered)), _) => {
                fault!(
                    "filtered",
                    "服务商的内容审核中止了回答（{reason}）",
                    "The provider's filter ended the answer ({reason})"
                )
            }
            (Some((reason, Ending::Aborted)), _) => {
                fault!("aborted", "服务商中止了回答（{reason}）", "The provider gave up on the answer ({reason})")
            }
            (_, Some(garbled)) => broken.unwrap_or(garbled),
            (Some(_), None) => return Ok(()),
            (None, None) => match broken {
                Some(broken) => broken,
                None if self.progress.whole && !had_events => return Ok(()),
                None if !had_events => errors::not_a_reply(&raw),
                None => fault!(
                    "unfinished",
                    "回答未完成，数据流就结束了",
                    "The stream ended before the answer was finished"
                ),
            },
        };
        Err(fault.into())
    }

    /// Says whether there was any event, and gives the fault of one that could not be read.
    async fn read_events(
        &mut self,
        response: Response,
        transport: &Mutex<Transport>,
        listener: &mut dyn Listener,
    ) -> Result<(bool, Option<Fault>), Failure> {
        let mut events = SseByteStream::new(chunks(response, transport));
        let mut had_events = false;
        while let Some(event) = events.next().await {
            let event = match event {
                Ok(event) => event,
                Err(error) => return Ok((true, Some(garbled(&error)))),
            };
            let Some(data) = event.data.as_deref().map(str::trim).filter(|data| !data.is_empty()) else { continue };
            had_events = true;
            match serde_json::from_str(data) {
                _ if self.progress.closed => break,
                Ok(value) => self.take(&value, listener).await?,
                Err(_) if data == "[DONE]" => self.progress.closed = true,
                Err(_) if event.event.as_deref() == Some("error") => {
                    return Err(errors::reported(self.provider.preset, &data.into()));
                }
                Err(_) if self.progress.finish.is_some() => break,
                Err(error) => return Ok((true, Some(garbled(&error)))),
            }
            let mut transport = transport.lock();
            if self.progress.closed {
                transport.patience = WAIT_FOR_END;
            } else if self.progress.finish.is_some() {
                transport.patience = transport.patience.min(WAIT_FOR_USAGE);
            }
        }
        if self.progress.closed {
            // Only the end of the body was still awaited, so not getting it is no fault.
            transport.lock().broken = None;
        }
        Ok((had_events, None))
    }

    async fn take(&mut self, event: &Value, listener: &mut dyn Listener) -> Result<(), Failure> {
        match self.provider.preset.format {
            WireFormat::OpenAi => openai::read(event, &mut self.progress),
            WireFormat::Anthropic => anthropic::read(event, &mut self.progress),
            WireFormat::Gemini => gemini::read(event, &mut self.progress),
        }
        for delta in std::mem::take(&mut self.progress.fresh) {
            let pieces = match delta {
                Delta::Answer(text) => {
                    let text = self.masker.mask_piece(&mut self.held_answer, &text);
                    self.split(text)
                }
                Delta::Reasoning(text) => {
                    vec![Piece::Reasoning(self.masker.mask_piece(&mut self.held_reasoning, &text))]
                }
            };
            self.pass_on(pieces, listener).await;
        }
        errors::error_in(event).map_or(Ok(()), |error| Err(errors::reported(self.provider.preset, error)))
    }

    fn split(&mut self, content: String) -> Vec<Piece> {
        match &mut self.splitter {
            Some(splitter) => splitter.push(&content),
            None => vec![Piece::Answer(content)],
        }
    }

    async fn pass_on(&mut self, pieces: Vec<Piece>, listener: &mut dyn Listener) {
        for piece in pieces {
            let delta = match piece {
                Piece::Answer(text) | Piece::Reasoning(text) if text.is_empty() => continue,
                Piece::Answer(text) => {
                    self.reply.text.push_str(&text);
                    Delta::Answer(text)
                }
                Piece::Reasoning(text) => {
                    self.reply.reasoning.push_str(&text);
                    Delta::Reasoning(text)
                }
                Piece::AnswerWasReasoning => {
                    self.reply.reasoning.push_str(&std::mem::take(&mut self.reply.text));
                    continue;
                }
            };
            if self.streamed {
                listener.delta(delta).await;
            }
        }
    }

    pub async fn into_reply(mut self, listener: &mut dyn Listener) -> ModelReply {
        let mut rest = vec![Piece::Reasoning(self.held_reasoning.finish())];
        let held = self.held_answer.finish();
        rest.extend(self.split(held));
        rest.extend(self.splitter.iter_mut().flat_map(ReasoningSplitter::finish));
        self.pass_on(rest, listener).await;

        let Self { mut reply, progress, provider, .. } = self;
        reply.cut_off = matches!(progress.finish, Some((_, Ending::TokenLimit)));
        reply.finish_reason = progress.finish.map(|(reason, _)| reason);
        reply.usage = progress.usage;
        if let Some(usage) = &mut reply.usage {
            usage.cost = provider.connection().prices.map(|prices| prices.cost(usage));
        }
        reply
    }
}

fn values_outside_events(raw: &str) -> Vec<Value> {
    let is_field = |line: &str| ["data:", "event:", "id:", "retry:", ":"].iter().any(|field| line.starts_with(field));
    let bare: String =
        raw.trim_start_matches('\u{feff}').split_inclusive(['\n', '\r']).filter(|line| !is_field(line)).collect();
    let values = serde_json::Deserializer::from_str(&bare).into_iter().map_while(Result::ok);
    // Without `alt=sse`, Gemini sends its chunks as an array.
    values.flat_map(|value| if let Value::Array(items) = value { items } else { vec![value] }).collect()
}

fn garbled(error: &dyn std::error::Error) -> Fault {
    fault!("bad-reply", "数据流中有无法解析的内容：{error}", "Part of the stream cannot be read: {error}")
}
