//! `~name`, `EWA_SPLIT(…)` and `ewa_func.NAME(…)`.

use super::{Given, Reading, Writer, Written};
use crate::functions::unsupported;
use crate::scanner::Piece;
use crate::{Dialect, SqlValue};
use mode_syntax::{Span, fault, msg};

/// The name of the `~name` that starts at a piece.
pub(super) fn identifier_at<'s>(pieces: &[(Piece, &'s str)], index: usize, sql: &str) -> Option<&'s str> {
    let [(_, tilde @ "~"), (Piece::Word, name), ..] = pieces[index..] else { return None };
    let is_adjacent = Span::of(tilde, sql).end == Span::of(name, sql).start;
    (is_adjacent && name.starts_with(|first: char| first.is_alphabetic() || first == '_')).then_some(name)
}

fn is_plain_identifier(text: &str) -> bool {
    let is_word = |part: &str| {
        part.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && part.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    text.split('.').all(is_word)
}

impl Writer<'_, '_> {
    /// False if none starts at this piece.
    pub(super) fn write_construct(&mut self, index: usize) -> Written<bool> {
        let word = self.text_of(index);
        if let Some(name) = identifier_at(&self.pieces, index, self.sql) {
            self.write_identifier(name, self.span_of(index).cover(self.span_of(index + 1)))?;
        } else if word.eq_ignore_ascii_case("ewa_split") && self.text_of(index + 1) == "(" {
            self.write_split_table(index)?;
        } else if word.eq_ignore_ascii_case("ewa_func") && self.text_of(index + 1) == "." {
            self.write_function(index)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn write_identifier(&mut self, name: &str, span: Span) -> Written {
        match self.shaping_text(name, span) {
            Some(value) if is_plain_identifier(value.trim()) => {
                self.replace(span);
                self.push(value.trim());
                Ok(())
            }
            Some(value) => self.refuse(
                span,
                fault!(
                    "sql-identifier",
                    "~{name} 只能是表名或列名，不能是“{value}”",
                    "~{name} must be the plain name of a table or column, not \"{value}\""
                ),
            ),
            // It may be SQL's own operator.
            None if self.reading == Reading::Bound => {
                let message = msg!(
                    "~{name} 没有值，已按 SQL 的 ~ 运算符处理。",
                    "~{name} has no value, and was left as SQL's ~ operator."
                );
                self.remark(span, message, None);
                Ok(())
            }
            None => self.refuse(span, fault!("sql-identifier", "~{name} 没有值", "~{name} has no value")),
        }
    }

    /// The placeholder and the optional quoted text of `(@name)` or `(@name, 'text')`, and the closing piece.
    fn arguments(&self, open: usize) -> Option<(usize, Option<String>, usize)> {
        let is_quoted = |text: &str| text.len() >= 2 && text.starts_with('\'') && text.ends_with('\'');
        match self.pieces.get(open..)? {
            [(_, "("), (Piece::Placeholder, _), (_, ")"), ..] => Some((open + 1, None, open + 2)),
            [(_, "("), (Piece::Placeholder, _), (_, ","), (Piece::Literal, text), (_, ")"), ..] if is_quoted(text) => {
                Some((open + 1, Some(text[1..text.len() - 1].to_owned()), open + 4))
            }
            _ => None,
        }
    }

    /// A table of the parts of a value, with the columns `idx`, from 0, and `col`.
    fn write_split_table(&mut self, index: usize) -> Written {
        let Some((placeholder, separator, close)) = self.arguments(index + 1) else {
            let fault = fault!(
                "sql-syntax",
                "EWA_SPLIT 需要一个占位符和一个分隔符，例如 EWA_SPLIT(@ids, ',')",
                "EWA_SPLIT takes a placeholder and a separator, as in EWA_SPLIT(@ids, ',')"
            );
            return self.refuse(self.span_of(index), fault);
        };
        let name = &self.text_of(placeholder)[1..];
        let value = self.shaping_text(name, self.span_of(placeholder));
        self.replace(self.span_of(index).cover(self.span_of(close)));
        let Some(value) = value else {
            self.push("(select 0 as idx, '' as col where 1 = 0)");
            return Ok(());
        };
        let separator = separator.filter(|separator| !separator.is_empty()).unwrap_or_else(|| ",".into());
        let row = if self.dialect == Dialect::MySql { "row" } else { "" };
        self.push("(select idx, col from (values ");
        for (number, part) in value.split(&separator).enumerate() {
            let comma = if number > 0 { ", " } else { "" };
            self.push(&format!("{comma}{row}({number}, "));
            self.push_item(name, number, part.into());
            self.push(")");
        }
        self.push(") as ewa_parts(idx, col))");
        Ok(())
    }

    /// Only two digests are known. The framework's other functions need the server's keys, clock or network.
    fn write_function(&mut self, index: usize) -> Written {
        let function = self.text_of(index + 2);
        let digest = self.arguments(index + 3).and_then(|(placeholder, algorithm, close)| {
            let algorithm = match algorithm {
                Some(algorithm) if function.eq_ignore_ascii_case("digestHex") => algorithm.replace('-', ""),
                Some(_) => return None,
                None => function.to_owned(),
            };
            let algorithm = algorithm.to_ascii_lowercase();
            ["md5", "sha256"].contains(&algorithm.as_str()).then_some((placeholder, algorithm, close))
        });
        let Some((placeholder, algorithm, close)) = digest else {
            return self.refuse(self.span_of(index), unsupported(format!("ewa_func.{function}(…)")));
        };
        let name = format!("{}.{algorithm}", &self.text_of(placeholder)[1..]);
        let value = self.value(&name, self.span_of(placeholder)).map_or(SqlValue::Null, Given::into_value);
        self.replace(self.span_of(index).cover(self.span_of(close)));
        self.push_bound(&name, &name, value);
        Ok(())
    }

    /// One of the values that a placeholder was split into, counting from 0.
    pub(super) fn push_item(&mut self, name: &str, number: usize, value: SqlValue) {
        let number = number + 1;
        self.push_bound(&format!("{name}_{number}"), &format!("{name}[{number}]"), value);
    }
}
