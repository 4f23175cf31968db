//! Where a statement ends. T-SQL needs no `;`, so there a statement ends where the next one begins.

use super::lexer::{Kind, Lexer};
use super::words::{Statement, Words};
use crate::Dialect;
use mode_syntax::fault;

/// T-SQL reserves them, so none of them is a name.
const OPENING_WORDS: &str = "insert set select update delete create alter drop declare exec execute if else while begin \
    end print raiserror use grant deny revoke truncate commit rollback checkpoint dbcc return merge goto waitfor bulk \
    backup restore reconfigure save break continue open close deallocate";
/// What `CREATE`, `ALTER` and `DROP` can be about.
const OBJECT_WORDS: &str = "table view index proc procedure function trigger event rule type domain database schema \
    sequence user role login synonym extension aggregate statistics policy publication server catalog assembly privileges";
pub(super) const PROGRAM_WORDS: &str = "proc procedure function trigger event";

/// The place of the word that says what a `CREATE`, `ALTER` or `DROP` is about. `DEFINER` and its like come before it.
pub(super) fn object_at(words: Words) -> usize {
    (1..words.len().min(20)).find(|&at| words.is(at, OBJECT_WORDS)).unwrap_or(1)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Whole,
    /// The statement is an `INSERT` up to its `VALUES`, and its rows come next.
    BeforeRows,
}

/// Reads a statement, but not the `;` after it.
pub(super) fn read_statement(lexer: &mut Lexer, statement: &mut Statement) -> Ending {
    let line = lexer.peek(0).line;
    let is_insert = lexer.next_is(0, "insert replace");
    let is_definition = lexer.next_is(0, "create alter");
    let mut depth = i32::from(lexer.peek(0).kind == Kind::Sign(b'('));
    let mut cases = 0;
    lexer.take_into(statement);
    loop {
        match lexer.peek(0).kind {
            Kind::Eof if depth > 0 => return cut_short(lexer, line),
            // A rule may have several statements in its parentheses.
            Kind::End
                if depth > 0 && lexer.dialect == Dialect::PostgreSql && statement.words().first(4).has("rule") => {}
            Kind::End | Kind::Go | Kind::Command | Kind::Eof => return Ending::Whole,
            Kind::Sign(b'(') => depth += 1,
            Kind::Sign(b')') => depth -= 1,
            Kind::Word if depth <= 0 => {
                let words = statement.words();
                if is_insert && lexer.next_is(0, "values value") && lexer.peek(1).kind == Kind::Sign(b'(') {
                    let is_name = words.is(words.len() - 1, "insert into") || words.is_sign(words.len() - 1, b'.');
                    if !is_name && !words.has("select") {
                        lexer.take_into(statement);
                        return Ending::BeforeRows;
                    }
                } else if is_definition && lexer.next_is(0, PROGRAM_WORDS) && !words.has(OBJECT_WORDS) {
                    read_program(lexer, statement);
                    return Ending::Whole;
                } else if lexer.next_is(0, "case") {
                    cases += 1;
                } else if cases > 0 {
                    cases -= i32::from(lexer.next_is(0, "end"));
                } else if begins_another(lexer, words) || lacks_semicolon(lexer, words) {
                    return Ending::Whole;
                }
            }
            _ => {}
        }
        lexer.take_into(statement);
    }
}

pub(super) fn cut_short(lexer: &mut Lexer, line: u32) -> Ending {
    let fault = fault!("sql-syntax", "文件在这条语句的中间结束了", "The file ends in the middle of this statement");
    lexer.give_up(line, fault);
    Ending::Whole
}

/// Whether the next token ends what comes before it, whatever that is.
pub(super) fn is_at_end(lexer: &mut Lexer) -> bool {
    matches!(lexer.peek(0).kind, Kind::End | Kind::Go | Kind::Command | Kind::Eof)
        || lexer.dialect == Dialect::SqlServer && lexer.next_is(0, OPENING_WORDS)
}

