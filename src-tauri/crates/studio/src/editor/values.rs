//! The value that a placeholder would have if a turn began now, for hover.

use crate::Studio;
use mode_analysis::CurrentValue;
use mode_engine::secrets::{MASK, is_secret_name};
use mode_engine::{Chat, TurnInput, ValueSource, Values};
use mode_syntax::{Builtin, BuiltinGroup, msg};
use mode_workspace::{Stage, StageOptions, Workspace, environments};
use uuid::Uuid;

/// `None` for what only a run decides, such as `@request_id` or a tool's argument.
pub fn current(studio: &Studio, workspace: &Workspace, mode: &str, name: &str) -> Option<CurrentValue> {
    let builtin = Builtin::find(name, workspace.profile().profile().names);
    if builtin.is_some_and(|builtin| builtin.group() == BuiltinGroup::Chat && builtin != Builtin::Mode) {
        return None;
    }
    // Not `StageOptions::chosen`, which reads the keychain and so might prompt the user.
    let active = environments::active(studio.store(), workspace.root()).ok().flatten().unwrap_or_default();
    let environment = workspace.settings().environments.get(&active).cloned().unwrap_or_default();
    let is_from_environment = environment.params.keys().any(|known| mode_syntax::same_name(known, name));
    let options = StageOptions { host_base: environment.host_base, params: environment.params, ..Default::default() };
    let stage = Stage::new(workspace, options, None).ok()?;
    let input = stage.complete_input(TurnInput { mode: mode.to_owned(), ..TurnInput::default() }).ok()?;
    let now = jiff::ZonedDateTime::now();
    let resolved = Values::new(stage.deployment(), &Chat::default(), &input, now, Uuid::nil()).lookup(name);
    let origin = match resolved.source? {
        ValueSource::Builtin => msg!("内置", "Built in"),
        _ if is_from_environment => msg!("环境 {active} 的参数", "A parameter of the environment {active}"),
        _ => msg!("studio.toml 中的参数", "A parameter in studio.toml"),
    };
    Some(CurrentValue { value: if is_secret_name(name) { MASK.to_owned() } else { resolved.value? }, origin })
}
