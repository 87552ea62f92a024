//! Writes new entries for an index, in the style of the entries that it has.

mod line;
mod list;
mod toctree;
mod yaml;

use std::sync::Arc;

pub use yaml::yaml_text;

use super::path_style;
use super::plan::Plan;
use super::splice::Splice;
use crate::config::Syntax;
use crate::document::{ToctreeEntry, is_url};
use crate::site::placement::Placement;
use crate::site::{PageId, ResolvedToctree, Site};
use crate::source::PageName;

/// A page to be listed, which need not exist yet.
pub struct PageToList {
    pub name: PageName,
    /// From the docs folder.
    pub file: String,
    pub title: String,
}

impl PageToList {
    pub fn existing(site: &Site, page: PageId) -> Self {
        Self { name: site[page].name.clone(), file: site.file_of(page), title: site[page].title().to_owned() }
    }

    /// The first page of an API reference, which exists only once Doxygen has run.
    pub fn of_api_reference(name: &PageName) -> Self {
        Self { name: name.clone(), file: format!("{name}.md"), title: "API reference".to_owned() }
    }
}

/// Adds an entry for each of `pages` at their common `placement`.
pub fn add(plan: &mut Plan, site: &Site, placement: Placement, pages: &[PageToList]) {
    let files: Vec<&str> = pages.iter().map(|page| page.file.as_str()).collect();
    plan.splice(splice_for(site, placement, pages), &format!("list {}", files.join(", ")));
}

/// The text that [`add`] would insert, and its place.
pub fn splice_for(site: &Site, placement: Placement, pages: &[PageToList]) -> Splice {
    let Placement { owner, toctree, entry } = placement;
    let new = NewEntries { site, owner, pages };
    let is_written_in_owner = |resolved: &ResolvedToctree| {
        site[owner].outline.toctrees.iter().any(|written| Arc::ptr_eq(written, &resolved.toctree))
    };
    match (toctree, &site.config.toc) {
        (Some(resolved), _) if is_written_in_owner(resolved) => toctree::extend(new, resolved, entry),
        (Some(resolved), Some(_)) => yaml::extend(new, resolved, entry),
        (Some(resolved), None) => list::extend(new, resolved).unwrap_or_else(|| list::start(new)),
        (None, Some(_)) if let Some(entry) = entry => yaml::start_under_entry(new, entry),
        (None, Some(toc)) => yaml::start_under_root(new, toc),
        (None, None) if site.is_plain_index(owner) => list::start(new),
        (None, None) => toctree::start(new),
    }
}

/// The pages that `owner` is to list. There is at least one.
#[derive(Clone, Copy)]
struct NewEntries<'a> {
    site: &'a Site,
    owner: PageId,
    pages: &'a [PageToList],
}

impl<'a> NewEntries<'a> {
    fn text_for_each(self, text: impl FnMut(&PageToList) -> String) -> String {
        self.pages.iter().map(text).collect()
    }

    fn owner_folder(self) -> &'a str {
        self.site[self.owner].name.folder()
    }

    fn is_owner_rst(self) -> bool {
        let file = self.site[self.owner].source.path.to_string_lossy();
        matches!(self.site.config.split_suffix(&file), Some((_, Syntax::Rst)))
    }

    fn append_to_owner(self, text: String) -> Splice {
        let source = &self.site[self.owner].source;
        Splice::insert(source, source.text.trim_end_matches('\n').len(), text)
    }

    /// The path from `folder` to `page`. It has a suffix, a leading `/` or a leading `./` if `model` has.
    fn path_like(self, model: &str, folder: &str, page: &PageToList) -> String {
        let model = model.split('#').next().unwrap_or_default();
        let name = if self.site.config.split_suffix(model).is_some() { &page.file } else { &*page.name };
        let path = path_style::path_like(model, folder, name);
        let would_be_misread = path == "self" || path.starts_with(':') || is_url(&path);
        if would_be_misread { format!("./{path}") } else { path }
    }
}

/// The entry whose style the new ones follow: the last that names one page.
fn model_entry(resolved: &ResolvedToctree) -> Option<&ToctreeEntry> {
    let of_pages = resolved.items.iter().filter(|item| item.target.page().is_some()).map(|item| resolved.entry(item));
    of_pages.filter(|entry| !entry.is_glob).max_by_key(|entry| entry.span.range.start)
}

/// Whether `name` has none of the characters that mean something in YAML or Markdown.
fn has_only_plain_characters(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "/._-+ ".contains(c))
}
