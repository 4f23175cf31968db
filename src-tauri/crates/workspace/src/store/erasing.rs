//! Removes deleted text from the file and its log, and gives the space back.
//!
//! A deletion leaves a row in `erasures`, in the same transaction, so one that a crash cuts short is finished by the
//! next write.

use rusqlite::{Connection, ffi};

/// SQLite overwrites what it deletes, but a row that it once moved can leave a copy in the unused part of a page. Only
/// rebuilding the file is sure to remove those. That takes time in proportion to the file, so old test results are
/// followed by a rebuild only while the file is this small.
const ALWAYS_REBUILT_BYTES: i64 = 16 << 20;

/// Has the file rebuilt once the current `write` ends.
pub fn erase_thoroughly(db: &Connection) -> rusqlite::Result<()> {
    db.execute("INSERT INTO erasures (rebuild) VALUES (1)", []).map(drop)
}

pub(super) fn erase_pending(db: &Connection) -> rusqlite::Result<()> {
    let sql = "SELECT max(id), max(rebuild) FROM erasures";
    let pending: (Option<i64>, Option<bool>) =
        db.prepare_cached(sql)?.query_row([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let (Some(latest), Some(rebuild)) = pending else { return Ok(()) };

    let size = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let is_small = db.query_row(size, [], |row| row.get::<_, i64>(0))? <= ALWAYS_REBUILT_BYTES;
    // A rebuild needs room for a second copy, which someone who deletes to make room may not have.
    let is_rebuilt = (rebuild || is_small) && db.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM").is_ok();
    if !is_rebuilt {
        // Each step frees one page.
        db.prepare("PRAGMA incremental_vacuum")?.query_map([], |_| Ok(()))?.try_for_each(|step| step)?;
    }
    if db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))? {
        return Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None));
    }
    db.execute("DELETE FROM erasures WHERE id <= ?1", [latest]).map(drop)
}
