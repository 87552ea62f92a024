//! The blocks of a comment: paragraphs, lists, tables, code, notes and parameters.

use std::mem;

use super::Writer;
use super::anchors::doxygen_anchor;
use super::embedded_rst::is_inline_rst;
use super::inline::{raw_html, tex, trimmed};
use super::writer::Documented;
use super::xml::{Content, Element};
use crate::document::{
    AdmonitionKind, Alignment, Block, Cell, Definition, DefinitionKind, Equation, Fields, Figure, FigureKind, Formula,
    Inline, List, Numbering, Panel, PanelKind, Table, without_paragraph_spacing,
};

/// The most rows or columns that one cell may span.
const MAX_CELL_SPAN: usize = 1000;

impl Writer<'_> {
    /// The whole comment of `documented`. Its parameters, its return value and the like go into `fields`.
    ///
    /// With a `heading_level`, the comment's headings open sections of the page, from that level down.
    pub(super) fn description(
        &mut self,
        documented: &Element,
        fields: &mut Fields,
        heading_level: Option<usize>,
    ) -> Vec<Block> {
        if self.options.has("outline") {
            return Vec::new();
        }
        self.documented =
            Documented { id: documented.id().to_owned(), file: documented.file().to_owned(), line: documented.line() };
        for (child, label) in [("satisfies", "Satisfies"), ("verifies", "Verifies")] {
            let requirements = documented.child(child).children("requirement");
            fields.add_list(label, requirements.map(|requirement| self.requirement(requirement)));
        }
        let mut blocks = Vec::new();
        for part in documented.descriptions() {
            blocks.extend(self.blocks_without_fields(part, fields, heading_level));
        }
        blocks
    }

    /// A requirement's name, and what `\satisfies` or `\verifies` says after that.
    fn requirement(&self, requirement: &Element) -> Vec<Inline> {
        let name = requirement.id().strip_prefix("requirement_").unwrap_or(requirement.id());
        let link = self.link(requirement.id(), Inline::text(name));
        trimmed(vec![link, Inline::text(format!(" {}", requirement.text()))])
    }

    /// The content of `element`, with its fields at the end.
    pub(super) fn blocks(&mut self, element: &Element) -> Vec<Block> {
        let mut fields = Fields::default();
        let mut blocks = self.blocks_without_fields(element, &mut fields, None);
        blocks.extend(fields.into_block());
        // Most hold one paragraph, and a large reference has tens of thousands of them.
        blocks.shrink_to_fit();
        blocks
    }

    /// Doxygen puts lists, tables and code inside paragraphs. Here they end the paragraph.
    fn blocks_without_fields(
        &mut self,
        element: &Element,
        fields: &mut Fields,
        heading_level: Option<usize>,
    ) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut line = Vec::new();
        for content in &element.content {
            if let Content::Element(child) = content
                && let Some(child_blocks) = self.as_blocks(child, fields, heading_level)
            {
                blocks.extend(paragraph(mem::take(&mut line)));
                blocks.extend(child_blocks);
            } else if !line.is_empty() || !is_blank(content) {
                self.push_inline(content, &mut line);
            }
        }
        blocks.extend(paragraph(line));
        blocks
    }

    /// Returns `None` if the element belongs within a line.
    fn as_blocks(
        &mut self,
        element: &Element,
        fields: &mut Fields,
        heading_level: Option<usize>,
    ) -> Option<Vec<Block>> {
        let blocks = match &*element.name {
            "para" | "parblock" | "internal" | "copydoc" | "language" | "center" => {
                self.blocks_without_fields(element, fields, heading_level)
            }
            // The element that holds these has used them already.
            "title" | "summary" | "toclist" => Vec::new(),
            "sect1" | "sect2" | "sect3" | "sect4" | "sect5" | "sect6" => self.section(element, fields, heading_level),
            "heading" => vec![rubric(self.trimmed_inlines(element))],
            "itemizedlist" | "orderedlist" => vec![self.list(element)],
            "variablelist" => vec![self.term_list(element)],
            "table" => vec![self.table(element)],
            "blockquote" => vec![Block::Quote(self.blocks(element))],
            "hruler" => vec![Block::Rule],
            "details" => {
                let title = self.trimmed_inlines(element.child("summary"));
                vec![Block::panel(PanelKind::Dropdown { is_open: false }, title, self.blocks(element))]
            }
            "programlisting" => vec![listing(element)],
            "dot" | "msc" | "plantuml" | "mermaid" => vec![self.diagram(element)],
            "dotfile" | "mscfile" | "plantumlfile" | "mermaidfile" | "diafile" => vec![self.diagram_file(element)],
            "htmlonly" if element.has_flag("block") || has_block_tag(&element.text()) => {
                vec![Block::Html(Box::new(raw_html(element)))]
            }
            "verbatim" if is_inline_rst(element) => return None,
            "verbatim" if let Some(blocks) = self.rst_blocks(element) => blocks,
            "verbatim" | "preformatted" => {
                vec![Block::code(element.text().trim_start_matches('\n').trim_end(), "text")]
            }
            "formula" if is_displayed_formula(&element.text()) => {
                let formula = Formula::displayed(tex(&element.text()), self.span.clone());
                vec![Block::Math(Box::new(Equation { formula, number: None }))]
            }
            "image" if !element.has_flag("inline") => Vec::from_iter(self.image_block(element)),
            "parameterlist" => {
                self.add_parameters(element, fields);
                Vec::new()
            }
            "simplesect" => self.simple_section(element, fields),
            "xrefsect" => vec![self.listed_note(element)],
            _ => return None,
        };
        Some(blocks)
    }

    fn section(&mut self, section: &Element, fields: &mut Fields, heading_level: Option<usize>) -> Vec<Block> {
        let mut title = self.trimmed_inlines(section.child("title"));
        // Newer releases wrap a section in untitled ones for each level that the comment skips.
        if title.is_empty() {
            return self.blocks_without_fields(section, fields, heading_level);
        }
        let heading = if let Some(level) = heading_level
            && let Some(page) = self.page
        {
            self.heading(level, title, doxygen_anchor(page, section.id()))
        } else {
            title.insert(0, self.id_target(section.id()));
            rubric(title)
        };
        let mut blocks = vec![heading];
        blocks.extend(self.blocks_without_fields(section, fields, heading_level.map(|level| level + 1)));
        blocks
    }

    /// What a command such as `\note`, `\return` or `\par` starts. It becomes a field, an admonition or plain blocks.
    fn simple_section(&mut self, section: &Element, fields: &mut Fields) -> Vec<Block> {
        let mut body = self.blocks(section);
        if let Some(label) = field_label(section.kind()) {
            fields.add(label, body);
            return Vec::new();
        }
        if let Some((kind, title)) = admonition(section.kind()) {
            return vec![Block::panel(PanelKind::Admonition(kind), vec![Inline::text(title)], body)];
        }
        let title = self.trimmed_inlines(section.child("title"));
        if !title.is_empty() {
            body.insert(0, rubric(title));
        }
        body
    }

    /// `\deprecated`, `\todo` or another note that Doxygen also collects in a list.
    fn listed_note(&mut self, note: &Element) -> Block {
        let (kind, classes) = if note.is_deprecation_note() {
            (AdmonitionKind::Warning, "deprecated")
        } else {
            (AdmonitionKind::Important, "")
        };
        Block::Panel(Box::new(Panel {
            kind: PanelKind::Admonition(kind),
            classes: classes.to_owned(),
            title: self.trimmed_inlines(note.child("xreftitle")),
            body: self.blocks(note.child("xrefdescription")),
        }))
    }

    fn add_parameters(&mut self, list: &Element, fields: &mut Fields) {
        let label = match list.kind() {
            "retval" => "Return values",
            "exception" => "Throws",
            "templateparam" => "Template parameters",
            _ => "Parameters",
        };
        let mut rows = Vec::new();
        for item in list.children("parameteritem") {
            let term = self.parameter_term(item.child("parameternamelist"), list.kind());
            rows.push(Definition { terms: vec![term], body: self.blocks(item.child("parameterdescription")) });
        }
        fields.add_rows(label, rows);
    }

    /// The type, the names and the direction, as in `int x, y [in]`.
    fn parameter_term(&mut self, names: &Element, list_kind: &str) -> Vec<Inline> {
        let mut term = Vec::new();
        for name in names.children("parametername") {
            if !term.is_empty() {
                term.push(Inline::text(", "));
            }
            // A value or an exception is a symbol to link to, but a parameter only happens to have one's name.
            let is_symbol = matches!(list_kind, "retval" | "exception");
            term.push(if is_symbol { self.code(name) } else { Inline::unlinked_code(&name.text()) });
        }
        for written_type in names.children("parametertype") {
            term.splice(..0, [self.code(written_type), Inline::text(" ")]);
        }
        let mut directions = names.children("parametername").map(|name| name.attribute("direction"));
        if let Some(direction) = directions.find(|direction| !direction.is_empty()) {
            let direction = if direction == "inout" { "in, out" } else { direction };
            term.push(Inline::text(" "));
            term.push(Inline::classed("direction", vec![Inline::text(["[", direction, "]"].concat())]));
        }
        term
    }

    fn list(&mut self, list: &Element) -> Block {
        let numbering = if list.name == "orderedlist" { Some(numbering(list)) } else { None };
        let items = list.children("listitem").map(|item| self.list_item(item)).collect();
        Block::List(Box::new(List { numbering, items }))
    }

    fn list_item(&mut self, item: &Element) -> Vec<Block> {
        let mut blocks = without_paragraph_spacing(self.blocks(item));
        let checkbox = item.attribute("override");
        if matches!(checkbox, "checked" | "unchecked")
            && let Some(Block::Plain(line) | Block::Paragraph(line)) = blocks.first_mut()
        {
            line.insert(0, Inline::Checkbox(checkbox == "checked"));
        }
        blocks
    }

    fn term_list(&mut self, list: &Element) -> Block {
        let mut definitions = Vec::new();
        for (term, item) in list.children("varlistentry").zip(list.children("listitem")) {
            definitions.push(Definition { terms: vec![self.trimmed_inlines(term)], body: self.blocks(item) });
        }
        Block::Definitions(DefinitionKind::Terms, definitions)
    }

    fn table(&mut self, element: &Element) -> Block {
        let mut rows = Vec::new();
        for row in element.children("row") {
            rows.push(row.children("entry").map(|cell| self.cell(cell)).collect());
        }
        let is_header = |row: &&Element| row.children("entry").all(|cell| cell.has_flag("thead"));
        let table = Table {
            rows,
            header_rows: element.children("row").take_while(is_header).count(),
            alignments: element.child("row").children("entry").map(alignment).collect(),
            ..Table::default()
        };
        let caption = element.child("caption");
        let caption_line = self.trimmed_inlines(caption);
        self.figure(FigureKind::Table, caption.id(), caption_line, Block::Table(Box::new(table)))
    }

    fn cell(&mut self, cell: &Element) -> Cell {
        let span = |attribute| cell.attribute(attribute).parse().unwrap_or(1).clamp(1, MAX_CELL_SPAN);
        Cell { columns: span("colspan"), rows: span("rowspan"), ..Cell::new(self.blocks(cell)) }
    }

    /// Returns just `body` if the caption is empty. `id` is Doxygen's, or empty if it has given none.
    pub(super) fn figure(&mut self, kind: FigureKind, id: &str, caption: Vec<Inline>, body: Block) -> Block {
        if caption.is_empty() {
            return body;
        }
        let anchor = self.old_anchor(if id.is_empty() { "figure-1" } else { id });
        let figure = Figure { kind, anchor, classes: String::new(), caption, body: vec![body], legend: Vec::new() };
        Block::Figure(Box::new(figure))
    }
}

