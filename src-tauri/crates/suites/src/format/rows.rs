//! Golden sets kept as a spreadsheet, or as a JSON object a line.

use super::columns::{Column, ColumnMap, plain};
use super::{Scenario, text_of};
use crate::case::at_line;
use indexmap::IndexSet;
use mode_syntax::{Fault, Msg, fault, msg};
use mode_world::sheets::{Cells, CellsRow, Expected, Sheet};
use serde_json::{Map, Value};

/// The keys of a `[[cases]]` entry that no column stands for.
const CASE_KEYS: [&str; 14] = [
    "expect",
    "turns",
    "params",
    "replies",
    "apis",
    "queries",
    "actions",
    "kept",
    "profile",
    "now",
    "request_id",
    "uuid",
    "recording",
    "pass_rate",
];

/// What people put between the items of a list. A comma is as likely to be a part of one phrase.
const LIST_MARKS: [char; 4] = ['、', '；', ';', '|'];

/// A file of cases as it is written, before its columns are given a meaning.
pub struct Table {
    file: String,
    pub headings: Vec<String>,
    rows: Vec<Row>,
    /// The lines and worksheets that are no cases, and what the reader found doubtful.
    left_out: Vec<Msg>,
}

struct Row {
    line: u32,
    /// Each that is not empty, with the index of its heading.
    cells: Vec<(usize, String)>,
    /// What a JSON line gives under the keys of a `[[cases]]` entry.
    given: Option<Box<Scenario>>,
    /// Where several hold cases.
    worksheet: Option<String>,
}

impl Table {
    pub fn of_csv(file: &str, text: &str, map: &ColumnMap) -> Result<Self, Fault> {
        Self::of_sheets(file, &[Sheet::of_text(text)], map)
    }

    /// Of a workbook, each worksheet that has a column of messages.
    pub fn of_sheets(file: &str, sheets: &[Sheet], map: &ColumnMap) -> Result<Self, Fault> {
        // The header is the row that names the message, and the most other columns.
        let known_headings = |cells: &[String]| {
            let columns: Vec<_> = cells.iter().filter_map(|cell| Column::of(cell, map)).collect();
            if columns.contains(&Column::Message) { columns.len() } else { 0 }
        };
        let expected = Expected { known_headings: Some(&known_headings), guide: None, is_written_by_hand: true };
        let (mut wanted, others): (Vec<_>, Vec<_>) =
            sheets.iter().partition(|sheet| sheet.has_known_headings(expected).unwrap_or(true));
        let mut others = others.into_iter();
        if wanted.is_empty() {
            wanted.extend(others.next());
        }
        let mut table = Self { file: file.into(), headings: Vec::new(), rows: Vec::new(), left_out: Vec::new() };
        for sheet in &wanted {
            let worksheet = sheet.worksheet().filter(|_| wanted.len() > 1);
            let cells = sheet.cells(expected).map_err(|fault| fault.within(Msg::verbatim(place(file, worksheet))))?;
            table.add(cells, worksheet);
        }
        table.left_out.extend(others.filter_map(Sheet::worksheet).map(|name| {
            msg!(
                "{file}：工作表 {name} 没有作为用例，因为其中没有消息这一列",
                "{file}: the worksheet {name} gives no cases, since it has no column of messages"
            )
        }));
        Ok(table)
    }

    fn add(&mut self, sheet: Cells, worksheet: Option<&str>) {
        let mut indexes: Vec<usize> = Vec::new();
        for (index, heading) in sheet.headings.iter().enumerate() {
            let heading = if heading.is_empty() { unheaded(index) } else { heading.clone() };
            let known = (0..self.headings.len()).find(|at| self.headings[*at] == heading && !indexes.contains(at));
            indexes.push(known.unwrap_or(self.headings.len()));
            self.headings.extend(known.is_none().then_some(heading));
        }
        let mut skipped: Vec<_> = sheet.skipped.iter().map(|skipped| skipped.line.to_string()).collect();
        for CellsRow { line, cells } in sheet.rows {
            if cells == sheet.headings {
                skipped.push(line.to_string());
                continue;
            }
            let cells = indexes.iter().zip(cells).map(|(index, cell)| (*index, cell.trim().to_owned()));
            let cells = cells.filter(|(_, cell)| !cell.is_empty()).collect();
            self.rows.push(Row { line, cells, given: None, worksheet: worksheet.map(String::from) });
        }
        let (file, lines) = (place(&self.file, worksheet), skipped.join(", "));
        if !skipped.is_empty() {
            self.left_out.push(msg!(
                "{file}：这些行被当作标题或重复的表头，没有作为用例：{lines}",
                "{file}: these lines are taken for titles or a repeated header, and are no cases: {lines}"
            ));
        }
        self.left_out.extend(sheet.notes.iter().map(|note| Msg::verbatim(&file).because(&note.message)));
    }

