//! Reasoning that a model writes into its reply, between `<think>` and `</think>`.

use mode_syntax::Span;

pub(crate) const OPEN: &str = "<think>";
pub(crate) const CLOSE: &str = "</think>";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Reasoning(String),
    Answer(String),
    /// A lone `</think>`: the chat template had opened the block, so every `Answer` so far was reasoning.
    AnswerWasReasoning,
}

/// Splits a stream. However the text is cut into chunks, the pieces add up to the same two texts.
///
/// A block opens only at the start of a line, so an answer may mention the tag. White space after either tag is dropped.
#[derive(Debug, Default)]
pub struct ReasoningSplitter {
    /// What may be the start of a tag.
    held: String,
    in_block: bool,
    after_tag: bool,
    seen_tag: bool,
    line: Line,
}

/// What is known of the answer's current line.
#[derive(Debug, Default)]
struct Line {
    has_text: bool,
    in_quotes: bool,
    in_code: bool,
    escaped: bool,
}

impl Line {
    fn read(&mut self, text: &str) {
        for byte in text.bytes() {
            match byte {
                b'\n' => *self = Self::default(),
                b'"' if !self.escaped => self.in_quotes = !self.in_quotes,
                b'`' => self.in_code = !self.in_code,
                _ => {}
            }
            self.escaped = byte == b'\\' && !self.escaped;
            self.has_text |= !byte.is_ascii_whitespace();
        }
    }
}

impl ReasoningSplitter {
    pub fn push(&mut self, chunk: &str) -> Vec<Piece> {
        let text = std::mem::take(&mut self.held) + chunk;
        let mut pieces = Vec::new();
        let mut rest = text.as_str();
        while let Some(at) = rest.find('<') {
            self.emit(&rest[..at], &mut pieces);
            rest = &rest[at..];
            if let Some(after) = self.take_tag(rest, &mut pieces) {
                rest = after;
            } else if rest.len() < CLOSE.len() && (OPEN.starts_with(rest) || CLOSE.starts_with(rest)) {
                self.held = rest.to_owned();
                return pieces;
            } else {
                self.emit("<", &mut pieces);
                rest = &rest[1..];
            }
        }
        self.emit(rest, &mut pieces);
        pieces
    }

    /// Gives up what was held back. Call it when the stream ends.
    pub fn finish(&mut self) -> Vec<Piece> {
        let held = std::mem::take(&mut self.held);
        let mut pieces = Vec::new();
        self.emit(&held, &mut pieces);
        pieces
    }

    fn take_tag<'a>(&mut self, text: &'a str, pieces: &mut Vec<Piece>) -> Option<&'a str> {
        let after = if let Some(after) = text.strip_prefix(OPEN) {
            self.seen_tag = true;
            if self.in_block || self.line.has_text {
                return None;
            }
            self.in_block = true;
            after
        } else {
            let after = text.strip_prefix(CLOSE)?;
            if !self.in_block {
                if self.seen_tag || self.line.in_quotes || self.line.in_code {
                    return None;
                }
                pieces.push(Piece::AnswerWasReasoning);
            }
            self.in_block = false;
            after
        };
        (self.seen_tag, self.after_tag, self.line) = (true, true, Line::default());
        Some(after)
    }

    fn emit(&mut self, text: &str, pieces: &mut Vec<Piece>) {
        let text = if self.after_tag { text.trim_start() } else { text };
        if text.is_empty() {
            return;
        }
        self.after_tag = false;
        if !self.in_block {
            self.line.read(text);
        }
        match (pieces.last_mut(), self.in_block) {
            (Some(Piece::Reasoning(last)), true) | (Some(Piece::Answer(last)), false) => last.push_str(text),
            (_, true) => pieces.push(Piece::Reasoning(text.to_owned())),
            (_, false) => pieces.push(Piece::Answer(text.to_owned())),
        }
    }
}

/// The reasoning and the answer. A reply with no reasoning comes back unchanged.
pub fn split_reasoning(reply: &str) -> (String, String) {
    let mut splitter = ReasoningSplitter::default();
    let (mut reasoning, mut answer) = (String::new(), String::new());
    for piece in splitter.push(reply).into_iter().chain(splitter.finish()) {
        match piece {
            Piece::Reasoning(text) => reasoning.push_str(&text),
            Piece::Answer(text) => answer.push_str(&text),
            Piece::AnswerWasReasoning => reasoning.push_str(&std::mem::take(&mut answer)),
        }
    }
    if !reasoning.is_empty() {
        answer = answer.trim_start().to_owned();
    }
    (reasoning.trim().to_owned(), answer)
}

/// Where the reasoning lies, tags included, in order.
pub fn reasoning_spans(reply: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    if !reply.contains("think>") {
        return spans;
    }
    let mut splitter = ReasoningSplitter::default();
    let (mut end, mut opened) = (0, 0);
    // Each chunk holds at most one tag, at its end.
    for chunk in reply.split_inclusive("think>") {
        let was_in_block = splitter.in_block;
        let lone = splitter.push(chunk).contains(&Piece::AnswerWasReasoning);
        end += chunk.len();
        if splitter.in_block && !was_in_block {
            opened = end - OPEN.len();
        } else if lone || (was_in_block && !splitter.in_block) {
            spans.push(Span::new(opened, end));
        }
    }
    if splitter.in_block {
        spans.push(Span::new(opened, end));
    }
    spans
}
