//! What the server shows at one moment: the last good site, its findings, and any error since.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::pipeline::Changes;
use crate::render::html::Website;
use crate::site::Site;
use crate::source::PageName;

/// From the old name of a page to its present one.
type Renames = BTreeMap<PageName, PageName>;

/// It is cheap to clone, and each request works on a clone.
#[derive(Clone)]
pub struct Snapshot {
    pub website: Arc<Website>,
    /// Counts the sites that have been shown. A tab fetches its page again when it changes.
    pub revision: u64,
    /// The last revision in which something other than a page changed.
    pub files_revision: u64,
    pub findings: Arc<[Diagnostic]>,
    /// The files whose change led to this site.
    pub saved: Arc<FxHashSet<PathBuf>>,
    /// The pages that were renamed while the server ran, with or without a redirect.
    pub renames: Arc<Renames>,
    /// Why the last update gave no site.
    pub error: Option<String>,
}

impl Snapshot {
    pub fn first(website: Arc<Website>) -> Self {
        Self {
            website,
            revision: 0,
            files_revision: 0,
            findings: Arc::default(),
            saved: Arc::default(),
            renames: Arc::default(),
            error: None,
        }
    }

    /// The snapshot after `changes`. It keeps the old findings, since the new ones are not known yet.
    pub fn next(&self, website: Arc<Website>, changes: &Changes) -> Self {
        let is_page = |path: &Path| website.site.config.has_page_suffix(path);
        let revision = self.revision + 1;
        Self {
            revision,
            files_revision: if changes.paths().all(is_page) { self.files_revision } else { revision },
            findings: self.findings.clone(),
            saved: Arc::new(changes.paths().map(Path::to_owned).collect()),
            renames: self.renames_up_to(&website.site),
            error: None,
            website,
        }
    }

    /// A page counts as renamed if it is gone from `new`, and one new page there has its title.
    fn renames_up_to(&self, new: &Site) -> Arc<Renames> {
        let old = &*self.website.site;
        if have_same_page_names(old, new) {
            return self.renames.clone();
        }
        let mut renames = Renames::clone(&self.renames);
        let added = names_by_title_only_in(new, old);
        for (title, removed) in names_by_title_only_in(old, new) {
            if let [from] = removed[..]
                && let Some(&[to]) = added.get(title).map(Vec::as_slice)
            {
                for renamed_before in renames.values_mut().filter(|name| *name == from) {
                    *renamed_before = to.clone();
                }
                renames.insert(from.clone(), to.clone());
            }
        }
        renames.retain(|from, _| new.page_named(from).is_none());
        Arc::new(renames)
    }
}

/// This is the usual case, and is quick to tell: the two sites share all pages but those that were saved.
fn have_same_page_names(old: &Site, new: &Site) -> bool {
    old.page_ids().len() == new.page_ids().len()
        && old.page_ids().all(|page| ptr::eq(&old[page], &new[page]) || old[page].name == new[page].name)
}

fn names_by_title_only_in<'s>(site: &'s Site, other: &Site) -> BTreeMap<&'s str, Vec<&'s PageName>> {
    let mut names: BTreeMap<&str, Vec<&PageName>> = BTreeMap::new();
    for page in site.page_ids().map(|page| &site[page]) {
        if other.page_named(&page.name).is_none() {
            names.entry(page.title()).or_default().push(&page.name);
        }
    }
    names
}
