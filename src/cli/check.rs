//! `docsbuild check`

use anyhow::Result;
use clap::Args;

use super::drift::Drift;
use super::report::{self, Reporting};
use super::{Docs, Programs, Verdict, author, editions, since};
use crate::config::Format;
use crate::diagnostic::{self, Diagnostic, counted};
use crate::edit;
use crate::external::Links;
use crate::interrupt;
use crate::pipeline::{Changes, Pipeline};
use crate::site::Site;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    pub reporting: Reporting,
    /// First list each unindexed page in the nearest index, correct mistyped entries, and follow renames
    #[arg(long)]
    fix: bool,
    /// Run the project's steps and Doxygen, as a build does
    #[arg(long)]
    full: bool,
    /// Check against the headers, with a run of Doxygen that is safe on a stranger's pull request
    #[arg(long, conflicts_with_all = ["full", "no_api"])]
    api: bool,
    /// Also check http(s) links, over the network
    #[arg(long)]
    external: bool,
    /// Report only what is new since the merge base with this branch, tag or commit
    #[arg(long, value_name = "REF", conflicts_with = "full")]
    since: Option<String>,
}

/// Of all the variants together.
pub struct Checked {
    pub findings: Vec<Diagnostic>,
    pub links: Links,
    /// The one without a variant.
    pub site: Site,
    pub notes: Vec<String>,
}

pub fn check(pipeline: &mut Pipeline, gathers_links: bool) -> Result<Checked> {
    let config = pipeline.config()?;
    let (mut findings, mut links) = (editions::Findings::default(), Links::default());
    let mut check_variant = |variant: Option<&str>| -> Result<Site> {
        pipeline.select(variant, Format::Html);
        let site = pipeline.update(&Changes::default())?;
        findings.add(variant, &site.all_findings());
        if gathers_links {
            links.add(&site);
        }
        Ok(site)
    };
    let site = check_variant(None)?;
    for variant in config.settings.variants.keys() {
        check_variant(Some(variant))?;
    }
    Ok(Checked { findings: findings.into_sorted(), links, notes: site.notes().cloned().collect(), site })
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let programs = match (arguments.full, arguments.api) {
        (true, _) => Programs::Run,
        (false, true) => Programs::IsolatedDoxygen,
        (false, false) => Programs::Skip,
    };
    let load = || arguments.docs.pipeline(programs);
    if arguments.fix {
        report::notes(&edit::recover(&arguments.docs.find()?, &arguments.docs.overrides()?)?);
        // First, so that a renamed page keeps its place in the index.
        if let Some(name) = &arguments.since {
            let base = since::Base::find(name, &*load()?.config()?)?;
            author::tell(&base.redirect_lost(&arguments.docs)?, false);
        }
        author::tell(&edit::fix(&load)?, false);
        // Ctrl+C may have come too late to take the changes back.
        interrupt::check()?;
    }
    let mut pipeline = load()?;
    let config = pipeline.config()?;
    report::setup(&config);
    let base = arguments.since.as_deref().map(|name| since::Base::find(name, &config)).transpose()?;
    let mut drift = Drift::default();
    if let Some(base) = &base
        && arguments.api
    {
        drift = Drift::find(base, &arguments.docs, &mut pipeline)?;
        if arguments.fix && drift.stale.iter().any(|mention| mention.new_name.is_some()) {
            author::tell(&edit::rename_symbols(&config.docs, &drift.stale)?, false);
            // The name may have been in a heading.
            author::tell(&base.redirect_lost(&arguments.docs)?, false);
            pipeline = load()?;
            drift = Drift::find(base, &arguments.docs, &mut pipeline)?;
        }
    }
    let mut checked = check(&mut pipeline, arguments.external)?;
    let mut scope = counted(checked.site.page_ids().len(), "page");
    if let Some(base) = base {
        let all = checked.findings.len();
        let lost = base.compare(&arguments.docs, &mut pipeline, &mut checked)?;
        scope += &format!(" against {}", base.name);
        if checked.findings.len() < all {
            let known = counted(all - checked.findings.len(), "finding");
            checked.notes.push(format!("left out {known} that {} has too", base.name));
        }
        checked.findings.extend(lost.into_iter().map(|address| address.finding));
        checked.findings = diagnostic::apply_levels_and_sort(checked.findings, &config.levels);
    }
    let Checked { mut findings, links, site, notes } = checked;
    report::notes(&notes);
    if arguments.api {
        drift.add_to(&mut findings);
        findings = diagnostic::apply_levels_and_sort(findings, &config.levels);
    }
    if arguments.external {
        let checked = links.check(&config.settings.external, report::detail)?;
        report::notes(&checked.notes);
        findings = diagnostic::apply_levels_and_sort([findings, checked.findings].concat(), &config.levels);
        scope += &format!(" and {}", counted(checked.asked, "URL"));
    }
    let verdict = arguments.reporting.print(&findings)?;
    arguments.reporting.summarize(|| drift.summary);
    if let Some(remedy) = diagnostic::remedy(&findings).filter(|_| !arguments.fix) {
        report::status(remedy);
    }
    report::status(&format!("Checked {scope}: {}", report::tally(&findings)));
    // Freeing a large site takes longer than the system's reclaiming it.
    std::mem::forget((pipeline, site));
    Ok(verdict)
}
