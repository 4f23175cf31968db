//! When two texts are equal, and which comes first.

mod order;

pub use order::TextOrder;

use crate::Dialect;
use crate::functions::refusal;
use mode_syntax::{Fault, Msg, msg};
use std::cmp::Ordering;
use unicode_normalization::char::{decompose_canonical, decompose_compatible, is_combining_mark};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collation {
    /// SQL Server's `Chinese_PRC_CI_AS`.
    Pinyin,
    /// SQL Server's `Latin1_General_CI_AS`.
    Latin,
    /// SQL Server's `SQL_Latin1_General_CP1_CI_AS`, where a hyphen counts in `varchar` but not in `nvarchar`.
    SqlLatin,
    /// SQL Server's `…_CS_AS`.
    CaseSensitive,
    /// MySQL's `utf8mb4_0900_ai_ci`.
    Unicode,
    /// MySQL's `…_unicode_ci`.
    OlderUnicode,
    /// MySQL's `…_general_ci`.
    General,
    /// MySQL's `gbk_chinese_ci`.
    Gbk,
    /// PostgreSQL's `en_US.UTF-8`.
    English,
    /// Any other of PostgreSQL's.
    OtherLocale,
    /// By code point.
    Binary,
    /// By code point, without trailing spaces.
    PaddedBinary,
    /// Decimals that are held as text, by their value.
    Digits,
    /// One whose rules the studio does not have. Text under it can only be passed on.
    Foreign,
}

const NAMES: [(Collation, &str); 14] = [
    (Collation::Pinyin, "pinyin"),
    (Collation::Latin, "latin"),
    (Collation::SqlLatin, "sqllatin"),
    (Collation::CaseSensitive, "cs"),
    (Collation::Unicode, "unicode"),
    (Collation::OlderUnicode, "unicode4"),
    (Collation::General, "general"),
    (Collation::Gbk, "gbk"),
    (Collation::English, "english"),
    (Collation::OtherLocale, "locale"),
    (Collation::Binary, "bytes"),
    (Collation::PaddedBinary, "padded"),
    (Collation::Digits, "digits"),
    (Collation::Foreign, "other"),
];

