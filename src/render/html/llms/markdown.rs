//! A page as GitHub's Markdown, with its includes, links and API entries filled in.

use crate::document::{
    Block, Definition, DefinitionKind, DiagramLanguage, Inline, List, Panel, PanelKind, Style, Table, plain_text,
};
use crate::render::html::markup::Urls;
use crate::render::print::{self, raw_html};
use crate::render::summary;
use crate::site::{ContentsEntry, LinkTarget, PageId, ResolvedToctree, Site};
use crate::source::Span;

struct Writer<'s> {
    site: &'s Site,
    page: PageId,
    urls: Urls<'s>,
    /// Stands for the position of whatever raw HTML turns into.
    place: Span,
}

pub fn page(urls: Urls, page: PageId) -> String {
    let site = urls.site;
    let writer = Writer { site, page, urls, place: site[page].source.first_line() };
    let mut parts = Vec::new();
    if summary::lacks_title(site, page) {
        parts.push(format!("# {}", escape(summary::title(site, page))));
    }
    parts.push(writer.blocks(&site[page].document.blocks));
    // What `_toc.yml` gives the page follows the page's own toctrees.
    let external = site.external_toctrees(page);
    parts.extend(external.iter().map(|resolved| writer.toctree(resolved)));
    paragraphs(parts) + "\n"
}

