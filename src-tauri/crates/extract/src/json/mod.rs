//! JSON replies: finding the value, and holding it to a declared shape.

mod find;
mod lenient;

pub use find::{FoundJson, NoJson, find_json, find_json_where};
