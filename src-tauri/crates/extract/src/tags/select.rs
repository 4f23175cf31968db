//! Runs a selector, a step at a time over all candidates, so that no ancestor or sibling is visited twice.

use super::selector::{Combinator, Pattern, Selector, Step, Test, TextOf};
use super::tokens::Kind;
use super::tree::{Element, NONE, TagTree};
use mode_syntax::Fault;
use rustc_hash::FxHashMap;

impl TagTree<'_> {
    /// `Jsoup.parse(reply).select(selector)`.
    pub fn select(&self, selector: &str) -> Result<Vec<Element<'_>>, Fault> {
        Ok(self.root().select(&Selector::parse(selector)?))
    }
}

impl<'a> Element<'a> {
    /// The matches in document order. As in jsoup, this element may be one of them, and nothing above it is looked at.
    pub fn select(self, selector: &Selector) -> Vec<Element<'a>> {
        let mut found = Vec::new();
        for chain in &selector.0 {
            found.append(&mut self.follow(chain));
        }
        if selector.0.len() > 1 {
            found.sort_unstable_by_key(|element| element.id);
            found.dedup_by_key(|element| element.id);
        }
        found
    }

    fn follow(self, chain: &[Step]) -> Vec<Element<'a>> {
        let mut found = Vec::new();
        for (index, step) in chain.iter().enumerate() {
            let mut candidates: Vec<_> = match step.tests.first() {
                Some(Test::Name(name)) => self.named(name),
                _ => self.subtree().collect(),
            };
            if let Some(combinator) = step.combinator {
                let before = if index == 0 { std::slice::from_ref(&self) } else { &found };
                self.keep_related(&mut candidates, combinator, before);
            }
            for test in step.tests.iter().skip(usize::from(matches!(step.tests[0], Test::Name(_)))) {
                self.keep_passing(&mut candidates, test);
            }
            found = candidates;
        }
        found
    }

    fn named(self, name: &str) -> Vec<Element<'a>> {
        let Some(name) = self.tree.tokens.find_name(name) else { return Vec::new() };
        let nodes = self.tree.nodes[self.id as usize..self.node().end as usize].iter().zip(self.id..);
        nodes.filter(|(node, _)| node.name == name).map(|(_, id)| self.tree.element(id)).collect()
    }

    /// Both lists are in document order.
    fn keep_related(self, candidates: &mut Vec<Element>, combinator: Combinator, before: &[Element]) {
        match combinator {
            Combinator::Descendant => {
                let (mut ancestors, mut covered) = (before.iter().peekable(), 0);
                candidates.retain(|candidate| {
                    while let Some(ancestor) = ancestors.next_if(|ancestor| ancestor.id < candidate.id) {
                        covered = covered.max(ancestor.node().end);
                    }
                    candidate.id < covered
                });
            }
            Combinator::Child => candidates.retain(|candidate| holds(before, candidate.node().parent)),
            Combinator::Next => {
                let mut next: Vec<_> = before.iter().filter_map(|element| element.next_sibling()).collect();
                next.sort_unstable_by_key(|element| element.id);
                candidates.retain(|candidate| holds(&next, candidate.id));
            }
            Combinator::Later => {
                let first: FxHashMap<_, _> = before.iter().rev().map(|found| (found.node().parent, found.id)).collect();
                candidates.retain(|candidate| first.get(&candidate.node().parent).is_some_and(|&id| id < candidate.id));
            }
        }
    }

    fn next_sibling(self) -> Option<Element<'a>> {
        let end = self.parent()?.node().end;
        (self.node().end..end).map(|id| self.tree.element(id)).find(|next| next.node().name != NONE)
    }

    fn keep_passing(self, candidates: &mut Vec<Element>, test: &Test) {
        match test {
            Test::Is(inner) | Test::Not(inner) => {
                let matches = self.select(inner);
                candidates.retain(|candidate| holds(&matches, candidate.id) == matches!(test, Test::Is(_)));
            }
            Test::Root => {
                let root = if self.id == 0 { self.children().next() } else { Some(self) };
                candidates.retain(|candidate| root.is_some_and(|root| root.id == candidate.id));
            }
            &Test::Nth { step, offset, from_end, of_type } => {
                let mut positions = FxHashMap::default();
                candidates.retain(|candidate| {
                    let Some(parent) = candidate.parent().filter(|parent| parent.id != 0) else { return false };
                    if !positions.contains_key(&candidate.id) {
                        number_children(parent, from_end, of_type, &mut positions);
                    }
                    let distance = positions[&candidate.id] - offset;
                    if step == 0 { distance == 0 } else { distance % step == 0 && distance / step >= 0 }
                });
            }
            _ => candidates.retain(|candidate| candidate.passes(test)),
        }
    }

    /// For the tests that look only at the element and what is in it.
    fn passes(self, test: &Test) -> bool {
        match test {
            Test::Name(name) => self.name() == name,
            Test::LocalName(name) => self.name().rsplit(':').next() == Some(name),
            Test::Id(id) => self.attribute("id").is_some_and(|found| found == *id),
            Test::Class(class) => self
                .attribute("class")
                .is_some_and(|all| all.split_whitespace().any(|found| found.eq_ignore_ascii_case(class))),
            Test::AttributePrefix(prefix) => self.attributes().any(|(name, _)| name.to_lowercase().starts_with(prefix)),
            Test::Attribute(name, pattern) => match (self.attribute(name), pattern) {
                (Some(value), Some(pattern)) => pattern.matches(&value),
                (value, pattern) => value.is_some() || matches!(pattern, Some(Pattern::Differs(_))),
            },
            Test::Text(of, pattern) => pattern.matches(&match of {
                TextOf::All => self.text(),
                TextOf::Own => self.own_text(),
                TextOf::Whole => self.whole_text(false),
                TextOf::WholeOwn => self.whole_text(true),
                TextOf::Data => self.data(),
            }),
            Test::Has(inner) => self.select(inner).last().is_some_and(|found| found.id != self.id),
            Test::Empty => (self.id + 1..self.node().end).all(|id| {
                let node = self.tree.element(id);
                let blank = || self.tree.source[node.span().range()].trim_ascii().is_empty();
                node.token().is_some_and(|token| token.kind == Kind::Comment || blank())
            }),
            Test::Any | Test::Is(_) | Test::Not(_) | Test::Root | Test::Nth { .. } => true,
        }
    }
}

fn holds(sorted: &[Element], id: u32) -> bool {
    sorted.binary_search_by_key(&id, |element| element.id).is_ok()
}

fn number_children(parent: Element, from_end: bool, of_type: bool, positions: &mut FxHashMap<u32, i64>) {
    let mut children: Vec<_> = parent.children().collect();
    if from_end {
        children.reverse();
    }
    let mut counts = FxHashMap::default();
    for child in children {
        let count = counts.entry(of_type.then(|| child.node().name)).or_insert(0);
        *count += 1;
        positions.insert(child.id, *count);
    }
}

impl Pattern {
    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Equals(wanted) => text.trim().to_lowercase() == *wanted,
            Self::Differs(wanted) => text.to_lowercase() != *wanted,
            Self::Starts(wanted) => text.to_lowercase().starts_with(wanted),
            Self::Ends(wanted) => text.to_lowercase().ends_with(wanted),
            Self::Contains(wanted) => text.to_lowercase().contains(wanted),
            Self::Exact(wanted) => text.contains(wanted),
            Self::Regex(regex) => regex.is_match(text),
        }
    }
}
