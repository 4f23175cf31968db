//! A reply as the tree that `Jsoup.parse` gives, with the place of every element.

use super::build::{Built, MAX_DEPTH, build};
use super::entities;
use super::names::Name;
use super::pairing::{Pair, pair};
use super::tokens::{Kind, Token, Tokens};
use ego_tree::iter::Edge;
use mode_syntax::{Fault, Span, fault};

const MAX_MEGABYTES: usize = 32;
pub(crate) const NONE: u32 = u32::MAX;

/// Nodes lie in document order, so a subtree is a range.
#[derive(Debug)]
pub(crate) struct Node {
    /// `NONE` for text and comments.
    pub name: u32,
    /// `NONE` for an element that the parser supplied.
    pub token: u32,
    pub parent: u32,
    /// One past the last descendant.
    pub end: u32,
    pub span: Span,
}

#[derive(Debug)]
pub struct TagTree<'a> {
    pub(crate) source: &'a str,
    pub(crate) tokens: Tokens,
    pub(crate) pairs: Vec<Pair>,
    pub(crate) nodes: Vec<Node>,
    /// Whether any element keeps its white space. Few replies have one.
    pub(crate) keeps_space: bool,
}

impl<'a> TagTree<'a> {
    /// Any text is a tree. Only one past the limits of size and nesting is refused.
    pub fn parse(reply: &'a str) -> Result<Self, Fault> {
        if reply.len() > MAX_MEGABYTES << 20 {
            return Err(fault!(
                "reply-too-large",
                "回复超过 {MAX_MEGABYTES} MB",
                "The reply is over {MAX_MEGABYTES} MB"
            ));
        }
        let tokens = Tokens::read(reply);
        let built = build(reply, &tokens).ok_or_else(|| {
            fault!(
                "tags-too-deep",
                "未闭合的标签太多，或嵌套超过 {MAX_DEPTH} 层",
                "Too many tags are left open, or they nest more than {MAX_DEPTH} deep"
            )
        })?;
        let nodes = Vec::with_capacity(built.values().len());
        let keeps_space = tokens.names.iter().any(|name| name.keeps_space);
        let mut tree = Self { source: reply, pairs: pair(&tokens), tokens, nodes, keeps_space };
        let mut parent = NONE;
        for edge in built.root().traverse() {
            match edge {
                Edge::Open(node) => parent = tree.open(&node.value().0, parent),
                Edge::Close(_) => parent = tree.close(parent as usize),
            }
        }
        Ok(tree)
    }

    fn open(&mut self, built: &Built, parent: u32) -> u32 {
        let (name, token, span) = match *built {
            Built::Implied(ref name, token) => {
                (self.tokens.intern(name), token.unwrap_or(NONE), Span { start: NONE, end: 0 })
            }
            Built::Token(index) => {
                let Token { kind, name, span, .. } = self.tokens.list[index as usize];
                let name = match kind {
                    Kind::Start | Kind::SelfClosing => self.parsed_name(name),
                    _ => NONE,
                };
                (name, index, span)
            }
        };
        self.nodes.push(Node { name, token, parent, end: 0, span });
        self.nodes.len() as u32 - 1
    }

    fn parsed_name(&mut self, written: u32) -> u32 {
        if &*self.tokens.names[written as usize].text == "image" { self.tokens.intern("img") } else { written }
    }

    fn close(&mut self, index: usize) -> u32 {
        self.nodes[index].end = self.nodes.len() as u32;
        let Node { token, parent, mut span, .. } = self.nodes[index];
        if let Some(end) = self.end_tag(token).filter(|&end| self.only_end_tags_before(end, span.end)) {
            span.end = span.end.max(self.tokens.list[end].span.end);
        }
        match self.nodes.get_mut(parent as usize) {
            Some(parent) if span.start != NONE => parent.span = parent.span.cover(span),
            _ => {}
        }
        self.nodes[index].span = if span.start == NONE { Span::default() } else { span };
        parent
    }

    pub(crate) fn end_tag(&self, start: u32) -> Option<usize> {
        match self.pairs.get(start as usize)? {
            Pair::With(end) => Some(*end as usize),
            _ => None,
        }
    }

