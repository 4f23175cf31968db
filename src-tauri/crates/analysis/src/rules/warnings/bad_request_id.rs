use crate::cues::leading_word;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "bad-request-id",
    level: Level::Warning(Harm::WrongCall),
    about: (
        "后端靠 request_id 找到对话，所以传过去的必须正好是 @request_id 这个 UUID。",
        "The server finds the chat by its request id, so what is passed must be the UUID in @request_id, and nothing else.",
    ),
    bad: r#"<api name="save" url="/save" parameters="p_request_id=req_@timestamp"/>"#,
    good: r#"<api name="save" url="/save" parameters="p_request_id=@request_id"/>"#,
    checks: &[Check::Attribute(|spec| matches!(spec.attr, Attr::Url | Attr::Parameters | Attr::Value), check)],
};

fn check<'a>(cx: &mut Context<'a>, element: Element<'a>, attribute: Attribute<'a>) {
    let text = attribute.text();
    let mut judge = |name: &str, value: &str| {
        // Another chat's id, handed on under its own name, is fine. A misspelling has its own rule.
        let is_passed_on =
            value.strip_prefix('@').is_some_and(|rest| leading_word(rest) == rest && is_request_id(rest));
        if is_request_id(name) && !is_passed_on && !value.starts_with("@ ") && !value.starts_with("@@") {
            let span =
                if value.is_empty() { attribute.value_span() } else { text.written(Span::of(value, text.as_str())) };
            let message = msg!(
                "{name} 不是本次对话的 UUID，后端会找不到对话",
                "{name} is not the chat's UUID, so the server will not find the chat"
            );
            let fix = crate::Fix::new(change_to("@request_id"), [Edit::replace(span, "@request_id")], false);
            cx.report(span, message).fixes.extend((!value.is_empty()).then_some(fix));
        }
    };
    match attribute.kind() {
        Attr::Value => judge(&element.name(), text.as_str().trim_ascii()),
        kind => query_pairs(kind, text.as_str()).for_each(|(name, value)| judge(name, value)),
    }
}

fn is_request_id(name: &str) -> bool {
    ["request_id", "requestid"].iter().any(|ending| {
        name.get(name.len().saturating_sub(ending.len())..).is_some_and(|end| end.eq_ignore_ascii_case(ending))
    })
}
