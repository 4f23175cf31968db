use crate::rules::prelude::*;
use crate::tool_names::tool_mentions;

pub static RULE: Rule = Rule {
    name: "saved-value-unseen",
    level: Level::Portability(Difference::SavedParams),
    about: (
        "Java 库在带 sqlRef 的提示词运行之后才载入已保存的参数。把这样的提示词放在前面，或让页面在每次请求里带上这些值。",
        "emp-script-ai loads the saved parameters only once a prompt with sqlRef has run. Put such a prompt first, or have the page send the values with each request.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="sky" role="user" api="weather"/></prompts></step>
<apis><api name="weather" url="@EWA.HOST_BASE/weather.jsp?city=@city"/></apis>
<paramChecks><paramCheck name="city"/></paramChecks>"#,
    good: r#"<step name="plan"><prompts><prompt name="sights" role="user" sqlRef="sights"/><prompt name="sky" role="user" api="weather"/></prompts></step>
<apis><api name="weather" url="@EWA.HOST_BASE/weather.jsp?city=@city"/></apis>
<paramChecks><paramCheck name="city"/></paramChecks>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let mode = Mode(mode);
    if mode.param_checks().next().is_none() || !cx.file.is_chat_mode(mode) {
        return;
    }
    let first_turn = cx.file.first_turn(mode);
    let has_hidden_call = first_turn.steps.iter().any(|planned| planned.hidden);
    for step in mode.steps().filter(|step| !step.is_inner()) {
        check_tools(cx, mode, step);
        // Prompts that are built once, straight after the hidden call, have its values.
        if !has_hidden_call || !first_turn.runs(step) || step.cached_seconds().is_some() {
            check_prompts(cx, mode, step);
        }
    }
    // No query runs on a later turn, whose prompts are all in the history.
    if let Some(banner) = mode.find_all(Tag::Complete).next()
        && let Some(name) = saved_names_in(cx, mode, banner).first()
    {
        let cause = msg!(
            "按手册，处处都有已保存的参数；Java 库只在本轮运行过带 sqlRef 的提示词时才有。请让页面带上 {name}",
            "reference has the saved parameters everywhere; emp-script-ai only in a turn that has run a prompt with sqlRef. Have the page send {name}"
        );
        report(cx, name_span(banner), name, cause);
    }
}

fn is_query(prompt: &Prompt<'_>) -> bool {
    matches!(prompt.source(), Source::Sql(_))
}

fn check_prompts<'a>(cx: &mut Context<'a>, mode: Mode<'a>, step: Step<'a>) {
    for prompt in step.prompts().take_while(|prompt| !is_query(prompt)) {
        let (reader, span) = match prompt.source() {
            Source::Api(api) => (cx.file.target(*prompt, api.kind()), api.span()),
            _ => (Some(*prompt), name_span(*prompt)),
        };
        check_reader(cx, mode, reader, span);
    }
    if let Some(query) = step.given(Attr::ActionSqlRef).filter(|_| !step.has_prompts()) {
        check_reader(cx, mode, cx.file.target(*step, Attr::ActionSqlRef), query.span());
    }
}

/// `reader` is a prompt, an API or a query that runs before the saved parameters are loaded.
fn check_reader<'a>(cx: &mut Context<'a>, mode: Mode<'a>, reader: Option<Element<'a>>, span: Span) {
    let names = reader.map(|reader| saved_names_in(cx, mode, reader)).unwrap_or_default();
    let Some(name) = names.first() else { return };
    let cause = msg!(
        "按手册，处处都有已保存的参数；Java 库在带 sqlRef 的提示词运行之后才有。请把这样的提示词放在前面，或让页面带上 {name}",
        "reference has the saved parameters everywhere; emp-script-ai only once a prompt with sqlRef has run. Put such a prompt first, or have the page send {name}"
    );
    report(cx, span, name, cause);
}

/// Tools run before a step's prompts on every turn, so only a query that the check itself includes comes first.
fn check_tools<'a>(cx: &mut Context<'a>, mode: Mode<'a>, step: Step<'a>) {
    let told: Vec<_> = step.prompts().filter(|prompt| cx.file.speaks_of_tools(**prompt)).collect();
    let Some(check) = told.iter().find(|prompt| prompt.is_tool_check()).filter(|_| !told.iter().any(is_query)) else {
        return;
    };
    for tool in offered_tools(cx, mode, step) {
        let texts: Vec<_> = told.iter().map(|prompt| prompt.text()).chain([tool.text()]).collect();
        let is_argument = |name: &str| texts.iter().any(|text| tool_mentions(text.as_str(), name).next().is_some());
        let Some(name) = saved_names_in(cx, mode, *tool).into_iter().find(|name| !is_argument(name)) else { continue };
        let tool = tool.name();
        let experience = msg!(
            "工具 {tool} 收不到用户之前说过的 {name}",
            "The tool {tool} does not get what the user said earlier for {name}"
        );
        let cause = msg!(
            "按手册，处处都有已保存的参数；Java 库在载入它们之前就运行工具。请在这里把 {name} 写成 {tool} 的参数，或让页面带上它",
            "reference has the saved parameters everywhere; emp-script-ai runs tools before it loads them. List {name} here as an argument of {tool}, or have the page send it"
        );
        cx.report_difference(name_span(**check), experience, cause);
    }
}

/// The saved parameters that an element reads, less those that the page sends.
fn saved_names_in<'a>(cx: &Context<'a>, mode: Mode<'a>, reader: Element<'a>) -> Vec<String> {
    let is_sent = |name: &str| cx.file.settings.parameters.iter().any(|sent| mode_syntax::same_name(sent, name));
    let mut names = Vec::new();
    for element in std::iter::once(reader).chain(reader.descendants()) {
        cx.file.each_use_in(element, |found| {
            let is_saved = || cx.file.resolve(*mode, Symbol::Param, found.exact).is_some();
            if found.site.kind != SiteKind::Body && is_saved() && !is_sent(found.exact) {
                names.push(found.exact.to_owned());
            }
        });
    }
    names
}

fn report(cx: &mut Context<'_>, span: Span, name: &str, cause: Msg) {
    let experience = msg!("用户说过的 {name} 在这里是空的", "What the user has said for {name} is empty here");
    cx.report_difference(span, experience, cause);
}
