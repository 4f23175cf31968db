//! The requests that only look.

use super::documents::View;
use lsp_types::{
    DocumentHighlight, DocumentHighlightParams, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse,
    FoldingRange, FoldingRangeParams, GotoDefinitionParams, GotoDefinitionResponse, Hover, HoverContents, HoverParams,
    Location, MarkupContent, MarkupKind, Position, ReferenceParams, SemanticToken, SemanticTokens,
    SemanticTokensParams, SemanticTokensResult, SymbolKind,
};
use mode_analysis::{Excerpt, Language, OutlineItem, OutlineKind, PlaceholderState};
use mode_syntax::{Fault, Loc};

/// For a built-in, a supplied value, and one that nothing supplies. A literal is left as the text around it.
pub const TOKEN_TYPES: [&str; 3] = ["macro", "parameter", "variable"];

pub fn hover(view: &View<'_>, params: HoverParams) -> Result<Option<Hover>, Fault> {
    let lookup = |mode: &str, name: &str| view.workspace?.current_value("", mode, name);
    let offset = view.offset(params.text_document_position_params.position);
    Ok(view.analysis().hover(offset, &lookup).map(|help| {
        let mut value = format!("**{}**\n\n{}\n", as_markdown(&help.title), as_markdown(&view.say(&help.text)));
        for (name, fact) in &help.facts {
            value += &format!("\n- {}: {}", view.say(name), as_markdown(&view.say(fact)));
        }
        value.extend(help.code.map(fenced));
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Hover { contents, range: Some(view.range(help.span)) }
    }))
}

/// A file's text must not become a link, an image or a tag.
fn as_markdown(text: &str) -> String {
    let escape = |character| "\\`*[]<&".contains(character).then_some('\\').into_iter().chain([character]);
    text.replace('\n', " ").chars().flat_map(escape).collect()
}

fn fenced(Excerpt { language, text }: Excerpt) -> String {
    let name = language.map_or("", |language| match language {
        Language::Sql => "sql",
        Language::Json => "json",
        Language::Html => "html",
    });
    let fence = "`".repeat(3 + text.matches('`').count());
    format!("\n\n{fence}{name}\n{text}\n{fence}")
}

fn declaration(view: &View<'_>, offset: usize) -> Option<Loc> {
    match view.names() {
        Some(names) => names.definition(&view.file.name, offset),
        None => view.analysis().definition(offset),
    }
}

pub fn definition(view: &View<'_>, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>, Fault> {
    let place = declaration(view, view.offset(params.text_document_position_params.position));
    Ok(view.locations(place.as_slice()).pop().map(GotoDefinitionResponse::Scalar))
}

pub fn references(view: &View<'_>, params: ReferenceParams) -> Result<Option<Vec<Location>>, Fault> {
    let offset = view.offset(params.text_document_position.position);
    let mut places = match view.names() {
        Some(names) => names.references(&view.file.name, offset),
        None => view.analysis().references(offset),
    };
    if let Some(declared) = declaration(view, offset).filter(|_| !params.context.include_declaration) {
        places.retain(|place| place.file != declared.file || !declared.span.contains(place.span));
    }
    Ok(Some(view.locations(&places)))
}

pub fn highlights(view: &View<'_>, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>, Fault> {
    let places = view.analysis().references(view.offset(params.text_document_position_params.position));
    let own = places.into_iter().filter(|place| place.file == view.file.name);
    Ok(Some(own.map(|place| DocumentHighlight { range: view.range(place.span), kind: None }).collect()))
}

pub fn symbols(view: &View<'_>, _: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>, Fault> {
    Ok(Some(DocumentSymbolResponse::Nested(
        view.analysis().outline().into_iter().map(|item| symbol(view, item)).collect(),
    )))
}

#[expect(deprecated, reason = "the type has no constructor, so its old field must be named")]
fn symbol(view: &View<'_>, item: OutlineItem) -> DocumentSymbol {
    DocumentSymbol {
        name: item.name,
        detail: Some(item.detail),
        kind: match item.kind {
            OutlineKind::Mode | OutlineKind::Router => SymbolKind::CLASS,
            OutlineKind::Common => SymbolKind::NAMESPACE,
            OutlineKind::Step => SymbolKind::METHOD,
            OutlineKind::Prompt | OutlineKind::Html => SymbolKind::STRING,
            OutlineKind::Api | OutlineKind::Tool => SymbolKind::INTERFACE,
            OutlineKind::Sql => SymbolKind::ARRAY,
            OutlineKind::Action => SymbolKind::FUNCTION,
            OutlineKind::Param => SymbolKind::VARIABLE,
            OutlineKind::Route => SymbolKind::ENUM_MEMBER,
        },
        tags: None,
        deprecated: None,
        range: view.range(item.span),
        selection_range: view.range(item.name_span),
        children: Some(item.children.into_iter().map(|child| symbol(view, child)).collect()),
    }
}

/// The line with the end tag stays in view.
pub fn folds(view: &View<'_>, _: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>, Fault> {
    let ranges = view.analysis().folds().into_iter().map(|span| view.range(span));
    let folds = ranges.map(|range| FoldingRange {
        start_line: range.start.line,
        end_line: range.end.line - 1,
        ..Default::default()
    });
    Ok(Some(folds.filter(|fold| fold.end_line > fold.start_line).collect()))
}

pub fn tokens(view: &View<'_>, _: SemanticTokensParams) -> Result<Option<SemanticTokensResult>, Fault> {
    let mut previous = Position::default();
    let data = view.analysis().placeholders().into_iter().filter_map(|mark| {
        let states = [PlaceholderState::Builtin, PlaceholderState::Supplied, PlaceholderState::Unsupplied];
        let token_type = states.iter().position(|&state| state == mark.state)? as u32;
        let range = Some(view.range(mark.span)).filter(|range| range.start.line == range.end.line)?;
        let before = std::mem::replace(&mut previous, range.start);
        let delta_line = range.start.line - before.line;
        let delta_start = range.start.character - if delta_line == 0 { before.character } else { 0 };
        let length = range.end.character - range.start.character;
        Some(SemanticToken { delta_line, delta_start, length, token_type, token_modifiers_bitset: 0 })
    });
    Ok(Some(SemanticTokens { result_id: None, data: data.collect() }.into()))
}
