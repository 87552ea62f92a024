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

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
pub use markup::escape;
use rayon::prelude::*;
use theme::Theme;

use super::{Content, inventory, search, tag_file};
use crate::site::{Destination, Generated, PageId, Site};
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
        let pages = site.page_ids().map(|page| site[page].name.html_path());
        let generated = Generated::ALL.map(|page| format!("{}.html", page.name()));
        let sitemap = site.config.settings.html.base_url.as_ref().map(|_| SITEMAP_PATH);
        let fixed = [NAVIGATION_PATH, previews::LIST_PATH, REVISION_PATH, NOT_FOUND_PATH, inventory::PATH]
            .into_iter()
            .chain(sitemap)
            .chain(site.has_c_or_cpp_symbols().then_some(tag_file::PATH))
            .map(String::from);
        let search = self.search().file_names().map(|name| format!("{SEARCH_FOLDER}{name}"));
        let copied = site.survey().assets.keys().chain(self.theme.files.keys()).cloned();
        let redirects = site.redirects().map(|(old, _)| old.html_path());
        pages
            .chain(redirects)
            .chain(generated)
            .chain(fixed)
            .chain(search)
            .chain(copied)
            .chain(llms::paths(site))
            .chain(previews::paths(site))
            .collect()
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
            return Ok(self.search().file(site, name).map(Content::from));
        }
        if let Some(name) = path.strip_prefix(previews::FOLDER) {
            return Ok(previews::of_page(site, name).map(Content::from));
        }
        if let Some(source) = site.survey().assets.get(path) {
            return Ok(Some(Content::CopyOf(source.clone())));
        }
        if let Some((old, new)) = name.and_then(|name| site.redirect(name)) {
            return Ok(Some(redirects::page(site, &old, &new).into()));
        }
        let base_url = site.config.settings.html.base_url.as_deref();
        Ok(match path {
            HOME_PATH => {
                let root = Destination::Page { page: site.root, anchor: String::new(), title: String::new() };
                Some(redirects::page(site, &PageName::new("index"), &root).into())
            }
            previews::LIST_PATH => Some(previews::list(site).into()),
            NAVIGATION_PATH => Some(sidebar::whole_tree(site).into()),
            NOT_FOUND_PATH => Some(
                self.not_found(&base_url.map(|url| format!("{}/", url.trim_end_matches('/'))).unwrap_or_default())?
                    .into(),
            ),
            REVISION_PATH => Some(format!("docsbuild.showRevision({});\n", serde_json::json!(site.revision())).into()),
            SITEMAP_PATH => base_url.map(|url| generated::sitemap(site, url).into()),
            tag_file::PATH if site.has_c_or_cpp_symbols() => Some(tag_file::render(site).into()),
            inventory::PATH => Some(Content::Bytes(inventory::render(site)?)),
            _ => match Generated::ALL.into_iter().find(|page| Some(page.name()) == name) {
                Some(page) => {
                    Some(self.theme.generated(site, page.name(), page.title(), generated::page(site, page), "")?.into())
                }
                None => llms::get(site, path).map(Content::from),
            },
        })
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

    pub fn try_every_page(&self) -> Result<()> {
        Vec::from_iter(self.site.page_ids()).par_iter().try_for_each(|page| self.page(*page).map(drop))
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
