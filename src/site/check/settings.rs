//! Checks the settings that name something in the site, or that its pages rely on.

use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::document::is_url;
use crate::math;
use crate::site::redirects::ChainEnd;
use crate::site::resolve::LinkError;
use crate::site::{Address, Site};
use crate::source::{Fault, path};

pub fn broken_redirects(site: &Site) -> Vec<Diagnostic> {
    site.config.settings.redirects.iter().filter_map(|(old, new)| broken_redirect(site, old, new)).collect()
}

fn broken_redirect(site: &Site, old: &str, new: &str) -> Option<Diagnostic> {
    const NAME_TWO_PAGES: &str = "name two pages from the docs folder, or a page and an http(s) URL";
    let finding = |code: Code, fault: &str, help: &str| {
        let message = format!("the redirect from `{old}` to `{new}` {fault}");
        Diagnostic::new(code, site.config.span_of(&["redirects", old]), message, help)
    };
    let address = Address::from_key(old, &site.config);
    if site.redirects.exists(&address) {
        return None;
    }
    match site.redirects.end_of(&address) {
        ChainEnd::Page { page, anchor } => {
            // Of a chain of redirects, only the one that names the anchor is at fault.
            let names_anchor = new.ends_with(&format!("#{anchor}"));
            if !names_anchor || site.has_anchor(page, &anchor) || site[page].document.is_incomplete {
                return None;
            }
            let help = format!("name a heading or a label of {}, or the page alone", site.file_of(page));
            // It is only a warning, because the reader still gets to the right page.
            Some(Diagnostic { level: Level::Warning, ..finding(Code::BrokenAnchor, "leads to no anchor", &help) })
        }
        ChainEnd::Url(_) | ChainEnd::Unavailable => None,
        ChainEnd::Cycle => Some(finding(Code::MissingPage, "leads round in a circle", NAME_TWO_PAGES)),
        ChainEnd::Nothing => Some(finding(Code::MissingPage, "leads to no page", NAME_TWO_PAGES)),
    }
}

pub fn faulty_math_preamble(config: &Config) -> Option<Diagnostic> {
    let cause = math::check_preamble(&config.settings.syntax.math_preamble).err()?;
    let message = format!("cannot read the macros for formulas: {cause}");
    let help = "write only definitions, such as `\\newcommand{\\R}{\\mathbb{R}}`";
    Some(Diagnostic::new(Code::InvalidFormula, config.span_of(&["syntax", "math-preamble"]), message, help))
}

/// The logo, the style sheets and the other files that `[html]` names.
pub fn missing_html_resources(site: &Site) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (key, names) in site.config.settings.html.resources() {
        // conf.py often names files that its theme would supply.
        if site.config.is_from_conf(&["html", key]) {
            continue;
        }
        for name in names.iter().filter(|name| !is_url(name)) {
            if matches!(site.file(&path::join("", name), ""), Err(LinkError::Path(_))) {
                findings.push(Diagnostic::for_fault(Fault::Missing, name, site.config.span_of(&["html", key, name])));
            }
        }
    }
    findings
}
