//! Finds the docs folder and reads its settings.
//!
//! [`Config::load`] translates the literals of `conf.py` into the keys of `docsbuild.toml`, and
//! lays that file over them.

mod breathe;
mod edition;
pub mod external;
mod programs;
mod python;
mod python_paths;
pub mod release;
mod settings;
pub mod sphinx;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
pub use edition::{Edition, Format, Question};
use globset::GlobSet;
pub use programs::{ApiProjectSettings, StepSettings};
use serde_json::Value;
pub use settings::{Extension, LinkPattern, SectionLabels, Settings, Syntax};

use crate::diagnostic::{human, nearest};
use crate::source::{Fault, Files, PageName, Source, Span, path};

pub const SETTINGS_FILE: &str = "docsbuild.toml";
const USUAL_FOLDERS: [&str; 5] = [".", "docs", "doc", "docs/source", "source/docs"];

pub struct Config {
    /// Canonical, as is the project root.
    pub docs: PathBuf,
    pub project_root: PathBuf,
    pub settings: Settings,
    pub excluded: GlobSet,
    /// `docsbuild.toml`, if there is one.
    pub file: Option<Arc<Source>>,
    /// `_toc.yml` or its template.
    pub toc: Option<Arc<Source>>,
    /// Worth telling the user, but no finding.
    pub notes: Vec<String>,
    /// conf.py computes text for every reST page, whose hyperlink names cannot be known.
    pub has_unknown_rst_names: bool,
    /// conf.py computes Doxygen projects, so a page may name one that the settings lack.
    pub has_unknown_api_projects: bool,
    /// The `conf.py` that was read, if any.
    conf: Option<Arc<Source>>,
    /// Every path that loading looked at.
    pub dependencies: Vec<PathBuf>,
}

/// The folder given, or the first of the usual ones that has a root page.
pub fn find_docs(given: Option<&Path>) -> Result<PathBuf> {
    if let Some(folder) = given {
        let docs =
            dunce::canonicalize(folder).with_context(|| format!("cannot open the docs folder {}", folder.display()))?;
        if !docs.is_dir() {
            bail!("{} is a file; name the folder that holds the root page", folder.display());
        }
        return Ok(docs);
    }
    for docs in USUAL_FOLDERS.iter().filter_map(|folder| dunce::canonicalize(folder).ok()).filter(|path| path.is_dir())
    {
        let config = Config::load(&docs)?;
        let root = config.root_page();
        if config.toc.is_some() || config.suffixes().any(|(suffix, _)| docs.join(format!("{root}{suffix}")).is_file()) {
            return Ok(docs);
        }
    }
    bail!(
        "found no root page (index.md or index.rst) in {}\nhelp: name the docs folder, as in `docsbuild build path/to/docs`",
        USUAL_FOLDERS.map(|folder| format!("`{folder}`")).join(", ")
    )
}

