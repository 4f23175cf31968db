//! Guesses at what the author of a broken file meant.

use super::ErrorKind;
use super::parser::Parser;
use crate::{Span, Tag};

impl Parser<'_> {
    /// Whether a CDATA section lacks its own end, and has taken that of a later one.
    pub(super) fn cdata_runs_on(&self, token: Span) -> bool {
        self.is_guessing
            && (self.text[token.range()][2..].split_once("<![CDATA[").zip(self.parent_name()))
                .is_some_and(|((own, _), parent)| own.contains(&format!("</{parent}>")))
    }

    /// Whether a start tag is the open element's end tag, less its slash. None of the format's elements holds its like.
    pub(super) fn lacks_slash(&self, name: Span) -> bool {
        let written = &self.text[name.range()];
        self.is_guessing
            && self.parent_name() == Some(written)
            && self.text[name.end as usize..].starts_with('>')
            && Tag::from_name(written) != Tag::Unknown
    }

    /// Once something stands outside the root, its siblings are no further error.
    pub(super) fn has_lost_root(&self) -> bool {
        self.document.errors.iter().any(|error| error.kind == ErrorKind::OutsideRoot)
    }
}

pub(super) fn comment_runs_on(written: &str) -> bool {
    written[2..].contains("<!--") && !written.ends_with("<!-->")
}

pub(super) fn is_misspelling(written: &str, open: &str) -> bool {
    Tag::from_name(written) == Tag::Unknown
        && written.len().abs_diff(open.len()) <= 2
        && written.as_bytes().first().is_some_and(|first| first.eq_ignore_ascii_case(&open.as_bytes()[0]))
}
