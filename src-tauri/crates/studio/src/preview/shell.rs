//! The two pages that hold a chat: the window's frame, and an exported demo.

use super::offline::Demo;

macro_rules! page_file {
    ($name:literal) => {
        include_str!(concat!("../../../../../ui/src/preview/page/", $name))
    };
}

/// One inline script out of modules that import only each other.
fn script(entry: &str) -> String {
    let lines = [page_file!("chat.js"), page_file!("pace.js"), entry].into_iter().flat_map(str::lines);
    let lines = lines.filter(|line| !line.starts_with("import ")).map(|line| line.trim_start_matches("export "));
    format!("<script>(() => {{\n'use strict';\n{}\n}})();</script>", lines.collect::<Vec<_>>().join("\n"))
}

pub fn frame() -> String {
    let (css, script) = (page_file!("chat.css"), script(page_file!("frame.js")));
    format!("<!doctype html><meta charset=\"utf-8\"><style>{css}</style><body>{script}")
}

/// A page that needs no other file, and may fetch nothing.
pub fn demo(demo: &Demo, title: &str, stylesheet: &str) -> String {
    const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
        font-src data:; form-action 'none'; base-uri 'none'";
    let (chat_css, demo_css, script) = (page_file!("chat.css"), page_file!("demo.css"), script(page_file!("demo.js")));
    let data = serde_json::to_string(demo).expect("a demo is plain data").replace('<', "\\u003c");
    let title = html_escape::encode_text(title);
    let [lang, note, reset, message, send] = demo.lang.pick(
        ["zh-CN", "演示：回复是事先准备好的", "重新开始", "消息", "发送"],
        ["en", "A demo: its replies were prepared beforehand", "Reset", "Message", "Send"],
    );
    format!(
        "<!doctype html>\n<html lang=\"{lang}\" class=\"presenting\"><meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{title}</title>\n\
         <style>{chat_css}{demo_css}</style><style>{stylesheet}</style>\n\
         <header><select></select><small>{note}</small><button>{reset}</button></header><main class=\"chat\"></main>\n\
         <footer><form><input aria-label=\"{message}\"><button>{send}</button></form><output></output></footer>\n\
         <script type=\"application/json\" id=\"demo\">{data}</script>\n{script}\n</html>\n"
    )
}
