//! Stores each text once. JSON is packed by putting a reference in place of each part that may recur: a long string, a
//! message of a request, a set of rows. It works on the JSON's text, so unpacking gives back exactly what was packed.

use super::to_json;
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest as _, Sha256};
use std::collections::HashMap;

/// Stands on both sides of a text's id. JSON never holds it unescaped.
const REFERENCE: char = '\u{1}';
/// A shorter string costs less to repeat than to list in three indexes.
const SHORTEST_STRING: usize = 96;
/// The parts below recur in many turns, so shorter ones are worth sharing.
const SHORTEST_PART: usize = 32;
/// The keys of arrays whose items recur from one request to the next.
const LISTS_OF_PARTS: [&str; 2] = [r#""messages":"#, r#""dropped":"#];
const RESULT_ROWS: &str = r#""rows":"#;
/// A request's body is JSON within a string. It is cut here, before each message and after the last.
const BODY_CUTS: [&str; 2] = [r#"{\"role\":"#, r#"],\""#];

pub(super) type Digest = [u8; 16];

pub(super) fn digest(text: &str) -> Digest {
    Sha256::digest(text)[..16].try_into().expect("SHA-256 gives 32 bytes")
}

/// Writes the texts of one run, within one transaction.
pub(super) struct TextWriter<'a> {
    db: &'a Connection,
    run: i64,
    ids: HashMap<Digest, i64>,
}

/// An object or array that has begun and not ended.
struct Container {
    start: usize,
    is_part: bool,
    has_parts: bool,
}

impl<'a> TextWriter<'a> {
    pub fn new(db: &'a Connection, run: i64) -> Self {
        Self { db, run, ids: HashMap::new() }
    }

    pub fn pack(&mut self, value: &impl Serialize) -> rusqlite::Result<String> {
        self.pack_json(&to_json(value)?)
    }

    pub fn pack_json(&mut self, json: &str) -> rusqlite::Result<String> {
        let mut packed = String::new();
        let mut open: Vec<Container> = Vec::new();
        let mut rest = json;
        while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'"' | b'{' | b'[' | b'}' | b']')) {
            packed.push_str(&rest[..at]);
            let length = if rest[at..].starts_with('"') { string_length(&rest[at..]) } else { 1 };
            let token = &rest[at..at + length];
            rest = &rest[at + length..];
            match token {
                "{" | "[" => {
                    let is_item = open.last().is_some_and(|outer| outer.has_parts);
                    open.push(Container {
                        start: packed.len(),
                        is_part: is_item || packed.ends_with(RESULT_ROWS),
                        has_parts: LISTS_OF_PARTS.iter().any(|key| packed.ends_with(key)),
                    });
                    packed.push_str(token);
                }
                "}" | "]" => {
                    packed.push_str(token);
                    if let Some(container) = open.pop().filter(|container| container.is_part) {
                        let part = packed.split_off(container.start);
                        self.push_part(&part, &mut packed)?;
                    }
                }
                string if string.len() < SHORTEST_STRING => packed.push_str(string),
                string => self.push_string(string, &mut packed)?,
            }
        }
        packed.push_str(rest);
        Ok(packed)
    }

    fn push_string(&mut self, string: &str, packed: &mut String) -> rusqlite::Result<()> {
        let mut cuts: Vec<usize> = string.match_indices(BODY_CUTS[0]).map(|(at, _)| at).collect();
        if let Some(&last) = cuts.last() {
            cuts.extend(string[last..].find(BODY_CUTS[1]).map(|at| last + at));
        }
        let mut start = 0;
        for end in cuts.into_iter().chain([string.len()]) {
            let piece = &string[start..end];
            // The last message of one request has a comma after it in the next.
            let part = piece.strip_suffix(',').unwrap_or(piece);
            self.push_part(part, packed)?;
            packed.push_str(&piece[part.len()..]);
            start = end;
        }
        Ok(())
    }

    fn push_part(&mut self, part: &str, packed: &mut String) -> rusqlite::Result<()> {
        if part.len() < SHORTEST_PART {
            packed.push_str(part);
        } else {
            let id = self.keep(part, digest(part))?;
            packed.push_str(&format!("{REFERENCE}{id}{REFERENCE}"));
        }
        Ok(())
    }

    /// Gives the text's id. A stored copy that has been damaged is mended, or it would spoil every later run too.
    pub fn keep(&mut self, text: &str, digest: Digest) -> rusqlite::Result<i64> {
        if let Some(&id) = self.ids.get(&digest) {
            return Ok(id);
        }
        let mut select = self.db.prepare_cached("SELECT id, text FROM texts WHERE digest = ?1")?;
        let is_intact = |row: &rusqlite::Row<'_>| Ok(row.get_ref(1)?.as_str().is_ok_and(|stored| stored == text));
        let found: Option<(i64, bool)> =
            select.query_row([digest], |row| is_intact(row).and_then(|intact| Ok((row.get(0)?, intact)))).optional()?;
        let id = match found {
            Some((id, true)) => id,
            Some((id, false)) => self.db.execute("UPDATE texts SET text = ?2 WHERE id = ?1", (id, text)).map(|_| id)?,
            None => {
                self.db.prepare_cached("INSERT INTO texts (digest, text) VALUES (?1, ?2)")?.insert((digest, text))?
            }
        };
        self.link(id, digest)
    }

    /// As `keep`, but without reading the text, for one that this process has kept before.
    pub fn keep_again(&mut self, text: &str, digest: Digest) -> rusqlite::Result<i64> {
        let mut select = self.db.prepare_cached("SELECT id FROM texts WHERE digest = ?1")?;
        match select.query_row([digest], |row| row.get(0)).optional()? {
            Some(id) => self.link(id, digest),
            None => self.keep(text, digest),
        }
    }

    fn link(&mut self, id: i64, digest: Digest) -> rusqlite::Result<i64> {
        self.db.prepare_cached("INSERT OR IGNORE INTO run_texts VALUES (?1, ?2)")?.execute((self.run, id))?;
        self.ids.insert(digest, id);
        Ok(id)
    }
}

