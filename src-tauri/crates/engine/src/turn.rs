//! The state of a running turn, and how it opens, closes and annotates events.

use crate::chat::Chat;
use crate::effect::{Answer, Answerer, Delta, Effect, EffectKey, ModelReply, Output};
use crate::event::{Detail, Dropped, Event, EventId, Finding};
use crate::filing::Filing;
use crate::record::{Deployment, Outcome, Shown, ShownKind, TurnInput, TurnRecord};
use crate::secrets::{MaskedStream, Secrets};
use crate::text::Traced;
use crate::values::Values;
use crate::world::{Call, Control, Sink, World};
use indexmap::IndexMap;
use mode_syntax::{Attr, Element, Fault, Loc, Mode, Msg, ProfileId, Project, Span, Sql, fault, msg};
use std::borrow::Cow;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// The code of the fault with which a stopped turn ends.
pub const STOPPED: &str = "stopped";
pub const MAX_EVENTS: usize = 20_000;
/// How deeply tools, modes and actions may call each other.
pub const MAX_NESTING: usize = 32;
/// The code of the finding that says that others were left out.
pub const MORE_FINDINGS: &str = "more-findings";
const MAX_FINDINGS_PER_EVENT: usize = 50;

pub struct Turn<'a> {
    pub(crate) project: &'a Project,
    pub(crate) deployment: &'a Deployment,
    pub(crate) profile: ProfileId,
    pub(crate) world: &'a dyn World,
    pub(crate) sink: &'a mut dyn Sink,
    pub(crate) input: TurnInput,
    pub(crate) chat: Chat,
    pub(crate) values: Values,
    pub(crate) outcome: Outcome,
    /// The mode whose declarations are in scope: during `useMode`, the other one.
    pub(crate) mode: Option<Mode<'a>>,
    /// False only for a new chat's first step.
    pub(crate) has_history: bool,
    /// Prompts that a tool check has already fetched.
    pub(crate) appended: Vec<(Element<'a>, Traced)>,
    pub(crate) filing: Filing,
    /// As much as has arrived of the reply being streamed.
    partial: ModelReply,
    pub(crate) answer_stream: MaskedStream,
    pub(crate) reasoning_stream: MaskedStream,
    pub(crate) events: Vec<Event>,
    /// The open events, each with its start and the time spent paused until then.
    open: Vec<(EventId, Instant, Duration)>,
    pub(crate) paused: Duration,
    occurrences: HashMap<(String, String), u32>,
    played: bool,
}

/// What a turn leaves behind. The chat and the record have masks in place of credentials.
pub struct FinishedTurn {
    pub chat: Chat,
    pub record: TurnRecord,
    /// Those that it was given, and those that it met.
    pub secrets: Secrets,
}

impl<'a> Turn<'a> {
    /// The chat and the input may have masks, which are restored from `secrets` and the input's own parameters.
    pub fn new(
        project: &'a Project,
        deployment: &'a Deployment,
        mut chat: Chat,
        mut input: TurnInput,
        mut secrets: Secrets,
        world: &'a dyn World,
        sink: &'a mut dyn Sink,
    ) -> Self {
        chat.turns += 1;
        secrets.learn_input(&input);
        secrets.learn_lacking(&chat, &input.params);
        secrets.restore_all(&mut chat);
        secrets.restore_all(&mut input);
        let mut values = Values::new(&secrets.restored(deployment), &chat, &input, world.now(), world.uuid());
        values.secrets = secrets;
        Self {
            project,
            deployment,
            profile: deployment.profile,
            world,
            sink,
            values,
            has_history: !chat.created.is_empty(),
            input,
            chat,
            outcome: Outcome::default(),
            mode: None,
            appended: Vec::new(),
            filing: Filing::default(),
            partial: ModelReply::default(),
            answer_stream: MaskedStream::default(),
            reasoning_stream: MaskedStream::default(),
            events: Vec::new(),
            open: Vec::new(),
            paused: Duration::ZERO,
            occurrences: HashMap::new(),
            played: false,
        }
    }

