use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "builtin-differs",
    level: Level::Portability(Difference::Builtins),
    about: (
        "Java 库没有 @text，它的 @EWA.HOST 只是主机名，日期数字会补零。请改用 @prompt、@EWA.HOST_BASE 和 @EWA.DATE.STR。",
        "emp-script-ai has no @text, its @EWA.HOST is a bare name, and it pads a date's numbers. Use @prompt, @EWA.HOST_BASE and @EWA.DATE.STR.",
    ),
    bad: r#"<field name="q" value="@text"/>"#,
    good: r#"<field name="q" value="@prompt"/>"#,
    checks: &[Check::Placeholder(check)],
};

fn check(cx: &mut Context<'_>, found: &Use<'_>) {
    let (Some(builtin), name, kind) = (found.builtin, found.exact, found.site.kind) else { return };
    match builtin {
        Builtin::Text if !found.is_accidental() && !matches!(kind, SiteKind::Body | SiteKind::Test) => {
            if !kind.replaces(name, cx.file.profile) || cx.file.is_supplied(found.site.element, name) {
                return;
            }
            let message = msg!(
                "按手册，@text 是用户的消息；Java 库没有定义它，值会是空的。请改用 @prompt",
                "Under reference @text is the user's message; emp-script-ai does not define it, so it is empty. Use @prompt"
            );
            let span = found.span_of(name);
            let experience = msg!("用户的消息没有传到这里", "The user's message does not get here");
            // In an address, `@prompt` has a fault of its own.
            let is_safe = !APIS.contains(&found.site.element.tag());
            let fix = Fix::new(change_to("@prompt"), [Edit::replace(span, "@prompt")], is_safe);
            cx.report_difference(span, experience, message).offer(fix);
        }
        Builtin::Host if found.dotted() == name => {
            let message = msg!(
                "按手册，@{name} 是完整的网址；在 Java 库里只是主机名。请改用 @EWA.HOST_BASE",
                "Under reference @{name} is a URL; under emp-script-ai it is a bare host name. Use @EWA.HOST_BASE"
            );
            let follows_scheme = found.site.text.as_str()[..found.at].ends_with("//");
            let experience =
                msg!("用户的请求或链接可能指向错误的地址", "The user's request or link may go to a wrong address");
            cx.report_difference(found.span_of(name), experience, message).only_hint_if(follows_scheme);
        }
        Builtin::Month | Builtin::Day | Builtin::Hour | Builtin::Minute | Builtin::Second if kind != SiteKind::Test => {
            let message = msg!(
                "按手册不给 @{name} 补零（6）；Java 库补足两位（06）。@EWA.DATE.STR 和 @EWA.DATE.TIME 在两种运行方式下相同",
                "reference does not pad @{name} (6); emp-script-ai does (06). @EWA.DATE.STR and @EWA.DATE.TIME are the same under both"
            );
            let experience = msg!("用户看到的日期数字带有前导零", "The user's dates have a leading zero");
            cx.report_difference(found.span_of(name), experience, message).only_hint_if(true);
        }
        _ => {}
    }
}
