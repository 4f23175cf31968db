//! The order of statements: T-SQL's batches, blocks, `IF` and `WHILE`.

use super::Reading;
use super::lexer::{Kind, Lexer};
use super::split::{Ending, read_statement};
use super::words::Statement;
use crate::Dialect;
use crate::functions::unsupported;
use crate::parse::MAX_NESTING;
use mode_syntax::{Fault, fault, msg};

/// Whether the server would run a statement.
#[derive(Clone)]
pub(super) enum Branch {
    Taken,
    NotTaken,
    /// Its condition cannot be worked out, for this reason. What it might change fails.
    Unknown(Fault),
}

impl Reading<'_> {
    /// An error here ends the load. What is wrong with a statement is recorded, and the next one is read.
    pub(super) fn statements(&mut self, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        loop {
            match lexer.peek(0).kind {
                Kind::Eof => return Ok(()),
                Kind::End => drop(lexer.skip()),
                Kind::Go => self.end_batch(lexer),
                _ => self.nested(lexer, branch)?,
            }
        }
    }

    fn end_batch(&mut self, lexer: &mut Lexer) {
        let mut go = Statement::default();
        self.line = lexer.peek(0).line;
        lexer.take_into(&mut go);
        let (written, go) = (std::mem::take(&mut self.written_in_batch), go.words().text(0));
        if go[2..].trim_matches([' ', '\t', '\r', ';']).parse().is_ok_and(|count: u64| count != 1) {
            written.iter().for_each(|table| self.fail(table, &unsupported(go.trim())));
        }
        self.has_returned = false;
        self.report.is_for_server = true;
    }

    fn nested(&mut self, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        if self.depth > MAX_NESTING {
            let fault =
                fault!("sql-syntax", "嵌套超过了 {MAX_NESTING} 层", "Nesting is deeper than {MAX_NESTING} levels");
            lexer.give_up(self.line, fault);
            lexer.skip();
            return Ok(());
        }
        self.depth += 1;
        let outcome = self.one(lexer, if self.has_returned { &Branch::NotTaken } else { branch });
        self.depth -= 1;
        outcome
    }

    fn one(&mut self, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        if matches!(lexer.peek(0).kind, Kind::End | Kind::Go | Kind::Eof) {
            return Ok(());
        }
        self.line = lexer.peek(0).line;
        self.database.begin_statement()?;
        if self.dialect() == Dialect::SqlServer && !lexer.next_is(0, "insert") {
            if lexer.next_is(0, "begin") && !lexer.next_is(1, "tran transaction distributed") {
                return self.block(lexer, branch);
            } else if lexer.next_is(0, "if") {
                return self.choice(lexer, branch);
            } else if lexer.next_is(0, "while") {
                return self.repetition(lexer, branch);
            }
        }
        let mut statement = Statement::default();
        let ending = match lexer.peek(0).kind {
            Kind::Command => {
                lexer.take_into(&mut statement);
                Ending::Whole
            }
            _ => read_statement(lexer, &mut statement),
        };
        let outcome = match (ending, branch) {
            (Ending::BeforeRows, _) => self.insert_rows(statement.words(), lexer, branch),
            (_, Branch::NotTaken) => Ok(()),
            _ if lexer.fault.is_some() => Ok(()),
            _ => self.statement(&statement, lexer, branch),
        };
        outcome.or_else(|fault| self.blame(statement.words(), fault))
    }

    /// A CATCH block is read but not run: an error in the sample data is there to be seen.
    fn block(&mut self, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        lexer.skip();
        let branch = if lexer.next_is(0, "catch") { &Branch::NotTaken } else { branch };
        let has_label = lexer.next_is(0, "try catch");
        if has_label {
            lexer.skip();
        }
        while !lexer.next_is(0, "end") {
            match lexer.peek(0).kind {
                Kind::End => drop(lexer.skip()),
                Kind::Go | Kind::Eof => {
                    lexer.give_up(self.line, fault!("sql-syntax", "BEGIN 缺少 END", "A BEGIN has no END"));
                    return Ok(());
                }
                _ => self.nested(lexer, branch)?,
            }
        }
        lexer.skip();
        if has_label && lexer.next_is(0, "try catch") {
            lexer.skip();
        }
        Ok(())
    }

    fn choice(&mut self, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        let mut head = Statement::default();
        read_statement(lexer, &mut head);
        let (then, otherwise) = match branch {
            Branch::Taken => match self.holds(head.words().after(1)) {
                Ok(true) => (Branch::Taken, Branch::NotTaken),
                Ok(false) => (Branch::NotTaken, Branch::Taken),
                Err(fault) if self.database.ends_load(&fault) => return Err(fault),
                Err(fault) => {
                    let fault = fault.within(msg!("无法判断它的 IF 条件", "Its IF cannot be decided"));
                    (Branch::Unknown(fault.clone()), Branch::Unknown(fault))
                }
            },
            other => (other.clone(), other.clone()),
        };
        self.nested(lexer, &then)?;
        while lexer.peek(0).kind == Kind::End {
            lexer.skip();
        }
        if lexer.next_is(0, "else") {
            lexer.skip();
            self.nested(lexer, &otherwise)?;
        }
        Ok(())
    }

    /// A loop is held whole, and run as a query's would be.
    fn repetition(&mut self, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        let line = self.line;
        let is_outermost = !matches!(branch, Branch::NotTaken);
        if is_outermost {
            lexer.recording = Some(Statement::default());
        }
        read_statement(lexer, &mut Statement::default());
        self.nested(lexer, &Branch::NotTaken)?;
        let Some(whole) = lexer.recording.take_if(|_| is_outermost) else { return Ok(()) };
        self.line = line;
        let outcome = whole.require_whole().and_then(|()| self.translated(whole.words(), branch));
        outcome.or_else(|fault| self.blame(whole.words(), fault))
    }
}
