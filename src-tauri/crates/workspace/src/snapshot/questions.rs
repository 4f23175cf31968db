//! Each query with the values that it is checked with: the workspace's, and those of earlier runs and snapshots.

use crate::queries::{Query, QueryValues, Unanswered};
use crate::store::RunQuery;
use crate::{Run, Stage, Store};
use mode_engine::secrets::has_mask;
use mode_engine::{Effect, Event, SqlRequest, ValueSource};
use mode_syntax::{Builtin, Fault, Loc, Names, same_name};
use mode_world::stand_ins::{Asked, AskedKind};

const MOST_RUNS_READ: u32 = 50;
const MOST_FOR_A_QUERY: usize = 20;

pub(super) struct Question {
    pub name: String,
    pub loc: Loc,
    /// The fault is that of the framework's rewrite.
    pub asking: Result<Asking, Fault>,
}

pub(super) struct Asking {
    /// With the real values of credentials.
    pub request: SqlRequest,
    pub asked: Asked,
    /// The placeholders that had no value.
    pub lacking: Vec<String>,
    /// It holds the clock or the chat's id, so no later turn will ask it again.
    pub is_passing: bool,
}

/// The values with which a query was once run.
struct Earlier {
    file: Option<String>,
    name: String,
    values: QueryValues,
}

pub(super) async fn questions(stage: &Stage, store: &Store) -> Result<Vec<Question>, Fault> {
    let workspace = stage.workspace();
    let earlier = earlier_values(stage, store)?;
    let run = Run::new(workspace, None)?;
    let mut all = Vec::new();
    for query in workspace.queries() {
        let place = query.name();
        let is_its = |it: &&Earlier| it.file.as_ref() == Some(&place.file) && same_name(&it.name, &place.name);
        let mut asked: Vec<Asking> = Vec::new();
        for Earlier { values, .. } in earlier.iter().filter(is_its) {
            if asked.len() < MOST_FOR_A_QUERY
                && let Ok(asking) = ask(&run, stage, query, values.clone()).await
                && !asked.iter().any(|known| known.is_same(&asking))
            {
                asked.push(asking);
            }
        }
        // So that the order of the runs does not show in the snapshot's diff.
        asked.sort_by(|one, other| one.asked.values.cmp(&other.asked.values));
        let plain = ask(&run, stage, query, QueryValues::new()).await;
        let adds = |plain: &Asking| plain.lacking.is_empty() && !asked.iter().any(|known| known.is_same(plain));
        let plain = (asked.is_empty() || plain.as_ref().is_ok_and(adds)).then_some(plain);
        let question = |asking| Question { name: place.name.clone(), loc: query.loc(), asking };
        all.extend(plain.into_iter().chain(asked.into_iter().map(Ok)).map(question));
    }
    Ok(all)
}

impl Asking {
    fn is_same(&self, other: &Self) -> bool {
        self.asked == other.asked
    }
}

/// The engine prepares the query as it would in a turn, and nobody answers.
async fn ask(run: &Run, stage: &Stage, query: Query<'_>, values: QueryValues) -> Result<Asking, Fault> {
    let record = run.try_query(stage, &Unanswered(stage), query, values).await?;
    let found =
        record.events.iter().find_map(|event| Some((event, request_of(event)?, Asked::recorded(&record, event)?)));
    let Some((event, request, asked)) = found else {
        return Err(record.outcome.error.unwrap_or_else(mode_world::stand_ins::nothing_to_keep));
    };
    let mut lacking: Vec<String> = Vec::new();
    for used in event.placeholders.iter().filter(|used| used.value.is_none()) {
        if !lacking.contains(&used.name) {
            lacking.push(used.name.clone());
        }
    }
    let passes = |name: &str| {
        ["sys_date", "sys_unid", "request_id", "ai_id", "ewa.date"].iter().any(|passing| same_name(passing, name))
    };
    Ok(Asking {
        request: stage.secrets().restored(request),
        asked: Asked { step: None, ..asked },
        lacking,
        is_passing: event.placeholders.iter().any(|used| passes(&used.name)),
    })
}

fn request_of(event: &Event) -> Option<&SqlRequest> {
    match event.effect()?.1 {
        Effect::Sql(request) => Some(request),
        _ => None,
    }
}

/// The latest first.
fn earlier_values(stage: &Stage, store: &Store) -> Result<Vec<Earlier>, Fault> {
    let workspace = stage.workspace();
    let mut earlier = Vec::new();
    let latest = RunQuery { limit: Some(MOST_RUNS_READ), with_tests: true, ..RunQuery::default() };
    for summary in store.runs(workspace.root(), &latest)? {
        let run = store.run(&summary.id)?;
        for event in run.events().rev().filter(|event| request_of(event).is_some()) {
            // Of the built-in values, only the user's message is worth asking about again.
            let is_message =
                |name: &str| matches!(Builtin::find(name, Names::RunOn), Some(Builtin::Prompt | Builtin::Text));
            let given =
                event.placeholders.iter().filter(|it| it.source != Some(ValueSource::Builtin) || is_message(&it.name));
            let values = given.filter_map(|used| Some((used.name.clone(), used.value.clone()?))).collect();
            let file = event.loc.as_ref().map(|loc| loc.file.to_string());
            earlier.push(Earlier { file, name: event.name.clone(), values });
        }
    }
    let kept = workspace.stand_ins().kept.iter().filter(|kept| kept.from_snapshot).map(|kept| &kept.asked);
    for asked in kept.filter(|asked| asked.kind == AskedKind::Query && asked.has_whole_values()) {
        let values = asked.values.clone().into_iter().collect();
        earlier.push(Earlier { file: asked.file.clone(), name: asked.name.clone(), values });
    }
    // A credential's value is the workspace's own, or none.
    earlier.iter_mut().for_each(|earlier| earlier.values.retain(|_, value| !has_mask(value)));
    Ok(earlier)
}
