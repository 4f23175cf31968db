use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "action-input",
    level: Level::Portability(Difference::ActionInput),
    about: (
        "步骤既有提示词又有动作时，emp-script-ai 忽略 actionSqlRef，非流式时把整个响应体交给动作，而且不把这一步留在历史里。把动作放进一个没有提示词的步骤。",
        "On a step with prompts and an action, emp-script-ai ignores actionSqlRef, hands over the whole response body if unstreamed, and leaves the step out of the history. Give the action a step without prompts.",
    ),
    bad: r#"<step name="plan" action="save"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>"#,
    good: r#"<step name="plan"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>
<step name="export" action="save" actionSqlRef="lastReply"/>"#,
    checks: &[Check::Contents(&[Tag::Step], check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>) {
    let Some(action) = step.given(Attr::Action).filter(|_| Step(step).has_prompts()) else { return };
    let (message, is_harmless) = match (step.given(Attr::ActionSqlRef), Step(step).streams()) {
        (Some(_), _) => (
            msg!(
                "reference 把 actionSqlRef 的结果交给动作；emp-script-ai 交给它的是回复。请把动作放进没有提示词的步骤",
                "reference gives the action the rows of actionSqlRef; emp-script-ai gives it the reply. Move the action to a step without prompts"
            ),
            false,
        ),
        (None, false) => (
            msg!(
                "reference 把回复交给动作；非流式时 emp-script-ai 交给它的是整个响应体。请改用流式，或把动作放进没有提示词的步骤",
                "reference gives the action the reply; unstreamed, emp-script-ai gives it the whole response body. Stream the step, or move the action to a step without prompts"
            ),
            false,
        ),
        (None, true) => (
            msg!(
                "reference 把这一步留在历史里；因为有动作，emp-script-ai 不保留它。需要历史的话，请把动作放进没有提示词的步骤",
                "reference keeps this step in the history; because of its action, emp-script-ai does not. If the history matters, move the action to a step without prompts"
            ),
            true,
        ),
    };
    cx.report(action.span(), message).only_hint_if(is_harmless);
}
