//! Golden sets kept as a spreadsheet, or as a JSON object a line.

use super::{Expect, ReplyExpect, Scalar, Scenario, Texts, ToolExpect, text_of};
use crate::case::at_line;
use mode_syntax::{Fault, Msg, fault};
use mode_world::database::read_cells;
use mode_world::stand_ins::ScriptedReply;
use serde_json::{Map, Value};

type Setter = fn(&mut Scenario, &str) -> Result<(), Fault>;

/// Each column under its name, then under others that people give it.
const COLUMNS: &[(&[&str], Setter)] = &[
    (&["name", "id", "case", "no", "#", "名称", "编号", "序号"], |case, cell| {
        set(&mut case.name, Scalar(cell.into()))
    }),
    (&["message", "question", "input", "query", "问题", "消息", "输入"], |case, cell| {
        set(&mut case.message, Scalar(cell.into()))
    }),
    (
        &["description", "note", "notes", "comment", "comments", "remark", "remarks", "说明", "备注"],
        |case, cell| {
            case.description =
                Some(case.description.take().map_or(cell.into(), |earlier| format!("{earlier}\n{cell}")));
            Ok(())
        },
    ),
    (&["reference", "answer", "reference_answer", "参考答案", "答案"], |case, cell| {
        set(&mut case.reference, cell.into())
    }),
    (&["mode", "模式"], |case, cell| set(&mut case.mode, cell.into())),
    (&["step", "步骤"], |case, cell| set(&mut case.step, cell.into())),
    (&["tags", "tag", "category", "标签", "分类"], |case, cell| add(&mut case.tags, names(cell))),
    (&["scripted_reply", "脚本回复"], |case, cell| {
        add(&mut case.replies, [ScriptedReply { text: Some(cell.into()), ..ScriptedReply::default() }])
    }),
    (&["contains", "expected", "包含", "期望"], |case, cell| add_lines(&mut reply(case).text.contains, cell)),
    (&["not_contains", "不包含"], |case, cell| add_lines(&mut reply(case).text.not_contains, cell)),
    (&["equals", "等于"], |case, cell| set(&mut reply(case).text.equals, Scalar(cell.into()))),
    (&["matches", "pattern", "正则"], |case, cell| add_lines(&mut reply(case).text.matches, cell)),
    (&["route", "路由"], |case, cell| set(&mut expect(case).route, cell.into())),
    (&["steps"], |case, cell| set(&mut expect(case).steps, names(cell).collect())),
    (&["tools", "工具"], |case, cell| {
        let called = names(cell).filter(|name| !name.eq_ignore_ascii_case("none"));
        set(&mut expect(case).tools, called.map(|name| ToolExpect { name, ..ToolExpect::default() }).collect())
    }),
    (&["complete"], |case, cell| set(&mut expect(case).complete, truth(cell)?)),
    (&["max_tokens"], |case, cell| set(&mut expect(case).max_tokens, whole_number(cell)?)),
];

/// Columns that keep a sheet in order, and say nothing about a case.
const BOOKKEEPING: [&str; 9] = ["owner", "author", "priority", "status", "result", "负责人", "优先级", "状态", "结果"];

fn set<T>(place: &mut Option<T>, value: T) -> Result<(), Fault> {
    match place.replace(value) {
        Some(_) => Err(fault!("bad-case", "另一列已经给出了这一项", "Another column gives this too")),
        None => Ok(()),
    }
}

fn add<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Result<(), Fault> {
    list.extend(items);
    Ok(())
}

fn add_lines(texts: &mut Texts, cell: &str) -> Result<(), Fault> {
    add(&mut texts.0, cell.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from))
}

fn names(cell: &str) -> impl Iterator<Item = String> {
    cell.split(['\n', ',', ';', '，', '；', '、']).map(str::trim).filter(|name| !name.is_empty()).map(String::from)
}

fn whole_number(cell: &str) -> Result<u64, Fault> {
    let groups: Vec<_> = cell.trim().trim_end_matches(".0").split([',', '.', ' ', '\u{a0}', '\u{202f}']).collect();
    let number = groups.concat().parse().ok().filter(|_| groups[1..].iter().all(|group| group.len() == 3));
    number.ok_or_else(|| fault!("bad-case", "“{cell}”不是整数", "\"{cell}\" is not a whole number"))
}

fn truth(cell: &str) -> Result<bool, Fault> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "是" => Ok(true),
        "false" | "no" | "n" | "0" | "否" => Ok(false),
        _ => Err(fault!("bad-case", "“{cell}”既不是 true 也不是 false", "\"{cell}\" is neither true nor false")),
    }
}

