use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-full-text",
    level: Level::Error(Harm::TurnFails),
    about: (
        "动作的输入来自 actionSqlRef 查询的 full_text 列。",
        "An action's input is the full_text column of the actionSqlRef query.",
    ),
    bad: r#"<step name="export" action="save" actionSqlRef="last"/>
<sqls><sql name="last">select top 1 AIM_MSG from AI_CHAT_MSG order by AIM_ID desc</sql></sqls>"#,
    good: r#"<step name="export" action="save" actionSqlRef="last"/>
<sqls><sql name="last">select top 1 AIM_MSG as full_text from AI_CHAT_MSG order by AIM_ID desc</sql></sqls>"#,
    checks: &[Check::Attribute(|spec| spec.attr == Attr::ActionSqlRef, check)],
};

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>, reference: Attribute<'a>) {
    // The library never runs the query of a step with prompts.
    if Step(step).has_prompts() && cx.file.profile.has(Difference::ActionInput) {
        return;
    }
    if let Some(columns) = cx.file.target(step, Attr::ActionSqlRef).and_then(|sql| cx.file.columns(sql))
        && !columns.iter().any(|column| column.eq_ignore_ascii_case("full_text"))
    {
        let name = reference.trimmed();
        let message = msg!(
            "查询 {name} 没有 full_text 列，动作得不到输入；请给要传的列加上 as full_text",
            "The query {name} has no full_text column, so the action gets no input; add \"as full_text\" to the column to pass"
        );
        cx.report(reference.value_span(), message);
    }
}
