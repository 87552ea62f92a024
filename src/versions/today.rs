//! What a tag or a branch takes from the work tree: its look, and the settings that it is too old to have.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::GlobSet;
use toml_edit::DocumentMut;

use super::record::hash;
use crate::config::{Config, HtmlSettings};
use crate::document::is_url;
use crate::source::{path, walk};

/// Where a revision's docs folder gets its copies. No pages are looked for under `_build`.
const THEME: &str = "_build/today/theme";
const STATIC: &str = "_build/today/static";
/// Those of the static files that `[html]` names. They win over the revision's own, which win over the rest.
const NAMED_STATIC: &str = "_build/today/named";
const INVENTORIES: &str = "_build/.inventories";

/// What conf.py cannot say, or says in Python.
const LENT_BESIDE_CONF: [&str; 6] = ["api", "roles", "directives", "inventories", "pdf", "repository"];
/// They hold for the work tree alone.
const NEVER_LENT: [&str; 9] =
    ["version", "version-file", "version-pattern", "revision", "redirects", "step", "man", "html", "versions"];

pub struct Today {
    pub html: HtmlSettings,
    /// By their path from a revision's docs folder.
    files: BTreeMap<String, PathBuf>,
    settings: DocumentMut,
    /// Of all the above, and of the programs.
    pub hash: u64,
}

impl Today {
    pub fn new(config: &Config) -> Result<Self> {
        let own = &config.settings.html;
        let mut files = BTreeMap::new();
        files.extend(files_at(config, &config.theme_folder(), THEME));
        files.extend(files_at(config, &config.cache.join(".inventories"), INVENTORIES));
        for name in &own.static_paths {
            files.extend(files_at(config, &config.docs.join(name), STATIC));
        }
        let inventories = config.settings.inventories.values().filter_map(|inventory| inventory.file.as_ref());
        for name in own.resources().into_iter().flat_map(|(_, names)| names).chain(inventories).filter(|it| !is_url(it))
        {
            let name = path::join("", name);
            if let Some(inner) = name.strip_prefix("_static/")
                && let Some(file) = files.get(&format!("{STATIC}/{inner}"))
            {
                files.insert(format!("{NAMED_STATIC}/{inner}"), file.clone());
            } else if let Ok(found) = config.files().find(&config.docs.join(&name))
                && !found.is_folder
            {
                files.insert(name, found.real);
            }
        }
        let html =
            HtmlSettings { theme: Some(THEME.to_owned()), static_paths: Vec::new(), extra: Vec::new(), ..own.clone() };
        let mut settings: DocumentMut = config.file.as_ref().map_or("", |file| &file.text).parse()?;
        settings.retain(|key, _| !NEVER_LENT.contains(&key));
        let contents: Vec<_> = files.iter().map(|(name, file)| (name, hash(fs::read(file).ok()))).collect();
        let programs = [std::env::current_exe().ok(), which::which("doxygen").ok()].map(|it| program_hash(&it?));
        Ok(Self { hash: hash((format!("{html:?}"), contents, programs)), html, files, settings })
    }

    /// For a revision whose own `[html]` is `own`: its pages may need its own static files.
    pub fn html_over(&self, own: &HtmlSettings) -> HtmlSettings {
        let static_paths = [&[STATIC.to_owned()], &own.static_paths[..], &[NAMED_STATIC.to_owned()]].concat();
        HtmlSettings { static_paths, extra: own.extra.clone(), ..self.html.clone() }
    }

    /// The `docsbuild.toml` of a revision that has none.
    pub fn lent_settings(&self, has_conf: bool) -> String {
        let mut settings = self.settings.clone();
        settings.retain(|key, _| !has_conf || LENT_BESIDE_CONF.contains(&key));
        settings.to_string()
    }

    /// `docs` lies in `root`, which is a temporary copy of a revision.
    pub fn copy_files(&self, docs: &Path, root: &Path) -> Result<()> {
        // What a revision has there is stale, and a symlink could lead out of the copy.
        let build = docs.join("_build");
        let _ = fs::remove_dir_all(&build).or_else(|_| fs::remove_file(&build));
        for folder in [THEME, STATIC, NAMED_STATIC] {
            fs::create_dir_all(docs.join(folder))?;
        }
        for (name, source) in &self.files {
            let file = path::with_real_folders(&path::normalize(&docs.join(name)));
            if let Some(folder) = file.parent().filter(|folder| folder.starts_with(root)) {
                let _ = fs::remove_file(&file);
                let copied = fs::create_dir_all(folder).and_then(|()| fs::copy(source, &file));
                copied.with_context(|| format!("cannot copy {}", path::shown(source)))?;
            }
        }
        Ok(())
    }
}

/// The file at `source`, or those under it, each with its path in `folder`.
fn files_at(config: &Config, source: &Path, folder: &str) -> Vec<(String, PathBuf)> {
    let (source, files) = (path::normalize(source), config.files());
    let mut named = vec![(source.file_name().unwrap_or_default().to_string_lossy().into_owned(), source.clone())];
    if source.is_dir() {
        let listing = walk(&config.tree, &source, &config.project_root, &GlobSet::empty(), true);
        named = listing.files.into_iter().map(|file| (file.relative, file.path)).collect();
    }
    named
        .into_iter()
        .filter_map(|(name, file)| Some((format!("{folder}/{name}"), files.find(&file).ok()?.real)))
        .collect()
}

/// The start of a program holds the id that its linker gave it. Its time would change with every installation.
fn program_hash(program: &Path) -> Option<u64> {
    const START_BYTES: u64 = 16 << 10;
    let (file, mut start) = (fs::File::open(program).ok()?, Vec::new());
    let length = file.metadata().ok()?.len();
    file.take(START_BYTES).read_to_end(&mut start).ok()?;
    Some(hash((env!("CARGO_PKG_VERSION"), length, start)))
}