fn expect(case: &mut Scenario) -> &mut Expect {
    case.expect.get_or_insert_default()
}

fn reply(case: &mut Scenario) -> &mut ReplyExpect {
    expect(case).reply.get_or_insert_default()
}

enum Column<'h> {
    Known(Setter),
    Param(&'h str),
    Ignored,
}

impl<'h> Column<'h> {
    /// An unknown column is refused: it may be a misspelt expectation, which would pass by never being checked.
    fn named(header: &'h str) -> Result<Self, Fault> {
        let header = header.trim();
        let is_param = |(prefix, _): &(&str, &str)| matches!(&*prefix.to_lowercase(), "param" | "params" | "参数");
        if let Some((_, name)) = header.split_once('.').filter(is_param) {
            return Ok(Self::Param(name));
        }
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let wanted = plain(header);
        match COLUMNS.iter().find(|(names, _)| names.iter().any(|name| name.replace('_', "") == wanted)) {
            Some(&(_, setter)) if !header.starts_with('_') => Ok(Self::Known(setter)),
            _ if header.is_empty() || header.starts_with('_') || BOOKKEEPING.contains(&&*wanted) => Ok(Self::Ignored),
            _ => {
                let known = COLUMNS.iter().map(|(names, _)| names[0]).collect::<Vec<_>>().join(", ");
                Err(fault!(
                    "unknown-column",
                    "不认识“{header}”这一列。请求参数请写成 param.{header}；要忽略它，请写成 _{header}。可用的列：{known}",
                    "The column \"{header}\" is unknown. Write param.{header} for a request parameter, or _{header} to leave it out. The columns are {known}"
                ))
            }
        }
    }

    fn fill(&self, case: &mut Scenario, header: &str, cell: &str) -> Result<(), Fault> {
        match self {
            _ if cell.trim().is_empty() => Ok(()),
            Self::Known(setter) => setter(case, cell).map_err(|fault| fault.within(Msg::verbatim(header))),
            Self::Param(name) => {
                case.params.insert((*name).into(), cell.into());
                Ok(())
            }
            Self::Ignored => Ok(()),
        }
    }
}

/// Each case with its line.
pub(crate) fn read_csv(file: &str, text: &str) -> Result<Vec<(u32, Scenario)>, Fault> {
    let in_file = |fault: Fault| fault.within(Msg::verbatim(file));
    let (header, records) = read_cells(text).map_err(in_file)?;
    let columns: Vec<_> = header.iter().map(|name| Column::named(name)).collect::<Result<_, _>>().map_err(in_file)?;
    let read = |(line, cells): (u64, Vec<String>)| {
        let (line, mut case) = (line as u32, Scenario::default());
        for ((column, name), cell) in columns.iter().zip(&header).zip(&cells) {
            column.fill(&mut case, name, cell).map_err(|fault| fault.within(at_line(file, line)))?;
        }
        Ok((line, case))
    };
    records.into_iter().filter(|(_, cells)| *cells != header).map(read).collect()
}

pub(crate) fn read_jsonl(file: &str, text: &str) -> Result<Vec<(u32, Scenario)>, Fault> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(at, line)| Ok((at, read_object(line).map_err(|fault| fault.within(at_line(file, at)))?))).collect()
}

/// The keys of a `[[cases]]` entry that no column stands for.
const CASE_KEYS: [&str; 13] = [
    "expect",
    "turns",
    "params",
    "replies",
    "apis",
    "queries",
    "actions",
    "profile",
    "now",
    "request_id",
    "uuid",
    "recording",
    "pass_rate",
];

fn read_object(line: &str) -> Result<Scenario, Fault> {
    let unreadable = |error: serde_json::Error| {
        fault!("bad-case", "每行应是一个用例的 JSON 对象", "Each line is to be the JSON object of one case")
            .message
            .because(&Msg::verbatim(error))
    };
    let bad = |error| Fault::new("bad-case", unreadable(error));
    let members = serde_json::from_str::<Map<String, Value>>(line).map_err(bad)?.into_iter();
    let (whole, flat): (Map<_, _>, Map<_, _>) =
        members.filter(|(_, value)| !value.is_null()).partition(|(key, _)| CASE_KEYS.contains(&key.as_str()));
    let mut case: Scenario = serde_json::from_value(whole.into()).map_err(bad)?;
    for (key, value) in &flat {
        let cell = match value {
            Value::Array(items) if items.is_empty() && key.eq_ignore_ascii_case("tools") => "none".into(),
            Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join("\n"),
            other => text_of(other),
        };
        Column::named(key)?.fill(&mut case, key, &cell)?;
    }
    Ok(case)
}
