//! Changes the user's sources: the only stage that does.
//!
//! Each command reads the site, makes a [`Plan`], applies all of it or none, and reads the site
//! again. What did not have the intended effect is taken back.

mod entry;
mod fix;
mod init;
mod migration;
mod new;
mod plan;
mod readdress;
mod redirects;
mod relocate;
mod rename_symbols;
mod retitle;
mod slips;
mod splice;
mod written;
mod written_paths;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use fix::{fix, plan_to_list};
pub use init::init;
pub use new::new_page;
pub use plan::{NewText, Plan};
pub use readdress::{move_anchor, plan_to_follow, redirect_lost};
pub use relocate::relocate;
pub use rename_symbols::rename_symbols;
pub use retitle::{plan_to_relabel, plan_to_retitle, title_of};

use crate::config::{self, Config, Overrides, SETTINGS_FILE};
use crate::output::transaction;
use crate::pipeline::Pipeline;
use crate::source::is_skipped_name;
use crate::source::path::{self, shown};

/// Starts reading the docs afresh.
pub type Load<'a> = &'a dyn Fn() -> Result<Pipeline>;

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

/// The docs folder that `file` lies in. An index alone does not tell, since any folder may have one.
pub fn docs_around(file: &Path, overrides: &Overrides) -> Result<PathBuf> {
    let repository = file.ancestors().find(|folder| folder.join(".git").exists());
    let folders = || file.ancestors().skip(1).take_while(|folder| repository.is_none_or(|top| folder.starts_with(top)));
    let has = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.join(name).is_file());
    let has_index = |folder: &&Path| has(folder, &["index.md", "index.rst"]);
    let is_marked = |folder: &&Path| {
        has(folder, &[SETTINGS_FILE, "_toc.yml", "_toc.yml.in"]) || (has(folder, &["conf.py"]) && has_index(folder))
    };
    let outermost = || {
        let from_first = folders().skip_while(|folder| !has_index(folder));
        from_first.take_while(|folder| repository.is_some() || has_index(folder)).filter(has_index).last()
    };
    let usual = || config::find_docs(None, overrides).ok().filter(|docs| file.starts_with(docs));
    let found =
        folders().find(is_marked).map(Path::to_owned).or_else(usual).or_else(|| outermost().map(Path::to_owned));
    found.with_context(|| {
        format!(
            "`{}` is in no docs folder\nhelp: give its path from the working directory, as in docs/faq.md",
            shown(file)
        )
    })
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
