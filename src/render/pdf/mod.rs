//! The site as one book, written for the Typst program.
//!
//! The source consists of calls to the functions of `templates/pdf/template.typ`, in Typst's code
//! mode. Users' text enters it only as string literals, through [`syntax::string`].

mod blocks;
mod code;
mod images;
mod inlines;
mod math;
mod probes;
mod syntax;
mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
pub use probes::PROBE_FILE;
use rustc_hash::FxHashSet;
use syntax::{optional_string, string};

use super::{Content, print};
use crate::config::pdf_and_man::Paper;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Anchor, Block, Heading, Inline, plain_text};
use crate::site::{Navigation, PageId, Site};
use crate::source::Span;

/// The file to compile.
pub const MAIN_FILE: &str = "book.typ";
const TEMPLATE: &str = include_str!("../../../templates/pdf/template.typ");
/// Chapters with less code than this, about half a page, follow one another without a page break.
const SHORT_CHAPTER_BYTES: usize = 2_000;

/// What the book leaves out. Each time Typst refuses the book, it is written again within narrower limits.
pub struct Limits {
    /// Each with Typst's reason.
    pub refused_images: BTreeMap<PathBuf, String>,
    /// How deep blocks may nest. Text and formulas may go twice as deep.
    pub depth: usize,
}

impl Default for Limits {
    /// By this depth the indentation has used up the line.
    fn default() -> Self {
        Self { refused_images: BTreeMap::new(), depth: 12 }
    }
}

pub struct Book {
    source: String,
    /// By their names beside the source.
    images: BTreeMap<String, PathBuf>,
    characters: probes::Characters,
    /// What the book cannot show.
    pub findings: Vec<Diagnostic>,
}

struct Writer<'s> {
    site: &'s Site,
    page: PageId,
    limits: &'s Limits,
    images: BTreeMap<String, PathBuf>,
    findings: Vec<Diagnostic>,
    /// Typst wants each label that is linked to exactly once.
    linked: BTreeSet<(PageId, Anchor)>,
    placed: FxHashSet<(PageId, Anchor)>,
    /// Labels that wait for the block that they name, so as to be on its page.
    waiting_marks: String,
    /// While a table's header is written, its labels. They go before the table, since the header repeats on every page.
    table_header_marks: Option<String>,
    depth: usize,
    is_in_link: bool,
    is_in_signature: bool,
    is_in_object: bool,
    /// How many characters of code fit on a line here.
    line_width: usize,
}

impl Book {
    pub fn new(site: &Site, date: Timestamp, limits: &Limits) -> Self {
        let mut writer = Writer {
            site,
            page: site.root,
            limits,
            images: BTreeMap::new(),
            findings: Vec::new(),
            linked: BTreeSet::new(),
            placed: FxHashSet::default(),
            waiting_marks: String::new(),
            table_header_marks: None,
            depth: 0,
            is_in_link: false,
            is_in_signature: false,
            is_in_object: false,
            line_width: tables::PAGE_COLUMNS,
        };
        let mut source = format!("#import \"template.typ\": *\n#show: book.with({})\n", writer.title_page(date));
        let mut pages = Vec::new();
        for page in site.navigation.reading_order() {
            let body = site.try_on_page("rendering", page, || writer.page(page));
            pages.push((page, body.unwrap_or_default()));
        }
        let characters = pages.iter().map(|(page, body)| (*page, probes::rare_characters(body))).collect();
        let mut follows_short = false;
        for (page, body) in pages {
            if let Some(node) = site.navigation.node_of(page).map(|node| &site.navigation[node])
                && matches!(node.parent, None | Some(Navigation::ROOT))
            {
                let is_short = body.len() < SHORT_CHAPTER_BYTES && node.children.is_empty();
                if !(follows_short && is_short) {
                    source += "#pagebreak(weak: true)\n";
                }
                follows_short = is_short;
            }
            source += &format!("#{{let top-marks = {{[];{}}}\n{body}}}\n", writer.marks_without_a_place(page));
        }
        Self { source, images: writer.images, characters, findings: writer.findings }
    }

