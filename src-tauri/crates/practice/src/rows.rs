//! Steps that read and write rows.

use crate::stage::{Datum, Stage, defined, sql_value};
use crate::step::{Insert, Named};
use mode_engine::{Origin, Traced, rows_to_json};
use mode_extract::TagTree;
use mode_sql::Rows;
use mode_syntax::{Fault, Msg, msg};
use serde_json::Value;

impl Stage<'_> {
    pub(crate) async fn write(&mut self, table: &str, rows: Rows) -> Result<Vec<i64>, Fault> {
        let ids = self.outside.insert(table, &rows).await?;
        match self.written.iter_mut().find(|(name, earlier)| name == table && earlier.columns == rows.columns) {
            Some((_, earlier)) => earlier.rows.extend(rows.rows),
            None => self.written.push((table.into(), rows)),
        }
        Ok(ids)
    }

    pub(crate) async fn insert_step(&mut self, insert: &Insert) -> Result<Datum, Fault> {
        let row = self.fill_values(&insert.row)?;
        let rows = Rows { columns: row.keys().cloned().collect(), rows: vec![row.values().map(sql_value).collect()] };
        Ok(Value::from(self.write(&insert.table, rows).await?.pop()).into())
    }

    pub(crate) async fn query(&mut self, query: &Named) -> Result<Datum, Fault> {
        let args = self.fill_values(&query.args)?;
        let (rows, event) = self.host.query(&query.name, args).await?;
        let value = rows_to_json(&rows, None);
        Ok(Datum { traced: Some(Traced::new(value.to_string(), Origin::Rows { event })), value })
    }

    /// One table for the rule and one for each of its lists, whose rows name their parent's in `PARENT_ID`.
    pub(crate) async fn extract(&mut self, name: &str) -> Result<Datum, Fault> {
        let rule = defined(self.definitions.rules, "extract", name)?;
        let input = self.lookup_text("input").unwrap_or_default();
        let tree = TagTree::parse(&input)?;
        let extraction = rule.apply(&tree)?;
        let tables = extraction.tables(name);
        if tables.iter().flat_map(|table| &table.rows).flat_map(|row| &row.cells).all(|cell| cell.span.is_none()) {
            self.finding(
                "nothing-extracted",
                msg!(
                    "规则 {name} 没有找到任何标签，未写入数据",
                    "The rule {name} found none of its tags, so nothing was written"
                ),
                None,
            );
            return Ok(Datum::default());
        }
        let mut ids: Vec<Vec<i64>> = Vec::new();
        for table in tables {
            let mut rows = Rows::default();
            rows.columns.extend(table.parent.map(|_| "PARENT_ID".to_owned()));
            rows.columns.extend(table.columns.iter().map(|(column, _)| column.clone()));
            for row in &table.rows {
                let parent = table.parent.zip(row.parent).map(|(table, row)| ids[table][row].into());
                rows.rows.push(parent.into_iter().chain(row.cells.iter().map(|cell| sql_value(&cell.value))).collect());
                for ((column, _), problem) in table
                    .columns
                    .iter()
                    .zip(&row.cells)
                    .filter_map(|(column, cell)| Some((column, cell.problem.as_ref()?)))
                {
                    self.finding("bad-field", Msg::verbatim(format!("{}.{column}", table.name)).because(problem), None);
                }
            }
            ids.push(self.write(&table.name, rows).await?);
        }
        Ok(extraction.to_json().into())
    }
}