impl Writer<'_> {
    fn blocks(&self, blocks: &[Block]) -> String {
        paragraphs(raw_html::blocks(blocks, &self.place).iter().map(|block| self.block(block)))
    }

    fn block(&self, block: &Block) -> String {
        match block {
            Block::Heading(heading) => {
                let title = self.inlines(&heading.content).replace("\\\n", " ");
                format!("{} {title}", "#".repeat(heading.level.clamp(1, 6)))
            }
            Block::Paragraph(content) | Block::Plain(content) => self.paragraph(content),
            Block::Code(code) => fenced(&code.text, &code.language),
            Block::Preformatted(content) => fenced(&plain_text(content), ""),
            Block::Math(equation) => fenced(&equation.formula.tex, "math"),
            Block::Diagram(diagram) if diagram.language == DiagramLanguage::Mermaid => {
                fenced(&diagram.source, "mermaid")
            }
            Block::Diagram(diagram) => fenced(&diagram.source, "dot"),
            Block::Quote(body) => prefixed(&self.blocks(body), "> ", "> "),
            Block::List(list) => self.list(list),
            Block::Definitions(kind, definitions) => {
                paragraphs(definitions.iter().map(|definition| self.definition(*kind, definition)))
            }
            Block::Table(table) => self.table(table),
            Block::Figure(figure) => {
                let body = self.blocks(&figure.body);
                if body.is_empty() || print::is_hidden(&figure.classes) {
                    return String::new();
                }
                paragraphs([body, self.paragraph(&figure.caption), self.blocks(&figure.legend)])
            }
            Block::Panel(panel) => self.panel(panel),
            Block::Footnote(note) => format!("{} {}", escape(&format!("[{}]", note.mark)), self.blocks(&note.body)),
            Block::Toctree(toctree) => match self.site.resolved_toctree(self.page, toctree) {
                Some(resolved) => self.toctree(resolved),
                None => String::new(),
            },
            Block::Rule => "***".to_owned(),
            Block::ExternalToctrees | Block::Contents(_) | Block::Html(_) | Block::Target(_) => String::new(),
        }
    }

    fn list(&self, list: &List) -> String {
        let mut items = Vec::new();
        for (index, item) in list.items.iter().enumerate() {
            let mark = match list.numbering {
                Some(numbering) => format!("{}. ", numbering.start.saturating_add(index as u64)),
                None => "- ".to_owned(),
            };
            items.push(prefixed(&self.blocks(item), &mark, &" ".repeat(mark.len())));
        }
        items.join("\n")
    }

    /// A signature is a listing, and any other definition an item of a list.
    fn definition(&self, kind: DefinitionKind, definition: &Definition) -> String {
        let body = self.blocks(&definition.body);
        if kind == DefinitionKind::Objects {
            let terms = definition.terms.iter().map(|term| summary::shown_text(self.site, self.page, term));
            return paragraphs([fenced(&terms.collect::<Vec<_>>().join("\n"), ""), body]);
        }
        let terms: Vec<String> = definition.terms.iter().map(|term| self.paragraph(term)).collect();
        let is_phrase = matches!(definition.body[..], [Block::Paragraph(_) | Block::Plain(_)]);
        let item = format!("{}:{}{body}", terms.join(", "), if is_phrase { " " } else { "\n\n" });
        prefixed(item.trim_end(), "- ", "  ")
    }

    /// A cell holds one line, and one that spans is followed by empty ones.
    fn table(&self, table: &Table) -> String {
        let mut rows = vec![Vec::new(); table.rows.len()];
        for placed in print::grid::place(table) {
            let text = |block: &Block| match block {
                Block::Code(code) => code_span(&code.text),
                other => self.block(other),
            };
            let blocks: Vec<String> = raw_html::blocks(&placed.cell.body, &self.place).iter().map(text).collect();
            rows[placed.y].resize(placed.x, String::new());
            rows[placed.y].push(blocks.join(" ").replace("\\\n", " ").replace('\n', " ").replace('|', "\\|"));
        }
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        if columns == 0 {
            return String::new();
        }
        if table.header_rows == 0 {
            rows.insert(0, Vec::new());
        }
        rows.insert(1, vec!["---".to_owned(); columns]);
        let line = |mut row: Vec<String>| {
            row.resize(columns, String::new());
            format!("| {} |", row.join(" | "))
        };
        rows.into_iter().map(line).collect::<Vec<_>>().join("\n")
    }

    fn panel(&self, panel: &Panel) -> String {
        if print::is_hidden(&panel.classes) {
            return String::new();
        }
        let mut parts = vec![surrounded(&self.paragraph(&panel.title), "**"), self.blocks(&panel.body)];
        if matches!(panel.kind, PanelKind::TodoList) {
            parts.push(self.blocks(self.site.todo_list()));
        }
        if let PanelKind::Card { link: Some(link) } = &panel.kind {
            parts.push(self.inlines(&[Inline::link(link.clone(), Vec::new())]));
        }
        match panel.kind {
            PanelKind::Admonition(_) | PanelKind::Aside => prefixed(&paragraphs(parts), "> ", "> "),
            _ => paragraphs(parts),
        }
    }

    fn toctree(&self, resolved: &ResolvedToctree) -> String {
        if resolved.toctree.options.is_hidden {
            return String::new();
        }
        let caption = escape(resolved.toctree.options.caption.as_deref().unwrap_or_default());
        paragraphs([surrounded(&caption, "**"), self.entries(&self.site.contents(self.page, resolved))])
    }

    /// Only the top level: `llms.txt` lists every page.
    fn entries(&self, entries: &[ContentsEntry]) -> String {
        let line = |entry: &ContentsEntry| {
            format!("- [{}]({})", escape(entry.title), destination(&self.urls.entry(&entry.target)))
        };
        entries.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    fn paragraph(&self, content: &[Inline]) -> String {
        let lines: Vec<String> = self.inlines(content).trim().lines().map(without_block_start).collect();
        lines.join("\n")
    }

    fn inlines(&self, content: &[Inline]) -> String {
        raw_html::inlines(content, &self.place).iter().map(|inline| self.inline(inline)).collect()
    }

    fn inline(&self, inline: &Inline) -> String {
        match inline {
            Inline::Text(text) => escape(text),
            Inline::Code(text) => code_span(text),
            Inline::Math(formula) => format!("${}$", code_span(formula.tex.trim())),
            Inline::Styled(Style::Class(classes), _) if print::is_hidden(classes) => String::new(),
            Inline::Styled(Style::Key | Style::Monospace, content) => code_span(&plain_text(content)),
            Inline::Styled(style, content) => {
                let text = self.inlines(content);
                match style {
                    Style::Emphasis => surrounded(&text, "*"),
                    Style::Strong => surrounded(&text, "**"),
                    Style::Strikethrough => surrounded(&text, "~~"),
                    Style::Subscript => format!("<sub>{text}</sub>"),
                    Style::Superscript => format!("<sup>{text}</sup>"),
                    _ => text,
                }
            }
            Inline::Link(link) => {
                let (target, content) = print::follow(self.site, self.page, link);
                let text = self.inlines(&content);
                match self.urls.destination(&target) {
                    Some(url) if !text.is_empty() => format!("[{text}]({})", destination(&url)),
                    _ => text,
                }
            }
            Inline::Image(image) if print::is_hidden(&image.classes) => String::new(),
            Inline::Image(image) => {
                let target = self.site.resolve(self.page, &image.reference).unwrap_or(LinkTarget::NoLink);
                match self.urls.destination(&target) {
                    Some(url) if !url.starts_with("data:") => {
                        format!("![{}]({})", escape(&image.alt), destination(&url))
                    }
                    _ => escape(&image.alt),
                }
            }
            Inline::Checkbox(true) => "[x] ".to_owned(),
            Inline::Checkbox(false) => "[ ] ".to_owned(),
            Inline::Break => "\\\n".to_owned(),
            Inline::Html(_) | Inline::Target(_) | Inline::Icon(_) => String::new(),
        }
    }
}

