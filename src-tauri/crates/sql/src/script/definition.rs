//! A table's columns and keys, read from any of the spellings that the tools have for them.

use super::effects::Reaction;
use super::guards::last_part;
use super::lexer::Kind;
use super::literal::{Literal, as_cast, literal, text_at};
use super::words::{Words, is_among};
use crate::{Dialect, Type};
use mode_syntax::{Fault, Msg};
use std::collections::{BTreeMap, BTreeSet};

const BINARY_TYPES: &str = "binary varbinary image blob tinyblob mediumblob longblob bytea rowversion hierarchyid \
    geometry geography point linestring polygon";
/// Those that may follow the first word of a type.
const TYPE_WORDS: &str = "varying precision unsigned signed zerofill binary array year month day hour minute second to";
/// Those that end a default's expression.
const OPTION_WORDS: &str = "not null constraint primary unique key references check collate comment on with for \
    auto_increment identity generated first after rowguidcol foreign";

#[derive(Clone, Default)]
pub(super) struct Definition {
    pub name: String,
    /// The database and the schema that the script puts it in, each empty if it names none.
    pub home: [String; 2],
    pub is_temporary: bool,
    /// Empty for a table that no `CREATE TABLE` has described.
    pub columns: Vec<ColumnPlan>,
    pub indexes: Vec<Index>,
    /// The same clause as a column has, for the columns that have none.
    pub collation: String,
    /// PostgreSQL's partitions and heirs, whose rows are this table's too.
    pub children: Vec<String>,
    /// Set until SQLite has been told.
    pub next_identity: Option<i64>,
    /// The file and line of a change to the columns that SQLite's table has yet to follow.
    pub altered_at: Option<Msg>,
}

/// What a column's type says about its written values, beyond its [`Type`].
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Nature {
    #[default]
    Plain,
    Binary,
    /// MySQL's `bit`, which is written as bytes.
    Bits,
    /// A time that is written with its offset from UTC.
    Zoned,
    /// PostgreSQL's `money`, which is written as `$1,234.50`.
    Money,
}

/// Its type and expressions are in the script's dialect.
#[derive(Clone, Default)]
pub(super) struct ColumnPlan {
    pub name: String,
    pub declared: String,
    pub nature: Nature,
    pub is_required: bool,
    pub default: Option<String>,
    pub computed: Option<String>,
    pub is_identity: bool,
    /// The PostgreSQL sequence that numbers it.
    pub sequence: Option<String>,
    /// Its `COLLATE` or `CHARACTER SET` clause, if it has one.
    pub collation: String,
    /// The name that it has in SQLite's table, if it is there yet.
    pub stored_as: Option<String>,
    /// It was added, and the rows that were there already get NULL, whatever its default.
    pub starts_null: bool,
}

#[derive(Clone, Default)]
pub(super) struct Index {
    /// In lower case. A primary key with no name of its own is `primary`.
    pub name: String,
    pub columns: Vec<String>,
    pub is_unique: bool,
    /// Where it is declared.
    pub place: Msg,
    /// The name of SQLite's unique index, once there is one.
    pub built_as: Option<String>,
}

impl Definition {
    pub fn column(&self, name: &str) -> Option<&ColumnPlan> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }
}

/// Reads columns and constraints into a definition.
pub(super) struct Draft<'a> {
    pub table: Definition,
    pub dialect: Dialect,
    /// The script's own types, with the type that each stands for.
    pub types: &'a BTreeMap<String, String>,
    pub place: Msg,
    pub passed_over: BTreeSet<&'static str>,
    pub reactions: Vec<Reaction>,
}

