//! What an effect may do with the turn that asked for it.

use crate::chat::Chat;
use crate::effect::{Delta, ModelReply, ModelRequest};
use crate::event::{Detail, EventId, Finding, Note, ToolCall};
use crate::secrets::Secrets;
use crate::text::Traced;
use crate::turn::Turn;
use crate::world::Host;
use async_trait::async_trait;
use mode_sql::Rows;
use mode_syntax::{Fault, Msg};
use serde_json::{Map, Value};
use std::time::Duration;

#[async_trait]
impl Host for Turn<'_> {
    fn chat(&self) -> &Chat {
        &self.chat
    }

    fn value(&mut self, name: &str) -> Option<String> {
        self.values.lookup(name).value
    }

    fn save_param(&mut self, name: &str, value: &str) {
        self.save(name, value);
    }

    fn secrets(&self) -> &Secrets {
        &self.values.secrets
    }

    fn supply_secret(&mut self, name: &str, value: &str) {
        self.values.supply_secret(name, value);
        self.values.secrets.restore_all(&mut self.chat);
        self.values.secrets.restore_all(&mut self.input);
    }

    async fn delta(&mut self, delta: Delta) {
        let secrets = &self.values.secrets;
        let masked = match delta {
            Delta::Answer(text) => Delta::Answer(self.answer_stream.push(secrets, Secrets::mask, &text)),
            Delta::Reasoning(text) => Delta::Reasoning(self.reasoning_stream.push(secrets, Secrets::mask, &text)),
        };
        self.pass_on(masked).await;
    }

    async fn waiting(&mut self, reason: Msg) {
        self.sink.waiting(self.current_id(), &self.values.secrets.masked(&reason)).await;
    }

    async fn ask(&mut self, request: ModelRequest) -> Result<Option<ModelReply>, Fault> {
        Ok(self.ask_model(request, None, Vec::new()).await?.1)
    }

    async fn call_tool(&mut self, name: &str, args: Map<String, Value>) -> Result<Traced, Fault> {
        self.run_tool(&ToolCall { tool: name.into(), args: Some(args) }, false).await
    }

    async fn query(&mut self, name: &str, args: Map<String, Value>) -> Result<(Rows, EventId), Fault> {
        self.values.push_arguments(&args);
        let result = self.run_query(name).await;
        self.values.pop_arguments();
        result.map(|(event, result)| (result.unwrap_or_default().rows, event))
    }

    async fn begin_note(&mut self, note: Note) -> Result<EventId, Fault> {
        let loc = note.loc.clone().or_else(|| self.current().loc.clone());
        self.begin_at(&note.topic.clone(), loc, Detail::Note(note)).await
    }

    async fn end_note(&mut self, id: EventId, note: Note) -> Result<(), Fault> {
        self.event(id).detail = Detail::Note(note);
        self.end(id, Ok(())).await
    }

    fn finding(&mut self, finding: Finding) {
        self.record(finding);
    }

    fn discount(&mut self, wait: Duration) {
        self.paused += wait;
    }
}
