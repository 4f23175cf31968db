//! A table's columns, keys and indexes, from the server's own catalogue.

use super::source::Source;
use super::spelling::{quoted_path, text_type};
use mode_sql::{Dialect, SqlValue, Type};
use mode_syntax::{Fault, fault};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Definition {
    /// As the catalogue spells it. It tells two tables of one name apart.
    pub schema: String,
    pub name: String,
    pub is_view: bool,
    pub columns: Vec<ServerColumn>,
    /// The primary key comes first.
    pub indexes: Vec<Index>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ServerColumn {
    pub name: String,
    /// As `CREATE TABLE` writes it.
    pub declared: String,
    pub is_required: bool,
    pub is_identity: bool,
    /// An expression.
    pub default: Option<String>,
    pub collation: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Index {
    pub name: String,
    pub is_primary: bool,
    pub is_unique: bool,
    pub columns: Vec<String>,
}

impl ServerColumn {
    /// `Any` for a type that the sample data does not have, such as an array.
    pub fn kind(&self) -> Type {
        let has_several_bits = self.declared.starts_with("bit") && !matches!(&*self.declared, "bit" | "bit(1)");
        if self.declared.ends_with(']') || has_several_bits { Type::Any } else { Type::declared(&self.declared) }
    }
}

impl Definition {
    pub fn primary_key(&self) -> &[String] {
        self.indexes.iter().find(|index| index.is_primary).map_or(&[], |key| &key.columns)
    }
}

// In each dialect the first query gives schema, table, is view, column, type, is required, is identity, default and
// collation. The second gives index, is primary, is unique and column. An index that is unique only in part counts as
// plain.

const SQL_SERVER: [&str; 2] = [
    "SELECT s.name, o.name, CASE o.type WHEN 'V' THEN 1 ELSE 0 END, c.name,
        CASE t.name WHEN 'timestamp' THEN 'binary(8)' ELSE t.name END + CASE
            WHEN t.name IN ('decimal', 'numeric') THEN '(' + LTRIM(STR(c.[precision])) + ',' + LTRIM(STR(c.scale)) + ')'
            WHEN t.name IN ('datetime2', 'datetimeoffset', 'time') THEN '(' + LTRIM(STR(c.scale)) + ')'
            WHEN t.name NOT IN ('char', 'varchar', 'nchar', 'nvarchar', 'binary', 'varbinary') THEN ''
            WHEN c.max_length = -1 THEN '(max)'
            WHEN t.name IN ('nchar', 'nvarchar') THEN '(' + LTRIM(STR(c.max_length / 2)) + ')'
            ELSE '(' + LTRIM(STR(c.max_length)) + ')' END,
        1 - CAST(c.is_nullable AS int), CAST(c.is_identity AS int), d.definition, c.collation_name
    FROM {database}sys.objects o
    JOIN {database}sys.schemas s ON s.schema_id = o.schema_id
    JOIN {database}sys.columns c ON c.object_id = o.object_id
    JOIN {database}sys.types t ON t.user_type_id = CASE c.system_type_id WHEN 240 THEN c.user_type_id ELSE c.system_type_id END
    LEFT JOIN {database}sys.default_constraints d ON d.object_id = c.default_object_id
    WHERE o.object_id = OBJECT_ID(@path)
    ORDER BY c.column_id",
    "SELECT i.name, CAST(i.is_primary_key AS int), CASE WHEN i.is_unique = 1 AND i.has_filter = 0 THEN 1 ELSE 0 END, c.name
    FROM {database}sys.indexes i
    JOIN {database}sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id AND k.key_ordinal > 0
    JOIN {database}sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
    WHERE i.object_id = OBJECT_ID(@path) AND i.is_disabled = 0 AND i.is_hypothetical = 0
    ORDER BY i.is_primary_key DESC, i.name, k.key_ordinal",
];

// MariaDB gives a default as an expression. MySQL gives a constant's bare value.
const MYSQL: [&str; 2] = [
    "SELECT c.TABLE_SCHEMA, c.TABLE_NAME,
        (SELECT COUNT(*) FROM information_schema.TABLES t
            WHERE t.TABLE_SCHEMA = COALESCE(@schema, DATABASE()) AND t.TABLE_NAME = @name AND t.TABLE_TYPE LIKE '%VIEW'),
        c.COLUMN_NAME, c.COLUMN_TYPE, c.IS_NULLABLE = 'NO', c.EXTRA LIKE '%auto_increment%',
        CASE WHEN c.COLUMN_DEFAULT IS NULL OR VERSION() LIKE '%MariaDB%' OR c.EXTRA LIKE '%DEFAULT_GENERATED%'
                OR c.DATA_TYPE = 'bit' OR c.COLUMN_DEFAULT LIKE 'CURRENT_TIMESTAMP%'
            THEN c.COLUMN_DEFAULT ELSE QUOTE(c.COLUMN_DEFAULT) END,
        c.COLLATION_NAME
    FROM information_schema.COLUMNS c
    WHERE c.TABLE_SCHEMA = COALESCE(@schema, DATABASE()) AND c.TABLE_NAME = @name
    ORDER BY c.ORDINAL_POSITION",
    "SELECT INDEX_NAME, INDEX_NAME = 'PRIMARY', NON_UNIQUE = 0, COLUMN_NAME
    FROM information_schema.STATISTICS
    WHERE TABLE_SCHEMA = COALESCE(@schema, DATABASE()) AND TABLE_NAME = @name AND INDEX_TYPE IN ('BTREE', 'HASH')
    ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX",
];

const POSTGRESQL: [&str; 2] = [
    "SELECT n.nspname::text, c.relname::text, c.relkind IN ('v', 'm'), a.attname::text,
        CASE t.typtype WHEN 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE format_type(a.atttypid, a.atttypmod) END,
        a.attnotnull, a.attidentity <> '' OR COALESCE(pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%', false),
        pg_get_expr(d.adbin, d.adrelid),
        CASE l.collname WHEN 'default' THEN (SELECT b.datcollate::text FROM pg_catalog.pg_database b WHERE b.datname = current_database())
            ELSE l.collname::text END
    FROM pg_catalog.pg_class c
    JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
    LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
    LEFT JOIN pg_catalog.pg_collation l ON l.oid = a.attcollation
    WHERE c.oid = to_regclass(@path)
    ORDER BY a.attnum",
    "SELECT c.relname::text, i.indisprimary, i.indisunique AND i.indpred IS NULL, a.attname::text
    FROM pg_catalog.pg_index i
    JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
    JOIN pg_catalog.pg_am m ON m.oid = c.relam AND m.amname IN ('btree', 'hash')
    CROSS JOIN generate_series(0, i.indnkeyatts - 1) AS k(place)
    LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[k.place]
    WHERE i.indrelid = to_regclass(@path) AND i.indisvalid
    ORDER BY i.indisprimary DESC, c.relname, k.place",
];

fn is_true(value: &SqlValue) -> bool {
    !matches!(value, SqlValue::Null | SqlValue::Int(0))
}

impl Source {
    /// The inner fault is the server's own word on a table that it does not have, or does not show to this account.
    pub async fn define(&self, path: &[String]) -> Result<Result<Definition, Fault>, Fault> {
        let dialect = self.dialect();
        let part = |from_end: usize| path.iter().nth_back(from_end).filter(|part| !part.is_empty()).cloned();
        let database = part(2).map(|name| quoted_path(&[name], dialect) + ".").unwrap_or_default();
        let values = [("path", Some(quoted_path(path, dialect))), ("schema", part(1)), ("name", part(0))];
        let [columns, indexes] = match dialect {
            Dialect::SqlServer => SQL_SERVER,
            Dialect::MySql => MYSQL,
            Dialect::PostgreSql => POSTGRESQL,
        }
        .map(|sql| sql.replace("{database}", &database));

        // It asks first, since a catalogue may list what the account cannot read, or lack a synonym that it can.
        let probe = match self.probe(path).await? {
            Ok(probe) => probe,
            Err(fault) => return Ok(Err(fault)),
        };
        let mut table = Definition { name: part(0).unwrap_or_default(), ..Definition::default() };
        let listed = match path.len() {
            // A linked server's catalogue is not at hand.
            4.. => Vec::new(),
            _ => self.read(&columns, &values).await?.rows.rows,
        };
        for row in &listed {
            let [schema, name, is_view, column, declared, is_required, is_identity, default, collation] = &row[..]
            else {
                continue;
            };
            (table.schema, table.name, table.is_view) =
                (format!("{database}{schema}"), name.to_string(), is_true(is_view));
            table.columns.push(ServerColumn {
                name: column.to_string(),
                declared: declared.to_string(),
                is_required: is_true(is_required),
                is_identity: is_true(is_identity),
                default: Some(default.to_string()).filter(|text| !text.is_empty() && text != "NULL"),
                collation: Some(collation.to_string()).filter(|name| !name.is_empty()),
            });
        }
        if !listed.is_empty() {
            table.indexes = indexes_in(&self.read(&indexes, &values).await?.rows.rows);
            return Ok(Ok(table));
        }
        let described = self.read(&probe, &[]).await?;
        for (name, kind) in described.rows.columns.into_iter().zip(described.types) {
            table.columns.push(ServerColumn { name, declared: type_for(kind, dialect), ..ServerColumn::default() });
        }
        let no_columns = || fault!("no-columns", "服务器没有列出它的任何一列", "The server lists none of its columns");
        Ok(if table.columns.is_empty() { Err(no_columns()) } else { Ok(table) })
    }

    /// Gives a query for the table's columns, if the table can be read.
    async fn probe(&self, path: &[String]) -> Result<Result<String, Fault>, Fault> {
        let no_rows = format!("FROM {} WHERE 1 = 0", quoted_path(path, self.dialect()));
        match self.read(&format!("SELECT 1 AS one {no_rows}"), &[]).await {
            Ok(_) => Ok(Ok(format!("SELECT * {no_rows}"))),
            Err(fault) if Self::is_about_query(&fault) => Ok(Err(fault)),
            Err(fault) => Err(fault),
        }
    }
}

/// An index on an expression is left out.
fn indexes_in(rows: &[Vec<SqlValue>]) -> Vec<Index> {
    let index = |parts: &[Vec<SqlValue>]| {
        let [name, is_primary, is_unique, _] = &parts[0][..] else { return None };
        let column = |part: &Vec<SqlValue>| part.last().filter(|name| !name.is_null()).map(SqlValue::to_string);
        let columns = parts.iter().map(column).collect::<Option<_>>()?;
        Some(Index { name: name.to_string(), is_primary: is_true(is_primary), is_unique: is_true(is_unique), columns })
    };
    rows.chunk_by(|one, next| one.first() == next.first()).filter_map(index).collect()
}

fn type_for(kind: Type, dialect: Dialect) -> String {
    match kind {
        Type::Decimal(scale) => format!("decimal(38,{scale})"),
        _ if kind.is_number() || kind.is_date() => kind.declaration().split(' ').next().unwrap_or_default().into(),
        _ => text_type(dialect).into(),
    }
}