    /// Whether an element whose content stops at `offset` was still open at this end tag.
    fn only_end_tags_before(&self, end_tag: usize, offset: u32) -> bool {
        let between = self.tokens.list[..end_tag].iter().rev().take_while(|token| token.span.start >= offset);
        between.take(MAX_DEPTH as usize).all(|token| token.kind == Kind::End)
    }

    pub fn source(&self) -> &'a str {
        self.source
    }

    /// The document, which jsoup counts as an element.
    pub fn root(&self) -> Element<'_> {
        self.element(0)
    }

    /// Every element that the reply itself opens, in document order.
    pub fn written(&self) -> impl Iterator<Item = Element<'_>> {
        self.root().subtree().filter(|element| element.start_tag().is_some())
    }

    /// The written elements, each with how many others it is inside.
    pub fn outline(&self) -> impl Iterator<Item = (usize, Element<'_>)> {
        let mut ends = Vec::new();
        self.written().map(move |element| {
            while ends.pop_if(|end| *end <= element.id).is_some() {}
            ends.push(element.node().end);
            (ends.len() - 1, element)
        })
    }

    pub(crate) fn element(&self, id: u32) -> Element<'_> {
        Element { tree: self, id }
    }
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub(crate) tree: &'a TagTree<'a>,
    pub(crate) id: u32,
}

impl<'a> Element<'a> {
    /// Rises in document order.
    pub fn id(self) -> u32 {
        self.id
    }

    /// In lower case.
    pub fn name(self) -> &'a str {
        &self.traits().text
    }

    /// Whether the name is the prompt author's own rather than HTML's.
    pub fn is_custom(self) -> bool {
        self.id != 0 && !self.traits().is_html()
    }

    /// From the start tag to the end tag, or to the end of the content if there is none.
    pub fn span(self) -> Span {
        self.node().span
    }

    /// `None` for an element that the parser supplied, such as `body`.
    pub fn start_tag(self) -> Option<Span> {
        self.token().map(|token| token.span).filter(|&tag| self.span().contains(tag))
    }

    pub fn end_tag(self) -> Option<Span> {
        let end = self.tree.tokens.list[self.tree.end_tag(self.node().token)?].span;
        (end.end == self.span().end && !end.is_empty()).then_some(end)
    }

    /// Whether the writer ended it: with an end tag, with `/>`, or by its being void.
    pub fn is_closed(self) -> bool {
        self.traits().void
            || self.token().is_some_and(|token| token.kind == Kind::SelfClosing)
            || self.tree.end_tag(self.node().token).is_some()
    }

    pub fn parent(self) -> Option<Self> {
        let parent = self.node().parent;
        (parent != NONE).then(|| self.tree.element(parent))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let (nodes, end) = (&self.tree.nodes, self.node().end);
        let within = move |id: u32| (id < end).then_some(id);
        std::iter::successors(within(self.id + 1), move |&id| within(nodes[id as usize].end))
            .filter(move |&id| nodes[id as usize].name != NONE)
            .map(move |id| self.tree.element(id))
    }

    /// This element and all those inside it, in document order.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.id..self.node().end).map(move |id| self.tree.element(id)).filter(|element| element.node().name != NONE)
    }

    pub fn attribute(self, name: &str) -> Option<String> {
        self.attributes().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Names as written, and decoded values.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, String)> {
        self.token().map_or(0..0, |token| token.attributes.clone()).map(move |index| {
            let (name, value) = self.tree.tokens.attributes[index as usize];
            let mut decoded = String::new();
            entities::decode_into(&mut decoded, &self.tree.source[value.range()], true);
            (&self.tree.source[name.range()], decoded)
        })
    }

    pub(crate) fn node(self) -> &'a Node {
        &self.tree.nodes[self.id as usize]
    }

    pub(crate) fn traits(self) -> &'a Name {
        &self.tree.tokens.names[self.node().name as usize]
    }

    pub(crate) fn token(self) -> Option<&'a Token> {
        self.tree.tokens.list.get(self.node().token as usize)
    }
}
