use super::path::{Visit, badge_steps, mode_of, visits};
use crate::{Studio, commands};
use mode_analysis::{Analysis, ModeMap};
use mode_engine::TurnRecord;
use mode_syntax::Fault;
use mode_workspace::Workspace;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Arc;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MapView {
    /// The mode or router that is drawn.
    mode: String,
    map: ModeMap,
    /// The turn whose path is lit, from 1, if one went through here.
    turn: Option<usize>,
    /// By the id of the node.
    visits: HashMap<u32, Visit>,
}

fn draw(workspace: &Workspace, name: &str) -> Option<ModeMap> {
    let (project, settings) = (workspace.project(), workspace.analysis_settings());
    let element = project.router(name).map(|router| router.0).or_else(|| Some(*project.mode(name)?))?;
    Analysis::new(project.file_of(element)?, project, &settings).map(name)
}

commands!(
    /// Draws `mode`, or else the mode that the turn went to, or else `fallback`. Without `turn`, the run's last is meant.
    async fn map_mode(
        studio: &Arc<Studio>,
        mode: Option<String>,
        fallback: String,
        turn: Option<usize>,
    ) -> Result<Option<MapView>, Fault> {
        let (workspace, session) = (studio.workspace()?, crate::chat::session(studio));
        let chosen = |turns: &[TurnRecord]| {
            Some(turn.unwrap_or(turns.len())).filter(|number| (1..=turns.len()).contains(number))
        };
        let ran = session.read(|current| Some(mode_of(&current.run.turns[chosen(&current.run.turns)? - 1])));
        let mut names = mode.into_iter().chain(ran).chain([fallback]);
        let Some((mut map, mode)) = names.find_map(|name| Some((draw(&workspace, &name)?, name))) else {
            return Ok(None);
        };
        let path = session.read(|current| {
            let number = chosen(&current.run.turns)?;
            let record = &current.run.turns[number - 1];
            let visits = visits(&map, &mode, record);
            badge_steps(&mut map, &visits, record);
            Some((number, visits)).filter(|(_, visits)| !visits.is_empty())
        });
        let (turn, visits) = path.unzip();
        Ok(Some(MapView { mode, map, turn, visits: visits.unwrap_or_default() }))
    }
);
