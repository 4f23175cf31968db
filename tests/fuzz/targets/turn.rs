//! Any mode file, with any text as every value and answer: two turns end under each profile, and source pieces fit their spans.
#![no_main]

use mode_engine::*;
use mode_sql::Rows;
use mode_syntax::{ProfileId, Project, SourceFile, edge};

struct Echo<'t>(&'t str);

#[async_trait::async_trait]
impl World for Echo<'_> {
    fn now(&self) -> jiff::ZonedDateTime {
        jiff::ZonedDateTime::default()
    }

    fn uuid(&self) -> uuid::Uuid {
        uuid::Uuid::nil()
    }

    async fn perform(&self, call: &Call<'_>, _: &mut dyn Host) -> Answer {
        let rows = Rows { columns: vec!["full_text".into()], rows: vec![vec![self.0.into()]] };
        let output = match call.effect {
            Effect::Model(_) => Output::Model(ModelReply::of(self.0)),
            Effect::Http(_) => Output::Http(HttpResponse { status: 200, body: self.0.into(), ..Default::default() }),
            Effect::Sql(_) => Output::Sql(SqlResult { rows, ..Default::default() }),
            _ => Output::Hole,
        };
        Answer::new(output, Answerer::StandIn)
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (file, said) = text.split_once("</modes>").unwrap_or((text, ""));
    let project = Project::of(SourceFile::from_text("m.xml", edge::to_lf(file) + "</modes>"));
    let Some(mode) = project.entry_names().into_iter().next() else { return };
    let params = ["city", "start_date", "total_money"].map(|name| (name.into(), said.into())).into();
    let input = TurnInput { mode, message: said.into(), params, ..Default::default() };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    for profile in ProfileId::ALL {
        let (deployment, world, mut chat) = (Deployment { profile, ..Default::default() }, Echo(said), Chat::default());
        for _ in 0..2 {
            let sink = &mut Unwatched;
            let mut turn = Turn::new(
                &project,
                &deployment,
                chat,
                input.clone(),
                secrets::Secrets::of_project(&project),
                &world,
                sink,
            );
            runtime.block_on(turn.play());
            let finished = turn.finish();
            let record = finished.record;
            chat = finished.chat;
            let messages = record.events.iter().filter_map(Event::model_request).flat_map(|request| &request.messages);
            for piece in messages.flat_map(|message| &message.text.0) {
                if let Origin::Source { loc } | Origin::Prefix { loc } = &piece.origin {
                    assert!(project.files[0].document.slice(loc.span) == piece.text || piece.text.chars().count() == 1);
                }
            }
        }
    }
    assert_eq!(secrets::mask_source(&project.files[0].document).len(), project.files[0].document.text().len());
});
