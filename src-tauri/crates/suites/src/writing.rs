//! Adds files to a workspace's suites, laid out as a person would write them, and never over another.

use mode_syntax::{Fault, Msg, edge};
use mode_workspace::{Workspace, write_atomically};
use mode_world::files::read_text;
use serde::Serialize;
use std::path::Path;
use toml_edit::{Item, Table};

const LONGEST_NAME: usize = 40;
const LONGEST_LINE: usize = 100;

pub(crate) fn to_toml(value: &impl Serialize) -> Result<String, Fault> {
    let document = toml_edit::ser::to_document(value);
    let mut document = document.map_err(|error| Fault::new("bad-case", Msg::verbatim(error)))?;
    unfold(document.as_table_mut());
    Ok(document.to_string())
}

/// The lists of a file become sections, and what is small stays on one line.
pub(crate) fn unfold(table: &mut Table) {
    for (mut key, item) in table.iter_mut() {
        match key.get() {
            "turns" | "cases" | "replies" | "apis" | "queries" | "kept" | "changes" if item.is_array() => {
                *item = std::mem::take(item).into_array_of_tables().map_or_else(|same| same, Item::ArrayOfTables);
                item.as_array_of_tables_mut().into_iter().flat_map(|tables| tables.iter_mut()).for_each(unfold);
                key.fmt();
            }
            "expect" => {
                *item = std::mem::take(item).into_table().map_or_else(|same| same, Item::Table);
                item.as_table_mut().into_iter().for_each(unfold);
                key.fmt();
            }
            _ => {
                if let Some(list) =
                    item.as_array_mut().filter(|list| list.len() > 1 && list.to_string().len() > LONGEST_LINE)
                {
                    list.iter_mut().for_each(|value| value.decor_mut().set_prefix("\n  "));
                    list.set_trailing_comma(true);
                    list.set_trailing("\n");
                }
            }
        }
    }
}

/// Names for a file, without its ending, that are made from `title` and safe on any system: `trip`, `trip-2` and so on.
pub(crate) fn names_for(title: &str) -> impl Iterator<Item = String> + use<> {
    let words: Vec<_> =
        title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").to_lowercase().chars().take(LONGEST_NAME).collect();
    let name = name.trim_end_matches('-');
    let is_device =
        matches!(name.trim_end_matches(|c: char| c.is_ascii_digit()), "con" | "prn" | "aux" | "nul" | "com" | "lpt");
    let name = if name.is_empty() || is_device { format!("scenario{name}") } else { name.into() };
    std::iter::once(name.clone()).chain((2..).map(move |number| format!("{name}-{number}")))
}

/// A name, without its ending, that no `.toml` file of the folder has.
pub(crate) fn free_name(workspace: &Workspace, folder: &str, title: &str) -> String {
    let is_free = |name: &String| !workspace.root().join(folder).join(format!("{name}.toml")).exists();
    names_for(title).find(is_free).unwrap_or_default()
}

/// Replaces a file's text. It keeps its line endings, and its encoding if that can hold the text.
pub(crate) fn rewrite(workspace: &Workspace, file: &str, text: String) -> Result<(), Fault> {
    let path = workspace.files().path(file)?;
    let format = read_text(&path)?.format;
    write_atomically(&path, &edge::encode(&text, format).unwrap_or_else(|_| text.into_bytes()))
}

/// A link in a workspace from someone else must not lead the write outside it.
pub(crate) fn write_inside(workspace: &Workspace, file: &str, text: &str) -> Result<(), Fault> {
    let existing = Path::new(file).ancestors().find(|part| workspace.root().join(part).exists());
    existing.map(|part| workspace.files().path(&part.to_string_lossy())).transpose()?;
    write_atomically(&workspace.root().join(file), text.as_bytes())
}
