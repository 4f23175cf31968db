//! T-SQL's `SELECT @all = @all + NAME FROM …`, which assigns once for each row.

use super::{Batch, Variable};
use crate::call::takes_date_part;
use crate::functions::unsupported;
use crate::inspect::AGGREGATES;
use crate::translate::Relation;
use mode_syntax::Fault;
use sqlparser::ast::{
    Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, Query, SelectItem, SetExpr, Value, Visit, VisitMut,
    VisitorMut, visit_expressions,
};
use std::ops::ControlFlow;

impl Batch<'_> {
    /// The query gives what each row brings, and the assignments are then worked out from that.
    pub(super) fn assign_from_rows(&mut self, query: &Query) -> Result<(), Fault> {
        let mut query = query.clone();
        let SetExpr::Select(select) = &mut *query.body else { return Err(unsupported("SELECT @v = … UNION")) };
        let mut assignments = Vec::new();
        for item in std::mem::take(&mut select.projection) {
            match item {
                SelectItem::ExprWithAlias { expr, alias } if alias.value.starts_with('@') => {
                    assignments.push((alias.value, expr));
                }
                other => return Err(unsupported(format!("SELECT @v = …, {other}"))),
            }
        }
        let names: Vec<_> = assignments.iter().map(|(name, _)| name.clone()).collect();
        let builds_up = assignments.iter().any(|(_, expr)| mentions(expr, &names));
        let mut parts = RowParts { names: &names, found: Vec::new() };
        for (_, expr) in &mut assignments {
            let _ = VisitMut::visit(expr, &mut parts);
        }
        // A query needs a column even if the assignments read none.
        parts.found.push(Expr::value(Value::Null));
        select.projection = parts.found.into_iter().map(SelectItem::UnnamedExpr).collect();
        let is_undefined = builds_up && select.distinct.is_some() || mentions(&query, &names);

        let (Relation { text, columns }, bound) = self.translate(|translator| translator.query(&query))?;
        self.show(&text);
        let rows = self.database.select(&text, &bound)?;
        let count = rows.len();
        // The server's answer would depend on when its plan reads the variable.
        if is_undefined && count > 1 {
            return Err(unsupported(format!("SELECT {0} = … FROM … {0}", names[0])));
        }
        let overwritten = if builds_up { 0 } else { count.saturating_sub(1) };
        for (index, row) in rows.into_iter().skip(overwritten).enumerate() {
            for (part, (value, column)) in row.into_iter().zip(&columns).enumerate() {
                let variable = Variable { value, full_type: column.full_type(), is_declared: false };
                self.variables.insert(part_name(part), variable);
            }
            let shown = self.outcome.translated.len();
            assignments.iter().try_for_each(|(name, expr)| self.assign(name, expr))?;
            // Every row runs the same SQL.
            if index > 0 {
                self.outcome.translated.truncate(shown);
            }
        }
        self.count_rows(count);
        Ok(())
    }
}

/// No query can write a variable with a space in its name.
fn part_name(index: usize) -> String {
    format!("@part {index}")
}

fn mentions(node: &impl Visit, names: &[String]) -> bool {
    let look = |expr: &Expr| match expr {
        Expr::Identifier(name) if names.iter().any(|it| it.eq_ignore_ascii_case(&name.value)) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    visit_expressions(node, look).is_break()
}

/// Takes out of an assignment what has to be read from the row, and leaves a variable in its place.
struct RowParts<'a> {
    names: &'a [String],
    found: Vec<Expr>,
}

impl VisitorMut for RowParts<'_> {
    type Break = ();

    fn pre_visit_expr(&mut self, expr: &mut Expr) -> ControlFlow<()> {
        let is_own = mentions(expr, self.names);
        let is_from_row = match expr {
            Expr::Identifier(name) => !name.value.starts_with('@'),
            Expr::CompoundIdentifier(_) | Expr::Subquery(_) | Expr::Exists { .. } | Expr::In { .. } => true,
            Expr::CompoundFieldAccess { .. } => true,
            Expr::Function(call) => {
                let name = call.name.to_string().to_lowercase();
                // The `day` of DATEADD is no column.
                if let FunctionArguments::List(list) = &mut call.args
                    && let Some(FunctionArg::Unnamed(FunctionArgExpr::Expr(first))) = list.args.first_mut()
                    && takes_date_part(&name)
                    && let Expr::Identifier(part) = first
                {
                    *first = Expr::value(Value::SingleQuotedString(part.value.to_lowercase()));
                }
                call.over.is_some() || AGGREGATES.contains(&name.as_str())
            }
            _ => false,
        };
        if is_from_row && !(is_own && matches!(expr, Expr::In { .. })) {
            let variable = Expr::Identifier(Ident::new(part_name(self.found.len())));
            self.found.push(std::mem::replace(expr, variable));
        }
        ControlFlow::Continue(())
    }
}
