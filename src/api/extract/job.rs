//! Where one project's XML comes from: a Doxyfile, headers that the settings name, or a folder that holds it already.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::doxyfile::{Doxyfile, with_slashes};
use super::inputs;
use crate::config::{ApiProjectSettings, Config};
use crate::source::{Files, Source, Span, path};
use crate::steps::{ANY_DEPTH, FileSet};

/// For a project without a Doxyfile: show all that the headers declare, as their user would write it.
const INPUT_DEFAULTS: [&str; 13] = [
    "RECURSIVE = YES",
    "FILE_PATTERNS = *.h *.hh *.hpp *.hxx *.h++ *.cuh *.inl *.dox *.md",
    "EXTRACT_ALL = YES",
    "EXTRACT_STATIC = YES",
    "EXTRACT_PRIV_VIRTUAL = YES",
    "JAVADOC_AUTOBRIEF = YES",
    "QT_AUTOBRIEF = YES",
    "TYPEDEF_HIDES_STRUCT = YES",
    "INLINE_SIMPLE_STRUCTS = YES",
    "MACRO_EXPANSION = YES",
    "PREDEFINED = DOXYGEN __attribute__(x)= __declspec(x)=",
    "WARN_IF_INCOMPLETE_DOC = NO",
    // The default differs between systems, and the pages' names depend on it.
    "CASE_SENSE_NAMES = NO",
];

/// What Breathe tells Doxygen about the headers in `breathe_projects_source`.
const SOURCES_DEFAULTS: [&str; 4] = [
    "CASE_SENSE_NAMES = NO",
    r#"ALIASES = rst="\verbatim embed:rst""#,
    r#"ALIASES += endrst="\endverbatim""#,
    r#"ALIASES += inlinerst="\verbatim embed:rst:inline""#,
];

pub struct Job {
    /// `None` if the XML is only to be read.
    pub(super) doxyfile: Option<Doxyfile>,
    /// The place in the settings, or the Doxyfile, that asks for it.
    pub span: Span,
    /// The folder in which Doxygen's own HTML would lie, if that is inside the docs folder, and relative to it.
    pub html_folder: Option<String>,
    /// The files that its Doxyfile names.
    pub inputs: FileSet,
    /// Where the XML is read from. No two jobs share it.
    pub xml_folder: PathBuf,
}

/// Makes the jobs of one project.
#[derive(Clone, Copy)]
pub(super) struct JobMaker<'a> {
    pub config: &'a Config,
    pub files: &'a Files,
    pub settings: &'a ApiProjectSettings,
    /// Names the job's folder in the cache. It is empty for the default project.
    pub cache_name: &'a str,
    /// The name of its table under `[api.projects]`, if it has one.
    pub project: Option<&'a str>,
}

