//! Runs a declared `<sql>`, with its placeholders as bound values.

use crate::effect::{Binding, Effect, Output, SqlRequest};
use crate::event::{EventId, Finding};
use crate::secrets::has_mask;
use crate::turn::{Turn, fault_of, undeclared};
use crate::values::{Resolved, Written};
use mode_sql::{Parameter, ParameterKind, Rows, SqlValue, parameters};
use mode_syntax::{Builtin, Difference, Fault, Names, fault, msg};

impl<'a> Turn<'a> {
    /// The rows are absent for a hole.
    pub(crate) async fn run_query(&mut self, name: &str) -> Result<(EventId, Option<Rows>), Fault> {
        let sql = self.scope()?.sql(name).ok_or_else(|| undeclared("sql", name))?;
        let written = self.written(*sql, sql.text());
        let (text, dialect) = (written.text.as_str().to_owned(), self.deployment.dialect);
        let bindings =
            parameters(&text, dialect).into_iter().map(|used| self.bind(used, &written)).collect::<Result<_, _>>()?;
        let request = SqlRequest { name: sql.name().into(), text, dialect, bindings };
        let (id, output) = self.perform(Effect::Sql(request), Some(*sql), Vec::new()).await?;
        let result = match output {
            Output::Sql(result) => Ok(Some(result.rows)),
            Output::Hole => Ok(None),
            other => Err(fault_of(other).within(msg!("查询 {name}", "The query {name}"))),
        };
        Ok((id, self.end(id, result).await?))
    }

    fn bind(&mut self, parameter: Parameter, written: &Written<'a>) -> Result<Binding, Fault> {
        let Parameter { span, name, kind } = parameter;
        let loc = Some(written.loc(span));
        let found = Resolved { loc: loc.clone(), ..self.values.lookup(&name) };
        let builtin = Builtin::find(&name, Names::RunOn);
        let value = match found.value.as_deref() {
            None => {
                let message = msg!("@{name} 没有值，按 NULL 绑定。", "@{name} has no value, and was bound as NULL.");
                self.values.note_finding(Finding::new("undefined-placeholder", message, loc.clone()));
                SqlValue::Null
            }
            Some(text) if kind == ParameterKind::Text && builtin != Some(Builtin::AiId) => SqlValue::Text(text.into()),
            Some(text) if has_mask(text) => SqlValue::Text(text.into()),
            Some(text) if text.trim().is_empty() => SqlValue::Null,
            Some(text) => SqlValue::Int(text.trim().parse().map_err(|_| {
                fault!(
                    "not-an-integer",
                    "@{name} 应为整数，实际是“{text}”",
                    "@{name} should be an integer, but is \"{text}\""
                )
            })?),
        };
        if builtin == Some(Builtin::Text) && found.source == Some(crate::ValueSource::Builtin) {
            let message = msg!(
                "库没有 @text，会按 NULL 绑定；请用 @prompt。",
                "The library has no @text, and binds NULL; use @prompt."
            );
            self.library_differs(Difference::Builtins, "placeholder-differs", message, loc);
        }
        self.values.note_use(found);
        Ok(Binding { span, name, value })
    }
}
