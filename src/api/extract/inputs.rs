//! The files that a run of Doxygen depends on. Too many cost a needless run; too few, a stale reference.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use memchr::{memchr_iter, memchr2_iter, memmem};
use rayon::prelude::*;

use super::doxyfile::Doxyfile;
use crate::api::picture::is_image_name;
use crate::api::xml::text_of;
use crate::config::Config;
use crate::source::path;
use crate::steps::{ANY_DEPTH, FileSet};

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
    let mut sources = FileSet::default();
    let patterns = patterns(doxyfile, "FILE_PATTERNS", SOURCE_PATTERN);
    add_paths(&mut sources, folders_and_files(doxyfile), patterns, depth_by_tag(doxyfile, "RECURSIVE"));
    let mut excluded = FileSet::default();
    add_paths(&mut excluded, doxyfile.paths("EXCLUDE"), None, ANY_DEPTH);
    sources.without(&excluded)
}

/// All that the Doxyfile itself names.
pub fn named_by_settings(doxyfile: &Doxyfile, config: &Config) -> FileSet {
    let mut set = FileSet::default();
    let examples = patterns(doxyfile, "EXAMPLE_PATTERNS", "*");
    add_paths(&mut set, doxyfile.paths("EXAMPLE_PATH"), examples, depth_by_tag(doxyfile, "EXAMPLE_RECURSIVE"));
    add_paths(&mut set, doxyfile.paths("IMAGE_PATH"), globs([IMAGE_PATTERN]), ANY_DEPTH);
    for tag in DIAGRAM_FOLDERS {
        add_paths(&mut set, doxyfile.paths(tag), None, depth_by_tag(doxyfile, "RECURSIVE"));
    }
    // For an `#include` whose file a macro names, which `named_by_sources` cannot follow.
    let mut include_folders = doxyfile.paths("INCLUDE_PATH");
    include_folders.retain(|folder| folder.starts_with(&config.project_root));
    add_paths(&mut set, include_folders, globs([HEADER_PATTERN]), ANY_DEPTH);
    set.add_all(&sources(doxyfile));

    set.add_files(doxyfile.included.iter().cloned());
    set.add_files(tag_files(doxyfile).map(|(file, _)| file));
    set.add_files(doxyfile.paths("USE_MDFILE_AS_MAINPAGE"));
    for bibliography in doxyfile.paths("CITE_BIB_FILES") {
        set.add_files([bibliography.with_added_extension("bib"), bibliography]);
    }
    for word in doxyfile.words("FILTER_PATTERNS") {
        if let Some((_, command)) = word.text.split_once('=') {
            set.add_files(files_of_filter(doxyfile, command));
        }
    }
    if let Some(command) = doxyfile.value("INPUT_FILTER") {
        set.add_files(files_of_filter(doxyfile, command));
    }
    set
}

/// The program that a filter's command runs, and every path in it that could be a script.
fn files_of_filter(doxyfile: &Doxyfile, command: &str) -> Vec<PathBuf> {
    let words = command.split([' ', '\t', '"', '\'', '=']);
    let paths_with_spaces = command.split(['"', '\'']);
    let mut files: Vec<PathBuf> = words.chain(paths_with_spaces).map(|name| doxyfile.path(name)).collect();
    files.retain(|file| !file.is_dir());
    if let Some(program) = command.split_whitespace().next()
        && let Ok(installed) = which::which(program)
    {
        files.push(installed);
    }
    files
}

/// Each of `TAGFILES`, and the address of the site that it describes, which may be empty.
pub fn tag_files(doxyfile: &Doxyfile) -> impl Iterator<Item = (PathBuf, &str)> {
    doxyfile.words("TAGFILES").iter().map(|word| {
        let (file, url) = word.text.split_once('=').unwrap_or((&word.text, ""));
        (doxyfile.path(file.trim()), url.trim())
    })
}

/// Every further path at which Doxygen may look for what `sources` include or their comments show, whether or not
/// a file is there.
pub fn named_by_sources(doxyfile: &Doxyfile, sources: &[PathBuf]) -> Vec<PathBuf> {
    let include_folders = doxyfile.paths("INCLUDE_PATH");
    let mut example_folders = doxyfile.paths("EXAMPLE_PATH");
    example_folders.push(doxyfile.folder.clone());

    let mut seen: BTreeSet<PathBuf> = sources.iter().cloned().collect();
    let mut further_paths = Vec::new();
    let mut unread = sources.to_vec();
    while !unread.is_empty() {
        let named: Vec<PathBuf> =
            unread.par_iter().flat_map_iter(|file| named_by_file(file, &include_folders, &example_folders)).collect();
        unread.clear();
        for path in named {
            if !seen.insert(path.clone()) {
                continue;
            }
            if path.is_file() {
                unread.push(path.clone());
            }
            further_paths.push(path);
        }
    }
    further_paths
}

