//! Runs Doxygen under `_build`, unless its last output still holds, and reads what it wrote.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;
use tempfile::TempDir;

use super::doxyfile::Doxyfile;
use super::messages::{Messages, missing_inputs};
use super::settings::{self, PLANTUML_FILE, TAG_FILE, WARNINGS_FILE};
use super::template::with_environment;
use super::{Job, inputs};
use crate::api::Api;
use crate::api::xml::{Element, PathMapping, ReadOptions, TagFile, Visibility};
use crate::diagnostic::{Diagnostic, human};
use crate::source::path;
use crate::steps::{ANY_DEPTH, Control, FileSet, Outcome, Task};

pub const HOW_TO_INSTALL: &str = "install it with `apt install doxygen`, `dnf install doxygen`, \
                                  `brew install doxygen` or `conda install -c conda-forge doxygen`";

/// A stranger's headers could keep Doxygen at work for ever.
const ISOLATED_TIMEOUT: Duration = Duration::from_mins(20);
/// Holds what Doxygen has printed. It is kept with the XML, so that later builds report the same.
const OUTPUT_FILE: &str = "output.txt";
/// Each run writes into a scratch folder of its own, since the Doxygen of a killed build may still be at work.
const SCRATCH_PREFIX: &str = "run-";
/// The output goes one level down in the scratch folder, because with `CREATE_SUBDIRS` Doxygen copies images
/// to two levels above its XML.
const OUTPUT_FOLDER: &str = "output";

/// The result of running Doxygen for one project and reading its XML.
#[derive(Clone, Default)]
pub struct Extraction {
    /// `None` if it failed, which the last finding then says.
    pub api: Option<Arc<Api>>,
    pub findings: Vec<Diagnostic>,
    /// Beside the job's own inputs, the files that the sources include or show.
    pub further_inputs: FileSet,
}

impl Extraction {
    pub(super) fn load(&mut self, xml_folder: &Path, options: &ReadOptions, sources: Vec<PathBuf>) {
        match Api::load(xml_folder, options, sources) {
            Ok(api) => self.api = Some(Arc::new(api)),
            Err(failure) => self.findings.push(failure),
        }
    }
}

/// How a run of Doxygen has ended.
pub(super) enum RunResult {
    Succeeded { warnings: Vec<Diagnostic> },
    Failed(Diagnostic),
    Superseded,
}

pub fn find_doxygen() -> Option<PathBuf> {
    which::which("doxygen").ok()
}

impl Job {
    /// Returns `None` if the run was superseded.
    pub fn run(&self, control: &Control) -> Result<Option<Extraction>> {
        let mut extraction = Extraction::default();
        let Some(doxyfile) = &self.doxyfile else {
            extraction.load(&self.xml_folder, &ReadOptions::default(), Vec::new());
            return Ok(Some(extraction));
        };
        let sources = inputs::sources(doxyfile).files();
        extraction.further_inputs.add_files(inputs::named_by_sources(doxyfile, &sources));
        extraction.findings = missing_inputs(doxyfile);
        match self.run_doxygen(doxyfile, &extraction.further_inputs, None, control)? {
            RunResult::Succeeded { warnings } => {
                extraction.findings.extend(warnings);
                extraction.load(&self.xml_folder, &self.read_options(doxyfile), sources);
            }
            RunResult::Failed(failure) => extraction.findings.push(failure),
            RunResult::Superseded => return Ok(None),
        }
        Ok(Some(extraction))
    }

    /// `isolation` is given if Doxygen runs on a copy of the project. The findings are then about the original.
    pub(super) fn run_doxygen(
        &self,
        doxyfile: &Doxyfile,
        further_inputs: &FileSet,
        isolation: Option<&PathMapping>,
        control: &Control,
    ) -> Result<RunResult> {
        let Some(program) = find_doxygen() else {
            let help = format!("{HOW_TO_INSTALL}; or pass --no-api to build the prose alone");
            return Err(human::fatal(
                &self.span,
                "the API reference needs Doxygen, and `doxygen` is not in PATH",
                &help,
            ));
        };
        let xml_folder = &self.xml_folder;
        let state_folder = xml_folder.parent().unwrap_or(xml_folder);
        let settings = settings::for_xml_only(doxyfile);
        let mut inputs = self.inputs.clone();
        inputs.add_all(further_inputs);
        let mut outputs = FileSet::default();
        outputs.add(xml_folder, None, ANY_DEPTH);
        let task = Task {
            title: "Doxygen",
            state: state_folder.join("doxygen"),
            recipe: recipe(&program, doxyfile, &settings),
            inputs: &inputs,
            outputs: &outputs,
            timeout: if isolation.is_some() { Some(ISOLATED_TIMEOUT) } else { None },
            control,
        };
        let log_file = task.log_file();
        let read_messages = |output_file: &Path, warnings_file: &Path| Messages {
            doxyfile,
            span: &self.span,
            output: read_with_original_paths(output_file, isolation),
            warnings: read_with_original_paths(warnings_file, isolation),
        };

        let claim = task.claim()?;
        if claim.last_run().is_none() {
            let scratch = make_scratch_folder(state_folder, &settings)
                .with_context(|| format!("cannot write to {}", path::shown(state_folder)))?;
            let output_folder = scratch.path().join(OUTPUT_FOLDER);
            let mut command = Command::new(&program);
            command.arg(output_folder.join("Doxyfile")).current_dir(&doxyfile.folder);
            if isolation.is_some() {
                // Now Doxygen can start no program by its name.
                command.env("PATH", "");
            }
            match claim.run(&mut command, || keep_output(scratch.path(), &log_file, xml_folder))? {
                Outcome::Done(_) => {}
                Outcome::Superseded => return Ok(RunResult::Superseded),
                Outcome::Failed { how, output } => {
                    let messages = read_messages(&log_file, &output_folder.join(WARNINGS_FILE));
                    return Ok(RunResult::Failed(messages.failure(&how, output)));
                }
            }
        }
        let messages = read_messages(&xml_folder.join(OUTPUT_FILE), &xml_folder.join(WARNINGS_FILE));
        Ok(RunResult::Succeeded { warnings: messages.findings() })
    }

