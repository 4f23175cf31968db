//! `modectl lsp`: the editor's help, for any editor that speaks the Language Server Protocol.

mod convert;
mod documents;
mod editing;
mod navigation;

use documents::{COMPANION_ENDINGS, Documents, Report, View};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self as ask, Request as _};
use lsp_types::{PublishDiagnosticsParams, Uri};
use mode_syntax::edge::Offsets;
use mode_syntax::{Fault, Lang, Msg, ProfileId, fault};
use serde_json::{Value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::thread::JoinHandle;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// reference or emp-script-ai [default: each workspace's]
    #[arg(long)]
    profile: Option<ProfileId>,
    /// Accepted because many clients pass it: there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

/// What the client asked for, or can do.
#[derive(Clone, Copy)]
struct Client {
    lang: Lang,
    profile: Option<ProfileId>,
    has_snippets: bool,
}

struct Server {
    connection: Connection,
    client: Client,
    documents: Documents,
    /// The files that diagnostics were last sent for.
    reported: Vec<Uri>,
    /// Loads sample data, so that typing never waits for it. It says whether a schema came of that.
    loader: Option<JoinHandle<bool>>,
}

const LOADER_POLL: Duration = Duration::from_millis(50);

/// The requests that are answered for settings, scenarios and the like, as well as for mode files.
const ABOUT_NAMES: [&str; 5] = [
    ask::CodeActionRequest::METHOD,
    ask::GotoDefinition::METHOD,
    ask::References::METHOD,
    ask::PrepareRenameRequest::METHOD,
    ask::Rename::METHOD,
];

fn broken(error: impl std::fmt::Display) -> Fault {
    Fault::new("protocol", Msg::verbatim(error))
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let (connection, threads) = Connection::stdio();
    let (id, hello) = connection.initialize_start().map_err(broken)?;
    let about = json!({"name": "modectl", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities(), "serverInfo": about})).map_err(broken)?;
    let options = &hello["initializationOptions"];
    let client = Client {
        lang: options["lang"].as_str().or(hello["locale"].as_str()).map_or_else(crate::output::lang, Lang::from_locale),
        profile: args.profile.or(options["profile"].as_str().and_then(|name| name.parse().ok())),
        has_snippets: hello["capabilities"]["textDocument"]["completion"]["completionItem"]["snippetSupport"] == true,
    };
    let server = Server { connection, client, documents: Documents::default(), reported: Vec::new(), loader: None };
    if hello["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        let watchers = json!({"watchers": [{"globPattern": format!("**/*.{{xml,{}}}", COMPANION_ENDINGS.join(","))}]});
        let watch =
            json!({"id": "files", "method": notice::DidChangeWatchedFiles::METHOD, "registerOptions": watchers});
        server.send(Request::new(
            1.into(),
            ask::RegisterCapability::METHOD.into(),
            json!({"registrations": [watch]}),
        ))?;
    }
    let status = server.serve()?;
    threads.join().map_err(broken)?;
    Ok(status)
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "completionProvider": {"triggerCharacters": ["<", "/", " ", "\"", "@", ",", "."]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "foldingRangeProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix", "source.fixAll"]},
        "semanticTokensProvider": {"legend": {"tokenTypes": navigation::TOKEN_TYPES, "tokenModifiers": []}, "full": true},
    })
}

impl Server {
    fn send(&self, message: impl Into<Message>) -> Result<(), Fault> {
        self.connection.sender.send(message.into()).map_err(broken)
    }

    fn serve(mut self) -> Result<ExitCode, Fault> {
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request).map_err(broken)? => {
                    return Ok(ExitCode::SUCCESS);
                }
                Message::Request(request) => self.send(self.respond(request))?,
                Message::Notification(notification) => self.take_notice(notification),
                Message::Response(_) => {}
            }
            // While the author types, each version would be stale before its diagnostics were shown.
            if self.connection.receiver.is_empty() && self.documents.take_staleness() {
                self.publish()?;
                self.start_loader();
            }
        }
        // The protocol's status for an exit without a shutdown.
        Ok(ExitCode::FAILURE)
    }

    /// `None` when the client has gone. Meanwhile diagnostics are sent again if a schema arrives.
    fn next_message(&mut self) -> Result<Option<Message>, Fault> {
        while let Some(loader) = self.loader.take() {
            if loader.is_finished() {
                if loader.join().unwrap_or_default() {
                    self.publish()?;
                }
                break;
            }
            self.loader = Some(loader);
            match self.connection.receiver.recv_timeout(LOADER_POLL) {
                Err(error) if error.is_timeout() => {}
                received => return Ok(received.ok()),
            }
        }
        Ok(self.connection.receiver.recv().ok())
    }

    fn start_loader(&mut self) {
        let waiting: Vec<_> = self.documents.workspaces().filter(|it| it.awaits_schema()).cloned().collect();
        if self.loader.is_none() && !waiting.is_empty() {
            let load = move || waiting.iter().filter(|workspace| workspace.load_schema()).count() > 0;
            self.loader = Some(std::thread::spawn(load));
        }
    }

    fn take_notice(&mut self, Notification { method, mut params }: Notification) {
        let document = &params["textDocument"];
        let uri = document["uri"].as_str().and_then(|uri| uri.parse::<Uri>().ok());
        let version = document["version"].as_i64().map(|version| version as i32);
        match (method.as_str(), uri) {
            (notice::DidOpenTextDocument::METHOD, Some(uri)) => {
                self.documents.open(uri, version, document["text"].as_str().unwrap_or_default());
            }
            (notice::DidChangeTextDocument::METHOD, Some(uri)) => {
                let last = params["contentChanges"].as_array_mut().and_then(Vec::pop).unwrap_or_default();
                if let Some(text) = last["text"].as_str() {
                    self.documents.change(&uri, version, text);
                }
            }
            (notice::DidCloseTextDocument::METHOD, Some(uri)) => self.documents.close(&uri),
            (notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD, _) => self.documents.reread(),
            _ => {}
        }
    }

    fn publish(&mut self) -> Result<(), Fault> {
        let reports = guarded(|| Ok(self.documents.reports(self.client))).unwrap_or_default();
        let uris = reports.iter().map(|report| report.uri.clone()).collect();
        let mut cleared = std::mem::replace(&mut self.reported, uris);
        cleared.retain(|uri| !self.reported.contains(uri));
        let current = reports.into_iter().map(|Report { uri, version, text, diagnostics }| {
            let offsets = Offsets::new(&text);
            let diagnostics = diagnostics.iter().map(|found| editing::diagnostic(&offsets, self.client.lang, found));
            PublishDiagnosticsParams { uri, diagnostics: diagnostics.collect(), version }
        });
        let mut all =
            current.chain(cleared.into_iter().map(|uri| PublishDiagnosticsParams::new(uri, Vec::new(), None)));
        all.try_for_each(|params| self.send(Notification::new(notice::PublishDiagnostics::METHOD.into(), params)))
    }

    fn respond(&self, request: Request) -> Response {
        match request.method.as_str() {
            ask::Completion::METHOD => self.answer::<ask::Completion>(request, editing::complete),
            ask::CodeActionRequest::METHOD => self.answer::<ask::CodeActionRequest>(request, editing::actions),
            ask::Formatting::METHOD => self.answer::<ask::Formatting>(request, editing::format),
            ask::PrepareRenameRequest::METHOD => {
                self.answer::<ask::PrepareRenameRequest>(request, editing::prepare_rename)
            }
            ask::Rename::METHOD => self.answer::<ask::Rename>(request, editing::rename),
            ask::HoverRequest::METHOD => self.answer::<ask::HoverRequest>(request, navigation::hover),
            ask::GotoDefinition::METHOD => self.answer::<ask::GotoDefinition>(request, navigation::definition),
            ask::References::METHOD => self.answer::<ask::References>(request, navigation::references),
            ask::DocumentHighlightRequest::METHOD => {
                self.answer::<ask::DocumentHighlightRequest>(request, navigation::highlights)
            }
            ask::DocumentSymbolRequest::METHOD => {
                self.answer::<ask::DocumentSymbolRequest>(request, navigation::symbols)
            }
            ask::FoldingRangeRequest::METHOD => self.answer::<ask::FoldingRangeRequest>(request, navigation::folds),
            ask::SemanticTokensFullRequest::METHOD => {
                self.answer::<ask::SemanticTokensFullRequest>(request, navigation::tokens)
            }
            method => {
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("{method} is not supported"))
            }
        }
    }

    /// A document that is not open, or is some other XML, gets null.
    fn answer<R: ask::Request>(
        &self,
        request: Request,
        handle: fn(&View<'_>, R::Params) -> Result<R::Result, Fault>,
    ) -> Response {
        let uri = request.params["textDocument"]["uri"].as_str().and_then(|uri| uri.parse::<Uri>().ok());
        let params = match serde_json::from_value(request.params) {
            Ok(params) => params,
            Err(error) => return Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
        };
        let view = uri.and_then(|uri| self.documents.view(&uri, self.client));
        let view = view.filter(|view| !view.is_companion || ABOUT_NAMES.contains(&R::METHOD));
        match view.map(|view| guarded(|| handle(&view, params))).transpose() {
            Ok(result) => Response::new_ok(request.id, result),
            Err(fault) => Response::new_err(
                request.id,
                ErrorCode::RequestFailed as i32,
                fault.message.get(self.client.lang).into(),
            ),
        }
    }
}

/// A panic costs one answer, not the session.
fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(fault!("panic", "modectl 内部出错", "modectl failed inside")))
}
