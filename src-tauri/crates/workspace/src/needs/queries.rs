//! What a query needs: its tables, or fixed rows where the sample data cannot answer it.

use super::{Answered, NeedKind, Supply, Survey, Use, missing};
use crate::Workspace;
use jiff::ZonedDateTime;
use mode_engine::{Binding, Chat, Output, SqlRequest};
use mode_sql::{Dialect, Rows, SqlValue, parameters, tables_used};
use mode_syntax::{Element, Fault, Msg, msg, same_name};
use mode_world::database::{Catalogue, RunDatabase};
use mode_world::stand_ins::AskedKind;
use std::sync::Arc;

/// The faults that no value of a parameter would mend.
const REFUSALS: [&str; 3] = ["sql-syntax", "sql-unsupported", "sql-column"];

/// The sample data, in a run of its own whose writes are thrown away.
pub(super) struct Samples {
    database: Result<RunDatabase, Fault>,
    catalogue: Result<Arc<Catalogue>, Fault>,
    dialect: Dialect,
}

impl Samples {
    pub fn of(workspace: &Workspace) -> Self {
        let database = workspace.sample_data().map(|sample| RunDatabase::new(sample, None).with_running_clock());
        let catalogue = workspace.sample_data().and_then(|sample| sample.catalogue());
        Self { database, catalogue, dialect: workspace.settings().dialect }
    }

    /// With NULL for every placeholder.
    fn query(&self, text: &str) -> Result<Rows, Fault> {
        let unset = |used: mode_sql::Parameter| Binding { span: used.span, name: used.name, value: SqlValue::Null };
        let bindings = parameters(text, self.dialect).into_iter().map(unset).collect();
        let request = SqlRequest { name: String::new(), text: text.into(), dialect: self.dialect, bindings };
        match self.database.as_ref().map_err(Fault::clone)?.query(&request, &Chat::default(), &ZonedDateTime::now()) {
            Output::Sql(result) => Ok(result.rows),
            Output::Failed(fault) | Output::Missing(fault) => Err(fault),
            _ => Ok(Rows::default()),
        }
    }

    fn table(&self, name: &str, workspace: &Workspace) -> Answered {
        let table = match self.catalogue.as_ref().map(|catalogue| catalogue.table(name)) {
            Ok(Some(table)) => table,
            Ok(None) => return missing(msg!("示例数据里没有这张表。", "The sample data has no such table.")),
            Err(fault) => return missing(workspace.without_root(&fault.message)),
        };
        let about = match (&table.fault, table.row_count) {
            (Some(fault), _) => return missing(workspace.without_root(&fault.message)),
            (None, Some(count)) => msg!("示例数据里有 {count} 行。", "Rows in the sample data: {count}."),
            (None, None) => msg!("它是示例数据里的视图。", "It is a view of the sample data."),
        };
        Answered { supply: Supply::SampleData, about }
    }
}

impl Survey<'_> {
    pub(super) fn add_query(&mut self, samples: &Samples, sql: Element<'_>, place: &Use) {
        let text = sql.text();
        if self.add_if_served(text.as_str(), place) {
            return;
        }
        let tables = match tables_used(text.as_str(), samples.dialect) {
            Ok(tables) => tables,
            Err(reason) => return self.add_refused(place, &reason),
        };
        let mut has_tables = true;
        for name in tables.iter().filter(|name| !Chat::TABLES.iter().any(|own| same_name(own, name))) {
            let in_sample = samples.table(name, self.workspace);
            has_tables &= in_sample.supply == Supply::SampleData;
            let fixed = self.fixed_rows(&place.name).filter(|_| in_sample.supply == Supply::Missing);
            self.add(NeedKind::Table, name, place, fixed.unwrap_or(in_sample));
        }
        if has_tables
            && let Err(fault) = samples.query(text.as_str())
            && REFUSALS.contains(&&*fault.code)
        {
            self.add_refused(place, &fault.message);
        }
    }

    pub(super) fn fixed_rows(&self, query: &str) -> Option<Answered> {
        let written = self.workspace.stand_ins().queries.iter().filter(|fixed| same_name(&fixed.name, query));
        self.stand_in(AskedKind::Query, query, written.map(|fixed| fixed.args.is_empty()))
    }

    fn add_refused(&mut self, place: &Use, reason: &Msg) {
        let refused = || missing(msg!("它不能在示例数据上运行", "It cannot run on the sample data").because(reason));
        self.add(NeedKind::Query, &place.name, place, self.fixed_rows(&place.name).unwrap_or_else(refused));
    }
}
