//! Chats as production leaves them in `AI_CHAT_MSG`: read, played again on a file, and then verified or imported.

mod chat;
mod import;
mod mismatch;
mod pattern;
mod read;
mod rebuild;
mod replay;
mod verify;

pub use import::import_messages;
pub use mismatch::{FilePlace, Mismatch, MismatchKind, RequestPlace};
pub use read::MAX_IMPORTED_MESSAGES;
pub(crate) use read::workbook_text;
pub use replay::Known;
pub use verify::{LearntValue, Verification, verify, verify_file};