impl Collation {
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|(collation, _)| *collation)
    }

    /// Of text whose column names none.
    pub fn usual(dialect: Dialect) -> Self {
        match dialect {
            Dialect::SqlServer => Self::Pinyin,
            Dialect::MySql => Self::Unicode,
            Dialect::PostgreSql => Self::English,
        }
    }

    /// From what follows `COLLATE` on a server.
    pub fn declared(name: &str, dialect: Dialect) -> Self {
        let name = name.to_ascii_lowercase();
        let name = name.rsplit("pg_catalog.").next().unwrap_or_default().trim_matches(['"', '`', '\'', '[', ']']);
        let ends = |end: &str| name.ends_with(end);
        match dialect {
            _ if matches!(name, "default" | "database_default") => Self::usual(dialect),
            Dialect::PostgreSql if matches!(name, "c" | "posix" | "ucs_basic" | "c.utf8" | "c.utf-8") => Self::Binary,
            Dialect::PostgreSql if name.starts_with("en_us") => Self::English,
            Dialect::PostgreSql => Self::OtherLocale,
            _ if name == "binary" || ends("_0900_bin") => Self::Binary,
            _ if ends("_bin") || ends("_bin2") => Self::PaddedBinary,
            Dialect::SqlServer if ends("_cs_as") => Self::CaseSensitive,
            Dialect::SqlServer if !ends("_ci_as") || name.contains("stroke") => Self::Foreign,
            Dialect::SqlServer if name.starts_with("chinese_prc") => Self::Pinyin,
            Dialect::SqlServer if name.starts_with("latin1_general") => Self::Latin,
            Dialect::SqlServer if name.starts_with("sql_latin1_general") => Self::SqlLatin,
            Dialect::MySql if name == "utf8mb4_0900_ai_ci" => Self::Unicode,
            Dialect::MySql if ends("_unicode_ci") || ends("_unicode_520_ci") || ends("_uca1400_ai_ci") => {
                Self::OlderUnicode
            }
            Dialect::MySql if ends("_general_ci") || name == "latin1_swedish_ci" => Self::General,
            Dialect::MySql if matches!(name, "gbk_chinese_ci" | "gb2312_chinese_ci") => Self::Gbk,
            _ => Self::Foreign,
        }
    }

    /// The one that MySQL gives a character set.
    pub fn of_character_set(name: &str) -> Self {
        match name.to_ascii_lowercase().trim_matches(['`', '"', '\'']) {
            "utf8mb4" => Self::Unicode,
            "utf8" | "utf8mb3" | "ascii" | "latin1" => Self::General,
            "gbk" | "gb2312" => Self::Gbk,
            "binary" => Self::Binary,
            _ => Self::Foreign,
        }
    }

    /// What SQLite knows [`Collation::group`] by.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(collation, _)| *collation == self).map_or("", |(_, name)| name)
    }

    /// What SQLite knows [`Collation::order`] by.
    pub fn order_name(self) -> String {
        format!("{}_order", self.name())
    }

    /// What SQLite knows [`Collation::sort`] by.
    pub fn sort_name(self) -> String {
        format!("{}_sort", self.name())
    }

    pub(crate) fn of_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| *known == name).map(|(collation, _)| *collation)
    }

    pub(crate) fn ignores_case(self) -> bool {
        use Collation::*;
        matches!(self, Pinyin | Latin | SqlLatin | Unicode | OlderUnicode | General | Gbk)
    }

    fn significant(self, text: &str) -> &str {
        let keeps_spaces = matches!(self, Self::Unicode | Self::English | Self::OtherLocale | Self::Binary);
        if keeps_spaces { text } else { text.trim_end_matches(' ') }
    }

    /// The one character that stands for all those that count as equal to this one.
    pub(crate) fn fold(self, c: char) -> char {
        if !self.ignores_case() {
            return c;
        }
        if c.is_ascii() {
            return c.to_ascii_lowercase();
        }
        let plain = match self {
            _ if order::is_han(c) => return c,
            Self::Pinyin | Self::Latin | Self::SqlLatin => hiragana(narrow(c)),
            Self::Unicode | Self::OlderUnicode => hiragana(unaccented(c, true)),
            Self::General if c == 'ß' => 's',
            Self::General if c > '\u{FFFF}' => char::REPLACEMENT_CHARACTER,
            Self::General if c < '\u{2000}' => unaccented(c, false),
            _ => c,
        };
        plain.to_lowercase().next().unwrap_or(plain)
    }

    /// What a comparison sees of a text. Unlike in a pattern, one letter may stand for two.
    fn letters(self, text: &str) -> impl Iterator<Item = char> {
        let expands = self.ignores_case() && !matches!(self, Self::General | Self::Gbk);
        let drops_marks = matches!(self, Self::Unicode | Self::OlderUnicode);
        let letters = self.significant(text).chars().flat_map(move |c| match self.fold(c) {
            c if c.is_ascii() => [Some(c), None],
            'ß' if expands => [Some('s'), Some('s')],
            'æ' if expands && self != Self::OlderUnicode => [Some('a'), Some('e')],
            'œ' if expands => [Some('o'), Some('e')],
            c if drops_marks && is_combining_mark(c) => [None, None],
            c => [Some(c), None],
        });
        letters.flatten()
    }

    /// An order that puts equal texts side by side, and means nothing more. It serves `=`, grouping and indexes.
    pub fn group(self, left: &str, right: &str) -> Ordering {
        match self {
            Self::Digits => order::by_value(left, right),
            _ if left == right => Ordering::Equal,
            _ => self.letters(left).cmp(self.letters(right)),
        }
    }

    /// The server's order, or an estimate of it. It is for sorting, where an estimate can only move rows.
    pub fn sort(self, left: &str, right: &str) -> TextOrder {
        order::compare(self, left, right)
    }

    /// The server's order, or a refusal where it turns on rules that only the server has.
    pub fn order(self, left: &str, right: &str) -> Result<Ordering, Fault> {
        let order = self.sort(left, right);
        order.is_certain.then_some(order.ordering).ok_or_else(|| {
            let [left, right] = [left, right].map(beginning);
            refusal(&msg!(
                "按服务器的排序规则比较“{left}”和“{right}”的先后",
                "Comparing “{left}” with “{right}” by the server's order"
            ))
        })
    }

    /// What to tell the user of two texts that were sorted by an estimate.
    pub fn doubt(left: &str, right: &str) -> Msg {
        let [left, right] = [left, right].map(beginning);
        msg!(
            "服务器上的顺序可能不同：“{left}”和“{right}”这样的文本，先后是估计的。如果按顺序取前几行或最大、最小值，取到的也可能不同",
            "The server may sort these rows otherwise: the order of texts such as “{left}” and “{right}” is an estimate. \
             A row limit, MIN or MAX may then pick another"
        )
    }
}

fn beginning(text: &str) -> String {
    text.chars().take(20).collect()
}

fn narrow(c: char) -> char {
    match c {
        '\u{3000}' => ' ',
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        _ => c,
    }
}

fn hiragana(c: char) -> char {
    if ('ァ'..='ヶ').contains(&c) { char::from_u32(c as u32 - 0x60).unwrap_or(c) } else { c }
}

/// With `any_form`, a full-width or circled letter is the plain one too.
fn unaccented(c: char, any_form: bool) -> char {
    let mut bases = Vec::new();
    let keep = |part: char| bases.extend((!is_combining_mark(part)).then_some(part));
    if any_form {
        decompose_compatible(c, keep);
    } else {
        decompose_canonical(c, keep);
    }
    if let [base] = bases[..] { base } else { c }
}
