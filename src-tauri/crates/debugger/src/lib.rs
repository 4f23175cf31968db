//! Stepping, forking, comparing and sharing runs.

pub mod compare;
pub mod highlight;
pub mod narrate;
pub mod share;