    /// Drop this future to stop the turn at once; `finish` then keeps what had happened.
    pub async fn play(&mut self) {
        let detail = Detail::Turn { message: self.input.message.clone() };
        let result = match self.begin(&self.input.mode.clone(), None, detail).await {
            Ok(id) => {
                let result = self.run().await;
                self.end(id, result).await
            }
            Err(fault) => Err(fault),
        };
        self.outcome.error = result.err();
        self.played = true;
    }

    /// Runs only this query of the mode, as a turn would, with `values` laid over every parameter.
    pub async fn play_query(&mut self, mode: Mode<'a>, sql: Sql<'a>, values: IndexMap<String, String>) {
        self.outcome.error = self.run_lone_query(mode, sql, values).await.err();
        self.played = true;
    }

    pub fn finish(mut self) -> FinishedTurn {
        if !self.played {
            self.outcome.error = Some(stopped());
        }
        if let Some(&(innermost, ..)) = self.open.last() {
            let partial = ModelReply { failure: Some(stopped()), ..std::mem::take(&mut self.partial) };
            let event = self.event(innermost);
            event.failure = Some(stopped());
            if let Detail::Effect { effect: Effect::Model(_), answer: answer @ None, .. } = &mut event.detail {
                *answer = Some(Answer::new(Output::Model(partial), Answerer::Nobody));
            }
        }
        while self.close_innermost() {}
        self.chat.events += self.events.len() as EventId;
        let mut record = TurnRecord {
            input: self.input,
            deployment: self.deployment.clone(),
            now: self.values.now().to_string(),
            uuid: self.values.uuid().to_string(),
            outcome: self.outcome,
            events: self.events,
        };
        let secrets = self.values.secrets;
        secrets.mask_all(&mut record);
        secrets.mask_all(&mut self.chat);
        FinishedTurn { chat: self.chat, record, secrets }
    }

    pub(crate) fn event(&mut self, id: EventId) -> &mut Event {
        &mut self.events[(id - self.chat.events) as usize]
    }

    pub(crate) fn current_id(&self) -> EventId {
        self.open.last().map_or(self.chat.events, |&(id, ..)| id)
    }

    pub(crate) fn current(&mut self) -> &mut Event {
        self.event(self.current_id())
    }

    pub(crate) fn loc(&self, element: Element<'_>, span: Span) -> Option<Loc> {
        self.project.file_of(element).map(|file| file.loc(span))
    }

    pub(crate) fn tag_loc(&self, element: Element<'_>) -> Option<Loc> {
        self.loc(element, element.start_tag())
    }

    pub(crate) fn attribute_loc(&self, element: Element<'_>, kind: Attr) -> Option<Loc> {
        self.loc(element, element.attribute(kind).map_or(element.start_tag(), |attribute| attribute.span()))
    }

    pub(crate) async fn begin(
        &mut self,
        name: &str,
        at: Option<Element<'_>>,
        detail: Detail,
    ) -> Result<EventId, Fault> {
        let loc = at.and_then(|element| self.tag_loc(element));
        self.begin_at(name, loc, detail).await
    }

    pub(crate) async fn begin_at(&mut self, name: &str, loc: Option<Loc>, detail: Detail) -> Result<EventId, Fault> {
        let id = self.open_event(name, loc, detail)?;
        self.announce(id).await?;
        Ok(id)
    }

