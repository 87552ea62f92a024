//! Finds the docs folder and reads its settings.
//!
//! [`Config::load`] translates the literals of `conf.py` into the keys of `docsbuild.toml`, lays that
//! file over them, and `--set` over both. It keeps where each value is written.

mod breathe;
mod edition;
pub mod external;
pub mod inventories;
mod layer;
pub mod markup;
pub mod pdf_and_man;
mod programs;
mod python;
mod settings;
pub mod sphinx;
mod validate;
pub mod version;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
pub use edition::{Edition, EditionFact, Format};
use globset::GlobSet;
use jiff::Timestamp;
use layer::{Layer, Places};
pub use programs::{ApiProjectSettings, ApiSettings, HeaderLanguage, StepSettings};
use serde::Deserialize;
use serde_json::Value;
pub use settings::{Extension, HtmlSettings, LinkPattern, SectionLabels, Settings, Syntax};

use crate::diagnostic::{Diagnostic, Levels, human};
use crate::source::{Fault, Files, PageName, Source, Span, Tree, path, revision};

pub const SETTINGS_FILE: &str = "docsbuild.toml";
pub const USUAL_FOLDERS: [&str; 5] = [".", "docs", "doc", "docs/source", "source/docs"];

/// What the command line says about the settings, and about the files.
#[derive(Clone, Default)]
pub struct Overrides {
    /// Read in place of `docsbuild.toml`. It is absolute.
    pub file: Option<PathBuf>,
    /// Each is `KEY=VALUE`.
    pub assignments: Vec<String>,
    /// Takes the place of all of `[html]`.
    pub html: Option<HtmlSettings>,
    /// Where the docs are read from.
    pub tree: Tree,
    /// Holds the build folder in place of the docs folder. It is absolute.
    pub cache_dir: Option<PathBuf>,
}

impl Overrides {
    pub fn settings_file(&self, docs: &Path) -> PathBuf {
        self.file.clone().unwrap_or_else(|| docs.join(SETTINGS_FILE))
    }

    /// The assignments, with the keys of `docsbuild.toml`, laid over `values`.
    pub fn applied_to(&self, values: Value) -> Result<Value> {
        let mut layer = Layer { values, ..Layer::default() };
        for assignment in &self.assignments {
            layer.assign(assignment)?;
        }
        Ok(layer.values)
    }
}

/// The settings of one docs folder, and what was learnt while reading them.
#[derive(Default)]
pub struct Config {
    /// Canonical, as is the project root.
    pub docs: PathBuf,
    pub project_root: PathBuf,
    /// The `_build` that holds what one run keeps for the next.
    pub cache: PathBuf,
    pub tree: Tree,
    pub settings: Settings,
    pub templates: markup::Templates,
    pub excluded: GlobSet,
    included: GlobSet,
    pub levels: Levels,
    /// `docsbuild.toml`, if there is one.
    pub file: Option<Arc<Source>>,
    /// `_toc.yml` or its template.
    pub toc: Option<Arc<Source>>,
    /// Worth telling the user, but no finding.
    pub notes: Vec<String>,
    pub findings: Vec<Diagnostic>,
    /// conf.py computes text for every reST page, whose hyperlink names cannot be known.
    pub has_unknown_rst_names: bool,
    /// conf.py computes Doxygen projects, so a page may name one that the settings lack.
    pub has_unknown_api_projects: bool,
    /// The `conf.py` that was read, if any.
    pub conf: Option<Arc<Source>>,
    places: Places,
    inventories: OnceLock<inventories::Inventories>,
    lacks_project_list: bool,
    /// Every path that loading looked at.
    pub dependencies: Vec<PathBuf>,
}

/// The folder given, or the first of the usual ones that has a root page.
pub fn find_docs(given: Option<&Path>, overrides: &Overrides) -> Result<PathBuf> {
    if let Some(folder) = given {
        let docs =
            dunce::canonicalize(folder).with_context(|| format!("cannot open the docs folder {}", folder.display()))?;
        if !docs.is_dir() {
            bail!("{} is a file; name the folder that holds the root page", folder.display());
        }
        return Ok(docs);
    }
    let mut failure = None;
    let here = dunce::canonicalize(".").context("cannot open the working directory")?;
    for docs in USUAL_FOLDERS.iter().filter_map(|folder| overrides.tree.real_folder(&here.join(folder))) {
        match Config::load(&docs, overrides) {
            Ok(config) if config.has_root_page() => return Ok(docs),
            Ok(config) if config.settings.root_page.is_some() => failure = Some(config.missing_root_page()),
            Ok(_) => {}
            // The paths in the overrides may be right for a later folder.
            Err(error) if overrides.file.is_some() || !overrides.assignments.is_empty() => failure = Some(error),
            Err(error) => return Err(error),
        }
    }
    if let Some(error) = failure {
        return Err(error);
    }
    bail!(
        "found no root page (index.md or index.rst) in {}\nhelp: name the docs folder, as in `docsbuild build path/to/docs`",
        USUAL_FOLDERS.map(|folder| format!("`{folder}`")).join(", ")
    )
}

