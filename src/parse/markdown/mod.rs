//! Markdown: CommonMark, GitHub's additions, and MyST.
//!
//! [`copy`] disguises MyST's blocks, pulldown-cmark finds the structure, and a [`Reader`] folds
//! its events into the tree: blocks here, fences in [`fence`], text in [`inline`].

mod attributes;
mod fence;
mod footnotes;
mod html_admonition;
mod inline;
mod mistakes;
mod myst_lines;
mod substitution;

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

pub use footnotes::Footnotes;
use myst_lines::{CommonMarkCopy, MystLine};
use pulldown_cmark::{BlockQuoteKind, BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Tag};

use super::{Parser, directive, raw_html, template};
use crate::config::Extension;
use crate::document::{
    AdmonitionKind, Alignment, Block, Cell, Definition, DefinitionKind, Footnote, Inline, List, Numbering, PanelKind,
    Table, normalize_name,
};
use crate::source::{Excerpt, path};

pub fn blocks(parser: &mut Parser, text: &Excerpt) -> Vec<Block> {
    let copy = CommonMarkCopy::new(text, parser);
    Reader::new(parser, text, &copy).blocks()
}

/// Read as the text of a heading, so that nothing in it can open a block.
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
    reader.events.next();
    reader.inlines()
}

struct Reader<'r, 'p> {
    parser: &'r mut Parser<'p>,
    text: &'r Excerpt,
    copy: &'r CommonMarkCopy<'r>,
    events: Peekable<vec::IntoIter<(Event<'r>, Range<usize>)>>,
    /// Text before this offset was markup that has been dealt with.
    consumed: usize,
    is_in_link: bool,
    /// What the roles since the start of the last heading show.
    role_texts: Vec<String>,
}

impl<'r, 'p> Reader<'r, 'p> {
    fn new(parser: &'r mut Parser<'p>, text: &'r Excerpt, copy: &'r CommonMarkCopy<'r>) -> Self {
        let mut options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_GFM;
        options.set(Options::ENABLE_MATH, parser.has_extension(Extension::Dollarmath));
        options.set(Options::ENABLE_DEFINITION_LIST, parser.has_extension(Extension::Deflist));
        let may_expand = parser.expanded_bytes <= super::limits::MAX_EXPANDED_BYTES;
        let known = &mut parser.definitions;
        let mut undefined = Vec::new();
        let defined_elsewhere = |link: BrokenLink| {
            let label = normalize_name(&link.reference);
            let found = known
                .links
                .get(&label)
                .filter(|_| may_expand)
                .map(|(address, tooltip)| (address.clone().into(), tooltip.clone().into()));
            if !known.links.contains_key(&label) && matches!(link.link_type, LinkType::Reference | LinkType::Collapsed)
            {
                undefined.push((link.reference.to_string(), link.span));
            }
            known.undefined_when_used.extend(found.is_none().then_some(label));
            found
        };
        let events =
            pulldown_cmark::Parser::new_with_broken_link_callback(&copy.text, options, Some(defined_elsewhere))
                .into_offset_iter();
        let definitions = events.reference_definitions().iter();
        let links: Vec<_> = definitions
            .map(|(label, link)| {
                (normalize_name(label), (link.dest.to_string(), link.title.as_deref().unwrap_or_default().to_owned()))
            })
            .collect();
        let events: Vec<_> = events.collect();
        for (label, link) in links {
            parser.definitions.links.entry(label).or_insert(link);
        }
        let mut reader = Self {
            parser,
            text,
            copy,
            events: events.into_iter().peekable(),
            consumed: 0,
            is_in_link: false,
            role_texts: Vec::new(),
        };
        for (label, range) in undefined {
            reader.check_undefined_link(&label, range);
        }
        reader
    }

