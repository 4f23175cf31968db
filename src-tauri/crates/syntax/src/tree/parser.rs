//! Builds the tree. Tags are read here, since they need spans and recovery; quick-xml reads comments and declarations.

use super::characters::{Reference, forbidden_characters, is_space, leading_name, read_reference};
use super::declaration::is_valid_declaration;
use super::recovery::{comment_runs_on, is_misspelling};
use super::start_tag::Ending;
use super::{Document, ElementData, ErrorKind, Leaf, LeafKind, MAX_DEPTH, MAX_ERRORS, SyntaxError};
use crate::{Span, Tag};
use memchr::memmem::Finder;
use quick_xml::Reader;
use quick_xml::events::Event;
use std::sync::LazyLock;

pub(super) struct Parser<'t> {
    pub text: &'t str,
    pub document: Document,
    /// The open elements, and whether each one's start tag was whole.
    open: Vec<(u32, bool)>,
    /// Where the text that has no leaf yet begins.
    pending: usize,
    gave_up: bool,
    /// The text is known to be broken, so `recovery` may read well-formed markup as a slip.
    pub is_guessing: bool,
}

/// Everything but the document's own copy of the text.
pub(super) fn parse(text: &str) -> Document {
    let literal = read(text, false);
    // One slip can make much that follows look wrong. A guess at it stands only if it leaves fewer errors, and some.
    let guessed = (literal.errors.len() > 1).then(|| read(text, true));
    guessed.filter(|guessed| (1..literal.errors.len()).contains(&guessed.errors.len())).unwrap_or(literal)
}

fn read(text: &str, is_guessing: bool) -> Document {
    let document = Document::default();
    let mut parser = Parser { text, document, open: Vec::new(), pending: 0, gave_up: false, is_guessing };
    let mut at = 0;
    while let Some(next) = memchr::memchr(b'<', &text.as_bytes()[at..]).filter(|_| !parser.gave_up) {
        let start = at + next;
        at = match text.as_bytes().get(start + 1) {
            Some(b'/') => parser.end_tag(start),
            Some(b'!' | b'?') => parser.section(start),
            _ => parser.start_tag(start),
        };
    }
    parser.finish()
}

