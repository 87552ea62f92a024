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
use super::run::{Extraction, RunResult};
use super::{Job, inputs, sanitize};
use crate::api::xml::{PathMapping, ReadOptions};
use crate::config::Config;
use crate::source::{self, Files, Kind, Span, path};
use crate::steps::{Control, FileSet};

/// These tags say how to read the sources, and name neither a file nor a program.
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
/// The paths in these tags are made to lead into the copy.
const PATH_TAGS: [&str; 6] =
    ["INPUT", "EXCLUDE", "INCLUDE_PATH", "STRIP_FROM_PATH", "STRIP_FROM_INC_PATH", "USE_MDFILE_AS_MAINPAGE"];

/// A language server runs Doxygen again on every save of a header.
const MAX_KEPT_RUNS: usize = 4;

/// The results so far, by a hash of what Doxygen was given. Two revisions often have the same headers.
#[derive(Clone, Default)]
pub struct IsolatedRuns(Arc<Mutex<BTreeMap<u128, Extraction>>>);

impl IsolatedRuns {
    fn get(&self, hash: u128) -> Option<Extraction> {
        self.lock().get(&hash).cloned()
    }

    fn insert(&self, hash: u128, extraction: Extraction) {
        let mut runs = self.lock();
        if runs.len() == MAX_KEPT_RUNS {
            runs.clear();
        }
        runs.insert(hash, extraction);
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<u128, Extraction>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Job {
    /// Like [`Job::run`], but on a copy of the sources in `config`'s tree.
    /// A project that has only XML gives no reference, since it takes a step to make that.
    pub fn run_isolated(&self, config: &Config, runs: &IsolatedRuns, control: &Control) -> Result<Option<Extraction>> {
        let mut extraction = Extraction::default();
        let Some(original) = &self.doxyfile else { return Ok(Some(extraction)) };
        let temporary =
            tempfile::Builder::new().prefix("docsbuild-").tempdir().context("cannot make a temporary folder")?;
        let scratch = dunce::canonicalize(temporary.path())?;
        let mut copy = ProjectCopy { config, files: config.files(), root: scratch.join("project"), hash: Xxh3::new() };
        let sources =
            copy.copy_sources(original).with_context(|| format!("cannot write to {}", path::shown(&scratch)))?;
        if sources.is_empty() {
            return Ok(Some(extraction));
        }
        let doxyfile = copy.safe_doxyfile(original, &self.span)?;

        // The scratch folder has another name each time.
        doxyfile.text.replace(&with_slashes(&scratch), "").hash(&mut copy.hash);
        let hash = copy.hash.digest128();
        if let Some(earlier) = runs.get(hash) {
            return Ok(Some(earlier));
        }

        let job = Job {
            doxyfile: None,
            span: self.span.clone(),
            html_folder: None,
            inputs: FileSet::default(),
            xml_folder: scratch.join("doxygen/xml"),
        };
        let mapping = PathMapping { copy: with_slashes(&copy.root), original: with_slashes(&config.project_root) };
        match job.run_doxygen(&doxyfile, &FileSet::default(), Some(&mapping), control)? {
            RunResult::Succeeded { warnings } => {
                extraction.findings = warnings;
                let options = ReadOptions { mapping: Some(mapping), ..job.read_options(original) };
                extraction.load(&job.xml_folder, &options, sources);
            }
            RunResult::Failed(failure) => extraction.findings.push(failure),
            RunResult::Superseded => return Ok(None),
        }
        runs.insert(hash, extraction.clone());
        Ok(Some(extraction))
    }
}

struct ProjectCopy<'a> {
    config: &'a Config,
    /// Refuses whatever lies outside the project.
    files: Files,
    /// The copy of the project's root.
    root: PathBuf,
    /// The hash of all that has been read.
    hash: Xxh3,
}

impl ProjectCopy<'_> {
    /// `None` for a path outside the project.
    fn path_in_copy(&self, original: &Path) -> Option<PathBuf> {
        Some(self.root.join(original.strip_prefix(&self.config.project_root).ok()?))
    }

    /// Copies the sources and what they include, and returns the sources' original paths.
    fn copy_sources(&mut self, doxyfile: &Doxyfile) -> Result<Vec<PathBuf>> {
        let mut seen = self.list_sources(doxyfile);
        let sources: Vec<PathBuf> = seen.iter().cloned().collect();
        let include_folders = doxyfile.paths("INCLUDE_PATH");
        let mut uncopied = sources.clone();
        while let Some(file) = uncopied.pop() {
            let Some(bytes) = self.read(&file) else { continue };
            let text = sanitize::source(&String::from_utf8_lossy(&bytes), &file, |name| {
                let included = self.find_included(name, &file, &include_folders)?;
                if seen.insert(included.clone()) {
                    uncopied.push(included.clone());
                }
                self.path_in_copy(&included)
            });
            self.write(&file, text.as_bytes())?;
        }
        Ok(sources)
    }

