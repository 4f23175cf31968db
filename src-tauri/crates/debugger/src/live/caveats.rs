//! Why the live prompt may not be what Send sends.

use mode_engine::{Answerer, Effect, Event, Origin, Output, StoredMessage};
use mode_syntax::{Attr, Element, Msg, Project, Source as PromptSource, msg, same_name};
use mode_workspace::{Route, Run, Source, Workspace};
use serde::Serialize;
use std::collections::HashMap;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CaveatKind {
    /// The request is the one that Send sends, but it has the chat's own copy of a prompt that was edited since.
    Edited,
    /// The cursor is in another mode than the one that Send goes to.
    OtherMode,
    /// It is not the chat's next turn.
    OtherTurn,
    NotReached,
    /// Send first asks which profile applies.
    NoProfile,
    NoMessage,
    /// Something on the way was not fetched, or was answered in the model's place.
    Unanswered,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "LiveCaveat")]
pub struct Caveat {
    pub kind: CaveatKind,
    pub message: Msg,
}

impl Caveat {
    pub(super) fn other_mode(shown: &str, chosen: &str) -> Self {
        let message = msg!(
            "消息会发给 {chosen}；这里显示的是正在编辑的 {shown}。",
            "Send goes to {chosen}. This is {shown}, where the cursor is."
        );
        Self { kind: CaveatKind::OtherMode, message }
    }

    pub(super) fn other_turn(is_later_turn: bool) -> Self {
        let message = match is_later_turn {
            true => msg!(
                "消息会开始一段新对话；这里显示的是后续的一轮。",
                "Send will begin a chat. This is a later turn of one."
            ),
            false => msg!(
                "消息会接着当前对话发送；这里显示的是新对话的第一轮。",
                "Send will continue the current chat. This is the first turn of a new one."
            ),
        };
        Self { kind: CaveatKind::OtherTurn, message }
    }

    pub(super) fn not_reached(is_named: bool) -> Self {
        let message = match is_named {
            true => msg!(
                "这一轮不会走到这个步骤，除非在请求里指定它。",
                "This turn does not reach this step, unless the request names it."
            ),
            false => msg!(
                "按现有的模拟回复，这一轮走不到这个步骤；这里假定它走到了。",
                "With the replies at hand this turn ends before this step. It is shown as if it went on."
            ),
        };
        Self { kind: CaveatKind::NotReached, message }
    }

    pub(super) fn no_profile() -> Self {
        let message = msg!("还没有选择运行方式：按线上，还是按手册。", "No profile is chosen yet, and they differ.");
        Self { kind: CaveatKind::NoProfile, message }
    }

    pub(super) fn no_message() -> Self {
        let message =
            msg!("还没有输入消息，这里先用一条示例代替。", "No message is typed yet, so an example stands in.");
        Self { kind: CaveatKind::NoMessage, message }
    }

    /// `earlier` are the events of the turn before the request.
    pub(super) fn unanswered(earlier: &[Event], asks_model: bool, asks_database: bool) -> Option<Self> {
        let is_open = |event: &&Event| match event.effect() {
            Some((_, effect, Some(answer))) => {
                let is_for_model = asks_model && matches!(effect, Effect::Model(_));
                let is_for_database = asks_database
                    && matches!(effect, Effect::Sql(it) if Route::of(&it.text, it.dialect, |_| false) == Route::Server);
                let is_borrowed = answer.replayed && answer.by != Answerer::StandIn;
                is_for_model || is_for_database || is_borrowed || answer.output == Output::Hole
            }
            _ => false,
        };
        let names = listed(earlier.iter().filter(is_open).map(|event| event.name.as_str()))?;
        let message =
            msg!("这些结果要到发送时才获取，可能不同：{names}", "May differ, as only Send asks for them: {names}");
        Some(Self { kind: CaveatKind::Unanswered, message })
    }

    /// `before` is the chat that `request` continues.
    pub(super) fn edited(before: &Run, request: &Event, workspace: &Workspace) -> Option<Self> {
        let pieces = || request.model_request().into_iter().flat_map(|sent| &sent.messages).flat_map(|it| &it.text.0);
        let is_sent = |stored: &&StoredMessage| {
            let origin = Origin::History { turn: stored.turn, event: stored.event };
            stored.prompt.is_some() && pieces().any(|piece| piece.origin == origin)
        };
        // Both sides have their credentials starred out.
        let sources = workspace.sources();
        let mut today = None;
        let mut projects = HashMap::new();
        let mut is_edited = |stored: &&StoredMessage| {
            let then = (stored.turn as usize).checked_sub(1).and_then(|index| before.sources.get(index));
            // A turn that was imported has no source to compare.
            let Some(then) = then.filter(|then| !then.is_empty() && **then != sources) else { return false };
            let then = projects.entry(stored.turn).or_insert_with(|| Source::project(then));
            let today = today.get_or_insert_with(|| Source::project(&sources));
            makings(then, &before.chat.mode, stored) != makings(today, &before.chat.mode, stored)
        };
        let edited = before.chat.messages.iter().filter(is_sent).filter(&mut is_edited);
        let names = listed(edited.filter_map(|stored| stored.prompt.as_deref()))?;
        let message = msg!(
            "对 {names} 的修改不会发送：这段对话沿用历史里的旧提示词，线上也是如此。",
            "Your edit to {names} will not be sent: this chat keeps the old text in its history, as the server does."
        );
        Some(Self { kind: CaveatKind::Edited, message })
    }
}

/// Nothing if there are no names.
fn listed<'n>(names: impl Iterator<Item = &'n str>) -> Option<String> {
    let names: indexmap::IndexSet<&str> = names.collect();
    (!names.is_empty()).then(|| Vec::from_iter(names).join(", "))
}

/// All that is written for a stored message's prompt: its own element, and the declaration that it reads from.
fn makings(project: &Project, mode: &str, stored: &StoredMessage) -> Option<Vec<String>> {
    let (mode, name) = (project.mode(mode)?, stored.prompt.as_deref()?);
    let prompt = mode.step(&stored.step)?.prompts().find(|prompt| same_name(&prompt.name(), name))?;
    let declared: Option<Element<'_>> = match prompt.source() {
        PromptSource::Sql(name) => mode.sql(&name.trimmed()).map(|sql| *sql),
        PromptSource::Api(name) => mode.api(&name.trimmed()).map(|api| *api),
        PromptSource::Action(name) => mode.action(&name.trimmed()).map(|action| *action),
        PromptSource::Text => None,
    };
    let mut parts = Vec::new();
    for element in declared.into_iter().flat_map(Element::descendants).chain(declared).chain([*prompt]) {
        let attributes = element.attributes().filter(|attribute| attribute.kind() != Attr::Description);
        parts.extend(attributes.map(|attribute| format!("{}={}", attribute.name(), attribute.value())));
        parts.push(element.text().as_str().to_owned());
    }
    Some(parts)
}
