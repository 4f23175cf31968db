//! Cuts a reply into tags and text, with spans, where jsoup 1.17.2 cuts it.
//!
//! html5ever's tokenizer gives no offsets and follows today's standard, from which that jsoup departs: it reads CDATA,
//! ends a tag at `<`, and gives up on a `<title>` that is never closed.

use super::names::{Content, Name};
use memchr::{memchr, memmem};
use mode_syntax::Span;
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Start,
    SelfClosing,
    End,
    Text,
    /// Text whose entities stay as they are.
    RawText,
    Cdata,
    Comment,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// An index into `names`, for tags.
    pub name: u32,
    pub span: Span,
    pub attributes: Range<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Tokens {
    pub list: Vec<Token>,
    pub names: Vec<Name>,
    /// Name and value.
    pub attributes: Vec<(Span, Span)>,
    /// A tag, comment or CDATA section that the text ends inside.
    pub unfinished: Option<Span>,
    by_name: FxHashMap<Box<str>, u32>,
}

impl Tokens {
    pub fn read(text: &str) -> Self {
        let tokens = Self { list: Vec::with_capacity(text.len() / 12), ..Self::default() };
        let mut reader = Reader { text, at: 0, text_start: 0, never_closed: Vec::new(), tokens };
        while let Some(offset) = memchr(b'<', &text.as_bytes()[reader.at..]) {
            reader.markup(reader.at + offset);
        }
        reader.flush(text.len(), Kind::Text);
        reader.tokens
    }

    pub fn name(&self, token: &Token) -> &Name {
        &self.names[token.name as usize]
    }

    pub fn find_name(&self, lower_case: &str) -> Option<u32> {
        self.by_name.get(lower_case).copied()
    }

    pub fn intern(&mut self, name: &str) -> u32 {
        if let Some(known) = self.find_name(name) {
            return known;
        }
        let lower = name.to_lowercase();
        let id = self.find_name(&lower).unwrap_or_else(|| {
            self.names.push(Name::new(&lower));
            self.names.len() as u32 - 1
        });
        self.by_name.extend([(name.into(), id), (lower.into(), id)]);
        id
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    text_start: usize,
    /// Names with no end tag in the rest of the text, remembered so that it is searched once.
    never_closed: Vec<u32>,
    tokens: Tokens,
}

impl Reader<'_> {
    fn markup(&mut self, start: usize) {
        match &self.text.as_bytes()[start + 1..] {
            [first, ..] if first.is_ascii_alphabetic() => self.tag(start, Kind::Start),
            [b'/', first, ..] if first.is_ascii_alphabetic() => self.tag(start, Kind::End),
            [b'/', b'>', ..] => {
                self.flush(start, Kind::Text);
                (self.at, self.text_start) = (start + 3, start + 3);
            }
            [b'!', b'-', b'-', ..] => self.section(start, Kind::Comment, self.comment_end(start)),
            rest if rest.starts_with(b"![CDATA[") => self.section(start, Kind::Cdata, self.after(start, "]]>")),
            [b'!' | b'?', ..] | [b'/', _, ..] => self.section(start, Kind::Comment, self.after(start, ">")),
            _ => self.at = start + 1,
        }
    }

    fn after(&self, from: usize, needle: &str) -> Option<usize> {
        memmem::find(&self.text.as_bytes()[from..], needle.as_bytes()).map(|at| from + at + needle.len())
    }

    fn comment_end(&self, start: usize) -> Option<usize> {
        let mut end = start + 4;
        loop {
            end = self.after(end, ">")?;
            if self.text[start..end].ends_with("-->") || self.text[start + 4..end].ends_with("--!>") {
                return Some(end);
            }
        }
    }

    fn section(&mut self, start: usize, kind: Kind, end: Option<usize>) {
        self.at = end.unwrap_or(self.text.len());
        if end.is_none() {
            self.tokens.unfinished = Some(Span::new(start, self.at));
        }
        self.push(start, kind, 0, 0..0);
    }

