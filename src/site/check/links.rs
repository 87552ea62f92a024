//! Follows the links of one page.

use std::hash::{Hash, Hasher};
use std::mem;
use std::path::PathBuf;

use xxhash_rust::xxh3::Xxh3Default;

use super::explain::Explainer;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{LocalTarget, Reference, ReferenceKind, TargetKind, normalize_name, references};
use crate::site::resolve::LinkError;
use crate::site::resolve::other_projects::InventoryQuery;
use crate::site::{LinkTarget, PageId, Site};

const MAX_BROKEN_LINKS_PER_PAGE: usize = 5_000;

#[derive(Default)]
pub struct PageLinks<'s> {
    /// The files to copy, each with its path in the site.
    pub files: Vec<(String, PathBuf)>,
    /// A hash of where all the links lead.
    pub targets_hash: u64,
    broken: Vec<(&'s Reference, LinkError)>,
    /// Each `numref` whose target has no number.
    unnumbered: Vec<&'s Reference>,
}

pub fn follow(site: &Site, page: PageId) -> PageLinks<'_> {
    let mut links = PageLinks::default();
    let mut hasher = Xxh3Default::new();
    for reference in references(&site[page].document.blocks) {
        let resolved = site.resolve(page, reference);
        hash_target(resolved.as_ref().unwrap_or(&LinkTarget::NoLink), &mut hasher);
        match resolved {
            Ok(LinkTarget::File { path, source, .. }) => links.files.push((path, source)),
            Ok(target) if reference.kind == ReferenceKind::Number && lacks_number(site, &target) => {
                links.unnumbered.push(reference);
            }
            Ok(_) => {}
            Err(error) if reference.is_optional || may_be_pending(site, page, reference, &error) => {}
            Err(error) => links.broken.push((reference_at_fault(site, page, reference, &error), error)),
        }
    }
    links.targets_hash = hasher.finish();
    links
}

/// Leaves out absolute paths, so that equal sources give equal hashes anywhere.
fn hash_target(target: &LinkTarget, hasher: &mut impl Hasher) {
    mem::discriminant(target).hash(hasher);
    match target {
        LinkTarget::Page { page, anchor, .. } => (page, anchor).hash(hasher),
        LinkTarget::File { path, .. } | LinkTarget::Url(path) => path.hash(hasher),
        LinkTarget::OtherProject { url, title, project } => (url, title, project).hash(hasher),
        LinkTarget::Generated(page) => page.hash(hasher),
        LinkTarget::NoLink => {}
    }
}

pub fn findings(site: &Site, page: PageId, links: PageLinks, explainer: &mut Explainer) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (reference, error) in links.broken {
        let explained = site.try_on_page("checking", page, || explainer.broken_link(page, reference, error));
        let Some(Some(finding)) = explained else { continue };
        if findings.len() == MAX_BROKEN_LINKS_PER_PAGE {
            let message = format!("more than {MAX_BROKEN_LINKS_PER_PAGE} links of this page lead nowhere");
            let help = "mend those before this one, and check again";
            findings.push(Diagnostic::new(Code::LimitExceeded, finding.span, message, help));
            break;
        }
        findings.push(finding);
    }
    for reference in links.unnumbered {
        findings.push(unnumbered(site, reference));
    }
    findings
}

/// Only the pages in the navigation are numbered, so nothing can be said of other targets.
fn lacks_number(site: &Site, target: &LinkTarget) -> bool {
    let LinkTarget::Page { page, anchor, .. } = target else { return false };
    site.navigation.node_of(*page).is_some() && site.numbers.of_element(*page, anchor).is_none()
}

fn unnumbered(site: &Site, reference: &Reference) -> Diagnostic {
    let help = if site.config.settings.syntax.number_figures {
        "give the figure a caption, or list the section's page in a `:numbered:` toctree; or use `ref`"
    } else {
        "set `syntax.number-figures`, or use `ref`"
    };
    let message = format!("`{}` has no number for `numref` to show", reference.name);
    Diagnostic::new(Code::UnresolvedReference, reference.span.clone(), message, help)
}

/// Where a reST name stands for an address that leads nowhere, the fault is in that address.
fn reference_at_fault<'s>(site: &'s Site, page: PageId, link: &'s Reference, error: &LinkError) -> &'s Reference {
    // Names that form a circle give this error, so the loop below always ends.
    if matches!(error, LinkError::Name) {
        return link;
    }
    let mut reference = link;
    while reference.kind == ReferenceKind::LocalName
        && let Some(LocalTarget::Redirect(next)) = site[page].outline.local_names.get(&normalize_name(&reference.name))
    {
        reference = next;
    }
    reference
}

/// Whether a step or Doxygen, once it has run, could define the name or the anchor that `reference` asks for.
fn may_be_pending(site: &Site, from: PageId, reference: &Reference, error: &LinkError) -> bool {
    if InventoryQuery::naming_a_project(reference, &site.config).is_some() {
        return false;
    }
    if let LinkError::Anchor(page, _) = error
        && site[*page].document.is_incomplete
    {
        return true;
    }
    let pending = &site.pending;
    let name = &reference.name;
    match reference.kind {
        ReferenceKind::LocalName | ReferenceKind::Footnote => site[from].document.is_incomplete,
        ReferenceKind::Any | ReferenceKind::Target(TargetKind::Symbol) | ReferenceKind::Declarations { .. } => {
            pending.has_api || pending.has_text()
        }
        ReferenceKind::Target(TargetKind::Label) => (pending.has_api && may_be_doxygen_id(name)) || pending.has_text(),
        ReferenceKind::Target(_) | ReferenceKind::Number => pending.has_text(),
        ReferenceKind::Address => {
            let is_path = name.trim_start_matches('#').contains(['/', '.', '#']);
            if is_path || matches!(error, LinkError::Excluded(_) | LinkError::Fault(_)) {
                return false;
            }
            let is_like_symbol = name.contains(['_', ':']) || reference.span.text().starts_with("[]");
            (pending.has_api && is_like_symbol) || pending.has_text()
        }
        ReferenceKind::File | ReferenceKind::Page | ReferenceKind::ListedName => false,
    }
}

/// Such as `group__heating`, `structkettle` or `kettle_8h`.
fn may_be_doxygen_id(label: &str) -> bool {
    ["group__", "class", "struct", "union", "namespace"].iter().any(|start| label.starts_with(start))
        || label.contains("_8")
}
