use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "step-not-reached",
    level: Level::Portability(Difference::OneStep),
    about: (
        "emp-script-ai 每轮只运行一个步骤，其余的只有在请求里点名才会运行。只写一个步骤，或在每次请求里指定步骤，两者就一致了。",
        "emp-script-ai runs one step a turn, and the others only when a request names them. The profiles agree on a mode of one step, or when each request names its step.",
    ),
    bad: r#"<step name="plan" action="draft"/>
<step name="export" action="save"/>"#,
    good: r#"<step name="plan" action="draft"/>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    // A mode that serves as a tool sends the prompts of all its steps together.
    if cx.file.node(mode).is_sub_mode {
        return;
    }
    let first_turn = first_turn_in_library(Mode(mode));
    // Later turns run the first step.
    for step in Mode(mode).steps().skip(1).filter(|&step| !first_turn.runs(step)) {
        let message = msg!(
            "reference 每轮都运行这个步骤；emp-script-ai 只在请求点名时才运行。请在请求里指定步骤，或合并成一个步骤",
            "reference runs this step on every turn; emp-script-ai only when a request names it. Name the step in each request, or merge the steps"
        );
        cx.report(name_span(*step), message);
    }
}
