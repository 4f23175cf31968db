use crate::check::directives;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unknown-rule",
    level: Level::Warning(Harm::Unnoticed),
    about: (
        "allow 注释里的名称不是任何一条规则，所以什么也没有关闭。",
        "An allowing comment names no rule, so it silences nothing.",
    ),
    bad: "<!-- studio: allow missing-roles -->",
    good: "<!-- studio: allow missing-role -->",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context<'_>) {
    let document = cx.file.document;
    for name in directives(document).flat_map(|(_, names)| names).filter(|name| Rule::find(name).is_none()) {
        let diagnostic =
            cx.report(Span::of(name, document.text()), msg!("没有名为 {name} 的规则", "There is no rule named {name}"));
        if let Some(meant) = nearest(name, Rule::all().map(|rule| rule.name)) {
            diagnostic.suggest(meant, false);
        }
    }
}
