//! Reads each kind of sample file into SQLite.

use super::LOAD_TIME_LIMIT;
use super::catalogue::{Catalogue, PassedOver, SampleSheet, SampleTable};
use super::script::load_script;
use super::sqlite::{IS_USERS, STORAGE_FAILED, Sqlite};
use super::thread::Stop;
use super::tracking::column_list;
use crate::sheets::{self, LoadedSheet, Note, SheetChoices};
use jiff::ZonedDateTime;
use mode_sql::{Database, Dialect, Scripts, quoted};
use mode_syntax::{Fault, Msg, fault};
use std::fs;
use std::path::{Path, PathBuf};
use url::Url;

/// In the order of loading, so that a script can define the table that a CSV file fills.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Format {
    Sqlite,
    Script,
    Sheet,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "db" | "sqlite" | "sqlite3" | "db3" => Some(Self::Sqlite),
            "sql" => Some(Self::Script),
            _ => sheets::has_extension(path).then_some(Self::Sheet),
        }
    }
}

/// Builds the sample's database, one file after another.
pub(super) struct Loader<'a> {
    sqlite: Sqlite,
    dialect: Dialect,
    now: &'a ZonedDateTime,
    stop: &'a Stop,
    catalogue: Catalogue,
    scripts: Scripts,
    has_read_clock: bool,
}

/// Whether a fault says nothing about the data, so that the load must end and nothing of it be kept.
pub(super) fn ends_load(fault: &Fault) -> bool {
    ["io", "sql-stopped", "sql-timeout", STORAGE_FAILED].contains(&&*fault.code)
}

impl<'a> Loader<'a> {
    pub fn new(address: &str, dialect: Dialect, now: &'a ZonedDateTime, stop: &'a Stop) -> Result<Self, Fault> {
        let mut sqlite = Sqlite::open(address, dialect)?;
        // A database that is not finished is thrown away, so nothing needs to outlast a crash.
        sqlite.batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
        if !address.contains("vfs=memdb") {
            // An index is sorted there.
            sqlite.batch("PRAGMA temp_store = FILE")?;
        }
        Ok(Self {
            sqlite,
            dialect,
            now,
            stop,
            catalogue: Catalogue::default(),
            scripts: Scripts::new(dialect),
            has_read_clock: false,
        })
    }

    /// What is wrong with the file goes into the catalogue.
    pub fn load(&mut self, format: Format, path: &Path, choices: &SheetChoices) -> Result<(), Fault> {
        self.stop.check()?;
        let seed = path.file_name().unwrap_or_default().to_string_lossy();
        self.sqlite.start(self.now, &seed, LOAD_TIME_LIMIT, self.stop);
        let outcome = match format {
            Format::Sqlite => copy_database(&mut self.sqlite, path),
            Format::Script => self.load_script(path),
            Format::Sheet => self.load_sheets(path, choices),
        };
        match outcome.map_err(|fault| fault.within(Msg::verbatim(path.display()))) {
            Err(fault) if ends_load(&fault) => return Err(fault),
            Err(fault) => self.catalogue.faults.push(fault),
            Ok(()) => {}
        }
        self.has_read_clock |= self.sqlite.has_read_clock();
        for (name, _) in self.objects()? {
            self.entry(&name, path);
        }
        Ok(())
    }

    fn load_script(&mut self, path: &Path) -> Result<(), Fault> {
        let report = load_script(&mut self.sqlite, &mut self.scripts, path, self.dialect)?;
        self.catalogue.faults.extend(report.faults);
        for passed in report.passed_over {
            let (what, line, count) = (passed.what, passed.line, passed.count);
            self.catalogue.passed_over.push(PassedOver { file: path.into(), line, what, count });
        }
        // A later script may yet drop or complete them.
        let failed = self.scripts.failures().map(|(name, _)| name.as_str());
        for name in failed.chain(self.scripts.waiting_views()).map(String::from).collect::<Vec<_>>() {
            self.entry(&name, path);
        }
        Ok(())
    }

