use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "post-submit-placeholder",
    level: Level::Portability(Difference::PostSubmit),
    about: (
        "在 postSubmitSqlRef 的查询里，Java 库按文本替换占位符：文本值要写在引号里，也不能用 .int。",
        "In the query of a postSubmitSqlRef, emp-script-ai replaces placeholders as text: a text value needs quotes, and .int does not work.",
    ),
    bad: r#"<tools><tool name="book" url="@EWA.HOST_BASE/book.jsp" postSubmitSqlRef="booked"/></tools>
<sqls><sql name="booked">select ID from BOOKING where GUEST = @guest</sql></sqls>"#,
    good: r#"<tools><tool name="book" url="@EWA.HOST_BASE/book.jsp" postSubmitSqlRef="booked"/></tools>
<sqls><sql name="booked">select ID from BOOKING where GUEST = '@guest'</sql></sqls>"#,
    checks: &[Check::Site(check)],
};

/// Last words of the names that usually hold a number, which needs no quotes.
const NUMBER_WORDS: &str = "id|ids|n|no|num|number|count|qty|amount|price|days|nights|year|month";

fn check(cx: &mut Context<'_>, site: &Site<'_>) {
    if site.kind != SiteKind::Sql || !cx.file.node(site.element).is_post_submit {
        return;
    }
    let text = site.text.as_str();
    for parameter in mode_sql::parameters(text, cx.file.settings.dialect) {
        let (name, written) = (&parameter.name, &text[parameter.span.range()]);
        let has_suffix = parameter.kind != mode_sql::ParameterKind::Text;
        if !has_suffix && holds_number(cx, site, &parameter) {
            continue;
        }
        let instead = if parameter.kind.is_number() { format!("@{name}") } else { format!("'@{name}'") };
        let experience = msg!(
            "模型回答用户时拿不到这条查询的结果，查询也不会写入任何内容",
            "The user is answered without this query's rows, and it writes nothing"
        );
        let cause = msg!(
            "按手册会绑定 {written} 的值；在提交之后的查询里，Java 库按文本替换它，查询会失败。请写成 {instead}",
            "reference binds {written}; in a post-submit query emp-script-ai replaces it as text, and the query fails. Write {instead}"
        );
        let span = site.text.written(parameter.span);
        cx.report_difference(span, experience, cause).guess(change_to(&instead), [Edit::replace(span, &instead)]);
    }
}

/// By its `paramCheck`, its own name, or the column that it is compared with.
fn holds_number(cx: &Context<'_>, site: &Site<'_>, parameter: &mode_sql::Parameter) -> bool {
    if let Some(check) = cx.file.resolve(site.element, Symbol::Param, &parameter.name) {
        return ParamCheck(check).kind() == ParamType::Int;
    }
    if Builtin::find(&parameter.name, Names::RunOn) == Some(Builtin::RequestId) {
        return false;
    }
    let before = site.text.as_str()[..parameter.span.start as usize].trim_end_matches([' ', '=', '<', '>', '(']);
    let before = before.strip_suffix(" in").or(before.strip_suffix(" IN")).unwrap_or(before);
    let is_number_name = |name: &str| {
        let last = name.rsplit(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
        last.ends_with("Id") || NUMBER_WORDS.split('|').any(|word| last.eq_ignore_ascii_case(word))
    };
    is_number_name(&parameter.name) || is_number_name(before)
}
