use crate::rules::prelude::*;
use mode_syntax::estimate_tokens;

pub static RULE: Rule = Rule {
    name: "prompts-over-budget",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "步骤的提示词本身就超过了历史的上限，之后每一轮都会丢掉之前的对话。",
        "A step's prompts alone exceed the history's budget, so every later turn loses the chat so far.",
    ),
    bad: r#"<mode name="chat" description="Small talk" maxHistoryMessages="1">
    <step name="reply"><prompts>
        <prompt name="role" role="system">Be brief.</prompt>
        <prompt name="format" role="user">Use a list.</prompt>
    </prompts></step>
</mode>"#,
    good: r#"<mode name="chat" description="Small talk" maxHistoryMessages="30">
    <step name="reply"><prompts>
        <prompt name="role" role="system">Be brief.</prompt>
        <prompt name="format" role="user">Use a list.</prompt>
    </prompts></step>
</mode>"#,
    checks: &[Check::Contents(&[Tag::Step], check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>) {
    let Some(mode) = cx.file.mode_of(step) else { return };
    let prompts = || Step(step).prompts().filter(|prompt| !prompt.is_tool_check());
    let (budget, window) = (mode.max_history_tokens(), mode.max_history_messages());
    // A token takes at least four bytes, so a short step needs no counting.
    let tokens = || {
        prompts()
            .map(|prompt| estimate_tokens(&(prompt.value(Attr::Prefix).unwrap_or_default() + prompt.text().as_str())))
            .sum()
    };
    let tokens: usize = if step.span().len() / 4 > budget { tokens() } else { 0 };
    let count = prompts().count();
    let message = if tokens > budget {
        msg!(
            "这些提示词约有 {tokens} 个 token，超过了 maxHistoryTokensK 允许的 {budget} 个，之前的对话会被丢掉",
            "These prompts take about {tokens} tokens, over the {budget} that maxHistoryTokensK allows, so earlier turns are dropped"
        )
    } else if count > window {
        msg!(
            "这里有 {count} 条提示词，而 maxHistoryMessages 只保留 {window} 条消息，之前的对话会被丢掉",
            "There are {count} prompts here, and maxHistoryMessages keeps {window} messages, so earlier turns are dropped"
        )
    } else {
        return;
    };
    cx.report(name_span(step), message);
}