/// A procedure's body has statements of its own.
fn read_program(lexer: &mut Lexer, statement: &mut Statement) {
    let mut blocks = 0;
    loop {
        match lexer.peek(0).kind {
            Kind::Go | Kind::Eof => return,
            Kind::End if lexer.dialect != Dialect::SqlServer && (blocks <= 0 || lexer.has_own_delimiter()) => return,
            _ if lexer.next_is(0, "begin case") => blocks += 1,
            _ if lexer.next_is(0, "end") && !lexer.next_is(1, "if loop while repeat") => {
                blocks -= 1;
                if lexer.next_is(1, "case") {
                    lexer.take_into(statement);
                }
            }
            _ => {}
        }
        lexer.take_into(statement);
    }
}

/// The client of MySQL needs no `;` after `USE`, and people forget others. A write must not pass for a part of what
/// comes before it, which may be passed over.
fn lacks_semicolon(lexer: &mut Lexer, so_far: Words) -> bool {
    if lexer.dialect == Dialect::SqlServer || !lexer.next_is(0, "insert replace update delete create drop alter set") {
        return false;
    }
    let is_opening = lexer.next_is(0, "insert") && lexer.next_is(1, "into")
        || lexer.next_is(0, "delete") && lexer.next_is(1, "from")
        || lexer.next_is(0, "create") && lexer.next_is(1, "table");
    let is_brief = so_far.is(0, "use") || so_far.is(0, "set drop unlock begin commit") && !lexer.next_is(0, "set");
    let holds_statements = so_far.is(0, "with explain prepare show") || so_far.first(4).has("rule");
    is_brief && !so_far.is_sign(so_far.len() - 1, b'.') || is_opening && !holds_statements
}

/// Whether the next word opens another T-SQL statement, and does not belong to the one that has been read so far.
fn begins_another(lexer: &mut Lexer, so_far: Words) -> bool {
    if lexer.dialect != Dialect::SqlServer || !lexer.next_is(0, OPENING_WORDS) {
        return false;
    }
    let last = so_far.len() - 1;
    let has_outer = |words| so_far.position(|at| so_far.is(at, words)).is_some();
    let lacks_source = || has_outer("insert") && !has_outer("select values exec execute");
    let lacks_verb = || so_far.is(0, "with") && !has_outer("select insert update delete merge");
    let is_permission = so_far.is(0, "grant deny revoke") && !has_outer("to from");
    if so_far.is_sign(last, b'.') || is_permission || has_outer("merge") {
        return false;
    }
    let belongs = if lexer.next_is(0, "select") {
        let is_view_body = so_far.is(object_at(so_far), "view") && so_far.is(0, "create alter") && !has_outer("select");
        so_far.is(last, "union all except intersect as for") || lacks_source() || lacks_verb() || is_view_body
    } else if lexer.next_is(0, "insert update delete merge") {
        let is_action = so_far.is(last, "on") && lexer.next_is(1, "cascade no set") && so_far.has("references");
        is_action || so_far.is(last, "bulk for") || lacks_verb()
    } else if lexer.next_is(0, "set") {
        let is_first =
            !has_outer("set") && (has_outer("update") && !so_far.has("references") || so_far.is(1, "database"));
        is_first && !so_far.is(0, "create drop")
            || so_far.is(last, "delete update")
            || lexer.peek(1).kind == Kind::Sign(b'(')
    } else if lexer.next_is(0, "exec execute") {
        lacks_source()
    } else if lexer.next_is(0, "alter drop") {
        so_far.is(0, "alter") && !lexer.next_is(1, OBJECT_WORDS)
    } else if lexer.next_is(0, "if") {
        so_far.is(last, OBJECT_WORDS) && last == object_at(so_far) || so_far.is(last, "constraint column")
    } else {
        lexer.next_is(0, "rollback") && so_far.is(last, "with")
    };
    !belongs
}
