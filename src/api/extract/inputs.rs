//! The files that a run of Doxygen depends on.

use std::path::PathBuf;

use super::doxyfile::Doxyfile;
use crate::config::Config;
use crate::source::path;
use crate::steps::FileSet;

/// Stands in for Doxygen's default `FILE_PATTERNS`, to tell which files a run depends on.
const SOURCE_PATTERN: &str = "*.{c,cc,cxx,cpp,cppm,c++,ii,ixx,ipp,inl,h,hh,hxx,hpp,h++,cuh,idl,inc,m,mm,java,cs,d,php,\
                              py,f,for,f90,f95,f03,f08,vhd,vhdl,dox,md,markdown}";

/// All that Doxygen may read. Too much costs a needless run; too little, a stale reference.
pub fn inputs(doxyfile: &Doxyfile, config: &Config) -> FileSet {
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
