//! The course of a turn: which mode and which steps run, and what follows the reply.

mod action;
mod api;
mod command;
mod extraction;
mod gate;
mod history;
mod inner;
mod model;
mod prompt;
mod query;
mod request;
mod route;
mod step;
mod tool;
mod tool_check;

use crate::event::{Completion, Detail};
use crate::page::{judge_complete, obstacle};
use crate::turn::{Turn, undeclared};
use crate::values::Written;
use mode_syntax::{Attr, Difference, Element, Fault, Mode, ProfileId, Step, Text, fault, msg};
use mode_syntax::{PlannedStep as Plan, TurnStart, plan_steps};
use step::StepEnd;

const STEPS: Difference = Difference::OneStep;
const COMPLETE: Difference = Difference::Complete;

impl<'a> Turn<'a> {
    pub(crate) async fn run(&mut self) -> Result<(), Fault> {
        let mode = self.choose_mode().await?;
        let named = match &self.input.step {
            Some(name) => Some(mode.step(name).ok_or_else(|| undeclared("step", name))?),
            None => None,
        };
        let ai_stream = self.values.switch("ai_stream");
        let start = TurnStart { profile: self.profile, named, is_new_chat: !self.has_history, ai_stream };
        let plans = plan_steps(mode, start).steps;
        if plans.is_empty() {
            let name = mode.name();
            return Err(fault!("no-steps", "模式“{name}”没有步骤", "The mode \"{name}\" has no step"));
        }
        self.enter(mode);
        self.contrast_plans(mode, start, &plans);
        let mut last_reply = None;
        for plan in plans {
            match self.run_step(plan).await? {
                StepEnd::Asked => return Ok(()),
                StepEnd::Replied(text) => last_reply = Some((text, plan.step)),
                StepEnd::Silent => {}
            }
            self.has_history |= plan.step.has_prompts();
        }
        let Some((reply, step)) = last_reply else { return Ok(()) };
        self.complete(mode, &reply, step).await?;
        self.extract_after_reply(mode).await
    }

    fn enter(&mut self, mode: Mode<'a>) {
        let name = mode.name().into_owned();
        self.mode = Some(mode);
        self.values.mode.clone_from(&name);
        self.outcome.mode = Some(name.clone());
        self.current().loc = self.tag_loc(*mode);
        let thinking = self.thinks(mode);
        let chat = &mut self.chat;
        (chat.mode, chat.thinking, chat.modified) = (name, thinking, self.values.local_time());
        (chat.provider, chat.model) = (self.deployment.provider.clone(), self.deployment.model.clone());
        if chat.created.is_empty() {
            chat.created = chat.modified.clone();
        }
        let parent = self.values.setting("p_ai_pid").and_then(|id| id.parse().ok());
        chat.parent_id = chat.parent_id.or(parent.filter(|&id| id > 0));
    }

    /// Records how the library's choice of steps, and of streaming, falls short of the file's.
    fn contrast_plans(&mut self, mode: Mode<'a>, start: TurnStart<'a>, plans: &[Plan<'a>]) {
        let library = plan_steps(mode, TurnStart { profile: ProfileId::EmpScriptAi, ..start }).steps;
        let names = library.iter().map(|plan| plan.step.name()).collect::<Vec<_>>().join(", ");
        for skipped in plans.iter().filter(|plan| library.iter().all(|theirs| theirs.step != plan.step)) {
            let name = skipped.step.name();
            let message = msg!(
                "库在这一轮只运行 {names}；{name} 要由请求指名才会运行。",
                "On this turn the library runs only {names}; {name} runs when a request names it."
            );
            self.library_differs(STEPS, "step-not-run", message, self.tag_loc(*skipped.step));
        }
        for theirs in library {
            let name = theirs.step.name();
            if theirs.step.is_inner() && !theirs.hidden {
                let message = msg!(
                    "从第二轮起，库把 innerCall 步骤 {name} 当作普通步骤：用户会看到它的回复，后面的步骤不运行。",
                    "After the first turn the library treats the innerCall step {name} as an ordinary one: the user sees its reply, and no later step runs."
                );
                let row = Difference::HiddenStepShown;
                self.library_loses(
                    row,
                    "hidden-step-shown",
                    message,
                    self.attribute_loc(*theirs.step, Attr::InnerCall),
                );
            }
            if theirs.requests_stream != theirs.reads_stream && theirs.step.has_prompts() {
                let reads = theirs.reads_stream;
                let message = msg!(
                    "库请求 {name} 的方式与读取方式不一致（流式与非流式），回复会丢失。让各步骤的 stream 一致，或在请求里加 ai_stream={reads}。",
                    "The library loses the reply of {name}: it requests it one way and reads it the other, streamed or not. Give the steps the same stream, or send ai_stream={reads}."
                );
                let row = Difference::Streaming;
                self.library_loses(row, "reply-lost", message, self.tag_loc(*theirs.step));
            }
        }
    }

    async fn complete(&mut self, mode: Mode<'a>, reply: &str, step: Step<'a>) -> Result<(), Fault> {
        let Some(element) = mode.complete() else { return Ok(()) };
        let id = self.begin("complete", Some(element), Detail::Complete(Completion::default())).await?;
        let file = self.written(element, Text::default()).file;
        let completion = judge_complete(element, &file, reply, step.streams(), &mut self.values);
        self.keep_notes();
        if completion.verdict.as_ref().map_or(completion.test.is_none(), |verdict| verdict.holds)
            && let Some(reason) = obstacle(completion.test.as_deref(), reply, step.streams(), ProfileId::EmpScriptAi)
        {
            self.library_loses(COMPLETE, "complete-suppressed", reason, self.tag_loc(element));
        }
        self.outcome.complete_html.clone_from(&completion.html);
        self.event(id).detail = Detail::Complete(completion);
        self.end(id, Ok(())).await
    }

    /// The mode whose declarations are in scope.
    fn scope(&self) -> Result<Mode<'a>, Fault> {
        self.mode.ok_or_else(|| fault!("no-mode", "还没有选定模式", "No mode has been chosen yet"))
    }

    /// A text of `element`, with the name of its file.
    fn written(&self, element: Element<'a>, text: Text<'a>) -> Written<'a> {
        let file = self.project.file_of(element).map(|file| file.name.clone()).unwrap_or_default();
        Written { text, file, is_prefix: false }
    }

    fn written_attribute(&self, element: Element<'a>, kind: Attr) -> Written<'a> {
        let text = element.given(kind).map(|attribute| attribute.text()).unwrap_or_default();
        Written { is_prefix: kind == Attr::Prefix, ..self.written(element, text) }
    }

    /// A text of the file, copied with no placeholder replaced.
    fn verbatim(written: &Written<'_>) -> crate::Traced {
        let mut copy = crate::Traced::default();
        written.copy(written.whole(), &mut copy);
        copy
    }
}