    pub fn of_jsonl(file: &str, text: &str) -> Result<Self, Fault> {
        let (mut headings, mut rows) = (IndexSet::new(), Vec::new());
        for (line, object) in (1..).zip(text.lines()).filter(|(_, object)| !object.trim().is_empty()) {
            let row = read_object(line, object, &mut headings).map_err(|error| {
                let rule = msg!("每行应是一个用例的 JSON 对象", "Each line is to be the JSON object of one case");
                Fault::new("bad-case", rule.because(&Msg::verbatim(error))).within(at_line(file, line))
            });
            rows.push(row?);
        }
        Ok(Self { file: file.into(), headings: headings.into_iter().collect(), rows, left_out: Vec::new() })
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The line of each row, and its cells that are not empty, each with the index of its heading.
    pub fn rows(&self) -> impl Iterator<Item = (u32, &[(usize, String)])> {
        self.rows.iter().map(|row| (row.line, row.cells.as_slice()))
    }

    /// The cells of a column that are not empty.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        let cells = self.rows.iter().flat_map(|row| &row.cells);
        cells.filter(move |(index, _)| *index == column).map(|(_, cell)| cell.as_str())
    }

    /// What each column is, where that is known.
    pub fn columns(&self, map: &ColumnMap) -> Vec<Option<Column>> {
        let has_ground_truth = self.headings.iter().any(|heading| plain(heading).starts_with("groundtruth"));
        let column = |(index, heading): (usize, &String)| {
            let is_unheaded = *heading == unheaded(index);
            let counts_rows = || self.cells(index).zip(0..).all(|(cell, row): (_, usize)| cell == row.to_string());
            match Column::of(heading, map) {
                mapped if map.contains_key(heading) => mapped,
                // In the older sheets of ragas, `answer` is what some earlier run said.
                Some(Column::Reference) if has_ground_truth && plain(heading) == "answer" => Some(Column::Bookkeeping),
                None if is_unheaded && self.cells(index).next().is_none() => Some(Column::Ignored),
                // pandas writes its index so.
                None if is_unheaded && index == 0 && counts_rows() => Some(Column::Bookkeeping),
                known => known,
            }
        };
        self.headings.iter().enumerate().map(column).collect()
    }

    /// What is left out without the user having said so.
    pub fn notices(&self, map: &ColumnMap) -> Vec<Msg> {
        let (file, mut notices) = (&self.file, self.left_out.clone());
        let columns = self.headings.iter().zip(self.columns(map));
        let unused: Vec<_> = columns.filter(|(_, column)| *column == Some(Column::Bookkeeping)).collect();
        if !unused.is_empty() {
            let headings = unused.iter().map(|(heading, _)| heading.as_str()).collect::<Vec<_>>().join(", ");
            notices.push(msg!("{file}：这些列没有用到：{headings}", "{file}: these columns are not used: {headings}"));
        }
        notices.extend(self.notice_of_lists(map));
        notices
    }

