//! A step's request under construction. Each flow adds the parts in its own order.

use super::history::{History, excerpt};
use crate::chat::StoredMessage;
use crate::effect::Message;
use crate::event::{Dropped, EventId};
use crate::record::{Shown, ShownKind};
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::Place;
use mode_syntax::{Attr, Difference, Fault, Msg, Prompt, Role, Source, Step, msg, split_list};

pub(super) struct Draft<'a> {
    step: Step<'a>,
    history: History,
    pub messages: Vec<Message>,
}

impl Draft<'_> {
    /// The messages as they are sent, and an account of those that are not.
    pub fn finish(mut self) -> (Vec<Message>, Vec<Dropped>) {
        if self.messages.first().is_some_and(|first| first.role != Role::System) {
            self.messages.sort_by_key(|message| message.role != Role::System);
        }
        (self.messages, self.history.dropped)
    }
}

impl<'a> Turn<'a> {
    /// A request that holds the history so far.
    pub(super) fn draft(&mut self, step: Step<'a>) -> Result<Draft<'a>, Fault> {
        let history = self.history(self.scope()?, step);
        let messages = history.kept.iter().map(|&index| self.chat.messages[index].as_history()).collect();
        Ok(Draft { step, history, messages })
    }

    /// Whether the request parameter `prompts` lets a prompt through.
    pub(super) fn is_selected(&self, prompt: Prompt<'a>) -> bool {
        let is_listed = |list| split_list(list).any(|name| self.profile.same_spelling(name, &prompt.name()));
        self.role_of(prompt) == Role::System || self.values.setting("prompts").is_none_or(is_listed)
    }

    pub(super) fn is_in_history(&self, draft: &Draft<'a>, prompt: Prompt<'a>) -> bool {
        let (step, name) = (draft.step.name(), prompt.name());
        let mut sent = draft.history.kept.iter().chain(&draft.history.over_budget);
        sent.any(|&index| self.chat.messages[index].is_prompt(&step, &name, self.profile))
    }

    pub(super) fn leave_out(&self, draft: &mut Draft<'a>, prompt: Prompt<'a>, text: &str, reason: Msg) {
        let (name, loc) = (prompt.name().into(), self.tag_loc(*prompt));
        draft.history.dropped.push(Dropped { name, role: prompt.role(), excerpt: excerpt(text), reason, loc });
    }

    fn store_prompt(&mut self, name: &str, message: &Message, event: EventId) {
        let stored = self.message(message.role, message.text.to_string());
        self.chat.messages.push(StoredMessage { prompt: Some(name.into()), event: Some(event), ..stored });
    }

    pub(super) fn add(&mut self, draft: &mut Draft<'a>, name: &str, message: Message, event: EventId) {
        self.store_prompt(name, &message, event);
        draft.messages.push(message);
    }

    /// Builds a prompt and adds it, unless the history has it or it is filtered out.
    pub(super) async fn add_prompt(&mut self, draft: &mut Draft<'a>, prompt: Prompt<'a>) -> Result<(), Fault> {
        let (name, is_in_history) = (prompt.name(), self.is_in_history(draft, prompt));
        let was_fetched = matches!(prompt.source(), Source::Api(_))
            && self.chat.messages.iter().any(|message| message.is_prompt(&self.chat.step, &name, self.profile));
        if was_fetched && (is_in_history || !self.profile.has(Difference::StaleResponse)) {
            self.remark_stale_response(prompt);
        }
        if is_in_history {
            return Ok(());
        }
        if !self.is_selected(prompt) {
            let reason = msg!("不在请求参数 prompts 之列。", "Not named by the request parameter prompts.");
            self.leave_out(draft, prompt, prompt.text().as_str(), reason);
            return Ok(());
        }
        let (event, text) = self.build_prompt(prompt, Place::Prompt).await?;
        let message = Message { role: self.role_of(prompt), text };
        if message.text.is_empty() {
            let reason = msg!("内容为空，连同 prefix 一起被略去。", "It is empty, so it is left out with its prefix.");
            self.leave_out(draft, prompt, &prompt.value(Attr::Prefix).unwrap_or_default(), reason);
            // The library has stored a prompt by the time that its placeholders turn out to leave nothing.
            if !message.text.0.is_empty() && self.profile.has(Difference::EmptyMessages) {
                self.store_prompt(&name, &message, event);
            }
            return Ok(());
        }
        if prompt.flag(Attr::ShowInChat) {
            self.outcome.shown.push(Shown { kind: ShownKind::Prompt, text: message.text.to_string(), event });
        }
        self.add(draft, &name, message, event);
        Ok(())
    }

    pub(super) fn add_tool_results(&mut self, draft: &mut Draft<'a>, check: Prompt<'a>, results: Message) {
        if check.flag(Attr::ShowInChat) {
            self.show(ShownKind::Prompt, results.text.to_string());
        }
        self.add(draft, &check.name(), results, self.current_id());
    }

    /// Adds the user's message, after a `preamble` within the same message.
    pub(super) fn add_user_message(&mut self, draft: &mut Draft<'a>, preamble: Traced) {
        let mut text = preamble;
        text.push(&self.input.message, Origin::User);
        self.store_user_message(text.to_string());
        draft.messages.push(Message { role: Role::User, text });
    }

    pub(super) fn store_user_message(&mut self, text: String) {
        self.chat.messages.push(StoredMessage { by_user: true, ..self.message(Role::User, text) });
    }

    /// What the user said in the parent chat, once for each turn.
    pub(super) fn parent_inputs(&self) -> impl Iterator<Item = Traced> {
        let mut inputs: Vec<_> =
            self.chat.parent.iter().flat_map(|parent| &parent.messages).filter(|m| m.by_user).collect();
        inputs.dedup_by_key(|message| message.turn);
        inputs.into_iter().map(|message| Traced::new(&message.text, Origin::History { turn: 0, event: None }))
    }
}
