//! What a run gave the model, for checks on its reply.

use crate::Run;
use mode_engine::{EventId, Output};
use mode_extract::{DataSet, Evidence};

impl Run {
    /// Its parameters, rows and JSON responses, and for each data set the event that fetched it.
    pub fn evidence(&self) -> (Evidence, Vec<EventId>) {
        let json = |name: &str, body: &str| serde_json::from_str(body).ok().map(|body| DataSet::from_json(name, &body));
        let fetched = self.events().filter_map(|event| {
            let set = match event.output()? {
                Output::Sql(result) => {
                    let columns = || result.rows.columns.iter().cloned();
                    let rows =
                        result.rows.rows.iter().map(|row| columns().zip(row.iter().map(ToString::to_string)).collect());
                    DataSet { name: event.name.clone(), rows: rows.collect() }
                }
                Output::Http(response) => json(&event.name, &response.body)?,
                Output::Command(result) => json(&event.name, &result.output)?,
                _ => return None,
            };
            Some((set, event.id))
        });
        let (data, events) = fetched.unzip();
        let saved = self.chat.params.iter().map(|param| (param.name.clone(), param.value.clone()));
        let requested = self.turns.last().into_iter().flat_map(|turn| turn.input.params.clone());
        (Evidence { data, params: saved.chain(requested).collect() }, events)
    }
}
