//! Changes to `studio.toml` that the studio makes for the user. Comments and layout stay as they are.

mod lists;
mod patch;

pub(crate) use patch::patch;
pub use patch::patch_value;

use crate::settings::{SETTINGS_FILE, Settings, VERSION};
use crate::{Workspace, write_atomically};
use mode_syntax::edge::{self, Decoded, FileFormat};
use mode_syntax::{Fault, Msg, ProfileId};
use mode_world::files::read_text;
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Table, TableLike};

/// Makes the new text of `studio.toml` out of the present one.
pub type Rewrite<'r> = Box<dyn FnOnce(&str) -> Result<String, Fault> + 'r>;

/// Whoever may hold a newer text of `studio.toml` than the disk does: the window, with its editor.
pub trait SettingsOwner: Send + Sync {
    /// Gives the new text.
    fn rewrite(&self, workspace: &Workspace, rewrite: Rewrite<'_>) -> Result<String, Fault>;
}

pub(crate) fn unwritable(error: impl std::fmt::Display) -> Fault {
    Fault::new("bad-settings", Msg::verbatim(error)).within(Msg::verbatim(SETTINGS_FILE))
}

impl Workspace {
    /// Every change to the settings goes through here. Gives this snapshot with the new settings.
    pub fn edit_settings(&self, edit: impl FnOnce(&mut DocumentMut) -> Result<(), Fault>) -> Result<Self, Fault> {
        let rewrite = Box::new(|old: &str| {
            Settings::parse(old).map_err(|error| error.fault)?;
            let mut document: DocumentMut = old.parse().map_err(unwritable)?;
            edit(&mut document)?;
            let new = document.to_string();
            Settings::parse(&new).map_err(|error| error.fault)?;
            Ok(new)
        });
        let text = match self.settings_owner() {
            Some(owner) => owner.rewrite(self, rewrite)?,
            None => self.rewrite_settings_on_disk(rewrite)?,
        };
        Ok(self.with_text(SETTINGS_FILE, text.into()))
    }

    /// Edits the file, or creates it. Gives the new text.
    pub fn rewrite_settings_on_disk(&self, rewrite: Rewrite<'_>) -> Result<String, Fault> {
        let path = self.root().join(SETTINGS_FILE);
        let Decoded { text, format } = match path.exists() {
            true => read_text(&path)?,
            false => Decoded { text: self.first_settings(), format: FileFormat::default() },
        };
        let text = rewrite(&text)?;
        // TOML declares no encoding, so text that the file's own cannot hold is safely written as UTF-8.
        let bytes = edge::encode(&text, format).unwrap_or_else(|_| text.clone().into_bytes());
        write_atomically(&path, &bytes)?;
        Ok(text)
    }

    fn first_settings(&self) -> String {
        if !self.is_lone_file() {
            return format!("version = {VERSION}\n");
        }
        // Otherwise whatever else is in its folder would become part of the workspace.
        let files: toml_edit::Array = self.project().files.iter().map(|file| &*file.name).collect();
        format!("version = {VERSION}\nfiles = {files}\n")
    }

    pub fn set_profile(&self, profile: ProfileId) -> Result<(), Fault> {
        self.set_setting(&["profile"], &profile)
    }

    /// Sets the value at a path of keys, such as `["params", "city"]`.
    pub fn set_setting<T: Serialize>(&self, keys: &[&str], new: &T) -> Result<(), Fault> {
        self.change_setting(keys, None, new)
    }

    /// Writes only what differs between `old`, which is what the file says now, and `new`.
    pub fn change_setting<T: Serialize>(&self, keys: &[&str], old: Option<&T>, new: &T) -> Result<(), Fault> {
        let old = old.map(to_value).transpose()?;
        let new = to_value(new)?;
        let Some((last, path)) = keys.split_last() else { return Ok(()) };
        self.edit_settings(|document| {
            let mut parent = document.as_item_mut();
            for key in path {
                let table = parent.as_table_like_mut().ok_or_else(|| unwritable(keys.join(".")))?;
                parent = headless_table(table, key);
            }
            patch(parent, last, old.as_ref(), &new)
        })?;
        Ok(())
    }
}

pub(crate) fn to_value(value: &impl Serialize) -> Result<toml::Value, Fault> {
    toml::Value::try_from(value).map_err(unwritable)
}

/// The item at a key. If there is none, a table whose heading is written only once it has values of its own.
pub(crate) fn headless_table<'t>(parent: &'t mut dyn TableLike, key: &str) -> &'t mut Item {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.entry(key).or_insert(Item::None)
}
