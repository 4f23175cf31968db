//! Runs the steps of a stand-in within a turn.

use crate::kind::Kind;
use crate::passage::Passage;
use crate::step::{Source, Step};
use async_trait::async_trait;
use indexmap::IndexMap;
use mode_engine::{Call, EventId, Finding, Host, Note, Origin, Traced};
use mode_extract::{Rule, Shape, plain_text};
use mode_sql::{Rows, SqlValue, evaluate_condition, parse_condition};
use mode_syntax::{Fault, Lang, Loc, Msg, fault, msg};
use serde_json::{Map, Value};
use std::pin::Pin;

/// Stops stand-ins and scripts that run each other without end.
const MAX_DEPTH: usize = 16;

/// The sections of `studio.toml` that steps refer to.
#[derive(Clone, Copy)]
pub struct Definitions<'a> {
    pub actions: &'a IndexMap<String, Step>,
    pub rules: &'a IndexMap<String, Rule>,
    pub shapes: &'a IndexMap<String, Shape>,
    pub sources: &'a IndexMap<String, Source>,
}

/// Over all the steps of one action, and all that its scripts send and get.
const MAX_ACTION_TEXT_BYTES: usize = 64 << 20;

/// The files, the database and the script engine.
#[async_trait]
pub trait Outside: Sync {
    fn read(&self, file: &str) -> Result<String, Fault>;
    /// A folder's passages that share words with the query, best first.
    async fn search(&self, folder: &str, query: &str) -> Result<Vec<Passage>, Fault>;
    /// A table of the run's database; empty if there is none.
    async fn rows(&self, table: &str) -> Result<Rows, Fault>;
    /// Returns the new rows' numbers.
    async fn insert(&self, table: &str, rows: &Rows) -> Result<Vec<i64>, Fault>;
    async fn script(&self, file: &str, stage: &mut Stage<'_>) -> Result<Datum, Fault>;
}

/// A step's result.
#[derive(Clone, Debug, Default)]
pub struct Datum {
    pub value: Value,
    /// The same as text, where the origins of its parts are known.
    pub traced: Option<Traced>,
}

impl From<Value> for Datum {
    fn from(value: Value) -> Self {
        Self { value, traced: None }
    }
}

impl From<Traced> for Datum {
    fn from(traced: Traced) -> Self {
        Self { value: traced.to_string().into(), traced: Some(traced) }
    }
}

impl Datum {
    /// About how many bytes it takes. Many short pieces take far more than their text.
    pub(crate) fn size(&self) -> usize {
        match &self.traced {
            Some(text) => text.0.iter().map(|piece| piece.text.len() + size_of_val(piece)).sum(),
            None => plain_text(&self.value).len(),
        }
    }

    pub fn into_text(self, origin: Origin) -> Traced {
        self.traced.unwrap_or_else(|| Traced::new(plain_text(&self.value), origin))
    }
}

/// What the actions of one turn share.
#[derive(Clone, Debug, Default)]
pub struct Material {
    pub(crate) results: IndexMap<String, Datum>,
    /// Every passage found so far.
    pub(crate) passages: Vec<Passage>,
    /// Those in the prompt, in the order of their numbers, each with its event.
    pub(crate) numbered: Vec<(Passage, EventId)>,
}

pub struct Stage<'a> {
    pub host: &'a mut dyn Host,
    pub material: Material,
    /// The user's message.
    pub question: &'a str,
    /// What a step hands to its action.
    pub input: Option<&'a str>,
    pub written: Vec<(String, Rows)>,
    pub(crate) turn: u32,
    pub(crate) outside: &'a dyn Outside,
    pub(crate) definitions: Definitions<'a>,
    /// The `with` of each running step.
    pub(crate) given: Vec<Map<String, Value>>,
    /// A script's texts may be the user's or the model's, so they are never searched for slots.
    pub(crate) literal: bool,
    /// The bytes of text that its steps have made so far.
    text_bytes: usize,
}

type Pending<'t> = Pin<Box<dyn Future<Output = Result<Datum, Fault>> + Send + 't>>;

impl<'a> Stage<'a> {
    pub fn new(
        host: &'a mut dyn Host,
        outside: &'a dyn Outside,
        definitions: Definitions<'a>,
        call: &Call<'a>,
    ) -> Self {
        let (material, written, given) = Default::default();
        Self {
            host,
            material,
            question: call.message,
            turn: call.key.turn,
            input: None,
            written,
            outside,
            definitions,
            given,
            literal: false,
            text_bytes: 0,
        }
    }

    /// Steps can double a text again and again, which would otherwise end only when memory does.
    pub fn count_text(&mut self, bytes: usize) -> Result<(), Fault> {
        self.text_bytes += bytes;
        if self.text_bytes <= MAX_ACTION_TEXT_BYTES {
            return Ok(());
        }
        let megabytes = MAX_ACTION_TEXT_BYTES >> 20;
        Err(fault!(
            "stand-in-text",
            "动作已被终止：它的步骤生成的文本超过了 {megabytes} MB",
            "The action was stopped: its steps made more than {megabytes} MB of text"
        ))
    }

    pub fn run<'t>(&'t mut self, step: &'t Step) -> Pending<'t> {
        self.run_as(step, false)
    }

    pub fn run_for_script<'t>(&'t mut self, step: &'t Step) -> Pending<'t> {
        self.run_as(step, true)
    }

