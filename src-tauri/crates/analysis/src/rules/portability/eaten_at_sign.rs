use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "eaten-at-sign",
    level: Level::Portability(Difference::UndefinedPlaceholder),
    about: (
        "Java 库会删除未定义的占位符，包括邮箱的域名和 CSS 的 @media。在地址里写 %40，在 HTML 里写 &#64;，在提示词里写全角的＠。",
        "emp-script-ai removes an undefined placeholder, such as a mail address's domain or CSS's @media. Write %40 in an address, &#64; in HTML and the full-width ＠ in a prompt.",
    ),
    bad: "<complete><![CDATA[Write to help@example.com]]></complete>",
    good: "<complete><![CDATA[Write to help&#64;example.com]]></complete>",
    checks: &[Check::Placeholder(check)],
};

fn check(cx: &mut Context<'_>, found: &Use<'_>) {
    let (element, kind, name) = (found.site.element, found.site.kind, found.run_on);
    let is_never_read = kind == SiteKind::Body || kind == SiteKind::Prompt && cx.file.is_in_sub_mode(element);
    let is_handle = kind.is_prose() && found.exact.is_empty() && !name.is_ascii();
    if is_never_read || !found.is_accidental() && !is_handle || cx.file.is_supplied(element, name) {
        return;
    }
    let is_address = matches!(element.tag(), Tag::Api | Tag::Tool) && element.given(Attr::Command).is_none();
    let instead = match kind {
        SiteKind::Html if name.contains('.') || is_handle => Some("&#64;"),
        SiteKind::Prompt => Some("＠"),
        SiteKind::Request if is_address => Some("%40"),
        _ => None,
    };
    let advice = instead.map_or_else(
        || msg!("请改用别的方式提供这段文字", "Supply this text in another way"),
        |it| msg!("请把 @ 写成 {it}", "Write the @ as {it}"),
    );
    let Msg { zh, en } = advice;
    let message = msg!(
        "按手册会保留 @{name}；Java 库把它当作未定义的占位符删除。{zh}",
        "reference keeps @{name}; emp-script-ai takes it for an undefined placeholder and removes it. {en}"
    );
    let at = found.span_of("");
    let leaves = cx.file.document.leaves();
    let leaf = leaves.get(leaves.partition_point(|leaf| leaf.span.end <= at.start));
    let is_in_cdata = leaf.is_some_and(|leaf| leaf.kind == mode_syntax::LeafKind::CData && leaf.span.contains(at));
    let (experience, consequence) = match kind {
        SiteKind::Html => {
            (msg!("用户看到的页面里缺了 @{name}", "The user's page lacks @{name}"), Consequence::Cosmetic)
        }
        _ => (
            msg!("模型回答用户时，提示词里缺了 @{name}", "The user's answer rests on a text that has lost @{name}"),
            Difference::UndefinedPlaceholder.consequence(),
        ),
    };
    let diagnostic = cx.report_difference(found.span_of(name), experience, message).causes(consequence);
    if let Some(instead) = instead {
        diagnostic
            .guess(change_to(instead), [Edit::replace(at, if is_in_cdata { instead.into() } else { escape(instead) })]);
    }
}
