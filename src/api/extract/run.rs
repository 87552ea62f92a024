//! Runs Doxygen for XML alone, under `_build`, and reads what it wrote.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::doxyfile::{Doxyfile, with_slashes};
use super::messages::{Messages, missing_inputs};
use super::template::with_environment;
use super::{Job, inputs};
use crate::api::Api;
use crate::api::xml::{Element, PathMapping, ReadOptions, TagFile, Visibility};
use crate::diagnostic::{Diagnostic, human};
use crate::source::path;
use crate::steps::{Control, FileSet, Outcome, Task};

pub const HOW_TO_INSTALL: &str = "install it with `apt install doxygen`, `dnf install doxygen`, \
                                  `brew install doxygen` or `conda install -c conda-forge doxygen`";

/// Other formats, pictures and cross-references of the sources take nearly all of Doxygen's time.
const TURNED_OFF: &str = "GENERATE_HTML GENERATE_LATEX GENERATE_RTF GENERATE_MAN GENERATE_DOCBOOK GENERATE_PERLMOD \
    GENERATE_AUTOGEN_DEF GENERATE_SQLITE3 GENERATE_HTMLHELP GENERATE_QHP GENERATE_DOCSET GENERATE_ECLIPSEHELP \
    XML_PROGRAMLISTING SOURCE_BROWSER INLINE_SOURCES REFERENCED_BY_RELATION REFERENCES_RELATION CALL_GRAPH CALLER_GRAPH \
    USE_HTAGS SEPARATE_MEMBER_PAGES INLINE_INHERITED_MEMB XML_NS_MEMB_FILE_SCOPE WARN_AS_ERROR \
    CLASS_GRAPH COLLABORATION_GRAPH GROUP_GRAPHS INCLUDE_GRAPH INCLUDED_BY_GRAPH GRAPHICAL_HIERARCHY DIRECTORY_GRAPH";
/// Doxygen checks these, and may stop if a file is missing, though only other formats use them.
const EMPTIED: &str = "HTML_HEADER HTML_FOOTER HTML_STYLESHEET HTML_EXTRA_STYLESHEET HTML_EXTRA_FILES MATHJAX_CODEFILE \
    LATEX_HEADER LATEX_FOOTER LATEX_EXTRA_STYLESHEET LATEX_EXTRA_FILES RTF_STYLESHEET_FILE RTF_EXTENSIONS_FILE \
    LAYOUT_FILE PROJECT_LOGO FILE_VERSION_FILTER DOT_PATH DOT_FONTNAME DIA_PATH MSCGEN_TOOL";
/// With several threads, unnamed types are numbered differently in each run.
/// Without `HAVE_DOT`, a comment's `\dot` is dropped; for XML, Graphviz is never run.
const FIXED: &str = "GENERATE_XML = YES\nXML_OUTPUT = xml\nQUIET = YES\nNUM_PROC_THREADS = 1\nHAVE_DOT = YES\n\
                     WARN_FORMAT = \"$file:$line: $text\"\n";
/// A stranger's headers could keep Doxygen at work for ever.
const ISOLATED_TIMEOUT: Duration = Duration::from_mins(20);
const WARNINGS_FILE: &str = "warnings.txt";
const OUTPUT_FILE: &str = "output.txt";
const TAG_FILE: &str = "pages.tag";
/// Doxygen drops `\startuml` unless this file exists, but for XML it never opens it.
const PLANTUML_FILE: &str = "plantuml.jar";
/// Doxygen writes into a folder of its own, since that of a killed build may still be at work.
const SCRATCH_PREFIX: &str = "run-";
/// In the scratch folder. With `CREATE_SUBDIRS`, Doxygen copies images to two levels above its XML.
const RUN_FOLDER: &str = "output";

/// What came of Doxygen.
#[derive(Clone, Default)]
pub struct Extraction {
    /// `None` if it failed, which a finding then says.
    pub api: Option<Arc<Api>>,
    pub findings: Vec<Diagnostic>,
    /// Beside the job's own inputs, the files that the sources include or show.
    pub further_inputs: FileSet,
}

