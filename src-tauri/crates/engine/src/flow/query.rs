//! Runs a declared `<sql>`, rewritten as the framework does it, with its values bound.

use crate::effect::{Binding, Effect, Output, SqlRequest, SqlResult};
use crate::event::{EventId, Finding};
use crate::secrets::has_mask;
use crate::turn::{Turn, fault_of, undeclared};
use crate::values::{Resolved, ValueSource, Written};
use mode_sql::SqlValue;
use mode_sql::ewa::{Given, NamedValue, Reading, rewrite};
use mode_syntax::{Builtin, Fault, Names, Span, Sql, msg};

/// The query's event, and its result, which is absent for a hole.
type Queried = Result<(EventId, Option<SqlResult>), Fault>;

impl<'a> Turn<'a> {
    pub(crate) async fn run_query(&mut self, name: &str) -> Queried {
        self.query_as(name, false).await
    }

    pub(super) async fn run_post_submit_query(&mut self, name: &str) -> Queried {
        self.query_as(name, true).await
    }

    async fn query_as(&mut self, name: &str, is_post_submit: bool) -> Queried {
        let sql = self.scope()?.sql(name).ok_or_else(|| undeclared("sql", name))?;
        self.query_of(sql, is_post_submit).await
    }

    pub(super) async fn query_of(&mut self, sql: Sql<'a>, is_post_submit: bool) -> Queried {
        let name = sql.name();
        let within = |fault: Fault| fault.within(msg!("查询 {name}", "The query {name}"));
        let written = self.written(*sql, sql.text());
        let request = self.sql_request(&sql.name(), &written, is_post_submit).map_err(|fault| {
            self.keep_notes();
            within(fault)
        })?;
        let (id, output) = self.perform(Effect::Sql(request), Some(*sql), Vec::new()).await?;
        let result = match output {
            Output::Sql(result) => Ok(Some(result)),
            Output::Hole => Ok(None),
            other => Err(within(fault_of(other))),
        };
        Ok((id, self.end(id, result).await?))
    }

    fn sql_request(&mut self, name: &str, sql: &Written<'a>, is_post_submit: bool) -> Result<SqlRequest, Fault> {
        self.remark_query(sql, is_post_submit);
        let (dialect, reading) = (self.deployment.dialect, Reading::of(self.profile, is_post_submit));
        let mut lookup = |name: &str, span| self.value_for_query(name, sql, span, reading);
        let rewritten = rewrite(sql.text.as_str(), dialect, reading, &mut lookup).map_err(|(_, fault)| fault)?;
        for remark in rewritten.remarks.into_iter().filter(|remark| remark.difference.is_none()) {
            self.values.note_finding(Finding::new("query-rewritten", remark.message, Some(sql.loc(remark.span))));
        }
        let values = rewritten.bound.into_iter().chain(rewritten.shaping);
        let bindings = values.map(|NamedValue { name, span, value }| Binding { span, name, value }).collect();
        Ok(SqlRequest { name: name.into(), text: rewritten.text, dialect, bindings })
    }

    fn value_for_query(&mut self, name: &str, sql: &Written<'a>, span: Span, reading: Reading) -> Option<Given> {
        let found = match reading {
            Reading::Pasted => self.values.lookup_for_text(name, self.profile),
            Reading::Bound | Reading::Replaced => self.values.lookup_modified(name),
        };
        let loc = Some(sql.loc(span));
        // A branch's test is the very place to ask whether a value is there.
        let line = sql.text.as_str()[..span.start as usize].rsplit('\n').next().unwrap_or_default();
        if found.value.is_none() && !line.trim_start().starts_with("--") {
            let message = msg!("@{name} 没有值，按 NULL 绑定。", "@{name} has no value, and was bound as NULL.");
            self.values.note_finding(Finding::new("undefined-placeholder", message, loc.clone()));
        }
        let builtin = Builtin::find(name, Names::RunOn);
        if builtin == Some(Builtin::Text) && found.source == Some(ValueSource::Builtin) {
            self.remark_text_in_query(sql, span);
        }
        let given = found.value.clone().map(|text| match text.parse() {
            Ok(id) if builtin == Some(Builtin::AiId) => Given::Final(SqlValue::Int(id)),
            _ if has_mask(&text) => Given::Final(SqlValue::Text(text)),
            _ => Given::Text(text),
        });
        self.values.note_use(Resolved { loc, ..found });
        given
    }
}
