//! Follows every link and looks at every page, for the findings and the files to copy.

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::explain::Explainer;
use super::resolve::LinkError;
use super::{Assets, LinkTarget, PageId, Site, collisions, variant_leaks};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::document::{LocalTarget, Reference, ReferenceKind, is_url, normalize_name, references};
use crate::math;
use crate::source::{Fault, Source, path};

const MAX_LINK_FINDINGS: usize = 5_000;

pub struct CheckResult {
    /// Sorted, and at the project's levels.
    pub findings: Vec<Diagnostic>,
    pub assets: Assets,
}

#[derive(Default)]
struct Links<'s> {
    misses: Vec<(&'s Reference, LinkError)>,
    findings: Vec<Diagnostic>,
    assets: Assets,
}

impl CheckResult {
    pub(super) fn of(site: &Site) -> Self {
        let pages: Vec<PageId> = site.page_ids().collect();
        let follow = |page: &PageId| site.try_on_page("checking", *page, || follow_links(site, *page));
        let links: Vec<Links> = pages.par_iter().map(|page| follow(page).unwrap_or_default()).collect();
        let (mut findings, mut assets) = (site.findings.clone(), (*site.static_files).clone());
        assets.retain(|path, _| !site.edition.excludes(path));
        let mut explainer = Explainer::new(site);
        for (page, links) in pages.into_iter().zip(links) {
            assets.extend(links.assets);
            // A fragment's faults are reported where it is included.
            if site.is_fragment(page) {
                continue;
            }
            findings.extend(site[page].findings.iter().cloned());
            findings.extend(links.findings);
            findings.extend(site[page].outline.diagrams.iter().flat_map(|diagram| site.drawings.findings(diagram)));
            findings.extend(site.is_unindexed(page).then(|| explainer.unindexed(page)));
            findings.extend(missing_title(site, page));
            let ownerless = site.listings.last().filter(|_| page == site.root).into_iter().flatten();
            for listing in site.toctrees(page).iter().chain(ownerless) {
                let entries = &listing.toctree.entries;
                findings.extend(listing.missing.iter().map(|&index| explainer.missing_entry(page, &entries[index])));
                findings.extend(listing.repeated.iter().map(|&index| {
                    let message =
                        format!("`{}` is listed twice in this toctree", entries[index].target.trim_start_matches('/'));
                    Diagnostic::new(Code::DuplicateEntry, entries[index].span.clone(), message, "remove this entry")
                }));
            }
            let mut misses = links.misses.into_iter().filter_map(|(reference, miss)| {
                site.try_on_page("checking", page, || explainer.miss(page, reference, miss)).flatten()
            });
            findings.extend(misses.by_ref().take(MAX_LINK_FINDINGS));
            findings.extend(misses.next().map(|next| {
                let message = format!("more than {MAX_LINK_FINDINGS} links of this page lead nowhere");
                Diagnostic::new(Code::LimitExceeded, next.span, message, "mend those before this one, and check again")
            }));
        }
        findings.extend(site.config.findings.iter().cloned());
        findings.extend(site.broken_redirects());
        findings.extend(faulty_math_preamble(site));
        findings.extend(missing_branding(site));
        findings.extend(collisions::resolve(site, &mut assets));
        findings.extend(variant_leaks::find(site, &assets));
        findings.extend(case_collisions(site, &assets));
        Self { findings: diagnostic::apply_levels_and_sort(findings, &site.config.levels), assets }
    }
}

impl Site {
    /// The findings in one page's markup and links. Unlike the survey, this follows no other page's links.
    pub fn findings_within(&self, page: PageId) -> Vec<Diagnostic> {
        let links = follow_links(self, page);
        let mut findings = self[page].findings.clone();
        findings.extend(links.findings);
        let mut explainer = Explainer::new(self);
        let misses = links.misses.into_iter().filter_map(|(reference, miss)| explainer.miss(page, reference, miss));
        findings.extend(misses.take(MAX_LINK_FINDINGS));
        diagnostic::apply_levels_and_sort(findings, &self.config.levels)
    }
}

