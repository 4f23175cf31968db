use crate::rules::prelude::*;
use crate::{
    Fix,
    schema::{children_of, holds_only_text},
};
use mode_syntax::{Document, ErrorKind, SyntaxError};

pub static RULE: Rule = Rule {
    name: "malformed-xml",
    level: Level::Error(Harm::NoLoad),
    about: (
        "文件不是格式正确的 XML，库会拒绝加载其中的所有模式。",
        "The file is not well-formed XML, so the library loads none of its modes.",
    ),
    bad: r#"<api name="rates" url="@EWA.HOST_BASE/rates.jsp?from=CNY&to=EUR"/>"#,
    good: r#"<api name="rates" url="@EWA.HOST_BASE/rates.jsp?from=CNY&amp;to=EUR"/>"#,
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context<'_>) {
    let document = cx.file.document;
    for &error in document.errors() {
        cx.report(error.span, error.message(document)).fixes.extend(fix(document, error));
    }
}

fn fix(document: &Document, SyntaxError { kind, span }: SyntaxError) -> Option<Fix> {
    let written = document.slice(span);
    let element = document.element_at(span.start as usize);
    let change = |text: &str, safe| Some(Fix::new(change_to(text), [Edit::replace(span, text)], safe));
    let add = |at, text: &str, safe| Some(Fix::new(addition_of(text), [Edit::insert(at, text)], safe));
    let remove = |safe| Some(Fix::new(msg!("删除", "Remove it"), [Edit::delete(span)], safe));
    match kind {
        ErrorKind::BareAmpersand => change("&amp;", true),
        ErrorKind::BareLessThan => {
            // Between elements it is more likely the start of a tag that is being typed.
            let is_meant = element.is_some_and(|it| holds_only_text(it.tag()) || it.start_tag().contains(span));
            change("&lt;", is_meant)
        }
        ErrorKind::CDataEndInText => change("]]&gt;", false),
        ErrorKind::CDataInAttribute => {
            let inner = written.trim_start_matches("<![CDATA[");
            change(&escape(inner.strip_suffix("]]>").unwrap_or(inner)), true)
        }
        ErrorKind::UnknownEntity => match html_escape::decode_html_entities(written) {
            decoded if decoded == written => change(&format!("&amp;{}", &written[1..]), false),
            decoded => change(&decoded.chars().map(|it| format!("&#{};", it as u32)).collect::<String>(), true),
        },
        ErrorKind::ForbiddenCharacter => remove(true),
        ErrorKind::BeforeDeclaration => remove(written.trim_matches([' ', '\n', '\t', '\u{feff}']).is_empty()),
        ErrorKind::BadDeclaration => change(r#"<?xml version="1.0" encoding="UTF-8"?>"#, false),
        ErrorKind::DoubleHyphenInComment => change("- ", false),
        ErrorKind::UnquotedValue => {
            let bare = written.trim_matches(['“', '”', '‘', '’', '"', '\'']);
            // With a space in it, the value may go on past what was read.
            let is_whole = element.is_some_and(|it| is_last_or_followed_by_attribute(it, span));
            change(&format!("\"{}\"", escape(bare)), is_whole)
        }
        ErrorKind::UnclosedQuote => add(span.end, &written[..1], false),
        ErrorKind::UnclosedTag => add(span.end, ">", written.starts_with("</")),
        ErrorKind::MissingValue if !document.text()[span.end as usize..].trim_ascii_start().starts_with('=') => {
            add(span.end, "=\"\"", false)
        }
        ErrorKind::MissingSpace => {
            let is_attribute = Attr::from_name(written) != Attr::Unknown;
            Some(Fix::new(msg!("添加空格", "Add a space"), [Edit::insert(span.start, " ")], is_attribute))
        }
        ErrorKind::DuplicateAttribute => remove_duplicate(element?, span),
        ErrorKind::JunkInTag if written.trim().is_empty() => {
            Some(Fix::new(msg!("改为普通空格", "Change to a plain space"), [Edit::replace(span, " ")], true))
        }
        ErrorKind::MisspeltEndTag { element } => change(document.element(element as usize).tag_name(), true),
        ErrorKind::UnclosedElement => close(element?),
        ErrorKind::MissingSlash => change(&written.replacen('<', "</", 1), true),
        ErrorKind::StrayEndTag => remove(false),
        _ => None,
    }
}

fn is_last_or_followed_by_attribute(element: Element<'_>, value: Span) -> bool {
    let rest = element.document().text()[value.end as usize..].trim_ascii_start();
    rest.starts_with(['>', '/']) || rest[crate::cues::leading_word(rest).len()..].starts_with('=')
}

fn remove_duplicate(element: Element<'_>, name: Span) -> Option<Fix> {
    let second = element.attributes().find(|attribute| attribute.name_span() == name)?;
    let first = element.attributes().find(|attribute| attribute.name() == second.name())?;
    Some(Fix::new(removal_of(second.name()), [remove_attribute(element, second)], first.raw() == second.raw()))
}

fn close(element: Element<'_>) -> Option<Fix> {
    let holder = element.ancestors().skip(1).find(|around| holds_only_text(around.tag()));
    if let Some(holder) = holder.filter(|holder| holder.is_closed()) {
        let (title, edits) = keep_markup_as_text(holder);
        return Some(Fix::new(title, edits, true));
    }
    // What cannot be its child was meant to come after it.
    let is_foreign =
        |child: &Element<'_>| child.tag() != Tag::Unknown && !children_of(element.tag()).any(|tag| tag == child.tag());
    let end = element.children().find(is_foreign).map_or(element.span().end, |child| child.span().start);
    let at = element.document().text()[..end as usize].trim_ascii_end().len() as u32;
    let has_lines = element.children().next().is_some_and(|child| child.span().start < at);
    let gap = if has_lines { format!("\n{}", indent_of(element)) } else { String::new() };
    let end_tag = format!("</{}>", element.tag_name());
    Some(Fix::new(addition_of(&end_tag), [Edit::insert(at, gap + &end_tag)], false))
}
