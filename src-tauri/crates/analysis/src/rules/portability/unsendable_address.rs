use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unsendable-address",
    level: Level::Portability(Difference::Addresses),
    about: (
        "url 或 parameters 里的空格和竖线会使 Java 库的这一轮失败。相对地址，以及写在提示词上的 useMode 工具，只会得到错误对象；请求头里的汉字会变成问号。",
        "Under emp-script-ai a space or a vertical bar in url or parameters fails the turn. A relative url, or a useMode tool named on a prompt, gives an error object, and a header has ? for each Chinese character.",
    ),
    bad: r#"<api name="rooms" url="@EWA.HOST_BASE/rooms.jsp" parameters="kinds=single|twin"/>"#,
    good: r#"<api name="rooms" url="@EWA.HOST_BASE/rooms.jsp" parameters="kinds=single%7Ctwin"/>"#,
    checks: &[
        Check::Attribute(|spec| matches!(spec.attr, Attr::Url | Attr::Parameters), check_characters),
        Check::Attribute(|spec| spec.attr == Attr::Url, check_relative),
        Check::StartTag(&[Tag::Header], check_header),
        Check::StartTag(&[Tag::Prompt], check_use_mode),
    ],
};

fn check_characters<'a>(cx: &mut Context<'a>, _: Element<'a>, address: Attribute<'a>) {
    let text = address.text();
    let (whole, trimmed) = (text.as_str(), text.as_str().trim_ascii());
    let mut edits = Vec::new();
    for (at, character) in trimmed.match_indices([' ', '|']) {
        // White space around a separator only lays the address out.
        let is_layout = trimmed[..at].trim_ascii_end().ends_with(['&', '?', '=', '@'])
            || trimmed[at..].trim_ascii_start().starts_with(['&', '?', '=']);
        let instead = match character {
            "|" => "%7C",
            _ if is_layout => "",
            _ => "%20",
        };
        edits.push(Edit::replace(text.written(Span::of(character, whole)), instead));
    }
    let Some(span) = edits.first().map(|edit| edit.span) else { return };
    let name = address.name();
    let cause = msg!(
        "按手册会编码 {name} 里的空格和竖线；Java 库遇到它们就失败。请写成 %20 和 %7C",
        "reference encodes a space or a vertical bar in {name}; emp-script-ai fails on it. Write %20 and %7C"
    );
    cx.report_difference(span, Harm::TurnFails.experience(), cause)
        .guess(msg!("编码空格和竖线", "Encode the spaces and bars"), edits);
}

fn check_relative<'a>(cx: &mut Context<'a>, _: Element<'a>, url: Attribute<'a>) {
    let text = url.text();
    let (whole, address) = (text.as_str(), text.as_str().trim_ascii());
    let start = mode_syntax::placeholders(address, Names::Exact).next().filter(|found| found.span.start == 0);
    let (replaced, instead) = match start {
        Some(found) if found.name.eq_ignore_ascii_case("EWA.CP") => (&address[..found.span.len()], "@EWA.HOST_BASE"),
        // Any other placeholder may hold a whole address.
        Some(_) => return,
        None if address.contains("://") || address.starts_with('@') => return,
        None if address.starts_with('/') => (&address[..0], "@EWA.HOST_BASE"),
        None => (&address[..0], "@EWA.HOST_BASE/"),
    };
    let cause = msg!(
        "这是相对地址。Java 库不发请求，只把错误对象交给模型，与手册不同。请以 @EWA.HOST_BASE 开头",
        "This url is relative. Whatever reference makes of it, emp-script-ai gives the model an error object. Start it with @EWA.HOST_BASE"
    );
    let span = match replaced.is_empty() {
        true => Span::empty(url.value_span().start as usize + url.raw().len() - url.raw().trim_ascii_start().len()),
        false => text.written(Span::of(replaced, whole)),
    };
    cx.report_difference(url.value_span(), Harm::WrongCall.experience(), cause)
        .causes(Harm::WrongCall.consequence())
        .guess(msg!("以 @EWA.HOST_BASE 开头", "Start it with @EWA.HOST_BASE"), [Edit::replace(span, instead)]);
}

fn check_header<'a>(cx: &mut Context<'a>, header: Element<'a>) {
    let is_garbled = |value: &Attribute<'_>| value.value().contains(|character| character > '\u{ff}');
    if let Some(value) = header.given(Attr::Value).filter(is_garbled) {
        let cause = msg!(
            "按手册会原样发送请求头；Java 库把每个汉字变成问号。请改用 parameters 或 <form> 传这个值",
            "reference sends the header as written; emp-script-ai sends ? for each Chinese character. Pass the value in parameters or a <form>"
        );
        cx.report_difference(value.value_span(), Harm::WrongCall.experience(), cause)
            .causes(Harm::WrongCall.consequence());
    }
}

fn check_use_mode<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    let Source::Api(reference) = Prompt(prompt).source() else { return };
    let Some(tool) = cx.file.target(prompt, reference.kind()).map(Api) else { return };
    if tool.tool_attribute(Attr::UseMode).is_some() && tool.given(Attr::Url).is_none() {
        let name = tool.name();
        let experience =
            msg!("模型回答用户时拿不到 {name} 的结果", "The user is answered without the result of {name}");
        let cause = msg!(
            "按手册会运行它的模式；写在提示词上时，Java 库把它当作没有 url 的 API。请通过工具检查调用它",
            "reference runs its mode; on a prompt, emp-script-ai takes it for an API without a url. Call it through a tool check"
        );
        cx.report_difference(reference.span(), experience, cause).causes(Consequence::ChangesPrompt);
    }
}
