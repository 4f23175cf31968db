use crate::rules::prelude::*;
use crate::tool_names::listed_tools;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule {
    name: "long-tool-list",
    level: Level::Hint,
    about: (
        "工具越多，模型越容易选错，每一轮花的 token 也越多。超过 15 个时，请拆成几个模式并加上路由。",
        "The more tools there are, the more often a model picks the wrong one, and the more each turn costs. Past 15, split the mode and put a router in front.",
    ),
    bad: r#"<prompt name="tools" role="user" apisCheck="true">Answer only with JSON.
Tools: a(), b(), c(), d(), e(), f(), g(), h(), i(), j(), k(), l(), m(), n(), o(), p()</prompt>"#,
    good: r#"<prompt name="tools" role="user" apisCheck="true">Answer only with JSON.
Tools: a(), b(), c()</prompt>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

const MOST: usize = 15;

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    if !cx.file.has_tool_check(mode) {
        return;
    }
    let with_usage = mode.descendants().filter(|api| APIS.contains(&api.tag()) && !api.text().is_empty()).count();
    for prompt in prompts_of(mode).filter(|prompt| prompt.is_tool_check()) {
        let text = prompt.text();
        // A name in a list takes a line or a parenthesis, so a short prompt needs no reading.
        let room = memchr::memchr2_iter(b'\n', b'(', text.as_str().as_bytes()).count();
        let count = if room + with_usage < MOST { 0 } else { listed(cx, *prompt, text.as_str()).max(with_usage) };
        if count > MOST {
            let message = msg!(
                "模型要从 {count} 个工具里挑选，容易选错；请拆成几个模式并加上路由",
                "The model has {count} tools to pick from, and will often pick badly; split the mode behind a router"
            );
            cx.report(name_span(*prompt), message);
        }
    }
}

fn listed(cx: &Context<'_>, prompt: Element<'_>, text: &str) -> usize {
    let heads =
        text.lines().map(|line| crate::cues::leading_word(line.trim_start_matches(|mark: char| !mark.is_alphabetic())));
    let declared = heads.filter(|name| cx.file.resolve(prompt, Symbol::Api, name).is_some());
    listed_tools(text).chain(declared).collect::<FxHashSet<_>>().len()
}
