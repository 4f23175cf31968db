//! Tests of the tree, the typed view, placeholders and the edge conversions.

mod edge;
mod model;
mod properties;
mod recovery;

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
