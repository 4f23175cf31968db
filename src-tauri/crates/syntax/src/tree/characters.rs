//! What XML 1.0 allows in names, text and references.

use crate::Span;

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\t' | b'\r')
}

fn is_name_start(character: char) -> bool {
    matches!(character,
        'a'..='z' | 'A'..='Z' | '_' | ':' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}' | '\u{F8}'..='\u{2FF}'
        | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}' | '\u{200C}'..='\u{200D}' | '\u{2070}'..='\u{218F}'
        | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}'
        | '\u{10000}'..='\u{EFFFF}')
}

fn is_name_part(character: char) -> bool {
    is_name_start(character)
        || matches!(character, '-' | '.' | '0'..='9' | '\u{B7}' | '\u{300}'..='\u{36F}' | '\u{203F}'..='\u{2040}')
}

/// The XML name that `text` starts with, or nothing.
pub(super) fn leading_name(text: &str) -> &str {
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let rest = &text[letters..];
    if letters == 0 && !rest.starts_with(is_name_start) {
        return &text[..0];
    }
    &text[..letters + rest.find(|character| !is_name_part(character)).unwrap_or(rest.len())]
}

fn is_allowed(character: char) -> bool {
    !matches!(character, '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}')
}

pub(super) fn forbidden_characters(text: &str) -> impl Iterator<Item = Span> {
    const BLOCK: usize = 256;
    // Branch-free, so that it vectorises: nearly every block is clean.
    let has_control = |block: &[u8]| block.iter().fold(false, |found, &byte| found | ((byte < 0x20) & !is_space(byte)));
    let blocks = text.as_bytes().chunks(BLOCK).enumerate().filter(move |(_, block)| has_control(block));
    let controls = blocks
        .flat_map(|(index, block)| (0..block.len()).filter(|&at| block[at] < 0x20).map(move |at| index * BLOCK + at));
    controls.chain(memchr::memmem::find_iter(text.as_bytes(), b"\xEF\xBF")).filter_map(|at| {
        let character = text[at..].chars().next().filter(|&character| !is_allowed(character))?;
        Some(Span::new(at, at + character.len_utf8()))
    })
}

/// What an `&` begins. The numbers are lengths in the source.
pub(super) enum Reference {
    Character(char, usize),
    /// A name other than XML's five.
    Unknown(usize),
    /// A number that is no XML character.
    Forbidden(usize),
    Bare,
}

pub(super) fn read_reference(text: &str) -> Reference {
    let Some(body) = text.strip_prefix('&') else { return Reference::Bare };
    if let Some(number) = body.strip_prefix('#') {
        let (digits, radix) = number.strip_prefix('x').map_or((number, 10), |hex| (hex, 16));
        let count = digits.chars().take_while(|digit| digit.is_digit(radix)).count();
        if count == 0 || !digits[count..].starts_with(';') {
            return Reference::Bare;
        }
        let length = text.len() - digits.len() + count + 1;
        let character = u32::from_str_radix(&digits[..count], radix).ok().and_then(char::from_u32);
        return character
            .filter(|&c| is_allowed(c))
            .map_or(Reference::Forbidden(length), |c| Reference::Character(c, length));
    }
    let name = leading_name(body);
    let length = name.len() + 2;
    match name {
        _ if name.is_empty() || !body[name.len()..].starts_with(';') => Reference::Bare,
        "amp" => Reference::Character('&', length),
        "lt" => Reference::Character('<', length),
        "gt" => Reference::Character('>', length),
        "quot" => Reference::Character('"', length),
        "apos" => Reference::Character('\'', length),
        _ => Reference::Unknown(length),
    }
}
