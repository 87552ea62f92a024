//! Paragraphs, lists, definitions, figures and panels.

use super::Writer;
use super::syntax::{breakable, collapsed, string};
use crate::document::{Block, Definition, DefinitionKind, Figure, FigureKind, Inline, List, Panel, PanelKind};
use crate::render::print::{self, raw_html};
use crate::site::{EntryTarget, LinkTarget, ResolvedToctree};

impl Writer<'_> {
    /// Returns an expression of Typst.
    pub(super) fn blocks(&mut self, blocks: &[Block]) -> String {
        if self.depth >= self.limits.depth {
            let message = "the PDF shows deeply nested content of this page as plain text".into();
            self.cannot_show(self.first_line(), message, "nest lists, quotes and directives less deeply");
            return breakable(&collapsed(&print::words(blocks)), self.line_width);
        }
        self.depth += 1;
        let body: String = raw_html::blocks(blocks, &self.first_line()).iter().map(|block| self.block(block)).collect();
        self.depth -= 1;
        format!("{{[];{body}{}}}", std::mem::take(&mut self.waiting_marks))
    }

    /// Returns statements of Typst.
    pub(super) fn block(&mut self, block: &Block) -> String {
        if let Block::Target(target) = block {
            let mark = self.anchor(&target.anchor);
            self.waiting_marks += &mark;
            return String::new();
        }
        let marks = std::mem::take(&mut self.waiting_marks);
        let body = match block {
            Block::Heading(heading) => {
                format!("rubric({{{}{}}})", self.heading_marks(heading), self.inlines(&heading.content))
            }
            Block::Paragraph(content) => format!("{}({})", paragraph_kind(content), self.trimmed(content)),
            Block::Plain(content) => self.trimmed(content),
            Block::Code(code) => self.listing(code),
            Block::Preformatted(content) => format!("preformatted({})", self.signature(content)),
            Block::Diagram(diagram) => self.diagram(diagram),
            Block::Quote(body) => format!("quotation({})", self.blocks(body)),
            Block::List(list) => self.list(list),
            Block::Definitions(kind, definitions) => {
                definitions.iter().map(|definition| self.definition(*kind, definition)).collect()
            }
            Block::Table(table) => self.table(table),
            Block::Figure(figure) => self.figure(figure),
            Block::Panel(panel) => self.panel(panel),
            Block::Math(equation) => {
                let number = equation.number.map(|number| format!("({number})")).unwrap_or_default();
                format!("displayed({}, {})", self.formula(&equation.formula), string(&number))
            }
            Block::Footnote(note) => {
                let mark = format!("{{{}{}}}", self.anchor(&note.anchor), string(&format!("[{}]", note.mark)));
                format!("endnote({mark}, {})", self.blocks(&note.body))
            }
            Block::Toctree(toctree) if !toctree.options.is_hidden => {
                match self.site.resolved_toctree(self.page, toctree) {
                    Some(resolved) => self.toctree(resolved),
                    None => String::new(),
                }
            }
            Block::ExternalToctrees => self.external_listings(true),
            Block::Rule => "rule".into(),
            // The book has contents of its own, and `blocks` has converted the HTML.
            Block::Toctree(_) | Block::Contents(_) | Block::Html(_) | Block::Target(_) => String::new(),
        };
        format!("{marks}{body}\n")
    }

    fn list(&mut self, list: &List) -> String {
        let is_tight = list.items.iter().all(|item| !matches!(item.first(), Some(Block::Paragraph(_))));
        let items: String = list.items.iter().map(|item| self.blocks(item) + ",").collect();
        let Some(numbering) = list.numbering else { return format!("bullets({is_tight}, ({items}))") };
        let marks: String = (0..list.items.len()).map(|at| string(&print::item_mark(numbering, at)) + ",").collect();
        format!("numbered({is_tight}, ({marks}), ({items}))")
    }

    /// Within an object, members and parameters are set closely: an API has thousands.
    fn definition(&mut self, kind: DefinitionKind, definition: &Definition) -> String {
        let is_object = kind == DefinitionKind::Objects;
        let was_in_object = self.is_in_object;
        let mut terms = String::new();
        for term in &definition.terms {
            terms += &if is_object { self.signature(term) } else { self.trimmed(term) };
            terms.push(',');
        }
        self.is_in_object |= is_object;
        let (function, body) = match (kind, &definition.body[..]) {
            (DefinitionKind::Terms | DefinitionKind::Fields, [Block::Paragraph(line) | Block::Plain(line)])
                if was_in_object =>
            {
                ("run-in", self.trimmed(line))
            }
            (_, body) => {
                let function = if !is_object {
                    "definition"
                } else if was_in_object {
                    "member"
                } else {
                    "object"
                };
                (function, if body.is_empty() { "none".into() } else { self.blocks(body) })
            }
        };
        self.is_in_object = was_in_object;
        format!("{function}(({terms}), {body})\n")
    }

    fn figure(&mut self, figure: &Figure) -> String {
        if print::is_hidden(&figure.classes) {
            return String::new();
        }
        let mark = self.anchor(&figure.anchor);
        let number = self.site.number(self.page, &figure.anchor).map(|number| number.label() + " ");
        let caption = match &figure.caption[..] {
            [] => "none".to_owned(),
            words => format!("{{strong({});{}}}", string(&number.unwrap_or_default()), self.inlines(words)),
        };
        let function = if figure.kind == FigureKind::Image { "illustration" } else { "captioned" };
        format!("{function}({{[];{mark}}}, {caption}, {});{}", self.blocks(&figure.body), self.blocks(&figure.legend))
    }

    /// Paper has no tabs or dropdowns, so all that they hold is shown.
    fn panel(&mut self, panel: &Panel) -> String {
        if print::is_hidden(&panel.classes) {
            return String::new();
        }
        let title = if panel.title.is_empty() { "none".into() } else { self.inlines(&panel.title) };
        let mut body = self.blocks(&panel.body);
        match &panel.kind {
            PanelKind::Admonition(tone) => format!("admonition({}, {title}, {body})", string(tone.name())),
            PanelKind::TodoList => self.blocks(self.site.todo_list()),
            PanelKind::Rubric => format!("rubric({title})"),
            PanelKind::Card { link } => {
                let destination = link.as_ref().and_then(|link| self.site.resolve(self.page, link).ok());
                if let Some(destination) = destination {
                    let words = match &destination {
                        LinkTarget::Page { title, .. } => title.clone(),
                        _ => link.as_ref().map(|link| link.name.clone()).unwrap_or_default(),
                    };
                    let link = self.linked(&destination, breakable(&format!("→ {words}"), self.line_width));
                    body = format!("{{{body};paragraph({link})}}");
                }
                format!("aside({title}, {body})")
            }
            PanelKind::Aside | PanelKind::Dropdown { .. } | PanelKind::Tab { .. } => format!("aside({title}, {body})"),
            PanelKind::Group | PanelKind::Grid { .. } | PanelKind::GridItem { .. } | PanelKind::Tabs => {
                let is_centered = panel.classes.split(' ').any(|class| matches!(class, "align-center" | "centered"));
                format!("group({title}, {is_centered}, {body})")
            }
        }
    }

    pub(super) fn external_listings(&mut self, even_hidden: bool) -> String {
        let external = self.site.external_toctrees(self.page);
        let shown = external.iter().filter(|resolved| even_hidden || !resolved.toctree.options.is_hidden);
        shown.map(|resolved| self.toctree(resolved) + "\n").collect()
    }

    /// Only its pages: their sections are in the book's contents.
    fn toctree(&mut self, resolved: &ResolvedToctree) -> String {
        let mut entries = String::new();
        for entry in self.site.contents(self.page, resolved) {
            let title = breakable(entry.title, self.line_width);
            match entry.target {
                EntryTarget::Page(page) | EntryTarget::LinkToPage(page)
                    if self.site.navigation.node_of(page).is_some() =>
                {
                    let anchor = entry.section.map_or("", |section| &section.anchor);
                    entries += &format!("page-entry({}, {title}),", self.link_label(page, anchor));
                }
                EntryTarget::Url(url) => entries += &(self.linked(&LinkTarget::Url(url), title) + ","),
                _ => {}
            }
        }
        let caption = super::optional_string(resolved.toctree.options.caption.as_deref());
        if entries.is_empty() { entries } else { format!("entries({caption}, ({entries}))") }
    }
}

/// A paragraph that ends in a colon stays with what it announces; an image alone is centred.
fn paragraph_kind(content: &[Inline]) -> &'static str {
    match content {
        [.., Inline::Text(text)] if text.trim_end().ends_with(':') => "lead-in",
        [Inline::Image(_)] => "plate",
        _ => "paragraph",
    }
}
