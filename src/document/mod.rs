//! The format-neutral tree that every parser produces and every renderer consumes.
//!
//! A [`Document`] is immutable and knows nothing of other pages: its links are [`Reference`]s,
//! which the site resolves. Its [`Outline`] is all that other pages need to know about it.

mod diagram;
mod fields;
mod formula;
mod inline;
mod outline;
mod reference;
mod signature;
mod walk;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use arcstr::Substr;
pub use diagram::{Diagram, DiagramLanguage};
pub use fields::Fields;
pub use formula::Formula;
pub use inline::{Html, HtmlPart, Image, Inline, Link, Style, css_length, plain_text};
pub use outline::{LocalTarget, Outline, OutlinePart, Section};
pub use reference::{
    ANY_PROJECT, Anchor, Reference, ReferenceKind, Target, TargetKind, is_url, normalize_name, symbol_targets,
};
pub use signature::signature;
pub use walk::{Node, references, walk};

use crate::diagnostic::Diagnostic;
use crate::source::path::file_name;
use crate::source::{PageName, Source, Span};

/// A document, with its name in the site and the file that it was read from.
pub struct Page {
    pub name: PageName,
    pub source: Arc<Source>,
    pub document: Document,
    pub outline: Outline,
    /// What was found while reading the page. It is kept here so that a page that is not read again still reports it.
    pub findings: Vec<Diagnostic>,
}

impl Page {
    /// Typesets the document's formulas, which may use the macros in `math_preamble`, and makes its outline.
    pub fn new(
        name: PageName,
        source: Arc<Source>,
        document: Document,
        mut findings: Vec<Diagnostic>,
        math_preamble: &str,
    ) -> Self {
        findings.extend(formula::typeset_all(&document.blocks, math_preamble));
        let outline = Outline::of(&document.blocks);
        Self { name, source, document, outline, findings }
    }

    /// The first heading, or failing that the file's name.
    pub fn title(&self) -> &str {
        match self.outline.first_section() {
            Some(section) => &section.title,
            None => file_name(&self.name),
        }
    }
}

/// The content of a page, and what its markup says about the page as a whole.
#[derive(Default)]
pub struct Document {
    pub blocks: Vec<Block>,
    /// Front matter, or the field list that opens a reST page; nested values are left out.
    pub fields: BTreeMap<String, String>,
    /// Names and contents of `<meta>` tags.
    pub html_meta: BTreeMap<String, String>,
    /// The files that the page includes. Each is listed twice: as it was named, and with symlinks resolved.
    pub includes: Vec<std::path::PathBuf>,
    /// The toctrees that are not shown, as in an `only` block for another edition. Their pages are not orphans.
    pub toctrees_of_other_editions: Vec<Arc<Toctree>>,
    /// What `sectnum` asks for.
    pub section_numbering: Option<SectionNumbering>,
    /// Whether it lacks text that a step or Doxygen would have provided.
    pub is_incomplete: bool,
    /// Whether it is one of the pages that are made from Doxygen's output alone.
    pub is_api_reference: bool,
}

#[derive(Hash)]
pub struct SectionNumbering {
    pub depth: usize,
    /// The number of the first of the outermost sections.
    pub start: usize,
    pub prefix: String,
    pub suffix: String,
}

impl Document {
    /// A reST field such as `:orphan:` is on without a value.
    pub fn has_flag(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|value| !matches!(&*value.to_lowercase(), "false" | "no" | "off"))
    }
}

#[derive(Clone, Debug, Hash)]
pub enum Block {
    Heading(Box<Heading>),
    Paragraph(Vec<Inline>),
    /// Text without a paragraph's spacing, as in a tight list or a table cell.
    Plain(Vec<Inline>),
    Code(Box<Code>),
    /// Preformatted text that has markup of its own.
    Preformatted(Vec<Inline>),
    Quote(Vec<Block>),
    List(Box<List>),
    Definitions(DefinitionKind, Vec<Definition>),
    Table(Box<Table>),
    Figure(Box<Figure>),
    Panel(Box<Panel>),
    Math(Box<Equation>),
    Diagram(Arc<Diagram>),
    Html(Box<Html>),
    Footnote(Box<Footnote>),
    Toctree(Arc<Toctree>),
    /// Shows the entries that `_toc.yml` gives this page.
    ExternalToctrees,
    /// A list of this page's own sections.
    Contents(ContentsOptions),
    /// A label for whatever follows.
    Target(Box<Target>),
    Rule,
}

impl Block {
    pub fn code(text: impl Into<Substr>, language: &str) -> Self {
        Self::Code(Box::new(Code { text: text.into(), language: language.into(), ..Code::default() }))
    }

    pub fn target(target: Target) -> Self {
        Self::Target(Box::new(target))
    }

    pub fn panel(kind: PanelKind, title: Vec<Inline>, body: Vec<Block>) -> Self {
        Self::Panel(Box::new(Panel { kind, classes: String::new(), title, body }))
    }

    /// Blocks that are grouped only to give them CSS classes.
    pub fn group(classes: impl Into<String>, body: Vec<Block>) -> Self {
        Self::Panel(Box::new(Panel { kind: PanelKind::Group, classes: classes.into(), title: Vec::new(), body }))
    }
}

