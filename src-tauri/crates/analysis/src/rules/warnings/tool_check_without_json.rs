use crate::cues::JSON;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "tool-check-without-json",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "工具检查必须要求模型只输出 JSON；夹杂其他文字的回答，Java 库无法解析。",
        "A tool check must ask for JSON and nothing else. The library cannot read an answer with prose in it.",
    ),
    bad: r#"<prompt name="tools" role="user" apisCheck="true">Pick a tool.</prompt>"#,
    good: r#"<prompt name="tools" role="user" apisCheck="true">Pick a tool. Answer only with JSON: [{"tool": "none"}]</prompt>"#,
    checks: &[Check::Contents(&[Tag::Step], check)],
};

static ONLY: Cues = Cues::new(
    "only|nothing|no other|no prose|no text|no expl|without|do not|don't|never|must|strictly|just|pure|\
     仅|只|不要|不得|不能|禁止|严禁|严格|必须|纯|勿",
);

fn check<'a>(cx: &mut Context<'a>, step: Element<'a>) {
    let appended = || Step(step).prompts().filter(|prompt| prompt.flag(Attr::AppendToolCheck));
    let mut in_appended = [None; 2];
    for prompt in
        Step(step).prompts().filter(|prompt| prompt.is_tool_check() && matches!(prompt.source(), Source::Text))
    {
        let text = prompt.text();
        let mut says = |place: usize, cues: &Cues| {
            cues.occur_in(text.as_str())
                || *in_appended[place].get_or_insert_with(|| may_say(appended(), |text| cues.occur_in(text)))
        };
        if !says(0, &JSON) || !says(1, &ONLY) {
            let message = msg!(
                "工具检查没有要求“只输出 JSON”，模型的回答可能无法解析",
                "The tool check never asks for JSON only, so the model's answer may not be readable"
            );
            cx.report(name_span(*prompt), message);
        }
    }
}
