//! Finds what is wrong with the site as a whole, and which files it has to copy.
//!
//! A new finding about a page's place in the site goes into `page_findings`, and one about the
//! settings or the output into `site_findings`. What can be seen in one page alone is the parser's to report.

mod collisions;
mod entries;
mod explain;
mod links;
mod settings;
mod variant_leaks;

use explain::Explainer;
use links::PageLinks;
use rayon::prelude::*;

use super::{Assets, PageId, Site};
use crate::diagnostic::{self, Diagnostic};

pub struct CheckResult {
    /// These are sorted, and at the project's levels.
    pub findings: Vec<Diagnostic>,
    pub assets: Assets,
    /// For each page, a hash of where its links lead. That depends on which files exist, and so can
    /// change while no page does.
    pub link_hashes: Vec<u64>,
}

pub fn whole_site(site: &Site) -> CheckResult {
    let follow_links = |page| site.try_on_page("checking", page, || links::follow(site, page)).unwrap_or_default();
    let links_by_page: Vec<PageLinks> = site.pages.parallel_ids().map(follow_links).collect();
    let link_hashes = links_by_page.iter().map(|links| links.targets_hash).collect();

    let mut assets = (*site.files.static_files).clone();
    assets.retain(|path, _| !site.edition.excludes(path));
    let mut findings = site.findings.clone();
    // One explainer serves all pages, so that it can limit the time spent on suggestions.
    let mut explainer = Explainer::new(site);
    for (page, mut links) in site.page_ids().zip(links_by_page) {
        assets.extend(links.files.drain(..));
        // A fragment's faults are reported where it is included.
        if !site.is_fragment(page) {
            findings.extend(page_findings(site, page, links, &mut explainer));
        }
    }
    findings.extend(collisions::remove_colliding_assets(site, &mut assets));
    findings.extend(site_findings(site, &assets));
    CheckResult { findings: diagnostic::apply_levels_and_sort(findings, &site.config.levels), assets, link_hashes }
}

/// What [`whole_site`] would find in `page`, apart from what it finds by comparing pages.
pub fn one_page(site: &Site, page: PageId) -> Vec<Diagnostic> {
    let findings = page_findings(site, page, links::follow(site, page), &mut Explainer::new(site));
    diagnostic::apply_levels_and_sort(findings, &site.config.levels)
}

fn page_findings(site: &Site, page: PageId, links: PageLinks, explainer: &mut Explainer) -> Vec<Diagnostic> {
    let mut findings = site[page].findings.clone();
    for diagram in &site[page].outline.diagrams {
        findings.extend(site.drawings.findings(diagram));
    }
    if site.is_unindexed(page) {
        findings.push(explainer.unindexed_page(page));
    }
    findings.extend(entries::missing_title(site, page));
    findings.extend(entries::faulty_entries(site, page, explainer));
    findings.extend(links::findings(site, page, links, explainer));
    findings
}

fn site_findings(site: &Site, assets: &Assets) -> Vec<Diagnostic> {
    let mut findings = site.config.findings.clone();
    findings.extend(settings::broken_redirects(site));
    findings.extend(settings::faulty_math_preamble(&site.config));
    findings.extend(settings::missing_html_resources(site));
    findings.extend(variant_leaks::find(site, assets));
    findings.extend(collisions::differing_only_in_case(site, assets));
    findings
}
