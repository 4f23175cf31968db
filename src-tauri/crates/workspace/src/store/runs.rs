//! Saves, finds and deletes runs.

use super::{Store, from_json, to_json};
use crate::run::{Run, RunKind, Source};
use mode_engine::TurnRecord;
use mode_syntax::{Fault, ProfileId, fault};
use mode_world::database::Writes;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::sync::Arc;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub id: String,
    pub request_id: String,
    pub kind: RunKind,
    pub forked_from: Option<String>,
    /// The beginning of its first message.
    pub title: String,
    pub mode: String,
    pub profile: ProfileId,
    pub model: String,
    pub turns: u32,
    /// Its last turn failed, and was not just stopped.
    pub failed: bool,
    /// Not counting what only the library would do.
    pub findings: u32,
    pub updated_ms: i64,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct RunQuery {
    /// A part of a message, a reply, a mode's name or a `request_id`.
    pub text: String,
    /// Also the runs that suites made.
    pub with_tests: bool,
    pub limit: Option<u32>,
}

/// The sources last saved, with their digest, so that a suite's thousand runs hash them once.
pub(super) struct KnownSource(Arc<[Source]>, Vec<u8>);

impl Store {
    /// Saves the turns that are new. Refused if another process has added to the run meanwhile.
    pub fn save_run(&self, run: &Run) -> Result<(), Fault> {
        match self.write(|db| self.put_run(db, run))? {
            true => Ok(()),
            false => Err(fault!(
                "run-changed",
                "这个对话同时在别处继续了，本轮未保存",
                "This chat went on elsewhere at the same time, so this turn was not saved"
            )),
        }
    }

    /// As `save_run`, within the caller's `write`. False if it is refused.
    pub fn put_run(&self, db: &Connection, run: &Run) -> rusqlite::Result<bool> {
        let (Some(first), Some(last)) = (run.turns.first(), run.turns.last()) else { return Ok(true) };
        let newest = "SELECT turns.number, record FROM turns JOIN runs ON run = runs.number WHERE id = ?1 ORDER BY 1 DESC LIMIT 1";
        let stored = db
            .prepare_cached(newest)?
            .query_row([&run.id], |row| Ok((row.get::<_, u32>(0)? as usize, row.get::<_, String>(1)?)));
        let (count, record) = stored.optional()?.unwrap_or_default();
        if count > 0 {
            let stored: Option<TurnRecord> = serde_json::from_str(&record).ok();
            let is_same = |(ours, theirs): (&TurnRecord, TurnRecord)| {
                (&ours.now, &ours.uuid, &ours.input) == (&theirs.now, &theirs.uuid, &theirs.input)
            };
            if !run.turns.get(count - 1).zip(stored).is_some_and(is_same) {
                return Ok(false);
            }
        }
        let upsert = "INSERT INTO runs VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14) ON CONFLICT (id) \
            DO UPDATE SET (mode, profile, model, turns, failed, findings, updated_ms) = (?8, ?9, ?10, ?11, ?12, ?13, ?14) RETURNING number";
        let findings =
            run.turns.iter().flat_map(TurnRecord::findings).filter(|(_, finding)| !finding.hypothetical).count();
        let (forked_from, forked_at) = run.forked_from.clone().unzip();
        let values = params![
            run.id,
            run.chat.request_id,
            run.workspace,
            to_json(&run.kind)?,
            forked_from,
            forked_at,
            first.input.message.chars().take(120).collect::<String>(),
            last.outcome.mode.as_ref().unwrap_or(&last.input.mode),
            to_json(&last.deployment.profile)?,
            last.deployment.model,
            run.turns.len() as u32,
            last.outcome.error.as_ref().is_some_and(|fault| fault.code != mode_engine::STOPPED),
            findings as u32,
            jiff::Timestamp::now().as_millisecond(),
        ];
        let number: i64 = db.prepare_cached(upsert)?.query_row(values, |row| row.get(0))?;
        db.prepare_cached("REPLACE INTO run_states VALUES (?1, ?2, ?3)")?.execute((
            number,
            to_json(&run.chat)?,
            run.database.as_ref().map(to_json).transpose()?,
        ))?;
        for (index, turn) in run.turns.iter().enumerate().skip(count) {
            let source = self.put_sources(db, &run.sources.get(index).cloned().unwrap_or_default())?;
            let words =
                format!("{}\n{}", turn.input.message, turn.outcome.reply.as_deref().unwrap_or_default()).to_lowercase();
            let values = (number, index as u32 + 1, source, words, to_json(turn)?);
            db.prepare_cached("INSERT INTO turns VALUES (?1, ?2, ?3, ?4, ?5)")?.execute(values)?;
        }
        Ok(true)
    }

