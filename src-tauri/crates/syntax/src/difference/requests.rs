//! The differences in what a request to the model holds.

use super::Consequence::*;
use super::Entry;

pub(super) const STEP_API: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("步骤上的 api", "api on a step"),
    reference: (
        "会调用，结果作为用户消息接在提示词之后。",
        "It is called, and its response follows the prompts as a user message.",
    ),
    library: ("从不调用。", "It is never called."),
    fix: ("把它写在一条提示词上。", "Put it on a prompt."),
};

pub(super) const STALE_RESPONSE: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("提示词上的 api", "api on a prompt"),
    reference: (
        "每轮重新调用，新结果替换旧结果。",
        "It is called on every turn, and the new response replaces the old.",
    ),
    library: ("只要旧结果还在历史里，就不再调用。", "It is not called again while its response is in the history."),
    fix: ("给步骤加上 cachedSeconds。", "Give the step a cachedSeconds."),
};

pub(super) const SAMPLING: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("采样参数", "Sampling"),
    reference: ("responseFormat 和取值为 0 的参数都会发送。", "responseFormat is sent, and so is a value of 0."),
    library: (
        "responseFormat 只对 useMode 生效，即使它是 text；取值为 0 的参数不发送。",
        "responseFormat is sent only for useMode, even as text; a value of 0 is not sent.",
    ),
    fix: ("用 0.01 代替 0，并在提示词里要求输出 JSON。", "Write 0.01 for 0, and ask for JSON in the prompt."),
};

pub(super) const ONLY_USER_MESSAGES: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("multiOnlyUserMsg", "multiOnlyUserMsg"),
    reference: ("历史里不含模型之前的回复。", "The history leaves out the model's earlier replies."),
    library: (
        "只在子对话里生效：把之前的输入并入本条消息。",
        "It acts only in a child chat, where earlier inputs are folded into the message.",
    ),
    fix: ("去掉 multiOnlyUserMsg。", "Remove multiOnlyUserMsg."),
};

pub(super) const FAILED_CALL: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("模型调用失败之后", "After a failed model call"),
    reference: ("历史里不留下回复。", "The history gets no reply."),
    library: (
        "错误信息作为模型的回复留在历史里，下一轮会发给模型。",
        "The error stays in the history as the model's reply, and the next turn sends it.",
    ),
    fix: ("让页面在出错之后换一个 request_id。", "Have the page start a new request_id after an error."),
};

pub(super) const EMPTY_MESSAGES: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("空消息", "Empty messages"),
    reference: (
        "空白的消息不发送，也不计数；只有空白的 prefix 照常使用。",
        "A blank message is neither sent nor counted, and a prefix of white space is used.",
    ),
    library: (
        "空的或丢失的回复也占 maxHistoryMessages 的名额。只有空白的用户消息照样发送，只有空白的 prefix 被忽略。",
        "An empty or lost reply takes one of the places of maxHistoryMessages. A user's message of white space is sent, and a prefix of white space is ignored.",
    ),
    fix: ("把 maxHistoryMessages 留得宽一些。", "Leave room in maxHistoryMessages."),
};

pub(super) const CACHE_CLOCK: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("cachedSeconds", "cachedSeconds"),
    reference: ("从最近一条系统消息算起。", "The age is that of the newest system message."),
    library: (
        "每次重建都会存入一条隐藏的系统消息，计时从它重新开始，其他步骤也一样。",
        "Each rebuild stores a hidden system message, which restarts the clock, for other steps too.",
    ),
    fix: (
        "只在一个步骤上使用 cachedSeconds，并给它一条系统提示词。",
        "Use cachedSeconds on one step, and give that step a system prompt.",
    ),
};

pub(super) const THINK_BLOCK: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("内容里的思考块", "A think block in the content"),
    reference: ("它是思考过程，不属于回复。", "It is reasoning, and no part of the reply."),
    library: (
        "它留在回复和历史里；以它开头的辅助请求回复不算 JSON。",
        "It stays in the reply and the history, and a helper's reply that starts with one is not JSON.",
    ),
    fix: ("换用把思考过程单独返回的模型或接口。", "Use a model or endpoint that returns its reasoning apart."),
};

pub(super) const SPELLING: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("大小写和空格", "Letter case and spaces"),
    reference: ("名称不分大小写，两端的空格会去掉。", "Names ignore letter case and the spaces around them."),
    library: (
        "请求参数 prompts 和 step、提取出的键都区分大小写。role 原样发送。method、sqlRef 和工具名两端的空格不会去掉。",
        "Letter case counts in the prompts and step parameters and in extracted keys. role is sent as written. method, sqlRef and a tool's name are not trimmed.",
    ),
    fix: ("把每个名称写得与声明完全一致。", "Spell each name exactly as it is declared."),
};

pub(super) const HIDDEN_ROWS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("对话表", "The chat tables"),
    reference: ("只保存对话的消息，轮次从 1 数起。", "They hold the messages of the chat, and count turns from 1."),
    library: (
        "AI_CHAT_MSG 里还有隐藏的行，例如以 assistant 身份保存的工具检查原始响应；轮次从 0 数起。",
        "AI_CHAT_MSG also holds hidden rows, such as the raw response of a tool check as assistant, and counts turns from 0.",
    ),
    fix: ("在查询里加上 AIM_SKIP_APPEND = 0。", "Add AIM_SKIP_APPEND = 0 to the query."),
};

pub(super) const KEY_IN_ERROR: Entry = Entry {
    consequence: BreaksChat,
    topic: ("错误信息里的密钥", "The key in an error"),
    reference: ("密钥不会出现在任何文本里。", "The key is in no text."),
    library: (
        "模型调用失败时，错误信息带有含服务商密钥的 curl 命令，它会发到用户的浏览器并存入历史。",
        "When a model call fails, the error holds a curl line with the provider's key. It goes to the user's browser, and into the history.",
    ),
    fix: (
        "让 stream.jsp 过滤错误信息，并更换已经暴露的密钥。",
        "Have stream.jsp filter the error text, and replace any key that was exposed.",
    ),
};

pub(super) const PROVIDER_FIELDS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("服务商的字段", "Provider fields"),
    reference: ("按各服务商的文档发送。", "Each provider gets the fields of its documentation."),
    library: (
        "thinking 在线上可能不起作用：通义千问收到的不是 enable_thinking，其他兼容接口总是收到 thinking 的真假值。Anthropic 的系统消息放错了位置，流式回复也收不到。",
        "thinking may do nothing in production: Qwen does not get enable_thinking, and other compatible providers always get thinking as true or false. Anthropic gets system messages in the wrong place, and no reply is collected from its stream.",
    ),
    fix: (
        "通过选择模型来决定是否思考，并在服务器上试一次。",
        "Choose thinking by the choice of model, and try it once on the server.",
    ),
};
