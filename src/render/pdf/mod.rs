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
use crate::config::release::Paper;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Anchor, Block, Heading, Inline, plain_text};
use crate::site::{Navigation, PageId, Site};
use crate::source::Span;

/// The file to compile.
pub const MAIN_FILE: &str = "book.typ";
const TEMPLATE: &str = include_str!("../../../templates/pdf/template.typ");
/// Chapters with less code than this, about half a page, follow one another without a page break.
const SHORT_CHAPTER_BYTES: usize = 2_000;

/// What Typst can be asked to do. Each refusal of the book narrows them.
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
    waiting: String,
    /// While a table's header is written, takes its labels, since the header repeats on every page.
    hoisted: Option<String>,
    depth: usize,
    is_in_link: bool,
    is_in_signature: bool,
    is_in_object: bool,
    /// How many characters of code fit on a line here.
    room: usize,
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
            waiting: String::new(),
            hoisted: None,
            depth: 0,
            is_in_link: false,
            is_in_signature: false,
            is_in_object: false,
            room: tables::PAGE_COLUMNS,
        };
        let mut source = format!("#import \"template.typ\": *\n#show: book.with({})\n", writer.title_page(date));
        let mut body = |page| site.try_on_page("rendering", page, || writer.page(page)).unwrap_or_default();
        let pages: Vec<_> = site.navigation.reading_order().map(|page| (page, body(page))).collect();
        let characters = pages.iter().map(|(page, body)| (*page, probes::doubtful_characters(body))).collect();
        let mut follows_short = false;
        for (page, body) in pages {
            let node = site.navigation.node_of(page).map(|node| &site.navigation[node]);
            if let Some(chapter) = node.filter(|node| node.parent.is_none_or(|parent| parent == Navigation::ROOT)) {
                let is_short = body.len() < SHORT_CHAPTER_BYTES && chapter.children.is_empty();
                source += if follows_short && is_short { "" } else { "#pagebreak(weak: true)\n" };
                follows_short = is_short;
            }
            // A link to something that the book leaves out leads to the start of its page.
            let wanted = writer.linked.range((page, Anchor::new())..).take_while(|(owner, _)| *owner == page);
            let top: String = wanted.filter(|place| !writer.placed.contains(place)).map(|it| writer.mark(it)).collect();
            source += &format!("#{{let top-marks = {{[];{top}}}\n{body}}}\n");
        }
        Self { source, images: writer.images, characters, findings: writer.findings }
    }

    /// All that Typst needs, by path.
    pub fn files(&self) -> BTreeMap<String, Content> {
        let texts = [(MAIN_FILE, self.source.as_str()), ("template.typ", TEMPLATE)];
        let texts = texts.map(|(name, text)| (name.to_owned(), text.to_owned().into()));
        self.images.iter().map(|(name, file)| (name.clone(), Content::CopyOf(file.clone()))).chain(texts).collect()
    }
}

