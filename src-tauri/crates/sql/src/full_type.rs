//! All that a server knows of a type. [`Type`] says how a value is held, and [`Detail`] says the rest.

use crate::types::type_arguments;
use crate::{Collation, Dialect, Type};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FullType {
    pub kind: Type,
    pub detail: Detail,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Detail {
    /// A sheet's column, or a placeholder. It counts as the dialect's usual type of its kind.
    #[default]
    Unknown,
    /// An integer of this many bits.
    Signed(u8),
    Unsigned(u8),
    /// MySQL's `tinyint(1)`, which is a number that JDBC reads as a truth.
    Flag,
    /// The precision of a decimal, or of a number that is written out.
    Digits(u8),
    Money,
    /// A 32-bit float.
    Single,
    /// SQL Server's `datetime`, which counts in 300ths of a second.
    Ticks,
    /// SQL Server's `smalldatetime`.
    Minutes,
    /// Any other date or time, with this many digits after the second.
    Fraction(u8),
    Chars(Chars),
    /// The members, in their order.
    Enum(Arc<[String]>),
    Guid,
    /// A type whose values can be told apart as text, but not sorted: MySQL's `set`, or one of the user's own.
    Unordered,
    /// A type whose values can only be passed on: binary data, an array, a time with an offset.
    Opaque,
    /// A float that stands for a decimal whose last digits only the server can work out.
    Approximate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chars {
    pub length: Option<u32>,
    /// Padded with spaces to its length. MySQL strips them instead.
    pub is_fixed: bool,
    /// Its length counts bytes, of which a Chinese character takes two.
    pub counts_bytes: bool,
    /// `None` for the database's own.
    pub collation: Option<Collation>,
}

const OPAQUE_TYPES: &str = "binary varbinary image rowversion blob tinyblob mediumblob longblob bytea varbit \
    datetimeoffset timetz interval geography geometry point hierarchyid sql_variant tsvector vector";

impl From<Type> for FullType {
    fn from(kind: Type) -> Self {
        Self { kind, detail: Detail::Unknown }
    }
}

impl FullType {
    pub fn new(kind: Type, detail: Detail) -> Self {
        Self { kind, detail }
    }

    pub(crate) fn decimal(precision: u8, scale: u8) -> Self {
        Self::new(Type::Decimal(scale), Detail::Digits(precision))
    }

    /// From a type as that dialect's `CREATE TABLE` writes it: `nchar(1)`, `int unsigned`, `enum('a','b')`.
    pub fn declared(written: &str, dialect: Dialect) -> Self {
        let name = written.trim_start_matches(['[', '"']).to_ascii_lowercase();
        let word = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
        if word == "enum" {
            return Self::new(Type::Text, Detail::Enum(members(written)));
        }
        let is_opaque = OPAQUE_TYPES.split(' ').any(|opaque| opaque == word)
            || name.ends_with("[]")
            || word == "time" && name.contains("with time zone")
            || word == "money" && dialect == Dialect::PostgreSql;
        if is_opaque {
            return Self::new(Type::Any, Detail::Opaque);
        }
        let size = type_arguments(&name).first().copied();
        let small_size = size.map(|size| size.min(u8::MAX.into()) as u8);
        let kind = Type::declared(&name);
        let detail = match (kind, word, dialect) {
            (Type::Bit, _, Dialect::MySql) if size > Some(1) => return Self::new(Type::BigInt, Detail::Unsigned(64)),
            (Type::Int, "tinyint", Dialect::MySql) if size == Some(1) && !name.contains("unsigned") => Detail::Flag,
            (Type::Int | Type::BigInt, ..) => return integer(word, name.contains("unsigned"), dialect),
            (Type::Numeric, _, Dialect::SqlServer) => return Self::decimal(18, 0),
            (Type::Numeric, _, Dialect::MySql) => return Self::decimal(10, 0),
            (Type::Decimal(_), "money" | "smallmoney", _) => Detail::Money,
            (Type::Decimal(_), ..) => small_size.map_or(Detail::Unknown, Detail::Digits),
            (Type::Float, "float", Dialect::MySql) if size.is_none_or(|bits| bits <= 24) => Detail::Single,
            (Type::Float, "float", _) if size.is_some_and(|bits| bits <= 24) => Detail::Single,
            (Type::Float, "real" | "float4", Dialect::SqlServer | Dialect::PostgreSql) => Detail::Single,
            (Type::DateTime, "datetime" | "timestamp", Dialect::SqlServer) => Detail::Ticks,
            (Type::DateTime, "smalldatetime", _) => Detail::Minutes,
            (Type::Date, ..) => Detail::Fraction(0),
            (Type::DateTime | Type::Time, ..) => Detail::Fraction(small_size.unwrap_or(match dialect {
                Dialect::SqlServer => 7,
                Dialect::MySql => 0,
                Dialect::PostgreSql => 6,
            })),
            (Type::Text, "uniqueidentifier" | "uuid", _) => Detail::Guid,
            (Type::Text, ..) => Detail::Chars(Chars {
                length: size.map(|length| length.min(u32::MAX as usize) as u32),
                is_fixed: matches!(word, "char" | "nchar" | "character" | "bpchar") && !name.contains("varying"),
                counts_bytes: dialect == Dialect::SqlServer && matches!(word, "char" | "varchar"),
                collation: None,
            }),
            (Type::Any, "set", Dialect::MySql) => return Self::new(Type::Text, Detail::Unordered),
            (Type::Any, ..) if !word.is_empty() => Detail::Unordered,
            _ => Detail::Unknown,
        };
        Self::new(kind, detail)
    }

    /// Only text has a collation.
    pub fn collated(self, collation: Option<Collation>) -> Self {
        match (self.kind, self.chars()) {
            (Type::Text, chars) if matches!(self.detail, Detail::Chars(_) | Detail::Unknown) && collation.is_some() => {
                Self::new(Type::Text, Detail::Chars(Chars { collation, ..chars }))
            }
            _ => self,
        }
    }

    pub(crate) fn chars(&self) -> Chars {
        if let Detail::Chars(chars) = self.detail { chars } else { Chars::default() }
    }

    /// How many digits an exact number has room for. A sheet's decimal counts as the usual `decimal(18, …)`.
    pub(crate) fn precision(&self) -> u8 {
        match (self.kind, &self.detail) {
            (_, Detail::Digits(digits)) => *digits,
            (Type::Bit, _) => 1,
            (_, Detail::Signed(..=8) | Detail::Unsigned(..=8)) => 3,
            (_, Detail::Signed(..=16) | Detail::Unsigned(..=16)) => 5,
            (Type::Int, _) => 10,
            (Type::BigInt, _) | (_, Detail::Money) => 19,
            (kind, _) => kind.scale().unwrap_or(0).max(18),
        }
    }

    /// A name that [`FullType::declared`] reads back, for a cast. It leaves out a text's length and collation.
    pub(crate) fn name(&self, dialect: Dialect) -> String {
        let name = match (self.kind, &self.detail) {
            (Type::Bit, _) => "bit",
            (_, Detail::Unsigned(8)) if dialect == Dialect::SqlServer => "tinyint",
            (_, Detail::Signed(16)) => "smallint",
            (Type::Int, Detail::Signed(_) | Detail::Digits(_)) => "int",
            (Type::Int | Type::BigInt, _) => "bigint",
            (_, Detail::Money) => "money",
            (Type::Decimal(scale), Detail::Digits(precision)) => return format!("numeric({precision},{scale})"),
            (Type::Decimal(scale), _) => return format!("decimal({},{scale})", u8::MAX),
            (Type::Numeric, _) => "numeric",
            (_, Detail::Single) => "float(24)",
            (Type::Float, _) => "double",
            (Type::Date, _) => "date",
            (Type::Time, Detail::Fraction(digits)) => return format!("time({digits})"),
            (Type::Time, _) => "time(7)",
            (_, Detail::Minutes) => "smalldatetime",
            (Type::DateTime, Detail::Fraction(digits)) => return format!("datetime2({digits})"),
            (Type::DateTime, _) if dialect == Dialect::SqlServer => "datetime",
            (Type::DateTime, _) => "datetime2(6)",
            (_, Detail::Guid) => "uuid",
            (Type::Text | Type::Any | Type::Null, _) => "text",
        };
        name.to_owned()
    }

    /// A column type for SQLite, which [`FullType::stored`] reads back: [`Type::declaration`], with the detail as
    /// further words. SQLite looks for `INT` and the like anywhere in it, so an enum's members are written in hex.
    pub fn declaration(&self) -> String {
        let words = match &self.detail {
            Detail::Unknown | Detail::Approximate => return self.kind.declaration(),
            Detail::Signed(bits) => format!("signed_{bits}"),
            Detail::Unsigned(bits) => format!("unsigned_{bits}"),
            Detail::Digits(digits) => format!("digits_{digits}"),
            Detail::Fraction(digits) => format!("fraction_{digits}"),
            Detail::Flag => "flag_".to_owned(),
            Detail::Money => "money_".to_owned(),
            Detail::Single => "single_".to_owned(),
            Detail::Ticks => "ticks_".to_owned(),
            Detail::Minutes => "minutes_".to_owned(),
            Detail::Guid => "guid_".to_owned(),
            Detail::Unordered => "unordered_".to_owned(),
            Detail::Opaque => "opaque_".to_owned(),
            Detail::Enum(members) => {
                members.iter().map(|member| format!("member_{}", hex::encode(member))).collect::<Vec<_>>().join(" ")
            }
            Detail::Chars(chars) => {
                let words = [
                    chars.length.map(|length| format!("length_{length}")),
                    chars.is_fixed.then(|| "fixed_".to_owned()),
                    chars.counts_bytes.then(|| "bytes_".to_owned()),
                    chars.collation.map(|collation| format!("collation_{}", collation.name())),
                ];
                words.into_iter().flatten().collect::<Vec<_>>().join(" ")
            }
        };
        // A column of no known type must keep whatever it is given, as one with no declaration does.
        let plain = if self.kind == Type::Any { "BLOB".to_owned() } else { self.kind.declaration() };
        let (name, arguments) = plain.split_at(plain.find('(').unwrap_or(plain.len()));
        format!("{name} {words}{arguments}").trim().to_owned()
    }

    /// From the declaration of a column in SQLite: one of ours, or one in a user's own file.
    pub fn stored(declaration: &str) -> Self {
        let kind = match Type::declared(declaration) {
            // SQLite's own NUMERIC holds floats.
            Type::Numeric if !declaration.contains("TEXT") => Type::Float,
            kind => kind,
        };
        let (mut chars, mut members) = (Chars::default(), Vec::new());
        for (word, value) in declaration.split([' ', '(']).filter_map(|word| word.split_once('_')) {
            let number = value.parse().unwrap_or_default();
            let detail = match word {
                "signed" => Detail::Signed(number),
                "unsigned" => Detail::Unsigned(number),
                "digits" => Detail::Digits(number),
                "fraction" => Detail::Fraction(number),
                "flag" => Detail::Flag,
                "money" => Detail::Money,
                "single" => Detail::Single,
                "ticks" => Detail::Ticks,
                "minutes" => Detail::Minutes,
                "guid" => Detail::Guid,
                "unordered" => Detail::Unordered,
                "opaque" => Detail::Opaque,
                _ => {
                    match word {
                        "length" => chars.length = value.parse().ok(),
                        "fixed" => chars.is_fixed = true,
                        "bytes" => chars.counts_bytes = true,
                        "collation" => chars.collation = Collation::of_name(value),
                        "member" => members.extend(hex::decode(value).ok().and_then(|it| String::from_utf8(it).ok())),
                        _ => {}
                    }
                    continue;
                }
            };
            return Self::new(kind, detail);
        }
        match (members.is_empty(), chars == Chars::default()) {
            (false, _) => Self::new(kind, Detail::Enum(members.into())),
            (true, false) => Self::new(kind, Detail::Chars(chars)),
            (true, true) => kind.into(),
        }
    }
}

fn integer(word: &str, is_unsigned: bool, dialect: Dialect) -> FullType {
    let bits = match word {
        "tinyint" => 8,
        "smallint" | "int2" | "smallserial" | "year" => 16,
        "mediumint" => 24,
        "int" | "integer" | "int4" | "serial" => 32,
        _ => 64,
    };
    let is_unsigned = is_unsigned || bits == 8 && dialect == Dialect::SqlServer;
    // JDBC reads an unsigned int as a Long.
    let kind = if bits == 64 || bits == 32 && is_unsigned { Type::BigInt } else { Type::Int };
    FullType::new(kind, if is_unsigned { Detail::Unsigned(bits) } else { Detail::Signed(bits) })
}

/// The texts in `enum('a', 'it''s')`.
fn members(written: &str) -> Arc<[String]> {
    let literals = crate::scanner::Scanner::new(written, Dialect::SqlServer).map(|(_, text)| text);
    let inside = literals.filter_map(|text| text.strip_prefix('\'')?.strip_suffix('\''));
    inside.map(|member| member.replace("''", "'")).collect()
}