    fn run_as<'t>(&'t mut self, step: &'t Step, literal: bool) -> Pending<'t> {
        Box::pin(async move {
            let (name, kind) = step.kind()?;
            if self.given.len() == MAX_DEPTH {
                return Err(fault!(
                    "stand-in-depth",
                    "模拟实现的嵌套超过了 {MAX_DEPTH} 层",
                    "Stand-ins are nested more than {MAX_DEPTH} deep"
                ));
            }
            if let Some(test) = &step.when
                && !self.holds(test, name).await?
            {
                return Ok(Datum::default());
            }
            self.given.push(step.with.clone());
            let outer = std::mem::replace(&mut self.literal, literal);
            let result = self.perform(kind).await;
            self.literal = outer;
            self.given.pop();
            if let (Ok(result), Some(name)) = (&result, &step.name) {
                self.material.results.insert(name.clone(), result.clone());
            }
            result
        })
    }

    async fn perform(&mut self, kind: Kind<'_>) -> Result<Datum, Fault> {
        match kind {
            Kind::Steps(steps) => {
                let mut last = Datum::default();
                for step in steps {
                    let result = self.run_as(step, self.literal).await?;
                    if step.name.is_none() && !result.value.is_null() {
                        last = result;
                    }
                }
                Ok(last)
            }
            Kind::Run(name) => self.run(defined(self.definitions.actions, "actions", name)?).await,
            Kind::Text(text) => Ok(self.fill(text)?.into()),
            Kind::Template(file) => Ok(self.template(file)?.render(&[]).into()),
            Kind::Script(file) => self.outside.script(file, self).await,
            Kind::Extract(rule) => self.extract(rule).await,
            Kind::Ask(ask) => self.ask(ask).await,
            Kind::Parse(parse) => self.parse(parse).await,
            Kind::Signals(signals) => self.apply_signals(signals).await,
            Kind::Search(search) => self.search_step(search).await,
            Kind::ToolLoop(options) => self.tool_loop(options).await,
            Kind::Answer(answer) => self.answer(answer).await,
            Kind::Cite(text) => self.cite(text).await,
            Kind::Recall(table) => self.recall(table).await,
            Kind::Remember(remember) => self.remember(remember).await,
            Kind::Profile(profile) => Ok(self.profile(profile)),
            Kind::Screen(screen) => self.screen_step(screen).await,
            Kind::Cap(cap) => self.cap_step(cap).await,
            Kind::Tool(tool) => {
                let args = self.fill_values(&tool.args)?;
                Ok(self.host.call_tool(&tool.name, args).await?.into())
            }
            Kind::Query(query) => self.query(query).await,
            Kind::Insert(insert) => self.insert_step(insert).await,
            Kind::Save(values) => {
                for (name, value) in values {
                    let value = self.fill(value)?.to_string();
                    self.host.save_param(name, &value);
                }
                Ok(Datum::default())
            }
            Kind::Warn(text) => {
                let message = Msg::verbatim(self.fill(text)?);
                self.finding("stand-in-warning", message, None);
                Ok(Datum::default())
            }
        }
    }

    async fn holds(&mut self, test: &str, kind: &str) -> Result<bool, Fault> {
        let within = |fault: Fault| fault.within(Msg::verbatim(format!("when = \"{test}\"")));
        let condition = parse_condition(test).map_err(|(_, message)| within(Fault::new("bad-stand-in", message)))?;
        let values: IndexMap<_, _> = condition
            .parameters
            .iter()
            .filter_map(|name| Some((&*name.name, sql_value(&self.lookup(&name.name)?.value))))
            .collect();
        let holds = evaluate_condition(test, &|name| values.get(name).cloned()).map_err(within)?.holds;
        if !holds {
            let facts =
                values.iter().map(|(name, value)| (Msg::verbatim(format!("@{name}")), Msg::verbatim(value))).collect();
            let title = msg!("跳过 {kind}：不满足 {test}", "Skipped {kind}: {test} does not hold");
            self.note(Note { facts, ..note("skipped", title) }).await?;
        }
        Ok(holds)
    }

    /// An event with nothing inside it.
    pub async fn note(&mut self, note: Note) -> Result<EventId, Fault> {
        self.note_with(note, Vec::new()).await
    }

    pub(crate) async fn note_with(&mut self, note: Note, findings: Vec<Finding>) -> Result<EventId, Fault> {
        let id = self.host.begin_note(note.clone()).await?;
        findings.into_iter().for_each(|finding| self.host.finding(finding));
        self.host.end_note(id, note).await?;
        Ok(id)
    }

    pub(crate) fn finding(&mut self, code: &str, message: Msg, loc: Option<Loc>) {
        self.host.finding(Finding::new(code, message, loc));
    }

    /// The language of labels in a prompt, which the library chooses the same way.
    pub(crate) fn lang(&mut self) -> Lang {
        if self.host.value("EWA_LANG").is_some_and(|lang| lang.eq_ignore_ascii_case("enus")) {
            Lang::En
        } else {
            Lang::Zh
        }
    }
}

pub fn note(topic: &str, title: Msg) -> Note {
    Note { topic: topic.into(), title, ..Note::default() }
}

pub(crate) fn table(columns: &[&str], rows: impl IntoIterator<Item = Vec<SqlValue>>) -> Option<Rows> {
    Some(Rows { columns: columns.iter().map(ToString::to_string).collect(), rows: rows.into_iter().collect() })
}

pub(crate) fn defined<'d, T>(section: &'d IndexMap<String, T>, heading: &str, name: &str) -> Result<&'d T, Fault> {
    let found = section.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, found)| found);
    found.ok_or_else(|| {
        fault!("bad-stand-in", "studio.toml 中没有 [{heading}.{name}]", "studio.toml has no [{heading}.{name}]")
    })
}

pub(crate) fn sql_value(value: &Value) -> SqlValue {
    match value {
        Value::Null => SqlValue::Null,
        Value::Bool(truth) => (*truth).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), SqlValue::Int),
        other => plain_text(other).into(),
    }
}
