//! Scenarios, golden sets and A/B comparisons.
