//! One turn of a chat, as a trace of events. It reaches the outside only through a `World`.

mod chat;
mod commentary;
mod effect;
mod event;
mod filing;
mod flow;
mod host;
mod java;
mod page;
mod received;
mod record;
mod rows;
pub mod secrets;
mod text;
mod turn;
mod values;
mod wording;
mod world;

pub use chat::{Chat, Owner, SavedParam, StoredMessage};
pub use effect::*;
pub use event::*;
pub use java::write_json;
pub use page::{judge_complete, render_snippet};
pub use received::{EXPORT_NOTICE, PROGRESS_DOT, PROGRESS_NOTICE, Received};
pub use record::*;
pub use rows::{cells_in_prompt, is_password_column, rows_to_csv, rows_to_json};
pub use text::{Origin, Piece, Traced};
pub use turn::{FinishedTurn, MAX_EVENTS, MAX_NESTING, MORE_FINDINGS, STOPPED, Turn};
pub use values::{Resolved, ValueSource, Values, argument_text};
pub use world::{Call, Control, Host, Sink, Unwatched, World};
