use crate::rules::prelude::*;
use memchr::memmem::Finder;
use mode_extract::TagTree;
use std::sync::LazyLock;

pub static RULE: Rule = Rule {
    name: "empty-example-card",
    level: Level::Warning(Harm::WrongPage),
    about: (
        "点击示例卡片会把它的文字当作用户消息发送，所以文字要直接写在卡片元素里。",
        "A click on an example card sends its text as the user's message, so the text belongs directly in the card.",
    ),
    bad: r#"<welcome><![CDATA[<div class="example-card" onclick="StreamChatBot.sendExample(this)"><img src="oslo.png"></div>]]></welcome>"#,
    good: r#"<welcome><![CDATA[<div class="example-card" onclick="StreamChatBot.sendExample(this)">Three days in Oslo</div>]]></welcome>"#,
    checks: &[Check::Contents(SNIPPETS, check)],
};

static CARD: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("example-card"));

fn check<'a>(cx: &mut Context<'a>, snippet: Element<'a>) {
    let html = snippet.text();
    let text = html.as_str();
    // Nearly every card's text follows its start tag at once, and then no tree is needed.
    let is_doubtful = |rest: &str| {
        !rest.starts_with('s') && rest.split_once('>').is_some_and(|(_, content)| content.trim_start().starts_with('<'))
    };
    if !CARD.find_iter(text.as_bytes()).any(|at| is_doubtful(&text[at + CARD.needle().len()..])) {
        return;
    }
    let Ok(tree) = TagTree::parse(text) else { return };
    let empty = tree.select(".example-card").unwrap_or_default().into_iter().filter(|card| card.own_text().is_empty());
    for start_tag in empty.filter_map(|card| card.start_tag()) {
        let message = msg!(
            "示例卡片自己没有文字，而点击时发送的正是卡片的文字",
            "The example card has no text of its own, and its text is what a click sends"
        );
        cx.report(html.written(start_tag), message);
    }
}
