//! `docsbuild watch`, and the loop that `serve` shares with it.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::Args;

use super::report::{self, Reporting};
use super::{Docs, Programs, Verdict, build};
use crate::config::Format;
use crate::panics;
use crate::pipeline::{Changes, Pipeline};
use crate::preview::Watcher;
use crate::render::html::Website;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    output: build::Output,
    #[command(flatten)]
    polling: Polling,
}

#[derive(Args)]
pub struct Polling {
    /// Look for changes a few times a second, for containers and network drives that report none
    #[arg(long)]
    pub poll: bool,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let docs = arguments.docs.find()?;
    let destination = arguments.output.destination(&docs, None, Format::Html, false)?;
    let watcher = Watcher::new(&docs, Some(&destination.folder), arguments.polling.poll)?;
    follow(arguments.docs.pipeline(Programs::Run)?, watcher, |stage| match stage {
        Stage::Checked(website, start) => {
            let summary = build::write_html(website, &destination, start)?;
            let findings = &website.site.all_findings();
            Reporting::default().remark(findings)?;
            report::status(&format!("{summary}: {}", report::tally(findings)));
            Ok(())
        }
        Stage::Read(..) | Stage::Failed(_) => Ok(()),
    })
}

/// How far an update has come.
pub enum Stage<'a> {
    /// Any page can be rendered. Holds all that has changed since this stage last succeeded.
    Read(&'a Arc<Website>, &'a Changes),
    /// The findings are known too. Holds the time at which the update began.
    Checked(&'a Website, Instant),
    Failed(&'a anyhow::Error),
}

/// Updates the site on every change until the process is ended. Only the first update may fail.
pub fn follow(
    mut pipeline: Pipeline,
    mut watcher: Watcher,
    mut on: impl FnMut(Stage) -> Result<()>,
) -> Result<Verdict> {
    let mut carried = Carried::default();
    update(&mut pipeline, &mut watcher, &Changes::default(), &mut carried, &mut on)?;
    pipeline.run_programs_in_background(watcher.waker());
    report::status("Watching for changes; press Ctrl+C to stop");
    loop {
        let changes = watcher.next_changes()?;
        let updated = panics::catch(|| update(&mut pipeline, &mut watcher, &changes, &mut carried, &mut on))
            .unwrap_or_else(|panic| bail!("{panic}\nhelp: this is a fault in docsbuild; please report it"));
        if let Err(error) = updated {
            watcher.follow_everything();
            report::failure(&error);
            on(Stage::Failed(&error))?;
        }
    }
}

/// What one update leaves for the next.
#[derive(Default)]
struct Carried {
    printed_notes: Vec<String>,
    /// Those of updates that failed, or gave way to a newer one, before their site was shown.
    unshown_changes: Changes,
}

/// A newer change ends it early.
fn update(
    pipeline: &mut Pipeline,
    watcher: &mut Watcher,
    changes: &Changes,
    carried: &mut Carried,
    on: &mut impl FnMut(Stage) -> Result<()>,
) -> Result<()> {
    let (start, has_newer_changes) = (Instant::now(), watcher.has_newer_changes());
    carried.unshown_changes.extend(changes.paths().map(Into::into));
    let Some(site) = pipeline.update_unless(changes, &has_newer_changes)? else { return Ok(()) };
    let site = Arc::new(site);
    let read = Website::new(site.clone()).map(Arc::new);
    let website = match read.and_then(|website| on(Stage::Read(&website, &carried.unshown_changes)).map(|()| website)) {
        Ok(website) => website,
        // The cure may lie in a folder that is new, such as the theme's.
        Err(error) => return watcher.follow(pipeline, &site).and(Err(error)),
    };
    carried.unshown_changes = Changes::default();
    if has_newer_changes() {
        return Ok(());
    }
    website.site.check();
    watcher.follow(pipeline, &website.site)?;
    let notes: Vec<String> = website.site.notes().chain(website.notes()).cloned().chain(watcher.notes()).collect();
    report::notes(notes.iter().filter(|note| !carried.printed_notes.contains(note)));
    carried.printed_notes = notes;
    on(Stage::Checked(&website, start))
}
