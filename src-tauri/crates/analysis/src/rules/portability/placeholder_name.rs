use crate::rules::prelude::*;
use mode_syntax::{Modifier, Reformat};

pub static RULE: Rule = Rule {
    name: "placeholder-name",
    level: Level::Portability(Difference::PlaceholderNames),
    about: (
        "Java 库会把后面的 . : - 和汉字算进名称，不区分大小写，还会改写某些结尾的值。在名称后留一个空格，并按声明的大小写书写。",
        "emp-script-ai takes a following ., :, - or Chinese character into the name, ignores letter case, and changes the values of names with certain endings. Leave a space after a name, and spell it as it is declared.",
    ),
    bad: r#"<prompt name="today" role="system">今天是@EWA.DATE.STR出发日</prompt>"#,
    good: r#"<prompt name="today" role="system">今天是 @EWA.DATE.STR 出发日</prompt>"#,
    checks: &[Check::Placeholder(check)],
};

fn check(cx: &mut Context<'_>, found: &Use<'_>) {
    let Use { site, exact, run_on, .. } = *found;
    if site.kind.is_sql() || site.kind == SiteKind::Body || exact.is_empty() || found.is_accidental() {
        return;
    }
    let span = || found.span_of(run_on);
    let rewritten = || msg!("用户拿到的是被改写过的值", "What the user gets is made from a changed value");
    if found.builtin.is_none()
        && let Some(builtin) = Builtin::find(run_on, Names::RunOn)
    {
        // Under a profile that minds letter case, `misspelt-builtin` says so.
        let name = builtin.name();
        if cx.file.profile.names().matches(name, run_on) {
            let message = msg!(
                "Java 库不分大小写；按手册则无法识别 @{run_on}。请写成 @{name}",
                "emp-script-ai ignores letter case; reference does not know @{run_on}. Write @{name}"
            );
            let name = format!("@{name}");
            cx.report_difference(span(), Harm::Unnoticed.experience(), message)
                .only_hint_if(true)
                .fix(change_to(&name), [Edit::replace(span(), &name)]);
        }
    } else if found.builtin.is_none() && found.looks_built_in() {
        // Misspelt, under both profiles.
    } else if Modifier::split(run_on).is_some_and(|(base, _)| base == exact) {
        let message = msg!(
            "Java 库按 @{run_on} 的后缀改写值；按手册会把后缀当作普通文字。请由调用方传入处理好的值",
            "emp-script-ai changes the value as the ending of @{run_on} says; reference takes the ending for text. Have the caller pass the finished value"
        );
        cx.report_difference(span(), rewritten(), message).only_hint_if(true).causes(Consequence::ChangesPrompt);
    } else if run_on.len() > exact.len() {
        let message = msg!(
            "按手册会读作 @{exact}；Java 库读作未定义的 @{run_on} 并删除它。请在名称后加一个空格或其他分隔符",
            "reference reads @{exact}; emp-script-ai reads @{run_on}, which is undefined, and removes it. Follow the name with a space or another separator"
        );
        let experience = msg!(
            "给用户的内容会丢掉 @{exact} 的值和它后面的文字",
            "What the user gets lacks the value of @{exact} and the text after it"
        );
        let diagnostic = cx.report_difference(span(), experience, message);
        if site.kind.is_prose() {
            diagnostic.guess(msg!("添加空格", "Add a space"), [Edit::insert(found.span_of(exact).end, " ")]);
        }
    } else if found.builtin.is_none() && Reformat::of(exact).is_some_and(|form| !is_in_form(cx, found, form)) {
        let message = msg!(
            "按手册会原样传递 @{exact} 的值；Java 库会按名称的结尾重新格式化它。要保持原样，请换一个结尾",
            "reference passes @{exact} as it is; emp-script-ai reformats it because of the name's ending. To keep it as it is, end the name otherwise"
        );
        cx.report_difference(span(), rewritten(), message).only_hint_if(true).causes(Consequence::ChangesPrompt);
    }
}

/// A parameter of type `date` is saved as the library would reformat it.
fn is_in_form(cx: &Context<'_>, found: &Use<'_>, form: Reformat) -> bool {
    let check = cx.file.resolve(found.site.element, Symbol::Param, found.exact).map(ParamCheck);
    form == Reformat::Date && check.is_some_and(|check| check.kind() == ParamType::Date)
}
