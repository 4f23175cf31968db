//! On which steps run, and on their gates, actions and `complete`.

use crate::event::Finding;
use crate::page::obstacle;
use crate::turn::Turn;
use mode_syntax::{Attr, Difference, Element, Fault, Mode, PlannedStep, ProfileId, Step, Tag, TurnStart};
use mode_syntax::{msg, plan_steps};

impl<'a> Turn<'a> {
    /// How the library's choice of steps, and of streaming, falls short of the file's.
    pub(crate) fn remark_plan(&mut self, mode: Mode<'a>, start: TurnStart<'a>, own: &[PlannedStep<'a>]) {
        let library = plan_steps(mode, TurnStart { profile: ProfileId::EmpScriptAi, ..start });
        let names = library.steps.iter().map(|planned| planned.step.name()).collect::<Vec<_>>().join(", ");
        for skipped in own.iter().filter(|planned| !library.runs(planned.step)) {
            let name = skipped.step.name();
            let message = msg!(
                "Java 库在这一轮只运行 {names}；{name} 要在请求里指定才会运行。",
                "On this turn the library runs only {names}; {name} runs when a request names it."
            );
            self.library_differs(Difference::OneStep, "step-not-run", message, self.tag_loc(*skipped.step));
        }
        library.steps.into_iter().for_each(|planned| self.remark_library_step(planned));
    }

    /// What goes wrong with a step that the library runs in this way.
    pub(crate) fn remark_library_step(&mut self, planned: PlannedStep<'a>) {
        let (step, name) = (planned.step, planned.step.name());
        if step.is_inner() && !planned.hidden {
            let message = msg!(
                "从第二轮起，Java 库把 innerCall 步骤 {name} 当作普通步骤：用户会看到它的回复，后面的步骤不运行。",
                "After the first turn the library treats the innerCall step {name} as an ordinary one: the user sees its reply, and no later step runs."
            );
            let loc = self.attribute_loc(*step, Attr::InnerCall);
            self.library_loses(Difference::HiddenStepShown, "hidden-step-shown", message, loc);
        }
        if planned.loses_reply() {
            let reads = planned.reads_stream;
            let message = msg!(
                "Java 库请求 {name} 的方式与读取方式不一致（流式与非流式），回复会丢失。让各步骤的 stream 一致，或在请求里加 ai_stream={reads}。",
                "The library loses the reply of {name}: it requests it one way and reads it the other, streamed or not. Give the steps the same stream, or send ai_stream={reads}."
            );
            self.library_loses(Difference::Streaming, "reply-lost", message, self.tag_loc(*step));
        }
        if planned.calls_model && !step.has_prompts() {
            let message = msg!(
                "{name} 没有提示词。在新对话里，Java 库只带着用户消息请求模型。",
                "{name} has no prompts. On a new chat the library calls the model with the user's message alone."
            );
            self.library_loses(Difference::Promptless, "promptless-call", message, self.tag_loc(*step));
        }
        let Some(action) = step.value(Attr::Action) else { return };
        let loc = self.attribute_loc(*step, Attr::Action);
        if planned.hidden {
            let message = msg!(
                "Java 库的隐藏调用不运行动作 {action}。",
                "The library's hidden call does not run the action {action}."
            );
            self.library_loses(Difference::HiddenAction, "action-not-run", message, loc);
        } else if planned.calls_model && planned.reads_stream && planned.requests_stream {
            let message = msg!(
                "用户看不到 {name} 的回复：步骤带动作时，Java 库只向页面发送“数据处理中”和一串点。",
                "The user does not see the reply of {name}: when a step has an action, the library sends the page only a progress notice and dots."
            );
            self.library_loses(Difference::ActionHidesReply, "reply-hidden", message, loc);
        }
    }

    pub(crate) fn remark_gate(&mut self, step: Step<'a>) {
        if step.validated_params().is_empty() {
            return;
        }
        let loc = self.attribute_loc(*step, Attr::ValidateParams);
        if step.is_inner() && step.has_prompts() {
            let message = msg!(
                "Java 库只检查这一步的 JSON 回复里有没有这些值，不检查类型，而且只在新对话里检查。",
                "The library checks only that this step's JSON reply has these values, not their types, and only on a new chat."
            );
            self.library_differs(Difference::Gate, "gate-differs", message, loc);
        } else {
            let message = msg!(
                "Java 库只对带提示词的 innerCall 步骤使用 validateParams，这里不做任何检查。",
                "The library heeds validateParams only on an innerCall step with prompts, and checks nothing here."
            );
            self.library_loses(Difference::Gate, "gate-ignored", message, loc);
        }
    }

    pub(crate) fn remark_hidden_reply(&mut self, step: Step<'a>) {
        let message = msg!(
            "Java 库不把隐藏步骤的回复留在历史里，后面的步骤看不到它。",
            "The library does not keep a hidden reply, so later steps do not see it."
        );
        self.library_differs(Difference::HiddenReplyForgotten, "hidden-reply-forgotten", message, self.tag_loc(*step));
    }

    pub(crate) fn remark_unreadable_hidden_reply(&mut self, step: Step<'a>) {
        let message = msg!(
            "Java 库只认纯 JSON：这条回复的 params、RST 和 validateParams 都被忽略。",
            "The library takes only plain JSON: it ignores this reply's params and RST, and skips validateParams."
        );
        self.library_loses(Difference::HiddenJson, "wrapped-json", message, self.tag_loc(*step));
    }

    pub(crate) fn remark_hidden_failure(&mut self, hidden: Step<'a>, fallback: Step<'a>, fault: &Fault) {
        let name = fallback.name();
        let message = msg!(
            "隐藏调用失败了，Java 库不报错，而是把 {name} 当作普通步骤运行",
            "The hidden call failed. The library shows no error, and runs {name} as an ordinary step"
        );
        let message = message.because(&fault.message);
        self.library_loses(Difference::HiddenFailure, "hidden-call-failed", message, self.tag_loc(*hidden));
    }

    pub(crate) fn remark_action_input(&mut self, step: Step<'a>) {
        if step.given(Attr::ActionSqlRef).is_some() {
            let message = msg!(
                "步骤有提示词时，Java 库不使用 actionSqlRef。",
                "The library ignores actionSqlRef on a step with prompts."
            );
            let loc = self.attribute_loc(*step, Attr::ActionSqlRef);
            self.library_loses(Difference::ActionInput, "action-query-ignored", message, loc);
        }
        if !step.streams() {
            let message = msg!(
                "非流式时，Java 库交给动作的是服务商的整个响应体，而不是回复文本。",
                "Unstreamed, the library hands the action the provider's whole response body, not the reply's text."
            );
            let loc = self.attribute_loc(*step, Attr::Stream);
            self.library_loses(Difference::ActionInput, "action-gets-body", message, loc);
        }
    }

    pub(crate) fn remark_empty_export(&mut self, step: Step<'a>) {
        let message = msg!(
            "动作没有得到文本，Java 库会因此使本轮失败。",
            "The action has no text, for which the library fails the turn."
        );
        self.library_differs(Difference::Promptless, "export-fails", message, self.attribute_loc(*step, Attr::Action));
    }

    /// For a `complete` whose test holds.
    pub(crate) fn remark_complete(&mut self, complete: Element<'a>, reply: &str, step: Step<'a>) {
        let test = complete.value(Attr::Test);
        if let Some((difference, reason)) = obstacle(test.as_deref(), reply, step.streams(), ProfileId::EmpScriptAi) {
            self.library_loses(difference, "complete-suppressed", reason, self.tag_loc(complete));
        }
    }

    pub(crate) fn remark_extraction(&mut self, mode: Mode<'a>) {
        let Some(block) = mode.find(Tag::ParamChecks).filter(|_| mode.param_checks().next().is_some()) else { return };
        let message = msg!(
            "Java 库在每次回复之后再请求一次模型，重新提取全部参数并覆盖已保存的值；promptRule 和 SQL 选项不参与。",
            "After every reply the library asks the model again for all parameters, without promptRule or SQL options, and replaces the saved ones."
        );
        self.library_differs(Difference::Extraction, "params-extracted-again", message, self.tag_loc(block));
    }

    pub(crate) fn remark_lost_parameter(&mut self, name: &str) {
        let message = msg!(
            "这次没有提取到 {name}，之前保存的值被清除。",
            "{name} was not extracted this time, so its saved value is gone."
        );
        self.record(Finding::new("param-lost", message, None).about(Difference::Extraction));
    }

    pub(crate) fn remark_unreadable_route(&mut self) {
        let message = msg!(
            "JSON 前面有其他文字，Java 库读不出这个选择。",
            "The library cannot read a choice that has prose before its JSON."
        );
        self.library_loses(Difference::ToolJson, "wrapped-json", message, None);
    }

    pub(crate) fn remark_unlisted_route(&mut self, mode: Mode<'a>) {
        let name = mode.name();
        let message = msg!(
            "模型选了 {name}。它不在这个路由的 route 之中，但 Java 库照样会进入它。",
            "The model picked {name}. That is no route of this router, but the library enters it all the same."
        );
        self.library_loses(Difference::Routing, "unlisted-route", message, self.tag_loc(*mode));
    }
}