pub fn find_doxygen() -> Option<PathBuf> {
    which::which("doxygen").ok()
}

impl Job {
    /// Runs Doxygen unless its last output still holds. Returns `None` if it was superseded.
    pub fn run(&self, control: &Control) -> Result<Option<Extraction>> {
        let mut extraction = Extraction::default();
        let loaded = match &self.doxyfile {
            Some(doxyfile) => {
                let sources = inputs::sources(doxyfile).files();
                let mut named = inputs::named_by_sources(doxyfile, &sources);
                named.retain(|file| sources.binary_search(file).is_err());
                extraction.further_inputs.add_files(named);
                extraction.findings = missing_inputs(doxyfile);
                let Some(ran) = self.run_doxygen(doxyfile, &extraction.further_inputs, None, control)? else {
                    return Ok(None);
                };
                ran.and_then(|findings| {
                    extraction.findings.extend(findings);
                    Api::load(&self.xml_folder, &self.read_options(doxyfile), sources)
                })
            }
            None => Api::load(&self.xml_folder, &ReadOptions::default(), Vec::new()),
        };
        match loaded {
            Ok(api) => extraction.api = Some(Arc::new(api)),
            Err(failure) => extraction.findings.push(failure),
        }
        Ok(Some(extraction))
    }

    /// Gives Doxygen's warnings, or why it has failed. With a `mapping` it runs on a copy, and the warnings
    /// are about the original.
    pub(super) fn run_doxygen(
        &self,
        doxyfile: &Doxyfile,
        further_inputs: &FileSet,
        mapping: Option<&PathMapping>,
        control: &Control,
    ) -> Result<Option<Result<Vec<Diagnostic>, Diagnostic>>> {
        let program = find_doxygen().ok_or_else(|| {
            let help = format!("{HOW_TO_INSTALL}; or pass --no-api to build the prose alone");
            human::fatal(&self.span, "the API reference needs Doxygen, and `doxygen` is not in PATH", &help)
        })?;
        let (xml, settings) = (&self.xml_folder, settings_for(doxyfile));
        let state = xml.parent().unwrap_or(xml);
        let (mut inputs, mut outputs) = (self.inputs.clone(), FileSet::default());
        inputs.add_all(further_inputs);
        outputs.add(xml, None, usize::MAX);
        let task = Task {
            title: "Doxygen",
            state: state.join("doxygen"),
            recipe: recipe(&program, doxyfile, &settings),
            inputs: &inputs,
            outputs: &outputs,
            timeout: mapping.and(Some(ISOLATED_TIMEOUT)),
            control,
        };
        let log = task.log_file();
        let read = |file: &Path| match mapping {
            Some(mapping) => mapping.apply(&read_lossily(file)),
            None => read_lossily(file),
        };
        let messages = |output: &Path, warnings: &Path| Messages {
            doxyfile,
            span: &self.span,
            output: read(output),
            warnings: read(warnings),
        };
        let claim = task.claim()?;
        if claim.last_run().is_none() {
            let scratch =
                prepare(state, &settings).with_context(|| format!("cannot write to {}", path::shown(state)))?;
            let mut command = Command::new(&program);
            let run = scratch.path().join(RUN_FOLDER);
            command.arg(run.join("Doxyfile")).current_dir(&doxyfile.folder);
            if mapping.is_some() {
                // So it can start no program by name.
                command.env("PATH", "");
            }
            match claim.run(&mut command, || keep(scratch.path(), &log, xml))? {
                Outcome::Done(_) => {}
                Outcome::Superseded => return Ok(None),
                Outcome::Failed { how, output } => {
                    return Ok(Some(Err(messages(&log, &run.join(WARNINGS_FILE)).failure(&how, output))));
                }
            }
        }
        Ok(Some(Ok(messages(&xml.join(OUTPUT_FILE), &xml.join(WARNINGS_FILE)).findings())))
    }

