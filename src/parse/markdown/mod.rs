//! Reads Markdown: CommonMark, GitHub's additions, and MyST.
//!
//! [`myst_lines`] makes a copy of the text in which MyST's blocks are CommonMark. pulldown-cmark turns that into
//! [`events`], and a [`Reader`] builds the tree from them: blocks here, fences in [`fence`], inline markup in
//! [`inline`], and the text between the markup in [`words`].

mod attributes;
mod events;
mod fence;
mod footnotes;
mod html_admonition;
mod inline;
mod mistakes;
mod myst_lines;
mod substitution;
mod words;

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

pub use footnotes::Footnotes;
use myst_lines::{CommonMarkCopy, MystLine};
use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, CowStr, Event, Tag};

use super::text::indent;
use super::{Parser, directive, raw_html, template};
use crate::config::Extension;
use crate::document::{
    AdmonitionKind, Alignment, Block, Cell, Definition, DefinitionKind, Footnote, Inline, List, Numbering, PanelKind,
    Table, normalize_name, without_spare_capacity,
};
use crate::source::{Excerpt, path};

pub fn blocks(parser: &mut Parser, text: &Excerpt) -> Vec<Block> {
    let copy = CommonMarkCopy::new(text, parser);
    Reader::new(parser, text, &copy).blocks()
}

/// Reads `text` as if it were a heading, so that nothing in it can open a block.
pub fn inlines(parser: &mut Parser, text: &Excerpt) -> Vec<Inline> {
    let mut line = text.empty_at(0);
    line.push_filler("# ");
    for part in text.lines() {
        line.push(text, text.range_of(part.trim()));
        line.push_filler(" ");
    }
    line.push_filler("#");
    let copy = CommonMarkCopy::new(&line, parser);
    let mut reader = Reader::new(parser, &line, &copy);
    let _heading_start = reader.events.next();
    reader.inlines()
}

struct Reader<'r, 'p> {
    parser: &'r mut Parser<'p>,
    text: &'r Excerpt,
    copy: &'r CommonMarkCopy<'r>,
    events: Peekable<vec::IntoIter<(Event<'r>, Range<usize>)>>,
    /// The end of the last piece of MyST's markup that was read from the source. pulldown-cmark takes such markup
    /// for text, so its events up to this offset are passed over.
    markup_end: usize,
    is_in_link: bool,
    /// What the roles since the start of the last heading show.
    role_texts: Vec<String>,
    /// Buffers that are used again, so that each paragraph need not allocate its own.
    spare_buffers: Vec<words::InlineBuffer>,
}

impl<'r, 'p> Reader<'r, 'p> {
    fn new(parser: &'r mut Parser<'p>, text: &'r Excerpt, copy: &'r CommonMarkCopy<'r>) -> Self {
        let parsed = events::parse(parser, &copy.text);
        let events = parsed.events.into_iter().peekable();
        let mut reader = Self {
            parser,
            text,
            copy,
            events,
            markup_end: 0,
            is_in_link: false,
            role_texts: Vec::new(),
            spare_buffers: Vec::new(),
        };
        for (label, range) in parsed.undefined_links {
            reader.check_undefined_link(&label, range);
        }
        reader
    }

    /// Reads to the end of the enclosing element.
    fn blocks(&mut self) -> Vec<Block> {
        // Most list items hold one block.
        let mut blocks = Vec::with_capacity(1);
        // An attribute list on a line of its own gives its classes to the block after it.
        let mut next_classes = String::new();
        while let Some((event, _)) = self.events.peek() {
            if inline::is_inline(event) {
                self.paragraph(Block::Plain, &mut blocks);
                continue;
            }
            match self.events.next() {
                Some((Event::Start(tag), range)) => {
                    let classes = std::mem::take(&mut next_classes);
                    let first_new = blocks.len();
                    let offset = range.start;
                    if matches!(tag, Tag::Heading { .. })
                        && let Some(line) = self.myst_line_at(&range)
                    {
                        next_classes = self.read_myst_line(line, range, &mut blocks);
                    } else {
                        self.nested(range.clone(), |reader| reader.block(tag, range, &mut blocks));
                    }
                    if !classes.is_empty() {
                        self.give_classes(classes, &mut blocks, first_new, offset);
                    }
                }
                Some((Event::Rule, _)) => blocks.push(Block::Rule),
                _ => break,
            }
        }
        without_spare_capacity(blocks)
    }

    /// Gives `classes` to the blocks from `first` on, whose source starts at `offset`.
    fn give_classes(&mut self, classes: String, blocks: &mut Vec<Block>, first: usize, offset: usize) {
        if classes == "glossary"
            && let Some(Block::Definitions(_, definitions)) = blocks[first..].last_mut()
        {
            for term in definitions.iter_mut().flat_map(|definition| &mut definition.terms) {
                self.parser.define_term(term, self.text.span(offset..offset));
            }
        }
        // A heading opens a section only if nothing is around it.
        if !matches!(blocks.last(), Some(Block::Heading(_))) {
            let styled = blocks.split_off(first);
            blocks.push(Block::group(classes, styled));
        }
    }