impl Writer<'_> {
    fn title_page(&mut self, date: Timestamp) -> String {
        let (site, settings) = (self.site, &self.site.config.settings);
        let language = settings.language.as_deref().and_then(|tag| tag.split(['-', '_']).next());
        let language =
            language.filter(|code| matches!(code.len(), 2 | 3) && code.bytes().all(|c| c.is_ascii_alphabetic()));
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
            ("language", language.or(Some("en"))),
            ("paper", Some(paper)),
        ];
        let facts: String = facts.map(|(name, value)| format!("{name}: {}, ", optional_string(value))).concat();
        format!("{facts}logo: {}", self.logo().as_deref().unwrap_or("none"))
    }

    /// The root page and those that it lists are chapters; a page further down is a section.
    fn page(&mut self, page: PageId) -> String {
        let (site, navigation) = (self.site, &self.site.navigation);
        self.page = page;
        let blocks = print::raw_html::blocks(&site[page].document.blocks, &self.place());
        let is_listing =
            |block: &Block| matches!(block, Block::Toctree(_) | Block::ExternalToctrees | Block::Target(_));
        let mut shown = blocks.iter().filter(|block| !is_listing(block));
        let first = shown.next();
        let has_title = matches!(first, Some(Block::Heading(_)));
        if page == site.root
            && (has_title || first.is_none())
            && shown.next().is_none()
            && navigation.next(Navigation::ROOT).is_some()
        {
            // The title page and the contents have said it all.
            return "top-marks".into();
        }
        let top_level = navigation.node_of(page).map_or(1, |node| navigation.ancestors(node).count().max(1));
        let (mut out, mut open_levels, mut is_first) = (String::new(), Vec::new(), true);
        let mut blocks = blocks.into_owned();
        if !has_title {
            // What stands before the title, such as a logo, would end the chapter before.
            let title = match blocks.iter().position(|block| matches!(block, Block::Heading(_))) {
                Some(at) => blocks.remove(at),
                None => {
                    let title = navigation.node_of(page).map_or(site[page].title(), |node| &navigation[node].title);
                    let content = vec![Inline::text(title)];
                    Block::Heading(Box::new(Heading {
                        level: 1,
                        content,
                        anchor: Anchor::new(),
                        aliases: Vec::new(),
                        span: self.site[page].source.first_line(),
                    }))
                }
            };
            blocks.insert(0, title);
        }
        self.waiting += "top-marks;";
        // Where the last heading starts, as long as little follows it.
        let mut introduction = None;
        for block in &blocks {
            let start = out.len();
            if let Block::Heading(heading) = block {
                introduction = Some(start);
                open_levels.retain(|level| *level < heading.level);
                out += &self.section(heading, top_level + open_levels.len(), std::mem::take(&mut is_first));
                open_levels.push(heading.level);
                continue;
            }
            let is_turned = self.needs_landscape(block);
            self.room = if is_turned { tables::TURNED_PAGE_COLUMNS } else { tables::PAGE_COLUMNS };
            out += &self.block(block);
            self.room = tables::PAGE_COLUMNS;
            if is_turned {
                out.insert_str(introduction.take().unwrap_or(start), "landscape({");
                out += "})\n";
            }
            introduction.take_if(|heading| out.len() - *heading > SHORT_CHAPTER_BYTES / 2);
        }
        if !blocks.iter().any(|block| matches!(block, Block::ExternalToctrees)) {
            out += &self.external_listings(false);
        }
        out + &std::mem::take(&mut self.waiting)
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
        let number = self.site.number(self.page, &heading.anchor).map(|number| format!("{}. ", number.digits));
        let number = number.unwrap_or_default();
        let title = string(&syntax::collapsed(&format!("{number}{}", plain_text(&heading.content).trim())));
        let part = optional_string(self.part().filter(|_| opens_page));
        let (marks, body) = (self.heading_marks(heading), self.inlines(&heading.content));
        format!("section({level}, {title}, {part}, {{{marks}{};{body}}})\n", string(&number))
    }

    fn heading_marks(&mut self, heading: &Heading) -> String {
        let own: String = heading.aliases.iter().chain([&heading.anchor]).map(|anchor| self.anchor(anchor)).collect();
        std::mem::take(&mut self.waiting) + &own
    }

    /// The caption of the root's toctree that this page opens, if there are several.
    fn part(&self) -> Option<&str> {
        let navigation = &self.site.navigation;
        let (node, chapters) = (&navigation[navigation.node_of(self.page)?], &navigation[Navigation::ROOT].children);
        let has_parts = || chapters.iter().filter(|chapter| navigation[**chapter].caption.is_some()).count() > 1;
        node.caption.as_deref().filter(|it| !it.is_empty() && node.parent == Some(Navigation::ROOT) && has_parts())
    }

    /// The code that makes this place the one that links to `anchor` lead to.
    fn anchor(&mut self, anchor: &str) -> String {
        let place = (self.page, anchor.to_owned());
        let is_new = !anchor.is_empty() && self.placed.insert(place.clone());
        let mut mark = if is_new { self.mark(&place) } else { String::new() };
        if let Some(hoisted) = &mut self.hoisted {
            *hoisted += &std::mem::take(&mut mark);
        }
        mark
    }

    fn mark(&self, (page, anchor): &(PageId, Anchor)) -> String {
        format!("mark({});", self.label(*page, anchor))
    }

    fn label(&self, page: PageId, anchor: &str) -> String {
        string(&format!("{}#{anchor}", self.site[page].name))
    }

    /// For what has no position of its own.
    fn place(&self) -> Span {
        self.site[self.page].source.first_line()
    }

    fn cannot_show(&mut self, span: Span, message: String, help: &str) {
        self.findings.push(Diagnostic::new(Code::UnsupportedContent, span, message, help));
    }
}
