//! Finds and deletes runs.

use super::erasing::{erase_pending, erase_thoroughly};
use super::{Store, from_json};
use crate::run::RunKind;
use mode_syntax::{Fault, ProfileId, msg};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub id: String,
    pub request_id: String,
    pub kind: RunKind,
    /// The run that it is a fork of, unless that has been deleted.
    pub forked_from: Option<String>,
    /// The turn in which it left that run.
    pub forked_turn: Option<u32>,
    /// The beginning of its first message.
    pub title: String,
    pub mode: String,
    pub profile: ProfileId,
    pub model: String,
    pub turns: u32,
    /// Its last turn failed, and was not just stopped.
    pub failed: bool,
    /// Its last turn was stopped.
    pub stopped: bool,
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

impl Store {
    pub fn has_run(&self, id: &str) -> Result<bool, Fault> {
        self.read(|db| db.prepare_cached("SELECT 1 FROM runs WHERE id = ?1")?.exists([id]))
    }

    /// A workspace's runs, the latest first.
    pub fn runs(&self, workspace: &std::path::Path, query: &RunQuery) -> Result<Vec<RunSummary>, Fault> {
        let sql = r#"
            SELECT id, request_id, kind, (SELECT id FROM runs AS original WHERE id = runs.forked_from), forked_turn,
                title, mode, profile, model, turns, failed, stopped, findings, updated_ms
            FROM runs
            WHERE workspace = ?1
                AND (?2 OR kind <> '"test"')
                AND (?3 = '' OR instr(lower(mode || ' ' || request_id), ?3)
                    OR EXISTS (SELECT 1 FROM turns WHERE run = runs.number AND instr(words, ?3)))
            ORDER BY updated_ms DESC, number DESC
            LIMIT ?4"#;
        let summary = |row: &rusqlite::Row<'_>| {
            Ok(RunSummary {
                id: row.get(0)?,
                request_id: row.get(1)?,
                kind: from_json(row, 2)?,
                forked_from: row.get(3)?,
                forked_turn: row.get(4)?,
                title: row.get(5)?,
                mode: row.get(6)?,
                profile: from_json(row, 7)?,
                model: row.get(8)?,
                turns: row.get(9)?,
                failed: row.get(10)?,
                stopped: row.get(11)?,
                findings: row.get(12)?,
                updated_ms: row.get(13)?,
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

    /// Erases their text too, and gives the space back.
    pub fn delete_runs(&self, ids: &[String]) -> Result<(), Fault> {
        self.write(|db| {
            for id in ids {
                db.prepare_cached("DELETE FROM runs WHERE id = ?1")?.execute([id])?;
            }
            erase_thoroughly(db)
        })?;
        self.read(erase_pending).map_err(|fault| {
            fault.within(msg!(
                "运行记录已删除，但其中的文字要到下次保存时才会从磁盘上抹去",
                "The runs are deleted, but their text stays on the disk until something is next saved"
            ))
        })
    }
}