    pub(super) fn read_options(&self, doxyfile: &Doxyfile) -> ReadOptions {
        let extracts_all = doxyfile.is_on("EXTRACT_ALL");
        let visibility = Visibility {
            private: doxyfile.is_on("EXTRACT_PRIVATE"),
            private_virtual: doxyfile.is_on("EXTRACT_PRIV_VIRTUAL"),
            statics: doxyfile.is_on("EXTRACT_STATIC"),
            undocumented_members: extracts_all || !doxyfile.is_on("HIDE_UNDOC_MEMBERS"),
            undocumented_classes: extracts_all || !doxyfile.is_on("HIDE_UNDOC_CLASSES"),
            pages: if extracts_all { None } else { pages_in(&self.xml_folder.join(TAG_FILE)) },
        };
        let with_site = inputs::tag_files(doxyfile).filter(|(_, url)| !url.is_empty());
        let tag_files = with_site.map(|(path, url)| TagFile { path, url: url.to_owned() }).collect();
        ReadOptions { visibility, tag_files, mapping: None }
    }
}

fn settings_for(doxyfile: &Doxyfile) -> String {
    let mut settings = doxyfile.text.clone();
    settings.extend(TURNED_OFF.split_whitespace().flat_map(|tag| [tag, " = NO\n"]));
    settings.extend(EMPTIED.split_whitespace().flat_map(|tag| [tag, " =\n"]));
    settings + FIXED
}

/// All but the files that a run depends on. The values hold what included Doxyfiles take from the environment.
fn recipe(program: &Path, doxyfile: &Doxyfile, settings: &str) -> String {
    let release = fs::metadata(program).map(|metadata| (metadata.len(), metadata.modified().ok())).ok();
    let values: Vec<&str> = doxyfile.tags().flat_map(|(_, words)| words).map(|word| word.text.as_str()).collect();
    format!("{program:?} {release:?} {:?} {} {values:?}", doxyfile.folder, with_environment(settings))
}

fn prepare(state: &Path, settings: &str) -> std::io::Result<tempfile::TempDir> {
    for entry in fs::read_dir(state)?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    let scratch = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(state)?;
    let run = scratch.path().join(RUN_FOLDER);
    fs::create_dir(&run)?;
    let mut settings = settings.to_owned();
    for (tag, name) in [
        ("OUTPUT_DIRECTORY", ""),
        ("WARN_LOGFILE", WARNINGS_FILE),
        ("GENERATE_TAGFILE", TAG_FILE),
        ("PLANTUML_JAR_PATH", PLANTUML_FILE),
    ] {
        settings += &format!("{tag} = \"{}/{name}\"\n", with_slashes(&run));
    }
    fs::write(run.join(PLANTUML_FILE), "")?;
    fs::write(run.join("Doxyfile"), settings)?;
    Ok(scratch)
}

/// Moves a finished run's output to where later builds look for it.
fn keep(scratch: &Path, log: &Path, xml: &Path) -> Result<(), String> {
    let run = scratch.join(RUN_FOLDER);
    let written = run.join("xml");
    for image in fs::read_dir(scratch).into_iter().flatten().flatten().filter(|entry| entry.path() != run) {
        let _ = fs::rename(image.path(), written.join(image.file_name()));
    }
    for name in [WARNINGS_FILE, TAG_FILE] {
        let _ = fs::rename(run.join(name), written.join(name));
    }
    let _ = fs::copy(log, written.join(OUTPUT_FILE));
    let _ = fs::remove_dir_all(xml).or_else(|_| fs::remove_file(xml));
    fs::rename(written, xml).map_err(|error| format!("left no XML that could be kept: {error}"))
}

/// The ids of the compounds in a tag file, which lists just those that Doxygen's HTML has a page for.
fn pages_in(tag_file: &Path) -> Option<FxHashSet<String>> {
    let tags = Element::read(tag_file, &ReadOptions::default()).ok()?;
    let files = tags.children("compound").map(|compound| compound.field("filename"));
    Some(files.map(|file| file.split('.').next().unwrap_or(file).to_owned()).collect())
}

fn read_lossily(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}
