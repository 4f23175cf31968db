//! What `modectl extract` prints for people. Results go to standard output, and remarks on them to standard error.

use crate::output::{BOLD, DIM, ERROR, GOOD, inert, print, print_notice, say};
use mode_extract::{CheckResult, CheckStatus, FlatTable, Structured, TagTree, plain_text};
use mode_syntax::edge::Offsets;
use mode_syntax::{Msg, Span, msg};
use unicode_width::UnicodeWidthStr;

const TREE_EXCERPT: usize = 60;
const CELL_EXCERPT: usize = 40;

fn excerpt(text: &str, length: usize) -> String {
    let text = inert(text).replace(['\n', '\t'], " ");
    text.char_indices().nth(length).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

fn place(offsets: &Offsets, span: Span) -> String {
    let at = offsets.to_char_position(span.start as usize);
    format!("{}:{}", at.line + 1, at.column + 1)
}

pub fn outline(tree: &TagTree) {
    let lines = tree.outline().map(|(depth, tag)| {
        let style = if tag.children().next().is_some() { DIM } else { Default::default() };
        let (indent, name, text) =
            ("  ".repeat(depth), inert(tag.name()), excerpt(&tag.excerpt(TREE_EXCERPT), TREE_EXCERPT));
        format!("{indent}{BOLD}{name}{BOLD:#} {style}{text}{style:#}\n")
    });
    match lines.collect::<String>() {
        text if text.is_empty() => print_notice(&msg!("回复里没有标签", "The reply has no tags")),
        text => print(text),
    }
}

pub fn pitfalls(tree: &TagTree) {
    let offsets = Offsets::new(tree.source());
    for pitfall in tree.pitfalls() {
        print_notice(&Msg::verbatim(place(&offsets, pitfall.span)).because(&pitfall.message));
    }
}

pub fn matches(selector: &str, texts: &[String]) {
    print(texts.iter().map(|text| format!("{}\n", inert(text))).collect::<String>());
    if texts.is_empty() {
        print_notice(&msg!("{selector} 没有匹配", "Nothing matches {selector}"));
    }
}

pub fn structured(found: &Structured) {
    print(inert(&format!("{:#}\n", found.value)));
    for note in &found.notes {
        print_notice(&if note.path.is_empty() {
            note.message.clone()
        } else {
            Msg::verbatim(&note.path).because(&note.message)
        });
    }
}

pub fn tables(tables: &[FlatTable]) {
    for (index, table) in tables.iter().enumerate() {
        let parent = table.parent.map(|parent| format!("{} #", tables[parent].name));
        let header = parent.into_iter().chain(table.columns.iter().map(|(name, _)| name.clone()));
        let rows = table.rows.iter().map(|row| {
            let cells = row.cells.iter().map(|cell| excerpt(&plain_text(&cell.value), CELL_EXCERPT));
            row.parent.map(|parent| (parent + 1).to_string()).into_iter().chain(cells).collect()
        });
        let lines: Vec<Vec<String>> = std::iter::once(header.collect()).chain(rows).collect();
        let widest = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
        let widths: Vec<_> = (0..lines[0].len()).map(widest).collect();
        let mut text =
            format!("{}{BOLD}{}{BOLD:#} ({})\n", if index > 0 { "\n" } else { "" }, table.name, table.rows.len());
        for (number, line) in lines.iter().enumerate() {
            let padded =
                line.iter().zip(&widths).map(|(cell, width)| format!("{cell}{}  ", " ".repeat(width - cell.width())));
            let style = if number == 0 { DIM } else { Default::default() };
            text += &format!("{style}{}{style:#}\n", padded.collect::<String>().trim_end());
        }
        print(text);
    }
}

pub fn checks(reply: &str, results: &[CheckResult]) {
    let offsets = Offsets::new(reply);
    for result in results {
        let (style, sign) = match result.status {
            CheckStatus::Passed => (GOOD, '✓'),
            CheckStatus::Skipped => (DIM, '-'),
            CheckStatus::Failed => (ERROR, '✗'),
        };
        print(format_args!("{style}{sign}{style:#} {}\n", inert(say(&result.title))));
        for mark in result.marks.iter().filter(|mark| mark.status != CheckStatus::Passed) {
            let at = if mark.status == CheckStatus::Failed { place(&offsets, mark.span) + ": " } else { String::new() };
            print(format_args!("    {at}{}\n", inert(say(&mark.message))));
        }
    }
}
