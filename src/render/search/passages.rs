//! Cuts a page into the passages that search can lead to: sections, and the things they define.

use std::ops::Range;

use crate::document::{Block, Definition, DefinitionKind, HtmlPart, Inline, Node, TargetKind, plain_text, walk};
use crate::render::summary;
use crate::site::{PageId, Site};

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
    let passage = |anchor, title: String, rank| Passage { anchor, title, rank, text: String::new() };
    // The page of a class opens with the class's own entry, and the two are one result.
    let first_symbol = page.outline.targets.iter().find(|target| target.kind == TargetKind::Symbol);
    let subject = first_symbol.filter(|symbol| page.document.is_api_reference && symbol.name == page.title());
    let top_rank = if subject.is_some() { Rank::Symbol } else { Rank::Page };
    let mut passages =
        Vec::from_iter(wanted.contains(&0).then(|| passage("", summary::title(site, id).to_owned(), top_rank)));
    let title_section = if summary::lacks_title(site, id) { None } else { page.outline.first_section() };
    let title_anchor = title_section.map(|section| &section.anchor);
    let (mut number, mut is_in_heading) = (0, false);
    // Every entry of a header has its path, which would make them all match the words in it.
    let mut header_field: Vec<&Inline> = Vec::new();
    walk(&page.document.blocks, &mut |node| {
        match node {
            Node::Block(Block::Definitions(DefinitionKind::Fields, fields)) => {
                if let Some(field) = fields.iter().find(|field| summary::header_path(field).is_some()) {
                    header_field = inlines_of(field);
                }
            }
            Node::Inline(inline) if header_field.iter().any(|it| std::ptr::eq(*it, inline)) => return,
            _ => {}
        }
        let mut start = |anchor, title: &dyn Fn() -> String, rank| {
            number += 1;
            passages.extend(wanted.contains(&number).then(|| passage(anchor, title(), rank)));
        };
        match node {
            Node::Block(Block::Heading(heading)) if Some(&heading.anchor) != title_anchor => {
                start(&heading.anchor, &|| plain_text(&heading.content), Rank::Section);
            }
            Node::Block(Block::Target(target)) | Node::Inline(Inline::Target(target)) => match target.kind {
                TargetKind::Symbol if subject.is_some_and(|subject| subject.anchor == target.anchor) => {}
                TargetKind::Symbol => start(&target.anchor, &|| target.name.clone(), Rank::Symbol),
                TargetKind::Option | TargetKind::Term => start(&target.anchor, &|| target.name.clone(), Rank::Section),
                _ => {}
            },
            _ => {}
        }
        if let Node::Block(block) = node {
            is_in_heading = matches!(block, Block::Heading(_));
        }
        if let Some(current) = passages.last_mut().filter(|_| !is_in_heading && wanted.contains(&number)) {
            push_words(&mut current.text, node);
            if let Node::Block(Block::Diagram(diagram)) = node {
                current.text.extend(site.drawings.svg(diagram).map(|svg| svg.labels.as_str()));
            }
        }
    });
    passages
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

fn push_words(text: &mut String, node: Node) {
    if matches!(node, Node::Block(_) | Node::Term | Node::Inline(Inline::Break))
        && !text.is_empty()
        && !text.ends_with(' ')
    {
        text.push(' ');
    }
    match node {
        Node::Inline(Inline::Text(words) | Inline::Code(words)) => text.push_str(words),
        Node::Block(Block::Code(code)) => code.text.lines().for_each(|line| text.extend([line.trim_ascii(), " "])),
        Node::Block(Block::Html(html)) | Node::Inline(Inline::Html(html)) => {
            text.push_str(&html.text);
            text.extend(matches!(&html.parts[..], [HtmlPart::Markup(tag)] if tag.starts_with("<br")).then_some(' '));
        }
        _ => {}
    }
}
