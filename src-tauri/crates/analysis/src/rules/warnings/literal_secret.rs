use crate::rules::prelude::*;
use mode_syntax::{is_secret_name, url_password};

pub static RULE: Rule = Rule {
    name: "literal-secret",
    level: Level::Warning,
    about: (
        "写在模式文件里的密钥，每个能读到文件或其历史的人都能看到。请改用由服务器提供的占位符。",
        "A secret that is written in a mode file is known to all who can read the file or its history. Use a placeholder that the server supplies.",
    ),
    bad: r#"<header name="Authorization" value="Bearer 9f2c41d07be3"/>"#,
    good: r#"<header name="Authorization" value="Bearer @service_token"/>"#,
    checks: &[Check::Attribute(
        |spec| matches!(spec.attr, Attr::Url | Attr::Parameters | Attr::Key | Attr::Value),
        check,
    )],
};

/// The endings of credentials' names that often have harmless values too.
const DOUBTFUL: [&str; 6] = ["token", "auth", "signature", "sig", "session", "sessionid"];

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, attribute: Attribute<'a>) {
    let text = attribute.text();
    let whole = text.as_str().trim_ascii();
    let mut report = |name: &str, value: &str| {
        let message = msg!(
            "{name} 的值像是密钥，能读到这个文件的人都能看到；请改用占位符",
            "The value of {name} looks like a secret, which every reader of this file can see; use a placeholder"
        );
        cx.report(text.written(Span::of(value, text.as_str())), message);
    };
    match attribute.kind() {
        Attr::Key if !whole.contains('@') => report("key", whole),
        Attr::Value if is_secret(&element.name(), whole) => report(&element.name(), whole),
        kind @ (Attr::Url | Attr::Parameters) => {
            let secrets = query_pairs(kind, whole).filter(|(name, value)| is_secret(name, value));
            secrets
                .chain(url_password(whole).map(|value| ("password", value)))
                .for_each(|(name, value)| report(name, value));
        }
        _ => {}
    }
}

fn is_secret(name: &str, value: &str) -> bool {
    let is_doubtful = || {
        let name = name.to_ascii_lowercase();
        name == "key" || name != "access_token" && DOUBTFUL.iter().any(|ending| name.ends_with(ending))
    };
    let looks_random =
        || value.is_ascii() && value.len() >= if value.contains(|it: char| it.is_ascii_digit()) { 8 } else { 20 };
    !value.is_empty() && !value.contains('@') && is_secret_name(name) && (looks_random() || !is_doubtful())
}
