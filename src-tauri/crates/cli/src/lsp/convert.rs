//! Between byte offsets and file names, and the protocol's positions and URIs.

use super::documents::View;
use lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};
use mode_analysis::{Edit, FileEdits};
use mode_syntax::edge::{self, Offsets};
use mode_syntax::{Loc, Msg, Span};
use std::path::{Path, PathBuf};
use url::Url;

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok()?.to_file_path().ok()
}

pub fn uri_in(root: &Path, name: &str) -> Option<Uri> {
    Url::from_file_path(root.join(name)).ok()?.as_str().parse().ok()
}

pub fn range_in(offsets: &Offsets<'_>, span: Span) -> Range {
    let position = |offset: u32| {
        let edge::Position { line, column } = offsets.to_utf16_position(offset as usize);
        Position::new(line, column)
    };
    Range::new(position(span.start), position(span.end))
}

fn text_edits(offsets: &Offsets<'_>, edits: Vec<Edit>) -> Vec<TextEdit> {
    edits.into_iter().map(|edit| TextEdit::new(range_in(offsets, edit.span), edit.text)).collect()
}

impl View<'_> {
    pub fn say(&self, message: &Msg) -> String {
        message.get(self.client.lang).into()
    }

    pub fn offset(&self, position: Position) -> usize {
        self.offsets().from_utf16_position(edge::Position { line: position.line, column: position.character })
    }

    pub fn range(&self, span: Span) -> Range {
        range_in(self.offsets(), span)
    }

    pub fn text_edits(&self, edits: Vec<Edit>) -> Vec<TextEdit> {
        text_edits(self.offsets(), edits)
    }

    /// Calls `convert` with the URI and the offsets of any file of the workspace.
    fn in_file<T>(&self, name: &str, convert: impl FnOnce(Uri, &Offsets<'_>) -> T) -> Option<T> {
        let uri = self.uri_of(name)?;
        Some(match name == &*self.file.name {
            true => convert(uri, self.offsets()),
            false => convert(uri, &Offsets::new(&self.text_of(name)?)),
        })
    }

    /// `places` has each file's together.
    pub fn locations(&self, places: &[Loc]) -> Vec<Location> {
        let files = places.chunk_by(|a, b| a.file == b.file).filter_map(|places| {
            self.in_file(&places[0].file, |uri, offsets| {
                places.iter().map(|place| Location::new(uri.clone(), range_in(offsets, place.span))).collect::<Vec<_>>()
            })
        });
        files.flatten().collect()
    }

    pub fn workspace_edit(&self, files: Vec<FileEdits>) -> WorkspaceEdit {
        let change = |FileEdits { file, edits }| self.in_file(&file, |uri, offsets| (uri, text_edits(offsets, edits)));
        WorkspaceEdit::new(files.into_iter().filter_map(change).collect())
    }
}
