use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "round-limit-revealed",
    level: Level::Hint,
    about: (
        "模型知道了轮数上限，就倾向于把它用完。上限应该由代码来保证，不要告诉模型。",
        "A model that is told a round limit tends to use it up. Enforce the limit in code, and keep it out of the prompt.",
    ),
    bad: r#"<prompt name="tools" role="user" apisCheck="true">Answer only with JSON. You have at most 5 rounds.</prompt>"#,
    good: r#"<prompt name="tools" role="user" apisCheck="true">Answer only with JSON. Stop once you know enough.</prompt>"#,
    checks: &[Check::Contents(&[Tag::Prompt], check)],
};

static LIMIT: Cues = Cues::new("at most|up to|maximum|max |no more than|limit|you have|最多|至多|不超过|上限");
static ROUNDS: Cues = Cues::new("round|iteration|times|calls|attempts|turns|轮|次");

/// How far after the limit's word its number and unit may stand, in bytes.
const REACH: usize = 36;

fn check<'a>(cx: &mut Context<'a>, prompt: Element<'a>) {
    if !cx.file.speaks_of_tools(prompt) {
        return;
    }
    let text = prompt.text();
    let whole = text.as_str();
    let revealed = LIMIT.spans(whole).find_map(|limit| {
        let near = &whole[limit.end as usize..whole.floor_char_boundary(limit.end as usize + REACH)];
        let clause = near.split(['\n', '.', ',', ';', '。', '，', '；']).next()?;
        let unit = ROUNDS.spans(clause).next()?;
        has_number(&clause[..unit.start as usize]).then_some(Span { start: limit.start, end: limit.end + unit.end })
    });
    if let Some(span) = revealed {
        let message = msg!(
            "模型知道了轮数上限，就倾向于把它用完；请在代码里限制，不要写进提示词",
            "A model that is told the round limit tends to use it up; enforce it in code, and leave it out here"
        );
        cx.report(text.written(span), message);
    }
}

/// One is left out: "at most one call" forbids repeats, and grants no budget.
fn has_number(text: &str) -> bool {
    text.contains([
        '2', '3', '4', '5', '6', '7', '8', '9', '0', '两', '二', '三', '四', '五', '六', '七', '八', '九', '十',
    ]) || text.split(' ').any(|word| ["two", "three", "four", "five", "six", "ten"].contains(&word))
}
