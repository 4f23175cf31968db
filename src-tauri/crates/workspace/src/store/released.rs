//! Moves the runs of format 2, which release 0.1.0 wrote, into format 3. It kept every mode file with each run, and some
//! credentials.

use super::damage::{StoredRun, StoredTurn};
use super::erasing::erase_thoroughly;
use super::loading::stored_run;
use super::saving::{KnownSources, put};
use super::{from_json, to_json};
use crate::run::{Run, Source};
use crate::used_files::ParsedSources;
use mode_engine::Chat;
use mode_world::database::Writes;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, Row};
use std::sync::Arc;

/// The clock of a turn whose record is damaged.
const UNKNOWN_TIME: &str = "1970-01-01T00:00:00+00:00[UTC]";

/// The version of a workspace's mode files that was read last. The runs of a suite all have the same.
type LastSources = Option<(i64, Option<Arc<[Source]>>)>;

pub(super) fn move_runs(db: &Connection) -> rusqlite::Result<()> {
    let mut select = db.prepare("SELECT number, updated_ms FROM runs ORDER BY number")?;
    let runs: Vec<(i64, i64)> =
        select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?;
    // It is dropped below. Without it, each run would read every result.
    db.execute_batch("CREATE INDEX attempts_by_run ON attempts (run)")?;
    let (mut last_sources, mut parsed, mut known) = (None, ParsedSources::default(), KnownSources::default());
    for &(number, updated_ms) in &runs {
        let mut run = read_run(db, number, &mut last_sources)?.into_run();
        parsed.keep_used(&mut run);
        run.mask_released();
        put(db, &run, &mut known)?;
        if run.kind != crate::RunKind::Imported {
            db.execute("UPDATE runs SET updated_ms = ?2 WHERE number = ?1", (number, updated_ms))?;
        }
        mask_results(db, &run)?;
    }
    db.execute_batch(
        "DROP INDEX attempts_by_run; DROP TABLE released_turns; DROP TABLE released_states; DROP TABLE released_sources",
    )?;
    // Even a store with no runs left may hold the text of those that were deleted from it. A new one has none.
    let is_new = db.query_row("PRAGMA auto_vacuum", [], |row| row.get::<_, i64>(0))? != 0;
    if is_new && runs.is_empty() { Ok(()) } else { erase_thoroughly(db) }
}

fn read_run(db: &Connection, number: i64, last_sources: &mut LastSources) -> rusqlite::Result<StoredRun> {
    let mut stored = db.query_row("SELECT * FROM runs WHERE number = ?1", [number], stored_run)?;
    let state = |row: &Row<'_>| {
        let writes = match row.get_ref(1)? {
            ValueRef::Null => Some(None),
            file => file.as_blob().ok().and_then(|file| Writes::from_released(file).ok()).map(Some),
        };
        Ok((from_json::<Chat>(row, 0).ok(), writes))
    };
    let state =
        db.query_row("SELECT chat, database FROM released_states WHERE run = ?1", [number], state).optional()?;
    (stored.chat, stored.writes) = state.unwrap_or_default();
    if let Some(chat) = &mut stored.chat {
        stored.messages = chat.messages.drain(..).map(Some).collect();
    }

    let mut select = db.prepare_cached("SELECT record, source FROM released_turns WHERE run = ?1 ORDER BY number")?;
    let mut rows = select.query([number])?;
    while let Some(row) = rows.next()? {
        let id: i64 = row.get(1)?;
        if last_sources.as_ref().is_none_or(|(last, _)| *last != id) {
            let sql = "SELECT files FROM released_sources WHERE id = ?1";
            let files = db.query_row(sql, [id], |row| Ok(from_json(row, 0).ok())).optional()?;
            *last_sources = Some((id, files.flatten()));
        }
        stored.turns.push(StoredTurn {
            now: UNKNOWN_TIME.into(),
            uuid: String::new(),
            record: from_json(row, 0).ok(),
            sources: last_sources.as_ref().and_then(|(_, files)| files.clone()),
        });
    }
    Ok(stored)
}

/// A test's result quotes its run.
fn mask_results(db: &Connection, run: &Run) -> rusqlite::Result<()> {
    let mut select = db.prepare_cached("SELECT rowid, attempt FROM attempts WHERE run = ?1")?;
    let read = |row: &Row<'_>| Ok((row.get::<_, i64>(0)?, from_json::<serde_json::Value>(row, 1).ok()));
    let results: Vec<_> = select.query_map([&run.id], read)?.collect::<Result<_, _>>()?;
    for (rowid, result) in results {
        if let Some(mut result) = result
            && run.secrets.mask_all(&mut result)
        {
            db.execute("UPDATE attempts SET attempt = ?2 WHERE rowid = ?1", (rowid, to_json(&result)?))?;
        }
    }
    Ok(())
}