    /// Opens an event without telling the sink yet, so that it can be filled in first.
    pub(crate) fn open_event(&mut self, name: &str, loc: Option<Loc>, detail: Detail) -> Result<EventId, Fault> {
        if self.open.len() >= MAX_NESTING {
            return Err(fault!(
                "too-deep",
                "工具、模式或动作互相调用，超过了 {MAX_NESTING} 层（到 {name} 为止）",
                "Tools, modes or actions call each other over {MAX_NESTING} deep, at {name}"
            ));
        }
        if self.events.len() >= MAX_EVENTS {
            return Err(fault!(
                "too-many-events",
                "一轮的事件超过了 {MAX_EVENTS} 个",
                "The turn has over {MAX_EVENTS} events"
            ));
        }
        let id = self.chat.events + self.events.len() as EventId;
        self.events.push(Event {
            id,
            parent: self.open.last().map(|&(parent, ..)| parent),
            turn: self.chat.turns,
            name: name.into(),
            loc,
            detail,
            placeholders: Vec::new(),
            findings: Vec::new(),
            edits: Default::default(),
            failure: None,
            elapsed_ms: None,
        });
        self.open.push((id, Instant::now(), self.paused));
        Ok(id)
    }

    async fn announce(&mut self, id: EventId) -> Result<(), Fault> {
        let waiting = Instant::now();
        let control =
            self.sink.begin(&shown(&self.events[(id - self.chat.events) as usize], &self.values), &self.chat).await;
        self.obey(id, control, waiting)
    }

    /// Closes an event, and passes on the result of its work.
    pub(crate) async fn end<T: Send>(&mut self, id: EventId, result: Result<T, Fault>) -> Result<T, Fault> {
        let index = (id - self.chat.events) as usize;
        if let Err(fault) = &result
            && !self.events[index..].iter().any(|inner| inner.failure.as_ref() == Some(fault))
        {
            self.events[index].failure = Some(fault.clone());
        }
        while self.open.last().is_some_and(|&(open, ..)| open >= id) && self.close_innermost() {}
        let waiting = Instant::now();
        let control = self.sink.end(&shown(&self.events[index], &self.values), &self.chat).await;
        let obeyed = self.obey(id, control, waiting);
        result.and_then(|value| obeyed.map(|()| value))
    }

    fn close_innermost(&mut self) -> bool {
        let Some((id, start, paused_before)) = self.open.pop() else { return false };
        let elapsed = start.elapsed().saturating_sub(self.paused - paused_before);
        self.event(id).elapsed_ms = Some(elapsed.as_micros() as f64 / 1000.0);
        true
    }

    fn obey(&mut self, id: EventId, control: Control, waiting_since: Instant) -> Result<(), Fault> {
        self.paused += waiting_since.elapsed();
        match control {
            Control::Go => {}
            Control::Override(mut values) => {
                self.values.secrets.learn_parameters(&values);
                self.values.secrets.restore_all(&mut values);
                values.iter().for_each(|(name, value)| self.edit_value(id, name, value));
                self.event(id).edits.extend(values);
            }
            Control::Stop => return Err(stopped()),
        }
        Ok(())
    }

    /// Opens the event of an effect. The caller reads the output, adds its findings, and ends the event.
    pub(crate) async fn perform(
        &mut self,
        mut effect: Effect,
        at: Option<Element<'_>>,
        mut dropped: Vec<Dropped>,
    ) -> Result<(EventId, Output), Fault> {
        // Text that was put together before the user supplied a credential still has its mask.
        self.values.secrets.restore_all(&mut effect);
        self.values.secrets.learn_call(&effect);
        for Dropped { excerpt, .. } in &mut dropped {
            *excerpt = self.values.secrets.mask_excerpt(excerpt);
        }
        let (name, key) = self.key_of(&effect);
        let detail = Detail::Effect { key: key.clone(), effect: effect.clone(), answer: None, dropped };
        let loc = at.and_then(|element| self.tag_loc(element)).or_else(|| self.current().loc.clone());
        let id = self.open_event(&name, loc.clone(), detail)?;
        let (placeholders, findings) = self.values.take_notes();
        self.event(id).placeholders = placeholders;
        findings.into_iter().for_each(|finding| self.record(finding));
        self.announce(id).await?;
        let (mode, message, now) = (self.chat.mode.clone(), self.input.message.clone(), self.values.now().clone());
        let secrets = self.values.secrets.clone();
        let call = Call {
            key: &key,
            effect: &effect,
            event: id,
            loc: loc.as_ref(),
            mode: &mode,
            message: &message,
            now: &now,
            secrets: &secrets,
        };
        let mut answer = { self.world }.perform(&call, self).await;
        if answer.by != Answerer::Live {
            self.values.secrets.restore_all(&mut answer);
        }
        for held in [Delta::Reasoning(self.reasoning_stream.finish()), Delta::Answer(self.answer_stream.finish())] {
            self.pass_on(held).await;
        }
        self.partial = ModelReply::default();
        let output = answer.output.clone();
        if let Detail::Effect { answer: kept, .. } = &mut self.event(id).detail {
            *kept = Some(answer);
        }
        Ok((id, output))
    }

