use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "tool-check-repeats",
    level: Level::Portability(Difference::ToolsTwice),
    about: (
        "对话有了历史之后，emp-script-ai 每轮把工具检查和工具都运行两次，并且只保留最后一个检查的结果。每个步骤只写一个检查，并保证工具重复调用也没有害处。",
        "Once a chat has a history, emp-script-ai runs a tool check and its tools twice a turn, and keeps only the last check's results. Have one check to a step, and tools that are safe to call twice.",
    ),
    bad: r#"<prompt name="tools" role="user" apisCheck="true">Answer only with JSON.</prompt>"#,
    good: r#"<prompt name="weather" role="user" api="weather"/>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    if !cx.file.has_tool_check(mode) {
        return;
    }
    let may_write = |api: Element<'_>| {
        APIS.contains(&api.tag()) && (Api(api).method() != Method::Get || api.given(Attr::Command).is_some())
    };
    let writer = mode.descendants().find(|&api| may_write(api)).map(Element::name);
    for step in Mode(mode).steps() {
        let mut checks = step
            .prompts()
            .filter_map(|prompt| {
                prompt.is_tool_check().then(|| prompt.given(Attr::ApisCheck).or(prompt.given(Attr::ToolsCheck)))?
            })
            .rev();
        let Some(last) = checks.next() else { continue };
        let message = match &writer {
            Some(name) => msg!(
                "reference 每轮检查一次；emp-script-ai 从第二轮起检查两次，{name} 也可能被调用两次。请保证重复调用没有害处",
                "reference checks once a turn; emp-script-ai twice from the second turn, so {name} may be called twice. Make sure that a repeat does no harm"
            ),
            None => msg!(
                "reference 每轮检查一次；emp-script-ai 从第二轮起检查两次，而且只认带 args 的纯 JSON。请在提示词里要求始终带上 args",
                "reference checks once a turn; emp-script-ai twice from the second turn, and takes only plain JSON with args. Have the prompt always ask for args"
            ),
        };
        cx.report(last.span(), message).only_hint_if(writer.is_none());
        for earlier in checks {
            let message = msg!(
                "reference 把所有检查的结果都交给模型；emp-script-ai 只保留最后一个检查的。请合并成一个检查",
                "reference gives the model the results of every check; emp-script-ai only those of the last. Merge the checks"
            );
            cx.report(earlier.span(), message);
        }
    }
}
