use super::assets::{self, Assets};
use super::bubbles::{ChatPage, Painter, drawing_stage};
use super::calls::{self, InterceptedCall};
use super::complete::{self, CompleteReport};
use super::offline::{self, Demo, Player, Rehearsal};
use super::shell;
use super::transcript::Transcript;
use crate::{Studio, commands};
use mode_extract::AssetKind;
use mode_syntax::{Fault, fault};
use mode_workspace::write_atomically;
use mode_world::net::web_address;
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct OfflineChat {
    pub page: ChatPage,
    /// Those that were played.
    pub messages: Vec<String>,
}

async fn build_demo(studio: &Arc<Studio>, mode: &str, run: Option<&str>) -> Result<(Demo, String), Fault> {
    let stage = drawing_stage(studio)?;
    let mut painter = Painter::new(&stage);
    let shown = Transcript::of(studio, run).map(|transcript| transcript.run);
    let demo = Player::new(&stage).demo(&mut painter, mode, shown, studio.lang()).await?;
    if demo.modes.is_empty() {
        return Err(fault!(
            "nothing-to-demo",
            "没有可导出的对话：请先运行一轮，或给示例卡片加上模拟回复",
            "There is no chat to export: run a turn first, or give the cards scripted replies"
        ));
    }
    Ok((demo, painter.assets.own_stylesheet()))
}

commands!(
    /// The welcome snippet, and the run's turns so far.
    async fn chat_page(studio: &Arc<Studio>, mode: String, run: Option<String>) -> Result<ChatPage, Fault> {
        let stage = drawing_stage(studio)?;
        let mut painter = Painter::new(&stage);
        let bubbles = painter.chat(&mode, Transcript::of(studio, run.as_deref()).as_ref())?;
        Ok(painter.page(bubbles))
    }

    async fn explain_complete(
        studio: &Arc<Studio>,
        mode: String,
        run: Option<String>,
        reply: String,
        streamed: Option<bool>,
    ) -> Result<Option<CompleteReport>, Fault> {
        let run = Transcript::of(studio, run.as_deref()).map(|transcript| transcript.run);
        complete::explain(Painter::new(&drawing_stage(studio)?), &mode, run.as_ref(), &reply, streamed)
    }

    async fn explain_call(
        studio: &Arc<Studio>,
        name: String,
        values: Vec<String>,
        run: Option<String>,
    ) -> Result<InterceptedCall, Fault> {
        let request_id = Transcript::of(studio, run.as_deref()).map(|transcript| transcript.run.chat.request_id);
        let request_id = request_id.unwrap_or(uuid::Uuid::nil().to_string());
        Ok(calls::explain(&name, &values, &drawing_stage(studio)?.deployment().host_base, &request_id))
    }

    async fn open_link(studio: &Arc<Studio>, url: String) -> Result<(), Fault> {
        match url.parse().ok().filter(calls::may_open) {
            Some(url) => studio.native().open_url(url.as_str()),
            None => Err(fault!(
                "bad-url",
                "只能打开 http、https 和 mailto 链接",
                "Only http, https and mailto links are opened"
            )),
        }
    }

    /// Puts a blocked image or stylesheet where the preview looks for it: from its address, or from a file of the user's choice.
    async fn copy_asset(studio: &Arc<Studio>, kind: AssetKind, reference: String, download: bool) -> Result<(), Fault> {
        let stage = drawing_stage(studio)?;
        let asset = Assets::new(stage.workspace().files(), &stage.deployment().host_base).describe(kind, &reference);
        let bytes = match asset.url.filter(|_| download) {
            Some(url) => mode_world::http::download(&web_address(&url)?, assets::MAX_MEBIBYTES).await?,
            None => {
                let Some(source) = studio.native().pick_file(&[]) else { return Ok(()) };
                assets::check_size(source.metadata().map_err(|error| Fault::io(&source, error))?.len())?;
                std::fs::read(&source).map_err(|error| Fault::io(&source, error))?
            }
        };
        assets::store(stage.workspace().files(), &asset.file, &bytes)?;
        studio.refresh();
        Ok(())
    }

    /// The name of the workspace's stylesheet, which is made if need be.
    async fn own_stylesheet(studio: &Arc<Studio>) -> Result<String, Fault> {
        let (workspace, file) = (studio.workspace()?, format!("{}/{}", assets::FOLDER, assets::STYLESHEET));
        if !workspace.root().join(&file).exists() {
            assets::store(workspace.files(), &file, b":root {\n  /* --chat-accent: #2f62d9; */\n}\n")?;
            studio.refresh();
        }
        Ok(file)
    }

    async fn rehearse(studio: &Arc<Studio>, mode: String) -> Result<Rehearsal, Fault> {
        Player::new(&drawing_stage(studio)?).rehearse(&mode).await
    }

    /// Plays the messages from the start. If the last gets no reply after the others, but does alone, the chat starts over.
    async fn play_offline(
        studio: &Arc<Studio>,
        mode: String,
        messages: Vec<String>,
        recording: Option<String>,
    ) -> Result<OfflineChat, Fault> {
        let stage = drawing_stage(studio)?;
        let player = Player::new(&stage);
        let mut run = player.play(&mode, &messages, recording.as_deref()).await?;
        if let [_, .., last] = &messages[..]
            && offline::failure_of(&run).is_some()
        {
            let alone = player.play(&mode, std::slice::from_ref(last), None).await?;
            if offline::failure_of(&alone).is_none() {
                run = alone;
            }
        }
        let answered = run.turns.iter().filter(|turn| turn.outcome.error.is_none());
        let messages = answered.map(|turn| turn.input.message.clone()).collect();
        let mut painter = Painter::new(&stage);
        let bubbles = painter.chat(&mode, Some(&Transcript { run, partial: None }))?;
        Ok(OfflineChat { page: painter.page(bubbles), messages })
    }

    async fn export_demo(studio: &Arc<Studio>, mode: String, run: Option<String>) -> Result<Option<PathBuf>, Fault> {
        let (demo, stylesheet) = build_demo(studio, &mode, run.as_deref()).await?;
        let Some(path) = studio.native().pick_save_path(&format!("{mode}-demo.html")) else { return Ok(None) };
        write_atomically(&path, shell::demo(&demo, &demo.modes[0].title, &stylesheet).as_bytes())?;
        Ok(Some(path))
    }

    async fn set_presenting(studio: &Arc<Studio>, on: bool) -> Result<(), Fault> {
        studio.native().set_full_screen(on);
        Ok(())
    }
);
