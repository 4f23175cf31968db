//! The course of a turn. `reference` and `library` each tell it for one profile; the other modules are the parts that
//! both use.

mod action;
mod api;
mod command;
mod extraction;
mod history;
mod library;
mod lone_query;
mod model;
mod prompt;
mod query;
mod reference;
mod request;
mod route;
mod step;
mod tool;
mod tool_check;
mod verdicts;

use crate::event::{Completion, Detail};
use crate::page::judge_complete;
use crate::turn::{Turn, undeclared};
use crate::values::Written;
use mode_syntax::{Attr, Difference, Element, Fault, Mode, ProfileId, Step, Text, TurnStart, fault, plan_steps};

impl<'a> Turn<'a> {
    pub(crate) async fn run(&mut self) -> Result<(), Fault> {
        let mode = self.choose_mode().await?;
        let named = match self.input.step.as_deref().filter(|name| !name.trim().is_empty()) {
            Some(name) => Some(mode.step(name).ok_or_else(|| undeclared("step", name))?),
            None => None,
        };
        let ai_stream = self.values.switch("ai_stream");
        let start = TurnStart { profile: self.profile, named, is_new_chat: !self.has_history, ai_stream };
        let plan = plan_steps(mode, start);
        let Some(&last) = plan.steps.last() else {
            let name = mode.name();
            return Err(fault!("no-steps", "模式“{name}”没有步骤", "The mode \"{name}\" has no step"));
        };
        self.enter(mode);
        self.remark_plan(mode, start, &plan.steps);
        match self.profile {
            ProfileId::Reference => self.reference_turn(mode, &plan.steps).await,
            ProfileId::EmpScriptAi => self.library_turn(mode, &plan, last).await,
        }
    }

    fn enter(&mut self, mode: Mode<'a>) {
        let name = mode.name().into_owned();
        self.mode = Some(mode);
        // On an old chat the library leaves `@mode` as the request gave it, which may be a router's name.
        if !(self.has_history && self.profile.has(Difference::Routing)) {
            self.values.mode.clone_from(&name);
        }
        self.outcome.mode = Some(name.clone());
        self.current().loc = self.tag_loc(*mode);
        let thinking = self.thinks(mode);
        self.values.thinking = thinking;
        let chat = &mut self.chat;
        (chat.mode, chat.thinking, chat.modified) = (name, thinking, self.values.local_time());
        (chat.provider, chat.model) = (self.deployment.provider.clone(), self.deployment.model.clone());
        if chat.created.is_empty() {
            chat.created = chat.modified.clone();
            chat.owner = crate::chat::Owner::of_request(|name| self.values.setting(name));
        }
        chat.counts_from_zero = self.profile.has(Difference::HiddenRows);
        let parent = self.values.setting("p_ai_pid").and_then(|id| id.parse().ok());
        chat.parent_id = chat.parent_id.or(parent.filter(|&id| id > 0));
    }

    async fn complete(&mut self, mode: Mode<'a>, reply: &str, step: Step<'a>) -> Result<(), Fault> {
        let Some(element) = mode.complete() else { return Ok(()) };
        let id = self.begin("complete", Some(element), Detail::Complete(Completion::default())).await?;
        let file = self.written(element, Text::default()).file;
        let completion = judge_complete(element, &file, reply, step.streams(), &mut self.values);
        self.keep_notes();
        if completion.verdict.as_ref().map_or(completion.test.is_none(), |verdict| verdict.holds) {
            self.remark_complete(element, reply, step);
        }
        self.outcome.complete_html.clone_from(&completion.html);
        self.event(id).detail = Detail::Complete(completion);
        self.end(id, Ok(())).await
    }

    /// Whether a fault would happen on the server too. A stop, a missing stand-in or a limit of the studio's would
    /// not, so it is never passed over where the library passes over a failure.
    fn happens_in_production(&self, fault: &Fault) -> bool {
        let mut missing = self.events.iter().filter_map(|event| event.effect()?.2?.missing_fault());
        !matches!(&*fault.code, crate::STOPPED | "sql-unsupported" | "too-deep" | "too-many-events")
            && !missing.any(|missing| missing.code == fault.code)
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
