use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "literal-placeholder",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "按手册，提示词里只替换 @EWA… 内置值；请求参数会原样发给模型。",
        "Under reference only the @EWA… built-ins are replaced in a prompt. A request parameter reaches the model as written.",
    ),
    bad: r#"<prompt name="who" role="user">The group goes to @city</prompt>"#,
    good: r#"<prompt name="who" role="user" prefix="The group goes to " sqlRef="chosenCity"/>"#,
    checks: &[Check::Placeholder(check)],
};

fn check(cx: &mut Context<'_>, found: &Use<'_>) {
    if found.is_request_value_in_prompt() && !SiteKind::Prompt.replaces(found.name, cx.file.profile) {
        let name = found.exact;
        let message = msg!(
            "模型会原样看到“@{name}”：按手册不替换提示词里的请求参数，Java 库才会。请改用 sqlRef 或 api 提供这个值",
            "The model sees \"@{name}\" as written: reference replaces no request value in a prompt, though emp-script-ai does. Supply it through sqlRef or api"
        );
        cx.report(found.span_of(name), message);
    }
}
