//! Visits every node of a tree in reading order.

use super::{Block, HtmlPart, Inline, PanelKind, Reference};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Block(&'a Block),
    Inline(&'a Inline),
    /// The start of a definition's term. A term is not a block, but its words must not run into those before it.
    Term,
}

/// A node is visited before its children.
pub fn walk<'a>(blocks: &'a [Block], visit: &mut impl FnMut(Node<'a>)) {
    for block in blocks {
        visit(Node::Block(block));
        match block {
            Block::Heading(heading) => walk_inlines(&heading.content, visit),
            Block::Paragraph(content) | Block::Plain(content) | Block::Preformatted(content) => {
                walk_inlines(content, visit)
            }
            Block::Quote(body) => walk(body, visit),
            Block::List(list) => {
                for item in &list.items {
                    walk(item, visit);
                }
            }
            Block::Definitions(_, definitions) => {
                for definition in definitions {
                    for term in &definition.terms {
                        visit(Node::Term);
                        walk_inlines(term, visit);
                    }
                    walk(&definition.body, visit);
                }
            }
            Block::Table(table) => {
                for cell in table.rows.iter().flatten() {
                    walk(&cell.body, visit);
                }
            }
            Block::Figure(figure) => {
                walk_inlines(&figure.caption, visit);
                walk(&figure.body, visit);
                walk(&figure.legend, visit);
            }
            Block::Panel(panel) => {
                walk_inlines(&panel.title, visit);
                walk(&panel.body, visit);
            }
            Block::Footnote(footnote) => walk(&footnote.body, visit),
            Block::Code(_)
            | Block::Math(_)
            | Block::Diagram(_)
            | Block::Html(_)
            | Block::Toctree(_)
            | Block::ExternalToctrees
            | Block::Contents(_)
            | Block::Target(_)
            | Block::Rule => {}
        }
    }
}

fn walk_inlines<'a>(content: &'a [Inline], visit: &mut impl FnMut(Node<'a>)) {
    for inline in content {
        visit(Node::Inline(inline));
        match inline {
            Inline::Styled(_, content) => walk_inlines(content, visit),
            Inline::Link(link) => walk_inlines(&link.content, visit),
            _ => {}
        }
    }
}

/// Every link, image and URL attribute in `blocks`.
pub fn references(blocks: &[Block]) -> Vec<&Reference> {
    let mut found = Vec::new();
    walk(blocks, &mut |node| match node {
        Node::Inline(Inline::Link(link)) => found.push(&link.reference),
        Node::Inline(Inline::Image(image)) => found.push(&image.reference),
        Node::Inline(Inline::Html(html)) | Node::Block(Block::Html(html)) => {
            for part in &html.parts {
                if let HtmlPart::Url(reference) = part {
                    found.push(reference);
                }
            }
        }
        Node::Block(Block::Panel(panel)) => {
            if let PanelKind::Card { link: Some(link) } = &panel.kind {
                found.push(link);
            }
        }
        _ => {}
    });
    found
}
