//! The tables or columns that could be written at the cursor. The query is half typed, so it is scanned, not parsed.

use crate::check::is_reserved;
use crate::scanner::{Piece, Scanner};
use crate::{Column, Dialect, Schema, Table};
use mode_syntax::{Span, same_name};

/// A table's name follows each of these.
const BEFORE_TABLE: [&str; 5] = ["from", "join", "update", "into", "table"];
/// These end a list of tables, or stand where a table's alias could.
const CLAUSES: [&str; 24] = [
    "select",
    "where",
    "on",
    "set",
    "group",
    "order",
    "having",
    "limit",
    "offset",
    "union",
    "except",
    "intersect",
    "values",
    "inner",
    "left",
    "right",
    "full",
    "cross",
    "outer",
    "join",
    "with",
    "using",
    "for",
    "option",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion<'s> {
    pub table: &'s Table,
    /// `None` if the table itself is suggested.
    pub column: Option<&'s Column>,
    /// The name, quoted if the dialect needs that.
    pub text: String,
}

/// A table that the query names.
struct Mention<'a> {
    table: &'a str,
    alias: Option<&'a str>,
    offset: usize,
}

/// What could replace the name at `offset`, and that name's span.
pub fn suggest<'s>(
    sql: &str,
    offset: usize,
    dialect: Dialect,
    schema: &'s Schema,
) -> Option<(Span, Vec<Suggestion<'s>>)> {
    let pieces: Vec<_> = Scanner::new(sql, dialect).collect();
    let span_of = |index: usize| Span::of(pieces[index].1, sql);
    let started = pieces.partition_point(|(_, text)| (Span::of(text, sql).start as usize) < offset);
    let last = started.checked_sub(1)?;
    let (kind, text) = pieces[last];
    let (span, before) = match sql.get(span_of(last).end as usize..offset) {
        None | Some("") if kind == Piece::Word && !text.starts_with(|c: char| c.is_ascii_digit()) => {
            (span_of(last), &pieces[..last])
        }
        Some(gap) if gap.trim().is_empty() && (!gap.is_empty() || matches!(text, "." | "," | "(" | "=")) => {
            (Span::empty(offset), &pieces[..started])
        }
        _ => return None,
    };
    let before: Vec<&str> = before.iter().map(|(_, text)| *text).collect();
    let (qualifier, before) = match &before[..] {
        [rest @ .., qualifier, "."] => (Some(unquoted(qualifier)), rest),
        all => (None, all),
    };
    let written = |name: &str| {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && !is_reserved(name, dialect);
        if is_plain { name.to_owned() } else { dialect.quoted(name) }
    };
    if expects_table(before) {
        let tables = schema.tables.iter().map(|table| Suggestion { table, column: None, text: written(&table.name) });
        return Some((span, tables.collect()));
    }
    // A list that opened by itself after a comma or a keyword would take the Enter that ends the line.
    let typed = &sql[span.range()];
    let follows_operand = before.last().is_some_and(|last| is_one_of(last, &["as"]) || ends_operand(last, dialect));
    if qualifier.is_none() && (follows_operand || typed.is_empty() || is_reserved(typed, dialect)) {
        return None;
    }
    let mut mentions = mentions(sql, &pieces);
    mentions.sort_by_key(|mention| mention.offset.abs_diff(offset));
    if let Some(qualifier) = qualifier {
        mentions.retain(|mention| same_name(mention.alias.unwrap_or(mention.table), qualifier));
        mentions.truncate(1);
    }
    let mut found: Vec<Suggestion> = Vec::new();
    for table in mentions.iter().filter_map(|mention| schema.table(mention.table)) {
        for column in &table.columns {
            let text = written(&column.name);
            if !found.iter().any(|known| same_name(&known.text, &text)) {
                found.push(Suggestion { table, column: Some(column), text });
            }
        }
    }
    Some((span, found))
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn unquoted(name: &str) -> &str {
    name.trim_matches(['[', ']', '`', '"'])
}

fn ends_operand(text: &str, dialect: Dialect) -> bool {
    let is_operand = text.starts_with(|c: char| c.is_alphabetic() || "[`\"'@".contains(c));
    is_operand && !is_reserved(text, dialect) && !is_one_of(text, &["by", "set", "between"])
}

/// Whether a table's name follows these pieces.
fn expects_table(before: &[&str]) -> bool {
    let Some((last, rest)) = before.split_last() else { return false };
    if *last != "," {
        return is_one_of(last, &BEFORE_TABLE);
    }
    let mut depth = 0;
    for text in rest.iter().rev() {
        depth += i32::from(*text == ")") - i32::from(*text == "(");
        if depth < 0 || depth == 0 && (is_one_of(text, &CLAUSES) || is_one_of(text, &BEFORE_TABLE)) {
            return is_one_of(text, &["from"]);
        }
    }
    false
}

fn mentions<'a>(sql: &'a str, pieces: &[(Piece, &'a str)]) -> Vec<Mention<'a>> {
    let texts: Vec<&str> = pieces.iter().map(|(_, text)| *text).collect();
    let mut found = Vec::new();
    for start in (1..texts.len()).filter(|&start| expects_table(&texts[..start])) {
        let mut rest = &texts[start..];
        while let [_, ".", after @ ..] | [".", after @ ..] = rest {
            rest = after;
        }
        let [table, after @ ..] = rest else { continue };
        let alias = after.iter().find(|text| !is_one_of(text, &["as"])).copied();
        let is_name = |text: &&str| text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '[' | '`' | '"'));
        let alias = alias.filter(is_name).filter(|text| !is_one_of(text, &CLAUSES)).map(unquoted);
        found.push(Mention { table: unquoted(table), alias, offset: Span::of(table, sql).start as usize });
    }
    found
}
