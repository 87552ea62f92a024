//! What Doxygen is to be run on: the project's own Doxyfile, or one made from `[api] input`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::doxyfile::{Doxyfile, with_slashes};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, human};
use crate::source::{Files, Span, path};
use crate::steps::FileSet;

/// For a project without a Doxyfile: show all that the headers declare, as their user would write it.
const DEFAULTS: [&str; 12] = [
    "RECURSIVE = YES",
    "FILE_PATTERNS = *.h *.hh *.hpp *.hxx *.h++ *.cuh *.inl *.dox *.md",
    "EXTRACT_ALL = YES",
    "EXTRACT_STATIC = YES",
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

/// Stands in for Doxygen's default `FILE_PATTERNS`, to tell which files a run depends on.
const SOURCE_PATTERN: &str = "*.{c,cc,cxx,cpp,cppm,c++,ii,ixx,ipp,inl,h,hh,hxx,hpp,h++,cuh,idl,inc,m,mm,java,cs,d,php,\
                              py,f,for,f90,f95,f03,f08,vhd,vhdl,dox,md,markdown}";

pub struct Job {
    pub(super) doxyfile: Doxyfile,
    /// Where the project asks for it.
    pub span: Span,
    /// From the docs folder, where Doxygen's own HTML would lie, if that is inside it.
    pub html_folder: Option<String>,
    pub inputs: FileSet,
    /// Holds the XML and the record of the last run.
    pub(super) state: PathBuf,
}

impl Job {
    /// The one that the settings describe, or else one for each Doxyfile in the usual places,
    /// the likeliest first. `listed` are the files of the docs folder.
    pub fn candidates<'a>(config: &Config, files: &Files, listed: impl Iterator<Item = &'a Path>) -> Result<Vec<Self>> {
        let settings = &config.settings.api;
        if let Some(name) = &settings.doxyfile {
            let source = files.read(&config.docs.join(name)).map_err(|fault| {
                let finding = Diagnostic::for_fault(fault, name, config.span_of(name));
                human::fatal(&finding.span, &finding.message, &finding.help)
            })?;
            return Ok(vec![Self::new(Doxyfile::read(&source, config, files), source.first_line(), config, files)]);
        }
        if !settings.input.is_empty() {
            let (mut doxyfile, span) = (Doxyfile::new(&config.docs), config.span_of("[api]"));
            DEFAULTS.iter().for_each(|line| doxyfile.push((*line).to_owned(), &span, files));
            return Ok(vec![Self::new(doxyfile, span, config, files)]);
        }
        let sources = usual_doxyfiles(config, listed).into_iter().filter_map(|file| files.read(&file).ok());
        let read = sources.map(|source| (Doxyfile::read(&source, config, files), source.first_line()));
        let doxyfiles = read.filter(|(doxyfile, _)| doxyfile.holds_settings());
        Ok(doxyfiles.map(|(doxyfile, span)| Self::new(doxyfile, span, config, files)).collect())
    }

    fn new(mut doxyfile: Doxyfile, span: Span, config: &Config, files: &Files) -> Self {
        let settings = &config.settings.api;
        for (index, name) in settings.input.iter().enumerate() {
            let input = path::normalize(&config.docs.join(name));
            let folder = if input.is_file() { input.parent().unwrap_or(&input) } else { &input };
            let assign = if index == 0 { "=" } else { "+=" };
            for (tag, path) in [("INPUT", &*input), ("STRIP_FROM_PATH", folder), ("STRIP_FROM_INC_PATH", folder)] {
                doxyfile.push(format!("{tag} {assign} \"{}\"", with_slashes(path)), &config.span_of(name), files);
            }
        }
        for (tag, value) in &settings.doxygen {
            doxyfile.push(format!("{tag} = {value}"), &config.span_of(tag), files);
        }
        let build = config.docs.join("_build");
        doxyfile.push(format!("EXCLUDE += \"{}\"", with_slashes(&build)), &span, files);

        let output = doxyfile.folder.join(doxyfile.value("OUTPUT_DIRECTORY").unwrap_or_default());
        let html = path::normalize(&output.join(doxyfile.value("HTML_OUTPUT").as_deref().unwrap_or("html")));
        let html_folder = Some(path::between(&config.docs, &html))
            .filter(|folder| html.starts_with(&config.docs) && !folder.is_empty());
        Self { inputs: inputs(&doxyfile, config), doxyfile, span, html_folder, state: build.join("doxygen") }
    }

    /// Whether Doxygen would be told the same.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.doxyfile.text, &self.doxyfile.folder) == (&other.doxyfile.text, &other.doxyfile.folder)
    }
}

