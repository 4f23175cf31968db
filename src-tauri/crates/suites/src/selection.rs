//! Which of a workspace's cases to run.

use crate::Case;
use std::collections::HashSet;
use std::str::FromStr;
use std::sync::Arc;

/// One of several equal parts, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: usize,
    parts: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
        let shard = numbers.map(|(part, parts)| Self { part, parts });
        shard.filter(|shard| (1..=shard.parts).contains(&shard.part)).ok_or("a shard is i/n, with i from 1 to n")
    }
}

/// A case must meet each condition that is given.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Its id or message contains one of these, in any letter case.
    pub filters: Vec<String>,
    /// It has one of these.
    pub tags: Vec<String>,
    pub ids: Option<HashSet<String>>,
    pub shard: Option<Shard>,
    /// How many cases have met the other conditions so far, so that shards stay even across workspaces.
    pub seen: usize,
}

impl Selection {
    pub fn pick(&mut self, cases: impl IntoIterator<Item = Arc<Case>>) -> Vec<Arc<Case>> {
        let filters: Vec<_> = self.filters.iter().map(|filter| filter.to_lowercase()).collect();
        let is_named = |text: &str| filters.iter().any(|filter| text.to_lowercase().contains(filter));
        let is_wanted = |case: &Arc<Case>| {
            let has_tag = |tag: &String| case.tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
            let fits = (filters.is_empty() || is_named(&case.id) || is_named(case.message()))
                && (self.tags.is_empty() || self.tags.iter().any(has_tag));
            self.seen += usize::from(fits);
            fits && self.shard.is_none_or(|shard| (self.seen - 1) % shard.parts + 1 == shard.part)
                && self.ids.as_ref().is_none_or(|ids| ids.contains(&case.id))
        };
        cases.into_iter().filter(is_wanted).collect()
    }
}
