//! SELECT, set operations, common table expressions, ordering and row limits.

use super::{Relation, Sql, Translated, Translator, bare_name, list, numbered, quoted, refuse, same};
use crate::functions::unsupported;
use crate::inspect::column_name;
use crate::run::Column;
use crate::{Dialect, Type};
use mode_syntax::fault;
use sqlparser::ast::{
    Distinct, Expr, ForClause, ForXml, GroupByExpr, LimitClause, OrderByExpr, OrderByKind, OrderBySort, Query, Select,
    SelectItem, SelectItemQualifiedWildcardKind, SetExpr, SetOperator, SetQuantifier, TableAlias, Top, TopQuantity,
    With,
};

impl Translator<'_> {
    #[recursive::recursive]
    pub(crate) fn query(&mut self, query: &Query) -> Translated<Relation> {
        let (outer_tables, outer_aliases) = (self.common_tables.len(), std::mem::take(&mut self.aliases));
        let with = self.with(query.with.as_ref())?;
        let order = match query.order_by.as_ref().map(|order| &order.kind) {
            Some(OrderByKind::Expressions(keys)) => keys.as_slice(),
            Some(OrderByKind::All(_)) => return Err(unsupported("ORDER BY ALL")),
            None => &[],
        };
        let mut relation = match &*query.body {
            SetExpr::Select(select) => self.select(select, order, false)?,
            body => {
                let mut relation = self.operand(body, false)?;
                relation.text += &self.order_by(order, &relation.columns)?;
                relation
            }
        };
        relation.text = format!("{with}{}{}", relation.text, self.limit(query)?);
        self.common_tables.truncate(outer_tables);
        self.aliases = outer_aliases;
        match &query.for_clause {
            None => Ok(relation),
            Some(clause) => self.for_xml(relation, clause),
        }
    }

    pub(super) fn with(&mut self, with: Option<&With>) -> Translated {
        let Some(with) = with else { return Ok(String::new()) };
        let mut tables = Vec::new();
        for table in &with.cte_tables {
            let name = &table.alias.name.value;
            let index = self.common_tables.len();
            // A table that names itself gets its columns from its first part.
            if let SetExpr::SetOperation { left, .. } = &*table.query.body {
                let mut first = left;
                while let SetExpr::SetOperation { left, .. } = &**first {
                    first = left;
                }
                let bound = self.bound.len();
                let anchor = self.operand(first, false)?;
                self.bound.truncate(bound);
                self.common_tables.push((name.clone(), renamed(anchor.columns, &table.alias)?));
            }
            let relation = self.query(&table.query)?;
            let columns = renamed(relation.columns, &table.alias)?;
            let names = list(columns.iter().map(|column| quoted(&column.name)));
            tables.push(format!("{}({names}) AS ({})", quoted(name), relation.text));
            self.common_tables.truncate(index);
            self.common_tables.push((name.clone(), columns));
        }
        Ok(format!("WITH {}\n", list(tables)))
    }

    /// A part of a set operation. With `distinct`, its rows will be compared with others.
    #[recursive::recursive]
    fn operand(&mut self, body: &SetExpr, distinct: bool) -> Translated<Relation> {
        let enclosed = |relation: Relation| Relation { text: format!("SELECT * FROM ({})", relation.text), ..relation };
        Ok(match body {
            SetExpr::Select(select) if select.top.is_some() => enclosed(self.select(select, &[], distinct)?),
            SetExpr::Select(select) => self.select(select, &[], distinct)?,
            SetExpr::Query(query) => {
                let relation = self.query(query)?;
                let names = numbered(relation.columns.len());
                let items = names.iter().zip(&relation.columns).map(|(name, column)| {
                    format!("{} AS {}", self.collated(Sql::new(name, column.kind)), quoted(&column.name))
                });
                enclosed(Relation { text: relation.reshaped(&names, &list(items)), ..relation })
            }
            SetExpr::SetOperation { left, op, set_quantifier, right } => {
                let all = match (op, set_quantifier) {
                    (SetOperator::Union, SetQuantifier::All) => true,
                    (_, SetQuantifier::None | SetQuantifier::Distinct) if *op != SetOperator::Minus => false,
                    _ => return Err(unsupported(format!("{op} {set_quantifier}"))),
                };
                let (mut first, mut second) =
                    (self.operand(left, distinct || !all)?, self.operand(right, distinct || !all)?);
                if matches!(**right, SetExpr::SetOperation { .. }) {
                    second = enclosed(second);
                }
                merge_types(&mut first.columns, &second.columns);
                first.text += &format!("\n{op}{} {}", if all { " ALL" } else { "" }, second.text);
                first
            }
            SetExpr::Values(values) => {
                let (mut rows, mut columns) = (Vec::new(), Vec::new());
                for row in &values.rows {
                    let row = self.exprs(&row.content)?;
                    let names = (1..).map(|number| format!("column{number}"));
                    let found: Vec<_> = names.zip(&row).map(|(name, value)| Column::new(name, value.kind)).collect();
                    if rows.is_empty() {
                        columns = found
                    } else {
                        merge_types(&mut columns, &found)
                    }
                    rows.push(format!("({})", list(row.into_iter().map(|value| value.text))));
                }
                enclosed(Relation { text: format!("VALUES {}", list(rows)), columns })
            }
            other => return Err(unsupported(other)),
        })
    }

    fn select(&mut self, select: &Select, order: &[OrderByExpr], compared: bool) -> Translated<Relation> {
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
        self.scopes.push(Vec::new());
        let from = self.from(&select.from)?;
        let items = self.select_list(&select.projection)?;
        let distinct = select.distinct == Some(Distinct::Distinct);
        let written = items.iter().map(|(name, value)| {
            let text = if distinct || compared { self.collated(value.clone()) } else { value.text.clone() };
            if name.is_empty() || text.ends_with(&format!(".{}", quoted(name))) {
                text
            } else {
                format!("{text} AS {}", quoted(name))
            }
        });
        let mut text = format!("SELECT {}{}{from}", if distinct { "DISTINCT " } else { "" }, list(written));
        text += &self.clause("WHERE", select.selection.as_ref())?;
        let columns: Vec<_> = items.iter().map(|(name, value)| Column::new(name, value.kind)).collect();
        if !self.is(Dialect::SqlServer) {
            self.aliases = items;
        }
        match &select.group_by {
            GroupByExpr::Expressions(keys, _) if keys.is_empty() => {}
            GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => {
                let keys = self.exprs(keys)?.into_iter().map(|key| self.collated(positional(key, &columns)));
                text += &format!("\nGROUP BY {}", list(keys));
            }
            other => return Err(unsupported(other)),
        }
        text += &self.clause("HAVING", select.having.as_ref())?;
        text += &self.order_by(order, &columns)?;
        self.aliases.clear();
        self.scopes.pop();
        Ok(Relation { text: text + &self.top(select.top.as_ref())?, columns })
    }

    pub(super) fn clause(&mut self, keyword: &str, condition: Option<&Expr>) -> Translated {
        condition.map_or(Ok(String::new()), |condition| Ok(format!("\n{keyword} {}", self.expr(condition)?.text)))
    }

    fn select_list(&mut self, projection: &[SelectItem]) -> Translated<Vec<(String, Sql)>> {
        let mut items = Vec::new();
        for item in projection {
            let table = match item {
                SelectItem::UnnamedExpr(expr) | SelectItem::ExprWithAlias { expr, .. } => {
                    items.push((column_name(item, self.dialect).unwrap_or_default(), self.expr(expr)?));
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

    /// A bare name or a number refers to one of the `results` first.
    pub(super) fn order_by(&mut self, keys: &[OrderByExpr], results: &[Column]) -> Translated {
        let mut written = Vec::new();
        for key in keys {
            let result = match &key.expr {
                Expr::Identifier(name) => results.iter().position(|column| same(&column.name, &name.value)),
                _ => None,
            };
            let value = match result {
                Some(index) => Sql::new((index + 1).to_string(), results[index].kind),
                None => positional(self.expr(&key.expr)?, results),
            };
            let descending = match &key.options.sort {
                Some(OrderBySort::Using(_)) => return Err(unsupported("ORDER BY … USING")),
                sort => *sort == Some(OrderBySort::Desc),
            };
            let nulls = match key.options.nulls_first.or(self.is(Dialect::PostgreSql).then_some(descending)) {
                Some(true) => " NULLS FIRST",
                Some(false) => " NULLS LAST",
                None => "",
            };
            written.push(format!("{}{}{nulls}", self.collated(value), if descending { " DESC" } else { "" }));
        }
        let gap = if results.is_empty() { ' ' } else { '\n' };
        Ok(if written.is_empty() { String::new() } else { format!("{gap}ORDER BY {}", list(written)) })
    }

    pub(super) fn row_count(&mut self, count: &Expr) -> Translated {
        let count = self.expr(count)?;
        Ok(if count.text.parse::<u64>().is_ok() { count.text } else { format!("sql_row_count({})", count.text) })
    }

    fn top(&mut self, top: Option<&Top>) -> Translated {
        let count = match top {
            None => return Ok(String::new()),
            Some(Top { with_ties: true, .. }) => return Err(unsupported("TOP … WITH TIES")),
            Some(Top { quantity: Some(TopQuantity::Constant(count)), .. }) => count.to_string(),
            Some(Top { quantity: Some(TopQuantity::Expr(count)), .. }) => self.row_count(count)?,
            Some(other) => return Err(unsupported(other)),
        };
        match top.is_some_and(|top| top.percent) {
            false => Ok(format!("\nLIMIT {count}")),
            true if count == "100" => Ok(String::new()),
            true => Err(unsupported("TOP … PERCENT")),
        }
    }

    fn limit(&mut self, query: &Query) -> Translated {
        let (mut limit, offset) = match &query.limit_clause {
            Some(LimitClause::LimitOffset { limit, offset, .. }) => {
                (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
            }
            Some(LimitClause::OffsetCommaLimit { offset, limit }) => (Some(limit), Some(offset)),
            None => (None, None),
        };
        let mut unstated = "-1";
        if let Some(fetch) = &query.fetch {
            refuse(&[(fetch.with_ties, "FETCH … WITH TIES"), (fetch.percent, "FETCH … PERCENT")])?;
            (limit, unstated) = (fetch.quantity.as_ref(), "1");
        }
        let limit = limit.map_or(Ok(unstated.to_owned()), |limit| self.row_count(limit))?;
        Ok(match offset {
            Some(offset) => format!("\nLIMIT {limit} OFFSET {}", self.row_count(offset)?),
            None if limit == "-1" => String::new(),
            None => format!("\nLIMIT {limit}"),
        })
    }

    /// `FOR XML PATH('')` over unnamed columns, which is how older T-SQL joins rows into one text.
    fn for_xml(&self, relation: Relation, clause: &ForClause) -> Translated<Relation> {
        let plain =
            matches!(clause, ForClause::Xml { for_xml: ForXml::Path(Some(row)), root: None, .. } if row.is_empty());
        let unnamed = relation.columns.iter().all(|column| matches!(column.name.as_str(), "" | "text()"));
        refuse(&[(!plain || !unnamed, &clause.to_string())])?;
        let names = numbered(relation.columns.len());
        let parts =
            names.iter().zip(&relation.columns).map(|(name, column)| self.textual(Sql::new(name, column.kind)).text);
        let joined = format!("group_concat(sql_xml_escape(sql_concat({})), '')", list(parts));
        Ok(Relation { text: relation.reshaped(&names, &joined), columns: vec![Column::new("", Type::Text)] })
    }
}

/// `ORDER BY 2` sorts as the second column does.
fn positional(key: Sql, results: &[Column]) -> Sql {
    let column = key.text.parse::<usize>().ok().and_then(|number| results.get(number.checked_sub(1)?));
    Sql { kind: column.map_or(key.kind, |column| column.kind), ..key }
}

fn merge_types(columns: &mut [Column], others: &[Column]) {
    for (column, other) in columns.iter_mut().zip(others) {
        let kinds = [column.kind, other.kind];
        let mixed = kinds.contains(&Type::Text) && kinds.iter().any(|kind| kind.is_number());
        column.kind = if mixed { Type::Any } else { column.kind.common(other.kind) };
    }
}

/// The columns under the names of `AS t(a, b)`, if there are any.
pub(super) fn renamed(mut columns: Vec<Column>, alias: &TableAlias) -> Translated<Vec<Column>> {
    let (table, named, found) = (&alias.name, alias.columns.len(), columns.len());
    if named != 0 && named != found {
        return Err(fault!(
            "sql-column",
            "{table} 有 {found} 列，却给了 {named} 个列名",
            "{table} has {found} columns but {named} names"
        ));
    }
    for (column, given) in columns.iter_mut().zip(&alias.columns) {
        column.name.clone_from(&given.name.value);
    }
    Ok(columns)
}
