//! `<!-- studio: allow rule-name -->`, and the workspace's list of allowed rules.

use crate::edit::{indent_at, indent_of};
use crate::schema::holds_only_text;
use crate::{Analysis, Diagnostic, Edit, Fix, Severity};
use mode_syntax::{Document, Element, Leaf, LeafKind, Span, msg};
use rustc_hash::FxHashMap;

/// Each allowing comment, with the names in it. A reason may follow a colon or a bracket.
pub(crate) fn directives(document: &Document) -> impl Iterator<Item = (Leaf, impl Iterator<Item = &str>)> {
    document.leaves().iter().filter(|leaf| leaf.kind == LeafKind::Comment).filter_map(|&leaf| {
        let said = document.slice(leaf.content(document)).trim_start().strip_prefix("studio")?;
        let list = said.strip_prefix([':', '：'])?.trim_start().strip_prefix("allow")?;
        let names = list.split([':', '：', '(', '（']).next()?.split([',', '，', ' ', '\n', '\t']);
        Some((leaf, names.filter(|name| !name.is_empty())))
    })
}

/// The parts of the text that a comment speaks for.
fn reach(document: &Document, comment: Leaf) -> [Option<Span>; 2] {
    let Some(parent) = comment.parent(document) else { return [Some(Span::new(0, document.text().len())), None] };
    let sibling_at = |offset: usize| {
        document.element_at(offset)?.ancestors().find(|element| element.parent() == Some(parent)).map(Element::span)
    };
    let before = document.text()[..comment.span.start as usize].trim_end_matches([' ', '\t']);
    let is_first = document.slice(Span { start: parent.content().start, end: comment.span.start }).trim_ascii_start();
    let mut after = document.text()[comment.span.end as usize..].trim_ascii_start();
    let ends_line = document.text()[comment.span.end as usize..].trim_start_matches([' ', '\t']).starts_with('\n');
    if ends_line
        && before.ends_with('>')
        && let Some(previous) = sibling_at(before.len() - 1)
    {
        return [Some(previous), None];
    }
    while let Some((_, rest)) = after.strip_prefix("<!--").and_then(|rest| rest.split_once("-->")) {
        after = rest.trim_ascii_start();
    }
    match sibling_at(document.text().len() - after.len()) {
        Some(next) => [Some(next), is_first.is_empty().then(|| parent.start_tag())],
        None => [Some(parent.span()), None],
    }
}

impl Analysis<'_> {
    /// Also sorts what is left.
    pub(crate) fn drop_silenced(&self, found: &mut Vec<Diagnostic>) {
        found.sort_by_key(|diagnostic| (diagnostic.span.start, diagnostic.severity));
        let mut reaches: Vec<(Span, &str)> = Vec::new();
        reaches.extend(self.settings.allowed.iter().map(|name| (Span { start: 0, end: u32::MAX }, name.as_str())));
        for (comment, names) in directives(self.document) {
            let spans = reach(self.document, comment);
            reaches.extend(names.flat_map(|name| spans.into_iter().flatten().map(move |span| (span, name))));
        }
        if reaches.is_empty() {
            return;
        }
        reaches.sort_unstable();
        let mut pending = reaches.into_iter().peekable();
        let mut silent_until = FxHashMap::<&str, u32>::default();
        found.retain(|diagnostic| {
            while let Some((span, name)) = pending.next_if(|(span, _)| span.start <= diagnostic.span.start) {
                let until = silent_until.entry(name).or_default();
                *until = span.end.max(*until);
            }
            silent_until.get(diagnostic.rule).is_none_or(|&until| until < diagnostic.span.end)
        });
    }

    /// What an editor offers. An error fails on the server whatever a comment says, so it is only offered its fixes.
    pub fn offered_silence(&self, found: &Diagnostic) -> Option<Fix> {
        self.silence(found.rule, found.span).filter(|_| found.severity != Severity::Error)
    }

    /// Adds the comment that allows a rule where it was reported.
    pub fn silence(&self, rule: &str, span: Span) -> Option<Fix> {
        let inner = self.document.element_at(span.start as usize).or(self.document.root())?;
        // A comment inside a text would split it, and each part is trimmed.
        let element = inner.ancestors().find(|element| holds_only_text(element.tag())).unwrap_or(inner);
        let start = element.span().start;
        let gap = indent_at(self.document, start).map(|_| format!("\n{}", indent_of(element))).unwrap_or_default();
        let edit = Edit::insert(start, format!("<!-- studio: allow {rule} -->{gap}"));
        Some(Fix::new(msg!("在这里忽略 {rule}", "Allow {rule} here"), [edit], false))
    }
}