/// Text that stays text, on one line. `a_b` and `a < b` are left as they are, since Markdown sees no markup in them.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '~' | '$' => true,
            '_' => !before.ends_with(char::is_alphanumeric) || !after.starts_with(char::is_alphanumeric),
            '<' | '&' => !after.starts_with(' '),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(if c == '\n' { ' ' } else { c });
    }
    escaped
}

/// A line of a paragraph, which must not start a heading, a quote or a list.
fn without_block_start(line: &str) -> String {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &line[..line.len() - after_number.len()];
    let is_numbered = !number.is_empty() && (after_number.starts_with(". ") || after_number.starts_with(") "));
    if is_numbered || line.starts_with(['#', '>', '-', '+', '=']) {
        return format!("{number}\\{after_number}");
    }
    line.to_owned()
}

/// A URL as it may stand between a link's parentheses.
pub fn destination(url: &str) -> String {
    let mut written = String::with_capacity(url.len());
    for c in url.chars() {
        if c.is_ascii_whitespace() || "()<>\\".contains(c) {
            written += &format!("%{:02X}", c as u8);
        } else {
            written.push(c);
        }
    }
    written
}

/// A run of backquotes that is longer than any in `text`.
fn backquotes(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn code_span(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let quotes = backquotes(text, 1);
    let space = if quotes.len() > 1 { " " } else { "" };
    format!("{quotes}{space}{}{space}{quotes}", text.replace('\n', " "))
}

fn fenced(text: &str, language: &str) -> String {
    let fence = backquotes(text, 3);
    format!("{fence}{}\n{}\n{fence}", language.replace('`', ""), text.trim_end_matches('\n'))
}

/// Spaces stay outside the marks, since Markdown takes no mark that has a space on its inner side.
fn surrounded(text: &str, mark: &str) -> String {
    let words = text.trim();
    if words.is_empty() { text.to_owned() } else { text.replacen(words, &format!("{mark}{words}{mark}"), 1) }
}

/// Puts `first` before the first line, and `others` before each of the rest.
fn prefixed(text: &str, first: &str, others: &str) -> String {
    let mut lines = Vec::new();
    for (index, line) in text.split('\n').enumerate() {
        let prefix = if index == 0 { first } else { others };
        lines.push(if line.is_empty() { prefix.trim_end().to_owned() } else { format!("{prefix}{line}") });
    }
    lines.join("\n")
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
