use crate::rules::prelude::*;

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
        // Prompts that are built once, straight after the hidden call, have its values.
        if has_hidden_call && first_turn.runs(step) && step.cached_seconds().is_none() {
            continue;
        }
        for prompt in step.prompts().take_while(|prompt| !matches!(prompt.source(), Source::Sql(_))) {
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
}

/// `reader` is a prompt, an API or a query that runs before the saved parameters are loaded.
fn check_reader<'a>(cx: &mut Context<'a>, mode: Mode<'a>, reader: Option<Element<'a>>, span: Span) {
    let is_sent = |name: &str| cx.file.settings.parameters.iter().any(|sent| mode_syntax::same_name(sent, name));
    let mut unseen = None;
    for element in reader.into_iter().flat_map(|reader| std::iter::once(reader).chain(reader.descendants())) {
        cx.file.each_use_in(element, |found| {
            let is_saved = || cx.file.resolve(*mode, Symbol::Param, found.exact).is_some();
            if unseen.is_none() && found.site.kind != SiteKind::Body && is_saved() && !is_sent(found.exact) {
                unseen = Some(found.exact.to_owned());
            }
        });
    }
    let Some(name) = unseen else { return };
    let experience = msg!("用户说过的 {name} 在这里是空的", "What the user has said for {name} is empty here");
    let cause = msg!(
        "按手册，处处都有已保存的参数；Java 库在带 sqlRef 的提示词运行之后才有。请把这样的提示词放在前面，或让页面带上 {name}",
        "reference has the saved parameters everywhere; emp-script-ai only once a prompt with sqlRef has run. Put such a prompt first, or have the page send {name}"
    );
    cx.report_difference(span, experience, cause);
}
