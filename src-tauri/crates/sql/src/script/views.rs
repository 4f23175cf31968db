//! Views, and PostgreSQL's tables that show the rows of others. Both are completed when every file has loaded.

use super::Reading;
use super::words::Words;
use crate::translate::quoted;
use mode_syntax::{Fault, Msg};

/// A view that could not be made yet. A later statement or file may bring what it reads.
#[derive(Clone)]
pub(super) struct WaitingView {
    pub name: String,
    statement: String,
    place: Msg,
}

impl Reading<'_> {
    /// `rest` follows `CREATE VIEW`.
    pub(super) fn create_view(&mut self, mut rest: Words) -> Result<(), Fault> {
        rest.eat("if not exists");
        let (name, columns) = (rest.bare_name()?, rest.group());
        let start = rest.position(|at| rest.is(at, "as")).ok_or_else(|| rest.unexpected())?;
        let query = rest.after(start + 1);
        let ending =
            query.position(|at| at > 0 && query.is(at, "with") && query.is(at + 1, "check cascaded local data no"));
        let query = query.first(ending.unwrap_or(query.len()));
        self.settle_named(query)?;
        let select = match columns {
            Some(columns) => format!("SELECT * FROM ({}) AS v ({})", query.sql()?, columns.sql()?),
            None => query.sql()?.into(),
        };
        // `mysqldump` first writes a view of constants in its place.
        if self.kind_of(&name)?.as_deref() == Some("VIEW") {
            self.sqlite_step(&format!("DROP VIEW {}", quoted(&name)))?;
        }
        self.scripts.waiting_views.retain(|view| !view.name.eq_ignore_ascii_case(&name));
        let statement = format!("CREATE VIEW {} AS {select}", self.own_quoted(&name));
        match self.run_sql(&statement) {
            Err(fault) if self.database.ends_load(&fault) => return Err(fault),
            Err(fault) => {
                self.report.has_unread |= super::is_unread(&fault);
                self.scripts.waiting_views.push(WaitingView { name, statement, place: self.place() });
            }
            Ok(_) => {}
        }
        Ok(())
    }

    pub(super) fn make_waiting_views(&mut self) -> Result<(), Fault> {
        let mut waiting = std::mem::take(&mut self.scripts.waiting_views);
        loop {
            let (count, mut left) = (waiting.len(), Vec::new());
            for view in waiting {
                match self.run_sql(&view.statement) {
                    Err(fault) if self.database.ends_load(&fault) => return Err(fault),
                    Err(fault) => left.push((view, fault)),
                    Ok(_) => {}
                }
            }
            if left.len() == count {
                left.into_iter().for_each(|(view, fault)| self.fail_at_own_place(&view.name, fault.within(view.place)));
                return Ok(());
            }
            waiting = left.into_iter().map(|(view, _)| view).collect();
        }
    }

    /// Copies into a table the rows of its partitions and heirs, theirs first.
    pub(super) fn gather_children(&mut self, key: &str) -> Result<(), Fault> {
        let Some(table) = self.scripts.definitions.get_mut(key) else { return Ok(()) };
        let (children, table) = (std::mem::take(&mut table.children), table.clone());
        let stored = table.columns.iter().filter(|column| column.computed.is_none());
        let columns = stored.map(|column| self.own_quoted(&column.name)).collect::<Vec<_>>().join(", ");
        for child in children {
            self.gather_children(&child.to_ascii_lowercase())?;
            self.database.begin_statement()?;
            let (to, from) = (self.own_quoted(&table.name), self.own_quoted(&child));
            match self.run_sql(&format!("INSERT INTO {to} ({columns}) SELECT {columns} FROM {from}")) {
                Err(fault) if self.database.ends_load(&fault) => return Err(fault),
                Err(fault) => self.fail_at_own_place(&table.name, fault),
                Ok(_) => {}
            }
        }
        Ok(())
    }
}
