//! Memories and the user's profile. A memory is never changed: a newer row names it in `SUPERSEDES`.

use crate::ask::request;
use crate::stage::{Datum, Stage, note, table};
use crate::step::{Profile, Remember};
use crate::words::overlap;
use mode_engine::Note;
use mode_extract::{Shape, plain_text};
use mode_sql::Rows;
use mode_syntax::{Fault, Msg, Role, fault, msg};
use serde_json::{Value, json};
use std::sync::LazyLock;

const KINDS: [(&str, &str, &str); 4] = [
    ("preference", "偏好", "Preferences"),
    ("fact", "事实", "Facts"),
    ("context", "背景", "Context"),
    ("other", "其他", "Other"),
];
/// With this share of its terms in one passage, and less in the user's message, a text comes from the passage.
const COPIED: f64 = 0.6;

static UPDATES: LazyLock<Shape> = LazyLock::new(|| {
    let update = json!({"type": "object", "fields": {
        "action": {"allowed": ["ADD", "UPDATE", "NOOP"], "required": true},
        "kind": {"allowed": KINDS.map(|(kind, ..)| kind), "default": "other"},
        "content": {},
        "supersedes": {"type": "list", "items": {"type": "int"}},
    }});
    let shape = json!({"fields": {"memories": {"type": "list", "items": update, "max_length": 10, "default": []}}});
    serde_json::from_value(shape).expect("a valid shape")
});

struct Memory {
    id: i64,
    kind: String,
    content: String,
}

