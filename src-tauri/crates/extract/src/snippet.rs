//! An author's `welcome` or `complete` HTML, read as a browser reads it and made ready for a frame with no network.

use crate::TagTree;
use html5ever::{QualName, ns};
use mode_syntax::Span;
use regex::{Captures, Regex};
use scraper::node::{Element, Text};
use scraper::{ElementRef, Html, Node};
use serde::Serialize;
use std::sync::LazyLock;
use ts_rs::TS;

const MAX_IMPORT_DEPTH: usize = 3;

static CSS_REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let url = r#"url\(\s*(?:"[^"]*"|'[^']*'|[^)]*)\s*\)"#;
    Regex::new(&format!(r#"(?is)/\*.*?\*/|@import\s*({url}|"[^"]*"|'[^']*')[^;]*;|({url})"#)).expect("a valid pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AssetKind {
    /// An image or a font, given as a `data:` URL.
    Image,
    /// Given as text.
    Stylesheet,
}

/// Finds what a reference names, or notes that it is blocked.
pub type Loader<'a> = &'a mut dyn FnMut(AssetKind, &str) -> Option<String>;

#[derive(Clone, Debug, Default)]
pub struct Snippet {
    /// Each element with a handler has `data-studio-handler`, an index into `handlers`.
    pub html: String,
    /// Start tags, in the text as written.
    pub handlers: Vec<Span>,
    /// The message that each example card sends.
    pub cards: Vec<String>,
}

impl Snippet {
    /// `filled` is `written` with its placeholders replaced. A value may be the model's, so whatever it has added in
    /// the way of attributes or script addresses is taken out again.
    pub fn prepare(written: &str, filled: &str, load: Loader) -> Self {
        let (original, mut page) = (Html::parse_fragment(written), Html::parse_fragment(filled));
        let mut originals = original.root_element().descendent_elements();
        let elements: Vec<_> = page.root_element().descendent_elements().map(|element| element.id()).collect();
        let (mut cards, mut handlers) = (Vec::new(), 0);
        for id in elements {
            let Some(found) = page.tree.get(id).and_then(ElementRef::wrap) else { continue };
            let text = found.attr("onclick").filter(|code| code.contains("sendExample(this)")).map(|_| found.text());
            cards.extend(text.map(|text| text.collect::<String>().trim().to_owned()));
            let css = stylesheet_of(found, load);
            let (name, mut attributes) = (found.value().name(), authored(found, originals.next()));
            inline_images(name, &mut attributes, load);
            if attributes.iter().any(|(name, _)| name.starts_with("on")) {
                attributes.push(("data-studio-handler".into(), handlers.to_string()));
                handlers += 1;
            }
            let fetches = matches!(name, "link" | "meta" | "base");
            let name =
                if fetches { QualName::new(None, ns!(html), "style".into()) } else { found.value().name.clone() };
            let attributes = attributes.into_iter().filter(|_| !fetches).map(|(name, value)| html5ever::Attribute {
                name: QualName::new(None, ns!(), name.into()),
                value: value.into(),
            });
            let Some(mut node) = page.tree.get_mut(id) else { continue };
            *node.value() = Node::Element(Element::new(name, attributes.collect()));
            if let Some(css) = css {
                while let Some(mut child) = node.first_child() {
                    child.detach();
                }
                node.append(Node::Text(Text { text: css.into() }));
            }
        }
        Self { html: page.root_element().inner_html(), handlers: handler_tags(written), cards }
    }
}

fn authored(element: ElementRef, original: Option<ElementRef>) -> Vec<(String, String)> {
    let is_script = |value: &str| {
        let scheme = value.chars().filter(|&c| c > ' ').take("javascript:".len());
        scheme.collect::<String>().eq_ignore_ascii_case("javascript:")
    };
    let kept = element.value().attrs().filter(|&(name, value)| {
        let written = original.and_then(|original| original.value().attrs().find(|(other, _)| *other == name));
        written.is_some_and(|(_, written)| written == value || !(is_script(value) || name == "srcdoc"))
    });
    kept.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn stylesheet_of(element: ElementRef, load: Loader) -> Option<String> {
    match element.value().name() {
        "style" => Some(inline_css(&element.text().collect::<String>(), "", load)),
        "link" if element.attr("rel")?.to_ascii_lowercase().contains("stylesheet") => {
            let address = element.attr("href")?;
            Some(inline_css(&load(AssetKind::Stylesheet, address)?, address, load))
        }
        _ => None,
    }
}

fn inline_images(element: &str, attributes: &mut Vec<(String, String)>, load: Loader) {
    attributes.retain(|(name, _)| name != "srcset");
    for (name, value) in attributes {
        match (element, name.as_str()) {
            (_, "style") => *value = inline_css(value, "", load),
            ("img" | "input", "src") | ("image", "href") | (_, "poster" | "background") if is_fetched(value) => {
                *value = load(AssetKind::Image, value).unwrap_or_else(|| "data:,".into());
            }
            _ => {}
        }
    }
}

fn is_fetched(reference: &str) -> bool {
    !(reference.is_empty() || reference.starts_with('#') || reference.starts_with("data:"))
}

/// Puts in what a stylesheet imports and shows. `address` is its own, which its references are relative to.
pub fn inline_css(css: &str, address: &str, load: Loader) -> String {
    // The text goes into a `<style>`, which it must not end.
    inline_at_depth(css, address, load, 0).replace("</", "<\\/")
}

fn inline_at_depth(css: &str, address: &str, load: Loader, depth: usize) -> String {
    let folder = &address[..address.rfind('/').map_or(0, |at| at + 1)];
    let replace = |found: &Captures| {
        let Some(written) = found.get(1).or(found.get(2)) else { return String::new() };
        let written = written.as_str();
        let inside = if written.ends_with(')') { &written[4..written.len() - 1] } else { written };
        let reference = inside.trim().trim_matches(['"', '\'']);
        if !is_fetched(reference) {
            return found[0].to_owned();
        }
        let is_relative = !reference.starts_with('/') && !reference.contains("://");
        let reference = format!("{}{reference}", if is_relative { folder } else { "" });
        if found.get(1).is_none() {
            return load(AssetKind::Image, &reference).map_or("none".into(), |data| format!("url({data})"));
        }
        let imported = if depth < MAX_IMPORT_DEPTH { load(AssetKind::Stylesheet, &reference) } else { None };
        imported.map(|css| inline_at_depth(&css, &reference, load, depth + 1)).unwrap_or_default()
    };
    CSS_REFERENCE.replace_all(css, replace).into_owned()
}

/// A browser's parser keeps no places, so these come from ours.
fn handler_tags(written: &str) -> Vec<Span> {
    let Ok(tree) = TagTree::parse(written) else { return Vec::new() };
    let is_handler = |name: &str| name.to_ascii_lowercase().starts_with("on");
    let elements = tree.written().filter(|element| element.attributes().any(|(name, _)| is_handler(name)));
    elements.filter_map(|element| element.start_tag()).collect()
}
