//! The text of an element, as jsoup 1.17.2 returns it.

use super::entities;
use super::names::Content;
use super::tokens::Kind;
use super::tree::{Element, NONE, TagTree};

/// jsoup looks this many ancestors up for an element that keeps its white space.
const PRESERVING_LEVELS: usize = 6;

impl Element<'_> {
    /// jsoup's `text()`: entities decoded, white space collapsed and trimmed, and a space round each block.
    pub fn text(self) -> String {
        self.text_until(usize::MAX)
    }

    /// The first characters of its text, with `…` if there are more.
    pub fn excerpt(self, characters: usize) -> String {
        let text = self.text_until(4 * characters + 8);
        text.char_indices().nth(characters).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
    }

    /// Stops at the first node past so many bytes.
    fn text_until(self, bytes: usize) -> String {
        let tree = self.tree;
        let mut text = String::with_capacity(self.span().len().min(bytes));
        let mut previous = self.id;
        for id in self.id + 1..self.node().end {
            let node = &tree.nodes[id as usize];
            while previous != node.parent && tree.nodes[previous as usize].parent != node.parent {
                previous = tree.nodes[previous as usize].parent;
            }
            let after_block = previous != node.parent && tree.is_block(previous);
            if node.name != NONE {
                let name = tree.element(id).traits();
                if name.block || (name.inline && (after_block || &*name.text == "br")) {
                    push_space(&mut text);
                }
            } else if let Some(piece) = tree.piece(id).filter(|piece| !piece.is_code) {
                if after_block {
                    push_space(&mut text);
                }
                piece.normalise_into(&mut text);
            }
            if text.len() > bytes {
                break;
            }
            previous = id;
        }
        trimmed(text)
    }

    /// jsoup's `ownText()`: without the text of child elements.
    pub fn own_text(self) -> String {
        let mut text = String::new();
        for id in self.nodes_below(true) {
            match self.tree.piece(id) {
                Some(piece) if !piece.is_code => piece.normalise_into(&mut text),
                _ if self.tree.is_break(id) => push_space(&mut text),
                _ => {}
            }
        }
        trimmed(text)
    }

    /// jsoup's `wholeText()` or `wholeOwnText()`: with white space as written.
    pub(crate) fn whole_text(self, own: bool) -> String {
        let mut text = String::new();
        for id in self.nodes_below(own) {
            match self.tree.piece(id) {
                Some(piece) if !piece.is_code => piece.decode_into(&mut text),
                _ if self.tree.is_break(id) => text.push('\n'),
                _ => {}
            }
        }
        text
    }

    /// jsoup's `data()`: scripts, styles, comments and CDATA.
    pub(crate) fn data(self) -> String {
        let data = self.nodes_below(false).filter_map(|id| match self.tree.piece(id) {
            Some(piece) => (piece.is_code || piece.kind == Kind::Cdata).then_some(piece.source),
            None => {
                let node = &self.tree.nodes[id as usize];
                let comment = self.tree.source[node.span.range()].strip_prefix("<!--").filter(|_| node.name == NONE)?;
                Some(comment.strip_suffix("-->").unwrap_or(comment))
            }
        });
        data.collect()
    }

    fn nodes_below(self, only_children: bool) -> impl Iterator<Item = u32> {
        (self.id + 1..self.node().end)
            .filter(move |&id| !only_children || self.tree.nodes[id as usize].parent == self.id)
    }
}

struct TextPiece<'a> {
    source: &'a str,
    kind: Kind,
    is_code: bool,
    keeps_space: bool,
}

impl TagTree<'_> {
    fn is_block(&self, id: u32) -> bool {
        self.tokens.names.get(self.nodes[id as usize].name as usize).is_some_and(|name| name.block)
    }

    fn is_break(&self, id: u32) -> bool {
        self.nodes[id as usize].name != NONE && self.element(id).name() == "br"
    }

    fn piece(&self, id: u32) -> Option<TextPiece<'_>> {
        let node = &self.nodes[id as usize];
        let token = self.tokens.list.get(node.token as usize)?;
        let mut source = &self.source[token.span.range()];
        let parent = self.element(node.parent);
        match token.kind {
            Kind::Cdata => source = source["<![CDATA[".len()..].strip_suffix("]]>").unwrap_or(&source[9..]),
            Kind::Text if node.parent + 1 == id && matches!(parent.name(), "pre" | "listing") => {
                source = source.strip_prefix('\n').unwrap_or(source);
            }
            Kind::Text | Kind::RawText => {}
            _ => return None,
        }
        let mut ancestors = std::iter::successors(Some(parent), |element| element.parent()).take(PRESERVING_LEVELS);
        let keeps_space =
            token.kind == Kind::Cdata || (self.keeps_space && ancestors.any(|element| element.traits().keeps_space));
        Some(TextPiece { source, kind: token.kind, is_code: parent.traits().content == Content::Code, keeps_space })
    }
}

impl TextPiece<'_> {
    fn decode_into(&self, text: &mut String) {
        match self.kind {
            Kind::Text => entities::decode_into(text, self.source, false),
            _ => text.push_str(self.source),
        }
    }

    fn normalise_into(&self, text: &mut String) {
        if self.keeps_space {
            return self.decode_into(text);
        }
        let mut rest = self.source;
        while let Some(at) = rest.bytes().position(|byte| NEEDS_A_LOOK[byte as usize]) {
            text.push_str(&rest[..at]);
            rest = &rest[at..];
            let reference =
                (self.kind == Kind::Text && rest.starts_with('&')).then(|| entities::reference(rest, false));
            if let Some((characters, length)) = reference.flatten() {
                characters.for_each(|c| push_normalised(text, c));
                rest = &rest[length..];
            } else {
                let mut characters = rest.chars();
                characters.next().into_iter().for_each(|c| push_normalised(text, c));
                rest = characters.as_str();
            }
        }
        text.push_str(rest);
    }
}

/// The first bytes of the characters that are not simply copied.
const NEEDS_A_LOOK: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_whitespace() || matches!(byte as u8, b'&' | 0xC2 | 0xE2);
        byte += 1;
    }
    table
};

fn push_normalised(text: &mut String, c: char) {
    match c {
        ' ' | '\t' | '\n' | '\x0C' | '\r' | '\u{A0}' => push_space(text),
        '\u{200B}' | '\u{AD}' => {}
        _ => text.push(c),
    }
}

fn push_space(text: &mut String) {
    if text.as_bytes().last().is_some_and(|&last| last != b' ') {
        text.push(' ');
    }
}

/// Java's `trim()`.
fn trimmed(mut text: String) -> String {
    text.truncate(text.trim_end_matches(|c| c <= ' ').len());
    text.drain(..text.len() - text.trim_start_matches(|c| c <= ' ').len());
    text
}
