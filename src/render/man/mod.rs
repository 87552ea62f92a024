//! Manual pages: one for each page that asks to be one, and one for each documented function.

mod functions;
mod roff;
mod writer;

use std::collections::BTreeMap;

use jiff::Timestamp;
use writer::Writer;

use super::{Content, print};
use crate::config::pdf_and_man::ManPage;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Block, Page, plain_text};
use crate::site::{PageId, Site};
use crate::source::{Span, path};

pub struct Manual<'s> {
    site: &'s Site,
    date: Timestamp,
    /// By path, such as `man1/kettle.1`.
    pub files: BTreeMap<String, Content>,
    pub findings: Vec<Diagnostic>,
}

impl<'s> Manual<'s> {
    /// Where names meet, the settings come before front matter, and that before a function.
    pub fn new(site: &'s Site, date: Timestamp) -> Self {
        let mut manual = Self { site, date, files: BTreeMap::new(), findings: Vec::new() };
        let mut listed = Vec::new();
        for (index, entry) in site.config.settings.man.iter().enumerate() {
            let span = site.config.span_of(&["man", &index.to_string(), "page"]);
            if let Some(page) = manual.add_listed(entry, span) {
                listed.push(page);
            }
        }
        for page in site.page_ids().filter(|page| !listed.contains(page) && !site.is_fragment(*page)) {
            if let Some(section) = site[page].document.fields.get("man") {
                let entry = ManPage { page: String::new(), name: None, description: None, section: section.clone() };
                manual.add_page(page, &[], &entry, span_of_man_key(&site[page]));
            }
        }
        for (name, function) in functions::all(site) {
            let text = manual.text(&name, "3", &function.summary(site), &function.body(site));
            manual.files.entry(file_path(&name, "3")).or_insert(text);
        }
        manual
    }

    /// As in Sphinx, such a page takes in all that its toctrees list.
    fn add_listed(&mut self, entry: &ManPage, span: Span) -> Option<PageId> {
        let site = self.site;
        let name = site.config.page_name(&entry.page);
        let Some(page) = site.page_named(&name) else {
            if !["md", "rst"].iter().any(|suffix| site.edition.excludes(&format!("{name}.{suffix}"))) {
                let help = "correct its entry under `[[man]]` in docsbuild.toml, or in conf.py's `man_pages`";
                self.findings.push(Diagnostic::new(
                    Code::MissingPage,
                    span,
                    format!("no page is named `{name}`"),
                    help,
                ));
            }
            return None;
        };
        self.add_page(page, &pages_below(site, page), entry, span);
        Some(page)
    }

    fn add_page(&mut self, page: PageId, appended: &[PageId], entry: &ManPage, span: Span) {
        let site = self.site;
        let section = entry.section.trim();
        let name = match &entry.name {
            Some(name) => file_name(name),
            None => default_name(site, page),
        };
        let path = file_path(&name, section);
        if !section.starts_with(|c: char| c.is_ascii_digit()) || !section.chars().all(|c| c.is_ascii_alphanumeric()) {
            let help = "write a section such as 1 for a command, 3 for a function, 5 for a file or 7 for an overview";
            let message = format!("`{section}` is no section of the manual");
            return self.findings.push(Diagnostic::new(Code::InvalidSyntax, span, message, help));
        }
        if self.files.contains_key(&path) {
            let message = format!("two pages would become {name}({section})");
            let help = "give one a `name` under `[[man]]` in docsbuild.toml";
            return self.findings.push(Diagnostic::new(Code::OutputCollision, span, message, help));
        }
        let (blocks, written) = without_summary(&site[page], &name);
        // The first that is given counts.
        let summaries = [entry.description.as_ref(), site[page].document.fields.get("description"), written.as_ref()];
        let summary = match summaries.into_iter().flatten().find(|text| !text.trim().is_empty()) {
            Some(summary) => summary,
            None => site[page].title(),
        };
        let summary = without_leading_name(summary, &name);

        let mut writer = Writer::new(site, page);
        writer.shows_toctrees = appended.is_empty();
        site.try_on_page("rendering", page, || writer.page(page, &blocks, true));
        for &other in appended {
            site.try_on_page("rendering", other, || writer.page(other, &site[other].document.blocks, false));
        }
        self.findings.extend(writer.findings.take());
        self.files.insert(path, self.text(&name, section, summary, &writer.roff.finish()));
    }

