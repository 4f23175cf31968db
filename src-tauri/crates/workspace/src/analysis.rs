//! What the analysis is told about a workspace.

use crate::Workspace;
use mode_analysis::{ExtractedTags, Settings};
use mode_extract::Selector;
use mode_practice::Step;

impl Workspace {
    pub fn analysis_settings(&self) -> Settings {
        let settings = self.settings();
        let actions = self.stand_ins().actions.iter().filter_map(|(name, step)| {
            Some((name.clone(), serde_json::from_value(serde_json::to_value(step).ok()?).ok()?))
        });
        let actions: indexmap::IndexMap<String, Step> = actions.collect();
        let in_environments = settings.environments.values().flat_map(|environment| environment.params.keys());
        let steps = actions.values().flat_map(with_inner_steps);
        let saved = steps.filter_map(|step| step.save.as_ref()).flat_map(|values| values.keys());
        let extraction =
            |(action, step)| ExtractedTags { action: String::clone(action), tags: self.extracted_tags(step) };
        Settings {
            profile: self.profile(),
            dialect: settings.dialect,
            allowed: settings.allow.clone(),
            parameters: settings.params.keys().chain(in_environments).chain(saved).cloned().collect(),
            extractions: actions.iter().map(extraction).collect(),
        }
    }

    fn extracted_tags(&self, action: &Step) -> Vec<String> {
        let steps = with_inner_steps(action).into_iter();
        let rules = steps.filter_map(|step| self.settings().extract.get(step.extract.as_ref()?));
        let mut tags = Vec::new();
        for selector in rules.flat_map(|rule| rule.selectors()).filter_map(|written| Selector::parse(written).ok()) {
            tags.extend(selector.tag_names().into_iter().map(String::from));
        }
        tags.sort();
        tags.dedup();
        tags
    }
}

fn with_inner_steps(step: &Step) -> Vec<&Step> {
    std::iter::once(step).chain(step.steps.iter().flatten().flat_map(with_inner_steps)).collect()
}
