//! Finds the few scripted replies that might fit a request, without going through all of them.

use super::ScriptedReply;
use aho_corasick::AhoCorasick;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

/// A list of scripted replies. It is indexed when it is first searched.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Replies {
    list: Vec<ScriptedReply>,
    #[serde(skip)]
    index: OnceLock<Box<Index>>,
}

#[derive(Clone, Debug)]
struct Index {
    positions: HashMap<Key, Vec<usize>>,
    /// Finds the `contains` texts in a message. Absent if there are too many to build it.
    parts: Option<AhoCorasick>,
    part_count: usize,
}

/// The conditions by which long lists of replies differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key {
    message: MessageKey,
    turn: Option<u32>,
    step: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum MessageKey {
    Whole(String),
    /// The number of a `contains` text.
    Part(usize),
    Any,
}

impl MessageKey {
    fn whole(message: &str) -> Self {
        Self::Whole(message.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

fn step_key(step: &str) -> String {
    step.chars().flat_map(char::to_lowercase).collect()
}

impl Index {
    fn of(replies: &[ScriptedReply]) -> Self {
        let mut parts = IndexSet::new();
        let mut positions = HashMap::<Key, Vec<usize>>::new();
        for (position, reply) in replies.iter().enumerate() {
            let message = match (&reply.message, &reply.contains) {
                (Some(whole), _) => MessageKey::whole(whole),
                (None, Some(part)) if !part.is_empty() => MessageKey::Part(parts.insert_full(part.to_lowercase()).0),
                _ => MessageKey::Any,
            };
            let key = Key { message, turn: reply.turn, step: reply.step.as_deref().map(step_key) };
            positions.entry(key).or_default().push(position);
        }
        Self { positions, parts: AhoCorasick::new(&parts).ok(), part_count: parts.len() }
    }

    fn parts_in(&self, message: &str) -> HashSet<usize> {
        let Some(parts) = &self.parts else { return (0..self.part_count).collect() };
        parts.find_overlapping_iter(&message.to_lowercase()).map(|found| found.pattern().as_usize()).collect()
    }
}

impl Replies {
    /// Every reply that can fit a request at this point of a chat, and few others, in the order of the list.
    pub fn candidates(&self, message: &str, turn: u32, step: &str) -> Vec<&ScriptedReply> {
        if self.list.is_empty() {
            return Vec::new();
        }
        let index = self.index.get_or_init(|| Box::new(Index::of(&self.list)));
        let parts = index.parts_in(message).into_iter().map(MessageKey::Part);
        let mut found: Vec<usize> = Vec::new();
        for message in parts.chain([MessageKey::whole(message), MessageKey::Any]) {
            for turn in [Some(turn), None] {
                for step in [Some(step_key(step)), None] {
                    let key = Key { message: message.clone(), turn, step };
                    found.extend(index.positions.get(&key).into_iter().flatten());
                }
            }
        }
        found.sort_unstable();
        found.into_iter().map(|position| &self.list[position]).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn append(&mut self, other: Self) {
        self.list.extend(other.list);
        self.index.take();
    }
}

impl From<Vec<ScriptedReply>> for Replies {
    fn from(list: Vec<ScriptedReply>) -> Self {
        Self { list, index: OnceLock::new() }
    }
}

impl std::ops::Deref for Replies {
    type Target = [ScriptedReply];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl PartialEq for Replies {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}
