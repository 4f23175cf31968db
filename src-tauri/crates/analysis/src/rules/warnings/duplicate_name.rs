use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-name",
    level: Level::Warning(Harm::WrongSetting),
    about: (
        "重名时只有一个生效：模式取最后一个，其余取第一个。除模式外，名称不区分大小写。两个文件里的同名模式或路由也只有一个会运行。",
        "Of two with one name only one counts: the last mode, or the first of anything else. Only a mode's name minds letter case. Of two files with the same mode or router, only one runs it.",
    ),
    bad: r#"<sql name="cities">select CITY_NAME from CITY</sql>
<sql name="Cities">select CITY_ID from CITY</sql>"#,
    good: r#"<sql name="cities">select CITY_NAME from CITY</sql>
<sql name="cityIds">select CITY_ID from CITY</sql>"#,
    checks: &[Check::File(check), Check::File(check_other_files)],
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

/// A copy of a file, kept beside it, has all the same modes.
fn check_other_files(cx: &mut Context<'_>) {
    let file = cx.file;
    if file.project.files.len() < 2 {
        return;
    }
    let may_have_copy = |entry: &Element<'_>| entry.tag() == Tag::RouterMode || file.is_foreign_mode(&entry.name());
    for entry in file.document.entries().filter(may_have_copy) {
        let others = file.project.files.iter().filter(|other| other.name != file.file.name);
        let copies = others.filter(|other| other.document.namesake_of(entry).is_some());
        let Some(other) = copies.map(|other| &other.name).min() else { continue };
        let (name, tag) = (entry.name(), entry.tag_name());
        let message = msg!(
            "运行的可能不是这一个：{other} 里也有名为 {name} 的 <{tag}>。请给其中一个改名，或把副本移出工作区",
            "This may not be the one that runs: {other} also has a <{tag}> named {name}. Rename one, or move the copy out of the workspace"
        );
        cx.report(name_span(entry), message);
    }
}
