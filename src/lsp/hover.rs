//! What the editor shows for a link under the mouse: the title of its target, and the first paragraph there.

use serde_json::{Value, json};

use super::cursor::{Cursor, Subject};
use super::places;
use crate::document::{Block, Inline, Node, Page, plain_text, walk};

pub fn at(cursor: &Cursor) -> Value {
    let markdown = match cursor.subject() {
        Some(Subject::Place { page, anchor }) => {
            let page = &cursor.site[page];
            format!("{}\n\n{}", title(page, &anchor), escape_markdown(&first_paragraph(page, &anchor)))
        }
        Some(Subject::Url(url)) => escape_markdown(&url),
        Some(Subject::File(_)) | None => return Value::Null,
    };
    json!({"contents": {"kind": "markdown", "value": markdown.trim_end()}})
}

/// A symbol's declaration, or else a title, in Markdown.
fn title(page: &Page, anchor: &str) -> String {
    if let Some(target) = places::target_with(page, anchor)
        && let Some(symbol) = &target.symbol
        && !symbol.declaration.is_empty()
    {
        return format!("```{}\n{}\n```", symbol.domain.name(), symbol.declaration);
    }
    let title = match page.outline.anchors.get(anchor) {
        Some(element) if !element.title.is_empty() => &element.title,
        _ => page.title(),
    };
    format!("**{}**", escape_markdown(title))
}

/// How far the search for the first paragraph has come.
#[derive(Clone, Copy, PartialEq)]
enum Search {
    BeforeAnchor,
    /// A label stands before its heading, so one heading may still come.
    AfterAnchor,
    AfterHeading,
    Done,
}

/// The first paragraph after `anchor`. It is empty if another heading, or an entry of a symbol, comes before that.
fn first_paragraph(page: &Page, anchor: &str) -> String {
    let mut search = if anchor.is_empty() { Search::AfterAnchor } else { Search::BeforeAnchor };
    let mut text = String::new();
    walk(&page.document.blocks, &mut |node| match (search, node) {
        (Search::BeforeAnchor, Node::Block(Block::Heading(heading))) if places::has_anchor(heading, anchor) => {
            search = Search::AfterHeading;
        }
        (Search::BeforeAnchor, Node::Block(Block::Target(target)) | Node::Inline(Inline::Target(target)))
            if target.anchor == anchor =>
        {
            search = Search::AfterAnchor;
        }
        (Search::BeforeAnchor | Search::Done, _) => {}
        (Search::AfterAnchor, Node::Block(Block::Heading(_))) => search = Search::AfterHeading,
        (_, Node::Block(Block::Heading(_) | Block::Definitions(..))) => search = Search::Done,
        (_, Node::Block(Block::Paragraph(content) | Block::Plain(content))) => {
            text = plain_text(content);
            search = Search::Done;
        }
        _ => {}
    });
    text
}

/// The editor shows Markdown, and the docs' text must stay text in it.
fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.replace('\n', " ").chars() {
        if "\\`*_[]<>#&~|".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
