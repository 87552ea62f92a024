//! Changes the user's sources: the only stage that does.
//!
//! Each command reads the site, makes a [`Plan`], applies all of it or none, and reads the site
//! again. What did not have the intended effect is taken back.

mod editions;
mod entry;
mod fix;
mod init;
mod link_text;
mod migration;
mod move_address;
mod move_file;
mod new;
mod path_style;
mod plan;
mod redirects;
mod rename_symbols;
mod retitle;
mod splice;
mod typos;
mod written_paths;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use fix::{fix, plan_to_list};
pub use init::init;
pub use move_address::{move_anchor, plan_to_follow, redirect_lost};
pub use move_file::move_file;
pub use new::new_page;
pub use plan::{NewText, Plan};
pub use rename_symbols::rename_symbols;
pub use retitle::{plan_to_relabel, plan_to_retitle, title_of};

use crate::config::{self, Config, Overrides, SETTINGS_FILE};
use crate::output::transaction;
use crate::pipeline::{Changes, Pipeline};
use crate::site::Site;
use crate::source::is_skipped_name;
use crate::source::path::{self, shown};

/// Makes a new pipeline, which has nothing cached from before a change.
pub type Load<'a> = &'a dyn Fn() -> Result<Pipeline>;

fn read_site(load: Load) -> Result<Site> {
    load()?.update(&Changes::default())
}

/// `path` as the site spells it: absolute, with the symlinks above it resolved. It need not exist.
pub fn locate(path: &Path) -> Result<PathBuf> {
    Ok(path::with_real_folders(&path::normalize(&std::path::absolute(path)?)))
}

/// Takes back the changes of a command that was killed halfway. Returns notes for the user.
pub fn recover(docs: &Path, overrides: &Overrides) -> Result<Vec<String>> {
    if !transaction::is_unfinished(docs) {
        return Ok(Vec::new());
    }
    transaction::recover(docs, &Config::load(docs, overrides)?.project_root)
}

/// The docs folder that `file` lies in.
pub fn docs_around(file: &Path, overrides: &Overrides) -> Result<PathBuf> {
    let repository = file.ancestors().find(|folder| folder.join(".git").exists());
    let is_in_repository = |folder: &&Path| repository.is_none_or(|top| folder.starts_with(top));
    let folders_above: Vec<&Path> = file.ancestors().skip(1).take_while(is_in_repository).collect();

    if let Some(folder) = folders_above.iter().find(|folder| has_settings(folder)) {
        return Ok(folder.to_path_buf());
    }
    if let Ok(docs) = config::find_docs(None, overrides)
        && file.starts_with(&docs)
    {
        return Ok(docs);
    }
    // Any folder of the docs may have an index, so the outermost one is taken.
    let mut outermost = None;
    for folder in folders_above {
        if has_index(folder) {
            outermost = Some(folder.to_owned());
        } else if outermost.is_some() && repository.is_none() {
            // Without a repository to bound the search, an index further up may be another project's.
            break;
        }
    }
    outermost.with_context(|| {
        let help = "give its path from the working directory, as in docs/faq.md";
        format!("`{}` is in no docs folder\nhelp: {help}", shown(file))
    })
}

fn has_settings(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    has(SETTINGS_FILE) || has("_toc.yml") || has("_toc.yml.in") || (has("conf.py") && has_index(folder))
}

fn has_index(folder: &Path) -> bool {
    folder.join("index.md").is_file() || folder.join("index.rst").is_file()
}

/// Refuses a place that is taken, or at which the site would not see a file.
fn ensure_usable(config: &Config, file: &Path) -> Result<()> {
    let in_docs = path::between(&config.docs, file);
    ensure!(file.symlink_metadata().is_err(), "`{}` exists already, and is never overwritten", shown(file));
    ensure!(file.starts_with(&config.docs), "`{}` is outside the docs folder `{}`", shown(file), shown(&config.docs));
    ensure!(
        !config.is_excluded(&in_docs) && !in_docs.split('/').any(|name| is_skipped_name(name, false)),
        "`{}` would be hidden or excluded from the site\nhelp: choose another name",
        shown(file)
    );
    Ok(())
}
