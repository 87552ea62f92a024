//! Turns raw HTML into the document's own nodes: text, styles, links, images, lists and tables.
//!
//! Markdown cuts HTML into pieces with its own nodes between them, so a whole run of blocks or of
//! inlines is read at once.

use std::borrow::Cow;
use std::mem;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::is_hidden;
use crate::document::{
    Block, Cell, Html, HtmlPart, Image, Inline, List, Numbering, PanelKind, Reference, ReferenceKind, Style, Table,
    Target, TargetKind, plain_text, without_paragraph_spacing,
};
use crate::source::Span;

/// The class of an image that stands for a video, a frame or a drawing.
pub const EMBEDDED: &str = "embedded-content";
/// Starts an attribute's value that stands for the reference whose number follows.
const REFERENCE_MARK: char = '\u{e000}';
const MAX_DEPTH: usize = 32;
const MAX_SPAN: usize = 100;
const INVISIBLE_TAGS: &str = "script style template title";
const VOID_TAGS: &str = "area base br col embed hr img input link meta source track wbr";
const BLOCK_TAGS: &str = "address article aside center dd details div dl figcaption figure footer header nav p section";

/// `place` becomes the position of whatever has none of its own.
pub fn blocks<'b>(blocks: &'b [Block], place: &Span) -> Cow<'b, [Block]> {
    if !blocks.iter().any(|block| matches!(block, Block::Html(_))) {
        return blocks.into();
    }
    let mut reader = Reader::new(place);
    for block in blocks {
        match block {
            Block::Html(html) => reader.read(html),
            other => reader.add(Item::Block(other.clone())),
        }
    }
    into_blocks(reader.finish()).into()
}

pub fn inlines<'i>(content: &'i [Inline], place: &Span) -> Cow<'i, [Inline]> {
    if !content.iter().any(|inline| matches!(inline, Inline::Html(_))) {
        return content.into();
    }
    let mut reader = Reader { is_in_line: true, ..Reader::new(place) };
    for inline in content {
        match inline {
            Inline::Html(html) => reader.read(html),
            other => reader.add(Item::Inline(other.clone())),
        }
    }
    into_inlines(reader.finish()).into()
}

enum Item {
    Inline(Inline),
    Block(Block),
    ListEntry(Vec<Block>),
    Cell { cell: Cell, is_header: bool },
    Row { cells: Vec<Cell>, is_header: bool },
}

struct Reader<'p> {
    place: &'p Span,
    /// Within a line of text there can be no blocks, only line breaks.
    is_in_line: bool,
    references: Vec<Reference>,
    /// The elements that have not ended, outermost first, with what each holds so far.
    open: Vec<(StartTag<()>, Vec<Item>)>,
    done: Vec<Item>,
}

impl<'p> Reader<'p> {
    fn new(place: &'p Span) -> Self {
        Self { place, is_in_line: false, references: Vec::new(), open: Vec::new(), done: Vec::new() }
    }

    fn read(&mut self, html: &Html) {
        let mut markup = String::new();
        for part in &html.parts {
            match part {
                HtmlPart::Markup(text) => markup += text,
                HtmlPart::Url(reference) => {
                    markup += &format!("{REFERENCE_MARK}{}", self.references.len());
                    self.references.push(reference.clone());
                }
            }
        }
        for anchor in &html.anchors {
            let target = Target::new(TargetKind::Local, "", anchor.clone(), self.place.clone());
            self.add(Item::Inline(Inline::Target(Box::new(target))));
        }
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(&markup, emitter).flatten() {
            match token {
                Token::StartTag(tag) => self.start(tag),
                Token::EndTag(tag) => self.close(&[&tag.name], &[]),
                Token::String(text) => self.add(Item::Inline(Inline::text(String::from_utf8_lossy(&text)))),
                _ => {}
            }
        }
    }

    fn add(&mut self, item: Item) {
        match self.open.last_mut() {
            Some((_, items)) => items.push(item),
            None => self.done.push(item),
        }
    }

