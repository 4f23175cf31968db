//! Brings a run of the first formats up to masks by value.

use crate::{Run, Source};
use mode_engine::Effect;
use mode_engine::secrets::Secrets;
use mode_syntax::is_starred_out;

impl Run {
    /// Masks the credentials that release 0.1.0 left in a run. It knew them only by the places that they were sent to.
    pub fn mask_released(&mut self) {
        let mut secrets = Secrets::default();
        for same in self.sources.chunk_by(|one, other| one == other) {
            let mut found = Secrets::of_project(&Source::project(&same[0]));
            found.extend(&secrets);
            secrets = found;
        }
        // Asterisks are that release's own mask.
        let mut learn = |name: &str, value: &str| {
            if !is_starred_out(value) {
                secrets.learn_parameter(name, value);
            }
        };
        self.chat.params.iter().for_each(|param| learn(&param.name, &param.value));
        for turn in &self.turns {
            turn.input.params.iter().for_each(|(name, value)| learn(name, value));
        }
        for event in self.events() {
            event.edits.iter().for_each(|(name, value)| learn(name, value));
            for used in &event.placeholders {
                let weaker = used.overrode.iter().map(|(_, value)| value);
                used.value.iter().chain(weaker).for_each(|value| learn(&used.name, value));
            }
            if let Some((_, Effect::Sql(request), _)) = event.effect() {
                request.bindings.iter().for_each(|binding| learn(&binding.name, &binding.value.to_string()));
            }
        }
        secrets.mask_all(&mut self.turns);
        secrets.mask_all(&mut self.chat);
        secrets.mask_all(&mut self.database);
        for same in self.sources.chunk_by_mut(|one, other| one == other) {
            same.fill(Source::all_of(&Source::project(&same[0]), &secrets));
        }
        // The store's upgrade masks the test results that quote this run with them.
        self.secrets = secrets;
    }
}
