//! What the rest of the site needs to know about a document.

use std::slice;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Anchor, Block, Diagram, FigureKind, Inline, Node, Reference, Target, TargetKind, Toctree, normalize_name,
    plain_text, walk,
};
use crate::symbol::{Kind, Symbol};

#[derive(Default)]
pub struct Outline {
    /// The sections and toctrees, nested as the headings nest them.
    pub parts: Vec<Part>,
    /// How many of the parts come before the first section.
    leading_toctrees: usize,
    pub toctrees: Vec<Arc<Toctree>>,
    /// Every id in the page, with what a link to it shows.
    pub anchors: FxHashMap<Anchor, Place>,
    pub targets: Vec<Target>,
    /// What reST hyperlink names lead to, by normalized name.
    pub local_names: FxHashMap<String, Result<Anchor, Reference>>,
    /// The anchor and the mark of each footnote, by label.
    pub footnotes: FxHashMap<String, (Anchor, String)>,
    pub figures: Vec<(FigureKind, Anchor)>,
    pub diagrams: Vec<Arc<Diagram>>,
}

pub enum Part {
    Section(Section),
    /// An index into [`Outline::toctrees`].
    Toctree(usize),
    /// The entry of a symbol, with its members as its parts.
    Symbol(Section),
}

pub struct Section {
    pub level: usize,
    pub title: String,
    pub anchor: Anchor,
    pub parts: Vec<Part>,
}

/// The heading, figure or equation that an id belongs to.
#[derive(Clone, Default)]
pub struct Place {
    /// Empty where the id marks plain text.
    pub title: String,
    /// The anchor under which its number is kept.
    pub owner: Anchor,
}

impl Outline {
    pub fn of(blocks: &[Block]) -> Self {
        let mut outline = Self::default();
        let mut labels = Vec::new();
        for block in blocks {
            if let Block::Heading(heading) = block {
                let title = title(&heading.content);
                let section =
                    Section { level: heading.level, title, anchor: heading.anchor.clone(), parts: Vec::new() };
                innermost(&mut outline.parts, heading.level).push(Part::Section(section));
            }
            walk(slice::from_ref(block), &mut |node| outline.note(node, &mut labels));
        }
        outline.leading_toctrees = outline.parts.iter().take_while(|part| matches!(part, Part::Toctree(_))).count();
        outline
    }

