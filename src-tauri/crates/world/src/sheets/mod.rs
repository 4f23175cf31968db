//! The one reader of sheets: CSV, TSV, pasted rows and workbooks, as sample data, fixed rows, golden sets and chats.
//!
//! `source` gives records, `layout` finds the header among them, `walk` gives the rows below it, and `columns` finds
//! their types. Whatever was decided on the way is in the [`Reading`], and the user's [`Choices`] overrule it.

mod cells;
mod choices;
mod columns;
mod edit;
mod layout;
mod lines;
mod load;
mod notes;
mod reading;
mod record;
mod source;
mod split;
mod typed;
mod values;
mod walk;
mod workbook;
mod write;

pub use cells::{Cells, CellsRow};
pub use choices::{Choices, ColumnType, SheetChoices};
pub use edit::{RowEdit, Shown};
pub use layout::{Expected, Guide};
pub(crate) use load::{LoadedSheet, load};
pub use reading::{ColumnReading, Note, Reading, Remedy, SkippedLine};
pub use source::{Sheet, is_workbook};
pub use values::{flag, is_null};

use crate::files::Files;
use mode_sql::Rows;
use mode_syntax::{Fault, Msg, fault};
use std::path::Path;

pub const EXTENSIONS: [&str; 7] = ["csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods"];
/// Those of [`EXTENSIONS`] that are no text.
pub const WORKBOOK_EXTENSIONS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];

/// Reads pasted rows with a header. Numbers and dates are recognised column by column.
pub fn read_rows(text: &str) -> Result<Rows, Fault> {
    Sheet::of_text(text).rows(&Choices::default())
}

/// The sheets in a file of the workspace. A text is read as the editor holds it.
pub fn open_in(files: &Files, name: &str) -> Result<Vec<Sheet>, Fault> {
    if has_workbook_extension(Path::new(name)) {
        return Sheet::open(&files.path(name)?).map_err(|fault| fault.within(Msg::verbatim(name)));
    }
    Ok(vec![Sheet::of_text(&files.read(name)?)])
}

/// The rows of a file of the workspace. One worksheet of several is named as in `book.xlsx#Prices`.
pub fn read_file(files: &Files, name: &str) -> Result<Rows, Fault> {
    let (file, wanted) = split_name(name);
    let mut sheets = open_in(files, file)?;
    let all = sheets.iter().filter_map(Sheet::worksheet).collect::<Vec<_>>().join(", ");
    sheets.retain(|sheet| wanted.is_none() || sheet.worksheet() == wanted);
    let rows = match &sheets[..] {
        [sheet] => sheet.rows(&Choices::default()),
        _ => Err(fault!(
            "which-worksheet",
            "没有读取：请用 {file}#名称 指明一个工作表。其中有：{all}",
            "Nothing was read: name one worksheet, as in {file}#NAME. It has: {all}"
        )),
    };
    rows.map_err(|fault| fault.within(Msg::verbatim(name)))
}

/// `book.xlsx#Prices` as the file and the worksheet.
pub fn split_name(name: &str) -> (&str, Option<&str>) {
    let mut parts = name.match_indices('#').map(|(at, _)| (&name[..at], &name[at + 1..]));
    let named = parts.find(|(file, _)| has_workbook_extension(Path::new(file)));
    named.map_or((name, None), |(file, worksheet)| (file, Some(worksheet)))
}

pub fn has_extension(path: &Path) -> bool {
    is_among(path, &EXTENSIONS)
}

pub fn has_workbook_extension(path: &Path) -> bool {
    is_among(path, &WORKBOOK_EXTENSIONS)
}

fn is_among(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
