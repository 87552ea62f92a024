//! The loop that `watch` and `serve` share: waits for a change, and updates the site.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};

use super::{Verdict, report};
use crate::panics;
use crate::pipeline::{Changes, Pipeline};
use crate::preview::Watcher;
use crate::render::html::Website;
use crate::site::Site;

/// What a command does at each stage of an update.
pub trait Output {
    /// Any page can now be rendered. `changes` are all that has changed since this last succeeded.
    fn site_was_read(&mut self, _website: &Arc<Website>, _changes: &Changes) -> Result<()> {
        Ok(())
    }

    /// The findings are now known too. `start` is the time at which the update began.
    fn site_was_checked(&mut self, website: &Website, start: Instant) -> Result<()>;

    fn update_failed(&mut self, _error: &anyhow::Error) {}
}

/// Updates the site on every change until the process is ended. Only a failure of the first update is returned.
pub fn run(pipeline: Pipeline, watcher: Watcher, output: impl Output) -> Result<Verdict> {
    let mut state = State { pipeline, watcher, output, printed_notes: Vec::new(), unshown_changes: Changes::default() };
    state.update(&Changes::default())?;
    state.pipeline.run_programs_in_background(state.watcher.waker());
    report::status("Watching for changes; press Ctrl+C to stop");
    loop {
        let changes = state.watcher.next_changes()?;
        if let Err(error) = state.update_and_catch_panic(&changes) {
            state.watcher.follow_everything();
            report::failure(&error);
            state.output.update_failed(&error);
        }
    }
}

struct State<O> {
    pipeline: Pipeline,
    watcher: Watcher,
    output: O,
    printed_notes: Vec<String>,
    /// The changes of the updates that failed, or were given up, before `output` had their site.
    unshown_changes: Changes,
}

impl<O: Output> State<O> {
    fn update_and_catch_panic(&mut self, changes: &Changes) -> Result<()> {
        match panics::catch(|| self.update(changes)) {
            Ok(result) => result,
            Err(panic) => bail!("{panic}\nhelp: this is a fault in docsbuild; please report it"),
        }
    }

    /// Gives up early if a newer change arrives.
    fn update(&mut self, changes: &Changes) -> Result<()> {
        let start = Instant::now();
        let has_newer_changes = self.watcher.has_newer_changes();
        self.unshown_changes.extend(changes.paths().map(Path::to_owned));
        let Some(site) = self.pipeline.update_unless(changes, &has_newer_changes)? else { return Ok(()) };
        let site = Arc::new(site);
        let website = match self.show(&site) {
            Ok(website) => website,
            Err(error) => {
                // The cure may lie in a folder that is not watched yet, such as the theme's.
                self.watcher.follow(&self.pipeline, &site)?;
                return Err(error);
            }
        };
        if has_newer_changes() {
            return Ok(());
        }
        // The check finds the files that links lead to, which have to be watched too.
        site.check();
        self.watcher.follow(&self.pipeline, &site)?;
        self.print_new_notes(&website);
        self.output.site_was_checked(&website, start)
    }

    fn show(&mut self, site: &Arc<Site>) -> Result<Arc<Website>> {
        let website = Arc::new(Website::new(site.clone())?);
        self.output.site_was_read(&website, &self.unshown_changes)?;
        self.unshown_changes = Changes::default();
        Ok(website)
    }

    fn print_new_notes(&mut self, website: &Website) {
        let mut notes: Vec<String> = website.site.notes().chain(website.notes()).cloned().collect();
        notes.extend(self.watcher.notes());
        report::notes(notes.iter().filter(|note| !self.printed_notes.contains(note)));
        self.printed_notes = notes;
    }
}
