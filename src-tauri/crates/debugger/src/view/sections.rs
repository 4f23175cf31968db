//! The parts of an event's details, by its kind.

use super::request::{PieceView, value_source};
use super::{EventKind, Viewer};
use crate::change::{answered_at, children};
use crate::highlight::Syntax;
use mode_engine::{Completion, Detail, Event, EventId, ParamVerdict, Resolved, Traced, TurnRecord};
use mode_sql::{Rows, Verdict};
use mode_syntax::{Loc, Msg, msg};
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "DetailSection")]
pub struct Section {
    /// The same for the same kind of section of any event.
    pub id: &'static str,
    pub title: Msg,
    pub open: bool,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "DetailBody")]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Body {
    Facts {
        facts: Vec<(Msg, Msg)>,
    },
    Text {
        text: String,
        syntax: Option<Syntax>,
    },
    Pieces {
        pieces: Vec<PieceView>,
    },
    /// `links` has, for each row, the event that it leads to.
    Rows {
        rows: Rows,
        links: Vec<Option<EventId>>,
    },
    Placeholders {
        placeholders: Vec<PlaceholderView>,
    },
    Verdicts {
        verdicts: Vec<ParamVerdict>,
    },
    Condition {
        verdict: Verdict,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PlaceholderView {
    pub name: String,
    pub value: Option<String>,
    pub origin: Msg,
    /// The weaker values of the same name.
    pub overrode: Vec<(Msg, String)>,
    pub loc: Option<Loc>,
}

impl Body {
    pub(super) fn plain(text: &str) -> Self {
        Self::Text { text: text.into(), syntax: None }
    }

    pub(super) fn code(text: &str, syntax: Syntax) -> Self {
        Self::Text { text: text.into(), syntax: Some(syntax) }
    }

    pub(super) fn guessed(text: &str) -> Self {
        Self::Text { text: text.into(), syntax: Syntax::guess(text) }
    }

    pub(super) fn json(value: &impl Serialize) -> Self {
        Self::code(&format!("{:#}", json!(value)), Syntax::Json)
    }

    pub(super) fn rows(rows: &Rows) -> Self {
        Self::Rows { rows: rows.clone(), links: Vec::new() }
    }

    pub(super) fn facts(facts: impl IntoIterator<Item = (Msg, Option<impl std::fmt::Display>)>) -> Self {
        Self::Facts {
            facts: facts.into_iter().filter_map(|(label, fact)| Some((label, Msg::verbatim(fact?)))).collect(),
        }
    }

    pub(super) fn pairs<'p>(pairs: impl IntoIterator<Item = (&'p String, &'p String)>) -> Self {
        Self::facts(pairs.into_iter().map(|(name, value)| (Msg::verbatim(name), Some(value))))
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Facts { facts } => facts.is_empty(),
            Self::Text { text, .. } => text.is_empty(),
            Self::Pieces { pieces } => pieces.is_empty(),
            Self::Placeholders { placeholders } => placeholders.is_empty(),
            Self::Verdicts { verdicts } => verdicts.is_empty(),
            Self::Rows { .. } | Self::Condition { .. } => false,
        }
    }
}

impl Section {
    pub(super) fn new(id: &'static str, title: Msg, body: Body) -> Self {
        Self { id, title, open: true, body }
    }

    pub(super) fn closed(self) -> Self {
        Self { open: false, ..self }
    }
}

