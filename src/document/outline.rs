//! The outline of a document: its sections, anchors and targets. The site resolves links and builds its
//! navigation from outlines alone, so it never has to walk the blocks of another page.

use std::sync::Arc;
use std::{mem, slice};

use rustc_hash::FxHashMap;

use super::{
    Anchor, Block, Diagram, FigureKind, Inline, Node, Reference, Target, TargetKind, Toctree, normalize_name,
    plain_text, walk, without_spare_capacity,
};
use crate::symbol::{Kind, Symbol};

/// A level below that of every heading, so that what has it goes into the innermost open section.
const INNERMOST_LEVEL: usize = usize::MAX;

#[derive(Default)]
pub struct Outline {
    /// The sections and toctrees, nested as the headings nest them.
    pub parts: Vec<OutlinePart>,
    /// How many of the parts come before the first section, so that finding the title need not pass over them.
    leading_toctrees: usize,
    pub toctrees: Vec<Arc<Toctree>>,
    /// Every id in the page, with the element that it leads to.
    pub anchors: FxHashMap<Anchor, AnchoredElement>,
    pub targets: Vec<Target>,
    /// What reST hyperlink names lead to, by normalized name.
    pub local_names: FxHashMap<String, LocalTarget>,
    /// The anchor and the mark of each footnote, by label.
    pub footnotes: FxHashMap<String, (Anchor, String)>,
    /// The figures, tables and listings that have a caption, and so may get a number.
    pub figures: Vec<(FigureKind, Anchor)>,
    pub diagrams: Vec<Arc<Diagram>>,
}

pub enum OutlinePart {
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
    pub parts: Vec<OutlinePart>,
}

/// The heading, figure or equation that an id leads to. Several ids may lead to the same one.
#[derive(Clone, Default)]
pub struct AnchoredElement {
    /// What a link to it shows. It is empty where the id marks plain text.
    pub title: String,
    /// The anchor of the heading or the figure itself, under which its number is kept. Other elements have none.
    pub own_anchor: Anchor,
}

/// What a reST hyperlink name leads to.
pub enum LocalTarget {
    /// A place in the same page.
    Anchor(Anchor),
    /// An address or another name, as in `.. _home: https://…`.
    Redirect(Box<Reference>),
}

impl LocalTarget {
    pub fn anchor(&self) -> Option<&Anchor> {
        match self {
            Self::Anchor(anchor) => Some(anchor),
            Self::Redirect(_) => None,
        }
    }
}

impl Outline {
    pub fn of(blocks: &[Block]) -> Self {
        let mut outline = Self::default();
        let mut labels = Vec::new();
        for block in blocks {
            if let Block::Heading(heading) = block {
                let title = title_text(&heading.content);
                let section =
                    Section { level: heading.level, title, anchor: heading.anchor.clone(), parts: Vec::new() };
                parts_of_open_section(&mut outline.parts, heading.level).push(OutlinePart::Section(section));
            }
            walk(slice::from_ref(block), &mut |node| outline.add_node(node, &mut labels));
        }
        remove_spare_capacity(&mut outline.parts);
        outline.leading_toctrees =
            outline.parts.iter().take_while(|part| matches!(part, OutlinePart::Toctree(_))).count();
        outline
    }

