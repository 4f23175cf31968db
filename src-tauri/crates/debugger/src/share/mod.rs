//! Runs that travel: the run file, the HTML report, and chats imported from production.

mod import;
mod report;
mod run_file;

pub use import::import_messages;
pub use report::report;
pub use run_file::{Contents, RunFile, chat_before};
