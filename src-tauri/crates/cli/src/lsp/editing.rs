//! Diagnostics, and the requests that lead to a change of the text.

use super::convert::range_in;
use super::documents::View;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionResponse, Command, CompletionItem,
    CompletionItemKind, CompletionParams, CompletionResponse, Diagnostic, DiagnosticSeverity, DocumentFormattingParams,
    InsertTextFormat, NumberOrString, PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit,
    WorkspaceEdit,
};
use mode_analysis::{CompletionKind, FileEdits, Fix, Severity, fix_all};
use mode_syntax::edge::Offsets;
use mode_syntax::{Fault, Lang, msg};

pub fn diagnostic(offsets: &Offsets<'_>, lang: Lang, found: &mode_analysis::Diagnostic) -> Diagnostic {
    let severity = match found.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    let (code, source) = (NumberOrString::String(found.rule.into()), "modectl".into());
    Diagnostic::new(
        range_in(offsets, found.span),
        Some(severity),
        Some(code),
        Some(source),
        found.message.get(lang).into(),
        None,
        None,
    )
}

pub fn actions(view: &View<'_>, params: CodeActionParams) -> Result<Option<CodeActionResponse>, Fault> {
    let (start, end) = (view.offset(params.range.start), view.offset(params.range.end));
    let only = params.context.only;
    let is_wanted =
        |kind: &CodeActionKind| only.iter().all(|kinds| kinds.iter().any(|it| kind.as_str().starts_with(it.as_str())));
    let action = |fix: Fix, kind, found: Option<&mode_analysis::Diagnostic>| CodeAction {
        title: view.say(&fix.title),
        kind: Some(kind),
        diagnostics: found.map(|found| vec![diagnostic(view.offsets(), view.client.lang, found)]),
        is_preferred: Some(fix.safe),
        edit: Some(view.workspace_edit(vec![FileEdits { file: view.file.name.clone(), edits: fix.edits }])),
        ..CodeAction::default()
    };
    let analysis = view.analysis();
    let own = view.problems(|name| *name == *view.file.name);
    let mut here: Vec<_> = own.into_iter().flat_map(|checked| checked.diagnostics).collect();
    here.retain(|found| found.span.start as usize <= end && start <= found.span.end as usize);
    here.sort_by_key(|found| found.severity);
    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        let fixes = here.iter().flat_map(|found| found.fixes.iter().map(move |fix| (fix.clone(), found)));
        let silenceable = here.iter().filter(|_| !view.is_companion);
        let silences = silenceable.filter_map(|found| Some((analysis.offered_silence(found)?, found)));
        actions.extend(fixes.chain(silences).map(|(fix, found)| action(fix, CodeActionKind::QUICKFIX, Some(found))));
    }
    // Clients ask at every move of the cursor, and fixing everything takes several passes.
    let is_likely = only.is_some() || here.iter().flat_map(|found| &found.fixes).any(|fix| fix.safe);
    if is_wanted(&CodeActionKind::SOURCE_FIX_ALL) && is_likely && !view.is_companion {
        let edits = fix_all(view.file, &view.project, &view.settings);
        let fix = Fix { title: msg!("应用所有安全的修复", "Apply every safe fix"), edits, safe: false };
        actions.extend((!fix.edits.is_empty()).then(|| action(fix, CodeActionKind::SOURCE_FIX_ALL, None)));
    }
    Ok(Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()))
}

pub fn complete(view: &View<'_>, params: CompletionParams) -> Result<Option<CompletionResponse>, Fault> {
    let Some(found) = view.analysis().completions(view.offset(params.text_document_position.position)) else {
        return Ok(None);
    };
    let range = view.range(found.span);
    let item = |(place, item): (usize, mode_analysis::CompletionItem)| {
        let (text, format) = match view.client.has_snippets {
            true => (item.snippet, InsertTextFormat::SNIPPET),
            false => (item.plain_text(), InsertTextFormat::PLAIN_TEXT),
        };
        CompletionItem {
            label: item.label,
            kind: Some(match item.kind {
                CompletionKind::Element => CompletionItemKind::CLASS,
                CompletionKind::Attribute => CompletionItemKind::PROPERTY,
                CompletionKind::Value => CompletionItemKind::ENUM_MEMBER,
                CompletionKind::Reference => CompletionItemKind::REFERENCE,
                CompletionKind::Placeholder => CompletionItemKind::VARIABLE,
                CompletionKind::Template => CompletionItemKind::SNIPPET,
                CompletionKind::Table => CompletionItemKind::STRUCT,
                CompletionKind::Column => CompletionItemKind::FIELD,
            }),
            detail: Some(view.say(&item.detail)),
            sort_text: Some(format!("{place:06}")),
            insert_text_format: Some(format),
            text_edit: Some(TextEdit::new(range, text).into()),
            command: item.reopen.then(|| Command::new(String::new(), "editor.action.triggerSuggest".into(), None)),
            ..CompletionItem::default()
        }
    };
    Ok(Some(CompletionResponse::Array(found.items.into_iter().enumerate().map(item).collect())))
}

pub fn format(view: &View<'_>, _: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>, Fault> {
    // Editors format on every save, and the syntax errors are on screen already.
    Ok(mode_analysis::format(&view.file.document).ok().map(|edits| view.text_edits(edits)))
}

pub fn prepare_rename(
    view: &View<'_>,
    params: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>, Fault> {
    let offset = view.offset(params.position);
    let span = match view.names() {
        Some(names) => names.rename_target(&view.file.name, offset)?,
        None => view.analysis().rename_target(offset)?,
    };
    Ok(Some(PrepareRenameResponse::Range(view.range(span))))
}

/// The protocol has no list to tick, so a change that is in doubt is left out.
pub fn rename(view: &View<'_>, params: RenameParams) -> Result<Option<WorkspaceEdit>, Fault> {
    let offset = view.offset(params.text_document_position.position);
    let Some(names) = view.names() else {
        return Ok(Some(view.workspace_edit(view.analysis().rename(offset, &params.new_name)?)));
    };
    let mut changes = names.rename(&view.file.name, offset, &params.new_name)?;
    changes.retain(|change| change.doubt.is_none());
    let files = changes.chunk_by(|a, b| a.file == b.file).map(|changes| FileEdits {
        file: changes[0].file.clone(),
        edits: changes.iter().map(|change| change.edit.clone()).collect(),
    });
    Ok(Some(view.workspace_edit(files.collect())))
}
