//! What `todolist` shows: the words of every `todo`, each with a link to its place.

use crate::document::{Block, Inline, List, Node, Page, Reference, ReferenceKind, plain_text, walk};
use crate::source::path;

/// One list, or nothing if the pages have no `todo`.
pub fn list<'p>(pages: impl Iterator<Item = &'p Page>) -> Vec<Block> {
    let items: Vec<Vec<Block>> = pages.flat_map(list_items).collect();
    if items.is_empty() {
        return Vec::new();
    }
    vec![Block::List(Box::new(List { numbering: None, items }))]
}

fn list_items(page: &Page) -> Vec<Vec<Block>> {
    let mut items = Vec::new();
    // The parser puts a label before every todo.
    let mut anchor = "";
    walk(&page.document.blocks, &mut |node| match node {
        Node::Block(Block::Target(target)) => anchor = &target.anchor,
        Node::Block(Block::Panel(panel)) if panel.classes == "todo" || panel.classes.starts_with("todo ") => {
            let address = format!("/{}#{anchor}", path::to_url(&page.name.html_path()));
            let reference = Reference::new(ReferenceKind::Address, address, page.source.first_line());
            let link = Inline::link(reference, vec![Inline::text(page.title())]);
            items.push(vec![Block::Plain(vec![link, Inline::text(format!(": {}", words(&panel.body)))])]);
        }
        _ => {}
    });
    items
}

/// The text without its links and ids, which are valid only on the todo's own page.
fn words(blocks: &[Block]) -> String {
    let mut paragraphs = Vec::new();
    walk(blocks, &mut |node| match node {
        Node::Block(Block::Paragraph(content) | Block::Plain(content)) => paragraphs.push(plain_text(content)),
        Node::Block(Block::Code(code)) => paragraphs.push(code.text.to_string()),
        _ => {}
    });
    paragraphs.join(" ")
}
