//! A first set of checks, from the form of a reply. The reply may be a bad one, so whether it passes a check never
//! decides whether that check is made.

use super::sequence::Member;
use super::{Checks, Evidence, ItemCount, KnownIds, PairedTags};
use crate::rules::selector_of;
use crate::{Element, TagTree};
use indexmap::{IndexMap, IndexSet};

/// The reply's own tags, by selector, in the order in which they first occur.
type Tags<'t> = IndexMap<String, Vec<Element<'t>>>;

impl Checks {
    pub fn suggest(sample: &TagTree, evidence: &Evidence) -> Self {
        let mut tags = Tags::new();
        for element in sample.written().filter(|&element| element.is_custom() && !is_reasoning(element)) {
            tags.entry(selector_of(element)).or_default().push(element);
        }
        let mut checks = Self { no_leaks: !tags.is_empty(), pairs: pairs(&tags), ..Self::default() };
        for (name, elements) in &tags {
            if is_outermost(elements[0]) && !is_marker(sample, elements) {
                checks.required.push(name.clone());
                let inner = usual_children(sample, elements, &tags);
                checks.each.extend((!inner.is_empty()).then(|| (name.clone(), inner)));
            }
            if name.ends_with("id") {
                checks.known.push(KnownIds { select: name.clone(), ..KnownIds::default() });
            }
            if let Some(param) = counting_param(name, evidence) {
                checks.counts.push(ItemCount { select: name.clone(), param: Some(param), ..ItemCount::default() });
            }
            if is_run_of_days(elements) {
                checks.consecutive.push(name.clone());
            }
        }
        if let [_, .., last] = &checks.required[..] {
            checks.closing = (tags[last].len() == 1).then(|| last.clone());
        }
        checks
    }
}

fn is_reasoning(element: Element) -> bool {
    std::iter::successors(Some(element), |inner| inner.parent()).any(|outer| outer.name() == "think")
}

fn is_outermost(element: Element) -> bool {
    element.parent().is_some_and(|parent| !parent.is_custom())
}

/// A tag such as `<end/>` is not meant to have text.
fn is_marker(sample: &TagTree, elements: &[Element]) -> bool {
    let closes_itself = |element: &Element| {
        element.start_tag().is_some_and(|start_tag| sample.source()[start_tag.range()].ends_with("/>"))
    };
    elements.iter().all(closes_itself)
}

/// The tags that at least half of these elements have. A rarer one is taken to be optional.
fn usual_children(sample: &TagTree, elements: &[Element], tags: &Tags) -> Vec<String> {
    let mut holders = IndexMap::<String, usize>::new();
    for element in elements {
        // An element that was left open holds the next of its kind.
        let children = element.children().filter(|child| child.is_custom() && child.name() != element.name());
        for name in children.map(selector_of).collect::<IndexSet<_>>() {
            *holders.entry(name).or_default() += 1;
        }
    }
    holders.retain(|name, count| {
        *count * 2 >= elements.len() && tags.get(name).is_some_and(|children| !is_marker(sample, children))
    });
    holders.into_keys().collect()
}

/// Two tags that repeat within a parent, and mostly stand one after the other.
fn pairs(tags: &Tags) -> Vec<PairedTags> {
    let repeats_in_parent = |elements: &[Element]| {
        !is_outermost(elements[0]) && elements.windows(2).any(|two| two[0].node().parent == two[1].node().parent)
    };
    let mut pairs = Vec::new();
    for ((first, firsts), (second, seconds)) in tags.iter().zip(tags.iter().skip(1)) {
        let parents: IndexSet<_> = firsts.iter().map(|element| element.node().parent).collect();
        let are_siblings = seconds.iter().all(|element| parents.contains(&element.node().parent));
        let are_about_as_many = firsts.len().min(seconds.len()) * 2 >= firsts.len().max(seconds.len());
        let is_item = repeats_in_parent(firsts) && (repeats_in_parent(seconds) || first.ends_with("id"));
        let is_id_in_item = first.ends_with("id") && firsts[0].parent().is_some_and(|parent| !is_outermost(parent));
        if are_siblings && are_about_as_many && (is_item || (is_id_in_item && !is_outermost(firsts[0]))) {
            pairs.push(PairedTags { tags: vec![first.clone(), second.clone()], within: None });
        }
    }
    pairs
}

/// The parameter that says how many of a tag there are to be: `days`, `trip_days` or `day_count` for `<day>`.
fn counting_param(tag: &str, evidence: &Evidence) -> Option<String> {
    let counts_it = |name: &str| {
        let name = name.to_ascii_lowercase().replace(['_', '-'], "");
        ["s", "count", "num"].iter().any(|ending| name.ends_with(&format!("{tag}{ending}")))
    };
    let mut params = evidence.params.iter();
    let (name, _) = params.find(|(name, value)| counts_it(name) && value.trim().parse::<usize>().is_ok())?;
    Some(name.clone())
}

/// Dates, one in each parent, where the parent is a day or at least half of them are a day apart.
fn is_run_of_days(elements: &[Element]) -> bool {
    let is_date = |member: &Member| matches!(member, Member::Date(_));
    let dates: Vec<_> = elements.iter().filter_map(|&element| Member::of(element)).filter(is_date).collect();
    let shares_parent = elements.windows(2).any(|two| two[0].node().parent == two[1].node().parent);
    if dates.len() * 2 < elements.len() || (shares_parent && !is_outermost(elements[0])) {
        return false;
    }
    let is_in_day = elements[0].parent().is_some_and(|parent| parent.name().contains("day"));
    let steps = dates.windows(2).filter(|two| two[0].next() == Some(two[1])).count();
    is_in_day || (steps > 0 && steps * 2 >= dates.len() - 1)
}
