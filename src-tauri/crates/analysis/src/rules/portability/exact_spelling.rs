use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "exact-spelling",
    level: Level::Portability(Difference::Spelling),
    about: (
        "Java 库不去掉 sqlRef 和 method 两端的空格，role 也原样发给服务商。",
        "emp-script-ai does not trim sqlRef or method, and sends role to the provider as it is written.",
    ),
    bad: r#"<prompt name="data" role="user" sqlRef="cities "/>"#,
    good: r#"<prompt name="data" role="user" sqlRef="cities"/>"#,
    checks: &[Check::Attribute(|spec| matches!(spec.attr, Attr::SqlRef | Attr::Method | Attr::Role), check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, attribute: Attribute<'a>) {
    let (written, trimmed) = (attribute.value(), attribute.trimmed());
    let (exact, harm) = match attribute.kind() {
        Attr::SqlRef if element.tag() == Tag::Prompt => (&*trimmed, Harm::TurnFails),
        // An unknown method is GET.
        Attr::Method if Api(element).method() != Method::Get => (&*trimmed, Harm::WrongCall),
        Attr::Role => match Role::parse(&trimmed) {
            Some(role) => (role.name(), Harm::TurnFails),
            None => return,
        },
        _ => return,
    };
    if written != exact {
        let name = attribute.name();
        let cause = msg!(
            "按手册会把 {name} 读作“{exact}”；Java 库原样使用“{written}”。请写成 {exact}",
            "reference reads this {name} as \"{exact}\"; emp-script-ai uses \"{written}\" as it is. Write {exact}"
        );
        let span = attribute.value_span();
        cx.report_difference(span, harm.experience(), cause)
            .causes(harm.consequence())
            .fix(change_to(exact), [Edit::replace(span, escape(exact))]);
    }
}
