//! One model call, with its retries.

use super::back_off::{FIRST_DELAY, LONGEST_DELAY};
use super::connection::Provider;
use super::errors::{self, Failure, Remedy};
use super::stream::{Listener, Reader};
use crate::{http, net};
use async_trait::async_trait;
use mode_engine::{Delta, Host, HttpResponse, ModelReply, ModelRequest, Wire};
use mode_syntax::{Msg, fault, msg};
use reqwest::{Method, RequestBuilder, Response};
use std::time::Duration;
use url::Url;

const RETRIES: usize = 2;
/// While other calls share the provider's limit, a refusal is seldom this call's own doing.
const RETRIES_IN_COMPANY: usize = 10;
/// An unstreamed call is silent until the whole answer is ready, so it may wait this many idle time-outs.
const UNSTREAMED_PATIENCE: u32 = 5;

struct ToHost<'a>(&'a mut dyn Host);

#[async_trait]
impl Listener for ToHost<'_> {
    async fn delta(&mut self, delta: Delta) {
        self.0.delta(delta).await;
    }

    async fn waiting(&mut self, reason: Msg) {
        self.0.waiting(reason).await;
    }
}

impl Provider {
    /// A failure is in the reply, beside the text that had arrived. Dropping the future cancels the call.
    pub async fn complete(&self, request: &ModelRequest, host: &mut dyn Host) -> ModelReply {
        self.complete_with(request, &mut ToHost(host)).await
    }

    /// The same, outside a turn.
    pub async fn complete_with(&self, request: &ModelRequest, listener: &mut dyn Listener) -> ModelReply {
        let masker = self.masker();
        let mut wire = self.wire(request);
        let (mut back_off, mut retries) = (self.back_off.join(), 0);
        loop {
            back_off.wait_to_send().await;
            let mut reader = Reader::new(self, &masker, request);
            let failure = self.attempt(request, &wire, &mut reader, listener).await.err();
            let mut reply = reader.into_reply(listener).await;
            if let Some(Failure { fault, remedy, refusal }) = failure {
                let mut fault = masker.mask_fault(fault);
                let is_unanswered = reply.text.is_empty() && reply.reasoning.is_empty();
                let may_repeat = is_unanswered && retries < RETRIES;
                match remedy {
                    Remedy::Wait(Some(delay)) | Remedy::SlowDown(Some(delay)) if delay > LONGEST_DELAY => {
                        let seconds = delay.as_secs();
                        fault = fault.within(msg!("请在 {seconds} 秒后重试", "Try again in {seconds} seconds"));
                    }
                    Remedy::SlowDown(delay) => {
                        let pause = back_off.refused(delay);
                        let is_crowded_out = back_off.has_company() && wire.retries.len() < RETRIES_IN_COMPANY;
                        if let Some(pause) = pause
                            && (may_repeat || is_unanswered && is_crowded_out)
                        {
                            listener.waiting(waiting_for(pause, &fault.message)).await;
                            retries += usize::from(!is_crowded_out);
                            wire.retries.push(fault.message);
                            continue;
                        }
                    }
                    Remedy::Wait(delay) if may_repeat => {
                        let delay = delay.unwrap_or(FIRST_DELAY * (1 << retries));
                        listener.waiting(waiting_for(delay, &fault.message)).await;
                        tokio::time::sleep(delay).await;
                        retries += 1;
                        wire.retries.push(fault.message);
                        continue;
                    }
                    Remedy::DropSampling if may_repeat => {
                        wire.body = self.wire(&ModelRequest { temperature: None, top_p: None, ..request.clone() }).body;
                        wire.retries.push(sent_without_sampling().because(&fault.message));
                        retries += 1;
                        continue;
                    }
                    _ => {}
                }
                reply.failure = Some(fault);
                reply.refusal = refusal.map(|response| HttpResponse { body: masker.mask(response.body), ..*response });
            } else {
                back_off.succeeded();
            }
            wire.body = masker.mask(wire.body);
            reply.wire = Some(wire);
            return reply;
        }
    }

    async fn attempt(
        &self,
        request: &ModelRequest,
        wire: &Wire,
        reader: &mut Reader<'_>,
        listener: &mut dyn Listener,
    ) -> Result<(), Failure> {
        if self.connection().model.is_empty() {
            return Err(fault!("no-model-name", "尚未指定模型名称", "No model is named").into());
        }
        let stream = self.streams(request);
        let patience = self.idle_timeout().saturating_mul(if stream { 1 } else { UNSTREAMED_PATIENCE });
        let url = self.endpoint(stream);
        let builder = self.authorised(Method::POST, &url)?.header("Content-Type", "application/json");
        let response = self.send(builder.body(wire.body.clone()), &url, patience).await?;
        reader.read(response, patience, listener).await
    }

    /// Gives the response only if its status is a success.
    pub(super) async fn send(
        &self,
        builder: RequestBuilder,
        url: &Url,
        patience: Duration,
    ) -> Result<Response, Failure> {
        let sent = tokio::time::timeout(patience, builder.send()).await.map_err(|_| errors::silent(patience))?;
        let response = sent.map_err(|error| Failure {
            fault: net::unreachable_server(url, &error),
            // A kept connection may have been closed meanwhile; a wrong address stays wrong.
            remedy: if error.is_connect() { Remedy::None } else { Remedy::Wait(None) },
            refusal: None,
        })?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let body = tokio::time::timeout(patience, http::text_of(response)).await;
        Err(errors::refused(self.preset, status, &headers, &body.ok().and_then(Result::ok).unwrap_or_default()))
    }
}

fn waiting_for(delay: Duration, cause: &Msg) -> Msg {
    let seconds = delay.as_secs_f64().ceil();
    msg!("等待 {seconds} 秒后重试", "Waiting {seconds} s to try again").because(cause)
}

fn sent_without_sampling() -> Msg {
    msg!("已去掉 temperature 和 top_p 后重发", "Sent again without temperature and top_p")
}
