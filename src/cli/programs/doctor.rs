//! `docsbuild doctor`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use clap::Args;

use crate::api::extract;
use crate::cli::{Docs, Programs, Verdict, report};
use crate::diagram;
use crate::pipeline::Changes;

const SCRIPT: &str = "environment/install-tools.sh, in docsbuild's repository, installs it too";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
}

struct Tool {
    name: String,
    purpose: String,
    is_needed: bool,
    found: Option<String>,
    cure: String,
}

/// Runs none of the project's steps.
pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let mut pipeline = arguments.docs.pipeline(Programs::Skip)?;
    let site = pipeline.update(&Changes::default())?;
    let known = |name: &str, found: Option<PathBuf>, purpose: &str, cure: String| Tool {
        name: name.to_owned(),
        purpose: purpose.to_owned(),
        is_needed: false,
        found: found.map(|program| described(&program)),
        cure,
    };
    let doxygen = known(
        "doxygen",
        extract::find_doxygen(),
        "the API reference",
        format!("{}; {SCRIPT}", extract::HOW_TO_INSTALL),
    );
    let mut tools = vec![Tool { is_needed: pipeline.needs_doxygen(), ..doxygen }];
    tools.extend(pipeline.steps().iter().map(|step| Tool {
        name: step.settings.run.first().cloned().unwrap_or_default(),
        purpose: step.title(),
        // An earlier step may build it.
        is_needed: !pipeline.is_made_by_step(step.settings.run.first().map_or("", String::as_str)),
        found: step.program(&site.config.docs).map(|program| program.display().to_string()),
        cure: format!("install it, or correct `run` in the step at {}", step.span),
    }));
    let dot = known("dot", diagram::find_dot(), "Graphviz diagrams", format!("{}; {SCRIPT}", diagram::HOW_TO_INSTALL));
    tools.push(Tool { is_needed: site.drawings.has_graphviz(), ..dot });
    let typst = format!("install it with `conda install -c conda-forge typst`; {SCRIPT}");
    tools.push(known("typst", which::which("typst").ok(), "--to pdf", typst));
    let git = "install it with the system's package manager, or set `revision` in docsbuild.toml".to_owned();
    tools.push(known("git", which::which("git").ok(), "the revision in the footer", git));

    let mut out = anstream::stdout().lock();
    for Tool { name, purpose, is_needed, found, cure } in &tools {
        let need = if *is_needed { "needed for" } else { "optional, for" };
        let _ = match found {
            Some(found) => writeln!(out, "\x1b[32mfound\x1b[0m    {name} ({need} {purpose}): {found}"),
            None => writeln!(out, "\x1b[1;33mmissing\x1b[0m  {name} ({need} {purpose})\n         help: {cure}"),
        };
    }
    let missing: Vec<&str> = tools.iter().filter(|it| it.is_needed && it.found.is_none()).map(|it| &*it.name).collect();
    if !missing.is_empty() {
        bail!("these docs cannot be built without {}", missing.join(", "));
    }
    report::status("These docs have all the programs that they need");
    Ok(Verdict::Clean)
}

/// Its path, and its version if it tells one.
fn described(program: &Path) -> String {
    // dot has only the short flag, and answers on standard error.
    let flag = if program.file_stem().is_some_and(|name| name == "dot") { "-V" } else { "--version" };
    let output = Command::new(program).arg(flag).stdin(Stdio::null()).output();
    let bytes = output.map(|output| [output.stdout, output.stderr].concat()).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let version = text.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    format!("{}{}", program.display(), version.map(|version| format!(", version {version}")).unwrap_or_default())
}
