use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "misspelt-builtin",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "内置占位符的名称必须一字不差，大小写也要一致（@ewa.cp 除外）。",
        "A built-in must be spelt exactly, letter case included (but @ewa.cp is fine).",
    ),
    bad: r#"<prompt name="today" role="system">Today is @ewa.date.str</prompt>"#,
    good: r#"<prompt name="today" role="system">Today is @EWA.DATE.STR</prompt>"#,
    checks: &[Check::Placeholder(check)],
};

fn check(cx: &mut Context<'_>, found: &Use<'_>) {
    let written = if found.looks_built_in() { found.dotted() } else { found.exact };
    if found.builtin.is_some() && written.len() == found.exact.len() || found.is_accidental() {
        return;
    }
    let names = || Builtin::ALL.iter().map(|builtin| builtin.name());
    let meant = match Builtin::find(written, Names::RunOn) {
        // Under a profile that ignores letter case it works, and is a matter of portability.
        Some(builtin) if cx.file.profile.names().matches(builtin.name(), written) => return,
        Some(builtin) => Some(builtin.name()),
        None if found.looks_built_in() => {
            nearest(written, names()).filter(|name| strsim::osa_distance(name, &written.to_ascii_uppercase()) <= 2)
        }
        None => names().find(|name| name.len() >= 8 && is_one_slip(name, written)),
    };
    let is_nested = found.site.text.as_str()[found.at + 1 + written.len()..].starts_with(".@");
    let is_unknown = found.builtin.is_none() && found.looks_built_in() && written.contains('.');
    if meant.is_none() && !is_unknown || is_nested || cx.file.is_supplied(found.site.element, written) {
        return;
    }
    let message = msg!(
        "@{written} 不是内置占位符，得不到想要的值",
        "@{written} is not a built-in, so it does not get that value"
    );
    let diagnostic = cx.report(found.span_of(written), message);
    if let Some(meant) = meant {
        diagnostic.suggest(&format!("@{meant}"), found.looks_built_in() && is_respelling(written, meant));
    }
}

fn is_one_slip(name: &str, written: &str) -> bool {
    name.len().abs_diff(written.len()) <= 1
        && name.as_bytes()[0].eq_ignore_ascii_case(&written.as_bytes()[0])
        && strsim::osa_distance(&name.to_ascii_lowercase(), &written.to_ascii_lowercase()) <= 1
}