    fn finish_scripts(&mut self) -> Result<(), Fault> {
        self.sqlite.atomically(|sqlite| self.scripts.finish(sqlite))?;
        for (name, fault) in self.scripts.failures().cloned().collect::<Vec<_>>() {
            self.entry(&name, Path::new("")).fault = Some(fault);
        }
        // With these figures SQLite can choose between indexes.
        self.sqlite.batch("PRAGMA analysis_limit = 400; ANALYZE main")
    }

    fn load_sheets(&mut self, path: &Path, choices: &SheetChoices) -> Result<(), Fault> {
        let with_sheets = self.catalogue.tables.iter().filter(|table| table.sheet.is_some());
        let filled: Vec<String> = with_sheets.map(|table| table.name.clone()).collect();
        for LoadedSheet { table, worksheet, outcome } in sheets::load(&mut self.sqlite, path, choices, &filled) {
            let entry = self.entry(&table, path);
            let Some(outcome) = outcome else {
                let readings = entry.sheet.iter_mut().flat_map(|sheet| &mut sheet.reading);
                readings.for_each(|reading| reading.notes.push(Note::of_unread_workbook(path)));
                continue;
            };
            entry.file = path.into();
            entry.sheet = Some(SampleSheet { worksheet, reading: outcome.as_ref().ok().cloned() });
            match outcome {
                Err(fault) if ends_load(&fault) => return Err(fault),
                Err(fault) => self.fail(&table, path, fault.within(Msg::verbatim(path.display()))),
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// Returns whether the data depends on the clock.
    pub fn finish(mut self) -> Result<bool, Fault> {
        self.sqlite.start(self.now, "", LOAD_TIME_LIMIT, self.stop);
        self.finish_scripts()?;
        self.drop_failed()?;
        let objects = self.objects()?;
        let mut tables = std::mem::take(&mut self.catalogue.tables);
        let find = |table: &SampleTable| objects.iter().find(|(name, _)| name.eq_ignore_ascii_case(&table.name));
        tables.retain(|table| table.fault.is_some() || find(table).is_some());
        for table in tables.iter_mut().filter(|table| table.fault.is_none()) {
            table.is_view = find(table).is_some_and(|(_, is_view)| *is_view);
            if !table.is_view {
                let count = self.sqlite.number(&format!("SELECT count(*) FROM main.{}", quoted(&table.name)), &[])?;
                table.row_count = count.map(|count| count as u64);
            }
        }
        Catalogue { tables, ..self.catalogue }.write(&mut self.sqlite)?;
        Ok(self.has_read_clock)
    }

    /// The name of each table and view, and whether it is a view.
    fn objects(&mut self) -> Result<Vec<(String, bool)>, Fault> {
        let listed =
            format!("SELECT name, type FROM main.sqlite_schema WHERE type IN ('table', 'view') AND {IS_USERS}");
        let rows = self.sqlite.select(&listed, &[])?;
        Ok(rows.iter().map(|row| (row[0].to_string(), row[1].to_string() == "view")).collect())
    }

    fn entry(&mut self, name: &str, file: &Path) -> &mut SampleTable {
        let tables = &mut self.catalogue.tables;
        let at = tables.iter().position(|table| table.name.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
            tables.push(SampleTable { name: name.into(), file: file.into(), ..SampleTable::default() });
            tables.len() - 1
        });
        &mut tables[at]
    }

    /// The first cause is the one that is kept.
    fn fail(&mut self, table: &str, file: &Path, cause: Fault) {
        self.entry(table, file).fault.get_or_insert(cause);
    }

    /// A part of a table must not pass for the whole, also not through a view.
    fn drop_failed(&mut self) -> Result<(), Fault> {
        for (name, is_view) in self.objects()? {
            if self.catalogue.table(&name).is_some_and(|table| table.fault.is_some()) {
                self.sqlite.batch(&format!(
                    "DROP {} main.{}",
                    if is_view { "VIEW" } else { "TABLE" },
                    quoted(&name)
                ))?;
            }
        }
        for (view, _) in self.objects()?.into_iter().filter(|(_, is_view)| *is_view) {
            let Err(fault) = self.sqlite.select(&format!("SELECT * FROM main.{} LIMIT 0", quoted(&view)), &[]) else {
                continue;
            };
            if ends_load(&fault) {
                return Err(fault);
            }
            let sql =
                self.sqlite.texts("SELECT sql FROM main.sqlite_schema WHERE name = ?1", &[view.as_str().into()])?;
            let sql = sql.concat().to_lowercase();
            let mut read =
                self.catalogue.tables.iter().filter(|table| sql.contains(&quoted(&table.name).to_lowercase()));
            let cause = read.find_map(|table| table.fault.clone()).unwrap_or(fault);
            self.fail(&view, Path::new(""), cause);
            self.sqlite.batch(&format!("DROP VIEW main.{}", quoted(&view)))?;
        }
        Ok(())
    }
}

pub(super) fn files_of(path: &Path) -> Result<Vec<(Format, PathBuf)>, Fault> {
    if !fs::metadata(path).map_err(|error| Fault::io(path, error))?.is_dir() {
        let name = path.display();
        let format = Format::of(path).ok_or_else(|| {
            fault!(
                "sample-format",
                "{name} 不能用作示例数据：请使用 .sql、.csv、.tsv、.xlsx、.xls、.db 或 .sqlite 文件",
                "{name} cannot be sample data: use a .sql, .csv, .tsv, .xlsx, .xls, .db or .sqlite file"
            )
        });
        return Ok(vec![(format?, path.to_owned())]);
    }
    let entries =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut paths = entries.map_err(|error| Fault::io(path, error))?;
    // Hidden files, and the lock files of an open spreadsheet.
    paths.retain(|path| {
        path.is_file() && !path.file_name().unwrap_or_default().to_string_lossy().starts_with(['.', '~'])
    });
    paths.sort();
    Ok(paths.into_iter().filter_map(|path| Some((Format::of(&path)?, path))).collect())
}

fn copy_database(sqlite: &mut Sqlite, path: &Path) -> Result<(), Fault> {
    let absolute = std::path::absolute(path).map_err(|error| Fault::io(path, error))?;
    let address = Url::from_file_path(absolute).map_err(|()| Fault::io(path, "not a file path"))?;
    // An attached file would otherwise be looked for in memory, like the database that it is attached to.
    let file_system = if cfg!(windows) { "win32" } else { "unix" };
    sqlite.change("", "ATTACH ?1 AS source", &[format!("{address}?mode=ro&vfs={file_system}").into()])?;
    let copied = sqlite.atomically(|sqlite| {
        let listed =
            format!("SELECT name, type FROM pragma_table_list WHERE schema = 'source' AND {IS_USERS} ORDER BY type");
        for row in sqlite.select(&listed, &[])? {
            let name = row[0].to_string();
            match row[1].to_string().as_str() {
                "table" => copy_table(sqlite, "source", &name)?,
                _ => sqlite.batch(&format!("CREATE TABLE main.{0} AS SELECT * FROM source.{0}", quoted(&name)))?,
            }
        }
        Ok(())
    });
    copied.and(sqlite.batch("DETACH source"))
}

/// Into `main`, with its indexes and the next number of its identity.
fn copy_table(sqlite: &mut Sqlite, schema: &str, table: &str) -> Result<(), Fault> {
    let definition = sqlite.definition(schema, table)?;
    sqlite.batch(&definition.join(";\n"))?;
    if sqlite.last_identity(schema, table)?.is_some() {
        let copy = format!(
            "INSERT INTO main.sqlite_sequence SELECT * FROM {schema}.sqlite_sequence WHERE name = ?1 COLLATE NOCASE"
        );
        sqlite.change(table, &copy, &[table.into()])?;
    }
    let (columns, table) = (column_list("", &sqlite.stored_columns("main", table)?), quoted(table));
    // An index that covers every column would give the rows in its own order.
    sqlite.batch(&format!("INSERT INTO main.{table} ({columns}) SELECT {columns} FROM {schema}.{table} NOT INDEXED"))
}
