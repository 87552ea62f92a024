//! The tree of all that can be reached from the root page, and the reading order.

use std::ops::Index;

use rustc_hash::FxHashSet;

use super::pages::Pages;
use super::toctrees::{Item, Toctrees};
use super::{EntryTarget, PageId, ResolvedToctree};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::ToctreeEntry;

const MAX_PAGES_SHOWN_OF_CYCLE: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeId(usize);

pub struct Node {
    pub target: EntryTarget,
    pub title: String,
    /// It is set on the first node of each toctree, and is empty if that toctree has no caption.
    pub caption: Option<String>,
    pub parent: Option<NodeId>,
    /// Its index among its parent's children.
    pub position: usize,
    pub children: Vec<NodeId>,
}

/// A page that is listed several times has its place where a depth-first walk first meets it.
/// Its other entries are only links to it.
pub struct Navigation {
    /// In depth-first order.
    nodes: Vec<Node>,
    /// By page.
    node_of: Vec<Option<NodeId>>,
}

impl Navigation {
    pub const ROOT: NodeId = NodeId(0);

    /// Adds a finding for each cycle. It does not recurse, because a chain of pages could overflow the stack.
    pub(super) fn new(pages: &Pages, toctrees: &Toctrees, root: PageId, findings: &mut Vec<Diagnostic>) -> Self {
        let mut navigation = Self { nodes: Vec::with_capacity(pages.count()), node_of: vec![None; pages.count()] };
        navigation.add(EntryTarget::Page(root), pages[root].title(), None, None);
        let mut stack = vec![Visit::new(root, Self::ROOT, toctrees)];
        let mut is_on_stack = vec![false; pages.count()];
        is_on_stack[root.index()] = true;
        // A glob can close a cycle through every page that it matches, but is reported only once.
        let mut reported_entries = FxHashSet::default();

        while let Some(visit) = stack.last_mut() {
            let Some((resolved, item)) = visit.next_item() else {
                is_on_stack[visit.page.index()] = false;
                stack.pop();
                continue;
            };
            let target = match item.target {
                EntryTarget::Page(page) if is_on_stack[page.index()] => {
                    if reported_entries.insert((std::ptr::from_ref(resolved), item.entry)) {
                        findings.push(cycle(pages, &stack, page, resolved.entry(item)));
                    }
                    continue;
                }
                EntryTarget::Page(page) if navigation.node_of(page).is_some() => EntryTarget::LinkToPage(page),
                _ => item.target.clone(),
            };
            let mut caption = None;
            if visit.is_at_first_item() {
                caption = Some(resolved.toctree.options.caption.clone().unwrap_or_default());
            }
            visit.parents.truncate(item.depth + 1);
            let node = navigation.add(target, resolved.title_of(item, pages), caption, visit.parents.last().copied());
            visit.parents.push(node);
            if let Some(page) = navigation[node].target.page()
                && !toctrees.of(page).is_empty()
            {
                is_on_stack[page.index()] = true;
                stack.push(Visit::new(page, node, toctrees));
            }
        }
        navigation
    }

    fn add(&mut self, target: EntryTarget, title: &str, caption: Option<String>, parent: Option<NodeId>) -> NodeId {
        let id = NodeId(self.nodes.len());
        if let Some(page) = target.page() {
            self.node_of[page.index()] = Some(id);
        }
        let mut position = 0;
        if let Some(parent) = parent {
            let siblings = &mut self.nodes[parent.0].children;
            position = siblings.len();
            siblings.push(id);
        }
        self.nodes.push(Node { target, title: title.to_owned(), caption, parent, position, children: Vec::new() });
        id
    }

    pub fn node_ids(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub fn node_of(&self, page: PageId) -> Option<NodeId> {
        self.node_of[page.index()]
    }

    /// From the node's parent up to the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[node].parent, |above| self[*above].parent)
    }

    pub fn reading_order(&self) -> impl Iterator<Item = PageId> {
        self.nodes.iter().filter_map(|node| node.target.page())
    }

    /// The node of the next page in reading order.
    pub fn next(&self, node: NodeId) -> Option<NodeId> {
        self.first_page(node.0 + 1..self.nodes.len())
    }

    pub fn previous(&self, node: NodeId) -> Option<NodeId> {
        self.first_page((0..node.0).rev())
    }

    fn first_page(&self, indexes: impl Iterator<Item = usize>) -> Option<NodeId> {
        indexes.map(NodeId).find(|node| self[*node].target.page().is_some())
    }
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0
    }
}

impl Index<NodeId> for Navigation {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

/// A page whose toctrees are being walked.
struct Visit<'s> {
    page: PageId,
    /// The page's node, and then the last node at each depth of a plain index's lists.
    parents: Vec<NodeId>,
    /// The toctree that is being walked, and those after it.
    remaining: &'s [ResolvedToctree],
    /// How many items of that toctree have been taken.
    taken: usize,
}

impl<'s> Visit<'s> {
    fn new(page: PageId, node: NodeId, toctrees: &'s Toctrees) -> Self {
        Self { page, parents: vec![node], remaining: toctrees.of(page), taken: 0 }
    }

    fn next_item(&mut self) -> Option<(&'s ResolvedToctree, &'s Item)> {
        loop {
            let (resolved, following) = self.remaining.split_first()?;
            if let Some(item) = resolved.items.get(self.taken) {
                self.taken += 1;
                return Some((resolved, item));
            }
            self.remaining = following;
            self.taken = 0;
        }
    }

    /// Whether the item that was taken last is the first of its toctree.
    fn is_at_first_item(&self) -> bool {
        self.taken == 1
    }
}

/// `entry` lists `page`, which is on the `stack` already.
fn cycle(pages: &Pages, stack: &[Visit], page: PageId, entry: &ToctreeEntry) -> Diagnostic {
    let members = stack.iter().map(|visit| visit.page).skip_while(|above| *above != page);
    let shown = members.take(MAX_PAGES_SHOWN_OF_CYCLE).chain([page]);
    let names: Vec<&str> = shown.map(|member| &*pages[member].name).collect();
    let message = format!("the toctrees form a cycle: {}", names.join(" → "));
    let help = if entry.is_glob {
        "narrow this pattern, so that it matches no page above this one"
    } else {
        "remove this entry; for a link to the listing page itself, write `self`"
    };
    Diagnostic::new(Code::ToctreeCycle, entry.span.clone(), message, help)
}
