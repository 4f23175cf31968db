use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "sql-at-sign",
    level: Level::Portability(Difference::SqlPlaceholders),
    about: (
        "Java 库会替换查询里的每个 @名称：用 DECLARE 声明的变量和字符串里的邮箱地址也不例外，名称还会连上后面的 -。",
        "emp-script-ai replaces every @name in a query, even a declared variable or a mail address in a string, and a name takes in a - that follows.",
    ),
    bad: r#"<sql name="next">declare @n int = 3 select NAME from ROOM where BEDS > @n</sql>"#,
    good: r#"<sql name="next">select NAME from ROOM where BEDS > 3</sql>"#,
    checks: &[Check::Site(check)],
};

fn check(cx: &mut Context<'_>, site: &Site<'_>) {
    if site.kind != SiteKind::Sql {
        return;
    }
    let (text, dialect) = (site.text.as_str(), cx.file.settings.dialect);
    if let Some(variable) = mode_sql::declared_variables(text, dialect).first() {
        let (name, harm) = (&variable.name, cx.file.harm_of_failing(site.element));
        let cause = msg!(
            "按手册会把 @{name} 当作变量；Java 库把它换成 null，查询会失败。请在用到的地方直接写出它的值或子查询",
            "reference takes @{name} for a variable; emp-script-ai replaces it with null, and the query fails. Write its value or subquery where it is used"
        );
        cx.report_difference(site.text.written(variable.span), harm.experience(), cause).causes(harm.consequence());
    }
    for parameter in mode_sql::parameters(text, dialect) {
        let after = text[parameter.span.end as usize..].strip_prefix('-');
        if after.is_some_and(|after| after.starts_with(char::is_alphanumeric)) {
            report_run_on(cx, site, &parameter);
        }
    }
    if let Some(domain) = mail_domain(text) {
        let cause = msg!(
            "按手册会保留 {domain}；Java 库把它换成 null，即使它在字符串里。请用 CHAR(64) 拼出 @",
            "reference keeps {domain}; emp-script-ai replaces it with null, even in a string. Join the @ in as CHAR(64)"
        );
        cx.report_difference(site.text.written(Span::of(domain, text)), wrong_rows(), cause)
            .causes(Consequence::ChangesPrompt);
    }
}

fn wrong_rows() -> Msg {
    msg!("模型会按错误的查询结果回答用户", "The user's answer rests on wrong rows")
}

fn report_run_on(cx: &mut Context<'_>, site: &Site<'_>, parameter: &mode_sql::Parameter) {
    let (name, span) = (&parameter.name, site.text.written(parameter.span));
    let cause = msg!(
        "按手册会读作 @{name} 减去一个值；Java 库把减号也算进名称，得到 null。请在名称后加一个空格",
        "reference subtracts from @{name}; emp-script-ai takes the minus into the name, and gets null. Follow the name with a space"
    );
    cx.report_difference(span, wrong_rows(), cause)
        .causes(Consequence::ChangesPrompt)
        .fix(msg!("添加空格", "Add a space"), [Edit::insert(span.end, " ")]);
}

/// The first `@example.com` that follows a word inside quotes.
fn mail_domain(sql: &str) -> Option<&str> {
    let mut found = mode_syntax::placeholders(sql, Names::RunOn).filter(|found| {
        let before = &sql[..found.span.start as usize];
        before.ends_with(|last: char| last.is_ascii_alphanumeric())
            && found.name.contains('.')
            && !before.matches('\'').count().is_multiple_of(2)
    });
    found.next().map(|found| &sql[found.span.range()])
}
