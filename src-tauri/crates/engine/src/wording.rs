//! The fixed text that the engine puts into requests.

use crate::event::EventId;
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use mode_syntax::{Difference, Lang};

/// The library has these in Chinese only.
pub(crate) const TOOL_DATA: &str = "数据:\n";
pub(crate) const NEW_RECORD: &str = "【新建记录】";
pub(crate) const EARLIER_INPUTS: &str = "【历史对话】\n";
pub(crate) const CURRENT_INPUT: &str = "【当前输入】\n";

pub(crate) struct Labels {
    pub tools: &'static str,
    pub time: &'static str,
    pub input: &'static str,
    /// Before, between and after the things asked for.
    question: [&'static str; 3],
    pub options: &'static str,
    pub conversation: &'static str,
    routing: &'static str,
    extraction: &'static str,
}

const CHINESE: Labels = Labels {
    tools: "可用工具：\n",
    time: "当前时间：",
    input: "用户输入：",
    question: ["请确认：", "和", "？"],
    options: "可选值：",
    conversation: "对话：\n",
    routing: "从下列模式中选出最适合处理用户输入的一个。只回答 JSON：{\"mode\": \"模式名\"}。都不合适时，模式名留空。",
    extraction: "从对话中找出下列参数的值。只回答一个扁平的 JSON 对象，以参数名为键。\
        对话里没有提到的填 null，不要猜；日期写成 YYYY-MM-DD；有可选值的参数填等号左边的键。",
};

const ENGLISH: Labels = Labels {
    tools: "Available tools:\n",
    time: "Current time: ",
    input: "User input: ",
    question: ["Please confirm: ", " and ", "?"],
    options: "one of: ",
    conversation: "Conversation:\n",
    routing: "Pick the mode below that best handles the user's input. \
        Answer with JSON only: {\"mode\": \"NAME\"}. Leave the name empty if none fits.",
    extraction: "Find the values of the parameters below in the conversation. \
        Answer with one flat JSON object, keyed by parameter name. Give null for what was not said, and do not guess. \
        Write dates as YYYY-MM-DD. Where options are listed, give the key before the equals sign.",
};

impl Turn<'_> {
    /// The language of the chat, which the request sets; not that of the studio.
    fn lang(&self) -> Lang {
        if self.values.setting("EWA_LANG").is_some_and(|lang| lang.eq_ignore_ascii_case("enus")) {
            Lang::En
        } else {
            Lang::Zh
        }
    }

    pub(crate) fn labels(&self) -> &'static Labels {
        self.lang().pick(&CHINESE, &ENGLISH)
    }

    /// What stands before, between and after the things that a gate asks for.
    pub(crate) fn question_labels(&self) -> [&'static str; 3] {
        if self.profile.has(Difference::Gate) { CHINESE.question } else { self.labels().question }
    }

    pub(crate) fn routing_instructions(&self) -> Traced {
        instructions(self.deployment.instructions.routing.as_deref(), self.labels().routing)
    }

    pub(crate) fn extraction_instructions(&self) -> Traced {
        instructions(self.deployment.instructions.extraction.as_deref(), self.labels().extraction)
    }

    pub(crate) fn time_line(&self) -> String {
        format!("{}{}", self.labels().time, self.values.now().strftime("%F %T %:z"))
    }

    /// Stands where the answer of an event was deliberately not fetched.
    pub(crate) fn hole(&mut self, event: EventId) -> Traced {
        let lang = self.lang();
        let name = &self.event(event).name;
        Traced::new(
            lang.pick(format!("〔{name} 的结果：未获取〕"), format!("[the result of {name}: not fetched]")),
            Origin::Hole { event },
        )
    }
}

fn instructions(replacement: Option<&str>, own: &str) -> Traced {
    Traced::new(replacement.unwrap_or(own), Origin::Instructions { replaced: replacement.is_some() })
}
