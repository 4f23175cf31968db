//! `modectl fmt`: lays mode files out, and leaves every text as it is.

use crate::mode_files::{conclude, select};
use crate::output::{print, print_fault, say};
use mode_syntax::{Fault, Msg, msg};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// Mode files, or folders of them
    #[arg(default_value = ".", value_name = "FILE_OR_FOLDER")]
    paths: Vec<PathBuf>,
    /// Write nothing: list the files that would change, and exit with status 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let (selections, mut faults) = select(&args.paths);
    let mut status = 0;
    for selection in &selections {
        for (path, file) in &selection.files {
            match mode_analysis::format(&file.document) {
                Ok(edits) if edits.is_empty() => {}
                Ok(_) if args.check => {
                    status = 1;
                    print(say(&msg!("{path} 需要格式化\n", "{path} is not formatted\n")));
                }
                Ok(edits) => match selection.rewrite(file, &edits) {
                    Ok(_) => print(say(&msg!("已格式化 {path}\n", "Formatted {path}\n"))),
                    Err(fault) => faults.push(fault),
                },
                Err(fault) => {
                    status = 1;
                    print_fault(&fault.within(Msg::verbatim(path)));
                }
            }
        }
    }
    conclude(status, faults)
}
