//! Blocks and text as roff.

use std::cell::RefCell;

use super::roff::{self, Roff};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Block, Definition, DefinitionKind, Inline, List, Panel, PanelKind, Style, Table, plain_text};
use crate::render::print::{self, raw_html};
use crate::site::{LinkTarget, PageId, ResolvedToctree, Site};
use crate::source::Span;

const INDENT: usize = 4;

pub struct Writer<'s> {
    pub roff: Roff,
    pub page: PageId,
    pub shows_toctrees: bool,
    /// What the page cannot show.
    pub findings: RefCell<Vec<Diagnostic>>,
    site: &'s Site,
}

#[derive(Clone, Copy, Default)]
struct Face {
    is_bold: bool,
    is_italic: bool,
    keeps_lines: bool,
}

const BOLD: Face = Face { is_bold: true, is_italic: false, keeps_lines: false };
const PREFORMATTED: Face = Face { is_bold: false, is_italic: false, keeps_lines: true };

impl<'s> Writer<'s> {
    pub fn new(site: &'s Site, page: PageId) -> Self {
        Self { roff: Roff::default(), page, shows_toctrees: true, findings: RefCell::default(), site }
    }

    /// The title of the main page is left to the NAME section, and the headings under it move up.
    pub fn page(&mut self, page: PageId, blocks: &[Block], is_main: bool) {
        self.page = page;
        let mut open_levels = Vec::new();
        let mut drops_title = is_main;
        let mut has_section = !is_main;
        for block in raw_html::blocks(blocks, &self.first_line()).iter() {
            match block {
                Block::Heading(_) if drops_title => drops_title = false,
                Block::Heading(heading) => {
                    open_levels.retain(|level| *level < heading.level);
                    match open_levels.len() {
                        0 => self.roff.section(&plain_text(&heading.content)),
                        1 => self.roff.subsection(&plain_text(&heading.content)),
                        _ => self.block(block),
                    }
                    open_levels.push(heading.level);
                    has_section = true;
                }
                Block::Target(_) | Block::Contents(_) => {}
                _ => {
                    if !has_section {
                        self.roff.section("DESCRIPTION");
                        has_section = true;
                    }
                    self.block(block);
                }
            }
        }
    }

