//! Questions to the model, and structured answers.

use crate::stage::{Datum, Stage, defined, note, sql_value, table};
use crate::step::{Ask, Parse};
use mode_engine::{Finding, Message, ModelRequest, Note, Purpose, Traced};
use mode_extract::{JsonNoteKind, Shape};
use mode_syntax::{Fault, Loc, Msg, Role, fault, msg};
use serde_json::Value;

/// As for the library's own helper requests.
const HELPER_TEMPERATURE: f64 = 0.3;

/// Scripted replies and the timeline know a request by its template's name, without folder or extension.
pub(crate) fn request(template: &str, messages: Vec<(Role, Traced)>, json_object: bool) -> ModelRequest {
    let file = template.rsplit('/').next().unwrap_or_default();
    ModelRequest {
        purpose: Purpose::Action,
        name: file.rsplit_once('.').map_or(file, |(stem, _)| stem).into(),
        messages: messages.into_iter().map(|(role, text)| Message { role, text }).collect(),
        temperature: Some(HELPER_TEMPERATURE),
        json_object,
        ..ModelRequest::default()
    }
}

impl Stage<'_> {
    pub(crate) async fn ask(&mut self, ask: &Ask) -> Result<Datum, Fault> {
        let shape = ask.shape.as_ref().map(|name| defined(self.definitions.shapes, "shapes", name)).transpose()?;
        let template = ask.template.as_ref().map(|file| self.template(file)).transpose()?;
        let instructions = template.as_ref().map(|template| template.render(&[]));
        let messages = match (instructions, ask.message.as_ref().map(|message| self.fill(message)).transpose()?) {
            (Some(instructions), Some(message)) => vec![(Role::System, instructions), (Role::User, message)],
            (Some(only), None) | (None, Some(only)) => vec![(Role::User, only)],
            (None, None) => {
                return Err(fault!(
                    "bad-stand-in",
                    "ask 需要 template 或 message",
                    "ask needs a template or a message"
                ));
            }
        };
        let mut request = request(ask.template.as_deref().unwrap_or("ask"), messages, shape.is_some());
        request.temperature = ask.temperature.or(request.temperature);
        let name = request.name.clone();
        let reply = self.host.ask(request).await?.map(|reply| reply.text);
        Ok(match shape {
            Some(shape) => {
                self.structured(&name, shape, reply.as_deref(), template.and_then(|template| template.start())).await?
            }
            None => reply.unwrap_or_default().trim().into(),
        }
        .into())
    }

    pub(crate) async fn parse(&mut self, parse: &Parse) -> Result<Datum, Fault> {
        let (shape, text) =
            (defined(self.definitions.shapes, "shapes", &parse.shape)?, self.fill(&parse.text)?.to_string());
        Ok(self.structured(&parse.shape, shape, Some(&text), None).await?.into())
    }

    /// The value gains a member `degraded`. With no reply, because the model was not asked, it is the fallback.
    pub(crate) async fn structured(
        &mut self,
        name: &str,
        shape: &Shape,
        reply: Option<&str>,
        loc: Option<Loc>,
    ) -> Result<Value, Fault> {
        let mut read = shape.read(reply.unwrap_or_default());
        let repairs = read.notes.iter().filter(|note| reply.is_some() && note.kind != JsonNoteKind::Stripped).count();
        let (title, finding) = match (reply, read.degraded, repairs) {
            (None, ..) => (
                msg!("{name}：未询问模型，使用后备值", "{name}: the model was not asked, so the fallback is used"),
                None,
            ),
            (_, true, _) => (
                msg!("{name}：无法读取，已降级为后备值", "{name}: unreadable, so degraded to the fallback"),
                Some("json-degraded"),
            ),
            (_, _, 0) => (msg!("{name}：结构化结果", "{name}: structured result"), None),
            _ => (
                msg!("{name}：结构化结果，修正了 {repairs} 处", "{name}: structured result, with {repairs} repair(s)"),
                Some("json-repaired"),
            ),
        };
        let fact = |note: &mode_extract::JsonNote| {
            (Msg::verbatim(if note.path.is_empty() { "JSON" } else { &note.path }), note.message.clone())
        };
        let facts = read.notes.iter().filter(|_| reply.is_some()).map(fact).collect();
        let members = read.value.as_object().into_iter().flatten();
        let rows = table(
            &["field", "value"],
            members.map(|(field, value)| match value {
                Value::Bool(truth) => vec![field.as_str().into(), truth.to_string().into()],
                _ => vec![field.as_str().into(), sql_value(value)],
            }),
        );
        let findings = finding.map(|code| Finding::new(code, title.clone(), loc.clone())).into_iter().collect();
        self.note_with(Note { facts, rows, loc, ..note("structured-output", title) }, findings).await?;
        if let Some(members) = read.value.as_object_mut() {
            members.entry("degraded").or_insert(read.degraded.into());
        }
        Ok(read.value)
    }
}
