use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "stream-mismatch",
    level: Level::Portability(Difference::Streaming),
    about: (
        "Java 库按第一个步骤的 stream 发请求，却按主步骤的 stream 读取，不一致就会丢失回复。让两者的 stream 相同。",
        "emp-script-ai requests as the first step's stream says, and reads as the main step's does. If they differ, the reply is lost. Give both the same stream.",
    ),
    bad: r#"<step name="screen" innerCall="true" stream="false"><prompts><prompt name="ask" role="system">Answer in JSON.</prompt></prompts></step>
<step name="plan"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>"#,
    good: r#"<step name="screen" innerCall="true" stream="true"><prompts><prompt name="ask" role="system">Answer in JSON.</prompt></prompts></step>
<step name="plan"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let mode = Mode(mode);
    let turns = cx.file.turns(mode);
    let lost = turns.iter().filter_map(|turn| turn.answering()).find(|answering| answering.loses_reply());
    let (Some(first), Some(main)) = (mode.steps().next(), lost) else { return };
    if !cx.file.is_chat_mode(mode) {
        return;
    }
    let name = main.step.name();
    let (culprit, wanted, experience, cause) = match cx.file.settings.ai_stream {
        Some(sent) => (
            main.step,
            sent,
            msg!("用户得不到步骤 {name} 的回复", "The user gets no reply from the step {name}"),
            msg!(
                "手册要求以 ai_stream={sent} 请求并读取；Java 库按它请求，却按这个步骤的 stream 读取。请让两者相同",
                "reference requests and reads as ai_stream={sent} says; emp-script-ai requests so, but reads as this step says. Make the two agree"
            ),
        ),
        None => (
            first,
            main.reads_stream,
            msg!("用户的第一条消息得不到任何回复", "The user gets no reply to the first message"),
            msg!(
                "手册要求按每个步骤自己的 stream 处理；Java 库按这个步骤发请求，却按 {name} 读取，回复会丢失。请让两者的 stream 相同",
                "reference streams as each step says; emp-script-ai requests as this step says but reads as {name} does, and loses the reply. Give both the same stream"
            ),
        ),
    };
    let span = culprit.given(Attr::Stream).map_or(name_span(*culprit), Attribute::span);
    let edit = set_attribute(*culprit, Attr::Stream, &wanted.to_string());
    // Nobody sees whether a hidden step streams.
    let fix = Fix::new(change_to(&format!("stream=\"{wanted}\"")), [edit], culprit.is_inner());
    cx.report_difference(span, experience, cause).offer(fix);
}
