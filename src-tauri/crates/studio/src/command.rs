//! How an area declares its commands once, for both the dispatcher and the generated TypeScript.

use crate::Studio;
use crate::bindings::Signatures;
use futures_util::future::LocalBoxFuture;
use mode_syntax::{Fault, fault};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::Arc;

/// Takes positional arguments and gives the result as JSON text.
pub(crate) type Handler = fn(Arc<Studio>, Vec<Value>) -> LocalBoxFuture<'static, Result<String, Fault>>;

pub(crate) struct Area {
    pub name: &'static str,
    pub commands: &'static [(&'static str, Handler)],
    pub describe: fn(&mut Signatures),
}

/// Something pushed to the UI with [`Studio::emit`]. Listing a type in `commands!` implements this.
pub trait UiEvent: Serialize {
    const NAME: &'static str;
}

pub(crate) fn argument<T: DeserializeOwned>(name: &str, value: Option<Value>) -> Result<T, Fault> {
    serde_json::from_value(value.unwrap_or_default())
        .map_err(|error| fault!("bad-argument", "参数 {name} 无效：{error}", "The argument {name} is invalid: {error}"))
}

pub(crate) fn to_json(value: &impl Serialize) -> Result<String, Fault> {
    serde_json::to_string(value)
        .map_err(|error| fault!("bad-result", "无法传递结果：{error}", "The result cannot be sent: {error}"))
}

/// Wraps an area's command functions, optionally preceded by `type Events = (A, B);`.
macro_rules! commands {
    (
        $(type Events = ($($event:ident),* $(,)?);)?
        $(
            $(#[doc = $doc:literal])*
            async fn $name:ident($studio:tt: $studio_type:ty $(, $argument:ident: $type:ty)* $(,)?)
                -> Result<$result:ty, Fault> $body:block
        )*
    ) => {
        $($(impl $crate::UiEvent for $event {
            const NAME: &'static str = stringify!($event);
        })*)?

        $(
            $(#[doc = $doc])*
            pub(crate) async fn $name($studio: $studio_type $(, $argument: $type)*)
                -> Result<$result, ::mode_syntax::Fault> $body
        )*

        pub(crate) const COMMANDS: &[(&str, $crate::command::Handler)] = &[$((stringify!($name), |studio, _values| {
            Box::pin(async move {
                let mut _values = _values.into_iter();
                let result: Result<$result, Fault> =
                    $name(&studio $(, $crate::command::argument(stringify!($argument), _values.next())?)*).await;
                $crate::command::to_json(&result?)
            })
        })),*];

        pub(crate) fn describe(signatures: &mut $crate::bindings::Signatures) {
            $($(signatures.event::<$event>();)*)?
            $({
                let arguments = [$(signatures.argument::<$type>(stringify!($argument))),*];
                signatures.command::<$result>(stringify!($name), &[$($doc),*], &arguments);
            })*
        }
    };
}
pub(crate) use commands;

/// The one list: each name is a module with a `commands` submodule.
macro_rules! areas {
    ($($area:ident),* $(,)?) => {
        &[$($crate::command::Area {
            name: stringify!($area),
            commands: $area::commands::COMMANDS,
            describe: $area::commands::describe,
        }),*]
    };
}
pub(crate) use areas;

impl Studio {
    /// Runs `area.command` on a thread of its own, so that it may block, and may panic without taking the window along.
    pub async fn call(self: &Arc<Self>, name: &str, arguments: Vec<Value>) -> Result<String, Fault> {
        let handler =
            find(name).ok_or_else(|| fault!("unknown-command", "没有命令 {name}", "No command is named {name}"))?;
        let (studio, runtime) = (self.clone(), tokio::runtime::Handle::current());
        tokio::task::spawn_blocking(move || runtime.block_on(handler(studio, arguments))).await.unwrap_or_else(
            |error| {
                Err(fault!(
                    "panic",
                    "{name} 发生内部错误，未保存的内容不受影响：{error}",
                    "{name} hit an internal error; unsaved text is unaffected: {error}"
                ))
            },
        )
    }
}

fn find(name: &str) -> Option<Handler> {
    let (area, command) = name.split_once('.')?;
    let area = crate::AREAS.iter().find(|candidate| candidate.name == area)?;
    area.commands.iter().find(|(candidate, _)| *candidate == command).map(|(_, handler)| *handler)
}
