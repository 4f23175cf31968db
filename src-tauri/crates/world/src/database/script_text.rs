//! A script's file as UTF-8 with LF, a piece at a time.

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use mode_sql::Dialect;
use mode_syntax::{Fault, edge, fault};
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct ScriptText {
    file: File,
    /// `None` for UTF-8, whose bytes pass as they are: `mysqldump` writes binary values raw among them.
    decoder: Option<Decoder>,
    ready: Cursor<Vec<u8>>,
    /// It is given when all that came before it has been read, so that its line is known.
    fault: Option<Fault>,
    has_ended: bool,
    /// Whether the first line ends with a carriage return. If not, any in the file belongs to a value.
    has_returns: Option<bool>,
    follows_return: bool,
}

impl ScriptText {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let open = || {
            let mut file = File::open(path)?;
            let (encoding, bom) = encoding_of(&mut file)?;
            file.seek(SeekFrom::Start(bom as u64))?;
            Ok((file, encoding))
        };
        let (file, encoding) = open().map_err(|error: io::Error| Fault::io(path, error))?;
        let decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        let (ready, fault, has_returns) = Default::default();
        Ok(Self { file, decoder, ready, fault, has_ended: false, has_returns, follows_return: false })
    }

    /// The dialect of the tool that signed the file at its top, if one did.
    pub fn signed_dialect(self) -> Option<Dialect> {
        let mut head = Vec::new();
        self.take(2000).read_to_end(&mut head).ok()?;
        let head = String::from_utf8_lossy(&head).split_whitespace().collect::<Vec<_>>().join(" ");
        let signs = [
            (Dialect::MySql, ["MySQL dump", "MariaDB dump", "phpMyAdmin SQL Dump", ": MySQL"]),
            (Dialect::PostgreSql, ["PostgreSQL database dump", ": PostgreSQL", "pg_dump", "pg_catalog."]),
            (Dialect::SqlServer, [": SQL Server", ": Microsoft SQL Server", "SET ANSI_NULLS", "[dbo]."]),
        ];
        signs.into_iter().find(|(_, signs)| signs.iter().any(|sign| head.contains(sign))).map(|(dialect, _)| dialect)
    }

    fn next_chunk(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = chunk(&mut self.file)?;
        self.has_ended = bytes.is_empty();
        if let Some(decoder) = &mut self.decoder {
            let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default();
            let mut text = String::with_capacity(room);
            let (outcome, _) = decoder.decode_to_string_without_replacement(&bytes, &mut text, self.has_ended);
            if outcome != DecoderResult::InputEmpty {
                let name = decoder.encoding().name();
                self.fault = Some(fault!(
                    "bad-encoding",
                    "文件含有不是有效 {name} 的字节",
                    "The file has bytes that are not valid {name}"
                ));
            }
            bytes = text.into();
        }
        self.has_returns =
            self.has_returns.or_else(|| bytes.iter().find(|byte| b"\r\n".contains(byte)).map(|end| *end == b'\r'));
        if self.has_returns == Some(true) {
            bytes.retain_mut(|byte| {
                let followed_return = std::mem::replace(&mut self.follows_return, *byte == b'\r');
                let is_kept = !(followed_return && *byte == b'\n');
                *byte = if self.follows_return { b'\n' } else { *byte };
                is_kept
            });
        }
        Ok(bytes)
    }
}

impl Read for ScriptText {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64 {
            if let Some(fault) = &self.fault {
                return Err(io::Error::other(fault.clone()));
            } else if self.has_ended {
                return Ok(0);
            }
            self.ready = Cursor::new(self.next_chunk()?);
        }
        self.ready.read(into)
    }
}

fn chunk(file: &mut File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(CHUNK_BYTES);
    file.take(CHUNK_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// With the length of its BOM.
fn encoding_of(file: &mut File) -> io::Result<(&'static Encoding, usize)> {
    let mut bytes = chunk(file)?;
    match (Encoding::for_bom(&bytes), &bytes[..]) {
        (Some(marked), _) => return Ok(marked),
        (None, [1..=255, 0, 1..=255, 0, ..]) => return Ok((UTF_16LE, 0)),
        (None, [0, 1..=255, 0, 1..=255, ..]) => return Ok((UTF_16BE, 0)),
        _ => {}
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(2000)]);
    let declares_utf8 = ["SET NAMES utf8", "SET NAMES binary", "character_set_client = utf8"]
        .iter()
        .any(|setting| head.contains(setting));
    // A script is UTF-8 unless some line of it is not, and that line may be far down.
    let mut may_have_blobs = false;
    loop {
        may_have_blobs |= declares_utf8 && has_binary_type(&bytes);
        let more = chunk(file)?;
        let checked = match std::str::from_utf8(&bytes) {
            Ok(_) => bytes.len(),
            Err(error) if error.error_len().is_none() && !more.is_empty() => error.valid_up_to(),
            Err(_) if may_have_blobs => return Ok((UTF_8, 0)),
            Err(_) => {
                // The detector is misled by half a character at either end.
                bytes.extend(more);
                let is_edge = |byte: &u8| *byte < b'0';
                let (start, end) = (bytes.iter().position(is_edge), bytes.iter().rposition(is_edge));
                return Ok((edge::guess_encoding(&bytes[start.unwrap_or(0)..end.map_or(bytes.len(), |at| at + 1)]), 0));
            }
        };
        if more.is_empty() {
            return Ok((UTF_8, 0));
        }
        bytes.drain(..checked);
        bytes.extend(more);
    }
}

/// Whether MySQL's definition of a column that holds bytes is among these.
fn has_binary_type(bytes: &[u8]) -> bool {
    static TYPES: std::sync::LazyLock<regex::bytes::Regex> = std::sync::LazyLock::new(|| {
        let types = r"(?-u)` ((tiny|medium|long)?blob|(var)?binary|bit\(|geometry|point|polygon|linestring)|_binary '";
        regex::bytes::Regex::new(types).expect("it is a valid pattern")
    });
    TYPES.is_match(bytes)
}
