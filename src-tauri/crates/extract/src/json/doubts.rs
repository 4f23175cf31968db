//! Where broken JSON can be read in more than one way. A reading is given only when the text rules out the others.

/// The LaTeX commands that begin like the escapes `\n`, `\r` and `\t`.
const COMMANDS: [&str; 24] = [
    "nabla",
    "ne",
    "neg",
    "neq",
    "ni",
    "not",
    "notin",
    "nu",
    "rangle",
    "rceil",
    "rfloor",
    "rho",
    "right",
    "rightarrow",
    "tan",
    "tanh",
    "tau",
    "text",
    "textbf",
    "tfrac",
    "theta",
    "tilde",
    "times",
    "triangle",
];

pub(super) enum Backslash {
    Escape,
    Itself,
    Either,
}

/// What a backslash means in a value whose writer did not always escape them, as in a formula or a Windows path.
pub(super) fn backslash_before(rest: &str) -> Backslash {
    let word = &rest[..rest.bytes().take_while(u8::is_ascii_lowercase).count()];
    match word.as_bytes() {
        // No model means a backspace or a form feed.
        [b'b' | b'f', ..] => Backslash::Itself,
        [b'n' | b'r' | b't', _, ..] if COMMANDS.contains(&word) => Backslash::Itself,
        [b'n' | b'r' | b't', _, ..] => Backslash::Either,
        _ => Backslash::Escape,
    }
}

/// The words of a quotation, if the quote before `rest` opens one and does not end its string.
pub(super) fn inner_quotation(rest: &str) -> Option<&str> {
    let (quoted, after) = rest.split_at(rest.find(['"', '\\', '\n', '{', '}', '[', ']', ':'])?);
    let after = after.strip_prefix('"')?.trim_start();
    let is_between_values = |c: char| c.is_whitespace() || matches!(c, ',' | '，' | '：' | '/');
    let is_words = !quoted.is_empty() && !quoted.starts_with(is_between_values) && !quoted.ends_with(is_between_values);
    // Then the second quote may as well end the string, and the first be a lone one, as in 5"寸.
    let next_value = after.strip_prefix([',', '，', '：']).map(str::trim_start);
    let may_end_string =
        after.starts_with(['}', ']', ':']) || next_value.is_some_and(|next| next.starts_with(['"', '{', '[']));
    (is_words && !may_end_string).then_some(quoted)
}

/// Whether the text around a value shows it to be a member or an item of something larger, which could not be read.
pub(super) fn is_part(before: &str, after: &str, follows_broken: bool) -> bool {
    let (before, next) = (before.trim_end(), after.trim_start());
    let is_led_in = before.ends_with(['[', ',', ':']);
    let sibling = next.strip_prefix(',').map(str::trim_start);
    let has_sibling = sibling.is_some_and(|sibling| sibling.starts_with('{') || starts_with_key(sibling));
    let is_enclosed = is_led_in && (next.starts_with([']', '}']) || (follows_broken && sibling.is_some()));
    let continues_list = follows_broken && before.strip_suffix(',').is_some_and(|it| it.trim_end().ends_with('}'));
    has_sibling || is_enclosed || continues_list || is_inside_string(after)
}

fn starts_with_key(text: &str) -> bool {
    let after_key = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// The rest of the line ends a string, and then a bracket that it never opened.
fn is_inside_string(after: &str) -> bool {
    let end = after.find(['{', '[', '}', ']', '\n']).unwrap_or(after.len());
    after[end..].starts_with(['}', ']']) && after[..end].contains('"')
}
