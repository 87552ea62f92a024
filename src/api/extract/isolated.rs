//! Runs Doxygen on headers that may be a stranger's, or those of another revision.
//!
//! Doxygen never sees the project. It gets a copy of the sources in a temporary folder, from which all that
//! names a file has been taken out, and a Doxyfile with only the settings that are known to be harmless.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3;

use super::doxyfile::{Doxyfile, with_slashes};
use super::run::Extraction;
use super::{Job, harmless, inputs};
use crate::api::Api;
use crate::api::xml::PathMapping;
use crate::config::Config;
use crate::source::{self, Files, Kind, path};
use crate::steps::{Control, FileSet};

/// They say how to read the sources, and name neither a file nor a program.
const PLAIN_TAGS: &str = "ABBREVIATE_BRIEF ALLOW_UNICODE_NAMES ALWAYS_DETAILED_SEC AUTOLINK_SUPPORT BRIEF_MEMBER_DESC \
    BUILTIN_STL_SUPPORT CASE_SENSE_NAMES CREATE_SUBDIRS CREATE_SUBDIRS_LEVEL DISTRIBUTE_GROUP_DOC ENABLED_SECTIONS \
    ENABLE_PREPROCESSING EXCLUDE_PATTERNS EXCLUDE_SYMBOLS EXPAND_AS_DEFINED EXPAND_ONLY_PREDEF EXTENSION_MAPPING \
    EXTRACT_ALL EXTRACT_ANON_NSPACES EXTRACT_LOCAL_CLASSES EXTRACT_LOCAL_METHODS EXTRACT_PACKAGE EXTRACT_PRIVATE \
    EXTRACT_PRIV_VIRTUAL EXTRACT_STATIC FILE_PATTERNS FULL_PATH_NAMES GENERATE_BUGLIST GENERATE_DEPRECATEDLIST \
    GENERATE_TESTLIST GENERATE_TODOLIST GROUP_NESTED_COMPOUNDS HIDE_FRIEND_COMPOUNDS HIDE_IN_BODY_DOCS \
    HIDE_UNDOC_CLASSES HIDE_UNDOC_MEMBERS HIDE_UNDOC_NAMESPACES INHERIT_DOCS INLINE_GROUPED_CLASSES \
    INLINE_SIMPLE_STRUCTS INTERNAL_DOCS JAVADOC_AUTOBRIEF JAVADOC_BANNER MACRO_EXPANSION MARKDOWN_ID_STYLE \
    MARKDOWN_SUPPORT MAX_INITIALIZER_LINES MULTILINE_CPP_IS_BRIEF OPTIMIZE_OUTPUT_FOR_C PREDEFINED PROJECT_NAME \
    QT_AUTOBRIEF RECURSIVE REPEAT_BRIEF SEARCH_INCLUDES SHORT_NAMES SHOW_FILES SHOW_NAMESPACES SKIP_FUNCTION_MACROS \
    SORT_BRIEF_DOCS SORT_GROUP_NAMES SORT_MEMBERS_CTORS_1ST SORT_MEMBER_DOCS SUBGROUPING TAB_SIZE \
    TOC_INCLUDE_HEADINGS TYPEDEF_HIDES_STRUCT WARNINGS WARN_IF_DOC_ERROR WARN_IF_INCOMPLETE_DOC \
    WARN_IF_UNDOCUMENTED WARN_IF_UNDOC_ENUM_VAL WARN_NO_PARAMDOC";
/// Their paths are made to lead into the copy.
const PATH_TAGS: [&str; 6] =
    ["INPUT", "EXCLUDE", "INCLUDE_PATH", "STRIP_FROM_PATH", "STRIP_FROM_INC_PATH", "USE_MDFILE_AS_MAINPAGE"];

/// A language server runs Doxygen again on every save of a header.
const MAX_KEPT_RUNS: usize = 4;

