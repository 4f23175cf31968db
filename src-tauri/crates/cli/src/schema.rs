//! `modectl schema`: JSON Schemas, made from the types that read a workspace's files.

use crate::output::print;
use clap::ValueEnum;
use mode_syntax::Fault;
use mode_workspace::write_atomically;
use schemars::generate::SchemaSettings;
use std::path::PathBuf;
use std::process::ExitCode;

/// Print the JSON Schema of one of a workspace's files
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_value = "studio")]
    kind: Kind,
    /// Writes all of them to this folder instead
    #[arg(long, value_name = "DIR", conflicts_with = "kind")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// studio.toml
    Studio,
    /// stand-ins/*.toml
    StandIns,
    /// scenarios/**/*.toml
    Scenario,
    /// ab/*.toml
    Ab,
}

impl Kind {
    fn schema(self) -> String {
        // The draft that editors support most widely.
        let generator = SchemaSettings::draft07().into_generator();
        let schema = match self {
            Self::Studio => generator.into_root_schema_for::<mode_workspace::Settings>(),
            Self::StandIns => generator.into_root_schema_for::<mode_world::stand_ins::StandIns>(),
            Self::Scenario => generator.into_root_schema_for::<mode_suites::Scenario>(),
            Self::Ab => generator.into_root_schema_for::<mode_suites::Comparison>(),
        };
        format!("{:#}\n", schema.as_value())
    }
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let Some(folder) = args.out else {
        print(args.kind.schema());
        return Ok(ExitCode::SUCCESS);
    };
    for (kind, value) in Kind::value_variants().iter().filter_map(|kind| Some((kind, kind.to_possible_value()?))) {
        write_atomically(&folder.join(format!("{}.schema.json", value.get_name())), kind.schema().as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}