impl Config {
    pub fn load(docs: &Path, overrides: &Overrides) -> Result<Self> {
        let mut config = Self {
            docs: docs.to_owned(),
            project_root: default_project_root(docs),
            cache: overrides.cache_dir.as_deref().unwrap_or(docs).join("_build"),
            tree: overrides.tree.clone(),
            ..Self::default()
        };
        let files = config.files();
        config.file = match &overrides.file {
            Some(file) => Some(read_anywhere(file)?),
            None => read_optional(&files, &docs.join(SETTINGS_FILE))?,
        };
        config.conf = read_first(&files, [docs.join("conf.py"), docs.with_file_name("conf.py")])?;
        config.dependencies = files.dependencies();
        config.dependencies.extend(overrides.file.clone());

        let mut own = match &config.file {
            Some(file) => Layer::from_toml(file)?,
            None => Layer::default(),
        };
        for assignment in &overrides.assignments {
            own.assign(assignment)?;
        }
        let inherited = match &config.conf {
            Some(conf) => sphinx::translate(conf, docs, &config.tree)?,
            None => sphinx::Inherited::default(),
        };
        let sphinx::Inherited { layer: mut all, mut computed, notes, has_unknown_api_projects, .. } = inherited;
        all.add_on_top(&own);
        config.settings = Settings::deserialize(&all.values).context("cannot use the settings of conf.py or --set")?;
        if let Some(html) = &overrides.html {
            config.settings.html = html.clone();
        }
        config.places = all.places;
        config.has_unknown_api_projects = has_unknown_api_projects;

        config.set_project_root()?;
        let files = config.files();
        let is_version_computed = computed.iter().any(|setting| setting.key == "version");
        config.find_version(&own, is_version_computed, &files)?;
        config.toc = config.read_toc(&files, own.has("toc"))?;
        config.prepare_inventories(&files)?;
        config.load_templates(&files)?;
        config.dependencies.extend(files.dependencies());
        config.excluded = config.globs(&["exclude"], &config.settings.exclude)?;
        config.included = config.globs(&["include"], &config.settings.include)?;
        config.levels = config.compile_levels()?;
        config.ensure_accent_is_colour()?;
        config.fill_in_year()?;

        // What conf.py computes does not matter once the value is known from elsewhere.
        computed.retain(|setting| !own.has(setting.key));
        if config.settings.version.is_some() {
            computed.retain(|setting| setting.key != "version");
        }
        config.has_unknown_rst_names = computed.iter().any(|setting| setting.key.starts_with("syntax.rst-"));
        config.notes = computed.iter().map(ToString::to_string).chain(notes).collect();
        Ok(config)
    }

    /// A new reader of the project's files.
    pub fn files(&self) -> Files {
        Files::of(&self.tree, &self.project_root)
    }

    fn set_project_root(&mut self) -> Result<()> {
        let Some(name) = &self.settings.project_root else { return Ok(()) };
        match self.tree.real_folder(&self.docs.join(name)) {
            Some(root) if self.docs.starts_with(&root) => self.project_root = root,
            _ => {
                let message = format!("`project-root` must name a folder at or above the docs folder, not `{name}`");
                return Err(self.fault(&["project-root"], &message, "write it as in `project-root = \"../..\"`"));
            }
        }
        Ok(())
    }

    /// The template wins, since a `_toc.yml` beside it was generated from it and may be out of date.
    fn read_toc(&self, files: &Files, is_required: bool) -> Result<Option<Arc<Source>>> {
        let mut names: Vec<&str> = self.settings.toc.as_deref().into_iter().collect();
        if !is_required {
            names.push("_toc.yml");
        }
        let template_and_file = |name: &str| [self.docs.join(format!("{name}.in")), self.docs.join(name)];
        let toc = read_first(files, names.into_iter().flat_map(template_and_file))?;
        if is_required && toc.is_none() {
            return Err(self.unusable_file(&["toc"], self.settings.toc.as_deref().unwrap_or_default(), Fault::Missing));
        }
        Ok(toc)
    }

