//! What `todolist` shows: the words of every `todo`, each with a link to its place.

use super::{PageId, Site};
use crate::document::{Block, Inline, List, Node, Reference, ReferenceKind, plain_text, walk};
use crate::source::path;

impl Site {
    pub fn todo_list(&self) -> &[Block] {
        self.todo_list.get_or_init(|| {
            let pages = self.page_ids().filter(|page| !self.is_fragment(*page));
            let items: Vec<Vec<Block>> = pages.flat_map(|page| todos(self, page)).collect();
            if items.is_empty() { Vec::new() } else { vec![Block::List(Box::new(List { numbering: None, items }))] }
        })
    }
}

fn todos(site: &Site, page: PageId) -> Vec<Vec<Block>> {
    let page = &site[page];
    let mut items = Vec::new();
    // A todo always has a label before it.
    let mut anchor = "";
    walk(&page.document.blocks, &mut |node| match node {
        Node::Block(Block::Target(target)) => anchor = &target.anchor,
        Node::Block(Block::Panel(panel)) if panel.classes == "todo" || panel.classes.starts_with("todo ") => {
            let address = format!("/{}#{anchor}", path::to_url(&page.name.html_path()));
            let place = Reference::new(ReferenceKind::Address, address, page.source.first_line());
            let link = Inline::link(place, vec![Inline::text(page.title())]);
            items.push(vec![Block::Plain(vec![link, Inline::Text(format!(": {}", words(&panel.body)))])]);
        }
        _ => {}
    });
    items
}

/// Without links and ids, which hold only on the todo's own page.
fn words(blocks: &[Block]) -> String {
    let mut paragraphs = Vec::new();
    walk(blocks, &mut |node| match node {
        Node::Block(Block::Paragraph(content) | Block::Plain(content)) => paragraphs.push(plain_text(content)),
        Node::Block(Block::Code(code)) => paragraphs.push(code.text.clone()),
        _ => {}
    });
    paragraphs.join(" ")
}