impl Viewer<'_> {
    pub(super) fn sections(&self, event: &Event, turn: &TurnRecord) -> Vec<Section> {
        let traced =
            |id, title, text: &Traced| Section::new(id, title, Body::Pieces { pieces: self.pieces(event, text) });
        let answered = answered_at(self.run, event);
        let said = answered.and_then(Event::model_reply).map_or("", |reply| &reply.text);
        let raw_reply = Section::new("reply", msg!("模型的原始回复", "The model's raw reply"), Body::guessed(said));
        let mut sections = match &event.detail {
            Detail::Turn { .. } => turn_sections(turn),
            Detail::Route { chosen, reason } => {
                let facts = chosen.iter().map(Msg::verbatim).zip(reason.clone()).collect();
                vec![Section::new("route", msg!("选中的模式", "The mode chosen"), Body::Facts { facts }), raw_reply]
            }
            Detail::Step { .. } => {
                let said =
                    children(self.run, event.id).filter_map(Event::model_reply).last().map_or("", |reply| &reply.text);
                vec![Section::new("reply", msg!("回复", "Reply"), Body::plain(said))]
            }
            Detail::Gate { verdicts, question } => {
                let placed = |verdict: &ParamVerdict| ParamVerdict {
                    loc: self.today(event, verdict.loc.as_ref()),
                    ..verdict.clone()
                };
                let verdicts = verdicts.iter().map(placed).collect();
                vec![
                    Section::new("verdicts", msg!("参数", "Parameters"), Body::Verdicts { verdicts }),
                    Section::new(
                        "question",
                        msg!("向用户提问", "Asked of the user"),
                        Body::plain(question.as_deref().unwrap_or_default()),
                    ),
                    raw_reply,
                ]
            }
            Detail::Prompt { role, text, .. } => vec![traced("text", Msg::verbatim(role.name()), text)],
            Detail::ToolCheck { calls } if event.elapsed_ms.is_some() => {
                vec![raw_reply, Section::new("calls", msg!("解析出的调用", "Parsed calls"), Body::json(calls))]
            }
            Detail::ToolCheck { .. } => vec![raw_reply],
            Detail::Tool { args, result } => {
                let mut sections = vec![
                    Section::new(
                        "arguments",
                        msg!("参数", "Arguments"),
                        Body::code(&json!(args).to_string(), Syntax::Json),
                    ),
                    traced("result", msg!("回传给模型的文本", "Fed back to the model"), result),
                ];
                let exchange = answered
                    .and_then(Event::effect)
                    .map(|(_, effect, answer)| self.effect_sections(event, effect, answer, turn));
                sections.extend(exchange.into_iter().flatten());
                sections
            }
            Detail::Effect { effect, answer, .. } => self.effect_sections(event, effect, answer.as_ref(), turn),
            Detail::Complete(completion) => completion_sections(completion),
            Detail::Note(note) => {
                let rows = note.rows.iter().map(|rows| Body::Rows { rows: rows.clone(), links: note.links.clone() });
                let facts = Section::new("facts", msg!("概要", "Summary"), Body::Facts { facts: note.facts.clone() });
                let text = note.text.iter().map(|text| traced("text", msg!("文本", "Text"), text));
                std::iter::once(facts)
                    .chain(text)
                    .chain(rows.map(|body| Section::new("rows", msg!("行", "Rows"), body)))
                    .collect()
            }
        };
        let placeholders = self.placeholders(
            event,
            event
                .placeholders
                .iter()
                .chain(answered.filter(|inner| inner.id != event.id).into_iter().flat_map(|inner| &inner.placeholders)),
        );
        let title = if EventKind::of(event) == EventKind::Sql {
            msg!("绑定的值", "Bound values")
        } else {
            msg!("占位符", "Placeholders")
        };
        let place = sections.iter().position(|section| !section.open).unwrap_or(sections.len());
        sections.insert(place, Section::new("placeholders", title, placeholders));
        sections.insert(
            0,
            Section::new(
                "edits",
                msg!("从这里起修改的参数", "Parameters changed from here on"),
                Body::pairs(&event.edits),
            ),
        );
        sections.retain(|section| !section.body.is_empty());
        sections
    }

    fn placeholders<'u>(&self, event: &Event, used: impl Iterator<Item = &'u Resolved>) -> Body {
        let mut seen = std::collections::HashSet::new();
        let view = |used: &Resolved| PlaceholderView {
            name: used.name.clone(),
            value: used.value.clone(),
            origin: match used.source.map(value_source) {
                None => msg!("没有值", "no value"),
                Some(source) if used.replaced => source,
                Some(source) => source.because(&msg!("此处不替换", "not replaced here")),
            },
            overrode: used.overrode.iter().map(|(source, value)| (value_source(*source), value.clone())).collect(),
            loc: self.today(event, used.loc.as_ref()),
        };
        Body::Placeholders {
            placeholders: used.filter(|used| seen.insert((&used.name, used.replaced))).map(view).collect(),
        }
    }
}

fn turn_sections(turn: &TurnRecord) -> Vec<Section> {
    let (input, deployment, outcome) = (&turn.input, &turn.deployment, &turn.outcome);
    let facts = [
        (msg!("模式", "Mode"), outcome.mode.clone().or(Some(input.mode.clone()))),
        (msg!("指定的步骤", "Step named"), input.step.clone()),
        (msg!("运行方式", "Profile"), Some(deployment.profile.name().into())),
        (msg!("模型", "Model"), Some(format!("{} / {}", deployment.provider, deployment.model))),
        (Msg::verbatim("HOST_BASE"), Some(deployment.host_base.clone())),
        (msg!("时间", "Time"), Some(turn.now.clone())),
    ];
    vec![
        Section::new("message", msg!("用户消息", "The user's message"), Body::plain(&input.message)),
        Section::new("reply", msg!("回复", "Reply"), Body::plain(outcome.reply.as_deref().unwrap_or_default())),
        Section::new("parameters", msg!("请求参数", "Request parameters"), Body::pairs(&input.params)),
        Section::new("deployment", msg!("运行环境", "Played with"), Body::facts(facts)).closed(),
    ]
}

fn completion_sections(completion: &Completion) -> Vec<Section> {
    let facts = completion.reason.iter().map(|reason| (msg!("原因", "Why"), reason.clone())).collect();
    let test = match &completion.verdict {
        Some(verdict) => Body::Condition { verdict: verdict.clone() },
        None => Body::code(completion.test.as_deref().unwrap_or_default(), Syntax::Sql),
    };
    vec![
        Section::new("facts", msg!("未显示", "Not shown"), Body::Facts { facts }),
        Section::new("test", Msg::verbatim("test"), test),
        Section::new(
            "html",
            Msg::verbatim("HTML"),
            Body::code(completion.html.as_deref().unwrap_or_default(), Syntax::Html),
        ),
    ]
}
