//! The one place where bytes, line endings and UTF-16 offsets are converted. Inside, text is UTF-8 with LF.

mod declared;
mod offsets;
mod splice;

pub use offsets::{LineWalk, Offsets, Position, utf16_len};
pub use splice::splice;

use crate::{Fault, fault};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EncoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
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
    let (encoding, bom, text) = read(&bytes)?;
    let format = FileFormat { encoding: encoding.name(), bom: bom > 0, crlf: starts_with_crlf(&text) };
    Ok(Decoded { text: to_lf(&text).into_owned(), format })
}

fn starts_with_crlf(text: &str) -> bool {
    text.find('\n').is_some_and(|at| text[..at].ends_with('\r'))
}

/// The encoding, the length of the BOM, and the text with its line endings as they are.
fn read(bytes: &[u8]) -> Result<(&'static Encoding, usize, Cow<'_, str>), Fault> {
    if let Some((encoding, text)) = declared::read_as_declared(bytes) {
        return Ok((encoding, 0, text));
    }
    let marked = Encoding::for_bom(bytes);
    if let (None, Ok(text)) = (marked, simdutf8::basic::from_utf8(bytes)) {
        return Ok((UTF_8, 0, text.into()));
    }
    let (encoding, bom) = marked.unwrap_or_else(|| (guess_encoding(bytes), 0));
    let name = encoding.name();
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom..]).ok_or_else(|| {
        fault!("bad-encoding", "文件含有不是有效 {name} 的字节", "The file has bytes that are not valid {name}")
    })?;
    Ok((encoding, bom, text))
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
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes()).peekable();
    if returns.peek().is_none() {
        return text.into();
    }
    let (mut lines, mut copied) = (String::with_capacity(text.len()), 0);
    for at in returns {
        lines += &text[copied..at];
        copied = at + 1;
        if !text[copied..].starts_with('\n') {
            lines.push('\n');
        }
    }
    (lines + &text[copied..]).into()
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
