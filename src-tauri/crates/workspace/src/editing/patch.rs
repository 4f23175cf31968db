//! Turns one value into another within a TOML document, touching only what differs.

use super::lists::patch_list;
use super::{to_value, unwritable};
use mode_syntax::Fault;
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Key, Table, TableLike, Value};

/// Makes the entry `key` of the table `parent` say `new`. With `old`, which it says now, the rest stays as written.
pub(crate) fn patch(parent: &mut Item, key: &str, old: Option<&toml::Value>, new: &toml::Value) -> Result<(), Fault> {
    if old == Some(new) {
        return Ok(());
    }
    let has_headings = takes_headings(parent);
    let table = parent.as_table_like_mut().ok_or_else(|| unwritable(key))?;
    let Some(place) = table.get_mut(key) else {
        table.insert(key, to_item(new, has_headings)?);
        tidy_inline(parent);
        return Ok(());
    };
    patch_item(place, old, new)
}

/// Makes an item that was read as `old` say `new`.
pub fn patch_value<T: Serialize>(place: &mut Item, old: &T, new: &T) -> Result<(), Fault> {
    patch_item(place, Some(&to_value(old)?), &to_value(new)?)
}

pub(super) fn patch_item(place: &mut Item, old: Option<&toml::Value>, new: &toml::Value) -> Result<(), Fault> {
    match (old, new) {
        _ if old == Some(new) => Ok(()),
        (Some(toml::Value::Table(old)), toml::Value::Table(new)) if place.is_table_like() => {
            patch_table(place, old, new)
        }
        (Some(toml::Value::Array(old)), toml::Value::Array(new))
            if place.is_array() || (place.is_array_of_tables() && !new.is_empty()) =>
        {
            patch_list(place, old, new)
        }
        _ => {
            match place.as_value_mut() {
                Some(value) => replace_value(value, to_inline(new)?),
                None => *place = to_item(new, true)?,
            }
            Ok(())
        }
    }
}

fn patch_table(place: &mut Item, old: &toml::Table, new: &toml::Table) -> Result<(), Fault> {
    let mut old = old.clone();
    if let Some(table) = place.as_table_like_mut() {
        for (from, to) in renamed_keys(&old, new) {
            rename(table, &from, &to);
            let value = old.remove(&from);
            old.extend(value.map(|value| (to, value)));
        }
        for key in old.keys().filter(|key| !new.contains_key(*key)) {
            table.remove(key);
        }
    }
    new.iter().try_for_each(|(key, value)| patch(place, key, old.get(key), value))?;
    if old.len() != new.len() {
        tidy_inline(place);
    }
    Ok(())
}

/// Pairs each new key with one that has gone from between the same neighbours: by its value, or else in order.
fn renamed_keys(old: &toml::Table, new: &toml::Table) -> Vec<(String, String)> {
    let gaps = |own: &toml::Table, other: &toml::Table| {
        let keys: Vec<String> = own.keys().cloned().collect();
        keys.split(|key| other.contains_key(key)).map(<[String]>::to_vec).collect::<Vec<_>>()
    };
    let mut pairs = Vec::new();
    for (gone, added) in gaps(old, new).into_iter().zip(gaps(new, old)) {
        let mut gone = gone.as_slice();
        for (index, to) in added.iter().enumerate() {
            let Some(first) = gone.first() else { break };
            // Enough must be left for the keys after this one, or they would lose their place.
            let spare = gone.len().saturating_sub(added.len() - index);
            let skipped = gone[..=spare].iter().position(|from| old[from] == new[to]).unwrap_or(0);
            pairs.push((gone.get(skipped).unwrap_or(first).clone(), to.clone()));
            gone = &gone[skipped + 1..];
        }
    }
    pairs
}

/// The entry keeps its place and its comments.
fn rename(table: &mut dyn TableLike, from: &str, to: &str) {
    let names: Vec<String> = table.iter().map(|(name, _)| name.to_owned()).collect();
    for name in names {
        let (Some(mut key), Some(item)) = (table.key(&name).cloned(), table.remove(&name)) else { continue };
        if name == from {
            key = Key::new(to).with_leaf_decor(key.leaf_decor().clone()).with_dotted_decor(key.dotted_decor().clone());
        }
        table.entry_format(&key).or_insert(item);
    }
}

fn replace_value(written: &mut Value, mut new: Value) {
    *new.decor_mut() = written.decor().clone();
    *written = new;
}

/// A new table is written like the last of its neighbours, which also keeps it after them.
fn takes_headings(parent: &Item) -> bool {
    let Item::Table(parent) = parent else { return false };
    match parent.iter().map(|(_, item)| item).filter(|item| item.is_table_like()).last() {
        Some(Item::Table(neighbour)) => !neighbour.is_dotted(),
        Some(_) => false,
        None => !parent.is_dotted(),
    }
}

/// The space before a closing brace belongs to the last entry, so it is out of place once that is another.
fn tidy_inline(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut().filter(|table| !table.to_string().trim().contains('\n')) {
        table.fmt();
    }
}

pub(super) fn to_inline(new: &toml::Value) -> Result<Value, Fault> {
    new.serialize(toml_edit::ser::ValueSerializer::new()).map_err(unwritable)
}

fn to_item(new: &toml::Value, has_headings: bool) -> Result<Item, Fault> {
    if !has_headings {
        return to_inline(new).map(Item::Value);
    }
    let text = toml::to_string_pretty(&std::collections::BTreeMap::from([("item", new)])).map_err(unwritable)?;
    let mut item = text.parse::<DocumentMut>().map_err(unwritable)?.remove("item").unwrap_or_default();
    forget_positions(&mut item);
    Ok(item)
}

/// A parsed table remembers its place in its own document, which means nothing in another.
fn forget_positions(item: &mut Item) {
    let forget = |table: &mut Table| {
        table.set_position(None);
        table.decor_mut().clear();
        table.iter_mut().for_each(|(_, inner)| forget_positions(inner));
    };
    match item {
        Item::Table(table) => forget(table),
        Item::ArrayOfTables(tables) => tables.iter_mut().for_each(forget),
        _ => {}
    }
}
