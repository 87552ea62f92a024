//! Finds the page, anchor, label or symbol that a wrong name was probably meant for.

use std::collections::BTreeSet;

use crate::diagnostic::{Help, nearest};
use crate::document::{Reference, ReferenceKind, TargetKind};
use crate::site::resolve::other_projects::InventoryQuery;
use crate::site::{PageId, Site};
use crate::source::path;

const MAX_COMPARISONS_IN_SITE: usize = 2_000_000;
/// Inventories are large, and must not use up the comparisons for the site's own names.
const MAX_COMPARISONS_IN_INVENTORIES: usize = 20_000_000;

/// Each suggestion compares a name with all others, so a site full of faults gets only so many.
struct Budget {
    comparisons_left: usize,
}

impl Budget {
    /// Returns whether that many were left.
    fn spend(&mut self, comparisons: usize) -> bool {
        self.comparisons_left = self.comparisons_left.saturating_sub(comparisons);
        self.comparisons_left > 0
    }
}

pub struct Suggestions<'s> {
    site: &'s Site,
    site_budget: Budget,
    inventory_budget: Budget,
    /// These are gathered for the first wrong name of a symbol.
    symbol_names: Option<BTreeSet<String>>,
}

impl<'s> Suggestions<'s> {
    pub fn new(site: &'s Site) -> Self {
        Self {
            site,
            site_budget: Budget { comparisons_left: MAX_COMPARISONS_IN_SITE },
            inventory_budget: Budget { comparisons_left: MAX_COMPARISONS_IN_INVENTORIES },
            symbol_names: None,
        }
    }

    /// For the path `written` in `folder`, which leads to `missing` from the docs folder.
    pub fn help_for_page(&mut self, written: &str, folder: &str, missing: &str) -> Option<Help> {
        let site = self.site;
        if ["", ".md", ".rst"].iter().any(|suffix| site.config.is_excluded(&format!("{missing}{suffix}"))) {
            return Some("that path is excluded from the site by the settings".into());
        }
        let near = self.page(missing)?;
        let has_suffix = site.config.split_suffix(missing).is_some();
        let name = if has_suffix { site.file_of(near) } else { site[near].name.to_string() };
        let help = Help::did_you_mean(written, &path::relative(folder, &name));
        Some(if site.is_unindexed(near) { help.followed_by("It is not listed anywhere") } else { help })
    }

    pub fn help_for_anchor(&mut self, page: PageId, missing: &str) -> Option<Help> {
        let anchors = &self.site[page].outline.anchors;
        if !self.site_budget.spend(anchors.len()) {
            return None;
        }
        let near = nearest(missing, anchors.keys().map(String::as_str))?;
        Some(Help::did_you_mean(&format!("#{missing}"), &format!("#{near}")))
    }

    /// Suggests a label, or whichever other kind of target `reference` asks for, in place of `written`.
    pub fn help_for_target(&mut self, reference: &Reference, written: &str) -> Option<Help> {
        let near = self.target_in_site(reference).or_else(|| self.target_in_any_inventory(reference))?;
        Some(Help::did_you_mean(written, near))
    }

    /// `name` is the symbol's name without the parameters that `reference` may have.
    pub fn help_for_symbol(&mut self, reference: &Reference, name: &str) -> Option<Help> {
        let names = self.symbol_names.get_or_insert_with(|| symbol_names(self.site));
        if self.site_budget.spend(names.len())
            && let Some(near) = nearest(name, names.iter().map(String::as_str))
        {
            return Some(Help::did_you_mean(&reference.name, near));
        }
        Some(Help::did_you_mean(&reference.name, self.target_in_any_inventory(reference)?))
    }

    /// A folder's index, a page beside `missing` with nearly that name, or the one page with that file name.
    pub fn page(&mut self, missing: &str) -> Option<PageId> {
        let pages = &self.site.pages;
        let missing = pages.without_suffix(missing);
        if let Some(index) = pages.named(&format!("{missing}/index")) {
            return Some(index);
        }
        if !self.site_budget.spend(pages.count()) {
            return None;
        }
        let folder = path::folder(missing);
        let file_name = path::file_name(missing);
        let siblings = pages.iter().filter(|page| page.name.folder() == folder);
        if let Some(near) = nearest(file_name, siblings.map(|page| path::file_name(&page.name))) {
            return pages.named(&path::join(folder, near));
        }
        let mut with_same_file_name = pages.ids().filter(|page| path::file_name(&pages[*page].name) == file_name);
        match (with_same_file_name.next(), with_same_file_name.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    fn target_in_site(&mut self, reference: &Reference) -> Option<&'s str> {
        if !self.site_budget.spend(self.site.targets.count()) {
            return None;
        }
        let kind = match reference.kind {
            ReferenceKind::Target(kind) => kind,
            _ => TargetKind::Label,
        };
        let of_kind = self.site.targets().filter(|(_, target)| target.kind == kind);
        nearest(reference.name.trim_start_matches('#'), of_kind.map(|(_, target)| target.name.as_str()))
    }

    fn target_in_any_inventory(&mut self, reference: &Reference) -> Option<&'s str> {
        match reference.kind {
            ReferenceKind::Target(_) | ReferenceKind::Any => {
                self.in_inventories(&InventoryQuery::in_any_project(reference))
            }
            // A mistyped path is more likely one of these docs.
            _ => None,
        }
    }

    /// What another project has that is named nearly as `query` asks, or a page of that name in another folder.
    pub fn in_inventories(&mut self, query: &InventoryQuery) -> Option<&'s str> {
        let config = &self.site.config;
        let missing = query.names.first()?;
        let mut names: Vec<&str> = Vec::new();
        for inventory in config.inventories().all.iter().filter(|inventory| query.covers(inventory)) {
            let Some(objects) = &inventory.objects else { continue };
            if !self.inventory_budget.spend(objects.entries.len()) {
                return None;
            }
            let of_right_type = objects.entries.iter().filter(|object| query.rank(object, config).is_some());
            names.extend(of_right_type.map(|object| &*object.name));
        }
        let ending = format!("/{}", path::file_name(missing));
        nearest(missing, names.iter().copied()).or_else(|| names.into_iter().find(|name| name.ends_with(&ending)))
    }
}

/// The name of each C or C++ symbol with all its scopes, and with none.
fn symbol_names(site: &Site) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, target, symbol) in site.symbols() {
        if symbol.domain.is_c_or_cpp() {
            names.insert(target.name.clone());
            names.insert(symbol.name.last().written(symbol.domain));
        }
    }
    names
}
