//! Resolves an answer's citations to the passages that its prompt held.

use crate::stage::{Datum, Stage, note, table};
use mode_engine::{Finding, Note};
use mode_extract::citations;
use mode_syntax::{Fault, Msg, msg};
use serde_json::json;

impl Stage<'_> {
    pub(crate) async fn cite(&mut self, text: &str) -> Result<Datum, Fault> {
        let (answer, lang) = (self.fill(text)?.to_string(), self.lang());
        let sources = &self.material.numbered;
        let (found, available) = (citations(&answer, sources.len()), sources.len());
        let mut numbers: Vec<_> = found.citations.iter().map(|citation| citation.number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let source = |number: usize| sources.get(number.checked_sub(1)?);
        let (cited, invalid): (Vec<usize>, Vec<usize>) = numbers.iter().partition(|number| source(**number).is_some());
        let row = |number: &usize| {
            let passage = source(*number).map(|(passage, _)| passage);
            let kind = passage.map_or("out of range", |passage| passage.kind());
            vec![format!("[{number}]").into(), kind.into(), passage.map(|passage| passage.label(lang)).into()]
        };
        let out_of_range = |number: &usize| {
            let message = msg!(
                "回答引用了 [{number}]，但提示词里只有 {available} 段资料",
                "The answer cites [{number}], but its prompt had {available} passage(s)"
            );
            Finding::new("citation-out-of-range", message, None)
        };
        let uncited = found.sentences.iter().filter(|sentence| !sentence.cited && available > 0);
        let percent = (found.coverage * 100.0).round();
        let account = Note {
            facts: uncited
                .map(|sentence| (msg!("没有引用", "Uncited"), Msg::verbatim(&answer[sentence.span.range()])))
                .collect(),
            rows: table(&["citation", "kind", "source"], numbers.iter().map(row)),
            links: numbers.iter().map(|number| source(*number).map(|(_, event)| *event)).collect(),
            ..note("citations", msg!("引用覆盖率 {percent}%", "Citations cover {percent}% of the sentences"))
        };
        self.note_with(account, invalid.iter().map(out_of_range).collect()).await?;
        Ok(json!({"coverage": found.coverage, "cited": cited, "invalid": invalid}).into())
    }
}
