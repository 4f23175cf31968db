//! How a stage answers from stand-ins: its options' first, then its workspace's.

use super::{Stage, answered};
use mode_engine::{Answer, Answerer, Call, CommandResult, Effect, Host, HttpRequest, HttpResponse, Output, SqlResult};
use mode_syntax::{Fault, Msg, fault, msg};
use mode_world::action::Workbench;
use mode_world::stand_ins::{ApiStandIn, Asked, Found, Misfit, StandIns};

impl Stage {
    fn layers(&self) -> [&StandIns; 2] {
        [&self.options.stand_ins, self.workspace.stand_ins()]
    }

    /// Nothing if no stand-in fits the call.
    pub(super) async fn stand_in_answer(&self, call: &Call<'_>, host: &mut dyn Host) -> Result<Option<Answer>, Fault> {
        if self.layers().into_iter().any(|layer| layer.chooses_by_mask(call)) {
            call.secrets.require_values(call.effect)?;
        }
        let Some(found) = self.layers().into_iter().find_map(|layer| layer.find(call)) else { return Ok(None) };
        let files = self.workspace.files();
        let output = match (found, call.effect) {
            (Found::Kept(kept), _) => kept.output(call, files)?,
            (Found::Reply(scripted), _) => Output::Model(scripted.reply(files)?),
            (Found::Query(fixed), _) => Output::Sql(SqlResult { rows: fixed.rows(files)?, ..SqlResult::default() }),
            (Found::Api(api), Effect::Http(request)) => Output::Http(self.respond(api, call, request, host).await?),
            (Found::Api(api), Effect::Command(request)) => {
                let as_call =
                    HttpRequest { name: request.name.clone(), args: request.args.clone(), ..HttpRequest::default() };
                let output = self.respond(api, call, &as_call, host).await?.body;
                Output::Command(CommandResult { status: Some(0), output })
            }
            (Found::Action(action), Effect::Action(request)) => {
                self.workbench(call).await?.act(action, request, call, host).await
            }
            (Found::Api(_) | Found::Action(_), _) => return Ok(None),
        };
        Ok(Some(self.deliver(call, answered(output, Answerer::StandIn), host).await))
    }

    /// Why an answer that was kept for this query, endpoint, action or step does not answer the call.
    pub fn misfit(&self, call: &Call<'_>) -> Option<Misfit> {
        Misfit::among(self.layers().into_iter().flat_map(|layer| layer.kept.iter()), &Asked::of(call))
    }

    /// Adds that reason to the fault of a call that nothing answered.
    pub(super) fn with_misfit(&self, call: &Call<'_>, mut answer: Answer) -> Answer {
        let unanswered = match &mut answer.output {
            Output::Missing(fault) => Some(fault),
            Output::Failed(fault) if fault.code == "sql-unsupported" => Some(fault),
            _ => None,
        };
        if let Some(fault) = unanswered
            && let Some(Misfit { reason, .. }) = self.misfit(call)
        {
            let rest = &fault.message;
            fault.message = Msg::new(format!("{}。{}", reason.zh, rest.zh), format!("{}. {}", reason.en, rest.en));
        }
        answer
    }

    /// Sample data that does not load is reported here, as missing, and not as a failure of the action.
    async fn workbench(&self, call: &Call<'_>) -> Result<Workbench<'_>, Fault> {
        let now = call.now.clone();
        self.database_with(call.secrets)?.on_thread(move |database| database.load(&now)).await?;
        let settings = self.workspace.settings();
        Ok(Workbench {
            files: self.workspace.files(),
            actions: &self.workspace.stand_ins().actions,
            rules: &settings.extract,
            shapes: &settings.shapes,
            sources: &settings.sources,
            database: self.database()?,
            carried: &self.carried,
        })
    }

    async fn respond(
        &self,
        api: &ApiStandIn,
        call: &Call<'_>,
        request: &HttpRequest,
        host: &mut dyn Host,
    ) -> Result<HttpResponse, Fault> {
        let Some(script) = &api.script else { return api.response(self.workspace.files()) };
        match self.workbench(call).await?.answer_api(script, request, call, host).await {
            Output::Http(response) => Ok(response),
            Output::Failed(fault) | Output::Missing(fault) => Err(fault),
            _ => Ok(HttpResponse::default()),
        }
    }
}

/// It does not say to connect a model: a fork or a test leaves a connected one alone unless it is told otherwise.
pub(super) fn no_reply(request: &mode_engine::ModelRequest) -> Fault {
    let (name, kind) = (&request.name, request.purpose.name());
    let message = msg!(
        "{name}（{kind}）没有得到回复：没有匹配这条消息的模拟回复，这次运行也不调用模型。请输入回复，或改用真实模型",
        "No scripted reply fits this message at {name} ({kind}), and this run does not call a model. Supply the reply, or run it with a model"
    );
    Fault::new("no-reply", message)
}

pub(super) fn no_action(name: &str) -> Fault {
    fault!("no-action", "动作 {name} 没有模拟实现", "The action {name} has no stand-in")
}
