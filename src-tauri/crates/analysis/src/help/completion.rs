//! What could be written at the cursor. The text there is usually half typed.

use super::outline::target_of;
use super::snippets::{element_snippet, literal};
use crate::cues::{is_word_byte, leading_word};
use crate::schema::{self, AttributeSpec, Symbol, Value};
use crate::site::SiteKind;
use crate::{Analysis, say, templates};
use mode_syntax::{
    Api, Attr, Attribute, Builtin, BuiltinGroup, Difference, Element, Lang, Leaf, LeafKind, Msg, Span, Tag, msg,
    split_list,
};
use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "CompletionList")]
pub struct Completions {
    /// What an item replaces. Its text up to the cursor is what to filter by.
    pub span: Span,
    pub items: Vec<CompletionItem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CompletionItem {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: Msg,
    /// With `${1:text}` and `${0}` for the places that the cursor goes to.
    pub snippet: String,
    /// There is more to complete where it leaves the cursor.
    pub reopen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    Element,
    Attribute,
    Value,
    Reference,
    Placeholder,
    Template,
    Table,
    Column,
}

impl CompletionItem {
    fn word(kind: CompletionKind, label: &str, detail: Msg) -> Self {
        Self { label: label.into(), kind, detail, snippet: literal(label), reopen: false }
    }

    /// For an editor without snippets: each place holds its default.
    pub fn plain_text(&self) -> String {
        let mut parts = self.snippet.split("${");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| {
            let (place, rest) = part.split_once('}').unwrap_or(("", part));
            text + place.split_once(':').map_or("", |(_, default)| default) + rest
        })
    }

    fn writing(self, snippet: String) -> Self {
        Self { snippet, ..self }
    }
}

impl<'a> Analysis<'a> {
    pub fn completions(&self, offset: usize) -> Option<Completions> {
        let text = self.document.text();
        let offset = text.floor_char_boundary(offset);
        let start = offset - text[..offset].bytes().rev().take_while(|&byte| is_word_byte(byte)).count();
        let word = Span::new(start, offset + leading_word(&text[offset..]).len());
        let leaves = self.document.leaves();
        let leaf = leaves[..leaves.partition_point(|leaf| (leaf.span.start as usize) < offset)].last().copied();
        let leaf = leaf.filter(|leaf| offset <= leaf.span.end as usize);
        let (span, items) = match leaf {
            Some(leaf) if leaf.kind == LeafKind::Comment && leaf.content(self.document).touches(offset) => {
                self.in_comment(leaf, offset)?
            }
            Some(leaf) if leaf.kind == LeafKind::CData && leaf.content(self.document).touches(offset) => {
                self.in_text(leaf.parent(self.document)?, word, offset)?
            }
            _ if text[..start].ends_with("</") => self.end_tags(word)?,
            _ => self.in_markup(word, offset)?,
        };
        (!items.is_empty()).then_some(Completions { span, items })
    }

    fn in_markup(&self, word: Span, offset: usize) -> Option<(Span, Vec<CompletionItem>)> {
        let text = self.document.text();
        // An unfinished tag ends before the spaces that were typed after it.
        let last = text[..offset].trim_ascii_end().len().saturating_sub(1);
        let tagged = self.document.element_at(last).filter(|element| {
            let (tag, is_finished) = (element.start_tag(), self.document.slice(element.start_tag()).ends_with('>'));
            tag.touches(last) && (offset < tag.end as usize || !is_finished)
        });
        match tagged {
            Some(element) if element.tag_name_span().touches(offset) => {
                Some((word, self.elements(element.parent(), Some(element), "")))
            }
            Some(element) => match element.attributes().find(|it| is_in_value(self.document.text(), *it, offset)) {
                Some(attribute) => self.in_value(element, attribute, offset),
                None => {
                    text[..word.start as usize].ends_with([' ', '\n', '\t']).then(|| (word, attributes(element, word)))
                }
            },
            None => {
                let around = self.element_around(offset);
                let is_opened = text[..word.start as usize].ends_with('<');
                match around.filter(|element| schema::holds_only_text(element.tag()) && element.is_closed()) {
                    Some(_) if is_opened => Some((word, vec![cdata()])),
                    Some(holder) => self.in_text(holder, word, offset),
                    None => Some((word, self.elements(around, None, if is_opened { "" } else { "<" }))),
                }
            }
        }
    }