    /// Reads to the end of the enclosing element.
    fn blocks(&mut self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut classes = String::new();
        while let Some((event, _)) = self.events.peek() {
            if inline::is_inline(event) {
                self.paragraph(Block::Plain, &mut blocks);
                continue;
            }
            match self.events.next() {
                Some((Event::Start(tag), range)) => {
                    let (start, first, waiting) = (range.start, blocks.len(), std::mem::take(&mut classes));
                    match self.disguised(&range).filter(|_| matches!(tag, Tag::Heading { .. })) {
                        Some(disguised) => classes = self.myst_line(disguised, range, &mut blocks),
                        None => self.nested(range.clone(), |reader| reader.block(tag, range, &mut blocks)),
                    }
                    if let Some(Block::Definitions(_, definitions)) =
                        blocks[first..].last_mut().filter(|_| waiting == "glossary")
                    {
                        let terms = definitions.iter_mut().flat_map(|definition| &mut definition.terms);
                        terms.for_each(|term| self.parser.define_term(term, self.text.span(start..start)));
                    }
                    if !waiting.is_empty() && !matches!(blocks.last(), Some(Block::Heading(_))) {
                        let styled = blocks.split_off(first);
                        blocks.push(Block::group(waiting, styled));
                    }
                }
                Some((Event::Rule, _)) => blocks.push(Block::Rule),
                _ => break,
            }
        }
        blocks.shrink_to_fit();
        blocks
    }

