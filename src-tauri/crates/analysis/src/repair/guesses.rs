//! Every slip that could be behind a syntax error, as a fix to try. Where two do equally well, the earlier is preferred.

use super::direct::{self, is_last_or_followed_by_attribute};
use super::{near_misses, wide};
use crate::Fix;
use crate::edit::*;
use crate::schema::{children_of, holds_only_text};
use mode_syntax::{Document, Element, ErrorKind, Leaf, LeafKind, SourceFile, Span, SyntaxError, Tag, msg};

/// How far from an error, in bytes, a slip in the same piece of markup may be.
const REACH: u32 = 20;
/// Of one token, the near misses that are tried from each end of a stretch.
const MOST_MISSES: usize = 3;
/// Of the wide characters in a tag, those that are tried.
const MOST_WIDE: usize = 12;
const PUNCTUATION: &str = "<>/\"'=&![]?";

struct Guesses<'d> {
    document: &'d Document,
    error: SyntaxError,
    /// The innermost element around the error.
    element: Option<Element<'d>>,
    fixes: Vec<Fix>,
}

pub(super) fn guesses(file: &SourceFile, error: SyntaxError) -> Vec<Fix> {
    let document = &file.document;
    let element = document.element_at(error.span.start as usize);
    let mut guesses = Guesses { document, error, element, fixes: Vec::new() };
    if error.kind != ErrorKind::BeforeDeclaration {
        guesses.rewrite_declaration(file);
    }
    guesses.wide_punctuation_in_tag();
    let direct = direct::fix(document, error);
    guesses.add(direct.clone().filter(|fix| fix.safe));
    match error.kind {
        ErrorKind::UnclosedElement => guesses.unclosed_element(),
        ErrorKind::StrayEndTag => guesses.stray_end_tag(),
        ErrorKind::MisspeltEndTag { element } => guesses.rename_start(document.element(element as usize), error.span),
        ErrorKind::UnclosedSection => guesses.unclosed_section(),
        ErrorKind::MissingSlash => guesses.missing_end_before(),
        _ => {}
    }
    guesses.comparison_in_text();
    guesses.misspelt_markup();
    guesses.broken_start_tag();
    guesses.add(direct);
    guesses.unopened_cdata();
    guesses.fixes
}

fn around(span: Span) -> Span {
    Span { start: span.start.saturating_sub(REACH), end: span.end.min(span.start + REACH) + REACH }
}

impl<'d> Guesses<'d> {
    fn add(&mut self, fix: Option<Fix>) {
        let new = fix.filter(|fix| !fix.edits.is_empty() && self.fixes.iter().all(|known| known.edits != fix.edits));
        self.fixes.extend(new);
    }

    fn insert(&mut self, at: u32, text: &str) {
        self.add(Some(Fix::new(addition_of(text.trim()), [Edit::insert(at, text)], false)));
    }

    fn delete(&mut self, span: Span) {
        let title = match self.document.slice(span) {
            " " => msg!("删除多余的空格", "Remove the extra space"),
            written => msg!("删除多余的 {written}", "Remove the extra {written}"),
        };
        self.add(Some(Fix::new(title, [Edit::delete(span)], false)));
    }

    fn respell(&mut self, within: Span, token: &str) {
        let misses = near_misses(self.document.text(), within, token);
        let count = misses.len();
        for (index, miss) in misses.into_iter().enumerate() {
            if index < MOST_MISSES || index + MOST_MISSES >= count {
                self.add(Some(Fix::new(change_to(token.trim_end()), [miss.edit], false)));
            }
        }
    }

    fn respell_start_tag(&mut self, within: Span, name: &str) {
        self.respell(within, &format!("<{name}>"));
        self.respell(within, &format!("<{name} "));
    }

    fn leaf_at_error(&self) -> Option<Leaf> {
        let leaves = self.document.leaves();
        leaves.get(leaves.partition_point(|leaf| leaf.span.start < self.error.span.start)).copied()
    }

    /// The new declaration names the encoding that the file has.
    fn rewrite_declaration(&mut self, file: &SourceFile) {
        let text = self.document.text();
        let start = text.len() - text.trim_ascii_start().len();
        let first_line = text[start..text.floor_char_boundary(start + 100)].lines().next().unwrap_or_default();
        let next_markup = ["<mode", "<!--"].iter().filter_map(|opening| first_line.find(opening)).min();
        let written = first_line[..next_markup.unwrap_or(first_line.len())].trim_ascii_end();
        let span = Span::of(written, text);
        if span.touches(self.error.span.start as usize) && (written.contains("xml") || written.contains("version")) {
            let standalone = if written.contains("yes") { " standalone=\"yes\"" } else { "" };
            let declaration = format!("<?xml version=\"1.0\" encoding=\"{}\"{standalone}?>", file.format.label());
            self.add(Some(Fix::new(change_to(&declaration), [Edit::replace(span, &declaration)], false)));
        }
    }

