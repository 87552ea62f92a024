//! Finds a project's version in the file that its build takes it from.

mod cmake;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::{Regex, RegexBuilder};

use super::Config;
use super::layer::Layer;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Files, Source, path};

/// Bounds the look-ups for a file that is full of paths.
const MAX_NAMED_FILES: usize = 20;
/// A path in a script is tried from its folder and from those above it, so many in all.
const FOLDERS_TRIED: usize = 4;

/// A version, and the file that has it.
pub struct FoundVersion {
    pub file: PathBuf,
    pub version: String,
}

impl Config {
    /// Sets `version` from the first of: `version` and `version-file` among the `own` settings, a
    /// literal in conf.py, the project's `VERSION`, and a file from which conf.py computes it.
    pub(super) fn find_version(&mut self, own: &Layer, is_computed: bool, files: &Files) -> Result<()> {
        if own.has("version") {
            return Ok(());
        }
        if let Some(name) = self.settings.version_file.clone() {
            self.settings.version = self.read_version_file(&name, files)?;
        } else if self.settings.version_pattern.is_some() {
            let help = "name the file to search, as in `version-file = \"../include/version.h\"`";
            return Err(self.fault(&["version-pattern"], "`version-pattern` needs a `version-file`", help));
        } else if self.settings.version.is_none()
            && let Ok(source) = files.read(&self.project_root.join("VERSION"))
        {
            self.settings.version = version_in(&source);
        }
        if let Some(conf) = &self.conf
            && is_computed
            && self.settings.version.is_none()
            && self.settings.version_file.is_none()
            && let Some(found) = in_files_named_by(conf, files)
        {
            self.settings.version_file = Some(path::between(&self.docs, &found.file));
            self.settings.version = Some(found.version);
        }
        Ok(())
    }

    fn read_version_file(&mut self, name: &str, files: &Files) -> Result<Option<String>> {
        let source =
            files.read(&self.docs.join(name)).map_err(|fault| self.unusable_file(&["version-file"], name, fault))?;
        if let Some(pattern) = &self.settings.version_pattern {
            return self.match_pattern(pattern, name, &source).map(Some);
        }
        let version = version_in(&source);
        if version.is_none() {
            let help = "set `version-pattern` to a regular expression whose first group is the version";
            let span = self.span_of(&["version-file"]);
            let message = format!("found no version in `{name}`");
            self.findings.push(Diagnostic::new(Code::InvalidSetting, span, message, help));
        }
        Ok(version)
    }

    fn match_pattern(&self, pattern: &str, name: &str, source: &Source) -> Result<String> {
        let fault = |message: &str, help| self.fault(&["version-pattern"], message, help);
        let regex = RegexBuilder::new(pattern).multi_line(true).build().map_err(|error| {
            let cause = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
            fault(&format!("`version-pattern` is not valid: {cause}"), "to match a bracket itself, write `\\(`")
        })?;
        if regex.captures_len() < 2 {
            return Err(fault("`version-pattern` has no group", "put `(` and `)` around the version"));
        }
        match regex.captures(&source.text).and_then(|groups| groups.get(1)) {
            Some(version) => Ok(version.as_str().to_owned()),
            None => Err(fault(&format!("`version-pattern` matches nothing in `{name}`"), "correct one of the two")),
        }
    }
}

/// Looks in the files whose paths `source` has, and in those that a Python file among them has.
fn in_files_named_by(source: &Source, files: &Files) -> Option<FoundVersion> {
    let found_in = |file: &Arc<Source>| Some(FoundVersion { file: file.path.clone(), version: version_in(file)? });
    let named = named_files(source, files);
    if let Some(found) = named.iter().find_map(found_in) {
        return Some(found);
    }
    let scripts = named.iter().filter(|file| file.path.extension().is_some_and(|suffix| suffix == "py"));
    scripts.flat_map(|script| named_files(script, files)).find_map(|file| found_in(&file))
}

