//! The text of one prompt, from whichever source it has.

use crate::event::{Detail, EventId, Finding, PromptSource};
use crate::rows::{rows_to_csv, rows_to_json, rows_to_xml};
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::Place;
use mode_sql::Rows;
use mode_syntax::{Attr, DataType, Fault, Prompt, Source, msg};

impl<'a> Turn<'a> {
    /// With its prefix; no pieces at all if the prompt is empty.
    pub(super) async fn build_prompt(&mut self, prompt: Prompt<'a>, place: Place) -> Result<(EventId, Traced), Fault> {
        let source = match prompt.source() {
            Source::Sql(_) => PromptSource::Sql,
            Source::Action(_) => PromptSource::Action,
            Source::Api(_) => PromptSource::Api,
            Source::Text => PromptSource::Text,
        };
        let detail = |text| Detail::Prompt { source, role: prompt.role(), text };
        let id = self.begin(&prompt.name(), Some(*prompt), detail(Traced::default())).await?;
        let text = self.prompt_text(prompt, place).await;
        self.keep_notes();
        if let Ok(text) = &text {
            self.event(id).detail = detail(text.clone());
        }
        Ok((id, self.end(id, text).await?))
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
        let data = match self.appended.iter().find(|(fetched, _)| *fetched == *prompt) {
            Some((_, data)) => data.clone(),
            None => self.prompt_data(prompt).await?,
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
        let mut text = self.values.fill(&self.written_attribute(*prompt, Attr::Prefix), place);
        text.append(body(self));
        text
    }

    async fn prompt_data(&mut self, prompt: Prompt<'a>) -> Result<Traced, Fault> {
        match prompt.source() {
            Source::Sql(name) => Ok(match self.run_query(&name.trimmed()).await? {
                (event, Some(rows)) => Traced::new(self.render_rows(prompt, &rows), Origin::Rows { event }),
                (event, None) => self.hole(event),
            }),
            Source::Action(name) => self.action_text(&name.trimmed()).await,
            Source::Api(name) => self.fetch_named(&name.trimmed()).await,
            Source::Text => Ok(Traced::default()),
        }
    }

    fn render_rows(&mut self, prompt: Prompt<'a>, rows: &Rows) -> String {
        let field = prompt.value(Attr::DataGroupField);
        let group = field.as_ref().and_then(|field| rows.column(field));
        if let Some(field) = field.filter(|_| group.is_none() || prompt.data_type() != DataType::Json) {
            let message = match group {
                None => {
                    msg!("结果里没有 {field} 列，未分组。", "The rows have no column {field}, and were not grouped.")
                }
                Some(_) => msg!(
                    "没有 dataType=\"json\"，未按 {field} 分组。",
                    "Without dataType=\"json\" the rows are not grouped by {field}."
                ),
            };
            self.record(Finding::new("not-grouped", message, self.attribute_loc(*prompt, Attr::DataGroupField)));
        }
        match prompt.data_type() {
            DataType::Csv => rows_to_csv(rows),
            DataType::Json => rows_to_json(rows, group).to_string(),
            DataType::Xml => rows_to_xml(rows),
        }
    }
}
