//! The obvious fix of each syntax error, which looks no further than the error itself.

use crate::Fix;
use crate::edit::*;
use crate::schema::{children_of, holds_only_text};
use mode_syntax::{Attr, Document, Element, ErrorKind, Span, SyntaxError, Tag, msg};

const ENTITIES: [&str; 5] = ["&amp;", "&lt;", "&gt;", "&quot;", "&apos;"];

/// What may be offered without having been tried. Removing or adding a whole tag may not.
pub(super) fn untried_fix(document: &Document, error: SyntaxError) -> Option<Fix> {
    let is_structural = matches!(error.kind, ErrorKind::StrayEndTag | ErrorKind::UnclosedElement);
    fix(document, error).filter(|fix| fix.safe || !is_structural)
}

/// Between elements, a `<` is more likely the start of a tag.
pub(super) fn is_in_text_or_value(document: &Document, span: Span) -> bool {
    let element = document.element_at(span.start as usize);
    element.is_some_and(|it| holds_only_text(it.tag()) && it.content().contains(span) || it.start_tag().contains(span))
}

pub(super) fn fix(document: &Document, SyntaxError { kind, span }: SyntaxError) -> Option<Fix> {
    let written = document.slice(span);
    let element = document.element_at(span.start as usize);
    let change = |text: &str, safe| Some(Fix::new(change_to(text), [Edit::replace(span, text)], safe));
    let add = |at, text: &str, safe| Some(Fix::new(addition_of(text), [Edit::insert(at, text)], safe));
    let remove = |safe| Some(Fix::new(msg!("删除", "Remove it"), [Edit::delete(span)], safe));
    match kind {
        ErrorKind::BareAmpersand => unfinished_entity(document, span).or_else(|| change("&amp;", true)),
        ErrorKind::BareLessThan => change("&lt;", is_in_text_or_value(document, span)),
        ErrorKind::CDataEndInText => change("]]&gt;", false),
        ErrorKind::CDataInAttribute => {
            let inner = written.trim_start_matches("<![CDATA[");
            change(&escape(inner.strip_suffix("]]>").unwrap_or(inner)), true)
        }
        ErrorKind::UnknownEntity => match html_escape::decode_html_entities(written) {
            decoded if decoded == written => {
                unfinished_entity(document, span).or_else(|| change(&format!("&amp;{}", &written[1..]), false))
            }
            // HTML has these, but hardly anyone means them.
            _ if matches!(written, "&mp;" | "&ap;") => change("&amp;", false),
            decoded => change(&decoded.chars().map(|it| format!("&#{};", it as u32)).collect::<String>(), true),
        },
        ErrorKind::ForbiddenCharacter => remove(true),
        ErrorKind::BeforeDeclaration if written.trim_matches([' ', '\n', '\t', '\u{feff}']).is_empty() => remove(true),
        ErrorKind::BeforeDeclaration => move_after_declaration(document, span),
        ErrorKind::DoubleHyphenInComment => change("- ", false),
        ErrorKind::UnquotedValue => {
            let bare = html_escape::decode_html_entities(written.trim_matches(['“', '”', '‘', '’', '"', '\'']));
            // With a space in it, the value may go on past what was read.
            let is_whole = is_last_or_followed_by_attribute(&document.text()[span.end as usize..]);
            change(&format!("\"{}\"", escape(&bare)), is_whole && !bare.contains('"'))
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
        ErrorKind::StrayEndTag => Some(Fix::new(removal_of(written), [Edit::delete(span)], false)),
        ErrorKind::OutsideRoot if !written.contains(char::is_alphanumeric) => remove(false),
        ErrorKind::OutsideRoot if !document.text()[..span.start as usize].ends_with('<') => {
            let edits = [Edit::insert(span.start, "<!-- "), Edit::insert(span.end, " -->")];
            Some(Fix::new(msg!("改为注释", "Make it a comment"), edits, false))
        }
        _ => None,
    }
}

/// `&amp` or `&am;`. Escaping its `&` would put the rest into the text.
fn unfinished_entity(document: &Document, ampersand: Span) -> Option<Fix> {
    let text = document.text();
    let first = Span { start: ampersand.start, end: ampersand.start + 1 };
    // In `?a=1&lt=2`, it is a parameter's name.
    let is_parameter = |written: Span| {
        let rest = text[written.end as usize..].trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
        !document.slice(written).ends_with(';') && !document.slice(written).starts_with("&amp") && rest.starts_with('=')
    };
    ENTITIES.into_iter().find_map(|entity| {
        let mut misses = super::near_misses(text, first, entity).into_iter();
        let miss = misses.find(|miss| miss.written.len() > 2 && !is_parameter(miss.written))?;
        Some(Fix::new(change_to(entity), [miss.edit], false))
    })
}

fn move_after_declaration(document: &Document, before: Span) -> Option<Fix> {
    let length = document.text()[before.end as usize..].find("?>")? + 2;
    let declaration = Span::new(before.end as usize, before.end as usize + length);
    let edits = [Edit::insert(0, format!("{}\n", document.slice(declaration))), Edit::delete(declaration)];
    Some(Fix::new(msg!("把声明移到最前面", "Move the declaration to the top"), edits, false))
}

/// Whether this is what follows a whole value in a tag.
pub(super) fn is_last_or_followed_by_attribute(rest: &str) -> bool {
    let rest = rest.trim_ascii_start();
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
