//! On what a request to the model holds, and how it is sent.

use crate::effect::Purpose;
use crate::turn::Turn;
use mode_syntax::{Attr, Difference, Mode, Msg, Prompt, Step, msg};

/// The library's fields for thinking are not these providers' own.
const MISS_THINKING: [&str; 4] = ["qwen", "openai_compat", "tencent", "grok"];

impl<'a> Turn<'a> {
    pub(crate) fn remark_sampling(&mut self, mode: Mode<'a>, purpose: Purpose) {
        for (value, kind) in [(mode.temperature(), Attr::Temperature), (mode.top_p(), Attr::TopP)] {
            if value == 0.0 {
                let name = kind.name();
                let message = msg!(
                    "Java 库不发送 {name}=0，服务商会改用自己的默认值。",
                    "The library does not send {name}=0, so the provider uses its own default."
                );
                self.library_loses(Difference::Sampling, "zero-not-sent", message, self.attribute_loc(*mode, kind));
            }
        }
        if mode.wants_json() && purpose != Purpose::UseMode {
            let message =
                msg!("Java 库不会为步骤发送 responseFormat。", "The library does not send responseFormat for a step.");
            let loc = self.attribute_loc(*mode, Attr::ResponseFormat);
            self.library_loses(Difference::Sampling, "format-not-sent", message, loc);
        }
    }

    /// The studio keeps to the provider's documentation under both profiles.
    pub(crate) fn remark_provider(&mut self, mode: Mode<'a>, thinks: bool) {
        let provider = self.deployment.provider.to_ascii_lowercase();
        let message = match provider.as_str() {
            "anthropic" | "anthropic_compat" => msg!(
                "线上会不同：Java 库把系统消息放在 messages 里发给 {provider}，而且收不到它的流式回复。",
                "Production will differ: the library sends {provider} system messages inside messages, and collects no reply from its stream."
            ),
            "openai" => msg!(
                "线上会不同：Java 库总是向 openai 发送 \"thinking\": {thinks}，它的文档里没有这个字段。",
                "Production will differ: the library always sends openai \"thinking\": {thinks}, a field that its documentation does not have."
            ),
            name if thinks && MISS_THINKING.contains(&name) => msg!(
                "thinking 在线上可能不起作用：Java 库发给 {provider} 的不是它文档里的字段。",
                "thinking may do nothing in production: the library does not send {provider} the field of its documentation."
            ),
            _ => return,
        };
        let loc = self.attribute_loc(*mode, Attr::Thinking);
        self.library_loses(Difference::ProviderFields, "provider-fields", message, loc);
    }

    /// Gives the reason, for the account of what was left out.
    pub(crate) fn remark_forgotten_exchange(&mut self) -> Msg {
        let reason = msg!(
            "Java 库不把带动作的步骤的消息放进之后的历史。",
            "The library leaves the messages of a step with an action out of later history."
        );
        self.library_loses(Difference::ActionHistory, "exchange-forgotten", reason.clone(), None);
        reason
    }

    pub(crate) fn remark_kept_replies(&mut self, step: Step<'a>) {
        let message = msg!("Java 库仍会发送模型之前的回复。", "The library still sends the model's earlier replies.");
        let loc = self.attribute_loc(*step, Attr::MultiOnlyUserMsg);
        self.library_loses(Difference::OnlyUserMessages, "replies-kept", message, loc);
    }

    pub(crate) fn remark_stale_response(&mut self, prompt: Prompt<'a>) {
        let name = prompt.name();
        let message = msg!(
            "Java 库不会再次获取 {name}：模型看到的是之前的结果。",
            "The library does not fetch {name} again: the model sees the earlier response."
        );
        self.library_loses(Difference::StaleResponse, "stale-response", message, self.tag_loc(*prompt));
    }

    pub(crate) fn remark_step_api(&mut self, step: Step<'a>) {
        let Some(reference) = step.api_reference() else { return };
        let name = reference.trimmed();
        let message =
            msg!("Java 库从不调用步骤上的 API（{name}）。", "The library never calls the API of a step ({name}).");
        self.library_loses(Difference::StepApi, "step-api-not-called", message, self.loc(*step, reference.span()));
    }

    pub(crate) fn remark_role(&mut self, prompt: Prompt<'a>) {
        let written = prompt.role_as_written();
        if written != prompt.role() {
            let role = written.name();
            let message = msg!(
                "Java 库原样发送角色“{role}”，服务商可能拒绝它；这条消息也不进入历史。",
                "The library sends the role \"{role}\" as written, which a provider may refuse, and keeps the message out of the history."
            );
            self.library_loses(
                Difference::Spelling,
                "role-as-written",
                message,
                self.attribute_loc(*prompt, Attr::Role),
            );
        }
    }

    pub(crate) fn remark_failed_call(&mut self) {
        let message = msg!(
            "Java 库把这条错误作为模型的回复留在历史里，下一轮会发给模型。",
            "The library keeps this error in the history as the model's reply, and the next turn sends it."
        );
        self.library_loses(Difference::FailedCall, "error-in-history", message, None);
        let message = msg!(
            "在线上，这条错误带有含服务商密钥的 curl 命令，会发到用户的浏览器。这里不含密钥。",
            "In production this error holds a curl line with the provider's key, and goes to the user's browser. Here it has no key."
        );
        self.library_loses(Difference::KeyInError, "key-in-error", message, None);
    }

    pub(crate) fn remark_think_block(&mut self, reply: &str) {
        if !mode_extract::reasoning_spans(reply).is_empty() {
            let message = msg!(
                "回复里有思考块。Java 库不会去掉它：用户会看到它，历史里也会保留。",
                "The reply has a think block. The library does not remove it: the user sees it, and the history keeps it."
            );
            self.library_loses(Difference::ThinkBlock, "think-block-kept", message, None);
        }
    }
}
