//! The tree of all that can be reached from the root page, and the reading order.

use std::ops::Index;

use rustc_hash::FxHashSet;

use super::listing::Item;
use super::{EntryTarget, PageId, ResolvedToctree, Site};
use crate::diagnostic::{Code, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeId(usize);

pub struct Node {
    pub target: EntryTarget,
    pub title: String,
    /// Set on the first node of each toctree; empty if that has no caption.
    pub caption: Option<String>,
    pub parent: Option<NodeId>,
    /// Its index among its parent's children.
    pub position: usize,
    pub children: Vec<NodeId>,
}

/// A page that is listed several times has its place where a depth-first walk first meets it;
/// elsewhere it is a mention.
#[derive(Default)]
pub struct Navigation {
    /// In depth-first order.
    nodes: Vec<Node>,
    node_of: Vec<Option<NodeId>>,
}

/// A page whose listings are being walked.
struct Visit<'s> {
    page: PageId,
    /// The page's node, then the last node at each depth of a plain index's lists.
    parents: Vec<NodeId>,
    items: Box<dyn Iterator<Item = (&'s ResolvedToctree, usize, &'s Item)> + 's>,
}

impl Navigation {
    pub const ROOT: NodeId = NodeId(0);

    /// Keeps its own stack, since a chain of pages can be deeper than a thread's.
    pub(super) fn new(site: &Site, findings: &mut Vec<Diagnostic>) -> Self {
        let visit = |page, node| {
            let items = site
                .toctrees(page)
                .iter()
                .flat_map(|listing| listing.items.iter().enumerate().map(move |(at, item)| (listing, at, item)));
            Visit { page, parents: vec![node], items: Box::new(items) }
        };
        let mut navigation = Self { nodes: Vec::new(), node_of: vec![None; site.pages.len()] };
        let mut is_open = vec![false; site.pages.len()];
        // A glob can close a cycle through every page that it matches, and is reported once.
        let mut cyclic_entries = FxHashSet::default();
        navigation.add(EntryTarget::Page(site.root), site[site.root].title(), None, None);
        is_open[site.root.0] = true;
        let mut stack = vec![visit(site.root, Self::ROOT)];
        while let Some(current) = stack.last_mut() {
            let Some((listing, at, item)) = current.items.next() else {
                is_open[current.page.0] = false;
                stack.pop();
                continue;
            };
            let listed = match item.target {
                EntryTarget::Page(page) if is_open[page.0] => {
                    if cyclic_entries.insert((std::ptr::from_ref(listing), item.entry)) {
                        findings.push(cycle(site, &stack, page, listing, item));
                    }
                    continue;
                }
                EntryTarget::Page(page) if navigation.node_of(page).is_some() => EntryTarget::LinkToPage(page),
                ref listed => listed.clone(),
            };
            current.parents.truncate(item.depth + 1);
            let caption = (at == 0).then(|| listing.toctree.options.caption.clone().unwrap_or_default());
            let node = navigation.add(listed, site.item_title(listing, item), caption, current.parents.last().copied());
            current.parents.push(node);
            if let EntryTarget::Page(page) = navigation[node].target {
                is_open[page.0] = true;
                stack.push(visit(page, node));
            }
        }
        navigation
    }

    fn add(&mut self, listed: EntryTarget, title: &str, caption: Option<String>, parent: Option<NodeId>) -> NodeId {
        let id = NodeId(self.nodes.len());
        if let EntryTarget::Page(page) = listed {
            self.node_of[page.0] = Some(id);
        }
        let position = parent.map_or(0, |parent| {
            self.nodes[parent.0].children.push(id);
            self[parent].children.len() - 1
        });
        self.nodes.push(Node {
            target: listed,
            title: title.to_owned(),
            caption,
            parent,
            position,
            children: Vec::new(),
        });
        id
    }

    pub fn node_ids(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// `None` also while a plain index is being read, before there is any navigation.
    pub fn node_of(&self, page: PageId) -> Option<NodeId> {
        *self.node_of.get(page.0)?
    }

    /// From the node's parent up to the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[node].parent, |above| self[*above].parent)
    }

    pub fn reading_order(&self) -> impl Iterator<Item = PageId> {
        self.nodes.iter().filter_map(|node| if let EntryTarget::Page(page) = node.target { Some(page) } else { None })
    }

    pub fn next(&self, node: NodeId) -> Option<NodeId> {
        self.first_page(node.0 + 1..self.nodes.len())
    }

    pub fn previous(&self, node: NodeId) -> Option<NodeId> {
        self.first_page((0..node.0).rev())
    }

    fn first_page(&self, indexes: impl Iterator<Item = usize>) -> Option<NodeId> {
        indexes.map(NodeId).find(|id| matches!(self[*id].target, EntryTarget::Page(_)))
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

fn cycle(site: &Site, stack: &[Visit], page: PageId, listing: &ResolvedToctree, item: &Item) -> Diagnostic {
    const LONGEST_SHOWN: usize = 20;
    let members =
        stack.iter().map(|visit| visit.page).skip_while(|open| *open != page).take(LONGEST_SHOWN).chain([page]);
    let chain: Vec<&str> = members.map(|member| &*site[member].name).collect();
    let message = format!("the toctrees form a cycle: {}", chain.join(" → "));
    let entry = listing.entry(item);
    let help = if entry.is_glob {
        "narrow this pattern, so that it matches no page above this one"
    } else {
        "remove this entry; for a link to the listing page itself, write `self`"
    };
    Diagnostic::new(Code::ToctreeCycle, entry.span.clone(), message, help)
}