/// Only a heading at the top level of a document opens a section.
#[derive(Clone, Debug, Hash)]
pub struct Heading {
    pub level: usize,
    pub content: Vec<Inline>,
    pub anchor: Anchor,
    /// Further ids that lead here.
    pub aliases: Vec<Anchor>,
    pub span: Span,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Code {
    pub text: Substr,
    pub language: String,
    /// The number of the first line, if lines are numbered.
    pub numbered_from: Option<usize>,
    /// The lines to highlight, counted from 1 whatever `numbered_from` says.
    pub emphasized: Vec<RangeInclusive<usize>>,
}

#[derive(Clone, Debug, Hash)]
pub struct List {
    /// `None` for bullets.
    pub numbering: Option<Numbering>,
    pub items: Vec<Vec<Block>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Numbering {
    pub start: u64,
    /// How this style writes the number one: `1`, `a`, `A`, `i` or `I`.
    pub style: char,
}

/// What the terms of a definition list are.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum DefinitionKind {
    /// Words, as in a glossary.
    Terms,
    /// The names of a field list, such as `:Author:`.
    Fields,
    /// Options, functions and the like, whose terms are signatures.
    Objects,
}

#[derive(Clone, Debug, Hash)]
pub struct Definition {
    pub terms: Vec<Vec<Inline>>,
    pub body: Vec<Block>,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Table {
    pub rows: Vec<Vec<Cell>>,
    pub header_rows: usize,
    pub header_columns: usize,
    /// By column; may be shorter than a row.
    pub alignments: Vec<Option<Alignment>>,
    /// Relative widths by column; empty to fit the content.
    pub widths: Vec<u32>,
}

#[derive(Clone, Debug, Hash)]
pub struct Cell {
    pub body: Vec<Block>,
    /// How many columns and rows it spans.
    pub columns: usize,
    pub rows: usize,
}

impl Cell {
    pub fn new(body: Vec<Block>) -> Self {
        Self { body: without_paragraph_spacing(body), columns: 1, rows: 1 }
    }
}

/// Turns a paragraph that is alone in a cell or an item, or has only a sublist after it, into [`Block::Plain`].
pub fn without_paragraph_spacing(mut blocks: Vec<Block>) -> Vec<Block> {
    if let [Block::Paragraph(content)] | [Block::Paragraph(content), Block::List(_)] = blocks.as_mut_slice() {
        blocks[0] = Block::Plain(std::mem::take(content));
    }
    blocks
}

/// For a list that a page keeps. `shrink_to_fit` would not do, because the allocator leaves a block as it is if more
/// than half of it stays in use.
pub fn without_spare_capacity<T>(mut items: Vec<T>) -> Vec<T> {
    if items.len() == items.capacity() {
        return items;
    }
    let mut exact = Vec::with_capacity(items.len());
    exact.append(&mut items);
    exact
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Alignment {
    Left,
    Center,
    Right,
}

/// An image, a table or a listing with a caption.
#[derive(Clone, Debug, Hash)]
pub struct Figure {
    pub kind: FigureKind,
    pub anchor: Anchor,
    pub classes: String,
    pub caption: Vec<Inline>,
    pub body: Vec<Block>,
    /// Further text, which follows the caption.
    pub legend: Vec<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FigureKind {
    Image,
    Table,
    Listing,
}

/// Blocks set apart from the text around them. A renderer that has no special form for a kind
/// shows the title and then the body.
#[derive(Clone, Debug, Hash)]
pub struct Panel {
    pub kind: PanelKind,
    /// CSS classes, separated by spaces.
    pub classes: String,
    pub title: Vec<Inline>,
    pub body: Vec<Block>,
}

#[derive(Clone, Debug, Hash)]
pub enum PanelKind {
    Group,
    Admonition(AdmonitionKind),
    /// A topic, a sidebar, or a directive that docsbuild does not know.
    Aside,
    /// A heading that opens no section; it has no body.
    Rubric,
    Dropdown {
        is_open: bool,
    },
    Card {
        link: Option<Reference>,
    },
    /// Columns on phones, tablets, laptops and wide screens; `None` for as many as fit.
    Grid {
        columns: Option<[u8; 4]>,
    },
    /// Twelfths of the grid's width, on the same four screens.
    GridItem {
        twelfths: Option<[u8; 4]>,
    },
    /// Stands for the site's todos; it has no body of its own.
    TodoList,
    /// Its body holds only tabs.
    Tabs,
    /// Tabs with the same `sync` key are selected together.
    Tab {
        sync: Option<String>,
        is_selected: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum AdmonitionKind {
    Note,
    Tip,
    Important,
    Warning,
    Danger,
}

impl AdmonitionKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Tip => "tip",
            Self::Important => "important",
            Self::Warning => "warning",
            Self::Danger => "danger",
        }
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Equation {
    pub formula: Formula,
    /// Counted within the page; only a labelled equation has one.
    pub number: Option<usize>,
}

#[derive(Clone, Debug, Hash)]
pub struct Footnote {
    /// What references to it name.
    pub label: String,
    /// What the reader sees: a number, or a citation's key.
    pub mark: String,
    pub anchor: Anchor,
    pub body: Vec<Block>,
}

/// The options of the `contents` directive.
#[derive(Clone, Copy, Debug, Hash)]
pub struct ContentsOptions {
    pub depth: usize,
    /// Whether to list only the subsections of the section that the list stands in.
    pub is_local: bool,
}

/// A list of pages, which become the children of its own page in the navigation.
#[derive(Clone, Debug, Hash)]
pub struct Toctree {
    pub entries: Vec<ToctreeEntry>,
    pub options: ToctreeOptions,
    pub span: Span,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct ToctreeOptions {
    pub caption: Option<String>,
    pub max_depth: Option<usize>,
    /// How many levels get section numbers.
    pub numbered_depth: usize,
    pub is_hidden: bool,
    pub is_reversed: bool,
    pub titles_only: bool,
    pub includes_hidden: bool,
}

#[derive(Clone, Debug, Hash)]
pub struct ToctreeEntry {
    pub title: Option<String>,
    /// A page's name, a URL or `self`.
    pub target: String,
    pub is_glob: bool,
    pub span: Span,
}
