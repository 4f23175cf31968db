use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "empty-post",
    level: Level::Warning(Harm::WrongCall),
    about: (
        "没有请求体、表单和参数的 POST 什么数据也不发送。工具的参数只有通过占位符才会发出去。",
        "A POST with no body, form or parameters sends no data. A tool's arguments travel only through placeholders.",
    ),
    bad: r#"<api name="book" url="@EWA.HOST_BASE/book.jsp" method="post"/>"#,
    good: r#"<api name="book" url="@EWA.HOST_BASE/book.jsp" method="post" parameters="id=@id"/>"#,
    checks: &[Check::Contents(APIS, check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>) {
    let api = Api(element);
    let Some(method) = api.given(Attr::Method).filter(|_| api.method() == Method::Post) else { return };
    let url_has_data = |url: Attribute<'_>| url.raw().contains('?') || url.raw().contains("/@");
    if api.given(Attr::Parameters).is_none()
        && !api.given(Attr::Url).is_none_or(url_has_data)
        && api.body().is_none()
        && api.fields().next().is_none()
    {
        let message = msg!(
            "这个 POST 没有 <body>、<form> 或 parameters，不会发送任何数据",
            "This POST has no <body>, <form> or parameters, so it sends no data"
        );
        cx.report(method.value_span(), message);
    }
}