fn named_by_file(file: &Path, include_folders: &[PathBuf], example_folders: &[PathBuf]) -> Vec<PathBuf> {
    let bytes = fs::read(file).unwrap_or_default();
    let text = text_of(&bytes);
    let own_folder = file.parent().unwrap_or(file);
    let mut paths = Vec::new();
    for (names, folders) in [(included_names(&text), include_folders), (shown_names(&text), example_folders)] {
        for folder in folders.iter().map(PathBuf::as_path).chain([own_folder]) {
            paths.extend(names.iter().map(|name| path::normalize(&folder.join(name))));
        }
    }
    paths
}

/// The files that `#include` and `#import` name.
fn included_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for hash in memchr_iter(b'#', text.as_bytes()) {
        let before = text[..hash].trim_end_matches(|c: char| c != '\n' && c.is_whitespace());
        if !before.is_empty() && !before.ends_with('\n') {
            continue;
        }
        let directive = first_line(&text[hash + 1..]).trim_start();
        if directive.starts_with("include") || directive.starts_with("import") {
            names.extend(directive.split(['"', '<', '>']).nth(1));
        }
    }
    names
}

/// The files that Doxygen's commands, Markdown's images and `<img>` name.
fn shown_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for command_mark in memchr2_iter(b'@', b'\\', text.as_bytes()) {
        names.extend(file_of_command(&text[command_mark + 1..]));
    }
    for (opening, closings) in [("](", &[')', ' ', '\n'][..]), ("src=\"", &['"', '\n'])] {
        for start in memmem::find_iter(text.as_bytes(), opening) {
            let rest = &text[start + opening.len()..];
            // Stopping at the next address keeps the time linear on a long line that never closes one.
            let before_next = rest.split(opening).next().unwrap_or_default();
            let address = before_next.split(closings).next().unwrap_or_default();
            if is_image_name(address) {
                names.push(address);
            }
        }
    }
    names
}

/// The file that the command at the start of `text` names, as in `snippet{doc} "my file.c" part`.
fn file_of_command(text: &str) -> Option<&str> {
    let is_image = text.starts_with("image");
    if !is_image && !FILE_COMMANDS.iter().any(|command| text.starts_with(command)) {
        return None;
    }
    let mut arguments = first_line(text).trim_start_matches(char::is_alphabetic);
    if arguments.starts_with('{') {
        let (_options, after) = arguments.split_once('}')?;
        arguments = after;
    }
    if is_image {
        // An image's first argument is its format.
        arguments = arguments.trim_start().trim_start_matches(char::is_alphabetic);
    }
    match arguments.trim_start().strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => arguments.split_whitespace().next(),
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// Adds the files under `paths` that match `patterns`. A path that is itself a file counts whatever its name.
fn add_paths(set: &mut FileSet, paths: Vec<PathBuf>, patterns: Option<GlobSet>, depth: usize) {
    for path in paths {
        let patterns = if path.is_file() { None } else { patterns.clone() };
        set.add(&path, patterns, depth);
    }
}

/// How deep folders are searched, by a tag such as `RECURSIVE`.
fn depth_by_tag(doxyfile: &Doxyfile, tag: &str) -> usize {
    if doxyfile.is_on(tag) { ANY_DEPTH } else { 1 }
}

fn patterns(doxyfile: &Doxyfile, tag: &str, default: &str) -> Option<GlobSet> {
    match doxyfile.words(tag) {
        [] => globs([default]),
        words => globs(words.iter().map(|word| word.text.as_str())),
    }
}

/// Returns `None`, which stands for every file, if a pattern is not valid.
/// Case is ignored, since whether Doxygen minds it depends on the system.
fn globs<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Option<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        // Doxygen also matches a pattern against the whole path, and this set sees only the end of that.
        let name = path::file_name(pattern);
        set.add(GlobBuilder::new(&format!("**/{name}")).case_insensitive(true).build().ok()?);
    }
    set.build().ok()
}
