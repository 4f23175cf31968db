//! Writes kept answers to `studio.toml`, and the long ones to files of their own.

use crate::editing::unwritable;
use crate::{Workspace, write_atomically};
use mode_syntax::Fault;
use mode_world::stand_ins::{ANSWERS_FOLDER, AnswerFile, KeptAnswer, StandIns, one_row_a_line};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

const KEPT: &str = "kept";

impl Workspace {
    /// Adds the kept answers of `stand_ins`. Each replaces one that was kept for the same question, and nothing else.
    pub fn keep_stand_ins(&self, stand_ins: &StandIns) -> Result<Self, Fault> {
        self.edit_settings(|document| {
            for mut kept in stand_ins.kept.iter().cloned() {
                if let Some(file) = kept.set_apart()? {
                    self.write_answer(&file)?;
                }
                put(entries_in(document, KEPT)?, &kept)?;
            }
            Ok(())
        })
    }

    fn write_answer(&self, file: &AnswerFile) -> Result<(), Fault> {
        // A link in a workspace from someone else must not lead the write outside it.
        for name in [ANSWERS_FOLDER, &file.name] {
            if self.root().join(name).symlink_metadata().is_ok() {
                self.files().path(name)?;
            }
        }
        write_atomically(&self.root().join(&file.name), file.text.as_bytes())
    }
}

/// The list at a key, such as `[[kept]]`, however it was written.
pub(crate) fn entries_in<'d>(document: &'d mut DocumentMut, key: &str) -> Result<&'d mut ArrayOfTables, Fault> {
    let place = &mut document[key];
    let entries = match std::mem::take(place) {
        Item::None => ArrayOfTables::new(),
        Item::Value(Value::Array(array)) if array.is_empty() => ArrayOfTables::new(),
        other => other.into_array_of_tables().map_err(|_| unwritable(key))?,
    };
    *place = Item::ArrayOfTables(entries);
    place.as_array_of_tables_mut().ok_or_else(|| unwritable(key))
}

/// A replaced entry gives the new one its place, and the comment above it.
fn put(entries: &mut ArrayOfTables, kept: &KeptAnswer) -> Result<(), Fault> {
    let mut new = toml_edit::ser::to_document(kept).map_err(unwritable)?.into_table();
    new.set_position(None);
    one_row_a_line(&mut new);
    let is_replaced = |entry: &Table| {
        let older = toml_edit::de::from_document::<KeptAnswer>(DocumentMut::from(entry.clone()));
        older.is_ok_and(|older| kept.replaces(&older))
    };
    let replaced: Vec<usize> = (0..entries.len()).filter(|&at| entries.get(at).is_some_and(is_replaced)).collect();
    for &at in replaced.iter().skip(1).rev() {
        entries.remove(at);
    }
    match replaced.first().and_then(|&at| entries.get_mut(at)) {
        Some(old) => {
            new.set_position(old.position());
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => entries.push(new),
    }
    Ok(())
}
