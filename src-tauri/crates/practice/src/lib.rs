//! Templates, sources, screening, budgets and the tool loop: what the stand-ins of actions are made of. No I/O.

mod answer;
mod ask;
mod check;
mod cite;
mod guard;
mod kind;
mod memory;
mod passage;
mod rows;
mod stage;
mod step;
mod template;
mod tool_loop;
pub mod words;

pub use check::{SlotProblem, check_template, slot_names, template_files};
pub use guard::{Screened, screen};
pub use passage::{Passage, split_document};
pub use stage::{Datum, Definitions, Material, Outside, Stage, note};
pub use step::{Source, Step};
pub use template::{Slot, slots};
