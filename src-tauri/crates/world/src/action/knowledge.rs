//! A folder of documents as an FTS5 index.

use crate::cache::{Cache, Maker, Recipe, Stamp};
use crate::database::{Stop, plain_fault};
use crate::files::{Files, read_text};
use mode_engine::Origin;
use mode_practice::words::{is_ideograph, is_particle, query_runs, run_terms, terms};
use mode_practice::{Passage, split_document};
use mode_syntax::{Fault, fault};
use rusqlite::Connection;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use walkdir::WalkDir;

const MAX_DOCUMENTS: usize = 5000;
const MAX_QUERY_TERMS: usize = 400;
/// BM25 picks this many, and their coverage of the query orders them.
const CANDIDATES: u32 = 40;

const SCHEMA: &str = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
    CREATE VIRTUAL TABLE passage USING fts5(heading, body, content = '', tokenize = 'porter unicode61');
    CREATE TABLE shown (id INTEGER PRIMARY KEY, document TEXT, section TEXT, page INTEGER, text TEXT, origin TEXT)";

/// What an index is built from.
struct Documents<'a> {
    files: &'a Files,
    /// Each one's name in the workspace, and its path.
    listed: Vec<(String, PathBuf)>,
    /// The texts that the workspace holds and that differ from the disk's, by name.
    unsaved: BTreeMap<String, Arc<str>>,
    stop: &'a Stop,
}

struct Index {
    connection: Connection,
    passages: u32,
}

pub(super) fn search(files: &Files, folder: &str, query: &str, stop: &Stop) -> Result<Vec<Passage>, Fault> {
    /// Text that the user has not saved is not written anywhere.
    static IN_MEMORY: LazyLock<Cache> = LazyLock::new(Cache::default);
    let listed = documents(files, folder)?;
    let held: HashSet<_> = files.names_held().into_iter().collect();
    let mut unsaved = BTreeMap::new();
    for (name, path) in listed.iter().filter(|(name, _)| held.contains(name)) {
        let text = files.read(name)?;
        if !read_text(path).is_ok_and(|saved| saved.text == *text) {
            unsaved.insert(name.clone(), text);
        }
    }
    let stamps = listed.iter().map(|(_, path)| Stamp::of(path)).collect();
    let recipe = Recipe::new(&format!("knowledge {:?} {folder}", files.root()), &format!("{unsaved:?}"), stamps);
    let cache = if unsaved.is_empty() { Cache::shared() } else { IN_MEMORY.clone() };
    let built = cache.get(&recipe, &Documents { files, listed, unsaved, stop }, stop)?;
    Index::open(&built.read_only_address()).and_then(|index| index.search(query)).map_err(plain_fault)
}

fn documents(files: &Files, folder: &str) -> Result<Vec<(String, PathBuf)>, Fault> {
    let mut documents = Vec::new();
    let entries = WalkDir::new(files.path(folder)?).sort_by(by_name).into_iter();
    for entry in
        entries.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
    {
        let path = entry.map_err(|error| Fault::io(Path::new(folder), error))?.into_path();
        if path
            .extension()
            .is_some_and(|found| ["md", "markdown", "txt"].iter().any(|known| found.eq_ignore_ascii_case(known)))
        {
            let parts = path.strip_prefix(files.root()).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
            let name = parts.collect::<Vec<_>>().join("/");
            documents.push((name, path));
        }
        if documents.len() > MAX_DOCUMENTS {
            return Err(fault!(
                "too-many-documents",
                "{folder} 中的文档超过了 {MAX_DOCUMENTS} 个",
                "{folder} has more than {MAX_DOCUMENTS} documents"
            ));
        }
    }
    Ok(documents)
}

/// Entries of one folder differ only in their names, and whole paths are quicker to compare than to take apart.
fn by_name(left: &walkdir::DirEntry, right: &walkdir::DirEntry) -> std::cmp::Ordering {
    left.path().as_os_str().cmp(right.path().as_os_str())
}

/// FTS5's own tokenizers take a Chinese sentence for one word, or miss words of two characters.
fn indexed(text: &str) -> String {
    let singles = text.chars().filter(|c| is_ideograph(*c)).map(String::from);
    terms(text).into_iter().chain(singles).collect::<Vec<_>>().join(" ")
}

impl Maker for Documents<'_> {
    fn build(&self, address: &str) -> Result<String, Fault> {
        let connection = Connection::open(address).map_err(plain_fault)?;
        connection.execute_batch(SCHEMA).map_err(plain_fault)?;
        let mut index = Index { connection, passages: 0 };
        for (name, _) in &self.listed {
            self.stop.check()?;
            let passages = match self.unsaved.get(name) {
                Some(text) => split_document(name, text),
                None => split_document(name, &read_text(&self.files.path(name)?)?.text),
            };
            passages.iter().try_for_each(|passage| index.add(passage)).map_err(plain_fault)?;
        }
        index.connection.execute_batch("COMMIT").map_err(plain_fault)?;
        Ok("index".into())
    }
}

