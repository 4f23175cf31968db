//! A name is one thing across a workspace. This crate finds where settings, stand-ins, scenarios, sheets and A/B files
//! mention what the mode files declare, and builds on that a workspace's problems, references and renaming.

mod declarations;
mod mention;
mod moving;
mod problems;
mod quoted;
mod rename;
mod scan;

pub use moving::edits_for_move;
pub use problems::{Checked, WorkspaceRule, problems};
pub use rename::{Change, Names};
pub use scan::ScanCache;
