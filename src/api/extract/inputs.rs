//! The files that a run of Doxygen depends on. Too many cost a needless run; too few, a stale reference.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rayon::prelude::*;

use super::doxyfile::Doxyfile;
use crate::config::Config;
use crate::source::path;
use crate::steps::FileSet;

/// Stands in for Doxygen's default `FILE_PATTERNS`.
const SOURCE_PATTERN: &str = "*.{c,cc,cxx,cxxm,cpp,cppm,ccm,c++,c++m,ii,ixx,ipp,i++,inl,h,hh,hxx,hpp,h++,cuh,idl,ddl,odl,\
                              inc,l,m,mm,java,cs,d,php,php4,php5,phtml,py,pyw,f,for,f90,f95,f03,f08,f18,vhd,vhdl,ucf,\
                              qsf,ice,dox,md,markdown}";
const IMAGE_PATTERN: &str = "*.{png,jpg,jpeg,gif,svg,webp,avif,bmp,ico}";
const HEADER_PATTERN: &str = "*.{h,hh,hpp,hxx,inc,inl,def}";
const DIAGRAM_FOLDERS: [&str; 5] =
    ["DOTFILE_DIRS", "MSCFILE_DIRS", "DIAFILE_DIRS", "PLANTUMLFILE_DIRS", "MERMAIDFILE_DIRS"];
/// How the commands that take a file start, as in `\includelineno` and `\snippetdoc`.
const FILE_COMMANDS: [&str; 12] = [
    "include",
    "snippet",
    "dontinclude",
    "verbinclude",
    "htmlinclude",
    "xmlinclude",
    "example",
    "dotfile",
    "mscfile",
    "diafile",
    "plantumlfile",
    "mermaidfile",
];

/// What `INPUT` names, or stands for when it is empty.
pub fn folders_and_files(doxyfile: &Doxyfile) -> Vec<PathBuf> {
    let inputs = doxyfile.paths("INPUT");
    if inputs.is_empty() { vec![doxyfile.folder.clone()] } else { inputs }
}

/// The files that Doxygen parses.
pub fn sources(doxyfile: &Doxyfile) -> FileSet {
    let inputs = folders_and_files(doxyfile);
    let (mut set, mut excluded) = (FileSet::default(), FileSet::default());
    let patterns = patterns(doxyfile, "FILE_PATTERNS", SOURCE_PATTERN);
    add_folders(&mut set, inputs, patterns, doxyfile.is_on("RECURSIVE"));
    add_folders(&mut excluded, doxyfile.paths("EXCLUDE"), None, true);
    set.without(&excluded)
}

/// All that the Doxyfile itself names.
pub fn named_by_settings(doxyfile: &Doxyfile, config: &Config) -> FileSet {
    let mut set = FileSet::default();
    let examples = patterns(doxyfile, "EXAMPLE_PATTERNS", "*");
    add_folders(&mut set, doxyfile.paths("EXAMPLE_PATH"), examples, doxyfile.is_on("EXAMPLE_RECURSIVE"));
    add_folders(&mut set, doxyfile.paths("IMAGE_PATH"), globs([IMAGE_PATTERN]), true);
    for tag in DIAGRAM_FOLDERS {
        add_folders(&mut set, doxyfile.paths(tag), None, doxyfile.is_on("RECURSIVE"));
    }
    // For an `#include` whose file a macro names, which `named_by_sources` cannot follow.
    let mut include_folders = doxyfile.paths("INCLUDE_PATH");
    include_folders.retain(|folder| folder.starts_with(&config.project_root));
    add_folders(&mut set, include_folders, globs([HEADER_PATTERN]), true);
    set.add_all(&sources(doxyfile));

    set.add_files(doxyfile.included.iter().cloned());
    set.add_files(tag_files(doxyfile).map(|(file, _)| file));
    set.add_files(doxyfile.paths("USE_MDFILE_AS_MAINPAGE"));
    set.add_files(doxyfile.paths("CITE_BIB_FILES").into_iter().flat_map(|it| [it.with_added_extension("bib"), it]));
    let by_pattern = doxyfile.words("FILTER_PATTERNS").iter().filter_map(|word| Some(word.text.split_once('=')?.1));
    for command in by_pattern.chain(doxyfile.value("INPUT_FILTER")) {
        // Any of its words may be a script, and so may all of it if the path has a space.
        let words = command.split([' ', '\t', '"', '\'', '=']).chain(command.split(['"', '\'']));
        set.add_files(words.map(|word| doxyfile.path(word)).filter(|file| !file.is_dir()));
        set.add_files(command.split_whitespace().next().and_then(|program| which::which(program).ok()));
    }
    set
}

