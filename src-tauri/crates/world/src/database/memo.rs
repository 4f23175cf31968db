//! Answers that several plays of one turn share, so that a slow query runs once.

use super::writes::Writes;
use mode_engine::{Output, SqlRequest};
use mode_sql::SqlValue;
use parking_lot::Mutex;
use std::sync::Arc;

/// Clones share it. It is for plays that follow each other at once on the same sample data, since it ignores the clock.
#[derive(Clone, Default)]
pub struct QueryMemo(Arc<Mutex<Vec<(Question, Output)>>>);

#[derive(PartialEq)]
pub(super) struct Question {
    text: String,
    values: Vec<SqlValue>,
    /// What the run had written before.
    pub writes: Arc<Writes>,
}

impl Question {
    pub fn new(request: &SqlRequest, writes: Arc<Writes>) -> Self {
        let values = request.bindings.iter().map(|binding| binding.value.clone()).collect();
        Self { text: request.text.clone(), values, writes }
    }
}

impl QueryMemo {
    pub(super) fn recall(&self, question: &Question) -> Option<Output> {
        self.0.lock().iter().find(|(asked, _)| asked == question).map(|(_, output)| output.clone())
    }

    /// For a query that has written nothing.
    pub(super) fn keep(&self, question: Question, output: &Output) {
        let is_lasting = match output {
            Output::Failed(fault) if fault.code == "sql-timeout" => true,
            Output::Failed(fault) if fault.code == "sql-stopped" => false,
            // The chat's own tables may differ from one play to the next.
            _ => !question.text.to_ascii_uppercase().contains("AI_CHAT"),
        };
        if is_lasting {
            self.0.lock().push((question, output.clone()));
        }
    }
}
