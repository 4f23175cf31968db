use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "form-on-get",
    level: Level::Warning(Harm::WrongCall),
    about: (
        "GET 请求不发送 <form> 和 <body>，而 method 默认就是 get。",
        "A GET sends neither a <form> nor a <body>, and get is the default method.",
    ),
    bad: r#"<api name="find" url="/find"><form><field name="q" value="@prompt"/></form></api>"#,
    good: r#"<api name="find" url="/find" method="post"><form><field name="q" value="@prompt"/></form></api>"#,
    checks: &[Check::Contents(APIS, check)],
};

fn check<'a>(cx: &mut Context<'a>, api: Element<'a>) {
    if let Some(content) = Api(api).body().or_else(|| api.find(Tag::Form))
        && api.value(Attr::Method).is_none_or(|method| method.eq_ignore_ascii_case("get"))
    {
        let tag = content.tag_name();
        cx.report(content.tag_name_span(), msg!("GET 请求不会发送 <{tag}>", "A GET does not send its <{tag}>"))
            .guess(change_to("method=\"post\""), [set_attribute(api, Attr::Method, "post")]);
    }
}
