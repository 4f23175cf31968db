//! Builds a rule from clicks on a sample: what could be done with the tag that was clicked.

use super::{Field, FieldType, Rule};
use crate::{Element, Selector};
use mode_syntax::{Msg, msg};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
pub struct RuleChoice {
    pub label: Msg,
    /// The whole rule, with the choice made.
    pub rule: Rule,
}

impl Rule {
    /// The ways to take `clicked` into the rule, the likeliest first.
    pub fn choices(&self, clicked: Element) -> Vec<RuleChoice> {
        self.choices_in(clicked.tree.root(), clicked)
    }

    fn choices_in(&self, scope: Element, clicked: Element) -> Vec<RuleChoice> {
        let Some(row) = self.row_holding(scope, clicked) else {
            return self.wrapped(scope, clicked);
        };
        for (name, list) in self.lists.iter().filter(|(_, list)| list.record.is_some()) {
            if list.row_holding(row, clicked).is_some() {
                let nest = |choice: RuleChoice| {
                    self.choice(choice.label, |rule| drop(rule.lists.insert(name.clone(), choice.rule)))
                };
                return list.choices_in(row, clicked).into_iter().map(nest).collect();
            }
        }
        let name = clicked.name();
        let selector = selector_of(clicked);
        let field = || guessed_field(clicked, (row.id != clicked.id).then(|| selector.clone()));
        let as_field =
            self.choice(msg!("添加字段 {name}", "Add the field {name}"), |rule| rule.add_field(name, field()));
        if row.id == clicked.id {
            let attributes = clicked.attributes().map(|(attribute, value)| {
                let field =
                    Field { attribute: Some(attribute.into()), kind: FieldType::guess([&*value]), ..Field::default() };
                self.choice(msg!("添加属性 {attribute}", "Add the attribute {attribute}"), |rule| {
                    rule.add_field(attribute, field)
                })
            });
            let position = Field { kind: FieldType::Position, ..Field::default() };
            let numbered =
                self.choice(msg!("添加行号", "Add the row's number"), |rule| rule.add_field("no", position));
            return attributes.chain([numbered, as_field]).collect();
        }

        let holds_tags = clicked.children().any(Element::is_custom);
        let mut as_rows = Vec::new();
        for (list, _) in self.lists.iter().filter(|(_, list)| list.paired && !holds_tags) {
            let label = msg!("按位置配对到 {list}", "Pair by position in {list}");
            as_rows.push(self.choice(label, |rule| rule.lists[list].add_field(name, field())));
        }
        let mut rows = Rule { record: holds_tags.then(|| selector.clone()), paired: !holds_tags, ..Rule::default() };
        if !holds_tags {
            rows.add_field(name, field());
        }
        as_rows.push(match *self == Rule::default() {
            true => RuleChoice { label: msg!("每个 <{name}> 一行", "One row for each <{name}>"), rule: rows },
            false => self.choice(msg!("添加 <{name}> 的列表", "Add a list of <{name}>"), |rule| {
                rule.lists.insert(rule.free_name(&format!("{name}_list")), rows);
            }),
        });
        let repeats = row.subtree().filter(|other| other.name() == name).nth(1).is_some();
        as_rows.insert(if repeats || (holds_tags && row.id == 0) { as_rows.len() } else { 0 }, as_field);
        as_rows
    }

    /// For a tag outside every row: these rows become a list beside it.
    fn wrapped(&self, scope: Element, clicked: Element) -> Vec<RuleChoice> {
        let record = self.record.as_deref().unwrap_or_default().replace(|c: char| !c.is_alphanumeric(), "_");
        Rule { lists: [(format!("{record}_list"), self.clone())].into(), ..Rule::default() }.choices_in(scope, clicked)
    }

    fn row_holding<'a>(&self, scope: Element<'a>, clicked: Element) -> Option<Element<'a>> {
        let Some(record) = &self.record else { return Some(scope) };
        let rows = scope.select(&Selector::parse(record).ok()?);
        rows.into_iter().rfind(|row| (row.id..row.node().end).contains(&clicked.id))
    }

    fn choice(&self, label: Msg, change: impl FnOnce(&mut Rule)) -> RuleChoice {
        let mut rule = self.clone();
        change(&mut rule);
        RuleChoice { label, rule }
    }

    fn add_field(&mut self, name: &str, field: Field) {
        self.fields.insert(self.free_name(name), field);
    }

    fn free_name(&self, name: &str) -> String {
        let names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}{number}")));
        names
            .into_iter()
            .find(|name| !self.fields.contains_key(name) && !self.lists.contains_key(name))
            .unwrap_or_default()
    }
}

pub(crate) fn selector_of(element: Element) -> String {
    let escape = |c: char| match c {
        ':' => "|".to_owned(),
        c if c.is_alphanumeric() || c == '-' || c == '_' => c.into(),
        c => format!("\\{c}"),
    };
    element.name().chars().map(escape).collect()
}

fn guessed_field(clicked: Element, select: Option<String>) -> Field {
    let alike = clicked.tree.written().filter(|other| other.name() == clicked.name());
    let samples: Vec<_> = alike.take(200).map(Element::text).collect();
    Field { select, kind: FieldType::guess(samples.iter().map(String::as_str)), ..Field::default() }
}
