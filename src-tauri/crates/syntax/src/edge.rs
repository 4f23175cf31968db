//! The one place where bytes, line endings and UTF-16 offsets are converted. Inside, text is UTF-8 with LF.

use crate::{Fault, fault};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EncoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};
use serde::Serialize;
use std::borrow::Cow;
use ts_rs::TS;

pub const MAX_FILE_BYTES: usize = 64 << 20;

/// How a file was saved, so that it can be saved the same way again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct FileFormat {
    /// A name from the Encoding Standard, such as `UTF-8`, `UTF-16LE` or `GBK`.
    pub encoding: &'static str,
    pub bom: bool,
    pub crlf: bool,
}

impl Default for FileFormat {
    fn default() -> Self {
        Self { encoding: UTF_8.name(), bom: false, crlf: false }
    }
}

impl FileFormat {
    pub fn is_utf8(self) -> bool {
        self.encoding == UTF_8.name()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decoded {
    pub text: String,
    pub format: FileFormat,
}

pub fn check_size(bytes: u64) -> Result<(), Fault> {
    let limit = MAX_FILE_BYTES >> 20;
    match bytes > MAX_FILE_BYTES as u64 {
        true => Err(fault!("too-large", "文件超过 {limit} MB 的上限", "The file is over the limit of {limit} MB")),
        false => Ok(()),
    }
}

/// Fails rather than replace a byte that it cannot read, since saving would then lose it.
pub fn decode(bytes: impl Into<Vec<u8>>) -> Result<Decoded, Fault> {
    let bytes = bytes.into();
    check_size(bytes.len() as u64)?;
    let (encoding, bom) = Encoding::for_bom(&bytes).unwrap_or_else(|| (guess_encoding(&bytes), 0));
    let name = encoding.name();
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom..]).ok_or_else(|| {
        fault!("bad-encoding", "文件含有不是有效 {name} 的字节", "The file has bytes that are not valid {name}")
    })?;
    let crlf = text.find('\n').is_some_and(|at| text[..at].ends_with('\r'));
    Ok(Decoded { text: to_lf(&text).into_owned(), format: FileFormat { encoding: name, bom: bom > 0, crlf } })
}

/// For bytes that have no BOM and declare nothing.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector says the same of valid UTF-8, a hundred times more slowly.
    if simdutf8::basic::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"cn"), Utf8Detection::Deny)
}

pub fn to_lf(text: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text.into(),
    }
}

/// The first character of a text that the file's encoding cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unencodable {
    pub character: char,
    pub offset: usize,
}

pub fn encode(text: &str, format: FileFormat) -> Result<Vec<u8>, Unencodable> {
    let bom = if format.bom { "\u{feff}" } else { "" };
    let whole = bom.to_owned() + &if format.crlf { text.replace('\n', "\r\n").into() } else { Cow::from(text) };
    let encoding = Encoding::for_label(format.encoding.as_bytes()).unwrap_or(UTF_8);
    // The Encoding Standard has no UTF-16 encoder.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(whole.encode_utf16().flat_map(order).collect());
    }
    let mut encoder = encoding.new_encoder();
    let room = encoder.max_buffer_length_from_utf8_without_replacement(whole.len());
    let mut bytes = Vec::with_capacity(room.unwrap_or_default());
    match encoder.encode_from_utf8_to_vec_without_replacement(&whole, &mut bytes, true).0 {
        EncoderResult::Unmappable(character) => {
            Err(Unencodable { character, offset: text.find(character).unwrap_or_default() })
        }
        _ => Ok(bytes),
    }
}

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Converts the offsets of one text. Whatever lies outside it, or inside a character, moves to the nearest boundary.
pub struct Offsets<'t> {
    text: &'t str,
    lines: LineIndex,
    /// The UTF-16 offset at which each line starts.
    wide_starts: Vec<usize>,
}

impl<'t> Offsets<'t> {
    pub fn new(text: &'t str) -> Self {
        let starts = text.split('\n').scan(0, |at, line| Some(std::mem::replace(at, *at + utf16_len(line) + 1)));
        Self { text, lines: LineIndex::new(text), wide_starts: starts.collect() }
    }

    /// For the editor, which counts UTF-16 units from the start of the text.
    pub fn to_utf16(&self, offset: usize) -> usize {
        let position = self.to_utf16_position(offset);
        self.wide_starts[position.line as usize] + position.column as usize
    }

    pub fn from_utf16(&self, offset: usize) -> usize {
        let line = self.wide_starts.partition_point(|&start| start <= offset) - 1;
        let column = u32::try_from(offset - self.wide_starts[line]).unwrap_or(u32::MAX);
        self.from_utf16_position(Position { line: line as u32, column })
    }

    /// For the language server.
    pub fn to_utf16_position(&self, offset: usize) -> Position {
        self.position(offset, WideEncoding::Utf16)
    }

    pub fn from_utf16_position(&self, position: Position) -> usize {
        let Some(line) = self.lines.line(position.line) else { return self.text.len() };
        let content = self.text[line].trim_end_matches('\n').len() as u32;
        let wide = WideLineCol { line: position.line, col: position.column.min(content) };
        let column = self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(content, |found| found.col.min(content));
        self.text.floor_char_boundary(usize::from(line.start()) + column as usize)
    }

    /// For people: the column counts characters.
    pub fn to_char_position(&self, offset: usize) -> Position {
        self.position(offset, WideEncoding::Utf32)
    }

    fn position(&self, offset: usize, encoding: WideEncoding) -> Position {
        let narrow @ LineCol { line, col } = self.lines.line_col((self.text.floor_char_boundary(offset) as u32).into());
        Position { line, column: self.lines.to_wide(encoding, narrow).map_or(col, |wide| wide.col) }
    }
}

pub fn utf16_len(text: &str) -> usize {
    text.bytes().map(|byte| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0)).sum()
}
