//! A table that is saved in any way that Excel or Management Studio saves one is never misread in silence.

use super::{note_codes, saved, utf16};
use mode_sql::SqlValue;
use mode_world::sheets::Choices;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

#[derive(Clone, Debug)]
enum Cell {
    Null,
    Whole(i32),
    Cents(u32),
    Day(u8, u8),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Workbook,
    ExcelUtf8,
    ExcelGbk,
    ExcelMac,
    ExcelGerman,
    ExcelUnicodeText,
    ExcelCopy,
    SsmsCsv,
    SsmsQuotedCsv,
    SsmsCopy,
    SsmsText,
}

#[derive(Clone, Debug)]
struct Table {
    rows: Vec<Vec<Cell>>,
    has_header: bool,
    has_title: bool,
}

const HEADINGS: [&str; 5] = ["编号", "NAME", "价格", "OPENED", "备注说明"];

fn text() -> impl Strategy<Value = Cell> {
    let awkward = "[a北\"][a北 ,;|\t\"\n]{0,5}[a北\"]";
    let text = prop_oneof![4 => "[a-z西湖]{1,6}x", 3 => awkward, 1 => "00[0-9]", 1 => "[1-9]{3},[1-9]{3}"];
    prop_oneof![6 => text.prop_map(Cell::Text), 1 => Just(Cell::Null)]
}

fn table() -> impl Strategy<Value = Table> {
    let price = prop_oneof![5 => (0..500_000_u32).prop_map(Cell::Cents), 1 => Just(Cell::Null)];
    let row = ((1..9999).prop_map(Cell::Whole), text(), price, (1..=12_u8, 1..=28_u8), text());
    let row = row.prop_map(|(id, name, price, (month, day), note)| vec![id, name, price, Cell::Day(month, day), note]);
    (prop::collection::vec(row, 1..7), prop::bool::weighted(0.85), prop::bool::weighted(0.2))
        .prop_map(|(rows, has_header, has_title)| Table { rows, has_header, has_title })
}

impl Way {
    const ALL: [Self; 11] = [
        Self::Workbook,
        Self::ExcelUtf8,
        Self::ExcelGbk,
        Self::ExcelMac,
        Self::ExcelGerman,
        Self::ExcelUnicodeText,
        Self::ExcelCopy,
        Self::SsmsCsv,
        Self::SsmsQuotedCsv,
        Self::SsmsCopy,
        Self::SsmsText,
    ];

    fn is_ssms(self) -> bool {
        matches!(self, Self::SsmsCsv | Self::SsmsQuotedCsv | Self::SsmsCopy | Self::SsmsText)
    }

    fn separator(self) -> &'static str {
        match self {
            Self::ExcelGerman => ";",
            Self::ExcelUnicodeText | Self::ExcelCopy | Self::SsmsCopy => "\t",
            Self::SsmsText => " ",
            _ => ",",
        }
    }

    fn shown(self, cell: &Cell) -> String {
        match (cell, self) {
            (Cell::Null, _) => if self.is_ssms() { "NULL" } else { "" }.into(),
            (Cell::Whole(number), _) => number.to_string(),
            (Cell::Cents(cents), Self::ExcelGerman) => format!("{},{:02}", cents / 100, cents % 100),
            (Cell::Cents(cents @ 100_000..), Self::ExcelMac) => {
                format!("${},{:03}.{:02}", cents / 100_000, cents / 100 % 1000, cents % 100)
            }
            (Cell::Cents(cents), _) => format!("{}.{:02}", cents / 100, cents % 100),
            (Cell::Day(month, day), Self::ExcelGerman) => format!("{day:02}.{month:02}.2026"),
            (Cell::Day(month, day), Self::ExcelMac) => format!("{month}/{day}/2026"),
            (Cell::Day(month, day), _) if self.is_ssms() => format!("2026-{month:02}-{day:02}"),
            (Cell::Day(month, day), _) => format!("2026/{month}/{day}"),
            (Cell::Text(text), _) => text.clone(),
        }
    }

    fn written(self, shown: &str) -> String {
        let is_quoted = match self {
            Self::SsmsText => return format!("{shown:<12}"),
            Self::SsmsCsv | Self::SsmsCopy => false,
            Self::ExcelCopy => shown.contains(['\t', '\n']),
            Self::ExcelUnicodeText => shown.contains(['\t', '\n', '"', ',']),
            _ => shown.contains(self.separator()) || shown.contains(['\n', '"']),
        };
        if is_quoted { format!("\"{}\"", shown.replace('"', "\"\"")) } else { shown.into() }
    }

    fn save(self, table: &Table) -> Vec<u8> {
        let line = |cells: Vec<String>| Vec::from_iter(cells.iter().map(|it| self.written(it))).join(self.separator());
        let mut lines = Vec::new();
        if table.has_title && !self.is_ssms() {
            lines.push(line(["景点一览表", "", "", "", ""].map(String::from).into()));
        }
        if table.has_header || self == Self::SsmsText {
            lines.push(line(HEADINGS.map(String::from).into()));
        }
        if self == Self::SsmsText {
            lines.push(line(vec!["-".repeat(12); 5]));
        }
        lines.extend(table.rows.iter().map(|row| line(row.iter().map(|cell| self.shown(cell)).collect())));
        if self == Self::SsmsText {
            lines.extend([String::new(), format!("({} rows affected)", table.rows.len())]);
        }
        let text = lines.join(if self == Self::ExcelMac { "\r" } else { "\r\n" }) + "\r\n";
        match self {
            Self::Workbook => workbook(table),
            Self::ExcelGbk if table.has_header => encoding_rs::GBK.encode(&text).0.into(),
            Self::ExcelUnicodeText => utf16(&text),
            Self::ExcelCopy | Self::SsmsCopy | Self::ExcelMac => text.into(),
            _ => format!("\u{feff}{text}").into(),
        }
    }
}