    /// Reads the element that has just started, or skips it if it lies too deep.
    fn nested<T: Default>(&mut self, range: Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        if !self.parser.try_nest_deeper(|| self.text.span(range)) {
            self.skip_element();
            return T::default();
        }
        let result = read(self);
        self.parser.leave_level();
        result
    }

    /// Passes over the events of the element that has just started, through its end.
    fn skip_element(&mut self) {
        let mut open = 1;
        while open > 0 {
            match self.events.next() {
                Some((Event::Start(_), _)) => open += 1,
                Some((Event::End(_), _)) | None => open -= 1,
                _ => {}
            }
        }
    }

    fn block(&mut self, tag: Tag, range: Range<usize>, blocks: &mut Vec<Block>) {
        match tag {
            Tag::Paragraph => {
                self.check_paragraph(range);
                self.paragraph(Block::Paragraph, blocks);
                self.events.next();
            }
            Tag::Heading { level, .. } => {
                self.role_texts.clear();
                let content = self.enclosed_inlines();
                blocks.extend(self.parser.heading(level as usize, content, &self.role_texts, self.text.span(range)));
            }
            Tag::BlockQuote(None) => blocks.push(Block::Quote(self.blocks())),
            Tag::BlockQuote(Some(kind)) => blocks.push(alert(kind, self.blocks())),
            Tag::CodeBlock(CodeBlockKind::Indented) => {
                let (code, _) = self.verbatim_lines(range.start);
                blocks.push(Block::code(self.parser.unescape_values(&code), ""));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => blocks.extend(self.fence(&info, range)),
            Tag::HtmlBlock => self.html_block(range.start, blocks),
            Tag::List(start) => self.list(start, blocks),
            Tag::Table(alignments) => blocks.push(self.table(&alignments)),
            Tag::DefinitionList => blocks.push(self.definition_list()),
            Tag::FootnoteDefinition(label) => self.footnote(&label),
            _ => blocks.extend(self.blocks()),
        }
    }

    fn html_block(&mut self, start: usize, blocks: &mut Vec<Block>) {
        let (markup, _) = self.verbatim_lines(start);
        if self.parser.has_extension(Extension::HtmlAdmonition)
            && let Some(admonitions) = html_admonition::read(self.parser, &markup)
        {
            blocks.extend(admonitions);
            return;
        }
        let markup = self.parser.unescape_values_in_html(markup);
        blocks.push(Block::Html(Box::new(raw_html::read(self.parser, &markup))));
    }

    /// A footnote is not shown where it is defined, but at the end of the page.
    fn footnote(&mut self, label: &str) {
        let label = normalize_name(label);
        self.parser.definitions.footnotes.insert(format!("^{label}"));
        let anchor = self.parser.ids.for_name(&label);
        let body = self.blocks();
        self.parser.footnotes.define(Footnote { label, mark: String::new(), anchor, body });
    }

    /// `make_block` is [`Block::Paragraph`], or [`Block::Plain`] in a tight list.
    fn paragraph(&mut self, make_block: fn(Vec<Inline>) -> Block, blocks: &mut Vec<Block>) {
        if let Some(substituted) = self.block_substitution() {
            blocks.extend(substituted);
        } else if self.parser.is_in_template() {
            let content = self.inlines();
            if !content.is_empty() {
                blocks.push(make_block(content));
            }
            blocks.extend(template::take_waiting_blocks(self.parser));
        } else if self.is_index_page() {
            blocks.push(make_block(self.index_lines()));
        } else {
            blocks.push(make_block(self.inlines()));
        }
    }

    fn is_index_page(&self) -> bool {
        let name = self.parser.name;
        path::file_name(name) == "index" || self.parser.config.settings.root_page.as_deref() == Some(name)
    }

    /// What the element at `range` really is, if it is a line of MyST that was rewritten in the copy.
    fn myst_line_at(&self, range: &Range<usize>) -> Option<&'r MystLine> {
        self.copy.myst_lines.get(&(range.start + indent(&self.text[range.clone()])))
    }

    /// Returns the classes that the line gives to the next block.
    fn read_myst_line(&mut self, line: &MystLine, range: Range<usize>, blocks: &mut Vec<Block>) -> String {
        self.skip_element();
        let text = self.text;
        let span = text.span(range);
        match line {
            MystLine::Label(name) => {
                let name = self.parser.unescape_values(&text[name.clone()]);
                blocks.push(Block::target(self.parser.label(&name, span)));
            }
            MystLine::Math { tex, label } => {
                let unquoted: Vec<_> =
                    text[tex.clone()].lines().map(|line| line.strip_prefix("> ").unwrap_or(line)).collect();
                let tex = self.parser.unescape_values(&unquoted.join("\n")).into_owned();
                let label = label.clone().map(|range| &text[range]);
                blocks.extend(directive::equation(self.parser, &tex, label, span));
            }
            MystLine::Attributes(list) => {
                let list = self.parser.unescape_values(&text[list.clone()]);
                let attributes = attributes::parse(&list).unwrap_or_default();
                attributes.check(self.parser, &[], &span);
                if let Some(id) = attributes.id {
                    blocks.push(Block::target(self.parser.label(id, span)));
                }
                return attributes.classes.join(" ");
            }
            MystLine::Nothing | MystLine::Field { .. } => {}
        }
        String::new()
    }

