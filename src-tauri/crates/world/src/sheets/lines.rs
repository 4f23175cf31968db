//! The lines of a text file of any size, decoded a piece at a time.

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use mode_syntax::{Fault, edge, fault};
use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const PIECE_BYTES: u64 = 256 << 10;
/// Of a line, and of a row that goes on over several.
pub(super) const MAX_ROW_BYTES: usize = 32 << 20;

pub(super) struct Lines<'s> {
    /// With LF. It ends in the middle of a line while `rest` has more.
    text: Cow<'s, str>,
    at: usize,
    rest: Option<Pieces<'s>>,
    /// Of the line that was last given.
    pub number: u32,
}

struct Pieces<'s> {
    path: &'s Path,
    file: File,
    decoder: Decoder,
    bytes: Vec<u8>,
    /// It begins with a CR that the last piece ended in, since an LF may follow.
    decoded: String,
}

impl<'s> Lines<'s> {
    /// `text` has LF.
    pub fn of_text(text: &'s str) -> Self {
        Self { text: text.into(), at: 0, rest: None, number: 0 }
    }

    pub fn of_file(path: &'s Path, encoding: &'static Encoding) -> Result<Self, Fault> {
        let file = File::open(path).map_err(|error| Fault::io(path, error))?;
        let decoder = encoding.new_decoder_with_bom_removal();
        let rest = Pieces { path, file, decoder, bytes: Vec::new(), decoded: String::new() };
        Ok(Self { rest: Some(rest), ..Self::of_text("") })
    }

    /// Without its end.
    pub fn next(&mut self) -> Result<Option<&str>, Fault> {
        let mut searched = 0;
        let length = loop {
            let unread = &self.text.as_bytes()[self.at..];
            match memchr::memchr(b'\n', &unread[searched..]) {
                Some(found) => break searched + found,
                None if self.rest.is_some() => searched = unread.len(),
                None if unread.is_empty() => return Ok(None),
                None => break unread.len(),
            }
            self.read_piece()?;
        };
        let start = self.at;
        self.at = (start + length + 1).min(self.text.len());
        self.number += 1;
        Ok(Some(&self.text[start..start + length]))
    }

    fn read_piece(&mut self) -> Result<(), Fault> {
        let Some(Pieces { path, file, decoder, bytes, decoded }) = &mut self.rest else { return Ok(()) };
        let text = self.text.to_mut();
        text.drain(..std::mem::take(&mut self.at));
        if text.len() > MAX_ROW_BYTES {
            return Err(too_long(self.number + 1));
        }
        bytes.clear();
        let is_last = file.take(PIECE_BYTES).read_to_end(bytes).map_err(|error| Fault::io(path, error))? == 0;
        decoded.reserve(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default());
        let (outcome, _) = decoder.decode_to_string_without_replacement(bytes, decoded, is_last);
        let whole = decoded.strip_suffix('\r').filter(|_| !is_last).unwrap_or(decoded).len();
        text.push_str(&edge::to_lf(&decoded[..whole]));
        decoded.drain(..whole);
        if outcome != DecoderResult::InputEmpty {
            let (name, line) = (decoder.encoding().name(), self.number as usize + text.matches('\n').count() + 1);
            return Err(fault!(
                "bad-encoding",
                "第 {line} 行含有不是有效 {name} 的字节",
                "Line {line} has bytes that are not valid {name}"
            ));
        }
        if is_last {
            self.rest = None;
        }
        Ok(())
    }
}

pub(super) fn too_long(line: u32) -> Fault {
    let limit = MAX_ROW_BYTES >> 20;
    fault!(
        "too-large",
        "从第 {line} 行开始的一行超过了 {limit} MB 的上限；也许有引号没有闭合",
        "The row that begins on line {line} is over the limit of {limit} MB; a quote may be left open"
    )
}

/// By its BOM, or else by the lines that follow its first byte beyond ASCII.
pub(super) fn encoding_of(path: &Path) -> std::io::Result<&'static Encoding> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    let mut read_piece = |bytes: &mut Vec<u8>| file.by_ref().take(PIECE_BYTES).read_to_end(bytes);
    read_piece(&mut bytes)?;
    if let Some((encoding, _)) = Encoding::for_bom(&bytes) {
        return Ok(encoding);
    }
    while bytes.is_ascii() {
        bytes.clear();
        if read_piece(&mut bytes)? == 0 {
            return Ok(UTF_8);
        }
    }
    if read_piece(&mut bytes)? as u64 == PIECE_BYTES {
        // No character of several bytes holds one so low.
        bytes.truncate(bytes.iter().rposition(|&byte| byte < b'0').unwrap_or(bytes.len()));
    }
    Ok(edge::guess_encoding(&bytes))
}
