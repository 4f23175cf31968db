//! `ALTER TABLE`, with which the tools add keys, defaults and identities, often after the rows.

use super::Reading;
use super::definition::{ColumnPlan, Draft};
use super::flow::Branch;
use super::words::Words;
use crate::Dialect;
use crate::functions::unsupported;
use mode_syntax::{Fault, fault};

/// The opening words of actions that change neither columns nor rows.
const HARMLESS_ACTIONS: &str = "owner enable disable check nocheck validate replica cluster set reset rebuild force no \
    comment engine default character charset collate convert row_format algorithm lock order";
const ACTIONS: &str = "add alter modify change drop rename attach auto_increment";

impl Reading<'_> {
    /// `rest` follows `ALTER TABLE`.
    pub(super) fn alter_table(&mut self, mut rest: Words, branch: &Branch) -> Result<(), Fault> {
        rest.eat("if exists");
        rest.eat("only");
        let name = rest.bare_name()?;
        let _ = rest.eat("with check") || rest.eat("with nocheck");
        if rest.eat("disable trigger") {
            let is_all = rest.has("all user");
            let is_named = |trigger: &str| is_all || rest.names().any(|named| named == trigger);
            self.scripts.reactions.retain(|it| !(it.table.eq_ignore_ascii_case(&name) && is_named(&it.name)));
            self.pass_over("ALTER TABLE … DISABLE");
            return Ok(());
        }
        // The server would refuse it, or the table has failed already.
        let Some(table) = self.definition_of(&name)? else {
            self.pass_over("ALTER TABLE");
            return Ok(());
        };
        let mut draft = self.draft(table);
        let (mut verb, mut others) = (String::new(), Vec::new());
        for mut action in rest.items() {
            if action.is(0, HARMLESS_ACTIONS)
                && !(verb == "add" && action.is(0, "check default") && draft.dialect == Dialect::SqlServer)
            {
                others.push(format!("ALTER TABLE … {}", action.text(0).to_ascii_uppercase()));
                continue;
            }
            // In T-SQL one ADD or DROP is followed by a list.
            if action.is(0, ACTIONS) || verb.is_empty() {
                verb = action.name()?.to_ascii_lowercase();
            }
            let is_harmless_if_wrong = draft.is_constraint(action) || action.is(0, "default");
            if !is_harmless_if_wrong {
                branch.require_known()?;
            }
            draft.action(&verb, action)?;
        }
        let (table, notes) = draft.finish();
        others.iter().for_each(|what| self.pass_over(what));
        self.adopt(table, notes)
    }
}

