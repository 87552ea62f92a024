//! `docsbuild check`

use std::mem;

use anyhow::Result;
use clap::Args;

use super::header_changes::HeaderChanges;
use super::reporting::Reporting;
use super::since::MergeBase;
use super::variant_findings::VariantFindings;
use super::{Docs, Programs, Verdict, leave_to_system, report};
use crate::config::Format;
use crate::diagnostic::{self, Diagnostic, counted};
use crate::edit::{self, Load};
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

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let docs = &arguments.docs;
    let load = docs.loader(arguments.programs())?;
    if arguments.fix {
        fix_indexes_and_addresses(arguments, &load)?;
    }
    let mut pipeline = load()?;
    let config = pipeline.config()?;
    report::setup(&config);
    let base = match &arguments.since {
        Some(name) => Some(MergeBase::find(name, &config)?),
        None => None,
    };

    let mut header_changes = HeaderChanges::default();
    if arguments.api
        && let Some(base) = &base
    {
        header_changes = HeaderChanges::since(base, docs, &mut pipeline)?;
        if arguments.fix && header_changes.has_mentions_to_rename() {
            report::changes(&edit::rename_symbols(&config.docs, &header_changes.stale_mentions)?);
            // The name may have been in a heading, whose anchor has then changed.
            report::changes(&base.redirect_lost(docs)?);
            pipeline = load()?;
            header_changes = HeaderChanges::since(base, docs, &mut pipeline)?;
        }
    }

    let mut checked = check_all_variants(&mut pipeline, arguments.external)?;
    let mut scope = counted(checked.site.page_ids().len(), "page");
    if let Some(base) = &base {
        keep_only_new_findings(base, docs, &mut pipeline, &mut checked)?;
        scope += &format!(" against {}", base.name);
    }
    let CheckedDocs { mut findings, links, site, notes } = checked;
    report::notes(&notes);
    if arguments.api {
        header_changes.add_findings_to(&mut findings);
        findings = diagnostic::apply_levels_and_sort(findings, &config.levels);
    }
    if arguments.external {
        let external = links.check(&config.settings.external, report::detail)?;
        report::notes(&external.notes);
        findings.extend(external.findings);
        findings = diagnostic::apply_levels_and_sort(findings, &config.levels);
        scope += &format!(" and {}", counted(external.asked, "URL"));
    }

    let verdict = arguments.reporting.print_as_output(&findings)?;
    arguments.reporting.add_to_job_summary(|| header_changes.summary);
    if !arguments.fix
        && let Some(remedy) = diagnostic::remedy(&findings)
    {
        report::status(remedy);
    }
    report::status(&format!("Checked {scope}: {}", report::tally(&findings)));
    leave_to_system((pipeline, site));
    Ok(verdict)
}

impl Arguments {
    fn programs(&self) -> Programs {
        if self.full {
            Programs::Run
        } else if self.api {
            Programs::IsolatedDoxygen
        } else {
            Programs::Skip
        }
    }
}

fn fix_indexes_and_addresses(arguments: &Arguments, load: Load) -> Result<()> {
    let docs = &arguments.docs;
    report::notes(edit::recover(&docs.find()?, &docs.overrides()?)?);
    // This comes first, so that a renamed page keeps its place in the index.
    if let Some(name) = &arguments.since {
        let config = load()?.config()?;
        report::changes(&MergeBase::find(name, &config)?.redirect_lost(docs)?);
    }
    report::changes(&edit::fix(load)?);
    // Ctrl+C may have come too late to take the changes back.
    interrupt::check()?;
    Ok(())
}

/// Drops the findings that `base` has too, and adds one for each address that has been lost since.
fn keep_only_new_findings(
    base: &MergeBase,
    docs: &Docs,
    pipeline: &mut Pipeline,
    checked: &mut CheckedDocs,
) -> Result<()> {
    let count_of_all = checked.findings.len();
    let lost = base.compare(docs, pipeline, checked)?;
    let dropped = count_of_all - checked.findings.len();
    if dropped > 0 {
        checked.notes.push(format!("left out {} that {} has too", counted(dropped, "finding"), base.name));
    }
    let mut findings = mem::take(&mut checked.findings);
    findings.extend(lost.into_iter().map(|address| address.finding));
    checked.findings = diagnostic::apply_levels_and_sort(findings, &checked.site.config.levels);
    Ok(())
}

/// The result for all variants together.
pub struct CheckedDocs {
    pub findings: Vec<Diagnostic>,
    /// The http(s) links, if they were asked for.
    pub links: Links,
    /// The site without a variant.
    pub site: Site,
    pub notes: Vec<String>,
}

pub fn check_all_variants(pipeline: &mut Pipeline, gathers_links: bool) -> Result<CheckedDocs> {
    let config = pipeline.config()?;
    let mut findings = VariantFindings::default();
    let mut links = Links::default();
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
    Ok(CheckedDocs { findings: findings.into_sorted(), links, notes: site.notes().cloned().collect(), site })
}
