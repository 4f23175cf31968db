//! One table as a part of the snapshot's script: its definition, its indexes, and a line for each row.

use super::catalogue::{Definition, Index, ServerColumn};
use super::masks::{Mask, Masks};
use super::plan::PlannedTable;
use super::source::Source;
use super::spelling::{literal, portable_default, quoted_list, quoted_name, text_type};
use super::survey::Table;
use mode_engine::secrets::Secrets;
use mode_sql::{Collation, Dialect, SqlValue, Type};
use mode_syntax::{Fault, Msg, msg};
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SnapshotCopy")]
pub struct CopiedTable {
    pub name: String,
    pub rows: u32,
    /// The server has more rows than the limit.
    pub is_cut: bool,
    /// What differs from the server's table.
    pub notes: Vec<Msg>,
}

struct Column<'c> {
    server: &'c ServerColumn,
    mask: Option<Mask>,
}

pub(super) struct TableCopy<'c> {
    table: &'c Table,
    definition: &'c Definition,
    planned: &'c PlannedTable,
    dialect: Dialect,
    columns: Vec<Column<'c>>,
    rows: Vec<Vec<SqlValue>>,
    pub outcome: CopiedTable,
}

impl<'c> TableCopy<'c> {
    pub async fn read(
        source: &Source,
        table: &'c Table,
        definition: &'c Definition,
        planned: &'c PlannedTable,
        on_rows: impl FnMut(usize) + Send,
    ) -> Result<Self, Fault> {
        let column = |server: &'c ServerColumn| {
            planned.columns.iter().find(|it| it.name == server.name).map(|it| Column { server, mask: it.mask })
        };
        let columns: Vec<Column> = definition.columns.iter().filter_map(column).collect();
        let wanted: Vec<&ServerColumn> = columns.iter().map(|column| column.server).collect();
        let (limit, key) = (planned.limit, definition.primary_key());
        let mut rows = source.rows(&table.path, &wanted, key, &planned.filter, limit + 1, on_rows).await?;
        let is_cut = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        let cut =
            msg!("在 {limit} 行处被截断，服务器上还有更多", "It was cut at {limit} rows, and the server has more");
        let notes = is_cut.then_some(cut).into_iter().collect();
        let outcome = CopiedTable { name: table.name.clone(), rows: rows.len() as u32, is_cut, notes };
        Ok(Self { table, definition, planned, dialect: source.dialect(), columns, rows, outcome })
    }

    pub fn mask(&mut self, masks: &mut Masks) {
        for row in &mut self.rows {
            for (value, column) in row.iter_mut().zip(&self.columns) {
                if let Some(mask) = column.mask {
                    *value = masks.apply(mask, value, column.server.kind());
                }
            }
        }
    }

    /// A view may show a masked column under any name, and any column may hold one of the workspace's credentials.
    pub fn mask_strays(&mut self, masks: &Masks, secrets: &Secrets) {
        let mut found = BTreeSet::new();
        for row in &mut self.rows {
            for (value, column) in row.iter_mut().zip(&self.columns).filter(|(_, column)| column.mask.is_none()) {
                let in_view = if self.definition.is_view { masks.recognise(value) } else { None };
                if let Some(made_up) = in_view {
                    *value = made_up;
                } else if !secrets.mask_all(value) {
                    continue;
                }
                found.insert(&column.server.name);
            }
        }
        self.outcome.notes.extend(found.into_iter().map(|name| {
            msg!(
                "{name} 的一些值已脱敏：它们是密钥，或在别处已被脱敏",
                "Some values of {name} were masked: they are credentials, or are masked elsewhere"
            )
        }));
    }

    pub fn write(&mut self, script: &mut String) {
        let dialect = self.dialect;
        let name = quoted_name(&self.table.name, dialect);
        let mut items: Vec<String> = (0..self.columns.len()).map(|at| self.column_definition(at)).collect();
        let mut indexes = String::new();
        for index in self.indexes() {
            let columns = quoted_list(&index.columns, dialect);
            if index.is_primary && index.is_unique {
                items.push(format!("PRIMARY KEY ({columns})"));
            } else {
                let unique = if index.is_unique { "UNIQUE " } else { "" };
                let index = quoted_name(&index.name, dialect);
                indexes += &format!("CREATE {unique}INDEX {index} ON {name} ({columns});\n");
            }
        }
        *script += &format!("\n-- {}\n", self.description());
        *script += &format!("CREATE TABLE {name} (\n  {}\n);\n{indexes}", items.join(",\n  "));

        // Without the list, SQL Server's INSERT leaves out the column that numbers the rows.
        let needs_list = dialect == Dialect::SqlServer && self.columns.iter().any(|column| self.numbers_rows(column));
        let list = quoted_list(self.columns.iter().map(|column| &column.server.name), dialect);
        let insert = if needs_list { format!("INSERT INTO {name} ({list})") } else { format!("INSERT INTO {name}") };
        let kinds: Vec<Type> = self.columns.iter().map(|column| column.server.kind()).collect();
        for row in std::mem::take(&mut self.rows) {
            let values: Vec<_> = row.iter().zip(&kinds).map(|(value, kind)| literal(value, *kind, dialect)).collect();
            *script += &format!("{insert} VALUES ({});\n", values.join(", "));
        }
    }

    fn description(&self) -> String {
        let (copied, all) = (self.columns.len(), self.definition.columns.len());
        let what = if self.definition.is_view { "view" } else { "table" };
        let mut parts = vec![format!("{copied} of the {what}'s {all} columns")];
        parts.extend((!self.planned.filter.is_empty()).then(|| "filtered".into()));
        parts.extend(self.outcome.is_cut.then(|| format!("cut at {} rows", self.planned.limit)));
        let masked = self.columns.iter().filter(|column| column.mask.is_some());
        parts.extend(masked.map(|column| format!("{} is masked", column.server.name.escape_debug())));
        parts.join("; ")
    }

    fn numbers_rows(&self, column: &Column<'_>) -> bool {
        let ServerColumn { name, is_identity, .. } = column.server;
        let is_key = self.definition.primary_key() == std::slice::from_ref(name);
        *is_identity && is_key && column.server.kind().is_integer() && column.mask != Some(Mask::Password)
    }

    /// The sample data takes the usual one by itself.
    fn unusual_collation(&self, column: &Column<'c>) -> Option<&'c str> {
        let name = column.server.collation.as_deref();
        name.filter(|name| Collation::declared(name, self.dialect) != Collation::usual(self.dialect))
    }

    fn column_definition(&mut self, at: usize) -> String {
        let (column, dialect) = (&self.columns[at], self.dialect);
        let ServerColumn { name, declared, default, is_required, is_identity, .. } = column.server;
        // A made-up text is no member of an enum, and no JSON.
        let as_text =
            column.server.kind() == Type::Any || (column.mask.is_some() && !has_own_mask(column.server.kind()));
        let mut text =
            format!("{} {}", quoted_name(name, dialect), if as_text { text_type(dialect) } else { declared });
        if let Some(name) = self.unusual_collation(column) {
            let is_bare = dialect != Dialect::PostgreSql && name.chars().all(|it| it.is_alphanumeric() || it == '_');
            text += &format!(" COLLATE {}", if is_bare { name.into() } else { quoted_name(name, dialect) });
        }
        if self.numbers_rows(column) {
            return text
                + match dialect {
                    Dialect::SqlServer => " IDENTITY(1,1) NOT NULL",
                    Dialect::MySql => " NOT NULL AUTO_INCREMENT",
                    Dialect::PostgreSql => " GENERATED BY DEFAULT AS IDENTITY",
                };
        }
        // A password's default is a password.
        let portable = default.as_ref().filter(|_| column.mask.is_none()).and_then(|it| portable_default(it, dialect));
        let has_lost_default = portable.is_none() && (default.is_some() || *is_identity);
        if *is_required && !has_lost_default {
            text += " NOT NULL";
        }
        if has_lost_default && self.table.may_be_written {
            self.outcome.notes.push(msg!(
                "本地插入的行里 {name} 为 NULL：它的默认值没有复制",
                "{name} is NULL in a row that is inserted locally: its default was not copied"
            ));
        }
        text + &portable.map(|default| format!(" DEFAULT {default}")).unwrap_or_default()
    }

    /// Those on the copied columns. One that the rows would break here, as masked ones may, is not unique.
    fn indexes(&mut self) -> Vec<Index> {
        let mut indexes = Vec::new();
        for index in &self.definition.indexes {
            let place = |name: &String| self.columns.iter().position(|column| column.server.name == *name);
            let Some(places) = index.columns.iter().map(place).collect::<Option<Vec<_>>>() else { continue };
            let is_broken = index.is_unique && self.has_twins(&places);
            if is_broken {
                let name = &index.name;
                self.outcome.notes.push(msg!(
                    "{name} 在本地不是唯一索引：有些值在这里算作相同",
                    "{name} is not unique locally: some of its values count as equal here"
                ));
            }
            indexes.push(Index { is_unique: index.is_unique && !is_broken, ..index.clone() });
        }
        indexes
    }

    fn has_twins(&self, places: &[usize]) -> bool {
        let complete = self.rows.iter().filter(|row| places.iter().all(|&at| !row[at].is_null()));
        let mut keys: Vec<Vec<String>> =
            complete.map(|row| places.iter().map(|&at| row[at].to_string()).collect()).collect();
        let collation = |&at: &usize| match self.unusual_collation(&self.columns[at]) {
            Some(name) => Collation::declared(name, self.dialect),
            None => Collation::usual(self.dialect),
        };
        let collations: Vec<Collation> = places.iter().map(collation).collect();
        let order = |one: &Vec<String>, other: &Vec<String>| {
            let mut parts = one.iter().zip(other).zip(&collations).map(|((one, other), it)| it.group(one, other));
            parts.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        keys.sort_by(order);
        keys.windows(2).any(|pair| order(&pair[0], &pair[1]).is_eq())
    }
}

/// Whether a masked value of the type is again of the type.
fn has_own_mask(kind: Type) -> bool {
    kind.is_number() || kind.is_date() || kind == Type::Time
}
