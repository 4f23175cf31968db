//! Settings as JSON under a key, and drafts of unsaved text.

use super::{Store, from_json, to_json};
use mode_syntax::Fault;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub path: PathBuf,
    pub text: String,
    /// Identifies the bytes on disk that it was typed over.
    pub base: String,
}

impl Store {
    pub fn value<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Fault> {
        self.read(|db| {
            db.query_row("SELECT value FROM settings WHERE key = ?1", [key], |row| from_json(row, 0)).optional()
        })
    }

    /// Every setting whose key starts with `prefix`, with the rest of its key.
    pub fn entries<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<(String, T)>, Fault> {
        let sql = "SELECT substr(key, length(?1) + 1), value FROM settings WHERE substr(key, 1, length(?1)) = ?1 ORDER BY key";
        self.read(|db| db.prepare(sql)?.query_map([prefix], |row| Ok((row.get(0)?, from_json(row, 1)?)))?.collect())
    }

    pub fn values<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<T>, Fault> {
        Ok(self.entries(prefix)?.into_iter().map(|(_, value)| value).collect())
    }

    pub fn set_value(&self, key: &str, value: &impl Serialize) -> Result<(), Fault> {
        self.write(|db| db.execute("REPLACE INTO settings VALUES (?1, ?2)", (key, to_json(value)?)).map(drop))
    }

    pub fn delete_setting(&self, key: &str) -> Result<(), Fault> {
        self.write(|db| db.execute("DELETE FROM settings WHERE key = ?1", [key]).map(drop))
    }

    pub fn put_draft(&self, path: &Path, text: &str, base: &str) -> Result<(), Fault> {
        self.write(|db| {
            db.execute("REPLACE INTO drafts VALUES (?1, ?2, ?3)", (path.to_string_lossy(), text, base)).map(drop)
        })
    }

    pub fn delete_draft(&self, path: &Path) -> Result<(), Fault> {
        self.write(|db| db.execute("DELETE FROM drafts WHERE path = ?1", [path.to_string_lossy()]).map(drop))
    }

    pub fn drafts_under(&self, root: &Path) -> Result<Vec<Draft>, Fault> {
        let sql = "SELECT path, text, base FROM drafts WHERE substr(path, 1, length(?1)) = ?1 ORDER BY path";
        let draft = |row: &rusqlite::Row<'_>| {
            Ok(Draft { path: row.get::<_, String>(0)?.into(), text: row.get(1)?, base: row.get(2)? })
        };
        self.read(|db| db.prepare(sql)?.query_map([root.join("").to_string_lossy()], draft)?.collect())
    }
}
