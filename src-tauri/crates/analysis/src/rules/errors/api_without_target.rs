use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "api-without-target",
    level: Level::Error(Harm::WrongCall),
    about: (
        "API 需要 url；工具需要 url、command 或 useMode 之一。",
        "An API needs a url. A tool needs a url, a command or a useMode.",
    ),
    bad: r#"<api name="rates" description="Exchange rates"/>"#,
    good: r#"<api name="rates" description="Exchange rates" url="@EWA.HOST_BASE/rates.jsp"/>"#,
    checks: &[Check::StartTag(APIS, check)],
};

fn check<'a>(cx: &mut Context<'a>, api: Element<'a>) {
    let has_target = |attr| Api(api).tool_attribute(attr).is_some();
    if api.given(Attr::Url).is_some() || has_target(Attr::Command) || has_target(Attr::UseMode) {
        return;
    }
    let message = match api.tag() {
        Tag::Tool => msg!(
            "工具没有 url、command 或 useMode，调用它会失败",
            "The tool has no url, command or useMode, so a call to it fails"
        ),
        _ => msg!("API 没有 url，调用它会失败", "The API has no url, so a call to it fails"),
    };
    cx.report(name_span(api), message);
}
