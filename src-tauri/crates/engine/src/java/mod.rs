//! What Java and its libraries do to text, where that shows in a request. Nothing here knows of profiles or turns.

mod hash_map;
pub(crate) mod jdbc;
mod json_reader;
mod json_writer;
mod numbers;

pub(crate) use json_reader::read_json;
pub(crate) use json_writer::write_indented_json;
pub use json_writer::write_json;
pub(crate) use numbers::big_decimal;

/// A header's value as the HTTP client sends it: Latin-1, with `?` for any other character.
pub(crate) fn header_value(value: &str) -> String {
    value.chars().map(|character| if character > '\u{ff}' { '?' } else { character }).collect()
}

/// The first character that `java.net.URI` refuses.
pub(crate) fn illegal_in_uri(text: &str) -> Option<char> {
    text.chars().find(|&character| character.is_whitespace() || "\"<>{}|\\^`".contains(character))
}
