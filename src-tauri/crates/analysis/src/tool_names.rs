//! Finds the names of tools in a prompt's prose.

use crate::cues::{Cues, is_word_byte, leading_word};
use mode_syntax::same_name;

static TOOL: Cues = Cues::new("tool|工具|function|函数|接口");

/// What stands in for a name when a prompt shows the shape of a call.
const FILLERS: [&str; 10] =
    ["none", "name", "tool", "toolname", "tool_name", "api", "api_name", "string", "xxx", "null"];

/// The names that a tool check presents as tools: `name(arguments)`, `"tool": "name"`, and a list's `name:`.
pub(crate) fn listed_tools(text: &str) -> impl Iterator<Item = &str> {
    let signatures = memchr::memchr_iter(b'(', text.as_bytes()).filter_map(|at| signature_before(text, at));
    let calls = memchr::memmem::find_iter(text.as_bytes(), b"\"tool\"").filter_map(|at| {
        let value = text[at + 6..].trim_ascii_start().strip_prefix(':')?.trim_ascii_start().strip_prefix('"')?;
        let name = leading_word(value);
        value[name.len()..].starts_with('"').then_some(name)
    });
    let is_name = |name: &&str| {
        name.bytes().any(|byte| byte.is_ascii_lowercase()) && !FILLERS.iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    signatures.chain(calls).chain(items_under_heading(text)).filter(is_name)
}

/// The `- name: …` lines that follow a line such as "Available tools:". Those that are indented further are arguments.
fn items_under_heading(text: &str) -> impl Iterator<Item = &str> {
    let is_heading = |line: &str| {
        let words = line.trim_end().strip_suffix([':', '：']);
        words.is_some_and(|words| {
            ["tools", "Tools", "available", "工具", "工具列表", "工具如下"].iter().any(|it| words.ends_with(it))
        })
    };
    let mut indent = None;
    let lines =
        text.lines().skip_while(move |line| !is_heading(line)).skip(1).skip_while(|line| line.trim().is_empty());
    lines.take_while(move |line| !line.trim().is_empty() && !is_heading(line)).filter_map(move |line| {
        let own = line.len() - line.trim_start().len();
        let (before, rest) = line.split_at(line.find(char::is_alphabetic)?);
        let name = leading_word(rest);
        let is_item = own == *indent.get_or_insert(own) && !before.trim().is_empty() && is_bullet(before);
        let is_labelled = name.starts_with(char::is_lowercase) && rest[name.len()..].starts_with([':', '：']);
        (is_item && is_labelled).then_some(name)
    })
}

/// A line is looked at only this far, so that one endless line costs no more than many short ones.
const REACH: usize = 300;

fn line_before(text: &str, at: usize) -> &str {
    let near = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
    near.rsplit('\n').next().unwrap_or(near)
}

fn is_bullet(before: &str) -> bool {
    before.chars().all(|mark| mark.is_whitespace() || mark.is_ascii_digit() || "-*•·.、)）`".contains(mark))
}

fn signature_before(text: &str, parenthesis: usize) -> Option<&str> {
    let line = line_before(text, parenthesis);
    let (before, name) = line.split_at(line.len() - line.bytes().rev().take_while(|&byte| is_word_byte(byte)).count());
    if !name.starts_with(|first: char| first.is_ascii_lowercase()) {
        return None;
    }
    let near = &text[parenthesis + 1..text.floor_char_boundary(parenthesis + REACH)];
    let arguments = near.split_once(')')?.0;
    let first = leading_word(arguments);
    let are_arguments = !matches!(first, "s" | "es" | "optional" | "required")
        && (first.len() == arguments.len()
            || !first.is_empty() && arguments[first.len()..].starts_with([':', ',', '=', '?', '：']));
    let is_in_sentence = || {
        before.trim_end().ends_with([':', '：', ',', '，', '、', ';', '；'])
            && before.matches('(').count() == before.matches(')').count()
            && TOOL.occur_in(before)
    };
    // `x-ray(…)` is not a bullet and a name.
    let is_hyphenated = before.strip_suffix('-').is_some_and(|start| start.ends_with(char::is_alphanumeric));
    (are_arguments && !is_hyphenated && (is_bullet(before) || is_in_sentence())).then_some(name)
}

/// A tool's name, as a whole word in a text.
pub struct ToolMention<'t> {
    pub written: &'t str,
    /// It is written as a name is. Otherwise it may be a plain word, a part of an address, or some other value.
    pub is_sure: bool,
}

