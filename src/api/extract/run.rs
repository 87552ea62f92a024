//! Runs Doxygen for XML alone, under `_build`, and turns its warnings into findings.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::Job;
use super::doxyfile::{Doxyfile, with_environment, with_slashes};
use crate::api::Api;
use crate::api::xml::Visibility;
use crate::diagnostic::{Code, Diagnostic, human};
use crate::source::{Files, Source, Span, path};
use crate::steps::{Control, FileSet, Outcome, Task};

pub const HOW_TO_INSTALL: &str = "install it with `apt install doxygen`, `dnf install doxygen`, \
                                  `brew install doxygen` or `conda install -c conda-forge doxygen`";

/// Other formats, pictures and cross-references of the sources take nearly all of Doxygen's time.
const TURNED_OFF: &str = "GENERATE_HTML GENERATE_LATEX GENERATE_RTF GENERATE_MAN GENERATE_DOCBOOK GENERATE_PERLMOD \
    GENERATE_AUTOGEN_DEF GENERATE_SQLITE3 GENERATE_HTMLHELP GENERATE_QHP GENERATE_DOCSET GENERATE_ECLIPSEHELP HAVE_DOT \
    XML_PROGRAMLISTING SOURCE_BROWSER INLINE_SOURCES REFERENCED_BY_RELATION REFERENCES_RELATION CALL_GRAPH CALLER_GRAPH \
    USE_HTAGS SEPARATE_MEMBER_PAGES INLINE_INHERITED_MEMB XML_NS_MEMB_FILE_SCOPE WARN_AS_ERROR";
/// With several threads, unnamed types are numbered differently in each run.
const FIXED: &str = "GENERATE_XML = YES\nXML_OUTPUT = xml\nGENERATE_TAGFILE =\nQUIET = YES\nNUM_PROC_THREADS = 1\n\
                     WARN_FORMAT = \"$file:$line: $text\"\n";
const WARNINGS_FILE: &str = "warnings.txt";
/// Doxygen writes into a folder of its own, since that of a killed build may still be at work.
const SCRATCH_PREFIX: &str = "run-";

/// What came of Doxygen.
#[derive(Default)]
pub struct Extraction {
    /// `None` if it failed, which a finding then says.
    pub api: Option<Arc<Api>>,
    pub findings: Vec<Diagnostic>,
}

pub fn find_doxygen() -> Option<PathBuf> {
    which::which("doxygen").ok()
}

impl Job {
    /// Runs Doxygen unless its last output still holds. Returns `None` if it was superseded.
    pub fn run(&self, control: &Control) -> Result<Option<Extraction>> {
        match (&self.doxyfile, self.xml_folder.parent()) {
            (Some(doxyfile), Some(state)) => {
                Run { doxyfile, span: self.span.clone(), inputs: &self.inputs, state }.run(control)
            }
            _ => Ok(Some(match Api::load(&self.xml_folder, Visibility::default(), Vec::new()) {
                Ok(api) => Extraction { api: Some(Arc::new(api)), findings: Vec::new() },
                Err(finding) => Extraction { api: None, findings: vec![finding] },
            })),
        }
    }
}

struct Run<'a> {
    doxyfile: &'a Doxyfile,
    span: Span,
    inputs: &'a FileSet,
    /// Holds the XML and the record of the last run.
    state: &'a Path,
}

