//! Declarations by name, and the references to them.

use super::{Analysis, Place};
use crate::schema::{Symbol, Value, attribute_spec};
use mode_syntax::{Attr, Element, Span, Step, Tag, Text, same_name, split_list};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

#[derive(Default)]
pub(super) struct Names<'a> {
    declared: FxHashMap<Key<'a>, u32>,
    /// An element that is hidden by another of its name, and that other.
    duplicates: Vec<(u32, u32)>,
    /// In the order of the text.
    references: Vec<Reference<'a>>,
    /// The fingerprints of the modes in the project's other files.
    foreign_modes: OnceLock<FxHashSet<u64>>,
}

pub(crate) struct Reference<'a> {
    pub element: Element<'a>,
    pub symbol: Symbol,
    pub name: Cow<'a, str>,
    pub span: Span,
    /// Its declaration, if that is in this file.
    pub target: Option<Element<'a>>,
}

impl Reference<'_> {
    /// The library carries on when what this names is missing or fails.
    pub fn is_survivable(&self) -> bool {
        match (self.element.tag(), self.symbol) {
            (Tag::Step, Symbol::Api) | (Tag::ParamCheck | Tag::Tool, Symbol::Sql) | (Tag::Tool, Symbol::Api) => true,
            // It never runs the query of a step with prompts.
            (Tag::Step, Symbol::Sql) => Step(self.element).has_prompts(),
            (Tag::Route, _) => true,
            _ => false,
        }
    }
}

/// `within` is a scope, or for a prompt its block. `Tag::Modes` files a mode under any letter case.
struct Key<'a> {
    within: u32,
    tag: Tag,
    name: Cow<'a, str>,
}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(fingerprint(&self.name));
        state.write_u64(u64::from(self.within) << 8 | self.tag as u64);
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.within, self.tag) == (other.within, other.tag)
            && (self.name == other.name || self.tag != Tag::Mode && same_name(&self.name, &other.name))
    }
}

impl Eq for Key<'_> {}

/// A hash that ignores letter case.
pub(super) fn fingerprint(name: &str) -> u64 {
    let lowered = if name.is_ascii() { Cow::from(name) } else { name.to_lowercase().into() };
    let mut hasher = FxHasher::default();
    for chunk in lowered.as_bytes().chunks(8) {
        let word = chunk.iter().fold(0, |word, byte| word << 8 | u64::from(byte | 0x20));
        hasher.write_u64(word ^ word >> 29);
    }
    hasher.finish()
}

impl<'a> Analysis<'a> {
    pub(super) fn index_names(&mut self) {
        self.names.declared.reserve(self.nodes.len() / 2);
        for element in self.document.elements() {
            match self.node(element).place {
                Place::Markup => continue,
                Place::Live => self.declare(element),
                _ => {}
            }
            self.note_references(element);
        }
        let mut references = std::mem::take(&mut self.names.references);
        for reference in &mut references {
            reference.target = self.resolve(reference.element, reference.symbol, &reference.name);
            if let Some(target) = reference.target {
                let node = &mut self.nodes[target.index()];
                node.is_used = true;
                node.is_sub_mode |= reference.symbol == Symbol::Mode && reference.element.tag() == Tag::Tool;
                if reference.symbol == Symbol::Sql {
                    node.is_post_submit |= reference.element.tag() == Tag::Tool;
                    node.is_vital |= !reference.is_survivable();
                }
            }
        }
        self.names.references = references;
        self.share_with_common();
    }

    fn declare(&mut self, element: Element<'a>) {
        let (tag, node, index) = (element.tag(), *self.node(element), element.index() as u32);
        let within = match tag {
            Tag::Mode | Tag::RouterMode => 0,
            Tag::Prompt => node.holder,
            Tag::Step | Tag::Api | Tag::Tool | Tag::Sql | Tag::Action | Tag::ParamCheck => node.scope,
            _ => return,
        };
        let Some(name) = element.value(Attr::Name) else { return };
        if tag == Tag::Mode {
            self.names.declared.insert(Key { within, tag: Tag::Modes, name: name.clone() }, index);
        }
        let winner = self.names.declared.entry(Key { within, tag, name }).or_insert(index);
        if *winner != index {
            let hidden = if within == 0 { std::mem::replace(winner, index) } else { index };
            self.names.duplicates.push((hidden, *winner));
        }
    }

    fn note_references(&mut self, element: Element<'a>) {
        if element.tag() == Tag::Route {
            self.note_names(element, Symbol::Mode, element.text());
        }
        for attribute in element.attributes() {
            if let Some(Value::Reference(symbol)) = attribute_spec(element.tag(), attribute.kind()).map(|it| it.value) {
                self.note_names(element, symbol, attribute.text());
            }
        }
    }