impl Draft<'_> {
    pub fn is_constraint(&self, item: Words) -> bool {
        let is_mysql = self.dialect == Dialect::MySql;
        item.is(0, "constraint primary unique foreign check")
            || item.is(0, "index") && self.dialect != Dialect::PostgreSql
            || item.is(0, "key fulltext spatial") && is_mysql
            || item.is(0, "period exclude") && (item.is(1, "for using") || item.is_sign(1, b'('))
    }

    pub fn constraint(&mut self, mut item: Words) -> Result<(), Fault> {
        let has_name = item.eat("constraint") && !item.is(0, "primary unique foreign check");
        let mut name = if has_name { item.name()? } else { String::new() };
        if item.is(0, "primary unique key index foreign") {
            let (head, mut rest) = split_at_group(item);
            if head.is(0, "primary") && !has_name {
                name = "primary".into();
            } else if !has_name {
                name = (1..head.len())
                    .find(|&at| !head.is(at, "key index"))
                    .and_then(|at| head.name_at(at))
                    .unwrap_or_default();
            }
            let parts = rest.group().ok_or_else(|| rest.unexpected())?;
            self.index(&name, parts, head.has("primary unique") && !rest.has("where"));
            if rest.eat("references") {
                self.reference(&name, &mut rest)?;
            }
        } else if item.is(0, "check") {
            self.passed_over.insert("CHECK");
        } else if item.is(0, "fulltext spatial period exclude not") {
            self.passed_over.insert(if item.is(0, "fulltext spatial") {
                "FULLTEXT / SPATIAL INDEX"
            } else {
                "CONSTRAINT"
            });
        } else {
            return Err(item.unexpected());
        }
        Ok(())
    }

    /// `parts` are names, each perhaps with a length and a direction.
    pub fn index(&mut self, name: &str, parts: Words, is_unique: bool) {
        let column = |part: Words| {
            let has_length = part.is_sign(1, b'(') && part.kind(2) == Kind::Number;
            let is_plain = has_length || matches!(part.kind(1), Kind::Eof | Kind::Word);
            part.name_at(0).filter(|_| is_plain)
        };
        match parts.items().map(column).collect() {
            Some(columns) => self.add_index(name, columns, is_unique),
            None => drop(self.passed_over.insert("INDEX (f(…))")),
        }
    }

    fn add_index(&mut self, name: &str, columns: Vec<String>, is_unique: bool) {
        let (name, place) = (name.to_ascii_lowercase(), self.place.clone());
        self.table.indexes.push(Index { name, columns, is_unique, place, built_as: None });
    }

    /// A foreign key is not enforced. It gets an index, since that is what queries join on.
    fn reference(&mut self, name: &str, rest: &mut Words) -> Result<(), Fault> {
        self.passed_over.insert("FOREIGN KEY");
        let parent = rest.bare_name()?;
        rest.group();
        while rest.is(0, "on") && rest.is(1, "delete update") {
            let event = if rest.is(1, "delete") { "delete" } else { "update" };
            *rest = rest.after(2);
            // An update cascades only if it changes the key, which a script for sample data has no cause to do.
            if (rest.eat("cascade") || rest.eat("set null") || rest.eat("set default")) && event == "delete" {
                let name = format!("{name} ON DELETE").trim_start().to_owned();
                let changes = vec![self.table.name.clone()];
                self.reactions.push(Reaction { name, table: parent.clone(), events: vec![event], changes });
            }
            let _ = rest.eat("no action") || rest.eat("restrict");
        }
        Ok(())
    }

    /// Reads up to MySQL's `FIRST` or `AFTER`, if there is one.
    pub fn column(&mut self, item: &mut Words) -> Result<ColumnPlan, Fault> {
        let is_bracketed = item.bytes(0).starts_with(b"[");
        let mut column = ColumnPlan { name: item.name()?, ..ColumnPlan::default() };
        if !item.is(0, "as") {
            self.column_type(item, &mut column)?;
        }
        // A tool means SQL Server's row version, which the server fills in. People who write `timestamp` mean a time.
        let is_row_version = is_bracketed && column.declared.eq_ignore_ascii_case("timestamp")
            || column.declared.eq_ignore_ascii_case("rowversion");
        let mut name = String::new();
        while !item.is_empty() && !item.is(0, "first after") {
            if item.eat("constraint") {
                name = item.name()?;
            } else {
                self.option(item, &mut column, &std::mem::take(&mut name))?;
            }
        }
        if is_row_version {
            self.passed_over.insert("ROWVERSION");
            (column.declared, column.nature, column.is_required) = ("varbinary(8)".into(), Nature::Binary, false);
        }
        Ok(column)
    }

    pub fn column_type(&mut self, item: &mut Words, column: &mut ColumnPlan) -> Result<(), Fault> {
        item.eat("national");
        let base = item.bare_name()?;
        let start = *item;
        loop {
            let is_array = item.eat_sign(b'[');
            if is_array {
                item.integer();
                item.eat_sign(b']');
            } else if item.group().is_none()
                && !item.eat_any(TYPE_WORDS)
                && !item.eat("with time zone")
                && !item.eat("without time zone")
            {
                break;
            }
        }
        let rest = start.first(start.len() - item.len());
        let arguments = rest.tails().find_map(|mut tail| tail.group());
        let width = arguments.and_then(|mut arguments| arguments.integer()).unwrap_or(1);
        let is = |names: &str| is_among(base.as_bytes(), names);
        let is_array = rest.has("array") || (0..rest.len()).any(|at| rest.is_sign(at, b'['));
        let is_postgres = self.dialect == Dialect::PostgreSql;
        column.declared = match self.types.get(&base.to_ascii_lowercase()) {
            _ if is_array => "text[]".into(),
            _ if is("set") => "set('')".into(),
            _ if is("citext") => "other".into(),
            _ if is("bit varbit") && is_postgres => "text".into(),
            _ if is("bit") && width > 1 => "bigint".into(),
            _ if is("money") && is_postgres => "numeric(19, 2)".into(),
            Some(meant) => meant.clone(),
            // Only what decides the type is kept, since the parser knows few of the other words.
            None if Type::declared(&base) == Type::Any && !is(BINARY_TYPES) && !is("datetimeoffset timetz") => {
                "other".into()
            }
            None => {
                let arguments = arguments.map(Words::sql).transpose()?.map(|inside| format!("({inside})"));
                let name = if rest.has("varying") { "varchar" } else { &base };
                let zone = if rest.has("with") { " with time zone" } else { "" };
                let sign =
                    if rest.has("unsigned zerofill") && Type::declared(name).is_integer() { " unsigned" } else { "" };
                format!("{name}{}{zone}{sign}", arguments.unwrap_or_default())
            }
        };
        if rest.has("binary") && self.dialect == Dialect::MySql {
            column.collation = " COLLATE utf8mb4_bin".into();
        }
        column.nature = match () {
            () if is_array => Nature::Plain,
            () if is(BINARY_TYPES) && !(is_postgres && is("point polygon")) => Nature::Binary,
            () if is("bit") && self.dialect == Dialect::MySql => Nature::Bits,
            () if is("timestamptz") || rest.has("with") => Nature::Zoned,
            () if is("money") && is_postgres => Nature::Money,
            () => Nature::Plain,
        };
        if column.nature == Nature::Zoned {
            self.passed_over.insert("WITH TIME ZONE");
        }
        self.passed_over.extend(is("citext").then_some("CITEXT"));
        if is("serial smallserial bigserial") {
            column.declared = if is("bigserial") { "bigint" } else { "int" }.into();
            column.sequence = Some(format!("{}_{}_seq", self.table.name, column.name).to_ascii_lowercase());
            column.is_identity = true;
        }
        Ok(())
    }

    /// `name` is what `CONSTRAINT` has called it.
    fn option(&mut self, item: &mut Words, column: &mut ColumnPlan, name: &str) -> Result<(), Fault> {
        if item.eat("not null") {
            column.is_required = true;
        } else if item.is(0, "primary unique key") {
            let is_primary = !item.is(0, "unique");
            while item.eat_any("primary unique key clustered nonclustered asc desc") {}
            let name = if name.is_empty() && is_primary { "primary" } else { name };
            // T-SQL lets a table's key follow the last column without a comma.
            match item.group() {
                Some(parts) => self.index(name, parts, true),
                None => {
                    column.is_required |= is_primary;
                    self.add_index(name, vec![column.name.clone()], true);
                }
            }
        } else if item.eat("default") {
            self.default(item, column)?;
        } else if item.eat_any("auto_increment autoincrement") {
            column.is_identity = true;
        } else if item.eat("identity")
            || item.eat("generated always as identity")
            || item.eat("generated by default as identity")
        {
            self.identity(item.group(), column);
        } else if item.eat("generated always as row") {
            item.advance();
        } else if item.eat("generated always as") || item.eat("as") {
            let end =
                item.position(|at| item.is(at, "persisted stored virtual") || at > 0 && item.is(at, OPTION_WORDS));
            column.computed = Some(item.first(end.unwrap_or(item.len())).sql()?.into());
            *item = item.after(end.unwrap_or(item.len()));
        } else if item.eat("references") {
            self.add_index(name, vec![column.name.clone()], false);
            self.reference(name, item)?;
        } else if item.is(0, "collate charset") || item.is(0, "character") && item.is(1, "set") {
            // COLLATE follows the character set, and overrules it.
            column.collation = collation_clause(item, self.dialect)?;
        } else if item.eat("check") {
            item.eat("not for replication");
            item.group().ok_or_else(|| item.unexpected())?;
            self.passed_over.insert("CHECK");
        } else if item.eat("on update") {
            item.advance();
            item.group();
            self.passed_over.insert("ON UPDATE");
        } else if !skip_storage_option(item) {
            return Err(item.unexpected());
        }
        Ok(())
    }

    /// `options` is T-SQL's `1, 1`, or PostgreSQL's `SEQUENCE NAME … START WITH 1`.
    pub fn identity(&mut self, options: Option<Words>, column: &mut ColumnPlan) {
        column.is_identity = true;
        let Some(options) = options else { return };
        let number = |phrase: &str, place: usize| match options.behind(phrase) {
            Some(mut rest) => rest.integer(),
            None => options.items().nth(place)?.integer(),
        };
        self.table.next_identity = number("start with", 0).filter(|first| *first != 1);
        let sequence = options.behind("sequence name").and_then(|mut rest| rest.bare_name().ok());
        column.sequence = sequence.map(|name| name.to_ascii_lowercase());
        // SQLite counts only by one. Rows that bring their own numbers load, and any other fails.
        if number("increment by", 1).is_some_and(|step| step != 1) {
            (column.is_identity, self.table.next_identity) = (false, None);
            column.default = Some("identity_with_a_step()".into());
        }
    }

    pub fn default(&mut self, item: &mut Words, column: &mut ColumnPlan) -> Result<(), Fault> {
        let end =
            item.position(|at| at > 0 && item.is(at, OPTION_WORDS) && !item.is(at + 1, "time")).unwrap_or(item.len());
        let value = item.first(end);
        *item = item.after(end);
        if value.is(0, "nextval") && Type::declared(&column.declared).is_integer() {
            column.sequence = (0..value.len()).find_map(|at| text_at(value, at)).map(|name| last_part(&name));
            (column.is_identity, column.default) = (true, None);
            return Ok(());
        }
        // The cast may be to a type of the script's own.
        let plain = as_cast(value).map(|(inner, _)| inner).filter(|inner| inner.len() == 1).unwrap_or(value);
        column.default = match literal(plain, self.dialect) {
            Some(Literal::Null) => None,
            Some(Literal::Int(number)) => Some(number.to_string()),
            Some(_) => Some(plain.sql()?.into()),
            None => Some(value.sql()?.into()),
        };
        Ok(())
    }
}

