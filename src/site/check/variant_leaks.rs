//! Finds the files that a variant excludes and that its site has all the same.
//!
//! Those that a directive reads, such as `include`, are reported by the parser.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::document::references;
use crate::site::{Assets, LinkTarget, PageId, Site};
use crate::source::{Source, Span, path};

pub fn find(site: &Site, assets: &Assets) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if !site.edition.has_exclusions() {
        return findings;
    }
    for page in site.standalone_pages() {
        let source = &site[page].source;
        if let Some(real) = site.files.real_path(&source.path) {
            findings.extend(leak(site, &site.file_of(page), &real, source.first_line()));
        }
        findings.extend(site.try_on_page("checking", page, || in_links(site, page)).unwrap_or_default());
    }
    let static_files = site.files.static_files.iter().filter(|(output, _)| assets.contains_key(*output));
    for (_, real) in static_files.chain(site.files.theme.iter()) {
        let name = path::between(&site.config.docs, real);
        findings.extend(leak(site, &name, real, Source::new(real, "").first_line()));
    }
    for name in site.config.settings.html.resources().into_iter().flat_map(|(_, names)| names) {
        if let Ok(LinkTarget::File { path, source, .. }) = site.file(&path::join("", name), "") {
            findings.extend(leak(site, &path, &source, Source::new(&source, "").first_line()));
        }
    }
    findings
}

fn in_links(site: &Site, page: PageId) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for reference in references(&site[page].document.blocks) {
        if let Ok(LinkTarget::File { path, source, .. }) = site.resolve(page, reference) {
            findings.extend(leak(site, &path, &source, reference.span.clone()));
        }
    }
    findings
}

/// A file is excluded by the `name` that it is given, or by the `real` path behind a symlink.
fn leak(site: &Site, name: &str, real: &Path, span: Span) -> Option<Diagnostic> {
    let real_name = path::between(&site.config.docs, real);
    let excluded = [name, &real_name].into_iter().find(|file| site.edition.excludes(file))?;
    Some(Diagnostic::for_excluded_content(excluded, span))
}
