//! Model providers: three wire formats and a table of presets.

mod address;
mod anthropic;
mod back_off;
mod call;
mod connection;
mod errors;
mod gemini;
mod models;
mod openai;
mod presets;
mod progress;
mod stream;

pub use connection::{Connection, Prices, Provider, curl};
pub use models::Probe;
pub use presets::{PRESETS, Preset, WireFormat, preset};
pub use stream::Listener;
