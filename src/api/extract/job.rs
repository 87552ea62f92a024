//! Where one project's XML comes from: a Doxyfile, headers that the settings name, or a folder that holds it already.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::doxyfile::{Doxyfile, with_slashes};
use super::inputs;
use crate::config::{ApiProjectSettings, Config};
use crate::source::{Files, Source, Span, path};
use crate::steps::FileSet;

/// For a project without a Doxyfile: show all that the headers declare, as their user would write it.
const DEFAULTS: [&str; 13] = [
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
    /// Where the project asks for it.
    pub span: Span,
    /// From the docs folder, where Doxygen's own HTML would lie, if that is inside it.
    pub html_folder: Option<String>,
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
    /// Tells its state from that of other jobs; empty for the default project.
    pub key: &'a str,
    /// The name of its table under `[api.projects]`, if it has one.
    pub project: Option<&'a str>,
}

impl JobMaker<'_> {
    /// Where the project's `setting` has `item`. A project shares the `doxygen` of `[api]`.
    pub fn span_of(self, setting: &str, item: &str) -> Span {
        let is_own =
            |name: &str| setting != "doxygen" || self.config.settings.api.projects[name].doxygen.contains_key(item);
        match self.project {
            Some(name) if is_own(name) => self.config.span_of(&["api", "projects", name, setting, item]),
            _ => self.config.span_of(&["api", setting, item]),
        }
    }

    pub fn for_doxyfile(self, source: &Arc<Source>) -> Job {
        let mut doxyfile = Doxyfile::read(source, &self.settings.variables, self.config, self.files);
        self.set_input(&mut doxyfile, "input", &self.settings.input);
        self.finish(doxyfile, source.first_line())
    }

    pub fn for_input(self, span: Span) -> Job {
        let mut doxyfile = Doxyfile::new(&self.config.docs);
        for line in DEFAULTS {
            doxyfile.push(line.to_owned(), &span, self.files);
        }
        self.set_input(&mut doxyfile, "input", &self.settings.input);
        self.finish(doxyfile, span)
    }

    pub fn for_sources(self, span: Span) -> Job {
        let api = &self.config.settings.api;
        let mut doxyfile = Doxyfile::new(&self.config.docs);
        for line in SOURCES_DEFAULTS {
            doxyfile.push(line.to_owned(), &span, self.files);
        }
        self.set_input(&mut doxyfile, "sources", &self.settings.sources);
        for (tag, value) in &api.sources_doxygen {
            doxyfile.push(
                format!("{tag} = {value}"),
                &self.config.span_of(&["api", "sources-doxygen", tag]),
                self.files,
            );
        }
        for (name, value) in &api.sources_aliases {
            doxyfile.push(
                format!("ALIASES += {name}=\"{value}\""),
                &self.config.span_of(&["api", "sources-aliases", name]),
                self.files,
            );
        }
        self.finish(doxyfile, span)
    }

    fn set_input(self, doxyfile: &mut Doxyfile, setting: &str, names: &[String]) {
        for (index, name) in names.iter().enumerate() {
            let input = path::normalize(&self.config.docs.join(name));
            let folder = if input.is_file() { input.parent().unwrap_or(&input) } else { &input };
            let assign = if index == 0 { "=" } else { "+=" };
            for (tag, path) in [("INPUT", &*input), ("STRIP_FROM_PATH", folder), ("STRIP_FROM_INC_PATH", folder)] {
                let line = format!("{tag} {assign} \"{}\"", with_slashes(path));
                doxyfile.push(line, &self.span_of(setting, name), self.files);
            }
        }
    }

    fn finish(self, mut doxyfile: Doxyfile, span: Span) -> Job {
        let Self { config, files, settings, key, .. } = self;
        for (tag, value) in &settings.doxygen {
            doxyfile.push(format!("{tag} = {value}"), &self.span_of("doxygen", tag), files);
        }
        for build in BTreeSet::from([&config.docs.join("_build"), &config.cache]) {
            doxyfile.push(format!("EXCLUDE += \"{}\"", with_slashes(build)), &span, files);
        }

        let html = doxyfile.output_folder("HTML_OUTPUT", "html");
        let is_below_docs = html.starts_with(&config.docs) && html != config.docs;
        let html_folder = if is_below_docs { Some(path::between(&config.docs, &html)) } else { None };
        let mut state = config.cache.join("doxygen");
        if !key.is_empty() {
            state.push(utf8_percent_encode(key, const { &NON_ALPHANUMERIC.remove(b'-').remove(b'_') }).to_string());
        }
        let inputs = inputs::named_by_settings(&doxyfile, config);
        Job { doxyfile: Some(doxyfile), span, html_folder, inputs, xml_folder: state.join("xml") }
    }
}

impl Job {
    pub(super) fn for_xml(folder: &Path, span: Span) -> Self {
        let mut inputs = FileSet::default();
        inputs.add(folder, None, usize::MAX);
        Self { doxyfile: None, span, html_folder: None, inputs, xml_folder: folder.to_owned() }
    }

    pub fn runs_doxygen(&self) -> bool {
        self.doxyfile.is_some()
    }

    /// Whether Doxygen would be told the same.
    pub fn is_like(&self, other: &Self) -> bool {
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

    /// Whether its `PROJECT_NAME`, or a part of the way from `docs` to its Doxyfile, is `name`.
    pub(super) fn is_called(&self, name: &str, docs: &Path) -> bool {
        let title = self.doxyfile.as_ref().and_then(|doxyfile| doxyfile.value("PROJECT_NAME"));
        let way = path::between(docs, &self.span.source.path);
        let mut names = way.split(['/', '.']).chain(way.split(['/', '.', '-', '_'])).chain(title);
        names.any(|known| known.eq_ignore_ascii_case(name))
    }
}
