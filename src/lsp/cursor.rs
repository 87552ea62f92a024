//! The place that a request is about, and what is written there.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::places;
use super::project::Project;
use super::protocol::offset_of;
use crate::document::{Heading, Reference, Target, TargetKind, references};
use crate::site::{LinkTarget, PageId, Site};
use crate::source::{Source, Span, path};

/// What a link or an entry leads to, or what a heading or a target defines.
pub enum Subject {
    /// The anchor is empty for the page as a whole.
    Place {
        page: PageId,
        anchor: String,
    },
    File(PathBuf),
    Url(String),
}

impl Subject {
    pub fn of_link(site: &Site, from: PageId, link: &Reference) -> Option<Self> {
        Self::of_target(site.resolve(from, link).ok()?)
    }

    fn of_target(target: LinkTarget) -> Option<Self> {
        match target {
            LinkTarget::Page { page, anchor, .. } => Some(Self::Place { page, anchor }),
            LinkTarget::File { source, .. } => Some(Self::File(source)),
            LinkTarget::Url(url) | LinkTarget::OtherProject { url, .. } => Some(Self::Url(url)),
            LinkTarget::Generated(_) | LinkTarget::NoLink => None,
        }
    }
}

pub struct Cursor<'a> {
    pub project: &'a Project,
    pub site: &'a Site,
    pub source: Arc<Source>,
    pub offset: usize,
    /// The page that the file is, or that includes it. For any other file it is the root page.
    pub page: PageId,
}

impl<'a> Cursor<'a> {
    pub fn new(project: &'a Project, file: &Path, position: &Value) -> Option<Self> {
        let site = project.site.as_ref()?;
        let source = site.config.files().read(file).ok()?;
        let page = page_that_shows(site, file).unwrap_or(site.root);
        Some(Self { project, site, offset: offset_of(&source, position), source, page })
    }

    pub fn is_in_toc(&self) -> bool {
        self.site.config.toc.as_ref().is_some_and(|toc| toc.path == self.source.path)
    }

    /// What the cursor refers to, or else what it defines.
    pub fn subject(&self) -> Option<Subject> {
        if let Some((_, page)) = self.entry() {
            return Some(Subject::Place { page, anchor: String::new() });
        }
        if let Some(link) = self.reference()
            && let Some(linked) = Subject::of_link(self.site, self.page, link)
        {
            return Some(linked);
        }
        if let Some(target) = self.target() {
            return Some(Subject::Place { page: self.page, anchor: target.anchor.clone() });
        }
        if let Some(code) = self.inline_code()
            && let Some(symbol) = self.site.autolink(code)
        {
            return Subject::of_target(symbol);
        }
        if let Some(heading) = self.heading() {
            return Some(Subject::Place { page: self.page, anchor: heading.anchor.clone() });
        }
        self.named_file().map(Subject::File)
    }

    /// The innermost link here.
    pub fn reference(&self) -> Option<&Reference> {
        let word = &self.source.text[self.run_of(|c| c.is_alphanumeric() || c == '_')];
        let mut here = references(&self.site[self.page].document.blocks);
        here.retain(|reference| self.is_in(&reference.span));
        // The names in a declaration are optional links that all have its whole span, so the word decides.
        here.retain(|reference| !reference.is_optional || reference.name.ends_with(word));
        here.into_iter().min_by_key(|reference| reference.span.range.len())
    }

    /// The entry of an index that is here, and the page that it lists.
    pub fn entry(&self) -> Option<(&Span, PageId)> {
        places::entries(self.site).into_iter().find(|(span, _)| self.is_in(span))
    }

    pub fn heading(&self) -> Option<&Heading> {
        // A heading's span may take in its line end, after which the cursor is on the next line.
        let is_on_next_line =
            |heading: &Heading| self.source.text[heading.span.range.start..self.offset].ends_with('\n');
        let headings = places::headings(&self.site[self.page]);
        headings.into_iter().find(|heading| self.is_in(&heading.span) && !is_on_next_line(heading))
    }

    /// The label, the term, the option or the symbol that is defined here.
    pub fn target(&self) -> Option<&Target> {
        self.site[self.page].outline.targets.iter().find(|target| {
            matches!(target.kind, TargetKind::Label | TargetKind::Term | TargetKind::Option | TargetKind::Symbol)
                && self.is_in(&target.span)
        })
    }

    fn inline_code(&self) -> Option<&str> {
        let range = self.run_of(|c| c != '`' && c != '\n');
        let text = &self.source.text;
        if text[..range.start].ends_with('`') && text[range.end..].starts_with('`') { Some(&text[range]) } else { None }
    }

    /// The file that the word here names, such as the argument of an `include`.
    fn named_file(&self) -> Option<PathBuf> {
        let name = &self.source.text[self.run_of(|c| !c.is_whitespace())];
        let config = &self.site.config;
        let file = config.docs.join(path::join(self.site[self.page].name.folder(), name));
        let found = config.files().find(&file).ok()?;
        if found.is_folder { None } else { Some(found.real) }
    }

    /// The end of `span` counts, since the cursor is there after typing it.
    fn is_in(&self, span: &Span) -> bool {
        span.source.path == self.source.path && (span.range.start..=span.range.end).contains(&self.offset)
    }

    /// The run of characters around the cursor for which `is_inside` holds.
    fn run_of(&self, is_inside: impl Fn(char) -> bool) -> Range<usize> {
        let (before, after) = self.source.text.split_at(self.offset);
        let start = before.trim_end_matches(&is_inside).len();
        let end = self.source.text.len() - after.trim_start_matches(&is_inside).len();
        start..end
    }
}

fn page_that_shows(site: &Site, file: &Path) -> Option<PageId> {
    if let Some(own) = site.standalone_pages().find(|page| site[*page].source.path == file) {
        return Some(own);
    }
    site.page_ids().find(|page| site[*page].document.includes.iter().any(|included| included == file))
}
