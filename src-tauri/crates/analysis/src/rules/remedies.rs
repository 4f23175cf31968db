//! Rewrites that several rules offer.

use crate::Analysis;
use crate::rules::prelude::*;

/// A step with the comments that stand before it.
fn with_comments(step: Step<'_>) -> Span {
    let text = step.document().text();
    let mut start = step.span().start as usize;
    while let Some(before) = text[..start].trim_ascii_end().strip_suffix("-->") {
        match before.rfind("<!--").filter(|&at| indent_at(step.document(), at as u32).is_some()) {
            Some(at) => start = at,
            None => break,
        }
    }
    Span::new(start, step.span().end as usize)
}

/// Puts `step` before `first`, which is an earlier step.
pub(crate) fn move_before(step: Step<'_>, first: Step<'_>) -> [Edit; 2] {
    let (document, moved) = (step.document(), with_comments(step));
    let text = format!("{}\n{}", document.slice(moved), indent_of(*first));
    [Edit::insert(with_comments(first).start, text), Edit::delete(with_space_before(document, moved))]
}

/// `stem`, or else `stem2`, `stem3` and so on.
pub(crate) fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = stem.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}{number}");
    }
    name
}

/// A new query, and the edit that declares it.
pub(crate) struct NewQuery {
    pub name: String,
    pub declaration: Edit,
}

/// A query whose `full_text` is the chat's latest reply.
pub(crate) fn last_reply_query(file: &Analysis<'_>, mode: Mode<'_>) -> NewQuery {
    let name = free_name("lastReply", |name| mode.sql(name).is_some());
    let rows =
        "AIM_MSG as full_text from AI_CHAT_MSG where AI_ID = @ai_id and AIM_ROLE = 'assistant' order by AIM_ID desc";
    let text = match file.settings.dialect {
        mode_sql::Dialect::SqlServer => format!("select top 1 {rows}"),
        _ => format!("select {rows} limit 1"),
    };
    let sql = format!("<sql name=\"{name}\"><![CDATA[{text}]]></sql>");
    let declaration = match mode.find(Tag::Sqls) {
        Some(block) => append_child(block, &sql),
        None => append_child(*mode, &format!("<sqls>\n\t{sql}\n</sqls>")),
    };
    NewQuery { name, declaration }
}

/// Offers to move a step's action into a new step without prompts, after the mode's last.
pub(crate) fn offer_action_step(file: &Analysis<'_>, step: Step<'_>) -> Option<crate::Fix> {
    let mode = file.mode_of(*step).filter(|&mode| !file.node(*mode).is_torn)?;
    let action = step.given(Attr::Action)?;
    let last = mode.steps().last()?;
    let name = escape(&free_name(&action.trimmed(), |name| mode.step(name).is_some()));

    let mut edits = vec![remove_attribute(*step, action)];
    let mut declaration = None;
    let query = match step.given(Attr::ActionSqlRef) {
        Some(query) => {
            edits.push(remove_attribute(*step, query));
            escape(&query.trimmed())
        }
        None => {
            let query = last_reply_query(file, mode);
            declaration = Some(query.declaration);
            query.name
        }
    };
    let action = escape(&action.trimmed());
    let new_step = format!("<step name=\"{name}\" stream=\"false\" action=\"{action}\" actionSqlRef=\"{query}\"/>");
    edits.push(Edit::insert(last.span().end, indented(step.document(), indent_of(*last), &new_step)));
    edits.extend(declaration);
    Some(crate::Fix::new(msg!("把动作移到单独的步骤", "Move the action to a step of its own"), edits, false))
}

/// Adds `name=value` to an API's `parameters`.
pub(crate) fn add_parameter(api: Element<'_>, pair: &str) -> Edit {
    match api.given(Attr::Parameters) {
        Some(parameters) => Edit::insert(parameters.value_span().end, format!("&amp;{pair}")),
        None => set_attribute(api, Attr::Parameters, pair),
    }
}

pub(crate) fn field(name: &str, value: &str) -> String {
    format!("<field name=\"{}\" value=\"{}\"/>", escape(name), escape(value))
}