/// A heading that opens no section.
pub fn rubric(title: Vec<Inline>) -> Block {
    Block::panel(PanelKind::Rubric, title, Vec::new())
}

/// `None` if the line is blank.
fn paragraph(line: Vec<Inline>) -> Option<Block> {
    let mut line = trimmed(line);
    line.shrink_to_fit();
    if line.is_empty() { None } else { Some(Block::Paragraph(line)) }
}

fn is_blank(content: &Content) -> bool {
    matches!(content, Content::Text(text) if text.trim_ascii().is_empty())
}

/// The label of the field that a `simplesect` of this kind becomes.
fn field_label(kind: &str) -> Option<&'static str> {
    match kind {
        "return" => Some("Returns"),
        "see" => Some("See also"),
        "since" => Some("Since"),
        "pre" => Some("Precondition"),
        "post" => Some("Postcondition"),
        "invariant" => Some("Invariant"),
        "author" | "authors" => Some("Author"),
        "version" => Some("Version"),
        "date" => Some("Date"),
        "copyright" => Some("Copyright"),
        _ => None,
    }
}

/// The admonition that a `simplesect` of this kind becomes, and its title.
fn admonition(kind: &str) -> Option<(AdmonitionKind, &'static str)> {
    match kind {
        "note" => Some((AdmonitionKind::Note, "Note")),
        "remark" => Some((AdmonitionKind::Note, "Remark")),
        "warning" => Some((AdmonitionKind::Warning, "Warning")),
        "attention" => Some((AdmonitionKind::Warning, "Attention")),
        "important" => Some((AdmonitionKind::Important, "Important")),
        _ => None,
    }
}

