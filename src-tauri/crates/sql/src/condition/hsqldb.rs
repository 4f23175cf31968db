//! The library evaluates every test on HSQLDB, whatever the site's database, and takes an error for false.

use super::term::Term;
use super::{Condition, Node, NodeKind};
use crate::scanner::Scanner;
use crate::{Dialect, SqlValue};
use mode_syntax::{Msg, Span, msg};

/// Functions of SQL Server and MySQL that HSQLDB does not have.
const UNKNOWN_FUNCTIONS: [&str; 12] = [
    "len",
    "charindex",
    "patindex",
    "datalength",
    "iif",
    "isnumeric",
    "stuff",
    "replicate",
    "choose",
    "try_cast",
    "substring_index",
    "find_in_set",
];

impl Condition {
    /// The part of a test that HSQLDB refuses, and why. `test` is the text that was parsed.
    pub fn hsqldb_refusal(&self, test: &str) -> Option<(Span, Msg)> {
        let words: Vec<&str> = Scanner::new(test, Dialect::SqlServer).map(|(_, text)| text).collect();
        let is_unknown = |name: &str| UNKNOWN_FUNCTIONS.iter().any(|unknown| name.eq_ignore_ascii_case(unknown));
        if let Some(call) = words.windows(2).find(|pair| pair[1] == "(" && is_unknown(pair[0])) {
            let name = call[0].to_uppercase();
            let message = msg!(
                "Java 库用 HSQLDB 判断条件，那里没有 {name} 函数，所以条件不成立。",
                "The library evaluates the test on HSQLDB, which has no function {name}, so the test is false."
            );
            return Some((Span::of(call[0], test), message));
        }
        let span = bare_number(&self.root, test)?;
        let message = msg!(
            "Java 库用 HSQLDB 判断条件，那里单独一个数字不算条件，所以条件不成立。",
            "The library evaluates the test on HSQLDB, where a bare number is no condition, so the test is false."
        );
        Some((span, message))
    }
}

fn bare_number(node: &Node, test: &str) -> Option<Span> {
    match &node.kind {
        NodeKind::Chain { operands, .. } => operands.iter().find_map(|operand| bare_number(operand, test)),
        NodeKind::Not(operand) => bare_number(operand, test),
        // TRUE and FALSE are held as numbers too.
        NodeKind::Leaf(Term::Value(SqlValue::Int(_) | SqlValue::Real(_))) => {
            Some(node.span).filter(|span| !test[span.range()].starts_with(char::is_alphabetic))
        }
        NodeKind::Leaf(_) => None,
    }
}
