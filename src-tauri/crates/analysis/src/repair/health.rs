//! How sound a file's structure is, for comparing repairs.

use crate::index::Place;
use crate::schema::{attribute_spec, holds_only_text, needs_name};
use crate::{Analysis, Settings};
use mode_syntax::{Attr, Document, Leaf, LeafKind, Project, SourceFile, Tag};
use std::cmp::Reverse;

#[derive(Default)]
pub(super) struct Health {
    errors: usize,
    /// Elements of the format that the library passes over.
    ignored: usize,
    /// Unknown elements and attributes, missing names, text between elements, and sections that swallow the next.
    debris: usize,
    /// The named elements that the library reads.
    declarations: usize,
    /// The elements and attributes that the library reads.
    read: usize,
}

impl Health {
    pub fn of(file: &SourceFile) -> Self {
        let (project, settings, document) = (Project::default(), Settings::default(), &file.document);
        let analysis = Analysis::placed(file, &project, &settings);
        let mut health = Self { errors: document.errors().len(), ..Self::default() };
        for element in document.elements() {
            match analysis.node(element).place {
                Place::Live => {
                    let attributes = element.attributes();
                    let (known, foreign): (Vec<_>, Vec<_>) =
                        attributes.partition(|attribute| attribute_spec(element.tag(), attribute.kind()).is_some());
                    health.read += 1 + known.iter().filter(|attribute| !attribute.raw().is_empty()).count();
                    health.debris += foreign.len();
                    let is_named = element.given(Attr::Name).is_some();
                    health.declarations += usize::from(is_named);
                    health.debris += usize::from(!is_named && needs_name(element.tag()));
                }
                _ if element.tag() == Tag::Unknown => health.debris += 1,
                _ => health.ignored += 1,
            }
        }
        health.debris += document.leaves().iter().filter(|&&leaf| is_debris(document, leaf)).count();
        health
    }

    /// The best sorts first.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.errors, self.ignored + self.debris, Reverse(self.read))
    }

    pub fn is_no_worse_than(&self, before: &Self) -> bool {
        self.rank() <= before.rank() && self.ignored <= before.ignored && self.declarations >= before.declarations
    }
}

fn is_debris(document: &Document, leaf: Leaf) -> bool {
    let is_read = |tag| holds_only_text(tag) || matches!(tag, Tag::Api | Tag::Tool | Tag::Header | Tag::Field);
    let is_between_elements = || leaf.parent(document).is_none_or(|parent| !is_read(parent.tag()));
    match leaf.kind {
        LeafKind::Text => is_between_elements(),
        LeafKind::CData => is_between_elements() || document.slice(leaf.content(document)).contains("<![CDATA["),
        _ => false,
    }
}
