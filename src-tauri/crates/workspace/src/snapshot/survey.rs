//! Finds the tables and columns that the queries use, and asks the server what they are.

use super::catalogue::Definition;
use super::questions::Question;
use super::source::Source;
use crate::Workspace;
use mode_engine::Chat;
use mode_sql::{Access, ColumnUse, TableUse, access, columns_used};
use mode_syntax::{Fault, Msg, msg, same_name};

pub(super) struct Table {
    /// Without its schema, which the sample data does not have.
    pub name: String,
    /// As the first query to use it names it.
    pub path: Vec<String>,
    /// The message says why it cannot be copied.
    pub definition: Result<Definition, Msg>,
    pub is_on_server: bool,
    /// Some query that uses it writes.
    pub may_be_written: bool,
    uses: Vec<TableUse>,
}

impl Table {
    pub fn needs(&self, column: &str) -> bool {
        self.uses.iter().any(|used| used.needs(column))
    }
}

#[derive(Default)]
pub(super) struct Survey {
    pub tables: Vec<Table>,
    pub joins: Vec<[ColumnUse; 2]>,
    /// About the queries whose tables are not known.
    pub notes: Vec<Msg>,
}

pub(super) fn is_chat_table(name: &str) -> bool {
    Chat::TABLES.iter().any(|own| same_name(own, name))
}

impl Survey {
    pub async fn of(workspace: &Workspace, questions: &[Question], source: &Source) -> Result<Self, Fault> {
        let mut survey = Self::default();
        for query in workspace.queries() {
            // The rewritten texts name the tables that the query writes as `~name`.
            let its_own = questions.iter().filter(|question| question.loc == query.loc());
            let rewritten = its_own.filter_map(|question| Some(question.asking.as_ref().ok()?.request.text.clone()));
            let texts: Vec<String> = std::iter::once(query.text()).chain(rewritten).collect();
            let outcomes: Vec<_> = texts.iter().map(|text| survey.add(text, source)).collect();
            if let Some(Err(reason)) = outcomes.first().filter(|_| outcomes.iter().all(Result::is_err)) {
                let name = query.name().name;
                let consequence = msg!(
                    "查询 {name} 的表不会被复制，因为无法解析它",
                    "The tables of the query {name} are not copied, since it cannot be parsed"
                );
                survey.notes.push(consequence.because(reason));
            }
        }
        for table in &mut survey.tables {
            table.define(source).await?;
        }
        Ok(survey)
    }

    fn add(&mut self, text: &str, source: &Source) -> Result<(), Msg> {
        let used = columns_used(text, source.dialect())?;
        let writes = access(text, source.dialect()) == Access::Writes;
        self.joins.extend(used.joins);
        for used in used.tables.into_iter().filter(|used| !is_chat_table(used.name())) {
            match self.tables.iter_mut().find(|table| same_name(&table.name, used.name())) {
                Some(table) => {
                    table.may_be_written |= writes;
                    table.uses.push(used);
                }
                None => self.tables.push(Table {
                    name: used.name().into(),
                    path: used.path.clone(),
                    definition: Ok(Definition::default()),
                    is_on_server: false,
                    may_be_written: writes,
                    uses: vec![used],
                }),
            }
        }
        Ok(())
    }
}

impl Table {
    async fn define(&mut self, source: &Source) -> Result<(), Fault> {
        let mut paths: Vec<&Vec<String>> = self.uses.iter().map(|used| &used.path).collect();
        paths.sort();
        paths.dedup();
        let (mut found, mut refusal) = (Vec::new(), Msg::default());
        for path in paths {
            match source.define(path).await? {
                Ok(definition) => found.push((path.clone(), definition)),
                Err(fault) => refusal = fault.message,
            }
        }
        self.is_on_server = !found.is_empty();
        let Some((path, first)) = found.first() else {
            self.definition = Err(refusal);
            return Ok(());
        };
        let namesake = found.iter().find(|(_, other)| (&other.schema, &other.name) != (&first.schema, &first.name));
        self.definition = match namesake {
            None => Ok(first.clone()),
            Some((other, _)) => {
                let (one, other) = (path.join("."), other.join("."));
                Err(msg!(
                    "不复制：{one} 和 {other} 是两张不同的表，而示例数据分不清它们",
                    "It is not copied: {one} and {other} are two tables, which the sample data cannot tell apart"
                ))
            }
        };
        (self.name, self.path) = (first.name.clone(), path.clone());
        Ok(())
    }
}