    /// No reply holds `退款、赔偿` as one text, so a list of unwanted words on one line would always pass.
    fn notice_of_lists(&self, map: &ColumnMap) -> Option<Msg> {
        let columns = self.columns(map);
        let is_list = |line: &str| line.trim().trim_matches(LIST_MARKS).contains(LIST_MARKS);
        let mut lists = self.rows().filter_map(|(line, cells)| {
            let unwanted = cells.iter().filter(|(index, _)| columns[*index] == Some(Column::NotContains));
            Some((line, unwanted.flat_map(|(_, cell)| cell.lines()).find(|value| is_list(value))?))
        });
        let ((line, list), file) = (lists.next()?, &self.file);
        let count = lists.count() + 1;
        Some(msg!(
            "{file}：{count} 个用例只在回复含有整段文字时才失败，例如第 {line} 行的“{list}”。如果那是几个词，请在单元格里每行写一个",
            "{file}: {count} cases fail only if the reply has a whole text such as \"{list}\" on line {line}. If that is several words, put one on each line of the cell"
        ))
    }

    /// Each case with its line. An unknown column is refused: it may be an expectation, which would pass unchecked.
    pub fn into_cases(self, map: &ColumnMap) -> Result<Vec<(u32, Scenario)>, Fault> {
        let mut columns = Vec::new();
        for (index, column) in self.columns(map).into_iter().enumerate() {
            columns.push(column.ok_or_else(|| self.unknown_column(index, map).within(Msg::verbatim(&self.file)))?);
        }
        let mut cases = Vec::with_capacity(self.rows.len());
        for Row { line, cells, given, worksheet } in self.rows {
            let mut case = given.map(|given| *given).unwrap_or_default();
            for (index, cell) in cells {
                let placed = |fault: Fault| {
                    fault
                        .within(Msg::verbatim(&self.headings[index]))
                        .within(at_line(&place(&self.file, worksheet.as_deref()), line))
                };
                columns[index].fill(&mut case, &cell).map_err(placed)?;
            }
            // Each worksheet numbers its cases from 1.
            if let Some((name, worksheet)) = case.name.as_mut().zip(worksheet) {
                name.0 = format!("{worksheet} {}", name.0);
            }
            cases.push((line, case));
        }
        Ok(cases)
    }

    fn unknown_column(&self, index: usize, map: &ColumnMap) -> Fault {
        let (heading, number) = (&self.headings[index], index + 1);
        let problem = match map.get(heading) {
            Some(target) => msg!(
                "“{heading}”被对应到 {target}，但没有这样的列",
                "\"{heading}\" is mapped to {target}, but there is no such column"
            ),
            None if *heading == unheaded(index) => {
                msg!(
                    "第 {number} 列（{heading}）有内容，却没有表头",
                    "Column {number} ({heading}) has values but no heading"
                )
            }
            None => msg!("不认识“{heading}”这一列", "The column \"{heading}\" is unknown"),
        };
        let Msg { zh, en } = problem;
        let known = Column::choices().map(Column::name).collect::<Vec<_>>().join(", ");
        fault!(
            "unknown-column",
            "{zh}。请在窗口里导入这个文件并选择它的用途，或在用例文件的 columns 里对应它，或修改表头：请求参数写成 param.{heading}，不使用则以一个 _ 开头。可用的列：{known}",
            "{en}. Import the file in the window and say what it is, map it under a scenario's columns, or change its heading: to param.{heading} for a request parameter, or to begin with one _ to leave it out. The columns are {known}"
        )
    }
}

fn place(file: &str, worksheet: Option<&str>) -> String {
    worksheet.map_or_else(|| file.into(), |name| format!("{file}#{name}"))
}

/// The heading by which a column that has none can be mapped.
fn unheaded(index: usize) -> String {
    format!("column{}", index + 1)
}

fn read_object(line: u32, object: &str, headings: &mut IndexSet<String>) -> serde_json::Result<Row> {
    let (mut given, mut cells) = (Map::new(), Vec::new());
    for (key, value) in serde_json::from_str::<Map<String, Value>>(object)? {
        let cell = match &value {
            Value::Null => continue,
            _ if CASE_KEYS.contains(&key.as_str()) => {
                given.insert(key, value);
                continue;
            }
            Value::Array(items) if items.is_empty() && Column::named(&key) == Some(Column::Tools) => "none".into(),
            Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join("\n"),
            other => text_of(other),
        };
        cells.push((headings.insert_full(key).0, cell));
    }
    let given = if given.is_empty() { None } else { Some(serde_json::from_value(given.into())?) };
    Ok(Row { line, cells, given, worksheet: None })
}