/// Reads `COLLATE x` or `CHARACTER SET x` in any of their spellings.
pub(super) fn collation_clause(item: &mut Words, dialect: Dialect) -> Result<String, Fault> {
    let keyword = if item.eat("collate") { "COLLATE" } else { "CHARACTER SET" };
    let _ = item.eat("charset") || item.eat("character set");
    item.eat_sign(b'=');
    let name = item.bare_name().or_else(|fault| text_at(*item, 0).inspect(|_| item.advance()).ok_or(fault))?;
    Ok(format!(" {keyword} {}", if dialect == Dialect::MySql { format!("`{name}`") } else { crate::quoted(&name) }))
}

/// What comes before the first parenthesis, and the rest.
pub(super) fn split_at_group(words: Words<'_>) -> (Words<'_>, Words<'_>) {
    let at = words.position(|at| words.is_sign(at, b'(')).unwrap_or(words.len());
    (words.first(at), words.after(at))
}

/// Moves past an option that says how a column is stored or described.
fn skip_storage_option(item: &mut Words) -> bool {
    let flags = "null rowguidcol sparse persisted stored virtual filestream hidden visible deferrable enforced masked";
    let phrases = ["not for replication", "not deferrable", "not enforced", "foreign key", "with values"];
    if item.eat_any(flags) || phrases.iter().any(|phrase| item.eat(phrase)) {
        item.group();
    } else if item.eat("with fillfactor") {
        *item = item.after(2);
    } else if item.is(0, "with") && item.is_sign(1, b'(') {
        item.advance();
        item.group();
    } else if item.eat_any("comment initially match srid column_format storage compression")
        || !item.is(1, "conflict") && item.eat("on")
    {
        item.advance();
    } else {
        return false;
    }
    true
}
