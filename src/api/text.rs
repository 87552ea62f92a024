//! The blocks of a comment: paragraphs, lists, tables, code, notes and parameters.

use std::mem;

use super::Writer;
use super::embedded_rst::is_inline_rst;
use super::inline::{html, tex, trimmed};
use super::writer::Documented;
use super::xml::{Content, Element};
use crate::document::{
    AdmonitionKind, Alignment, Block, Cell, Definition, DefinitionKind, Equation, Fields, Figure, FigureKind, Formula,
    Inline, List, Numbering, Panel, PanelKind, Table, without_paragraph_spacing,
};

impl Writer<'_> {
    /// The brief and the details. Only with `has_sections` do the comment's headings open sections of the page.
    pub(super) fn description(&mut self, documented: &Element, fields: &mut Fields, has_sections: bool) -> Vec<Block> {
        if self.options.has("outline") {
            return Vec::new();
        }
        let (id, file) = (documented.id().to_owned(), documented.file().to_owned());
        self.documented = Documented { id, file, line: documented.line() };
        let level = has_sections.then_some(2);
        for (name, label) in [("satisfies", "Satisfies"), ("verifies", "Verifies")] {
            let requirements = documented.child(name).children("requirement");
            fields.add_list(label, requirements.map(|requirement| self.requirement(requirement)));
        }
        documented.descriptions().into_iter().flat_map(|it| self.flow(it, fields, level)).collect()
    }

    /// Its name, and what `\satisfies` or `\verifies` says after that.
    fn requirement(&self, requirement: &Element) -> Vec<Inline> {
        let name = requirement.id().strip_prefix("requirement_").unwrap_or(requirement.id());
        let mut line = self.link(requirement.id(), vec![Inline::text(name)]);
        line.push(Inline::Text(format!(" {}", requirement.text())));
        trimmed(line)
    }

    /// With its fields at its end.
    pub(super) fn blocks(&mut self, element: &Element) -> Vec<Block> {
        let mut fields = Fields::default();
        let mut blocks = self.flow(element, &mut fields, None);
        blocks.extend(fields.into_block());
        blocks
    }

    /// Doxygen puts lists, tables and code inside paragraphs; here they end them.
    fn flow(&mut self, element: &Element, fields: &mut Fields, level: Option<usize>) -> Vec<Block> {
        let (mut blocks, mut line) = (Vec::new(), Vec::new());
        let paragraph = |line| Some(trimmed(line)).filter(|line| !line.is_empty()).map(Block::Paragraph);
        for content in &element.content {
            let block = if let Content::Element(child) = content { self.block(child, fields, level) } else { None };
            match block {
                Some(block) => blocks.extend(paragraph(mem::take(&mut line)).into_iter().chain(block)),
                None => line.extend(self.inline(content)),
            }
        }
        blocks.extend(paragraph(line));
        blocks
    }

    /// `None` if it belongs within a line.
    fn block(&mut self, element: &Element, fields: &mut Fields, level: Option<usize>) -> Option<Vec<Block>> {
        Some(match &*element.name {
            "para" if element.content.is_empty() => Vec::new(),
            "para" | "parblock" | "internal" | "copydoc" | "language" | "center" => self.flow(element, fields, level),
            // What holds them has used them.
            "title" | "summary" | "toclist" => Vec::new(),
            "sect1" | "sect2" | "sect3" | "sect4" | "sect5" | "sect6" => self.section(element, fields, level),
            "heading" => vec![Block::panel(PanelKind::Rubric, self.line(element), Vec::new())],
            "itemizedlist" | "orderedlist" => vec![self.list(element)],
            "variablelist" => vec![self.terms(element)],
            "table" => vec![self.table(element)],
            "blockquote" => vec![Block::Quote(self.blocks(element))],
            "hruler" => vec![Block::Rule],
            "details" => {
                let title = self.line(element.child("summary"));
                vec![Block::panel(PanelKind::Dropdown { is_open: false }, title, self.blocks(element))]
            }
            "programlisting" => {
                let lines: Vec<String> = element.children("codeline").map(Element::text).collect();
                let language = element.attribute("filename").rsplit('.').next().filter(|it| !it.is_empty());
                vec![Block::code(lines.join("\n").trim_end(), language.unwrap_or("cpp"))]
            }
            "dot" | "msc" | "plantuml" | "mermaid" => vec![self.diagram(element)],
            "dotfile" | "mscfile" | "plantumlfile" | "mermaidfile" | "diafile" => vec![self.diagram_file(element)],
            "htmlonly" if element.has("block") || has_block_tag(&element.text()) => {
                vec![Block::Html(Box::new(html(element)))]
            }
            "verbatim" if is_inline_rst(element) => return None,
            "verbatim" if let Some(blocks) = self.rst_blocks(element) => blocks,
            "verbatim" | "preformatted" => {
                vec![Block::code(element.text().trim_start_matches('\n').trim_end(), "text")]
            }
            "formula" if element.text().starts_with("\\[") || element.text().starts_with("\\begin") => {
                let formula = Formula::displayed(tex(&element.text()), self.span.clone());
                vec![Block::Math(Box::new(Equation { formula, number: None }))]
            }
            "image" if !element.has("inline") => match self.image(element) {
                Some(image @ Inline::Image(_)) => {
                    let caption = self.line(element);
                    vec![self.figure(FigureKind::Image, "", caption, Block::Paragraph(vec![image]))]
                }
                other => Vec::from_iter(other.map(|text| Block::Paragraph(vec![text]))),
            },
            "parameterlist" => {
                self.parameters(element, fields);
                Vec::new()
            }
            "simplesect" => self.remark(element, fields),
            "xrefsect" => {
                let is_deprecation = element.id().starts_with("deprecated");
                let (tone, classes) = if is_deprecation {
                    (AdmonitionKind::Warning, "deprecated")
                } else {
                    (AdmonitionKind::Important, "")
                };
                let (title, body) = (self.line(element.child("xreftitle")), element.child("xrefdescription"));
                let (kind, body) = (PanelKind::Admonition(tone), self.blocks(body));
                vec![Block::Panel(Box::new(Panel { kind, classes: classes.to_owned(), title, body }))]
            }
            _ => return None,
        })
    }

    /// Newer releases wrap a section in untitled ones for each level that the comment skips.
    fn section(&mut self, section: &Element, fields: &mut Fields, level: Option<usize>) -> Vec<Block> {
        let title = self.line(section.child("title"));
        let heading = match level.zip(self.page) {
            _ if title.is_empty() => return self.flow(section, fields, level),
            Some((level, page)) => self.heading(level, title, super::places::doxygen_anchor(page, section.id())),
            None => Block::panel(PanelKind::Rubric, [vec![self.mark(section.id())], title].concat(), Vec::new()),
        };
        [heading].into_iter().chain(self.flow(section, fields, level.map(|level| level + 1))).collect()
    }

    fn remark(&mut self, remark: &Element, fields: &mut Fields) -> Vec<Block> {
        let body = self.blocks(remark);
        let admonition =
            |tone, title| Block::panel(PanelKind::Admonition(tone), vec![Inline::text(title)], body.clone());
        let label = match remark.kind() {
            "note" => return vec![admonition(AdmonitionKind::Note, "Note")],
            "remark" => return vec![admonition(AdmonitionKind::Note, "Remark")],
            "warning" => return vec![admonition(AdmonitionKind::Warning, "Warning")],
            "attention" => return vec![admonition(AdmonitionKind::Warning, "Attention")],
            "important" => return vec![admonition(AdmonitionKind::Important, "Important")],
            "return" => "Returns",
            "see" => "See also",
            "since" => "Since",
            "pre" => "Precondition",
            "post" => "Postcondition",
            "invariant" => "Invariant",
            "author" | "authors" => "Author",
            "version" => "Version",
            "date" => "Date",
            "copyright" => "Copyright",
            _ => {
                let title = Some(self.line(remark.child("title"))).filter(|title| !title.is_empty());
                let rubric = title.map(|title| Block::panel(PanelKind::Rubric, title, Vec::new()));
                return rubric.into_iter().chain(body).collect();
            }
        };
        fields.add(label, body);
        Vec::new()
    }

    fn parameters(&mut self, list: &Element, fields: &mut Fields) {
        let label = match list.kind() {
            "retval" => "Return values",
            "exception" => "Throws",
            "templateparam" => "Template parameters",
            _ => "Parameters",
        };
        let mut rows = Vec::new();
        for item in list.children("parameteritem") {
            let names: Vec<_> = item.child("parameternamelist").children("parametername").collect();
            let mut shown = |name: &Element| match list.kind() {
                "retval" | "exception" => self.code(name),
                _ => Inline::unlinked_code(&name.text()),
            };
            let mut term = names.iter().map(|name| vec![shown(name)]).collect::<Vec<_>>().join(&Inline::text(", "));
            for written_type in item.child("parameternamelist").children("parametertype") {
                term.splice(..0, [self.code(written_type), Inline::text(" ")]);
            }
            if let Some(direction) = names.iter().map(|name| name.attribute("direction")).find(|it| !it.is_empty()) {
                let direction = Inline::Text(format!("[{}]", direction.replace("inout", "in, out")));
                term.extend([Inline::text(" "), Inline::classed("direction", vec![direction])]);
            }
            rows.push(Definition { terms: vec![term], body: self.blocks(item.child("parameterdescription")) });
        }
        fields.add_rows(label, rows);
    }

    fn list(&mut self, list: &Element) -> Block {
        let numbering = (list.name == "orderedlist").then(|| Numbering {
            start: list.attribute("start").parse().or(list.child("listitem").attribute("value").parse()).unwrap_or(1),
            style: list.attribute("type").chars().find(|style| "aAiI".contains(*style)).unwrap_or('1'),
        });
        let item = |item: &Element| {
            let mut blocks = without_paragraph_spacing(self.blocks(item));
            if let (state @ ("checked" | "unchecked"), Some(Block::Plain(line) | Block::Paragraph(line))) =
                (item.attribute("override"), blocks.first_mut())
            {
                line.insert(0, Inline::Checkbox(state == "checked"));
            }
            blocks
        };
        Block::List(Box::new(List { numbering, items: list.children("listitem").map(item).collect() }))
    }

    fn terms(&mut self, list: &Element) -> Block {
        let definition = |(term, item)| Definition { terms: vec![self.line(term)], body: self.blocks(item) };
        let pairs = list.children("varlistentry").zip(list.children("listitem"));
        Block::Definitions(DefinitionKind::Terms, pairs.map(definition).collect())
    }

    fn table(&mut self, element: &Element) -> Block {
        let mut cell = |entry: &Element| {
            let count = |name| entry.attribute(name).parse().unwrap_or(1).clamp(1, 1000);
            Cell { columns: count("colspan"), rows: count("rowspan"), ..Cell::new(self.blocks(entry)) }
        };
        let alignment = |entry: &Element| match entry.attribute("align") {
            "center" => Some(Alignment::Center),
            "right" => Some(Alignment::Right),
            _ => None,
        };
        let is_header = |row: &&Element| row.children("entry").all(|entry| entry.has("thead"));
        let table = Block::Table(Box::new(Table {
            rows: element.children("row").map(|row| row.children("entry").map(&mut cell).collect()).collect(),
            header_rows: element.children("row").take_while(is_header).count(),
            alignments: element.child("row").children("entry").map(alignment).collect(),
            ..Table::default()
        }));
        let caption = self.line(element.child("caption"));
        self.figure(FigureKind::Table, element.child("caption").id(), caption, table)
    }

    /// Just `body`, if the caption is empty. `id` is Doxygen's, if it has given one.
    pub(super) fn figure(&mut self, kind: FigureKind, id: &str, caption: Vec<Inline>, body: Block) -> Block {
        if caption.is_empty() {
            return body;
        }
        let anchor = self.old_anchor(if id.is_empty() { "figure-1" } else { id });
        let (classes, legend) = Default::default();
        Block::Figure(Box::new(Figure { kind, anchor, classes, caption, body: vec![body], legend }))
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
