//! `init`: starts a docs folder, or writes the settings of one that Sphinx built.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use super::migration;
use super::new::title_for;
use super::plan::Plan;
use crate::api::extract::find_doxyfiles;
use crate::config::{Config, Overrides};
use crate::source::path::{self, shown};
use crate::source::walk;

const FIRST_PAGE: &str = "# Getting started\n\nReplace this text. To add a page and list it in the index, run `docsbuild new` with its path.\n";

/// `docs` need not exist. The `overrides` say where to write, and what to write besides.
pub fn init(docs: &Path, overrides: &Overrides) -> Result<Plan> {
    let file = overrides.settings_file(docs);
    ensure!(file.symlink_metadata().is_err(), "`{}` exists already, and is never overwritten", shown(&file));
    let config = Config::load(docs, &Overrides { file: None, ..overrides.clone() })?;
    let files = config.files();
    let mut plan = Plan::default();
    let conf = &config.conf;
    let title = title_for(&config.project_root.file_name().unwrap_or("Manual".as_ref()).to_string_lossy());
    let mut settings = match conf {
        Some(conf) => migration::carry_over(conf, &config, &mut plan.notes)?,
        None => json!({"title": title}),
    };
    migration::add_version_file(&config, &files, &mut settings, &mut plan.notes);
    let listing = walk(&config.tree, docs, &config.project_root, &config.excluded, false);
    let doxyfiles = find_doxyfiles(&config, &files, listing.files.iter().map(|file| file.path.as_path()));
    let names: Vec<String> = doxyfiles.iter().map(|file| path::between(docs, &file.path)).collect();
    match &names[..] {
        [] => {}
        [only] => settings["api"]["doxyfile"] = only.as_str().into(),
        // Each project leads to its own Doxyfile.
        _ if !config.settings.api.projects.is_empty() => {}
        several => plan
            .notes
            .push(format!("found several Doxyfiles; set `doxyfile` under `[api]` to one of {}", several.join(", "))),
    }
    let what = conf.as_ref().map_or("create".to_owned(), |conf| format!("create from {}", shown(&conf.path)));
    plan.create(&file, toml::to_string_pretty(&overrides.applied_to(settings)?)?, &what);

    let pages: Vec<&str> =
        listing.files.iter().filter_map(|file| Some(config.split_suffix(&file.relative)?.0)).collect();
    if conf.is_none() && config.toc.is_none() && !pages.contains(&"index") {
        let entry = if pages.is_empty() { "getting-started\n" } else { "" };
        plan.create(&docs.join("index.md"), format!("# {title}\n\n```{{toctree}}\n{entry}```\n"), "create");
        match pages.is_empty() {
            true => plan.create(&docs.join("getting-started.md"), FIRST_PAGE.to_owned(), "create"),
            false => plan.notes.push("`docsbuild check --fix` lists the pages that are here already".to_owned()),
        }
    }
    plan.apply(docs, || Config::load(docs, overrides).map(drop))?;
    Ok(plan)
}