/// The results so far, by a hash of what Doxygen was given. Two revisions often have the same headers.
#[derive(Clone, Default)]
pub struct IsolatedRuns(Arc<Mutex<BTreeMap<u128, Extraction>>>);

impl IsolatedRuns {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<u128, Extraction>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Job {
    /// Reads the sources from `config`'s tree. A project that has only XML gives no reference, since a step makes that.
    pub fn run_isolated(&self, config: &Config, runs: &IsolatedRuns, control: &Control) -> Result<Option<Extraction>> {
        let Some(original) = &self.doxyfile else { return Ok(Some(Extraction::default())) };
        let scratch =
            tempfile::Builder::new().prefix("docsbuild-").tempdir().context("cannot make a temporary folder")?;
        let top = dunce::canonicalize(scratch.path())?;
        let mut copy = ProjectCopy { config, files: config.files(), root: top.join("project"), hash: Xxh3::new() };
        let sources = copy.sources(original).with_context(|| format!("cannot write to {}", path::shown(&top)))?;
        if sources.is_empty() {
            return Ok(Some(Extraction::default()));
        }
        let doxyfile = copy.doxyfile(original, self)?;
        doxyfile.text.replace(&with_slashes(&top), "").hash(&mut copy.hash);
        let key = copy.hash.digest128();
        if let Some(known) = runs.lock().get(&key) {
            return Ok(Some(known.clone()));
        }
        let job = Job {
            doxyfile: None,
            span: self.span.clone(),
            html_folder: None,
            inputs: FileSet::default(),
            xml_folder: top.join("doxygen/xml"),
        };
        let mapping = PathMapping { copy: with_slashes(&copy.root), original: with_slashes(&config.project_root) };
        let Some(ran) = job.run_doxygen(&doxyfile, &FileSet::default(), Some(&mapping), control)? else {
            return Ok(None);
        };
        let mut extraction = Extraction::default();
        let loaded = ran.and_then(|findings| {
            extraction.findings = findings;
            let mut options = job.read_options(original);
            options.mapping = Some(mapping);
            Api::load(&job.xml_folder, &options, sources)
        });
        match loaded {
            Ok(api) => extraction.api = Some(Arc::new(api)),
            Err(failure) => extraction.findings.push(failure),
        }
        let mut runs = runs.lock();
        if runs.len() == MAX_KEPT_RUNS {
            runs.clear();
        }
        runs.insert(key, extraction.clone());
        Ok(Some(extraction))
    }
}

struct ProjectCopy<'a> {
    config: &'a Config,
    /// They refuse whatever lies outside the project.
    files: Files,
    /// Stands for the project's root.
    root: PathBuf,
    /// Of all that has been read.
    hash: Xxh3,
}

