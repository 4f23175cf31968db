//! One `<sql>` run by itself, in place of a turn's steps.

use crate::event::Detail;
use crate::turn::Turn;
use indexmap::IndexMap;
use mode_syntax::{Attr, Fault, Mode, Sql, Tag, same_name};

impl<'a> Turn<'a> {
    pub(crate) async fn run_lone_query(
        &mut self,
        mode: Mode<'a>,
        sql: Sql<'a>,
        mut values: IndexMap<String, String>,
    ) -> Result<(), Fault> {
        let id = self.begin(&sql.name(), Some(*sql), Detail::Turn { message: String::new() }).await?;
        self.enter(mode);
        self.values.saved_are_loaded = true;
        self.values.secrets.learn_parameters(&values);
        self.values.secrets.restore_all(&mut values);
        self.values.overrides = values;
        let result = self.query_of(sql, is_only_post_submit(sql)).await.map(drop);
        self.end(id, result).await
    }
}

/// The library reads such a query's placeholders in another way.
fn is_only_post_submit(sql: Sql<'_>) -> bool {
    let scope = sql.ancestors().find(|outer| outer.tag() == Tag::Mode);
    let is_named_by = |kind| {
        let in_scope = sql.document().elements().filter(|it| scope.is_none_or(|mode| mode.span().contains(it.span())));
        in_scope.filter_map(|element| element.value(kind)).any(|name| same_name(&name, &sql.name()))
    };
    is_named_by(Attr::PostSubmitSqlRef) && !is_named_by(Attr::SqlRef)
}
