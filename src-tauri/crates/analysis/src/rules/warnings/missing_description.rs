use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-description",
    level: Level::Warning(Harm::Unnoticed),
    about: (
        "模式必须有 description。路由就是根据它来选择模式的。",
        "A mode must have a description. It is what a router chooses by.",
    ),
    bad: r#"<mode name="trip"/>"#,
    good: r#"<mode name="trip" description="Plans a journey, day by day"/>"#,
    checks: &[Check::StartTag(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    if mode.given(Attr::Description).is_none() {
        let message = msg!(
            "模式没有 description，路由只能凭名称来选择它",
            "The mode has no description, so a router has only its name to go by"
        );
        let diagnostic = cx.report(name_span(mode), message);
        if mode.attribute(Attr::Description).is_none() {
            diagnostic.guess(addition_of("description"), [set_attribute(mode, Attr::Description, "")]);
        }
    }
}
