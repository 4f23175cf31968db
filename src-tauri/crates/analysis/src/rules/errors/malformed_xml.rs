use crate::repair::repairs;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "malformed-xml",
    level: Level::Error(Harm::NoLoad),
    about: (
        "文件不是格式正确的 XML，Java 库会拒绝加载其中的所有模式。",
        "The file is not well-formed XML, so the library loads none of its modes.",
    ),
    bad: r#"<api name="rates" url="@EWA.HOST_BASE/rates.jsp?from=CNY&to=EUR"/>"#,
    good: r#"<api name="rates" url="@EWA.HOST_BASE/rates.jsp?from=CNY&amp;to=EUR"/>"#,
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context<'_>) {
    let document = cx.file.document;
    for (&error, fixes) in document.errors().iter().zip(repairs(cx.file.file)) {
        cx.report(error.span, error.message(document)).fixes = fixes;
    }
}
