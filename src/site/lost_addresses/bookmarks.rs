//! The places in a page that a reader could bookmark.

use std::slice;

use rustc_hash::FxHashSet;

use crate::document::{Block, Heading, Inline, Node, Page, Target, TargetKind, plain_text, walk};

#[derive(Clone, Copy, PartialEq)]
pub enum BookmarkKind {
    Heading,
    Label,
    Term,
    Option,
    Symbol,
}

impl BookmarkKind {
    /// What a message calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Heading => "heading",
            Self::Label => "label",
            Self::Term => "term",
            Self::Option => "option",
            Self::Symbol => "symbol",
        }
    }
}

pub struct Bookmark<'p> {
    pub kind: BookmarkKind,
    pub anchor: &'p str,
    /// A heading's title, or the name of a label, a term or a symbol.
    pub name: String,
    /// For a heading, its further ids.
    pub aliases: &'p [String],
    /// For a heading, the words between it and the next heading.
    pub words: Vec<&'p str>,
    /// For a label, the anchor of the heading or the figure that it names. Otherwise it is empty.
    pub labelled_anchor: &'p str,
}

/// The headings come first.
pub fn of(page: &Page) -> Vec<Bookmark<'_>> {
    let mut bookmarks: Vec<Bookmark> = Vec::new();
    for block in &page.document.blocks {
        if let Block::Heading(heading) = block {
            bookmarks.push(Bookmark::of_heading(heading));
        } else if let Some(heading) = bookmarks.last_mut() {
            add_words(block, &mut heading.words);
        }
    }
    bookmarks.extend(page.outline.targets.iter().filter_map(|target| Bookmark::of_target(page, target)));
    let mut seen = FxHashSet::default();
    bookmarks.retain(|bookmark| !bookmark.anchor.is_empty() && !bookmark.is_counted() && seen.insert(bookmark.anchor));
    bookmarks
}

impl<'p> Bookmark<'p> {
    fn of_heading(heading: &'p Heading) -> Self {
        Self {
            kind: BookmarkKind::Heading,
            anchor: &heading.anchor,
            name: plain_text(&heading.content).trim().to_owned(),
            aliases: &heading.aliases,
            words: Vec::new(),
            labelled_anchor: "",
        }
    }

    fn of_target(page: &'p Page, target: &'p Target) -> Option<Self> {
        let kind = match target.kind {
            TargetKind::Label => BookmarkKind::Label,
            TargetKind::Term => BookmarkKind::Term,
            TargetKind::Option => BookmarkKind::Option,
            // Doxygen's symbols come and go with the headers.
            TargetKind::Symbol if !target.is_from_doxygen => BookmarkKind::Symbol,
            _ => return None,
        };
        Some(Self {
            kind,
            anchor: &target.anchor,
            name: target.name.clone(),
            aliases: &[],
            words: Vec::new(),
            labelled_anchor: page.outline.anchors.get(&target.anchor).map_or("", |element| &element.own_anchor),
        })
    }

    pub fn is_heading(&self) -> bool {
        self.kind == BookmarkKind::Heading
    }

    /// Whether it is at the page's title, which is what a browser shows if it misses the anchor.
    pub fn is_at_top_of(&self, page: &Page) -> bool {
        let Some(first) = page.outline.first_section() else { return false };
        let is_title = first.level == 1 || page.outline.sections().count() == 1;
        is_title && (first.anchor == self.anchor || first.anchor == self.labelled_anchor)
    }

    /// Whether the anchor ends in a counter, as `id3` and `example-2` do. It changes whenever
    /// something is added above it. The number in the anchor of "Step 2" is no counter.
    fn is_counted(&self) -> bool {
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        let stem = self.anchor.trim_end_matches(|c: char| c.is_ascii_digit());
        let ends_in_number = stem.len() < self.anchor.len() && (stem == "id" || stem.ends_with('-'));
        ends_in_number && !digits(&self.name).ends_with(&digits(self.anchor))
    }
}

fn add_words<'p>(block: &'p Block, words: &mut Vec<&'p str>) {
    walk(slice::from_ref(block), &mut |node| match node {
        Node::Inline(Inline::Text(text) | Inline::Code(text)) => words.extend(text.split_whitespace()),
        Node::Block(Block::Code(code)) => words.extend(code.text.split_whitespace()),
        _ => {}
    });
}