    /// All that Typst needs, by path.
    pub fn files(&self) -> BTreeMap<String, Content> {
        let mut files = BTreeMap::new();
        files.insert(MAIN_FILE.to_owned(), self.source.clone().into());
        files.insert("template.typ".to_owned(), TEMPLATE.to_owned().into());
        for (name, file) in &self.images {
            files.insert(name.clone(), Content::CopyOf(file.clone()));
        }
        files
    }
}

impl Writer<'_> {
    fn title_page(&mut self, date: Timestamp) -> String {
        let site = self.site;
        let settings = &site.config.settings;
        let day = date.strftime("%Y-%m-%d").to_string();
        let paper = match settings.pdf.paper {
            Paper::A4 => "a4",
            Paper::Letter => "us-letter",
        };
        let facts = [
            ("title", Some(site.title())),
            ("version", settings.version.as_deref()),
            ("variant", site.edition.variant.as_deref()),
            ("revision", site.revision()),
            ("date", Some(&day)),
            ("author", settings.author.as_deref()),
            ("copyright", settings.copyright.as_deref()),
            ("language", Some(language_code(settings.language.as_deref()))),
            ("paper", Some(paper)),
        ];
        let facts: String = facts.map(|(name, value)| format!("{name}: {}, ", optional_string(value))).concat();
        format!("{facts}logo: {}", self.logo().as_deref().unwrap_or("none"))
    }

    /// The root page and those that it lists are chapters; a page further down is a section.
    fn page(&mut self, page: PageId) -> String {
        let site = self.site;
        let navigation = &site.navigation;
        self.page = page;
        let blocks = print::raw_html::blocks(&site[page].document.blocks, &self.first_line());
        if page == site.root && navigation.next(Navigation::ROOT).is_some() && is_only_title_and_toctrees(&blocks) {
            // The title page and the contents have said it all.
            return "top-marks".into();
        }
        let blocks = self.with_title_first(blocks.into_owned());
        let top_level = navigation.node_of(page).map_or(1, |node| navigation.ancestors(node).count().max(1));
        let mut out = String::new();
        // Those of the headings whose sections have not ended.
        let mut open_levels = Vec::new();
        self.waiting_marks += "top-marks;";
        // Where the last heading starts, as long as little follows it. It is turned sideways with a wide block.
        let mut introduction = None;
        for block in &blocks {
            let opens_page = open_levels.is_empty();
            let start = out.len();
            if let Block::Heading(heading) = block {
                introduction = Some(start);
                open_levels.retain(|level| *level < heading.level);
                out += &self.section(heading, top_level + open_levels.len(), opens_page);
                open_levels.push(heading.level);
                continue;
            }
            let is_turned = self.needs_landscape(block);
            self.line_width = if is_turned { tables::TURNED_PAGE_COLUMNS } else { tables::PAGE_COLUMNS };
            out += &self.block(block);
            self.line_width = tables::PAGE_COLUMNS;
            if is_turned {
                out.insert_str(introduction.take().unwrap_or(start), "landscape({");
                out += "})\n";
            }
            if introduction.is_some_and(|heading| out.len() - heading > SHORT_CHAPTER_BYTES / 2) {
                introduction = None;
            }
        }
        if !blocks.iter().any(|block| matches!(block, Block::ExternalToctrees)) {
            out += &self.external_listings(false);
        }
        out + &std::mem::take(&mut self.waiting_marks)
    }

    /// What stands before the title, such as a logo, would otherwise end the chapter before.
    fn with_title_first(&self, mut blocks: Vec<Block>) -> Vec<Block> {
        if matches!(blocks.iter().find(|block| !is_toctree_or_label(block)), Some(Block::Heading(_))) {
            return blocks;
        }
        let title = match blocks.iter().position(|block| matches!(block, Block::Heading(_))) {
            Some(at) => blocks.remove(at),
            None => {
                let title = match self.site.navigation.node_of(self.page) {
                    Some(node) => &self.site.navigation[node].title,
                    None => self.site[self.page].title(),
                };
                let content = vec![Inline::text(title)];
                let span = self.first_line();
                Block::Heading(Box::new(Heading {
                    level: 1,
                    content,
                    anchor: Anchor::new(),
                    aliases: Vec::new(),
                    span,
                }))
            }
        };
        blocks.insert(0, title);
        blocks
    }

    fn needs_landscape(&self, block: &Block) -> bool {
        match block {
            Block::Code(listing) => code::needs_landscape(listing),
            Block::Table(table) => self.is_too_wide(table),
            Block::Figure(figure) => figure.body.iter().any(|block| self.needs_landscape(block)),
            _ => false,
        }
    }

    fn section(&mut self, heading: &Heading, level: usize, opens_page: bool) -> String {
        let number = match self.site.number(self.page, &heading.anchor) {
            Some(number) => format!("{}. ", number.digits),
            None => String::new(),
        };
        let title = string(&syntax::collapsed(&format!("{number}{}", plain_text(&heading.content).trim())));
        let part = optional_string(if opens_page { self.part() } else { None });
        let marks = self.heading_marks(heading);
        let body = self.inlines(&heading.content);
        format!("section({level}, {title}, {part}, {{{marks}{};{body}}})\n", string(&number))
    }

    fn heading_marks(&mut self, heading: &Heading) -> String {
        let own: String = heading.aliases.iter().chain([&heading.anchor]).map(|anchor| self.anchor(anchor)).collect();
        std::mem::take(&mut self.waiting_marks) + &own
    }

    /// The caption of the root's toctree that this page opens, if there are several.
    fn part(&self) -> Option<&str> {
        let navigation = &self.site.navigation;
        let node = &navigation[navigation.node_of(self.page)?];
        let caption = node.caption.as_deref()?;
        if caption.is_empty() || node.parent != Some(Navigation::ROOT) {
            return None;
        }
        let chapters = &navigation[Navigation::ROOT].children;
        let caption_count = chapters.iter().filter(|chapter| navigation[**chapter].caption.is_some()).count();
        if caption_count > 1 { Some(caption) } else { None }
    }

    /// The code that makes this place the one that links to `anchor` lead to.
    fn anchor(&mut self, anchor: &str) -> String {
        let place = (self.page, anchor.to_owned());
        if anchor.is_empty() || !self.placed.insert(place.clone()) {
            return String::new();
        }
        let mark = self.mark(&place);
        match &mut self.table_header_marks {
            Some(marks) => {
                *marks += &mark;
                String::new()
            }
            None => mark,
        }
    }

    /// For the start of `page`: a link to something that the book leaves out leads there.
    fn marks_without_a_place(&self, page: PageId) -> String {
        let linked = self.linked.range((page, Anchor::new())..).take_while(|(owner, _)| *owner == page);
        linked.filter(|place| !self.placed.contains(place)).map(|place| self.mark(place)).collect()
    }

    fn mark(&self, (page, anchor): &(PageId, Anchor)) -> String {
        format!("mark({});", self.label(*page, anchor))
    }

    fn label(&self, page: PageId, anchor: &str) -> String {
        string(&format!("{}#{anchor}", self.site[page].name))
    }

    /// Of the page. A finding points there if its cause has no position of its own.
    fn first_line(&self) -> Span {
        self.site[self.page].source.first_line()
    }

    fn cannot_show(&mut self, span: Span, message: String, help: &str) {
        self.findings.push(Diagnostic::new(Code::UnsupportedContent, span, message, help));
    }
}

fn is_toctree_or_label(block: &Block) -> bool {
    matches!(block, Block::Toctree(_) | Block::ExternalToctrees | Block::Target(_))
}

fn is_only_title_and_toctrees(blocks: &[Block]) -> bool {
    let shown: Vec<&Block> = blocks.iter().filter(|block| !is_toctree_or_label(block)).collect();
    matches!(shown[..], [] | [Block::Heading(_)])
}

/// Typst takes only the two or three letters that start a tag such as `pt_BR`.
fn language_code(tag: Option<&str>) -> &str {
    let code = tag.unwrap_or_default().split(['-', '_']).next().unwrap_or_default();
    if matches!(code.len(), 2 | 3) && code.bytes().all(|c| c.is_ascii_alphabetic()) { code } else { "en" }
}
