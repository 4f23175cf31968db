//! `-- ewa_test` and `-- ewa_block_test`: comments that keep or drop the lines after them.

use super::{Lookup, Reading, Remark, Rewritten, Writer};
use crate::{Dialect, parse_condition};
use mode_syntax::{Difference, Msg, Span, msg};

/// A comment line that starts a branch, or ends one if it has no test.
pub(super) struct Branch {
    line: Span,
    is_block: bool,
    pub test: Option<Span>,
}

pub(super) fn find(sql: &str) -> Vec<Branch> {
    let branch = |line: &str| {
        let comment = line.trim_start().strip_prefix("--")?;
        let lower = comment.to_ascii_lowercase();
        let after = |tag: &str| lower.find(tag).map(|at| comment[at + tag.len()..].trim());
        let block_test = after("ewa_block_test");
        let test = block_test.or_else(|| after("ewa_test"))?;
        let test = (!test.is_empty()).then(|| Span::of(test, sql));
        Some(Branch { line: Span::of(line, sql), is_block: block_test.is_some(), test })
    };
    sql.split('\n').filter_map(branch).collect()
}

/// A block is decided first, so the plain tests inside a dropped one do not count.
pub(super) fn dropped_lines(sql: &str, branches: &[Branch], mut holds: impl FnMut(Span) -> bool) -> Vec<Span> {
    let (mut block_is_kept, mut branch_is_kept) = (true, true);
    let mut pending = branches.iter().peekable();
    let mut dropped = Vec::new();
    for line in sql.split('\n').map(|line| Span::of(line, sql)) {
        match pending.next_if(|branch| branch.line == line) {
            Some(branch) if branch.is_block => block_is_kept = branch.test.is_none_or(&mut holds),
            Some(branch) if block_is_kept => branch_is_kept = branch.test.is_none_or(&mut holds),
            _ if block_is_kept && branch_is_kept => {}
            _ => dropped.push(line),
        }
    }
    dropped
}

/// The text with spaces in place of some of its parts, so that every other part stays where it is.
pub(super) fn blanked(sql: &str, parts: &[Span]) -> String {
    let mut text = sql.to_owned();
    for part in parts {
        text.replace_range(part.range(), &" ".repeat(part.len()));
    }
    text
}

/// A test that cannot be evaluated is false, with a remark.
pub(super) fn holds(sql: &str, test: Span, reading: Reading, lookup: &mut Lookup, outcome: &mut Rewritten) -> bool {
    let mut writer =
        Writer::new(&sql[test.range()], test.start, Dialect::SqlServer, reading, lookup, Rewritten::default());
    let written = writer.write_all().map_err(|(_, fault)| (fault.message, None));
    let condition = writer.outcome;
    let verdict = written.and_then(|()| evaluate(&condition, reading));

    outcome.remarks.extend(condition.remarks);
    for mut used in condition.bound.into_iter().chain(condition.shaping) {
        used.span = Span::default();
        outcome.shaping.push(used);
    }
    verdict.unwrap_or_else(|(cause, difference)| {
        let message = msg!(
            "无法判断这个条件，它后面的行被略去",
            "The lines after this test were dropped, because it cannot be evaluated"
        );
        outcome.remarks.push(Remark { span: test, message: message.because(&cause), difference });
        false
    })
}

fn evaluate(test: &Rewritten, reading: Reading) -> Result<bool, (Msg, Option<Difference>)> {
    let condition = parse_condition(&test.text).map_err(|(_, message)| (message, None))?;
    if let Some((_, message)) = condition.hsqldb_refusal(&test.text).filter(|_| reading != Reading::Bound) {
        return Err((message, Some(Difference::CompleteDialect)));
    }
    let mut values: Vec<_> = test.bound.iter().map(|bound| bound.value.clone()).collect();
    values.resize(condition.parameters.len(), Default::default());
    let verdict = condition.judge(&test.text, &values).map_err(|fault| (fault.message, None))?;
    Ok(verdict.holds)
}