    fn text(&self, name: &str, section: &str, summary: &str, body: &str) -> Content {
        let site = self.site;
        let mut source = site.title().to_owned();
        if let Some(version) = &site.config.settings.version {
            source += &format!(" {version}");
        }
        if let Some(revision) = site.revision() {
            source += &format!(" ({revision})");
        }
        let [title, source, volume] = [&name.to_uppercase(), &source, site.title()].map(roff::argument);
        let date = self.date.strftime("%Y-%m-%d");
        let summary = roff::words(summary.trim());
        // The first line asks `man` for the table preprocessor. Hyphenation and justification would split identifiers.
        let head = format!("'\\\" t\n.TH {title} {section} {date} {source} {volume}\n.nh\n.ad l\n");
        format!("{head}.SH NAME\n{} \\- {summary}\n{body}", roff::words(name)).into()
    }
}

/// Where the front matter asks for a man page.
fn span_of_man_key(page: &Page) -> Span {
    const KEY: &str = "man:";
    match page.source.text.find(KEY) {
        Some(start) => page.source.span(start..start + KEY.len()),
        None => page.source.first_line(),
    }
}

/// In the order of reading.
fn pages_below(site: &Site, top: PageId) -> Vec<PageId> {
    let navigation = &site.navigation;
    let Some(top) = navigation.node_of(top) else { return Vec::new() };
    let is_below = |page: &PageId| match navigation.node_of(*page) {
        Some(node) => navigation.ancestors(node).any(|ancestor| ancestor == top),
        None => false,
    };
    navigation.reading_order().filter(is_below).collect()
}

/// The NAME section gives the name, so `kettle - boils water` becomes ` boils water`.
fn without_leading_name<'t>(summary: &'t str, name: &str) -> &'t str {
    if let Some(after_name) = summary.trim().strip_prefix(name)
        && let Some(after_dash) = after_name.trim_start().strip_prefix(['-', '–', '—', ':'])
        && let rest = after_dash.trim_start_matches('-')
        && rest.starts_with(' ')
    {
        return rest;
    }
    summary
}

fn file_path(name: &str, section: &str) -> String {
    format!("man{}/{name}.{section}", section.chars().next().unwrap_or('1'))
}

/// Fit for every file system; `a::b` becomes `a_b`.
fn file_name(name: &str) -> String {
    const LONGEST: usize = 200;
    let name = name.replace("::", "_").replace(|c: char| !c.is_alphanumeric() && !"_-+.~@".contains(c), "_");
    let name = name.trim_start_matches('.');
    name[..name.floor_char_boundary(LONGEST)].to_owned()
}

/// The file's name; for an index that of its folder, or of the project.
fn default_name(site: &Site, page: PageId) -> String {
    let name = &site[page].name;
    match (path::file_name(name), path::file_name(name.folder())) {
        ("index", "") => print::short_name(site),
        ("index", name) | (name, _) => file_name(name),
    }
}

/// Takes out the summary that a page gives in a "Name" section, or in one line under a title that is only the name.
fn without_summary(page: &Page, name: &str) -> (Vec<Block>, Option<String>) {
    let mut blocks = page.document.blocks.clone();
    if let Some((at, line)) = paragraph_under(&blocks, "name") {
        blocks.drain(at..at + 2);
        return (blocks, Some(line.trim_end_matches('.').to_owned()));
    }
    if let Some((at, line)) = paragraph_under(&blocks, name) {
        let is_one_sentence = !line.contains(". ") && !line.contains('\n');
        let stands_alone = matches!(blocks.get(at + 2), Some(Block::Heading(_)));
        if is_one_sentence && stands_alone && !page.document.fields.contains_key("description") {
            blocks.remove(at + 1);
            return (blocks, Some(line.trim_end_matches('.').to_owned()));
        }
    }
    (blocks, None)
}

/// The index of the heading `title`, and the text of the paragraph that follows it.
fn paragraph_under(blocks: &[Block], title: &str) -> Option<(usize, String)> {
    for (at, pair) in blocks.windows(2).enumerate() {
        if let [Block::Heading(heading), Block::Paragraph(line)] = pair
            && plain_text(&heading.content).eq_ignore_ascii_case(title)
        {
            return Some((at, plain_text(line)));
        }
    }
    None
}
