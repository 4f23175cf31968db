//! One metric of a column against the first: its statistics, its plot, and what it shows.

use super::sides::letter;
use super::statistics::{Paired, difference, fewest_changed, paired};
use crate::batch::Batch;
use crate::outcome::{Attempt, excerpt};
use mode_syntax::{Msg, msg};
use serde::Serialize;
use ts_rs::TS;

/// On each side of the middle one.
const BINS: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GridVerdict")]
pub enum Verdict {
    /// B is, beyond noise.
    Better,
    Worse,
    /// Beyond noise, in a metric that has no better direction.
    Differs,
    WithinNoise,
    Identical,
    /// No case has a value on both sides.
    Missing,
}

/// The cases' differences as a histogram. Every position is from -1 to 1, with no difference at 0.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "GridPlot")]
pub struct Plot {
    /// The difference at position 1.
    pub reach: String,
    /// Position, height from 0 to 1, and the number of cases.
    pub bars: Vec<(f64, f64, u32)>,
    pub mean: f64,
    pub interval: Option<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GridMetric")]
pub struct Metric {
    /// The column that is compared with the first. Below, it is B, and the first is A.
    pub side: u32,
    pub id: String,
    pub title: Msg,
    /// Whether more is better. Absent if neither is.
    pub more_is_better: Option<bool>,
    /// It comes from a scripted judge, not a model.
    pub scripted: bool,
    /// The cases left out, for want of a value on one side or both.
    pub missing: u32,
    pub statistics: Option<Paired>,
    pub verdict: Verdict,
    pub conclusion: Msg,
    /// A, B, their difference, and its interval, as they are shown.
    pub figures: [String; 4],
    pub plot: Option<Plot>,
    /// The cases that changed, the largest gain for B first and the largest loss last.
    pub changes: Vec<ChangedCase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "GridChange")]
pub struct ChangedCase {
    pub order: u32,
    pub case: String,
    pub message: String,
    pub a: String,
    pub b: String,
    /// B is better here; or higher, in a metric that has no better direction.
    pub gained: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Share,
    Decimals(usize),
}

impl Unit {
    fn show(self, value: f64) -> String {
        match self {
            Self::Share => format!("{:.1}%", value * 100.0),
            Self::Decimals(places) => format!("{value:.places$}"),
        }
    }

    fn signed(self, value: f64) -> String {
        format!("{}{}", if value > 0.0 { "+" } else { "" }, self.show(value))
    }
}

pub(super) struct Measure<'m> {
    pub side: u32,
    pub id: &'m str,
    pub title: Msg,
    pub unit: Unit,
    pub more_is_better: Option<bool>,
    pub read: &'m dyn Fn(&Attempt) -> Option<f64>,
}

