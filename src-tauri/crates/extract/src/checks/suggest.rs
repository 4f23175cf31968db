//! A first set of checks, from a reply that is taken to be sound.

use super::{Checks, Evidence, KnownIds, PairedTags};
use crate::rules::selector_of;
use crate::{Element, TagTree};
use indexmap::IndexMap;

impl Checks {
    /// Only checks that the sample passes.
    pub fn suggest(sample: &TagTree, evidence: &Evidence) -> Self {
        let mut by_name: IndexMap<String, Vec<Element>> = IndexMap::new();
        for element in sample.written().filter(|element| element.is_custom() && element.name() != "think") {
            by_name.entry(selector_of(element)).or_default().push(element);
        }
        let passes = |checks: Checks| {
            checks
                .run(sample, evidence)
                .is_ok_and(|results| results.iter().all(|result| result.status == super::CheckStatus::Passed))
        };
        let is_outermost = |element: &Element| element.parent().is_some_and(|parent| !parent.is_custom());
        let mut checks = Self { no_leaks: passes(Self { no_leaks: true, ..Self::default() }), ..Self::default() };
        for (name, elements) in &by_name {
            if is_outermost(&elements[0]) && passes(Self { required: vec![name.clone()], ..Self::default() }) {
                checks.required.push(name.clone());
                let mut inner: Vec<_> =
                    elements[0].children().filter(|child| child.is_custom()).map(selector_of).collect();
                inner.dedup();
                inner
                    .retain(|tag| passes(Self { each: [(name.clone(), vec![tag.clone()])].into(), ..Self::default() }));
                checks.each.extend((!inner.is_empty()).then(|| (name.clone(), inner)));
            }
            let known = KnownIds { select: name.clone(), ..KnownIds::default() };
            if name.ends_with("id") && passes(Self { known: vec![known.clone()], ..Self::default() }) {
                checks.known.push(known);
            }
        }
        let repeats_in_parent = |elements: &[Element]| {
            !is_outermost(&elements[0]) && elements.windows(2).any(|two| two[0].node().parent == two[1].node().parent)
        };
        let repeated: Vec<_> =
            by_name.iter().filter(|(_, elements)| repeats_in_parent(elements)).map(|(name, _)| name).collect();
        for two in repeated.windows(2) {
            let pair = PairedTags { tags: vec![two[0].clone(), two[1].clone()], within: None };
            if passes(Self { pairs: vec![pair.clone()], ..Self::default() }) {
                checks.pairs.push(pair);
            }
        }
        let last =
            checks.required.last().filter(|last| checks.required.len() > 1 && by_name[*last].len() == 1).cloned();
        checks.closing = last.filter(|last| passes(Self { closing: Some(last.clone()), ..Self::default() }));
        checks
    }
}
