use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "action-input",
    level: Level::Portability(Difference::ActionInput),
    about: (
        "步骤既有提示词又有动作时，Java 库忽略 actionSqlRef，流式时不向用户显示回复，非流式时把整个响应体交给动作，而且不把这一步留在历史里。隐藏调用则不运行动作。把动作放进一个没有提示词的步骤。",
        "On a step with prompts and an action, emp-script-ai ignores actionSqlRef, hides a streamed reply from the user, hands over the whole response body if unstreamed, and leaves the step out of the history. A hidden call runs no action. Give the action a step without prompts.",
    ),
    bad: r#"<step name="plan" action="save"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>"#,
    good: r#"<step name="plan"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>
<step name="export" action="save" actionSqlRef="lastReply"/>"#,
    checks: &[Check::Contents(&[Tag::Step], check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>) {
    let step = Step(step);
    let Some(action) = step.given(Attr::Action).filter(|_| step.has_prompts()) else { return };
    let name = action.trimmed();
    let (experience, cause) = if step.is_inner() {
        (
            msg!("动作 {name} 不会为用户的第一条消息运行", "The action {name} never runs for the user's first message"),
            msg!(
                "按手册会在回复之后运行它；Java 库的隐藏调用不运行动作",
                "reference runs it after the reply; the hidden call of emp-script-ai runs no action"
            ),
        )
    } else if step.streams() {
        (
            msg!(
                "用户看不到回复，只看到“数据处理中”、一串点和动作 {name} 的结果",
                "The user never sees the reply, only a progress notice, dots and the result of the action {name}"
            ),
            msg!(
                "按手册会显示回复并留在历史里；Java 库只把它交给动作，而且忽略 actionSqlRef",
                "reference shows the reply and keeps it in the history; emp-script-ai only hands it to the action, and ignores actionSqlRef"
            ),
        )
    } else {
        (
            msg!(
                "用户的结果可能存错，因为动作 {name} 得到的是服务商的整个响应体",
                "The user's result may be saved wrongly, because the action {name} gets the provider's whole response body"
            ),
            msg!(
                "按手册，交给它的是回复或 actionSqlRef 的结果；步骤不是流式的，Java 库两者都不给",
                "reference gives it the reply or the rows of actionSqlRef; on an unstreamed step emp-script-ai gives neither"
            ),
        )
    };
    let advice = msg!("请把动作放进没有提示词的步骤", "Move the action to a step without prompts");
    let remedy = offer_action_step(cx.file, step);
    cx.report_difference(action.span(), experience, led_by(&cause, &advice)).fixes.extend(remedy);
}
