//! Builds the tree with html5ever's tree builder, feeding it tokens adjusted so that it decides as jsoup 1.17.2 does.
//!
//! The builder sees only stand-ins: one character for a text, a number for a custom name. Nodes point back to tokens.

use super::names::Name;
use super::tokens::{Kind, Token, Tokens};
use ego_tree::{NodeId, Tree};
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{self, Tag, TagKind, TokenSink};
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeBuilder, TreeBuilderOpts, TreeSink};
use html5ever::{Attribute, LocalName, QualName, local_name, ns};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};

pub(crate) const MAX_DEPTH: u32 = 2048;

#[derive(Debug)]
pub(super) enum Built {
    Token(u32),
    /// An element that the parser supplied. A reopened formatting element keeps the attributes of its token.
    Implied(LocalName, Option<u32>),
}

/// `None` if the tags nest too deeply.
pub(super) fn build(source: &str, tokens: &Tokens) -> Option<Tree<(Built, u32)>> {
    let sink = Sink {
        tree: RefCell::new(Tree::with_capacity((Built::Implied("#root".into(), None), 0), tokens.list.len() / 4 * 3)),
        tag: Cell::new(None),
        texts: RefCell::default(),
        token: Cell::new(0),
        too_deep: Cell::new(false),
        reopened: Cell::new(0),
    };
    // With `iframe_srcdoc` a missing doctype does not mean quirks mode, which jsoup did not yet enter.
    let options = TreeBuilderOpts { scripting_enabled: false, iframe_srcdoc: true, ..TreeBuilderOpts::default() };
    let atoms = tokens.names.iter().enumerate().map(|(id, name)| atom(id, name)).collect();
    let mut feeder = Feeder {
        builder: TreeBuilder::new(sink, options),
        atoms,
        formatted: false,
        seen_table: false,
        in_select: false,
    };
    let mut index = 0;
    while let Some(token) = tokens.list.get(index) {
        let phrase = feeder.feed_phrase(index, tokens);
        if phrase == 0 {
            feeder.feed(index as u32, token, source, tokens);
        }
        index += phrase.max(1);
        let sink = &feeder.builder.sink;
        if sink.too_deep.get() || sink.reopened.get() > 16 * tokens.list.len() {
            return None;
        }
    }
    feeder.send(tokenizer::EOFToken);
    Some(feeder.builder.sink.tree.into_inner())
}

fn atom(id: usize, name: &Name) -> LocalName {
    match &*name.text {
        // Void to jsoup, and unknown to today's standard.
        "command" => local_name!("bgsound"),
        // Names that jsoup gives no parsing rule of their own are treated as custom ones.
        html if name.is_html() && !matches!(html, "main" | "rb" | "rtc") => html.into(),
        _ => format!("x-{id:x}").into(),
    }
}

struct Feeder {
    builder: TreeBuilder<Handle, Sink>,
    atoms: Vec<LocalName>,
    /// Whether any formatting element has been opened.
    formatted: bool,
    seen_table: bool,
    in_select: bool,
}

impl Feeder {
    /// Feeds a stretch of text and `<custom>text</custom>` as one character, which the builder would place just as it
    /// would each of them. Gives the number of tokens taken: none if there is no such tag, or HTML could interfere.
    fn feed_phrase(&self, start: usize, tokens: &Tokens) -> usize {
        if self.formatted || self.seen_table || self.in_select {
            return 0;
        }
        let mut texts = self.builder.sink.texts.borrow_mut();
        let (waiting, mut end) = (texts.len(), start);
        loop {
            let (length, holds_text) = match &tokens.list[end..] {
                [text, ..] if text.kind == Kind::Text => (1, false),
                [open, text, close, ..]
                    if (open.kind, text.kind, close.kind) == (Kind::Start, Kind::Text, Kind::End)
                        && open.name == close.name
                        && !tokens.name(open).is_html() =>
                {
                    (3, true)
                }
                _ => break,
            };
            texts.push((end as u32, holds_text));
            end += length;
        }
        if !texts[waiting..].iter().any(|&(_, holds_text)| holds_text) {
            texts.truncate(waiting);
            return 0;
        }
        drop(texts);
        self.send(tokenizer::CharacterTokens(StrTendril::from_slice("x")));
        end - start
    }

    fn feed(&mut self, index: u32, token: &Token, source: &str, tokens: &Tokens) {
        self.builder.sink.token.set(index);
        match token.kind {
            Kind::Text | Kind::RawText | Kind::Cdata => {
                self.builder.sink.texts.borrow_mut().push((index, false));
                // jsoup leaves stray text in a table where it is, as the standard does only with white space.
                let blank =
                    self.seen_table || source.as_bytes()[token.span.range()].iter().all(u8::is_ascii_whitespace);
                return self.send(tokenizer::CharacterTokens(StrTendril::from_slice(if blank { " " } else { "x" })));
            }
            Kind::Comment => self.send(tokenizer::CommentToken(StrTendril::new())),
            _ if self.dropped_in_select(token, tokens.name(token)) => {}
            Kind::End => self.end(token),
            Kind::Start => self.start(index, token, tokens.name(token)),
            Kind::SelfClosing => {
                self.start(index, token, tokens.name(token));
                if !tokens.name(token).void {
                    self.end(token);
                }
            }
        }
        self.builder.sink.texts.borrow_mut().clear();
    }

