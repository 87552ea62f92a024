//! What can be wrong with settings that have the right names and types.

use anyhow::{Result, anyhow};
use globset::GlobSet;

use super::Config;
use crate::diagnostic::{Code, Diagnostic, Levels, human};
use crate::source::{Fault, Files, path};

impl Config {
    /// An error at the setting `key`.
    pub fn fault(&self, key: &[&str], message: &str, help: &str) -> anyhow::Error {
        human::fatal(&self.span_of(key), message, help)
    }

    /// The setting `key` names the file `name`, which cannot be read.
    pub fn unusable_file(&self, key: &[&str], name: &str, fault: Fault) -> anyhow::Error {
        let finding = Diagnostic::for_fault(fault, name, self.span_of(key));
        human::fatal(&finding.span, &finding.message, &finding.help)
    }

    pub fn missing_root_page(&self) -> anyhow::Error {
        let (name, docs) = (self.root_page(), path::shown(&self.docs));
        let message = format!("found no root page in `{docs}`: looked for {name}.md and {name}.rst");
        if self.settings.root_page.is_some() {
            return self.fault(&["root-page"], &message, "name the first page of the site, from the docs folder");
        }
        anyhow!("{message}\nhelp: name the folder that holds it, or set `root-page` in docsbuild.toml")
    }

    /// Compiles the `patterns` of the setting `key`.
    pub fn globs(&self, key: &[&str], patterns: &[String]) -> Result<GlobSet> {
        path::globs(patterns).map_err(|error| {
            let faulty = patterns.iter().find(|pattern| path::globs([pattern]).is_err()).map_or("", String::as_str);
            let message = format!("the pattern `{faulty}` is not valid: {}", error.kind());
            self.fault(&[key, &[faulty]].concat(), &message, "to match a `[` or a `{` itself, write `[[]` or `[{]`")
        })
    }

    pub(super) fn compile_levels(&self) -> Result<Levels> {
        let mut by_path = Vec::new();
        for (index, table) in self.settings.check_paths.iter().enumerate() {
            let paths = self.globs(&["check-paths", &index.to_string(), "paths"], &table.paths)?;
            by_path.push((paths, table.levels.clone()));
        }
        Ok(Levels { docs: self.docs.clone(), everywhere: self.settings.check.clone(), by_path })
    }

    /// The accent goes into a style sheet as it is, so it must be nothing but a colour.
    pub(super) fn ensure_accent_is_colour(&self) -> Result<()> {
        if self.settings.html.accent.as_deref().is_none_or(is_colour) {
            return Ok(());
        }
        Err(self.fault(&["html", "accent"], "`html.accent` must be a CSS colour", "write it as in \"#c2410c\""))
    }

    /// The folders that `docsbuild.toml` names and that are not there. conf.py often names an empty
    /// `_static`, which git does not keep.
    pub fn missing_folders(&self, files: &Files) -> Vec<Diagnostic> {
        let html = &self.settings.html;
        let mut findings = Vec::new();
        for (key, names) in [("theme", html.theme.as_slice()), ("static", &html.static_paths), ("extra", &html.extra)] {
            for name in names {
                if !self.is_from_conf(&["html", key])
                    && matches!(files.find(&self.docs.join(name)), Err(Fault::Missing))
                {
                    let message = format!("`html.{key}` names `{name}`, which does not exist");
                    let help = "correct the path, which starts at the docs folder, or remove it";
                    findings.push(Diagnostic::new(
                        Code::InvalidSetting,
                        self.span_of(&["html", key, name]),
                        message,
                        help,
                    ));
                }
            }
        }
        findings
    }
}

/// Whether `text` has one of the forms `#c2410c`, `rgb(…)` and `teal`, or is empty.
fn is_colour(text: &str) -> bool {
    let text = text.trim();
    let is_hexadecimal =
        |digits: &str| matches!(digits.len(), 3 | 4 | 6 | 8) && digits.chars().all(|c| c.is_ascii_hexdigit());
    if let Some(digits) = text.strip_prefix('#') {
        return is_hexadecimal(digits);
    }
    if text.contains('(') {
        return text.ends_with(')') && text.chars().all(|c| c.is_ascii_alphanumeric() || "#(),.% ".contains(c));
    }
    text.chars().all(|c| c.is_ascii_alphabetic()) && !is_hexadecimal(text)
}
