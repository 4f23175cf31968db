use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "file-encoding",
    level: Level::Portability(Difference::Encoding),
    about: (
        "不管声明写的是什么，Java 库都按 UTF-8 读取文件，并且无法加载以 BOM 开头的文件。请保存为不带 BOM 的 UTF-8。",
        "emp-script-ai reads a file as UTF-8 whatever it declares, and fails on one that starts with a BOM. Save it as UTF-8 without a BOM.",
    ),
    bad: r#"<?xml version="1.0" encoding="GBK"?><!-- saved as GBK -->
<modes><mode name="chat" description="闲聊，随便聊聊天气和行程"/></modes>"#,
    good: r#"<?xml version="1.0" encoding="UTF-8"?>
<modes><mode name="chat" description="闲聊，随便聊聊天气和行程"/></modes>"#,
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context<'_>) {
    let (format, text) = (cx.file.file.format, cx.file.document.text());
    let encoding = format.encoding;
    let message = match (format.is_utf8(), format.bom) {
        (true, false) => return,
        // These bytes are the same in UTF-8.
        (false, false) if text.is_ascii() => return,
        (true, true) => msg!(
            "文件以 BOM 开头：按手册能读取，Java 库无法加载。请保存为不带 BOM 的 UTF-8",
            "The file starts with a BOM: reference reads it, but emp-script-ai fails to load it. Save it as UTF-8 without a BOM"
        ),
        (false, _) => msg!(
            "文件的编码是 {encoding}：按手册能读取，Java 库按 UTF-8 读取，会乱码或无法加载。请保存为不带 BOM 的 UTF-8",
            "The file is in {encoding}: reference reads it, but emp-script-ai reads it as UTF-8, and garbles or refuses it. Save it as UTF-8 without a BOM"
        ),
    };
    let first_tag = text.find(['>', '\n']).map_or(0, |end| end + usize::from(text[end..].starts_with('>')));
    let experience =
        msg!("用户无法开始对话，或者模型得到的是乱码", "The user cannot start a chat, or the model gets garbled text");
    cx.report_difference(Span::new(0, first_tag), experience, message);
}
