//! Pay once: a model's answer is stored as it arrives, and given again to the same request in the same repeat.

mod habits;
mod offline;

pub(crate) use habits::Habits;
pub use offline::KeptOffline;

use crate::plan::Plan;
use crate::trace::prompt_tokens;
use mode_engine::secrets::Secrets;
use mode_engine::{ModelReply, ModelRequest, Purpose};
use mode_syntax::Fault;
use mode_workspace::Store;
use mode_workspace::store::{from_json, to_json};
use mode_world::provider::{Connection, Provider};
use parking_lot::Mutex;
use rusqlite::OptionalExtension;
use serde_json::json;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

/// A digest of all that an answer depends on.
pub(crate) type Question = [u8; 32];

/// The stored answers, as one batch sees them.
pub(crate) struct PaidAnswers<'a> {
    store: &'a Store,
    workspace: String,
    /// An answer lasts as long as some batch that used it. An estimate of a new run has none.
    batch: Option<u32>,
    /// Only the batch's own answers count.
    asks_again: bool,
    /// Whoever has the same question waits for the call that is under way.
    under_way: Mutex<HashMap<Question, Arc<tokio::sync::Mutex<()>>>>,
    /// The first failure of the store. No case is to blame for it.
    failure: Mutex<Option<Fault>>,
}

struct Stored {
    id: i64,
    reply: ModelReply,
    elapsed_ms: f64,
}

/// One attempt's use of the answers.
pub(crate) struct Asking<'a> {
    answers: &'a PaidAnswers<'a>,
    repeat: u32,
    /// A request that a turn makes again, after an answer that it could not use, is another question.
    times_asked: Mutex<HashMap<Question, u32>>,
    reused: Mutex<Reused>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Reused {
    pub answers: u32,
    /// How long the model took over those of the turns, when it was asked.
    pub elapsed_ms: f64,
}

pub(crate) enum Reply {
    Paid(ModelReply),
    /// Its credentials are masked.
    Reused(ModelReply),
}

impl<'a> PaidAnswers<'a> {
    pub fn of(plan: &Plan, store: &'a Store, batch: Option<u32>) -> Self {
        Self {
            store,
            workspace: crate::history::root_of(plan),
            batch,
            asks_again: plan.ask_again,
            under_way: Mutex::default(),
            failure: Mutex::default(),
        }
    }

    pub fn asking(&'a self, repeat: u32) -> Asking<'a> {
        Asking { answers: self, repeat, times_asked: Mutex::default(), reused: Mutex::default() }
    }

    /// Fails if an answer could not be looked up or stored.
    pub fn check(&self) -> Result<(), Fault> {
        self.failure.lock().take().map_or(Ok(()), Err)
    }

    fn noting_failure<T: Default>(&self, outcome: Result<T, Fault>) -> T {
        outcome.unwrap_or_else(|fault| {
            self.failure.lock().get_or_insert(fault);
            T::default()
        })
    }

    /// The latest. One that is damaged is asked for again.
    fn find(&self, question: &Question) -> Option<Stored> {
        let sql = "SELECT id, reply, elapsed_ms FROM paid_answers WHERE question = ?1
            AND (NOT ?2 OR EXISTS (SELECT 1 FROM batch_answers WHERE batch = ?3 AND answer = id))
            ORDER BY id DESC LIMIT 1";
        let read = |row: &rusqlite::Row<'_>| {
            let (id, elapsed_ms) = (row.get(0)?, row.get(2)?);
            Ok(from_json(row, 1).ok().map(|reply| Stored { id, reply, elapsed_ms }))
        };
        let values = (question, self.asks_again, self.batch);
        self.noting_failure(self.store.read(|db| db.prepare_cached(sql)?.query_row(values, read).optional())).flatten()
    }

    fn hold(&self, db: &rusqlite::Connection, answer: i64) -> rusqlite::Result<()> {
        // Another process may have deleted the answer since it was read.
        let sql = "INSERT OR IGNORE INTO batch_answers SELECT ?1, id FROM paid_answers WHERE id = ?2";
        db.prepare_cached(sql)?.execute((self.batch, answer)).map(drop)
    }

