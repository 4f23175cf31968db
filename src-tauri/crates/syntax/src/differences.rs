//! The wording of the profile table: topic, `reference` and `emp-script-ai`, each in Chinese and English.

pub(crate) const DIFFERENCES: [[(&str, &str); 3]; 18] = [
    [
        ("步骤", "Steps"),
        (
            "每轮按顺序运行所有步骤；指定了步骤则只运行它。",
            "A turn runs every step in order, or only the step it names.",
        ),
        (
            "每轮只运行一个步骤：第一个，或指定的那个。新对话会先运行第一个 innerCall 步骤，再转到第一个带提示词的普通步骤。",
            "A turn runs one step: the first, or the one it names. A new chat runs its first innerCall step, then moves to the first ordinary step that has prompts.",
        ),
    ],
    [
        ("innerCall 的回复", "The innerCall reply"),
        (
            "对用户隐藏，但留在历史里。其中 JSON 的 params 会保存，RST: false 会用 message 结束本轮。",
            "The user does not see it, but the history keeps it. Its JSON can save params, or end the turn with RST: false and a message.",
        ),
        (
            "只认纯 JSON，且不留在历史里。从第二轮起，它只是一个用户可见的普通步骤。",
            "Only plain JSON counts, and the history does not keep it. From the second turn on, the step is an ordinary one that the user sees.",
        ),
    ],
    [
        ("流式输出", "Streaming"),
        ("每个步骤按自己的 stream 设置。", "Each step streams if it says so."),
        (
            "请求按 ai_stream 或本轮起始步骤的设置发出，却按当前步骤的设置读取；两者不一致，回复就会丢失。",
            "The request follows ai_stream or the step that the turn began on, but is read as the current step says. If they disagree, the reply is lost.",
        ),
    ],
    [
        ("validateParams", "validateParams"),
        (
            "任何步骤都会等到参数齐全且类型正确；缺少时先让模型提取，仍然缺少就向用户提问。",
            "Any step waits until its parameters are there and of the right type. The model is asked to extract them, then the user is asked.",
        ),
        (
            "只在新对话里检查 innerCall 回复中的值是否为空或 0，不检查类型。每次回复之后都重新提取全部参数并覆盖旧值，且不使用 promptRule 和 SQL 选项。",
            "Only a new chat's innerCall reply is checked, for blank or zero values and not for type. After every reply all parameters are extracted again and replaced, without promptRule or SQL options.",
        ),
    ],
    [
        ("步骤上的 api", "api on a step"),
        (
            "会调用，结果作为用户消息接在提示词之后。",
            "It is called, and its response follows the prompts as a user message.",
        ),
        ("从不调用。", "It is never called."),
    ],
    [
        ("提示词上的 api", "api on a prompt"),
        ("每轮重新调用，新结果替换旧结果。", "It is called on every turn, and the new response replaces the old."),
        ("只要旧结果还在历史里，就不再调用。", "It is not called again while its response is in the history."),
    ],
    [
        ("提示词里的占位符", "Placeholders in a prompt"),
        ("只替换正文和 prefix 里的 @EWA… 内置值。", "Only @EWA… built-ins are replaced, in written text and prefix."),
        (
            "全部替换，连查询结果和 API 响应里的也不例外；useMode 的提示词则完全不替换。",
            "All are replaced, even inside rows and responses; none are in the prompts of a useMode mode.",
        ),
    ],
    [
        ("未定义的占位符", "An undefined placeholder"),
        ("原样保留。", "It stays as written."),
        ("被删除，所以邮箱地址会丢掉域名。", "It is removed, so an e-mail address loses its domain."),
    ],
    [
        ("占位符的名称", "Placeholder names"),
        (
            "区分大小写（@ewa.cp 除外），由英文字母、数字和 _ 组成，或取最长的内置名称。",
            "Letter case counts (but for @ewa.cp). A name is ASCII letters, digits and _, or the longest built-in.",
        ),
        (
            "不分大小写，名称会连上后面的 . : - 和汉字。以 _date、_time、_datetime、_money 结尾的值会重新格式化；.N、.md5、.sha256 会改写值。",
            "Any letter case, and a name takes in any . : - or Chinese that follows. Names ending in _date, _time, _datetime or _money are reformatted; .N, .md5 and .sha256 change the value.",
        ),
    ],
    [
        ("内置值", "Built-ins"),
        (
            "日期数字不补零，HOST 是完整地址，末尾没有斜杠，@text 是用户消息。",
            "Date parts have no leading zero, HOST is a URL, nothing ends in a slash, and @text is the user's message.",
        ),
        (
            "日期数字补足两位，HOST 只是主机名，HTTP 和 HOST_BASE 以斜杠结尾，@text 未定义。",
            "Date parts have two digits, HOST is a bare name, HTTP and HOST_BASE end in a slash, and @text is undefined.",
        ),
    ],
    [
        ("<body>", "<body>"),
        ("其中的占位符会被替换。", "Its placeholders are replaced."),
        ("原样发送。", "It is sent as written."),
    ],
    [
        ("refRequest 和 key", "refRequest and key"),
        (
            "refRequest 在查询串里加上 request_id；key 作为 X-Api-Key 发送。",
            "refRequest adds request_id to the query; key is sent as X-Api-Key.",
        ),
        (
            "refRequest 转发调用方的请求头；key 不会发送。",
            "refRequest forwards the caller's headers; key is never sent.",
        ),
    ],
    [("API 成功的标准", "API success"), ("任何 2xx 状态。", "Any 2xx status."), ("只有 200。", "Status 200 alone.")],
    [
        ("工具检查", "The tool check"),
        (
            "每轮一次，容许代码围栏和多余文字，args 可省略。所有检查的结果合成一条系统消息。",
            "It runs once a turn, sees past fences and prose, and needs no args. The results of all checks form one system message.",
        ),
        (
            "有了历史之后，检查和工具每轮都运行两次。只认纯 JSON，没有 args 就不调用。只保留最后一个检查的结果，角色与它相同。",
            "Once there is a history, the check and its tools run twice a turn. It takes only plain JSON, and skips a call without args. Only the last check's results are kept, in that prompt's role.",
        ),
    ],
    [
        ("采样参数", "Sampling"),
        ("responseFormat 和取值为 0 的参数都会发送。", "responseFormat is sent, and so is a value of 0."),
        (
            "responseFormat 只对 useMode 生效；取值为 0 的参数不发送。",
            "responseFormat is sent only for useMode; a value of 0 is not sent.",
        ),
    ],
    [
        ("既有提示词又有动作的步骤", "A step with prompts and an action"),
        (
            "动作得到 actionSqlRef 的结果，没有则得到回复。",
            "The action gets the rows of actionSqlRef, or else the reply.",
        ),
        (
            "动作得到回复；非流式时得到整个响应体。该步骤的消息不进入之后的历史。",
            "The action gets the reply or, unstreamed, the whole response body. Later history leaves the step's messages out.",
        ),
    ],
    [
        ("multiOnlyUserMsg", "multiOnlyUserMsg"),
        ("历史里不含模型之前的回复。", "The history leaves out the model's earlier replies."),
        (
            "只在子对话里生效：把之前的输入并入本条消息。",
            "It acts only in a child chat, where earlier inputs are folded into the message.",
        ),
    ],
    [
        ("complete", "complete"),
        ("条件可以使用任何占位符，适用于任何回复。", "The test may use any placeholder, on any reply."),
        (
            "只认 @fullText，且只用于流式步骤。回复里有中文标点、双引号、#、?、;、-- 等字符时，条件一律不成立。",
            "It knows only @fullText, and only after a streamed step. Chinese punctuation, a double quote, #, ?, ; or -- in the reply makes the test false.",
        ),
    ],
];
