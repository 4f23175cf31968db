use crate::cues::leading_word;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "malformed-placeholder",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "占位符是 @ 紧跟一个名称：中间不能有空格，不能写两个 @，也不能嵌套。",
        "A placeholder is one @ and then a name: no space between, no second @, and no nesting.",
    ),
    bad: r#"<api name="hotels" url="/hotels" parameters="city=@ city"/>"#,
    good: r#"<api name="hotels" url="/hotels" parameters="city=@city"/>"#,
    checks: &[Check::Site(check)],
};

fn check(cx: &mut Context<'_>, site: &Site<'_>) {
    let text = site.text.as_str();
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let rest = after.strip_prefix('@').unwrap_or_else(|| after.trim_start_matches([' ', '\u{3000}']));
        let name = leading_word(rest);
        if name.is_empty() || before.ends_with('@') {
            continue;
        }
        if rest.len() == after.len() {
            check_nesting(cx, site, at, after);
            continue;
        }
        // In prose `@ noon` is ordinary, and in SQL `@@rowcount` is the server's own.
        let is_known =
            name == "EWA" || Builtin::find(name, Names::Exact).is_some() || cx.file.is_supplied(site.element, name);
        let is_double = after.starts_with('@');
        let is_plausible = match site.kind {
            SiteKind::Sql | SiteKind::Test => before.trim_end().ends_with('=') && !is_server_variable(name),
            SiteKind::Prompt | SiteKind::Html => is_double || name.contains('_'),
            _ => true,
        };
        if !is_known && !is_plausible || name.starts_with(|first: char| first.is_ascii_digit()) {
            continue;
        }
        let extra = Span::new(at + 1, text.len() - rest.len());
        let message = match is_double {
            true => msg!("@@{name} 不是占位符，不会被替换", "@@{name} is not a placeholder, and is not replaced"),
            false => msg!("@ 和 {name} 之间有空格，不会被替换", "With a space after the @, {name} is not replaced"),
        };
        let fix = crate::Fix::new(
            change_to(&format!("@{name}")),
            [Edit::delete(site.text.written(extra))],
            is_known && site.kind == SiteKind::Request,
        );
        cx.report(site.text.written(Span::new(at, extra.end as usize + name.len())), message).offer(fix);
    }
}

fn is_server_variable(name: &str) -> bool {
    const NAMES: &str =
        "identity rowcount error trancount fetch_status spid version servername datefirst language session global";
    NAMES.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// `@EWA.DATE.@part`.
fn check_nesting(cx: &mut Context<'_>, site: &Site<'_>, at: usize, after: &str) {
    let length = after.bytes().take_while(|&byte| crate::cues::is_word_byte(byte) || byte == b'.').count();
    let (outer, rest) = after.split_at(length);
    let Some(inner) = rest.strip_prefix('@').map(leading_word).filter(|inner| !inner.is_empty()) else { return };
    let is_whole = |name| Builtin::find(name, Names::Exact).is_some() || cx.file.is_supplied(site.element, name);
    if outer.strip_suffix('.').is_some_and(|name| !is_whole(name)) {
        let span = site.text.written(Span::new(at, at + outer.len() + inner.len() + 2));
        cx.report(
            span,
            msg!(
                "占位符不能嵌套：@{inner} 不会成为 @{outer} 的一部分",
                "Placeholders do not nest: @{inner} does not become part of @{outer}"
            ),
        );
    }
}