impl Parser<'_> {
    pub fn error(&mut self, kind: ErrorKind, span: Span) {
        if self.gave_up {
            return;
        }
        self.document.errors.push(SyntaxError { kind, span });
        if self.document.errors.len() == MAX_ERRORS {
            self.error(ErrorKind::TooManyErrors, Span::empty(span.end as usize));
            self.gave_up = true;
        }
    }

    /// The name of the innermost open element.
    pub fn parent_name(&self) -> Option<&str> {
        self.parent().map(|index| &self.text[self.open_name(index).range()])
    }

    fn parent(&self) -> Option<u32> {
        self.open.last().map(|&(index, _)| index)
    }

    fn leaf(&mut self, kind: LeafKind, span: Span) -> usize {
        self.flush_text(span.start as usize);
        self.document.leaves.push(Leaf { kind, span, parent: self.parent() });
        self.pending = span.end as usize;
        self.pending
    }

    fn flush_text(&mut self, end: usize) {
        let span = Span::new(self.pending, end);
        let written = &self.text[span.range()];
        self.pending = end;
        if written.is_empty() {
            return;
        }
        let kind = if written.bytes().all(is_space) { LeafKind::Space } else { LeafKind::Text };
        self.document.leaves.push(Leaf { kind, span, parent: self.parent() });
        if kind == LeafKind::Text && self.open.is_empty() {
            self.error(ErrorKind::OutsideRoot, Span::of(written.trim_ascii(), self.text));
        } else if kind == LeafKind::Text {
            self.check_references(span);
            for at in memchr::memchr_iter(b'>', written.as_bytes()).filter(|&at| written[..at].ends_with("]]")) {
                self.error(ErrorKind::CDataEndInText, span.slice(Span::new(at - 2, at + 1)));
            }
        }
    }

    pub fn check_references(&mut self, span: Span) {
        let written = &self.text[span.range()];
        for at in memchr::memchr_iter(b'&', written.as_bytes()) {
            let (kind, length) = match read_reference(&written[at..]) {
                Reference::Character(..) => continue,
                Reference::Unknown(length) => (ErrorKind::UnknownEntity, length),
                Reference::Forbidden(length) => (ErrorKind::ForbiddenCharacter, length),
                Reference::Bare => (ErrorKind::BareAmpersand, 1),
            };
            self.error(kind, span.slice(Span::new(at, at + length)));
        }
    }

    fn start_tag(&mut self, start: usize) -> usize {
        let name = leading_name(&self.text[start + 1..]);
        if name.is_empty() {
            if !self.open.is_empty() {
                self.error(ErrorKind::BareLessThan, Span::new(start, start + 1));
            }
            return start + 1;
        }
        self.flush_text(start);
        let name_span = Span::of(name, self.text);
        if self.lacks_slash(name_span) {
            let end_tag = Span::new(start, name_span.end as usize + 1);
            self.error(ErrorKind::MissingSlash, end_tag);
            self.close(end_tag);
            self.pending = end_tag.end as usize;
            return self.pending;
        }
        if self.open.len() == MAX_DEPTH {
            self.error(ErrorKind::TooDeep, name_span);
            self.gave_up = true;
            return start + 1;
        }
        if self.open.is_empty() && !self.document.elements.is_empty() && !self.has_lost_root() {
            self.error(ErrorKind::OutsideRoot, name_span);
        }
        let (first_attribute, errors) = (self.document.attributes.len() as u32, self.document.errors.len());
        let (end, ending) = self.attributes(start, name_span.end as usize);
        let (index, leaf) = (self.document.elements.len() as u32, self.document.leaves.len() as u32);
        let tag = Tag::from_name(name);
        if matches!(tag, Tag::Mode | Tag::RouterMode | Tag::Common) {
            self.document.landmarks.push(index);
        }
        let attributes = self.document.attributes[first_attribute as usize..].iter().rev();
        // Of two attributes of one name, the first counts.
        let given = attributes.fold(0, |given, attribute| {
            let is_given = !self.text.as_bytes()[attribute.value.range()].trim_ascii_start().is_empty();
            given & !(1 << attribute.kind as u32) | u64::from(is_given) << attribute.kind as u32
        });
        self.document.elements.push(ElementData {
            given,
            tag,
            closed: ending == Ending::SelfClosed,
            name_end: name_span.end,
            start_tag: Span::new(start, end),
            end_tag: Span::empty(end),
            parent: self.parent(),
            subtree_end: index + 1,
            attributes: first_attribute..self.document.attributes.len() as u32,
            leaves: leaf..leaf,
        });
        if ending != Ending::SelfClosed {
            self.open.push((index, ending == Ending::Open && errors == self.document.errors.len()));
        }
        self.pending = end;
        end
    }

    fn open_name(&self, index: u32) -> Span {
        let element = &self.document.elements[index as usize];
        Span { start: element.start_tag.start + 1, end: element.name_end }
    }

    fn end_tag(&mut self, start: usize) -> usize {
        let name = leading_name(&self.text[start + 2..]);
        let name_span = Span::of(name, self.text);
        let after = self.skip_space(name_span.end as usize);
        let is_whole = self.text[after..].starts_with('>');
        let span = Span::new(start, if is_whole { after + 1 } else { name_span.end as usize });
        self.flush_text(start);
        let matching = self.open.iter().rposition(|&(index, _)| &self.text[self.open_name(index).range()] == name);
        let misspelt =
            || self.parent().filter(|&index| is_misspelling(name, &self.text[self.open_name(index).range()]));
        if let Some(depth) = matching {
            self.abandon_open(depth + 1, start);
            if !is_whole {
                self.error(ErrorKind::UnclosedTag, span);
            }
        } else if let Some(element) = misspelt() {
            self.error(ErrorKind::MisspeltEndTag { element }, name_span);
        } else {
            self.error(ErrorKind::StrayEndTag, span);
            return self.leaf(LeafKind::Junk, span);
        }
        self.close(span);
        self.pending = span.end as usize;
        self.pending
    }

    fn close(&mut self, end_tag: Span) {
        let Some((index, _)) = self.open.pop() else { return };
        let (elements, leaves) = (self.document.elements.len() as u32, self.document.leaves.len() as u32);
        let element = &mut self.document.elements[index as usize];
        element.closed = !end_tag.is_empty();
        element.end_tag = end_tag;
        element.subtree_end = elements;
        element.leaves.end = leaves;
    }

    /// Ends the elements that are open deeper than `depth`.
    fn abandon_open(&mut self, depth: usize, at: usize) {
        while let Some(&(index, was_whole)) = self.open[depth..].last() {
            if was_whole {
                self.error(ErrorKind::UnclosedElement, self.open_name(index));
            }
            self.close(Span::empty(at));
        }
    }

    /// Most of a file is CDATA, whose end is searched for here: quick-xml would validate its UTF-8 a second time.
    fn cdata(&mut self, start: usize) -> usize {
        static END: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("]]>"));
        let token = END.find(&self.text.as_bytes()[start..]).map(|length| Span::new(start, start + length + 3));
        let Some(token) = token.filter(|&token| !self.cdata_runs_on(token)) else { return self.broken_section(start) };
        if self.open.is_empty() {
            self.error(ErrorKind::OutsideRoot, token);
        }
        self.leaf(LeafKind::CData, token)
    }

    fn section(&mut self, start: usize) -> usize {
        if self.text[start..].starts_with("<![CDATA[") {
            return self.cdata(start);
        }
        let mut reader = Reader::from_str(&self.text[start..]);
        let Ok(event) = reader.read_event() else { return self.broken_section(start) };
        let token = Span::new(start, start + reader.buffer_position() as usize);
        let written = &self.text[token.range()];
        let kind = match &event {
            Event::Comment(_) if comment_runs_on(written) => return self.broken_section(start),
            Event::Comment(_) => {
                // The comment's own last hyphen counts too: `--->` is not an ending.
                if let Some(at) = written[4..written.len() - 2].find("--") {
                    self.error(ErrorKind::DoubleHyphenInComment, token.slice(Span::new(at + 4, at + 6)));
                }
                LeafKind::Comment
            }
            Event::Decl(_) => {
                self.check_declaration(token);
                LeafKind::Declaration
            }
            Event::PI(_) if is_instruction(written) => LeafKind::Instruction,
            Event::DocType(_) if written.starts_with("<!DOCTYPE") && self.document.elements.is_empty() => {
                LeafKind::Doctype
            }
            _ => {
                self.error(ErrorKind::BadMarkup, token);
                LeafKind::Junk
            }
        };
        self.leaf(kind, token)
    }

    fn check_declaration(&mut self, token: Span) {
        if !self.document.elements.is_empty() {
            self.error(ErrorKind::BadMarkup, token);
        } else if token.start > 0 {
            self.error(ErrorKind::BeforeDeclaration, Span::new(0, token.start as usize));
        } else if !is_valid_declaration(&self.text[token.range()]) {
            self.error(ErrorKind::BadDeclaration, token);
        }
    }

    /// A section with no end is taken to stop at its element's end tag, or else with its line.
    fn broken_section(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        let sections = [("<![CDATA[", LeafKind::CData), ("<!--", LeafKind::Comment), ("<?", LeafKind::Junk)];
        let Some((opening, kind)) = sections.into_iter().find(|(opening, _)| rest.starts_with(opening)) else {
            self.error(ErrorKind::BadMarkup, Span::new(start, start + 2));
            return start + 2;
        };
        self.error(ErrorKind::UnclosedSection, Span::new(start, start + opening.len()));
        let end_tag = self.parent_name().map(|name| format!("</{name}>"));
        let element_end = end_tag.and_then(|end_tag| rest.find(&end_tag));
        let line_end = rest.find('\n').unwrap_or(rest.len());
        let length = match element_end {
            Some(length) if kind == LeafKind::CData || length < line_end => length,
            _ => line_end,
        };
        self.leaf(kind, Span::new(start, start + length))
    }

    fn finish(mut self) -> Document {
        let end = self.text.len();
        if self.gave_up && self.pending < end {
            self.leaf(LeafKind::Junk, Span::new(self.pending, end));
        }
        self.flush_text(end);
        self.abandon_open(0, end);
        if self.document.elements.is_empty() && self.document.errors.is_empty() {
            self.error(ErrorKind::NoRoot, Span::empty(end));
        }
        for span in forbidden_characters(self.text).take(MAX_ERRORS) {
            self.error(ErrorKind::ForbiddenCharacter, span);
        }
        self.document.errors.sort_by_key(|error| error.span.start);
        self.document
    }
}

fn is_instruction(written: &str) -> bool {
    let target = leading_name(&written[2..]);
    let rest = &written[2 + target.len()..];
    !target.is_empty()
        && !target.eq_ignore_ascii_case("xml")
        && (rest == "?>" || rest.bytes().next().is_some_and(is_space))
}