    fn add(&self, question: &Question, model: &str, request: &ModelRequest, reply: &ModelReply, elapsed_ms: f64) {
        let sql = "INSERT INTO paid_answers VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)";
        let (estimated, usage) = (prompt_tokens(request) as i64, reply.usage);
        let (counted, completion) = usage.map(|usage| (usage.prompt_tokens, usage.completion_tokens)).unzip();
        let stored = self.store.write_if_possible(|db| {
            let (asker, reply) = (habits::asker(request), to_json(reply)?);
            let values = (question, &self.workspace, model, asker, estimated, counted, completion, elapsed_ms, reply);
            db.prepare_cached(sql)?.execute(values)?;
            self.hold(db, db.last_insert_rowid())
        });
        self.noting_failure(stored);
    }
}

impl Asking<'_> {
    /// Counts as asking it. A credential is in it by name, so that no digest of one is stored.
    pub fn question(&self, provider: &Provider, request: &ModelRequest, secrets: &Secrets) -> Question {
        let Connection { preset, url, model, max_tokens, extra_body, .. } = provider.connection();
        let connection = json!([preset, url, model, max_tokens, extra_body]);
        let asked = json!([self.answers.workspace, connection, self.repeat, secrets.masked(request).identity()]);
        let first: Question = Sha256::digest(asked.to_string()).into();
        let times = *self.times_asked.lock().entry(first).and_modify(|times| *times += 1).or_default();
        Sha256::new().chain_update(first).chain_update(times.to_le_bytes()).finalize().into()
    }

    /// The stored answer, without using it.
    pub fn peek(&self, question: &Question) -> Option<ModelReply> {
        self.answers.find(question).map(|stored| stored.reply)
    }

    /// The stored answer, or else that of `call`, which is stored unless it failed or `is_usable` rejects it.
    pub async fn ask(
        &self,
        provider: &Provider,
        request: &ModelRequest,
        secrets: &Secrets,
        call: impl Future<Output = Result<ModelReply, Fault>>,
        is_usable: impl FnOnce(&ModelReply) -> bool,
    ) -> Result<Reply, Fault> {
        let (answers, question) = (self.answers, self.question(provider, request, secrets));
        let turnstile = answers.under_way.lock().entry(question).or_default().clone();
        let _asking_alone = turnstile.lock().await;
        let reply = match answers.find(&question) {
            Some(stored) => Reply::Reused(self.reuse(stored, provider, request.purpose)),
            None => {
                let started = Instant::now();
                let reply = call.await?;
                // What went to the provider repeats the request, which each trace has.
                let masked = secrets.masked(&ModelReply { wire: None, ..reply.clone() });
                if masked.failure.is_none() && is_usable(&masked) {
                    let elapsed_ms = started.elapsed().as_secs_f64() * 1000.0;
                    answers.add(&question, &provider.connection().model, request, &masked, elapsed_ms);
                }
                Reply::Paid(reply)
            }
        };
        let mut under_way = answers.under_way.lock();
        let is_awaited = Arc::strong_count(&turnstile) > 2;
        if !is_awaited {
            under_way.remove(&question);
        }
        Ok(reply)
    }

    fn reuse(&self, mut stored: Stored, provider: &Provider, purpose: Purpose) -> ModelReply {
        let answers = self.answers;
        answers.noting_failure(answers.store.write_if_possible(|db| answers.hold(db, stored.id)));
        let mut reused = self.reused.lock();
        reused.answers += 1;
        if purpose != Purpose::Judge {
            reused.elapsed_ms += stored.elapsed_ms;
        }
        // Columns are compared at today's prices.
        if let Some(usage) = &mut stored.reply.usage {
            usage.cost = provider.connection().prices.map(|prices| prices.cost(usage));
        }
        stored.reply
    }

    pub fn reused(&self) -> Reused {
        *self.reused.lock()
    }
}
