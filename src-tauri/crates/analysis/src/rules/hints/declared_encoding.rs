use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "declared-encoding",
    level: Level::Hint,
    about: (
        "XML 声明里的编码与文件实际的编码不同。按声明读取文件的编辑器和工具会显示乱码。",
        "The XML declaration names another encoding than the file has. Editors and tools that believe it garble the text.",
    ),
    bad: r#"<?xml version="1.0" encoding="ISO-8859-1"?><!-- saved as UTF-8 -->
<modes><mode name="chat" description="闲聊"/></modes>"#,
    good: r#"<?xml version="1.0" encoding="UTF-8"?>
<modes><mode name="chat" description="闲聊"/></modes>"#,
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context<'_>) {
    let (format, document) = (cx.file.file.format, cx.file.document);
    let Some(span) = format.misdeclared(document.text()) else { return };
    let (declared, actual) = (document.slice(span), format.label());
    let message = msg!(
        "其他工具可能显示乱码：文件声明的编码是 {declared}，实际是 {actual}",
        "Other tools may garble this file: it declares {declared}, but is saved as {actual}"
    );
    cx.report(span, message).fix(change_to(actual), [Edit::replace(span, actual)]);
}
