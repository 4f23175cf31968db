use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-name",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "重名时只有一个生效：模式取最后一个，其余取第一个。除模式外，名称不区分大小写。",
        "Of two with one name only one counts: the last mode, or the first of anything else. Only a mode's name minds letter case.",
    ),
    bad: r#"<sql name="cities">select CITY_NAME from CITY</sql>
<sql name="Cities">select CITY_ID from CITY</sql>"#,
    good: r#"<sql name="cities">select CITY_NAME from CITY</sql>
<sql name="cityIds">select CITY_ID from CITY</sql>"#,
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context<'_>) {
    let file = cx.file;
    for (hidden, winner) in file.duplicates().filter(|&(hidden, _)| !file.node(hidden).is_damaged) {
        let (name, tag) = (hidden.name(), hidden.tag_name());
        let message = match hidden.tag() {
            Tag::Step | Tag::Prompt => msg!(
                "前面已有名为 {name} 的 <{tag}>，历史无法区分它们",
                "An earlier <{tag}> is also named {name}, and the history cannot tell them apart"
            ),
            Tag::Tool if file.profile.has(Difference::DuplicateTools) => msg!(
                "另有一个名为 {name} 的 <{tag}>，只有最后一个生效",
                "Another <{tag}> is also named {name}, and only the last counts"
            ),
            _ if winner.index() > hidden.index() => msg!(
                "后面还有一个名为 {name} 的 <{tag}>，它会取代这一个",
                "A later <{tag}> is also named {name}, and replaces this one"
            ),
            _ => msg!(
                "前面已有名为 {name} 的 <{tag}>，这一个永远用不到",
                "An earlier <{tag}> is also named {name}, so this one is never used"
            ),
        };
        cx.report(name_span(hidden), message);
    }
}
