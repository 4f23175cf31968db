use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "quoted-placeholder",
    level: Level::Warning(Harm::TurnFails),
    about: (
        "SQL 里的占位符是绑定值；写在字符串里就只是普通文字。",
        "In SQL a placeholder is a bound value. Inside a string literal it is only text.",
    ),
    bad: r#"<sql name="city">select CITY_ID from CITY where CITY_NAME = '@city'</sql>"#,
    good: r#"<sql name="city">select CITY_ID from CITY where CITY_NAME = @city</sql>"#,
    checks: &[Check::Site(check)],
};

fn check(cx: &mut Context<'_>, site: &Site<'_>) {
    let text = site.text.as_str();
    if !site.kind.is_sql() || !may_be_quoted(text) {
        return;
    }
    // The library pastes values into a post-submit query, which therefore needs the quotes.
    let node = cx.file.node(site.element);
    if node.is_post_submit && !node.is_vital {
        return;
    }
    let harm = if site.kind == SiteKind::Test { Harm::NoBanner } else { cx.file.harm_of_failing(site.element) };
    for found in mode_sql::quoted_placeholders(text, cx.file.settings.dialect) {
        let (start, end, written) = (found.span.start as usize, found.span.end as usize, &text[found.span.range()]);
        let message = msg!(
            "{written} 在字符串里，不会绑定任何值；请把它移到引号外面",
            "{written} is inside a string literal, so no value is bound to it; move it out of the quotes"
        );
        let diagnostic = cx.report(site.text.written(found.span), message).harms(harm);
        let before = text[..start].strip_suffix('\'').filter(|before| !before.ends_with('\''));
        if let Some(before) = before.filter(|_| text[end..].starts_with('\'') && !text[end..].starts_with("''")) {
            let national = before.strip_suffix(['N', 'n']).filter(|rest| !rest.ends_with(char::is_alphanumeric));
            let quotes = [Span::new(national.unwrap_or(before).len(), start), Span::new(end, end + 1)];
            let edits = quotes.map(|quote| Edit::delete(site.text.written(quote)));
            diagnostic.offer(Fix::new(msg!("去掉引号", "Remove the quotes"), edits, !node.is_post_submit));
        }
    }
}

/// Spares most queries a second reading: some `@` follows an odd number of quotes, or the quotes cannot be counted.
fn may_be_quoted(sql: &str) -> bool {
    let mut is_open = false;
    for at in memchr::memchr2_iter(b'\'', b'@', sql.as_bytes()) {
        match sql.as_bytes()[at] {
            b'@' if is_open => return true,
            byte => is_open ^= byte == b'\'',
        }
    }
    is_open || memchr::memchr3(b'"', b'$', b'\\', sql.as_bytes()).is_some()
}
