//! Gives every part of the API reference a place in the navigation, whichever parts the docs list.

use super::Toctrees;
use crate::api::NAVIGATION_LISTS;
use crate::document::{Toctree, ToctreeEntry, ToctreeOptions};
use crate::site::pages::Pages;
use crate::site::{Navigation, NodeId, PageId};

/// A hidden toctree with those lists of the reference in `folder` that are not in the navigation,
/// and the page that is to have it.
pub fn toctree_for_unlisted(toctrees: &Toctrees, navigation: &Navigation, folder: &str) -> Option<(PageId, Toctree)> {
    let pages = &*toctrees.pages;
    let reference = ApiReference { pages, navigation, folder };
    let owner = reference.owner_of_lists()?;
    let span = pages[owner].source.first_line();
    let mut entries = Vec::new();
    for name in NAVIGATION_LISTS {
        if !reference.is_listed(name)
            && let Some(list) = reference.page(name)
            && !toctrees.of(list).is_empty()
        {
            let target = format!("/{}", pages[list].name);
            entries.push(ToctreeEntry { title: None, target, is_glob: false, span: span.clone() });
        }
    }
    if entries.is_empty() {
        return None;
    }
    let options = ToctreeOptions { is_hidden: true, ..ToctreeOptions::default() };
    Some((owner, Toctree { entries, options, span }))
}

struct ApiReference<'s> {
    pages: &'s Pages,
    navigation: &'s Navigation,
    folder: &'s str,
}

impl ApiReference<'_> {
    /// The reference's index if that is listed, and otherwise the page that lists another part of it.
    fn owner_of_lists(&self) -> Option<PageId> {
        if self.node("index").is_some() {
            return self.page("index");
        }
        NAVIGATION_LISTS.into_iter().chain(["modules", "classes"]).find_map(|name| self.parent_of(name))
    }

    fn is_listed(&self, name: &str) -> bool {
        // Older releases of Doxygen call the topics modules.
        self.node(name).is_some() || (name == "topics" && self.node("modules").is_some())
    }

    fn parent_of(&self, name: &str) -> Option<PageId> {
        let parent = self.navigation[self.node(name)?].parent?;
        self.navigation[parent].target.page()
    }

    fn node(&self, name: &str) -> Option<NodeId> {
        self.navigation.node_of(self.page(name)?)
    }

    fn page(&self, name: &str) -> Option<PageId> {
        self.pages.named(&format!("{}/{name}", self.folder))
    }
}
