//! The reference's first page, and the lists that lead to all the others.

use rustc_hash::FxHashSet;

use super::model::MAIN_PAGE_ID;
use super::overview::label;
use super::pages::{Layout, title};
use super::xml::Element;
use super::{Api, Writer};
use crate::document::{Block, Inline, List, without_paragraph_spacing};

/// Between them, these give every page of the reference its place in the navigation.
pub const NAVIGATION_LISTS: [&str; 7] = ["pages", "topics", "namespaces", "concepts", "annotated", "files", "examples"];
/// Projects link to these whether or not they have anything to list.
const ALWAYS_WRITTEN: [&str; 5] = ["topics", "modules", "annotated", "classes", "files"];

pub struct ListPage<'a> {
    /// The name that the page has in Doxygen's HTML.
    pub name: &'static str,
    title: &'static str,
    entries: Vec<&'a Element>,
}

/// The lists that the reference has, in the order in which its first page shows them.
pub fn all<'a>(api: &'a Api, layout: &Layout) -> Vec<ListPage<'a>> {
    let classes: Vec<&Element> = api.compounds_with_page().filter(|compound| compound.is_class()).collect();
    let is_c = classes.iter().all(|class| class.kind() != "class");
    let candidates = [
        ("pages", "Related pages", outermost(api, "page", "innerpage")),
        ("topics", "Topics", outermost(api, "group", "innergroup")),
        ("modules", "Modules", outermost(api, "group", "innergroup")),
        ("namespaces", "Namespaces", of_kinds(api, &["namespace", "module"])),
        ("concepts", "Concepts", of_kinds(api, &["concept"])),
        ("annotated", if is_c { "Data structures" } else { "Classes" }, classes.clone()),
        ("files", "Files", of_kinds(api, &["file", "dir"])),
        ("examples", "Examples", of_kinds(api, &["example"])),
        ("hierarchy", "Class hierarchy", hierarchy_roots(api, &classes)),
        ("classes", if is_c { "Data structure index" } else { "Class index" }, classes),
        ("globals", "Function and type index", members_outside_classes(api)),
    ];
    let mut lists = Vec::new();
    for (name, title, mut entries) in candidates {
        if !entries.is_empty() || ALWAYS_WRITTEN.contains(&name) || layout.linked_pages.contains(name) {
            entries.sort_by_cached_key(|entry| sort_key(api, entry));
            lists.push(ListPage { name, title, entries });
        }
    }
    lists
}

fn of_kinds<'a>(api: &'a Api, kinds: &[&str]) -> Vec<&'a Element> {
    api.published_compounds().filter(|compound| kinds.contains(&compound.kind())).collect()
}

/// The compounds of a kind that no other lists in its children called `child`.
fn outermost<'a>(api: &'a Api, kind: &str, child: &str) -> Vec<&'a Element> {
    let inner_ids: FxHashSet<&str> =
        api.compounds_with_page().flat_map(|compound| compound.children(child)).map(Element::id).collect();
    let mut compounds = of_kinds(api, &[kind]);
    compounds.retain(|compound| !inner_ids.contains(compound.id()) && compound.id() != MAIN_PAGE_ID);
    compounds
}

/// The classes that others derive from, and that have no base with a page.
fn hierarchy_roots<'a>(api: &Api, classes: &[&'a Element]) -> Vec<&'a Element> {
    let has_base = |class: &Element| api.listed_in(class, "basecompoundref").next().is_some();
    classes.iter().copied().filter(|class| class.has_child("derivedcompoundref") && !has_base(class)).collect()
}

fn members_outside_classes(api: &Api) -> Vec<&Element> {
    let compounds = api.published_compounds().filter(|compound| !compound.is_class());
    let members = compounds.flat_map(|compound| api.own_members(compound));
    members.filter(|member| !member.is_hidden() && !api.name(member).is_empty()).collect()
}

fn sort_key(api: &Api, entry: &Element) -> String {
    if entry.is_compound() { title(entry).to_lowercase() } else { api.name(entry).to_lowercase() }
}

impl Writer<'_> {
    /// `main_page` is what the comment with `\mainpage` has made.
    pub(super) fn index_page(&mut self, main_page: Option<&Element>, lists: &[ListPage]) -> Vec<Block> {
        let page_title = match main_page.map(title) {
            Some(own_title) if own_title != "index" && own_title != "notitle" => own_title,
            _ => "API reference".to_owned(),
        };
        let mut blocks = vec![self.page_title(&page_title)];
        let mut listed_pages = Vec::new();
        if let Some(main_page) = main_page {
            let introduction = self.introduction(main_page);
            let has_sections = introduction.iter().any(|block| matches!(block, Block::Heading(_)));
            blocks.extend(introduction);
            // The lists must not seem to belong to the last section.
            if has_sections {
                blocks.push(self.section_heading("Reference", "reference-lists"));
            }
            listed_pages.extend(self.api.listed_in(main_page, "innerpage").map(Element::id));
        }
        for list in lists {
            // Doxygen 1.9.8 renamed `modules` to `topics`. Both pages are written, but one is listed.
            if !list.entries.is_empty() && list.name != "modules" {
                listed_pages.push(list.name);
            }
        }
        blocks.extend(self.toctree(listed_pages));
        blocks
    }

    pub(super) fn list_page(&mut self, list: &ListPage) -> Vec<Block> {
        let mut blocks = vec![self.page_title(list.title)];
        match list.name {
            _ if list.entries.is_empty() => blocks.push(Block::Paragraph(vec![Inline::text("There are none.")])),
            "classes" | "globals" => blocks.extend(self.alphabetical_index(&list.entries)),
            "hierarchy" => blocks.push(self.hierarchy(&list.entries, &mut FxHashSet::default())),
            _ => {
                blocks.extend(self.overview(&list.entries));
                blocks.extend(self.hidden_toctree(list.entries.iter().map(|entry| entry.id())));
            }
        }
        blocks
    }

    fn alphabetical_index(&mut self, entries: &[&Element]) -> Vec<Block> {
        let api = self.api;
        let initial = |entry: &Element| api.name(entry).chars().next().unwrap_or('_').to_ascii_uppercase();
        let mut blocks = Vec::new();
        for with_same_initial in entries.chunk_by(|a, b| initial(a) == initial(b)) {
            let letter = initial(with_same_initial[0]).to_string();
            blocks.push(self.section_heading(&letter, &format!("letter_{letter}")));
            let mut items = Vec::new();
            for overloads in with_same_initial.chunk_by(|a, b| api.name(a) == api.name(b)) {
                let link = self.link(overloads[0].id(), Inline::text(api.name(overloads[0])));
                items.push(vec![Block::Plain(vec![link])]);
            }
            blocks.push(Block::group("index", vec![Block::List(Box::new(List { numbering: None, items }))]));
        }
        blocks
    }

    /// A class shows those derived from it only where it first appears, since a template may derive from itself.
    fn hierarchy(&self, classes: &[&Element], seen_ids: &mut FxHashSet<String>) -> Block {
        let mut items = Vec::new();
        for class in classes {
            let mut item = vec![Block::Paragraph(vec![self.link(class.id(), label(class))])];
            let derived: Vec<&Element> = self.api.listed_in(class, "derivedcompoundref").collect();
            let is_first_time = seen_ids.insert(class.id().to_owned());
            if is_first_time && !derived.is_empty() {
                item.push(self.hierarchy(&derived, seen_ids));
            }
            items.push(without_paragraph_spacing(item));
        }
        Block::List(Box::new(List { numbering: None, items }))
    }
}