    /// Adding the narrow character would mend the markup too, and leave the wide one in a value or a text.
    fn wide_punctuation_in_tag(&mut self) {
        let (span, text) = (self.error.span, self.document.text());
        let is_around = |tag: &Span| tag.touches(span.start as usize);
        let tags = self.element.into_iter().flat_map(|element| [Some(element.start_tag()), element.end_tag()]);
        let Some(tag) = tags.flatten().find(is_around) else { return };
        // A tag that was cut short ends before the character that was meant to end it.
        let end = text.ceil_char_boundary((tag.end as usize + 1).min(text.len()));
        for fix in wide::retypings(text, Span::new(tag.start as usize, end)).take(MOST_WIDE) {
            self.add(Some(fix));
        }
    }

    fn rename_start(&mut self, element: Element<'_>, end_name: Span) {
        let name = self.document.slice(end_name);
        let edit = Edit::replace(element.tag_name_span(), name);
        self.add(Some(Fix::new(change_to(&format!("<{name}>")), [edit], false)));
    }

    fn rename_end(&mut self, element: Element<'_>, end_tag: Span) {
        let wanted = format!("</{}>", element.tag_name());
        self.add(Some(Fix::new(change_to(&wanted), [Edit::replace(end_tag, &wanted)], false)));
    }

    fn unclosed_element(&mut self) {
        let Some(element) = self.element else { return };
        let (content, text) = (element.content(), self.document.text());
        self.respell(content, &format!("</{}>", element.tag_name()));
        // The end tag that cut it short may be its own, under the name of an element around it.
        let cutting = element.ancestors().filter_map(Element::end_tag).find(|tag| tag.start == content.end);
        if let Some(end_tag) = cutting {
            self.rename_end(element, end_tag);
        }
        if text[content.range()].trim_ascii_start().starts_with("/>") {
            self.delete(Span { start: content.start - 1, end: content.start });
        }
        if element.leaves().next().is_none_or(|leaf| leaf.kind == LeafKind::Space) {
            self.add(Some(Fix::new(change_to("/>"), [Edit::insert(content.start - 1, "/")], false)));
        }
    }

    /// What looks like an end tag without its slash may be the next element's start tag after all.
    fn missing_end_before(&mut self) {
        let end = self.document.text()[..self.error.span.start as usize].trim_ascii_end().len();
        self.insert(end as u32, &self.document.slice(self.error.span).replacen('<', "</", 1));
    }

    /// In `where a<b and c`, what follows the `<` reads as a broken tag.
    fn comparison_in_text(&mut self) {
        let is_in_text = |tag: &Element<'_>| tag.ancestors().skip(1).any(|around| holds_only_text(around.tag()));
        let broken = self.element.filter(|tag| tag.tag() == Tag::Unknown && tag.start_tag().contains(self.error.span));
        if let Some(tag) = broken.filter(is_in_text) {
            let bracket = tag.start_tag().slice(Span::new(0, 1));
            self.add(Some(Fix::new(change_to("&lt;"), [Edit::replace(bracket, "&lt;")], false)));
        }
    }

    fn stray_end_tag(&mut self) {
        let (span, text) = (self.error.span, self.document.text());
        let name = self.document.slice(span)[2..].trim_end_matches('>').trim_ascii_end();
        let parent = self.leaf_at_error().and_then(|leaf| leaf.parent(self.document));
        let start = parent.map_or(0, |parent| parent.span().start);
        self.respell_start_tag(Span { start, end: span.end }, name);
        let Some(parent) = parent else { return };
        self.rename_end(parent, span);
        self.rename_start(parent, Span::of(name, text));
        let earlier: Vec<_> = parent.children().take_while(|child| child.span().end <= span.start).collect();
        let namesake = earlier.iter().rfind(|child| child.tag_name() == name && child.end_tag().is_none());
        if let Some(end) = namesake.filter(|child| child.is_closed()).map(|child| child.span().end) {
            self.delete(Span { start: end - 2, end: end - 1 });
        }
        // Its start tag may be missing: that would come after the last sibling that cannot be its child.
        let is_child = |child: &&Element<'_>| children_of(Tag::from_name(name)).any(|tag| tag == child.tag());
        let after = earlier.iter().rfind(|child| !is_child(child)).map_or(parent.content().start, |it| it.span().end);
        let first_text = span.start - text[after as usize..span.start as usize].trim_ascii_start().len() as u32;
        let first_child = earlier.iter().map(|child| child.span().start).find(|&start| start >= after);
        let first = first_child.unwrap_or(first_text);
        if first < span.start && Tag::from_name(name) != Tag::Unknown {
            let gap = indent_at(self.document, first).map(|indent| format!("\n{indent}")).unwrap_or_default();
            self.insert(first, &format!("<{name}>{gap}"));
        }
    }

    fn unclosed_section(&mut self) {
        let Some(section) = self.leaf_at_error() else { return };
        let text = self.document.text();
        let end = text[..section.span.end as usize].trim_ascii_end().len() as u32;
        match section.kind {
            LeafKind::CData => {
                let (title, edit) = close_cdata(text, section.span.end);
                self.add(Some(Fix::new(title, [edit], false)));
                self.respell(section.content(self.document), "]]>");
            }
            LeafKind::Comment => {
                self.respell(Span::new(self.error.span.end as usize, text.len()), "-->");
                self.insert(end, " -->");
            }
            _ => self.insert(end, "?>"),
        }
    }

