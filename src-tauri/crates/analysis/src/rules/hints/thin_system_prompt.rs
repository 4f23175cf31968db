use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "thin-system-prompt",
    level: Level::Hint,
    about: (
        "好的系统提示词会写明角色、输出格式、约束，并给出示例。",
        "A good system prompt gives a role, an output format, constraints and an example.",
    ),
    bad: r#"<prompt name="role" role="system">Plan trips.</prompt>"#,
    good: r#"<prompt name="role" role="system">You are a travel planner. Never invent a price.
Format: one line a day. Example: "Day 1: Oslo, the harbour".</prompt>"#,
    checks: &[Check::Contents(&[Tag::Step], check)],
};

static PARTS: [(&str, &str, Cues); 4] = [
    (
        "角色",
        "a role",
        Cues::new("you are|you're|act as|your role|your job|your task|role:|你是|您是|作为|角色|扮演|担任|你负责"),
    ),
    (
        "输出格式",
        "an output format",
        Cues::new(
            "format|json|output|markdown|</|answer in|answer with|reply in|reply with|respond|格式|输出|返回|标签|列出",
        ),
    ),
    (
        "约束",
        "constraints",
        Cues::new(
            "must|never|only|do not|don't|avoid|always|at most|rule|必须|禁止|不得|不要|不能|只|仅|严禁|规则|最多|不超过",
        ),
    ),
    (
        "示例",
        "an example",
        Cues::new("example|e.g.|such as|for instance|{\"|</|例如|示例|比如|举例|样例|范例|例：|如："),
    ),
];

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>) {
    let sent = || Step(step).prompts().filter(|prompt| !prompt.is_tool_check());
    let is_written = |prompt: &Prompt<'_>| matches!(prompt.source(), Source::Text) && !prompt.text().is_empty();
    let Some(system) = sent().find(|prompt| prompt.role() == Role::System && is_written(prompt)) else { return };
    // The step's other prompts often carry the format and the example.
    let missing: Vec<_> = PARTS.iter().filter(|(_, _, cues)| !may_say(sent(), |text| cues.occur_in(text))).collect();
    if !missing.is_empty() {
        let zh = missing.iter().map(|part| part.0).collect::<Vec<_>>().join("、");
        let en = missing.iter().map(|part| part.1).collect::<Vec<_>>().join(", ");
        cx.report(name_span(*system), msg!("系统提示词似乎缺少：{zh}", "The system prompt seems to lack {en}"));
    }
}
