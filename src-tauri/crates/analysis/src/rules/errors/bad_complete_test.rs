use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "bad-complete-test",
    level: Level::Error(Harm::NoBanner),
    about: (
        "<complete> 的 test 是一个 SQL 条件；无法解析时，完成横幅永远不会出现。",
        "The test of <complete> is an SQL condition. If it does not parse, the snippet never shows.",
    ),
    bad: r#"<complete test="@fullText contains 'done'">Done</complete>"#,
    good: r#"<complete test="@fullText like '%done%'">Done</complete>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::Test, check)],
};

fn check<'a>(cx: &mut Context<'a>, _: Element<'a>, test: Attribute<'a>) {
    cx.unless_passed(test.value_span(), |cx| {
        let text = test.text();
        if let Err((span, cause)) = mode_sql::parse_condition(text.as_str()) {
            let message =
                msg!("test 无法解析，完成横幅永远不会出现", "The test does not parse, so the snippet never shows");
            cx.report(text.written(span), message.because(&cause));
        }
    });
}
