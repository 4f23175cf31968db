//! Meets a need with what the user has typed or pasted.

use super::NeedKind;
use crate::Workspace;
use crate::editing::unwritable;
use crate::keeping::entries_in;
use mode_syntax::{Fault, fault};
use mode_world::sheets::{Choices, read_rows};
use mode_world::stand_ins::{ApiStandIn, QueryStandIn};
use serde::Serialize;

impl Workspace {
    /// `text` is rows with a header for a table or a query, a response or an output for a call, or a parameter's value.
    pub fn supply(&self, kind: NeedKind, name: &str, text: &str) -> Result<(), Fault> {
        self.refuse_credentials(text)?;
        if kind == NeedKind::Parameter && self.secrets().is_secret(name, text) {
            return Err(holds_a_credential());
        }
        match kind {
            NeedKind::Table => self.paste_rows(name, text, &Choices::default(), false),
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

    pub(super) fn refuse_credentials(&self, text: &str) -> Result<(), Fault> {
        if self.secrets().mask(text) == text { Ok(()) } else { Err(holds_a_credential()) }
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

fn holds_a_credential() -> Fault {
    fault!(
        "credential",
        "没有保存：其中含有密钥，而密钥不写入工作区的文件。请在消息框旁的「参数」里提供它",
        "Not saved: it holds a credential, and those are never written to the workspace. Give it under Parameters, beside the message box"
    )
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
