use crate::rules::prelude::*;
use crate::{Analysis, index::Reference, schema::holders};
use mode_syntax::{ErrorKind, same_name};

pub static RULE: Rule = Rule {
    name: "undeclared-reference",
    level: Level::Error,
    about: (
        "引用的查询、API、动作、参数或模式没有声明，运行到这里会失败。",
        "A reference names a query, API, action, parameter or mode that is not declared, so the turn fails there.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="data" role="user" sqlRef="citys"/></prompts></step>
<sqls><sql name="cities">select CITY_NAME from CITY</sql></sqls>"#,
    good: r#"<step name="plan"><prompts><prompt name="data" role="user" sqlRef="cities"/></prompts></step>
<sqls><sql name="cities">select CITY_NAME from CITY</sql></sqls>"#,
    checks: &[Check::File(check)],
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
        let (name, tag) = (&reference.name, reference.symbol.tag().name());
        let message = msg!(
            "没有声明名为 {name} 的 <{tag}>，运行到这里会失败",
            "No <{tag}> named {name} is declared, so the turn fails here"
        );
        if count < MAX_ADVISED {
            advise(cx, reference, message);
        } else {
            cx.report(reference.span, message);
        }
    }
}

fn advise(cx: &mut Context<'_>, reference: &Reference<'_>, message: Msg) {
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
        let message = msg!(
            "{name} 声明在库不会读取的位置，运行到这里会失败",
            "{name} is declared where the library does not read it, so the turn fails here"
        );
        cx.report(reference.span, message);
        return;
    }
    let diagnostic = cx.report(reference.span, message);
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
