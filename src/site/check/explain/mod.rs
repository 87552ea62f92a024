//! Words the findings about pages, entries and links, each with its likeliest cure.

mod links;
mod moves;
mod other_projects;
mod plain_index;
mod suggestions;
mod symbols;

use links::LinkExplainer;
use moves::Moves;
use plain_index::PlainIndexLines;
use suggestions::Suggestions;

use crate::diagnostic::{Code, Diagnostic, Help};
use crate::document::{Reference, ToctreeEntry};
use crate::site::placement::{Placement, Placements};
use crate::site::resolve::LinkError;
use crate::site::toctrees::IndexKind;
use crate::site::{PageId, Site};
use crate::source::path;

/// It keeps what one finding has worked out for those that follow.
pub struct Explainer<'s> {
    site: &'s Site,
    suggestions: Suggestions<'s>,
    moves: Moves<'s>,
    plain_index_lines: PlainIndexLines<'s>,
    placements: Option<Placements<'s>>,
}

impl<'s> Explainer<'s> {
    pub fn new(site: &'s Site) -> Self {
        Self {
            site,
            suggestions: Suggestions::new(site),
            moves: Moves::new(site),
            plain_index_lines: PlainIndexLines::new(site),
            placements: None,
        }
    }

    /// For a page that cannot be reached from the root page. Two pages that list only each other are both such.
    pub fn unindexed_page(&mut self, page: PageId) -> Diagnostic {
        let site = self.site;
        let name = &site[page].name;
        let placement = self.placements.get_or_insert_with(|| Placements::of(site)).for_page(name);
        let index = match &site.config.toc {
            Some(toc) => path::between(&site.config.docs, &toc.path),
            None => site.file_of(site.root),
        };
        let message = format!("{} is not listed in {index}", site.file_of(page));
        let help = Help::list_page(name.clone(), how_to_list(site, name, placement));
        Diagnostic::new(Code::UnindexedPage, site[page].source.first_line(), message, help)
    }

    /// For an entry of `owner` that names no page.
    pub fn missing_entry(&mut self, owner: PageId, entry: &ToctreeEntry) -> Diagnostic {
        let (folder, written) = self.site.folder_and_path_of_entry(owner, &entry.target, &entry.span);
        let finding =
            |message: String, help: Help| Diagnostic::new(Code::MissingPage, entry.span.clone(), message, help);
        if entry.is_glob {
            return finding(format!("no page matches `{written}`"), "correct the pattern, or remove it".into());
        }
        let help = if written.contains(['*', '?']) {
            "add `:glob:` to the toctree to list pages by pattern".into()
        } else {
            let suggestion = self.suggestions.help_for_page(written, folder, &path::join(folder, written));
            suggestion.unwrap_or("create the page, or remove the entry".into())
        };
        finding(format!("no page is named `{written}`"), help)
    }

    /// Returns `None` if the link is no fault after all, or if that cannot be told.
    pub fn broken_link(&mut self, from: PageId, reference: &Reference, error: LinkError) -> Option<Diagnostic> {
        LinkExplainer { site: self.site, shared: self, from, reference }.explain(error)
    }
}

fn how_to_list(site: &Site, name: &str, placement: Placement) -> String {
    let Placement { owner, toctree, entry } = placement;
    if let Some(toc) = &site.config.toc {
        return match (toctree, entry) {
            (Some(resolved), _) => format!("add `- file: {name}` to the entries at {}", resolved.toctree.span),
            (None, Some(entry)) => format!("add `- file: {name}` under the entry at {}", entry.span),
            (None, None) => format!("add `- file: {name}` to the entries at {}", toc.first_line()),
        };
    }
    let from_owner = path::relative(site[owner].name.folder(), name);
    let place = match toctree {
        Some(resolved) => resolved.toctree.span.to_string(),
        None => site[owner].source.first_line().file(),
    };
    if site.toctrees.kind == IndexKind::Plain {
        format!("add `- {from_owner}` to the list in {place}")
    } else if toctree.is_some() {
        format!("add `{from_owner}` to the toctree at {place}")
    } else {
        format!("add a toctree with `{from_owner}` to {place}")
    }
}
