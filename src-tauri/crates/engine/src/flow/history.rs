//! Which stored messages a step's request starts with.

use crate::chat::StoredMessage;
use crate::effect::Message;
use crate::event::{Dropped, Finding};
use crate::filing::LogRow;
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use mode_syntax::{Attr, Difference, Mode, Msg, ProfileId, Role, Source, Step, estimate_tokens, msg, same_name};

/// The messages that are kept, by their index in the chat, and an account of the others.
#[derive(Default)]
pub(super) struct History {
    pub kept: Vec<usize>,
    pub dropped: Vec<Dropped>,
    /// The prompts that count as sent, though the token budget has dropped them.
    pub over_budget: Vec<usize>,
}

/// Stands in a stored message for the name of a prompt, which the response of a step's `api` does not have.
pub(super) const STEP_API: &str = "(api)";

/// Of the messages left out for one reason, those before the latest so many are summed up in one entry. To list them all
/// would make a chat's trace grow with the square of its length.
const MOST_LISTED: usize = 10;

impl StoredMessage {
    pub(super) fn as_history(&self) -> Message {
        Message { role: self.role, text: self.traced() }
    }

    pub(super) fn traced(&self) -> Traced {
        Traced::new(&self.text, Origin::History { turn: self.turn, event: self.event })
    }

    /// Whether a later request may hold it.
    pub(super) fn is_visible(&self) -> bool {
        !self.skip && !matches!(self.role, Role::Other(_))
    }

    pub(super) fn is_prompt(&self, step: &str, name: &str, profile: ProfileId) -> bool {
        let has_name = self.prompt.as_deref().is_some_and(|prompt| same_name(prompt, name));
        has_name && !self.is_log && profile.same_spelling(&self.step, step)
    }

    fn dropped(&self, reason: &Msg) -> Dropped {
        let name = self.prompt.clone().unwrap_or_default();
        Dropped { name, role: self.role, excerpt: excerpt(&self.text), reason: reason.clone(), loc: None }
    }
}

pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(80).collect()
}

impl History {
    fn drop_where(
        &mut self,
        messages: &[StoredMessage],
        reason: Msg,
        mut goes: impl FnMut(&StoredMessage) -> bool,
    ) -> usize {
        let gone: Vec<usize> = self.kept.extract_if(.., |&mut index| goes(&messages[index])).collect();
        let (earlier, listed) = gone.split_at(gone.len().saturating_sub(MOST_LISTED));
        if let Some(&first) = earlier.first() {
            let count = earlier.len();
            let summary = msg!("从这条起的 {count} 条消息", "This and the messages after it, {count} in all");
            self.dropped.push(messages[first].dropped(&summary.because(&reason)));
        }
        self.dropped.extend(listed.iter().map(|&index| messages[index].dropped(&reason)));
        gone.len()
    }
}

impl<'a> Turn<'a> {
    pub(super) fn history(&mut self, mode: Mode<'a>, step: Step<'a>) -> History {
        let counts_blanks = self.profile.has(Difference::EmptyMessages);
        let counts =
            |message: &StoredMessage| message.is_visible() && (counts_blanks || !message.text.trim().is_empty());
        let visible = self.chat.messages.iter().enumerate().filter(|(_, message)| counts(message));
        let mut history = History { kept: visible.map(|(index, _)| index).collect(), ..History::default() };
        self.retire_stale_prompts(step, &mut history);
        self.leave_out_by_profile(step, &mut history);
        self.fit(mode, &mut history);
        history
    }

