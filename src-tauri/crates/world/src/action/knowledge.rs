//! A folder of documents as an FTS5 index.

use crate::database::plain_fault;
use crate::files::Files;
use mode_practice::words::{is_ideograph, is_particle, query_runs, run_terms, terms};
use mode_practice::{Passage, split_document};
use mode_syntax::{Fault, fault};
use parking_lot::Mutex;
use rusqlite::Connection;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use walkdir::WalkDir;

const MAX_DOCUMENTS: usize = 5000;
const MAX_QUERY_TERMS: usize = 400;
/// BM25 picks this many, and their coverage of the query orders them.
const CANDIDATES: u32 = 40;
const KEPT_INDEXES: usize = 4;

struct Index {
    /// Each file's name and text. The index is built again when they change.
    documents: Vec<(String, Arc<str>)>,
    passages: Vec<Passage>,
    connection: Mutex<Connection>,
}

pub(super) fn search(files: &Files, folder: &str, query: &str) -> Result<Vec<Passage>, Fault> {
    static INDEXES: Mutex<Vec<Arc<Index>>> = Mutex::new(Vec::new());
    let documents = documents(files, folder)?;
    let mut indexes = INDEXES.lock();
    let index = match indexes.iter().position(|index| index.documents == documents) {
        Some(at) => indexes.remove(at),
        None => Arc::new(Index::build(documents).map_err(plain_fault)?),
    };
    indexes.insert(0, index.clone());
    indexes.truncate(KEPT_INDEXES);
    drop(indexes);
    index.search(query).map_err(plain_fault)
}

fn documents(files: &Files, folder: &str) -> Result<Vec<(String, Arc<str>)>, Fault> {
    let mut documents = Vec::new();
    let entries = WalkDir::new(files.path(folder)?).sort_by_file_name().into_iter();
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
            documents.push((name.clone(), files.read(&name)?));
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

/// FTS5's own tokenizers take a Chinese sentence for one word, or miss words of two characters.
fn indexed(text: &str) -> String {
    let singles = text.chars().filter(|c| is_ideograph(*c)).map(String::from);
    terms(text).into_iter().chain(singles).collect::<Vec<_>>().join(" ")
}

impl Index {
    fn build(documents: Vec<(String, Arc<str>)>) -> rusqlite::Result<Self> {
        let passages: Vec<_> = documents.iter().flat_map(|(file, text)| split_document(file, text)).collect();
        let connection = Connection::open_in_memory()?;
        connection.execute_batch("CREATE VIRTUAL TABLE passage USING fts5(heading, body, content = '', tokenize = 'porter unicode61'); BEGIN")?;
        for (row, passage) in (0_u32..).zip(&passages) {
            let heading = indexed(&format!("{} {}", passage.document, passage.section));
            let mut insert =
                connection.prepare_cached("INSERT INTO passage (rowid, heading, body) VALUES (?1, ?2, ?3)")?;
            insert.execute((row, heading, indexed(&passage.text)))?;
        }
        connection.execute_batch("COMMIT")?;
        Ok(Self { documents, passages, connection: Mutex::new(connection) })
    }

    fn search(&self, query: &str) -> rusqlite::Result<Vec<Passage>> {
        let connection = self.connection.lock();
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
            Passage { score: score.abs(), ..self.passages[row as usize].clone() }
        };
        let best =
            matching(&format!("ORDER BY bm25(passage, 3.0, 1.0), rowid LIMIT {CANDIDATES}"), &phrases.join(" OR "))?;
        let mut found: Vec<_> = best.into_iter().map(scored).collect();
        found.sort_by(|left, right| right.score.total_cmp(&left.score));
        Ok(found)
    }

    /// A word, or each character of a Chinese run. A character is covered by either pair that it is in, so a pair that
    /// straddles two words costs nothing.
    fn units<'h>(&self, run: &str, holders: &'h HashMap<String, HashSet<u32>>) -> Vec<Unit<'h>> {
        let unit = |terms: &[String], share: f64| {
            let holders: Vec<_> = terms.iter().filter_map(|term| holders.get(term)).collect();
            let commonest = holders.iter().map(|holders| holders.len()).max().unwrap_or(0);
            Unit { weight: share * (1.0 + self.passages.len() as f64 / (1.0 + commonest as f64)).ln(), holders }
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
