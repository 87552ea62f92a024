//! The reference's first page, and the lists that lead to all the others.

use rustc_hash::FxHashSet;

use super::compound::label;
use super::model::is_class;
use super::pages::{Layout, title};
use super::xml::Element;
use super::{Api, Writer};
use crate::document::{Block, Inline, List, without_paragraph_spacing};

/// Between them, these give every page of the reference its place in the navigation.
pub const NAVIGATION_LISTS: [&str; 7] = ["pages", "topics", "namespaces", "concepts", "annotated", "files", "examples"];
/// Projects name these whether or not they have anything to list.
const ALWAYS_WRITTEN: [&str; 5] = ["topics", "modules", "annotated", "classes", "files"];

pub struct PageList<'a> {
    pub name: &'static str,
    title: &'static str,
    entries: Vec<&'a Element>,
}

pub fn all<'a>(api: &'a Api, layout: &Layout) -> Vec<PageList<'a>> {
    let of_kind =
        |kinds: &[&str]| api.published_compounds().filter(|it| kinds.contains(&it.kind())).collect::<Vec<_>>();
    let outermost = |kind, child| {
        let inner: FxHashSet<_> = api.compounds().flat_map(|it| it.children(child)).map(Element::id).collect();
        of_kind(&[kind]).into_iter().filter(|it| !inner.contains(it.id()) && it.id() != "indexpage").collect::<Vec<_>>()
    };
    let classes: Vec<_> = api.compounds().filter(|it| is_class(it)).collect();
    let is_c = classes.iter().all(|class| class.kind() != "class");
    let is_root = |class: &&Element| {
        class.child("derivedcompoundref").is_present() && api.inner(class, "basecompoundref").next().is_none()
    };
    let globals = api
        .published_compounds()
        .filter(|it| !is_class(it))
        .flat_map(|it| it.members().filter(|member| api.is_at_home(member, it) && !member.is_hidden()));
    let lists = [
        ("pages", "Related pages", outermost("page", "innerpage")),
        ("topics", "Topics", outermost("group", "innergroup")),
        ("modules", "Modules", outermost("group", "innergroup")),
        ("namespaces", "Namespaces", of_kind(&["namespace", "module"])),
        ("concepts", "Concepts", of_kind(&["concept"])),
        ("annotated", if is_c { "Data structures" } else { "Classes" }, classes.clone()),
        ("files", "Files", of_kind(&["file", "dir"])),
        ("examples", "Examples", of_kind(&["example"])),
        ("hierarchy", "Class hierarchy", classes.iter().copied().filter(is_root).collect()),
        ("classes", if is_c { "Data structure index" } else { "Class index" }, classes),
        ("globals", "Function and type index", globals.filter(|member| !api.name(member).is_empty()).collect()),
    ];
    let mut lists: Vec<_> = lists.into_iter().map(|(name, title, entries)| PageList { name, title, entries }).collect();
    lists.retain(|it| !it.entries.is_empty() || ALWAYS_WRITTEN.contains(&it.name) || layout.named.contains(it.name));
    for list in &mut lists {
        list.entries.sort_by_cached_key(|entry| sort_key(api, entry));
    }
    lists
}

fn sort_key(api: &Api, entry: &Element) -> String {
    if entry.name == "compounddef" { title(entry).to_lowercase() } else { api.name(entry).to_lowercase() }
}

impl Writer<'_> {
    pub(super) fn index_page(&mut self, main: Option<&Element>, lists: &[PageList]) -> Vec<Block> {
        let heading = main.map(title).filter(|title| title != "index" && title != "notitle");
        let heading = Inline::Text(heading.unwrap_or_else(|| "API reference".into()));
        let mut blocks = vec![self.heading(1, vec![heading], "page-title")];
        blocks.extend(main.map(|main| self.introduction(main)).unwrap_or_default());
        if blocks.iter().skip(1).any(|block| matches!(block, Block::Heading(_))) {
            blocks.push(self.heading(2, vec![Inline::text("Reference")], "reference-lists"));
        }
        let below = main.into_iter().flat_map(|main| self.api.inner(main, "innerpage")).map(Element::id);
        // Doxygen 1.9.8 renamed `modules` to `topics`.
        let lists = lists.iter().filter(|list| !list.entries.is_empty() && list.name != "modules");
        blocks.extend(self.toctree(below.chain(lists.map(|list| list.name)), false));
        blocks
    }

    pub(super) fn list_page(&mut self, list: &PageList) -> Vec<Block> {
        let mut blocks = vec![self.heading(1, vec![Inline::text(list.title)], "page-title")];
        match list.name {
            _ if list.entries.is_empty() => blocks.push(Block::Paragraph(vec![Inline::text("There are none.")])),
            "classes" | "globals" => blocks.extend(self.alphabet(&list.entries)),
            "hierarchy" => blocks.push(self.hierarchy(&list.entries, &mut Vec::new())),
            _ => {
                blocks.extend(self.overview(&list.entries, label));
                blocks.extend(self.toctree(list.entries.iter().map(|entry| entry.id()), true));
            }
        }
        blocks
    }

    fn alphabet(&mut self, entries: &[&Element]) -> Vec<Block> {
        let api = self.api;
        let initial = |entry: &Element| api.name(entry).chars().next().unwrap_or('_').to_ascii_uppercase();
        let mut blocks = Vec::new();
        for run in entries.chunk_by(|a, b| initial(a) == initial(b)) {
            let letter = initial(run[0]).to_string();
            blocks.push(self.heading(2, vec![Inline::text(&letter)], &format!("letter_{letter}")));
            let overloads = run.chunk_by(|a, b| api.name(a) == api.name(b)).map(|overloads| overloads[0]);
            let item = |it: &Element| vec![Block::Plain(self.link(it.id(), vec![Inline::text(api.name(it))]))];
            let list = List { numbering: None, items: overloads.map(item).collect() };
            blocks.push(Block::group("index", vec![Block::List(Box::new(list))]));
        }
        blocks
    }

    /// A class shows those derived from it where it first appears; a template may derive from itself.
    fn hierarchy(&self, classes: &[&Element], seen: &mut Vec<String>) -> Block {
        let item = |class: &&Element| {
            let is_new = !seen.iter().any(|id| id == class.id());
            seen.push(class.id().to_owned());
            let derived: Vec<_> = self.api.inner(class, "derivedcompoundref").filter(|_| is_new).collect();
            let name = Block::Paragraph(self.link(class.id(), vec![label(class)]));
            without_paragraph_spacing(
                [name].into_iter().chain((!derived.is_empty()).then(|| self.hierarchy(&derived, seen))).collect(),
            )
        };
        Block::List(Box::new(List { numbering: None, items: classes.iter().map(item).collect() }))
    }
}
