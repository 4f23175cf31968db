//! The words that keep a query from the server, wherever they stand.

use super::Objection;
use super::lexer::{Token, TokenKind};
use super::names::{acts_outside, is_called};
use crate::Dialect;
use mode_syntax::{Msg, msg};

const WRITE_STARTS: &str = "insert update delete merge replace create alter drop truncate rename";

/// T-SQL needs no `;` between statements, so these start one anywhere. All are reserved, and so are never a bare name.
const T_SQL_WRITES: &str = "insert update delete merge into create alter drop truncate writetext updatetext";
const T_SQL_OTHERS: &str = "add backup bulk checkpoint commit cursor dbcc deallocate deny distributed goto grant kill \
    open opendatasource openquery openrowset raiserror readtext reconfigure restore revert revoke rollback save \
    setuser shutdown tran transaction trigger use waitfor";
/// Service Broker's statements, whose words are not reserved.
const T_SQL_PAIRS: [(&str, &str); 4] =
    [("send", "on"), ("begin", "dialog"), ("begin end get move", "conversation"), ("exec execute", "as")];
const T_SQL_LOCKS: &str = "holdlock tablock tablockx updlock xlock";
/// They change how the rest of the batch reads and prints, and nothing else.
const T_SQL_SETTINGS: &str = "ansi_nulls ansi_padding ansi_warnings arithabort concat_null_yields_null datefirst \
    dateformat language nocount rowcount textsize";
/// System procedures that run any text, or reach the operating system. A grant for one would be a grant for everything.
const T_SQL_OPEN_PROCEDURES: &str = "xp_ sp_oa sp_execute sp_sqlexec sp_prep sp_cursor sp_msforeach sp_configure";

pub(super) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// A token, with its neighbours.
#[derive(Clone, Copy)]
struct Place<'t> {
    tokens: &'t [Token],
    index: usize,
}

impl<'t> Place<'t> {
    fn at(self, offset: isize) -> Option<&'t Token> {
        self.tokens.get(self.index.checked_add_signed(offset)?)
    }

    fn has(self, offset: isize, words: &str) -> bool {
        self.at(offset).and_then(Token::word).is_some_and(|word| listed(words, word))
    }

    fn has_sign(self, offset: isize, sign: &str) -> bool {
        self.at(offset).is_some_and(|token| token.is_sign(sign))
    }

    fn has_own_variable(self, offset: isize) -> bool {
        self.at(offset).is_some_and(|token| token.kind == TokenKind::Variable && !token.text.starts_with("@@"))
    }

    fn starts_statement(self) -> bool {
        !self.has_sign(0, ";") && (self.index == 0 || self.has_sign(-1, ";"))
    }

    /// In `t.update` the second word is a column, except in T-SQL.
    fn is_qualified(self) -> bool {
        let touches = |offset| self.at(offset).is_some_and(|token| token.gap.is_empty());
        self.has_sign(-1, ".") && touches(0) && touches(-1) && self.at(-2).and_then(Token::name).is_some()
    }

    fn written(self, length: usize) -> String {
        let words: Vec<&str> = self.tokens[self.index..].iter().take(length).map(|token| &*token.text).collect();
        words.join(" ")
    }
}

/// Gives the stored procedures that the query calls.
pub(super) fn check(tokens: &[Token], dialect: Dialect) -> Result<Vec<String>, Objection> {
    let places = || (0..tokens.len()).map(|index| Place { tokens, index });
    if places().any(|place| writes(place, dialect)) {
        return Err(Objection::Writes);
    }
    let mut procedures = Vec::new();
    for place in places() {
        if let Some(reason) = objection(place, dialect) {
            return Err(reason.into());
        }
        let calls = match dialect {
            Dialect::SqlServer => place.has(0, "exec execute"),
            _ => place.starts_statement() && place.has(0, "call"),
        };
        if calls {
            procedures.push(procedure_after(place, dialect)?);
        }
    }
    procedures.sort();
    procedures.dedup();
    Ok(procedures)
}

fn writes(place: Place<'_>, dialect: Dialect) -> bool {
    match dialect {
        Dialect::SqlServer if place.has(0, "merge") && place.has(1, "join union") => false,
        Dialect::SqlServer => place.has(0, T_SQL_WRITES),
        _ if place.starts_statement() => place.has(0, WRITE_STARTS),
        // Inside a query, INSERT and MERGE come with INTO. `FOR UPDATE` is a lock.
        _ => place.has(0, "into update delete") && !place.is_qualified() && !place.has(-1, "for key"),
    }
}

