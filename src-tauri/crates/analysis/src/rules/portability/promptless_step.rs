use super::inner_call_reply::report_wrong_start;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "promptless-step",
    level: Level::Portability(Difference::Promptless),
    about: (
        "新对话从没有提示词的步骤开始时，Java 库只带着用户消息请求模型；之后几轮，这样的步骤没有 actionSqlRef 就会失败。",
        "When a new chat begins on a step without prompts, emp-script-ai calls the model with the user's message alone. Later, such a step fails unless it has an actionSqlRef.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>
<step name="export" action="save"/>"#,
    good: r#"<step name="plan"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>
<step name="export" action="save" actionSqlRef="lastReply"/>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let mode = Mode(mode);
    if !cx.file.is_chat_mode(mode) {
        return;
    }
    for step in mode.steps().filter(|step| !step.has_prompts()) {
        if cx.file.first_turn(mode).answering().is_some_and(|planned| planned.step == step) {
            report_bare_call(cx, mode, step);
        } else if cx.file.later_turn(mode).runs(step) {
            let name = step.name();
            let experience =
                msg!("从第二条消息起，用户得不到回答", "From the second message on, the user gets no answer");
            let cause = msg!(
                "按手册会运行所有步骤；Java 库只运行没有提示词的 {name}。请把主步骤放在最前面，或让页面指定主步骤",
                "reference runs every step; emp-script-ai runs only {name}, which has no prompts. Put the main step first, or have the page name it"
            );
            report_wrong_start(cx, mode, step, name_span(*step), led_by(&experience, &cause));
        } else if step.given(Attr::ActionSqlRef).is_none() {
            report_no_text(cx, mode, step);
        }
    }
}

fn report_bare_call<'a>(cx: &mut Context<'a>, mode: Mode<'a>, step: Step<'a>) {
    let experience = msg!(
        "模型回答用户时收不到任何提示词，之后的消息也得不到回答",
        "The user is answered by a model that got no prompt, and later messages get no answer"
    );
    let cause = msg!(
        "按手册不为这个步骤请求模型；Java 库每轮都从它开始，而且只运行它。请给它提示词，或把主步骤放在最前面",
        "reference calls no model for this step; emp-script-ai begins every turn on it, and runs it alone. Give it a prompt, or put the main step first"
    );
    let diagnostic = cx.report_difference(name_span(*step), experience, cause);
    let Some(main) = mode.steps().find(|step| step.has_prompts()) else { return };
    if !step.validated_params().is_empty() && step.find(Tag::Prompts).is_none() {
        let mut edits = Vec::new();
        if !step.is_inner() {
            edits.push(set_attribute(*step, Attr::InnerCall, "true"));
        }
        let prompt = format!("<prompt name=\"extract\" role=\"system\">{}</prompt>", extraction_prompt(mode, step));
        edits.push(append_child(*step, &format!("<prompts>\n\t{prompt}\n</prompts>")));
        diagnostic.guess(msg!("添加提取这些值的提示词", "Add a prompt that extracts the values"), edits);
    }
    diagnostic.guess(msg!("把主步骤移到最前面", "Move the main step first"), move_before(main, step));
}

/// Asks for the JSON in which the library's gate looks for the values. It is escaped, and in the language of their labels.
fn extraction_prompt(mode: Mode<'_>, gate: Step<'_>) -> String {
    let described = |name: &String| {
        let label = mode.param_check(name).map_or(name.into(), ParamCheck::label);
        format!("\"{name}\": \"{label}\"")
    };
    let fields = gate.validated_params().iter().map(described).collect::<Vec<_>>().join(", ");
    let shape = format!("{{\"RST\": true, \"params\": {{{fields}}}}}").replace('&', "&amp;").replace('<', "&lt;");
    match shape.is_ascii() {
        true => format!(
            "Take these values from the user's message, leaving out any that it lacks. Answer only with JSON: {shape}"
        ),
        false => format!("从用户的消息里提取下列值，没有提到的不要写。只输出 JSON：{shape}"),
    }
}

fn report_no_text<'a>(cx: &mut Context<'a>, mode: Mode<'a>, step: Step<'a>) {
    let Some(action) = step.given(Attr::Action) else { return };
    let name = action.trimmed();
    let experience =
        msg!("用户得到的是报错，动作 {name} 不会运行", "The user gets an error, and the action {name} never runs");
    let cause = msg!(
        "没有 actionSqlRef 时，按手册照样运行动作；Java 库因为没有文本而失败。请加上 actionSqlRef",
        "Without an actionSqlRef, reference still runs the action; emp-script-ai fails for lack of a text. Add an actionSqlRef"
    );
    let query = last_reply_query(cx.file, mode);
    cx.report_difference(action.span(), experience, cause).guess(
        msg!("把最近一次回复交给动作", "Hand the action the latest reply"),
        [set_attribute(*step, Attr::ActionSqlRef, &query.name), query.declaration],
    );
}
