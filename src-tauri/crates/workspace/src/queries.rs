//! The `<sql>`s of a workspace, and running one of them by itself.

use crate::{Run, Stage, Workspace};
use async_trait::async_trait;
use indexmap::IndexMap;
use jiff::ZonedDateTime;
use mode_analysis::Analysis;
use mode_engine::{Answer, Call, Host, Turn, TurnInput, TurnRecord, Unwatched, World};
use mode_syntax::{Attr, Element, Fault, Loc, Mode, Modifier, SourceFile, Sql, Tag, fault, same_name};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use uuid::Uuid;

/// Values of placeholders, by name.
pub type QueryValues = IndexMap<String, String>;

/// Names a query in a way that outlasts edits to its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct QueryName {
    pub file: String,
    /// Nothing for `common`.
    pub mode: Option<String>,
    pub name: String,
}

#[derive(Clone, Copy)]
pub struct Query<'w> {
    file: &'w SourceFile,
    sql: Element<'w>,
}

/// A placeholder of a query.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct QueryField {
    pub name: String,
    /// What a turn would give it now, masked if it is a credential.
    pub value: Option<String>,
}

impl<'w> Query<'w> {
    pub fn name(self) -> QueryName {
        let mode = self.own_mode().map(|mode| mode.name().into());
        QueryName { file: self.file.name.to_string(), mode, name: self.sql.name().into() }
    }

    pub fn loc(self) -> Loc {
        self.file.loc(self.sql.start_tag())
    }

    pub fn text(self) -> String {
        self.sql.text().as_str().into()
    }

    fn own_mode(self) -> Option<Mode<'w>> {
        self.sql.ancestors().find(|outer| outer.tag() == Tag::Mode).map(Mode)
    }

    fn mode(self) -> Result<Mode<'w>, Fault> {
        let file = &self.file.name;
        let found = self.own_mode().or_else(|| self.file.document.modes().next());
        found.ok_or_else(|| fault!("no-modes", "{file} 里没有任何 <mode>", "{file} has no <mode>"))
    }
}

impl Workspace {
    /// Those that are in force, in the order of the files.
    pub fn queries(&self) -> Vec<Query<'_>> {
        let settings = self.analysis_settings();
        let mut queries = Vec::new();
        for file in &self.project().files {
            let analysis = Analysis::new(file, self.project(), &settings);
            let in_force: Vec<usize> = analysis.outward_elements().map(Element::index).collect();
            queries.extend(declared_in(file).filter(|query| in_force.contains(&query.sql.index())));
        }
        queries
    }

    /// The `<sql>` around a place, or the one that the element there refers to.
    pub fn query_at(&self, file: &str, offset: usize) -> Result<Query<'_>, Fault> {
        let find = || {
            let file = self.project().file(file)?;
            let referred = || {
                let around = file.document.elements().rfind(|element| element.span().touches(offset))?;
                let name = [Attr::SqlRef, Attr::PostSubmitSqlRef].into_iter().find_map(|kind| around.value(kind))?;
                let sql = Query { file, sql: around }.mode().ok()?.sql(&name)?;
                Some(Query { file, sql: *sql })
            };
            declared_in(file).find(|query| query.sql.span().touches(offset)).or_else(referred)
        };
        find().ok_or_else(|| {
            fault!(
                "no-query",
                "光标处没有查询。请把光标放进 <sql>，或带 sqlRef 的 <prompt>",
                "There is no query at the cursor. Put it in an <sql>, or in a <prompt> with sqlRef"
            )
        })
    }

    pub fn query_named(&self, wanted: &QueryName) -> Result<Query<'_>, Fault> {
        let QueryName { file, name, .. } = wanted;
        let found =
            self.project().file(file).and_then(|file| declared_in(file).filter(|it| it.name() == *wanted).last());
        found.ok_or_else(|| fault!("no-query", "{file} 里已经没有查询 {name}", "{file} no longer has the query {name}"))
    }
}

fn declared_in(file: &SourceFile) -> impl Iterator<Item = Query<'_>> {
    file.document.elements().filter(|element| element.tag() == Tag::Sql).map(move |sql| Query { file, sql })
}

impl Run {
    /// Runs a query as this chat's next turn would, and leaves the chat as it is. `world` is the stage, or is wrapped around it.
    pub async fn try_query(
        &self,
        stage: &Stage,
        world: &dyn World,
        query: Query<'_>,
        values: QueryValues,
    ) -> Result<TurnRecord, Fault> {
        let mode = query.mode()?;
        let input = stage.complete_input(TurnInput { mode: mode.name().into(), ..TurnInput::default() })?;
        let mut secrets = stage.secrets().clone();
        secrets.extend(&self.secrets);
        let (project, mut sink) = (stage.workspace().project(), Unwatched);
        let mut turn = Turn::new(project, stage.deployment(), self.chat.clone(), input, secrets, world, &mut sink);
        turn.play_query(mode, Sql(query.sql), values).await;
        Ok(turn.finish().record)
    }

    /// The query's placeholders, those of its dropped branches too. It asks no database.
    pub async fn query_fields(&self, stage: &Stage, query: Query<'_>) -> Result<Vec<QueryField>, Fault> {
        let record = self.try_query(stage, &Unanswered(stage), query, QueryValues::new()).await?;
        let used = record.events.iter().flat_map(|event| &event.placeholders);
        let written = mode_sql::parameters(&query.text(), stage.deployment().dialect);
        let used = used.map(|used| (&used.name, used.value.clone()));
        let mut fields: Vec<QueryField> = Vec::new();
        for (name, value) in used.chain(written.iter().map(|parameter| (&parameter.name, None))) {
            // The user types a value itself, and not its digest.
            let field = match Modifier::split(name) {
                Some((name, _)) => QueryField { name: name.into(), value: None },
                None => QueryField { name: name.clone(), value },
            };
            if !fields.iter().any(|known| same_name(&known.name, &field.name)) {
                fields.push(field);
            }
        }
        Ok(fields)
    }
}

/// Leaves a hole for every call.
pub(crate) struct Unanswered<'s>(pub &'s Stage);

#[async_trait]
impl World for Unanswered<'_> {
    fn now(&self) -> ZonedDateTime {
        self.0.now()
    }

    fn uuid(&self) -> Uuid {
        self.0.uuid()
    }

    async fn perform(&self, _: &Call<'_>, _: &mut dyn Host) -> Answer {
        Answer::hole()
    }
}
