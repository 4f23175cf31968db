//! Changes a row of the sample data, in the sheet that it comes from.

use super::tables::{cell_texts, sheet_of, why_read_only};
use crate::{Workspace, name_in, write_atomically};
use mode_sql::Column;
use mode_syntax::{Fault, fault};
use mode_world::database::SampleTable;
use mode_world::sheets::{RowEdit, Shown};
use serde::Deserialize;
use ts_rs::TS;

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum TableEdit {
    /// No `value` is NULL.
    Change {
        row: SeenRow,
        column: String,
        value: Option<String>,
    },
    Delete {
        row: SeenRow,
    },
    /// By column. Those that are left out are NULL.
    Add {
        cells: Vec<(String, Option<String>)>,
    },
}

/// A row as [`Workspace::table_rows`] gave it.
#[derive(Debug, Deserialize, TS)]
pub struct SeenRow {
    pub wanted: String,
    pub index: u32,
    pub cells: Vec<Option<String>>,
}

impl Workspace {
    pub fn edit_table(&self, table: &str, edit: TableEdit) -> Result<(), Fault> {
        let table = self.sample_table(table)?;
        let file = name_in(self.root(), &table.file);
        why_read_only(&table, &file).map_or(Ok(()), |why| Err(Fault::new("not-editable", why)))?;
        // A link in a workspace from someone else must not lead the write outside it.
        let path = self.files().path(&file)?;
        let edit = match edit {
            TableEdit::Change { row, column, value } => {
                value.iter().try_for_each(|text| self.refuse_credentials(text))?;
                RowEdit::Change { row: self.shown(&table, row)?, cell: (column, value) }
            }
            TableEdit::Delete { row } => RowEdit::Delete { row: self.shown(&table, row)? },
            TableEdit::Add { cells } => {
                cells
                    .iter()
                    .filter_map(|(_, value)| value.as_ref())
                    .try_for_each(|text| self.refuse_credentials(text))?;
                RowEdit::Add { cells }
            }
        };
        let before = std::fs::read(&path).map_err(|error| Fault::io(&path, error))?;
        let after = sheet_of(&table)?.edited(&edit, &self.choices_for(&table), &defined_columns(&table))?;
        write_atomically(&path, &after)?;

        // Only loading shows a key that is taken, or a value that makes the other rows read otherwise.
        let added = match edit {
            RowEdit::Change { .. } => 0,
            RowEdit::Delete { .. } => -1,
            RowEdit::Add { .. } => 1,
        };
        let now = self.sample_table(&table.name)?;
        let refusal = match now.fault {
            Some(fault) => Fault { message: self.without_root(&fault.message), ..fault },
            None if now.row_count == table.row_count.and_then(|count| count.checked_add_signed(added)) => return Ok(()),
            None => fault!("not-editable", "其他行会因此被读错", "It would make other rows read wrongly"),
        };
        write_atomically(&path, &before)?;
        Err(refusal.within(mode_syntax::msg!("没有修改", "Nothing was changed")))
    }

    fn shown(&self, table: &SampleTable, seen: SeenRow) -> Result<Shown, Fault> {
        let index = seen.index as usize;
        let row = self.sample_data()?.page(&table.name, &seen.wanted, index..index + 1)?.rows.pop();
        let kinds = || table.columns.iter().map(|column| column.kind);
        let row = row.filter(|row| cell_texts(row, kinds()) == seen.cells).ok_or_else(|| {
            fault!(
                "changed-on-disk",
                "没有修改：这一行在显示之后已经变了",
                "Nothing was changed: the row has changed since it was shown"
            )
        })?;
        Ok(Shown { index, values: table.columns.iter().map(|column| column.name.clone()).zip(row).collect() })
    }
}

/// Those that another file has given the table, before its sheet was read.
pub(super) fn defined_columns(table: &SampleTable) -> Vec<Column> {
    let reading = table.sheet.as_ref().and_then(|sheet| sheet.reading.as_ref());
    let is_defined = reading.is_none_or(|reading| reading.columns.iter().any(|column| column.is_defined));
    if is_defined { table.columns.clone() } else { Vec::new() }
}
