//! The library's estimate of a message's size, which decides what a history keeps.

/// Two Han, kana or Hangul characters, or four others, make a token, and each message costs one more.
pub fn estimate_tokens(text: &str) -> usize {
    let all = text.chars().count();
    let cjk = if all == text.len() { 0 } else { text.chars().filter(|&character| is_cjk(character)).count() };
    // Java counts UTF-16 units, so an emoji is two characters.
    let units = crate::edge::utf16_len(text);
    cjk / 2 + (units - cjk) / 4 + 1
}

fn is_cjk(character: char) -> bool {
    matches!(character, '\u{4E00}'..='\u{9FFF}' | '\u{3040}'..='\u{30FF}' | '\u{AC00}'..='\u{D7A3}')
}