    /// Reads the element that has just started, or skips it if it lies too deep.
    fn nested<T: Default>(&mut self, range: Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        if !self.parser.try_nest_deeper(|| self.text.span(range)) {
            self.skip_element();
            return T::default();
        }
        let result = read(self);
        self.parser.depth -= 1;
        result
    }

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
                let (code, _) = self.verbatim(range.start);
                blocks.push(Block::code(self.parser.unescape_values(&code), ""));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => blocks.extend(self.fence(&info, range)),
            Tag::HtmlBlock => {
                let (markup, _) = self.verbatim(range.start);
                if self.parser.has_extension(Extension::HtmlAdmonition)
                    && let Some(admonitions) = html_admonition::read(self.parser, &markup)
                {
                    return blocks.extend(admonitions);
                }
                let markup = self.parser.unescape_values_in_html(markup);
                blocks.push(Block::Html(Box::new(raw_html::read(self.parser, &markup))));
            }
            Tag::List(start) => self.list(start, blocks),
            Tag::Table(alignments) => blocks.push(self.table(&alignments)),
            Tag::DefinitionList => blocks.push(self.definitions()),
            Tag::FootnoteDefinition(label) => {
                let label = normalize_name(&label);
                self.parser.definitions.footnotes.insert(format!("^{label}"));
                let anchor = self.parser.ids.for_name(&label);
                let body = self.blocks();
                self.parser.footnotes.define(Footnote { label, mark: String::new(), anchor, body });
            }
            _ => blocks.extend(self.blocks()),
        }
    }

    fn paragraph(&mut self, wrap: fn(Vec<Inline>) -> Block, blocks: &mut Vec<Block>) {
        if let Some(substituted) = self.block_substitution() {
            return blocks.extend(substituted);
        }
        if !self.parser.template_stack.is_empty() {
            let line = self.inlines();
            blocks.extend((!line.is_empty()).then(|| wrap(line)));
            return blocks.extend(template::take_waiting_blocks(self.parser));
        }
        let is_index = path::file_name(self.parser.name) == "index"
            || self.parser.config.settings.root_page.as_deref() == Some(self.parser.name);
        blocks.push(wrap(if is_index { self.index_lines() } else { self.inlines() }));
    }

    fn disguised(&self, range: &Range<usize>) -> Option<&'r MystLine> {
        self.copy.myst_lines.get(&(range.start + super::text::indent(&self.text[range.clone()])))
    }

    /// Returns the classes that the line gives to the next block.
    fn myst_line(&mut self, disguised: &MystLine, range: Range<usize>, blocks: &mut Vec<Block>) -> String {
        self.skip_element();
        let (text, span) = (self.text, self.text.span(range));
        match disguised {
            MystLine::Label(name) => {
                let name = self.parser.unescape_values(&text[name.clone()]);
                blocks.push(Block::Target(Box::new(self.parser.label(&name, span))))
            }
            MystLine::Math { tex, label } => {
                let lines: Vec<_> =
                    text[tex.clone()].lines().map(|line| line.strip_prefix("> ").unwrap_or(line)).collect();
                let tex = self.parser.unescape_values(&lines.join("\n")).into_owned();
                blocks.extend(directive::equation(self.parser, &tex, label.clone().map(|label| &text[label]), span));
            }
            MystLine::Attributes(list) => {
                let list = self.parser.unescape_values(&text[list.clone()]);
                let attributes = attributes::parse(&list).unwrap_or_default();
                attributes.check(self.parser, &[], &span);
                blocks.extend(attributes.id.map(|id| Block::Target(Box::new(self.parser.label(id, span)))));
                return attributes.classes.join(" ");
            }
            MystLine::Nothing | MystLine::Field { .. } => {}
        }
        String::new()
    }

    /// The lines of a code or HTML block without the marks of the containers around it, and the
    /// offset at which they end.
    fn verbatim(&mut self, start: usize) -> (Excerpt, Option<usize>) {
        let (mut body, mut end) = (self.text.empty_at(start), None);
        while let Some((Event::Text(piece) | Event::Html(piece), range)) = self.events.next() {
            end = Some(range.end);
            if piece.len() == range.len() { body.push(self.text, range) } else { body.push_filler(&piece) }
        }
        (body, end)
    }

    /// The text of an event as the user wrote it.
    fn original_text<'t>(&self, piece: &'t CowStr, range: Range<usize>) -> &'t str
    where
        'r: 't,
    {
        let text: &'r Excerpt = self.text;
        if std::ptr::eq(&**piece, &self.copy.text[range.clone()]) { &text[range] } else { piece }
    }

    fn list(&mut self, start: Option<u64>, blocks: &mut Vec<Block>) {
        let (mut items, mut fields) = (Vec::new(), Vec::new());
        while let Some((Event::Start(Tag::Item), range)) = self.events.next() {
            if let Some(MystLine::Field { name }) = self.disguised(&range) {
                let term = self.parser.inlines(&self.text.slice(name.clone()));
                self.consumed = name.end + 1;
                fields.push(Definition { terms: vec![term], body: self.blocks() });
            } else {
                items.push(self.blocks());
            }
        }
        if !items.is_empty() {
            blocks.push(Block::List(Box::new(List {
                numbering: start.map(|start| Numbering { start, style: '1' }),
                items,
            })));
        }
        if !fields.is_empty() {
            blocks.push(Block::Definitions(DefinitionKind::Fields, fields));
        }
    }

    fn table(&mut self, alignments: &[pulldown_cmark::Alignment]) -> Block {
        let mut rows = Vec::new();
        while let Some((Event::Start(_), mut rest)) = self.events.next() {
            let mut row = Vec::with_capacity(alignments.len());
            while let Some((Event::Start(_), cell)) = self.events.next() {
                row.push(Cell::new(vec![Block::Plain(self.enclosed_inlines())]));
                rest.start = rest.start.max(cell.end);
            }
            self.check_row_end(rest);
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

    fn definitions(&mut self) -> Block {
        let mut definitions: Vec<Definition> = Vec::new();
        while let Some((Event::Start(tag), _)) = self.events.next() {
            match definitions.last_mut() {
                Some(last) if tag == Tag::DefinitionListDefinition => last.body.extend(self.blocks()),
                _ => {
                    let term = self.inlines();
                    definitions.push(Definition { terms: vec![term], body: self.blocks() });
                }
            }
        }
        Block::Definitions(DefinitionKind::Terms, definitions)
    }
}

fn alert(kind: BlockQuoteKind, body: Vec<Block>) -> Block {
    let (tone, title) = match kind {
        BlockQuoteKind::Note => (AdmonitionKind::Note, "Note"),
        BlockQuoteKind::Tip => (AdmonitionKind::Tip, "Tip"),
        BlockQuoteKind::Important => (AdmonitionKind::Important, "Important"),
        BlockQuoteKind::Warning => (AdmonitionKind::Warning, "Warning"),
        BlockQuoteKind::Caution => (AdmonitionKind::Danger, "Caution"),
    };
    Block::panel(PanelKind::Admonition(tone), vec![Inline::text(title)], body)
}
