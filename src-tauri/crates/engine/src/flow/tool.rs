//! Runs one API or tool, of whichever kind, with what is declared to follow it.

use crate::effect::{Message, Purpose};
use crate::event::{Detail, EventId, ToolCall};
use crate::record::ShownKind;
use crate::rows::rows_to_json;
use crate::text::{Origin, Traced};
use crate::turn::{Turn, undeclared};
use crate::values::{Place, argument_text};
use crate::wording::{NEW_RECORD, TOOL_DATA};
use indexmap::IndexMap;
use mode_syntax::{Api, Attr, Fault, Mode, Role, fault};
use serde_json::{Map, Value};
use std::pin::Pin;

type Pending<'t> = Pin<Box<dyn Future<Output = Result<Traced, Fault>> + Send + 't>>;

impl<'a> Turn<'a> {
    /// Gives the result, under its `description` if it is `labelled`.
    pub(crate) async fn run_tool(&mut self, call: &ToolCall, labelled: bool) -> Result<Traced, Fault> {
        self.run_tool_after(call, labelled, &[]).await
    }

    /// `chain` holds the tools whose `postSubmitApiRef` led here.
    fn run_tool_after<'t>(&'t mut self, call: &'t ToolCall, labelled: bool, chain: &'t [Api<'a>]) -> Pending<'t> {
        Box::pin(async move {
            let name = &call.tool;
            let api = self.scope()?.api(name).ok_or_else(|| undeclared("tool", name))?;
            if chain.contains(&api) {
                return Err(fault!(
                    "post-submit-cycle",
                    "postSubmitApiRef 绕回了 {name}",
                    "postSubmitApiRef leads back to {name}"
                ));
            }
            let args = self.with_edits(call.args.clone().unwrap_or_default(), &self.values.overrides);
            let announced = Detail::Tool { args: args.clone(), result: Traced::default() };
            let id = self.begin(&api.name(), Some(*api), announced).await?;
            let edits = self.event(id).edits.clone();
            let args = self.with_edits(args, &edits);
            let detail = |result| Detail::Tool { args: args.clone(), result };
            self.event(id).detail = detail(Traced::default());
            self.show(ShownKind::Debug, format!("{name} {}", Value::Object(args.clone())));
            self.values.push_arguments(&args);
            let result = self.tool_result(api, &args, labelled, chain).await;
            self.values.pop_arguments();
            if let Ok(result) = &result {
                self.event(id).detail = detail(result.clone());
            }
            self.end(id, result).await
        })
    }

    /// Takes a value that the sink changed at an event. An argument of a tool call changes for that call alone.
    pub(crate) fn edit_value(&mut self, id: EventId, name: &str, value: &str) {
        let names = self.profile.names();
        let is_argument = match &self.event(id).detail {
            Detail::Tool { args, .. } => args.keys().any(|known| names.matches(known, name)),
            _ => false,
        };
        // An earlier edit of this name outranks every argument, so only replacing it has any effect.
        let is_overridden = self.values.overrides.keys().any(|known| names.matches(known, name));
        if !is_argument || is_overridden {
            self.values.overrides.insert(name.into(), value.into());
        }
    }

    /// The arguments as the call will send them, so that the trace shows those.
    fn with_edits(&self, mut args: Map<String, Value>, edits: &IndexMap<String, String>) -> Map<String, Value> {
        for (name, argument) in &mut args {
            if let Some((_, value)) = edits.iter().rfind(|(edited, _)| self.profile.names().matches(edited, name)) {
                *argument = value.as_str().into();
            }
        }
        args
    }

    async fn tool_result(
        &mut self,
        api: Api<'a>,
        args: &Map<String, Value>,
        labelled: bool,
        chain: &[Api<'a>],
    ) -> Result<Traced, Fault> {
        let mut result = Traced::default();
        if labelled {
            result = Self::verbatim(&self.written_attribute(*api, Attr::Description));
            result.push_wording(TOOL_DATA);
        }
        for mut piece in self.fetch(api, Some(args)).await?.0 {
            if let Origin::Response { event } = piece.origin {
                piece.origin = Origin::Tool { event };
            }
            result.0.push(piece);
        }
        if let Some(reference) = api.tool_attribute(Attr::PostSubmitSqlRef) {
            result.push_wording(format!("\n\n{NEW_RECORD}"));
            result.append(match self.run_query(&reference.trimmed()).await? {
                (event, Some(rows)) => Traced::new(rows_to_json(&rows, None).to_string(), Origin::Rows { event }),
                (event, None) => self.hole(event),
            });
        }
        if let Some(reference) = api.tool_attribute(Attr::PostSubmitApiRef) {
            let call = ToolCall { tool: reference.trimmed().into(), args: Some(args.clone()) };
            result.push_wording("\n\n");
            result.append(self.run_tool_after(&call, true, &[chain, &[api]].concat()).await?);
        }
        Ok(result)
    }

    /// What a prompt's or a step's `api` names.
    pub(super) async fn fetch_named(&mut self, name: &str) -> Result<Traced, Fault> {
        let api = self.scope()?.api(name).ok_or_else(|| undeclared("api", name))?;
        self.fetch(api, None).await
    }

    pub(super) fn fetch<'t>(&'t mut self, api: Api<'a>, args: Option<&'t Map<String, Value>>) -> Pending<'t> {
        Box::pin(async move {
            if let Some(reference) = api.tool_attribute(Attr::UseMode) {
                let name = reference.trimmed();
                let other =
                    self.project.referenced_mode(api.document(), &name).ok_or_else(|| undeclared("mode", &name))?;
                let caller = self.mode.replace(other);
                let result = self.use_mode(other, args).await;
                self.mode = caller;
                result
            } else if api.tool_attribute(Attr::Command).is_some() {
                self.run_command(api).await
            } else {
                self.call_http(api).await
            }
        })
    }

    /// Sends all the prompts of another mode as one request. With no call to take arguments from, it gets the user's message.
    async fn use_mode(&mut self, other: Mode<'a>, args: Option<&Map<String, Value>>) -> Result<Traced, Fault> {
        let prompts: Vec<_> =
            other.steps().flat_map(|step| step.prompts()).filter(|prompt| !prompt.is_tool_check()).collect();
        let mut messages = Vec::new();
        for prompt in prompts {
            let (_, text) = self.build_prompt(prompt, Place::UseModePrompt).await?;
            if !text.0.is_empty() {
                messages.push(Message { role: prompt.role(), text });
            }
        }
        let origin = Origin::Tool { event: self.current_id() };
        let text = match args {
            Some(args) if args.len() == 1 => Traced::new(args.values().map(argument_text).collect::<String>(), origin),
            Some(args) => Traced::new(Value::Object(args.clone()).to_string(), origin),
            None => Traced::new(&self.input.message, Origin::User),
        };
        messages.push(Message { role: Role::User, text });

        let mut request = self.sampled(other, Purpose::UseMode, &other.name());
        request.messages = messages;
        Ok(match self.ask_model(request, Some(*other), Vec::new()).await? {
            (event, Some(reply)) => Traced::new(reply.text, Origin::Tool { event }),
            (event, None) => self.hole(event),
        })
    }
}