impl Draft<'_> {
    fn action(&mut self, verb: &str, mut action: Words) -> Result<(), Fault> {
        match verb {
            "add" => self.add(action),
            "drop" => self.drop_part(action),
            "alter" if action.is(0, "index constraint check") => Ok(()),
            "alter" => {
                action.eat("column");
                self.alter_column(action)
            }
            "modify" | "change" => {
                action.eat("column");
                let old = if verb == "change" { action.name()? } else { action.name_at(0).unwrap_or_default() };
                let at = self.place_of(&old)?;
                let column =
                    ColumnPlan { stored_as: self.table.columns[at].stored_as.clone(), ..self.column(&mut action)? };
                self.rename_in_indexes(&old, &column.name);
                self.table.columns.remove(at);
                self.put(column, at, action)
            }
            "rename" if action.is(0, "index key constraint") => Ok(()),
            "rename" if !action.is(0, "to as") && action.has("to") => {
                action.eat("column");
                let (old, _, new) = (action.name()?, action.eat("to"), action.name()?);
                self.rename_in_indexes(&old, &new);
                self.altered(&old)?.name = new;
                Ok(())
            }
            "attach" if action.eat("partition") => {
                self.table.children.push(action.bare_name()?);
                Ok(())
            }
            "auto_increment" => {
                action.eat_sign(b'=');
                self.table.next_identity = action.integer();
                Ok(())
            }
            _ => Err(unsupported(format!("ALTER TABLE … {}", verb.to_uppercase()))),
        }
    }

    fn add(&mut self, mut action: Words) -> Result<(), Fault> {
        if let Some(items) = action.group() {
            return items.items().try_for_each(|item| self.add(item));
        }
        let mut unnamed = if action.is(0, "constraint") { action.after(2) } else { action };
        if unnamed.eat("default") {
            let name = unnamed.position(|at| unnamed.is(at, "for")).and_then(|at| unnamed.name_at(at + 1));
            return self.change_column(&name.unwrap_or_default(), |draft, column| draft.default(&mut unnamed, column));
        } else if self.is_constraint(action) {
            return self.constraint(action);
        }
        action.eat("column");
        let is_optional = action.eat("if not exists");
        let fills_rows = action.behind("with values").is_some() || self.dialect != Dialect::SqlServer;
        let column = self.column(&mut action)?;
        if is_optional && self.table.column(&column.name).is_some() {
            return Ok(());
        }
        self.require_columns()?;
        let starts_null = !fills_rows && !column.is_required;
        self.put(ColumnPlan { starts_null, ..column }, self.table.columns.len(), action)
    }

    /// At `at`, unless `position` is MySQL's `FIRST` or `AFTER name`.
    fn put(&mut self, column: ColumnPlan, at: usize, mut position: Words) -> Result<(), Fault> {
        let at = match position.eat("after") {
            true => self.place_of(&position.name()?)? + 1,
            false if position.is(0, "first") => 0,
            false => at,
        };
        self.table.columns.insert(at, column);
        self.table.altered_at = Some(self.place.clone());
        Ok(())
    }

    fn drop_part(&mut self, mut action: Words) -> Result<(), Fault> {
        // T-SQL's word for a constraint is optional, and that for a column is not.
        let is_bare = self.dialect == Dialect::SqlServer
            && action.name_at(0).is_some_and(|name| self.table.column(&name).is_none());
        if !action.is(0, "column") && (is_bare || self.is_constraint(action)) {
            let names: Vec<_> = action.names().collect();
            if self
                .table
                .indexes
                .extract_if(.., |index| names.contains(&index.name))
                .any(|index| index.built_as.is_some())
            {
                // SQLite's index goes with its table.
                self.table.altered_at = Some(self.place.clone());
            }
            self.passed_over.insert("ALTER TABLE … DROP CONSTRAINT");
            return Ok(());
        }
        action.eat("column");
        let is_optional = action.eat("if exists");
        let name = action.name()?;
        if !is_optional || self.table.column(&name).is_some() {
            let at = self.place_of(&name)?;
            self.table.columns.remove(at);
            self.table.indexes.retain(|index| !index.columns.iter().any(|column| column.eq_ignore_ascii_case(&name)));
            self.table.altered_at = Some(self.place.clone());
        }
        Ok(())
    }

    fn alter_column(&mut self, whole: Words) -> Result<(), Fault> {
        let mut action = whole;
        let name = action.name()?;
        if action.is(0, "set") && action.is(1, "statistics storage compression")
            || action.is(1, "identity rowguidcol") && action.is(0, "add drop")
        {
            return Ok(());
        }
        self.change_column(&name, |draft, column| {
            if action.eat("set default") {
                draft.default(&mut action, column)?;
            } else if action.eat("drop default") {
                column.default = None;
            } else if action.is(1, "not") && action.is(0, "set drop") {
                column.is_required = action.is(0, "set");
            } else if let Some(mut options) = action.behind("as identity") {
                draft.identity(options.group(), column);
            } else if action.eat("type") || action.eat("set data type") {
                draft.column_type(&mut action, column)?;
                if action.has("using") {
                    return Err(unsupported("ALTER COLUMN … USING"));
                }
            } else {
                let ColumnPlan { declared, nature, is_required, collation, .. } = draft.column(&mut whole.after(0))?;
                *column = ColumnPlan { declared, nature, is_required, collation, ..column.clone() };
            }
            Ok(())
        })
    }

    fn change_column(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Self, &mut ColumnPlan) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut column = self.altered(name)?.clone();
        change(self, &mut column)?;
        *self.altered(name)? = column;
        Ok(())
    }

    fn altered(&mut self, name: &str) -> Result<&mut ColumnPlan, Fault> {
        let at = self.place_of(name)?;
        self.table.altered_at = Some(self.place.clone());
        Ok(&mut self.table.columns[at])
    }

    fn place_of(&self, name: &str) -> Result<usize, Fault> {
        self.require_columns()?;
        let table = &self.table.name;
        let at = self.table.columns.iter().position(|column| column.name.eq_ignore_ascii_case(name));
        at.ok_or_else(|| fault!("sql-column", "{table} 没有 {name} 列", "{table} has no column {name}"))
    }

    fn require_columns(&self) -> Result<(), Fault> {
        match self.table.columns.is_empty() {
            true => Err(fault!(
                "sql-unsupported",
                "只有用 CREATE TABLE 列出了各列的表才能修改列",
                "Columns can be altered only in a table whose CREATE TABLE lists them"
            )),
            false => Ok(()),
        }
    }

    fn rename_in_indexes(&mut self, old: &str, new: &str) {
        let columns = self.table.indexes.iter_mut().flat_map(|index| &mut index.columns);
        columns.filter(|column| column.eq_ignore_ascii_case(old)).for_each(|column| *column = new.into());
    }
}
