//! `docsbuild doctor`

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use clap::Args;

use super::{Docs, Programs, Verdict, report};
use crate::api::extract;
use crate::diagram;
use crate::pipeline::{Changes, Pipeline};
use crate::site::Site;

const INSTALL_SCRIPT: &str = "environment/install-tools.sh, in docsbuild's repository, installs it too";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
}

struct Tool {
    name: String,
    purpose: String,
    is_needed: bool,
    /// Its path and its version, if it was found.
    found: Option<String>,
    /// How to get it.
    cure: String,
}

/// Runs none of the project's steps.
pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let mut pipeline = arguments.docs.pipeline(Programs::Skip)?;
    let site = pipeline.update(&Changes::default())?;
    let mut missing = Vec::new();
    for Tool { name, purpose, is_needed, found, cure } in tools(&pipeline, &site) {
        let need = if is_needed { "needed for" } else { "optional, for" };
        let line = match &found {
            Some(found) => format!("\x1b[32mfound\x1b[0m    {name} ({need} {purpose}): {found}"),
            None => format!("\x1b[1;33mmissing\x1b[0m  {name} ({need} {purpose})\n         help: {cure}"),
        };
        let _ = writeln!(anstream::stdout(), "{line}");
        if is_needed && found.is_none() {
            missing.push(name);
        }
    }
    if !missing.is_empty() {
        bail!("these docs cannot be built without {}", missing.join(", "));
    }
    report::status("These docs have all the programs that they need");
    Ok(Verdict::Clean)
}

fn tools(pipeline: &Pipeline, site: &Site) -> Vec<Tool> {
    let mut tools = vec![Tool {
        name: "doxygen".to_owned(),
        purpose: "the API reference".to_owned(),
        is_needed: pipeline.needs_doxygen(),
        found: extract::find_doxygen().map(|program| path_and_version(&program, "--version")),
        cure: format!("{}; {INSTALL_SCRIPT}", extract::HOW_TO_INSTALL),
    }];
    for step in pipeline.steps() {
        let name = step.settings.run.first().cloned().unwrap_or_default();
        tools.push(Tool {
            purpose: step.title(),
            // An earlier step may build it.
            is_needed: !pipeline.is_made_by_step(&name),
            found: step.program(&site.config.docs).map(|program| program.display().to_string()),
            cure: format!("install it, or correct `run` in the step at {}", step.span),
            name,
        });
    }
    tools.push(Tool {
        name: "dot".to_owned(),
        purpose: "Graphviz diagrams".to_owned(),
        is_needed: site.drawings.has_graphviz(),
        found: diagram::find_dot().map(|program| path_and_version(&program, "-V")),
        cure: format!("{}; {INSTALL_SCRIPT}", diagram::HOW_TO_INSTALL),
    });
    tools.push(Tool {
        name: "typst".to_owned(),
        purpose: "--to pdf".to_owned(),
        is_needed: false,
        found: which::which("typst").ok().map(|program| path_and_version(&program, "--version")),
        cure: format!("install it with `conda install -c conda-forge typst`; {INSTALL_SCRIPT}"),
    });
    tools.push(Tool {
        name: "git".to_owned(),
        purpose: "the revision in the footer".to_owned(),
        is_needed: false,
        found: which::which("git").ok().map(|program| path_and_version(&program, "--version")),
        cure: "install it with the system's package manager, or set `revision` in docsbuild.toml".to_owned(),
    });
    tools
}

fn path_and_version(program: &Path, version_flag: &str) -> String {
    match version_of(program, version_flag) {
        Some(version) => format!("{}, version {version}", program.display()),
        None => program.display().to_string(),
    }
}

fn version_of(program: &Path, flag: &str) -> Option<String> {
    let output = Command::new(program).arg(flag).stdin(Stdio::null()).output().ok()?;
    // dot answers on standard error.
    let bytes = [output.stdout, output.stderr].concat();
    let text = String::from_utf8_lossy(&bytes);
    let version = text.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
    Some(version.to_owned())
}
