//! The open workspace and its open files: reading, editing, saving, drafts, and changes on disk.

pub(crate) mod commands;
mod desk;
mod document;
mod drafts;
pub(crate) mod edits;
mod front;
mod listing;
mod opening;
mod schema_loader;
mod settings_file;
mod views;
mod watcher;

pub(crate) use desk::Desk;
pub(crate) use opening::open_at_start;
pub(crate) use views::{ModeEntry, OpenedWorkspace};
