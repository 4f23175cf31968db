//! The expected figures are from SciPy 1.17: `ttest_rel(b, a)` with its `confidence_interval`, and `std(ddof=1)`.

use mode_suites::grid::statistics::{fewest_changed, paired};

#[track_caller]
fn agrees(a: impl IntoIterator<Item = f64>, b: impl IntoIterator<Item = f64>, expected: [f64; 9]) {
    let found = paired(&a.into_iter().zip(b).collect::<Vec<_>>(), 1).unwrap();
    let spreads = [found.a, found.b, found.difference].map(|spread| [spread.mean, spread.deviation.unwrap()]);
    let (low, high) = found.interval.unwrap();
    let figures = spreads.concat().into_iter().chain([low, high, found.p_value.unwrap()]);
    for (found, expected) in figures.zip(expected) {
        assert!((found - expected).abs() <= 1e-6 * expected.abs(), "{found} is not {expected}");
    }
}

#[test]
fn scores() {
    agrees(
        [4.0, 3.0, 5.0, 2.0, 4.0, 3.5, 4.0, 1.0, 5.0, 3.0, 2.5, 4.0],
        [5.0, 3.0, 5.0, 4.0, 4.5, 4.0, 3.0, 3.0, 5.0, 4.0, 4.0, 4.0],
        [3.41666667, 1.18385605, 4.04166667, 0.75252102, 0.625, 0.90766934, 0.048294413, 1.20170559, 0.036160702],
    );
}

#[test]
fn two_pairs() {
    let expected = [11.0, std::f64::consts::SQRT_2, 13.5, 3.5355339, 2.5, 2.1213203, -16.559307, 21.559307, 0.34404174];
    agrees([10.0, 12.0], [11.0, 16.0], expected);
}

#[test]
fn passes_and_failures() {
    agrees(
        (0..52).map(|case| f64::from(case < 40)),
        (0..52).map(|case| f64::from(case < 37 || (40..49).contains(&case))),
        [0.76923077, 0.42543563, 0.88461538, 0.32260254, 0.11538462, 0.47087096, -0.015706696, 0.24647593, 0.083204056],
    );
}

#[test]
fn a_thousand_pairs() {
    agrees(
        (0..1000).map(|case| f64::from(case * 37 % 101) / 7.0),
        (0..1000).map(|case| f64::from(case * 53 % 103) / 7.0),
        [7.14428571, 4.17059238, 7.27285714, 4.25546285, 0.12857143, 6.02465432, -0.2452866, 0.50242946, 0.4999222],
    );
}

#[test]
fn small_differences_of_large_values() {
    agrees(
        [0.1, 0.2, 0.3, 0.4, 0.9].map(|value| 1e9 + value),
        [1.1, 1.7, 2.3, 0.4, 3.9].map(|value| 1e9 + value),
        [1000000000.38, 0.31144821, 1000000001.88, 1.33116489, 1.5, 1.11803399, 0.11177745, 2.88822255, 0.039941968],
    );
}

#[test]
fn what_cannot_be_computed_is_absent() {
    assert_eq!(paired(&[], 1), None);
    let single = paired(&[(1.0, 3.0)], 1).unwrap();
    assert_eq!((single.difference.mean, single.a.deviation, single.interval, single.p_value), (2.0, None, None, None));
    let same = paired(&[(0.1 + 0.2, 0.3), (2.0, 2.0)], 1).unwrap();
    assert_eq!((same.interval, same.p_value, same.higher, same.lower), (Some((0.0, 0.0)), None, 0, 0));
}

/// SciPy: `confidence_interval(1 - 0.05 / comparisons)`, and `min(1, pvalue * comparisons)`.
#[test]
fn intervals_widen_with_the_number_of_columns() {
    let a = [4.0, 3.0, 5.0, 2.0, 4.0, 3.5, 4.0, 1.0, 5.0, 3.0, 2.5, 4.0];
    let scores: Vec<_> = a.into_iter().zip([5.0, 3.0, 5.0, 4.0, 4.5, 4.0, 3.0, 3.0, 5.0, 4.0, 4.0, 4.0]).collect();
    let passed = |case| (f64::from(case < 40), f64::from(case < 37 || (40..49).contains(&case)));
    let passes: Vec<_> = (0..52).map(passed).collect();
    for (pairs, comparisons, expected) in [
        (&scores, 2, [-0.054446215, 1.304446215, 0.072321403]),
        (&scores, 5, [-0.188788299, 1.438788299, 0.180803508]),
        (&scores, 9, [-0.275526563, 1.525526563, 0.325446315]),
        (&scores, 25, [-0.429558484, 1.679558484, 0.904017542]),
        (&passes, 25, [-0.097349243, 0.328118474, 1.0]),
    ] {
        let found = paired(pairs, comparisons).unwrap();
        let (low, high) = found.interval.unwrap();
        for (found, expected) in [low, high, found.p_value.unwrap()].into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-7, "{comparisons}: {found} is not {expected}");
        }
    }
}

/// SciPy: the least `n` for which `binomtest(n, n).pvalue <= 0.05 / comparisons`.
#[test]
fn more_columns_need_more_changed_cases() {
    let expected = [6, 7, 7, 8, 8, 8, 9, 9, 9, 9, 9, 9, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10];
    assert_eq!((1..=25).map(fewest_changed).collect::<Vec<_>>(), expected);
}
