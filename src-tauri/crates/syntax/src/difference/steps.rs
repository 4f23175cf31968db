//! The differences in which steps run, and what they and the router do.

use super::Consequence::*;
use super::Entry;

pub(super) const ONE_STEP: Entry = Entry {
    consequence: BreaksChat,
    topic: ("步骤", "Steps"),
    reference: (
        "每轮按顺序运行所有步骤；指定了步骤则只运行它。",
        "A turn runs every step in order, or only the step it names.",
    ),
    library: (
        "每轮只运行一个步骤：第一个，或指定的那个。新对话会先运行第一个带提示词的 innerCall 步骤，再转到第一个带提示词的普通步骤。",
        "A turn runs one step: the first, or the one it names. A new chat runs its first innerCall step with prompts, then moves to the first ordinary step with prompts.",
    ),
    fix: (
        "让页面在请求里用 step 指定步骤，或把步骤合并成一个。",
        "Have the page name the step in each request, or merge the steps.",
    ),
};

pub(super) const HIDDEN_REPLY_FORGOTTEN: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("innerCall 的回复", "The innerCall reply"),
    reference: ("对用户隐藏，但留在历史里。", "The user does not see it, but the history keeps it."),
    library: (
        "后面的步骤看不到它，因为历史里不保留。",
        "Later steps do not see it, because the history does not keep it.",
    ),
    fix: ("只通过回复 JSON 里的 params 传值。", "Pass values on only through the params of the JSON reply."),
};

pub(super) const HIDDEN_STEP_SHOWN: Entry = Entry {
    consequence: BreaksChat,
    topic: ("之后几轮的 innerCall", "innerCall on later turns"),
    reference: ("每一轮都隐藏。", "The step is hidden on every turn."),
    library: (
        "从第二轮起，用户会看到这个步骤的回复，后面的步骤不再运行。",
        "From the second turn on, the user sees its reply, and no later step runs.",
    ),
    fix: (
        "把主步骤放在最前面，或让页面从第二轮起用 step 指定主步骤。",
        "Put the main step first, or have the page name it from the second turn on.",
    ),
};

pub(super) const HIDDEN_JSON: Entry = Entry {
    consequence: BreaksChat,
    topic: ("innerCall 回复里的 JSON", "JSON in the innerCall reply"),
    reference: (
        "代码围栏、多余文字和思考块里外的 JSON 都能读出。",
        "It is found inside fences and prose, and after a think block.",
    ),
    library: (
        "回复不以 { 开头时，params、RST 和 validateParams 全部被忽略。其后的文字、多余的逗号、单引号和不带引号的词可以接受，重复的键不行。",
        "Unless the reply starts with {, its params, RST and validateParams are all ignored. Text after the object, trailing commas, single quotes and bare words pass; a repeated key does not.",
    ),
    fix: ("在提示词里要求只输出 JSON，不要代码围栏。", "Have the prompt ask for JSON alone, with no fence."),
};

pub(super) const HIDDEN_FAILURE: Entry = Entry {
    consequence: BreaksChat,
    topic: ("innerCall 失败", "A failure in the innerCall step"),
    reference: ("本轮失败。", "It fails the turn."),
    library: (
        "不报任何错误，本轮起始的步骤被当作普通步骤运行，用户会看到它的回复。",
        "No error is shown. The step that the turn began on runs as an ordinary one, and the user sees its reply.",
    ),
    fix: ("把主步骤放在最前面。", "Put the main step first."),
};

pub(super) const HIDDEN_ACTION: Entry = Entry {
    consequence: BreaksChat,
    topic: ("innerCall 步骤的动作", "The action of an innerCall step"),
    reference: ("在回复之后运行。", "It runs after the reply."),
    library: ("隐藏调用不运行动作。", "The hidden call runs no action."),
    fix: ("把动作移到普通步骤上。", "Move the action to an ordinary step."),
};

pub(super) const STREAMING: Entry = Entry {
    consequence: BreaksChat,
    topic: ("流式输出", "Streaming"),
    reference: ("每个步骤按自己的 stream 设置。", "Each step streams if it says so."),
    library: (
        "请求按 ai_stream 或本轮起始步骤的设置发出，却按当前步骤的设置读取；两者不一致，用户就得不到回复。按非流式读取的流会连同 data: 行整个存入历史。",
        "The request follows ai_stream or the step that the turn began on, but is read as the current step says. If they disagree, the user gets no reply. A stream that is read as one response goes into the history whole, with its data: lines.",
    ),
    fix: ("让第一个步骤和主步骤的 stream 相同。", "Give the first step and the main step the same stream."),
};

pub(super) const GATE: Entry = Entry {
    consequence: BreaksChat,
    topic: ("validateParams", "validateParams"),
    reference: (
        "任何步骤都会等到参数齐全且类型正确；缺少时先让模型提取，仍然缺少就向用户提问。",
        "Any step waits until its parameters are there and of the right type. The model is asked to extract them, then the user is asked.",
    ),
    library: (
        "参数不全时步骤照样运行。只在新对话里检查 innerCall 回复中的值是否缺失、为空或为数字 0，不检查类型，名称区分大小写，提问总是中文。",
        "A step runs without its parameters. Only a new chat's innerCall reply is checked, for absent or blank values and the number 0. Types are not checked, letter case counts, and the question is always in Chinese.",
    ),
    fix: (
        "把 validateParams 写在以 JSON 返回这些值的 innerCall 步骤上。",
        "Put validateParams on an innerCall step whose prompt returns the values as JSON.",
    ),
};

