//! What becomes of each `@name`, under each [`Reading`].

use super::typed::{converted, number};
use super::{Given, Reading, Writer, Written};
use crate::parameters::parameter;
use crate::scanner::Piece;
use crate::{Dialect, Parameter, SqlValue, parameters};
use mode_syntax::{Difference, Span, fault, msg};

/// The `@name`s of a text, in order.
pub(super) struct Names {
    read: Vec<Parameter>,
    /// Those that a database would take for parameters: the others are quoted, or the query's own variables.
    bindable: Vec<Parameter>,
}

impl Names {
    pub fn of(sql: &str, dialect: Dialect, reading: Reading) -> Self {
        let bindable = parameters(sql, dialect);
        let anywhere = mode_syntax::placeholders(sql, mode_syntax::Names::RunOn);
        let read = match reading {
            Reading::Bound => bindable.clone(),
            _ => anywhere.map(|found| parameter(&sql[found.span.range()], found.span)).collect(),
        };
        Self { read, bindable }
    }

    fn starting_in(&self, span: Span) -> &[Parameter] {
        let position = |offset| self.read.partition_point(|name| name.span.start < offset);
        &self.read[position(span.start)..position(span.end)]
    }

    fn is_bindable(&self, name: &Parameter) -> bool {
        self.bindable.binary_search_by_key(&name.span.start, |known| known.span.start).is_ok()
    }
}

/// T-SQL takes a bare number after TOP, but a parameter only in parentheses.
pub(super) fn is_row_limit(pieces: &[(Piece, &str)], index: usize, name: &Parameter) -> bool {
    name.kind.is_number() && index > 0 && pieces[index - 1].1.eq_ignore_ascii_case("top")
}