    /// The lines of a code or HTML block without the marks of the containers around it, and the
    /// offset at which they end.
    fn verbatim_lines(&mut self, start: usize) -> (Excerpt, Option<usize>) {
        let mut body = self.text.empty_at(start);
        let mut end = None;
        while let Some((Event::Text(piece) | Event::Html(piece), range)) = self.events.next() {
            end = Some(range.end);
            if piece.len() == range.len() {
                body.push(self.text, range);
            } else {
                // pulldown-cmark has made this piece up, such as the spaces for a part of a tab.
                body.push_filler(&piece);
            }
        }
        (body, end)
    }

    /// The text of an event as the user wrote it. `piece` is either borrowed from the copy, where it may have been
    /// overwritten, or decoded from an entity.
    fn original_text<'t>(&self, piece: &'t CowStr, range: Range<usize>) -> &'t str
    where
        'r: 't,
    {
        let text: &'r Excerpt = self.text;
        if std::ptr::eq(&**piece, &self.copy.text[range.clone()]) { &text[range] } else { piece }
    }

    /// MyST's fields arrive as list items too.
    fn list(&mut self, start: Option<u64>, blocks: &mut Vec<Block>) {
        let mut items = Vec::new();
        let mut fields = Vec::new();
        while let Some((Event::Start(Tag::Item), range)) = self.events.next() {
            if let Some(MystLine::Field { name }) = self.myst_line_at(&range) {
                let term = self.parser.inlines(&self.text.slice(name.clone()));
                self.markup_end = name.end + ":".len();
                fields.push(Definition { terms: vec![term], body: self.blocks() });
            } else {
                items.push(self.blocks());
            }
        }
        if !items.is_empty() {
            blocks.push(Block::List(Box::new(List {
                numbering: start.map(|start| Numbering { start, style: '1' }),
                items: without_spare_capacity(items),
            })));
        }
        if !fields.is_empty() {
            blocks.push(Block::Definitions(DefinitionKind::Fields, fields));
        }
    }

    fn table(&mut self, alignments: &[pulldown_cmark::Alignment]) -> Block {
        let mut rows = Vec::new();
        while let Some((Event::Start(_), mut rest_of_row)) = self.events.next() {
            let mut row = Vec::with_capacity(alignments.len());
            while let Some((Event::Start(_), cell)) = self.events.next() {
                row.push(Cell::new(vec![Block::Plain(self.enclosed_inlines())]));
                rest_of_row.start = rest_of_row.start.max(cell.end);
            }
            self.check_row_end(rest_of_row);
            rows.push(row);
        }
        let alignments = alignments.iter().map(|alignment| match alignment {
            pulldown_cmark::Alignment::None => None,
            pulldown_cmark::Alignment::Left => Some(Alignment::Left),
            pulldown_cmark::Alignment::Center => Some(Alignment::Center),
            pulldown_cmark::Alignment::Right => Some(Alignment::Right),
        });
        Block::Table(Box::new(Table { rows, header_rows: 1, alignments: alignments.collect(), ..Table::default() }))
    }

    fn definition_list(&mut self) -> Block {
        let mut definitions: Vec<Definition> = Vec::new();
        while let Some((Event::Start(tag), _)) = self.events.next() {
            if tag == Tag::DefinitionListDefinition
                && let Some(last) = definitions.last_mut()
            {
                last.body.extend(self.blocks());
            } else {
                let term = self.inlines();
                definitions.push(Definition { terms: vec![term], body: self.blocks() });
            }
        }
        Block::Definitions(DefinitionKind::Terms, definitions)
    }
}

/// GitHub's `> [!NOTE]` and the like.
fn alert(kind: BlockQuoteKind, body: Vec<Block>) -> Block {
    let (admonition_kind, title) = match kind {
        BlockQuoteKind::Note => (AdmonitionKind::Note, "Note"),
        BlockQuoteKind::Tip => (AdmonitionKind::Tip, "Tip"),
        BlockQuoteKind::Important => (AdmonitionKind::Important, "Important"),
        BlockQuoteKind::Warning => (AdmonitionKind::Warning, "Warning"),
        BlockQuoteKind::Caution => (AdmonitionKind::Danger, "Caution"),
    };
    Block::panel(PanelKind::Admonition(admonition_kind), vec![Inline::text(title)], body)
}