    /// Gives the sink a masked part of the reply being streamed.
    pub(crate) async fn pass_on(&mut self, delta: Delta) {
        match &delta {
            Delta::Answer(text) | Delta::Reasoning(text) if text.is_empty() => return,
            Delta::Answer(text) => self.partial.text += text,
            Delta::Reasoning(text) => self.partial.reasoning += text,
        }
        self.sink.delta(self.current_id(), &delta).await;
    }

    fn key_of(&mut self, effect: &Effect) -> (String, EffectKey) {
        let (step, (name, full_name)) = (self.chat.step.clone(), effect.names());
        let count = self.occurrences.entry((step.clone(), full_name.clone())).or_default();
        *count += 1;
        (name, EffectKey { turn: self.chat.turns, step, name: full_name, occurrence: *count - 1 })
    }

    /// Records a finding at the innermost open event, once.
    pub(crate) fn record(&mut self, finding: Finding) {
        let findings = &mut self.current().findings;
        if findings.contains(&finding) {
            return;
        }
        let is_alike = |known: &Finding| known.code == finding.code && known.hypothetical == finding.hypothetical;
        if findings.len() < MAX_FINDINGS_PER_EVENT || !findings.iter().any(is_alike) {
            findings.push(finding);
            return;
        }
        let message = msg!(
            "还有同类的问题没有列出：一个事件最多列出 {MAX_FINDINGS_PER_EVENT} 条。",
            "More findings of the same kinds are not listed: an event lists at most {MAX_FINDINGS_PER_EVENT}."
        );
        let notice = Finding { hypothetical: finding.hypothetical, ..Finding::new(MORE_FINDINGS, message, None) };
        if !findings.contains(&notice) {
            findings.push(notice);
        }
    }

    /// Moves the placeholders and findings of the texts filled since the last call to the innermost open event.
    pub(crate) fn keep_notes(&mut self) {
        let (placeholders, findings) = self.values.take_notes();
        self.current().placeholders.extend(placeholders);
        findings.into_iter().for_each(|finding| self.record(finding));
    }

    pub(crate) fn show(&mut self, kind: ShownKind, text: String) {
        if kind != ShownKind::Debug || self.mode.is_some_and(|mode| mode.flag(Attr::DebugOutput)) {
            self.outcome.shown.push(Shown { kind, text, event: self.current_id() });
        }
    }
}

/// An event as a sink may see it.
fn shown<'e>(event: &'e Event, values: &Values) -> Cow<'e, Event> {
    match values.secrets.is_empty() {
        true => Cow::Borrowed(event),
        false => Cow::Owned(values.secrets.masked(event)),
    }
}

pub(crate) fn stopped() -> Fault {
    Fault::new(STOPPED, Msg::new("已停止", "Stopped"))
}

/// The fault of an output that is not the kind that was asked for.
pub(crate) fn fault_of(output: Output) -> Fault {
    match output {
        Output::Failed(fault) | Output::Missing(fault) => fault,
        _ => fault!("wrong-answer", "得到的回答与请求不是同一类", "The answer is of another kind than the request"),
    }
}

pub(crate) fn undeclared(what: &str, name: &str) -> Fault {
    fault!("undeclared", "没有声明名为“{name}”的 <{what}>", "No <{what}> named \"{name}\" is declared")
}
