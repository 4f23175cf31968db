use crate::rules::prelude::*;
use mode_extract::TagTree;

pub static RULE: Rule = Rule {
    name: "script-in-html",
    level: Level::Warning(Harm::WrongPage),
    about: (
        "页面用 innerHTML 插入片段，其中的 <script> 不会运行；onclick 之类的内联事件可以。",
        "The page inserts a snippet through innerHTML, so its <script> never runs. Inline handlers such as onclick do.",
    ),
    bad: "<welcome><![CDATA[<script>greet()</script>]]></welcome>",
    good: r#"<welcome><![CDATA[<a onclick="greet()">Hello</a>]]></welcome>"#,
    checks: &[Check::Contents(SNIPPETS, check)],
};

fn check<'a>(cx: &mut Context<'a>, snippet: Element<'a>) {
    let html = snippet.text();
    let (text, is_script) = (html.as_str(), |name: &str| name.eq_ignore_ascii_case("script"));
    if !memchr::memchr_iter(b'<', text.as_bytes()).any(|at| text.get(at + 1..at + 7).is_some_and(is_script)) {
        return;
    }
    let Ok(tree) = TagTree::parse(text) else { return };
    for start_tag in tree.written().filter(|element| is_script(element.name())).filter_map(|script| script.start_tag())
    {
        let message = msg!(
            "片段是用 innerHTML 插入的，<script> 不会运行；请改用 onclick 之类的内联事件",
            "A snippet is inserted through innerHTML, so its <script> never runs; use an inline handler such as onclick"
        );
        cx.report(html.written(start_tag), message);
    }
}
