//! Takes a server's rows as they arrive, within the limits.

use super::{Limits, faults};
use mode_engine::SqlResult;
use mode_sql::{Rows, SqlValue, Type};
use mode_syntax::{Fault, Msg, fault};

type OnRow<'r> = &'r mut (dyn FnMut(Vec<SqlValue>) -> Result<(), Fault> + Send);

/// What a number or a NULL counts for, towards the limit in bytes.
const CELL_BYTES: usize = 8;

pub(super) struct Collector<'r> {
    limits: Limits,
    result: SqlResult,
    on_row: Option<OnRow<'r>>,
    rows: usize,
    bytes: usize,
}

impl<'r> Collector<'r> {
    pub fn holding(limits: Limits) -> Self {
        Self { limits, result: SqlResult::default(), on_row: None, rows: 0, bytes: 0 }
    }

    pub fn passing(limits: Limits, on_row: OnRow<'r>) -> Self {
        Self { on_row: Some(on_row), ..Self::holding(limits) }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// A result takes the place of the one before it.
    pub fn begin(&mut self, columns: impl IntoIterator<Item = (String, Type)>) -> Result<(), Fault> {
        if self.on_row.is_some() && self.rows > 0 {
            return Err(fault!("database-results", "查询返回了不止一个结果", "The query gives more than one result"));
        }
        let (columns, types) = columns.into_iter().unzip();
        self.result = SqlResult { rows: Rows { columns, rows: Vec::new() }, types, ..SqlResult::default() };
        Ok(())
    }

    /// `convert` gives a cell's value. It gets the column's type, which it may make more exact.
    pub fn push<Cell>(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        mut convert: impl FnMut(Cell, &mut Type) -> Result<SqlValue, Msg>,
    ) -> Result<(), Fault> {
        let columns = self.result.rows.columns.iter().zip(&mut self.result.types);
        let values = cells.into_iter().zip(columns);
        let row = values
            .map(|(cell, (name, kind))| convert(cell, kind).map_err(|reason| faults::unreadable(name, &reason)))
            .collect::<Result<Vec<_>, _>>()?;
        self.count(&row)?;
        match &mut self.on_row {
            Some(on_row) => on_row(row)?,
            None => self.result.rows.rows.push(row),
        }
        Ok(())
    }

    fn count(&mut self, row: &[SqlValue]) -> Result<(), Fault> {
        let size = |cell: &SqlValue| if let SqlValue::Text(text) = cell { text.len() } else { CELL_BYTES };
        self.rows += 1;
        self.bytes += row.iter().map(size).sum::<usize>();
        let (rows, mebibytes) = (self.limits.rows, self.limits.bytes >> 20);
        if self.rows > rows {
            Err(fault!(
                "sql-too-large",
                "查询已停止：结果超过 {rows} 行",
                "The query was stopped: it gives over {rows} rows"
            ))
        } else if self.bytes > self.limits.bytes {
            Err(fault!(
                "sql-too-large",
                "查询已停止：结果超过 {mebibytes} MiB",
                "The query was stopped: it gives over {mebibytes} MiB"
            ))
        } else {
            Ok(())
        }
    }

    pub fn finish(self) -> SqlResult {
        self.result
    }
}

/// A number as the server prints it, held as the sample data would hold it. What no number holds exactly stays text.
pub(super) fn number(digits: &str, kind: Type) -> SqlValue {
    let exact = match kind {
        Type::Float => digits.parse().ok().filter(|number: &f64| number.is_finite()).map(SqlValue::Real),
        Type::Decimal(_) => SqlValue::decimal(digits),
        Type::Int | Type::BigInt => digits.parse().ok().map(SqlValue::Int),
        _ => None,
    };
    exact.unwrap_or_else(|| digits.into())
}

pub(super) fn binary(bytes: &[u8]) -> SqlValue {
    format!("0x{}", hex::encode_upper(bytes)).into()
}