    /// The outermost sections.
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        sections(&self.parts)
    }

    pub fn first_section(&self) -> Option<&Section> {
        sections(&self.parts[self.leading_toctrees..]).next()
    }

    /// The section with this anchor, at any depth.
    pub fn section(&self, anchor: &str) -> Option<&Section> {
        find_section(&self.parts, anchor)
    }

    /// The addresses and the other names that the page's reST hyperlink names stand for.
    pub fn redirects(&self) -> impl Iterator<Item = &Reference> {
        self.local_names.values().filter_map(|target| match target {
            LocalTarget::Redirect(reference) => Some(&**reference),
            LocalTarget::Anchor(_) => None,
        })
    }

    /// The sections under the title, or the outermost ones if the page has several titles.
    pub fn body_sections(&self) -> Vec<&Section> {
        let outermost: Vec<&Section> = self.sections().collect();
        match outermost[..] {
            [title] => title.subsections().collect(),
            _ => outermost,
        }
    }

    /// A label names the block after it, so `labels` holds the anchors of those that came just before `node`.
    fn add_node(&mut self, node: Node, labels: &mut Vec<Anchor>) {
        match node {
            Node::Block(Block::Target(target)) => {
                if target.redirect.is_none() {
                    labels.push(target.anchor.clone());
                }
                self.add_target(target);
                return;
            }
            Node::Inline(Inline::Target(target)) => self.add_target(target),
            Node::Block(Block::Heading(heading)) => {
                let title = title_text(&heading.content);
                self.add_implicit_name(normalize_name(&title), &heading.anchor);
                labels.extend(heading.aliases.iter().cloned());
                self.add_element(labels, title, &heading.anchor);
            }
            Node::Block(Block::Figure(figure)) => {
                if !figure.caption.is_empty() {
                    self.figures.push((figure.kind, figure.anchor.clone()));
                }
                self.add_element(labels, title_text(&figure.caption), &figure.anchor);
            }
            Node::Block(Block::Diagram(diagram)) => self.diagrams.push(diagram.clone()),
            Node::Block(Block::Panel(panel)) => self.add_element(labels, title_text(&panel.title), ""),
            Node::Block(Block::Definitions(_, definitions)) => {
                let first_term = definitions.iter().find_map(|definition| definition.terms.first());
                let title = first_term.map(|term| title_text(term)).unwrap_or_default();
                self.add_element(labels, title, "");
            }
            Node::Block(Block::Math(equation)) => {
                let title = equation.number.map(|number| format!("({number})")).unwrap_or_default();
                self.add_element(labels, title, "");
            }
            Node::Block(Block::Footnote(footnote)) => {
                self.anchors.entry(footnote.anchor.clone()).or_default();
                self.add_implicit_name(footnote.label.clone(), &footnote.anchor);
                self.footnotes.insert(footnote.label.clone(), (footnote.anchor.clone(), footnote.mark.clone()));
            }
            Node::Block(Block::Html(html)) | Node::Inline(Inline::Html(html)) => {
                for anchor in &html.anchors {
                    self.anchors.entry(anchor.clone()).or_default();
                }
            }
            Node::Block(Block::Toctree(toctree)) => {
                self.add_element(labels, toctree.options.caption.clone().unwrap_or_default(), "");
                parts_of_open_section(&mut self.parts, INNERMOST_LEVEL).push(OutlinePart::Toctree(self.toctrees.len()));
                self.toctrees.push(toctree.clone());
            }
            _ => {}
        }
        labels.clear();
    }

    /// The title of a heading and the label of a footnote are hyperlink names too, unless the name is taken.
    fn add_implicit_name(&mut self, name: String, anchor: &Anchor) {
        self.local_names.entry(name).or_insert_with(|| LocalTarget::Anchor(anchor.clone()));
    }

    fn add_target(&mut self, target: &Target) {
        if matches!(target.kind, TargetKind::Label | TargetKind::Local) {
            let local_target = match &target.redirect {
                Some(reference) => LocalTarget::Redirect(Box::new(reference.clone())),
                None => LocalTarget::Anchor(target.anchor.clone()),
            };
            self.local_names.insert(target.name.clone(), local_target);
        }
        if target.redirect.is_none() {
            self.anchors.entry(target.anchor.clone()).or_default();
            if target.kind != TargetKind::Anchor {
                self.targets.push(target.clone());
            }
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
        let is_function = matches!(symbol.kind, Kind::Function | Kind::Other("function" | "method"));
        let title = format!("{}{}", target.name, if is_function { "()" } else { "" });
        let entry = Section { level: INNERMOST_LEVEL, title, anchor: target.anchor.clone(), parts: Vec::new() };
        let parts = parts_of_open_section(&mut self.parts, INNERMOST_LEVEL);
        let is_scope = |outer: &Section| {
            target.name.strip_prefix(&outer.title).is_some_and(|rest| rest.starts_with(symbol.domain.separator()))
        };
        match parts.last_mut() {
            Some(OutlinePart::Symbol(outer)) if is_scope(outer) => outer.parts.push(OutlinePart::Symbol(entry)),
            _ => parts.push(OutlinePart::Symbol(entry)),
        }
    }

    /// Makes `labels` lead to an element, and its `own_anchor` too unless that is empty.
    fn add_element(&mut self, labels: &[Anchor], title: String, own_anchor: &str) {
        let element = AnchoredElement { title, own_anchor: own_anchor.to_owned() };
        for label in labels {
            self.anchors.insert(label.clone(), element.clone());
        }
        if !own_anchor.is_empty() {
            self.anchors.insert(own_anchor.to_owned(), element);
        }
    }
}

impl Section {
    pub fn subsections(&self) -> impl Iterator<Item = &Section> {
        sections(&self.parts)
    }
}

/// The length of a title is limited, because every link to its element may repeat it.
fn title_text(content: &[Inline]) -> String {
    const MAX_BYTES: usize = 1_000;
    let text = plain_text(content);
    let title = text[..text.floor_char_boundary(MAX_BYTES)].trim();
    if title.len() == text.len() { text } else { title.to_owned() }
}

fn remove_spare_capacity(parts: &mut Vec<OutlinePart>) {
    *parts = without_spare_capacity(mem::take(parts));
    for part in parts {
        if let OutlinePart::Section(section) | OutlinePart::Symbol(section) = part {
            remove_spare_capacity(&mut section.parts);
        }
    }
}

fn sections(parts: &[OutlinePart]) -> impl Iterator<Item = &Section> {
    parts.iter().filter_map(|part| match part {
        OutlinePart::Section(section) => Some(section),
        OutlinePart::Toctree(_) | OutlinePart::Symbol(_) => None,
    })
}

fn find_section<'a>(parts: &'a [OutlinePart], anchor: &str) -> Option<&'a Section> {
    for section in sections(parts) {
        if section.anchor == anchor {
            return Some(section);
        }
        if let Some(inner) = find_section(&section.parts, anchor) {
            return Some(inner);
        }
    }
    None
}

/// The list that a heading of `level` goes into: the parts of the last section with a lower level.
fn parts_of_open_section(parts: &mut Vec<OutlinePart>, level: usize) -> &mut Vec<OutlinePart> {
    // The borrow checker does not allow returning `parts` from the `match` below.
    if !matches!(parts.last(), Some(OutlinePart::Section(open)) if open.level < level) {
        return parts;
    }
    match parts.last_mut() {
        Some(OutlinePart::Section(open)) => parts_of_open_section(&mut open.parts, level),
        _ => unreachable!("the last part was just seen to be a section"),
    }
}
