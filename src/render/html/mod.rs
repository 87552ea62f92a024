//! The site as HTML.
//!
//! A [`Website`] names its files and renders any one of them on request; `build` asks for all and
//! `serve` for those that a browser wants.

mod blocks;
mod code;
mod entries;
mod families;
mod fingerprint;
mod footnotes;
mod frame;
mod generated;
mod inlines;
mod llms;
mod markup;
mod outline;
mod panels;
mod previews;
mod redirects;
mod sidebar;
mod theme;
mod toctrees;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
pub use markup::escape;
use rayon::prelude::*;
use theme::Theme;

use super::{Content, inventory, search, tag_file};
use crate::site::{GeneratedPage, LinkTarget, PageId, Site};
use crate::source::{PageName, path};

/// Holds the theme's files and the search index, clear of any name of the user's.
const OWN_FOLDER: &str = "_docsbuild";
const NAVIGATION_PATH: &str = "_docsbuild/pages.js";
/// The one file that changes with every commit.
pub const REVISION_PATH: &str = "_docsbuild/revision.js";
const SEARCH_FOLDER: &str = "_docsbuild/search/";
/// What a web server gives for the top of the site.
pub const HOME_PATH: &str = "index.html";
const NOT_FOUND_PATH: &str = "404.html";
const SITEMAP_PATH: &str = "sitemap.xml";
const ALWAYS_WRITTEN: [&str; 5] =
    [NAVIGATION_PATH, previews::LIST_PATH, REVISION_PATH, NOT_FOUND_PATH, inventory::PATH];

pub struct Website {
    pub site: Arc<Site>,
    theme: Theme,
    search: OnceLock<search::Index>,
}

impl Website {
    pub fn new(site: Arc<Site>) -> Result<Self> {
        Ok(Self { theme: Theme::load(&site)?, site, search: OnceLock::new() })
    }

    /// What the user should know about the theme's settings.
    pub fn notes(&self) -> &[String] {
        &self.theme.notes
    }

    /// The path of every file. Call it before rendering in parallel: it does the site-wide work.
    pub fn paths(&self) -> BTreeSet<String> {
        let site = &self.site;
        let mut paths: Vec<String> = site.page_ids().map(|page| site[page].name.html_path()).collect();
        paths.extend(site.redirects().map(|(old, _)| old.html_path()));
        paths.extend(GeneratedPage::ALL.map(|page| format!("{}.html", page.name())));
        paths.extend(ALWAYS_WRITTEN.map(String::from));
        if site.config.settings.html.base_url.is_some() {
            paths.push(SITEMAP_PATH.to_owned());
        }
        if site.has_c_or_cpp_symbols() {
            paths.push(tag_file::PATH.to_owned());
        }
        paths.extend(self.search().file_names().map(|name| format!("{SEARCH_FOLDER}{name}")));
        paths.extend(site.check().assets.keys().cloned());
        paths.extend(self.theme.files.keys().cloned());
        paths.extend(llms::paths(site));
        paths.extend(previews::paths(site));
        paths.into_iter().collect()
    }

    /// The user's pages and files come before anything that docsbuild would put at the same path.
    pub fn get(&self, path: &str) -> Result<Option<Content>> {
        let site = &self.site;
        let name = path.strip_suffix(".html");
        if let Some(page) = name.and_then(|name| site.page_named(name)) {
            return Ok(Some(self.page(page)?.into()));
        }
        if let Some(file) = self.theme.files.get(path) {
            return Ok(Some(file.content()));
        }
        if let Some(name) = path.strip_prefix(SEARCH_FOLDER) {
            return Ok(self.search().file(site, name).map(Content::Bytes));
        }
        if let Some(name) = path.strip_prefix(previews::FOLDER) {
            return Ok(previews::of_page(site, name).map(Content::from));
        }
        if let Some(source) = site.check().assets.get(path) {
            return Ok(Some(Content::CopyOf(source.clone())));
        }
        if let Some((old, new)) = name.and_then(|name| site.redirect(name)) {
            return Ok(Some(redirects::page(site, &old, &new).into()));
        }
        if let Some(page) = GeneratedPage::ALL.into_iter().find(|page| Some(page.name()) == name) {
            let content = generated::page(site, page);
            return Ok(Some(self.further_page(page.name(), page.title(), content)?.into()));
        }
        self.file_with_fixed_path(path)
    }

    fn file_with_fixed_path(&self, path: &str) -> Result<Option<Content>> {
        let site = &self.site;
        let base_url = site.config.settings.html.base_url.as_deref();
        let text = match path {
            HOME_PATH => {
                let root = LinkTarget::Page { page: site.root, anchor: String::new(), title: String::new() };
                redirects::page(site, &PageName::new("index"), &root)
            }
            NOT_FOUND_PATH => {
                let root = base_url.map(|url| frame::absolute_url(url, ""));
                self.not_found(&root.unwrap_or_default())?
            }
            previews::LIST_PATH => previews::list(site),
            NAVIGATION_PATH => sidebar::whole_tree(site),
            REVISION_PATH => format!("docsbuild.showRevision({});\n", serde_json::json!(site.revision())),
            SITEMAP_PATH if let Some(url) = base_url => generated::sitemap(site, url),
            tag_file::PATH if site.has_c_or_cpp_symbols() => tag_file::render(site),
            inventory::PATH => return Ok(Some(Content::Bytes(inventory::render(site)?))),
            _ => return Ok(llms::get(site, path).map(Content::from)),
        };
        Ok(Some(text.into()))
    }

    /// A page on which rendering panics keeps its address, and says what happened.
    fn page(&self, page: PageId) -> Result<String> {
        let site = &self.site;
        if let Some(rendered) = site.try_on_page("rendering", page, || self.theme.page(site, page)) {
            return rendered;
        }
        let (name, title) = (&site[page].name, site[page].title());
        let content = format!("<h1>{}</h1>\n<p>docsbuild failed to render this page.</p>\n", escape(title));
        self.theme.generated(site, name, title, content, &path::relative(name.folder(), ""))
    }

    /// Fails if the templates fail on any page.
    pub fn try_every_page(&self) -> Result<()> {
        let pages: Vec<PageId> = self.site.page_ids().collect();
        pages.par_iter().try_for_each(|page| self.page(*page).map(drop))
    }

    /// It may be shown at any depth, so it needs to be told the URL of the site's `root`.
    pub fn not_found(&self, root: &str) -> Result<String> {
        self.theme.generated(&self.site, "404", "Page not found", generated::not_found(&self.site, root), root)
    }

    /// A page for the top of the site that is none of its own. `content` is HTML.
    pub fn further_page(&self, name: &str, title: &str, content: String) -> Result<String> {
        self.theme.generated(&self.site, name, title, content, "")
    }

    fn search(&self) -> &search::Index {
        self.search.get_or_init(|| search::Index::of(&self.site))
    }
}
