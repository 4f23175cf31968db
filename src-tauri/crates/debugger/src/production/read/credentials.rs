//! The credentials in the rows, known by their values so that they are found wherever they are repeated.

use super::curl;
use super::rows::{MESSAGE, Row};
use crate::production::chat::ProductionTurn;
use mode_engine::secrets::Secrets;
use mode_engine::{TurnInput, argument_text};
use mode_syntax::{credentials_in, is_credential, is_starred_out};
use std::collections::BTreeSet;

/// No replay needs a provider's key, so it is blotted out for good as the rows are read.
#[derive(Clone)]
pub struct ProviderKeys(Secrets);

impl ProviderKeys {
    /// From every chat, since an error may repeat a key whose own row is in another chat, or was not exported.
    pub fn in_rows(rows: &[Row]) -> Self {
        let mut keys = BTreeSet::new();
        for row in rows {
            let text = row.text(MESSAGE).unwrap_or_default();
            let role = row.text("AIM_ROLE").unwrap_or_default().trim();
            if role.eq_ignore_ascii_case("api_call_curl") && !text.starts_with(curl::USE_MODE) {
                continue;
            }
            for request in text.split("curl -X POST ").skip(1) {
                // A curl line that an error quotes in JSON has its line breaks escaped.
                let head = request.split(" -d ").next().unwrap_or_default();
                let found = credentials_in(head).into_iter().filter(|found| is_credential(found.name, found.value));
                keys.extend(found.map(|found| found.value.trim_end_matches('\\')).filter(|key| !is_starred_out(key)));
            }
        }
        let mut secrets = Secrets::default();
        keys.into_iter().for_each(|key| secrets.add("provider", key));
        Self(secrets)
    }

    pub fn blot_out(&self, text: &str) -> String {
        self.0.blot_out(text)
    }
}

/// What a chat sent to endpoints and commands, and what its tool checks gave as arguments.
pub fn of_calls(turns: &[ProductionTurn]) -> Secrets {
    let mut secrets = Secrets::default();
    for turn in turns {
        let arguments = turn.model_calls.iter().flat_map(|call| &call.picked).flat_map(|call| &call.args).flatten();
        for (name, value) in arguments {
            secrets.learn_parameter(name, &argument_text(value));
        }
        for call in &turn.endpoint_calls {
            let mut sent = call.http.as_ref().map(|http| http.headers.clone()).unwrap_or_default();
            let named = credentials_in(&call.written).into_iter().map(|found| (found.name.into(), found.value.into()));
            // The whole value of a header comes last, so that it is the one that its name restores.
            sent.splice(0..0, named);
            secrets.learn_input(&TurnInput { headers: sent, ..TurnInput::default() });
        }
    }
    secrets
}
