use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "stream-mismatch",
    level: Level::Portability(Difference::Streaming),
    about: (
        "emp-script-ai 按第一个步骤的 stream 发请求，却按主步骤的 stream 读取，不一致就会丢失回复。让两者的 stream 相同。",
        "emp-script-ai requests as the first step's stream says, and reads as the main step's does. If they differ, the reply is lost. Give both the same stream.",
    ),
    bad: r#"<step name="screen" innerCall="true" stream="false"><prompts><prompt name="ask" role="system">Answer in JSON.</prompt></prompts></step>
<step name="plan"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>"#,
    good: r#"<step name="screen" innerCall="true" stream="true"><prompts><prompt name="ask" role="system">Answer in JSON.</prompt></prompts></step>
<step name="plan"><prompts><prompt name="task" role="system">Plan the trip.</prompt></prompts></step>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let lost = first_turn_in_library(Mode(mode)).answering().filter(|main| main.loses_reply());
    if let Some((first, main)) = Mode(mode).steps().next().zip(lost) {
        let (name, wanted) = (main.step.name(), if main.reads_stream { "true" } else { "false" });
        let message = msg!(
            "reference 按每个步骤自己的 stream 处理；emp-script-ai 按这个步骤发请求，却按 {name} 读取，回复会丢失。请让两者的 stream 相同",
            "reference streams as each step says; emp-script-ai requests as this step says but reads as {name} does, and loses the reply. Give both the same stream"
        );
        let span = first.given(Attr::Stream).map_or(name_span(*first), Attribute::span);
        cx.report(span, message)
            .guess(change_to(&format!("stream=\"{wanted}\"")), [set_attribute(*first, Attr::Stream, wanted)]);
    }
}
