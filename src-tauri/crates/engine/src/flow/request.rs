//! Assembles a step's request: the history, the prompts that it lacks, tool results, and the user's message.

use super::history::{History, STEP_API, excerpt};
use super::tool_check::Use;
use crate::chat::StoredMessage;
use crate::effect::Message;
use crate::event::{Detail, Dropped, PromptSource};
use crate::record::ShownKind;
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::Place;
use crate::wording::{CURRENT_INPUT, EARLIER_INPUTS};
use mode_syntax::{Attr, Difference, Fault, Msg, Prompt, Role, Source, Step, msg, same_name, split_list};

const TWICE: Difference = Difference::ToolsTwice;

/// A request under construction.
struct Draft<'a> {
    step: Step<'a>,
    history: History,
    messages: Vec<Message>,
}

impl<'a> Turn<'a> {
    pub(super) async fn assemble(&mut self, step: Step<'a>) -> Result<(Vec<Message>, Vec<Dropped>), Fault> {
        let history = self.history(self.scope()?, step);
        let mut messages: Vec<Message> = Vec::new();
        if step.flag(Attr::MultiOnlyUserMsg) && !self.profile.has(Difference::OnlyUserMessages) {
            messages.extend(self.parent_inputs().map(|text| Message { role: Role::User, text }));
        }
        messages.extend(history.kept.iter().map(|&index| self.chat.messages[index].as_history()));
        let mut draft = Draft { step, history, messages };

        let last_check = step.prompts().rfind(|prompt| prompt.is_tool_check());
        if let Some(check) = last_check.filter(|_| self.has_history) {
            let message = msg!(
                "有了历史之后，库每轮把工具检查和选中的工具各运行两次。",
                "Once the chat has a history, the library runs the tool check, and the tools that it picks, twice a turn."
            );
            self.library_loses(TWICE, "tools-run-twice", message, self.tag_loc(*check));
            if self.profile.has(Difference::ToolsTwice) {
                draft.messages.extend(self.check_tools(step, Use::AfterHistory).await?);
            }
        }
        let results = self.check_tools(step, Use::AsPrompt).await?;
        for prompt in step.prompts().filter(|prompt| !prompt.is_tool_check()).collect::<Vec<_>>() {
            self.add_prompt(&mut draft, prompt).await?;
        }
        if let Some((check, results)) = last_check.zip(results) {
            self.add_tool_results(&mut draft, check, results);
        }
        self.add_step_api(&mut draft).await?;
        self.add_user_message(&mut draft);
        put_system_first(&mut draft.messages);
        Ok((draft.messages, draft.history.dropped))
    }

    /// Whether the request parameter `prompts` lets a prompt through.
    pub(super) fn is_selected(&self, prompt: Prompt<'a>) -> bool {
        let is_listed = |list| split_list(list).any(|name| same_name(name, &prompt.name()));
        prompt.role() == Role::System || self.values.setting("prompts").is_none_or(is_listed)
    }

    fn is_in_history(&self, draft: &Draft<'a>, prompt: Prompt<'a>) -> bool {
        let (step, name) = (draft.step.name(), prompt.name());
        let mut sent = draft.history.kept.iter().chain(&draft.history.over_budget);
        sent.any(|&index| self.chat.messages[index].is_prompt(&step, &name))
    }

    fn leave_out(&self, draft: &mut Draft<'a>, prompt: Prompt<'a>, text: &str, reason: Msg) {
        let (name, loc) = (prompt.name().into(), self.tag_loc(*prompt));
        draft.history.dropped.push(Dropped { name, role: prompt.role(), excerpt: excerpt(text), reason, loc });
    }

    fn add(&mut self, draft: &mut Draft<'a>, name: &str, message: Message, event: u32) {
        let stored = self.step_message(draft.step, message.role, message.text.to_string());
        self.chat.messages.push(StoredMessage { prompt: Some(name.into()), event: Some(event), ..stored });
        draft.messages.push(message);
    }

    async fn add_prompt(&mut self, draft: &mut Draft<'a>, prompt: Prompt<'a>) -> Result<(), Fault> {
        let name = prompt.name();
        if matches!(prompt.source(), Source::Api(_))
            && self.chat.messages.iter().any(|message| message.is_prompt(&self.chat.step, &name))
            && (!self.profile.has(Difference::StaleResponse) || self.is_in_history(draft, prompt))
        {
            let message = msg!(
                "库不会再次获取 {name}：模型看到的是之前的结果。",
                "The library does not fetch {name} again: the model sees the earlier response."
            );
            let row = Difference::StaleResponse;
            self.library_loses(row, "stale-response", message, self.tag_loc(*prompt));
        }
        if self.is_in_history(draft, prompt) {
            return Ok(());
        }
        if !self.is_selected(prompt) {
            let reason = msg!("不在请求参数 prompts 之列。", "Not named by the request parameter prompts.");
            self.leave_out(draft, prompt, prompt.text().as_str(), reason);
            return Ok(());
        }
        let (event, text) = self.build_prompt(prompt, Place::Prompt).await?;
        if text.0.is_empty() {
            let reason = msg!("内容为空，连同 prefix 一起被略去。", "It is empty, so it is left out with its prefix.");
            self.leave_out(draft, prompt, &prompt.value(Attr::Prefix).unwrap_or_default(), reason);
            return Ok(());
        }
        if prompt.flag(Attr::ShowInChat) {
            self.outcome.shown.push(crate::Shown { kind: ShownKind::Prompt, text: text.to_string(), event });
        }
        self.add(draft, &name, Message { role: prompt.role(), text }, event);
        Ok(())
    }

