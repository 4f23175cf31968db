//! Writes cells so that this reader gives them back, and a spreadsheet runs none of them as a formula.

use super::choices::Choices;
use super::columns::Conversion;
use super::layout::Expected;
use super::source::Sheet;
use super::typed::Typed;
use super::values::{is_error, is_null};
use mode_extract::spreadsheet_text;
use mode_syntax::Fault;

pub(super) fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

pub(super) fn quoted_if_needed(text: &str, separator: u8) -> String {
    if text.contains([char::from(separator), '"', '\n']) { in_quotes(text) } else { text.into() }
}

/// A text, with the quotes that keep it from being trimmed or read as NULL.
pub(super) fn text_cell(text: &str, separator: u8) -> String {
    let guarded = spreadsheet_text(text);
    let is_fragile = is_null(text) || is_error(text) || text.trim() != text || text.starts_with('\'');
    if is_fragile && guarded == text { in_quotes(text) } else { quoted_if_needed(&guarded, separator) }
}

impl Sheet {
    /// Pasted rows as a CSV file with a header, which Excel opens as it should. Values keep their spelling.
    pub fn to_csv(&self, choices: &Choices, defined: &[mode_sql::Column]) -> Result<String, Fault> {
        let typed = Typed::of(self, choices, defined)?;
        // Semicolons tell the reader that commas are decimal signs.
        let separator = typed.layout.splitting.separator().filter(|&it| it == b';').unwrap_or(b',');
        let line = |cells: Vec<String>| cells.join(&char::from(separator).to_string()) + "\r\n";
        let names =
            typed.reading.columns.iter().map(|column| quoted_if_needed(&spreadsheet_text(&column.name), separator));
        let mut csv = format!("\u{feff}{}", line(names.collect()));
        typed.each_row(|row| {
            let written = |&(index, conversion): &(usize, Conversion)| {
                let cell = typed.layout.cell(row, index);
                match conversion {
                    _ if !cell.is_exact && (is_null(cell.text) || is_error(cell.text)) => "NULL".into(),
                    Conversion::Text => text_cell(cell.text, separator),
                    _ => quoted_if_needed(cell.text, separator),
                }
            };
            csv += &line(typed.sources.iter().map(written).collect());
            Ok(())
        })?;
        Ok(csv)
    }

    /// Its header and rows with every cell quoted, for a caller that reads texts. It is not meant for a spreadsheet.
    pub fn to_quoted_text(&self, expected: Expected) -> Result<String, Fault> {
        let cells = self.cells(expected)?;
        let line = |cells: &[String]| cells.iter().map(|cell| in_quotes(cell)).collect::<Vec<_>>().join(",") + "\n";
        Ok(line(&cells.headings) + &cells.rows.iter().map(|row| line(&row.cells)).collect::<String>())
    }
}