    /// The innermost element whose content holds the offset.
    fn element_around(&self, offset: usize) -> Option<Element<'a>> {
        let is_open = |element: &Element<'_>| !element.is_closed() || element.end_tag().is_some();
        self.document
            .element_at(offset)?
            .ancestors()
            .find(|element| element.content().touches(offset) && is_open(element))
    }

    /// `typed` is the element whose name the cursor is in.
    fn elements(&self, parent: Option<Element<'_>>, typed: Option<Element<'_>>, opening: &str) -> Vec<CompletionItem> {
        let holder = parent.and_then(|parent| parent.ancestors().find(|around| around.tag() != Tag::Unknown));
        let is_whole = typed.is_some_and(|typed| self.document.slice(typed.start_tag()).ends_with('>'));
        let is_present = |tag| holder.is_some_and(|holder| holder.find_all(tag).any(|found| Some(found) != typed));
        let tags: Vec<Tag> = match holder {
            Some(holder) => {
                schema::children_of(holder.tag()).filter(|&tag| !schema::is_block(tag) || !is_present(tag)).collect()
            }
            None if self.document.root() == typed => vec![Tag::Modes],
            None => Vec::new(),
        };
        let item = |tag: Tag| {
            let snippet = if is_whole { tag.name().into() } else { format!("{opening}{}", element_snippet(tag)) };
            let item = CompletionItem::word(CompletionKind::Element, tag.name(), say(schema::element_doc(tag)));
            CompletionItem { reopen: tag == Tag::Route && !is_whole, ..item.writing(snippet) }
        };
        // A new mode is written in the language that the file already has.
        let is_chinese = || self.document.text().contains(|it| matches!(it, '\u{4e00}'..='\u{9fa5}'));
        let modes = templates().iter().filter(|_| !is_whole && tags.contains(&Tag::Mode)).map(|template| {
            let item =
                CompletionItem::word(CompletionKind::Template, &format!("mode: {}", template.id), template.blurb());
            let lang = if is_chinese() { Lang::Zh } else { Lang::En };
            item.writing(format!("{opening}{}", &template.snippet(lang)[1..]))
        });
        tags.iter().copied().map(item).chain(modes).collect()
    }

    fn end_tags(&self, word: Span) -> Option<(Span, Vec<CompletionItem>)> {
        let open = self.element_around(word.start as usize - 2)?;
        let closing = if self.document.text()[word.end as usize..].starts_with('>') { "" } else { ">" };
        let item = CompletionItem::word(CompletionKind::Element, open.tag_name(), msg!("结束标签", "The end tag"));
        Some((word, vec![item.writing(format!("{}{closing}", open.tag_name()))]))
    }

    fn in_comment(&self, comment: Leaf, offset: usize) -> Option<(Span, Vec<CompletionItem>)> {
        let before = &self.document.text()[comment.content(self.document).start as usize..offset];
        before.trim_start().strip_prefix("studio:")?.trim_start().strip_prefix("allow ")?;
        let typed = before.rsplit([' ', ',']).next()?;
        let rules = crate::Rule::all().map(|rule| CompletionItem::word(CompletionKind::Value, rule.name, rule.about()));
        Some((Span::of(typed, self.document.text()), rules.collect()))
    }

    fn in_text(&self, element: Element<'a>, word: Span, offset: usize) -> Option<(Span, Vec<CompletionItem>)> {
        if let Some(found) = SiteKind::of(element.tag(), None).and_then(|kind| self.after_at(element, kind, offset)) {
            return Some(found);
        }
        match element.tag() {
            Tag::Sql => self.in_query(element, offset),
            Tag::Route => {
                let name = self.document.slice(element.content()).trim_ascii();
                let span = Some(Span::of(name, self.document.text()))
                    .filter(|span| span.touches(offset) && !name.contains('<'));
                Some((span.unwrap_or(word), self.declarations(element, Symbol::Mode)))
            }
            Tag::Prompt if self.speaks_of_tools(element) && !word.is_empty() => {
                Some((word, self.declarations(element, Symbol::Api)))
            }
            _ => None,
        }
    }

    fn in_query(&self, sql: Element<'a>, offset: usize) -> Option<(Span, Vec<CompletionItem>)> {
        let (text, written) = (sql.text(), self.document.text());
        // The spaces that were just typed at the end are no part of the query's text.
        let typed_end = written[..offset].trim_ascii_end().len();
        let (query, at) = match text.read_offset(offset) {
            Some(at) => (text.as_str().to_owned(), at),
            None => {
                let at = text.read_offset(typed_end)?;
                (format!("{}{}", text.as_str().get(..at)?, &written[typed_end..offset]), at + offset - typed_end)
            }
        };
        let (span, found) = mode_sql::suggest(&query, at, self.settings.dialect, &self.settings.schema)?;
        let item = |found: mode_sql::Suggestion<'_>| {
            let (table, count) = (&found.table.name, found.table.columns.len());
            let item = match found.column {
                Some(column) => CompletionItem::word(CompletionKind::Column, &column.name, Msg::verbatim(table)),
                None => CompletionItem::word(CompletionKind::Table, table, msg!("{count} 列", "{count} columns")),
            };
            item.writing(literal(&found.text))
        };
        let span = if span.is_empty() { Span::empty(offset) } else { text.written(span) };
        Some((span, found.into_iter().map(item).collect()))
    }

    fn in_value(
        &self,
        element: Element<'a>,
        attribute: Attribute<'a>,
        offset: usize,
    ) -> Option<(Span, Vec<CompletionItem>)> {
        if let Some(kind) = SiteKind::of(element.tag(), Some(attribute.kind())) {
            return self.after_at(element, kind, offset);
        }
        let words = |words: &[&str]| {
            words.iter().map(|word| CompletionItem::word(CompletionKind::Value, word, Msg::default())).collect()
        };
        let mut span = attribute.value_span();
        let items = match schema::attribute_spec(element.tag(), attribute.kind())?.value {
            Value::Boolean => words(&["true", "false"]),
            Value::Keyword(offered, _) => words(offered),
            Value::Column => words(
                &self.columns(self.target(element, Attr::SqlRef)?)?.iter().map(String::as_str).collect::<Vec<_>>(),
            ),
            Value::Reference(Symbol::Param) => {
                let text = self.document.text();
                let entry =
                    attribute.raw().split(',').find(|entry| Span::of(entry, text).touches(offset))?.trim_ascii();
                span = Some(Span::of(entry, text)).filter(|span| span.touches(offset)).unwrap_or(Span::empty(offset));
                let mut items = self.declarations(element, Symbol::Param);
                items.retain(|item| {
                    item.label == entry || !split_list(attribute.raw()).any(|listed| listed == item.label)
                });
                items
            }
            Value::Reference(symbol) => self.declarations(element, symbol),
            Value::Text if attribute.kind() == Attr::Default => {
                let options = mode_syntax::ParamCheck(element).options().into_iter();
                options
                    .map(|option| CompletionItem::word(CompletionKind::Value, &option.key, Msg::verbatim(option.label)))
                    .collect()
            }
            Value::Text | Value::Integer | Value::Decimal(_) => return None,
        };
        Some((span, items))
    }

    fn declarations(&self, from: Element<'a>, symbol: Symbol) -> Vec<CompletionItem> {
        let named = self.reachable(from, symbol).into_iter().filter(|&found| found != from && !found.name().is_empty());
        let item = |found: Element<'_>| {
            let description = found.value(Attr::Description).or(found.value(Attr::Des)).map(String::from);
            let detail = description.or_else(|| target_of(Api(found))).unwrap_or_default();
            CompletionItem::word(CompletionKind::Reference, &found.name(), Msg::verbatim(detail))
        };
        named.map(item).collect()
    }

    /// The placeholders that are replaced in this kind of text, if the cursor follows an `@`.
    fn after_at(&self, element: Element<'a>, kind: SiteKind, offset: usize) -> Option<(Span, Vec<CompletionItem>)> {
        let text = self.document.text();
        let start =
            offset - text[..offset].bytes().rev().take_while(|&byte| is_word_byte(byte) || byte == b'.').count();
        text[..start]
            .strip_suffix('@')
            .filter(|before| !kind.is_prose() || !before.ends_with(|last: char| last.is_ascii_alphanumeric()))?;
        let only_ewa = kind == SiteKind::Prompt && !self.profile.has(Difference::PromptPlaceholders);
        let works = |builtin: &&Builtin| match **builtin {
            Builtin::FullText => kind == SiteKind::Test,
            Builtin::Text if self.profile.has(Difference::Builtins) => false,
            builtin => !only_ewa || builtin.group() != BuiltinGroup::Chat,
        };
        let mut names: Vec<(String, Msg)> = Vec::new();
        if !only_ewa {
            let checks = self.reachable(element, Symbol::Param).into_iter();
            names.extend(
                checks.map(|check| (check.name().into(), Msg::verbatim(check.value(Attr::Des).unwrap_or_default()))),
            );
            names.extend(
                self.settings.parameters.iter().map(|name| (name.clone(), msg!("请求参数", "A request parameter"))),
            );
            for other in self.scope_of(element).into_iter().flat_map(Element::descendants) {
                self.each_use_in(other, |found| {
                    if found.builtin.is_none()
                        && !found.span().touches(offset)
                        && !found.looks_built_in()
                        && !found.is_accidental()
                    {
                        names.push((found.exact.into(), msg!("本模式的其他地方用到", "Used elsewhere in this mode")));
                    }
                });
            }
        }
        names.extend(
            Builtin::ALL
                .iter()
                .filter(works)
                .map(|&builtin| (builtin.name().into(), say(schema::builtin_doc(builtin)))),
        );
        let mut seen = FxHashSet::default();
        names.retain(|(name, _)| !name.is_empty() && seen.insert(name.clone()));
        let items =
            names.into_iter().map(|(name, detail)| CompletionItem::word(CompletionKind::Placeholder, &name, detail));
        Some((Span::new(start, offset + leading_word(&text[offset..]).len()), items.collect()))
    }
}

