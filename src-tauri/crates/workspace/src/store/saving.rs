//! Saves what is new in a run.

use super::damage::is_damaged;
use super::erasing::erase_thoroughly;
use super::texts::{Digest, TextWriter, digest};
use super::{Store, to_json};
use crate::run::{Run, RunKind, Source};
use mode_engine::{Chat, STOPPED, StoredMessage, TurnRecord};
use mode_syntax::{Fault, fault};
use rusqlite::{Connection, OptionalExtension, named_params};
use std::sync::Arc;

const TITLE_CHARS: usize = 120;

/// The mode files that were saved last, with their digests, so that a suite's thousand runs hash them once.
#[derive(Default)]
pub(super) struct KnownSources(Vec<(Arc<str>, Digest)>);

/// The latest of a run's stored turns.
struct LastTurn {
    number: u32,
    now: String,
    uuid: String,
    input: Vec<u8>,
    /// The run's count of rewrites when it was stored.
    rewrites: u32,
}

impl Store {
    /// Saves the turns that are new. Refused if another process has added to the run meanwhile.
    pub fn save_run(&self, run: &Run) -> Result<(), Fault> {
        if self.write(|db| self.put_run(db, run))? {
            return Ok(());
        }
        Err(fault!(
            "run-changed",
            "本轮没有保存：这个对话同时在另一个窗口或命令行里继续了",
            "This chat went on elsewhere at the same time, so this turn was not saved"
        ))
    }

    /// As `save_run`, within the caller's `write`. False if it is refused.
    pub fn put_run(&self, db: &Connection, run: &Run) -> rusqlite::Result<bool> {
        put(db, run, &mut self.known_sources.lock())
    }
}

pub(super) fn put(db: &Connection, run: &Run, known: &mut KnownSources) -> rusqlite::Result<bool> {
    let (Some(first), Some(last)) = (run.turns.first(), run.turns.last()) else { return Ok(true) };
    let stored = last_stored_turn(db, &run.id)?;
    if let Some(stored) = &stored
        && !goes_on_from(run, stored)?
    {
        return Ok(false);
    }
    let number = put_summary(db, run, first, last)?;
    let stored_turns = match stored {
        Some(stored) if stored.rewrites == run.rewrites => stored.number as usize,
        Some(_) => clear(db, number).map(|()| 0)?,
        None => 0,
    };

    let mut texts = TextWriter::new(db, number);
    let chat = texts.pack(&Chat { messages: Vec::new(), ..run.chat.clone() })?;
    let writes = texts.pack(&run.database)?;
    db.prepare_cached("REPLACE INTO run_states VALUES (?1, ?2, ?3)")?.execute((number, chat, writes))?;
    put_messages(db, number, &run.chat.messages, &mut texts)?;

    let mut insert = db.prepare_cached("INSERT INTO turns VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)")?;
    for (index, turn) in run.turns.iter().enumerate().skip(stored_turns) {
        let sources = known.put(run.sources.get(index).map_or(&[], |sources| sources), &mut texts)?;
        let (input, record) = (input_digest(turn)?, texts.pack(turn)?);
        insert.execute((number, index as u32 + 1, &turn.now, &turn.uuid, input, sources, words(turn), record))?;
    }
    Ok(true)
}

fn last_stored_turn(db: &Connection, id: &str) -> rusqlite::Result<Option<LastTurn>> {
    let sql = "SELECT turns.number, now, uuid, input, rewrites FROM runs JOIN turns ON run = runs.number \
        WHERE id = ?1 ORDER BY turns.number DESC LIMIT 1";
    let read = |row: &rusqlite::Row<'_>| {
        Ok(LastTurn {
            number: row.get(0)?,
            now: row.get(1)?,
            uuid: row.get(2)?,
            input: row.get(3)?,
            rewrites: row.get(4)?,
        })
    };
    db.prepare_cached(sql)?.query_row([id], read).optional()
}

fn goes_on_from(run: &Run, stored: &LastTurn) -> rusqlite::Result<bool> {
    let Some(ours) = run.turns.get(stored.number as usize - 1) else { return Ok(false) };
    let may_differ = run.rewrites > stored.rewrites || is_damaged(ours);
    let has_same_input = may_differ || input_digest(ours)?[..] == stored.input[..];
    Ok(ours.now == stored.now && ours.uuid == stored.uuid && has_same_input)
}

fn input_digest(turn: &TurnRecord) -> rusqlite::Result<Digest> {
    Ok(digest(&to_json(&turn.input)?))
}

/// For a run whose earlier turns have been masked anew. The text that they had must not stay in the file.
fn clear(db: &Connection, run: i64) -> rusqlite::Result<()> {
    for table in ["turns", "messages", "run_states", "run_texts"] {
        db.execute(&format!("DELETE FROM {table} WHERE run = ?1"), [run])?;
    }
    erase_thoroughly(db)
}

