//! Diagnostics, and the requests that lead to a change of the text.

use super::documents::View;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionResponse, Command, CompletionItem,
    CompletionItemKind, CompletionParams, CompletionResponse, Diagnostic, DiagnosticSeverity, DocumentFormattingParams,
    InsertTextFormat, NumberOrString, PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit,
    WorkspaceEdit,
};
use mode_analysis::{CompletionKind, FileEdits, Fix, Severity, fix_all};
use mode_syntax::{Fault, Span, msg};

pub fn diagnostics(view: &View<'_>) -> Vec<Diagnostic> {
    if !view.is_mode_file {
        return Vec::new();
    }
    // The settings are in another file, but without them every result here may be off.
    let settings = view.workspace.and_then(|workspace| workspace.settings_error()).map(|broken| {
        mode_analysis::Diagnostic::new("bad-settings", Severity::Error, Span::default(), broken.fault.message.clone())
    });
    settings.iter().chain(&view.analysis().diagnostics()).map(|found| diagnostic(view, found)).collect()
}

fn diagnostic(view: &View<'_>, found: &mode_analysis::Diagnostic) -> Diagnostic {
    let severity = match found.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    let (code, source) = (NumberOrString::String(found.rule.into()), "modectl".into());
    Diagnostic::new(
        view.range(found.span),
        Some(severity),
        Some(code),
        Some(source),
        view.say(&found.message),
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
        diagnostics: found.map(|found| vec![diagnostic(view, found)]),
        is_preferred: Some(fix.safe),
        edit: Some(view.workspace_edit(vec![FileEdits { file: view.file.name.clone(), edits: fix.edits }])),
        ..CodeAction::default()
    };
    let analysis = view.analysis();
    let mut here = analysis.diagnostics();
    here.retain(|found| found.span.start as usize <= end && start <= found.span.end as usize);
    here.sort_by_key(|found| found.severity);
    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        let fixes = here.iter().flat_map(|found| found.fixes.iter().map(move |fix| (fix.clone(), found)));
        let silenceable = here.iter().filter(|found| found.severity != Severity::Error);
        let silences = silenceable.filter_map(|found| Some((analysis.silence(found.rule, found.span)?, found)));
        actions.extend(fixes.chain(silences).map(|(fix, found)| action(fix, CodeActionKind::QUICKFIX, Some(found))));
    }
    // Clients ask at every move of the cursor, and fixing everything takes several passes.
    let is_likely = only.is_some() || here.iter().flat_map(|found| &found.fixes).any(|fix| fix.safe);
    if is_wanted(&CodeActionKind::SOURCE_FIX_ALL) && is_likely {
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
    let span = view.analysis().rename_target(view.offset(params.position))?;
    Ok(Some(PrepareRenameResponse::Range(view.range(span))))
}

pub fn rename(view: &View<'_>, params: RenameParams) -> Result<Option<WorkspaceEdit>, Fault> {
    let files = view.analysis().rename(view.offset(params.text_document_position.position), &params.new_name)?;
    Ok(Some(view.workspace_edit(files)))
}
