//! Cuts a page into the passages that search can lead to: sections, and the things they define.

use std::ops::Range;

use crate::document::{
    Block, Definition, DefinitionKind, HtmlPart, Inline, Node, Target, TargetKind, plain_text, walk,
};
use crate::render::summary;
use crate::site::{PageId, Site};

/// Enough for most passages, whose text then need not move as it grows.
const USUAL_TEXT_BYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
pub enum Rank {
    Section = 1,
    Page = 2,
    Symbol = 3,
}

pub struct Passage<'p> {
    /// Empty for the top of the page.
    pub anchor: &'p str,
    pub title: String,
    pub rank: Rank,
    pub text: String,
}

/// Those whose numbers are `wanted`; the top of the page is number 0.
pub fn of(site: &Site, id: PageId, wanted: Range<usize>) -> Vec<Passage<'_>> {
    let page = &site[id];
    let first_symbol = page.outline.targets.iter().find(|target| target.kind == TargetKind::Symbol);
    let subject_anchor = match first_symbol {
        Some(symbol) if page.document.is_api_reference && symbol.name == page.title() => Some(symbol.anchor.as_str()),
        _ => None,
    };
    let title_section = if summary::lacks_title(site, id) { None } else { page.outline.first_section() };
    let mut cutter = Cutter {
        site,
        wanted,
        title_anchor: title_section.map(|section| section.anchor.as_str()),
        subject_anchor,
        passages: Vec::new(),
        started_count: 0,
        is_current_wanted: false,
        is_in_heading: false,
        header_field: Vec::new(),
    };
    let top_rank = if subject_anchor.is_some() { Rank::Symbol } else { Rank::Page };
    cutter.start_passage("", top_rank, || summary::title(site, id).to_owned());
    walk(&page.document.blocks, &mut |node| cutter.visit(node));
    cutter.passages
}

struct Cutter<'p> {
    site: &'p Site,
    wanted: Range<usize>,
    /// Of the heading that is the page's title, which starts no passage of its own.
    title_anchor: Option<&'p str>,
    /// The page of a class opens with the class's own entry, and the two are one result.
    subject_anchor: Option<&'p str>,
    passages: Vec<Passage<'p>>,
    /// Also of those that are not wanted.
    started_count: usize,
    is_current_wanted: bool,
    is_in_heading: bool,
    /// It is left out: every entry of a header has its path, which would make them all match the words in it.
    header_field: Vec<&'p Inline>,
}

impl<'p> Cutter<'p> {
    fn visit(&mut self, node: Node<'p>) {
        match node {
            Node::Inline(inline) if self.header_field.iter().any(|skipped| std::ptr::eq(*skipped, inline)) => return,
            Node::Block(Block::Definitions(DefinitionKind::Fields, fields)) => {
                if let Some(field) = fields.iter().find(|field| summary::header_path(field).is_some()) {
                    self.header_field = inlines_of(field);
                }
            }
            Node::Block(Block::Heading(heading)) if self.title_anchor != Some(&heading.anchor) => {
                self.start_passage(&heading.anchor, Rank::Section, || plain_text(&heading.content));
            }
            Node::Block(Block::Target(target)) | Node::Inline(Inline::Target(target)) => self.visit_target(target),
            _ => {}
        }
        if let Node::Block(block) = node {
            self.is_in_heading = matches!(block, Block::Heading(_));
        }
        if self.is_current_wanted
            && !self.is_in_heading
            && let Some(current) = self.passages.last_mut()
        {
            push_words(&mut current.text, node, self.site);
        }
    }

    fn visit_target(&mut self, target: &'p Target) {
        let rank = match target.kind {
            TargetKind::Symbol if self.subject_anchor != Some(&target.anchor) => Rank::Symbol,
            TargetKind::Option | TargetKind::Term => Rank::Section,
            _ => return,
        };
        self.start_passage(&target.anchor, rank, || target.name.clone());
    }

    fn start_passage(&mut self, anchor: &'p str, rank: Rank, title: impl FnOnce() -> String) {
        self.is_current_wanted = self.wanted.contains(&self.started_count);
        self.started_count += 1;
        if self.is_current_wanted {
            self.passages.push(Passage { anchor, title: title(), rank, text: String::with_capacity(USUAL_TEXT_BYTES) });
        }
    }
}

fn inlines_of(field: &Definition) -> Vec<&Inline> {
    let mut inlines: Vec<&Inline> = field.terms.iter().flatten().collect();
    walk(&field.body, &mut |node| {
        if let Node::Inline(inline) = node {
            inlines.push(inline);
        }
    });
    inlines
}

fn push_words(text: &mut String, node: Node, site: &Site) {
    let separates_words = matches!(node, Node::Block(_) | Node::Term | Node::Inline(Inline::Break));
    if separates_words && !text.is_empty() && !text.ends_with(' ') {
        text.push(' ');
    }
    match node {
        Node::Inline(Inline::Text(words) | Inline::Code(words)) => text.push_str(words),
        Node::Block(Block::Code(code)) => {
            for line in code.text.lines() {
                text.push_str(line.trim_ascii());
                text.push(' ');
            }
        }
        Node::Block(Block::Html(html)) | Node::Inline(Inline::Html(html)) => {
            text.push_str(&html.text);
            if matches!(&html.parts[..], [HtmlPart::Markup(tag)] if tag.starts_with("<br")) {
                text.push(' ');
            }
        }
        Node::Block(Block::Diagram(diagram)) => {
            if let Some(svg) = site.drawings.svg(diagram) {
                text.push_str(&svg.labels);
            }
        }
        _ => {}
    }
}