    /// As in Sphinx, `%Y` in the copyright is the year of `SOURCE_DATE_EPOCH`, or else this one.
    fn fill_in_year(&mut self) -> Result<()> {
        if let Some(copyright) = &mut self.settings.copyright
            && copyright.contains("%Y")
        {
            let now = revision::source_date_epoch()?.unwrap_or_else(Timestamp::now);
            *copyright = copyright.replace("%Y", &now.strftime("%Y").to_string());
        }
        Ok(())
    }

    pub fn has_root_page(&self) -> bool {
        let root = self.root_page();
        self.toc.is_some()
            || self.suffixes().any(|(suffix, _)| self.tree.exists(&self.docs.join(format!("{root}{suffix}"))))
    }

    /// The root page by the settings. A `_toc.yml` may name another.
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
            if written.eq_ignore_ascii_case(suffix) { Some((stem, syntax)) } else { None }
        })
    }

    pub fn has_page_suffix(&self, file: &Path) -> bool {
        self.split_suffix(&file.to_string_lossy()).is_some()
    }

    /// Where the setting `key` is written, or else the table or list around it. In a list, the last
    /// part of a string's key is the string, as in `["html", "css", "own.css"]`, and that of a table its index.
    pub fn span_of(&self, key: &[&str]) -> Span {
        match (self.places.nearest(key), self.file.as_ref().or(self.conf.as_ref())) {
            (Some(span), _) => span.clone(),
            (None, Some(file)) => file.first_line(),
            (None, None) => Source::new(self.docs.join(SETTINGS_FILE), "").first_line(),
        }
    }

    /// Whether the value of `key` is conf.py's.
    pub fn is_from_conf(&self, key: &[&str]) -> bool {
        let Some(conf) = &self.conf else { return false };
        // docsbuild.toml and `--set` give a place to each of their keys.
        self.places.get(key).is_none_or(|span| Arc::ptr_eq(&span.source, conf))
    }

    pub fn theme_folder(&self) -> PathBuf {
        self.docs.join(self.settings.html.theme.as_deref().unwrap_or("_theme"))
    }

    /// `file` is from the docs folder.
    pub fn is_excluded(&self, file: &str) -> bool {
        if path::is_covered(file, &self.excluded) {
            return true;
        }
        // `include` is only about pages.
        self.split_suffix(file).is_some() && !self.is_included(file)
    }

    /// Whether `include` lets `file` be a page.
    pub fn is_included(&self, file: &str) -> bool {
        self.included.is_empty() || self.included.is_match(file)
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
        let markdown = if self.settings.syntax.markdown_pages { Some((".md", Syntax::Markdown)) } else { None };
        let rst = if self.settings.syntax.rst_pages { Some((".rst", Syntax::Rst)) } else { None };
        own.chain(markdown).chain(rst)
    }
}

/// The top of the repository, or else the folder that holds the docs.
fn default_project_root(docs: &Path) -> PathBuf {
    if let Some(repository) = revision::repository_around(docs) {
        return repository.to_owned();
    }
    let climbs = if docs.ends_with("source/docs") || docs.ends_with("docs/source") { 2 } else { 1 };
    docs.ancestors().nth(climbs).unwrap_or(docs).to_owned()
}

/// The command line may name a file outside the project, such as one that CMake wrote.
fn read_anywhere(file: &Path) -> Result<Arc<Source>> {
    let real = dunce::canonicalize(file)
        .with_context(|| format!("cannot read `{}`, which --config names", path::shown(file)))?;
    Files::new(real.parent().unwrap_or(&real)).read(&real).map_err(|fault| human::unreadable(file, fault))
}

fn read_first(files: &Files, paths: impl IntoIterator<Item = PathBuf>) -> Result<Option<Arc<Source>>> {
    for path in paths {
        if let Some(source) = read_optional(files, &path)? {
            return Ok(Some(source));
        }
    }
    Ok(None)
}

fn read_optional(files: &Files, file: &Path) -> Result<Option<Arc<Source>>> {
    match files.read(file) {
        Ok(source) => Ok(Some(source)),
        Err(Fault::Missing) => Ok(None),
        Err(Fault::Outside) if !file.is_symlink() => Ok(None),
        Err(fault) => Err(human::unreadable(file, fault)),
    }
}
