//! Finds the few kept answers that might fit a question, without going through all of them.

use super::{Asked, KeptAnswer, Scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

/// A list of kept answers. It is indexed when it is first searched.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct KeptAnswers {
    list: Vec<KeptAnswer>,
    /// By a hash of the values that an answer is for, or under `None` if it is for any.
    #[serde(skip)]
    positions: OnceLock<HashMap<Option<u64>, Vec<usize>>>,
}

fn hash_of_values(asked: &Asked) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&asked.message, &asked.input, &asked.values).hash(&mut hasher);
    hasher.finish()
}

impl KeptAnswers {
    /// Every answer that can fit a question, and few others, in the order of the list.
    pub(super) fn candidates(&self, asked: &Asked) -> impl Iterator<Item = &KeptAnswer> {
        let positions = self.positions.get_or_init(|| {
            let mut positions = HashMap::<_, Vec<usize>>::new();
            for (position, kept) in self.list.iter().enumerate() {
                let key = (kept.scope < Scope::AnyValue).then(|| hash_of_values(&kept.asked));
                positions.entry(key).or_default().push(position);
            }
            positions
        });
        let keys = [Some(hash_of_values(asked)), None];
        let mut found: Vec<usize> = keys.iter().filter_map(|key| positions.get(key)).flatten().copied().collect();
        found.sort_unstable();
        found.into_iter().map(|position| &self.list[position])
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }
}

impl From<Vec<KeptAnswer>> for KeptAnswers {
    fn from(list: Vec<KeptAnswer>) -> Self {
        Self { list, positions: OnceLock::new() }
    }
}

impl IntoIterator for KeptAnswers {
    type Item = KeptAnswer;
    type IntoIter = std::vec::IntoIter<KeptAnswer>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl std::ops::Deref for KeptAnswers {
    type Target = Vec<KeptAnswer>;

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

/// A change makes the index stale.
impl std::ops::DerefMut for KeptAnswers {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.positions.take();
        &mut self.list
    }
}

impl PartialEq for KeptAnswers {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}
