use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "gate-not-enforced",
    level: Level::Portability(Difference::Gate),
    about: (
        "Java 库只检查 innerCall 步骤的 JSON 回复里有没有这些值。把 validateParams 写在一个会以 JSON 返回它们的 innerCall 步骤上。",
        "emp-script-ai only looks for the values in an innerCall step's JSON reply. Put validateParams on an innerCall step whose prompt returns them.",
    ),
    bad: r#"<step name="plan" validateParams="people"/>"#,
    good: r#"<step name="plan" action="draft"/>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::ValidateParams, check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>, gate: Attribute<'a>) {
    let has_hidden_call = |mode| cx.file.first_turn(mode).steps.iter().any(|planned| planned.hidden);
    let is_checked = Step(step).is_inner() && cx.file.mode_of(step).is_some_and(has_hidden_call);
    let message = match is_checked {
        true => msg!(
            "按手册，每轮都检查这些参数及其类型；Java 库只在新对话里检查它们是否为空。请在提示词里也写明类型",
            "reference checks these values and their types on every turn; emp-script-ai only that they are not blank, in a new chat. State the types in the prompt too"
        ),
        false => msg!(
            "按手册会在这里等到参数齐全；Java 库不会。请把 validateParams 写在以 JSON 返回这些值的 innerCall 步骤上",
            "reference waits here for these values; emp-script-ai does not. Put validateParams on an innerCall step whose prompt returns them as JSON"
        ),
    };
    let experience = match is_checked {
        true => {
            msg!("类型不对的值也会通过，用户不会被追问", "The user is not asked again about a value of the wrong type")
        }
        false => msg!(
            "缺少这些值时，用户不会被追问，模型照样作答",
            "The user is never asked for these values, and is answered without them"
        ),
    };
    // The chat goes on, with less than the file asks for.
    cx.report_difference(gate.name_span(), experience, message)
        .only_hint_if(is_checked)
        .causes(Consequence::ChangesPrompt);
}
