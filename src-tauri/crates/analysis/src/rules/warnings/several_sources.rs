use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "several-sources",
    level: Level::Warning(Harm::WrongPrompt),
    about: (
        "提示词只有一个来源，依次取 sqlRef、action、api、正文，其余的会被忽略。",
        "A prompt has one source: the first of sqlRef, action, api and its text. The others are ignored.",
    ),
    bad: r#"<prompt name="data" role="user" sqlRef="cities">The cities:</prompt>"#,
    good: r#"<prompt name="data" role="user" sqlRef="cities" prefix="The cities:"/>"#,
    checks: &[Check::Contents(&[Tag::Prompt], check)],
};

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    let mut sources = [Attr::SqlRef, Attr::Action, Attr::Api, Attr::Tool].into_iter().filter_map(|it| prompt.given(it));
    let Some(winner) = sources.next().map(Attribute::name) else { return };
    for loser in sources {
        let name = loser.name();
        cx.report(loser.span(), msg!("{winner} 优先，{name} 会被忽略", "{winner} wins, so {name} is ignored"))
            .guess(removal_of(name), [remove_attribute(prompt, loser)]);
    }
    let text = prompt.text();
    if let Some(first_line) = text.as_str().lines().next() {
        let message = msg!("{winner} 优先，正文不会发送", "{winner} wins, so the text is not sent");
        let diagnostic = cx.report(text.written(Span::new(0, first_line.len())), message);
        if prompt.given(Attr::Prefix).is_none() {
            let prefix = set_attribute(prompt, Attr::Prefix, &(escape(text.as_str()).replace('\n', "&#10;") + "&#10;"));
            diagnostic
                .guess(msg!("把正文改作 prefix", "Make the text a prefix"), [prefix, Edit::delete(prompt.content())]);
        }
    }
}
