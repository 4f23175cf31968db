use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "router-default-case",
    level: Level::Portability(Difference::Routing),
    about: (
        "Java 库查找路由的 default 时区分大小写。请写得与模式名完全一致。",
        "emp-script-ai minds letter case in a router's default. Spell it exactly as the mode is named.",
    ),
    bad: r#"<routerMode name="desk" default="Rooms"><route>rooms</route></routerMode>
<mode name="rooms" description="Rooms"/>"#,
    good: r#"<routerMode name="desk" default="rooms"><route>rooms</route></routerMode>
<mode name="rooms" description="Rooms"/>"#,
    checks: &[Check::StartTag(&[Tag::RouterMode], check)],
};

fn check<'a>(cx: &mut Context<'a>, router: Element<'a>) {
    let Some(default) = router.given(Attr::Default) else { return };
    let written = default.trimmed();
    let Some(mode) = cx.file.project.referenced_mode(cx.file.document, &written) else { return };
    let name = mode.name();
    if name != written {
        let experience =
            msg!("模型没有选出路由时，用户得到的是报错", "The user gets an error whenever the model picks no route");
        let cause = msg!(
            "按手册不分大小写；Java 库找不到 {written}。请写成 {name}",
            "reference ignores letter case; emp-script-ai does not find {written}. Write {name}"
        );
        let span = default.value_span();
        cx.report_difference(span, experience, cause).fix(change_to(&name), [Edit::replace(span, escape(&name))]);
    }
}
