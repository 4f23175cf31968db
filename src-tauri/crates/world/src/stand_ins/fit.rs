//! Whether a kept answer fits a question, and if not, why.

use super::asked::{Asked, AskedKind};
use super::kept::{KeptAnswer, Scope};
use super::kept_index::KeptAnswers;
use mode_syntax::{Msg, msg, same_name};
use serde::Serialize;
use std::collections::BTreeSet;
use ts_rs::TS;

/// How a question differs from the one that an answer was kept for. It sorts from the nearest to the farthest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Differences {
    file: bool,
    declaration: bool,
    values: bool,
    turn: bool,
}

/// How the user may have a kept answer serve a question that it does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "KeptReuse")]
pub enum Reuse {
    AnyTurn,
    AnyValue,
    /// The file was renamed, or the declaration was edited in a way that does not change the answer.
    HereToo,
}

/// The kept answer that comes nearest to a question without fitting it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "KeptMisfit")]
pub struct Misfit {
    pub reason: Msg,
    pub reuse: Option<Reuse>,
    /// What to keep, if the user takes up `reuse`.
    #[serde(skip)]
    #[ts(skip)]
    pub reused: KeptAnswer,
}

impl Asked {
    /// The same query, API, command or action by name. The model's prompt is not compared, so its place counts too.
    fn has_same_subject(&self, other: &Self) -> bool {
        let is_same_request = self.kind == other.kind && self.purpose == other.purpose && self.mode == other.mode;
        let is_same_place = self.kind != AskedKind::Model || self.has_same_place(other);
        is_same_request && is_same_place && same_name(&self.name, &other.name)
    }

    fn has_same_place(&self, other: &Self) -> bool {
        self.step == other.step && self.round == other.round
    }
}

impl KeptAnswer {
    /// Those that its scope does not excuse. Nothing if it is about something else.
    fn differences(&self, asked: &Asked, scope: Scope) -> Option<Differences> {
        let own = &self.asked;
        if !own.has_same_subject(asked) {
            return None;
        }
        let has_same_values = own.values == asked.values && own.message == asked.message && own.input == asked.input;
        Some(Differences {
            file: own.file.is_some() && own.file != asked.file,
            declaration: own.declaration.is_some() && own.declaration != asked.declaration,
            values: scope < Scope::AnyValue && !has_same_values,
            turn: scope < Scope::AnyTurn && own.turn != asked.turn,
        })
    }

    fn fits(&self, asked: &Asked, scope: Scope) -> bool {
        self.differences(asked, scope) == Some(Differences::default())
    }

    /// Whether keeping this one makes the older one pointless: it was for the same question, and for no more.
    pub fn replaces(&self, older: &Self) -> bool {
        older.scope <= self.scope && older.fits(&self.asked, Scope::Exact)
    }

    fn reason(&self, asked: &Asked, differences: Differences) -> Msg {
        let (own, name) = (&self.asked, &asked.name);
        let unused = msg!("没有使用为 {name} 保存的回答", "The answer kept for {name} is not used");
        let cause = if differences.file {
            let file = own.file.as_deref().unwrap_or_default();
            msg!("它是为 {file} 保存的", "it was kept for {file}")
        } else if differences.declaration {
            match asked.kind {
                AskedKind::Query => msg!("保存之后查询改过了", "the query has been edited since"),
                AskedKind::Command => msg!("保存之后命令改过了", "the command has been edited since"),
                AskedKind::Action => msg!("保存之后动作的类改过了", "the action's class has changed since"),
                AskedKind::Api => msg!("保存之后请求改过了", "the request has been edited since"),
                AskedKind::Model => msg!(
                    "保存之后提示词或其中的数据变了。请用真实模型再运行，并重新保存回答",
                    "the prompt, or the data in it, has changed since. Run it live, and keep its answers again"
                ),
            }
        } else if differences.values {
            other_value(own, asked)
        } else {
            let (then, now) = (own.turn, asked.turn);
            msg!("它是为第 {then} 轮保存的，现在是第 {now} 轮", "it was kept for turn {then}, and this is turn {now}")
        };
        unused.because(&cause)
    }
}

fn other_value(then: &Asked, now: &Asked) -> Msg {
    let names: BTreeSet<&String> = then.values.keys().chain(now.values.keys()).collect();
    if let Some(name) = names.into_iter().find(|&name| then.values.get(name) != now.values.get(name)) {
        let shown = |asked: &Asked| asked.values.get(name).map_or("NULL".into(), |value| format!("\"{value}\""));
        let (old, new) = (shown(then), shown(now));
        return msg!("保存时 @{name} 是 {old}，现在是 {new}", "it was kept for @{name} = {old}, and now that is {new}");
    }
    if then.message != now.message {
        let message = then.message.as_deref().unwrap_or_default();
        return msg!("它是为消息“{message}”保存的", "it was kept for the message \"{message}\"");
    }
    msg!("保存时动作得到的是另一段文本", "it was kept for another input")
}

/// Of those that fit, the one that was kept for the most similar question, and then the newest.
pub(super) fn fitting<'k>(kept: &'k KeptAnswers, asked: &Asked) -> Option<&'k KeptAnswer> {
    let nearness = |kept: &&KeptAnswer| {
        let strictly = kept.differences(asked, Scope::Exact);
        let knows_declaration = kept.asked.declaration.is_some();
        (
            std::cmp::Reverse((kept.from_snapshot, strictly, kept.scope)),
            kept.asked.has_same_place(asked),
            knows_declaration,
        )
    };
    kept.candidates(asked).filter(|kept| kept.fits(asked, kept.scope)).max_by_key(nearness)
}

impl Misfit {
    /// Nothing if no answer was kept for this subject, or if one fits.
    pub fn among<'k>(kept: impl DoubleEndedIterator<Item = &'k KeptAnswer>, asked: &Asked) -> Option<Self> {
        let compared = kept.rev().filter_map(|kept| Some((kept.differences(asked, kept.scope)?, kept)));
        let (differences, nearest) = compared.min_by_key(|(differences, _)| *differences)?;
        let mut reused = nearest.clone();
        let reuse = match differences {
            Differences { file: false, declaration: false, values: false, turn: false } => return None,
            Differences { file: false, declaration: false, values: false, .. } => {
                reused.scope = Scope::AnyTurn;
                Some(Reuse::AnyTurn)
            }
            Differences { file: false, declaration: false, .. } => {
                reused.scope = Scope::AnyValue;
                Some(Reuse::AnyValue)
            }
            Differences { file: true, declaration: true, .. } | Differences { values: true, .. } => None,
            _ => {
                let declaration = nearest.asked.declaration.as_ref().and(asked.declaration.clone());
                reused.asked = Asked { declaration, ..asked.clone() };
                Some(Reuse::HereToo)
            }
        };
        Some(Self { reason: nearest.reason(asked, differences), reuse, reused })
    }
}
