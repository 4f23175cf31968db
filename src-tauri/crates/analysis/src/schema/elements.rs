//! The elements of the format.

use crate::Words;
use mode_syntax::Tag::{self, *};

/// The elements that look for this one among their descendants. None for those that are found anywhere.
pub(crate) fn holders(tag: Tag) -> &'static [Tag] {
    match tag {
        Modes | Mode | RouterMode | Common | Unknown => &[],
        Step | Actions | ParamChecks | Ui => &[Mode],
        Apis | Tools => &[Mode, Common, RouterMode],
        Sqls => &[Mode, Common],
        Prompts => &[Step],
        Prompt => &[Prompts],
        Api => &[Apis],
        Tool => &[Tools],
        Headers | Form | Body => &[Api, Tool],
        Header => &[Headers],
        Field => &[Form],
        Sql => &[Sqls],
        Action => &[Actions],
        ParamCheck => &[ParamChecks],
        Welcome | Complete => &[Ui],
        Route | Reminder => &[RouterMode],
    }
}

pub(crate) fn children_of(parent: Tag) -> impl Iterator<Item = Tag> {
    let belongs = move |tag| match tag {
        Mode | RouterMode | Common => parent == Modes,
        _ => holders(tag).contains(&parent),
    };
    Tag::ALL.iter().copied().filter(move |&tag| belongs(tag))
}

/// Only the first in its holder counts.
pub(crate) fn is_block(tag: Tag) -> bool {
    matches!(tag, Prompts | Apis | Tools | Sqls | Actions | ParamChecks | Ui | Common)
        || matches!(tag, Headers | Form | Body | Welcome | Complete | Reminder)
}

pub(crate) fn holds_only_text(tag: Tag) -> bool {
    matches!(tag, Prompt | Sql | Body | Welcome | Complete | Route | Reminder)
}

pub(crate) fn element_doc(tag: Tag) -> Words {
    match tag {
        Modes => ("文件的根元素。", "The root of a mode file."),
        Mode => ("一个对话流程：它的步骤，以及步骤用到的一切。", "A chat flow: its steps, and all that they use."),
        Step => (
            "向模型发一次请求，之后可以运行一个动作。没有提示词的步骤不调用模型。",
            "One request to the model, and then perhaps an action. A step without prompts calls no model.",
        ),
        Prompts => ("步骤的提示词，按发送顺序排列。", "A step's prompts, in the order they are sent."),
        Prompt => (
            "请求里的一条消息。内容只有一个来源，依次取 sqlRef、action、api、正文。",
            "One message of a request. It has one source: the first of sqlRef, action, api and its text.",
        ),
        Apis => (
            "供提示词、步骤和工具检查调用的 HTTP 接口。",
            "The HTTP endpoints that prompts, steps and tool checks call.",
        ),
        Api => (
            "一个 HTTP 接口。它的正文是用法说明，会附在工具检查之后。",
            "An HTTP endpoint. Its own text is its usage line, which tool checks show to the model.",
        ),
        Tools => ("模型可以选择调用的工具。", "The tools that the model may choose to call."),
        Tool => (
            "HTTP 接口、命令或另一个模式。它会取代同名的 api。",
            "An HTTP endpoint, a command or another mode. It replaces an api of the same name.",
        ),
        Headers => ("随请求发送的 HTTP 头。", "The HTTP headers to send."),
        Header => ("一个 HTTP 头。", "One HTTP header."),
        Form => {
            ("表单字段。GET 请求或有 <body> 时不发送。", "Form fields. They are not sent with GET, or beside a <body>.")
        }
        Field => ("一个表单字段。", "One form field."),
        Body => {
            ("请求体，优先于 <form>。GET 请求不发送。", "The request body. It wins over <form>, and GET ignores it.")
        }
        Sqls => ("具名的 SQL 查询。", "Named SQL queries."),
        Sql => (
            "一个查询。@名称 是绑定值；有多条语句时取最后一个结果。",
            "A query. @name is a bound value, and of several statements the last result counts.",
        ),
        Actions => ("步骤和提示词调用的 Java 类。", "The Java classes that steps and prompts call."),
        Action => (
            "一个 Java 类：处理步骤的回复，或生成提示词的内容。",
            "A Java class that takes a step's reply, or writes a prompt's text.",
        ),
        ParamChecks => {
            ("步骤可以用 validateParams 等待的参数。", "The parameters that a step can wait for with validateParams.")
        }
        ParamCheck => (
            "一个参数：它的类型，以及模型怎样从对话里提取它。",
            "A parameter: its type, and how the model extracts it from the chat.",
        ),
        Ui => ("对话开始和结束时显示的 HTML。", "The HTML shown as a chat starts and as it completes."),
        Welcome => ("新对话开始时显示的 HTML。", "The HTML that opens a new chat."),
        Complete => ("回复满足 test 时，跟在回复之后的 HTML。", "The HTML that follows a reply which passes the test."),
        RouterMode => ("每一轮都让模型从几个模式里选一个。", "Has the model pick one of several modes, on every turn."),
        Route => ("路由可以选择的一个模式的名称。", "The name of a mode that the router may pick."),
        Reminder => ("选不出模式时对用户说的话。", "What the user is told when no mode can be picked."),
        Common => (
            "本文件所有模式共用的 API、工具和查询。模式自己的同名定义优先。",
            "APIs, tools and queries for every mode of the file. A mode's own definition wins.",
        ),
        Unknown => ("", ""),
    }
}
