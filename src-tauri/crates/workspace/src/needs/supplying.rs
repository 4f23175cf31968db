//! Meets a need with what the user has typed, pasted or picked.

use super::NeedKind;
use crate::editing::unwritable;
use crate::keeping::entries_in;
use crate::{Workspace, write_atomically};
use mode_syntax::{Fault, fault};
use mode_world::database::{SampleData, read_rows};
use mode_world::stand_ins::{ApiStandIn, QueryStandIn};
use serde::Serialize;
use std::path::Path;

const DATA_FOLDER: &str = "data";

impl Workspace {
    /// `text` is rows with a header for a table or a query, a response or an output for a call, or a parameter's value.
    pub fn supply(&self, kind: NeedKind, name: &str, text: &str) -> Result<(), Fault> {
        if self.secrets().mask(text) != text || (kind == NeedKind::Parameter && self.secrets().is_secret(name, text)) {
            return Err(fault!(
                "credential",
                "没有保存：其中含有密钥，而密钥不写入工作区的文件。请在消息框旁的「参数」里提供它",
                "Not saved: it holds a credential, and those are never written to the workspace. Give it under Parameters, beside the message box"
            ));
        }
        match kind {
            NeedKind::Table => self.add_data(&format!("{name}.csv"), text.as_bytes()),
            NeedKind::Query => self.append("queries", &fixed_rows(name, text)?),
            NeedKind::Endpoint | NeedKind::Command => {
                self.append("apis", &ApiStandIn { name: name.into(), body: Some(text.into()), ..ApiStandIn::default() })
            }
            NeedKind::Parameter => self.set_setting(&["params", name], &text),
            NeedKind::Model | NeedKind::Action => {
                Err(fault!("not-text", "这一项不能用文字提供", "This need cannot be met with a text"))
            }
        }
    }

    /// Copies a script or a database into the sample data, or a sheet as the rows of `table`.
    pub fn add_sample_file(&self, path: &Path, table: &str) -> Result<(), Fault> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = match extension.as_str() {
            "csv" | "tsv" => format!("{table}.{extension}"),
            _ => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        self.add_data(&name, &std::fs::read(path).map_err(|error| Fault::io(path, error))?)
    }

    /// A file that does not load beside the others is not added.
    fn add_data(&self, file_name: &str, bytes: &[u8]) -> Result<(), Fault> {
        if file_name.contains(['/', '\\', ':']) || file_name.starts_with(['.', '~']) {
            return Err(fault!("bad-name", "{file_name} 不能用作文件名", "{file_name} cannot be the name of a file"));
        }
        let name = format!("{DATA_FOLDER}/{file_name}");
        let (folder, target) = (self.root().join(DATA_FOLDER), self.root().join(&name));
        if target.symlink_metadata().is_ok() {
            return Err(fault!("file-exists", "{name} 已存在", "{name} already exists"));
        }
        // A link in a workspace from someone else must not lead the write outside it.
        if folder.symlink_metadata().is_ok() {
            self.files().path(DATA_FOLDER)?;
        }
        let listed = &self.settings().data;
        let is_listed = listed.iter().any(|entry| self.root().join(entry) == folder || *entry == name);
        let data: Vec<String> = listed.iter().cloned().chain((!is_listed).then_some(name)).collect();
        write_atomically(&target, bytes)?;
        let added = self.load_and_list(&data, &target);
        if added.is_err() {
            std::fs::remove_file(&target).map_err(|error| Fault::io(&target, error))?;
        }
        added
    }

    fn load_and_list(&self, data: &Vec<String>, added: &Path) -> Result<(), Fault> {
        let paths: Result<Vec<_>, _> = data.iter().map(|name| self.files().path(name)).collect();
        SampleData::new(&paths?, self.settings().dialect).catalogue()?.require_use_of(added)?;
        if *data == self.settings().data { Ok(()) } else { self.set_setting(&["data"], data) }
    }

    fn append(&self, key: &str, entry: &impl Serialize) -> Result<(), Fault> {
        let mut table = toml_edit::ser::to_document(entry).map_err(unwritable)?.into_table();
        table.set_position(None);
        let edit = |document: &mut toml_edit::DocumentMut| {
            entries_in(document, key)?.push(table);
            Ok(())
        };
        self.edit_settings(edit).map(drop)
    }
}

fn fixed_rows(name: &str, text: &str) -> Result<QueryStandIn, Fault> {
    let table = read_rows(text)?;
    let named = |row: Vec<_>| {
        let cells = table.columns.iter().cloned().zip(row);
        cells.filter(|(_, value)| *value != mode_sql::SqlValue::Null).collect()
    };
    let rows = table.rows.iter().cloned().map(named).collect();
    Ok(QueryStandIn { name: name.into(), columns: table.columns, rows, ..QueryStandIn::default() })
}
