//! Finds the files that a variant excludes and that its site has all the same.
//!
//! Those that a directive reads, such as `include`, are reported by the parser.

use std::path::Path;

use super::{Assets, LinkTarget, Site};
use crate::diagnostic::Diagnostic;
use crate::document::references;
use crate::source::{Source, Span, path};

pub fn find(site: &Site, assets: &Assets) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if !site.edition.has_exclusions() {
        return findings;
    }
    // A file is excluded by the name that it is given, or by that of a symlink's target.
    let mut check = |named: &str, real: &Path, span: &Span| {
        let real = site.in_docs(real);
        if let Some(file) = [named, &real].into_iter().find(|file| site.edition.excludes(file)) {
            findings.push(Diagnostic::for_excluded_content(file, span.clone()));
        }
    };
    for page in site.page_ids().filter(|page| !site.is_fragment(*page)) {
        let source = &site[page].source;
        if let Ok(found) = site.files.find(&source.path) {
            check(&site.file_of(page), &found.real, &source.first_line());
        }
        site.try_on_page("checking", page, || {
            for reference in references(&site[page].document.blocks) {
                if let Ok(LinkTarget::File { path, source, .. }) = site.resolve(page, reference) {
                    check(&path, &source, &reference.span);
                }
            }
        });
    }
    let copied = site.static_files.iter().filter(|(output, _)| assets.contains_key(*output));
    for (_, real) in copied.chain(site.theme_files.iter()) {
        check(&site.in_docs(real), real, &Source::new(real, "").first_line());
    }
    let html = &site.config.settings.html;
    for name in html.resources().into_iter().flat_map(|(_, names)| names) {
        if let Ok(LinkTarget::File { path, source, .. }) = site.file(&path::join("", name), "") {
            check(&path, &source, &Source::new(&source, "").first_line());
        }
    }
    findings
}
