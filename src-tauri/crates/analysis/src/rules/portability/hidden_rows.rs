use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "hidden-rows",
    level: Level::Portability(Difference::HiddenRows),
    about: (
        "在 Java 库里，AI_CHAT_MSG 还保存工具检查的原始响应等隐藏的行。请在查询里加上 AIM_SKIP_APPEND = 0。",
        "Under emp-script-ai, AI_CHAT_MSG also holds hidden rows, such as the raw response of a tool check. Add AIM_SKIP_APPEND = 0 to the query.",
    ),
    bad: r#"<step name="sum"><prompts><prompt name="chat" role="user" sqlRef="chat"/></prompts></step>
<sqls><sql name="chat">select AIM_MSG from AI_CHAT_MSG where AI_ID = @ai_id</sql></sqls>"#,
    good: r#"<step name="sum"><prompts><prompt name="chat" role="user" sqlRef="chat"/></prompts></step>
<sqls><sql name="chat">select AIM_MSG from AI_CHAT_MSG where AI_ID = @ai_id and AIM_SKIP_APPEND = 0</sql></sqls>"#,
    checks: &[Check::StartTag(&[Tag::Prompt], check)],
};

static MESSAGES: Cues = Cues::new("ai_chat_msg");
static VISIBLE_ONLY: Cues = Cues::new("aim_skip_append|aim_by_user");
static BY_ROLE: Cues = Cues::new("aim_role =|aim_role=|aim_role in");

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    let Source::Sql(reference) = Prompt(prompt).source() else { return };
    let Some(sql) = cx.file.target(prompt, Attr::SqlRef) else { return };
    let text = cx.file.document.slice(sql.content());
    if !MESSAGES.occur_in(text) || VISIBLE_ONLY.occur_in(text) {
        return;
    }
    // Only a tool check stores hidden rows under an ordinary role.
    if cx.file.has_tool_check(prompt) || !BY_ROLE.occur_in(text) {
        let experience = msg!(
            "模型回答用户时，会把内部记录当成对话内容",
            "The user's answer takes internal records for part of the chat"
        );
        let cause = msg!(
            "按手册，AI_CHAT_MSG 只有对话的消息；Java 库还存有隐藏的行。请在查询里加上 AIM_SKIP_APPEND = 0",
            "Under reference AI_CHAT_MSG has only the chat's messages; emp-script-ai adds hidden rows. Add AIM_SKIP_APPEND = 0 to the query"
        );
        cx.report_difference(reference.span(), experience, cause);
    }
}
