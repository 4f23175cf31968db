//! The places in a mode file where a credential is spelt out, or where a placeholder supplies one.

use super::{Credential, credentials_in, is_credential, is_secret_name, looks_generated, without_scheme};
use crate::{Attr, Document, Element, LeafKind, Names, Span, Tag, Text, placeholders};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenCredential {
    /// The `<api>` or `<tool>`.
    pub owner: String,
    /// The header, field or flag.
    pub name: String,
    /// With its entities read.
    pub value: String,
    pub span: Span,
}

/// The header that the `key` attribute stands for.
const KEY_HEADER: &str = "X-Api-Key";

impl WrittenCredential {
    /// The placeholder that is its whole value, if it spells out nothing itself.
    pub fn placeholder(&self) -> Option<&str> {
        let first = placeholders(&self.value, Names::RunOn).next()?;
        (first.span.len() == self.value.len()).then_some(first.name)
    }
}

/// All of a file's, in no order.
pub fn written_credentials(document: &Document) -> Vec<WrittenCredential> {
    let mut found: Vec<_> = document.elements().flat_map(credentials_of).collect();
    found.extend(credentials_of_comments(document));
    found
}

/// Those in the attributes of an `<api>`, `<tool>`, `<header>` or `<field>`, or in the text of a `<body>`.
pub fn credentials_of(element: Element<'_>) -> Vec<WrittenCredential> {
    let mut finder = Finder { element, found: Vec::new() };
    let attribute = |kind| element.given(kind).map(|attribute| attribute.text());
    match element.tag() {
        Tag::Api | Tag::Tool => {
            for text in [Attr::Url, Attr::Parameters, Attr::Command].into_iter().filter_map(attribute) {
                finder.add_named_in(&text);
            }
            if let Some(key) = attribute(Attr::Key) {
                finder.add_whole(KEY_HEADER, &key);
            }
        }
        Tag::Header | Tag::Field => match attribute(Attr::Value) {
            Some(value) if is_secret_name(&element.name()) => finder.add_whole(&element.name(), &value),
            Some(value) => finder.add_named_in(&value),
            None => {}
        },
        Tag::Body => {
            finder.add_named_in(&element.text());
            finder.add_child_elements();
        }
        _ => {}
    }
    finder.found
}

/// Those of elements that are commented out, and keys that a comment notes down.
pub fn credentials_of_comments(document: &Document) -> Vec<WrittenCredential> {
    let mut found = Vec::new();
    for comment in document.leaves().iter().filter(|leaf| leaf.kind == LeafKind::Comment) {
        let content = comment.content(document);
        let text = document.slice(content);
        let mut within: Vec<WrittenCredential> = Vec::new();
        if text.contains('<') {
            let markup = Document::parse(text);
            within.extend(markup.elements().flat_map(credentials_of));
        }
        // In prose, "password: required" gives nothing away.
        for noted in credentials_in(text).into_iter().filter(|noted| looks_generated(noted.value)) {
            let span = Span::of(noted.value, text);
            if !within.iter().any(|known| known.span.touches(span.start as usize)) {
                let (name, value) = (noted.name.to_owned(), noted.value.to_owned());
                within.push(WrittenCredential { owner: String::new(), name, value, span });
            }
        }
        // A placeholder in a comment supplies nothing.
        within.retain(|credential| credential.placeholder().is_none());
        for credential in within {
            found.push(WrittenCredential { span: content.slice(credential.span), ..credential });
        }
    }
    found
}

struct Finder<'d> {
    element: Element<'d>,
    found: Vec<WrittenCredential>,
}

impl Finder<'_> {
    fn add_whole(&mut self, name: &str, text: &Text<'_>) {
        let value = without_scheme(text.as_str());
        self.add(name, value, text.written(Span::of(value, text.as_str())));
        if name.to_ascii_lowercase().ends_with("cookie") {
            self.add_cookie_placeholders(text);
        }
    }

    /// In `user=@user_id; SID=@sid`, only the second is a credential, and the value will tell.
    fn add_cookie_placeholders(&mut self, text: &Text<'_>) {
        for (_, value) in text.as_str().split(';').filter_map(|cookie| cookie.split_once('=')) {
            let value = value.trim();
            if value.starts_with('@') {
                self.add("session", value, text.written(Span::of(value, text.as_str())));
            }
        }
    }

    fn add_named_in(&mut self, text: &Text<'_>) {
        for Credential { name, value, .. } in credentials_in(text.as_str()) {
            self.add(name, value, text.written(Span::of(value, text.as_str())));
        }
    }

    /// An XML body that lacks its CDATA is not sent, but the file still spells it out.
    fn add_child_elements(&mut self) {
        for child in self.element.descendants().filter(|child| is_secret_name(child.tag_name())) {
            self.add_whole(child.tag_name(), &child.text());
        }
    }

    fn add(&mut self, name: &str, value: &str, span: Span) {
        let owner = self.element.ancestors().find(|outer| matches!(outer.tag(), Tag::Api | Tag::Tool));
        let owner = owner.map(|owner| owner.name().into_owned()).unwrap_or_default();
        let credential = WrittenCredential { owner, name: name.into(), value: value.into(), span };
        if credential.placeholder().is_some() || is_credential(name, value) {
            self.found.push(credential);
        }
    }
}
