//! `INSERT … VALUES` and `COPY`, one row at a time.

use super::Reading;
use super::definition::Nature;
use super::flow::Branch;
use super::lexer::{Kind, Lexer};
use super::literal::{
    Literal, as_cast, from_bytes, from_hex, is_date_in_doubt, literal, stored_moment, unescape, with_year_first,
    without_offset,
};
use super::split::{cut_short, is_at_end, read_statement};
use super::words::{Statement, Words, not_text};
use crate::functions::unsupported;
use crate::run::cast;
use crate::translate::{missing_table, quoted};
use crate::{Column, Dialect, SqlValue, Type};
use mode_syntax::{Fault, Msg, fault, msg};
use std::rc::Rc;

/// Stands for the bound value in a conversion. A `?` would not do, since an enum may have one among its members.
const VALUE: &str = "\0";

/// How the rows of one statement get into their table. Management Studio repeats the same head for every row.
pub(super) struct Plan {
    head: Vec<u8>,
    table: String,
    verb: &'static str,
    /// The columns that the statement names, or else all. A row may leave out those that fill themselves.
    targets: Vec<Target>,
    names_columns: bool,
    /// For a row that gives every target.
    sql: String,
}

struct Target {
    column: Column,
    nature: Nature,
    is_computed: bool,
    /// SQLite's SQL that makes the column's value of a bound one.
    conversion: String,
}

impl Target {
    fn named_in(&self, fault: Fault) -> Fault {
        let (name, Msg { zh, en }) = (&self.column.name, fault.message);
        Fault { message: msg!("{zh}（{name} 列）", "{en} (column {name})"), ..fault }
    }
}

impl Plan {
    /// A row whose key is taken changes nothing, which tells it from any other failure.
    fn insert_sql(&self, targets: &[&Target]) -> String {
        let (verb, table) = (self.verb, quoted(&self.table));
        if targets.is_empty() {
            return format!("{verb} INTO {table} DEFAULT VALUES");
        }
        let names: Vec<_> = targets.iter().map(|target| quoted(&target.column.name)).collect();
        let values =
            targets.iter().zip(1..).map(|(target, number)| target.conversion.replace(VALUE, &format!("?{number}")));
        let values: Vec<_> = values.collect();
        let conflict = if verb == "INSERT" { " ON CONFLICT DO NOTHING" } else { "" };
        format!("{verb} INTO {table} ({}) VALUES ({}){conflict}", names.join(", "), values.join(", "))
    }

    fn targets_of(&self, count: usize) -> Result<Vec<&Target>, Fault> {
        let mut targets: Vec<_> = self.targets.iter().collect();
        if !self.names_columns && targets.len() != count {
            targets.retain(|target| !target.is_computed);
        }
        if !self.names_columns && targets.len() != count {
            targets.retain(|target| !target.column.identity);
        }
        let (table, wanted) = (&self.table, targets.len());
        match wanted == count {
            true => Ok(targets),
            false => Err(fault!(
                "sql-column",
                "{table} 需要 {wanted} 个值，却给了 {count} 个",
                "{table} takes {wanted} values, not {count}"
            )),
        }
    }
}