    fn start(&mut self, tag: StartTag<()>) {
        // These end tags may be left out.
        match &tag.name[..] {
            b"td" | b"th" => self.close(&[b"td", b"th"], &[b"table"]),
            b"tr" => self.close(&[b"tr"], &[b"table"]),
            b"li" => self.close(&[b"li"], &[b"ul", b"ol"]),
            b"p" => self.close(&[b"p"], &[b"table", b"li", b"div"]),
            _ => {}
        }
        let is_empty = tag.self_closing || is_among(&tag.name, VOID_TAGS) || self.open.len() >= MAX_DEPTH;
        self.open.push((tag, Vec::new()));
        if is_empty {
            self.close_from(self.open.len() - 1);
        }
    }

    /// Closes the innermost element with one of `names`, unless one of `containers` is open inside it.
    fn close(&mut self, names: &[&[u8]], containers: &[&[u8]]) {
        for (depth, (tag, _)) in self.open.iter().enumerate().rev() {
            if names.contains(&&tag.name[..]) {
                return self.close_from(depth);
            }
            if containers.contains(&&tag.name[..]) {
                return;
            }
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some((tag, items)) = self.open.pop()
        {
            for item in self.element(&tag, items) {
                self.add(item);
            }
        }
    }

    fn finish(mut self) -> Vec<Item> {
        self.close_from(0);
        self.done
    }

    fn element(&self, tag: &StartTag<()>, mut items: Vec<Item>) -> Vec<Item> {
        if is_invisible(tag) {
            return Vec::new();
        }
        let has_blocks = items.iter().any(|item| !matches!(item, Item::Inline(_)));
        let styled = |style, items| Inline::styled(style, into_inlines(items));
        let inline = match &tag.name[..] {
            b"br" => Inline::Break,
            b"img" => self.image(tag, ""),
            b"iframe" | b"video" | b"audio" | b"object" | b"embed" | b"canvas" | b"svg" => self.image(tag, EMBEDDED),
            b"td" | b"th" if self.is_in_line => {
                items.push(Item::Inline(Inline::text(" ")));
                return items;
            }
            b"li" | b"tr" | b"p" | b"div" if self.is_in_line => {
                if &tag.name[..] == b"li" {
                    items.insert(0, Item::Inline(Inline::text("• ")));
                }
                items.push(Item::Inline(Inline::Break));
                return items;
            }
            _ if has_blocks => return self.block(tag, items),
            b"a" if let Some(reference) = self.reference(tag, "href") => Inline::link(reference, into_inlines(items)),
            b"b" | b"strong" => styled(Style::Strong, items),
            b"i" | b"em" | b"cite" | b"var" => styled(Style::Emphasis, items),
            b"s" | b"del" | b"strike" => styled(Style::Strikethrough, items),
            b"sub" => styled(Style::Subscript, items),
            b"sup" => styled(Style::Superscript, items),
            b"kbd" => styled(Style::Key, items),
            b"code" | b"tt" | b"samp" => styled(Style::Monospace, items),
            _ if self.is_in_line => return items,
            _ => return self.block(tag, items),
        };
        vec![Item::Inline(inline)]
    }

    fn block(&self, tag: &StartTag<()>, items: Vec<Item>) -> Vec<Item> {
        let span = |name| attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).clamp(1, MAX_SPAN);
        let block = match &tag.name[..] {
            b"td" | b"th" => {
                let cell = Cell { columns: span("colspan"), rows: span("rowspan"), ..Cell::new(into_blocks(items)) };
                return vec![Item::Cell { cell, is_header: &tag.name[..] == b"th" }];
            }
            b"tr" => return row(items),
            b"table" => return table(items),
            b"li" => return vec![Item::ListEntry(without_paragraph_spacing(into_blocks(items)))],
            b"ul" => list(None, items),
            b"ol" => list(Some(Numbering { start: 1, style: '1' }), items),
            b"hr" => Block::Rule,
            b"pre" => Block::code(super::words(&into_blocks(items)).trim_start_matches(' ').trim_matches('\n'), ""),
            b"blockquote" => Block::Quote(into_blocks(items)),
            [b'h', b'1'..=b'6'] | b"summary" | b"caption" | b"dt" => {
                Block::panel(PanelKind::Rubric, into_inlines(items), Vec::new())
            }
            name if name == b"center" || attribute(tag, "align").is_some_and(|side| side == "center") => {
                Block::group("align-center", into_blocks(items))
            }
            name if is_among(name, BLOCK_TAGS) => return into_blocks(items).into_iter().map(Item::Block).collect(),
            _ => return items,
        };
        vec![Item::Block(block)]
    }