fn follow_links(site: &Site, page: PageId) -> Links<'_> {
    let mut links = Links::default();
    for reference in references(&site[page].document.blocks) {
        match site.resolve(page, reference) {
            Ok(LinkTarget::File { path, source, .. }) => drop(links.assets.insert(path, source)),
            Ok(destination) if reference.kind == ReferenceKind::Number && !site.has_number(&destination) => {
                links.findings.push(unnumbered(site, reference));
            }
            Ok(_) => {}
            Err(miss) if reference.is_optional || site.may_be_defined_by_pending(page, reference, &miss) => {}
            Err(miss) => links.misses.push((written_address(site, page, reference, &miss), miss)),
        }
    }
    links
}

/// For a reST name that stands for an address which leads nowhere, that address.
fn written_address<'s>(site: &'s Site, page: PageId, mut reference: &'s Reference, miss: &LinkError) -> &'s Reference {
    // Any other miss comes from an address, so the names do not go round in a circle.
    while reference.kind == ReferenceKind::LocalName && !matches!(miss, LinkError::Name) {
        match site[page].outline.local_names.get(&normalize_name(&reference.name)) {
            Some(LocalTarget::Redirect(next)) => reference = next,
            _ => break,
        }
    }
    reference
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

fn faulty_math_preamble(site: &Site) -> Option<Diagnostic> {
    let cause = math::check_preamble(&site.config.settings.syntax.math_preamble).err()?;
    let message = format!("cannot read the macros for formulas: {cause}");
    let help = "write only definitions, such as `\\newcommand{\\R}{\\mathbb{R}}`";
    Some(Diagnostic::new(Code::InvalidFormula, site.config.span_of(&["syntax", "math-preamble"]), message, help))
}

/// Only what `docsbuild.toml` names: conf.py often names files that its theme would supply.
fn missing_branding(site: &Site) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (key, names) in site.config.settings.html.resources() {
        for name in names.iter().filter(|name| !is_url(name) && !site.config.is_from_conf(&["html", key])) {
            if matches!(site.file(&path::join("", name), ""), Err(LinkError::Path(_))) {
                findings.push(Diagnostic::for_fault(Fault::Missing, name, site.config.span_of(&["html", key, name])));
            }
        }
    }
    findings
}

/// Two outputs that differ only in case are one file on Windows and macOS.
fn case_collisions(site: &Site, assets: &Assets) -> Vec<Diagnostic> {
    let pages = site.pages.iter().map(|page| (page.name.html_path(), &page.source.path));
    let mut seen: FxHashMap<String, String> = FxHashMap::default();
    let collision = |(output, source): (String, &PathBuf)| {
        let other = seen.insert(output.to_lowercase(), output.clone()).filter(|other| *other != output)?;
        let message = format!("`{output}` and `{other}` differ only in case, and are one file on Windows and macOS");
        Some(Diagnostic::new(
            Code::OutputCollision,
            Source::new(source, "").first_line(),
            message,
            "rename one of the two",
        ))
    };
    pages.chain(assets.iter().map(|(output, source)| (output.clone(), source))).filter_map(collision).collect()
}

/// Only where the title is needed: in the navigation, under no title of the entry's own.
fn missing_title(site: &Site, page: PageId) -> Option<Diagnostic> {
    let is_needed = site.navigation.node_of(page).is_some_and(|node| site.navigation[node].title == site[page].title());
    let was_read = !site[page].findings.iter().any(Diagnostic::is_error);
    (is_needed && was_read && site[page].outline.first_section().is_none()).then(|| {
        let message = format!("{} has no heading, so it is listed by its file name", site.file_of(page));
        Diagnostic::new(Code::MissingTitle, site[page].source.first_line(), message, "start the page with a heading")
    })
}
