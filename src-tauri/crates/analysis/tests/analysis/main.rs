//! Tests of the rules, their fixes, the formatter and the editing help.

mod completion;
mod deploy;
mod fixes;
mod format;
mod half_typed;
mod navigation;
mod reference;
mod repairs;
mod rules;
mod support;
mod verdicts;