impl Config {
    pub fn load(docs: &Path) -> Result<Self> {
        let mut project_root = default_project_root(docs);
        let files = Files::new(&project_root);
        let file = read_optional(&files, &docs.join(SETTINGS_FILE))?;
        let own = file.as_ref().map(parse_toml).transpose()?;
        let own = own.unwrap_or_else(|| Value::Object(Default::default()));
        let conf = read_first(&files, [docs.join("conf.py"), docs.with_file_name("conf.py")])?;
        let mut inherited = conf.as_ref().map(|conf| sphinx::translate(conf, docs)).transpose()?.unwrap_or_default();
        overlay(&mut inherited.settings, own.clone());
        let mut settings: Settings =
            serde_json::from_value(inherited.settings).context("cannot use the settings in conf.py")?;
        let mut dependencies = files.dependencies();

        if let Some(root) = &settings.project_root {
            project_root =
                dunce::canonicalize(docs.join(root)).ok().filter(|root| docs.starts_with(root)).with_context(|| {
                    format!(
                        "{SETTINGS_FILE}: `project-root` must name a folder at or above the docs folder, not `{root}`"
                    )
                })?;
        }
        let files = Files::new(&project_root);
        if let Some(name) = settings.version_file.as_ref().filter(|_| own.get("version").is_none()) {
            let file = read_optional(&files, &docs.join(name))?;
            settings.version =
                Some(version_in(&*file.with_context(|| {
                    format!("{SETTINGS_FILE}: `version-file` names `{name}`, which does not exist")
                })?));
        } else if settings.version.is_none() {
            settings.version = files.read(&project_root.join("VERSION")).ok().map(|file| version_in(&file));
        }
        let toc = read_toc(&files, docs, &settings, own.get("toc").is_some())?;
        dependencies.extend(files.dependencies());

        let is_settled = |key: &str| {
            own.pointer(&format!("/{}", key.replace('.', "/"))).is_some()
                || (key == "version" && settings.version.is_some())
        };
        let has_unknown_rst_names = inherited
            .computed
            .iter()
            .any(|computed| computed.key.starts_with("syntax.rst-") && !is_settled(computed.key));
        let notes =
            inherited.computed.iter().filter(|computed| !is_settled(computed.key)).map(ToString::to_string).collect();
        let excluded = path::globs(&settings.exclude).context("a pattern in `exclude` is not valid")?;
        Ok(Self {
            docs: docs.to_owned(),
            project_root,
            settings,
            excluded,
            file,
            toc,
            notes,
            has_unknown_rst_names,
            has_unknown_api_projects: inherited.has_unknown_api_projects,
            conf,
            dependencies,
        })
    }

    /// Unless `_toc.yml` names another.
    pub fn root_page(&self) -> PageName {
        self.page_name(self.settings.root_page.as_deref().unwrap_or("index"))
    }

    /// The page that a setting names, with or without its suffix.
    pub fn page_name(&self, name: &str) -> PageName {
        PageName::new(&path::join("", self.split_suffix(name).map_or(name, |(stem, _)| stem)))
    }

    /// A page's file name without its suffix, and the syntax that the suffix stands for.
    pub fn split_suffix<'a>(&self, file: &'a str) -> Option<(&'a str, Syntax)> {
        self.suffixes().find_map(|(suffix, syntax)| {
            let (stem, written) = file.split_at_checked(file.len().checked_sub(suffix.len())?)?;
            written.eq_ignore_ascii_case(suffix).then_some((stem, syntax))
        })
    }

    /// Where `docsbuild.toml` first has `text`, for a finding about a setting.
    pub fn span_of(&self, text: &str) -> Span {
        let file = self.file.clone().unwrap_or_else(|| Source::new(self.docs.join(SETTINGS_FILE), ""));
        file.text.find(text).map_or_else(|| file.first_line(), |at| file.span(at..at + text.len()))
    }

    /// Where the settings name a Doxygen project.
    pub fn span_of_api_project(&self, name: &str) -> Span {
        let spellings = [format!("projects.{name}"), format!("\"{name}\""), format!("'{name}'")];
        for file in self.file.iter().chain(&self.conf) {
            for spelling in &spellings {
                let start = file.text.find("projects").unwrap_or(0);
                if let Some(at) = file.text[start..].find(spelling) {
                    return file.span(start + at..start + at + spelling.len());
                }
            }
        }
        self.span_of("[api")
    }

    pub fn theme_folder(&self) -> PathBuf {
        self.docs.join(self.settings.html.theme.as_deref().unwrap_or("_theme"))
    }

    /// `file` is from the docs folder.
    pub fn is_excluded(&self, file: &str) -> bool {
        path::is_covered(file, &self.excluded)
    }

    /// Where the repository's site shows (`tree`) or edits (`edit`) a path from the project root.
    pub fn repository_url(&self, action: &str, file: &str) -> Option<String> {
        let repository = self.settings.repository.as_deref()?.trim_end_matches('/').trim_end_matches(".git");
        let scope = if repository.contains("gitlab") { "/-" } else { "" };
        Some(format!(
            "{repository}{scope}/{action}/{}/{}",
            self.settings.branch.as_deref().unwrap_or("main"),
            path::to_url(file)
        ))
    }

    fn suffixes(&self) -> impl Iterator<Item = (&str, Syntax)> {
        let own = self.settings.syntax.suffixes.iter().map(|(suffix, syntax)| (suffix.as_str(), *syntax));
        let markdown = self.settings.syntax.markdown_pages.then_some((".md", Syntax::Markdown));
        own.chain(markdown).chain([(".rst", Syntax::Rst)])
    }
}

