//! What a lenient parser hides: the ways in which the tree is not what the model meant.

use super::names::{SpecialTag, special_tag};
use super::pairing::{Pair, Pitfall, PitfallKind, imbalances};
use super::tokens::{Kind, Token};
use super::tree::{Element, TagTree};
use crate::reasoning_spans;
use mode_syntax::{Span, msg};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

static FOREIGN_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^</([^\x00-\x7F][\w-]*)>$").expect("a valid pattern"));

impl TagTree<'_> {
    /// In the order of their places.
    pub fn pitfalls(&self) -> Vec<Pitfall> {
        let elements: FxHashMap<usize, Element> =
            self.written().map(|element| (element.node().token as usize, element)).collect();
        let mut found = self.special_names(&elements);
        let cut_off = self.cut_off(&elements);
        for (index, mut pitfall) in imbalances(&self.tokens, &self.pairs) {
            let token = &self.tokens.list[index];
            let name = self.tokens.name(token);
            if &*name.text == "think" || (name.void && token.kind == Kind::End) {
                continue;
            }
            if let Some(&element) = elements.get(&index).filter(|_| pitfall.kind == PitfallKind::Unclosed) {
                let explained = self.accidental(token, &mut pitfall) || swallowed(element, &mut pitfall);
                if !explained && cut_off.is_some() && self.pairs[index] == Pair::Alone {
                    continue;
                }
            }
            found.push(pitfall);
        }
        found.extend(cut_off);
        found.extend(self.written().filter_map(|element| self.rearranged(element)));
        found.extend(self.in_reasoning());
        found.extend(self.foreign_names());
        found.sort_by_key(|pitfall| pitfall.span);
        found
    }

    /// The reply stops inside a tag, or in an element that opened after the last one closed.
    fn cut_off(&self, elements: &FxHashMap<usize, Element>) -> Option<Pitfall> {
        let pitfall = |span, message| Some(Pitfall { kind: PitfallKind::CutOff, span, message });
        if let Some(span) = self.tokens.unfinished {
            return pitfall(span, msg!("回复在一个标签中间中断了", "The reply was cut off inside a tag"));
        }
        let (index, last) =
            self.tokens.list.iter().enumerate().rfind(|(_, token)| {
                matches!(token.kind, Kind::Start | Kind::End) && !self.tokens.name(token).is_html()
            })?;
        let mut open = *elements.get(&self.start_of(index))?;
        if last.kind == Kind::End {
            open = std::iter::successors(open.parent(), |outer| outer.parent()).find(|outer| outer.is_custom())?;
            // A parent left open round a finished sibling is a forgotten end tag, not an interruption.
            if swallowed_sibling(open).is_some() {
                return None;
            }
        }
        let name = open.name();
        let message = match open.children().filter(|child| child.is_custom()).last().map(Element::name) {
            Some(inner) => msg!(
                "<{name}> 直到结尾都没有闭合：回复被截断了，或者它吞掉了后面的 <{inner}>",
                "<{name}> is still open at the end: the reply was cut off, or it swallows the <{inner}> after it"
            ),
            None => msg!(
                "回复在 <{name}> 闭合之前就结束了，可能被截断",
                "The reply ends before <{name}> is closed: it may have been cut off"
            ),
        };
        pitfall(open.start_tag().filter(|_| !open.is_closed())?, message)
    }

    fn start_of(&self, index: usize) -> usize {
        match self.pairs[index] {
            Pair::With(other) => index.min(other as usize),
            _ => index,
        }
    }

    /// `x<y then rest</enj>`: a comparison that was read as a tag, and took an end tag with it.
    fn accidental(&self, token: &Token, pitfall: &mut Pitfall) -> bool {
        let name = &self.tokens.name(token).text;
        let accidental = self.source[token.span.range()][1..].contains('<');
        if accidental {
            pitfall.kind = PitfallKind::NotATag;
            pitfall.message = msg!(
                "“<{name}”被当成了标签，直到下一个 > 的文字都会丢失；请写成 &lt;",
                "\"<{name}\" is read as a tag, and the text up to the next > is lost; it should be written &lt;"
            );
        }
        accidental
    }

    fn special_names(&self, elements: &FxHashMap<usize, Element>) -> Vec<Pitfall> {
        let mut told = FxHashSet::default();
        let mut found = Vec::new();
        for (index, token) in self.tokens.list.iter().enumerate() {
            if token.kind != Kind::Start || !self.tokens.name(token).is_html() || told.contains(&token.name) {
                continue;
            }
            let name = self.tokens.name(token);
            let dropped = !elements.contains_key(&index);
            if name.layout && !dropped {
                continue;
            }
            told.insert(token.name);
            if let Some(special) = special_tag(&name.text).filter(|&special| dropped || special != SpecialTag::Dropped)
            {
                found.push(Pitfall {
                    kind: PitfallKind::SpecialName,
                    span: token.span,
                    message: special.explain(&name.text),
                });
            }
        }
        found
    }

    fn rearranged(&self, element: Element) -> Option<Pitfall> {
        let (name, span) = (element.name(), element.start_tag().filter(|_| element.is_custom())?);
        let after = self.nodes.get(element.node().end as usize);
        let message = if after.is_some_and(|next| next.span.start < span.start && !next.span.is_empty()) {
            msg!(
                "<{name}> 直接写在表格里，被移到了表格之前",
                "<{name}> stands directly in a table, and is moved out in front of it"
            )
        } else {
            let written_end = self.tokens.list[self.end_tag(element.node().token)?].span.end;
            match element.span().end.cmp(&written_end) {
                std::cmp::Ordering::Equal => return None,
                std::cmp::Ordering::Less => msg!(
                    "<{name}> 被其中的 HTML 标签提前结束，后面的文字不再属于它",
                    "An HTML tag inside <{name}> ends it early, and the rest of its text falls outside"
                ),
                std::cmp::Ordering::Greater => msg!(
                    "</{name}> 被忽略了，因为其中有未闭合的 HTML 块元素；<{name}> 吞掉了后面的内容",
                    "</{name}> is ignored because an HTML block inside is still open, so <{name}> swallows what follows"
                ),
            }
        };
        Some(Pitfall { kind: PitfallKind::Rearranged, span, message })
    }

    fn in_reasoning(&self) -> Vec<Pitfall> {
        let reasoning = reasoning_spans(self.source);
        let inside = |tag: Span| {
            let next = reasoning.partition_point(|block| block.end <= tag.start);
            reasoning.get(next).is_some_and(|block| block.contains(tag))
        };
        let tags = self.written().filter(|element| element.is_custom() && element.name() != "think");
        let found = tags.filter_map(|element| {
            let (name, span) = (element.name(), element.start_tag().filter(|&tag| inside(tag))?);
            let message = msg!(
                "<{name}> 出现在思考过程里，jsoup 仍会提取它",
                "<{name}> is inside the reasoning, and jsoup extracts it all the same"
            );
            Some(Pitfall { kind: PitfallKind::InReasoning, span, message })
        });
        found.collect()
    }

    /// `<城市>…</城市>`: the start is text and the end a comment.
    fn foreign_names(&self) -> impl Iterator<Item = Pitfall> {
        let mut told = FxHashSet::default();
        self.tokens.list.iter().filter(|token| token.kind == Kind::Comment).filter_map(move |token| {
            let name = FOREIGN_TAG.captures(&self.source[token.span.range()])?.get(1)?.as_str();
            let message = msg!(
                "<{name}> 不是标签：标签名必须以英文字母开头",
                "<{name}> is not a tag: a name must start with an ASCII letter"
            );
            told.insert(name).then_some(Pitfall { kind: PitfallKind::NotATag, span: token.span, message })
        })
    }
}

fn swallowed_sibling(element: Element) -> Option<Element> {
    element.children().find(|child| child.node().name == element.node().name)
}

/// Says what an unclosed element took in. True if that is one of its own kind, which no interruption explains.
fn swallowed(element: Element, pitfall: &mut Pitfall) -> bool {
    let sibling = swallowed_sibling(element);
    if let Some(inner) = sibling.or_else(|| element.children().find(|child| child.is_custom())) {
        let (name, inner) = (element.name(), inner.name());
        pitfall.message = msg!(
            "<{name}> 没有闭合，吞掉了后面的 <{inner}>",
            "<{name}> is never closed, and swallows the <{inner}> after it"
        );
    }
    sibling.is_some()
}
