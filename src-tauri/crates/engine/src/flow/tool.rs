//! Runs one API or tool, of whichever kind, with what is declared to follow it.

use crate::effect::{Message, Purpose};
use crate::event::{Detail, EventId, ToolCall};
use crate::filing::LogRow;
use crate::record::ShownKind;
use crate::rows::{Table, json_text};
use crate::text::{Origin, Traced};
use crate::turn::{Turn, undeclared};
use crate::values::Place;
use crate::wording::{NEW_RECORD, TOOL_DATA};
use indexmap::IndexMap;
use mode_syntax::{Api, Attr, Difference, Fault, Mode, Role, fault};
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
            let api = self.scope()?.api_under(name, self.profile).ok_or_else(|| undeclared("tool", name))?;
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
        let response = self.fetch(api, Some(args)).await?;
        let uses_mode = api.tool_attribute(Attr::UseMode).is_some();
        if uses_mode {
            self.remark_post_submit_skipped(api);
        } else {
            self.log(LogRow::ToolResponse, response.to_string());
        }
        for mut piece in response.0 {
            if let Origin::Response { event } = piece.origin {
                piece.origin = Origin::Tool { event };
            }
            result.0.push(piece);
        }
        if uses_mode && self.profile.has(Difference::PostSubmit) {
            return Ok(result);
        }
        if let Some(reference) = api.tool_attribute(Attr::PostSubmitSqlRef) {
            let record = self.new_record(&reference.trimmed()).await;
            result.push_wording("\n\n");
            result.append(record.or_else(|fault| self.post_submit_note(api, Attr::PostSubmitSqlRef, fault))?);
        }
        if let Some(reference) = api.tool_attribute(Attr::PostSubmitApiRef) {
            let call = ToolCall { tool: reference.trimmed().into(), args: Some(args.clone()) };
            let next = self.run_tool_after(&call, true, &[chain, &[api]].concat()).await;
            result.push_wording("\n\n");
            result.append(next.or_else(|fault| self.post_submit_note(api, Attr::PostSubmitApiRef, fault))?);
        }
        Ok(result)
    }

    /// The rows of a post-submit query, under their label.
    async fn new_record(&mut self, query: &str) -> Result<Traced, Fault> {
        let rows = match self.run_post_submit_query(query).await? {
            (event, Some(result)) => {
                let table = Table { result: &result, profile: self.profile, zone: self.values.now().time_zone() };
                Traced::new(table.json(None), Origin::Rows { event })
            }
            (event, None) => self.hole(event),
        };
        Ok(Traced::join([Traced::new(NEW_RECORD, Origin::Wording), rows], ""))
    }

    /// What stands in the result for a post-submit query or API that failed, if the profile lets the turn go on.
    fn post_submit_note(&mut self, tool: Api<'a>, kind: Attr, fault: Fault) -> Result<Traced, Fault> {
        if !self.happens_in_production(&fault) {
            return Err(fault);
        }
        self.remark_post_submit_failure(tool, kind, &fault);
        if !self.profile.has(Difference::PostSubmit) {
            return Err(fault);
        }
        let what = match kind {
            Attr::PostSubmitApiRef => "调用失败",
            _ if fault.code == "undeclared" => "未找到",
            _ => "执行失败",
        };
        Ok(Traced::new(format!("【{} {what}】{}", kind.name(), fault.message.zh), Origin::Wording))
    }

    /// What a prompt's or a step's `api` names.
    pub(super) async fn fetch_named(&mut self, name: &str) -> Result<Traced, Fault> {
        let api = self.scope()?.api_under(name, self.profile).ok_or_else(|| undeclared("api", name))?;
        self.fetch(api, None).await
    }

    pub(super) fn fetch<'t>(&'t mut self, api: Api<'a>, args: Option<&'t Map<String, Value>>) -> Pending<'t> {
        Box::pin(async move {
            // Only a tool call makes the library look at `useMode`.
            let may_use_mode = args.is_some() || !self.profile.has(Difference::Addresses);
            if let Some(reference) = api.tool_attribute(Attr::UseMode).filter(|_| may_use_mode) {
                let name = reference.trimmed();
                let other =
                    self.project.referenced_mode(api.document(), &name).ok_or_else(|| undeclared("mode", &name))?;
                let (caller, were_loaded) = (self.mode.replace(other), self.values.saved_are_loaded);
                let result = self.use_mode(other, args).await;
                (self.mode, self.values.saved_are_loaded) = (caller, were_loaded);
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
            messages.push(Message { role: self.role_of(prompt), text });
        }
        let origin = Origin::Tool { event: self.current_id() };
        let text = match args {
            Some(args) if args.len() == 1 => Traced::new(
                args.iter().map(|(name, value)| self.values.text_of(name, value)).collect::<String>(),
                origin,
            ),
            Some(args) => Traced::new(json_text(&Value::Object(args.clone()), self.profile), origin),
            None => Traced::new(&self.input.message, Origin::User),
        };
        messages.push(Message { role: Role::User, text });
        messages.retain(|message| !message.text.is_empty());

        let mut request = self.sampled(other, Purpose::UseMode, &other.name());
        request.messages = messages;
        Ok(match self.ask_model(request, Some(*other), Vec::new()).await? {
            (event, Some(reply)) => Traced::new(reply.text, Origin::Tool { event }),
            (event, None) => self.hole(event),
        })
    }
}