fn is_in_value(text: &str, attribute: Attribute<'_>, offset: usize) -> bool {
    let value = attribute.value_span();
    value.touches(offset) && text[..value.start as usize].ends_with(['"', '\''])
}

fn attributes(element: Element<'_>, word: Span) -> Vec<CompletionItem> {
    let has_value = element.document().text()[word.end as usize..].starts_with('=');
    let is_absent = |attr| element.attribute(attr).is_none_or(|written| written.name_span() == word);
    let is_free = |spec: &&AttributeSpec| is_absent(spec.attr) && synonym_of(spec.attr).is_none_or(is_absent);
    let item = |spec: &AttributeSpec| {
        let name = spec.attr.name();
        let item = CompletionItem::word(CompletionKind::Attribute, name, say(spec.doc));
        let has_choices = !matches!(spec.value, Value::Text | Value::Integer | Value::Decimal(_));
        match has_value {
            true => item,
            false => CompletionItem { reopen: has_choices, ..item.writing(format!("{name}=\"${{1}}\"${{0}}")) },
        }
    };
    schema::attributes_of(element.tag()).filter(is_free).map(item).collect()
}

/// An element needs only one of the two.
fn synonym_of(attr: Attr) -> Option<Attr> {
    match attr {
        Attr::Api => Some(Attr::Tool),
        Attr::Tool => Some(Attr::Api),
        Attr::ApisCheck => Some(Attr::ToolsCheck),
        Attr::ToolsCheck => Some(Attr::ApisCheck),
        _ => None,
    }
}

fn cdata() -> CompletionItem {
    let detail = msg!("其中的 < 和 & 不需要转义", "Text in which < and & need no escaping");
    CompletionItem::word(CompletionKind::Element, "CDATA", detail).writing("![CDATA[${0}]]>".into())
}
