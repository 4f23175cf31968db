//! Adds to the sample data what the user has dropped, picked or pasted.

use super::changing::defined_columns;
use super::tables::cell_texts;
use crate::{Workspace, name_in, write_atomically};
use mode_sql::Column;
use mode_syntax::{Fault, Msg, fault};
use mode_world::sheets::{self, Choices, Reading, Sheet};
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

const DATA_FOLDER: &str = "data";
const PREVIEW_ROWS: usize = 50;
/// What is wrong with a sheet that the user can put right by saying how it is read.
const AMBIGUITIES: [&str; 7] =
    ["csv-no-header", "csv-date", "csv-number", "csv-short", "csv-header", "csv-width", "csv-quote"];

/// What pasted rows would become.
#[derive(Debug, Serialize, TS)]
pub struct PastePreview {
    pub reading: Reading,
    /// The first of them.
    pub rows: Vec<Vec<Option<String>>>,
}

impl Workspace {
    /// Adds a sheet, a script or a database, and gives the tables that it fills. One sheet becomes `table`, if that is
    /// given. A file from outside the workspace is copied into it.
    pub fn add_sample_file(&self, path: &Path, table: Option<&str>, replace: bool) -> Result<Vec<String>, Fault> {
        let own_name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_one_sheet = || sheets::has_extension(path) && Sheet::open(path).is_ok_and(|sheets| sheets.len() == 1);
        let has_other_name = |table: &&str| !path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(table));
        let table = table.filter(has_other_name).filter(|_| is_one_sheet());
        let inside = path.to_str().and_then(|path| self.files().path(path).ok());
        if let Some(inside) = inside.filter(|_| table.is_none()) {
            return self.load_and_list(&name_in(self.root(), &inside));
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = table.map_or_else(|| own_name.into(), |table| format!("{table}.{extension}"));
        self.add_data(&name, &std::fs::read(path).map_err(|error| Fault::io(path, error))?, replace)
    }

    pub fn preview_paste(&self, table: &str, text: &str, choices: &Choices) -> Result<PastePreview, Fault> {
        let (reading, rows) = Sheet::of_text(text).first_rows(choices, &self.defined_for(table), PREVIEW_ROWS)?;
        let rows = rows.iter().map(|row| cell_texts(row, reading.columns.iter().map(|column| column.kind))).collect();
        Ok(PastePreview { reading, rows })
    }

    /// Saves them as a CSV file with a header, whatever they were copied from.
    pub fn paste_rows(&self, table: &str, text: &str, choices: &Choices, replace: bool) -> Result<(), Fault> {
        self.refuse_credentials(text)?;
        let csv = Sheet::of_text(text).to_csv(choices, &self.defined_for(table))?;
        let file_name = format!("{table}.csv");
        self.add_data(&file_name, csv.as_bytes(), replace)?;
        // The file has the header, the separator and the quotes that were chosen, but its values are spelt as they were.
        let Choices { day_first, decimal_comma, nulls, types, .. } = choices.clone();
        let header =
            choices.header.map(|_| 1).filter(|_| Sheet::of_text(&csv).reading(&Choices::default(), &[]).is_err());
        let lasting = Choices { header, day_first, decimal_comma, nulls, types, ..Choices::default() };
        self.keep_choices(&format!("{DATA_FOLDER}/{file_name}"), &lasting)
    }

    fn defined_for(&self, table: &str) -> Vec<Column> {
        self.sample_table(table).map(|table| defined_columns(&table)).unwrap_or_default()
    }

    /// A file that is of no use beside the others is not added.
    fn add_data(&self, file_name: &str, bytes: &[u8], replace: bool) -> Result<Vec<String>, Fault> {
        if file_name.contains(['/', '\\', ':']) || file_name.starts_with(['.', '~']) {
            return Err(fault!("bad-name", "{file_name} 不能用作文件名", "{file_name} cannot be the name of a file"));
        }
        let name = format!("{DATA_FOLDER}/{file_name}");
        let target = self.root().join(&name);
        // A link in a workspace from someone else must not lead the write outside it.
        for place in [DATA_FOLDER, &name].into_iter().filter(|it| self.root().join(it).symlink_metadata().is_ok()) {
            self.files().path(place)?;
        }
        let before = match target.exists() {
            true if !replace => return Err(fault!("file-exists", "{name} 已存在", "{name} already exists")),
            true => Some(std::fs::read(&target).map_err(|error| Fault::io(&target, error))?),
            false => None,
        };
        write_atomically(&target, bytes)?;
        let added = self.load_and_list(&name);
        match (&added, before) {
            (Ok(_), _) => {}
            (Err(_), Some(before)) => write_atomically(&target, &before)?,
            (Err(_), None) => std::fs::remove_file(&target).map_err(|error| Fault::io(&target, error))?,
        }
        added
    }

    fn load_and_list(&self, name: &str) -> Result<Vec<String>, Fault> {
        let (path, listed) = (self.files().path(name)?, &self.settings().data);
        let takes_it_in =
            |entry: &String| self.files().path(entry).is_ok_and(|it| it == path || Some(&*it) == path.parent());
        let mut data = listed.clone();
        if !listed.iter().any(takes_it_in) {
            data.push(name.into());
        }
        let catalogue = self.sample_of(&data)?.catalogue()?;
        if let Err(fault) = catalogue.require_use_of(&path)
            && !AMBIGUITIES.contains(&&*fault.code)
        {
            return Err(Fault { message: self.without_root(&fault.message), ..fault });
        }
        let filled = catalogue.tables.iter().filter(|table| table.file == path);
        let tables: Vec<String> = filled.map(|table| table.name.clone()).collect();
        if tables.is_empty() && !is_sample_file(&path) {
            let fault = fault!("sample-format", "这种文件不能用作示例数据", "This kind of file cannot be sample data");
            return Err(fault.within(Msg::verbatim(name)));
        }
        if data != *listed {
            self.set_setting(&["data"], &data)?;
        }
        Ok(tables)
    }
}

pub fn sample_extensions() -> Vec<&'static str> {
    [&sheets::EXTENSIONS[..], &["sql", "db", "db3", "sqlite", "sqlite3"]].concat()
}

pub fn is_sample_file(path: &Path) -> bool {
    path.extension().is_some_and(|own| sample_extensions().iter().any(|known| own.eq_ignore_ascii_case(known)))
}
