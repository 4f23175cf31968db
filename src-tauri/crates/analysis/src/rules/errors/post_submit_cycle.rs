use crate::rules::prelude::*;
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    name: "post-submit-cycle",
    level: Level::Error(Harm::TurnFails),
    about: (
        "沿着 postSubmitApiRef 又回到了起点，调用永远不会结束。",
        "A chain of postSubmitApiRef comes back to where it began, so the calls never end.",
    ),
    bad: r#"<tool name="book" url="/book" postSubmitApiRef="confirm"/>
<tool name="confirm" url="/confirm" postSubmitApiRef="book"/>"#,
    good: r#"<tool name="book" url="/book" postSubmitApiRef="confirm"/>
<tool name="confirm" url="/confirm"/>"#,
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context<'_>) {
    let file = cx.file;
    let links = file.all_references().iter().filter(|it| it.symbol == Symbol::Api && it.element.tag() == Tag::Tool);
    // Which walk came to each tool first, and after how many links.
    let mut seen = FxHashMap::<usize, (usize, usize)>::default();
    for (walk, link) in links.enumerate() {
        let mut path: Vec<Element<'_>> = Vec::new();
        let mut next = Some(link.element);
        while let Some(tool) = next {
            if let Some(&(first_walk, start)) = seen.get(&tool.index()) {
                if first_walk == walk {
                    report(cx, &path[start..]);
                }
                break;
            }
            seen.insert(tool.index(), (walk, path.len()));
            path.push(tool);
            // The mode that makes the call decides what a name means, also in `common`.
            let name = Api(tool).tool_attribute(Attr::PostSubmitApiRef);
            next = name.and_then(|name| file.resolve(link.element, Symbol::Api, &name.trimmed()));
        }
    }
}

fn report(cx: &mut Context<'_>, cycle: &[Element<'_>]) {
    let last = cycle[cycle.len() - 1];
    let Some(closing) = last.given(Attr::PostSubmitApiRef) else { return };
    let chain = cycle.iter().chain(&cycle[..1]).map(|tool| tool.name()).collect::<Vec<_>>().join(" → ");
    cx.report(closing.value_span(), msg!("这些调用永远不会结束：{chain}", "These calls never end: {chain}"))
        .guess(removal_of(closing.name()), [remove_attribute(last, closing)]);
}