impl Reading<'_> {
    /// `head` ends with `VALUES`. All the rows are read, also after one has failed.
    pub(super) fn insert_rows(&mut self, head: Words, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        let mut plan = match branch {
            Branch::NotTaken => Ok(None),
            _ => branch.require_known().and_then(|()| self.plan_insert(head)).map(Some),
        };
        let (mut row, mut line_of_taken_key) = (Statement::default(), None);
        loop {
            let line = lexer.peek(0).line;
            let is_whole = read_row(lexer, &mut row);
            if let Ok(Some(current)) = &plan {
                self.line = line;
                let inserted = match is_whole {
                    true => row.require_whole().and_then(|()| self.insert_row(current, row.words())),
                    false => Err(row.words().after(row.words().len()).unexpected()),
                };
                match inserted {
                    Ok(true) => {}
                    Ok(false) => drop(line_of_taken_key.get_or_insert(line)),
                    Err(fault) if self.database.ends_load(&fault) => return Err(fault),
                    Err(fault) => plan = Err(fault),
                }
            }
            if !is_whole || lexer.peek(0).kind != Kind::Sign(b',') {
                break;
            }
            lexer.skip();
        }
        let mut tail = Statement::default();
        if !is_at_end(lexer) && !lexer.next_is(0, "with throw enable disable") {
            read_statement(lexer, &mut tail);
        }
        // Where a `;` or a `)` is missing, the next statements have been taken for a part of this one.
        let (tail, swallowed) = (tail.words(), [row.words(), tail.words()].map(super::effects::targets).concat());
        let outcome = plan.and_then(|plan| plan.map_or(Ok(()), |plan| self.end_rows(&plan, tail, line_of_taken_key)));
        if let Err(fault) = &outcome {
            self.fail_known(&swallowed, fault);
        }
        outcome
    }

    fn end_rows(&mut self, plan: &Plan, tail: Words, line_of_taken_key: Option<u32>) -> Result<(), Fault> {
        if !tail.is_empty() && !tail.is(0, "on returning option as") || tail.has("insert") {
            return Err(tail.unexpected());
        }
        self.note_write(&plan.table, &["insert"]);
        let is_allowed = plan.verb != "INSERT" || tail.behind("do nothing").is_some();
        let Some(line) = line_of_taken_key.filter(|_| !is_allowed) else { return Ok(()) };
        self.line = line;
        Err(match tail.has("update") {
            true => {
                unsupported(if tail.has("duplicate") { "ON DUPLICATE KEY UPDATE" } else { "ON CONFLICT DO UPDATE" })
            }
            false => taken_key(),
        })
    }

    fn plan_insert(&mut self, head: Words) -> Result<Rc<Plan>, Fault> {
        if let Some(plan) = self.plan.as_ref().filter(|plan| plan.head == head.raw()) {
            return Ok(plan.clone());
        }
        let mut rest = head.after(1);
        let mut verb = if head.is(0, "replace") { "REPLACE" } else { "INSERT" };
        while rest.is(0, "into ignore low_priority high_priority delayed") {
            verb = if rest.is(0, "ignore") { "INSERT OR IGNORE" } else { verb };
            rest.advance();
        }
        let table = rest.bare_name()?;
        if rest.eat("with") {
            rest.group();
        }
        let names = rest.group();
        rest.eat("overriding system value");
        if !rest.is(0, "values value") {
            return Err(rest.unexpected());
        }
        let plan = Rc::new(Plan { head: head.raw().into(), ..self.plan_rows(table, verb, names)? });
        Ok(self.plan.insert(plan).clone())
    }

    fn plan_rows(&mut self, table: String, verb: &'static str, names: Option<Words>) -> Result<Plan, Fault> {
        self.settle(&table)?;
        let (all, _) =
            self.with_session(|_, database| database.columns(&table)?.ok_or_else(|| missing_table(&table)))?;
        let named = |mut item: Words| {
            let name = item.bare_name()?;
            let column = all.iter().find(|column| column.name.eq_ignore_ascii_case(&name)).cloned();
            column.ok_or_else(|| fault!("sql-column", "{table} 没有 {name} 列", "{table} has no column {name}"))
        };
        let columns = names.map_or(Ok(all.clone()), |names| names.items().map(named).collect())?;
        let mut targets = Vec::new();
        for column in columns {
            let definition = self.scripts.definitions.get(&table.to_ascii_lowercase());
            let written = definition.and_then(|definition| definition.column(&column.name));
            let (nature, is_computed) = written.map_or((Nature::Plain, false), |it| (it.nature, it.computed.is_some()));
            let conversion = match is_converted_here(column.kind) {
                true => VALUE.into(),
                false => self.with_session(|session, database| session.conversion(VALUE, &column, database))?.0,
            };
            // MySQL's date of nothing is no date, but dumps are full of it.
            let conversion = match self.dialect() == Dialect::MySql && column.kind.is_date() {
                true => format!("CASE WHEN substr({VALUE}, 1, 10) = '0000-00-00' THEN {VALUE} ELSE {conversion} END"),
                false => conversion,
            };
            targets.push(Target { column, nature, is_computed, conversion });
        }
        let plan = Plan { head: Vec::new(), table, verb, targets, names_columns: names.is_some(), sql: String::new() };
        Ok(Plan { sql: plan.insert_sql(&plan.targets.iter().collect::<Vec<_>>()), ..plan })
    }

    /// False if the row's key is taken.
    fn insert_row(&mut self, plan: &Plan, row: Words) -> Result<bool, Fault> {
        let cells: Vec<_> = row.items().collect();
        let (mut given, mut values) = (Vec::with_capacity(cells.len()), Vec::with_capacity(cells.len()));
        for (target, cell) in plan.targets_of(cells.len())?.into_iter().zip(cells) {
            let is_default = cell.len() == 1 && cell.is(0, "default");
            if !target.is_computed && !is_default {
                values.push(self.cell(cell, target).map_err(|fault| target.named_in(fault))?);
                given.push(target);
            }
        }
        self.store(plan, &given, &values)
    }

    fn store(&mut self, plan: &Plan, given: &[&Target], values: &[SqlValue]) -> Result<bool, Fault> {
        self.database.begin_statement()?;
        let own_sql = (given.len() != plan.targets.len()).then(|| plan.insert_sql(given));
        Ok(self.database.change(&plan.table, own_sql.as_ref().unwrap_or(&plan.sql), values)? > 0)
    }

    fn cell(&mut self, cell: Words, target: &Target) -> Result<SqlValue, Fault> {
        let (kind, dialect) = (target.column.kind, self.dialect());
        let written = literal(cell, dialect).or_else(|| {
            let (value, type_name) = as_cast(cell)?;
            let (value, name) = (literal(value, dialect)?, type_name.name_at(0)?);
            let cast_kind = Type::declared(type_name.sql().ok()?);
            match value {
                Literal::Bytes(bytes) if target.nature != Nature::Binary => {
                    Some(Literal::Text(stored_moment(&bytes, &name)?.into_bytes().into()))
                }
                // A cast to the column's own type does what storing does anyway, unless it cuts a text short.
                _ if cast_kind == kind
                    && (kind != Type::Text || type_name.len() == 1 && dialect != Dialect::SqlServer) =>
                {
                    Some(value)
                }
                Literal::Text(_) if cast_kind == Type::Any => Some(value),
                _ => None,
            }
        });
        let value = match written {
            Some(Literal::Null) => SqlValue::Null,
            Some(Literal::Int(0)) if target.column.identity && dialect == Dialect::MySql => {
                if self.settings.keeps_zero_identity { SqlValue::Int(0) } else { SqlValue::Null }
            }
            Some(Literal::Int(number)) if kind.is_number() || kind == Type::Any => number.into(),
            Some(Literal::Digits(digits))
                if kind == Type::Float || kind.is_decimal() && !digits.contains(['e', 'E']) =>
            {
                digits.into()
            }
            Some(Literal::Bytes(bytes)) => from_bytes(&bytes, target.nature, kind, dialect)?,
            Some(Literal::Text(bytes)) => self.text_cell(bytes.into(), target)?,
            _ => {
                self.settle_named(cell)?;
                if self.settings.is_day_first
                    && super::literal::texts_in(cell).iter().any(|text| is_date_in_doubt(text))
                {
                    return Err(unsupported("SET DATEFORMAT dmy"));
                }
                // Storing it sees to a text's length and an enum's members.
                let full_type = if kind == Type::Text { kind.into() } else { target.column.full_type() };
                return self.value_of(cell, &full_type);
            }
        };
        Ok(if let (Type::Bit, SqlValue::Int(number)) = (kind, &value) { (*number != 0).into() } else { value })
    }

    fn text_cell(&mut self, bytes: Vec<u8>, target: &Target) -> Result<SqlValue, Fault> {
        let (kind, dialect) = (target.column.kind, self.dialect());
        match (target.nature, dialect) {
            (Nature::Bits, _) if kind == Type::Bit && matches!(bytes[..], [b'0' | b'1']) => {}
            (Nature::Bits | Nature::Binary, Dialect::MySql) => return from_bytes(&bytes, target.nature, kind, dialect),
            (Nature::Binary, Dialect::PostgreSql) => {
                if let Some(bytes) = bytes.strip_prefix(br"\x").and_then(from_hex) {
                    return from_bytes(&bytes, target.nature, kind, dialect);
                }
            }
            _ => {}
        }
        let mut text = String::from_utf8(bytes).map_err(|_| not_text())?;
        // A query of MySQL's takes any text for a number, but a column does not.
        if kind.is_number() && dialect == Dialect::MySql && !text.is_empty() && text.trim().parse::<f64>().is_err() {
            cast(text.as_str().into(), "float", Dialect::PostgreSql)?;
        }
        if is_converted_here(kind) {
            return match (text.parse::<i64>(), kind) {
                (Ok(number), _) => Ok(number.into()),
                (_, Type::Bit) => cast(text.into(), "bit", dialect),
                _ => cast(text.into(), "bigint", dialect),
            };
        }
        if kind.is_date()
            && dialect == Dialect::SqlServer
            && (text.find(['-', '/', '.']) != Some(4) || self.settings.is_day_first)
        {
            match with_year_first(&text, self.settings.is_day_first) {
                Some(plain) => text = plain,
                // With the day first, SQL Server reads `2026-06-01` as the sixth of January, except in a `date`.
                None if self.settings.is_day_first && kind != Type::Date && is_date_in_doubt(&text) => {
                    return Err(unsupported("SET DATEFORMAT dmy"));
                }
                None => {}
            }
        } else if target.nature == Nature::Money && text.rfind(',') < text.rfind('.') {
            text.retain(|c| !",$¥￥£".contains(c));
        } else if target.nature == Nature::Zoned
            && let Some(length) = without_offset(&text).map(str::len)
        {
            text.truncate(length);
        }
        Ok(text.into())
    }

    /// `COPY table (columns) FROM stdin;`, which lines of values follow, up to `\.`.
    pub(super) fn copy(&mut self, head: Words, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        let start = self.line;
        self.report.is_for_server = true;
        let Some(options) = head.behind("from stdin").filter(|_| lexer.peek(0).kind == Kind::End) else {
            return Err(unsupported("COPY … FROM 'file'"));
        };
        lexer.skip();
        lexer.raw_line();
        let mut rest = head.after(1);
        let mut plan = branch.require_known().and_then(|()| match options.is_empty() {
            true => self.plan_rows(rest.bare_name()?, "INSERT", rest.group()),
            false => Err(unsupported(format!("COPY … {}", options.sql()?))),
        });
        loop {
            let Some((row, line)) = lexer.raw_line() else {
                cut_short(lexer, start);
                return Ok(());
            };
            let row = row.strip_suffix(b"\r").unwrap_or(row);
            if row == br"\." {
                return plan.map(|plan| self.note_write(&plan.table, &["insert"]));
            }
            if let Ok(current) = &plan {
                self.line = line;
                match self.copy_row(current, row) {
                    Err(fault) if self.database.ends_load(&fault) => return Err(fault),
                    Err(fault) => plan = Err(fault),
                    Ok(()) => {}
                }
            }
        }
    }

    fn copy_row(&mut self, plan: &Plan, row: &[u8]) -> Result<(), Fault> {
        let cells: Vec<_> = row.split(|byte| *byte == b'\t').collect();
        let targets = plan.targets_of(cells.len())?;
        let mut values = Vec::with_capacity(cells.len());
        for (target, mut cell) in targets.iter().zip(cells) {
            if cell == br"\N" {
                values.push(SqlValue::Null);
                continue;
            }
            let mut bytes = Vec::with_capacity(cell.len());
            while let Some(at) = cell.iter().position(|byte| *byte == b'\\') {
                bytes.extend_from_slice(&cell[..at]);
                cell = &cell[at + 1 + unescape(&cell[at + 1..], Dialect::PostgreSql, &mut bytes)..];
            }
            bytes.extend_from_slice(cell);
            values.push(self.text_cell(bytes, target).map_err(|fault| target.named_in(fault))?);
        }
        self.store(plan, &targets, &values)?.then_some(()).ok_or_else(taken_key)
    }
}

fn taken_key() -> Fault {
    fault!("sql-duplicate", "这一行的键与前面的一行重复", "This row has the key of an earlier row")
}

/// Whole numbers are most of the values, and need no call from SQLite.
fn is_converted_here(kind: Type) -> bool {
    kind.is_integer() || kind == Type::Bit
}

/// Reads `(…)`, and keeps what is inside. False if it is not there, or is not closed.
fn read_row(lexer: &mut Lexer, row: &mut Statement) -> bool {
    row.clear();
    let first = lexer.peek(0);
    if first.kind != Kind::Sign(b'(') {
        if first.kind == Kind::Eof {
            cut_short(lexer, first.line);
        }
        return false;
    }
    lexer.skip();
    let mut depth = 0;
    loop {
        match lexer.peek(0).kind {
            Kind::Sign(b')') if depth == 0 => {
                lexer.skip();
                return true;
            }
            Kind::Sign(b')') => depth -= 1,
            Kind::Sign(b'(') => depth += 1,
            Kind::Eof => {
                cut_short(lexer, first.line);
                return false;
            }
            Kind::End | Kind::Go => return false,
            _ => {}
        }
        lexer.take_into(row);
    }
}
