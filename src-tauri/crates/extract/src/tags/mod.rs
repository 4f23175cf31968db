//! Output tags, read as jsoup 1.17.2 reads them.

mod build;
mod entities;
mod markdown;
mod names;
mod pairing;
mod pitfalls;
mod select;
mod selector;
mod text;
mod tokens;
mod tree;

pub use markdown::reply_html;
pub use names::{SpecialTag, is_html_tag, special_tag};
pub use pairing::{Pitfall, PitfallKind, check_balance};
pub use selector::Selector;
pub use tree::{Element, TagTree};
