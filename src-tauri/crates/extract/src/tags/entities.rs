//! Character references, as jsoup 1.17.2 reads them: a whole name or nothing, where browsers also accept a prefix.

use html5ever::data::{C1_REPLACEMENTS, NAMED_ENTITIES};

/// The one or two characters that the reference at the start of `text` stands for, and its length.
pub(crate) fn reference(text: &str, in_attribute: bool) -> Option<(impl Iterator<Item = char>, usize)> {
    let bytes = text.as_bytes();
    let run = |from: usize, wanted: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|b| wanted(b)).count();
    let with_semicolon = |end: usize| end + usize::from(bytes.get(end) == Some(&b';'));
    let (first, second, end) = if bytes.get(1) == Some(&b'#') {
        let hex = matches!(bytes.get(2), Some(b'x' | b'X'));
        let (start, radix) = if hex { (3, 16) } else { (2, 10) };
        let end = run(start, if hex { u8::is_ascii_hexdigit } else { u8::is_ascii_digit });
        if end == start {
            return None;
        }
        let code = u32::from_str_radix(&text[start..end], radix).unwrap_or(u32::MAX);
        let windows = code.checked_sub(0x80).and_then(|index| *C1_REPLACEMENTS.get(index as usize)?);
        (windows.or(char::from_u32(code)).unwrap_or(char::REPLACEMENT_CHARACTER), 0, with_semicolon(end))
    } else {
        let letters = text[1..].find(|c: char| !c.is_alphabetic()).map_or(text.len(), |at| at + 1);
        let end = run(letters, u8::is_ascii_digit);
        if in_attribute && bytes.get(end).is_some_and(|b| b.is_ascii_alphabetic() || matches!(b, b'=' | b'-' | b'_')) {
            return None;
        }
        let end = with_semicolon(end);
        // The table also lists every prefix of a name, as zero.
        let &(first, second) = NAMED_ENTITIES.get(&text[1..end]).filter(|found| found.0 != 0)?;
        (char::from_u32(first)?, second, end)
    };
    Some((std::iter::once(first).chain(char::from_u32(second).filter(|&c| c != '\0')), end))
}

pub(crate) fn decode_into(out: &mut String, mut text: &str, in_attribute: bool) {
    while let Some(at) = text.find('&') {
        out.push_str(&text[..at]);
        let length = match reference(&text[at..], in_attribute) {
            Some((characters, length)) => {
                out.extend(characters);
                length
            }
            None => {
                out.push('&');
                1
            }
        };
        text = &text[at + length..];
    }
    out.push_str(text);
}
