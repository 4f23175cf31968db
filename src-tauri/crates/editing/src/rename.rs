//! Definition, references and rename, from a place in any file of the workspace.

use crate::declarations::Declarations;
use crate::mention::{Mention, Scope, Target};
use crate::quoted::{quotations, repeated_keys};
use crate::scan::{Scan, ScanCache};
use mode_analysis::{Analysis, Edit, Settings, declared_name, tool_mentions};
use mode_syntax::{Element, Fault, Loc, Msg, SourceFile, Span, Tag, fault, msg, same_name};
use mode_workspace::Workspace;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One change of a rename.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub file: Arc<str>,
    pub edit: Edit,
    /// Why it may not be the name at all. Such a change is made only if the user asks for it.
    pub doubt: Option<Msg>,
}

/// The names of one snapshot of a workspace.
pub struct Names {
    workspace: Workspace,
    settings: Settings,
    scans: BTreeMap<String, Arc<Scan>>,
}

impl Names {
    pub fn new(workspace: &Workspace, cache: &ScanCache) -> Self {
        let (settings, scans) = (workspace.analysis_settings(), cache.scan(workspace));
        Self { workspace: workspace.with_neighbours(), settings, scans }
    }

    /// The text that the places in a file count in.
    pub fn text(&self, file: &str) -> Option<&str> {
        let mode_file = self.workspace.project().file(file).map(|file| file.document.text());
        mode_file.or_else(|| self.scans.get(file).map(|scan| &*scan.text))
    }

    fn analysis<'n>(&'n self, file: &'n SourceFile) -> Analysis<'n> {
        Analysis::new(file, self.workspace.project(), &self.settings)
    }

    /// The name at a place, and its declaration.
    fn named_at(&self, file: &str, offset: usize) -> Result<(Span, Element<'_>), Fault> {
        if let Some(source) = self.workspace.project().file(file) {
            return self.analysis(source).renamed_at(offset);
        }
        let declarations = Declarations::of(&self.workspace);
        let mentions = self.scans.get(file).into_iter().flat_map(|scan| &scan.mentions);
        let found = mentions.filter(|mention| mention.span.touches(offset)).find_map(|mention| {
            let meant = declarations.meant_by(&mention.name, mention.target, &mention.scope);
            Some((mention.span, meant.into_iter().min_by_key(|&element| declarations.is_shadowed(element))?))
        });
        found.ok_or_else(|| {
            fault!("not-renamable", "光标处没有可以重命名的名称", "There is no declared name here to rename")
        })
    }

    fn place_of(&self, declaration: Element<'_>) -> Option<(&SourceFile, Span)> {
        Some((self.workspace.project().file_of(declaration)?, declared_name(declaration)))
    }

    pub fn definition(&self, file: &str, offset: usize) -> Option<Loc> {
        let (source, span) = self.place_of(self.named_at(file, offset).ok()?.1)?;
        Some(source.loc(span))
    }

    /// The declaration too. A place that may mean another of the same name is listed, but not a word in prose.
    pub fn references(&self, file: &str, offset: usize) -> Vec<Loc> {
        let Ok((_, declaration)) = self.named_at(file, offset) else {
            // A placeholder has uses, though nothing declares it.
            let source = self.workspace.project().file(file);
            return source.map(|source| self.analysis(source).references(offset)).unwrap_or_default();
        };
        let changes = self.changes(declaration, "_").into_iter();
        let listed = changes.filter(|change| change.doubt != Some(in_prose()));
        listed.map(|change| Loc { file: change.file, span: change.edit.span }).collect()
    }

    /// The name that a rename at this place would change.
    pub fn rename_target(&self, file: &str, offset: usize) -> Result<Span, Fault> {
        self.named_at(file, offset).map(|(span, _)| span)
    }

    /// Each file's changes are together, and in the order of its text.
    pub fn rename(&self, file: &str, offset: usize, name: &str) -> Result<Vec<Change>, Fault> {
        let ((_, declaration), name) = (self.named_at(file, offset)?, name.trim());
        if let Some((source, _)) = self.place_of(declaration) {
            self.analysis(source).check_new_name(declaration, name)?;
        }
        Ok(self.changes(declaration, name))
    }

    fn changes(&self, declaration: Element<'_>, name: &str) -> Vec<Change> {
        let Some((source, span)) = self.place_of(declaration) else { return Vec::new() };
        let in_modes = self.analysis(source).usages(span.start as usize).into_iter().map(|usage| Change {
            file: usage.loc.file,
            edit: Edit::replace(usage.loc.span, name),
            doubt: (!usage.is_sure).then(in_prose),
        });
        let quoted = quotations(declaration).into_iter().map(|quotation| Change {
            file: source.name.clone(),
            edit: Edit::replace(quotation.span, name),
            doubt: (!quotation.is_sure).then(in_prose),
        });
        let mut changes: Vec<_> = in_modes.chain(quoted).collect();
        changes.sort_by(|a, b| (&a.file, a.edit.span).cmp(&(&b.file, b.edit.span)));
        let declarations = Declarations::of(&self.workspace);
        for (file, scan) in &self.scans {
            let mut found = changes_in(scan, &declarations, declaration, name);
            // The sure reading of a place comes first, and stays.
            found.sort_by_key(|(edit, doubt)| (edit.span.start, doubt.is_some()));
            found.dedup_by(|(later, _), (earlier, _)| later.span.start < earlier.span.end);
            let file: Arc<str> = file.as_str().into();
            changes.extend(found.into_iter().map(|(edit, doubt)| Change { file: file.clone(), edit, doubt }));
        }
        changes
    }
}

fn changes_in<'w>(
    scan: &Scan,
    declarations: &Declarations<'w>,
    declaration: Element<'w>,
    name: &str,
) -> Vec<(Edit, Option<Msg>)> {
    let old = declaration.name();
    let is_shadowed = declarations.is_shadowed(declaration);
    let change = |mention: &Mention| {
        let meant = declarations.meant_by(&mention.name, mention.target, &mention.scope);
        let has_rival = meant.iter().any(|&other| other != declaration && !declarations.is_shadowed(other));
        let doubt = has_rival.then(|| msg!("也可能指另一个 {old}", "It may mean another {old} too"));
        meant.contains(&declaration).then(|| (mention.edit(name), doubt))
    };
    let mut found: Vec<_> = scan.mentions.iter().filter(|it| same_name(&it.name, &old)).filter_map(change).collect();
    if matches!(declaration.tag(), Tag::Tool | Tag::Api) {
        let namesakes = declarations.meant_by(&old, Target::API, &Scope::Anywhere);
        let is_alone = !is_shadowed && namesakes.iter().all(|&it| it == declaration || declarations.is_shadowed(it));
        for mention in scan.prose.iter().flat_map(|within| tool_mentions(&scan.text[within.range()], &old)) {
            let doubt = (!(mention.is_sure && is_alone)).then(in_prose);
            found.push((Edit::replace(Span::of(mention.written, &scan.text), name), doubt));
        }
    }
    for key in scan.prose.iter().flat_map(|&within| repeated_keys(declaration, &scan.text, within)) {
        found.push((Edit::replace(key.span, name), (!key.is_sure).then(in_prose)));
    }
    found
}

fn in_prose() -> Msg {
    msg!("可能只是普通文字", "It may be just a word")
}
