//! Changes to `studio.toml` that the studio makes for the user. Comments and layout stay as they are.

use crate::settings::{SETTINGS_FILE, Settings, VERSION};
use crate::{Workspace, write_atomically};
use mode_syntax::edge::{self, Decoded, FileFormat};
use mode_syntax::{Fault, Msg, ProfileId};
use mode_world::files::read_text;
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Table, value};

pub(crate) fn unwritable(error: impl std::fmt::Display) -> Fault {
    Fault::new("bad-settings", Msg::verbatim(error)).within(Msg::verbatim(SETTINGS_FILE))
}

impl Workspace {
    /// Edits the file on disk, or creates it. Gives this snapshot with the new settings.
    pub fn edit_settings(&self, edit: impl FnOnce(&mut DocumentMut) -> Result<(), Fault>) -> Result<Self, Fault> {
        let path = self.root().join(SETTINGS_FILE);
        let Decoded { text, format } = match path.exists() {
            true => read_text(&path)?,
            false => Decoded { text: format!("version = {VERSION}\n"), format: FileFormat::default() },
        };
        Settings::parse(&text).map_err(|error| error.fault)?;
        let mut document: DocumentMut = text.parse().map_err(unwritable)?;
        if !path.exists() && self.is_lone_file() {
            // Otherwise whatever else is in its folder would become part of the workspace.
            document["files"] =
                value(self.project().files.iter().map(|file| &*file.name).collect::<toml_edit::Array>());
        }
        edit(&mut document)?;
        let text = document.to_string();
        Settings::parse(&text).map_err(|error| error.fault)?;
        write_atomically(&path, &edge::encode(&text, format).unwrap_or_else(|_| text.clone().into_bytes()))?;
        Ok(self.with_text(SETTINGS_FILE, text.into()))
    }

    pub fn set_profile(&self, profile: ProfileId) -> Result<(), Fault> {
        self.set_setting(&["profile"], &profile)
    }

    /// Sets the value at a path of keys, such as `["params", "city"]` or `["extract", "days"]`.
    pub fn set_setting(&self, keys: &[&str], new: &impl Serialize) -> Result<(), Fault> {
        self.edit_settings(|document| set(document, keys, to_item(new)?)).map(drop)
    }
}

/// As tables under headings, the way a person would write it.
fn to_item(new: &impl Serialize) -> Result<Item, Fault> {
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

fn set(document: &mut DocumentMut, keys: &[&str], mut new: Item) -> Result<(), Fault> {
    let mut place = document.as_item_mut();
    for key in keys {
        if place.is_none() {
            let mut table = Table::new();
            table.set_implicit(true);
            *place = Item::Table(table);
        }
        if place.is_inline_table() {
            new.make_value();
        }
        place = place.get_mut(key).ok_or_else(|| unwritable(keys.join(".")))?;
    }
    if let (Some(old), Some(new)) = (place.as_value(), new.as_value_mut()) {
        *new.decor_mut() = old.decor().clone();
    }
    *place = new;
    Ok(())
}
