use crate::cues::leading_word;
use crate::rules::prelude::*;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule {
    name: "unused-declaration",
    level: Level::Hint,
    about: ("没有任何地方引用这个查询、API、动作或参数。", "Nothing refers to this query, API, action or parameter."),
    bad: r#"<step name="export" action="save"/>
<sqls><sql name="last">select top 1 AIM_MSG as full_text from AI_CHAT_MSG</sql></sqls>"#,
    good: r#"<step name="export" action="save" actionSqlRef="last"/>
<sqls><sql name="last">select top 1 AIM_MSG as full_text from AI_CHAT_MSG</sql></sqls>"#,
    checks: &[
        Check::Contents(&[Tag::Sql, Tag::Api, Tag::Tool, Tag::Action], check),
        Check::Contents(&[Tag::Mode], check_parameters),
    ],
};

fn is_unreferenced(cx: &Context<'_>, element: Element<'_>) -> bool {
    let file = cx.file;
    let around = if file.is_in_common(element) { file.document.root() } else { file.scope_of(element) };
    // One that another of its name hides is reported as a duplicate, or replaced on purpose.
    let is_visible = || {
        Symbol::declared_by(element.tag()).and_then(|it| file.resolve(element, it, &element.name())) == Some(element)
    };
    !file.node(element).is_used && !around.is_some_and(|scope| file.node(scope).is_torn) && is_visible()
}

fn report(cx: &mut Context<'_>, element: Element<'_>) {
    let (name, tag) = (element.name(), element.tag_name());
    cx.report(name_span(element), msg!("没有地方用到 <{tag}> {name}", "Nothing uses the <{tag}> {name}"))
        .guess(removal_of(&name), [remove_element(element)]);
}

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>) {
    let is_offered = || {
        let name = element.name();
        APIS.contains(&element.tag())
            && cx.file.has_tool_check(element)
            && (!element.text().is_empty() || leading_word(&name) != name || cx.file.is_told_to_model(element, &name))
    };
    if is_unreferenced(cx, element) && !is_offered() && !cx.file.settings.is_called_by_action(&element.name()) {
        report(cx, element);
    }
}

/// A parameter that no step waits for may still be read as a placeholder.
fn check_parameters<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let file = cx.file;
    let ungated: Vec<_> = Mode(mode).param_checks().filter(|&check| is_unreferenced(cx, *check)).collect();
    if ungated.is_empty() {
        return;
    }
    let mut read = FxHashSet::default();
    for element in mode.descendants() {
        file.each_use_in(element, |found| {
            read.extend(file.resolve(mode, Symbol::Param, found.exact).map(Element::index))
        });
    }

    // A query can also read the saved parameters as a table.
    if !file.document.slice(mode.span()).contains("AI_CHAT_PARAMS") {
        let unread = ungated
            .into_iter()
            .filter(|check| !read.contains(&check.index()) && !file.is_read_in_common(&check.name()));
        unread.for_each(|check| report(cx, *check));
    }
}