    fn image(&self, tag: &StartTag<()>, classes: &str) -> Inline {
        let unnamed = || Reference::new(ReferenceKind::Address, "", self.place.clone());
        let reference = self.reference(tag, "src").or_else(|| self.reference(tag, "data")).unwrap_or_else(unnamed);
        let alt = attribute(tag, "alt").or_else(|| attribute(tag, "title")).unwrap_or_default();
        let width = attribute(tag, "width");
        let height = attribute(tag, "height");
        Inline::Image(Box::new(Image { width, height, classes: classes.into(), ..Image::new(reference, alt) }))
    }

    fn reference(&self, tag: &StartTag<()>, name: &str) -> Option<Reference> {
        let value = attribute(tag, name)?;
        match value.strip_prefix(REFERENCE_MARK) {
            Some(number) => self.references.get(number.parse::<usize>().ok()?).cloned(),
            None => Some(Reference::new(ReferenceKind::Address, value, self.place.clone())),
        }
    }
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).trim().to_owned())
}

fn is_among(name: &[u8], names: &str) -> bool {
    names.split(' ').any(|known| known.as_bytes() == name)
}

fn is_invisible(tag: &StartTag<()>) -> bool {
    let classes = attribute(tag, "class").unwrap_or_default();
    is_among(&tag.name, INVISIBLE_TAGS) || attribute(tag, "hidden").is_some() || is_hidden(&classes)
}

/// What stands outside the entries becomes an entry too.
fn list(numbering: Option<Numbering>, items: Vec<Item>) -> Block {
    let mut entries = Vec::new();
    for item in items {
        let body = match item {
            Item::ListEntry(body) => body,
            other => into_blocks(vec![other]),
        };
        if !body.is_empty() {
            entries.push(body);
        }
    }
    Block::List(Box::new(List { numbering, items: entries }))
}

/// What is not a cell goes before the row.
fn row(items: Vec<Item>) -> Vec<Item> {
    let mut cells = Vec::new();
    let mut has_only_headers = true;
    let mut rest = Vec::new();
    for item in items {
        match item {
            Item::Cell { cell, is_header } => {
                cells.push(cell);
                has_only_headers &= is_header;
            }
            other => rest.push(other),
        }
    }
    rest.push(Item::Row { cells, is_header: has_only_headers });
    rest
}

/// What is not a row, such as the caption, goes before the table.
fn table(items: Vec<Item>) -> Vec<Item> {
    let mut table = Table::default();
    let mut rest = Vec::new();
    for item in items {
        match item {
            Item::Row { cells, is_header } => {
                if is_header && table.header_rows == table.rows.len() {
                    table.header_rows += 1;
                }
                table.rows.push(cells);
            }
            other => rest.push(other),
        }
    }
    rest.push(Item::Block(Block::Table(Box::new(table))));
    rest
}

fn into_blocks(items: Vec<Item>) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut line = Vec::new();
    for item in items {
        let further_blocks = match item {
            Item::Inline(inline) => {
                line.push(inline);
                continue;
            }
            Item::Block(block) => vec![block],
            Item::ListEntry(body) => body,
            Item::Cell { cell, .. } => cell.body,
            Item::Row { cells, .. } => cells.into_iter().flat_map(|cell| cell.body).collect(),
        };
        push_paragraph(&mut blocks, mem::take(&mut line));
        blocks.extend(further_blocks);
    }
    push_paragraph(&mut blocks, line);
    blocks
}

/// Of a line that shows nothing, only the targets are kept.
fn push_paragraph(blocks: &mut Vec<Block>, line: Vec<Inline>) {
    let is_plain = line.iter().all(|inline| matches!(inline, Inline::Text(_) | Inline::Break | Inline::Target(_)));
    if !is_plain || !plain_text(&line).trim().is_empty() {
        blocks.push(Block::Paragraph(line));
        return;
    }
    for inline in line {
        if let Inline::Target(target) = inline {
            blocks.push(Block::Target(target));
        }
    }
}

fn into_inlines(items: Vec<Item>) -> Vec<Inline> {
    let inline = |item| match item {
        Item::Inline(inline) => inline,
        other => Inline::text(super::words(&into_blocks(vec![other]))),
    };
    items.into_iter().map(inline).collect()
}