impl Run<'_> {
    fn run(&self, control: &Control) -> Result<Option<Extraction>> {
        let program = find_doxygen().ok_or_else(|| {
            let help = format!("{HOW_TO_INSTALL}; or pass --no-api to build the prose alone");
            human::fatal(&self.span, "the API reference needs Doxygen, and `doxygen` is not in PATH", &help)
        })?;
        let overrides: String = TURNED_OFF.split_whitespace().flat_map(|tag| [tag, " = NO\n"]).collect();
        let settings = [&self.doxyfile.text, &overrides, FIXED].concat();
        let release = fs::metadata(&program).map(|metadata| (metadata.len(), metadata.modified().ok())).ok();
        let (xml, mut outputs) = (self.state.join("xml"), FileSet::default());
        outputs.add(&xml, None, usize::MAX);
        let task = Task {
            title: "Doxygen",
            state: self.state.join("doxygen"),
            recipe: format!("{program:?} {release:?} {:?} {}", self.doxyfile.folder, with_environment(&settings)),
            inputs: self.inputs,
            outputs: &outputs,
            timeout: None,
            control,
        };
        let claim = task.claim()?;
        let run = || {
            let scratch =
                self.prepare(&settings).with_context(|| format!("cannot write to {}", path::shown(self.state)))?;
            let mut command = Command::new(&program);
            command.arg(scratch.path().join("Doxyfile")).current_dir(&self.doxyfile.folder);
            claim.run(&mut command, || keep(scratch.path(), &xml))
        };
        let mut findings: Vec<_> = self.missing_inputs().collect();
        let api = match claim.last_run().map_or_else(run, Ok)? {
            Outcome::Superseded => return Ok(None),
            Outcome::Failed { how, output } => {
                Err(Diagnostic::new(Code::StepFailed, self.span.clone(), format!("Doxygen {how}"), output))
            }
            Outcome::Done(_) => {
                findings.extend(self.warnings(&xml.join(WARNINGS_FILE)));
                let visibility = self.doxyfile.visibility();
                Api::load(&xml, visibility, self.inputs.files())
            }
        };
        let api = api.map_err(|failure| findings.push(failure)).ok().map(Arc::new);
        Ok(Some(Extraction { api, findings }))
    }

    fn prepare(&self, settings: &str) -> std::io::Result<tempfile::TempDir> {
        for entry in fs::read_dir(self.state)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let scratch = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(self.state)?;
        let folder = with_slashes(scratch.path());
        let places = format!("OUTPUT_DIRECTORY = \"{folder}\"\nWARN_LOGFILE = \"{folder}/{WARNINGS_FILE}\"\n");
        fs::write(scratch.path().join("Doxyfile"), [settings, &places].concat())?;
        Ok(scratch)
    }

    fn missing_inputs(&self) -> impl Iterator<Item = Diagnostic> {
        let doxyfile = &self.doxyfile;
        doxyfile.words("INPUT").iter().filter(|word| !doxyfile.path(word).exists()).map(|word| {
            let help = match word.text.split('@').collect::<Vec<_>>()[..] {
                [_, name, _, ..] => format!("give `{name}` a value under `[api.variables]` in docsbuild.toml"),
                _ => "the reference is built without it; if it is generated, add a `[[step]]` that writes it".into(),
            };
            let message = format!("Doxygen's input `{}` does not exist", path::shown(&doxyfile.path(word)));
            Diagnostic::new(Code::Doxygen, word.span.clone(), message, help)
        })
    }

    /// A line that names no place is about the Doxyfile's tags, which differ between releases.
    fn warnings(&self, log: &Path) -> Vec<Diagnostic> {
        let log = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
        let mut sources: FxHashMap<&str, Option<Arc<Source>>> = FxHashMap::default();
        let (mut findings, mut is_open) = (Vec::<Diagnostic>::new(), false);
        for line in log.lines().map(str::trim_end) {
            if let Some((file, number, message)) = split_warning(line) {
                let source = sources.entry(file).or_insert_with(|| read(&self.doxyfile.folder.join(file)));
                let span = source.as_ref().map_or_else(|| self.span.clone(), |source| line_span(source, number));
                let help = "correct the comment, or set `doxygen = \"allow\"` under `[check]`";
                findings.push(Diagnostic::new(Code::Doxygen, span, message, help));
                is_open = true;
            } else if let Some(last) = findings.last_mut().filter(|_| is_open && line.starts_with([' ', '\t'])) {
                last.message.extend([" ", line.trim_start()]);
            } else {
                is_open = false;
            }
        }
        findings
    }
}

/// Moves a finished run's output to where later builds look for it.
fn keep(scratch: &Path, xml: &Path) -> Result<(), String> {
    let _ = fs::rename(scratch.join(WARNINGS_FILE), scratch.join("xml").join(WARNINGS_FILE));
    let _ = fs::remove_dir_all(xml).or_else(|_| fs::remove_file(xml));
    fs::rename(scratch.join("xml"), xml).map_err(|error| format!("left no XML that could be kept: {error}"))
}

/// The file, the line and the message.
fn split_warning(line: &str) -> Option<(&str, usize, &str)> {
    let (place, message) = line.split_once(": warning: ").or_else(|| line.split_once(": error: "))?;
    let (file, number) = place.rsplit_once(':')?;
    Some((file, number.parse().unwrap_or(1), message))
}

/// Doxygen has read it, whether or not it lies in the project.
fn read(file: &Path) -> Option<Arc<Source>> {
    let real = dunce::canonicalize(file).ok()?;
    // Enough to name the place in a file that is not UTF-8.
    let lossy = || Some(Source::new(&real, String::from_utf8_lossy(&fs::read(&real).ok()?)));
    Files::new(real.parent()?).read(&real).ok().or_else(lossy)
}

fn line_span(source: &Arc<Source>, number: usize) -> Span {
    let start: usize = source.text.split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum();
    let line = source.text[start..].lines().next().unwrap_or_default();
    source.span(start + line.len() - line.trim_start().len()..start + line.len())
}