/// Of the string that `json` begins with, with its quotes.
fn string_length(json: &str) -> usize {
    let bytes = json.as_bytes();
    let mut at = 1;
    while bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

/// The texts of one run. Its methods give `None` for what is damaged.
pub(super) struct TextReader(HashMap<i64, String>);

impl TextReader {
    pub fn of_run(db: &Connection, run: i64) -> rusqlite::Result<Self> {
        let sql = "SELECT id, texts.text FROM run_texts JOIN texts ON id = run_texts.text WHERE run = ?1";
        let mut statement = db.prepare_cached(sql)?;
        let mut rows = statement.query([run])?;
        let mut texts = HashMap::new();
        while let Some(row) = rows.next()? {
            if let Ok(text) = row.get_ref(1)?.as_str() {
                texts.insert(row.get(0)?, text.into());
            }
        }
        Ok(Self(texts))
    }

    pub fn text(&self, id: i64) -> Option<&str> {
        self.0.get(&id).map(String::as_str)
    }

    pub fn unpack<T: DeserializeOwned>(&self, row: &rusqlite::Row<'_>, column: &str) -> Option<T> {
        let mut json = String::new();
        self.expand(row.get_ref(column).ok()?.as_str().ok()?, i64::MAX, &mut json)?;
        serde_json::from_str(&json).ok()
    }

    /// A text is stored after those that it refers to, so ids fall on the way down, and damage cannot make a loop.
    fn expand(&self, packed: &str, own_id: i64, json: &mut String) -> Option<()> {
        for (index, piece) in packed.split(REFERENCE).enumerate() {
            if index % 2 == 0 {
                json.push_str(piece);
            } else {
                let id = piece.parse().ok().filter(|id| *id < own_id)?;
                self.expand(self.text(id)?, id, json)?;
            }
        }
        Some(())
    }
}
