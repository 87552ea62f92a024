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
/// The static files that `[html]` names. They win over the revision's own, which win over the rest.
const NAMED_STATIC: &str = "_build/today/named";
const INVENTORIES: &str = "_build/.inventories";

/// The keys that are lent even to a revision that has a conf.py, which cannot state them or computes them.
const LENT_BESIDE_CONF: [&str; 6] = ["api", "roles", "directives", "inventories", "pdf", "repository"];
/// These keys hold for the work tree alone.
const NEVER_LENT: [&str; 9] =
    ["version", "version-file", "version-pattern", "revision", "redirects", "step", "man", "html", "versions"];

pub struct Today {
    pub html: HtmlSettings,
    /// The files to copy, by the path that each gets from a revision's docs folder.
    files: BTreeMap<String, PathBuf>,
    settings: DocumentMut,
    /// A hash of `html`, of the files, and of the programs docsbuild and Doxygen.
    pub hash: u64,
}

impl Today {
    pub fn new(config: &Config) -> Result<Self> {
        let own = &config.settings.html;
        let files = files_to_copy(config);
        let html =
            HtmlSettings { theme: Some(THEME.to_owned()), static_paths: Vec::new(), extra: Vec::new(), ..own.clone() };
        let mut settings: DocumentMut = config.file.as_ref().map_or("", |file| &file.text).parse()?;
        settings.retain(|key, _| !NEVER_LENT.contains(&key));
        let contents: Vec<_> = files.iter().map(|(name, file)| (name, hash(fs::read(file).ok()))).collect();
        let programs = [std::env::current_exe().ok(), which::which("doxygen").ok()].map(|path| program_hash(&path?));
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
            if let Some(folder) = file.parent()
                && folder.starts_with(root)
            {
                let _ = fs::remove_file(&file);
                let copied = fs::create_dir_all(folder).and_then(|()| fs::copy(source, &file));
                copied.with_context(|| format!("cannot copy {}", path::shown(source)))?;
            }
        }
        Ok(())
    }
}

/// The theme, the static files and the inventories of the work tree.
fn files_to_copy(config: &Config) -> BTreeMap<String, PathBuf> {
    let own = &config.settings.html;
    let mut files = BTreeMap::new();
    files.extend(files_at(config, &config.theme_folder(), THEME));
    files.extend(files_at(config, &config.cache.join(".inventories"), INVENTORIES));
    for name in &own.static_paths {
        files.extend(files_at(config, &config.docs.join(name), STATIC));
    }
    let inventories = config.settings.inventories.values().filter_map(|inventory| inventory.file.as_ref());
    let resources = own.resources().into_iter().flat_map(|(_, names)| names);
    for name in resources.chain(inventories).filter(|name| !is_url(name)) {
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
    files
}

/// The file at `source`, or those under it, each with its path in `folder`.
fn files_at(config: &Config, source: &Path, folder: &str) -> Vec<(String, PathBuf)> {
    let source = path::normalize(source);
    let named: Vec<(String, PathBuf)> = if source.is_dir() {
        let keeps_hidden = true;
        let contents = walk(&config.tree, &source, &config.project_root, &GlobSet::empty(), keeps_hidden);
        contents.files.into_iter().map(|file| (file.relative, file.path)).collect()
    } else {
        vec![(source.file_name().unwrap_or_default().to_string_lossy().into_owned(), source)]
    };
    let reader = config.files();
    let mut files = Vec::new();
    for (name, file) in named {
        if let Ok(found) = reader.find(&file) {
            files.push((format!("{folder}/{name}"), found.real));
        }
    }
    files
}

/// The start of a program holds the id that its linker gave it. Its time would change with every installation.
fn program_hash(program: &Path) -> Option<u64> {
    const START_BYTES: u64 = 16 << 10;
    let file = fs::File::open(program).ok()?;
    let mut start = Vec::new();
    let length = file.metadata().ok()?.len();
    file.take(START_BYTES).read_to_end(&mut start).ok()?;
    Some(hash((env!("CARGO_PKG_VERSION"), length, start)))
}
