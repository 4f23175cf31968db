//! What the name under the cursor stands for, where it is declared, and where it is used.

use crate::Analysis;
use crate::check::name_span;
use crate::cues::{is_word_byte, leading_word};
use crate::schema::{Symbol, needs_name};
use crate::tool_names::tool_mentions;
use mode_syntax::{Attr, Element, Loc, SourceFile, Span, Tag, same_name};

/// A name, where it is written.
pub(super) struct Named<'a> {
    pub span: Span,
    /// The element that it is written in.
    pub at: Element<'a>,
    pub meaning: Meaning<'a>,
}

/// A place where a name is written.
pub struct Usage {
    pub loc: Loc,
    /// False for a word in a prompt that may not be the name at all.
    pub is_sure: bool,
}

pub(super) enum Meaning<'a> {
    /// The declaration may be in another file.
    Declared(Element<'a>),
    /// A placeholder that no `paramCheck` declares.
    Placeholder(String),
}

impl<'a> Analysis<'a> {
    pub(super) fn named_at(&self, offset: usize) -> Option<Named<'a>> {
        let at = self.document.element_at(offset)?;
        let declared = |span, element| Some(Named { span, at, meaning: Meaning::Declared(element) });
        if let Some(name) =
            at.given(Attr::Name).filter(|name| name.value_span().touches(offset) && needs_name(at.tag()))
        {
            return declared(Span::of(name.raw().trim_ascii(), self.document.text()), at);
        }
        if let Some(reference) = self.all_references().iter().find(|reference| reference.span.touches(offset)) {
            let elsewhere = || self.project.referenced_mode(self.document, &reference.name).map(|mode| mode.0);
            let target = reference.target.or_else(|| elsewhere().filter(|_| reference.symbol == Symbol::Mode))?;
            return declared(reference.span, target);
        }
        self.placeholder_at(at, offset).or_else(|| self.tool_mention_at(at, offset))
    }

    fn placeholder_at(&self, at: Element<'a>, offset: usize) -> Option<Named<'a>> {
        let mut named = None;
        self.each_use_in(at, |found| {
            let (span, name) = (found.span_of(found.exact), found.exact);
            if span.touches(offset) && !name.is_empty() {
                let check = self.parameter_named(at, name).filter(|_| found.builtin.is_none());
                let meaning = check.map_or_else(|| Meaning::Placeholder(name.into()), Meaning::Declared);
                named = Some(Named { span: Span { start: found.span_of("").end, end: span.end }, at, meaning });
            }
        });
        named
    }

    /// In `common`, it is the parameter of the first mode that declares one.
    pub(super) fn parameter_named(&self, at: Element<'_>, name: &str) -> Option<Element<'a>> {
        let in_any_mode = || self.document.modes().find_map(|mode| self.resolve(*mode, Symbol::Param, name));
        self.resolve(at, Symbol::Param, name).or_else(|| self.is_in_common(at).then(in_any_mode)?)
    }

    fn tool_mention_at(&self, at: Element<'a>, offset: usize) -> Option<Named<'a>> {
        let text = self.document.text();
        let start =
            offset - text.as_bytes().get(..offset)?.iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
        let word = leading_word(text.get(start..)?);
        let tool = self.resolve(at, Symbol::Api, word)?;
        let span = Span::of(word, text);
        let is_named = self.mentions_in(at, word).iter().any(|usage| usage.is_sure && usage.loc.span == span);
        is_named.then_some(Named { span, at, meaning: Meaning::Declared(tool) })
    }

    fn mentions_in(&self, element: Element<'_>, name: &str) -> Vec<Usage> {
        if !matches!(element.tag(), Tag::Prompt | Tag::Api | Tag::Tool | Tag::Reminder) {
            return Vec::new();
        }
        let prefix = element.given(Attr::Prefix).map(|prefix| prefix.text());
        let mut usages = Vec::new();
        for text in prefix.into_iter().chain([element.text()]) {
            usages.extend(tool_mentions(text.as_str(), name).map(|found| {
                let span = text.written(Span::of(found.written, text.as_str()));
                Usage { loc: self.file.loc(span), is_sure: found.is_sure }
            }));
        }
        usages
    }

    pub(crate) fn file_of(&self, element: Element<'_>) -> &'a SourceFile {
        self.project.file_of(element).map_or(self.file, |file| file)
    }

    pub fn definition(&self, offset: usize) -> Option<Loc> {
        let Meaning::Declared(element) = self.named_at(offset)?.meaning else { return None };
        Some(self.file_of(element).loc(name_span(element)))
    }

    /// The declaration too. A placeholder's span leaves out its `@`.
    pub fn references(&self, offset: usize) -> Vec<Loc> {
        self.usages(offset).into_iter().filter(|usage| usage.is_sure).map(|usage| usage.loc).collect()
    }

    /// The references, and the words that may be ones. In the order of files and of their text.
    pub fn usages(&self, offset: usize) -> Vec<Usage> {
        let Some(named) = self.named_at(offset) else { return Vec::new() };
        let places = match &named.meaning {
            &Meaning::Declared(mode) if mode.tag() == Tag::Mode => self.uses_of_mode(mode),
            &Meaning::Declared(element) => self.uses_of(element).into_iter().map(|span| self.file.loc(span)).collect(),
            Meaning::Placeholder(name) => {
                let within = self.scope_of(named.at).into_iter().flat_map(Element::descendants);
                self.placeholders_named(within, name).into_iter().map(|span| self.file.loc(span)).collect()
            }
        };
        let mut usages: Vec<_> = places.into_iter().map(|loc| Usage { loc, is_sure: true }).collect();
        if let Meaning::Declared(tool) = named.meaning
            && matches!(tool.tag(), Tag::Api | Tag::Tool)
        {
            usages.extend(self.mentions_of(tool));
        }
        usages.sort_by(|a, b| (&a.loc.file, a.loc.span).cmp(&(&b.loc.file, b.loc.span)));
        usages.dedup_by(|a, b| a.loc == b.loc);
        usages
    }

    /// In the texts of the modes that can call it.
    fn mentions_of(&self, tool: Element<'a>) -> Vec<Usage> {
        let name = tool.name();
        let seeing = self.document.elements().filter(|&it| self.resolve(it, Symbol::Api, &name) == Some(tool));
        seeing.flat_map(|element| self.mentions_in(element, &name)).collect()
    }

    fn uses_of_mode(&self, mode: Element<'a>) -> Vec<Loc> {
        let others = self.project.files.iter().map(|file| &**file).filter(|file| file.name != self.file.name);
        let mut places = vec![self.file_of(mode).loc(declared_name(mode))];
        let name = mode.name();
        for file in std::iter::once(self.file).chain(others) {
            let analysis = Analysis::new(file, self.project, self.settings);
            let named =
                analysis.all_references().iter().filter(|it| it.symbol == Symbol::Mode && same_name(&it.name, &name));
            let meant = named.filter(|it| {
                it.target.or_else(|| self.project.referenced_mode(&file.document, &it.name).map(|found| found.0))
                    == Some(mode)
            });
            places.extend(meant.map(|reference| file.loc(reference.span)));
        }
        places
    }

    fn uses_of(&self, declaration: Element<'a>) -> Vec<Span> {
        let name = declaration.name();
        let mut spans = vec![declared_name(declaration)];
        spans.extend(self.all_references().iter().filter(|it| it.target == Some(declaration)).map(|it| it.span));
        let own_scope = self.scope_of(declaration).into_iter().flat_map(Element::descendants);
        if declaration.tag() == Tag::ParamCheck {
            // What `common` reads goes with this parameter only if no other mode declares it too.
            let mut declarers =
                self.document.modes().filter(|&mode| self.resolve(*mode, Symbol::Param, &name).is_some());
            let shared =
                self.common().filter(|_| declarers.nth(1).is_none()).into_iter().flat_map(Element::descendants);
            spans.extend(self.placeholders_named(own_scope.chain(shared), &name));
        }
        spans
    }

    fn placeholders_named(&self, within: impl Iterator<Item = Element<'a>>, name: &str) -> Vec<Span> {
        let mut spans = Vec::new();
        for element in within {
            self.each_use_in(element, |found| {
                if self.profile.names().matches(name, found.exact) && !found.is_accidental() {
                    spans.push(Span { start: found.span_of("").end, end: found.span_of(found.exact).end });
                }
            });
        }
        spans
    }
}

/// Where an element's name is written, without spaces around it.
pub fn declared_name(element: Element<'_>) -> Span {
    let document = element.document();
    Span::of(document.slice(name_span(element)).trim_ascii(), document.text())
}