/// Each of `TAGFILES`, and the address of the site that it describes, which may be empty.
pub fn tag_files(doxyfile: &Doxyfile) -> impl Iterator<Item = (PathBuf, &str)> {
    doxyfile.words("TAGFILES").iter().map(|word| {
        let (file, url) = word.text.split_once('=').unwrap_or((&word.text, ""));
        (doxyfile.path(file.trim()), url.trim())
    })
}

/// Every path at which Doxygen may look for what the sources include or their comments show, be it there or not.
pub fn named_by_sources(doxyfile: &Doxyfile, sources: &[PathBuf]) -> BTreeSet<PathBuf> {
    let include_folders = doxyfile.paths("INCLUDE_PATH");
    let mut shown_folders = doxyfile.paths("EXAMPLE_PATH");
    shown_folders.push(doxyfile.folder.clone());
    let named_by = |file: &PathBuf| {
        let bytes = fs::read(file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let beside = file.parent().unwrap_or(file);
        let mut paths = Vec::new();
        for (names, folders) in [(included_names(&text), &include_folders), (shown_names(&text), &shown_folders)] {
            for folder in folders.iter().map(PathBuf::as_path).chain([beside]) {
                paths.extend(names.iter().map(|name| path::normalize(&folder.join(name))));
            }
        }
        paths
    };
    let mut found: BTreeSet<PathBuf> = sources.iter().cloned().collect();
    let mut unread = sources.to_vec();
    while !unread.is_empty() {
        let named: Vec<PathBuf> = unread.par_iter().flat_map_iter(named_by).collect();
        unread = named.into_iter().filter(|file| found.insert(file.clone()) && file.is_file()).collect();
    }
    found
}

fn included_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for line in text.lines() {
        let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim_start) else { continue };
        if directive.starts_with("include") || directive.starts_with("import") {
            names.extend(directive.split(['"', '<', '>']).nth(1));
        }
    }
    names
}

/// The files that Doxygen's commands, Markdown's images and `<img>` name.
fn shown_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for (at, _) in text.match_indices(['@', '\\']) {
        let rest = &text[at + 1..];
        let is_image = rest.starts_with("image");
        if !is_image && !FILE_COMMANDS.iter().any(|command| rest.starts_with(command)) {
            continue;
        }
        let rest = rest.lines().next().unwrap_or_default().trim_start_matches(char::is_alphabetic);
        let arguments = if rest.starts_with('{') { rest.split_once('}').map_or("", |(_, after)| after) } else { rest };
        // An image's first argument is its format.
        let arguments =
            if is_image { arguments.trim_start().trim_start_matches(char::is_alphabetic) } else { arguments };
        names.extend(match arguments.trim_start().strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => arguments.split_whitespace().next(),
        });
    }
    for (opening, closing) in [("](", [')', ' ', '\n']), ("src=\"", ['"', '"', '\n'])] {
        let addresses = text.split(opening).skip(1).filter_map(|rest| rest.split(closing).next());
        names.extend(addresses.filter(|name| is_image_name(name)));
    }
    names
}

fn is_image_name(name: &str) -> bool {
    mime_guess::from_path(Path::new(name)).first().is_some_and(|mime| mime.type_() == "image")
}

/// One that is a file counts whatever its name.
fn add_folders(set: &mut FileSet, folders: Vec<PathBuf>, patterns: Option<GlobSet>, is_recursive: bool) {
    for folder in folders {
        let patterns = if folder.is_file() { None } else { patterns.clone() };
        set.add(&folder, patterns, if is_recursive { usize::MAX } else { 1 });
    }
}

fn patterns(doxyfile: &Doxyfile, tag: &str, default: &str) -> Option<GlobSet> {
    match doxyfile.words(tag) {
        [] => globs([default]),
        words => globs(words.iter().map(|word| word.text.as_str())),
    }
}

/// `None`, which stands for every file, if one is not valid. Whether Doxygen minds case depends on the system.
fn globs<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Option<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        // Doxygen also matches a pattern against the whole path, and this set sees only the end of that.
        let name = path::file_name(pattern);
        set.add(GlobBuilder::new(&format!("**/{name}")).case_insensitive(true).build().ok()?);
    }
    set.build().ok()
}