impl Measure<'_> {
    pub fn over(self, batch: &Batch) -> Metric {
        let mean = |attempts: &[Attempt], side| {
            let values: Vec<_> = attempts.iter().filter(|attempt| attempt.side == side).filter_map(self.read).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let both = batch
            .started_cases()
            .filter_map(|case| Some((&case.attempts[0], (mean(case.attempts, 0)?, mean(case.attempts, self.side)?))));
        let (cases, pairs): (Vec<_>, Vec<_>) = both.unzip();
        let comparisons = batch.info.sides.len() as u32 - 1;
        let statistics = paired(&pairs, comparisons);
        let sign = if self.more_is_better == Some(false) { -1.0 } else { 1.0 };
        let gains = cases.iter().zip(&pairs).map(|(case, &(a, b))| (sign * difference(a, b), case, a, b));
        let mut gains: Vec<_> = gains.filter(|&(gain, ..)| gain != 0.0).collect();
        gains.sort_by(|x, y| y.0.total_cmp(&x.0));
        let changes = gains.into_iter().map(|(gain, attempt, a, b)| ChangedCase {
            order: attempt.order,
            case: attempt.case.clone(),
            message: excerpt(&attempt.message, 80),
            a: self.unit.show(a),
            b: self.unit.show(b),
            gained: gain > 0.0,
        });
        let (verdict, conclusion) = self.verdict(statistics, comparisons);
        Metric {
            side: self.side,
            id: self.id.into(),
            more_is_better: self.more_is_better,
            scripted: false,
            missing: batch.info.cases - pairs.len() as u32,
            figures: statistics.map_or_else(|| ["–"; 4].map(String::from), |statistics| self.figures(statistics)),
            plot: statistics.map(|statistics| self.plot(&pairs, statistics)),
            changes: changes.collect(),
            title: self.title,
            statistics,
            verdict,
            conclusion,
        }
    }

    fn verdict(&self, statistics: Option<Paired>, comparisons: u32) -> (Verdict, Msg) {
        let Some(Paired { difference, interval, higher, lower, .. }) = statistics else {
            return (Verdict::Missing, msg!("没有数据", "No data"));
        };
        let (is_higher, own) = (difference.mean > 0.0, letter(self.side as usize));
        match self.more_is_better {
            _ if higher + lower == 0 => (Verdict::Identical, msg!("每个用例都相同", "Same in every case")),
            _ if interval.is_some_and(|(low, high)| low <= 0.0 && 0.0 <= high) => {
                (Verdict::WithinNoise, msg!("在噪声范围内", "Within noise"))
            }
            _ if higher + lower < fewest_changed(comparisons) => {
                (Verdict::WithinNoise, msg!("在噪声范围内：有变化的用例太少", "Within noise: too few cases changed"))
            }
            Some(more) if more == is_higher => (Verdict::Better, msg!("{own} 更好", "{own} is better")),
            Some(_) => (Verdict::Worse, msg!("{own} 更差", "{own} is worse")),
            None if is_higher => (Verdict::Differs, msg!("{own} 更高", "{own} is higher")),
            None => (Verdict::Differs, msg!("{own} 更低", "{own} is lower")),
        }
    }

    fn figures(&self, Paired { a, b, difference, interval, .. }: Paired) -> [String; 4] {
        let unit = self.unit;
        let [a, b] = [a, b].map(|side| match side.deviation {
            Some(deviation) => format!("{} ± {}", unit.show(side.mean), unit.show(deviation)),
            None => unit.show(side.mean),
        });
        let interval =
            interval.map_or("–".into(), |(low, high)| format!("[{}, {}]", unit.signed(low), unit.signed(high)));
        [a, b, unit.signed(difference.mean), interval]
    }

    fn plot(&self, pairs: &[(f64, f64)], statistics: Paired) -> Plot {
        let differences = || pairs.iter().map(|&(a, b)| difference(a, b));
        let ends = statistics.interval.into_iter().flat_map(<[f64; 2]>::from);
        let reach = differences().chain(ends).map(f64::abs).fold(0.0, f64::max);
        let place = |difference: f64| if reach > 0.0 { difference / reach } else { 0.0 };
        // The middle bar holds only the cases that did not change.
        let bin = |at: f64| ((at.abs() * f64::from(BINS)).round().max(f64::from(at != 0.0)).copysign(at)) as i32;
        let count = |wanted| differences().filter(|&difference| bin(place(difference)) == wanted).count() as u32;
        let counts: Vec<_> = (-BINS..=BINS).map(|bin| (bin, count(bin))).filter(|&(_, count)| count > 0).collect();
        let tallest = counts.iter().map(|&(_, count)| count).max().unwrap_or(1);
        let bar = |(bin, count)| (f64::from(bin) / f64::from(BINS), f64::from(count) / f64::from(tallest), count);
        Plot {
            reach: self.unit.show(reach),
            bars: counts.into_iter().map(bar).collect(),
            mean: place(statistics.difference.mean),
            interval: statistics.interval.map(|(low, high)| (place(low), place(high))),
        }
    }
}