fn objection(place: Place<'_>, dialect: Dialect) -> Option<Msg> {
    let not_a_read = |length| {
        let written = place.written(length);
        Some(msg!("{written} 不是读取", "{written} is not a read"))
    };
    if locks(place, dialect) {
        return Some(msg!("它会锁住别人正在使用的行", "It would lock rows that others are using"));
    }
    if place.has(0, "next") && place.has(1, "value") && place.has(2, "for") {
        return Some(irreversible("NEXT VALUE FOR"));
    }
    let name = place.at(0)?.name().unwrap_or_default();
    if is_called(place.tokens, place.index, dialect) && acts_outside(name, dialect) {
        return Some(irreversible(name));
    }
    if place.starts_statement() && !place.has(0, read_starts(dialect)) && !place.has_sign(0, "(") {
        return not_a_read(1);
    }
    match dialect {
        // `SET TRANSACTION ISOLATION LEVEL READ …` makes it lock less, if anything.
        Dialect::SqlServer if place.has(0, "set") && place.has(1, "transaction") && place.has(4, "read") => None,
        Dialect::SqlServer if place.has(-1, "set") && place.has(0, "transaction") => None,
        Dialect::SqlServer if place.has(0, T_SQL_OTHERS) => not_a_read(1),
        Dialect::SqlServer if T_SQL_PAIRS.iter().any(|(one, two)| place.has(0, one) && place.has(1, two)) => {
            not_a_read(2)
        }
        Dialect::SqlServer if place.has(0, "set") && !place.has_own_variable(1) && !place.has(1, T_SQL_SETTINGS) => {
            not_a_read(2)
        }
        Dialect::MySql if place.starts_statement() && place.has(0, "set") => {
            let other = set_targets(place).find(|target| !target.has_own_variable(0))?;
            let written = other.written(2);
            Some(msg!(
                "SET 只能给 @变量 赋值，不能是 {written}",
                "SET may only assign to an @variable, and not to {written}"
            ))
        }
        Dialect::MySql if place.has(0, "procedure") && !place.is_qualified() => not_a_read(2),
        _ => None,
    }
}

fn read_starts(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::SqlServer => "select with declare set if else while begin end return print exec execute",
        Dialect::MySql => "select with values table set call",
        Dialect::PostgreSql => "select with values table call",
    }
}

fn irreversible(what: &str) -> Msg {
    msg!("{what} 的作用不能靠回滚撤销", "A rollback would not undo what {what} does")
}

fn locks(place: Place<'_>, dialect: Dialect) -> bool {
    match dialect {
        Dialect::SqlServer => place.has(0, T_SQL_LOCKS),
        _ => {
            (place.has(0, "for key") && place.has(1, "update share")) || (place.has(0, "share") && place.has(1, "mode"))
        }
    }
}

/// What each assignment of MySQL's SET assigns to.
fn set_targets(set: Place<'_>) -> impl Iterator<Item = Place<'_>> {
    let statement = (set.index..set.tokens.len()).map(move |index| Place { index, ..set });
    let mut depth = 0;
    statement.take_while(|place| !place.has_sign(0, ";")).filter_map(move |place| {
        depth += i32::from(place.has_sign(0, "(")) - i32::from(place.has_sign(0, ")"));
        let precedes_target = place.index == set.index || (depth <= 0 && place.has_sign(0, ","));
        precedes_target.then_some(Place { index: place.index + 1, ..place })
    })
}

fn procedure_after(call: Place<'_>, dialect: Dialect) -> Result<String, Msg> {
    // `EXEC @status = name`
    let mut offset = if call.has_own_variable(1) && call.has_sign(2, "=") { 3 } else { 1 };
    let mut parts = Vec::new();
    loop {
        let part = call.at(offset).and_then(Token::name);
        parts.push(part.unwrap_or_default());
        offset += isize::from(part.is_some());
        if !call.has_sign(offset, ".") {
            break;
        }
        offset += 1;
    }
    let (name, own_name) = (parts.join("."), parts[parts.len() - 1]);
    let is_open = T_SQL_OPEN_PROCEDURES.split_ascii_whitespace().any(|start| own_name.starts_with(start));
    if own_name.is_empty() || (dialect == Dialect::SqlServer && is_open) {
        let written = call.written(offset.max(2) as usize).replace(" . ", ".");
        return Err(msg!("无法知道 {written} 会执行什么", "There is no telling what {written} would run"));
    }
    if parts.len() > 3 {
        return Err(irreversible(&name));
    }
    Ok(name)
}
