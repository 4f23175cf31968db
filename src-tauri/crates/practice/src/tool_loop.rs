//! The model plans searches, and code decides when to stop.

use crate::ask::request;
use crate::guard::cut;
use crate::stage::{Datum, Stage, defined, note};
use crate::step::ToolLoop;
use mode_engine::{Note, Origin, Traced};
use mode_extract::{find_json, plain_text};
use mode_syntax::{Fault, Msg, Role, msg};
use serde_json::{Value, json};

const CALLS_PER_ROUND: usize = 4;
/// How much of a passage the planner is shown.
const EXCERPT_CHARS: usize = 200;

#[derive(Clone, Copy)]
enum Stop {
    Done,
    NothingNew,
    Limit,
    Unreadable,
    NotAsked,
}

impl Stop {
    fn describe(self) -> (&'static str, Msg) {
        match self {
            Self::Done => ("done", msg!("模型不再需要检索", "the model asked for no more searches")),
            Self::NothingNew => (
                "nothing-new",
                msg!("本轮没有新内容，且已有资料", "the round added nothing new, and there is material"),
            ),
            Self::Limit => ("limit", msg!("达到轮数上限", "the round limit was reached")),
            Self::Unreadable => ("unreadable", msg!("无法读取模型的计划", "the model's plan could not be read")),
            Self::NotAsked => ("not-asked", msg!("未询问模型", "the model was not asked")),
        }
    }
}

impl Stage<'_> {
    pub(crate) async fn tool_loop(&mut self, options: &ToolLoop) -> Result<Datum, Fault> {
        let (mut allowed, mut lines) = (Vec::new(), Vec::new());
        for name in &options.sources {
            let source = defined(self.definitions.sources, "sources", name)?;
            if source.enabled {
                allowed.push(name.as_str());
                lines.push(format!("- {name}: {}", source.description));
            }
        }
        let template = self.template_with(&options.template, "tools")?;
        let instructions = template.render(&[("tools", Traced::new(lines.join("\n"), Origin::Wording))]);
        let mut messages = vec![(Role::System, instructions), (Role::User, Traced::new(self.question, Origin::User))];
        let mut round = 0;
        loop {
            round += 1;
            let opening = Note {
                loc: template.start(),
                ..note("tool-round", msg!("第 {round} 轮检索", "Search round {round}"))
            };
            let id = self.host.begin_note(opening.clone()).await?;
            let before = self.material.passages.len();
            let stop = self.round(&options.template, &allowed, &mut messages, id).await?;
            let added = self.material.passages.len() - before;
            let stop = stop.or((added == 0 && before > 0).then_some(Stop::NothingNew));
            let stop = stop.or((round >= options.max_rounds).then_some(Stop::Limit)).map(Stop::describe);
            let outcome =
                stop.as_ref().map_or_else(|| msg!("继续", "goes on"), |(_, why)| msg!("停止", "stopped").because(why));
            let title = Msg::new(
                format!("{}，{}", opening.title.zh, outcome.zh),
                format!("{} {}", opening.title.en, outcome.en),
            );
            let facts = vec![(msg!("新增段落", "New passages"), Msg::verbatim(added))];
            self.host.end_note(id, Note { title, facts, ..opening }).await?;
            if let Some((reason, _)) = stop {
                return Ok(json!({"rounds": round, "reason": reason}).into());
            }
        }
    }

    async fn round(
        &mut self,
        template: &str,
        allowed: &[&str],
        messages: &mut Vec<(Role, Traced)>,
        event: u32,
    ) -> Result<Option<Stop>, Fault> {
        let Some(reply) = self.host.ask(request(template, messages.clone(), true)).await? else {
            return Ok(Some(Stop::NotAsked));
        };
        // JSON that was cut off is an error here, never completed into a call.
        let calls = match find_json(&reply.text) {
            Ok(found) => planned_calls(found.value),
            Err(problem) => {
                self.finding("plan-unreadable", Fault::from(problem).message, None);
                return Ok(Some(Stop::Unreadable));
            }
        };
        if calls.is_empty() {
            return Ok(Some(Stop::Done));
        }
        let (lang, mut results) = (self.lang(), Vec::new());
        for (index, (tool, query)) in calls.into_iter().enumerate() {
            let outcome = match allowed.iter().find(|name| name.eq_ignore_ascii_case(&tool)) {
                Some(name) if index < CALLS_PER_ROUND => {
                    let added = self.search(name, if query.is_empty() { self.question } else { &query }).await?;
                    let lines = added.iter().map(|found| {
                        format!("\n- {}: {}", found.label(lang), cut(&found.text, EXCERPT_CHARS).replace('\n', " "))
                    });
                    Some(lines.collect::<String>())
                        .filter(|lines| !lines.is_empty())
                        .unwrap_or_else(|| lang.pick(" 没有新结果", " nothing new").into())
                }
                found => {
                    let message = match found {
                        Some(_) => msg!(
                            "一轮最多 {CALLS_PER_ROUND} 次检索，{tool} 未执行",
                            "A round has at most {CALLS_PER_ROUND} searches, so {tool} was not run"
                        ),
                        None => msg!(
                            "模型要求调用 {tool}，但它不在允许的工具中",
                            "The model asked for {tool}, which is not among the allowed tools"
                        ),
                    };
                    self.finding("tool-refused", message, None);
                    lang.pick(" 未执行", " not run").into()
                }
            };
            results.push(format!("{tool}({query}):{outcome}"));
        }
        messages.push((Role::Assistant, Traced::new(reply.text, Origin::Action { event })));
        messages.push((Role::User, Traced::new(results.join("\n\n"), Origin::Tool { event })));
        Ok(None)
    }
}

/// `{"calls": [{"tool", "query"}]}`, a bare list or a single call. The query may be inside `args`, as in a tool check.
fn planned_calls(plan: Value) -> Vec<(String, String)> {
    let calls = plan.get("calls").unwrap_or(&plan);
    let calls = calls.as_array().map_or(std::slice::from_ref(calls), Vec::as_slice);
    let call = |call: &Value| {
        let tool = call.get("tool")?.as_str().filter(|tool| !tool.eq_ignore_ascii_case("none"))?;
        Some((tool.to_owned(), call.get("args").unwrap_or(call).get("query").map(plain_text).unwrap_or_default()))
    };
    calls.iter().filter_map(call).collect()
}
