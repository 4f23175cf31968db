//! On queries and their rows.

use crate::event::Finding;
use crate::rows::is_password_column;
use crate::turn::Turn;
use crate::values::Written;
use mode_sql::Rows;
use mode_sql::ewa::{Given, Reading, rewrite};
use mode_syntax::{Attr, Difference, ProfileId, Prompt, msg};

/// The faults of a rewrite that only the library's reading of placeholders has.
const LIBRARY_FAULTS: [&str; 3] = ["sql-variable", "sql-quoted-placeholder", "sql-pasted-text"];

impl<'a> Turn<'a> {
    /// What the library's reading of placeholders does to a query. The findings go to the query's own event.
    pub(crate) fn remark_query(&mut self, sql: &Written<'a>, is_post_submit: bool) {
        let text = sql.text.as_str();
        if !text.contains('@') {
            return;
        }
        let reading = Reading::of(ProfileId::EmpScriptAi, is_post_submit);
        let mut lookup = |name: &str, _| self.values.lookup_modified(name).value.map(Given::Text);
        let findings = match rewrite(text, self.deployment.dialect, reading, &mut lookup) {
            Ok(done) => (done.remarks.into_iter())
                .filter_map(|remark| {
                    let finding = Finding::new("query-differs", remark.message, Some(sql.loc(remark.span)));
                    Some(finding.about(remark.difference?))
                })
                .collect(),
            Err((span, fault)) if LIBRARY_FAULTS.contains(&&*fault.code) => {
                let difference = if is_post_submit { Difference::PostSubmit } else { Difference::SqlPlaceholders };
                vec![Finding::new("query-fails", fault.message, Some(sql.loc(span))).about(difference)]
            }
            Err(_) => Vec::new(),
        };
        for finding in findings {
            let hypothetical = !finding.difference.is_some_and(|difference| self.profile.has(difference));
            self.values.note_finding(Finding { hypothetical, ..finding });
        }
    }

    pub(crate) fn remark_text_in_query(&mut self, sql: &Written<'a>, span: mode_syntax::Span) {
        let message = msg!(
            "Java 库没有 @text，会按 NULL 绑定；请用 @prompt。",
            "The library has no @text, and binds NULL; use @prompt."
        );
        self.library_differs(Difference::Builtins, "placeholder-differs", message, Some(sql.loc(span)));
    }

    pub(crate) fn remark_grouped_passwords(&mut self, prompt: Prompt<'a>, rows: &Rows) {
        for column in rows.columns.iter().filter(|name| is_password_column(name)) {
            let message = msg!(
                "分组的 JSON 里，Java 库不给 {column} 脱敏，它的值会发给模型。",
                "In grouped JSON the library does not mask {column}, so its values go to the model."
            );
            let loc = self.attribute_loc(*prompt, Attr::DataGroupField);
            self.library_loses(Difference::GroupedPasswords, "password-sent", message, loc);
        }
    }

    /// `ours` and `theirs` are the same rows, as this profile and the library write them.
    pub(crate) fn remark_rows(&mut self, prompt: Prompt<'a>, ours: &str, theirs: &str) {
        if ours == theirs {
            return;
        }
        let read = |text| serde_json::from_str::<serde_json::Value>(text).ok();
        let difference = if read(ours).is_some_and(|ours| Some(ours) == read(theirs)) {
            Difference::JsonText
        } else {
            Difference::Cells
        };
        let message = msg!("Java 库会把这些行写成另一种样子", "The library writes these rows another way");
        let message = message.because(&difference.text().library);
        self.library_differs(difference, "rows-differ", message, self.attribute_loc(*prompt, Attr::SqlRef));
    }
}
