//! The ways in which a file can fail to be well-formed XML.

use super::{Document, MAX_DEPTH, MAX_ERRORS};
use crate::{Msg, Span, msg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: ErrorKind,
    pub span: Span,
}

/// Each variant says what its span covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The `&`.
    BareAmpersand,
    /// The `<`, in text or in an attribute.
    BareLessThan,
    /// From `<![CDATA[` to `]]>`, or to the value's end.
    CDataInAttribute,
    /// The `]]>`.
    CDataEndInText,
    /// The whole reference, such as `&nbsp;`.
    UnknownEntity,
    /// The character, or the numeric reference to it.
    ForbiddenCharacter,
    /// What stands before the declaration.
    BeforeDeclaration,
    /// The declaration.
    BadDeclaration,
    /// The `<!` or `<?` construct.
    BadMarkup,
    /// The `--`.
    DoubleHyphenInComment,
    /// The opening delimiter of a comment, CDATA section or instruction.
    UnclosedSection,
    /// The tag, as far as it goes.
    UnclosedTag,
    /// From the opening quote to where the value seems to end.
    UnclosedQuote,
    /// The value.
    UnquotedValue,
    /// The attribute's name.
    MissingValue,
    /// The second attribute's name.
    MissingSpace,
    /// The second attribute's name.
    DuplicateAttribute,
    /// The characters that do not belong in a tag.
    JunkInTag,
    /// The name in the start tag.
    UnclosedElement,
    /// The name in the end tag; `element` is the index of the element that it was taken to close.
    MisspeltEndTag { element: u32 },
    /// The end tag.
    StrayEndTag,
    /// What was taken for an end tag.
    MissingSlash,
    /// The text, or the name of a second root element.
    OutsideRoot,
    /// Empty, at the end.
    NoRoot,
    /// The start tag at which reading stopped.
    TooDeep,
    /// Empty, where reading stopped.
    TooManyErrors,
}

impl SyntaxError {
    pub fn message(self, document: &Document) -> Msg {
        let text: String = document.slice(self.span).chars().take(40).collect();
        match self.kind {
            ErrorKind::BareAmpersand => msg!("单独的 & 必须写成 &amp;", "A bare & must be written &amp;"),
            ErrorKind::BareLessThan => {
                msg!(
                    "单独的 < 必须写成 &lt;，正文也可以放进 CDATA",
                    "A bare < must be written &lt;, or in text go inside CDATA"
                )
            }
            ErrorKind::CDataInAttribute => {
                msg!("属性里不能使用 CDATA，请改用 &lt; 和 &amp;", "An attribute cannot hold CDATA; use &lt; and &amp;")
            }
            ErrorKind::CDataEndInText => msg!("这个 ]]> 没有对应的 <![CDATA[", "This ]]> ends no CDATA section"),
            ErrorKind::UnknownEntity => msg!(
                "不认识实体 {text}：只有 &amp; &lt; &gt; &quot; &apos; 和数字引用可用",
                "{text} is not known: only &amp; &lt; &gt; &quot; &apos; and numeric references are read"
            ),
            ErrorKind::ForbiddenCharacter => {
                msg!("XML 不允许字符 {text:?}", "XML does not allow the character {text:?}")
            }
            ErrorKind::BeforeDeclaration => {
                msg!(
                    "XML 声明之前不能有任何内容，空白也不行",
                    "Nothing may come before the XML declaration, not even white space"
                )
            }
            ErrorKind::BadDeclaration => msg!(
                "XML 声明应写成 <?xml version=\"1.0\" encoding=\"UTF-8\"?>",
                "The declaration should read <?xml version=\"1.0\" encoding=\"UTF-8\"?>"
            ),
            ErrorKind::BadMarkup => msg!("这里不能写 {text}", "{text} is not valid markup here"),
            ErrorKind::DoubleHyphenInComment => msg!("注释里不能出现 --", "A comment cannot hold --"),
            ErrorKind::UnclosedSection => msg!("{text} 没有结束", "{text} is never closed"),
            ErrorKind::UnclosedTag => msg!("标签缺少结尾的 >", "The tag lacks its closing >"),
            ErrorKind::UnclosedQuote => msg!("属性值缺少结尾的引号", "The value lacks its closing quote"),
            ErrorKind::UnquotedValue => {
                msg!("属性值 {text} 必须放在英文引号里", "The value {text} must be in straight quotes")
            }
            ErrorKind::MissingValue => msg!("属性 {text} 缺少 =\"值\"", "The attribute {text} lacks =\"value\""),
            ErrorKind::MissingSpace => msg!(
                "{text} 前面缺少空格；属性值里的引号要写成 &quot;",
                "A space is missing before {text}; a quote inside a value is written &quot;"
            ),
            ErrorKind::DuplicateAttribute => msg!("属性 {text} 写了两次", "The attribute {text} is given twice"),
            ErrorKind::JunkInTag => msg!("标签里不能出现 {text:?}", "{text:?} does not belong in a tag"),
            ErrorKind::UnclosedElement => {
                msg!("<{text}> 缺少结束标签 </{text}>", "<{text}> lacks its end tag </{text}>")
            }
            ErrorKind::MisspeltEndTag { element } => {
                let name = document.element(element as usize).tag_name();
                msg!("</{text}> 与 <{name}> 不匹配", "</{text}> does not match <{name}>")
            }
            ErrorKind::StrayEndTag => msg!("{text} 没有对应的开始标签", "{text} has no start tag"),
            ErrorKind::MissingSlash => {
                msg!("{text} 像是结束标签，但缺少 /", "{text} seems to be an end tag, but lacks its /")
            }
            ErrorKind::OutsideRoot => {
                msg!("所有内容都必须在同一个根元素里", "Everything must be inside one root element")
            }
            ErrorKind::NoRoot => msg!("文件没有根元素 <modes>", "The file has no root element <modes>"),
            ErrorKind::TooDeep => {
                msg!(
                    "嵌套超过 {MAX_DEPTH} 层，其余内容未读取",
                    "Nesting is over {MAX_DEPTH} deep; the rest was not read"
                )
            }
            ErrorKind::TooManyErrors => {
                msg!(
                    "错误超过 {MAX_ERRORS} 个，其余内容未读取",
                    "There are over {MAX_ERRORS} errors; the rest was not read"
                )
            }
        }
    }
}
