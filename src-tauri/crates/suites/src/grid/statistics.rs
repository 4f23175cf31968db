//! Paired statistics. Each pair is one case, so that repeats of a case are not taken for more cases.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;
use ts_rs::TS;

pub const CONFIDENCE: f64 = 0.95;
/// Means of the same scores in another order may differ by this share.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "AbSpread")]
pub struct Spread {
    pub mean: f64,
    /// The sample's. Absent for a single value.
    pub deviation: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "AbPaired")]
pub struct Paired {
    pub pairs: u32,
    pub a: Spread,
    pub b: Spread,
    /// B less A.
    pub difference: Spread,
    /// Student's, for the mean difference. Absent for a single pair.
    pub interval: Option<(f64, f64)>,
    /// Of the two-sided paired t-test. Absent if the differences do not vary.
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

pub fn paired(pairs: &[(f64, f64)]) -> Option<Paired> {
    pairs.first()?;
    let differences = pairs.iter().map(|&(a, b)| difference(a, b));
    let (count, change) = (pairs.len() as f64, spread(differences.clone()));
    let test =
        StudentsT::new(0.0, 1.0, count - 1.0).ok().zip(change.deviation.map(|deviation| deviation / count.sqrt()));
    let margin = test.map(|(t, error)| t.inverse_cdf((1.0 + CONFIDENCE) / 2.0) * error);
    Some(Paired {
        pairs: pairs.len() as u32,
        a: spread(pairs.iter().map(|pair| pair.0)),
        b: spread(pairs.iter().map(|pair| pair.1)),
        difference: change,
        interval: margin.map(|margin| (change.mean - margin, change.mean + margin)),
        p_value: test.filter(|&(_, error)| error > 0.0).map(|(t, error)| 2.0 * t.sf((change.mean / error).abs())),
        higher: differences.clone().filter(|&change| change > 0.0).count() as u32,
        lower: differences.filter(|&change| change < 0.0).count() as u32,
    })
}
