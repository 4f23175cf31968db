//! Structured output: the JSON of a reply, held to a declared shape, with every change on record.

use super::find_json_where;
use crate::{FieldType, json_number, plain_text};
use indexmap::IndexMap;
use mode_syntax::{Fault, Msg, Span, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// The object that a reply should hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields, default)]
pub struct Shape {
    pub fields: IndexMap<String, ShapeField>,
    /// The result when nothing can be read. Fields that it leaves out take their defaults.
    #[ts(type = "Record<string, unknown>")]
    pub fallback: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields, default)]
pub struct ShapeField {
    #[serde(rename = "type")]
    pub kind: ShapeType,
    /// The only texts accepted. Letter case is put right.
    pub allowed: Vec<String>,
    /// A number outside the range is moved to its edge.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The most characters of a text, or items of a list. The rest is cut.
    pub max_length: Option<usize>,
    /// Stands for a value that is missing or rejected.
    pub default: Option<Value>,
    /// Without a usable value the object is rejected: dropped from its list, or replaced by the fallback.
    pub required: bool,
    /// The shape of a list's items.
    pub items: Option<Box<ShapeField>>,
    /// The members of an object.
    pub fields: IndexMap<String, ShapeField>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum ShapeType {
    #[default]
    Text,
    Int,
    Number,
    Bool,
    List,
    Object,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Structured {
    pub value: Value,
    /// The value is the fallback, because nothing usable could be read.
    pub degraded: bool,
    /// Where the JSON lies in the reply.
    pub span: Option<Span>,
    pub notes: Vec<JsonNote>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct JsonNote {
    pub kind: JsonNoteKind,
    /// Such as `items[2].kind`; empty for the whole reply.
    pub path: String,
    pub message: Msg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum JsonNoteKind {
    Stripped,
    Repaired,
    Defaulted,
    Rejected,
}

use JsonNoteKind::{Defaulted, Rejected, Repaired, Stripped};

impl From<super::FoundJson> for Structured {
    fn from(found: super::FoundJson) -> Self {
        let note = |(index, message)| JsonNote {
            kind: if index < found.stripped { Stripped } else { Repaired },
            path: String::new(),
            message,
        };
        let notes = found.repairs.into_iter().enumerate().map(note).collect();
        Self { value: found.value, degraded: false, span: Some(found.span), notes }
    }
}

impl Shape {
    /// Never fails: the value always has every declared field, null where there is neither a value nor a default.
    pub fn read(&self, reply: &str) -> Structured {
        let declared = |key: &String| self.fields.keys().any(|name| name.eq_ignore_ascii_case(key));
        let fits = |value: &Value| unwrapped(value).as_object().is_some_and(|members| members.keys().any(declared));
        let found =
            find_json_where(reply, fits).or_else(|_| find_json_where(reply, |value| unwrapped(value).is_object()));
        let mut notes = Notes::default();
        let (value, span) = match found.map(Structured::from) {
            Ok(found) => {
                notes.0 = found.notes;
                if found.value.is_array() {
                    notes.add(Stripped, "", msg!("去掉了对象外面的数组", "Stripped the array round the object"));
                }
                let members = unwrapped(&found.value).as_object().filter(|_| fits(&found.value));
                if members.is_none() {
                    notes.add(
                        Rejected,
                        "",
                        msg!("JSON 里没有任何声明过的字段", "The JSON has none of the declared fields"),
                    );
                }
                (members.and_then(|members| notes.object(&self.fields, members, "")), found.span)
            }
            Err(reason) => {
                notes.add(Rejected, "", Fault::from(reason).message);
                (None, None)
            }
        };
        let degraded = value.is_none();
        let value = value.unwrap_or_else(|| {
            notes.add(Defaulted, "", msg!("改用声明的后备值", "Used the declared fallback"));
            let defaults =
                self.fields.iter().map(|(name, field)| (name.clone(), field.default.clone().unwrap_or_default()));
            Value::Object(defaults.chain(self.fallback.clone()).collect())
        });
        Structured { value, degraded, span, notes: notes.0 }
    }
}

fn unwrapped(value: &Value) -> &Value {
    match value.as_array().map(Vec::as_slice) {
        Some([only]) => only,
        _ => value,
    }
}

#[derive(Default)]
struct Notes(Vec<JsonNote>);

impl Notes {
    fn add(&mut self, kind: JsonNoteKind, path: &str, message: Msg) {
        self.0.push(JsonNote { kind, path: path.to_owned(), message });
    }

    fn object(
        &mut self,
        fields: &IndexMap<String, ShapeField>,
        given: &Map<String, Value>,
        path: &str,
    ) -> Option<Value> {
        let path_of = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let mut object = Map::new();
        for (name, field) in fields {
            let path = path_of(name);
            let found =
                given.get_key_value(name).or_else(|| given.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)));
            if let Some((key, _)) = found.filter(|(key, _)| *key != name) {
                self.add(Repaired, &path, msg!("键名写成了 {key}", "The key was spelt {key}"));
            }
            let value =
                found.filter(|(_, value)| !value.is_null()).and_then(|(_, value)| self.field(field, value, &path));
            let value = match (value, &field.default) {
                (Some(value), _) => value,
                (None, Some(default)) => {
                    self.add(Defaulted, &path, msg!("取默认值 {default}", "Took the default, {default}"));
                    default.clone()
                }
                (None, None) if field.required => {
                    self.add(Rejected, &path, msg!("必填字段没有可用的值", "A required field has no usable value"));
                    return None;
                }
                (None, None) => Value::Null,
            };
            object.insert(name.clone(), value);
        }
        for key in given.keys().filter(|key| !fields.keys().any(|name| name.eq_ignore_ascii_case(key))) {
            self.add(Stripped, &path_of(key), msg!("去掉了未声明的字段", "Stripped a field that is not declared"));
        }
        Some(Value::Object(object))
    }

    fn field(&mut self, field: &ShapeField, given: &Value, path: &str) -> Option<Value> {
        let Some(value) = coerce(field.kind, given) else {
            let kind = field.kind.name();
            let (zh, en) = (&kind.zh, &kind.en);
            self.add(Rejected, path, msg!("{given} 不是{zh}", "{given} is not {en}"));
            return None;
        };
        if std::mem::discriminant(&value) != std::mem::discriminant(given) {
            self.add(Repaired, path, msg!("把 {given} 读作 {value}", "Read {given} as {value}"));
        }
        match value {
            Value::String(text) => self.text(field, text, path).map(Value::String),
            Value::Number(ref number) => {
                let number = number.as_f64()?;
                let within = number.max(field.min.unwrap_or(f64::MIN)).min(field.max.unwrap_or(f64::MAX));
                if within == number {
                    return Some(value);
                }
                self.add(
                    Repaired,
                    path,
                    msg!("{number} 超出范围，改为 {within}", "{number} is out of range, and became {within}"),
                );
                Some(json_number(within))
            }
            Value::Array(items) => Some(self.list(field, items, path)),
            Value::Object(members) if !field.fields.is_empty() => self.object(&field.fields, &members, path),
            other => Some(other),
        }
    }

    fn text(&mut self, field: &ShapeField, mut text: String, path: &str) -> Option<String> {
        if !field.allowed.is_empty() && !field.allowed.contains(&text) {
            let lower = text.trim().to_lowercase();
            let Some(allowed) = field.allowed.iter().find(|allowed| allowed.to_lowercase() == lower) else {
                let choices = field.allowed.join(", ");
                self.add(
                    Rejected,
                    path,
                    msg!("“{text}”不在允许的值里：{choices}", "\"{text}\" is not one of {choices}"),
                );
                return None;
            };
            self.add(Repaired, path, msg!("把“{text}”读作 {allowed}", "Read \"{text}\" as {allowed}"));
            text.clone_from(allowed);
        }
        if let Some((limit, (end, _))) =
            field.max_length.and_then(|limit| Some((limit, text.char_indices().nth(limit)?)))
        {
            text.truncate(end);
            self.add(Repaired, path, msg!("截短到 {limit} 个字符", "Cut to {limit} characters"));
        }
        Some(text)
    }

    fn list(&mut self, field: &ShapeField, mut items: Vec<Value>, path: &str) -> Value {
        if let Some(shape) = &field.items {
            let each = items.iter().enumerate();
            items = each.filter_map(|(index, item)| self.field(shape, item, &format!("{path}[{index}]"))).collect();
        }
        if let Some(limit) = field.max_length.filter(|&limit| items.len() > limit) {
            items.truncate(limit);
            self.add(Repaired, path, msg!("只保留前 {limit} 项", "Kept the first {limit} items"));
        }
        Value::Array(items)
    }
}

fn coerce(kind: ShapeType, value: &Value) -> Option<Value> {
    let scalar = (!value.is_array() && !value.is_object() && !value.is_null()).then(|| plain_text(value));
    match (kind, value) {
        (ShapeType::List, Value::Array(_)) | (ShapeType::Object, Value::Object(_)) => Some(value.clone()),
        (ShapeType::Number, Value::Number(_)) => Some(value.clone()),
        (ShapeType::Int, Value::Number(number)) if !number.is_f64() => Some(value.clone()),
        (ShapeType::List, _) => Some(Value::Array(vec![value.clone()])),
        (ShapeType::Object, _) => None,
        (ShapeType::Text, _) => scalar.map(Value::String),
        (ShapeType::Int, _) => FieldType::Number.convert(scalar?.trim()).filter(Value::is_i64),
        (ShapeType::Number, _) => FieldType::Number.convert(scalar?.trim()),
        (ShapeType::Bool, _) => FieldType::Bool.convert(scalar?.trim()),
    }
}

impl ShapeType {
    fn name(self) -> Msg {
        match self {
            Self::Text => msg!("文本", "text"),
            Self::Int => msg!("整数", "a whole number"),
            Self::Number => msg!("数字", "a number"),
            Self::Bool => msg!("布尔值", "true or false"),
            Self::List => msg!("列表", "a list"),
            Self::Object => msg!("对象", "an object"),
        }
    }
}
