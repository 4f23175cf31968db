//! Where a text leaves a pattern. The lines that both have divide them into stretches, each with at most one gap.

use super::search::{self, Unit};
use super::{Capture, Comparison, Pattern, Spelt};
use mode_engine::Origin;
use mode_syntax::{Loc, Span};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::ops::Range;

pub struct Gap {
    /// The first character of the file that differs, or the nearest before it.
    pub loc: Option<Loc>,
    /// The text has more in front of all that the pattern has.
    pub is_preamble: bool,
    /// Whole lines, so that a credential in them is whole when it is masked.
    pub predicted: String,
    pub sent: String,
}

struct Stretch {
    units: Range<usize>,
    text: Range<usize>,
}

pub(super) fn compare(pattern: &Pattern, spelt: &Spelt, text: &[char]) -> Comparison {
    let mut comparison = Comparison::default();
    // Where each unit begins in the text, as far as that is known.
    let mut starts: Vec<Option<usize>> = vec![None; spelt.units.len() + 1];
    for stretch in stretches(&spelt.units, text) {
        let (units, within) = (&spelt.units[stretch.units.clone()], &text[stretch.text.clone()]);
        let reach = search::forwards(units, within);
        let (is_whole, first_misfit) = (reach.is_whole, stretch.units.start + reach.units());
        let head = if is_whole { reach } else { reach.without_last_runs(units) };
        for (unit, at) in head.starts.iter().enumerate() {
            starts[stretch.units.start + unit] = Some(stretch.text.start + at);
        }
        if is_whole {
            continue;
        }
        let tail = search::backwards(&units[head.units()..], &within[head.characters()..]);
        for (unit, at) in tail.starts.iter().enumerate() {
            starts[stretch.units.end - unit].get_or_insert(stretch.text.end - at);
        }
        let lacking = stretch.units.start + head.units()..stretch.units.end - tail.units();
        let instead = stretch.text.start + head.characters()..stretch.text.end - tail.characters();
        let line_start = text[..instead.start].iter().rposition(|&character| character == '\n').map_or(0, |at| at + 1);
        let before = String::from_iter(&text[line_start..instead.start]);
        let after = String::from_iter(text[instead.end..].iter().take_while(|&&character| character != '\n'));
        comparison.gaps.push(Gap {
            loc: place(pattern, spelt, first_misfit),
            is_preamble: lacking == (0..0),
            predicted: format!("{before}{}{after}", shown(pattern, spelt, lacking)),
            sent: format!("{before}{}{after}", String::from_iter(&text[instead])),
        });
    }
    for (part, units) in pattern.0.iter().zip(&spelt.parts) {
        if let (Some(opening), Some(start), Some(end)) = (&part.opening, starts[units.start], starts[units.end]) {
            let found = String::from_iter(text.get(start..end).unwrap_or_default());
            comparison.captures.push(Capture { lesson: opening.lesson.clone(), text: found, is_certain: false });
        }
    }
    comparison
}

fn stretches(units: &[Unit], text: &[char]) -> Vec<Stretch> {
    let written: Vec<Unit> = text.iter().map(|&character| Unit::Exactly(character)).collect();
    let (ours, theirs) = (fixed_lines(units), fixed_lines(&written));
    let [our_texts, their_texts] = [&ours, &theirs].map(|lines| Vec::from_iter(lines.iter().map(|line| &line.text)));
    let (mut stretches, mut unit, mut at) = (Vec::new(), 0, 0);
    for operation in capture_diff_slices(Algorithm::Patience, &our_texts, &their_texts) {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            for (our, their) in ours[old_index..][..len].iter().zip(&theirs[new_index..]) {
                stretches.push(Stretch { units: unit..our.place.start, text: at..their.place.start });
                (unit, at) = (our.place.end, their.place.end);
            }
        }
    }
    stretches.push(Stretch { units: unit..units.len(), text: at..text.len() });
    stretches
}

struct Line {
    place: Range<usize>,
    text: String,
}

/// Those that have nothing open in them, and are not blank.
fn fixed_lines(units: &[Unit]) -> Vec<Line> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in units.split(|&unit| unit == Unit::Exactly('\n')) {
        let exact = |unit: &Unit| if let Unit::Exactly(character) = unit { Some(*character) } else { None };
        let text = line.iter().map(exact).collect::<Option<String>>().filter(|text| !text.trim().is_empty());
        lines.extend(text.map(|text| Line { place: start..start + line.len(), text }));
        start += line.len() + 1;
    }
    lines
}

fn shown(pattern: &Pattern, spelt: &Spelt, wanted: Range<usize>) -> String {
    let mut text = String::new();
    for (part, units) in pattern.0.iter().zip(&spelt.parts) {
        let common = units.start.max(wanted.start)..units.end.min(wanted.end);
        if common == *units {
            text += &part.shown();
        } else if !common.is_empty() {
            text.extend(part.piece.text.chars().skip(common.start - units.start).take(common.len()));
        }
    }
    text
}

fn place(pattern: &Pattern, spelt: &Spelt, unit: usize) -> Option<Loc> {
    let mut parts = pattern.0.iter().zip(&spelt.parts).filter(|(_, units)| units.start <= unit).rev();
    parts.find_map(|(part, units)| match &part.piece.origin {
        Origin::Source { loc } | Origin::Prefix { loc } => {
            let text = &part.piece.text;
            let offset = text.char_indices().nth(unit - units.start).map_or(text.len(), |(offset, _)| offset);
            // An entity is longer in the file than its text.
            let offset = if loc.span.len() == text.len() { offset } else { 0 };
            Some(Loc { file: loc.file.clone(), span: Span::empty(loc.span.start as usize + offset) })
        }
        Origin::Placeholder { loc, .. } | Origin::Dropped { loc, .. } => loc.clone(),
        _ => None,
    })
}
