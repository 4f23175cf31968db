//! The attributes of the format, in the order that completion offers them.

use super::Value::{self, *};
use super::{AttributeSpec, Symbol};
use crate::Words;
use mode_syntax::Attr;
use mode_syntax::Tag::{self, *};

const fn spec(attr: Attr, tags: &'static [Tag], value: Value, default: &'static str, doc: Words) -> AttributeSpec {
    AttributeSpec { attr, tags, value, default, is_alias: false, doc }
}

const fn alias(attr: Attr, tags: &'static [Tag], value: Value, default: &'static str, doc: Words) -> AttributeSpec {
    AttributeSpec { is_alias: true, ..spec(attr, tags, value, default, doc) }
}

#[rustfmt::skip]
pub(crate) static ATTRIBUTES: &[AttributeSpec] = &[
    spec(Attr::Name, &[Mode], Text, "", (
        "对话用这个名称选择模式，区分大小写；重名时最后一个生效。",
        "The name that a chat asks for. Letter case counts, and the last mode of a name wins.")),
    spec(Attr::Name, &[Step, Prompt, Api, Tool, Sql, Action, ParamCheck, RouterMode], Text, "", (
        "引用它时使用的名称，不区分大小写。",
        "The name that it is known by, in any letter case.")),
    spec(Attr::Name, &[Header, Field], Text, "", (
        "发送时使用的名称。",
        "The name that it is sent under.")),
    spec(Attr::Description, &[Mode], Text, "", (
        "这个模式做什么。路由根据它来选择模式。",
        "What the mode is for. A router chooses by it.")),
    spec(Attr::Description, &[Api, Tool], Text, "", (
        "它返回什么。工具结果以它作为标题发给模型。",
        "What it returns. A tool's result reaches the model under this heading.")),
    spec(Attr::Description, &[Step, Prompt, Sql, Action, RouterMode], Text, "", (
        "给读者看的说明，不会发给模型。",
        "A note for readers. The model does not see it.")),
    spec(Attr::Temperature, &[Mode], Decimal(2.0), "1", (
        "随机程度，0 到 2。提取类任务用 0.1 左右，对话用 0.7 左右。",
        "Randomness, from 0 to 2: about 0.1 to extract, about 0.7 to converse.")),
    spec(Attr::TopP, &[Mode], Decimal(1.0), "1", (
        "核采样的概率上限，0 到 1。",
        "The share of probability that is sampled from, from 0 to 1.")),
    spec(Attr::Thinking, &[Mode], Boolean, "false", (
        "让支持思考的模型先思考再回答。请求参数 ai_thinking 优先。",
        "Lets a model that can reason do so first. The request parameter ai_thinking overrides it.")),
    spec(Attr::ResponseFormat, &[Mode], Keyword(&["text", "json_object"], &[]), "text", (
        "json_object 要求模型只输出 JSON，对模式的所有步骤生效。",
        "json_object makes the model answer in JSON, in every step of the mode.")),
    spec(Attr::MaxHistoryMessages, &[Mode], Integer, "30", (
        "历史里最多保留多少条消息。",
        "How many of the latest messages the history keeps.")),
    spec(Attr::MaxHistoryTokensK, &[Mode], Integer, "100", (
        "历史的 token 上限，以千为单位。超出时先丢弃最早的非系统消息。",
        "The history's budget, in thousands of tokens. The oldest non-system messages go first.")),
    spec(Attr::DebugOutput, &[Mode], Boolean, "false", (
        "在对话里显示工具调用和原始回复。",
        "Shows tool calls and raw replies in the chat.")),
    spec(Attr::ThinkingBudget, &[Mode], Integer, "", (
        "思考过程最多使用多少 token。",
        "How many tokens the model may spend on reasoning.")),
    spec(Attr::EnableSearch, &[Mode], Boolean, "false", (
        "开启模型服务商自带的联网搜索。",
        "Turns on the provider's own web search.")),
    spec(Attr::Role, &[Prompt], Keyword(&["system", "user"], &["assistant"]), "user", (
        "这条消息以谁的身份发送。指令用 system，数据用 user。",
        "Whose message it is: system for instructions, user for data.")),
    spec(Attr::Stream, &[Step], Boolean, "true", (
        "边生成边显示回复。请求参数 ai_stream 优先。",
        "Shows the reply as it is written. The request parameter ai_stream overrides it.")),
    spec(Attr::InnerCall, &[Step], Boolean, "false", (
        "对用户隐藏回复。JSON 回复里的 params 会保存；RST: false 会结束本轮。",
        "Hides the reply from the user. A JSON reply's params are saved, and RST: false ends the turn.")),
    spec(Attr::MultiOnlyUserMsg, &[Step], Boolean, "false", (
        "历史里不带模型之前的回复。",
        "Leaves the model's earlier replies out of the history.")),
    spec(Attr::ValidateParams, &[Step], Reference(Symbol::Param), "", (
        "本步骤要等待的 paramCheck，用英文逗号分隔。缺少的参数会向用户询问。",
        "The paramChecks that the step waits for, between commas. The user is asked for what is missing.")),
    spec(Attr::Action, &[Step], Reference(Symbol::Action), "", (
        "回复之后运行的动作。",
        "The action that runs after the reply.")),
    spec(Attr::ActionSqlRef, &[Step], Reference(Symbol::Sql), "", (
        "一个查询，它的 full_text 列是动作的输入。",
        "A query whose full_text column is the action's input.")),
    spec(Attr::Api, &[Step], Reference(Symbol::Api), "", (
        "调用这个 API，把响应接在提示词之后。",
        "An API whose response follows the step's prompts.")),
    spec(Attr::Tool, &[Step, Prompt, Reminder], Reference(Symbol::Api), "", (
        "api 的另一种写法。",
        "Another spelling of api.")),
    spec(Attr::CachedSeconds, &[Step], Integer, "", (
        "最新的系统消息超过这么多秒后，重新生成本步骤的提示词。",
        "Rebuilds the step's prompts once the newest system message is this many seconds old.")),
    alias(Attr::CachedSecends, &[Step], Integer, "", (
        "cachedSeconds 的另一种写法。",
        "Another spelling of cachedSeconds.")),
    spec(Attr::Prefix, &[Prompt], Text, "", (
        "直接接在内容前面的文字，中间不加任何分隔。",
        "Text that goes before the content, with nothing between.")),
    spec(Attr::SqlRef, &[Prompt], Reference(Symbol::Sql), "", (
        "用这个查询的结果作为内容。",
        "A query whose rows are the content.")),
    spec(Attr::DataType, &[Prompt], Keyword(&["csv", "json", "xml"], &[]), "csv", (
        "查询结果以什么格式写给模型。",
        "How the rows are written for the model.")),
    spec(Attr::DataGroupField, &[Prompt], Column, "", (
        "按这一列给 JSON 结果分组，并从各行里去掉它。",
        "Groups JSON rows by this column, and takes it out of them.")),
    spec(Attr::Api, &[Prompt, Reminder], Reference(Symbol::Api), "", (
        "用这个 API 的响应作为内容。",
        "An API whose response is the content.")),
    spec(Attr::Action, &[Prompt], Reference(Symbol::Action), "", (
        "由这个动作根据参数和历史生成内容。",
        "An action that writes the content from the parameters and the history.")),
    spec(Attr::ShowInChat, &[Prompt], Boolean, "false", (
        "把这条提示词也显示给用户。",
        "Shows this prompt to the user too.")),
    spec(Attr::ApisCheck, &[Prompt], Boolean, "false", (
        "把它作为单独的请求，让模型用 JSON 选择要调用的工具。",
        "Sends it as a request of its own, in which the model picks tools, as JSON.")),
    spec(Attr::ToolsCheck, &[Prompt], Boolean, "false", (
        "apisCheck 的另一种写法。",
        "Another spelling of apisCheck.")),
    spec(Attr::AppendToolCheck, &[Prompt], Boolean, "false", (
        "把它也附在本步骤的工具检查之后。",
        "Adds it to the step's tool checks as well.")),
    spec(Attr::Url, &[Api, Tool], Text, "", (
        "接口地址，可以使用占位符。& 要写成 &amp;。",
        "The address, which may hold placeholders. Write & as &amp;.")),
    spec(Attr::Parameters, &[Api, Tool], Text, "", (
        "附加的查询串，例如 a=@x&amp;b=@y。",
        "More of the query string, as in a=@x&amp;b=@y.")),
    spec(Attr::Method, &[Api, Tool], Keyword(&["get", "post", "put", "delete", "patch"], &[]), "get", (
        "HTTP 方法。",
        "The HTTP method.")),
    spec(Attr::Timeout, &[Api, Tool], Integer, "5000", (
        "最多等待多少毫秒。",
        "How long to wait, in milliseconds.")),
    spec(Attr::RefRequest, &[Api, Tool], Boolean, "false", (
        "把这次调用与当前对话关联起来。",
        "Ties the call to the current chat.")),
    spec(Attr::Key, &[Api, Tool], Text, "", (
        "作为 X-Api-Key 请求头发送。",
        "Sent as the X-Api-Key header.")),
    spec(Attr::Command, &[Tool], Text, "", (
        "要运行的程序及其参数，不经过 shell。",
        "A program and its arguments, run without a shell.")),
    spec(Attr::UseMode, &[Tool], Reference(Symbol::Mode), "", (
        "把另一个模式的全部提示词作为一次请求发送，回复就是工具结果。",
        "A mode whose prompts are sent as one request. Its reply is the tool's result.")),
    spec(Attr::PostSubmitSqlRef, &[Tool], Reference(Symbol::Sql), "", (
        "工具之后运行的查询，结果接在工具结果后面。",
        "A query that runs after the tool, and adds its rows to the result.")),
    spec(Attr::PostSubmitApiRef, &[Tool], Reference(Symbol::Api), "", (
        "工具之后调用的 API，响应接在工具结果后面。",
        "An API that is called after the tool, and adds its response to the result.")),
    spec(Attr::Value, &[Header, Field], Text, "", (
        "要发送的值，可以使用占位符。",
        "The value to send, which may hold placeholders.")),
    spec(Attr::Class, &[Action], Text, "", (
        "Java 类的完整名称。",
        "The Java class's full name.")),
    spec(Attr::AiProvider, &[Action], Text, "", (
        "动作自己调用模型时使用的服务商。",
        "The provider for the action's own model requests.")),
    spec(Attr::AiModel, &[Action], Text, "", (
        "动作自己调用模型时使用的模型。",
        "The model for the action's own requests.")),
    spec(Attr::Des, &[ParamCheck], Text, "", (
        "向用户询问这个参数时对它的称呼。",
        "What the parameter is called when the user is asked for it.")),
    spec(Attr::Type, &[ParamCheck], Keyword(&["int", "enum", "date"], &["string", "text"]), "", (
        "值的类型。不写表示任意文本。",
        "The value's type. Without one, any text will do.")),
    spec(Attr::PromptRule, &[ParamCheck], Text, "", (
        "告诉模型怎样从对话里提取这个值。",
        "Tells the model how to extract the value from the chat.")),
    spec(Attr::Default, &[ParamCheck], Text, "", (
        "没有给出时使用的值。",
        "The value when none is given.")),
    spec(Attr::Options, &[ParamCheck], Text, "", (
        "枚举的取值，写作 KEY=名称,…；有 sqlRef 时只在查询失败后使用。",
        "An enum's values, as KEY=label,… Beside sqlRef, they serve only if the query fails.")),
    spec(Attr::SqlRef, &[ParamCheck], Reference(Symbol::Sql), "", (
        "给出枚举取值的查询。",
        "A query that lists an enum's values.")),
    spec(Attr::SqlValueField, &[ParamCheck], Column, "", (
        "查询结果里作为取值的列。",
        "The query's column of values.")),
    spec(Attr::SqlLabelField, &[ParamCheck], Column, "", (
        "查询结果里作为名称的列。",
        "The query's column of labels.")),
    spec(Attr::Test, &[Complete], Text, "", (
        "对回复 @fullText 的 SQL 条件，LIKE 区分大小写。不写则总是显示。",
        "An SQL condition on the reply, @fullText. LIKE minds letter case. Without a test, the HTML always shows.")),
    spec(Attr::Default, &[RouterMode], Reference(Symbol::Mode), "", (
        "模型选不出来时使用的模式。",
        "The mode to use when the model picks none.")),
];
