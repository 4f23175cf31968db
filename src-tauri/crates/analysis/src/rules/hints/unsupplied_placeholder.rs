use crate::PlaceholderState;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unsupplied-placeholder",
    level: Level::Hint,
    about: (
        "这个占位符不是内置值，不是 paramCheck，不是工具参数，也不在工作区的参数里。如果调用方会传它，请把它加到 studio.toml。",
        "The placeholder is no built-in, paramCheck or tool argument, and is not among the workspace's parameters. If the caller passes it, add it to studio.toml.",
    ),
    bad: r#"<api name="camp" url="@EWA.HOST_BASE/camp.jsp" parameters="id=@camp_id"/>"#,
    good: r#"<api name="camp" url="@EWA.HOST_BASE/camp.jsp" parameters="id=@request_id"/>"#,
    checks: &[Check::Placeholder(check)],
};

fn check(cx: &mut Context<'_>, found: &Use<'_>) {
    let (file, name) = (cx.file, found.exact);
    // Each of these has a rule that says more.
    let is_explained = || {
        name.is_empty()
            || found.builtin.is_some_and(|builtin| builtin != Builtin::FullText)
            || found.looks_built_in() && found.dotted().contains('.')
            || found.is_accidental()
            || found.name != name && file.is_supplied(found.site.element, name)
            || file.scope_of(found.site.element).is_some_and(|scope| file.node(scope).is_torn)
    };
    if is_explained() || file.state_of(found) != PlaceholderState::Unsupplied {
        return;
    }
    let (zh, en) = match found.site.kind {
        kind if kind.is_sql() => ("是 NULL", "is NULL"),
        _ if file.profile.has(Difference::UndefinedPlaceholder) => ("会被删除", "is removed"),
        _ => ("会原样保留", "stays as written"),
    };
    let message = msg!(
        "工作区里没有地方给 @{name} 赋值；调用方不传的话，它{zh}",
        "Nothing in the workspace supplies @{name}; unless the caller does, it {en}"
    );
    let diagnostic = cx.report(found.span_of(name), message);
    let check = file.resolve(found.site.element, Symbol::Param, name).map(Element::name);
    if let Some(meant) = check.as_deref().or_else(|| nearest(name, &file.settings.parameters).map(String::as_str)) {
        diagnostic.suggest(&format!("@{meant}"), false);
    }
}
