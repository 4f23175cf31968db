//! Reads a query without any values, for a check: each way in which its branches can fall gives a plain text to parse.

use super::branches::{self, Branch};
use super::calls::identifier_at;
use super::placeholders::is_row_limit;
use crate::parameters::parameter;
use crate::scanner::{Piece, Scanner};
use crate::{Dialect, QueryShape};
use mode_syntax::{Msg, Span};

/// With more tests than this, not every combination is tried.
const MOST_COMBINED: usize = 6;
/// With more than this, they are not tried one by one either.
const MOST_TRIED: usize = 64;

type Inspected = Result<QueryShape, (Span, Msg)>;

/// A branch is wrong only if no combination that keeps it parses.
pub(crate) fn inspect_sketches(sql: &str, dialect: Dialect, inspect: impl Fn(&str) -> Inspected) -> Inspected {
    let branches = branches::find(sql);
    let tests: Vec<Span> = branches.iter().filter_map(|branch| branch.test).collect();
    let attempt = |kept: &[Span]| inspect_one(sql, dialect, &branches, kept, &inspect);
    let whole = attempt(&tests);
    if whole.is_ok() || tests.is_empty() {
        return whole;
    }

    let unknown = QueryShape { columns: None, limited: true, filtered: true };
    let mut shape = None;
    let mut unproven = tests.clone();
    for kept in combinations(&tests) {
        if kept.iter().any(|test| unproven.contains(test))
            && let Ok(parsed) = attempt(&kept)
        {
            shape.get_or_insert(QueryShape { columns: None, ..parsed });
            unproven.retain(|test| !kept.contains(test));
        }
    }
    match unproven.first() {
        Some(&test) if tests.len() <= MOST_COMBINED => attempt(&[test]),
        _ => Ok(shape.unwrap_or(unknown)),
    }
}

fn combinations(tests: &[Span]) -> Vec<Vec<Span>> {
    if tests.len() > MOST_COMBINED {
        return tests.iter().take(MOST_TRIED).map(|&test| vec![test]).collect();
    }
    let chosen = |mask: usize| (0..tests.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| tests[bit]).collect();
    (1..1 << tests.len()).map(chosen).collect()
}

/// Every replacement is as long as what it replaces, so an error's span fits the query as written.
fn inspect_one(
    sql: &str,
    dialect: Dialect,
    branches: &[Branch],
    kept: &[Span],
    inspect: impl Fn(&str) -> Inspected,
) -> Inspected {
    let dropped = branches::dropped_lines(sql, branches, |test| kept.binary_search(&test).is_ok());
    let text = branches::blanked(sql, &dropped);
    let pieces: Vec<_> = Scanner::new(&text, dialect).collect();
    let mut sketch = text.clone();
    let mut has_identifier = false;
    for (index, &(piece, written)) in pieces.iter().enumerate() {
        let span = Span::of(written, &text);
        if identifier_at(&pieces, index, &text).is_some() {
            sketch.replace_range(span.range(), "_");
            has_identifier = true;
        } else if piece == Piece::Placeholder && is_row_limit(&pieces, index, &parameter(written, span)) {
            sketch.replace_range(span.range(), &format!("1{}", " ".repeat(span.len() - 1)));
        }
    }
    // If that does not parse, the `~` may be SQL's own operator.
    let shape =
        inspect(&sketch).or_else(|error| if has_identifier { inspect(&text).or(Err(error)) } else { Err(error) })?;
    Ok(QueryShape { columns: shape.columns.filter(|_| !has_identifier), ..shape })
}
