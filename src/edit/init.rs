//! `init`: starts a docs folder, or writes the settings of one that Sphinx built.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::migration;
use super::new::title_for;
use super::plan::Plan;
use crate::api::extract::find_doxyfiles;
use crate::config::{Config, Overrides};
use crate::source::path::{self, shown};
use crate::source::walk;

const FIRST_PAGE: &str = "# Getting started\n\nReplace this text. To add a page and list it in the index, run `docsbuild new` with its path.\n";

/// The folder `docs` need not exist. The `overrides` say where to write, and what to write besides.
pub fn init(docs: &Path, overrides: &Overrides) -> Result<Plan> {
    let file = overrides.settings_file(docs);
    ensure!(file.symlink_metadata().is_err(), "`{}` exists already, and is never overwritten", shown(&file));
    let config = Config::load(docs, &Overrides { file: None, ..overrides.clone() })?;
    let files = config.files();
    let mut plan = Plan::default();
    let title = title_for(&config.project_root.file_name().unwrap_or("Manual".as_ref()).to_string_lossy());
    let (mut settings, description) = match &config.conf {
        Some(conf) => {
            (migration::carry_over(conf, &config, &mut plan.notes)?, format!("create from {}", shown(&conf.path)))
        }
        None => (json!({"title": title}), "create".to_owned()),
    };
    migration::add_version_file(&config, &files, &mut settings, &mut plan.notes);
    let docs_files = walk(&config.tree, docs, &config.project_root, &config.excluded, false).files;
    let doxyfiles = find_doxyfiles(&config, &files, docs_files.iter().map(|file| file.path.as_path()));
    let doxyfiles: Vec<String> = doxyfiles.iter().map(|file| path::between(docs, &file.path)).collect();
    add_doxyfile(&config, &doxyfiles, &mut settings, &mut plan.notes);
    plan.create(&file, toml::to_string_pretty(&overrides.applied_to(settings)?)?, &description);

    let pages: Vec<&str> = docs_files.iter().filter_map(|file| Some(config.split_suffix(&file.relative)?.0)).collect();
    if config.conf.is_none() && config.toc.is_none() && !pages.contains(&"index") {
        let index = |entries: &str| format!("# {title}\n\n```{{toctree}}\n{entries}```\n");
        if pages.is_empty() {
            plan.create(&docs.join("index.md"), index("getting-started\n"), "create");
            plan.create(&docs.join("getting-started.md"), FIRST_PAGE.to_owned(), "create");
        } else {
            plan.create(&docs.join("index.md"), index(""), "create");
            plan.notes.push("`docsbuild check --fix` lists the pages that are here already".to_owned());
        }
    }
    plan.apply(docs, || Config::load(docs, overrides).map(drop))?;
    Ok(plan)
}

/// `found` are the project's Doxyfiles, from the docs folder.
fn add_doxyfile(config: &Config, found: &[String], settings: &mut Value, notes: &mut Vec<String>) {
    match found {
        [] => {}
        [only] => settings["api"]["doxyfile"] = only.as_str().into(),
        // Each project leads to its own Doxyfile.
        _ if !config.settings.api.projects.is_empty() => {}
        several => {
            let names = several.join(", ");
            notes.push(format!("found several Doxyfiles; set `doxyfile` under `[api]` to one of {names}"));
        }
    }
}