    /// Today's standard allows any tag in a `<select>`; jsoup keeps only options.
    fn dropped_in_select(&mut self, token: &Token, name: &Name) -> bool {
        if !self.in_select {
            self.in_select = token.kind == Kind::Start && &*name.text == "select";
            return false;
        }
        match &*name.text {
            "option" | "optgroup" | "script" => false,
            "select" | "input" | "keygen" | "textarea" if token.kind != Kind::End || &*name.text == "select" => {
                self.in_select = false;
                self.send(tag(TagKind::EndTag, local_name!("select"), Vec::new()));
                &*name.text == "select"
            }
            _ => true,
        }
    }

    fn start(&mut self, index: u32, token: &Token, name: &Name) {
        let own = self.atoms[token.name as usize].clone();
        // jsoup reopens no formatting element round a custom tag. The standard has that rule for `<rb>`.
        let plain = self.formatted
            && !name.is_html()
            && !self.builder.adjusted_current_node_present_but_not_in_html_namespace();
        let sent = if plain { local_name!("rb") } else { own.clone() };
        self.formatted |= name.formatting;
        self.seen_table |= own == local_name!("table");
        let mut attributes = Vec::new();
        if name.formatting && !token.attributes.is_empty() {
            let name = QualName::new(None, ns!(), local_name!("id"));
            attributes.push(Attribute { name, value: index.to_string().into() });
        }
        let created_as = if sent == local_name!("image") { local_name!("img") } else { sent.clone() };
        self.builder.sink.tag.set(Some((created_as, own)));
        self.send(tag(TagKind::StartTag, sent, attributes));
        self.builder.sink.tag.set(None);
    }

    fn end(&self, token: &Token) {
        self.send(tag(TagKind::EndTag, self.atoms[token.name as usize].clone(), Vec::new()));
    }

    fn send(&self, token: tokenizer::Token) {
        // The answer would switch a tokenizer to raw text, which ours has already read.
        let _ = self.builder.process_token(token, 1);
    }
}

fn tag(kind: TagKind, name: LocalName, attrs: Vec<Attribute>) -> tokenizer::Token {
    tokenizer::TagToken(Tag { kind, name, self_closing: false, attrs, had_duplicate_attributes: false })
}

#[derive(Clone)]
struct Handle {
    id: NodeId,
    name: QualName,
}

struct Sink {
    /// Each node has its depth when inserted.
    tree: RefCell<Tree<(Built, u32)>>,
    token: Cell<u32>,
    /// The start tag being fed: the name that the builder will create it under, and its own.
    tag: Cell<Option<(LocalName, LocalName)>>,
    /// Tokens fed as text and not yet placed, and whether each is a tag round the next token.
    /// In a table the builder holds them until the next tag.
    texts: RefCell<Vec<(u32, bool)>>,
    too_deep: Cell<bool>,
    reopened: Cell<usize>,
}

impl Sink {
    fn create(&self, built: Built, name: QualName) -> Handle {
        Handle { id: self.tree.borrow_mut().orphan((built, 0)).id(), name }
    }

    fn place(&self, target: &Handle, child: NodeOrText<Handle>, before: bool) {
        let mut tree = self.tree.borrow_mut();
        let Some(mut target) = tree.get_mut(target.id) else { return };
        let depth = target.value().1 + u32::from(!before);
        self.too_deep.set(self.too_deep.get() || depth > MAX_DEPTH);
        match child {
            NodeOrText::AppendNode(child) if before => target.insert_id_before(child.id).value().1 = depth,
            NodeOrText::AppendNode(child) => target.append_id(child.id).value().1 = depth,
            NodeOrText::AppendText(_) => {
                for (token, holds_text) in self.texts.borrow_mut().drain(..) {
                    let node = (Built::Token(token), depth);
                    let mut node = if before { target.insert_before(node) } else { target.append(node) };
                    if holds_text {
                        node.append((Built::Token(token + 1), depth + 1));
                    }
                }
            }
        }
    }
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = ();
    type ElemName<'a> = &'a QualName;

    fn create_element(&self, mut name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> Handle {
        match self.tag.take() {
            Some((created_as, own)) if created_as == name.local => {
                if created_as == local_name!("rb") {
                    name.local = own;
                }
                self.create(Built::Token(self.token.get()), name)
            }
            other => {
                self.tag.set(other);
                self.reopened.set(self.reopened.get() + 1);
                let token = attributes.first().and_then(|attribute| attribute.value.parse().ok());
                self.create(Built::Implied(name.local.clone(), token), name)
            }
        }
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        self.create(Built::Token(self.token.get()), QualName::new(None, ns!(), local_name!("")))
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn get_document(&self) -> Handle {
        Handle { id: self.tree.borrow().root().id(), name: QualName::new(None, ns!(), local_name!("")) }
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> &'a QualName {
        &target.name
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.place(parent, child, false);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.place(sibling, child, true);
    }

    fn append_based_on_parent_node(&self, element: &Handle, previous: &Handle, child: NodeOrText<Handle>) {
        let attached = self.tree.borrow().get(element.id).is_some_and(|node| node.parent().is_some());
        self.place(if attached { element } else { previous }, child, attached);
    }

    fn remove_from_parent(&self, target: &Handle) {
        if let Some(mut node) = self.tree.borrow_mut().get_mut(target.id) {
            node.detach();
        }
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut tree = self.tree.borrow_mut();
        while let Some(child) = tree.get(node.id).and_then(|node| node.first_child()).map(|child| child.id()) {
            let Some(mut parent) = tree.get_mut(new_parent.id) else { return };
            parent.append_id(child);
        }
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        Handle { id: target.id, name: target.name.clone() }
    }

    fn same_node(&self, a: &Handle, b: &Handle) -> bool {
        a.id == b.id
    }

    fn finish(self) {}
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &Handle, _: Vec<Attribute>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
}
