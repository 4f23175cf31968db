use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unbalanced-html",
    level: Level::Warning(Harm::WrongPage),
    about: (
        "片段里的标签没有配对，浏览器会按自己的规则修补，显示结果可能与预期不同。",
        "A snippet's tags do not pair up. The browser mends them by its own rules, and the page may not look as meant.",
    ),
    bad: r#"<welcome><![CDATA[<div class="welcome-banner"><h3>Hello</div>]]></welcome>"#,
    good: r#"<welcome><![CDATA[<div class="welcome-banner"><h3>Hello</h3></div>]]></welcome>"#,
    checks: &[Check::Contents(SNIPPETS, check)],
};

fn check<'a>(cx: &mut Context<'a>, snippet: Element<'a>) {
    cx.unless_passed(snippet.content(), |cx| {
        let html = snippet.text();
        for pitfall in mode_extract::check_balance(html.as_str()) {
            let message = msg!("页面可能显示错乱", "The page may not look as meant").because(&pitfall.message);
            cx.report(html.written(pitfall.span), message);
        }
    });
}
