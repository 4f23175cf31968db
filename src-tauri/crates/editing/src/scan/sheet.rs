//! The names in a golden set that is kept as a spreadsheet, or as a JSON object a line.

use super::Scanner;
use super::node::Node;
use crate::mention::{Need, Scope, Target};
use mode_suites::{Column, ColumnMap, NAME_SEPARATORS, Table, ending};
use mode_syntax::Span;

/// A cell that is not empty, as the file has it.
struct Cell<'t> {
    column: Column,
    written: &'t str,
}

impl<'t> Scanner<'t> {
    pub(super) fn sheet(&mut self, file: &str, columns: &ColumnMap, scope: &Scope) {
        match ending(file).as_str() {
            "jsonl" | "ndjson" => self.json_lines(columns, scope),
            _ => self.delimited(file, columns, scope),
        }
    }

    fn delimited(&mut self, file: &str, map: &ColumnMap, scope: &Scope) {
        let text = self.text;
        let Ok(table) = Table::of_csv(file, text, map) else { return };
        let columns = table.columns(map);
        for heading in table.headings.iter().filter(|heading| !map.contains_key(*heading)) {
            let is_whole = |&(at, _): &(usize, &str)| {
                !text[at + heading.len()..].starts_with(|next: char| next.is_alphanumeric() || next == '_')
            };
            if matches!(Column::named(heading), Some(Column::Param(_)))
                && let Some((_, written)) = text.match_indices(heading.as_str()).find(is_whole)
            {
                self.parameter_heading(written, scope);
            }
        }
        let line_starts: Vec<_> = text.split('\n').map(|line| Span::of(line, text).start as usize).collect();
        for (line, row) in table.rows() {
            // Only separators, quotes and spaces lie between cells, so each is the next thing that reads like it.
            let mut rest = &text[line_starts.get(line as usize - 1).copied().unwrap_or(text.len())..];
            let mut cells = Vec::new();
            for (index, value) in row {
                let spellings = [value.replace('"', "\"\""), value.clone()];
                let found = spellings.iter().filter_map(|it| Some((rest.find(it.as_str())?, it.len())));
                let Some((at, length)) = found.min_by_key(|&(at, _)| at) else { break };
                cells.extend(columns[*index].clone().map(|column| Cell { column, written: &rest[at..at + length] }));
                rest = &rest[at + length..];
            }
            self.row(&cells, scope);
        }
    }

    fn json_lines(&mut self, map: &ColumnMap, scope: &Scope) {
        let text = self.text;
        for line in text.lines() {
            let Node::Table(members) = Node::of_json(text, line) else { continue };
            let (mut cells, mut case) = (Vec::new(), Vec::new());
            for (key, value) in members {
                let Some(column) = Column::of(&key.value, map) else {
                    case.push((key, value));
                    continue;
                };
                if !map.contains_key(&key.value) {
                    self.parameter_heading(&text[key.span.range()], scope);
                }
                cells.extend(value.texts().map(|it| Cell { column: column.clone(), written: &text[it.span.range()] }));
            }
            let scope = self.row(&cells, scope);
            self.scenario(&Node::Table(case), &scope);
        }
    }

    /// Gives the scope of the row's mode.
    fn row(&mut self, cells: &[Cell<'t>], outer: &Scope) -> Scope {
        let cell_of = |wanted: Column| cells.iter().find(|cell| cell.column == wanted);
        let mode = cell_of(Column::Route).or(cell_of(Column::Mode));
        let scope = mode.map_or_else(|| outer.clone(), |cell| Scope::Mode(cell.written.into()));
        for Cell { column, written } in cells {
            match column {
                Column::Mode => self.note_part(written, Target::ENTRY, &Scope::Anywhere, Need::Required),
                Column::Route => self.note_part(written, Target::MODE, &Scope::Anywhere, Need::Required),
                Column::Step => self.note_part(written, Target::STEP, &scope, Need::Required),
                Column::Steps | Column::Tools => {
                    let target = if *column == Column::Steps { Target::STEP } else { Target::API };
                    // JSON writes a line break as two characters.
                    let names = written.split(NAME_SEPARATORS).flat_map(|part| part.split("\\n")).map(str::trim);
                    for name in names.filter(|name| !name.eq_ignore_ascii_case("none")) {
                        self.note_part(name, target, &scope, Need::Required);
                    }
                }
                _ => {}
            }
        }
        scope
    }
}
