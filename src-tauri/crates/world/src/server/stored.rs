//! Looks into the stored functions and views that a query names, and into those that they name.
//!
//! A read-only transaction stops their writes. It does not stop one from writing a file or using a second connection.

use super::{Server, Session};
use mode_sql::{NOT_A_READ, Names, Read, may_escape_transaction};
use mode_syntax::{Fault, msg};

pub(super) struct Stored {
    pub name: String,
    pub source: Source,
}

pub(super) enum Source {
    Function(String),
    View(String),
    /// It is compiled, in another language, or hidden from this user.
    Unknown,
    /// One of the server's own functions that is not known to be harmless.
    BuiltIn,
}

/// The names that need a grant and have none.
pub(super) async fn lacking_grants(
    session: &mut dyn Session,
    read: &Read,
    server: &Server,
) -> Result<Vec<String>, Fault> {
    let (mut seen, mut next) = (Names::default(), read.names.clone());
    let mut lacking = Vec::new();
    let is_granted_call = |name: &str| read.procedures.iter().any(|called| called.rsplit('.').next() == Some(name));
    while !next.all.is_empty() {
        let is_in_query = seen.all.is_empty();
        let mut found = Names::default();
        for Stored { name, source } in session.stored(&next).await? {
            let name = name.to_lowercase();
            let has_statements = matches!(source, Source::Function(_));
            let inside = match source {
                Source::BuiltIn if is_in_query => return Err(refusal(&name)),
                _ if server.allows(&name) || is_granted_call(&name) => continue,
                Source::Function(text) | Source::View(text) => Some(Names::in_source(&text)),
                Source::Unknown | Source::BuiltIn => None,
            };
            match inside.filter(|inside| !may_escape_transaction(inside, has_statements, server.address.dialect())) {
                Some(inside) => found.extend(inside),
                None => lacking.push(name),
            }
        }
        seen.extend(next);
        next = if found.is_within(&seen) { Names::default() } else { found };
    }
    lacking.sort();
    lacking.dedup();
    Ok(lacking)
}

fn refusal(function: &str) -> Fault {
    let message = msg!(
        "这条查询没有运行：{function} 的作用可能无法靠回滚撤销",
        "This query was not run: a rollback might not undo what {function} does"
    );
    Fault::new(NOT_A_READ, message)
}
