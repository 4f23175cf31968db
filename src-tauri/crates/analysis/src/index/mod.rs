//! What is worked out once about a file, so that no rule or request has to search it.

mod names;
mod places;
mod queries;
mod supply;
mod turns;

pub(crate) use names::Reference;
pub(crate) use places::Place;

use crate::{Diagnostic, Settings};
use mode_syntax::{Document, Element, Mode, ProfileId, Project, SourceFile, Tag};
use rustc_hash::FxHashSet;
use std::sync::OnceLock;

/// A file, indexed. Diagnostics and every kind of editing help are its methods.
pub struct Analysis<'a> {
    pub(crate) file: &'a SourceFile,
    pub(crate) document: &'a Document,
    pub(crate) project: &'a Project,
    pub(crate) settings: &'a Settings,
    pub(crate) profile: ProfileId,
    /// One for each element.
    nodes: Vec<Node>,
    /// The first stands for what is outside every mode, router and `common`.
    scopes: Vec<Scope>,
    common: Option<u32>,
    /// The fingerprints of the placeholders in `common`.
    read_in_common: OnceLock<FxHashSet<u64>>,
    /// The fingerprints of the modes that a router in the project leads to.
    routed_modes: OnceLock<FxHashSet<u64>>,
    names: names::Names<'a>,
    queries: queries::Queries<'a>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub place: Place,
    /// Its start tag has a syntax error, so its attributes cannot be trusted.
    pub is_damaged: bool,
    /// It, or something in it, is damaged or unclosed, so what seems to be missing from it may not be.
    pub is_torn: bool,
    /// A reference names it.
    pub is_used: bool,
    /// It is a mode that a tool's `useMode` names.
    pub is_sub_mode: bool,
    /// It is a query that a tool's `postSubmitSqlRef` names.
    pub is_post_submit: bool,
    /// It is a query that a prompt or an export runs, so the turn fails with it.
    pub is_vital: bool,
    scope: u32,
    /// The element that looks for it: a prompt's `<prompts>`, or that block's step.
    holder: u32,
    /// For a query, its place in `queries`. Otherwise the blocks that were found in it, as bits.
    slot: u32,
}

/// A mode, a router or `common`.
#[derive(Default)]
struct Scope {
    element: u32,
    has_tool_check: bool,
    /// See `supply`.
    words: OnceLock<FxHashSet<u64>>,
}

impl<'a> Analysis<'a> {
    /// `project` holds the other files whose modes this one may name.
    pub fn new(file: &'a SourceFile, project: &'a Project, settings: &'a Settings) -> Self {
        let mut analysis = Self::placed(file, project, settings);
        analysis.index_names();
        analysis
    }

    /// `new` and then `diagnostics`, but the other cores parse a large file's queries while this one indexes its names.
    pub fn check(file: &'a SourceFile, project: &'a Project, settings: &'a Settings) -> Vec<Diagnostic> {
        let mut analysis = Self::placed(file, project, settings);
        if analysis.is_large() {
            let queries = std::mem::take(&mut analysis.queries);
            rayon::join(|| analysis.index_names(), || queries.parse_all(settings));
            analysis.queries = queries;
        } else {
            analysis.index_names();
        }
        analysis.diagnostics()
    }

    /// A smaller file is checked before another thread could start.
    pub(crate) fn is_large(&self) -> bool {
        self.nodes.len() > 1024
    }

    /// Knows only which elements the library reads.
    pub(crate) fn placed(file: &'a SourceFile, project: &'a Project, settings: &'a Settings) -> Self {
        let mut analysis = Self {
            file,
            document: &file.document,
            project,
            settings,
            profile: settings.profile,
            nodes: vec![Node::default(); file.document.elements().len()],
            scopes: vec![Scope::default()],
            common: None,
            read_in_common: OnceLock::new(),
            routed_modes: OnceLock::new(),
            names: names::Names::default(),
            queries: queries::Queries::default(),
        };
        analysis.mark_damage();
        analysis.place_elements();
        analysis
    }

    pub(crate) fn node(&self, element: Element<'_>) -> &Node {
        &self.nodes[element.index()]
    }

    fn element(&self, index: u32) -> Element<'a> {
        self.document.element(index as usize)
    }

    /// The library reads it.
    pub(crate) fn is_live(&self, element: Element<'_>) -> bool {
        self.node(element).place == Place::Live
    }

    pub(crate) fn holder(&self, element: Element<'_>) -> Element<'a> {
        self.element(self.node(element).holder)
    }

    /// The mode, router or `common` that an element is, or is in.
    pub(crate) fn scope_of(&self, element: Element<'_>) -> Option<Element<'a>> {
        let scope = self.node(element).scope;
        (scope > 0).then(|| self.element(self.scopes[scope as usize].element))
    }

    pub(crate) fn mode_of(&self, element: Element<'_>) -> Option<Mode<'a>> {
        self.scope_of(element).filter(|scope| scope.tag() == Tag::Mode).map(Mode)
    }

    pub(crate) fn common(&self) -> Option<Element<'a>> {
        self.common.map(|scope| self.element(self.scopes[scope as usize].element))
    }

    pub(crate) fn is_in_common(&self, element: Element<'_>) -> bool {
        Some(self.node(element).scope) == self.common
    }

    /// Whether the model is asked to pick tools where this element can be reached.
    pub(crate) fn has_tool_check(&self, element: Element<'_>) -> bool {
        self.scopes[self.node(element).scope as usize].has_tool_check
    }
}
