//! The tag inspector. Every span that it gives the window counts UTF-16 units of the reply.

pub(crate) mod commands;
mod inspection;
mod replies;
mod reports;

use mode_syntax::Span;
use mode_syntax::edge::Offsets;

fn wide(offsets: &Offsets, span: Span) -> Span {
    Span::new(offsets.to_utf16(span.start as usize), offsets.to_utf16(span.end as usize))
}
