//! `docsbuild publish --versions` and `--as`

use std::collections::BTreeMap;

use anyhow::Result;

use super::reporting::Reporting;
use super::{Verdict, report};
use crate::diagnostic::{Diagnostic, counted};
use crate::interrupt::Postponement;
use crate::output::Destination;
use crate::source::path::{printable, shown};
use crate::versions::{Event, Origin, Progress, Publication, Request};

/// A branch with errors keeps what was published of it, and the others go ahead.
pub fn from_git(request: &Request, destination: &Destination, reporting: &Reporting) -> Result<Verdict> {
    // Ctrl+C must wait, or it would leave a copy of a revision behind.
    let _postponement = Postponement::begin();
    let mut publication = Publication::open(request, destination)?;
    let mut findings_of_branches = Vec::new();
    let mut held_back = Vec::new();
    publication.add_revisions(|progress| {
        report_version(&progress);
        // A tag cannot be mended, so it is published whatever its findings.
        if progress.origin == Origin::Tag {
            return true;
        }
        let is_publishable = match progress.event {
            Event::Built(draft) => {
                findings_of_branches.extend(draft.findings.iter().cloned());
                reporting.verdict(&draft.findings) == Verdict::Clean
            }
            Event::Skipped(_) => false,
            Event::UpToDate => true,
        };
        if !is_publishable {
            held_back.push(progress.name.to_owned());
        }
        is_publishable
    })?;
    reporting.print(&findings_of_branches)?;
    finish(request, publication, destination)?;
    held_back.sort();
    for name in &held_back {
        report::always(&format!("{name} was not published, since its branch has faults"));
    }
    Ok(if held_back.is_empty() { Verdict::Clean } else { Verdict::Faulty })
}

pub fn from_work_tree(
    request: &Request,
    name: &str,
    destination: &Destination,
    reporting: &Reporting,
) -> Result<Verdict> {
    let _postponement = Postponement::begin();
    let draft = request.draft(name, destination, report::progress)?;
    report::notes(&draft.notes);
    if reporting.print(&draft.findings)? == Verdict::Faulty {
        report::status(&format!("Nothing was published: {}", report::tally(&draft.findings)));
        return Ok(Verdict::Faulty);
    }
    let mut publication = Publication::open(request, destination)?;
    publication.add(draft);
    finish(request, publication, destination)?;
    Ok(Verdict::Clean)
}

fn report_version(Progress { name, origin, event, done, total }: &Progress) {
    let say = |text: &str| report::status(&format!("[{done}/{total}] {name}: {text}"));
    match event {
        Event::UpToDate => say("up to date"),
        Event::Skipped(reason) => {
            say("skipped");
            report::note(format!("{name} is skipped: {reason}"));
        }
        Event::Built(draft) => {
            say(&format!("{}, {}", counted(draft.record.pages.len(), "page"), summary(&draft.findings)));
            report::notes(draft.notes.iter().map(|note| format!("{name}: {note}")));
            // The findings of a branch are printed in full at the end.
            if *origin == Origin::Tag {
                for finding in &draft.findings {
                    report::detail(&printable(&format!("{name}: {}: {}", finding.span, finding.message)));
                }
            }
        }
    }
}

/// As in "1 error, 2 warnings (1 broken-link, 2 unknown-role)".
fn summary(findings: &[Diagnostic]) -> String {
    let mut counts = BTreeMap::new();
    for finding in findings {
        *counts.entry(finding.code).or_insert(0) += 1;
    }
    let by_code: Vec<String> = counts.iter().map(|(code, count)| format!("{count} {}", code.name())).collect();
    let tally = report::tally(findings);
    if by_code.is_empty() { tally } else { format!("{tally} ({})", by_code.join(", ")) }
}

fn finish(request: &Request, publication: Publication, destination: &Destination) -> Result<()> {
    let published = publication.finish()?;
    report::notes(&published.notes);
    report::kept_files(&published.tally.kept);
    if request.config.settings.html.base_url.is_none() {
        report::note("set `html.base-url` for canonical URLs, a sitemap and links on the 404 page");
    }
    let stable = match published.stable {
        Some(name) => format!(", with {name} as stable"),
        None => String::new(),
    };
    report::status(&format!(
        "Published {} into {}{stable} ({} written, {} removed)",
        counted(published.versions, "version"),
        shown(&destination.folder),
        counted(published.tally.written, "file"),
        published.tally.removed
    ));
    Ok(())
}