impl Index {
    fn open(address: &str) -> rusqlite::Result<Self> {
        let connection = Connection::open(address)?;
        let passages = connection.query_row("SELECT coalesce(max(id) + 1, 0) FROM shown", [], |row| row.get(0))?;
        Ok(Self { connection, passages })
    }

    fn add(&mut self, passage: &Passage) -> rusqlite::Result<()> {
        let Passage { document, section, page, text, .. } = passage;
        let (id, heading) = (self.passages, indexed(&format!("{document} {section}")));
        let origin = serde_json::to_string(&passage.origin)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
        self.passages += 1;
        let mut index =
            self.connection.prepare_cached("INSERT INTO passage (rowid, heading, body) VALUES (?1, ?2, ?3)")?;
        index.execute((id, heading, indexed(text)))?;
        let mut keep = self.connection.prepare_cached("INSERT INTO shown VALUES (?1, ?2, ?3, ?4, ?5, ?6)")?;
        keep.execute((id, document, section, page, text, origin)).map(drop)
    }

    fn passage(&self, id: u32, score: f64) -> rusqlite::Result<Passage> {
        let select = "SELECT document, section, page, text, origin FROM shown WHERE id = ?1";
        self.connection.prepare_cached(select)?.query_row([id], |row| {
            let (document, section, page, text, origin): (_, _, _, _, String) = row.try_into()?;
            let origin: Origin = serde_json::from_str(&origin).map_err(|error| {
                rusqlite::Error::FromSqlConversionFailure(4, rusqlite::types::Type::Text, error.into())
            })?;
            Ok(Passage { document, section, page, url: None, text, score, origin })
        })
    }

    fn search(&self, query: &str) -> rusqlite::Result<Vec<Passage>> {
        let connection = &self.connection;
        let matching = |order: &str, phrases: &str| -> rusqlite::Result<Vec<u32>> {
            let sql = format!("SELECT rowid FROM passage WHERE passage MATCH ?1 {order}");
            connection.prepare_cached(&sql)?.query_map([phrases], |row| row.get(0))?.collect()
        };
        let runs = query_runs(query);
        let (mut holders, mut phrases) = (HashMap::<String, HashSet<u32>>::new(), Vec::new());
        for term in runs.iter().flat_map(|run| run_terms(run)).take(MAX_QUERY_TERMS) {
            // Terms have only letters and digits, so quotes make any of them plain text to FTS5.
            let phrase = format!("\"{term}\"");
            if holders.insert(term, matching("", &phrase)?.into_iter().collect()).is_none() {
                phrases.push(phrase);
            }
        }
        if phrases.is_empty() {
            return Ok(Vec::new());
        }
        let units: Vec<_> = runs.iter().flat_map(|run| self.units(run, &holders)).collect();
        let total: f64 = units.iter().map(|unit| unit.weight).sum();
        let scored = |row: u32| {
            let covered = units.iter().filter(|unit| unit.holders.iter().any(|holders| holders.contains(&row)));
            let score = covered.map(|unit| unit.weight).sum::<f64>() / total.max(f64::EPSILON);
            self.passage(row, score.abs())
        };
        let best =
            matching(&format!("ORDER BY bm25(passage, 3.0, 1.0), rowid LIMIT {CANDIDATES}"), &phrases.join(" OR "))?;
        let mut found = best.into_iter().map(scored).collect::<rusqlite::Result<Vec<_>>>()?;
        found.sort_by(|left, right| right.score.total_cmp(&left.score));
        Ok(found)
    }

    /// A word, or each character of a Chinese run. A character is covered by either pair that it is in, so a pair that
    /// straddles two words costs nothing.
    fn units<'h>(&self, run: &str, holders: &'h HashMap<String, HashSet<u32>>) -> Vec<Unit<'h>> {
        let unit = |terms: &[String], share: f64| {
            let holders: Vec<_> = terms.iter().filter_map(|term| holders.get(term)).collect();
            let commonest = holders.iter().map(|holders| holders.len()).max().unwrap_or(0);
            Unit { weight: share * (1.0 + f64::from(self.passages) / (1.0 + commonest as f64)).ln(), holders }
        };
        let terms = run_terms(run);
        if !run.starts_with(is_ideograph) || run.chars().count() == 1 {
            return vec![unit(&terms, 1.0)];
        }
        let characters = run.chars().enumerate().filter(|(_, c)| !is_particle(*c));
        characters.map(|(at, _)| unit(&terms[at.saturating_sub(1)..terms.len().min(at + 1)], 0.5)).collect()
    }
}

/// A part of a query, weighted by its rarity, and the passages that hold it.
struct Unit<'h> {
    weight: f64,
    holders: Vec<&'h HashSet<u32>>,
}
