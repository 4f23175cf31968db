//! Keys and indexes. A key is built before the next write, and any other index when all the rows are in.

use super::Reading;
use super::definition::{Definition, Index, split_at_group};
use super::flow::Branch;
use super::words::Words;
use crate::translate::quoted;
use mode_syntax::Fault;

impl Reading<'_> {
    /// `head` comes before the word `INDEX`, and `rest` after it.
    pub(super) fn create_index(&mut self, head: Words, mut rest: Words, branch: &Branch) -> Result<(), Fault> {
        rest.eat("concurrently");
        rest.eat("if not exists");
        let name = if rest.is(0, "on") { String::new() } else { rest.bare_name()? };
        let mut target = rest.behind("on").ok_or_else(|| rest.unexpected())?;
        target.eat("only");
        let table = self.definition_of(&target.bare_name()?)?;
        let (method, mut rest) = split_at_group(target);
        let is_ordinary = !head.has("fulltext spatial xml columnstore") && !method.has("gin gist spgist brin");
        let Some((table, parts)) = table.zip(rest.group()).filter(|_| is_ordinary) else {
            self.pass_over("CREATE INDEX");
            return Ok(());
        };
        // With a filter it does not hold for every row.
        let is_unique = head.has("unique") && !rest.has("where") && matches!(branch, Branch::Taken);
        let mut draft = self.draft(table);
        draft.index(&name, parts, is_unique);
        let (table, notes) = draft.finish();
        self.adopt(table, notes)
    }

    /// `rest` follows `DROP INDEX`. Only PostgreSQL leaves out the table.
    pub(super) fn drop_indexes(&mut self, rest: Words) -> Result<(), Fault> {
        let names: Vec<_> = rest.names().collect();
        let names_table = names.iter().any(|name| self.scripts.definitions.contains_key(name));
        let mut built = Vec::new();
        for (_, table) in self.scripts.definitions.iter_mut().filter(|(key, _)| !names_table || names.contains(key)) {
            built
                .extend(table.indexes.extract_if(.., |index| names.contains(&index.name)).filter_map(|it| it.built_as));
        }
        built.iter().try_for_each(|name| self.sqlite_step(&format!("DROP INDEX IF EXISTS {}", quoted(name))))
    }

    pub(super) fn build_keys(&mut self, table: &mut Definition) -> Result<(), Fault> {
        for at in 0..table.indexes.len() {
            let index = &table.indexes[at];
            if !index.is_unique || index.built_as.is_some() {
                continue;
            }
            let name = self.fresh_index_name(table);
            if !is_on_identity(table, index) {
                let terms = key_terms(index).join(", ");
                let create = format!("CREATE UNIQUE INDEX {} ON {} ({terms})", quoted(&name), quoted(&table.name));
                let built = self.search_terms(table, index).and_then(|_| self.sqlite_step(&create));
                built.map_err(|fault| fault.within(index.place.clone()))?;
            }
            table.indexes[at].built_as = Some(name);
        }
        Ok(())
    }

    /// SQLite uses an index only for the very expression and collation that a query compares, so the translator is asked
    /// for those. An index that cannot be built costs only time.
    pub(super) fn build_indexes(&mut self, table: &Definition) -> Result<(), Fault> {
        let mut served: Vec<Vec<String>> = Vec::new();
        let mut indexes: Vec<_> = table.indexes.iter().filter(|index| !is_on_identity(table, index)).collect();
        indexes.sort_by_key(|index| (!index.is_unique, std::cmp::Reverse(index.columns.len())));
        for index in indexes {
            self.database.begin_statement()?;
            let built = self.search_terms(table, index).and_then(|terms| {
                // A text column has the collation already.
                let is_plain = |(term, key): (&String, &String)| term.to_lowercase().starts_with(&key.to_lowercase());
                let is_key = index.is_unique && terms.iter().zip(&key_terms(index)).all(is_plain);
                if !is_key && !served.iter().any(|longer| longer.starts_with(&terms)) {
                    let (name, on) = (quoted(&self.fresh_index_name(table)), quoted(&table.name));
                    self.sqlite_step(&format!("CREATE INDEX {name} ON {on} ({})", terms.join(", ")))?;
                }
                served.push(terms);
                Ok(())
            });
            if let Err(fault) = built
                && self.database.ends_load(&fault)
            {
                return Err(fault);
            }
        }
        Ok(())
    }

    fn search_terms(&mut self, table: &Definition, index: &Index) -> Result<Vec<String>, Fault> {
        let terms = self.with_session(|session, database| session.search_terms(&table.name, &index.columns, database));
        terms.map(|(terms, _)| terms)
    }

    /// On a server two tables may each have an index of one name, and in SQLite they may not.
    fn fresh_index_name(&mut self, table: &Definition) -> String {
        self.scripts.indexes_made += 1;
        format!("{} index {}", table.name, self.scripts.indexes_made)
    }
}

/// SQLite keeps the rows in the order of that column anyway.
fn is_on_identity(table: &Definition, index: &Index) -> bool {
    let identity = table.columns.iter().find(|column| column.is_identity);
    matches!((&index.columns[..], identity), ([only], Some(identity)) if only.eq_ignore_ascii_case(&identity.name))
}

fn key_terms(index: &Index) -> Vec<String> {
    index.columns.iter().map(|name| quoted(name)).collect()
}
