//! The queries and tables that a connected database answers.

use super::{Answered, NeedKind, Supply, Survey, Use, missing};
use crate::Route;
use mode_sql::ewa::{Reading, rewrite};
use mode_sql::{Access, access, tables_used};
use mode_syntax::msg;

impl Survey<'_> {
    /// Whether the database answers the query. If so, its tables and procedures have been added.
    pub(super) fn add_if_served(&mut self, written: &str, place: &Use) -> bool {
        let Some(address) = &self.surroundings.database else { return false };
        let (dialect, database) = (address.dialect(), address.place());
        let sql = rewrite(written, dialect, Reading::Bound, &mut |_, _| None).map_or(written.into(), |it| it.text);
        if Route::of(&sql, dialect, |_| false) != Route::Server {
            return false;
        }
        let served = || Answered {
            supply: Supply::Live,
            about: msg!("由数据库 {database} 回答。", "The database {database} answers it."),
        };
        for table in tables_used(&sql, dialect).unwrap_or_default() {
            self.add(NeedKind::Table, &table, place, served());
        }
        if let Access::Calls(mut procedures) = access(&sql, dialect) {
            let granted = self.surroundings.trust.procedures_on(address);
            procedures.retain(|name| !granted.contains(name));
            let names = procedures.join(", ");
            let unallowed = || {
                missing(msg!(
                    "存储过程 {names} 需要单独允许。运行到它时会询问。",
                    "The stored procedure {names} needs a grant of its own. A turn asks when it gets there."
                ))
            };
            let answered =
                if procedures.is_empty() { served() } else { self.fixed_rows(&place.name).unwrap_or_else(unallowed) };
            self.add(NeedKind::Query, &place.name, place, answered);
        }
        true
    }
}
