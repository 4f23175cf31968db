//! A query, and its SELECT.

use super::coerce::unknown_digits;
use super::order::{not_a_position, position};
use super::{Relation, Sql, Translated, Translator, bare_name, list, numbered, quoted, refuse, same};
use crate::functions::unsupported;
use crate::inspect::column_name;
use crate::{Column, Detail, Dialect, Type};
use mode_syntax::fault;
use sqlparser::ast::{
    Distinct, Expr, ForClause, ForXml, GroupByExpr, OrderByExpr, OrderByKind, Query, Select, SelectItem,
    SelectItemQualifiedWildcardKind, SetExpr,
};

/// A SELECT whose list is not yet written, since a set operation may have to convert it.
pub(super) struct Rows {
    pub items: Vec<(String, Sql)>,
    pub is_distinct: bool,
    /// From FROM on.
    pub clauses: String,
}

impl Rows {
    pub fn columns(&self) -> Vec<Column> {
        self.items.iter().map(|(name, value)| Column::new(name, value.full_type())).collect()
    }

    pub fn values(&self) -> Vec<&Sql> {
        self.items.iter().map(|(_, value)| value).collect()
    }
}

impl Translator<'_> {
    /// A query whose rows are shown.
    pub(crate) fn result(&mut self, query: &Query) -> Translated<Relation> {
        let relation = self.relation(query, true)?;
        match relation.columns.iter().any(|column| column.detail == Detail::Approximate) {
            true => Err(unknown_digits()),
            false => Ok(relation),
        }
    }

    pub(crate) fn query(&mut self, query: &Query) -> Translated<Relation> {
        self.relation(query, false)
    }

    #[recursive::recursive]
    fn relation(&mut self, query: &Query, is_shown: bool) -> Translated<Relation> {
        let outer_tables = self.common_tables.len();
        let outer_aliases = (std::mem::take(&mut self.aliases), std::mem::take(&mut self.aliases_first));
        let with = self.with(query.with.as_ref())?;
        let order = match query.order_by.as_ref().map(|order| &order.kind) {
            Some(OrderByKind::Expressions(keys)) => keys.as_slice(),
            Some(OrderByKind::All(_)) => return Err(unsupported("ORDER BY ALL")),
            None => &[],
        };
        let mut relation = match &*query.body {
            SetExpr::Select(select) => {
                let mut rows = self.select(select, order)?;
                // Rows that MySQL has to store on the way take their column's places.
                if is_shown && !rows.is_distinct && group_keys(select)?.is_empty() {
                    for (_, value) in &mut rows.items {
                        *value = value.spelling.take().map_or_else(|| value.clone(), |it| Sql::new(it, Type::Numeric));
                    }
                }
                self.written(rows, false)?
            }
            body => self.set_operation(body, order)?,
        };
        relation.text = format!("{with}{}{}", relation.text, self.limit(query)?);
        self.common_tables.truncate(outer_tables);
        (self.aliases, self.aliases_first) = outer_aliases;
        match &query.for_clause {
            None => Ok(relation),
            Some(clause) => self.for_xml(relation, clause),
        }
    }

    /// With `is_compared`, its rows will be told from those of another.
    pub(super) fn written(&self, rows: Rows, is_compared: bool) -> Translated<Relation> {
        let columns = rows.columns();
        let mut items = Vec::new();
        for (name, value) in rows.items {
            let text = if rows.is_distinct || is_compared { self.collated(value)? } else { value.text };
            let is_named = name.is_empty() || text.ends_with(&format!(".{}", quoted(&name))) && !text.contains(' ');
            items.push(if is_named { text } else { format!("{text} AS {}", quoted(&name)) });
        }
        let distinct = if rows.is_distinct { "DISTINCT " } else { "" };
        Ok(Relation { text: format!("SELECT {distinct}{}{}", list(items), rows.clauses), columns })
    }

    pub(super) fn select(&mut self, select: &Select, order: &[OrderByExpr]) -> Translated<Rows> {
        refuse(&[
            (matches!(select.distinct, Some(Distinct::On(_))), "DISTINCT ON"),
            (!select.named_window.is_empty(), "WINDOW"),
            (select.qualify.is_some(), "QUALIFY"),
            (!select.connect_by.is_empty(), "CONNECT BY"),
            (
                !(select.lateral_views.is_empty() && select.cluster_by.is_empty() && select.sort_by.is_empty()),
                "SORT BY",
            ),
        ])?;
        let outer_has_aggregate = std::mem::take(&mut self.has_aggregate);
        self.scopes.push(Vec::new());
        let mut clauses = self.from(&select.from)?;
        let items = self.select_list(&select.projection)?;
        let filter = select.selection.as_ref().map(|condition| self.expr(condition)).transpose()?;
        if !self.is(Dialect::SqlServer) {
            self.aliases.clone_from(&items);
        }
        let mut keys = Vec::new();
        for key in group_keys(select)? {
            keys.push(match position(key, items.len())? {
                Some(index) => items[index].1.clone(),
                None => self.expr(key)?,
            });
        }
        let mut grouping = String::new();
        if !keys.is_empty() {
            let written = keys.iter().map(|key| self.collated(not_a_position(key.clone())));
            grouping = format!("\nGROUP BY {}", list(written.collect::<Translated<Vec<_>>>()?));
        }
        // In MySQL's HAVING an alias hides a column, unless the rows are grouped by that column.
        if self.is(Dialect::MySql) {
            let is_key = |name: &str| keys.iter().any(|key| self.own_field(name).is_some_and(|it| it.text == key.text));
            self.aliases_first = items.iter().filter(|(name, _)| !is_key(name)).cloned().collect();
        } else {
            self.aliases.clear();
        }
        let having = select.having.as_ref().map(|condition| self.expr(condition)).transpose()?;
        self.aliases_first.clear();
        // Where nothing is grouped, MySQL's HAVING is a second WHERE.
        let is_grouped = !keys.is_empty() || self.has_aggregate || !self.is(Dialect::MySql);
        clauses += &match (filter, having) {
            (Some(filter), Some(having)) if !is_grouped => format!("\nWHERE ({}) AND ({})", filter.text, having.text),
            (None, Some(having)) if !is_grouped => format!("\nWHERE {}", having.text),
            (filter, having) => {
                let clause = |keyword, condition: Option<Sql>| condition.map(|it| format!("\n{keyword} {}", it.text));
                clause("WHERE", filter).into_iter().chain([grouping]).chain(clause("HAVING", having)).collect()
            }
        };
        clauses += &self.order_by(order, &items)?;
        self.aliases.clear();
        self.scopes.pop();
        self.has_aggregate = outer_has_aggregate;
        clauses += &self.top(select.top.as_ref())?;
        Ok(Rows { items, is_distinct: select.distinct == Some(Distinct::Distinct), clauses })
    }

    pub(super) fn clause(&mut self, keyword: &str, condition: Option<&Expr>) -> Translated {
        condition.map_or(Ok(String::new()), |condition| Ok(format!("\n{keyword} {}", self.expr(condition)?.text)))
    }

    fn select_list(&mut self, projection: &[SelectItem]) -> Translated<Vec<(String, Sql)>> {
        let mut items = Vec::new();
        for item in projection {
            let table = match item {
                SelectItem::UnnamedExpr(expr) | SelectItem::ExprWithAlias { expr, .. } => {
                    items.push((column_name(item, self.dialect).unwrap_or_default(), self.passed(expr)?));
                    continue;
                }
                SelectItem::Wildcard(_) => None,
                SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(name), _) => {
                    Some(bare_name(name))
                }
                other => return Err(unsupported(other)),
            };
            let sources = self.scopes.last().into_iter().flatten();
            let sources = sources.filter(|source| table.as_ref().is_none_or(|table| same(table, &source.alias)));
            let fields = sources.flat_map(|source| &source.fields).filter(|field| table.is_some() || !field.merged);
            let before = items.len();
            items.extend(fields.map(|field| (field.name.clone(), field.value.clone())));
            if items.len() == before {
                return Err(fault!("sql-column", "{item} 没有对应的表", "{item} matches no table of the FROM clause"));
            }
        }
        Ok(items)
    }

    /// `FOR XML PATH('')` over unnamed columns, which is how older T-SQL joins rows into one text.
    fn for_xml(&self, relation: Relation, clause: &ForClause) -> Translated<Relation> {
        let plain =
            matches!(clause, ForClause::Xml { for_xml: ForXml::Path(Some(row)), root: None, .. } if row.is_empty());
        let unnamed = relation.columns.iter().all(|column| matches!(column.name.as_str(), "" | "text()"));
        refuse(&[(!plain || !unnamed, &clause.to_string())])?;
        let names = numbered(relation.columns.len());
        let part = |(name, column): (&String, &Column)| {
            let value = Sql::new(name, column.full_type());
            Ok(match (column.kind, &column.detail) {
                // XML has forms of its own for these.
                (Type::Float | Type::DateTime | Type::Time, _) => {
                    return Err(unsupported(format!("FOR XML ({})", column.full_type().name(self.dialect))));
                }
                (_, Detail::Money) => Sql::call("fixed", &[name, "4"], Type::Text).text,
                _ => self.textual(value)?.text,
            })
        };
        let parts = names.iter().zip(&relation.columns).map(part).collect::<Translated<Vec<_>>>()?;
        let joined = format!("group_concat(sql_xml_escape(sql_concat({})), '')", list(parts));
        Ok(Relation { text: relation.reshaped(&names, &joined), columns: vec![Column::new("", Type::Text)] })
    }
}

fn group_keys(select: &Select) -> Translated<&[Expr]> {
    match &select.group_by {
        GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => Ok(keys),
        other => Err(unsupported(other)),
    }
}
