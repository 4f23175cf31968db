use crate::cues::leading_word;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "parameters-without-values",
    level: Level::Warning(Harm::WrongCall),
    about: ("parameters 是查询串，不是参数名的列表。", "parameters is a query string, not a list of names."),
    bad: r#"<api name="hotels" url="/hotels" parameters="city,day"/>"#,
    good: r#"<api name="hotels" url="/hotels" parameters="city=@city&amp;day=@day"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::Parameters, check)],
};

fn check<'a>(cx: &mut Context<'a>, _: Element<'a>, parameters: Attribute<'a>) {
    // A placeholder, such as `@EWA_QUERY`, may hold whole pairs.
    if parameters.raw().contains(['=', '@']) {
        return;
    }
    let (span, value) = (parameters.value_span(), parameters.value());
    let message = msg!(
        "parameters 会原样接到地址后面，没有 = 就不会传任何值",
        "parameters is added to the address as it is, so without = it passes no value"
    );
    let diagnostic = cx.report(span, message);
    let names: Vec<&str> = value.split([',', '，', '&', ' ']).filter(|name| !name.is_empty()).collect();
    if !names.is_empty() && names.iter().all(|&name| leading_word(name) == name) {
        let pairs = names.iter().map(|name| format!("{name}=@{name}")).collect::<Vec<_>>().join("&amp;");
        diagnostic.guess(change_to(&pairs), [Edit::replace(span, &pairs)]);
    }
}
