//! What jsoup 1.17.2 knows about a tag from its name alone.

use mode_syntax::{Msg, msg};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const BLOCK: &str = "address applet article aside audio blockquote body canvas caption center col colgroup dd del \
    details dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr \
    html ins li link listing main marquee math menu meta nav noframes noscript ol p plaintext pre script section style \
    svg table tbody td template tfoot th thead title tr ul video";
const INLINE: &str = "a abbr acronym area b base basefont bdi bdo bgsound big br button cite code command data \
    datalist device dfn em embed font i iframe img input kbd keygen label legend map mark menuitem meter nobr object \
    optgroup option output param progress q rb rp rt rtc ruby s samp select small source span strike strong sub summary \
    sup textarea time track tt u var wbr";
const VOID: &str =
    "area base basefont bgsound br col command embed frame hr image img input keygen link meta param source track wbr";
const FORMATTING: &str = "a b big code em font i nobr s small strike strong tt u";
const OPTIONAL_END: &str =
    "body caption colgroup dd dt head html li optgroup option p rp rt tbody td tfoot th thead tr";
const NEEDS_PLACE: &str = "body caption col colgroup frame frameset head html tbody td tfoot th thead tr";
/// Tags that a model uses for layout, meaning what HTML means by them.
const LAYOUT: &str = "a b blockquote br code del details div em h1 h2 h3 h4 h5 h6 hr i img li ol p pre s small span \
    strong sub sup table tbody td tfoot th thead tr u ul";

fn among(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// How the text after a start tag is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Content {
    #[default]
    Markup,
    /// Text with entities, up to the end tag.
    Escapable,
    Raw,
    /// Raw, and left out of `text()`.
    Code,
    /// Raw, to the end of the reply.
    Rest,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    /// In lower case.
    pub text: Box<str>,
    pub block: bool,
    pub inline: bool,
    pub void: bool,
    /// Reopened by the parser after a parent closes round it.
    pub formatting: bool,
    pub optional_end: bool,
    pub layout: bool,
    pub keeps_space: bool,
    pub content: Content,
}

static HTML: LazyLock<FxHashMap<&str, Name>> = LazyLock::new(|| {
    let names = [BLOCK, INLINE, VOID, "noembed xmp"].into_iter().flat_map(|list| list.split(' '));
    names.map(|name| (name, Name::from_lists(name))).collect()
});

impl Name {
    pub fn new(name: &str) -> Self {
        HTML.get(name).cloned().unwrap_or_else(|| Self { text: name.into(), ..Self::default() })
    }

    fn from_lists(name: &str) -> Self {
        let content = match name {
            "title" | "textarea" => Content::Escapable,
            "iframe" | "noembed" | "noframes" | "xmp" => Content::Raw,
            "script" | "style" => Content::Code,
            "plaintext" => Content::Rest,
            _ => Content::Markup,
        };
        Self {
            text: name.into(),
            block: among(BLOCK, name),
            inline: among(INLINE, name),
            void: among(VOID, name),
            formatting: among(FORMATTING, name),
            optional_end: among(OPTIONAL_END, name),
            layout: among(LAYOUT, name),
            keeps_space: matches!(name, "pre" | "plaintext" | "title" | "textarea"),
            content,
        }
    }

    pub fn is_html(&self) -> bool {
        self.block || self.inline || self.void || self.content != Content::Markup
    }
}

/// Why a name makes a poor output tag: `select(name).text()` will not be what the model wrote in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpecialTag {
    /// Never has content, as `<source>` and `<link>`.
    Void,
    /// Tags inside it are text, as in `<title>`.
    RawText,
    /// Its content is not text at all: `<script>` and `<style>`.
    Code,
    /// Dropped outside its own place in a page, as `<td>` and `<body>`.
    Dropped,
    /// Moves or drops the tags inside it: `<table>` and `<select>`.
    Rearranges,
}

/// How HTML treats this name, in any letter case, if that changes what is extracted.
pub fn special_tag(name: &str) -> Option<SpecialTag> {
    let name = Name::new(&name.to_ascii_lowercase());
    match name.content {
        Content::Code => Some(SpecialTag::Code),
        Content::Escapable | Content::Raw | Content::Rest => Some(SpecialTag::RawText),
        Content::Markup if among(NEEDS_PLACE, &name.text) => Some(SpecialTag::Dropped),
        Content::Markup if name.void => Some(SpecialTag::Void),
        Content::Markup => matches!(&*name.text, "table" | "select").then_some(SpecialTag::Rearranges),
    }
}

/// Whether HTML has an element of this name, in any letter case.
pub fn is_html_tag(name: &str) -> bool {
    Name::new(&name.to_ascii_lowercase()).is_html()
}

impl SpecialTag {
    pub fn explain(self, name: &str) -> Msg {
        match self {
            Self::Void => msg!(
                "<{name}> 在 HTML 里是空元素，jsoup 从中取不到任何文字；请换一个标签名",
                "HTML's <{name}> never has content, so jsoup reads no text from it; choose another name"
            ),
            Self::RawText => msg!(
                "<{name}> 在 HTML 里只含纯文本，jsoup 不解析其中的标签，也不合并空白；请换一个标签名",
                "HTML's <{name}> holds plain text, so jsoup sees no tags in it and keeps its white space; choose another name"
            ),
            Self::Code => msg!(
                "<{name}> 在 HTML 里是代码，jsoup 的 text() 返回空；请换一个标签名",
                "HTML's <{name}> holds code, so jsoup's text() is empty; choose another name"
            ),
            Self::Dropped => msg!(
                "<{name}> 在 HTML 里有固定的位置，出现在别处时 jsoup 会丢弃它；请换一个标签名",
                "HTML's <{name}> has a fixed place, and jsoup drops it anywhere else; choose another name"
            ),
            Self::Rearranges => msg!(
                "<{name}> 在 HTML 里只能含特定的子元素，jsoup 会移走或丢弃其他标签；请换一个标签名",
                "HTML's <{name}> allows only its own children, so jsoup moves or drops other tags; choose another name"
            ),
        }
    }
}
