//! `init`: starts a docs folder, or writes the settings of one that Sphinx built.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::new::title_for;
use super::plan::Plan;
use crate::api::extract::find_doxyfiles;
use crate::config::sphinx::{self, Inherited};
use crate::config::{Config, SETTINGS_FILE};
use crate::source::path::{self, shown};
use crate::source::{Files, walk};

const FIRST_PAGE: &str = "# Getting started\n\nReplace this text. To add a page and list it in the index, run `docsbuild new` with its path.\n";

/// Parts of the names of the extensions whose syntax or work is built in.
const BUILT_IN: [&str; 16] = [
    "myst",
    "recommonmark",
    "m2r",
    "rocm_docs",
    "design",
    "external_toc",
    "autosectionlabel",
    "extlinks",
    "ext.todo",
    "mathjax",
    "copybutton",
    "githubpages",
    "markdown_tables",
    "sphinx_tabs",
    "inline_tabs",
    "doctest",
];
/// What the translation reads beside its table of rows.
const ALSO_READ: [&str; 3] = ["extensions", "templates_path", "autosectionlabel_prefix_document"];

/// `docs` need not exist.
pub fn init(docs: &Path) -> Result<Plan> {
    let file = docs.join(SETTINGS_FILE);
    ensure!(file.symlink_metadata().is_err(), "`{}` exists already, and is never overwritten", shown(&file));
    let config = Config::load(docs)?;
    let files = Files::new(&config.project_root);
    let mut plan = Plan::default();
    let conf = [docs.join("conf.py"), docs.with_file_name("conf.py")].iter().find_map(|conf| files.read(conf).ok());
    let title = title_for(&config.project_root.file_name().unwrap_or("Manual".as_ref()).to_string_lossy());
    let mut settings = match &conf {
        Some(conf) => carried_over(sphinx::translate(conf, docs)?, &config, &mut plan.notes),
        None => json!({"title": title}),
    };
    let listing = walk(docs, &config.project_root, &config.excluded, false);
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
    plan.create(&file, toml::to_string_pretty(&settings)?, &what);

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
    plan.apply(docs, || Config::load(docs).map(drop))?;
    Ok(plan)
}

fn carried_over(inherited: Inherited, config: &Config, notes: &mut Vec<String>) -> Value {
    let Inherited { mut settings, mut unused, mut extensions, .. } = inherited;
    notes.extend(config.notes.iter().cloned());
    unused.retain(|name| !ALSO_READ.contains(&name.as_str()) && !name.starts_with('_'));
    extensions.retain(|name| !BUILT_IN.iter().any(|known| name.contains(known)));
    for (names, what) in [(unused, "names in conf.py"), (extensions, "extensions")] {
        notes.extend((!names.is_empty()).then(|| format!("these {what} were not carried over: {}", names.join(", "))));
    }
    // Sphinx's may be a guess, and docsbuild.toml's must exist.
    settings["toc"] = config.toc.as_ref().map(|toc| path::between(&config.docs, &toc.path)).into();
    prune(&mut settings);
    settings
}

/// Drops what says nothing. An empty list of MyST extensions does: it turns the default ones off.
fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(table) => table.retain(|key, value| {
            prune(value);
            key == "extensions" || !(value.is_null() || *value == json!([]) || *value == json!({}))
        }),
        _ => {}
    }
}