    pub(super) fn read_options(&self, doxyfile: &Doxyfile) -> ReadOptions {
        let extracts_all = doxyfile.is_on("EXTRACT_ALL");
        let visibility = Visibility {
            shows_private: doxyfile.is_on("EXTRACT_PRIVATE"),
            shows_private_virtual: doxyfile.is_on("EXTRACT_PRIV_VIRTUAL"),
            shows_static: doxyfile.is_on("EXTRACT_STATIC"),
            shows_undocumented_members: extracts_all || !doxyfile.is_on("HIDE_UNDOC_MEMBERS"),
            shows_undocumented_classes: extracts_all || !doxyfile.is_on("HIDE_UNDOC_CLASSES"),
            ids_with_page: if extracts_all { None } else { ids_with_page(&self.xml_folder.join(TAG_FILE)) },
        };
        let mut tag_files = Vec::new();
        for (path, url) in inputs::tag_files(doxyfile) {
            if !url.is_empty() {
                tag_files.push(TagFile { path, url: url.to_owned() });
            }
        }
        ReadOptions { visibility, tag_files, mapping: None }
    }
}

/// All that a run depends on, other than its input files.
fn recipe(program: &Path, doxyfile: &Doxyfile, settings: &str) -> String {
    // The program's size and time stand for its release.
    let release = fs::metadata(program).map(|metadata| (metadata.len(), metadata.modified().ok())).ok();
    // Unlike `settings`, these hold what included Doxyfiles take from the environment.
    let values: Vec<&str> = doxyfile.tags().flat_map(|(_, words)| words).map(|word| word.text.as_str()).collect();
    format!("{program:?} {release:?} {:?} {} {values:?}", doxyfile.folder, with_environment(settings))
}

/// Removes the scratch folders of earlier runs, and makes a new one that holds the Doxyfile to run.
fn make_scratch_folder(state_folder: &Path, settings: &str) -> std::io::Result<TempDir> {
    for entry in fs::read_dir(state_folder)?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    let scratch = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(state_folder)?;
    let output_folder = scratch.path().join(OUTPUT_FOLDER);
    fs::create_dir(&output_folder)?;
    fs::write(output_folder.join(PLANTUML_FILE), "")?;
    fs::write(output_folder.join("Doxyfile"), format!("{settings}{}", settings::for_output_in(&output_folder)))?;
    Ok(scratch)
}

/// Moves all that a finished run has written into `xml_folder`, where later builds look for it.
fn keep_output(scratch: &Path, log_file: &Path, xml_folder: &Path) -> Result<(), String> {
    let output_folder = scratch.join(OUTPUT_FOLDER);
    let new_xml = output_folder.join("xml");
    // Anything beside the output folder is an image.
    for entry in fs::read_dir(scratch).into_iter().flatten().flatten() {
        if entry.path() != output_folder {
            let _ = fs::rename(entry.path(), new_xml.join(entry.file_name()));
        }
    }
    for name in [WARNINGS_FILE, TAG_FILE] {
        let _ = fs::rename(output_folder.join(name), new_xml.join(name));
    }
    let _ = fs::copy(log_file, new_xml.join(OUTPUT_FILE));
    let _ = fs::remove_dir_all(xml_folder).or_else(|_| fs::remove_file(xml_folder));
    fs::rename(new_xml, xml_folder).map_err(|error| format!("left no XML that could be kept: {error}"))
}

/// The ids of the compounds in a tag file, which lists just those that Doxygen's HTML has a page for.
fn ids_with_page(tag_file: &Path) -> Option<FxHashSet<String>> {
    let tags = Element::read(tag_file, &ReadOptions::default()).ok()?;
    let pages = tags.children("compound").map(|compound| compound.field("filename"));
    Some(pages.map(|page| page.split('.').next().unwrap_or(page).to_owned()).collect())
}

/// Empty if the file cannot be read.
fn read_with_original_paths(file: &Path, isolation: Option<&PathMapping>) -> String {
    let bytes = fs::read(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    match isolation {
        Some(mapping) => mapping.apply(&text),
        None => text.into_owned(),
    }
}
