//! One docs folder of which the editor has opened a file. It keeps that folder's site up to date.

use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Result, anyhow};

use super::published::{Notify, Published};
use crate::config::Overrides;
use crate::diagnostic::human::Fatal;
use crate::panics;
use crate::pipeline::{Changes, Pipeline};
use crate::preview::Watcher;
use crate::site::Site;

pub struct Project {
    pub pipeline: Pipeline,
    /// The last site that could be made. It stays while the settings are broken.
    pub site: Option<Site>,
    /// This is `None` once a folder could not be watched. The editor's own changes are followed all the same.
    watcher: Option<Watcher>,
    /// This is `None` while the site is up to date.
    changes: Option<Changes>,
    /// The names of the file that the editor has changed last, if it has changed any since the last update.
    last_edited: Vec<PathBuf>,
    published: Published,
}

impl Project {
    pub fn new(docs: PathBuf, overrides: Overrides, runs_doxygen: bool) -> Self {
        let watcher = Watcher::new(&docs, None, false);
        let mut pipeline = Pipeline::new(docs, overrides);
        if runs_doxygen {
            pipeline.allow_isolated_doxygen(|_, _| {});
            pipeline.run_programs_in_background(watcher.waker());
        }
        Self {
            pipeline,
            site: None,
            watcher: Some(watcher),
            changes: Some(Changes::default()),
            last_edited: Vec::new(),
            published: Published::default(),
        }
    }

    /// The editor has changed `file`, which is `real_file` once its symlinks are resolved.
    pub fn note_edit(&mut self, file: &Path, real_file: &Path) {
        self.last_edited = vec![file.to_owned(), real_file.to_owned()];
        self.last_edited.dedup();
        self.changes.get_or_insert_default().extend(self.last_edited.clone());
    }

    /// Reads what has changed, and tells the editor which findings have changed with it.
    pub fn update(&mut self, notify: Notify) {
        if let Some(watcher) = &mut self.watcher
            && let Some(on_disk) = watcher.waiting_changes()
        {
            self.changes.get_or_insert_default().extend(on_disk.paths().map(Path::to_owned));
        }
        let Some(changes) = self.changes.take() else { return };
        match panics::catch(|| self.read_and_check(&changes, notify)) {
            Ok(Ok(site)) => self.set_site(site, notify),
            Ok(Err(error)) => self.fail(&error, notify),
            Err(panic) => self.fail(&anyhow!("{panic}"), notify),
        }
    }

    fn read_and_check(&mut self, changes: &Changes, notify: Notify) -> Result<Site> {
        let last_edited = std::mem::take(&mut self.last_edited);
        let site = self.pipeline.update(changes)?;
        // Checking a large site takes longer than an author should wait to hear of a typo.
        for file in last_edited {
            self.publish_new_findings_in(&site, &file, notify);
        }
        site.check();
        if let Some(watcher) = &mut self.watcher
            && watcher.follow(&self.pipeline, &site).is_err()
        {
            self.watcher = None;
        }
        Ok(site)
    }

    fn publish_new_findings_in(&mut self, site: &Site, file: &Path, notify: Notify) {
        // Comparing the bytes of two paths is much quicker than comparing their parts.
        let page = site.standalone_pages().find(|page| site[*page].source.path.as_os_str() == file.as_os_str());
        if let Some(page) = page
            && let Some(findings) = site.try_on_page("checking", page, || site.findings_within(page))
        {
            self.published.replace_if_any_is_new(file, &findings, notify);
        }
    }

    fn set_site(&mut self, site: Site, notify: Notify) {
        self.published.replace_all(&site.all_findings(), notify);
        self.published.forget_error();
        let earlier = self.site.replace(site);
        // Freeing a large site takes long enough to be felt.
        rayon::spawn(move || drop(earlier));
    }

    fn fail(&mut self, error: &anyhow::Error, notify: Notify) {
        if let Some(watcher) = &mut self.watcher {
            watcher.follow_everything();
        }
        if let Some(Fatal(finding)) = error.downcast_ref() {
            self.published.replace_all(slice::from_ref(finding), notify);
        } else {
            self.published.replace_all(&[], notify);
            self.published.show_error(error, notify);
        }
    }
}
