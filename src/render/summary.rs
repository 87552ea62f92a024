//! What is said of a page or an entry to readers who have not opened it yet.

use crate::document::{Block, Definition, Inline, PanelKind, ReferenceKind, plain_text};
use crate::render::print;
use crate::site::{LinkTarget, PageId, Site};

const MAX_DESCRIPTION_BYTES: usize = 200;
/// A shorter paragraph is a caption or a row of badges.
const MIN_DESCRIPTION_BYTES: usize = 30;

/// Whether no heading is the page's title. A root page that includes a README often has only lesser
/// headings, further down.
pub fn lacks_title(site: &Site, page: PageId) -> bool {
    let Some(first) = site[page].outline.first_section() else { return true };
    if page != site.root || first.level == 1 || site.config.settings.title.is_none() {
        return false;
    }
    let mut before_heading = site[page].document.blocks.iter().take_while(|block| !matches!(block, Block::Heading(_)));
    before_heading.any(|block| matches!(block, Block::Paragraph(_)))
}

pub fn title(site: &Site, page: PageId) -> &str {
    if !lacks_title(site, page) {
        return site[page].title();
    }
    match site.navigation.node_of(page) {
        _ if page == site.root => site.title(),
        Some(node) => &site.navigation[node].title,
        None => site[page].title(),
    }
}

/// The one that the page gives itself, or else the start of its first paragraph.
pub fn description(site: &Site, page: PageId) -> Option<String> {
    let document = &site[page].document;
    // Sphinx's key may go on, as in `description lang=en`.
    let own = document.html_meta.iter().find(|(key, _)| key.split_whitespace().next() == Some("description"));
    match own {
        Some((_, description)) => Some(on_one_line(description)),
        None => first_paragraph(site, page, &document.blocks).map(|text| shortened(&text)),
    }
}

/// What `field` holds, if it is the "Header" of an entry and names one file.
pub fn header_path(field: &Definition) -> Option<&[Inline]> {
    let ([label], [Block::Paragraph(path) | Block::Plain(path)]) = (&field.terms[..], &field.body[..]) else {
        return None;
    };
    let is_path = plain_text(label) == "Header" && !plain_text(path).contains([' ', '<', '"']);
    if is_path { Some(path) } else { None }
}

/// The start of a paragraph.
pub fn brief(site: &Site, page: PageId, content: &[Inline]) -> String {
    shortened(&on_one_line(&shown_text(site, page, content)))
}

fn first_paragraph(site: &Site, page: PageId, blocks: &[Block]) -> Option<String> {
    blocks.iter().find_map(|block| match block {
        Block::Paragraph(content) if has_own_words(site, page, content) => {
            let text = on_one_line(&shown_text(site, page, content));
            if text.len() >= MIN_DESCRIPTION_BYTES { Some(text) } else { None }
        }
        Block::Panel(panel) if matches!(panel.kind, PanelKind::Group) && !print::is_hidden(&panel.classes) => {
            first_paragraph(site, page, &panel.body)
        }
        _ => None,
    })
}

/// Whether there is more than links and pictures.
fn has_own_words(site: &Site, page: PageId, content: &[Inline]) -> bool {
    content.iter().any(|inline| match inline {
        Inline::Text(text) => text.contains(char::is_alphabetic),
        Inline::Styled(_, content) => has_own_words(site, page, content),
        // Any line of a root page might have named a page.
        Inline::Link(link) if link.reference.kind == ReferenceKind::ListedName => {
            matches!(print::follow(site, page, link).0, LinkTarget::NoLink)
        }
        _ => false,
    })
}

/// Like `plain_text`, but a link without text of its own shows its target's title.
pub fn shown_text(site: &Site, page: PageId, content: &[Inline]) -> String {
    let mut text = String::new();
    for inline in content {
        match inline {
            Inline::Link(link) if link.reference.kind == ReferenceKind::Footnote => {}
            Inline::Link(link) => text += &plain_text(&print::follow(site, page, link).1),
            Inline::Styled(_, content) => text += &shown_text(site, page, content),
            other => text += &plain_text(std::slice::from_ref(other)),
        }
    }
    text
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Cut after a sentence if that keeps at least half, or else after a word.
fn shortened(text: &str) -> String {
    if text.len() <= MAX_DESCRIPTION_BYTES {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(MAX_DESCRIPTION_BYTES)];
    match start.rfind(". ") {
        Some(end) if end >= MAX_DESCRIPTION_BYTES / 2 => start[..=end].to_owned(),
        _ => format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words)),
    }
}
