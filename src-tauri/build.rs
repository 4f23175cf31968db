//! Release builds embed the UI, so they build it first. Debug builds read it from disk.

use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(embedded_ui)");
    if std::env::var("PROFILE").as_deref() == Ok("release") && !tauri_build::is_dev() {
        println!("cargo::rustc-cfg=embedded_ui");
        build_ui();
    }
    let attributes = tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/**/*");
    tauri_build::try_build(attributes).expect("tauri.conf.json should be valid");
}

fn build_ui() {
    for input in ["ui/src", "ui/index.html", "ui/vite.config.ts", "package-lock.json"] {
        println!("cargo::rerun-if-changed={input}");
    }
    if !Path::new("node_modules").exists() {
        npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"]);
    }
    let folder = Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("ui");
    npm(&["run", "build", "--", "--outDir", &folder.to_string_lossy()]);
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).status();
    let status =
        status.unwrap_or_else(|error| panic!("building the UI needs Node.js 20.19 or later, with npm: {error}"));
    assert!(status.success(), "npm {} failed", arguments.join(" "));
}
