//! The places in a page that a reader could bookmark.

use std::slice;

use rustc_hash::FxHashSet;

use crate::document::{Block, Inline, Node, Page, TargetKind, plain_text, walk};

pub struct Bookmark<'p> {
    pub anchor: &'p str,
    /// What a message calls it, such as `heading`.
    pub noun: &'static str,
    /// A heading's title, or the name of a label, a term or a symbol.
    pub name: String,
    /// The further ids of a heading.
    pub aliases: &'p [String],
    /// Of a label: the anchor of the heading or the figure that it names.
    pub owner: &'p str,
    /// Of a heading: the words between it and the next.
    pub words: Vec<&'p str>,
}

impl Bookmark<'_> {
    pub fn is_heading(&self) -> bool {
        self.noun == "heading"
    }
}

/// Headings come first. Symbols that Doxygen gives are left out, since they follow the headers.
pub fn of(page: &Page) -> Vec<Bookmark<'_>> {
    let mut found: Vec<Bookmark> = Vec::new();
    for block in &page.document.blocks {
        if let Block::Heading(heading) = block {
            let (anchor, name) = (heading.anchor.as_str(), plain_text(&heading.content).trim().to_owned());
            found.push(Bookmark { anchor, noun: "heading", name, aliases: &heading.aliases, owner: "", words: vec![] });
        } else if let Some(last) = found.last_mut() {
            add_words(block, &mut last.words);
        }
    }
    for target in &page.outline.targets {
        let noun = match target.kind {
            TargetKind::Label => "label",
            TargetKind::Term => "term",
            TargetKind::Option => "option",
            TargetKind::Symbol if !target.is_from_doxygen => "symbol",
            _ => continue,
        };
        let owner = page.outline.anchors.get(&target.anchor).map_or("", |place| &place.own_anchor);
        let name = target.name.clone();
        found.push(Bookmark { anchor: &target.anchor, noun, name, aliases: &[], owner, words: Vec::new() });
    }
    let mut seen = FxHashSet::default();
    found.retain(|it| !it.anchor.is_empty() && !is_numbered(it) && seen.insert(it.anchor));
    found
}

/// Whether a browser that misses the anchor shows the same place, which is the top of the page.
pub fn is_at_top(page: &Page, bookmark: &Bookmark) -> bool {
    page.outline.first_section().is_some_and(|title| {
        let is_title = title.level == 1 || page.outline.sections().count() == 1;
        is_title && (title.anchor == bookmark.anchor || title.anchor == bookmark.owner)
    })
}

/// An id such as `id3` or `example-2` changes whenever something is added above it.
fn is_numbered(bookmark: &Bookmark) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let stem = bookmark.anchor.trim_end_matches(|c: char| c.is_ascii_digit());
    let ends_in_number = stem.len() < bookmark.anchor.len() && (stem == "id" || stem.ends_with('-'));
    ends_in_number && !digits(&bookmark.name).ends_with(&digits(bookmark.anchor))
}

fn add_words<'p>(block: &'p Block, words: &mut Vec<&'p str>) {
    walk(slice::from_ref(block), &mut |node| match node {
        Node::Inline(Inline::Text(text) | Inline::Code(text)) => words.extend(text.split_whitespace()),
        Node::Block(Block::Code(code)) => words.extend(code.text.split_whitespace()),
        _ => {}
    });
}
