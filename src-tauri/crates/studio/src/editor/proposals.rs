//! Changes to several files, which the user sees before any is made: those of a rename, a wording or a replacement.

use crate::files::Desk;
use crate::files::edits::TextEdit;
use mode_analysis::Edit;
use mode_editing::{Change, Names};
use mode_suites::grid::FileEdits;
use mode_syntax::edge::Offsets;
use mode_syntax::{Fault, Msg, Span, fault};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const MOST_REPLACEMENTS: usize = 10_000;
/// In characters.
const SHOWN_BEFORE: usize = 28;
const SHOWN_AFTER: usize = 80;

#[derive(Serialize, TS)]
pub struct ProposedChange {
    file: String,
    change: TextEdit,
    /// From 1.
    line: u32,
    /// What it replaces.
    old: String,
    /// What stands around that on its line.
    before: String,
    after: String,
    /// Why it is not ticked.
    doubt: Option<Msg>,
}

impl ProposedChange {
    fn new(file: &str, text: &str, offsets: &Offsets, edit: &Edit, doubt: Option<Msg>) -> Self {
        let (start, end) = (edit.span.start as usize, edit.span.end as usize);
        let near = text[..start].char_indices().rev().take(SHOWN_BEFORE).take_while(|&(_, it)| it != '\n');
        let shown_from = near.last().map_or(start, |(at, _)| at);
        let is_cut = !text[..shown_from].trim_end_matches([' ', '\t']).ends_with('\n') && shown_from > 0;
        Self {
            file: file.into(),
            change: TextEdit::new(offsets, edit.span, &edit.text),
            line: offsets.to_utf16_position(start).line + 1,
            old: text[start..end].into(),
            before: format!("{}{}", if is_cut { "…" } else { "" }, text[shown_from..start].trim_start()),
            after: text[end..].chars().take(SHOWN_AFTER).take_while(|&it| it != '\n').collect(),
            doubt,
        }
    }
}

pub fn of_rename(names: &Names, changes: &[Change]) -> Vec<ProposedChange> {
    let mut proposed = Vec::new();
    for changes in changes.chunk_by(|a, b| a.file == b.file) {
        let text = names.text(&changes[0].file).unwrap_or_default();
        let offsets = Offsets::new(text);
        let propose = |it: &Change| ProposedChange::new(&it.file, text, &offsets, &it.edit, it.doubt.clone());
        proposed.extend(changes.iter().map(propose));
    }
    proposed
}

pub fn of_wording(FileEdits { file, before, edits }: &FileEdits) -> Vec<ProposedChange> {
    let offsets = Offsets::new(before);
    let propose =
        |(span, text): &(Span, String)| ProposedChange::new(file, before, &offsets, &Edit::replace(*span, text), None);
    edits.iter().map(propose).collect()
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Replacement {
    search: String,
    /// After a regular expression, `$1` stands for a group.
    replace: String,
    case_sensitive: bool,
    whole_word: bool,
    regexp: bool,
}

impl Replacement {
    fn pattern(&self) -> Result<Regex, Fault> {
        let source = if self.regexp { self.search.clone() } else { regex::escape(&self.search) };
        // Chinese has no spaces, so only ASCII letters and digits make a word longer.
        let source =
            if self.whole_word { format!(r"(?-u:\b{{start-half}})(?:{source})(?-u:\b{{end-half}})") } else { source };
        RegexBuilder::new(&source).case_insensitive(!self.case_sensitive).multi_line(true).build().map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            fault!("bad-pattern", "正则表达式无效：{cause}", "The regular expression is not valid: {cause}")
        })
    }
}

/// In unsaved text too. A part of the matches would look like all of them, so too many are refused.
pub fn of_replacement(desk: &Desk, replacement: &Replacement) -> Result<Vec<ProposedChange>, Fault> {
    if replacement.search.is_empty() {
        return Ok(Vec::new());
    }
    let (pattern, mut proposed) = (replacement.pattern()?, Vec::new());
    // The library would read `$1st` as a group named `1st`.
    let groups = Regex::new(r"\$(\d+)").expect("a valid pattern");
    let template = groups.replace_all(&replacement.replace, "$${$1}");
    for file in desk.file_names() {
        let Some(text) = desk.text(&file).ok().filter(|text| pattern.is_match(text)) else { continue };
        let offsets = Offsets::new(&text);
        for found in pattern.captures_iter(&text) {
            if proposed.len() == MOST_REPLACEMENTS {
                return Err(fault!(
                    "too-many-matches",
                    "匹配超过 {MOST_REPLACEMENTS} 处，请缩小查找范围",
                    "There are over {MOST_REPLACEMENTS} matches. Search for something narrower"
                ));
            }
            let mut new = String::new();
            match replacement.regexp {
                true => found.expand(&template, &mut new),
                false => new += &replacement.replace,
            }
            let whole = found.get_match();
            let edit = Edit::replace(Span::new(whole.start(), whole.end()), new);
            proposed.push(ProposedChange::new(&file, &text, &offsets, &edit, None));
        }
    }
    Ok(proposed)
}
