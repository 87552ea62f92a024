//! Checks the entries that list pages.

use super::explain::Explainer;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::ToctreeEntry;
use crate::site::{PageId, Site};

/// The entries of `owner` that name nothing, or that repeat another.
pub fn faulty_entries(site: &Site, owner: PageId, explainer: &mut Explainer) -> Vec<Diagnostic> {
    let ownerless = if owner == site.root { &site.toctrees.ownerless[..] } else { &[] };
    let mut findings = Vec::new();
    for resolved in site.toctrees(owner).iter().chain(ownerless) {
        let entries = &resolved.toctree.entries;
        for index in &resolved.missing {
            findings.push(explainer.missing_entry(owner, &entries[*index]));
        }
        for index in &resolved.repeated {
            findings.push(repeated_entry(&entries[*index]));
        }
    }
    findings
}

fn repeated_entry(entry: &ToctreeEntry) -> Diagnostic {
    let message = format!("`{}` is listed twice in this toctree", entry.target.trim_start_matches('/'));
    Diagnostic::new(Code::DuplicateEntry, entry.span.clone(), message, "remove this entry")
}

/// A page needs a heading only if the navigation lists it, and its entry gives it no title.
pub fn missing_title(site: &Site, id: PageId) -> Option<Diagnostic> {
    let page = &site[id];
    if page.outline.first_section().is_some() {
        return None;
    }
    let entry_has_title = site.navigation[site.navigation.node_of(id)?].title != page.title();
    // The heading may be in the part that could not be read.
    let has_errors = page.findings.iter().any(Diagnostic::is_error);
    if entry_has_title || has_errors {
        return None;
    }
    let message = format!("{} has no heading, so it is listed by its file name", site.file_of(id));
    Some(Diagnostic::new(Code::MissingTitle, page.source.first_line(), message, "start the page with a heading"))
}
