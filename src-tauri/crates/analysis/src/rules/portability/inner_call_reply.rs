use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "inner-call-reply",
    level: Level::Portability(Difference::HiddenStepShown),
    about: (
        "emp-script-ai 只在新对话里隐藏 innerCall 步骤。把它放在主步骤之后，并让它只通过 JSON 的 params 传值。",
        "emp-script-ai hides an innerCall step only in a new chat. Have later requests name the main step, and pass values on only through the JSON reply's params.",
    ),
    bad: r#"<step name="screen" innerCall="true"><prompts><prompt name="task" role="system">Answer in JSON.</prompt></prompts></step>"#,
    good: r#"<step name="screen" innerCall="true" validateParams="city"/>"#,
    checks: &[Check::Contents(&[Tag::Step], check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>) {
    if let Some(inner) = step.given(Attr::InnerCall).filter(|_| Step(step).is_inner() && Step(step).has_prompts()) {
        let message = msg!(
            "reference 每轮都隐藏这个回复并留在历史里；emp-script-ai 不保留它，而且从第二轮起把它当作可见的普通步骤。请只用 JSON 的 params 传值，并在之后的请求里指定主步骤",
            "reference hides this reply on every turn and keeps it in the history; emp-script-ai forgets it, and from the second turn treats the step as a visible one. Pass values through the JSON's params, and name the main step in later requests"
        );
        let is_first = || cx.file.mode_of(step).and_then(|mode| mode.steps().next()) == Some(Step(step));
        let is_harmless = !is_first();
        cx.report(inner.span(), message).only_hint_if(is_harmless);
    }
}
