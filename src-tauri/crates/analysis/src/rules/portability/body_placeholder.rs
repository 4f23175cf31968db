use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "body-placeholder",
    level: Level::Portability(Difference::Body),
    about: (
        "Java 库原样发送 <body>，不替换其中的占位符。请改用 <form> 或 parameters 传值。",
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
            "按手册会替换 @{name}；Java 库原样发送 <body>。请改用 <form> 或 parameters 传值",
            "reference replaces @{name}; emp-script-ai sends the <body> as written. Pass the value in a <form> or in parameters"
        );
        let experience = msg!(
            "用户会得到错误的数据，因为接口收到的是“@{name}”这几个字",
            "The user gets wrong data, because the endpoint is sent the text \"@{name}\""
        );
        let edits = as_form(found.site, cx.file.holder(found.site.element));
        let diagnostic = cx.report_difference(found.span_of(name), experience, message);
        if let Some(edits) = edits {
            diagnostic
                .guess(msg!("改用 <form>（接口须能读取表单）", "Send a <form> (the endpoint must read one)"), edits);
        }
    }
}

/// The same request with a form, if the body is a flat JSON object or `a=1&b=2`.
fn as_form(body: &Site<'_>, api: Element<'_>) -> Option<Vec<Edit>> {
    let text = body.text.as_str();
    if api.find(Tag::Form).is_some() || text.len() > MAX_REWRITTEN {
        return None;
    }
    let fields = if text.starts_with('{') { json_fields(text)? } else { query_fields(text)? };
    let lines = format!("\t{}\n</form>", fields.join("\n\t"));
    let form = format!("<form>{}", indented(api.document(), indent_of(body.element), &lines));
    let content_types = Api(api).headers().filter(|header| header.name().eq_ignore_ascii_case("content-type"));
    Some(content_types.map(remove_element).chain([Edit::replace(body.element.span(), form)]).collect())
}

/// Each placeholder of a body is offered the rewrite, so a body of more bytes than this gets none.
const MAX_REWRITTEN: usize = 4096;

fn json_fields(text: &str) -> Option<Vec<String>> {
    // `{"n": @n}` is JSON only once the placeholder has quotes.
    let is_bare = |at: u32| text[..at as usize].replace("\\\"", "").matches('"').count().is_multiple_of(2);
    let bare = mode_syntax::placeholders(text, Names::Exact).filter(|found| is_bare(found.span.start));
    let quotes: Vec<Edit> = bare.map(|found| Edit::replace(found.span, format!("\"@{}\"", found.name))).collect();
    let object: serde_json::Map<String, serde_json::Value> = serde_json::from_str(&apply(text, &quotes)).ok()?;
    let as_field = |(name, value): (&String, &serde_json::Value)| match value {
        serde_json::Value::String(text) if !text.contains(['\n', '\t']) => Some(field(name, text)),
        serde_json::Value::Number(_) | serde_json::Value::Bool(_) => Some(field(name, &value.to_string())),
        _ => None,
    };
    object.iter().map(as_field).collect()
}

fn query_fields(text: &str) -> Option<Vec<String>> {
    if text.contains(['<', '%', '+']) || text.contains(char::is_whitespace) {
        return None;
    }
    text.split('&').map(|pair| pair.split_once('=').map(|(name, value)| field(name, value))).collect()
}