impl JobMaker<'_> {
    /// The place in the settings where the project's `setting` has `item`.
    pub fn span_of(self, setting: &str, item: &str) -> Span {
        if let Some(name) = self.project {
            // A named project inherits the tags under `[api.doxygen]` that it does not set itself.
            let is_inherited =
                setting == "doxygen" && !self.config.settings.api.projects[name].doxygen.contains_key(item);
            if !is_inherited {
                return self.config.span_of(&["api", "projects", name, setting, item]);
            }
        }
        self.config.span_of(&["api", setting, item])
    }

    pub fn for_doxyfile(self, source: &Arc<Source>) -> Job {
        let mut doxyfile = Doxyfile::read(source, &self.settings.variables, self.config, self.files);
        self.set_input(&mut doxyfile, "input", &self.settings.input);
        self.finish(doxyfile, source.first_line())
    }

    /// For the headers that the setting `input` names.
    pub fn for_input(self, span: Span) -> Job {
        let mut doxyfile = self.new_doxyfile(&INPUT_DEFAULTS, &span);
        self.set_input(&mut doxyfile, "input", &self.settings.input);
        self.finish(doxyfile, span)
    }

    /// For the headers that the setting `sources` names, which Breathe's `autodoxygen…` directives show.
    pub fn for_sources(self, span: Span) -> Job {
        let api = &self.config.settings.api;
        let mut doxyfile = self.new_doxyfile(&SOURCES_DEFAULTS, &span);
        self.set_input(&mut doxyfile, "sources", &self.settings.sources);
        for (tag, value) in &api.sources_doxygen {
            let set_at = self.config.span_of(&["api", "sources-doxygen", tag]);
            doxyfile.push(&format!("{tag} = {value}"), &set_at, self.files);
        }
        for (name, value) in &api.sources_aliases {
            let set_at = self.config.span_of(&["api", "sources-aliases", name]);
            doxyfile.push(&format!("ALIASES += {name}=\"{value}\""), &set_at, self.files);
        }
        self.finish(doxyfile, span)
    }

    fn new_doxyfile(self, lines: &[&str], span: &Span) -> Doxyfile {
        let mut doxyfile = Doxyfile::new(&self.config.docs);
        for line in lines {
            doxyfile.push(line, span, self.files);
        }
        doxyfile
    }

    /// Replaces the Doxyfile's input with `names`, the value of `setting`, unless there are none.
    fn set_input(self, doxyfile: &mut Doxyfile, setting: &str, names: &[String]) {
        for (index, name) in names.iter().enumerate() {
            let input = path::normalize(&self.config.docs.join(name));
            let folder = if input.is_file() { input.parent().unwrap_or(&input) } else { &input };
            let operator = if index == 0 { "=" } else { "+=" };
            for (tag, path) in [("INPUT", &*input), ("STRIP_FROM_PATH", folder), ("STRIP_FROM_INC_PATH", folder)] {
                let line = format!("{tag} {operator} \"{}\"", with_slashes(path));
                doxyfile.push(&line, &self.span_of(setting, name), self.files);
            }
        }
    }

    /// Adds the tags that the settings override, and keeps Doxygen out of docsbuild's own output.
    fn finish(self, mut doxyfile: Doxyfile, span: Span) -> Job {
        let Self { config, files, settings, .. } = self;
        for (tag, value) in &settings.doxygen {
            doxyfile.push(&format!("{tag} = {value}"), &self.span_of("doxygen", tag), files);
        }
        for build_folder in BTreeSet::from([&config.docs.join("_build"), &config.cache]) {
            doxyfile.push(&format!("EXCLUDE += \"{}\"", with_slashes(build_folder)), &span, files);
        }

        let html = doxyfile.output_folder("HTML_OUTPUT", "html");
        let is_below_docs = html.starts_with(&config.docs) && html != config.docs;
        let html_folder = if is_below_docs { Some(path::between(&config.docs, &html)) } else { None };
        let inputs = inputs::named_by_settings(&doxyfile, config);
        Job { doxyfile: Some(doxyfile), span, html_folder, inputs, xml_folder: self.cache_folder().join("xml") }
    }

    fn cache_folder(self) -> PathBuf {
        let mut folder = self.config.cache.join("doxygen");
        if !self.cache_name.is_empty() {
            folder.push(path::to_file_name(self.cache_name));
        }
        folder
    }
}

impl Job {
    pub(super) fn for_xml(folder: &Path, span: Span) -> Self {
        let mut inputs = FileSet::default();
        inputs.add(folder, None, ANY_DEPTH);
        Self { doxyfile: None, span, html_folder: None, inputs, xml_folder: folder.to_owned() }
    }

    pub fn runs_doxygen(&self) -> bool {
        self.doxyfile.is_some()
    }

    /// Whether the two write the same folder, even if their settings differ.
    pub fn is_same_project(&self, other: &Self) -> bool {
        self.xml_folder == other.xml_folder
    }

    /// Whether Doxygen would be told the same.
    pub fn has_same_settings(&self, other: &Self) -> bool {
        match (&self.doxyfile, &other.doxyfile) {
            (Some(own), Some(other)) => own.text == other.text && own.folder == other.folder,
            (None, None) => self.xml_folder == other.xml_folder,
            _ => false,
        }
    }

    /// Whether its Doxyfile, run as it is, would write XML into `folder`.
    pub(super) fn would_write(&self, folder: &Path) -> bool {
        self.doxyfile.as_ref().is_some_and(|doxyfile| doxyfile.output_folder("XML_OUTPUT", "xml") == folder)
    }

    /// Whether `name` is its `PROJECT_NAME`, or a part of the path from `docs` to its Doxyfile.
    pub(super) fn is_called(&self, name: &str, docs: &Path) -> bool {
        let project_name = self.doxyfile.as_ref().and_then(|doxyfile| doxyfile.value("PROJECT_NAME"));
        let doxyfile_path = path::between(docs, &self.span.source.path);
        let path_parts = doxyfile_path.split(['/', '.']);
        let path_words = doxyfile_path.split(['/', '.', '-', '_']);
        path_parts.chain(path_words).chain(project_name).any(|known| known.eq_ignore_ascii_case(name))
    }
}
