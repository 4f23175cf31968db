//! One file for each rule, with its documentation, examples, check and fix.
//!
//! A new rule is added to its folder's `mod.rs`. Its examples are its tests, and docs/rules.md is written from them.

mod errors;
mod hints;
mod portability;
mod prelude;
mod queries;
mod remedies;
mod warnings;

pub(crate) static GROUPS: [&[&crate::Rule]; 4] = [errors::RULES, warnings::RULES, portability::RULES, hints::RULES];
