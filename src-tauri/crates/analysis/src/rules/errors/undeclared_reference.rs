use crate::rules::prelude::*;
use crate::{Analysis, Diagnostic, Severity, index::Reference, schema::holders};
use mode_syntax::{ErrorKind, ProfileId, Router, same_name};

pub static RULE: Rule = Rule {
    name: "undeclared-reference",
    level: Level::Error(Harm::TurnFails),
    about: (
        "引用的查询、API、动作、参数或模式没有声明，运行到这里会失败。",
        "A reference names a query, API, action, parameter or mode that is not declared, so the turn fails there.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="data" role="user" sqlRef="citys"/></prompts></step>
<sqls><sql name="cities">select CITY_NAME from CITY</sql></sqls>"#,
    good: r#"<step name="plan"><prompts><prompt name="data" role="user" sqlRef="cities"/></prompts></step>
<sqls><sql name="cities">select CITY_NAME from CITY</sql></sqls>"#,
    checks: &[Check::File(check), Check::Contents(&[Tag::Mode], check_page)],
};

/// Advice means searching the file, so only this many references get it.
const MAX_ADVISED: usize = 50;

fn check(cx: &mut Context<'_>) {
    let file = cx.file;
    let stops_early = |kind| matches!(kind, ErrorKind::TooDeep | ErrorKind::TooManyErrors);
    if file.document.errors().iter().any(|error| stops_early(error.kind)) {
        return;
    }
    let unresolved = file.all_references().iter().filter(|reference| {
        reference.target.is_none()
            && file.is_live(reference.element)
            && !file.node(reference.element).is_damaged
            && !(reference.element.tag() == Tag::Route && file.node(reference.element).is_torn)
            && !(reference.symbol == Symbol::Mode && file.is_foreign_mode(&reference.name))
    });
    for (count, reference) in unresolved.enumerate() {
        if count < MAX_ADVISED {
            advise(cx, reference);
        } else {
            report(cx, reference, undeclared(reference));
        }
    }
}

fn undeclared(reference: &Reference<'_>) -> Msg {
    let (name, tag) = (&reference.name, reference.symbol.tag().name());
    msg!("没有声明名为 {name} 的 <{tag}>", "No <{tag}> named {name} is declared")
}

/// Only a warning where the active profile carries on without what is named.
fn report<'c>(cx: &'c mut Context<'_>, reference: &Reference<'_>, fact: Msg) -> &'c mut Diagnostic {
    let Msg { zh, en } = fact;
    if cx.file.profile == ProfileId::Reference || !reference.is_survivable() || leaves_no_route(cx.file, reference) {
        return cx.report(reference.span, msg!("{zh}，运行到这里会失败", "{en}, so the turn fails here"));
    }
    let message = msg!("{zh}，Java 库会跳过它继续运行", "{en}, so the library carries on without it");
    let diagnostic = cx.report(reference.span, message).harms(Harm::WrongPrompt);
    diagnostic.severity = Severity::Warning;
    diagnostic
}

fn leaves_no_route(file: &Analysis<'_>, reference: &Reference<'_>) -> bool {
    let router = file.scope_of(reference.element).filter(|_| reference.element.tag() == Tag::Route);
    let exists =
        |name: &str| file.resolve(reference.element, Symbol::Mode, name).is_some() || file.is_foreign_mode(name);
    router.is_some_and(|router| !Router(router).routes().any(|(_, name)| exists(&name)))
}

fn advise(cx: &mut Context<'_>, reference: &Reference<'_>) {
    let (file, name, symbol) = (cx.file, &reference.name, reference.symbol);
    let scope = file.scope_of(reference.element).filter(|_| symbol != Symbol::Mode).or(file.document.root());
    // Broken markup can put a declaration anywhere.
    let is_broken = !file.document.errors().is_empty();
    let near = if is_broken { [file.document.root(), None] } else { [scope, file.common()] };
    let near = near.into_iter().flatten().flat_map(Element::descendants);
    let mut declarations = near.filter(|element| symbol.tags().contains(&element.tag()));
    // A declaration that is still being typed may be the one that is meant.
    let is_in_reach = |it| symbol == Symbol::Mode || file.scope_of(it) == scope || file.is_in_common(it);
    if declarations
        .clone()
        .any(|it| file.node(it).is_damaged && file.is_live(it) && !file.node(it).is_used && is_in_reach(it))
    {
        return;
    }
    if let Some(unread) = declarations.find(|&element| !file.is_live(element) && same_name(&element.name(), name)) {
        if unread.ancestors().any(|around| file.node(around).is_torn) {
            return;
        }
        let fact = msg!("{name} 声明在 Java 库不会读取的位置", "{name} is declared where the library does not read it");
        report(cx, reference, fact);
        return;
    }
    let diagnostic = report(cx, reference, undeclared(reference));
    if let Some((first, _)) = name.split_once(['，', '、', ';', '；']).filter(|_| symbol == Symbol::Param) {
        let list = name.replace(['，', '、', ';', '；'], ",");
        diagnostic.suggest(&list, file.resolve(reference.element, symbol, first.trim()).is_some());
        return;
    }
    if let Some(meant) = nearest(name, file.reachable(reference.element, symbol).into_iter().map(Element::name)) {
        diagnostic.suggest(&meant, false);
    }
    if let Some(edit) = declaration(file, reference) {
        diagnostic.guess(msg!("声明 {name}", "Declare {name}"), [edit]);
    }
}

fn declaration(file: &Analysis<'_>, reference: &Reference<'_>) -> Option<Edit> {
    let name = escape(&reference.name);
    let lines = match reference.symbol {
        Symbol::Sql => format!("<sql name=\"{name}\"><![CDATA[]]></sql>"),
        Symbol::Api => format!("<api name=\"{name}\" description=\"\" url=\"\"/>"),
        Symbol::Action => format!("<action name=\"{name}\" class=\"\"/>"),
        Symbol::Param => format!("<paramCheck name=\"{name}\" des=\"\" promptRule=\"\"/>"),
        Symbol::Mode => {
            let root = file.document.root().filter(|root| root.tag() != Tag::RouterMode && root.tag() != Tag::Mode)?;
            return Some(append_child(root, &format!("<mode name=\"{name}\" description=\"\">\n</mode>")));
        }
    };
    let (scope, block) = (file.scope_of(reference.element)?, holders(reference.symbol.tag())[0]);
    Some(match scope.find(block) {
        Some(block) => append_child(block, &lines),
        None => append_child(scope, &format!("<{0}>\n\t{lines}\n</{0}>", block.name())),
    })
}

/// The workspace declares that the page names a step which the mode does not have.
fn check_page<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let Some(page) = cx.file.page_steps(Mode(mode)) else { return };
    let declared = page.step_sent(false).into_iter().chain(page.requested_steps.iter().map(String::as_str));
    for name in declared.filter(|name| Mode(mode).step(name).is_none()) {
        let message = msg!(
            "页面请求步骤 {name} 时会失败：工作区的设置里写了它，这个模式却没有。请在「上线检查」里重新选择",
            "The workspace declares that the page requests the step {name}, which this mode does not have, so that turn fails. Choose another in the Deploy pane"
        );
        cx.report(name_span(mode), message);
    }
}
