use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "body-and-form",
    level: Level::Warning(Harm::WrongCall),
    about: ("同时有 <body> 和 <form> 时，只发送 <body>。", "With both a <body> and a <form>, only the body is sent."),
    bad: r#"<api name="book" url="/book" method="post"><body>{}</body><form><field name="id" value="@id"/></form></api>"#,
    good: r#"<api name="book" url="/book" method="post"><form><field name="id" value="@id"/></form></api>"#,
    checks: &[Check::Contents(APIS, check)],
};

fn check<'a>(cx: &mut Context<'a>, api: Element<'a>) {
    if let Some(form) = api.find(Tag::Form).filter(|_| Api(api).body().is_some()) {
        cx.report(form.tag_name_span(), msg!("<body> 优先，<form> 不会发送", "<body> wins, so the <form> is not sent"))
            .guess(removal_of("<form>"), [remove_element(form)]);
    }
}