    fn put_sources(&self, db: &Connection, sources: &Arc<[Source]>) -> rusqlite::Result<i64> {
        let mut last = self.last_source.lock();
        let digest = match last.as_ref().filter(|known| Arc::ptr_eq(&known.0, sources)) {
            Some(known) => known.1.clone(),
            None => Sha256::digest(to_json(sources)?).to_vec(),
        };
        let known = db
            .prepare_cached("SELECT id FROM sources WHERE digest = ?1")?
            .query_row([&digest], |row| row.get(0))
            .optional()?;
        let insert = || {
            db.query_row(
                "INSERT INTO sources VALUES (NULL, ?1, ?2) RETURNING id",
                (&digest, to_json(sources)?),
                |row| row.get(0),
            )
        };
        let id = known.map_or_else(insert, Ok)?;
        *last = Some(KnownSource(sources.clone(), digest));
        Ok(id)
    }

    pub fn run(&self, id: &str) -> Result<Run, Fault> {
        let found = self.read(|db| load(db, "id = ?1", id))?;
        found.ok_or_else(|| fault!("unknown-run", "没有编号为 {id} 的运行记录", "There is no run {id}"))
    }

    /// The chat that a `request_id` goes on with: never a fork of it, or a suite's run.
    pub fn chat(&self, request_id: &str) -> Result<Option<Run>, Fault> {
        self.read(|db| load(db, "request_id = ?1 AND kind IN ('\"chat\"', '\"imported\"')", request_id))
    }

    /// A workspace's runs, the latest first.
    pub fn runs(&self, workspace: &std::path::Path, query: &RunQuery) -> Result<Vec<RunSummary>, Fault> {
        let sql = "SELECT id, request_id, kind, forked_from, title, mode, profile, model, turns, failed, findings, updated_ms \
            FROM runs WHERE workspace = ?1 AND (?2 OR kind <> '\"test\"') AND (?3 = '' OR instr(lower(mode || ' ' || request_id), ?3) \
            OR EXISTS (SELECT 1 FROM turns WHERE run = runs.number AND instr(words, ?3))) ORDER BY updated_ms DESC, number DESC LIMIT ?4";
        let summary = |row: &rusqlite::Row<'_>| {
            Ok(RunSummary {
                id: row.get(0)?,
                request_id: row.get(1)?,
                kind: from_json(row, 2)?,
                forked_from: row.get(3)?,
                title: row.get(4)?,
                mode: row.get(5)?,
                profile: from_json(row, 6)?,
                model: row.get(7)?,
                turns: row.get(8)?,
                failed: row.get(9)?,
                findings: row.get(10)?,
                updated_ms: row.get(11)?,
            })
        };
        let values = (
            workspace.display().to_string(),
            query.with_tests,
            query.text.trim().to_lowercase(),
            query.limit.map_or(-1, i64::from),
        );
        self.read(|db| db.prepare_cached(sql)?.query_map(values, summary)?.collect())
    }

    pub fn delete_runs(&self, ids: &[String]) -> Result<(), Fault> {
        self.write(|db| {
            ids.iter()
                .try_for_each(|id| db.prepare_cached("DELETE FROM runs WHERE id = ?1")?.execute([id]).map(drop))?;
            db.execute("DELETE FROM sources WHERE NOT EXISTS (SELECT 1 FROM turns WHERE source = sources.id)", [])
                .map(drop)
        })
    }
}

fn load(db: &Connection, condition: &str, value: &str) -> rusqlite::Result<Option<Run>> {
    // One transaction, so that another process's new turn is seen whole or not at all.
    let db = db.unchecked_transaction()?;
    let sql = format!(
        "SELECT number, id, kind, workspace, forked_from, forked_at, chat, database \
        FROM runs JOIN run_states ON run = number WHERE {condition} ORDER BY number DESC LIMIT 1"
    );
    let head = |row: &rusqlite::Row<'_>| {
        let run = Run {
            id: row.get(1)?,
            kind: from_json(row, 2)?,
            workspace: row.get(3)?,
            forked_from: row.get::<_, Option<_>>(4)?.zip(row.get(5)?),
            chat: from_json(row, 6)?,
            database: match row.get_ref(7)? {
                ValueRef::Null => None,
                ValueRef::Blob(file) => Some(
                    Writes::from_released(file).map_err(|fault| rusqlite::Error::UserFunctionError(fault.into()))?,
                ),
                _ => Some(from_json(row, 7)?),
            },
            ..Run::default()
        };
        Ok((row.get::<_, i64>(0)?, run))
    };
    let Some((number, mut run)) = db.query_row(&sql, [value], head).optional()? else { return Ok(None) };
    let mut statement = db.prepare("SELECT record, source FROM turns WHERE run = ?1 ORDER BY number")?;
    let (mut rows, mut previous) = (statement.query([number])?, None);
    while let Some(row) = rows.next()? {
        let source = row.get::<_, i64>(1)?;
        let sources = match run.sources.last().filter(|_| previous == Some(source)) {
            Some(same) => same.clone(),
            None => db.query_row("SELECT files FROM sources WHERE id = ?1", [source], |row| from_json(row, 0))?,
        };
        previous = Some(source);
        run.turns.push(from_json(row, 0)?);
        run.sources.push(sources);
    }
    Ok(Some(run))
}
