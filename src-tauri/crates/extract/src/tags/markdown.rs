//! A reply as HTML for the chat: its Markdown rendered, its output tags set off, and nothing of its own ever live.

use super::names::Content;
use super::pairing::{Pair, pair};
use super::tokens::{Kind, Token, Tokens};
use html_escape::{encode_double_quoted_attribute, encode_text};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, html};
use std::ops::Range;

/// A non-character, put round the index of a piece of our own HTML while Markdown is parsed.
const MARK: char = '\u{FDD0}';
const MAX_NESTING: usize = 16;
const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH);

/// Every element and attribute of the result is made here. HTML that the model wrote is shown as text.
///
/// An output tag becomes `<section class="tag" data-tag="day">` if it spans lines, and else a `<span>` of that kind.
pub fn reply_html(reply: &str) -> String {
    let reply = &reply.replace(MARK, "\u{FFFD}");
    let tokens = Tokens::read(reply);
    let pairs = pair(&tokens);
    let code = code_ranges(reply);
    let mut page = Page::default();
    let mut at = 0;
    for (index, token) in tokens.list.iter().enumerate() {
        let span = token.span.range();
        let in_code =
            code.get(code.partition_point(|code| code.end <= span.start)).is_some_and(|code| code.start <= span.start);
        let ends_a_tag = page.open.last().is_some_and(|&(end, _)| end == index);
        let is_tag = matches!(token.kind, Kind::Start | Kind::SelfClosing | Kind::End);
        if !ends_a_tag && (!is_tag || in_code || !is_shown(&tokens, token)) {
            continue;
        }
        page.markdown.push_str(&reply[at..span.start]);
        at = span.end;
        let name = tokens.name(token);
        if &*name.text == "br" {
            page.inline("<br>".into());
        } else if token.kind == Kind::Start && !name.void && page.open.len() < MAX_NESTING {
            let end = match pairs[index] {
                Pair::With(end) | Pair::EndedBy(end) => end as usize,
                Pair::Alone => tokens.list.len(),
            };
            let content = &reply[at..tokens.list.get(end).map_or(reply.len(), |end| end.span.start as usize)];
            let starts_line = page.markdown.trim_end_matches(' ').ends_with('\n') || page.markdown.trim().is_empty();
            let holds_tags = content.starts_with('<') && starts_line && page.open.iter().all(|&(_, block)| block);
            page.start(&name.text, end, content.contains('\n') || holds_tags);
        }
        page.end_all(index);
    }
    // While a reply streams, half a tag is held back rather than shown and taken away again.
    let half_tag = tokens.unfinished.filter(|span| !reply[span.range()].contains([' ', '\n']));
    let rest = &reply[at..half_tag.map_or(reply.len(), |span| span.start as usize)];
    page.markdown.push_str(rest.strip_suffix("</").or(rest.strip_suffix('<')).unwrap_or(rest));
    page.end_all(tokens.list.len());
    page.flush();
    page.html
}

/// Tags that mean to be HTML stay text.
fn is_shown(tokens: &Tokens, token: &Token) -> bool {
    let name = tokens.name(token);
    let plain =
        token.attributes.is_empty() && !name.layout && matches!(name.content, Content::Markup | Content::Escapable);
    !name.is_html() && !name.text.contains([':', '@']) || plain || &*name.text == "br"
}

/// Fenced and inline code, in which tags are shown as they are.
fn code_ranges(reply: &str) -> Vec<Range<usize>> {
    let without_tags = reply.replace('<', "(");
    let is_code =
        |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
    Parser::new(&without_tags).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect()
}

#[derive(Default)]
struct Page {
    html: String,
    /// Not yet rendered.
    markdown: String,
    inlines: Vec<String>,
    /// The token that ends each open tag, and whether it is a block.
    open: Vec<(usize, bool)>,
}

impl Page {
    fn start(&mut self, name: &str, end: usize, block: bool) {
        let attributes = format!("class=\"tag\" data-tag=\"{}\"", encode_double_quoted_attribute(name));
        if block {
            self.flush();
            self.html.push_str(&format!("<section {attributes}>"));
        } else {
            self.inline(format!("<span {attributes}>"));
        }
        self.open.push((end, block));
    }

    fn end_all(&mut self, token: usize) {
        while let Some((_, block)) = self.open.pop_if(|(end, _)| *end <= token) {
            if block {
                self.flush();
                self.html.push_str("</section>");
            } else {
                self.inline("</span>".into());
            }
        }
    }

    fn inline(&mut self, html: String) {
        self.markdown.push_str(&format!("{MARK}{}{MARK}", self.inlines.len()));
        self.inlines.push(html);
    }

    fn flush(&mut self) {
        let markdown = ease_emphasis(&dedent(&std::mem::take(&mut self.markdown)));
        let mut in_safe_link = Vec::new();
        let events = Parser::new_ext(&markdown, OPTIONS).filter_map(|event| match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Some(self.text(&text, "", "")),
            Event::Code(text) => Some(self.text(&text, "<code>", "</code>")),
            Event::SoftBreak => Some(Event::HardBreak),
            Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
            // The language would become a class, of the model's choosing.
            Event::Start(Tag::CodeBlock(_)) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
            // An image is never fetched: it is a link like any other.
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let safe = ["http://", "https://", "mailto:"].iter().any(|scheme| dest_url.starts_with(scheme));
                in_safe_link.push(safe);
                safe.then(|| {
                    Event::InlineHtml(format!("<a href=\"{}\">", encode_double_quoted_attribute(&dest_url)).into())
                })
            }
            Event::End(TagEnd::Link | TagEnd::Image) => in_safe_link.pop()?.then(|| Event::InlineHtml("</a>".into())),
            other => Some(other),
        });
        let mut rendered = String::new();
        html::push_html(&mut rendered, events);
        self.html.push_str(&rendered);
    }

    fn text(&self, text: &str, before: &str, after: &str) -> Event<'static> {
        let mut html = before.to_owned();
        for (index, part) in text.split(MARK).enumerate() {
            match part.parse().ok().and_then(|number: usize| self.inlines.get(number)).filter(|_| index % 2 == 1) {
                Some(inline) => html.push_str(inline),
                None => html.push_str(&encode_text(part)),
            }
        }
        Event::InlineHtml((html + after).into())
    }
}

/// Text indented under its tag is not a code block.
fn dedent(markdown: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = markdown.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    markdown.split_inclusive('\n').map(|line| &line[common.min(indent(line))..]).collect()
}

/// CommonMark sees no emphasis in `**注意：**请`, for want of a space. An empty mark beside the punctuation helps it.
fn ease_emphasis(markdown: &str) -> String {
    let is_wide_punctuation = |c: char| !c.is_ascii() && !c.is_alphanumeric() && !c.is_whitespace() && c != MARK;
    let pad = |needed: bool| if needed { format!("{MARK}{MARK}") } else { String::new() };
    let parts = markdown
        .split("**")
        .map(|part| pad(part.starts_with(is_wide_punctuation)) + part + &pad(part.ends_with(is_wide_punctuation)));
    parts.collect::<Vec<_>>().join("**")
}
