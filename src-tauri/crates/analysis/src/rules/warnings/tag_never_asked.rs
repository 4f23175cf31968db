use crate::cues::tag_names;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "tag-never-asked",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "完成条件或提取规则在等一个标签，却没有任何提示词要求模型输出它。",
        "A complete test, or an action's extraction rule, waits for a tag that no prompt asks the model to write.",
    ),
    bad: r#"<step name="plan"><prompts><prompt name="task" role="system"><![CDATA[Put each day in <day>.]]></prompt></prompts></step>
<ui><complete test="@fullText like '%&lt;prices&gt;%'">Done</complete></ui>"#,
    good: r#"<step name="plan"><prompts><prompt name="task" role="system"><![CDATA[Put each day in <day>. End with <prices>.]]></prompt></prompts></step>
<ui><complete test="@fullText like '%&lt;prices&gt;%'">Done</complete></ui>"#,
    checks: &[
        Check::Attribute(|spec| spec.attr == Attr::Test, check_test),
        Check::StartTag(&[Tag::Action], check_extraction),
    ],
};

fn is_asked(cx: &Context<'_>, at: Element<'_>, tag: &str) -> bool {
    let Some(mode) = cx.file.mode_of(at).filter(|&mode| !cx.file.node(*mode).is_torn) else { return true };
    may_say(prompts_of(*mode), |text| tag_names(text).any(|name| name.eq_ignore_ascii_case(tag)))
        // Markup outside CDATA has been reported.
        || mode.descendants().any(|element| element.tag() == Tag::Unknown && element.tag_name() == tag)
}

fn check_test<'a>(cx: &mut Context<'a>, complete: Element<'a>, test: Attribute<'a>) {
    let text = test.text();
    let condition = text.as_str();
    for tag in tag_names(condition) {
        let span = Span::of(tag, condition);
        let (before, after) = (&condition[..span.start as usize], &condition[span.end as usize..]);
        let is_quoted = before.matches('\'').count() % 2 == 1 && after.starts_with(['>', ' ', '%']);
        let is_negated = || {
            let clause = before.to_ascii_lowercase();
            let start = [" and ", " or "].iter().filter_map(|word| clause.rfind(word)).max().unwrap_or(0);
            clause[start..].contains("not ")
        };
        if is_quoted && !is_asked(cx, complete, tag) && !is_negated() {
            let message = msg!(
                "没有提示词要求模型输出 <{tag}>，完成横幅可能永远不会出现",
                "No prompt asks the model for <{tag}>, so the snippet may never show"
            );
            cx.report(text.written(span), message);
        }
    }
}

fn check_extraction<'a>(cx: &mut Context<'a>, action: Element<'a>) {
    let tags = cx.file.settings.tags_extracted_by(&action.name()).filter(|_| cx.file.node(action).is_used);
    let missing: Vec<String> = tags.filter(|tag| !is_asked(cx, action, tag)).map(|tag| format!("<{tag}>")).collect();
    if !missing.is_empty() {
        let tags = missing.join(", ");
        let message = msg!(
            "这个动作的提取规则在等 {tags}，却没有提示词要求模型输出",
            "This action's extraction rule waits for {tags}, which no prompt asks the model for"
        );
        cx.report(name_span(action), message);
    }
}
