//! The conditions of `IF`. Tools guard a statement with a look into the server's system tables, which are not here.

use super::Reading;
use super::literal::text_at;
use super::words::{Words, is_among};
use crate::Type;
use crate::functions::{truth, unsupported};
use mode_syntax::Fault;

const LISTS_OF_OBJECTS: &str = "objects all_objects sysobjects tables views";
const LISTS_OF_COLUMNS: &str = "columns all_columns syscolumns";

impl Reading<'_> {
    pub(super) fn holds(&mut self, mut condition: Words) -> Result<bool, Fault> {
        let mut inner = condition;
        while let Some(group) = inner.group().filter(|_| inner.is_empty()) {
            (condition, inner) = (group, group);
        }
        let mut rest = condition;
        let is_negated = rest.eat("not");
        if rest.eat("exists")
            && let Some(query) = rest.group().filter(|_| rest.is_empty())
            && let Some(list) = system_table(query)
        {
            return Ok(self.is_listed(&list, query)? != is_negated);
        }
        self.settle_named(condition)?;
        let value = self.value_of(condition, &Type::Any.into())?;
        Ok(truth(&value)? == Some(true))
    }

    /// A guard asks whether there is an object of some name, so its texts are looked up as names.
    fn is_listed(&mut self, list: &str, query: Words) -> Result<bool, Fault> {
        let names: Vec<_> =
            (0..query.len()).filter(|&at| !is_type_code(query, at)).filter_map(|at| text_at(query, at)).collect();
        let names: Vec<_> = names.iter().map(|name| last_part(name)).collect();
        let is_by_name = !names.is_empty() && !query.has("like join parent_obj parent_object_id");
        if !is_by_name || !is_among(list.as_bytes(), LISTS_OF_OBJECTS) && !is_among(list.as_bytes(), LISTS_OF_COLUMNS) {
            return Err(unsupported(format!("SELECT … FROM {list}")));
        }
        for name in &names {
            let is_otherwise_known = self.scripts.failed.contains_key(name) || self.scripts.programs.contains_key(name);
            self.settle(name)?;
            let columns = self.database.columns(name)?;
            let is_there = match is_among(list.as_bytes(), LISTS_OF_COLUMNS) {
                true => columns.iter().flatten().any(|column| names.contains(&column.name.to_ascii_lowercase())),
                false => columns.is_some() || is_otherwise_known,
            };
            if is_there {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn system_table(query: Words) -> Option<String> {
    let path = query.behind("from")?.path().ok()?;
    let (name, schemas) = path.split_last()?;
    let is_in_system_schema =
        schemas.last().is_some_and(|schema| is_among(schema.as_bytes(), "sys information_schema"));
    (is_in_system_schema || is_among(name.as_bytes(), "sysobjects syscolumns")).then(|| name.clone())
}

/// Such as the `'U'` of `type = 'U'`, which a table might be called.
fn is_type_code(query: Words, at: usize) -> bool {
    let subject = (0..at).rev().find(|&before| query.name_at(before).is_some() && !query.is(before, "n in"));
    subject.and_then(|before| query.name_at(before)).is_some_and(|name| is_among(name.as_bytes(), "type xtype"))
}

/// Of a name inside a text, such as `[dbo].[CITY]`, in lower case.
pub(super) fn last_part(path: &str) -> String {
    let last = path.strip_suffix(']').and_then(|path| Some(path.rsplit_once('[')?.1));
    last.unwrap_or_else(|| path.rsplit('.').next().unwrap_or(path).trim_matches('"')).to_ascii_lowercase()
}
