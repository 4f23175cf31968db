mod editing;
mod saved_ways;
mod texts;
mod workbooks;

use crate::database::brief;
use mode_world::sheets::{Choices, Reading, Sheet};
use tempfile::TempDir;

/// The folder lasts as long as the sheets are read.
fn saved(name: &str, bytes: &[u8]) -> (TempDir, Vec<Sheet>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let sheets = Sheet::open(&folder.path().join(name)).unwrap();
    (folder, sheets)
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn note_codes(reading: &Reading) -> Vec<&str> {
    reading.notes.iter().map(|note| note.code.as_str()).collect()
}

/// The names, the rows and the code of each note, or else the code of the fault.
fn outcome(sheet: &Sheet, choices: &Choices) -> String {
    let described = sheet.reading(choices, &[]).and_then(|reading| {
        let rows = sheet.rows(choices)?;
        let notes: String = note_codes(&reading).iter().map(|code| format!(" !{code}")).collect();
        Ok(format!("{}: {}{notes}", rows.columns.join("|"), brief(&rows)))
    });
    described.unwrap_or_else(|fault| fault.code.to_string())
}
