//! Reads a start tag's attributes, and finds where a broken tag was meant to end.

use super::characters::{is_space, leading_name};
use super::parser::Parser;
use super::{AttributeData, ErrorKind};
use crate::{Attr, Span};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Open,
    SelfClosed,
    /// No `>`: it is still being typed.
    Unfinished,
}

impl Parser<'_> {
    /// Reads from the end of the name at `start`, and gives the offset after the tag.
    pub(super) fn attributes(&mut self, start: usize, mut at: usize) -> (usize, Ending) {
        let bytes = self.text.as_bytes();
        // One slip makes the rest of a tag look wrong too, so only the first is reported.
        let mut slip = None;
        let mut known = 0u64;
        let mut unknown = FxHashSet::default();
        let ending = loop {
            let before = at;
            at = self.skip_space(at);
            match bytes[at..] {
                [b'>', ..] => break (at + 1, Ending::Open),
                [b'/', b'>', ..] => break (at + 2, Ending::SelfClosed),
                [] | [b'<', ..] => {
                    slip.get_or_insert((ErrorKind::UnclosedTag, Span::new(start, before)));
                    break (before, Ending::Unfinished);
                }
                _ => {}
            }
            let name = leading_name(&self.text[at..]);
            if name.is_empty() {
                let end = self.text.ceil_char_boundary(at + 1);
                slip.get_or_insert((ErrorKind::JunkInTag, Span::new(at, end)));
                at = end;
                continue;
            }
            let name_span = Span::of(name, self.text);
            if before == at {
                slip.get_or_insert((ErrorKind::MissingSpace, name_span));
            }
            let is_debris = slip.is_some();
            let (value, end, broken) = self.value(name_span);
            slip = slip.or(broken);
            at = end;
            let kind = Attr::from_name(name);
            let is_new = if kind == Attr::Unknown { unknown.insert(name) } else { known & (1 << kind as u32) == 0 };
            known |= 1 << kind as u32;
            if !is_new && !is_debris {
                self.error(ErrorKind::DuplicateAttribute, name_span);
            }
            if !is_debris || kind != Attr::Unknown {
                self.document.attributes.push(AttributeData { kind, name: name_span, value, end: end as u32 });
            }
        };
        if let Some((kind, span)) = slip {
            self.error(kind, span);
        }
        ending
    }

    pub(super) fn skip_space(&self, at: usize) -> usize {
        at + self.text.as_bytes()[at..].iter().take_while(|&&byte| is_space(byte)).count()
    }

    /// The value after an attribute's name, the offset after it, and what is wrong with its form.
    fn value(&mut self, name: Span) -> (Span, usize, Option<(ErrorKind, Span)>) {
        let bytes = self.text.as_bytes();
        let equals = self.skip_space(name.end as usize);
        if bytes.get(equals) != Some(&b'=') {
            return (Span::empty(name.end as usize), name.end as usize, Some((ErrorKind::MissingValue, name)));
        }
        let open = self.skip_space(equals + 1);
        let Some(&quote @ (b'"' | b'\'')) = bytes.get(open) else {
            let end = self.bare_value_end(equals + 1, is_space);
            let value = Span::new(equals + 1, end);
            let slip =
                if value.is_empty() { (ErrorKind::MissingValue, name) } else { (ErrorKind::UnquotedValue, value) };
            return (value, end, Some(slip));
        };
        let start = open + 1;
        let mut is_plain = true;
        let mut stops = memchr::memchr3_iter(quote, b'<', b'&', &bytes[start..]).map(|found| start + found);
        let close = stops.find(|&stop| {
            is_plain &= bytes[stop] == quote;
            bytes[stop] == quote
        });
        if let Some(close) = close.filter(|&close| self.is_closing_quote(start, close, is_plain)) {
            if !is_plain {
                self.check_value(Span::new(start, close));
            }
            return (Span::new(start, close), close + 1, None);
        }
        let mut end = self.bare_value_end(start, |byte| byte == b'\n');
        if let Some(close) = close.filter(|&close| close < end) {
            // The quote that was found opens the next attribute's value.
            end = start + self.text[start..close].rfind(' ').unwrap_or(0);
        }
        (Span::new(start, end), end, Some((ErrorKind::UnclosedQuote, Span::new(open, end))))
    }

    fn is_closing_quote(&self, start: usize, close: usize, is_plain: bool) -> bool {
        let value = &self.text[start..close];
        let ends_well = self.text.as_bytes().get(close + 1).is_none_or(|&next| is_space(next) || b"/>".contains(&next));
        match !is_plain && value.contains('<') {
            true => ends_well && !value.ends_with('='),
            false => ends_well || !value.ends_with('='),
        }
    }

    fn bare_value_end(&self, start: usize, also: impl Fn(u8) -> bool) -> usize {
        let bytes = self.text.as_bytes();
        let stops = |&at: &usize| matches!(bytes[at..], [b'>' | b'<', ..] | [b'/', b'>', ..]) || also(bytes[at]);
        (start..bytes.len()).find(stops).unwrap_or(bytes.len())
    }

    fn check_value(&mut self, value: Span) {
        let written = &self.text[value.range()];
        if let Some(at) = written.find("<![CDATA[") {
            let end = written[at..].find("]]>").map_or(written.len(), |length| at + length + 3);
            return self.error(ErrorKind::CDataInAttribute, value.slice(Span::new(at, end)));
        }
        for at in memchr::memchr_iter(b'<', written.as_bytes()) {
            self.error(ErrorKind::BareLessThan, value.slice(Span::new(at, at + 1)));
        }
        self.check_references(value);
    }
}
