//! "On this page": the sections, and under each the symbols that it describes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::markup::{Urls, escape, push_breakable_text, put};
use crate::document::Section;
use crate::render::summary;
use crate::site::PageId;
use crate::symbol::Symbol;

const SECTION_DEPTH: usize = 3;
/// A class and its members, or a namespace and what is in it.
const MEMBER_DEPTH: usize = 2;

/// An entry of the page, noted as the article is written.
pub struct Member<'s> {
    /// The anchor of the heading before it; empty if there is none.
    pub section: &'s str,
    /// How many listed entries it lies within.
    pub depth: usize,
    pub symbol: &'s Symbol,
    pub anchor: &'s str,
    /// Whether functions of other names share the entry.
    pub has_other_names: bool,
    pub is_deprecated: bool,
}

struct OutlineWriter<'s> {
    out: String,
    urls: Urls<'s>,
    page: PageId,
    by_section: FxHashMap<&'s str, Vec<&'s Member<'s>>>,
}

pub fn render(urls: Urls, page: PageId, members: &[Member]) -> String {
    let mut writer = OutlineWriter { out: String::new(), urls, page, by_section: FxHashMap::default() };
    for member in members.iter().filter(|member| member.depth < MEMBER_DEPTH) {
        writer.by_section.entry(member.section).or_default().push(member);
    }
    let outline = &urls.site[page].outline;
    let outermost: Vec<&Section> = outline.sections().collect();
    match outermost[..] {
        [title] if !summary::lacks_title(urls.site, page) => writer.list(Some(title), &outline.body_sections(), 1),
        _ => writer.list(None, &outermost, 1),
    }
    writer.out
}

impl<'s> OutlineWriter<'s> {
    /// What lies directly in `parent`, or before the first heading.
    fn list(&mut self, parent: Option<&Section>, sections: &[&Section], depth: usize) {
        let mut members = self.by_section.remove(parent.map_or("", |parent| &parent.anchor)).unwrap_or_default();
        // A section that is about one symbol, or one family of them, already stands for it.
        if let (Some(parent), Some(first)) = (parent, members.first())
            && members.iter().filter(|member| member.depth == 0).all(|member| member.symbol.name == first.symbol.name)
            && (first.has_other_names || parent.title.contains(name(first.symbol)))
        {
            members.retain(|member| member.depth > 0);
        }
        let sections = if depth > SECTION_DEPTH { &[] } else { sections };
        if members.is_empty() && sections.is_empty() {
            return;
        }
        self.out.push_str("<ul>");
        let outermost_depth = members.first().map_or(0, |first| first.depth);
        let mut listed = FxHashSet::default();
        for member in members {
            // Overloads are listed once.
            if listed.insert(&member.symbol.name) {
                self.member(member, member.depth > outermost_depth);
            }
        }
        for section in sections {
            put!(self.out, "<li><a href=\"{}\">", escape(&self.urls.page(self.page, &section.anchor)));
            push_breakable_text(&mut self.out, &section.title);
            self.out.push_str("</a>");
            self.list(Some(section), &Vec::from_iter(section.subsections()), depth + 1);
            self.out.push_str("</li>");
        }
        self.out.push_str("</ul>");
    }

    fn member(&mut self, member: &Member, is_inner: bool) {
        let url = self.urls.page(self.page, member.anchor);
        put!(self.out, "<li class=\"member{}\"><a href=\"{}\">", if is_inner { " inner" } else { "" }, escape(&url));
        let (open, close) = if member.is_deprecated { ("<s>", "</s>") } else { ("", "") };
        self.out.push_str(open);
        push_breakable_text(&mut self.out, name(member.symbol));
        self.out.push_str(close);
        self.out.push_str("</a></li>");
    }
}

/// Without its scopes.
fn name(symbol: &Symbol) -> &str {
    symbol.name.parts.last().map_or("", |part| &part.text)
}
