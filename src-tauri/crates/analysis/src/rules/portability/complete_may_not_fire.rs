use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "complete-may-not-fire",
    level: Level::Portability(Difference::Complete),
    about: (
        "Java 库只在流式步骤之后判断 test，只认 @fullText，而且回复里一有中文标点就判为不成立。不写 test 的 <complete> 总会显示。",
        "emp-script-ai judges the test only after a streamed step, knows only @fullText, and finds it false if the reply has Chinese punctuation. A <complete> without a test always shows.",
    ),
    bad: r#"<complete test="@fullText like '%done%'">Done</complete>"#,
    good: "<complete>Done</complete>",
    checks: &[Check::StartTag(&[Tag::Complete], check), Check::Placeholder(check_placeholder)],
};

/// Any of these in a reply makes the library's test false.
const CHINESE_PUNCTUATION: [char; 7] = ['。', '，', '：', '；', '、', '？', '！'];

fn check<'a>(cx: &mut Context<'a>, complete: Element<'a>) {
    let answering = cx.file.mode_of(complete).map(|mode| answering_steps(cx, mode)).unwrap_or_default();
    if let Some(&step) = answering.iter().find(|step| !step.streams()) {
        report_unstreamed(cx, complete, step);
        return;
    }
    let Some(test) = complete.given(Attr::Test) else { return };
    let text = test.value();
    let reads_reply = text.contains("@fullText");
    // A model that is prompted in Chinese is all but sure to answer with its punctuation.
    let is_chinese = |step: Step<'_>| prompts_of(*step).any(|it| it.text().as_str().contains(CHINESE_PUNCTUATION));
    let is_certain = text.contains(CHINESE_PUNCTUATION) || reads_reply && answering.into_iter().any(is_chinese);
    let experience = match (is_certain, reads_reply) {
        (true, _) => Harm::NoBanner.experience(),
        (false, true) => {
            msg!("有些回复之后，用户看不到完成横幅", "After some replies the user sees no completion banner")
        }
        (false, false) => return,
    };
    let cause = msg!(
        "按手册，回复里可以有任何字符；回复里一有中文标点、双引号、#、? 或 --，Java 库就判 test 不成立。去掉 test，或禁止回复里出现这些字符",
        "reference takes any reply; emp-script-ai finds the test false once the reply has Chinese punctuation, a double quote, #, ? or --. Drop the test, or keep those out of the reply"
    );
    cx.report_difference(test.name_span(), experience, cause)
        .only_hint_if(!is_certain)
        .offer(without_test(complete, test));
}

/// The steps that answer the user's messages. A hidden step that comes into view later is another rule's.
fn answering_steps<'a>(cx: &Context<'a>, mode: Mode<'a>) -> Vec<Step<'a>> {
    let first = cx.file.first_turn(mode).answering().map(|planned| planned.step);
    let later = cx.file.later_turn(mode).answering().map(|planned| planned.step).filter(|step| !step.is_inner());
    first.into_iter().chain(later).collect()
}

fn report_unstreamed<'a>(cx: &mut Context<'a>, complete: Element<'a>, step: Step<'a>) {
    let name = step.name();
    let cause = msg!(
        "按手册，任何回复之后都会判断它；步骤 {name} 不是流式的，Java 库在它之后不会显示横幅",
        "reference judges this after any reply; the step {name} does not stream, so emp-script-ai never shows it after that step"
    );
    // Streaming the step alone would then lose its reply.
    let is_ruled_out = cx.file.settings.ai_stream == Some(false);
    let advice = match is_ruled_out {
        true => {
            msg!("请不要再发送 ai_stream=false，并把步骤改为流式", "Stop sending ai_stream=false, and stream the step")
        }
        false => msg!("请把步骤改为流式", "Stream the step"),
    };
    let diagnostic =
        cx.report_difference(complete.tag_name_span(), Harm::NoBanner.experience(), led_by(&cause, &advice));
    if !is_ruled_out {
        diagnostic.guess(msg!("把步骤改为流式", "Stream the step"), [set_attribute(*step, Attr::Stream, "true")]);
    }
}

pub(super) fn without_test(complete: Element<'_>, test: Attribute<'_>) -> Fix {
    let title = msg!("去掉 test（每次回复之后都显示横幅）", "Remove the test (the banner then follows every reply)");
    Fix::new(title, [remove_attribute(complete, test)], false)
}

fn check_placeholder(cx: &mut Context<'_>, found: &Use<'_>) {
    let (name, complete) = (found.exact, found.site.element);
    if found.site.kind == SiteKind::Test && !SiteKind::Test.replaces(name, mode_syntax::ProfileId::EmpScriptAi) {
        let cause = msg!(
            "按手册会替换 @{name}；Java 库在 test 里只认 @fullText。请只根据回复来判断",
            "reference knows @{name}; in a test, emp-script-ai knows only @fullText. Judge by the reply alone"
        );
        let remedy = complete.given(Attr::Test).map(|test| without_test(complete, test));
        cx.report_difference(found.span_of(name), Harm::NoBanner.experience(), cause).fixes.extend(remedy);
    }
}
