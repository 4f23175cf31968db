//! Edits a file's bytes in place, so that all the others stay as they were: line endings, and odd encodings of a character too.

use super::{FileFormat, Unencodable, encode, read};
use crate::{Fault, Span, fault};
use encoding_rs::Decoder;

/// Each span counts in the text that `decode` gives. They are in order, and do not overlap.
pub fn splice<'e>(bytes: &[u8], edits: impl IntoIterator<Item = (Span, &'e str)>) -> Result<Vec<u8>, Fault> {
    let (encoding, bom, text) = read(bytes)?;
    let format = FileFormat { encoding: encoding.name(), bom: false, crlf: super::starts_with_crlf(&text) };
    let mut walk = ByteWalk { bytes, decoder: encoding.new_decoder_without_bom_handling(), at: bom, offset: 0 };
    let (mut result, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    let line_feed = encode("\n", FileFormat { crlf: false, ..format }).unwrap_or_default();
    for (span, text) in edits {
        result.extend(&bytes[copied..walk.to(span.start as usize, &line_feed)]);
        result.extend(encode(text, format).map_err(|Unencodable { character, .. }| {
            let name = format.encoding;
            fault!("unencodable", "{name} 无法表示字符 {character}", "{name} cannot hold the character {character}")
        })?);
        copied = walk.to(span.end as usize, &line_feed);
    }
    result.extend(&bytes[copied..]);
    Ok(result)
}

/// Decodes a byte at a time, since only the decoder knows where a character of a legacy encoding ends.
struct ByteWalk<'b> {
    bytes: &'b [u8],
    decoder: Decoder,
    at: usize,
    offset: usize,
}

impl ByteWalk<'_> {
    /// Where in the bytes an offset of the text is.
    fn to(&mut self, offset: usize, line_feed: &[u8]) -> usize {
        let mut decoded = [0; 16];
        while self.offset < offset && self.at < self.bytes.len() {
            let (_, _, length) =
                self.decoder.decode_to_utf8_without_replacement(&self.bytes[self.at..=self.at], &mut decoded, false);
            (self.at, self.offset) = (self.at + 1, self.offset + length);
            if decoded[..length] == *b"\r" && self.bytes[self.at..].starts_with(line_feed) {
                self.at += line_feed.len();
            }
        }
        self.at
    }
}
