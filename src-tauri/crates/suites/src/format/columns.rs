//! What the heading of a golden set's column means, and what its cells put into a case.

use super::promptfoo::add_assertion;
use super::{Criterion, Expect, ReplyExpect, Scalar, Scenario, Texts, ToolExpect};
use crate::judge::CORRECTNESS;
use indexmap::IndexMap;
use mode_syntax::{Fault, Msg, fault, msg};
use mode_world::stand_ins::ScriptedReply;

/// From a sheet's own headings to those that are known here.
pub type ColumnMap = IndexMap<String, String>;

/// Between the names in a cell that lists steps, tools or tags.
pub const NAME_SEPARATORS: [char; 6] = ['\n', ',', ';', '，', '；', '、'];

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Name,
    Message,
    Description,
    Reference,
    /// A reference, with the expectation that a judge finds the reply correct.
    JudgedReference,
    Mode,
    Step,
    Tags,
    ScriptedReply,
    Contains,
    NotContains,
    Equals,
    Matches,
    Promptfoo,
    Route,
    Steps,
    Tools,
    Complete,
    MaxTokens,
    Param(String),
    /// The user has said to leave it out.
    Ignored,
    /// It keeps the sheet in order, or holds what another tool's run gave. It is left out, and the results say so.
    Bookkeeping,
}

/// Each column under its name, then under the others that people, ragas and deepeval give it.
#[rustfmt::skip]
const HEADINGS: &[(Column, &[&str])] = &[
    (Column::Message, &[
        "message", "question", "input", "query", "user_input", "user_message", "user_query",
        "问题", "消息", "输入", "用户输入", "用户问题", "用户消息", "用户提问", "提问", "测试问题", "测试输入",
    ]),
    (Column::Contains, &["contains", "expected", "keywords", "包含", "期望", "应包含", "关键词", "关键字"]),
    (Column::Equals, &["equals", "等于"]),
    (Column::NotContains, &["not_contains", "不包含", "不应包含"]),
    (Column::Matches, &["matches", "pattern", "正则"]),
    (Column::JudgedReference, &["judged_reference", "评审答案"]),
    (Column::Reference, &[
        "reference", "answer", "reference_answer", "expected_answer", "expected_output", "expected_response",
        "expected_result", "ground_truth", "ground_truths", "参考答案", "答案", "标准答案", "正确答案", "预期结果",
        "期望结果", "预期答案", "期望答案", "预期输出", "期望输出", "预期回复", "期望回复",
    ]),
    (Column::Promptfoo, &["__expected"]),
    (Column::Name, &["name", "id", "case", "case_id", "no", "#", "名称", "编号", "序号", "用例编号", "用例名称", "用例id"]),
    (Column::Description, &[
        "description", "note", "notes", "comment", "comments", "remark", "remarks", "__description",
        "说明", "备注", "描述", "用例描述",
    ]),
    (Column::Tags, &["tags", "tag", "category", "标签", "分类", "类别"]),
    (Column::Mode, &["mode", "模式"]),
    (Column::Step, &["step", "步骤"]),
    (Column::ScriptedReply, &["scripted_reply", "模拟回复", "脚本回复"]),
    (Column::Route, &["route", "路由"]),
    (Column::Steps, &["steps"]),
    (Column::Tools, &["tools", "expected_tools", "工具"]),
    (Column::Complete, &["complete"]),
    (Column::MaxTokens, &["max_tokens"]),
    (Column::Ignored, &["ignore", "忽略"]),
];

#[rustfmt::skip]
const BOOKKEEPING: &[&str] = &[
    "owner", "author", "priority", "status", "负责人", "测试人", "优先级", "状态", "实际结果", "实际输出", "测试结果", "是否通过",
    "response", "contexts", "retrieved_contexts", "reference_contexts", "synthesizer_name",
    "actual_output", "context", "retrieval_context", "source_file", "tools_called", "additional_metadata",
];

/// promptfoo's columns that change what is sent or what passes, so that leaving them out would change the test.
const PROMPTFOO_OPTIONS: [&str; 5] = ["__prefix", "__suffix", "__threshold", "__provideroutput", "__config"];

/// A heading without its letter case, spacing, and the marks that forms put round it.
pub(super) fn plain(heading: &str) -> String {
    let heading = heading.trim().trim_matches(['*', ':', '：', '.']);
    heading.to_lowercase().replace(|c: char| c.is_whitespace() || c == '-' || c == '_', "")
}