pub fn tool_mentions<'t>(text: &'t str, name: &str) -> impl Iterator<Item = ToolMention<'t>> {
    let is_plain_word = is_plain_word(name);
    occurrences(text, name).map(move |Occurrence { before, written, after }| {
        // Among Chinese words, an English one is seldom prose.
        let is_used = name.is_ascii() && before.trim_end().ends_with('用');
        let is_name = !is_plain_word || is_used || is_set_off(before, after);
        ToolMention { written, is_sure: is_name && !is_part_of_more(before, after) && !is_other_value(before) }
    })
}

/// The places where a prompt may name a tool. A name that is also a plain word counts only where it is set off.
pub(crate) fn mentions<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = &'t str> {
    let is_plain_word = is_plain_word(name);
    let named = occurrences(text, name).filter(move |found| !is_plain_word || is_set_off(found.before, found.after));
    named.map(|found| found.written)
}

fn is_plain_word(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_lowercase()) && !name.ends_with("api") || !name.is_ascii()
}

struct Occurrence<'t> {
    /// On its line.
    before: &'t str,
    written: &'t str,
    after: &'t str,
}

fn occurrences<'t>(text: &'t str, name: &str) -> impl Iterator<Item = Occurrence<'t>> {
    let first = name.bytes().next().unwrap_or_default();
    let starts = memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text.as_bytes());
    starts.filter_map(move |at| {
        let written = text.get(at..at + name.len()).filter(|found| same_name(found, name))?;
        let (before, after) = (line_before(text, at), &text[at + name.len()..]);
        let is_whole = !before.bytes().next_back().is_some_and(|byte| is_word_byte(byte) || byte == b'@')
            && leading_word(after).is_empty();
        is_whole.then_some(Occurrence { before, written, after })
    })
}

/// It is in an address, a file's name, a tag or a hyphenated word.
fn is_part_of_more(before: &str, after: &str) -> bool {
    let is_letter = |character: char| character.is_ascii_alphanumeric();
    let run = before.rsplit(|character: char| !character.is_ascii_graphic()).next().unwrap_or_default();
    run.contains("://")
        || before.ends_with(['/', '<', '='])
        || before.strip_suffix(['.', '-']).is_some_and(|rest| rest.ends_with(char::is_alphabetic))
        || after.strip_prefix(['.', '-', '/']).is_some_and(|rest| rest.starts_with(is_letter))
}

/// As in `"topic": "weather"`, where the key does not say that a tool is meant.
fn is_other_value(before: &str) -> bool {
    let quotes = ['"', '\'', '\\'];
    let key = before.strip_suffix(quotes).and_then(|rest| rest.trim_end_matches(quotes).trim_end().strip_suffix(':'));
    let key = key.map(str::trim_end).filter(|key| key.ends_with(quotes)).map(|key| key.trim_end_matches(quotes));
    let name = key.and_then(|key| key.rsplit(quotes).next()).map(str::to_lowercase);
    name.is_some_and(|name| name != "name" && !name.contains("api") && !TOOL.occur_in(&name))
}

fn is_set_off(before: &str, after: &str) -> bool {
    let is_key = after.get(1..).is_some_and(|rest| rest.trim_ascii_start().starts_with(':'));
    let is_quoted = before.ends_with(['"', '\'', '`', '“', '「']) && after.starts_with(['"', '\'', '`', '”', '」']);
    let is_called = ["call", "Call", "调用", "tool", "工具"].iter().any(|word| before.trim_end().ends_with(word));
    let is_labelled = ["tool", "工具", "接口"].iter().any(|word| after.trim_start().starts_with(word));
    let heads_item = is_bullet(before) && after.trim_start_matches(' ').starts_with([':', '：', '-', '—', '（']);
    after.starts_with('(') || is_quoted && !is_key || is_called || is_labelled || heads_item
}
