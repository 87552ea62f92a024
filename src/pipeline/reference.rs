//! Whether the docs want an API reference, from which Doxyfile, and where in the site.

use std::sync::Arc;

use crate::api::{Api, Job, Layout, Reference};
use crate::config::{Config, Edition};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Page, ReferenceKind, is_url, references};
use crate::site::Contents;
use crate::source::{PageName, path};

const DEFAULT_FOLDER: &str = "api";

#[derive(Default)]
pub struct Wish {
    pub job: Option<Arc<Job>>,
    /// `None` if the docs only embed parts of it.
    pub layout: Option<Layout>,
    pub finding: Option<Diagnostic>,
}

/// What the project's own pages say.
pub struct Prose<'a> {
    /// See [`mentions`].
    pub mentions: Vec<&'a str>,
    pub has_page: &'a dyn Fn(&str) -> bool,
    pub embeds_api: bool,
}

impl Wish {
    /// The first of `jobs` whose output the docs name; else the first, if they embed or the settings ask.
    pub fn of(jobs: &[Arc<Job>], prose: &Prose, config: &Config, edition: &Edition) -> Self {
        let settings = &config.settings.api;
        let chosen = settings.folder.as_deref().map(|folder| path::join("", folder));
        let default = (settings.is_explicit() || chosen.is_some()).then(|| chosen.as_deref().unwrap_or(DEFAULT_FOLDER));
        for job in jobs {
            let folders = job.html_folder.as_deref().filter(|_| chosen.is_none()).into_iter().chain(default);
            if let Some(layout) =
                folders.map(|folder| prose.layout(folder, config)).find(|layout| !layout.named.is_empty())
            {
                return Self { job: Some(job.clone()), layout: Some(layout), finding: None };
            }
        }
        let Some(job) = jobs.first() else { return Self::default() };
        // The project may write the reference's first page itself.
        let has_own_index = default.is_some_and(|folder| (prose.has_page)(&format!("{folder}/index")));
        // A variant may leave out the page that lists the reference.
        let Some(folder) = default.filter(|_| !prose.embeds_api && (has_own_index || edition.variant.is_none())) else {
            return Self { job: prose.embeds_api.then(|| job.clone()), ..Self::default() };
        };
        let help = format!("add `{folder}/index` to the index, as if it were a page");
        let finding =
            Diagnostic::new(Code::UnindexedPage, config.span_of("[api]"), "the API reference is not listed", help);
        Self {
            job: Some(job.clone()),
            layout: Some(prose.layout(folder, config)),
            finding: (!has_own_index).then_some(finding),
        }
    }
}

impl Prose<'_> {
    fn layout(&self, folder: &str, config: &Config) -> Layout {
        let within = |path: &str| match path.strip_prefix(folder)? {
            _ if (self.has_page)(path) => None,
            "" => Some("index".to_owned()),
            rest => rest.strip_prefix('/').map(String::from),
        };
        Layout {
            folder: folder.to_owned(),
            named: self.mentions.iter().filter_map(|path| within(path)).collect(),
            math_preamble: config.settings.syntax.math_preamble.clone(),
        }
    }
}

/// Every path that `page` lists or links to, from the docs folder and without a page's suffix.
pub fn mentions(page: &Page, config: &Config) -> Vec<PageName> {
    let toctrees = page.outline.toctrees.iter().chain(&page.document.withheld_toctrees);
    let entries = toctrees.flat_map(|toctree| &toctree.entries).map(|entry| &entry.target);
    let links = references(&page.document.blocks).into_iter().filter(|reference| {
        matches!(
            reference.kind,
            ReferenceKind::Address | ReferenceKind::Page | ReferenceKind::ListedName | ReferenceKind::Any
        )
    });
    let written = entries.chain(links.map(|reference| &reference.name)).filter(|name| !is_url(name));
    let paths = written.filter_map(|name| name.split(['#', '?']).next()).filter(|name| !name.is_empty());
    paths.map(|name| config.page_name(&path::join(page.name.folder(), name.trim_end_matches(".html")))).collect()
}

/// The reference's pages, for as long as Doxygen's output and their place stay the same.
#[derive(Default)]
pub struct CachedReference {
    api: Option<Arc<Api>>,
    layout: Option<Layout>,
    reference: Reference,
}

impl CachedReference {
    /// Says whether anything has changed.
    pub fn update(&mut self, api: Option<&Arc<Api>>, layout: Option<&Layout>, config: &Config) -> bool {
        if self.api.as_ref().map(Arc::as_ptr) == api.map(Arc::as_ptr) && self.layout.as_ref() == layout {
            return false;
        }
        let reference = api.map(|api| api.pages(&config.docs, layout)).unwrap_or_default();
        *self = Self { api: api.cloned(), layout: layout.cloned(), reference };
        true
    }

    /// The project may write the first page itself; any other of the same name is a fault.
    pub fn add_to(&self, contents: &mut Contents) {
        let mut added = Vec::new();
        for page in &self.reference.pages {
            match contents.pages.binary_search_by(|own| own.name.cmp(&page.name)) {
                Ok(_) if path::file_name(&page.name) == "index" => {}
                Ok(own) => contents.findings.push(Diagnostic::new(
                    Code::DuplicatePage,
                    contents.pages[own].source.first_line(),
                    format!("the API reference would also write {}", page.name.html_path()),
                    "rename this page, or set another `folder` under `[api]`",
                )),
                Err(_) if contents.edition.excludes(&page.name) => contents.excluded_pages.extend([page.name.clone()]),
                Err(_) => added.push(page.clone()),
            }
        }
        if !added.is_empty() {
            contents.pages.append(&mut added);
            contents.pages.sort_by(|a, b| a.name.cmp(&b.name));
        }
        if !self.reference.images.is_empty() {
            Arc::make_mut(&mut contents.static_files).extend(self.reference.images.clone());
        }
    }

    pub fn folder(&self) -> Option<&str> {
        self.layout.as_ref().map(|layout| &*layout.folder)
    }
}
