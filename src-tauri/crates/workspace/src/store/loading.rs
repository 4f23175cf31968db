//! Reads a run back.

use super::damage::{StoredRun, StoredTurn};
use super::texts::TextReader;
use super::{Store, from_json};
use crate::run::{Run, Source};
use mode_syntax::{Fault, fault};
use rusqlite::{Connection, OptionalExtension, Row};
use std::collections::HashMap;
use std::sync::Arc;

impl Store {
    pub fn run(&self, id: &str) -> Result<Run, Fault> {
        let found = self.read(|db| load(db, "id = ?1", id))?;
        found.ok_or_else(|| fault!("unknown-run", "这条运行记录已被删除", "That run has been deleted"))
    }

    /// The chat that a `request_id` goes on with: never a fork of it, or a suite's run.
    pub fn chat(&self, request_id: &str) -> Result<Option<Run>, Fault> {
        self.read(|db| load(db, "request_id = ?1 AND kind IN ('\"chat\"', '\"imported\"')", request_id))
    }
}

/// From a row of `runs`. The other parts have yet to be read.
pub(super) fn stored_run(row: &Row<'_>) -> rusqlite::Result<StoredRun> {
    let forked_from: Option<String> = row.get("forked_from")?;
    let run = Run {
        id: row.get("id")?,
        kind: from_json(row, row.as_ref().column_index("kind")?)?,
        workspace: row.get("workspace")?,
        forked_from: forked_from.zip(row.get("forked_at")?),
        rewrites: row.get("rewrites")?,
        ..Run::default()
    };
    Ok(StoredRun {
        number: row.get("number")?,
        run,
        request_id: row.get("request_id")?,
        mode: row.get("mode")?,
        ..StoredRun::default()
    })
}

fn load(db: &Connection, condition: &str, value: &str) -> rusqlite::Result<Option<Run>> {
    // One transaction, so that another process's new turn is seen whole or not at all.
    let db = db.unchecked_transaction()?;
    let sql = format!("SELECT * FROM runs WHERE {condition} ORDER BY number DESC LIMIT 1");
    let Some(mut stored) = db.query_row(&sql, [value], stored_run).optional()? else { return Ok(None) };
    let number = stored.number;
    let texts = TextReader::of_run(&db, number)?;

    let state = |row: &Row<'_>| Ok((texts.unpack(row, "chat"), texts.unpack(row, "writes")));
    let state = db.query_row("SELECT chat, writes FROM run_states WHERE run = ?1", [number], state).optional()?;
    (stored.chat, stored.writes) = state.unwrap_or_default();

    let mut select = db.prepare_cached("SELECT message FROM messages WHERE run = ?1 ORDER BY number")?;
    stored.messages = select.query_map([number], |row| Ok(texts.unpack(row, "message")))?.collect::<Result<_, _>>()?;

    let mut files = HashMap::new();
    let turn = |row: &Row<'_>| {
        Ok(StoredTurn {
            now: row.get("now")?,
            uuid: row.get("uuid")?,
            record: texts.unpack(row, "record"),
            sources: sources(row, &texts, &mut files),
        })
    };
    let mut select =
        db.prepare_cached("SELECT now, uuid, sources, record FROM turns WHERE run = ?1 ORDER BY number")?;
    stored.turns = select.query_map([number], turn)?.collect::<Result<_, _>>()?;
    Ok(Some(stored.into_run()))
}

/// `files` has the texts of earlier turns, so that turns on one version of a file share it in memory too.
fn sources(row: &Row<'_>, texts: &TextReader, files: &mut HashMap<i64, Arc<str>>) -> Option<Arc<[Source]>> {
    let listed: Vec<(Arc<str>, i64)> = texts.unpack(row, "sources")?;
    let source = |(name, id)| {
        let text = texts.text(id)?;
        Some(Source { name, text: files.entry(id).or_insert_with(|| text.into()).clone() })
    };
    listed.into_iter().map(source).collect()
}