    fn note_names(&mut self, element: Element<'a>, symbol: Symbol, text: Text<'a>) {
        let (document, whole) = (self.document, text.as_str());
        let mut note = |name: &str| {
            let span = text.written(Span::of(name, whole));
            let written = document.slice(span);
            let name = if written.len() == name.len() { written.into() } else { name.to_owned().into() };
            self.names.references.push(Reference { element, symbol, name, span, target: None });
        };
        match (symbol, whole.trim_ascii()) {
            (_, "") => {}
            (Symbol::Param, list) => split_list(list).for_each(note),
            (_, name) => note(name),
        }
    }

    /// A tool in `common` looks its references up in whichever mode calls it, so it may mean any mode's declaration.
    fn share_with_common(&mut self) {
        let from_common =
            self.all_references().iter().filter(|it| self.is_in_common(it.element) && it.symbol != Symbol::Mode);
        let mut wanted: FxHashMap<_, _> = from_common.map(|it| ((it.symbol, fingerprint(&it.name)), None)).collect();
        if wanted.is_empty() {
            return;
        }
        for (key, &index) in &self.names.declared {
            let found = Symbol::declared_by(key.tag).and_then(|it| wanted.get_mut(&(it, fingerprint(&key.name))));
            if let Some(first) = found {
                self.nodes[index as usize].is_used = true;
                *first = Some(first.map_or(index, |earlier: u32| earlier.min(index)));
            }
        }
        for reference in &mut self.names.references {
            if reference.target.is_none() && Some(self.nodes[reference.element.index()].scope) == self.common {
                let first = wanted.get(&(reference.symbol, fingerprint(&reference.name))).copied().flatten();
                reference.target = first.map(|index| self.document.element(index as usize));
            }
        }
    }

    fn lookup(&self, within: u32, tag: Tag, name: &str) -> Option<Element<'a>> {
        self.names.declared.get(&Key { within, tag, name: name.into() }).map(|&index| self.element(index))
    }

    /// The declaration in this file that a name means, where `from` is.
    pub(crate) fn resolve(&self, from: Element<'_>, symbol: Symbol, name: &str) -> Option<Element<'a>> {
        if symbol == Symbol::Mode {
            return self.lookup(0, Tag::Mode, name).or_else(|| self.lookup(0, Tag::Modes, name));
        }
        let within = |scope| symbol.tags().iter().find_map(|&tag| self.lookup(scope, tag, name));
        within(self.node(from).scope).or_else(|| within(self.common.filter(|_| symbol.can_be_common())?))
    }

    /// What one of an element's attributes refers to.
    pub(crate) fn target(&self, element: Element<'_>, attr: Attr) -> Option<Element<'a>> {
        let Value::Reference(symbol) = attribute_spec(element.tag(), attr)?.value else { return None };
        self.resolve(element, symbol, &element.value(attr)?)
    }

    pub(crate) fn is_foreign_mode(&self, name: &str) -> bool {
        let collect = || self.foreign_modes().map(|mode| fingerprint(&mode.name())).collect();
        self.names.foreign_modes.get_or_init(collect).contains(&fingerprint(name))
    }

    fn foreign_modes(&self) -> impl Iterator<Item = Element<'a>> {
        let others = self.project.files.iter().filter(|file| file.name != self.file.name);
        others.flat_map(|file| file.document.modes().map(|mode| mode.0))
    }

    /// Every declaration that a reference could name, where `from` is. The nearest come first.
    pub(crate) fn reachable(&self, from: Element<'_>, symbol: Symbol) -> Vec<Element<'a>> {
        if symbol == Symbol::Mode {
            return self.document.modes().map(|mode| mode.0).chain(self.foreign_modes()).collect();
        }
        let common = self.common().filter(|_| !self.is_in_common(from));
        let all = self.scope_of(from).into_iter().chain(common).flat_map(Element::descendants);
        let declarations = all.filter(|element| symbol.tags().contains(&element.tag()));
        declarations.filter(|&element| self.resolve(from, symbol, &element.name()) == Some(element)).collect()
    }

    pub(crate) fn all_references(&self) -> &[Reference<'a>] {
        &self.names.references
    }

    pub(crate) fn duplicates(&self) -> impl Iterator<Item = (Element<'a>, Element<'a>)> {
        self.names.duplicates.iter().map(|&(hidden, winner)| (self.element(hidden), self.element(winner)))
    }
}