fn listing(element: &Element) -> Block {
    let lines: Vec<String> = element.children("codeline").map(Element::text).collect();
    // `\code{.py}` gives the file name `.py`.
    let language = match element.attribute("filename").rsplit('.').next() {
        None | Some("") => "cpp",
        Some(suffix) => suffix,
    };
    Block::code(lines.join("\n").trim_end(), language)
}

fn is_displayed_formula(formula: &str) -> bool {
    formula.starts_with("\\[") || formula.starts_with("\\begin")
}

fn numbering(list: &Element) -> Numbering {
    let number_of_first_item = list.child("listitem").attribute("value").parse();
    Numbering {
        start: list.attribute("start").parse().or(number_of_first_item).unwrap_or(1),
        style: list.attribute("type").chars().find(|style| "aAiI".contains(*style)).unwrap_or('1'),
    }
}

fn alignment(cell: &Element) -> Option<Alignment> {
    match cell.attribute("align") {
        "center" => Some(Alignment::Center),
        "right" => Some(Alignment::Right),
        _ => None,
    }
}

/// Such HTML cannot stand inside a paragraph.
fn has_block_tag(markup: &str) -> bool {
    const BLOCK_TAGS: &str =
        "blockquote center details div dl figure form h1 h2 h3 h4 h5 h6 hr ol p pre section table ul";
    let tags = markup.split('<').skip(1).map(|tag| tag.trim_start_matches('/'));
    let mut names = tags.filter_map(|tag| tag.split(|c: char| !c.is_ascii_alphanumeric()).next());
    names.any(|name| BLOCK_TAGS.split(' ').any(|block| block.eq_ignore_ascii_case(name)))
}