    fn tag(&mut self, start: usize, kind: Kind) {
        self.at = start + if kind == Kind::End { 2 } else { 1 };
        let name = self.take_until(|b| b.is_ascii_whitespace() || matches!(b, b'/' | b'>' | b'<'));
        let first = self.tokens.attributes.len() as u32;
        let Some(self_closing) = self.attributes() else {
            self.flush(start, Kind::Text);
            self.tokens.unfinished = Some(Span::new(start, self.text.len()));
            (self.at, self.text_start) = (self.text.len(), self.text.len());
            return;
        };
        let name = self.tokens.intern(&self.text[name.range()]);
        let kind = if self_closing && kind == Kind::Start { Kind::SelfClosing } else { kind };
        self.push(start, kind, name, first..self.tokens.attributes.len() as u32);
        if kind == Kind::Start {
            self.content(name);
        }
    }

    /// Reads to the end of a tag, and says whether it closes itself. `None` if the text ends first.
    fn attributes(&mut self) -> Option<bool> {
        loop {
            self.skip_space();
            match self.peek()? {
                b'<' => return Some(false),
                b'>' => {
                    self.at += 1;
                    return Some(false);
                }
                b'/' => {
                    self.at += 1;
                    if self.peek()? == b'>' {
                        self.at += 1;
                        return Some(true);
                    }
                }
                _ => self.attribute()?,
            }
        }
    }

    fn attribute(&mut self) -> Option<()> {
        loop {
            let start = self.at;
            self.at += 1;
            self.take_until(|b| b.is_ascii_whitespace() || matches!(b, b'/' | b'>' | b'='));
            let name = Span::new(start, self.at);
            self.skip_space();
            let next = self.peek()?;
            let value = if next == b'=' { self.value()? } else { Span::empty(self.at) };
            self.tokens.attributes.push((name, value));
            // After a name with no value, `<` starts another name instead of ending the tag.
            if next != b'<' {
                return Some(());
            }
        }
    }

    fn value(&mut self) -> Option<Span> {
        self.at += 1;
        self.skip_space();
        let quote = self.peek()?;
        if quote != b'"' && quote != b'\'' {
            return Some(self.take_until(|b| b.is_ascii_whitespace() || b == b'>'));
        }
        self.at += 1;
        let value = self.take_until(|b| b == quote);
        self.peek()?;
        self.at += 1;
        Some(value)
    }

    /// Reads the content of an element that holds no tags.
    fn content(&mut self, name: u32) {
        let content = self.tokens.names[name as usize].content;
        if content == Content::Markup {
            return;
        }
        let searched = content == Content::Rest || self.never_closed.contains(&name);
        let end_tag = if searched { None } else { self.end_tag(name) };
        if end_tag.is_none() && !searched {
            self.never_closed.push(name);
        }
        let gives_up = end_tag.is_none() && content == Content::Escapable;
        let next_tag =
            || self.angles().find(|&at| self.text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_alphabetic));
        self.at = if gives_up { next_tag() } else { end_tag }.unwrap_or(self.text.len());
        self.flush(self.at, if content == Content::Escapable { Kind::Text } else { Kind::RawText });
        if gives_up {
            self.push(self.at, Kind::End, name, 0..0);
        }
    }

    fn end_tag(&self, name: u32) -> Option<usize> {
        let name = self.tokens.names[name as usize].text.as_bytes();
        self.angles().find(|&at| match self.text.as_bytes().get(at + 1..at + 3 + name.len()) {
            Some([b'/', found @ .., next]) => {
                found.eq_ignore_ascii_case(name) && (next.is_ascii_whitespace() || matches!(next, b'/' | b'>'))
            }
            _ => false,
        })
    }

    fn angles(&self) -> impl Iterator<Item = usize> {
        memchr::memchr_iter(b'<', &self.text.as_bytes()[self.at..]).map(|offset| self.at + offset)
    }

    fn push(&mut self, start: usize, kind: Kind, name: u32, attributes: Range<u32>) {
        self.flush(start, Kind::Text);
        self.tokens.list.push(Token { kind, name, span: Span::new(start, self.at), attributes });
        self.text_start = self.at;
    }

    fn flush(&mut self, end: usize, kind: Kind) {
        if self.text_start < end {
            self.tokens.list.push(Token { kind, name: 0, span: Span::new(self.text_start, end), attributes: 0..0 });
        }
        self.text_start = end;
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn skip_space(&mut self) {
        self.take_until(|b| !b.is_ascii_whitespace());
    }

    fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> Span {
        let (start, rest) = (self.at, &self.text.as_bytes()[self.at..]);
        self.at += rest.iter().position(|&b| stop(b)).unwrap_or(rest.len());
        Span::new(start, self.at)
    }
}