/// The files that `source` names and that may hold a version. A path may start at the folder of `source`, or at one above it.
fn named_files(source: &Source, files: &Files) -> Vec<Arc<Source>> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| regex(r"[\w./-]+"));
    let may_have_version = |name: &&str| {
        let suffixes = ["CMakeLists.txt", "configure.ac", "meson.build", ".cmake", ".toml", ".h", ".hpp"];
        let is_path = name.contains(['/', '.']) || *name == "VERSION";
        suffixes.iter().any(|suffix| name.ends_with(suffix)) || (is_path && name.to_lowercase().contains("version"))
    };
    let lines = source.text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let names = lines.flat_map(|line| PATH.find_iter(line)).map(|name| name.as_str()).filter(may_have_version);
    let read = |name: &str| {
        let mut folders = source.path.ancestors().skip(1).take(FOLDERS_TRIED);
        folders.find_map(|folder: &Path| files.read(&folder.join(name.trim_start_matches('/'))).ok())
    };
    names.take(MAX_NAMED_FILES).filter_map(read).collect()
}

pub fn version_in(source: &Source) -> Option<String> {
    let name = source.path.file_name().unwrap_or_default().to_string_lossy();
    let text = &source.text;
    if name == "CMakeLists.txt" || name.ends_with(".cmake") {
        return cmake::version(text).or_else(|| from_numbered_parts(text));
    }
    if let Some(version) = from_numbered_parts(text).or_else(|| from_assignment(text)) {
        return Some(version);
    }
    let code_suffixes = [".h", ".hpp", ".c", ".cpp", ".py", ".toml", ".mk", ".ac", ".build"];
    if code_suffixes.iter().any(|suffix| name.ends_with(suffix)) { None } else { from_plain_text(text) }
}

/// `#define KETTLE_VERSION_MAJOR 1` and its like, in C, Make or CMake.
fn from_numbered_parts(text: &str) -> Option<String> {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?mx) ^ [\ \t]* (?: \#[\ \t]*define[\ \t]+ | (?i:set)\s*\(\s* )?
               (\w*?) (MAJOR|MINOR|MICRO|PATCH|SUFFIX) (\w*) [\ \t:?=]+ "? ([\w.+-]*)"#,
        )
    });
    let mut parts: BTreeMap<[&str; 3], &str> = BTreeMap::new();
    let mut first_major = None;
    for (_, [before, part, after, value]) in PART.captures_iter(text).map(|groups| groups.extract()) {
        if part == "SUFFIX" || value.starts_with(|c: char| c.is_ascii_digit()) {
            parts.entry([before, part, after]).or_insert(value);
            if part == "MAJOR" {
                first_major.get_or_insert((before, after));
            }
        }
    }
    let (before, after) = first_major?;
    let part = |name| parts.get(&[before, name, after]).copied();
    let mut version = format!("{}.{}", part("MAJOR")?, part("MINOR")?);
    if let Some(patch) = part("PATCH").or_else(|| part("MICRO")) {
        version += &format!(".{patch}");
    }
    if let Some(suffix) = part("SUFFIX")
        && !suffix.is_empty()
    {
        version += &format!("-{}", suffix.trim_start_matches('-'));
    }
    Some(version)
}

/// `#define KETTLE_VERSION "1.2"`, `__version__ = "1.2"`, Meson's `version: '1.2'` or Autoconf's `AC_INIT`.
fn from_assignment(text: &str) -> Option<String> {
    static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?mx) (?: \b (?: version | __version__ | [A-Z0-9_]*VERSION(?:_STRING|_STR)? ) [\ \t:=]+ ["']
                       | ^ AC_INIT \( [^,]+ , \s* \[? )
               ( v? [0-9]+ \. [\w.+-]+ )"#,
        )
    });
    Some(ASSIGNMENT.captures(text)?[1].to_owned())
}

fn from_plain_text(text: &str) -> Option<String> {
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let first = lines.first()?;
    // HIP writes each number on a line of its own.
    let has_only_numbers = lines.iter().all(|line| line.bytes().all(|byte| byte.is_ascii_digit()));
    Some(if has_only_numbers { lines.join(".") } else { (*first).to_owned() })
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}
