//! Which names get a value at run time, and which tools the model is told about.

use super::Analysis;
use super::names::fingerprint;
use crate::cues::is_word_byte;
use crate::schema::Symbol;
use mode_syntax::{Attr, Difference, Element, Modifier, Prompt, Step, Tag};
use rustc_hash::FxHashSet;

/// Request parameters that the library itself reads.
const LIBRARY_PARAMETERS: [&str; 5] = ["ai_stream", "ai_thinking", "ai_thinking_budget", "prompts", "EWA_LANG"];

impl Analysis<'_> {
    /// Whether the workspace, a `paramCheck`, the model or an action gives this name a value, where `at` is.
    pub(crate) fn is_supplied(&self, at: Element<'_>, name: &str) -> bool {
        let name = Modifier::split(name)
            .filter(|_| self.profile.has(Difference::PlaceholderNames))
            .map_or(name, |(base, _)| base);
        let matches = |declared: &str| self.profile.names().matches(declared, name);
        let is_called = |around: Element<'_>| {
            matches!(around.tag(), Tag::Api | Tag::Tool | Tag::Sql) && self.settings.is_called_by_action(&around.name())
        };
        match self.resolve(at, Symbol::Param, name) {
            Some(check) if matches(&check.name()) => true,
            _ if self.settings.parameters.iter().any(|parameter| matches(parameter)) => true,
            Some(_) => false,
            None => {
                LIBRARY_PARAMETERS.into_iter().any(matches)
                    || self.is_told_to_model(at, name)
                    || at.ancestors().any(is_called)
            }
        }
    }

    /// Whether a word occurs in a text that asks the model for tools, arguments or parameters.
    pub(crate) fn is_told_to_model(&self, at: Element<'_>, word: &str) -> bool {
        let scope = self.node(at).scope;
        let collect = || {
            let mut words = FxHashSet::default();
            // What is in `common` serves every mode.
            let within = if self.is_in_common(at) { self.document.root() } else { self.scope_of(at) };
            for element in within.into_iter().flat_map(Element::descendants).filter(|&it| self.is_live(it)) {
                self.collect_words(element, &mut words);
            }
            words
        };
        self.scopes[scope as usize].words.get_or_init(collect).contains(&fingerprint(word))
    }

    pub(crate) fn is_read_in_common(&self, name: &str) -> bool {
        let collect = || {
            let mut names = FxHashSet::default();
            for element in self.common().into_iter().flat_map(Element::descendants) {
                self.each_use_in(element, |found| names.extend([fingerprint(found.exact)]));
            }
            names
        };
        self.read_in_common.get_or_init(collect).contains(&fingerprint(name))
    }

    fn collect_words(&self, element: Element<'_>, words: &mut FxHashSet<u64>) {
        let text = match element.tag() {
            Tag::ParamCheck => element.name(),
            Tag::Api | Tag::Tool => element.text().into_string(),
            Tag::Prompt if self.speaks_of_tools(element) || Step(self.holder(self.holder(element))).is_inner() => {
                element.text().into_string()
            }
            _ => return,
        };
        let pieces = text.as_bytes().split(|&byte| !is_word_byte(byte)).filter(|piece| !piece.is_empty());
        words.extend(pieces.filter_map(|piece| str::from_utf8(piece).ok()).map(fingerprint));
    }

    /// A prompt that is part of a tool check's request.
    pub(crate) fn speaks_of_tools(&self, prompt: Element<'_>) -> bool {
        Prompt(prompt).is_tool_check() || prompt.flag(Attr::AppendToolCheck)
    }
}
