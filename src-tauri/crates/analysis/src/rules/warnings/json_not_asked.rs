use crate::cues::JSON;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "json-not-asked",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "使用 json_object 时，消息里必须出现“JSON”这个词，否则 OpenAI 兼容的服务商会拒绝请求。",
        "With json_object, the word \"JSON\" must occur in the messages, or OpenAI-compatible providers refuse the request.",
    ),
    bad: r#"<mode name="extract" description="Fields" responseFormat="json_object">
    <step name="read"><prompts><prompt name="task" role="system">List the cities.</prompt></prompts></step>
</mode>"#,
    good: r#"<mode name="extract" description="Fields" responseFormat="json_object">
    <step name="read"><prompts><prompt name="task" role="system">List the cities as JSON.</prompt></prompts></step>
</mode>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    let sent = prompts_of(mode).filter(|prompt| !prompt.is_tool_check());
    if let Some(format) = mode.given(Attr::ResponseFormat).filter(|_| Mode(mode).wants_json())
        && mode.find(Tag::Prompt).is_some()
        && !may_say(sent, |text| JSON.occur_in(text))
    {
        let message = msg!(
            "没有一条提示词提到“JSON”，服务商会拒绝 json_object 请求",
            "No prompt says \"JSON\", so providers refuse the json_object request"
        );
        cx.report(format.value_span(), message);
    }
}
