use mode_engine::{TurnInput, Unwatched};
use mode_workspace::{Run, Stage, StageOptions, Workspace};
use tempfile::TempDir;

pub const ONE_STEP: &str =
    r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p">P</prompt></prompts></step></mode></modes>"#;

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        mode_workspace::write_atomically(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    folder
}

pub async fn say(run: &mut Run, workspace: &Workspace, options: StageOptions, message: &str) {
    let stage = Stage::new(workspace, options, run.database.clone()).unwrap();
    let input = TurnInput { message: message.into(), ..TurnInput::default() };
    run.play(&stage, &stage, input, &mut Unwatched, std::future::pending()).await.unwrap();
}

pub async fn chat(workspace: &Workspace, messages: &[&str]) -> Run {
    let mut run = Run::new(workspace, None).unwrap();
    for message in messages {
        say(&mut run, workspace, StageOptions::default(), message).await;
    }
    run
}