    /// Marks the stored copies of the prompts that this step is about to build again.
    fn retire_stale_prompts(&mut self, step: Step<'a>, history: &mut History) {
        let name = step.name();
        let messages = &self.chat.messages;
        let before = history.kept.clone();
        let expired = self.expired_cache(step);
        if let Some(limit) = expired {
            let reason = msg!(
                "已超过 cachedSeconds（{limit} 秒），重新生成。",
                "Older than cachedSeconds ({limit}), so built again."
            );
            history.drop_where(messages, reason, |message| message.prompt.is_some() && same_name(&message.step, &name));
        }
        if !self.profile.has(Difference::StaleResponse) {
            let fetched =
                step.prompts().filter(|prompt| matches!(prompt.source(), Source::Api(_)) && !prompt.is_tool_check());
            let fetched = fetched.filter(|&prompt| self.is_selected(prompt)).map(|prompt| prompt.name());
            let names: Vec<_> = fetched.chain([STEP_API.into()]).collect();
            let reason = msg!("被本轮重新获取的结果替换。", "Replaced by this turn's fresh response.");
            history.drop_where(messages, reason, |message| {
                names.iter().any(|prompt| message.is_prompt(&name, prompt, self.profile))
            });
        }
        for index in before.into_iter().filter(|index| history.kept.binary_search(index).is_err()) {
            self.chat.messages[index].skip = true;
        }
        if expired.is_some() && self.has_history {
            let now = self.values.now().strftime("%F %T %:z");
            self.log(LogRow::Rebuild, format!("系统提示词重建：{name}，时间：{now}"));
        }
    }

    /// The step's `cachedSeconds`, if the newest system message is older than that.
    fn expired_cache(&self, step: Step<'a>) -> Option<i64> {
        let counts_this_turn = self.profile.has(Difference::CacheClock);
        let mut counted =
            self.chat.messages.iter().filter(|message| counts_this_turn || message.turn < self.chat.turns);
        let newest = counted.rfind(|message| message.role == Role::System);
        let age = newest.map(|message| self.values.now().timestamp().as_second() - message.unix_time);
        step.cached_seconds().filter(|&limit| age.is_none_or(|age| age > limit))
    }

    fn leave_out_by_profile(&mut self, step: Step<'a>, history: &mut History) {
        let has = |test: fn(&StoredMessage) -> bool| history.kept.iter().any(|&index| test(&self.chat.messages[index]));
        let (has_exchange, has_reply) = (has(|m| m.action.is_some()), has(|m| m.role == Role::Assistant));
        if has_exchange {
            let reason = self.remark_forgotten_exchange();
            if self.profile.has(Difference::ActionHistory) {
                history.drop_where(&self.chat.messages, reason, |message| message.action.is_some());
            }
        }
        if has_reply && step.flag(Attr::MultiOnlyUserMsg) {
            self.remark_kept_replies(step);
            if !self.profile.has(Difference::OnlyUserMessages) {
                let reason =
                    msg!("multiOnlyUserMsg 不保留模型的回复。", "multiOnlyUserMsg leaves out the model's replies.");
                history.drop_where(&self.chat.messages, reason, |message| message.role == Role::Assistant);
            }
        }
    }

    fn fit(&mut self, mode: Mode<'a>, history: &mut History) {
        let (messages, most, budget) = (&self.chat.messages, mode.max_history_messages(), mode.max_history_tokens());
        let mut remaining = history.kept.len();
        let outside = msg!(
            "不在最近 {most} 条消息之内（maxHistoryMessages）。",
            "Not among the last {most} messages (maxHistoryMessages)."
        );
        let by_count = history.drop_where(messages, outside, |_| {
            remaining -= 1;
            remaining >= most
        });
        // A blank message has taken its place by now, and is not sent.
        history.kept.retain(|&index| !messages[index].text.trim().is_empty());
        let mut tokens: usize = history.kept.iter().map(|&index| estimate_tokens(&messages[index].text)).sum();
        let over = msg!(
            "历史超过了 {budget} 个 token（maxHistoryTokensK）。",
            "The history is over {budget} tokens (maxHistoryTokensK)."
        );
        let (in_window, mut remaining) = (history.kept.clone(), history.kept.len());
        let by_size = history.drop_where(messages, over, |message| {
            let goes = tokens > budget && remaining > 1 && message.role != Role::System;
            remaining -= usize::from(goes);
            tokens -= if goes { estimate_tokens(&message.text) } else { 0 };
            goes
        });
        history.over_budget =
            in_window.into_iter().filter(|index| history.kept.binary_search(index).is_err()).collect();
        for (count, kind) in [(by_count, Attr::MaxHistoryMessages), (by_size, Attr::MaxHistoryTokensK)] {
            if count > 0 {
                let limit = kind.name();
                let message = msg!(
                    "{limit} 使最早的 {count} 条消息未被发送。",
                    "{limit} left out the oldest messages: {count} of them."
                );
                self.record(Finding::new("history-truncated", message, self.attribute_loc(*mode, kind)));
            }
        }
    }
}
