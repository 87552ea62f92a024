//! Reads every edition of the site, because a move must keep the links of all of them working.

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::Load;
use super::written_paths::{self, WrittenPath};
use crate::config::Format;
use crate::diagnostic::{Code, Diagnostic};
use crate::pipeline::Changes;
use crate::site::Site;

/// Every variant in every format, since `only` keeps some links from some of them.
pub struct Editions {
    /// The HTML site without a variant comes first.
    pub all: Vec<EditionSite>,
}

pub struct EditionSite {
    pub site: Site,
    pub paths: Vec<WrittenPath>,
}

impl Editions {
    pub fn read(load: Load) -> Result<Self> {
        let mut pipeline = load()?;
        let config = pipeline.config()?;
        let variants = config.settings.variants.keys().map(|name| Some(name.as_str()));
        let mut all = Vec::new();
        for variant in [None].into_iter().chain(variants) {
            for format in Format::value_variants() {
                pipeline.select(variant, *format);
                let site = pipeline.update(&Changes::default())?;
                // The check looks for files, so it has to run before any of them is moved.
                site.check();
                let paths = written_paths::find_all(&site, &pipeline.dependencies().collect())?;
                all.push(EditionSite { site, paths });
            }
        }
        Ok(Self { all })
    }

    /// The HTML site without a variant.
    pub fn main_site(&self) -> &Site {
        &self.all[0].site
    }

    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        self.all.iter().map(|edition| &edition.site)
    }

    /// Reads the docs again, and fails if an edition has more findings than it had.
    pub fn ensure_no_new_findings(&self, load: Load) -> Result<()> {
        for (before, after) in self.sites().zip(Self::read(load)?.sites()) {
            if let Some(Diagnostic { code, span, message, .. }) =
                added_finding(&before.check().findings, &after.check().findings)
            {
                bail!(
                    "the move would add a finding, {}\n{span}: {message}\nhelp: change that place first, or move by hand",
                    code.name()
                );
            }
        }
        Ok(())
    }
}

/// A move changes the files and pages that findings name, so they are compared by their number under each code.
fn added_finding<'f>(before: &[Diagnostic], after: &'f [Diagnostic]) -> Option<&'f Diagnostic> {
    let count = |findings: &[Diagnostic], code: Code| findings.iter().filter(|finding| finding.code == code).count();
    let mut codes: Vec<Code> = after.iter().map(|finding| finding.code).collect();
    codes.sort_unstable();
    codes.dedup();
    let code = codes.into_iter().find(|code| count(after, *code) > count(before, *code))?;

    let was_there = |finding: &Diagnostic| {
        before.iter().any(|old| old.message == finding.message && old.span.line() == finding.span.line())
    };
    let with_code: Vec<&Diagnostic> = after.iter().filter(|finding| finding.code == code).collect();
    with_code.iter().find(|finding| !was_there(finding)).or(with_code.first()).copied()
}
