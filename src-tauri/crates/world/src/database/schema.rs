//! What SQLite knows about a table. `schema` is `temp`, `main` or the name of an attached database.

use super::sqlite::Sqlite;
use mode_sql::Database;
use mode_syntax::Fault;

impl Sqlite {
    /// Whether there is such a table or view.
    pub fn has(&mut self, schema: &str, name: &str) -> Result<bool, Fault> {
        let sql = format!(
            "SELECT 1 FROM {schema}.sqlite_schema WHERE name = ?1 COLLATE NOCASE AND type IN ('table', 'view')"
        );
        Ok(!self.select(&sql, &[name.into()])?.is_empty())
    }

    /// Without the generated ones. Empty if there is no such table.
    pub fn stored_columns(&mut self, schema: &str, table: &str) -> Result<Vec<String>, Fault> {
        self.texts("SELECT name FROM pragma_table_info(?1, ?2)", &[table.into(), schema.into()])
    }

    /// The last number that the table's identity column gave out.
    pub fn last_identity(&mut self, schema: &str, table: &str) -> Result<Option<i64>, Fault> {
        if !self.has(schema, "sqlite_sequence")? {
            return Ok(None);
        }
        let sql = format!("SELECT seq FROM {schema}.sqlite_sequence WHERE name = ?1 COLLATE NOCASE");
        self.number(&sql, &[table.into()])
    }

    /// The statements that make a table like this one, and its indexes. That table always has a `rowid`, by which
    /// writes are followed.
    pub fn definition(&mut self, schema: &str, table: &str) -> Result<Vec<String>, Fault> {
        let listed = format!(
            "SELECT sql FROM {schema}.sqlite_schema WHERE tbl_name = ?1 COLLATE NOCASE \
             AND type IN ('table', 'index') AND sql IS NOT NULL ORDER BY type DESC"
        );
        let mut statements = self.texts(&listed, &[table.into()])?;
        let without_rowid = "SELECT strict FROM pragma_table_list(?1) WHERE schema = ?2 AND wr";
        if let Some(strict) = self.number(without_rowid, &[table.into(), schema.into()])?
            && let Some(create) = statements.first_mut()
            && let Some(end) = create.rfind(')')
        {
            create.replace_range(end + 1.., if strict == 1 { " STRICT" } else { "" });
        }
        Ok(statements)
    }
}
