use crate::stopping::Stopper;
use crate::{Studio, commands};
use mode_syntax::{Fault, fault};
use mode_workspace::StageOptions;
use mode_workspace::snapshot::{Choices, Plan, Progress as SnapshotProgress, Report, Snapshot};
use std::sync::Arc;
use tokio::sync::Mutex;

#[derive(Default)]
struct Taking {
    /// Kept while the dialog is open, so that a changed choice does not read the catalogue again.
    prepared: Mutex<Option<Snapshot>>,
    stopper: Stopper,
}

fn not_prepared() -> Fault {
    fault!("no-plan", "请关闭这个对话框，再重新打开", "Close this dialog, and open it again")
}

commands!(
    type Events = (SnapshotProgress,);

    /// Reads the server's catalogue, and gives the choices of the last snapshot.
    async fn prepare_snapshot(studio: &Arc<Studio>) -> Result<Choices, Fault> {
        let (workspace, taking) = (studio.workspace()?, studio.workspace_state::<Taking>());
        let options = StageOptions::chosen(studio.store(), &workspace)?;
        let prepare = async {
            let mut prepared = taking.prepared.lock().await;
            *prepared = None;
            Ok(prepared.insert(Snapshot::prepare(&workspace, studio.store(), &options).await?).remembered_choices())
        };
        taking.stopper.run(prepare).await
    }

    async fn plan_snapshot(studio: &Arc<Studio>, choices: Choices) -> Result<Plan, Fault> {
        let taking = studio.workspace_state::<Taking>();
        let plan = async { taking.prepared.lock().await.as_mut().ok_or_else(not_prepared)?.plan(&choices).await };
        taking.stopper.run(plan).await
    }

    async fn take_snapshot(studio: &Arc<Studio>, choices: Choices, replaces_edits: bool) -> Result<Report, Fault> {
        let taking = studio.workspace_state::<Taking>();
        let take = async {
            let mut prepared = taking.prepared.lock().await;
            let snapshot = prepared.as_mut().ok_or_else(not_prepared)?;
            snapshot.take(studio.store(), &choices, replaces_edits, |progress| studio.emit(&progress)).await
        };
        let report = taking.stopper.run(take).await?;
        studio.refresh();
        Ok(report)
    }

    async fn stop_snapshot(studio: &Arc<Studio>) -> Result<(), Fault> {
        studio.workspace_state::<Taking>().stopper.stop();
        Ok(())
    }
);