pub(super) const EXTRACTION: Entry = Entry {
    consequence: CostsMoney,
    topic: ("参数提取", "Parameter extraction"),
    reference: (
        "只在缺少参数时请求模型，已有的有效值会保留。",
        "The model is asked only when a parameter is lacking, and valid values are kept.",
    ),
    library: (
        "每次回复之后都多请求一次模型，重新提取全部参数并覆盖旧值，且不使用 promptRule 和 SQL 选项。",
        "Every reply is followed by one more model call, which extracts all parameters again and replaces the saved ones, without promptRule or SQL options.",
    ),
    fix: ("不需要保存参数时，去掉 paramChecks。", "Remove paramChecks if nothing reads the saved values."),
};

pub(super) const PROMPTLESS: Entry = Entry {
    consequence: BreaksChat,
    topic: ("没有提示词的步骤", "A step without prompts"),
    reference: (
        "从不请求模型；没有文本时，动作不运行或得到空文本。",
        "It never calls the model. With no text, its action is skipped or gets an empty input.",
    ),
    library: (
        "在新对话里，它只带着用户消息请求模型。之后几轮，动作没有文本就会使本轮失败。",
        "On a new chat it calls the model with the user's message alone. Later, an action with no text fails the turn.",
    ),
    fix: (
        "给步骤写上一定有结果的 actionSqlRef，并且只在第一次回复之后请求它。",
        "Give the step an actionSqlRef that always has text, and request it only after a reply.",
    ),
};

pub(super) const ACTION_INPUT: Entry = Entry {
    consequence: BreaksChat,
    topic: ("动作得到的文本", "What an action gets"),
    reference: (
        "动作得到 actionSqlRef 的结果，没有则得到回复。",
        "On a step with prompts, the action gets the rows of actionSqlRef, or else the reply.",
    ),
    library: (
        "步骤有提示词时，动作得到回复；非流式时得到整个响应体。",
        "On a step with prompts, the action gets the reply or, unstreamed, the whole response body.",
    ),
    fix: ("把动作放进没有提示词的步骤。", "Move the action to a step without prompts."),
};

pub(super) const ACTION_HISTORY: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("带动作的步骤的历史", "The history of a step with an action"),
    reference: ("它的消息留在历史里。", "Its messages stay in the history."),
    library: (
        "本轮起始的步骤带动作时，这一轮的消息都不进入历史。",
        "If the step that a turn began on has an action, none of the turn's messages enter the history.",
    ),
    fix: ("把动作放进没有提示词的步骤。", "Move the action to a step without prompts."),
};

pub(super) const ACTION_HIDES_REPLY: Entry = Entry {
    consequence: BreaksChat,
    topic: ("带动作的步骤的回复", "The reply of a step with an action"),
    reference: ("用户能看到回复。", "The user sees the reply."),
    library: (
        "流式时用户看不到回复，只看到“数据处理中”和一串点。",
        "If the step streams, the user never sees the reply, only a progress notice and dots.",
    ),
    fix: ("把动作放进没有提示词的步骤。", "Move the action to a step without prompts."),
};

pub(super) const COMPLETE: Entry = Entry {
    consequence: BreaksChat,
    topic: ("complete", "complete"),
    reference: ("条件可以使用任何占位符，适用于任何回复。", "The test may use any placeholder, on any reply."),
    library: (
        "只认 @fullText（区分大小写），且只用于流式步骤。回复里有中文标点、双引号、#、?、;、-- 等字符时，条件一律不成立。",
        "It knows only @fullText, in that letter case, and only after a streamed step. Chinese punctuation, a double quote, #, ?, ; or -- in the reply makes the test false.",
    ),
    fix: ("把步骤改为流式，并去掉 test。", "Stream the step, and remove the test."),
};

pub(super) const COMPLETE_DIALECT: Entry = Entry {
    consequence: BreaksChat,
    topic: ("complete 条件的 SQL", "The SQL of a complete test"),
    reference: ("可以使用 SQL Server 的函数。", "It may use the functions of SQL Server."),
    library: (
        "条件总是在 HSQLDB 上运行：LEN、CHARINDEX 或单独一个数字都会使它不成立。",
        "It always runs on HSQLDB, where LEN, CHARINDEX or a bare number makes it false.",
    ),
    fix: ("改用 LENGTH、LOCATE 或 LIKE。", "Use LENGTH, LOCATE or LIKE."),
};

pub(super) const ROUTING: Entry = Entry {
    consequence: BreaksChat,
    topic: ("路由", "Routing"),
    reference: (
        "模型只能在列出的路由里选择，名称不分大小写。",
        "The model picks among the listed routes, and names ignore letter case.",
    ),
    library: (
        "模型写对名称就能进入任何已加载的模式，default 区分大小写。消息为空或没有有效路由时直接失败。之后几轮的 @mode 是路由的名称。",
        "The model can pick any loaded mode by its exact name, and default minds letter case. A blank message, or no existing route, fails without asking. On later turns @mode is the router's name.",
    ),
    fix: (
        "把 default 和每个 route 写得与模式名完全一致。",
        "Spell default and each route exactly as the mode is named.",
    ),
};

pub(super) const ENCODING: Entry = Entry {
    consequence: BreaksChat,
    topic: ("文件编码", "The file's encoding"),
    reference: ("任何编码都能读取。", "Any encoding is read."),
    library: (
        "带 BOM 或声明前有空白的文件无法加载；其他文件一律按 UTF-8 读取。",
        "A file with a BOM, or white space before its declaration, does not load. Every other is read as UTF-8.",
    ),
    fix: ("保存为不带 BOM 的 UTF-8。", "Save the file as UTF-8 without a BOM."),
};
