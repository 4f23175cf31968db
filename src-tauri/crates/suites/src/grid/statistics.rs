//! Paired statistics. Each pair is one case, so that repeats of a case are not taken for more cases.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;
use ts_rs::TS;

/// The chance, in one metric, that any column at all is called different when none is.
const RISK: f64 = 0.05;
/// Means of the same scores in another order may differ by this share.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "GridSpread")]
pub struct Spread {
    pub mean: f64,
    /// The sample's. Absent for a single value.
    pub deviation: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GridPaired")]
pub struct Paired {
    pub pairs: u32,
    pub a: Spread,
    pub b: Spread,
    /// B less A.
    pub difference: Spread,
    /// Student's, for the mean difference, widened for the number of comparisons. Absent for a single pair.
    pub interval: Option<(f64, f64)>,
    /// Of the two-sided paired t-test, times the number of comparisons. Absent if the differences do not vary.
    pub p_value: Option<f64>,
    /// In how many pairs B is above A, and below it.
    pub higher: u32,
    pub lower: u32,
}

fn spread(values: impl Iterator<Item = f64> + Clone) -> Spread {
    Spread { mean: values.clone().mean(), deviation: Some(values.std_dev()).filter(|deviation| deviation.is_finite()) }
}

pub(super) fn difference(a: f64, b: f64) -> f64 {
    if (b - a).abs() <= ROUNDING * a.abs().max(b.abs()) { 0.0 } else { b - a }
}

/// Of each interval, when so many columns are compared with the first: Bonferroni's share of the risk.
pub fn confidence(comparisons: u32) -> f64 {
    1.0 - RISK / f64::from(comparisons.max(1))
}

/// Fewer cases than this all move the same way by chance too often, whatever the interval says: five, one time in 16.
pub fn fewest_changed(comparisons: u32) -> u32 {
    (2.0 / (1.0 - confidence(comparisons))).log2().ceil() as u32
}

/// One of so many `comparisons`.
pub fn paired(pairs: &[(f64, f64)], comparisons: u32) -> Option<Paired> {
    pairs.first()?;
    let differences = pairs.iter().map(|&(a, b)| difference(a, b));
    let (count, change) = (pairs.len() as f64, spread(differences.clone()));
    let test =
        StudentsT::new(0.0, 1.0, count - 1.0).ok().zip(change.deviation.map(|deviation| deviation / count.sqrt()));
    let margin = test.map(|(t, error)| t.inverse_cdf((1.0 + confidence(comparisons)) / 2.0) * error);
    let p_value = test.filter(|&(_, error)| error > 0.0).map(|(t, error)| 2.0 * t.sf((change.mean / error).abs()));
    Some(Paired {
        pairs: pairs.len() as u32,
        a: spread(pairs.iter().map(|pair| pair.0)),
        b: spread(pairs.iter().map(|pair| pair.1)),
        difference: change,
        interval: margin.map(|margin| (change.mean - margin, change.mean + margin)),
        p_value: p_value.map(|p| (p * f64::from(comparisons)).min(1.0)),
        higher: differences.clone().filter(|&change| change > 0.0).count() as u32,
        lower: differences.filter(|&change| change < 0.0).count() as u32,
    })
}