    fn add_tool_results(&mut self, draft: &mut Draft<'a>, check: Prompt<'a>, results: Message) {
        if self.is_in_history(draft, check) {
            let reason = msg!(
                "上一轮的工具结果还在历史里，库会丢弃第二次运行的结果。",
                "An earlier turn's tool results are still in the history, so the library drops those of its second run."
            );
            self.library_loses(Difference::ToolResults, "result-dropped", reason.clone(), self.tag_loc(*check));
            if self.profile.has(Difference::ToolsTwice) {
                return self.leave_out(draft, check, &results.text.to_string(), reason);
            }
        }
        if check.flag(Attr::ShowInChat) {
            self.show(ShownKind::Prompt, results.text.to_string());
        }
        self.add(draft, &check.name(), results, self.current_id());
    }

    async fn add_step_api(&mut self, draft: &mut Draft<'a>) -> Result<(), Fault> {
        let Some(reference) = draft.step.api_reference() else { return Ok(()) };
        let name = reference.trimmed();
        let message = msg!("库从不调用步骤上的 API（{name}）。", "The library never calls the API of a step ({name}).");
        let row = Difference::StepApi;
        self.library_loses(row, "step-api-not-called", message, self.loc(*draft.step, reference.span()));
        if self.profile.has(Difference::StepApi) {
            return Ok(());
        }
        let detail = |text| Detail::Prompt { source: PromptSource::Api, role: Role::User, text };
        let id = self.begin(&name, Some(*draft.step), detail(Traced::default())).await?;
        let text = self.fetch_named(&name).await;
        if let Ok(text) = &text {
            self.event(id).detail = detail(text.clone());
        }
        let text = self.end(id, text).await?;
        if !text.is_blank() {
            self.add(draft, STEP_API, Message { role: Role::User, text }, id);
        }
        Ok(())
    }

    fn add_user_message(&mut self, draft: &mut Draft<'a>) {
        if self.input.message.trim().is_empty() {
            return;
        }
        let folds = draft.step.flag(Attr::MultiOnlyUserMsg) && self.profile.has(Difference::OnlyUserMessages);
        let mut text = if folds && self.chat.parent_id.is_some() { self.folded_inputs() } else { Traced::default() };
        text.push(&self.input.message, Origin::User);
        self.store_user_message(draft.step, text.to_string());
        draft.messages.push(Message { role: Role::User, text });
    }

    /// The earlier inputs, as the library lists them in front of a child chat's message.
    fn folded_inputs(&self) -> Traced {
        let own = self.chat.messages.iter().filter(|message| message.by_user);
        let own = own.map(|message| {
            let input = message.text.rsplit(CURRENT_INPUT).next().unwrap_or_default();
            Traced::new(input, Origin::History { turn: message.turn, event: message.event })
        });
        let mut earlier: Vec<Traced> = self.parent_inputs().chain(own).collect();
        earlier.dedup_by_key(|input| input.to_string());
        let mut text = Traced::default();
        for (index, input) in earlier.into_iter().enumerate() {
            text.push_wording(format!("{}第{}轮用户输入：", if index == 0 { EARLIER_INPUTS } else { "" }, index + 1));
            text.append(input);
            text.push_wording("\n");
        }
        if !text.0.is_empty() {
            text.push_wording(CURRENT_INPUT);
        }
        text
    }

    pub(super) fn store_user_message(&mut self, step: Step<'a>, text: String) {
        let stored = self.step_message(step, Role::User, text);
        self.chat.messages.push(StoredMessage { by_user: true, ..stored });
    }

    /// What the user said in the parent chat, once for each turn.
    fn parent_inputs(&self) -> impl Iterator<Item = Traced> {
        let mut inputs: Vec<_> =
            self.chat.parent.iter().flat_map(|parent| &parent.messages).filter(|m| m.by_user).collect();
        inputs.dedup_by_key(|message| message.turn);
        inputs.into_iter().map(|message| Traced::new(&message.text, Origin::History { turn: 0, event: None }))
    }
}

fn put_system_first(messages: &mut [Message]) {
    if messages.first().is_some_and(|first| first.role != Role::System) {
        messages.sort_by_key(|message| message.role != Role::System);
    }
}
