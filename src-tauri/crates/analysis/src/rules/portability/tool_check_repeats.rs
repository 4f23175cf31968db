use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "tool-check-repeats",
    level: Level::Portability(Difference::ToolsTwice),
    about: (
        "对话有了历史之后（隐藏调用之后的第一轮也算），Java 库每轮把工具检查和工具都运行两次，并且只保留最后一个检查的结果。每个步骤只写一个检查，并保证工具是幂等的。",
        "Once a chat has a history, which a hidden call gives it on the first turn, emp-script-ai runs a tool check and its tools twice a turn, and keeps only the last check's results. Have one check to a step, and tools that are safe to call twice.",
    ),
    bad: r#"<prompt name="tools" role="user" apisCheck="true">Answer only with JSON.</prompt>"#,
    good: r#"<prompt name="weather" role="user" api="weather"/>"#,
    checks: &[Check::Contents(&[Tag::Mode], check)],
};

const CHAT_ID: &str = "request_id=@request_id";

static WRITING: Cues = Cues::new(
    "create|save|submit|insert|update|delete|cancel|export|send|book|reserve|创建|新建|保存|提交|下单|预订|修改|删除|取消|导出|发送",
);

fn check<'a>(cx: &mut Context<'a>, mode: Element<'a>) {
    if !cx.file.has_tool_check(mode) {
        return;
    }
    let mode = Mode(mode);
    let first_turn = cx.file.first_turn(mode);
    let has_hidden_call = first_turn.steps.iter().any(|planned| planned.hidden);
    for step in mode.steps() {
        let checks: Vec<Prompt<'a>> = step.prompts().filter(|prompt| prompt.is_tool_check()).collect();
        let Some((&last, earlier)) = checks.split_last() else { continue };
        let since = match first_turn.runs(step) && !has_hidden_call {
            true => msg!("从第二轮起", "from the second turn"),
            false => msg!("从第一轮起", "from the first turn"),
        };
        report_repeat(cx, last, &writers(cx, mode, step), since);
        for &check in earlier {
            report_dropped(cx, check, last);
        }
    }
}

fn flag_span(check: Prompt<'_>) -> Span {
    check.given(Attr::ApisCheck).or(check.given(Attr::ToolsCheck)).map_or(name_span(*check), Attribute::span)
}

/// The tools that the model is told of, and that may change something.
fn writers<'a>(cx: &Context<'a>, mode: Mode<'a>, step: Step<'a>) -> Vec<Api<'a>> {
    let looks_like_writer = |api: &Api<'_>| {
        let writing = [Attr::Command, Attr::PostSubmitSqlRef, Attr::PostSubmitApiRef];
        let mut words = [Attr::Name, Attr::Description, Attr::Url].into_iter().filter_map(|attr| api.value(attr));
        writing.iter().any(|&attr| api.tool_attribute(attr).is_some()) || words.any(|text| WRITING.occur_in(&text))
    };
    // The method says little, since teams search by POST and create by GET. It decides only if nothing else does.
    let (likely, others): (Vec<_>, Vec<_>) = offered_tools(cx, mode, step).into_iter().partition(looks_like_writer);
    match likely.is_empty() {
        true => others.into_iter().filter(|api| api.method() != Method::Get).collect(),
        false => likely,
    }
}

fn report_repeat<'a>(cx: &mut Context<'a>, check: Prompt<'a>, writers: &[Api<'a>], since: Msg) {
    let Msg { zh, en } = since;
    let cause = msg!(
        "按手册，每轮检查一次；Java 库{zh}把检查和所有工具都运行两次",
        "reference checks once a turn; emp-script-ai runs the check and all its tools twice, {en}"
    );
    if writers.is_empty() {
        let experience = msg!(
            "用户等得更久，每轮还多一次模型调用的费用",
            "The user waits longer, and each turn costs one more model call"
        );
        cx.report_difference(flag_span(check), experience, cause).only_hint_if(true).causes(Consequence::CostsMoney);
        return;
    }
    let names = writers.iter().map(|api| api.name()).collect::<Vec<_>>().join(", ");
    let experience = msg!(
        "用户的一条消息会让 {names} 被调用两次，可能重复下单",
        "One message from the user calls {names} twice, which may place an order twice"
    );
    let advice = msg!(
        "请让接口忽略 request_id 和参数都相同的重复调用",
        "Have the endpoint ignore a repeat with the same request_id and arguments"
    );
    let cannot_tell = |api: &&Api<'_>| !cx.file.document.slice(api.span()).contains("@request_id");
    let untold: Vec<&Api<'_>> = writers.iter().filter(cannot_tell).collect();
    let endpoints = untold.iter().filter(|api| api.given(Attr::Url).is_some());
    let edits: Vec<Edit> = endpoints.map(|api| add_parameter(***api, CHAT_ID)).collect();
    let diagnostic = cx.report_difference(flag_span(check), experience, led_by(&cause, &advice));
    diagnostic.only_hint_if(untold.is_empty()).causes(Consequence::CostsMoney);
    if !edits.is_empty() {
        diagnostic.guess(msg!("把 request_id 传给这些工具", "Send request_id to these tools"), edits);
    }
}

fn report_dropped<'a>(cx: &mut Context<'a>, check: Prompt<'a>, last: Prompt<'a>) {
    let experience = msg!(
        "模型回答用户时可能拿不到这次检查的工具结果",
        "The user may be answered without the results of this check's tools"
    );
    let cause = msg!(
        "按手册会把所有检查的结果都交给模型；Java 库只保存最后一个检查的。请合并成一个检查",
        "reference gives the model the results of every check; emp-script-ai stores only those of the last. Merge the checks"
    );
    let diagnostic = cx.report_difference(flag_span(check), experience, cause);
    diagnostic.causes(Difference::ToolResults.consequence());

    let merged = format!("{}\n\n{}", check.text().as_str(), last.text().as_str());
    let is_plain = |it: Prompt<'_>| matches!(it.source(), Source::Text) && it.end_tag().is_some();
    if is_plain(check) && is_plain(last) && check.given(Attr::Prefix).is_none() && !merged.contains("]]>") {
        let edits = [remove_element(*check), Edit::replace(last.content(), format!("<![CDATA[{merged}]]>"))];
        diagnostic.guess(msg!("并入最后一个检查", "Merge it into the last check"), edits);
    }
}
