use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "step-api-ignored",
    level: Level::Portability(Difference::StepApi),
    about: (
        "Java 库从不调用写在步骤上的 api。把它写在一条提示词上。",
        "emp-script-ai never calls an api that is on a step. Put it on a prompt.",
    ),
    bad: r#"<step name="plan" api="weather"/>"#,
    good: r#"<step name="plan"><prompts><prompt name="weather" role="user" api="weather"/></prompts></step>"#,
    checks: &[Check::Contents(&[Tag::Step], check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>) {
    let Some(api) = Step(step).api_reference() else { return };
    let message = msg!(
        "按手册会调用这个 API；Java 库从不调用步骤上的 api。请把它写在一条提示词上",
        "reference calls this API; emp-script-ai never calls one that is on a step. Put it on a prompt"
    );
    let name = api.trimmed();
    let experience = msg!("模型回答用户时拿不到 {name} 的数据", "The user is answered without the data of {name}");
    let diagnostic = cx.report_difference(api.span(), experience, message);
    if let Some(prompts) = step.find(Tag::Prompts) {
        let prompt = format!("<prompt name=\"{0}\" role=\"user\" api=\"{0}\"/>", escape(&api.trimmed()));
        diagnostic.guess(
            msg!("改为一条提示词", "Make it a prompt"),
            [remove_attribute(step, api), append_child(prompts, &prompt)],
        );
    }
}