impl ProjectCopy<'_> {
    /// `None` for a path outside the project.
    fn place_of(&self, original: &Path) -> Option<PathBuf> {
        Some(self.root.join(original.strip_prefix(&self.config.project_root).ok()?))
    }

    /// Copies the sources and what they include, and returns the sources' own paths.
    fn sources(&mut self, doxyfile: &Doxyfile) -> Result<Vec<PathBuf>> {
        let wanted = inputs::sources(doxyfile);
        let mut sources = BTreeSet::new();
        for input in inputs::folders_and_files(doxyfile) {
            match self.files.find(&input) {
                Ok(found) if found.is_folder => self.list(&input, doxyfile.is_on("RECURSIVE"), &wanted, &mut sources),
                Ok(_) => drop(sources.insert(input)),
                Err(_) => {}
            }
        }
        let include_folders = doxyfile.paths("INCLUDE_PATH");
        let (mut seen, mut uncopied) = (sources.clone(), Vec::from_iter(sources.clone()));
        while let Some(file) = uncopied.pop() {
            let Some(bytes) = self.read(&file) else { continue };
            let text = harmless::source(&String::from_utf8_lossy(&bytes), &file, |name| {
                let folders = file.parent().into_iter().chain(include_folders.iter().map(PathBuf::as_path));
                let mut candidates = folders.map(|folder| path::normalize(&folder.join(name)));
                let included = candidates.find(|file| self.files.find(file).is_ok_and(|found| !found.is_folder))?;
                if seen.insert(included.clone()) {
                    uncopied.push(included.clone());
                }
                self.place_of(&included)
            });
            self.write(&file, text.as_bytes())?;
        }
        Ok(Vec::from_iter(sources))
    }

    /// A symlink to a folder is not followed, so there can be no cycle.
    fn list(&self, folder: &Path, is_recursive: bool, wanted: &FileSet, found: &mut BTreeSet<PathBuf>) {
        for (name, kind) in self.config.tree.list(folder).unwrap_or_default() {
            let file = folder.join(&name);
            if kind != Kind::Folder && wanted.contains(&file) {
                found.insert(file);
            } else if kind == Kind::Folder && is_recursive && !name.as_encoded_bytes().starts_with(b".") {
                self.list(&file, is_recursive, wanted, found);
            }
        }
    }

    fn read(&mut self, file: &Path) -> Option<Vec<u8>> {
        let bytes = self.config.tree.read(&self.files.find(file).ok()?.real, source::MAX_FILE_BYTES).ok()?;
        (file, &bytes).hash(&mut self.hash);
        Some(bytes)
    }

    fn write(&self, original: &Path, bytes: &[u8]) -> Result<()> {
        let Some(place) = self.place_of(original) else { return Ok(()) };
        fs::create_dir_all(place.parent().unwrap_or(&self.root))?;
        Ok(fs::write(place, bytes)?)
    }

    fn doxyfile(&mut self, original: &Doxyfile, job: &Job) -> Result<Doxyfile> {
        let folder = self.place_of(&original.folder).unwrap_or_else(|| self.root.clone());
        fs::create_dir_all(&folder)?;
        let mut doxyfile = Doxyfile::new(&folder);
        let files = self.config.files();
        let mut add = |tag: &str, values: Vec<String>| {
            // Doxygen would fill in a variable of the environment, which may be a secret.
            let values: Vec<String> = values.iter().filter(|it| !it.contains("$(")).map(|it| quoted(it)).collect();
            if !values.is_empty() {
                doxyfile.push(format!("{tag} = {}", values.join(" ")), &job.span, &files);
            }
        };
        let literal = |tag: &str| {
            let words = original.words(tag).iter().filter(|word| !word.may_be_from_environment);
            words.map(|word| word.text.clone()).collect::<Vec<_>>()
        };
        for tag in PLAIN_TAGS.split_whitespace() {
            add(tag, literal(tag));
        }
        add("ALIASES", literal("ALIASES").iter().filter_map(|alias| harmless::alias(alias)).collect());
        for tag in PATH_TAGS {
            let places = original.paths(tag).into_iter().filter_map(|path| self.place_of(&path));
            let must_exist = matches!(tag, "INPUT" | "INCLUDE_PATH");
            add(tag, places.filter(|place| !must_exist || place.exists()).map(|place| with_slashes(&place)).collect());
        }
        let mut tag_files = Vec::new();
        for (file, url) in inputs::tag_files(original) {
            if let (Some(bytes), Some(place)) = (self.read(&file), self.place_of(&file))
                && !place.exists()
            {
                // Doxygen reads a source's name from a tag file, but never the source.
                self.write(&file, &bytes)?;
                tag_files.push(format!("{}={}", with_slashes(&place), if url.is_empty() { "" } else { "." }));
            }
        }
        add("TAGFILES", tag_files);
        Ok(doxyfile)
    }
}

fn quoted(value: &str) -> String {
    if value.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return value.to_owned();
    }
    // A backslash at its end would take the closing quote for a character.
    format!("\"{}\"", value.trim_end_matches('\\').replace('"', "\\\""))
}
