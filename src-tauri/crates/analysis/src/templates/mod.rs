//! New modes to start from.

use crate::edit::{append_child, escape};
use crate::{Analysis, Edit, Words, say};
use mode_syntax::{Fault, Lang, Msg, Tag, fault};

pub struct Template {
    pub id: &'static str,
    title: Words,
    blurb: Words,
    /// Indented by tabs. `NAME` stands for the mode's name.
    source: Words,
}

pub fn templates() -> &'static [Template] {
    &[
        Template {
            id: "chat",
            title: ("对话", "Chat"),
            blurb: ("一个步骤、一条系统提示词和一个欢迎页。", "One step, a system prompt and a welcome page."),
            source: (include_str!("zh/chat.xml"), include_str!("en/chat.xml")),
        },
        Template {
            id: "data",
            title: ("带数据的对话", "Chat with data"),
            blurb: (
                "先等参数齐全，再把查询结果交给模型。",
                "Waits for a parameter, then gives the model a query's rows.",
            ),
            source: (include_str!("zh/data.xml"), include_str!("en/data.xml")),
        },
        Template {
            id: "tools",
            title: ("工具调用", "Tools"),
            blurb: ("模型先选择要调用的 API，再回答。", "The model picks APIs to call, then answers."),
            source: (include_str!("zh/tools.xml"), include_str!("en/tools.xml")),
        },
        Template {
            id: "tags",
            title: ("标签与导出", "Tags and export"),
            blurb: ("回复里带标签，由动作保存。", "A reply in tags, which an action stores."),
            source: (include_str!("zh/tags.xml"), include_str!("en/tags.xml")),
        },
        Template {
            id: "json",
            title: ("JSON 提取", "JSON extraction"),
            blurb: ("把一段文字变成一个 JSON 对象。", "Turns a text into a JSON object."),
            source: (include_str!("zh/json.xml"), include_str!("en/json.xml")),
        },
    ]
}

impl Template {
    pub fn find(id: &str) -> Option<&'static Self> {
        templates().iter().find(|template| template.id == id)
    }

    pub fn title(&self) -> Msg {
        say(self.title)
    }

    pub fn blurb(&self) -> Msg {
        say(self.blurb)
    }

    fn named(&self, name: &str, lang: Lang) -> String {
        lang.pick(self.source.0, self.source.1).trim_end().replacen("NAME", name, 1)
    }

    pub(crate) fn snippet(&self, lang: Lang) -> String {
        self.named(&format!("${{1:{}}}", self.id), lang)
    }

    /// A whole file with this one mode.
    pub fn new_file(&self, mode_name: &str, lang: Lang) -> String {
        let mode: String = self.named(&escape(mode_name), lang).lines().map(|line| format!("\t{line}\n")).collect();
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<modes>\n{}</modes>\n", mode.replace('\t', "    "))
    }
}

impl Analysis<'_> {
    /// Adds a mode after the file's last.
    pub fn add_mode(&self, template: &Template, name: &str, lang: Lang) -> Result<Edit, Fault> {
        if self.document.mode(name).is_some() {
            return Err(fault!("name-taken", "已经有名为 {name} 的模式", "There is a mode named {name} already"));
        }
        match self.document.root() {
            None if self.document.text().trim().is_empty() => {
                Ok(Edit::replace(mode_syntax::Span::new(0, self.document.text().len()), template.new_file(name, lang)))
            }
            Some(root) if root.tag() != Tag::Mode => Ok(append_child(root, &template.named(&escape(name), lang))),
            _ => Err(fault!("no-root", "文件没有可以放模式的 <modes>", "The file has no <modes> to put a mode in")),
        }
    }
}
