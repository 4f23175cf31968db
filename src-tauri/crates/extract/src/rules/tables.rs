//! An extraction as flat tables, one for the rule and one for each list.

use super::{Cell, Extraction, FieldType, Record, Rule};
use mode_syntax::Span;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FlatTable {
    /// The rule's name for the first table, a list's own name for the others.
    pub name: String,
    /// The index of the table whose rows hold these. It always comes earlier.
    pub parent: Option<usize>,
    pub columns: Vec<(String, FieldType)>,
    pub rows: Vec<FlatRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FlatRow {
    /// The index of its row in the parent table.
    pub parent: Option<usize>,
    pub span: Span,
    pub cells: Vec<Cell>,
}

impl Extraction<'_> {
    /// Parents come before their lists, so inserting in order always knows the parent's key.
    pub fn tables(&self, name: &str) -> Vec<FlatTable> {
        let mut tables = Vec::new();
        flatten(name, self.rule, None, self.records.iter().map(|record| (None, record)).collect(), &mut tables);
        tables
    }
}

fn flatten(
    name: &str,
    rule: &Rule,
    parent: Option<usize>,
    rows: Vec<(Option<usize>, &Record)>,
    out: &mut Vec<FlatTable>,
) {
    let own = out.len();
    out.push(FlatTable {
        name: name.to_owned(),
        parent,
        columns: rule.fields.iter().map(|(name, field)| (name.clone(), field.kind)).collect(),
        rows: rows.iter().map(|&(parent, row)| FlatRow { parent, span: row.span, cells: row.cells.clone() }).collect(),
    });
    for (list, (name, rule)) in rule.lists.iter().enumerate() {
        let inner =
            rows.iter().enumerate().flat_map(|(at, (_, row))| row.lists[list].iter().map(move |r| (Some(at), r)));
        flatten(name, rule, Some(own), inner.collect(), out);
    }
}
