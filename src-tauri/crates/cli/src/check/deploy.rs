//! `modectl check --deploy` for people: the problems by consequence, their remedies, and the verdict.

use super::Checked;
use super::machine::placed;
use crate::output::{inert, lang, say};
use mode_analysis::{Diagnostic, Kind, Verdict, group_by_consequence};
use mode_syntax::msg;
use std::io::{self, Write};

struct Problem<'c> {
    /// As `file:line:column`.
    place: String,
    found: &'c Diagnostic,
}

pub fn write(out: &mut impl Write, all: &[Checked], verdict: Option<&Verdict>) -> io::Result<()> {
    let problems = placed(all)
        .map(|(path, found, start, _)| Problem { place: format!("{path}:{}:{}", start.line, start.column), found });
    for group in group_by_consequence(problems, |problem| problem.found) {
        writeln!(out, "== {} ({}) ==\n", say(&group.consequence.label()), group.count())?;
        for kind in &group.kinds {
            write_kind(out, kind)?;
        }
    }
    for Checked { path, .. } in all.iter().filter(|checked| checked.was_fixed) {
        writeln!(out, "{}", say(&msg!("已修复 {path}。", "Fixed {path}.")))?;
    }
    verdict.map_or(Ok(()), |verdict| out.write_all(conclusion(verdict).as_bytes()))
}

/// Neighbours that say the same are told once, with all their places.
fn write_kind(out: &mut impl Write, kind: &Kind<Problem<'_>>) -> io::Result<()> {
    let is_same = |a: &Problem<'_>, b: &Problem<'_>| {
        a.found.message == b.found.message && a.found.request == b.found.request && a.found.severity == b.found.severity
    };
    let rule = kind.rule;
    for same in kind.problems.chunk_by(is_same) {
        let found = same[0].found;
        writeln!(out, "{}[{rule}]: {}", found.severity.name(), inert(say(&found.message)))?;
        for problem in same {
            writeln!(out, "  --> {}", problem.place)?;
        }
        if let Some(fix) = same.iter().find_map(|problem| problem.found.fixes.first()) {
            writeln!(out, "  = {} (--fix-all {rule})", inert(say(&fix.title)))?;
        }
        if let Some(request) = &found.request {
            let declare = lang().pick("然后在窗口的「上线检查」里确认", "Then declare it in the window's Deploy pane");
            writeln!(out, "  = {}\n      {}\n    {declare}", say(&request.instruction()), request.address())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The headline comes last, where a terminal leaves it in sight.
pub fn conclusion(verdict: &Verdict) -> String {
    let lines = [&verdict.key_notice].into_iter().chain(&verdict.assumptions).chain([&verdict.headline]);
    lines.map(|line| format!("{}\n", inert(say(line)))).collect()
}
