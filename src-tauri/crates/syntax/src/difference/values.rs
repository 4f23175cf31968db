//! The differences in placeholders, and rows as text.

use super::Consequence::*;
use super::Entry;

pub(super) const PROMPT_PLACEHOLDERS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("提示词里的占位符", "Placeholders in a prompt"),
    reference: (
        "只替换正文和 prefix 里的 @EWA… 内置值。",
        "Only @EWA… built-ins are replaced, in written text and prefix.",
    ),
    library: (
        "全部替换，连查询结果和 API 响应里的也不例外；useMode 的提示词则完全不替换。",
        "All are replaced, even inside rows and responses; none are in the prompts of a useMode mode.",
    ),
    fix: ("通过 sqlRef 或 api 提供这个值。", "Supply the value through sqlRef or api."),
};

pub(super) const UNDEFINED_PLACEHOLDER: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("未定义的占位符", "An undefined placeholder"),
    reference: ("原样保留。", "It stays as written."),
    library: ("被删除，所以邮箱地址会丢掉域名。", "It is removed, so an e-mail address loses its domain."),
    fix: (
        "在地址里写 %40，在 HTML 里写字符引用，在提示词里写全角的＠。",
        "Write the @ as %40 in an address, as a character reference in HTML, and as the full-width ＠ in a prompt.",
    ),
};

pub(super) const PLACEHOLDER_NAMES: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("占位符的名称", "Placeholder names"),
    reference: (
        "区分大小写（@ewa.cp 除外），由英文字母、数字和 _ 组成，或取最长的内置名称。",
        "Letter case counts (but for @ewa.cp). A name is ASCII letters, digits and _, or the longest built-in.",
    ),
    library: (
        "不分大小写，名称会连上后面的 . : - 和汉字。以 _date、_time、_datetime 结尾的值会按空格截断，_money 会重新格式化；.N、.md5、.sha256 会改写值。",
        "Any letter case, and a name takes in any . : - or Chinese that follows. The value of a name ending in _date, _time or _datetime is cut at its spaces, and _money is reformatted; .N, .md5 and .sha256 change the value.",
    ),
    fix: ("在名称后留一个空格，并避开这些结尾。", "Leave a space after a name, and avoid these endings."),
};

pub(super) const BUILTINS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("内置值", "Built-ins"),
    reference: (
        "日期数字不补零，HOST 是完整地址，末尾没有斜杠，@text 是用户消息。",
        "Date parts have no leading zero, HOST is a URL, nothing ends in a slash, and @text is the user's message.",
    ),
    library: (
        "日期数字补足两位，HOST 只是主机名，HTTP 和 HOST_BASE 以斜杠结尾，@text 未定义，@sys_date 在文本里是星期。另外定义了 @EWA.DATE、@AIM_STEP 等名称。",
        "Date parts have two digits, HOST is a bare name, HTTP and HOST_BASE end in a slash, @text is undefined, and @sys_date in text is the weekday. A few more names are defined, such as @EWA.DATE and @AIM_STEP.",
    ),
    fix: ("改用 @prompt、@EWA.HOST_BASE 和 @EWA.DATE.STR。", "Use @prompt, @EWA.HOST_BASE and @EWA.DATE.STR."),
};

pub(super) const SAVED_PARAMS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("已保存的参数", "Saved parameters"),
    reference: ("处处可用；请求里的值优先。", "They are defined everywhere, and the request's values win."),
    library: (
        "在带 sqlRef 的提示词运行之前，它们都没有值；之后它们会盖过请求里的值，即使保存的只是默认值。",
        "They are undefined until a prompt with sqlRef has run in the turn. From then on they replace the request's values, even with a saved default.",
    ),
    fix: (
        "让页面在每次请求里带上这些值，或把带 sqlRef 的提示词放在最前面。",
        "Have the page send the values with each request, or put a prompt with sqlRef first.",
    ),
};

pub(super) const RAW_VALUES: Entry = Entry {
    consequence: BreaksChat,
    topic: ("值的转义", "Escaping of values"),
    reference: ("值会按所在位置编码、转义或绑定。", "A value is encoded, escaped or bound, as its place needs."),
    library: (
        "值被原样拼入：URL 里的空格会使本轮失败，& 会拆开参数，命令会多出参数。",
        "Values are pasted in as they are: a space in a URL fails the turn, an & splits a parameter, and a command gets more arguments.",
    ),
    fix: ("用 POST 和 form 传递可能含有这些字符的值。", "Send such values by POST, in a form."),
};

pub(super) const SQL_PLACEHOLDERS: Entry = Entry {
    consequence: BreaksChat,
    topic: ("查询里的占位符", "Placeholders in a query"),
    reference: (
        "字符串里的 @ 和用 DECLARE 声明的变量保持不变。",
        "An @ in a string, and a declared variable, are left alone.",
    ),
    library: (
        "每个 @名称 都会被替换，没有值就成为 null，所以 DECLARE @n 和写在引号里的占位符会使查询失败。名称会连上后面的 -。",
        "Every @name is replaced, or becomes null, so DECLARE @n and a placeholder inside quotes fail the query. A name takes in a - that follows.",
    ),
    fix: (
        "不要声明变量，把占位符写在引号之外，并在其后留一个空格。",
        "Declare no variables, keep placeholders outside quotes, and follow each with a space.",
    ),
};

pub(super) const CELLS: Entry = Entry {
    consequence: Cosmetic,
    topic: ("单元格的写法", "How cells are written"),
    reference: ("日期和数字按数据库里的样子写出。", "Dates and numbers are written as the database holds them."),
    library: (
        "日期时间以 .0 结尾，XML 里还多一个 _TS 属性；浮点数以 .0 结尾，布尔值是 true 或 false，BIGINT 在 JSON 里是字符串。",
        "A timestamp ends in .0, and has a second attribute _TS in XML. A double ends in .0, a boolean is true or false, and a BIGINT is a string in JSON.",
    ),
    fix: ("在查询里把这一列转换成文本。", "Convert the column to text in the query."),
};

pub(super) const JSON_TEXT: Entry = Entry {
    consequence: Cosmetic,
    topic: ("生成的 JSON", "Generated JSON"),
    reference: ("键按列或参数的顺序排列。", "Keys are in the order of the columns or arguments."),
    library: (
        "键按 Java 的 HashMap 顺序排列，弯引号、破折号等字符写成 \\u 转义。",
        "Keys are in the order of Java's HashMap, and curly quotes, dashes and the like are written as \\u escapes.",
    ),
    fix: ("顺序重要时改用 CSV。", "Use CSV where the order matters."),
};

pub(super) const GROUPED_PASSWORDS: Entry = Entry {
    consequence: ChangesPrompt,
    topic: ("分组 JSON 里的密码列", "Password columns in grouped JSON"),
    reference: ("和其他格式一样显示为 ******。", "They read ******, as in every other shape."),
    library: ("不做脱敏，密码会发给模型。", "They are not masked, so the passwords go to the model."),
    fix: ("不要在查询里选出这些列。", "Leave these columns out of the query."),
};
