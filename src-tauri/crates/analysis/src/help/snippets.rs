//! What completion writes for a new element.

use mode_syntax::Tag;

/// Without its opening `<`. A tab at the start of a line is one level of indentation.
pub(super) fn element_snippet(tag: Tag) -> String {
    let name = tag.name();
    let rest = match tag {
        Tag::Mode => " name=\"${1}\" description=\"${2}\">\n\t${0}\n</mode>",
        Tag::RouterMode => " name=\"${1}\" default=\"${2}\">\n\t<route>${0}</route>\n</routerMode>",
        Tag::Step => " name=\"${1}\">\n\t<prompts>\n\t\t${0}\n\t</prompts>\n</step>",
        Tag::Prompt => " name=\"${1}\" role=\"${2:user}\"><![CDATA[${0}]]></prompt>",
        Tag::Api | Tag::Tool => " name=\"${1}\" description=\"${2}\" url=\"@EWA.HOST_BASE/${3}\"/>",
        Tag::Header | Tag::Field => " name=\"${1}\" value=\"${2}\"/>",
        Tag::Sql => " name=\"${1}\"><![CDATA[${0}]]></sql>",
        Tag::Action => " name=\"${1}\" description=\"${2}\" class=\"${3}\"/>",
        Tag::ParamCheck => " name=\"${1}\" des=\"${2}\" promptRule=\"${3}\"/>",
        Tag::Complete => " test=\"@fullText like '%${1}%'\"><![CDATA[${0}]]></complete>",
        Tag::Route => ">${0}</route>",
        Tag::Body | Tag::Welcome | Tag::Reminder => return format!("{name}><![CDATA[${{0}}]]></{name}>"),
        _ => return format!("{name}>\n\t${{0}}\n</{name}>"),
    };
    format!("{name}{rest}")
}

/// Text that a snippet inserts as it is.
pub(super) fn literal(text: &str) -> String {
    crate::edit::escape(text).replace('$', "&#36;").replace('{', "&#123;").replace('\\', "&#92;")
}
