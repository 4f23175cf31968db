use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "no-modes",
    level: Level::Warning(Harm::NoLoad),
    about: ("文件里没有任何模式，也没有供模式共用的内容。", "The file holds no mode and no router."),
    bad: "<modes/>",
    good: r#"<modes><mode name="chat" description="Small talk"/></modes>"#,
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context<'_>) {
    let document = cx.file.document;
    if let Some(root) = document.root().filter(|_| document.errors().is_empty())
        && document.modes().next().is_none()
        && document.routers().next().is_none()
    {
        cx.report(
            root.tag_name_span(),
            msg!("文件里没有 <mode>，无法开始对话", "The file has no <mode>, so no chat can start"),
        );
    }
}
