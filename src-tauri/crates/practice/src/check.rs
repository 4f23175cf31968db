//! Checks of a template file, for the editor.

use crate::kind::Kind;
use crate::step::Step;
use crate::template::{BUILT_IN, slots};
use indexmap::IndexMap;
use mode_extract::Shape;
use mode_syntax::{Builtin, Msg, Span, msg};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone, Debug, PartialEq)]
pub struct SlotProblem {
    pub code: &'static str,
    pub span: Span,
    pub message: Msg,
    /// What was probably meant, to replace the span with.
    pub suggestion: Option<String>,
}

/// The names that any template of the workspace may use, besides parameters and those that its own step fills.
pub fn slot_names(actions: &IndexMap<String, Step>, shapes: &IndexMap<String, Shape>) -> Vec<String> {
    let mut names: Vec<_> = BUILT_IN.map(String::from).into();
    for step in actions.values().flat_map(Step::flattened) {
        names.extend(step.with.keys().chain(step.save.iter().flat_map(IndexMap::keys)).cloned());
        let Some(name) = &step.name else { continue };
        let members: Vec<&str> = match step.kind().map(|(_, kind)| kind) {
            Ok(Kind::Cite(_)) => vec!["coverage", "cited", "invalid"],
            Ok(Kind::ToolLoop(_)) => vec!["rounds", "reason"],
            _ => shape_of(step, shapes)
                .into_iter()
                .flat_map(|shape| shape.fields.keys().map(String::as_str).chain(["degraded"]))
                .collect(),
        };
        names.push(name.clone());
        names.extend(members.iter().map(|member| format!("{name}.{member}")));
    }
    if actions.values().flat_map(Step::flattened).any(|step| step.answer.is_some()) {
        names.push("evidence".into());
    }
    names.sort();
    names.dedup();
    names
}

fn shape_of<'s>(step: &Step, shapes: &'s IndexMap<String, Shape>) -> Option<&'s Shape> {
    let name =
        step.ask.as_ref().and_then(|ask| ask.shape.as_ref()).or(step.parse.as_ref().map(|parse| &parse.shape))?;
    shapes.get(name)
}

/// Each template file that a stand-in names, with the slot that its step fills in it, or an empty name.
pub fn template_files(actions: &IndexMap<String, Step>) -> Vec<(&str, &'static str)> {
    let files = actions.values().flat_map(Step::flattened).flat_map(|step| match step.kind().map(|(_, kind)| kind) {
        Ok(Kind::Template(file)) => vec![(Some(file), "")],
        Ok(Kind::Ask(ask)) => vec![(ask.template.as_deref(), "")],
        Ok(Kind::Remember(remember)) => vec![(Some(&*remember.template), "")],
        Ok(Kind::ToolLoop(options)) => vec![(Some(&*options.template), "tools")],
        Ok(Kind::Answer(answer)) => {
            vec![(Some(&*answer.good), "passages"), (answer.weak.as_deref(), "passages"), (answer.none.as_deref(), "")]
        }
        _ => Vec::new(),
    });
    files.filter_map(|(file, own)| Some((file?.trim_start_matches("./"), own))).collect()
}

/// Empty for a file that no stand-in uses as a template.
pub fn check_template(
    file: &str,
    text: &str,
    actions: &IndexMap<String, Step>,
    shapes: &IndexMap<String, Shape>,
    is_parameter: &dyn Fn(&str) -> bool,
) -> Vec<SlotProblem> {
    let Some(own) = template_files(actions).into_iter().filter(|(used, _)| *used == file).map(|(_, own)| own).max()
    else {
        return Vec::new();
    };
    let mut known = slot_names(actions, shapes);
    known.extend((!own.is_empty()).then(|| own.to_owned()));
    known.extend(Builtin::ALL.iter().map(|builtin| builtin.name().to_owned()));
    // Only a declared shape says which members a result has.
    let is_open = |name: &str| {
        let (result, member) = name.split_once('.').unwrap_or((name, ""));
        let field = format!("{result}.{}", member.split('.').next().unwrap_or_default());
        known.contains(&field)
            || known.iter().any(|known| known == result)
                && !known.iter().any(|known| known.starts_with(&format!("{result}.")))
    };
    let (found, mut problems) = (slots(text), malformed(text));
    for slot in found
        .iter()
        .filter(|slot| !known.iter().any(|known| known == slot.name) && !is_open(slot.name) && !is_parameter(slot.name))
    {
        let name = slot.name;
        let nearest = known.iter().min_by_key(|known| strsim::damerau_levenshtein(known, name));
        let nearest = nearest.filter(|known| strsim::damerau_levenshtein(known, name) <= 2);
        let message = match nearest {
            Some(meant) => {
                msg!("没有地方给 {name} 赋值。是不是想写 {meant}？", "Nothing supplies {name}. Did you mean {meant}?")
            }
            None => msg!(
                "没有任何步骤或参数提供 {name}，它会被留空。",
                "No step or parameter supplies {name}, so it will be left empty."
            ),
        };
        problems.push(SlotProblem {
            code: "unknown-slot",
            span: slot.span,
            message,
            suggestion: nearest.map(|meant| format!("{{{{{meant}}}}}")),
        });
    }
    if !own.is_empty() && !found.iter().any(|slot| slot.name == own) {
        let message = msg!(
            "模板里没有 {{{{{own}}}}}，模型将看不到这部分内容。",
            "The template has no {{{{{own}}}}}, so the model will not see them."
        );
        problems.push(SlotProblem {
            code: "unused-slot",
            span: Span::new(0, text.find('\n').unwrap_or(text.len())),
            message,
            suggestion: None,
        });
    }
    problems.sort_by_key(|problem| problem.span);
    problems
}

/// A brace too few, or full-width braces from an IME.
fn malformed(text: &str) -> Vec<SlotProblem> {
    static BRACED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([{｛]{1,2}) *(\w+(?:\.\w+)*) *([}｝]{0,2})").expect("a valid pattern"));
    let problem = |found: regex::Captures| {
        let (whole, [open, name, close]) = found.extract();
        let meant_as_slot = open.chars().count() == 2 || close.chars().count() == 2;
        (meant_as_slot && (open, close) != ("{{", "}}")).then(|| SlotProblem {
            code: "malformed-slot",
            span: Span::of(whole.trim_end(), text),
            message: msg!(
                "这不是槽位，会被原样发送。槽位的写法是 {{{{{name}}}}}。",
                "This is no slot, and is sent as written. A slot looks like {{{{{name}}}}}."
            ),
            suggestion: (!close.is_empty()).then(|| format!("{{{{{name}}}}}")),
        })
    };
    BRACED.captures_iter(text).filter_map(problem).collect()
}