/// Gives the run's number.
fn put_summary(db: &Connection, run: &Run, first: &TurnRecord, last: &TurnRecord) -> rusqlite::Result<i64> {
    let upsert = "INSERT INTO runs (id, request_id, workspace, kind, forked_from, forked_at, forked_turn, \
            title, mode, profile, model, turns, failed, stopped, findings, rewrites, updated_ms) \
        VALUES (:id, :request_id, :workspace, :kind, :forked_from, :forked_at, :forked_turn, \
            :title, :mode, :profile, :model, :turns, :failed, :stopped, :findings, :rewrites, :updated_ms) \
        ON CONFLICT (id) DO UPDATE \
        SET (forked_turn, title, mode, profile, model, turns, failed, stopped, findings, rewrites, updated_ms) = \
            (:forked_turn, :title, :mode, :profile, :model, :turns, :failed, :stopped, :findings, :rewrites, :updated_ms) \
        RETURNING number";
    let findings = run.turns.iter().flat_map(TurnRecord::findings).filter(|(_, finding)| !finding.hypothetical);
    let (forked_from, forked_at) = run.forked_from.clone().unzip();
    // A fork may have ended before it got to that event.
    let forked_turn = forked_at.map(|id| run.event(id).map_or(run.turns.len() as u32, |event| event.turn));
    let stopped = last.outcome.error.as_ref().is_some_and(|fault| fault.code == STOPPED);
    // An imported chat is listed under the time when it took place.
    let played = crate::parse_time(&last.now).ok().filter(|_| run.kind == RunKind::Imported);
    let updated = played.map_or_else(jiff::Timestamp::now, |time| time.timestamp());
    let values = named_params! {
        ":id": run.id,
        ":request_id": run.chat.request_id,
        ":workspace": run.workspace,
        ":kind": to_json(&run.kind)?,
        ":forked_from": forked_from,
        ":forked_at": forked_at,
        ":forked_turn": forked_turn,
        ":title": first.input.message.chars().take(TITLE_CHARS).collect::<String>(),
        ":mode": last.outcome.mode.as_ref().unwrap_or(&last.input.mode),
        ":profile": to_json(&last.deployment.profile)?,
        ":model": last.deployment.model,
        ":turns": run.turns.len() as u32,
        ":failed": last.outcome.error.is_some() && !stopped,
        ":stopped": stopped,
        ":findings": findings.count() as u32,
        ":rewrites": run.rewrites,
        ":updated_ms": updated.as_millisecond(),
    };
    db.prepare_cached(upsert)?.query_row(values, |row| row.get(0))
}

/// Writes those that are new, and the few earlier ones that the turn has changed, as by marking them to be skipped.
fn put_messages(db: &Connection, run: i64, messages: &[StoredMessage], texts: &mut TextWriter) -> rusqlite::Result<()> {
    let mut select = db.prepare_cached("SELECT digest FROM messages WHERE run = ?1 ORDER BY number")?;
    let stored: Vec<Vec<u8>> = select.query_map([run], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let mut replace = db.prepare_cached("REPLACE INTO messages VALUES (?1, ?2, ?3, ?4)")?;
    for (index, message) in messages.iter().enumerate() {
        let json = to_json(message)?;
        let digest = digest(&json);
        if stored.get(index).is_none_or(|stored| stored[..] != digest) {
            replace.execute((run, index as u32, digest, texts.pack_json(&json)?))?;
        }
    }
    if stored.len() > messages.len() {
        db.execute("DELETE FROM messages WHERE run = ?1 AND number >= ?2", (run, messages.len() as u32))?;
    }
    Ok(())
}

/// What a search looks in. Where a stop or a failure left no reply, that includes as much of it as had arrived.
fn words(turn: &TurnRecord) -> String {
    let mut words = format!("{}\n{}", turn.input.message, turn.outcome.reply.as_deref().unwrap_or_default());
    let replies = turn.events.iter().filter_map(|event| event.model_reply());
    for unfinished in replies.filter(|reply| reply.failure.is_some()) {
        words.push('\n');
        words.push_str(&unfinished.text);
    }
    words.to_lowercase()
}

impl KnownSources {
    /// Gives the JSON for a turn's `sources`.
    fn put(&mut self, sources: &[Source], texts: &mut TextWriter) -> rusqlite::Result<String> {
        let earlier = std::mem::take(&mut self.0);
        let mut listed = Vec::new();
        for Source { name, text } in sources {
            let known = earlier.iter().find(|(known, _)| Arc::ptr_eq(known, text)).map(|(_, digest)| *digest);
            let digest = known.unwrap_or_else(|| digest(text));
            let id = if known.is_some() { texts.keep_again(text, digest)? } else { texts.keep(text, digest)? };
            self.0.push((text.clone(), digest));
            listed.push((name, id));
        }
        to_json(&listed)
    }
}
