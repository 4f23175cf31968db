use crate::rules::prelude::*;
use crate::tool_names::listed_tools;

pub static RULE: Rule = Rule {
    name: "unknown-tool",
    level: Level::Warning(Harm::TurnFails),
    about: (
        "工具检查里列出的工具没有声明；模型一旦选了它，本轮就会失败。",
        "A tool check lists a tool that is not declared. The turn fails as soon as the model picks it.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="tools" role="user" apisCheck="true">Answer only with JSON. Tools:
- getWether(city)</prompt></prompts></step>
<apis><api name="getWeather" url="/weather?city=@city"/></apis>"#,
    good: r#"<step name="plan"><prompts><prompt name="tools" role="user" apisCheck="true">Answer only with JSON. Tools:
- getWeather(city)</prompt></prompts></step>
<apis><api name="getWeather" url="/weather?city=@city"/></apis>"#,
    checks: &[Check::Contents(&[Tag::Prompt], check)],
};

/// A suggestion means searching the mode, which is not done in one of more bytes than this.
const MAX_SEARCHED: usize = 1 << 18;

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    let file = cx.file;
    let Some(mode) = file.mode_of(prompt).filter(|&mode| Prompt(prompt).is_tool_check() && !file.node(*mode).is_torn)
    else {
        return;
    };
    // Broken markup outside every mode may hide a tool of `common`.
    if file.document.root().is_some_and(|root| file.node(root).is_torn)
        && file.common().is_none_or(|common| file.node(common).is_torn)
    {
        return;
    }
    let text = prompt.text();
    for name in listed_tools(text.as_str()).filter(|name| file.resolve(prompt, Symbol::Api, name).is_none()) {
        let message = msg!(
            "没有声明工具 {name}；模型一旦选了它，本轮就会失败",
            "No tool named {name} is declared, so the turn fails if the model picks it"
        );
        let diagnostic = cx.report(text.written(Span::of(name, text.as_str())), message);
        if mode.span().len() <= MAX_SEARCHED
            && let Some(meant) = nearest(name, file.reachable(prompt, Symbol::Api).into_iter().map(Element::name))
        {
            diagnostic.suggest(&meant, false);
        }
    }
}
