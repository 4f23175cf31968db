//! What each built-in placeholder stands for.

use crate::Words;
use mode_syntax::Builtin::{self, *};

pub(crate) fn builtin_doc(builtin: Builtin) -> Words {
    match builtin {
        RequestId => ("本次对话的 UUID。", "The chat's UUID."),
        AiId => ("本次对话在 AI_CHAT 表里的编号。", "The chat's number in the AI_CHAT table."),
        AiProvider => ("模型服务商的名称。", "The name of the model's provider."),
        AiModel => ("模型的名称。", "The name of the model."),
        Mode => ("模式的名称。", "The name of the mode."),
        Prompt => ("用户本轮的消息。", "The user's message of this turn."),
        Text => {
            ("用户本轮的消息；Java 库只认 @prompt。", "The user's message; emp-script-ai knows it only as @prompt.")
        }
        SysUnid => ("一个新的 UUID。", "A fresh UUID."),
        SysDate => ("当前的日期和时间。", "The present date and time."),
        FullText => ("模型的回复，用在 <complete> 的 test 里。", "The model's reply, in the test of <complete>."),
        Year => ("当前年份。", "The year."),
        Month => ("当前月份，1 到 12。", "The month, from 1 to 12."),
        Day => ("当月的第几天。", "The day of the month."),
        Hour => ("当前小时，0 到 23。", "The hour, from 0 to 23."),
        Minute => ("当前分钟。", "The minute."),
        Second => ("当前秒数。", "The second."),
        Time => ("当前时间，HH:MM:SS。", "The time, as HH:MM:SS."),
        DateStr => ("今天的日期，YYYY-MM-DD。", "Today's date, as YYYY-MM-DD."),
        DateStr1 | DateTimeStr => ("日期和时间，YYYY-MM-DD HH:MM:SS。", "The date and time, as YYYY-MM-DD HH:MM:SS."),
        Season => ("当前季度，1 到 4。", "The quarter of the year, from 1 to 4."),
        Host => ("站点地址；在 Java 库里只是主机名。", "The site's address; under emp-script-ai, only its host name."),
        Http => ("站点地址，不含应用路径。", "The site's address, without the application's path."),
        HostProtocol => ("http 或 https。", "http or https."),
        HostPort => ("站点的端口。", "The site's port."),
        HostContext | Cp => ("应用的路径，例如 /app。", "The application's path, such as /app."),
        HostBase => (
            "应用的完整地址，API 地址通常以它开头。",
            "The application's full address, with which an API's url usually starts.",
        ),
        Cpf => ("对话页面的路径。", "The path of the chat's page."),
        CpfAll => ("对话页面的路径和查询串。", "The path and query string of the chat's page."),
        Query => ("请求的查询串，不含 EWA 自己的参数。", "The request's query string, without EWA's own parameters."),
        QueryAll => ("请求的完整查询串。", "The request's whole query string."),
    }
}
