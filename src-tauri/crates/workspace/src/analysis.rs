//! What the analysis is told about a workspace, and the checks of its templates.

use crate::{Stage, StageOptions, Workspace};
use mode_analysis::{CurrentValue, Diagnostic, Edit, ExtractedTags, Fix, Settings, Severity};
use mode_engine::{Chat, TurnInput, ValueSource, Values};
use mode_extract::Selector;
use mode_practice::Step;
use mode_syntax::{Builtin, BuiltinGroup, msg, parse_switch, same_name};

impl Workspace {
    pub fn analysis_settings(&self) -> Settings {
        let settings = self.settings();
        let actions = &self.stand_ins().actions;
        let in_environments = settings.environments.values().flat_map(|environment| environment.params.keys());
        let steps = actions.values().flat_map(with_inner_steps);
        let named = steps.clone().flat_map(|step| [&step.tool, &step.query]).flatten();
        let searched = settings.sources.values().filter_map(|source| source.tool.clone());
        let saved = steps.filter_map(|step| step.save.as_ref()).flat_map(|values| values.keys());
        let extraction =
            |(action, step)| ExtractedTags { action: String::clone(action), tags: self.extracted_tags(step) };
        let ai_stream = settings.params.iter().find(|(name, _)| same_name(name, "ai_stream"));
        Settings {
            profile: self.profile(),
            is_profile_open: settings.profile.is_none(),
            page: settings.page.clone(),
            ai_stream: ai_stream.and_then(|(_, value)| parse_switch(value)),
            dialect: settings.dialect,
            schema: self.schema(),
            allowed: settings.allow.clone(),
            parameters: settings.params.keys().chain(in_environments).chain(saved).cloned().collect(),
            called_by_actions: named.map(|call| call.name.clone()).chain(searched).collect(),
            extractions: actions.iter().map(extraction).collect(),
        }
    }

    /// What a placeholder would be if a turn began now, in the named environment or else in none.
    /// `None` for what only a run decides, such as `@request_id` or a tool's argument.
    pub fn current_value(&self, environment: &str, mode: &str, name: &str) -> Option<CurrentValue> {
        let builtin = Builtin::find(name, self.profile().names());
        if builtin.is_some_and(|builtin| builtin.group() == BuiltinGroup::Chat && builtin != Builtin::Mode) {
            return None;
        }
        let options = StageOptions::offline_in(self, environment);
        let is_from_environment = options.params.keys().any(|known| same_name(known, name));
        let stage = Stage::new(self, options, None).ok()?;
        let input = stage.shown_input(TurnInput { mode: mode.to_owned(), ..TurnInput::default() }).ok()?;
        let now = jiff::ZonedDateTime::now();
        let resolved = Values::new(stage.deployment(), &Chat::default(), &input, now, uuid::Uuid::nil()).lookup(name);
        let origin = match resolved.source? {
            ValueSource::Builtin => msg!("内置", "Built in"),
            _ if is_from_environment => {
                msg!("环境 {environment} 的参数", "A parameter of the environment {environment}")
            }
            _ => msg!("studio.toml 中的参数", "A parameter in studio.toml"),
        };
        Some(CurrentValue { value: resolved.value?, origin })
    }

    /// The files that stand-ins use as templates.
    pub fn template_names(&self) -> std::collections::BTreeSet<&str> {
        mode_practice::template_files(&self.stand_ins().actions).into_iter().map(|(name, _)| name).collect()
    }

    /// What is wrong with the slots of a template. Empty for a file that is not one.
    pub fn template_diagnostics(&self, name: &str, text: &str) -> Vec<Diagnostic> {
        let supplied = self.analysis_settings().parameters;
        let is_parameter = |slot: &str| {
            let mut modes = self.project().files.iter().flat_map(|file| file.document.modes());
            supplied.iter().any(|known| known == slot) || modes.any(|mode| mode.param_check(slot).is_some())
        };
        let (actions, settings) = (&self.stand_ins().actions, self.settings());
        let problems = mode_practice::check_template(name, text, actions, &settings.shapes, &is_parameter).into_iter();
        let diagnostic = |mode_practice::SlotProblem { code, span, message, suggestion }| {
            let fix = |meant: String| Fix {
                title: msg!("改为 {meant}", "Change to {meant}"),
                edits: vec![Edit::replace(span, meant)],
                safe: false,
            };
            let mut found = Diagnostic::new(code, Severity::Warning, span, message);
            found.fixes.extend(suggestion.map(fix));
            found
        };
        problems.filter(|problem| !settings.allow.iter().any(|rule| rule == problem.code)).map(diagnostic).collect()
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