fn workbook(table: &Table) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let (sheet, mut top) = (workbook.add_worksheet(), 0);
    if table.has_title {
        sheet.merge_range(0, 0, 0, 4, "景点一览表", &Format::new()).unwrap();
        top += 2;
    }
    if table.has_header {
        sheet.write_row(top, 0, HEADINGS).unwrap();
        top += 1;
    }
    for (row, cells) in (top..).zip(&table.rows) {
        for (column, cell) in (0..).zip(cells) {
            let written = match cell {
                Cell::Null => continue,
                Cell::Whole(number) => sheet.write(row, column, *number),
                Cell::Cents(cents) => sheet.write(row, column, f64::from(*cents) / 100.0),
                Cell::Text(text) => sheet.write(row, column, text),
                Cell::Day(month, day) => {
                    let date = ExcelDateTime::from_ymd(2026, *month, *day).unwrap();
                    sheet.write_with_format(row, column, &date, &Format::new().set_num_format("d-mmm"))
                }
            };
            written.unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

fn is_right(cell: &Cell, value: &SqlValue) -> bool {
    match cell {
        Cell::Null => value.is_null(),
        Cell::Whole(number) => *value == SqlValue::Int((*number).into()),
        Cell::Cents(cents) => {
            *value == SqlValue::Real(f64::from(*cents) / 100.0)
                || *value == SqlValue::Int((cents / 100).into()) && cents % 100 == 0
        }
        Cell::Day(month, day) => *value == SqlValue::from(format!("2026-{month:02}-{day:02}")),
        Cell::Text(text) => *value == SqlValue::from(text.as_str()),
    }
}

/// Saved bare, `"a,b"` gives the very bytes that any other tool writes for `a,b`. No reader can tell them apart.
fn is_a_quoted_cell(cell: &Cell) -> bool {
    let Cell::Text(text) = cell else { return false };
    let inside = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let needs_quotes =
        |inside: &str| inside.is_empty() || inside.contains(['"', ',', ';', '\t', '\n']) || inside.trim() != inside;
    inside.is_some_and(|inside| !inside.replace("\"\"", "").contains('"') && needs_quotes(inside))
}

/// Only these leave any doubt. Everything else must simply be right.
fn may_be_doubtful(table: &Table, way: Way) -> bool {
    let cells = || table.rows.iter().flatten();
    let has_text = |signs: &[char]| cells().any(|cell| matches!(cell, Cell::Text(text) if text.contains(signs)));
    match way {
        _ if !table.has_header && way != Way::SsmsText => true,
        Way::ExcelGerman if has_text(&[',']) => true,
        Way::ExcelGerman | Way::ExcelMac => cells().all(|cell| !matches!(cell, Cell::Day(_, 13..))),
        Way::ExcelCopy => has_text(&['"']),
        Way::SsmsCsv => has_text(&['"', ',', '\n']),
        Way::SsmsCopy => has_text(&['"', '\t', '\n']),
        Way::SsmsText => has_text(&['\n']),
        _ => false,
    }
}

/// What went wrong, if the table was neither read rightly nor had its doubt named.
fn misreading(table: &Table, way: Way) -> Option<String> {
    let bytes = way.save(table);
    let (_folder, sheets) = saved("a", &bytes);
    let written = String::from_utf8_lossy(if way == Way::Workbook { b"A workbook" } else { &bytes });
    let (reading, rows) = match sheets[0].first_rows(&Choices::default(), &[], usize::MAX) {
        Ok(read) => read,
        Err(fault) if may_be_doubtful(table, way) && fault.message.en.to_lowercase().contains("line") => return None,
        Err(fault) => return Some(format!("{way:?}: {written:?} was refused: {fault}")),
    };
    let is_same = reading.columns.iter().map(|column| &column.name).eq(HEADINGS)
        && rows.len() == table.rows.len()
        && table.rows.iter().flatten().zip(rows.iter().flatten()).all(|(cell, value)| is_right(cell, value));
    let is_named = may_be_doubtful(table, way) && !reading.notes.is_empty();
    (!is_same && !is_named).then(|| format!("{way:?}: {written:?} gave {rows:?} {:?}", note_codes(&reading)))
}

#[test]
fn a_sheet_is_read_rightly_or_the_doubt_is_named() {
    let (tables, mut runner) = (table(), TestRunner::deterministic());
    let mut wrong = Vec::new();
    for _ in 0..200 {
        let table = tables.new_tree(&mut runner).unwrap().current();
        let can_be_told = |way: &Way| {
            !matches!(way, Way::SsmsCsv | Way::SsmsCopy | Way::ExcelCopy)
                || !table.rows.iter().flatten().any(is_a_quoted_cell)
        };
        wrong.extend(Way::ALL.into_iter().filter(can_be_told).filter_map(|way| misreading(&table, way)));
    }
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} were misread:\n{}", wrong.len(), wrong[..wrong.len().min(20)].join("\n"));
}
