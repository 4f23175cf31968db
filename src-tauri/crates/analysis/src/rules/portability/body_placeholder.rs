use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "body-placeholder",
    level: Level::Portability(Difference::Body),
    about: (
        "emp-script-ai 原样发送 <body>，不替换其中的占位符。请改用 <form> 或 parameters 传值。",
        "emp-script-ai sends a <body> as written, placeholders and all. Pass values in a <form> or in parameters.",
    ),
    bad: r#"<body>{"city": "@city"}</body>"#,
    good: r#"<form><field name="city" value="@city"/></form>"#,
    checks: &[Check::Placeholder(check)],
};

fn check(cx: &mut Context<'_>, found: &Use<'_>) {
    let name = found.exact;
    // JSON-LD and others use keys such as "@type".
    let is_key = || found.site.text.as_str()[found.at + 1 + name.len()..].starts_with("\":");
    if found.site.kind == SiteKind::Body && !name.is_empty() && !found.is_accidental() && !is_key() {
        let message = msg!(
            "reference 会替换 @{name}；emp-script-ai 原样发送 <body>。请改用 <form> 或 parameters 传值",
            "reference replaces @{name}; emp-script-ai sends the <body> as written. Pass the value in a <form> or in parameters"
        );
        cx.report(found.span_of(name), message);
    }
}
