use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "prompt-placeholder",
    level: Level::Portability(Difference::PromptPlaceholders),
    about: (
        "Java 库替换提示词里的所有占位符，但 useMode 调用的模式一个也不替换。通过 sqlRef 或 api 提供的值在两种运行方式下都一样。",
        "emp-script-ai replaces every placeholder in a prompt, but none in a mode that useMode calls. A value that comes through sqlRef or api is the same under both.",
    ),
    bad: r#"<mode name="chat" description="Small talk"><tools><tool name="ask" useMode="expert"/></tools></mode>
<mode name="expert" description="Facts">
    <step name="reply"><prompts><prompt name="today" role="system">Today is @EWA.DATE.STR</prompt></prompts></step>
</mode>"#,
    good: r#"<mode name="chat" description="Small talk"><tools><tool name="ask" useMode="expert"/></tools></mode>
<mode name="expert" description="Facts">
    <step name="reply"><prompts><prompt name="today" role="system" prefix="Today is " sqlRef="today"/></prompts></step>
</mode>"#,
    checks: &[Check::Placeholder(check)],
};

fn check(cx: &mut Context<'_>, found: &Use<'_>) {
    if found.site.kind != SiteKind::Prompt {
        return;
    }
    // Where the active profile sends a request value as written, `literal-placeholder` says so.
    let is_request_value = found.is_request_value_in_prompt() && SiteKind::Prompt.replaces(found.name, cx.file.profile);
    let (name, is_in_sub_mode) = (found.exact, cx.file.is_in_sub_mode(found.site.element));
    let message = match (is_in_sub_mode, found.is_ewa()) {
        (true, true) => msg!(
            "按手册会替换 @{name}；模式被 useMode 调用时，Java 库把它原样发给模型。请改用 sqlRef 或 api 提供这个值",
            "reference replaces @{name}; emp-script-ai sends it as written when useMode calls the mode. Supply the value through sqlRef or api"
        ),
        (true, false) if is_request_value => msg!(
            "模式被 useMode 调用时，手册和 Java 库都把 @{name} 原样发给模型。请改用 sqlRef 或 api 提供这个值",
            "When useMode calls the mode, both reference and emp-script-ai send @{name} as written. Supply the value through sqlRef or api"
        ),
        (false, false) if is_request_value => msg!(
            "Java 库会替换 @{name}；按手册会把它原样发给模型。请改用 sqlRef 或 api 提供这个值",
            "emp-script-ai replaces @{name}; reference sends it to the model as written. Supply the value through sqlRef or api"
        ),
        _ => return,
    };
    let experience = match is_in_sub_mode {
        true => msg!("模型回答用户时拿不到 @{name} 的值", "The user is answered without the value of @{name}"),
        false => msg!("模型回答用户时能看到 @{name} 的值", "The user's answer has the value of @{name} to go by"),
    };
    cx.report_difference(found.span_of(name), experience, message).only_hint_if(!is_in_sub_mode);
}
