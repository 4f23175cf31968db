//! A grid's file in the window: changing it, and adopting one of its wordings.

use crate::Studio;
use mode_suites::Comparison;
use mode_suites::grid::GridEdit;
use mode_syntax::Fault;

/// The change goes to the editor's text if the file is open.
pub(super) fn edit(studio: &Studio, file: Option<String>, edits: Vec<GridEdit>) -> Result<String, Fault> {
    let workspace = studio.workspace()?;
    let Some(file) = file else { return Comparison::create(&workspace, edits) };
    let rewrite = |text: &str| Comparison::edited(&workspace, &file, text, edits);
    studio.desk()?.rewrite(studio, &file, Box::new(rewrite))?;
    Ok(file)
}
