//! Pairs start and end tags as their writer meant them, whatever a parser then makes of them.

use super::tokens::{Kind, Tokens};
use mode_syntax::{Msg, Span, msg};
use serde::Serialize;
use ts_rs::TS;

/// Something wrong with the tags of a text, that a lenient parser passes over in silence.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Pitfall {
    pub kind: PitfallKind,
    pub span: Span,
    pub message: Msg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum PitfallKind {
    Unclosed,
    Crossed,
    StrayEnd,
    CutOff,
    SpecialName,
    InReasoning,
    /// HTML's own rules moved a tag or its end.
    Rearranged,
    /// Looks like a tag and is not one, or the reverse.
    NotATag,
}

/// The other token is named by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pair {
    /// A tag that found no partner, or not a tag.
    Alone,
    With(u32),
    /// A start tag still open at this end tag of an ancestor.
    EndedBy(u32),
}

pub(crate) fn pair(tokens: &Tokens) -> Vec<Pair> {
    let mut pairs = vec![Pair::Alone; tokens.list.len()];
    let mut open: Vec<(usize, u32)> = Vec::new();
    let mut open_by_name = vec![0u32; tokens.names.len()];
    for (index, token) in tokens.list.iter().enumerate() {
        match token.kind {
            Kind::Start if !tokens.name(token).void => {
                open.push((index, token.name));
                open_by_name[token.name as usize] += 1;
            }
            Kind::End if open_by_name[token.name as usize] > 0 => {
                while let Some((start, name)) = open.pop() {
                    open_by_name[name as usize] -= 1;
                    if name == token.name {
                        (pairs[start], pairs[index]) = (Pair::With(index as u32), Pair::With(start as u32));
                        break;
                    }
                    pairs[start] = Pair::EndedBy(index as u32);
                }
            }
            _ => {}
        }
    }
    pairs
}

/// Unclosed, crossed and stray tags, each with the index of its token. End tags that HTML lets one omit are not missed.
pub(crate) fn imbalances(tokens: &Tokens, pairs: &[Pair]) -> Vec<(usize, Pitfall)> {
    let mut found: Vec<(usize, Pitfall)> = Vec::new();
    // For each name, the tags that an ancestor ended: a late end tag shows that they were crossed, not forgotten.
    let mut cut_short: Vec<Vec<(usize, u32)>> = vec![Vec::new(); tokens.names.len()];
    for (index, token) in tokens.list.iter().enumerate() {
        if !matches!(token.kind, Kind::Start | Kind::End) || matches!(pairs[index], Pair::With(_)) {
            continue;
        }
        let name = tokens.name(token);
        let tag = &name.text;
        let (kind, message) = if token.kind == Kind::Start {
            if name.void || name.optional_end {
                continue;
            }
            if let Pair::EndedBy(end) = pairs[index] {
                cut_short[token.name as usize].push((found.len(), end));
            }
            (PitfallKind::Unclosed, msg!("<{tag}> 没有闭合", "<{tag}> is never closed"))
        } else if let Some((earlier, end)) = cut_short[token.name as usize].pop() {
            let outer = &tokens.name(&tokens.list[end as usize]).text;
            found[earlier].1.kind = PitfallKind::Crossed;
            found[earlier].1.message = msg!(
                "<{tag}> 与 <{outer}> 交叉：</{outer}> 出现在 </{tag}> 之前",
                "<{tag}> crosses <{outer}>: </{outer}> comes before </{tag}>"
            );
            continue;
        } else {
            (PitfallKind::StrayEnd, msg!("</{tag}> 没有对应的开始标签", "</{tag}> has no start tag"))
        };
        found.push((index, Pitfall { kind, span: token.span, message }));
    }
    found
}

/// What does not balance in a piece of HTML, such as a welcome snippet, in order.
pub fn check_balance(html: &str) -> Vec<Pitfall> {
    let tokens = Tokens::read(html);
    let unfinished = tokens.unfinished.map(|span| Pitfall {
        kind: PitfallKind::CutOff,
        span,
        message: msg!("这个标签或注释没有结束", "This tag or comment never ends"),
    });
    imbalances(&tokens, &pair(&tokens)).into_iter().map(|(_, pitfall)| pitfall).chain(unfinished).collect()
}
