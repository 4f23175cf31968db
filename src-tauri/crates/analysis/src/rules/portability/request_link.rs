use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "request-link",
    level: Level::Portability(Difference::RefRequest),
    about: (
        "Java 库的 refRequest 只转发请求头，不加 request_id；key 则根本不发送。把两者都明确写出来。",
        "Under emp-script-ai, refRequest forwards headers and adds no request_id, and key is never sent. Write both out.",
    ),
    bad: r#"<api name="params" url="@EWA.HOST_BASE/params.jsp" refRequest="true"/>"#,
    good: r#"<api name="params" url="@EWA.HOST_BASE/params.jsp" refRequest="true" parameters="request_id=@request_id"/>"#,
    checks: &[
        Check::Attribute(|spec| spec.attr == Attr::RefRequest, check_id),
        Check::Attribute(|spec| spec.attr == Attr::Key, check_key),
    ],
};

const PAIR: &str = "request_id=@request_id";

fn check_id<'a>(cx: &mut Context<'a>, api: Element<'a>, link: Attribute<'a>) {
    if !api.flag(Attr::RefRequest)
        || api.given(Attr::Url).is_none()
        || cx.file.document.slice(api.span()).contains("@request_id")
    {
        return;
    }
    let message = msg!(
        "按手册会在查询串里加上 request_id；Java 库只转发调用方的请求头。请在 parameters 里写上 {PAIR}",
        "reference adds request_id to the query; emp-script-ai only forwards the caller's headers. Put {PAIR} in parameters"
    );
    let experience = msg!(
        "除非接口需要知道是哪次对话，否则用户察觉不到",
        "The user notices nothing, unless the endpoint needs to know the chat"
    );
    cx.report_difference(link.span(), experience, message).guess(addition_of(PAIR), [add_parameter(api, PAIR)]);
}

fn check_key<'a>(cx: &mut Context<'a>, api: Element<'a>, key: Attribute<'a>) {
    let message = msg!(
        "按手册会把 key 作为 X-Api-Key 发送；Java 库不发送它。请改写成 <header>",
        "reference sends key as X-Api-Key; emp-script-ai does not send it. Write it as a <header>"
    );
    let header = format!("<header name=\"X-Api-Key\" value=\"{}\"/>", escape(&key.value()));
    let added = match api.find(Tag::Headers) {
        Some(headers) => append_child(headers, &header),
        None => append_child(api, &format!("<headers>\n\t{header}\n</headers>")),
    };
    let experience =
        msg!("接口若需要这个密钥，用户就得不到它的数据", "The user gets no data from an endpoint that needs this key");
    cx.report_difference(key.name_span(), experience, message)
        .causes(Difference::ApiKey.consequence())
        .guess(msg!("改写成 <header>", "Make it a <header>"), [remove_attribute(api, key), added]);
}
