//! What the open files need from outside, and the ways to supply it.

pub(crate) mod commands;
