use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "inner-call-reply",
    level: Level::Portability(Difference::HiddenStepShown),
    about: (
        "Java 库只在新对话里隐藏 innerCall 步骤。把主步骤放在最前面，或让页面从第二轮起指定主步骤。",
        "emp-script-ai hides an innerCall step only in a new chat. Put the main step first, or have the page name it from the second turn on.",
    ),
    bad: r#"<step name="screen" innerCall="true"><prompts><prompt name="task" role="system">Answer in JSON.</prompt></prompts></step>"#,
    good: r#"<step name="screen" innerCall="true" validateParams="city"/>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let mode = Mode(mode);
    if !cx.file.is_chat_mode(mode) {
        return;
    }
    let later_turn = cx.file.later_turn(mode);
    for step in mode.steps().filter(|step| step.is_inner() && step.has_prompts()) {
        let Some(attribute) = step.given(Attr::InnerCall) else { continue };
        if later_turn.runs(step) {
            report_shown(cx, mode, step, attribute.span());
            continue;
        }
        let experience = msg!(
            "回答用户时，模型看不到这个步骤的回复",
            "The user is answered by a model that has not seen this step's reply"
        );
        let cause = msg!(
            "按手册，每轮都运行它并留在历史里；Java 库只在新对话里运行，而且不保留回复。请只用 JSON 的 params 传值",
            "reference runs it on every turn and keeps the reply; emp-script-ai only in a new chat, and forgets it. Pass values on through the JSON's params"
        );
        cx.report_difference(attribute.span(), experience, cause)
            .only_hint_if(true)
            .causes(Difference::HiddenReplyForgotten.consequence());
    }
}

fn report_shown<'a>(cx: &mut Context<'a>, mode: Mode<'a>, inner: Step<'a>, span: Span) {
    let name = inner.name();
    let experience = msg!(
        "从第二条消息起，用户看到的是步骤 {name} 的内部回复，而不是回答",
        "From the second message on, the user sees the internal reply of {name} in place of an answer"
    );
    let cause = msg!(
        "按手册，每轮都隐藏它；Java 库只在新对话里隐藏，之后只运行这一个步骤。请把主步骤放在最前面，或让页面指定主步骤",
        "reference hides it on every turn; emp-script-ai only in a new chat, and later runs it alone. Put the main step first, or have the page name it"
    );
    report_wrong_start(cx, mode, inner, span, led_by(&experience, &cause));
}

/// For a step on which turns should not begin. Offers both ways to begin them on the main step.
pub(super) fn report_wrong_start<'a>(cx: &mut Context<'a>, mode: Mode<'a>, start: Step<'a>, span: Span, message: Msg) {
    let main = cx.file.first_turn(mode).answering().map(|planned| planned.step).filter(|&main| main != start);
    let is_routed = cx.file.is_routed_to(mode);
    let diagnostic = cx.report(span, message);
    let Some(main) = main else { return };
    if mode.steps().next() == Some(start) {
        let title = msg!(
            "把主步骤移到最前面（按手册运行时，它也会先于校验）",
            "Move the main step first (reference then runs it before the check)"
        );
        diagnostic.guess(title, move_before(main, start));
    }
    if !is_routed {
        diagnostic.ask_page(mode, main, RequestTime::LaterTurns);
    }
}