impl Column {
    /// The columns that a heading can be mapped to.
    pub fn choices() -> impl Iterator<Item = &'static Self> {
        HEADINGS.iter().map(|(column, _)| column)
    }

    /// What the map makes of a heading, or else what it means by itself.
    pub fn of(heading: &str, map: &ColumnMap) -> Option<Self> {
        Self::named(map.get(heading.trim()).map_or(heading, String::as_str))
    }

    pub fn named(heading: &str) -> Option<Self> {
        let heading = heading.trim();
        if let Some((prefix, name)) = heading.split_once('.')
            && matches!(&*prefix.to_lowercase(), "param" | "params" | "参数")
        {
            return Some(Self::Param(name.into()));
        }
        if heading.starts_with('_') {
            return Self::underscored(&heading.to_lowercase());
        }
        let wanted = plain(heading);
        let is_among = |names: &[&str]| names.iter().any(|name| name.chars().filter(|&c| c != '_').eq(wanted.chars()));
        let known = HEADINGS.iter().find(|(_, names)| is_among(names)).map(|(column, _)| column.clone());
        known.or(is_among(BOOKKEEPING).then_some(Self::Bookkeeping))
    }

    fn underscored(heading: &str) -> Option<Self> {
        match heading {
            "__description" => Some(Self::Description),
            _ if heading.starts_with("__expected") => Some(Self::Promptfoo),
            _ if PROMPTFOO_OPTIONS.iter().any(|option| heading.starts_with(option)) => None,
            _ if heading.starts_with("__") => Some(Self::Bookkeeping),
            _ => Some(Self::Ignored),
        }
    }

    /// The heading that always means this column.
    pub fn name(&self) -> String {
        match self {
            Self::Param(name) => format!("param.{name}"),
            Self::Bookkeeping => Self::Ignored.name(),
            _ => HEADINGS.iter().find(|(column, _)| column == self).map_or("", |(_, names)| names[0]).into(),
        }
    }

    pub fn label(&self) -> Msg {
        match self {
            Self::Name => msg!("用例的名称", "The case's name"),
            Self::Message => msg!("用户的消息", "The user's message"),
            Self::Description => msg!("备注", "A note"),
            Self::Reference => msg!("参考答案，只留给 A/B 的评审", "A good answer, kept for an A/B's judge"),
            Self::JudgedReference => msg!("参考答案，由模型评审", "A good answer, judged by a model"),
            Self::Mode => msg!("要运行的模式", "The mode to run"),
            Self::Step => msg!("要运行的步骤", "The step to run"),
            Self::Tags => msg!("标签", "Tags"),
            Self::ScriptedReply => msg!("模拟回复", "A scripted reply"),
            Self::Contains => msg!("回复应包含它", "The reply contains it"),
            Self::NotContains => msg!("回复不应包含它", "The reply does not contain it"),
            Self::Equals => msg!("回复应与它完全相同", "The reply equals it"),
            Self::Matches => msg!("回复应匹配这个正则", "The reply matches this pattern"),
            Self::Promptfoo => msg!("promptfoo 的断言", "A promptfoo assertion"),
            Self::Route => msg!("应路由到的模式", "The mode to be routed to"),
            Self::Steps => msg!("应运行的步骤", "The steps expected"),
            Self::Tools => msg!("应调用的工具", "The tools expected"),
            Self::Complete => msg!("complete 是否应触发", "Whether complete fires"),
            Self::MaxTokens => msg!("token 上限", "The most tokens"),
            Self::Param(name) => msg!("请求参数 {name}", "The request parameter {name}"),
            Self::Ignored | Self::Bookkeeping => msg!("不使用", "Leave it out"),
        }
    }

    pub fn fill(&self, case: &mut Scenario, cell: &str) -> Result<(), Fault> {
        if cell.trim().is_empty() {
            return Ok(());
        }
        match self {
            // A sheet often has both a running number and a name.
            Self::Name => case.name = Some(Scalar(joined(case.name.take().map(|name| name.0), " ", cell))),
            Self::Message => set(&mut case.message, Scalar(cell.into()))?,
            Self::Description => case.description = Some(joined(case.description.take(), "\n", cell)),
            Self::Reference => set(&mut case.reference, cell.into())?,
            Self::JudgedReference => {
                set(&mut case.reference, cell.into())?;
                expect(case).judge.push(Criterion { metric: CORRECTNESS.into(), ..Criterion::default() });
            }
            Self::Mode => set(&mut case.mode, cell.into())?,
            Self::Step => set(&mut case.step, cell.into())?,
            Self::Tags => case.tags.extend(names(cell)),
            Self::ScriptedReply => {
                case.replies.push(ScriptedReply { text: Some(cell.into()), ..ScriptedReply::default() });
            }
            Self::Contains => add_lines(&mut reply(case).text.contains, cell),
            Self::NotContains => add_lines(&mut reply(case).text.not_contains, cell),
            Self::Equals => set(&mut reply(case).text.equals, Scalar(cell.into()))?,
            Self::Matches => add_lines(&mut reply(case).text.matches, cell),
            Self::Promptfoo => add_assertion(case, cell)?,
            Self::Route => set(&mut expect(case).route, cell.into())?,
            Self::Steps => set(&mut expect(case).steps, names(cell).collect())?,
            Self::Tools => {
                let called = names(cell).filter(|name| !name.eq_ignore_ascii_case("none"));
                set(
                    &mut expect(case).tools,
                    called.map(|name| ToolExpect { name, ..ToolExpect::default() }).collect(),
                )?;
            }
            Self::Complete => set(&mut expect(case).complete, truth(cell)?)?,
            Self::MaxTokens => set(&mut expect(case).max_tokens, whole_number(cell)?)?,
            Self::Param(name) => {
                if case.params.insert(name.clone(), cell.into()).is_some() {
                    return Err(given_twice());
                }
            }
            Self::Ignored | Self::Bookkeeping => {}
        }
        Ok(())
    }
}

fn given_twice() -> Fault {
    fault!("bad-case", "另一列已经给出了这一项", "Another column gives this too")
}

pub(super) fn set<T>(place: &mut Option<T>, value: T) -> Result<(), Fault> {
    match place.replace(value) {
        Some(_) => Err(given_twice()),
        None => Ok(()),
    }
}

fn joined(earlier: Option<String>, separator: &str, cell: &str) -> String {
    earlier.map_or(cell.into(), |earlier| format!("{earlier}{separator}{cell}"))
}

fn add_lines(texts: &mut Texts, cell: &str) {
    texts.0.extend(cell.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from));
}

fn names(cell: &str) -> impl Iterator<Item = String> {
    cell.split(NAME_SEPARATORS).map(str::trim).filter(|name| !name.is_empty()).map(String::from)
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

pub(super) fn expect(case: &mut Scenario) -> &mut Expect {
    case.expect.get_or_insert_default()
}

pub(super) fn reply(case: &mut Scenario) -> &mut ReplyExpect {
    expect(case).reply.get_or_insert_default()
}