/// A template comes before the stale product of it that may lie beside it.
fn usual_doxyfiles<'a>(config: &Config, listed: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let is_doxyfile = |file: &Path| {
        let name = file.as_os_str().as_encoded_bytes();
        let name = name.strip_suffix(b".in").unwrap_or(name);
        name.ends_with(b"Doxyfile") || name.ends_with(b".dox")
    };
    let above = config.docs.ancestors().skip(1).take_while(|folder| folder.starts_with(&config.project_root));
    let unlisted = above.flat_map(|folder| [folder.to_owned(), folder.join("doxygen")]);
    let unlisted = [config.docs.join(".doxygen"), config.docs.join("doxygen")].into_iter().chain(unlisted);
    let entries = unlisted.filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<PathBuf> = listed.filter(|file| is_doxyfile(file)).map(Path::to_owned).collect();
    found.extend(entries.filter(|file| is_doxyfile(file)));
    found.sort_by_cached_key(|file| {
        let way = path::between(&config.docs, file);
        (way.matches("../").count(), way.matches('/').count(), !way.ends_with(".in"), way)
    });
    found.dedup();
    found
}

/// All that Doxygen may read. Too much costs a needless run; too little, a stale reference.
fn inputs(doxyfile: &Doxyfile, config: &Config) -> FileSet {
    let paths = |tag| doxyfile.words(tag).iter().map(|word| doxyfile.path(word));
    let patterns = |tag, default: &str| {
        let mut patterns: Vec<String> = doxyfile.words(tag).iter().map(|word| format!("**/{}", word.text)).collect();
        patterns.extend(patterns.is_empty().then(|| format!("**/{default}")));
        path::globs(patterns).ok()
    };
    let depth = |tag| if doxyfile.is_on(tag) { usize::MAX } else { 1 };
    let mut set = FileSet::default();
    let mut add =
        |path: PathBuf, patterns: Option<_>, depth| set.add(&path, patterns.filter(|_| !path.is_file()), depth);
    for input in paths("INPUT").chain(doxyfile.words("INPUT").is_empty().then(|| doxyfile.folder.clone())) {
        add(input, patterns("FILE_PATTERNS", SOURCE_PATTERN), depth("RECURSIVE"));
    }
    paths("EXAMPLE_PATH").for_each(|it| add(it, patterns("EXAMPLE_PATTERNS", "*"), depth("EXAMPLE_RECURSIVE")));
    paths("IMAGE_PATH").for_each(|it| add(it, path::globs(["**/*.{png,jpg,jpeg,gif,svg,webp}"]).ok(), usize::MAX));
    for folder in paths("INCLUDE_PATH").filter(|folder| folder.starts_with(&config.project_root)) {
        add(folder, path::globs(["**/*.{h,hh,hpp,hxx,inc,inl,def}"]).ok(), usize::MAX);
    }
    let filters = paths("INPUT_FILTER").filter(|script| script.is_file());
    filters.chain(doxyfile.included.iter().cloned()).for_each(|file| add(file, None, 0));

    let mut excluded = FileSet::default();
    // `EXCLUDE` holds for `INPUT` alone, so what it shares with the other paths must stay.
    let others: Vec<_> = ["EXAMPLE_PATH", "IMAGE_PATH", "INCLUDE_PATH"].into_iter().flat_map(paths).collect();
    let is_shared = |path: &PathBuf| others.iter().any(|other| other.starts_with(path) || path.starts_with(other));
    paths("EXCLUDE").filter(|path| !is_shared(path)).for_each(|path| excluded.add(&path, None, usize::MAX));
    set.without(&excluded)
}
