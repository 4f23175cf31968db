use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "step-not-reached",
    level: Level::Portability(Difference::OneStep),
    about: (
        "Java 库每轮只运行一个步骤，其余的只有在请求里指定才会运行。让页面请求这个步骤，并在上线检查里声明。",
        "emp-script-ai runs one step a turn, and the others only when a request names them. Have the page request the step, and declare in the Deploy pane that it does.",
    ),
    bad: r#"<step name="plan" action="draft"/>
<step name="export" action="save"/>"#,
    good: r#"<step name="plan" action="draft"/>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let mode = Mode(mode);
    if !cx.file.is_chat_mode(mode) {
        return;
    }
    let turns = cx.file.turns(mode);
    for step in mode.steps().filter(|&step| !turns.iter().any(|turn| turn.runs(step))) {
        let name = step.name();
        let experience = match step.value(Attr::Action) {
            Some(action) => msg!(
                "用户的结果不会被保存或导出，因为动作 {action} 永远不会运行",
                "The user's result is never saved or exported, because the action {action} never runs"
            ),
            None if step.is_inner() => {
                msg!("用户的对话不会经过步骤 {name}", "The user is answered without the step {name}")
            }
            None if step.has_prompts() => {
                msg!("用户永远得不到步骤 {name} 的回复", "The user never gets the reply of the step {name}")
            }
            // `gate-not-enforced` or `empty-step` has it.
            None => continue,
        };
        let cause = msg!(
            "按手册，每轮都运行这个步骤；Java 库只在请求指定它时才运行。请让页面用 step={name} 请求它",
            "reference runs this step on every turn; emp-script-ai only when a request names it. Have the page request it with step={name}"
        );
        let diagnostic = cx.report_difference(name_span(*step), experience, cause);
        if step.is_inner() && step.given(Attr::Action).is_none() {
            // Requested by name, it would be shown to the user.
            diagnostic.causes(Consequence::ChangesPrompt);
        } else {
            diagnostic.ask_page(mode, step, RequestTime::AfterReply);
        }
    }
}