    /// The outermost ones.
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        sections(&self.parts)
    }

    pub fn first_section(&self) -> Option<&Section> {
        sections(&self.parts[self.leading_toctrees..]).next()
    }

    pub fn section(&self, anchor: &str) -> Option<&Section> {
        fn find<'a>(parts: &'a [Part], anchor: &str) -> Option<&'a Section> {
            sections(parts)
                .find_map(|section| if section.anchor == anchor { Some(section) } else { find(&section.parts, anchor) })
        }
        find(&self.parts, anchor)
    }

    /// The sections under the title, or all of them if the page has several titles.
    pub fn body_sections(&self) -> Vec<&Section> {
        match self.sections().collect::<Vec<_>>()[..] {
            [title] => title.subsections().collect(),
            ref several => several.to_vec(),
        }
    }

    /// `labels` are the anchors of the targets that wait for the block that they name.
    fn note(&mut self, node: Node, labels: &mut Vec<Anchor>) {
        match node {
            Node::Block(Block::Target(target)) => {
                labels.extend(target.redirect.is_none().then(|| target.anchor.clone()));
                return self.add_target(target);
            }
            Node::Inline(Inline::Target(target)) => self.add_target(target),
            Node::Block(Block::Heading(heading)) => {
                let title = title(&heading.content);
                self.local_names.entry(normalize_name(&title)).or_insert_with(|| Ok(heading.anchor.clone()));
                labels.extend(heading.aliases.iter().cloned());
                self.name_place(labels, title, &heading.anchor);
            }
            Node::Block(Block::Figure(figure)) => {
                if !figure.caption.is_empty() {
                    self.figures.push((figure.kind, figure.anchor.clone()));
                }
                self.name_place(labels, title(&figure.caption), &figure.anchor);
            }
            Node::Block(Block::Diagram(diagram)) => self.diagrams.push(diagram.clone()),
            Node::Block(Block::Panel(panel)) => self.name_place(labels, title(&panel.title), ""),
            Node::Block(Block::Definitions(_, definitions)) => {
                let term = definitions.iter().flat_map(|definition| &definition.terms).next();
                self.name_place(labels, term.map(|term| title(term)).unwrap_or_default(), "");
            }
            Node::Block(Block::Math(equation)) => {
                self.name_place(labels, equation.number.map(|number| format!("({number})")).unwrap_or_default(), "");
            }
            Node::Block(Block::Footnote(footnote)) => {
                self.anchors.entry(footnote.anchor.clone()).or_default();
                self.local_names.entry(footnote.label.clone()).or_insert_with(|| Ok(footnote.anchor.clone()));
                self.footnotes.insert(footnote.label.clone(), (footnote.anchor.clone(), footnote.mark.clone()));
            }
            Node::Block(Block::Html(html)) | Node::Inline(Inline::Html(html)) => {
                for anchor in &html.anchors {
                    self.anchors.entry(anchor.clone()).or_default();
                }
            }
            Node::Block(Block::Toctree(toctree)) => {
                self.name_place(labels, toctree.options.caption.clone().unwrap_or_default(), "");
                innermost(&mut self.parts, usize::MAX).push(Part::Toctree(self.toctrees.len()));
                self.toctrees.push(toctree.clone());
            }
            _ => {}
        }
        labels.clear();
    }

    fn add_target(&mut self, target: &Target) {
        if matches!(target.kind, TargetKind::Label | TargetKind::Local) {
            let place = target.redirect.clone().map_or_else(|| Ok(target.anchor.clone()), Err);
            self.local_names.insert(target.name.clone(), place);
        }
        if target.redirect.is_none() {
            self.anchors.entry(target.anchor.clone()).or_default();
        }
        if target.redirect.is_none() && target.kind != TargetKind::Anchor {
            self.targets.push(target.clone());
        }
        if let Some(symbol) = &target.symbol
            && symbol.is_in_contents
            && !symbol.name.is_anonymous()
        {
            self.add_symbol_part(target, symbol);
        }
    }

    /// A member goes under the symbol before it, if that is its scope.
    fn add_symbol_part(&mut self, target: &Target, symbol: &Symbol) {
        let is_call = matches!(symbol.kind, Kind::Function | Kind::Other("function" | "method"));
        let title = format!("{}{}", target.name, if is_call { "()" } else { "" });
        let entry = Section { level: usize::MAX, title, anchor: target.anchor.clone(), parts: Vec::new() };
        let parts = innermost(&mut self.parts, usize::MAX);
        let is_scope = |outer: &Section| {
            target.name.strip_prefix(&outer.title).is_some_and(|rest| rest.starts_with(symbol.domain.separator()))
        };
        match parts.last_mut() {
            Some(Part::Symbol(outer)) if is_scope(outer) => outer.parts.push(Part::Symbol(entry)),
            _ => parts.push(Part::Symbol(entry)),
        }
    }

    fn name_place(&mut self, labels: &[Anchor], title: String, owner: &str) {
        let place = Place { title, owner: owner.to_owned() };
        for label in labels {
            self.anchors.insert(label.clone(), place.clone());
        }
        if !owner.is_empty() {
            self.anchors.insert(owner.to_owned(), place);
        }
    }
}

impl Section {
    pub fn subsections(&self) -> impl Iterator<Item = &Section> {
        sections(&self.parts)
    }
}

/// Cut short, since every link to the place may repeat it.
fn title(content: &[Inline]) -> String {
    const MAX_BYTES: usize = 1_000;
    let text = plain_text(content);
    text[..text.floor_char_boundary(MAX_BYTES)].trim().to_owned()
}

fn sections(parts: &[Part]) -> impl Iterator<Item = &Section> {
    parts.iter().filter_map(|part| match part {
        Part::Section(section) => Some(section),
        Part::Toctree(_) | Part::Symbol(_) => None,
    })
}

/// The parts of the last section that is still open to a heading of `level`.
fn innermost(parts: &mut Vec<Part>, level: usize) -> &mut Vec<Part> {
    if !matches!(parts.last(), Some(Part::Section(open)) if open.level < level) {
        return parts;
    }
    match parts.last_mut() {
        Some(Part::Section(open)) => innermost(&mut open.parts, level),
        _ => unreachable!("the last part was just seen to be a section"),
    }
}
