use crate::rules::prelude::*;
use mode_syntax::{WrittenCredential, credentials_of, credentials_of_comments};

pub static RULE: Rule = Rule {
    name: "literal-secret",
    level: Level::Warning(Harm::Unnoticed),
    about: (
        "写在模式文件里的密钥，每个能读到文件或其历史的人都能看到。请改用由服务器提供的占位符。",
        "A secret that is written in a mode file is known to all who can read the file or its history. Use a placeholder that the server supplies.",
    ),
    bad: r#"<header name="Authorization" value="Bearer 9f2c41d07be3"/>"#,
    good: r#"<header name="Authorization" value="Bearer @service_token"/>"#,
    checks: &[
        Check::StartTag(&[Tag::Api, Tag::Tool, Tag::Header, Tag::Field], check_element),
        Check::Contents(&[Tag::Body], check_element),
        Check::File(check_comments),
    ],
};

fn check_element<'a>(cx: &mut Context<'a>, element: Element<'a>) {
    report(cx, credentials_of(element));
}

fn check_comments(cx: &mut Context<'_>) {
    report(cx, credentials_of_comments(cx.file.document));
}

fn report(cx: &mut Context<'_>, credentials: Vec<WrittenCredential>) {
    for found in credentials.into_iter().filter(|found| !found.value.contains('@')) {
        let message = msg!(
            "这个值像是密钥，能读到这个文件的人都能看到；请改用占位符",
            "This value looks like a secret, which every reader of this file can see; use a placeholder"
        );
        cx.report(found.span, message);
    }
}
