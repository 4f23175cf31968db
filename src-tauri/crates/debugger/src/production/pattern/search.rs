//! Lays a pattern's units over a text, and says how far they fit.

use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Exactly(char),
    Digit,
    HexDigit,
    /// As few characters as will do.
    Run {
        most: usize,
        spans_lines: bool,
    },
}

impl Unit {
    pub fn is_run(self) -> bool {
        matches!(self, Self::Run { .. })
    }

    fn takes(self, character: char) -> bool {
        match self {
            Self::Exactly(own) => own == character,
            Self::Digit => character.is_ascii_digit(),
            Self::HexDigit => character.is_ascii_hexdigit(),
            Self::Run { spans_lines, .. } => spans_lines || character != '\n',
        }
    }
}

/// The furthest that the units got.
pub struct Reach {
    /// Where each unit that fitted begins, and last, where the first that did not would begin.
    pub starts: Vec<usize>,
    pub is_whole: bool,
}

impl Reach {
    pub fn units(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn characters(&self) -> usize {
        self.starts[self.units()]
    }

    /// A run that nothing follows has no known end.
    pub fn without_last_runs(mut self, units: &[Unit]) -> Self {
        while units[..self.units()].last().is_some_and(|unit| unit.is_run()) {
            self.starts.pop();
        }
        self
    }
}

pub fn forwards(units: &[Unit], text: &[char]) -> Reach {
    let mut search = Search { units, text, starts: vec![0; units.len() + 1], best: vec![0], tried: HashSet::new() };
    let is_whole = search.fits_from(0, 0);
    Reach { starts: if is_whole { search.starts } else { search.best }, is_whole }
}

/// The same from the end. Its units and characters count from there too.
pub fn backwards(units: &[Unit], text: &[char]) -> Reach {
    let units: Vec<Unit> = units.iter().rev().copied().collect();
    let reach = forwards(&units, &text.iter().rev().copied().collect::<Vec<_>>());
    if reach.is_whole { reach } else { reach.without_last_runs(&units) }
}

struct Search<'s> {
    units: &'s [Unit],
    text: &'s [char],
    starts: Vec<usize>,
    best: Vec<usize>,
    /// Each run with the ends that have failed, which keeps the search linear.
    tried: HashSet<(usize, usize)>,
}

impl Search<'_> {
    fn fits_from(&mut self, mut unit: usize, mut at: usize) -> bool {
        loop {
            self.starts[unit] = at;
            match self.units.get(unit) {
                None if at == self.text.len() => return true,
                Some(&Unit::Run { most, .. }) => return self.run_fits(unit, at, most),
                Some(single) if self.text.get(at).is_some_and(|&character| single.takes(character)) => {
                    (unit, at) = (unit + 1, at + 1);
                }
                _ => break,
            }
        }
        if unit >= self.best.len() {
            self.best = self.starts[..=unit].to_vec();
        }
        false
    }

    fn run_fits(&mut self, unit: usize, start: usize, most: usize) -> bool {
        for end in start..=start.saturating_add(most) {
            // An unbounded run that has ended here before went on to try every later end.
            if !self.tried.insert((unit, end)) && most == usize::MAX {
                break;
            }
            if self.fits_from(unit + 1, end) {
                return true;
            }
            if !self.text.get(end).is_some_and(|&character| self.units[unit].takes(character)) {
                break;
            }
        }
        false
    }
}
