//! Batches and their results, in the store.

use crate::batch::{Batch, BatchInfo};
use crate::outcome::{Attempt, Status};
use crate::plan::Plan;
use crate::stamp::stamp;
use mode_syntax::{Fault, fault};
use mode_workspace::store::{erase_thoroughly, from_json, to_json};
use mode_workspace::{Run, Store};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension, Row};
use std::collections::HashMap;
use std::path::Path;

/// Of a workspace's tests, and of its comparisons. Older ones go, with their traces.
pub const KEPT_BATCHES: u32 = 30;

pub(crate) fn root_of(plan: &Plan) -> String {
    plan.sides[0].workspace.root().display().to_string()
}

pub(crate) fn add(store: &Store, plan: &Plan, info: &BatchInfo) -> Result<u32, Fault> {
    let (root, stamp) = (root_of(plan), stamp(plan));
    store.write_if_possible(|db| {
        let old =
            "SELECT id FROM batches WHERE workspace = ?1 AND is_comparison = ?2 ORDER BY id DESC LIMIT -1 OFFSET ?3";
        let values = (&root, plan.is_comparison(), KEPT_BATCHES - 1);
        let old: Vec<u32> = db.prepare(old)?.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?;
        old.into_iter().try_for_each(|id| remove(db, id))?;
        let values = (&root, plan.is_comparison(), stamp, to_json(info)?);
        db.query_row("INSERT INTO batches VALUES (NULL, ?1, ?2, ?3, ?4) RETURNING id", values, |row| row.get(0))
    })
}

fn remove(db: &Connection, id: u32) -> rusqlite::Result<()> {
    db.execute("DELETE FROM runs WHERE id IN (SELECT run FROM attempts WHERE batch = ?1)", [id])?;
    db.execute("DELETE FROM batches WHERE id = ?1", [id]).map(drop)
}

pub(crate) fn keep(store: &Store, batch: u32, played: &[(Attempt, Run)]) -> Result<(), Fault> {
    store.write_if_possible(|db| {
        let mut insert = db.prepare_cached("REPLACE INTO attempts VALUES (?1, ?2, ?3, ?4, ?5, ?6)")?;
        played.iter().try_for_each(|(attempt, run)| {
            store.put_run(db, run)?;
            insert
                .execute((batch, attempt.order, attempt.repeat, attempt.side, &attempt.run, to_json(attempt)?))
                .map(drop)
        })
    })
}

pub(crate) fn forget(store: &Store, batch: u32, attempts: &[Attempt]) -> Result<(), Fault> {
    store.write_if_possible(|db| {
        attempts.iter().try_for_each(|attempt| {
            db.prepare_cached("DELETE FROM runs WHERE id = ?1")?.execute([&attempt.run])?;
            let delete = "DELETE FROM attempts WHERE (batch, place, repeat, side) = (?1, ?2, ?3, ?4)";
            db.prepare_cached(delete)?.execute((batch, attempt.order, attempt.repeat, attempt.side)).map(drop)
        })
    })
}

pub(crate) fn finish(store: &Store, info: &BatchInfo) -> Result<(), Fault> {
    store.write_if_possible(|db| {
        db.execute("UPDATE batches SET info = ?2 WHERE id = ?1", (info.id, to_json(info)?)).map(drop)
    })
}

/// The latest batch of this very plan, on files that have not changed since.
pub fn latest_of(store: &Store, plan: &Plan) -> Result<Option<u32>, Fault> {
    let sql = "SELECT max(id) FROM batches WHERE workspace = ?1 AND stamp = ?2";
    let values = (root_of(plan), stamp(plan));
    store.read(|db| db.query_row(sql, values, |row| row.get(0)))
}

/// Whether a batch's results are those of this very plan, on files that have not changed since.
pub fn is_current(store: &Store, batch: u32, plan: &Plan) -> Result<bool, Fault> {
    let sql = "SELECT count(*) FROM batches WHERE id = ?1 AND workspace = ?2 AND stamp = ?3";
    let values = (batch, root_of(plan), stamp(plan));
    store.read(|db| db.query_row(sql, values, |row| row.get(0)))
}

/// Declares them to be so, once every case that a change bore on has run again.
pub fn mark_current(store: &Store, batch: u32, plan: &Plan) -> Result<(), Fault> {
    let values = (batch, stamp(plan));
    store.write(|db| db.execute("UPDATE batches SET stamp = ?2 WHERE id = ?1", values).map(drop))
}

fn info_of(row: &Row<'_>) -> rusqlite::Result<BatchInfo> {
    Ok(BatchInfo { id: row.get(0)?, ..from_json(row, 1)? })
}

pub fn info(store: &Store, id: u32) -> Result<BatchInfo, Fault> {
    let found =
        store.read(|db| db.query_row("SELECT id, info FROM batches WHERE id = ?1", [id], info_of).optional())?;
    found.ok_or_else(|| fault!("unknown-batch", "这次测试的记录已不存在", "That test run is no longer stored"))
}

pub fn load(store: &Store, id: u32) -> Result<Batch, Fault> {
    let sql = "SELECT attempt FROM attempts WHERE batch = ?1 ORDER BY place, repeat, side";
    let attempts = store.read(|db| db.prepare_cached(sql)?.query_map([id], |row| from_json(row, 0))?.collect())?;
    Ok(Batch::new(info(store, id)?, attempts))
}

/// The repeats and sides of one case of a batch.
pub fn attempts_of(store: &Store, batch: u32, order: u32) -> Result<Vec<Attempt>, Fault> {
    let sql = "SELECT attempt FROM attempts WHERE batch = ?1 AND place = ?2 ORDER BY repeat, side";
    store.read(|db| db.prepare_cached(sql)?.query_map([batch, order], |row| from_json(row, 0))?.collect())
}

/// The latest first.
pub fn list(store: &Store, root: &Path) -> Result<Vec<BatchInfo>, Fault> {
    let sql = "SELECT id, info FROM batches WHERE workspace = ?1 ORDER BY id DESC";
    store.read(|db| db.prepare_cached(sql)?.query_map([root.display().to_string()], info_of)?.collect())
}

/// Closing the store flushes its log to disk, which takes longer than running a case. The next user of the store does
/// that instead. A power cut until then may lose the latest results, but nothing older.
pub fn close_without_flushing(store: Store) -> Result<(), Fault> {
    store.read(|db| db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map(drop))
}

pub fn delete(store: &Store, id: u32) -> Result<(), Fault> {
    store.write(|db| remove(db, id).and_then(|()| erase_thoroughly(db)))
}

/// How each of these cases ended when it was last tested, if it was.
pub fn latest<'c>(
    store: &Store,
    root: &Path,
    cases: impl IntoIterator<Item = &'c str>,
) -> Result<HashMap<&'c str, Status>, Fault> {
    let mut wanted: std::collections::HashSet<_> = cases.into_iter().collect();
    let mut found = HashMap::new();
    for info in list(store, root)?.iter().filter(|info| !info.is_comparison()) {
        if wanted.is_empty() {
            break;
        }
        for case in load(store, info.id)?.cases() {
            found.extend(wanted.take(case.attempts[0].case.as_str()).map(|id| (id, case.status())));
        }
    }
    Ok(found)
}