    pub fn blocks(&mut self, blocks: &[Block]) {
        for block in raw_html::blocks(blocks, &self.first_line()).iter() {
            self.block(block);
        }
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Heading(heading) => self.paragraph(&heading.content, BOLD),
            Block::Paragraph(content) | Block::Plain(content) => self.paragraph(content, Face::default()),
            Block::Code(code) => self.roff.preformatted(&roff::escape(&print::untabbed(&code.text)), true),
            Block::Preformatted(content) => self.roff.preformatted(&self.inlines(content, PREFORMATTED), true),
            Block::Math(equation) => self.roff.preformatted(&roff::escape(&equation.formula.tex), true),
            Block::Diagram(diagram) => self.roff.preformatted(&roff::escape(&print::untabbed(&diagram.source)), true),
            Block::Quote(body) => self.indented(body, INDENT),
            Block::List(list) => self.list(list),
            Block::Definitions(kind, definitions) => {
                for definition in definitions {
                    self.definition(*kind, definition);
                }
            }
            Block::Table(table) => self.table(table),
            Block::Figure(figure) => {
                let mut caption = figure.caption.clone();
                if let Some(number) = self.site.number(self.page, &figure.anchor) {
                    caption.insert(0, Inline::text(number.label() + " "));
                }
                self.paragraph(&caption, BOLD);
                self.blocks(&figure.body);
                self.blocks(&figure.legend);
            }
            Block::Panel(panel) => self.panel(panel),
            Block::Footnote(note) => {
                self.item(&roff::words(&format!("[{}]", note.mark)), note.mark.len() + 3, &note.body)
            }
            Block::Toctree(toctree) if self.shows_toctrees && !toctree.options.is_hidden => {
                if let Some(resolved) = self.site.resolved_toctree(self.page, toctree) {
                    self.toctree(resolved);
                }
            }
            Block::ExternalToctrees if self.shows_toctrees => {
                for resolved in self.site.external_toctrees(self.page) {
                    self.toctree(resolved);
                }
            }
            Block::Toctree(_)
            | Block::ExternalToctrees
            | Block::Contents(_)
            | Block::Html(_)
            | Block::Target(_)
            | Block::Rule => {}
        }
    }

    fn toctree(&mut self, resolved: &ResolvedToctree) {
        for entry in self.site.contents(self.page, resolved) {
            self.item("\\(bu", 2, &[Block::Plain(vec![Inline::text(entry.title)])]);
        }
    }

    fn paragraph(&mut self, content: &[Inline], face: Face) {
        self.roff.paragraph(&self.inlines(content, face));
    }

    pub fn signature(&mut self, term: &[Inline]) {
        let code = [Inline::text(plain_text(term))];
        self.roff.preformatted(&self.inlines(&code, Face { is_bold: true, ..PREFORMATTED }), false);
    }

    fn indented(&mut self, body: &[Block], indent: usize) {
        let level = self.roff.indent(indent);
        self.blocks(body);
        self.roff.outdent(level);
    }

    /// The body of an item or a definition: its first paragraph hangs from the mark.
    fn hanging(&mut self, body: &[Block], indent: usize) {
        let starts_with_text = matches!(body.first(), Some(Block::Paragraph(_) | Block::Plain(_)));
        let (beside_mark, below) = body.split_at(if starts_with_text { 1 } else { 0 });
        self.blocks(beside_mark);
        self.indented(below, indent);
    }

    fn item(&mut self, mark: &str, indent: usize, body: &[Block]) {
        self.roff.item(mark, indent);
        self.hanging(body, indent);
    }

    fn list(&mut self, list: &List) {
        for (index, item) in list.items.iter().enumerate() {
            match list.numbering.map(|numbering| print::item_mark(numbering, index)) {
                Some(mark) => self.item(&mark, INDENT.max(mark.len() + 1), item),
                None => self.item("\\(bu", 2, item),
            }
        }
    }

    pub fn definition(&mut self, kind: DefinitionKind, definition: &Definition) {
        let face = if kind == DefinitionKind::Terms { Face::default() } else { BOLD };
        let terms: Vec<String> = definition.terms.iter().map(|term| self.inlines(term, face)).collect();
        self.roff.tag(&terms.join(", "), INDENT);
        self.hanging(&definition.body, INDENT);
    }

    fn panel(&mut self, panel: &Panel) {
        if print::is_hidden(&panel.classes) {
            return;
        }
        if matches!(panel.kind, PanelKind::TodoList) {
            return self.blocks(self.site.todo_list());
        }
        if panel.title.is_empty() || matches!(panel.kind, PanelKind::Rubric | PanelKind::Group) {
            self.paragraph(&panel.title, BOLD);
            return self.blocks(&panel.body);
        }
        self.roff.tag(&self.inlines(&panel.title, BOLD), INDENT);
        self.hanging(&panel.body, INDENT);
    }

    /// tbl(7) takes only text in a cell. One that spans is followed by empty ones.
    fn table(&mut self, table: &Table) {
        let mut rows = vec![Vec::new(); table.rows.len()];
        for placed in print::grid::place(table) {
            let face = if placed.y < table.header_rows { BOLD } else { Face::default() };
            let text = |block: &Block| match block {
                Block::Paragraph(content) | Block::Plain(content) => self.inlines(content, face),
                other => roff::words(&print::words(std::slice::from_ref(other))),
            };
            rows[placed.y].resize(placed.x, String::new());
            rows[placed.y].push(placed.cell.body.iter().map(text).collect::<Vec<_>>().join(" "));
        }
        self.roff.table(&rows);
    }

    fn inlines(&self, content: &[Inline], face: Face) -> String {
        raw_html::inlines(content, &self.first_line()).iter().map(|inline| self.inline(inline, face)).collect()
    }

    fn inline(&self, inline: &Inline, face: Face) -> String {
        let bold = Face { is_bold: true, ..face };
        let italic = Face { is_italic: true, ..face };
        match inline {
            Inline::Text(text) => face.write(text),
            Inline::Code(text) => bold.write(text),
            Inline::Math(formula) => italic.write(&formula.tex),
            Inline::Styled(Style::Emphasis, content) => self.inlines(content, italic),
            Inline::Styled(Style::Strong | Style::Key | Style::Monospace, content) => self.inlines(content, bold),
            Inline::Styled(Style::Superscript, content) => face.write("^") + &self.inlines(content, face),
            Inline::Styled(Style::Class(classes), _) if print::is_hidden(classes) => String::new(),
            Inline::Styled(_, content) => self.inlines(content, face),
            Inline::Link(link) => match print::follow(self.site, self.page, link) {
                (LinkTarget::Url(url) | LinkTarget::OtherProject { url, .. }, content)
                    if !face.keeps_lines && !url.ends_with(&plain_text(&content)) =>
                {
                    self.inlines(&content, face) + &roff::words(&format!(" <{url}>"))
                }
                (_, content) => self.inlines(&content, face),
            },
            Inline::Image(image) if print::is_hidden(&image.classes) => String::new(),
            Inline::Image(image) if image.alt.trim().is_empty() => {
                let message = "a man page cannot show this picture, and it has no alternative text";
                let help = "give it one, or put it in an `only` block for `html`";
                self.findings.borrow_mut().push(Diagnostic::new(
                    Code::UnsupportedContent,
                    image.reference.span.clone(),
                    message,
                    help,
                ));
                face.write("[image]")
            }
            Inline::Image(image) => face.write(&format!("[{}]", image.alt)),
            Inline::Checkbox(is_checked) => face.write(if *is_checked { "[x] " } else { "[ ] " }),
            Inline::Break => "\n".into(),
            Inline::Html(_) | Inline::Target(_) | Inline::Icon(_) => String::new(),
        }
    }

    fn first_line(&self) -> Span {
        self.site[self.page].source.first_line()
    }
}

impl Face {
    /// `text` as roff, in this face.
    fn write(self, text: &str) -> String {
        let escaped = if self.keeps_lines { roff::escape(text) } else { roff::words(text) };
        match (self.is_bold, self.is_italic) {
            _ if escaped.trim().is_empty() => escaped,
            (true, true) => format!("\\f(BI{escaped}\\fR"),
            (true, false) => format!("\\fB{escaped}\\fR"),
            (false, true) => format!("\\fI{escaped}\\fR"),
            (false, false) => escaped,
        }
    }
}