impl<'w> Writer<'w, '_> {
    pub(super) fn write_placeholders(&mut self, index: usize, names: &Names) -> Written {
        let piece = self.pieces[index].0;
        let inside = names.starting_in(self.span_of(index));
        let is_quoted = matches!(piece, Piece::Literal | Piece::Other);
        if piece == Piece::Literal && self.reading == Reading::Pasted && !inside.is_empty() {
            return self.paste_into_literal(index, inside);
        }
        for name in inside {
            if is_quoted {
                self.replace_in_quotes(name)?;
            } else if piece == Piece::Placeholder && !names.is_bindable(name) {
                self.refuse_variable(name)?;
            } else if self.reading == Reading::Pasted {
                self.paste(name)?;
            } else if name.name.to_ascii_uppercase().rfind("_SPLIT").is_some_and(|at| at > 0) {
                self.write_list(name);
            } else {
                self.bind(name, is_row_limit(&self.pieces, index, name))?;
            }
        }
        Ok(())
    }

    /// Without the `@`, and with the suffix.
    fn spelling(&self, name: &Parameter) -> &'w str {
        &self.sql[name.span.range()][1..]
    }

    fn typed_value(&mut self, name: &Parameter) -> Written<Option<SqlValue>> {
        let text = match self.value(&name.name, name.span) {
            Some(Given::Text(text)) => text,
            given => return Ok(given.map(Given::into_value)),
        };
        match converted(&text, name) {
            Ok(value) => Ok(Some(value)),
            Err(fault) if name.kind.is_number() => self.refuse(name.span, fault),
            Err(fault) => {
                self.remark(name.span, msg!("已按 NULL 绑定", "NULL was bound").because(&fault.message), None);
                Ok(Some(SqlValue::Null))
            }
        }
    }

    fn bind(&mut self, name: &Parameter, is_row_limit: bool) -> Written {
        let value = self.typed_value(name)?;
        let spelling = self.spelling(name);
        if value.is_none() && spelling.contains(['-', ':']) {
            let message = msg!(
                "Java 库把 @{spelling} 整个当作名称，它没有值，所以成了 null。请在名称后加一个空格。",
                "The library reads all of @{spelling} as the name, which has no value and so is null. Put a space after the name."
            );
            self.remark(name.span, message, Some(Difference::SqlPlaceholders));
        }
        self.replace(name.span);
        self.push(if is_row_limit { "(" } else { "" });
        self.push_bound(spelling, &name.name, value.unwrap_or_default());
        self.push(if is_row_limit { ")" } else { "" });
        Ok(())
    }

    fn write_list(&mut self, name: &Parameter) {
        let list = self.shaping_text(&name.name, name.span);
        self.replace(name.span);
        let Some(list) = list else { return self.push_bound(&name.name, &name.name, SqlValue::Null) };
        for (number, item) in list.trim_end_matches(',').split(',').enumerate() {
            self.push(if number > 0 { ", " } else { "" });
            self.push_item(&name.name, number, item.into());
        }
    }

    fn refuse_variable(&mut self, name: &Parameter) -> Written {
        // The framework spares these, for MySQL's row counters.
        if name.name.to_ascii_lowercase().starts_with("rownum") && self.reading == Reading::Replaced {
            return Ok(());
        }
        let spelling = self.spelling(name);
        let fault = fault!(
            "sql-variable",
            "Java 库把变量 @{spelling} 也当作占位符替换掉，查询因此失败",
            "The library replaces the variable @{spelling} as if it were a placeholder, which fails the query"
        );
        self.refuse(name.span, fault)
    }

    /// A number fits between quotes, and so does `null`. A text brings quotes of its own.
    fn replace_in_quotes(&mut self, name: &Parameter) -> Written {
        let spelling = self.spelling(name);
        let value = self.typed_value(name)?.unwrap_or_default();
        let replacement = match &value {
            SqlValue::Text(_) => {
                let fault = fault!(
                    "sql-quoted-placeholder",
                    "Java 库在引号里也会把 @{spelling} 换成带引号的文本，查询因此失败。请把它移到引号外面",
                    "The library puts a quoted text in place of @{spelling} even inside quotes, which fails the query. Move it out of the quotes"
                );
                return self.refuse(name.span, fault);
            }
            SqlValue::Null => {
                let message = msg!(
                    "Java 库把引号里的 @{spelling} 换成了 null。",
                    "The library put null in place of @{spelling}, inside the quotes."
                );
                self.remark(name.span, message, Some(Difference::SqlPlaceholders));
                " null ".to_owned()
            }
            number => number.to_string(),
        };
        self.outcome.shaping.push(super::NamedValue { name: name.name.clone(), span: Span::default(), value });
        self.replace(name.span);
        self.push(&replacement);
        Ok(())
    }

    /// Bare text makes a query only if it is a number, a list of numbers, `null` or nothing.
    fn paste(&mut self, name: &Parameter) -> Written {
        let spelling = self.spelling(name);
        let text = self.shaping_text(spelling, name.span).unwrap_or_default();
        let item = |item: &str| if item.eq_ignore_ascii_case("null") { Some(SqlValue::Null) } else { number(item) };
        let items: Option<Vec<SqlValue>> = text.split(',').map(str::trim).map(item).collect();
        let has_suffix = spelling != name.name;
        if has_suffix || (items.is_none() && !text.trim().is_empty()) {
            let fault = fault!(
                "sql-pasted-text",
                "Java 库把 @{spelling} 当作文本拼进提交后的查询，查询因此失败。文本要写在引号里，并且不能带 .int 之类的后缀",
                "The library pastes @{spelling} into a post-submit query as text, which fails it. Text needs quotes, and a suffix such as .int does not work"
            );
            return self.refuse(name.span, fault);
        }
        self.replace(name.span);
        for (number, item) in items.into_iter().flatten().enumerate() {
            self.push(if number > 0 { ", " } else { "" });
            self.push_item(spelling, number, item);
        }
        Ok(())
    }

    /// The whole literal, with the values in it, becomes one bound text.
    fn paste_into_literal(&mut self, index: usize, names: &[Parameter]) -> Written {
        let (literal, mut span) = (self.text_of(index), self.span_of(index));
        if literal.len() < 2 || !literal.starts_with('\'') || !literal.ends_with('\'') {
            return self.refuse(span, crate::functions::unsupported(literal));
        }
        let dialect = self.dialect;
        let unquoted = |text: &str| match dialect {
            Dialect::MySql => text.replace("''", "'").replace("\\'", "'").replace("\\\\", "\\"),
            _ => text.replace("''", "'"),
        };
        let (mut text, mut copied) = (String::new(), span.start as usize + 1);
        for name in names {
            let spelling = self.spelling(name);
            let value = self.shaping_text(spelling, name.span).unwrap_or_default();
            if value.contains('\'') {
                let message = msg!(
                    "@{spelling} 的值已绑定。Java 库会原样拼进查询，其中的引号会破坏或改写查询。",
                    "The value of @{spelling} was bound. The library pastes it into the query, where its quote breaks or alters the query."
                );
                self.remark(name.span, message, Some(Difference::RawValues));
            }
            text += &unquoted(&self.sql[copied..name.span.start as usize]);
            text += &value;
            copied = name.span.end as usize;
        }
        text += &unquoted(&self.sql[copied..span.end as usize - 1]);

        let prefix = index.checked_sub(1).filter(|&before| self.text_of(before).eq_ignore_ascii_case("n"));
        let prefix = prefix.map(|before| self.span_of(before));
        if let Some(prefix) = prefix.filter(|prefix| prefix.end == span.start && prefix.start as usize >= self.copied) {
            span = prefix.cover(span);
        }
        self.replace(span);
        self.push_item(self.spelling(&names[0]), 0, text.into());
        self.push(" ");
        Ok(())
    }
}
