//! Makes and drops tables, and keeps SQLite's table in step with what the script has said of it.

use super::Reading;
use super::definition::{ColumnPlan, Definition, Draft, collation_clause};
use super::effects::Reaction;
use super::flow::Branch;
use super::literal::text_at;
use super::words::Words;
use crate::functions::unsupported;
use crate::parse::parse;
use crate::translate::quoted;
use crate::{Dialect, SqlValue, table_definition};
use mode_syntax::{Fault, fault};
use std::collections::BTreeSet;

/// A table's rows wait here while it is made anew.
const FORMER: &str = "former rows";

/// What reading a definition has found besides the table.
pub(super) struct Notes(BTreeSet<&'static str>, Vec<Reaction>);

impl Draft<'_> {
    pub fn finish(self) -> (Definition, Notes) {
        (self.table, Notes(self.passed_over, self.reactions))
    }
}

impl Reading<'_> {
    pub(super) fn draft(&self, table: Definition) -> Draft<'_> {
        let (dialect, types, place) = (self.dialect(), &self.scripts.types, self.place());
        Draft { table, dialect, types, place, passed_over: BTreeSet::new(), reactions: Vec::new() }
    }

    /// SQLite's table follows when it is next used: a script alters a table many times in a row.
    pub(super) fn adopt(&mut self, table: Definition, Notes(passed_over, reactions): Notes) -> Result<(), Fault> {
        passed_over.into_iter().for_each(|what| self.pass_over(what));
        self.scripts.reactions.extend(reactions);
        let key = table.name.to_ascii_lowercase();
        // What the rows get for a new column is decided now.
        let has_new_column = table.columns.iter().any(|column| column.stored_as.is_none());
        self.scripts.definitions.insert(key.clone(), table);
        self.plan = None;
        if has_new_column { self.settle(&key) } else { Ok(()) }
    }

    /// `None` unless there is such a table, and it has not failed.
    pub(super) fn definition_of(&mut self, name: &str) -> Result<Option<Definition>, Fault> {
        let key = name.to_ascii_lowercase();
        if self.scripts.failed.contains_key(&key) || self.kind_of(name)?.as_deref() != Some("TABLE") {
            return Ok(None);
        }
        let bare = || Definition { name: name.into(), ..Definition::default() };
        Ok(Some(self.scripts.definitions.get(&key).cloned().unwrap_or_else(bare)))
    }

    /// `TABLE` or `VIEW`.
    pub(super) fn kind_of(&mut self, name: &str) -> Result<Option<String>, Fault> {
        let listed = "SELECT upper(type) FROM (SELECT * FROM temp.sqlite_schema UNION ALL SELECT * FROM main.sqlite_schema) \
            WHERE name = ?1 COLLATE NOCASE AND type IN ('table', 'view')";
        Ok(self.database.select(listed, &[name.into()])?.into_iter().flatten().next().map(|kind| kind.to_string()))
    }

    /// `rest` follows `CREATE TABLE`.
    pub(super) fn create_table(&mut self, whole: Words, mut rest: Words) -> Result<(), Fault> {
        let is_optional = rest.eat("if not exists");
        let (name, home) = self.name_and_home(&mut rest)?;
        let key = name.to_ascii_lowercase();
        if self.scripts.failed.contains_key(&key) {
            return Ok(());
        } else if self.kind_of(&name)?.is_some() {
            let taken = fault!(
                "sql-table-exists",
                "{name} 表已经存在。示例数据不区分数据库和架构",
                "The table {name} already exists. Sample data does not tell databases or schemas apart"
            );
            return if is_optional { Ok(()) } else { Err(taken) };
        }
        self.written.insert(key);
        let engine = rest.behind("engine").map(|engine| engine.first(2));
        if whole.is(1, "foreign external") || engine.is_some_and(|engine| engine.has("federated mrg_myisam merge")) {
            return Err(fault!(
                "sql-elsewhere",
                "它的行不在脚本里，而在别处",
                "Its rows are kept elsewhere, and are not in the script"
            ));
        } else if rest.has("select") {
            return self.translated(whole, &Branch::Taken);
        }
        let is_temporary = whole.first(3).has("temporary temp") || name.starts_with('#');
        let mut table = Definition { name: name.clone(), home, is_temporary, ..Definition::default() };
        let is_copy = rest.eat("like");
        let mut parents = Vec::new();
        if is_copy || rest.eat("partition of") {
            parents.push(rest.bare_name()?);
        } else if let Some(list) = rest.behind("inherits").and_then(|mut tail| tail.group()) {
            parents = list.items().map(|mut item| item.bare_name()).collect::<Result<_, _>>()?;
        }
        for parent in &parents {
            let known = self.scripts.definitions.get_mut(&parent.to_ascii_lowercase());
            let parent =
                known.filter(|known| !known.columns.is_empty()).ok_or_else(|| unsupported(format!("LIKE {parent}")))?;
            table.columns.extend(parent.columns.iter().cloned());
            match is_copy {
                true => table.indexes.clone_from(&parent.indexes),
                false => parent.children.push(name.clone()),
            }
        }
        let mut draft = self.draft(table);
        for mut item in rest.group().into_iter().flat_map(Words::items) {
            if draft.is_constraint(item) {
                draft.constraint(item)?;
                continue;
            }
            let column = draft.column(&mut item)?;
            match draft.table.columns.iter_mut().find(|known| known.name == column.name && !parents.is_empty()) {
                Some(inherited) => *inherited = column,
                None => draft.table.columns.push(column),
            }
        }
        // Where a `;` is missing, the next statement has been taken for this one's options.
        if draft.table.columns.is_empty() || rest.has("create insert alter") {
            return Err(rest.unexpected());
        }
        let (mut table, notes) = draft.finish();
        if let Some(mut number) = rest.behind("auto_increment") {
            number.eat_sign(b'=');
            table.next_identity = number.integer();
        }
        let starts_clause = |word: &str| rest.tails().find(|tail| tail.is(0, word));
        if let Some(mut clause) = starts_clause("collate").or_else(|| starts_clause("charset character")) {
            table.collation = collation_clause(&mut clause, self.dialect())?;
        }
        self.make(&mut table)?;
        self.adopt(table, notes)
    }

    fn name_and_home(&self, rest: &mut Words) -> Result<(String, [String; 2]), Fault> {
        let mut path = rest.path()?;
        let name = path.pop().unwrap_or_default();
        let schema = if self.dialect() == Dialect::MySql { None } else { path.pop() };
        let database = path.pop().unwrap_or_else(|| self.settings.database.clone());
        Ok((name, [database, schema.unwrap_or_default()].map(|part| part.to_ascii_lowercase())))
    }

    /// The table is spelt out plainly, and then goes the way of a mode's own `CREATE TABLE`.
    fn make(&mut self, table: &mut Definition) -> Result<(), Fault> {
        let identity = table.columns.iter().position(|column| column.is_identity);
        let mut columns = Vec::new();
        for (at, column) in table.columns.iter_mut().enumerate() {
            let declared = if column.declared.is_empty() { "other" } else { &column.declared };
            let mut text = format!("{} {declared}", self.own_quoted(&column.name));
            text += if column.collation.is_empty() { &table.collation } else { &column.collation };
            if let Some(expression) = &column.computed {
                text += &format!(" GENERATED ALWAYS AS ({expression}) STORED");
            } else if identity == Some(at) {
                text += " GENERATED BY DEFAULT AS IDENTITY";
            } else {
                let is_readable = |value: &&str| parse(&format!("SELECT ({value})"), self.dialect(), &[]).is_ok();
                let default =
                    column.default.as_deref().map(|value| Some(value).filter(is_readable).unwrap_or("unreadable()"));
                text += &default.map(|value| format!(" DEFAULT ({value})")).unwrap_or_default();
                text += if column.is_required { " NOT NULL" } else { "" };
            }
            columns.push(text);
            (column.stored_as, column.starts_null) = (Some(column.name.clone()), false);
        }
        table.indexes.iter_mut().for_each(|index| index.built_as = None);
        let temporary = if table.is_temporary { "TEMPORARY " } else { "" };
        self.run_sql(&format!("CREATE {temporary}TABLE {} ({})", self.own_quoted(&table.name), columns.join(", ")))
            .map(drop)
    }

    /// A name in the script's dialect.
    pub(super) fn own_quoted(&self, name: &str) -> String {
        match self.dialect() {
            Dialect::MySql => format!("`{}`", name.replace('`', "``")),
            _ => quoted(name),
        }
    }

    pub(super) fn settle_named(&mut self, words: Words) -> Result<(), Fault> {
        words.names().try_for_each(|name| self.settle(&name))
    }

    /// Brings SQLite's table up to the definition. If that cannot be done, the table fails.
    pub(super) fn settle(&mut self, name: &str) -> Result<(), Fault> {
        let key = name.to_ascii_lowercase();
        let is_behind = |table: &&Definition| {
            let lacks_key = table.indexes.iter().any(|index| index.is_unique && index.built_as.is_none());
            lacks_key || table.altered_at.is_some() || table.next_identity.is_some()
        };
        let behind =
            self.scripts.definitions.get(&key).filter(is_behind).filter(|_| !self.scripts.failed.contains_key(&key));
        let Some(mut table) = behind.cloned() else { return Ok(()) };
        let mut outcome = Ok(());
        if let Some(place) = table.altered_at.take() {
            outcome = self.remake(&mut table).map_err(|fault| fault.within(place));
        }
        let outcome =
            outcome.and_then(|()| self.build_keys(&mut table)).and_then(|()| self.store_next_identity(&mut table));
        self.scripts.definitions.insert(key, table);
        match outcome {
            Err(fault) if self.database.ends_load(&fault) => return Err(fault),
            Err(fault) => self.fail_at_own_place(name, fault),
            Ok(()) => {}
        }
        Ok(())
    }

    /// SQLite can alter next to nothing, so the rows move to a new table.
    fn remake(&mut self, table: &mut Definition) -> Result<(), Fault> {
        if table.columns.is_empty() {
            return Ok(());
        }
        let (mut targets, mut sources) = (Vec::new(), Vec::new());
        for column in table.columns.iter().filter(|column| column.computed.is_none()) {
            let null = column.starts_null.then(|| "NULL".to_owned());
            if let Some(source) = column.stored_as.as_ref().map(|name| self.own_quoted(name)).or(null) {
                targets.push(self.own_quoted(&column.name));
                sources.push(source);
            }
        }
        table.next_identity = table.next_identity.or(self.last_identity(table).map(|last| last.saturating_add(1)));
        // Renaming the table instead would make SQLite read the whole schema again, and would double the file.
        let stored = self.database.columns(&table.name)?.unwrap_or_default();
        self.sqlite_step(&table_definition(FORMER, true, &stored))?;
        let old = quoted(&table.name);
        self.sqlite_step(&format!("INSERT INTO {} SELECT * FROM {old} NOT INDEXED", quoted(FORMER)))?;
        self.sqlite_step(&format!("DROP TABLE {old}"))?;
        let (name, former) = (self.own_quoted(&table.name), self.own_quoted(FORMER));
        let moving = format!("INSERT INTO {name} ({}) SELECT {} FROM {former}", targets.join(", "), sources.join(", "));
        let moved = self.make(table).and_then(|()| self.run_sql(&moving).map(drop));
        moved.and(self.sqlite_step(&format!("DROP TABLE {}", quoted(FORMER))))
    }

    /// A statement in SQLite's own SQL that changes the schema.
    pub(super) fn sqlite_step(&mut self, sql: &str) -> Result<(), Fault> {
        self.plan = None;
        self.database.define("", sql, &[])
    }

    fn last_identity(&mut self, table: &Definition) -> Option<i64> {
        // There is no such table until some table has an identity.
        let select = format!("SELECT seq FROM {} WHERE name = ?1", sequences_of(table));
        let rows = self.database.select(&select, &[table.name.as_str().into()]).ok()?;
        if let [SqlValue::Int(last)] = rows.concat()[..] { Some(last) } else { None }
    }

    fn store_next_identity(&mut self, table: &mut Definition) -> Result<(), Fault> {
        let next = table.next_identity.take().filter(|_| table.columns.iter().any(|column| column.is_identity));
        let Some(next) = next else { return Ok(()) };
        let (sequences, values) = (sequences_of(table), [table.name.as_str().into(), next.saturating_sub(1).into()]);
        self.database.change("", &format!("DELETE FROM {sequences} WHERE name = ?1"), &values[..1])?;
        self.database.change("", &format!("INSERT INTO {sequences} VALUES (?1, ?2)"), &values).map(drop)
    }

    pub(super) fn set_next_identity(&mut self, table: &str, next: i64) {
        self.plan = None;
        self.scripts.definitions.get_mut(table).into_iter().for_each(|table| table.next_identity = Some(next));
    }

    pub(super) fn set_sequence(&mut self, sequence: &str, next: i64) {
        self.plan = None;
        let numbers = |column: &ColumnPlan| column.sequence.as_deref() == Some(sequence);
        let tables = self.scripts.definitions.values_mut().filter(|table| table.columns.iter().any(numbers));
        tables.for_each(|table| table.next_identity = Some(next));
    }

    /// `rest` follows `ALTER SEQUENCE`.
    pub(super) fn restart_sequence(&mut self, mut rest: Words) -> Result<(), Fault> {
        rest.eat("if exists");
        let sequence = rest.bare_name()?.to_ascii_lowercase();
        if let Some(next) = rest.behind("restart with").and_then(|mut number| number.integer()) {
            self.set_sequence(&sequence, next);
        }
        Ok(())
    }

    /// `kind` is `TABLE` or `VIEW`. Dropping what is not there does nothing: scripts begin by clearing the way.
    pub(super) fn drop_tables(&mut self, kind: &str, mut rest: Words, branch: &Branch) -> Result<(), Fault> {
        rest.eat("if exists");
        for mut item in rest.items() {
            let (name, home) = self.name_and_home(&mut item)?;
            let (key, found) = (name.to_ascii_lowercase(), self.kind_of(&name)?);
            let is_elsewhere = self.scripts.definitions.get(&key).is_some_and(|table| {
                table.home.iter().zip(&home).any(|(its, this)| !its.is_empty() && !this.is_empty() && its != this)
            });
            if is_elsewhere || found.as_ref().is_some_and(|found| found != kind) {
                continue;
            }
            if let Err(fault) = branch.require_known() {
                self.fail_known(&[name], &fault);
                continue;
            }
            if found.is_some() {
                self.sqlite_step(&format!("DROP {kind} {}", quoted(&name)))?;
            }
            self.scripts.forget(&key);
        }
        Ok(())
    }

    /// `rest` follows `CREATE TYPE` or `CREATE DOMAIN`. False if it is not another name for a type that is known.
    pub(super) fn create_type(&mut self, mut rest: Words) -> Result<bool, Fault> {
        let name = rest.bare_name()?.to_ascii_lowercase();
        rest.eat_any("as from");
        if rest.is(0, "table range") || rest.name_at(0).is_none() {
            return Ok(false);
        }
        let mut column = ColumnPlan::default();
        self.draft(Definition::default()).column_type(&mut rest, &mut column)?;
        self.scripts.types.insert(name, column.declared);
        Ok(true)
    }

    /// The arguments of `sp_addtype`: a name, and the type that it stands for.
    pub(super) fn add_alias_type(&mut self, arguments: Words) -> Result<(), Fault> {
        let value = |item: Words| text_at(item, item.len().wrapping_sub(1)).or_else(|| item.name_at(0));
        let mut values = arguments.items().filter_map(value);
        let (name, meant) = values.next().zip(values.next()).ok_or_else(|| arguments.unexpected())?;
        self.scripts.types.insert(name.to_ascii_lowercase(), meant);
        Ok(())
    }
}

fn sequences_of(table: &Definition) -> &'static str {
    if table.is_temporary { "temp.sqlite_sequence" } else { "main.sqlite_sequence" }
}
