use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "message-in-address",
    level: Level::Portability(Difference::RawValues),
    about: (
        "Java 库把值原样拼进地址，所以用户的消息里一有空格，这一轮就会失败。请用 POST 和 <form> 传递消息。",
        "emp-script-ai pastes a value into an address as it is, so the turn fails once the user's message has a space. Send the message by POST, in a <form>.",
    ),
    bad: r#"<api name="search" url="@EWA.HOST_BASE/search.jsp" parameters="q=@prompt"/>"#,
    good: r#"<api name="search" url="@EWA.HOST_BASE/search.jsp" method="post"><form><field name="q" value="@prompt"/></form></api>"#,
    checks: &[Check::Attribute(|spec| matches!(spec.attr, Attr::Url | Attr::Parameters), check)],
};

fn check<'a>(cx: &mut Context<'a>, api: Element<'a>, address: Attribute<'a>) {
    let text = address.text();
    let mut placeholders = mode_syntax::placeholders(text.as_str(), Names::RunOn);
    let Some(found) = placeholders.find(|found| Builtin::find(found.name, Names::RunOn) == Some(Builtin::Prompt))
    else {
        return;
    };
    let experience =
        msg!("消息里一有空格，用户得到的就是报错", "The user gets an error for any message with a space in it");
    let cause = msg!(
        "按手册会编码 @prompt；Java 库把它原样拼进地址。请用 POST 和 <form> 传递它",
        "reference encodes @prompt; emp-script-ai pastes it into the address as it is. Send it by POST, in a <form>"
    );
    let edits = move_to_form(Api(api), address, found.span).filter(|_| !cx.file.node(api).is_torn);
    let diagnostic = cx.report_difference(text.written(found.span), experience, cause);
    if let Some(edits) = edits {
        diagnostic.guess(msg!("改用 POST 和 <form> 传递", "Send it by POST, in a <form>"), edits);
    }
}

/// Takes the pair around `placeholder` out of the address, and makes it a field.
fn move_to_form(api: Api<'_>, address: Attribute<'_>, placeholder: Span) -> Option<Vec<Edit>> {
    let text = address.text();
    let whole = text.as_str();
    let mut pairs = query_pairs(address.kind(), whole);
    let (name, value) = pairs.find(|(_, value)| Span::of(value, whole).contains(placeholder))?;
    if api.body().is_some() || value.contains(['%', '+']) {
        return None;
    }
    let pair = Span::of(name, whole).cover(Span::of(value, whole));
    let (before, after) = (&whole[..pair.start as usize], &whole[pair.end as usize..]);
    let rest = match after.trim_ascii_start().strip_prefix('&') {
        Some(after) => format!("{before}{after}"),
        None => before.trim_ascii_end().trim_end_matches(['&', '?']).to_owned(),
    };
    let mut edits = vec![match rest.is_empty() {
        true => remove_attribute(*api, address),
        false => Edit::replace(address.value_span(), escape(&rest)),
    }];
    if api.method() == Method::Get {
        edits.push(set_attribute(*api, Attr::Method, "post"));
    }
    let field = field(name, value);
    edits.push(match api.find(Tag::Form) {
        Some(form) => append_child(form, &field),
        None => append_child(*api, &format!("<form>\n\t{field}\n</form>")),
    });
    Some(edits)
}
