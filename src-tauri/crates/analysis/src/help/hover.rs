//! What is under the pointer, explained.

use super::Language;
use super::outline::target_of;
use super::symbols::{Meaning, Named};
use crate::schema::{AttributeSpec, Value, attribute_spec, builtin_doc, element_doc};
use crate::site::Use;
use crate::{Analysis, PlaceholderState, say};
use mode_syntax::{Api, Attr, Difference, Element, Mode, Msg, Span, Tag, estimate_tokens, msg};
use serde::Serialize;
use ts_rs::TS;

const MAX_EXCERPT_LINES: usize = 12;
const MAX_VALUE_CHARACTERS: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "HoverHelp")]
pub struct Hover {
    pub span: Span,
    pub title: String,
    pub text: Msg,
    pub facts: Vec<(Msg, Msg)>,
    pub code: Option<Excerpt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "HoverExcerpt")]
pub struct Excerpt {
    pub language: Option<Language>,
    pub text: String,
}

/// What a placeholder would be replaced by now, and where that comes from.
#[derive(Clone, Debug, PartialEq)]
pub struct CurrentValue {
    pub value: String,
    pub origin: Msg,
}

/// Is given the name of a mode, which may be empty, and of a placeholder.
type Lookup<'l> = &'l dyn Fn(&str, &str) -> Option<CurrentValue>;

impl Analysis<'_> {
    pub fn hover(&self, offset: usize, lookup: Lookup<'_>) -> Option<Hover> {
        let element = self.document.element_at(offset)?;
        let mut hover = None;
        self.each_use_in(element, |found| {
            if !found.name.is_empty() && found.span().touches(offset) {
                hover = Some(self.explain_placeholder(found, lookup));
            }
        });
        let declaration = || match self.named_at(offset)? {
            Named { span, meaning: Meaning::Declared(declaration), .. } => {
                Some(self.explain_declaration(span, declaration))
            }
            _ => None,
        };
        hover.or_else(declaration).or_else(|| explain_markup(element, offset))
    }

    fn explain_placeholder(&self, found: &Use<'_>, lookup: Lookup<'_>) -> Hover {
        let (element, name, state) = (found.site.element, found.name, self.state_of(found));
        let check = self.parameter_named(element, name);
        let profile = self.settings.profile.name();
        let text = match (state, self.builtin_of(found)) {
            (PlaceholderState::Literal, _) => msg!(
                "这里的占位符会原样发送：当前的运行方式（{profile}）不替换它。",
                "{profile} does not replace a placeholder here, so it is sent as written."
            ),
            (_, Some(builtin)) => say(builtin_doc(builtin)),
            (PlaceholderState::Unsupplied, _) if found.site.kind.is_sql() => {
                msg!(
                    "工作区里没有地方给它赋值；调用方不传的话，它是 NULL。",
                    "Nothing in the workspace supplies it. Unless the caller does, it is NULL."
                )
            }
            (PlaceholderState::Unsupplied, _) if self.profile.has(Difference::UndefinedPlaceholder) => {
                msg!(
                    "工作区里没有地方给它赋值；调用方不传的话，它会被删除。",
                    "Nothing in the workspace supplies it. Unless the caller does, it is removed."
                )
            }
            (PlaceholderState::Unsupplied, _) => {
                msg!(
                    "工作区里没有地方给它赋值；调用方不传的话，它会原样保留。",
                    "Nothing in the workspace supplies it. Unless the caller does, it stays as written."
                )
            }
            _ if check.is_some() => msg!(
                "参数：来自请求，或从对话里提取。",
                "A parameter, given in the request or extracted from the chat."
            ),
            _ if self.settings.parameters.iter().any(|it| self.profile.names().matches(it, name)) => {
                msg!("请求参数。", "A request parameter.")
            }
            _ => msg!(
                "由模型给出：工具参数，或隐藏步骤保存的值。",
                "Given by the model, as a tool's argument or in a hidden step's reply."
            ),
        };
        let mode = self.mode_of(element).map(|mode| mode.name()).unwrap_or_default();
        let mut facts = Vec::new();
        if let Some(CurrentValue { value, origin }) = lookup(&mode, name).filter(|_| state != PlaceholderState::Literal)
        {
            facts.extend([(msg!("当前值", "Value"), Msg::verbatim(shorten(&value))), (msg!("来源", "From"), origin)]);
        }
        facts.extend(check.into_iter().flat_map(|check| written_facts(check, &[Attr::Des, Attr::Type, Attr::Default])));
        Hover { span: found.span(), title: format!("@{name}"), text, facts, code: None }
    }

    fn explain_declaration(&self, span: Span, element: Element<'_>) -> Hover {
        let (tag, file) = (element.tag(), self.file_of(element));
        let shown =
            [Attr::Type, Attr::Default, Attr::Options, Attr::PromptRule, Attr::Class, Attr::Parameters, Attr::Role];
        let mut facts: Vec<(Msg, Msg)> = written_facts(element, &shown).collect();
        if file.name != self.file.name {
            facts.push((msg!("文件", "File"), Msg::verbatim(&file.name)));
        } else if self.is_in_common(element) {
            facts.push((msg!("位置", "Declared in"), Msg::verbatim("<common>")));
        }
        let own_text = element.text().into_string();
        let mut code = None;
        match tag {
            Tag::Sql => code = Some(excerpt(Some(Language::Sql), &own_text)),
            Tag::Api | Tag::Tool => {
                code = Some(excerpt(None, &format!("{}\n{own_text}", target_of(Api(element)).unwrap_or_default())));
            }
            Tag::Mode => {
                let steps: Vec<_> = Mode(element).steps().map(|step| step.name()).collect();
                facts.push((msg!("步骤", "Steps"), Msg::verbatim(shorten(&steps.join(" → ")))));
            }
            Tag::Prompt if !own_text.is_empty() => {
                let tokens = estimate_tokens(&own_text);
                facts.push((msg!("大小", "Size"), msg!("约 {tokens} 个 token", "about {tokens} tokens")));
            }
            _ => {}
        }
        let description = element.value(Attr::Description).or(element.value(Attr::Des));
        let text = description.map_or_else(|| say(element_doc(tag)), Msg::verbatim);
        Hover { span, title: format!("<{}> {}", element.tag_name(), element.name()), text, facts, code }
    }
}