    fn list_sources(&self, doxyfile: &Doxyfile) -> BTreeSet<PathBuf> {
        let wanted = inputs::sources(doxyfile);
        let mut sources = BTreeSet::new();
        for input in inputs::folders_and_files(doxyfile) {
            let Ok(found) = self.files.find(&input) else { continue };
            if found.is_folder {
                self.list_folder(&input, doxyfile.is_on("RECURSIVE"), &wanted, &mut sources);
            } else {
                sources.insert(input);
            }
        }
        sources
    }

    /// A symlink to a folder is not followed, so there can be no cycle.
    fn list_folder(&self, folder: &Path, is_recursive: bool, wanted: &FileSet, found: &mut BTreeSet<PathBuf>) {
        for (name, kind) in self.config.tree.list(folder).unwrap_or_default() {
            let path = folder.join(&name);
            if kind != Kind::Folder && wanted.contains(&path) {
                found.insert(path);
            } else if kind == Kind::Folder && is_recursive && !name.as_encoded_bytes().starts_with(b".") {
                self.list_folder(&path, is_recursive, wanted, found);
            }
        }
    }

    /// The file of the project that an `#include` of `name` in `including_file` reads.
    fn find_included(&self, name: &str, including_file: &Path, include_folders: &[PathBuf]) -> Option<PathBuf> {
        let folders = including_file.parent().into_iter().chain(include_folders.iter().map(PathBuf::as_path));
        let mut candidates = folders.map(|folder| path::normalize(&folder.join(name)));
        candidates.find(|file| self.files.find(file).is_ok_and(|found| !found.is_folder))
    }

    fn read(&mut self, file: &Path) -> Option<Vec<u8>> {
        let found = self.files.find(file).ok()?;
        let bytes = self.config.tree.read(&found.real, source::MAX_FILE_BYTES).ok()?;
        (file, &bytes).hash(&mut self.hash);
        Some(bytes)
    }

    fn write(&self, original: &Path, bytes: &[u8]) -> Result<()> {
        let Some(copy) = self.path_in_copy(original) else { return Ok(()) };
        fs::create_dir_all(copy.parent().unwrap_or(&self.root))?;
        Ok(fs::write(copy, bytes)?)
    }

    /// Makes the Doxyfile for the copy. Findings about its settings go to `span`.
    fn safe_doxyfile(&mut self, original: &Doxyfile, span: &Span) -> Result<Doxyfile> {
        let folder = self.path_in_copy(&original.folder).unwrap_or_else(|| self.root.clone());
        fs::create_dir_all(&folder)?;

        let mut values_by_tag: Vec<(&str, Vec<String>)> = Vec::new();
        for tag in PLAIN_TAGS.split_whitespace() {
            values_by_tag.push((tag, literal_values(original, tag).map(str::to_owned).collect()));
        }
        values_by_tag.push(("ALIASES", literal_values(original, "ALIASES").filter_map(sanitize::alias).collect()));
        for tag in PATH_TAGS {
            let mut paths: Vec<PathBuf> =
                original.paths(tag).iter().filter_map(|path| self.path_in_copy(path)).collect();
            if matches!(tag, "INPUT" | "INCLUDE_PATH") {
                paths.retain(|path| path.exists());
            }
            values_by_tag.push((tag, paths.iter().map(|path| with_slashes(path)).collect()));
        }
        values_by_tag.push(("TAGFILES", self.copy_tag_files(original)?));

        let mut doxyfile = Doxyfile::new(&folder);
        for (tag, mut values) in values_by_tag {
            // Doxygen would fill in a variable of the environment, which may be a secret.
            values.retain(|value| !value.contains("$("));
            if !values.is_empty() {
                let quoted_values: Vec<String> = values.iter().map(|value| quoted(value)).collect();
                doxyfile.push(&format!("{tag} = {}", quoted_values.join(" ")), span, &self.files);
            }
        }
        Ok(doxyfile)
    }

    /// Returns the values of `TAGFILES` for the copy. The files need no sanitizing: Doxygen reads a source's
    /// name from a tag file, but never the source.
    fn copy_tag_files(&mut self, original: &Doxyfile) -> Result<Vec<String>> {
        let mut values = Vec::new();
        for (file, url) in inputs::tag_files(original) {
            let Some(bytes) = self.read(&file) else { continue };
            let Some(copy) = self.path_in_copy(&file) else { continue };
            // It must not take the place of a sanitized source.
            if copy.exists() {
                continue;
            }
            self.write(&file, &bytes)?;
            // Doxygen need only know that there is a site. The real address is added when the XML is read.
            let placeholder_url = if url.is_empty() { "" } else { "." };
            values.push(format!("{}={placeholder_url}", with_slashes(&copy)));
        }
        Ok(values)
    }
}

/// Those values of `tag` that the Doxyfile spells out, and does not take from the environment.
fn literal_values<'a>(doxyfile: &'a Doxyfile, tag: &str) -> impl Iterator<Item = &'a str> {
    doxyfile.words(tag).iter().filter(|word| !word.may_be_from_environment).map(|word| word.text.as_str())
}

fn quoted(value: &str) -> String {
    if value.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return value.to_owned();
    }
    // A backslash at its end would take the closing quote for a character.
    format!("\"{}\"", value.trim_end_matches('\\').replace('"', "\\\""))
}
