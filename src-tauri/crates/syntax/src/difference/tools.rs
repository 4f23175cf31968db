//! The differences in APIs, tools and commands.

use super::Consequence::*;
use super::Entry;

pub(super) const BODY: Entry = Entry {
    consequence: BreaksChat,
    topic: ("<body>", "<body>"),
    reference: (
        "其中的占位符会被替换，类型按内容判断。",
        "Its placeholders are replaced, and its content type fits its text.",
    ),
    library: (
        "原样发送；没有请求头另行说明时，类型是 text/plain。",
        "It is sent as written, and as text/plain unless a header says otherwise.",
    ),
    fix: ("用 form 或 parameters 传值。", "Pass values in a form or in parameters."),
};

pub(super) const REF_REQUEST: Entry = Entry {
    consequence: Cosmetic,
    topic: ("refRequest", "refRequest"),
    reference: ("在查询串里加上 request_id。", "It adds request_id to the query."),
    library: ("转发调用方的请求头，不加 request_id。", "It forwards the caller's headers, and adds no request_id."),
    fix: ("在 parameters 里写上 request_id=@request_id。", "Put request_id=@request_id in parameters."),
};

pub(super) const API_KEY: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("key", "key"),
    reference: ("作为 X-Api-Key 发送。", "It is sent as X-Api-Key."),
    library: ("从不发送。", "It is never sent."),
    fix: ("把它写成请求头。", "Write it as a header."),
};

pub(super) const API_STATUS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("API 成功的标准", "API success"),
    reference: ("任何 2xx 状态。", "Any 2xx status."),
    library: ("只有 200。", "Status 200 alone."),
    fix: ("让接口返回 200。", "Have the endpoint answer 200."),
};

pub(super) const ADDRESSES: Entry = Entry {
    consequence: BreaksChat,
    topic: ("地址和请求头", "Addresses and headers"),
    reference: ("写在地址里的空格和符号会被编码。", "Spaces and symbols written in an address are encoded."),
    library: (
        "url 或 parameters 里写了空格或竖线会使本轮失败。相对地址，以及写在提示词上的 useMode 工具，只会得到错误对象。请求头里的汉字变成问号。",
        "A space or a vertical bar written in url or parameters fails the turn. A relative url, or a useMode tool named on a prompt, gives an error object. A header has ? for each Chinese character.",
    ),
    fix: (
        "地址以 @EWA.HOST_BASE 开头，空格写成 %20，竖线写成 %7C。",
        "Start the url with @EWA.HOST_BASE, and write %20 for a space and %7C for a bar.",
    ),
};

pub(super) const TOOLS_TWICE: Entry = Entry {
    consequence: CostsMoney,
    topic: ("工具检查的次数", "How often tools run"),
    reference: ("每轮一次。", "A tool check runs once a turn."),
    library: (
        "有了历史之后，以及在隐藏调用里，检查和它选中的工具每轮都运行两次。",
        "Once there is a history, and in the hidden call, the check and the tools that it picks run twice a turn.",
    ),
    fix: ("保证工具是幂等的。", "Make each tool safe to call twice."),
};

pub(super) const TOOL_JSON: Entry = Entry {
    consequence: BreaksChat,
    topic: ("工具检查回复里的 JSON", "JSON in a tool check's reply"),
    reference: ("代码围栏和多余文字里的 JSON 都能读出。", "It is found inside fences and prose."),
    library: (
        "回复不以 [ 或 { 开头，或有重复的键，本轮就会失败。其后的文字、多余的逗号、单引号和不带引号的词可以接受。",
        "The turn fails unless the reply starts with [ or {, or if it repeats a key. Text after the value, trailing commas, single quotes and bare words pass.",
    ),
    fix: ("在提示词里要求只输出 JSON，不要代码围栏。", "Have the prompt ask for JSON alone, with no fence."),
};

pub(super) const TOOL_ARGS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("没有 args 的调用", "A call without args"),
    reference: ("照常调用。", "The tool is called."),
    library: ("不调用。", "The tool is not called."),
    fix: ("在提示词里要求始终带上 args。", "Have the prompt always ask for args."),
};

pub(super) const TOOL_RESULTS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("工具的结果", "Tool results"),
    reference: ("所有检查的结果合成一条系统消息。", "The results of all checks form one system message."),
    library: (
        "结果使用检查提示词的角色。第一遍的结果接在历史之后，不会保存；第二遍只保留最后一个检查的结果，之前的结果还在历史里时则全部丢弃。",
        "Results have the role of their check. Those of the first pass follow the history, and are not stored. The second pass keeps only the last check's, and none while an earlier turn's are in the history.",
    ),
    fix: ("每个步骤只写一个检查。", "Have one check to a step."),
};

pub(super) const REPEATED_FETCH: Entry = Entry {
    consequence: CostsMoney,
    topic: ("工具检查用到的 API", "An API that a tool check uses"),
    reference: ("每轮调用一次。", "It is called once a turn."),
    library: (
        "每个用到它的检查都调用一次，步骤的请求再调用一次。",
        "It is called for each check that uses it, and again for the request.",
    ),
    fix: (
        "去掉 appendToolCheck，或保证接口是幂等的。",
        "Remove appendToolCheck, or make the endpoint safe to call again.",
    ),
};

pub(super) const POST_SUBMIT: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("提交之后的查询和 API", "Post-submit queries and APIs"),
    reference: (
        "占位符按值绑定；失败或未声明会使本轮失败。",
        "Placeholders are bound, and a failing or undeclared one fails the turn.",
    ),
    library: (
        "占位符按文本替换，所以文本值要写在引号里，也不能用 .int。失败或未声明只在结果后加一句说明。useMode 工具两者都不运行。",
        "Placeholders are replaced as text, so a text value needs quotes and .int does not work. A failing or undeclared one only adds a note to the result. A useMode tool runs neither.",
    ),
    fix: ("把文本占位符写在引号里，并去掉 .int。", "Put quotes around a text placeholder, and remove .int."),
};

pub(super) const COMMANDS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("命令", "Commands"),
    reference: (
        "模型得到输出；无法运行时得到错误对象。",
        "The model gets the output, or an error object if the command cannot run.",
    ),
    library: (
        "退出码或超时会接在输出后面，空参数被丢弃，找不到程序会使本轮失败。",
        "An exit code or a timeout is appended to the output, an empty argument is dropped, and a missing program fails the turn.",
    ),
    fix: (
        "确认服务器上有这个程序，并且不依赖空参数。",
        "Make sure that the server has the program, and do not rely on an empty argument.",
    ),
};

pub(super) const DUPLICATE_TOOLS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("同名的工具", "Tools of one name"),
    reference: ("第一个生效，可用工具里只列一次。", "The first counts, and is listed once."),
    library: (
        "同名的 tool 以最后一个为准，并占用被它替换的 api 在列表里的位置；同名的 api 都会列出。",
        "The last tool of a name wins, and takes the place in the list of the api that it replaces. Two apis of one name are both listed.",
    ),
    fix: ("给每个工具起不同的名称。", "Give each tool a name of its own."),
};