    /// Markup that could stand where the error is, and nearly does.
    fn misspelt_markup(&mut self) {
        let near = around(self.error.span);
        let holder = self.element.and_then(|element| element.ancestors().find(|it| may_hold_text(it.tag())));
        if let Some(holder) = holder {
            self.respell(around(Span::empty(holder.content().start as usize)), "<![CDATA[");
        }
        for token in ["<![CDATA[", "<!--", "-->"] {
            self.respell(near, token);
        }
        let mut tags = vec![Tag::Modes];
        for element in self.element.into_iter().flat_map(Element::ancestors).take(2) {
            self.respell(near, &format!("</{}>", element.tag_name()));
            tags.extend(children_of(element.tag()));
        }
        for tag in tags {
            self.respell_start_tag(near, tag.name());
        }
        if self.error.kind == ErrorKind::BareLessThan {
            self.delete(self.error.span);
        }
    }

    fn unopened_cdata(&mut self) {
        let holder = self.element.and_then(|element| element.ancestors().find(|it| may_hold_text(it.tag())));
        if let Some(holder) = holder.filter(|_| self.error.kind == ErrorKind::CDataEndInText) {
            self.insert(holder.content().start, "<![CDATA[");
        }
    }

    /// A character too many or too few among the attributes, or quotes inside a value.
    fn broken_start_tag(&mut self) {
        let (span, text) = (self.error.span, self.document.text());
        let Some(element) = self.element.filter(|element| element.start_tag().contains(span)) else { return };
        let is_at_end = matches!(self.error.kind, ErrorKind::UnclosedTag | ErrorKind::UnclosedElement);
        let focus = if is_at_end { Span::empty(element.start_tag().end as usize) } else { span };
        let start = text.floor_char_boundary(around(focus).start.max(element.tag_name_span().start) as usize);
        let near = &text[start..text.floor_char_boundary(around(focus).end as usize)];
        let marks: Vec<_> = near.matches(|it| PUNCTUATION.contains(it)).map(|mark| Span::of(mark, text)).collect();
        for &mark in marks.iter().filter(|mark| text[mark.end as usize..].starts_with(self.document.slice(**mark))) {
            self.delete(mark);
        }
        let character_at = |at: u32| text[at as usize..].matches(|_| true).next().map(|it| Span::of(it, text));
        let first = character_at(span.start);
        let before_quote = first.filter(|first| text[first.end as usize..].starts_with(['"', '\'']));
        if let Some(extra) = before_quote.filter(|_| self.error.kind == ErrorKind::UnquotedValue) {
            self.delete(extra);
        }
        self.insert(span.end, "=");
        self.insert(span.start, "\"");
        self.close_or_escape_quotes(element);
        let is_slash = self.document.slice(span) == "/";
        let following = character_at(span.end).filter(|&next| is_slash || self.document.slice(next) == " ");
        for extra in following.into_iter().chain(first.filter(|&first| first == span)).chain(marks) {
            self.delete(extra);
        }
        self.insert(span.start, ">");
        self.insert(span.end, ">");
    }

    fn close_or_escape_quotes(&mut self, element: Element<'_>) {
        let (span, text) = (self.error.span, self.document.text());
        let line = text[span.start as usize..].lines().next().unwrap_or_default();
        if self.error.kind == ErrorKind::UnclosedQuote {
            self.add(direct::fix(self.document, self.error));
            for bracket in line.matches('>').take(MOST_MISSES) {
                let before = &text[..Span::of(bracket, text).start as usize];
                self.insert(before.trim_end_matches('/').len() as u32, &line[..1]);
            }
        }
        let is_opened =
            |value: &Span| value.start <= span.start + 1 && text[..value.start as usize].ends_with(['"', '\'']);
        let value = element.attributes().map(|attribute| attribute.value_span()).rfind(is_opened);
        let Some(value) = value else { return };
        let quote = &text[value.start as usize - 1..value.start as usize];
        let rest = &text[value.start as usize..Span::of(line, text).end.max(value.start) as usize];
        let quotes: Vec<_> = rest.matches(quote).map(|found| Span::of(found, text)).collect();
        let ends_value = |index: &usize| is_last_or_followed_by_attribute(&text[quotes[*index].end as usize..]);
        // Otherwise the value is whole, and the next attribute would be swallowed.
        if quotes.is_empty() || ends_value(&0) {
            return;
        }
        for last in (1..quotes.len()).filter(ends_value).take(MOST_MISSES) {
            let edits = quotes[..last].iter().map(|&inner| Edit::replace(inner, escape(quote)));
            self.add(Some(Fix::new(msg!("转义属性值里的引号", "Escape the quotes in the value"), edits, false)));
        }
    }
}

fn may_hold_text(tag: Tag) -> bool {
    holds_only_text(tag) || matches!(tag, Tag::Api | Tag::Tool)
}
