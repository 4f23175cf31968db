use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "empty-step",
    level: Level::Error(Harm::TurnFails),
    about: (
        "步骤至少要有提示词、动作或要等待的参数，否则它不起任何作用。",
        "A step needs prompts, an action or parameters to wait for. Otherwise it has nothing to do.",
    ),
    bad: r#"<step name="export"/>"#,
    good: r#"<step name="export" action="save" actionSqlRef="lastReply"/>"#,
    checks: &[Check::Contents(&[Tag::Step], check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>) {
    let has_task = [Attr::Action, Attr::ValidateParams].iter().any(|&it| step.given(it).is_some());
    if !has_task && !Step(step).has_prompts() {
        let message = msg!(
            "这个步骤不起任何作用：<prompts> 里没有提示词，也没有 action 或 validateParams",
            "The step has nothing to do: no prompt inside <prompts>, no action and no validateParams"
        );
        cx.report(name_span(step), message);
    }
}
