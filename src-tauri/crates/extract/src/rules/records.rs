//! Applies a rule to a tree.

use super::{Field, FieldType, Rule};
use crate::{Element, Selector, TagTree};
use mode_syntax::{Fault, Msg, Span, fault, msg};
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

#[derive(Clone, Debug)]
pub struct Extraction<'a> {
    pub rule: &'a Rule,
    pub records: Vec<Record>,
}

/// Cells and lists are in the order of the rule's.
#[derive(Clone, Debug)]
pub struct Record {
    pub span: Span,
    pub cells: Vec<Cell>,
    pub lists: Vec<Vec<Record>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(rename = "ExtractedCell")]
pub struct Cell {
    /// Null when the tag is missing or does not fit the type.
    #[ts(type = "string | number | boolean | null")]
    pub value: Value,
    pub span: Option<Span>,
    /// Why text that was there gave no value.
    pub problem: Option<Msg>,
}

impl Rule {
    pub fn apply(&self, tree: &TagTree) -> Result<Extraction<'_>, Fault> {
        Ok(Extraction { rule: self, records: Compiled::new(self)?.records(tree.root()) })
    }

    /// Finds a bad selector, default or name without a reply.
    pub fn validate(&self) -> Result<(), Fault> {
        Compiled::new(self).map(drop)
    }
}

impl Extraction<'_> {
    /// An array with an object for each row.
    pub fn to_json(&self) -> Value {
        to_json(self.rule, &self.records)
    }
}

fn to_json(rule: &Rule, records: &[Record]) -> Value {
    let object = |record: &Record| {
        let cells = rule.fields.keys().zip(&record.cells).map(|(name, cell)| (name.clone(), cell.value.clone()));
        let lists =
            rule.lists.iter().zip(&record.lists).map(|((name, rule), rows)| (name.clone(), to_json(rule, rows)));
        Value::Object(cells.chain(lists).collect::<Map<_, _>>())
    };
    records.iter().map(object).collect()
}

struct Compiled<'a> {
    record: Option<Selector>,
    paired: bool,
    fields: Vec<(&'a Field, Option<Selector>)>,
    lists: Vec<Compiled<'a>>,
}

impl<'a> Compiled<'a> {
    fn new(rule: &'a Rule) -> Result<Self, Fault> {
        let parse = |selector: &Option<String>| selector.as_deref().map(Selector::parse).transpose();
        let mut fields = Vec::new();
        for (name, field) in &rule.fields {
            if rule.lists.contains_key(name) {
                return Err(fault!("bad-rule", "{name} 既是字段又是列表", "{name} is both a field and a list"));
            }
            if let Some(default) = field.default_text().filter(|default| field.kind.convert(default).is_none()) {
                let context = msg!("字段 {name} 的默认值", "The default of the field {name}");
                return Err(Fault::new("bad-rule", context.because(&field.kind.refusal(&default))));
            }
            fields.push((field, parse(&field.select)?.filter(|_| field.kind != FieldType::Position)));
        }
        if rule.paired && (!rule.lists.is_empty() || fields.iter().all(|(_, selector)| selector.is_none())) {
            return Err(fault!(
                "bad-rule",
                "按位置配对的规则需要至少一个带 select 的字段，且不能再含列表",
                "A paired rule needs a field with a selector, and cannot hold lists"
            ));
        }
        let lists = rule.lists.values().map(Compiled::new).collect::<Result<_, _>>()?;
        Ok(Self { record: parse(&rule.record)?, paired: rule.paired, fields, lists })
    }

    fn records(&self, scope: Element) -> Vec<Record> {
        let mut records = Vec::new();
        for element in self.record.as_ref().map_or_else(|| vec![scope], |record| scope.select(record)) {
            let matches: Vec<_> = self
                .fields
                .iter()
                .map(|(_, selector)| selector.as_ref().map(|selector| element.select(selector)))
                .collect();
            let leading = matches.iter().flatten().next().filter(|_| self.paired);
            for index in 0..leading.map_or(1, Vec::len) {
                let cells = self.fields.iter().zip(&matches).map(|((field, _), found)| {
                    let source = found.as_ref().map_or(Some(element), |found| found.get(index).copied());
                    cell(field, source, records.len() + 1)
                });
                let record = Record {
                    span: leading.map_or(element, |leading| leading[index]).span(),
                    cells: cells.collect(),
                    lists: self.lists.iter().map(|list| list.records(element)).collect(),
                };
                records.push(record);
            }
        }
        records
    }
}

fn cell(field: &Field, source: Option<Element>, position: usize) -> Cell {
    if field.kind == FieldType::Position {
        return Cell { value: position.into(), ..Cell::default() };
    }
    let text = source.and_then(|source| match &field.attribute {
        Some(attribute) => source.attribute(attribute),
        None => Some(source.text()),
    });
    let span = source.map(Element::span);
    let Some(text) = text.filter(|text| !text.is_empty()).or_else(|| field.default_text()) else {
        return Cell { span, ..Cell::default() };
    };
    match field.kind.convert(&text) {
        Some(value) => Cell { value, span, problem: None },
        None => Cell { value: Value::Null, span, problem: Some(field.kind.refusal(&text)) },
    }
}
