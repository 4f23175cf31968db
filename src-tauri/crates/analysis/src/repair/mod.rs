//! Chooses the fixes for broken XML. One slip can show as several errors, far from where it was made, so each
//! conceivable repair is tried, and an error is offered those that mend it and leave the file in the best state.

mod direct;
mod guesses;
mod health;
mod near_miss;
mod wide;

pub(crate) use near_miss::near_misses;

use crate::{Edit, Fix, apply};
use health::Health;
use mode_syntax::{Document, ErrorKind, SourceFile, SyntaxError, msg};
use std::mem::discriminant;

/// The errors whose repairs are tried. Later ones have their turn once these are mended.
const MOST_SEARCHED: usize = 12;
/// Each trial parses the whole file, so a large file gets fewer of them.
const MOST_BYTES_TRIED: usize = 24 << 20;
const MOST_OFFERED: usize = 3;

struct Trial {
    fix: Fix,
    health: Health,
    /// The errors that the file has afterwards.
    left: Vec<SyntaxError>,
}

/// For each of the file's syntax errors, its fixes, the best first.
pub(crate) fn repairs(file: &SourceFile) -> Vec<Vec<Fix>> {
    let document = &file.document;
    let mut trials = Vec::<Trial>::new();
    let mut searched = Vec::new();
    let mut allowance = MOST_BYTES_TRIED / document.text().len().max(1);
    let before = std::cell::LazyCell::new(|| Health::of(file));
    for &error in document.errors().iter().filter(|&&error| !is_local(document, error)).take(MOST_SEARCHED) {
        let mut fixes = guesses::guesses(file, error);
        fixes.retain(|fix| trials.iter().all(|trial| trial.fix.edits != fix.edits));
        let Some(left) = allowance.checked_sub(fixes.len()) else { break };
        allowance = left;
        searched.push(error);
        trials.extend(fixes.into_iter().map(|fix| Trial::of(document, fix)));
    }
    trials.retain(|trial| trial.health.is_no_worse_than(&before));
    trials.sort_by_key(|trial| trial.health.rank());
    let offer = |&error: &SyntaxError| {
        let best = best_for(document, error, &trials);
        match best.is_empty() && !searched.contains(&error) {
            true => direct::untried_fix(document, error).into_iter().collect(),
            false => best,
        }
    };
    document.errors().iter().map(offer).collect()
}

/// A character that has to be escaped says nothing about the markup around it.
fn is_local(document: &Document, error: SyntaxError) -> bool {
    match error.kind {
        ErrorKind::BareLessThan => direct::is_in_text_or_value(document, error.span),
        ErrorKind::BareAmpersand | ErrorKind::UnknownEntity | ErrorKind::ForbiddenCharacter => true,
        ErrorKind::CDataInAttribute | ErrorKind::TooDeep | ErrorKind::TooManyErrors => true,
        _ => false,
    }
}

/// `trials` has the best first.
fn best_for(document: &Document, error: SyntaxError, trials: &[Trial]) -> Vec<Fix> {
    let mut mending = trials.iter().filter(|trial| trial.mends(error)).peekable();
    let best = mending.peek().map(|trial| trial.health.rank());
    let mut fixes = Vec::<Fix>::new();
    for trial in mending.take_while(|trial| Some(trial.health.rank()) == best) {
        let mut fix = placed(document, error, trial.fix.clone());
        fix.safe &= fixes.is_empty();
        if fixes.len() < MOST_OFFERED && fixes.iter().all(|known| known.title != fix.title) {
            fixes.push(fix);
        }
    }
    fixes
}

/// A fix on another line than its error says which.
fn placed(document: &Document, error: SyntaxError, mut fix: Fix) -> Fix {
    let line_of = |at: u32| memchr::memchr_iter(b'\n', &document.text().as_bytes()[..at as usize]).count() + 1;
    let line = line_of(fix.edits[0].span.start);
    if line != line_of(error.span.start) {
        let (zh, en) = (&fix.title.zh, &fix.title.en);
        fix.title = msg!("{zh}（第 {line} 行）", "{en}, on line {line}");
    }
    fix
}

impl Trial {
    fn of(document: &Document, fix: Fix) -> Self {
        let repaired = SourceFile::from_text("", apply(document.text(), &fix.edits));
        Self { fix, health: Health::of(&repaired), left: repaired.document.errors().to_vec() }
    }

    fn mends(&self, error: SyntaxError) -> bool {
        let start = error.span.start;
        let earlier = self.fix.edits.iter().filter(|edit| edit.span.end <= start);
        let growth = |edit: &Edit| edit.text.len() as i64 - edit.span.len() as i64;
        let moved = i64::from(start) + earlier.map(growth).sum::<i64>();
        let is_same = |left: &SyntaxError| {
            discriminant(&left.kind) == discriminant(&error.kind)
                && (i64::from(left.span.start) == moved || left.span.start == start)
        };
        !self.left.iter().any(is_same)
    }
}
