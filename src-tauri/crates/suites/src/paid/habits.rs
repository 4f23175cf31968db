//! What a workspace's paid answers say of the next ones: how a model counts tokens, and how much it writes.

use super::PaidAnswers;
use mode_engine::ModelRequest;
use mode_syntax::Fault;

/// Older answers may be to quite other prompts.
const LATEST_ANSWERS: u32 = 2000;

pub(crate) struct Habits(Vec<Habit>);

/// The sums over the answers of one model to one asker.
struct Habit {
    model: String,
    asker: String,
    answers: f64,
    estimated_prompt_tokens: f64,
    prompt_tokens: f64,
    completion_tokens: f64,
}

/// The step, check or judge that asks. Its answers are much alike in length.
pub(super) fn asker(request: &ModelRequest) -> String {
    format!("{:?} {}", request.purpose, request.name)
}

impl Habits {
    pub fn of(answers: &PaidAnswers<'_>) -> Result<Self, Fault> {
        let sql =
            "SELECT model, asker, count(*), total(estimated_tokens), total(prompt_tokens), total(completion_tokens)
            FROM (SELECT * FROM paid_answers WHERE workspace = ?1 AND prompt_tokens > 0 ORDER BY id DESC LIMIT ?2)
            GROUP BY model, asker";
        let read = |row: &rusqlite::Row<'_>| {
            Ok(Habit {
                model: row.get(0)?,
                asker: row.get(1)?,
                answers: row.get(2)?,
                estimated_prompt_tokens: row.get(3)?,
                prompt_tokens: row.get(4)?,
                completion_tokens: row.get(5)?,
            })
        };
        let values = (&answers.workspace, LATEST_ANSWERS);
        answers.store.read(|db| db.prepare(sql)?.query_map(values, read)?.collect()).map(Self)
    }

    /// How many tokens a model counts for each that the studio estimates.
    pub fn token_ratio(&self, model: &str) -> f64 {
        let own = self.0.iter().filter(|habit| habit.model == model);
        ratio(own, |habit| (habit.prompt_tokens, habit.estimated_prompt_tokens)).unwrap_or(1.0)
    }

    /// How many tokens the model has written for such a request, or else how many other models have.
    pub fn completion_tokens(&self, model: &str, request: &ModelRequest) -> Option<f64> {
        let asker = asker(request);
        let alike = || self.0.iter().filter(|habit| habit.asker == asker);
        let written = |habit: &Habit| (habit.completion_tokens, habit.answers);
        ratio(alike().filter(|habit| habit.model == model), written).or_else(|| ratio(alike(), written))
    }
}

fn ratio<'h>(habits: impl Iterator<Item = &'h Habit>, parts: impl Fn(&Habit) -> (f64, f64)) -> Option<f64> {
    let (above, below) = habits.map(parts).fold((0.0, 0.0), |sums, part| (sums.0 + part.0, sums.1 + part.1));
    (below > 0.0).then(|| above / below)
}