fn explain_markup(element: Element<'_>, offset: usize) -> Option<Hover> {
    let end_name = element.end_tag().filter(|_| element.is_closed());
    if let Some(span) =
        [Some(element.tag_name_span()), end_name].into_iter().flatten().find(|span| span.touches(offset))
    {
        let (title, text) = (format!("<{}>", element.tag_name()), say(element_doc(element.tag())));
        return (element.tag() != Tag::Unknown).then_some(Hover { span, title, text, facts: Vec::new(), code: None });
    }
    let attribute = element.attributes().find(|attribute| attribute.span().touches(offset))?;
    let spec = attribute_spec(element.tag(), attribute.kind())?;
    let title = attribute.name().into();
    Some(Hover { span: attribute.span(), title, text: say(spec.doc), facts: spec_facts(spec), code: None })
}

fn spec_facts(spec: &AttributeSpec) -> Vec<(Msg, Msg)> {
    let values = match spec.value {
        Value::Boolean => Some(Msg::verbatim("true | false")),
        Value::Keyword(words, _) => Some(Msg::verbatim(words.join(" | "))),
        Value::Integer => Some(msg!("整数", "a whole number")),
        Value::Decimal(most) => Some(msg!("0 到 {most}", "0 to {most}")),
        Value::Reference(symbol) => {
            let tag = symbol.tag().name();
            Some(msg!("<{tag}> 的名称", "the name of a <{tag}>"))
        }
        Value::Text | Value::Column => None,
    };
    let default = (!spec.default.is_empty()).then(|| (msg!("默认", "Default"), Msg::verbatim(spec.default)));
    values.map(|values| (msg!("取值", "Takes"), values)).into_iter().chain(default).collect()
}

fn written_facts<'e>(element: Element<'e>, attrs: &'e [Attr]) -> impl Iterator<Item = (Msg, Msg)> + 'e {
    attrs
        .iter()
        .filter_map(move |&attr| Some((Msg::verbatim(attr.name()), Msg::verbatim(shorten(&element.value(attr)?)))))
}

fn shorten(value: &str) -> String {
    match value.char_indices().nth(MAX_VALUE_CHARACTERS) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value.into(),
    }
}

/// The first lines, less the indentation that the file gave all but the first.
fn excerpt(language: Option<Language>, text: &str) -> Excerpt {
    let lines = || text.trim_ascii().lines();
    let indent = |line: &str| line.len() - line.trim_ascii_start().len();
    let common = lines().skip(1).filter(|line| !line.trim_ascii().is_empty()).map(indent).min().unwrap_or(0);
    let kept = lines().take(MAX_EXCERPT_LINES).map(|line| shorten(&line[common.min(indent(line))..]));
    let more = lines().nth(MAX_EXCERPT_LINES).map(|_| "…".to_owned());
    Excerpt { language, text: kept.chain(more).collect::<Vec<_>>().join("\n") }
}
