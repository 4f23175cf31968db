//! Reads a scenario file. A TOML tree is some thirty times the size of its text, so a long golden set is read in parts.

use super::{Scenario, VERSION, parse_toml};
use mode_syntax::{Fault, Span};
use serde::Deserialize;

const CASES_IN_A_PART: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    cases: Vec<Scenario>,
}

/// What holds for the whole file, and each case with its line.
pub(crate) fn read_toml(
    file: &str,
    text: &str,
) -> Result<(Scenario, impl Iterator<Item = (u32, Scenario)> + use<>), Fault> {
    let headers = (1..).zip(text.lines()).filter(|(_, line)| line.trim_start().starts_with("[[cases]]"));
    let (lines, starts): (Vec<u32>, Vec<_>) =
        headers.map(|(at, line)| (at, Span::of(line, text).range().start)).unzip();
    let mut top = match in_parts(text, &starts) {
        Some(top) => top,
        None => parse_toml(file, text, |top: &Scenario| top.version)?,
    };
    let cases = lines.into_iter().chain(std::iter::repeat(1)).zip(std::mem::take(&mut top.cases));
    Ok((top, cases))
}

/// A cut inside a string leaves it unclosed, and another table among the cases is no `Part`. Either way, as for any
/// mistake, the file is read whole instead.
fn in_parts(text: &str, starts: &[usize]) -> Option<Scenario> {
    let head = toml::from_str::<Scenario>(&text[..*starts.get(CASES_IN_A_PART).and(starts.first())?]).ok();
    let mut top = head.filter(|top| top.cases.is_empty() && top.version.is_none_or(|version| version <= VERSION))?;
    top.cases.reserve_exact(starts.len());
    let cuts: Vec<_> = starts.iter().copied().step_by(CASES_IN_A_PART).chain([text.len()]).collect();
    for cut in cuts.windows(2) {
        top.cases.extend(toml::from_str::<Part>(&text[cut[0]..cut[1]]).ok()?.cases);
    }
    Some(top)
}
