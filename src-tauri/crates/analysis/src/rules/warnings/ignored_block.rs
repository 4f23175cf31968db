use crate::rules::prelude::*;
use crate::schema::holds_only_text;

pub static RULE: Rule = Rule {
    name: "ignored-block",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "同一种块只有第一个生效，后面的全部被忽略。",
        "Of each kind of block only the first counts. A second one is ignored, with all that it holds.",
    ),
    bad: r#"<sqls><sql name="cities">select CITY_NAME from CITY</sql></sqls>
<sqls><sql name="hotels">select HOTEL_NAME from HOTEL</sql></sqls>"#,
    good: r#"<sqls>
    <sql name="cities">select CITY_NAME from CITY</sql>
    <sql name="hotels">select HOTEL_NAME from HOTEL</sql>
</sqls>"#,
    checks: &[Check::Passed(Place::Repeated, check)],
};

/// How many elements are looked through for the block to merge with.
const MAX_SEARCHED: usize = 1000;

fn check<'a>(cx: &mut Context<'a>, block: Element<'a>) {
    let file = cx.file;
    let name = block.tag_name();
    let first = if block.tag() == Tag::Common {
        file.common()
    } else {
        file.holder(block).descendants().take(MAX_SEARCHED).find(|other| other.tag() == block.tag())
    };
    let message =
        msg!("只有第一个 <{name}> 生效，这一个会被忽略", "Only the first <{name}> counts, so this one is ignored");
    let diagnostic = cx.report(block.tag_name_span(), message);
    let is_apart = |first: &Element<'_>| !file.node(*first).is_torn && first.span().end <= block.span().start;
    if let Some(first) = first.filter(is_apart).filter(|_| !holds_only_text(block.tag()) && !file.node(block).is_torn) {
        let mut edit = append_child(first, "\0");
        edit.text = edit.text.replace('\0', file.document.slice(block.content()).trim_ascii());
        diagnostic.guess(msg!("并入第一个 <{name}>", "Merge into the first <{name}>"), [edit, remove_element(block)]);
    }
}