impl Stage<'_> {
    /// Those that still hold, and the next free id.
    async fn memories(&mut self, name: &str) -> Result<(Vec<Memory>, i64), Fault> {
        let rows = self.outside.rows(name).await?;
        if !rows.rows.is_empty() && (rows.column("ID").is_none() || rows.column("CONTENT").is_none()) {
            return Err(fault!(
                "bad-stand-in",
                "记忆表 {name} 需要 ID 和 CONTENT 两列",
                "The memory table {name} needs the columns ID and CONTENT"
            ));
        }
        let cells = |column| {
            let at = rows.column(column);
            rows.rows.iter().map(move |row| at.map(|at| row[at].to_string()).unwrap_or_default())
        };
        let superseded: Vec<i64> = cells("SUPERSEDES")
            .collect::<Vec<_>>()
            .join(",")
            .split(',')
            .filter_map(|id| id.trim().parse().ok())
            .collect();
        let memory = |((id, kind), content): ((String, String), String)| Memory {
            id: id.parse().unwrap_or(0),
            kind: kind.to_lowercase(),
            content,
        };
        let mut memories: Vec<_> = cells("ID").zip(cells("KIND")).zip(cells("CONTENT")).map(memory).collect();
        let next = memories.iter().map(|memory| memory.id).max().unwrap_or(0).saturating_add(1);
        memories.retain(|memory| !superseded.contains(&memory.id));
        Ok((memories, next))
    }

    pub(crate) async fn recall(&mut self, name: &str) -> Result<Datum, Fault> {
        let (memories, lang) = (self.memories(name).await?.0, self.lang());
        let is_known = |memory: &Memory| KINDS.iter().any(|(kind, ..)| *kind == memory.kind);
        let group = |(kind, zh, en): &(&str, &str, &str)| {
            let members =
                memories.iter().filter(|memory| memory.kind == *kind || *kind == "other" && !is_known(memory));
            // Not in square brackets, which a model would take for a citation.
            let lines: String = members.map(|memory| format!("\n- #{} {}", memory.id, memory.content)).collect();
            (!lines.is_empty()).then(|| format!("{}:{lines}", lang.pick(zh, en)))
        };
        let text = KINDS.iter().filter_map(group).collect::<Vec<_>>().join("\n");
        Ok(Value::from(if text.is_empty() { lang.pick("（无）", "(none)") } else { &text }).into())
    }

    pub(crate) async fn remember(&mut self, options: &Remember) -> Result<Datum, Fault> {
        let template = self.template(&options.template)?;
        let opening = Note { loc: template.start(), ..note("memory", msg!("更新记忆", "Update the memory")) };
        let id = self.host.begin_note(opening.clone()).await?;
        let request = request(&options.template, vec![(Role::User, template.render(&[]))], true);
        let name = request.name.clone();
        let reply = self.host.ask(request).await?.map(|reply| reply.text);
        let updates = self.structured(&name, &UPDATES, reply.as_deref(), template.start()).await?;
        let (mut rows, mut facts, mut stored) = (Vec::new(), Vec::new(), 0);
        for update in updates["memories"].as_array().into_iter().flatten() {
            let content = plain_text(&update["content"]);
            let refusal = self.store(update, &content, options).await?;
            stored += usize::from(refusal.is_none());
            let cells = ["action", "kind", "content", "supersedes"].map(|member| plain_text(&update[member]).into());
            rows.push(cells.into_iter().chain([if refusal.is_none() { "yes" } else { "no" }.into()]).collect());
            facts.extend(refusal.map(|why| (Msg::verbatim(content), why)));
        }
        let title = msg!("更新记忆：存入 {stored} 条", "Update the memory: {stored} stored");
        let rows = table(&["action", "kind", "content", "supersedes", "stored"], rows);
        self.host.end_note(id, Note { title, facts, rows, ..opening }).await?;
        Ok(Datum::default())
    }

    /// Returns why an update was not stored.
    async fn store(&mut self, update: &Value, content: &str, options: &Remember) -> Result<Option<Msg>, Fault> {
        if update["action"] == "NOOP" {
            return Ok(Some(msg!("无需改动", "Nothing to change")));
        }
        let Some(content) = self.screened(content, options.max_chars).await? else {
            return Ok(Some(msg!("为空，或未通过筛查", "Empty, or dropped by screening")));
        };
        let content = content.split_whitespace().collect::<Vec<_>>().join(" ");
        let from_passages =
            self.material.passages.iter().map(|passage| overlap(&content, &passage.text)).fold(0.0, f64::max);
        if from_passages >= COPIED && from_passages > overlap(&content, self.question) {
            let why = msg!(
                "内容来自检索到的资料，不是用户的情况",
                "It comes from a retrieved passage, and is not about the user"
            );
            self.finding("memory-refused", why.because(&Msg::verbatim(&content)), None);
            return Ok(Some(why));
        }
        let (current, id) = self.memories(&options.table).await?;
        if current.iter().any(|memory| memory.content == content) {
            return Ok(Some(msg!("已经记住了", "It is already known")));
        }
        let named = update["supersedes"].as_array().into_iter().flatten().filter_map(Value::as_i64);
        let replaced: Vec<_> =
            named.filter(|id| current.iter().any(|memory| memory.id == *id)).map(|id| id.to_string()).collect();
        let supersedes = (!replaced.is_empty()).then(|| replaced.join(","));
        let row = vec![id.into(), plain_text(&update["kind"]).into(), content.into(), supersedes.into()];
        let columns = ["ID", "KIND", "CONTENT", "SUPERSEDES"].map(String::from).into();
        self.write(&options.table, Rows { columns, rows: vec![row] }).await?;
        Ok(None)
    }

    pub(crate) fn profile(&mut self, profile: &Profile) -> Datum {
        let (from, lang) = (&profile.from, self.lang());
        let given = self.lookup_text(from).filter(|text| !text.trim().is_empty());
        let text = match given.map(|text| serde_json::from_str::<serde_json::Map<_, _>>(&text)) {
            Some(Err(error)) => {
                self.finding(
                    "broken-profile",
                    msg!("{from} 不是 JSON 对象：{error}", "{from} is not a JSON object: {error}"),
                    None,
                );
                lang.pick("（用户资料无法读取）", "(the profile could not be read)").to_owned()
            }
            given => {
                let members = given.and_then(Result::ok).unwrap_or_default();
                let line = |(key, label): (&String, &String)| {
                    let value = match members.get(key)? {
                        Value::Array(items) => {
                            items.iter().map(plain_text).collect::<Vec<_>>().join(lang.pick("、", ", "))
                        }
                        value => plain_text(value),
                    };
                    (!value.is_empty()).then(|| format!("- {label}: {value}"))
                };
                profile.fields.iter().filter_map(line).collect::<Vec<_>>().join("\n")
            }
        };
        Value::from(if text.is_empty() { lang.pick("（无）", "(none)") } else { &text }).into()
    }
}