fn default_project_root(docs: &Path) -> PathBuf {
    let climbs = if docs.ends_with("source/docs") || docs.ends_with("docs/source") { 2 } else { 1 };
    let repository = docs.ancestors().find(|folder| folder.join(".git").exists());
    repository.or_else(|| docs.ancestors().nth(climbs)).unwrap_or(docs).to_owned()
}

/// The template wins, since a `_toc.yml` beside it is a stale product of it.
fn read_toc(files: &Files, docs: &Path, settings: &Settings, is_required: bool) -> Result<Option<Arc<Source>>> {
    let names = settings.toc.as_deref().into_iter().chain((!is_required).then_some("_toc.yml"));
    let toc = read_first(files, names.flat_map(|name| [docs.join(format!("{name}.in")), docs.join(name)]))?;
    if is_required && toc.is_none() {
        bail!("{SETTINGS_FILE}: `toc` names `{}`, which does not exist", settings.toc.as_deref().unwrap_or_default());
    }
    Ok(toc)
}

fn read_first(files: &Files, paths: impl IntoIterator<Item = PathBuf>) -> Result<Option<Arc<Source>>> {
    paths.into_iter().find_map(|path| read_optional(files, &path).transpose()).transpose()
}

fn read_optional(files: &Files, file: &Path) -> Result<Option<Arc<Source>>> {
    match files.read(file) {
        Ok(source) => Ok(Some(source)),
        Err(Fault::Missing) => Ok(None),
        Err(Fault::Outside) if !file.is_symlink() => Ok(None),
        Err(fault) => Err(human::unreadable(file, fault)),
    }
}

fn version_in(source: &Source) -> String {
    let lines: Vec<&str> =
        source.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    // HIP writes each number on a line of its own.
    if lines.iter().all(|line| line.bytes().all(|byte| byte.is_ascii_digit())) {
        lines.join(".")
    } else {
        lines[0].to_owned()
    }
}

/// Checks the file on its own first, while errors still have a position.
fn parse_toml(source: &Arc<Source>) -> Result<Value> {
    if let Err(error) = toml::from_str::<Settings>(&source.text) {
        let span = source.span(error.span().unwrap_or(0..0));
        let (message, expected) = error.message().split_once(", expected ").unwrap_or((error.message(), ""));
        let help = match nearest(span.text().trim_matches('"'), expected.split('`').skip(1).step_by(2)) {
            Some(near) if message.starts_with("unknown") => format!("did you mean `{near}`?"),
            _ if expected.is_empty() || expected.starts_with('`') && !message.starts_with("unknown") => {
                "correct this line; text goes in straight double quotes, and paths use `/`".to_owned()
            }
            _ => format!("expected {expected}"),
        };
        return Err(human::fatal(
            &span,
            &message.replace("unknown field", "unknown key").replace("unknown variant", "unknown name"),
            &help,
        ));
    }
    toml::from_str(&source.text).map_err(|error| anyhow!("{}: {error}", path::shown(&source.path)))
}

fn overlay(base: &mut Value, top: Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            for (key, value) in top {
                overlay(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, top) => *base = top,
    }
}
