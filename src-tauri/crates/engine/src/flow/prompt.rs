//! The text of one prompt, from whichever source it has.

use crate::effect::SqlResult;
use crate::event::{Detail, EventId, Finding, PromptSource};
use crate::rows::Table;
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::{Place, Written};
use mode_syntax::{Attr, DataType, Difference, Fault, ProfileId, Prompt, Role, Source, Text, fault, msg};

impl<'a> Turn<'a> {
    /// With its prefix; no pieces at all if the prompt is empty.
    pub(super) async fn build_prompt(&mut self, prompt: Prompt<'a>, place: Place) -> Result<(EventId, Traced), Fault> {
        let source = match prompt.source() {
            Source::Sql(_) => PromptSource::Sql,
            Source::Action(_) => PromptSource::Action,
            Source::Api(_) => PromptSource::Api,
            Source::Text => PromptSource::Text,
        };
        let role = self.role_of(prompt);
        let detail = |text| Detail::Prompt { source, role, text };
        let id = self.begin(&prompt.name(), Some(*prompt), detail(Traced::default())).await?;
        self.remark_role(prompt);
        let text = self.prompt_text(prompt, place).await;
        self.keep_notes();
        if let Ok(text) = &text {
            self.event(id).detail = detail(text.clone());
        }
        Ok((id, self.end(id, text).await?))
    }

    pub(super) fn role_of(&self, prompt: Prompt<'a>) -> Role {
        if self.profile.has(Difference::Spelling) { prompt.role_as_written() } else { prompt.role() }
    }

    pub(super) fn prefix_of(&self, prompt: Prompt<'a>) -> Written<'a> {
        let prefix = self.written_attribute(*prompt, Attr::Prefix);
        let is_ignored = self.profile.has(Difference::EmptyMessages) && prefix.text.as_str().trim().is_empty();
        if is_ignored { Written { text: Text::default(), ..prefix } } else { prefix }
    }

    async fn prompt_text(&mut self, prompt: Prompt<'a>, place: Place) -> Result<Traced, Fault> {
        if matches!(prompt.source(), Source::Text) {
            let written = self.written(*prompt, prompt.text());
            let is_blank = written.text.as_str().trim().is_empty();
            return Ok(if is_blank {
                Traced::default()
            } else {
                self.with_prefix(prompt, place, |turn| turn.values.fill(&written, place))
            });
        }
        let fetched = self.appended.iter().find(|(fetched, _)| *fetched == *prompt).map(|(_, data)| data.clone());
        if fetched.is_some() && matches!(prompt.source(), Source::Api(_)) {
            self.remark_repeated_fetch(prompt);
        }
        let data = match fetched.filter(|_| !self.profile.has(Difference::RepeatedFetch)) {
            Some(data) => data,
            // Boxed, because modes can nest, and each level would otherwise hold this large future on the stack.
            None => Box::pin(self.prompt_data(prompt)).await?,
        };
        if prompt.flag(Attr::AppendToolCheck) && place == Place::Prompt {
            self.appended.push((*prompt, data.clone()));
        }
        Ok(match place {
            _ if data.is_blank() => Traced::default(),
            Place::UseModePrompt => self.with_prefix(prompt, place, |_| data),
            _ => self.with_prefix(prompt, place, |turn| turn.values.fill_data(data)),
        })
    }

    pub(super) fn with_prefix(
        &mut self,
        prompt: Prompt<'a>,
        place: Place,
        body: impl FnOnce(&mut Self) -> Traced,
    ) -> Traced {
        let mut text = self.values.fill(&self.prefix_of(prompt), place);
        text.append(body(self));
        text
    }

    async fn prompt_data(&mut self, prompt: Prompt<'a>) -> Result<Traced, Fault> {
        match prompt.source() {
            Source::Sql(name) => {
                self.values.saved_are_loaded = true;
                Ok(match self.run_query(self.profile.trimmed(&name.value())).await? {
                    (event, Some(result)) => Traced::new(self.render_rows(prompt, &result)?, Origin::Rows { event }),
                    (event, None) => self.hole(event),
                })
            }
            Source::Action(name) => self.action_text(&name.trimmed()).await,
            Source::Api(name) => self.fetch_named(&name.trimmed()).await,
            Source::Text => Ok(Traced::default()),
        }
    }

    fn render_rows(&mut self, prompt: Prompt<'a>, result: &SqlResult) -> Result<String, Fault> {
        let group = self.group_column(prompt, result)?;
        let zone = self.values.now().time_zone().clone();
        let render = |profile| {
            let table = Table { result, profile, zone: &zone };
            match prompt.data_type() {
                DataType::Csv => table.csv(),
                DataType::Json => table.json(group),
                DataType::Xml => table.xml(),
            }
        };
        let text = render(self.profile);
        if self.profile != ProfileId::EmpScriptAi {
            self.remark_rows(prompt, &text, &render(ProfileId::EmpScriptAi));
        }
        Ok(text)
    }

    fn group_column(&mut self, prompt: Prompt<'a>, result: &SqlResult) -> Result<Option<usize>, Fault> {
        let Some(field) = prompt.value(Attr::DataGroupField) else { return Ok(None) };
        if prompt.data_type() != DataType::Json {
            let message = msg!(
                "没有 dataType=\"json\"，未按 {field} 分组。",
                "Without dataType=\"json\" the rows are not grouped by {field}."
            );
            self.record(Finding::new("not-grouped", message, self.attribute_loc(*prompt, Attr::DataGroupField)));
            return Ok(None);
        }
        self.remark_grouped_passwords(prompt, &result.rows);
        let columns = result.rows.columns.join(", ");
        result.rows.column(&field).map(Some).ok_or_else(|| {
            fault!(
                "unknown-group-field",
                "结果里没有 dataGroupField 所指的 {field} 列（现有：{columns}）",
                "The rows have no column {field}, which dataGroupField names (there are: {columns})"
            )
        })
    }
}
