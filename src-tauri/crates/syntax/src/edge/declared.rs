//! The encoding that an XML declaration names, and keeping it true to the bytes.

use super::FileFormat;
use crate::Span;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// A declaration is far shorter than this.
const REACH: usize = 256;

/// Where the value of `encoding` is. The declaration is ASCII, so this reads a text and its bytes alike.
fn label_in(bytes: &[u8]) -> Option<Span> {
    let head = &bytes[..bytes.len().min(REACH)];
    head.trim_ascii_start().strip_prefix(b"<?xml")?;
    let head = &head[..memchr::memchr(b'>', head)?];
    let after_name = &head[memchr::memmem::find(head, b"encoding")? + "encoding".len()..];
    let quoted = after_name.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let (&quote, value) = quoted.split_first().filter(|(quote, _)| b"\"'".contains(quote))?;
    let start = head.len() - value.len();
    Some(Span::new(start, start + memchr::memchr(quote, value)?))
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(&bytes[label_in(bytes)?.range()])
}

fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// The text in the encoding that it declares, if that is not UTF-8 and fits the bytes.
///
/// Many files declare GBK and are saved as UTF-8, and Chinese in UTF-8 is often valid GBK too. GBK that is valid
/// UTF-8 reads as two-byte characters, whereas real Chinese has three. Any bytes fit an encoding of one byte a character.
pub(super) fn read_as_declared(bytes: &[u8]) -> Option<(&'static Encoding, Cow<'_, str>)> {
    let encoding = declared(bytes).filter(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())?;
    let is_evidence = |character: char| character.len_utf8() > if encoding.is_single_byte() { 1 } else { 2 };
    if simdutf8::basic::from_utf8(bytes).is_ok_and(|text| text.chars().any(is_evidence)) {
        return None;
    }
    Some((encoding, encoding.decode_without_bom_handling_and_without_replacement(bytes)?))
}

impl FileFormat {
    /// What an XML declaration calls its encoding.
    pub fn label(self) -> &'static str {
        self.encoding.trim_end_matches("LE").trim_end_matches("BE")
    }

    fn is_named_by(self, declared: &'static Encoding) -> bool {
        let own = Encoding::for_label(self.encoding.as_bytes()).unwrap_or(UTF_8);
        declared == own || is_utf16(declared) && is_utf16(own)
    }

    /// The format for a text that was `before` and is now `after`: whoever changes the declaration means the file too.
    pub fn following(self, before: &str, after: &str) -> Self {
        match declared(after.as_bytes()) {
            Some(new) if Some(new) != declared(before.as_bytes()) && !self.is_named_by(new) => {
                Self { encoding: new.name(), bom: is_utf16(new), crlf: self.crlf }
            }
            _ => self,
        }
    }

    /// The name in the text's declaration, if it is that of another encoding. `label` belongs in its place.
    pub fn misdeclared(self, text: &str) -> Option<Span> {
        let label = label_in(text.as_bytes())?;
        // Java has names that the Encoding Standard lacks, such as CP936.
        declared(text.as_bytes()).filter(|&declared| !self.is_named_by(declared)).map(|_| label)
    }

    /// The text with a declaration that is true of this format.
    pub fn declaring(self, text: &str) -> Cow<'_, str> {
        let Some(span) = self.misdeclared(text) else { return text.into() };
        let mut corrected = text.to_owned();
        corrected.replace_range(span.range(), self.label());
        corrected.into()
    }
}
