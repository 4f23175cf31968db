//! Turns one list into another within a TOML document. The entries that stay keep their places and comments.

use super::patch::{patch_item, to_inline};
use super::unwritable;
use mode_syntax::Fault;
use similar::{Algorithm, capture_diff_slices};
use toml_edit::{Array, InlineTable, Item, RawString, Value};

pub(super) fn patch_list(list: &mut Item, old: &[toml::Value], new: &[toml::Value]) -> Result<(), Fault> {
    let texts = |values: &[toml::Value]| values.iter().map(ToString::to_string).collect::<Vec<_>>();
    // The list already holds the new entries up to here.
    let mut done = 0;
    let mut old = old.iter();
    for change in capture_diff_slices(Algorithm::Myers, &texts(old.as_slice()), &texts(new)) {
        let (before, after) = (change.old_range().len(), change.new_range().len());
        for step in 0..before.max(after) {
            let replaced = if step < before { old.next() } else { None };
            match (replaced, step < after) {
                (Some(replaced), true) => {
                    let entry = list.get_mut(done).ok_or_else(|| unwritable(replaced))?;
                    patch_item(entry, Some(replaced), &new[done])?;
                    done += 1;
                }
                (Some(_), false) => remove(list, done),
                (None, _) => {
                    insert(list, done, to_inline(&new[done])?);
                    done += 1;
                }
            }
        }
    }
    Ok(())
}

fn text_of(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().into()
}

fn remove(list: &mut Item, at: usize) {
    match list {
        Item::ArrayOfTables(tables) => drop(tables.remove(at)),
        Item::Value(Value::Array(array)) => remove_keeping_comments(array, at),
        _ => {}
    }
}

/// The comment at the end of a line belongs, in the document, to the entry on the next.
fn remove_keeping_comments(array: &mut Array, at: usize) {
    let before = text_of(array.remove(at).decor().prefix());
    match array.get_mut(at) {
        Some(next) => {
            let own = text_of(next.decor().prefix());
            next.decor_mut().set_prefix(before + own.trim_start());
        }
        None if before.contains('#') => {
            let trailing = text_of(Some(array.trailing()));
            array.set_trailing(before + trailing.trim_start());
        }
        None => {}
    }
}

fn insert(list: &mut Item, at: usize, mut value: Value) {
    match list {
        Item::ArrayOfTables(tables) => {
            tables.insert(at, value.as_inline_table().cloned().map(InlineTable::into_table).unwrap_or_default());
        }
        Item::Value(Value::Array(array)) => {
            let neighbour = text_of(array.iter().last().and_then(|last| last.decor().prefix()));
            let prefix = match neighbour.rfind('\n') {
                Some(line_start) => &neighbour[line_start..],
                None if at == 0 => "",
                None => " ",
            };
            if let Some(first) = array.get_mut(0).filter(|_| at == 0 && prefix.is_empty()) {
                first.decor_mut().set_prefix(" ");
            }
            value.decor_mut().set_prefix(prefix);
            array.insert_formatted(at, value);
        }
        _ => {}
    }
}
