//! Writes new entries for an index, in the style of the entries that it has.

use std::cmp::Reverse;
use std::sync::Arc;

use super::plan::Plan;
use super::splice::Splice;
use super::written;
use crate::config::Syntax;
use crate::document::{ToctreeEntry, is_url};
use crate::site::placement::Placement;
use crate::site::{EntryTarget, ResolvedToctree, Site};
use crate::source::{PageName, Span, path};

/// A page to be listed, which need not exist yet.
pub struct PageToList {
    pub name: PageName,
    /// From the docs folder.
    pub file: String,
    pub title: String,
}

/// Adds `pages` to their common `placement`.
pub fn add(plan: &mut Plan, site: &Site, placement: Placement, pages: &[PageToList]) {
    let files: Vec<&str> = pages.iter().map(|page| page.file.as_str()).collect();
    plan.splice(entries_for(site, placement, pages), &format!("list {}", files.join(", ")));
}

pub fn entries_for(site: &Site, placement: Placement, pages: &[PageToList]) -> Splice {
    let is_own = |listing: &ResolvedToctree| {
        site[placement.owner].outline.toctrees.iter().any(|own| Arc::ptr_eq(own, &listing.toctree))
    };
    let folder = site[placement.owner].name.folder();
    match (placement.listing, &site.config.toc) {
        (Some(listing), _) if is_own(listing) => in_toctree(site, folder, listing, placement.entry, pages),
        (Some(listing), Some(_)) => in_yaml(site, listing, placement.entry, pages),
        (Some(listing), None) => {
            in_list(site, folder, listing, pages).unwrap_or_else(|| new_list(site, placement, pages))
        }
        (None, Some(_)) if let Some(entry) = placement.entry => under_yaml_entry(site, entry, pages),
        (None, Some(toc)) => {
            let key = if toc.text.contains("jb-book") { "chapters" } else { "entries" };
            let lines = joined(pages, |page| format!("\n- file: {}", yaml_text(&page.name, None)));
            Splice::insert(&toc.first_line(), toc.text.trim_end().len(), format!("\n{key}:{lines}"))
        }
        (None, None) if site.is_plain_index(placement.owner) => new_list(site, placement, pages),
        (None, None) => new_toctree(site, placement, pages),
    }
}

/// A line of a source, without its end.
#[derive(Clone, Copy)]
struct Line<'t> {
    start: usize,
    text: &'t str,
}

impl<'t> Line<'t> {
    fn of(span: &'t Span) -> Self {
        let (_, range) = span.source.line_at(span.range.start);
        Self { start: range.start, text: &span.source.text[range] }
    }

    fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// The indentation, with the marks of a block quote.
    fn margin(self) -> &'t str {
        &self.text[..self.text.len() - self.content().len()]
    }

    fn content(self) -> &'t str {
        self.text.trim_start_matches([' ', '\t', '>'])
    }

    fn following(self, text: &'t str) -> impl Iterator<Item = Self> {
        text[self.end()..].split('\n').skip(1).scan(self.end() + 1, |start, text| {
            Some(Self { start: std::mem::replace(start, *start + text.len() + 1), text })
        })
    }

    fn preceding(self, text: &'t str) -> impl Iterator<Item = Self> {
        text[..self.start].rsplit('\n').skip(1).scan(self.start, |start, text| {
            *start -= text.len() + 1;
            Some(Self { start: *start, text })
        })
    }

    fn is_yaml_item(self) -> bool {
        self.content().starts_with('-')
    }

    /// The line that starts the item of a YAML list that this line is in.
    fn yaml_item(self, text: &'t str) -> Option<Self> {
        if self.is_yaml_item() {
            return Some(self);
        }
        self.preceding(text).find(|above| above.is_yaml_item() && above.margin().len() < self.margin().len())
    }

    /// The last line of the YAML item that starts here, or of all the items `to_end_of_list`.
    fn end_of_yaml_item(self, text: &'t str, to_end_of_list: bool) -> Self {
        let rest = self.following(text).filter(|line| !line.content().is_empty() && !line.content().starts_with('#'));
        let is_sibling = |line: &Self| line.margin() == self.margin() && line.is_yaml_item();
        let belongs = |line: &Self| line.margin().len() > self.margin().len() || to_end_of_list && is_sibling(line);
        rest.take_while(belongs).last().unwrap_or(self)
    }

    /// The last line of the run that starts here and goes on while lines are blank or `belong`.
    fn through(self, text: &'t str, belong: impl Fn(Self) -> bool) -> Self {
        let filled = self.following(text).filter(|line| !line.content().is_empty());
        filled.take_while(|line| belong(*line)).last().unwrap_or(self)
    }
}

fn joined(pages: &[PageToList], line: impl FnMut(&PageToList) -> String) -> String {
    pages.iter().map(line).collect()
}

/// The last entry that names a page as such.
fn model(listing: &ResolvedToctree) -> Option<&ToctreeEntry> {
    let pages = listing.items.iter().filter(|item| matches!(item.target, EntryTarget::Page(_)));
    pages.map(|item| listing.entry(item)).filter(|entry| !entry.is_glob).max_by_key(|entry| entry.span.range.start)
}

/// With a suffix, and from the top or with `./`, if `model` is written so.
fn spelled(site: &Site, folder: &str, page: &PageToList, model: &str) -> String {
    let model = model.split('#').next().unwrap_or_default();
    let name = if site.config.split_suffix(model).is_some() { &page.file } else { &*page.name };
    let way = written::way_like(model, folder, name);
    let is_misread = way == "self" || way.starts_with(':') || is_url(&way);
    if is_misread { format!("./{way}") } else { way }
}

/// At its end, unless `after` one of its entries.
fn in_toctree(
    site: &Site,
    folder: &str,
    listing: &ResolvedToctree,
    after: Option<&ToctreeEntry>,
    pages: &[PageToList],
) -> Splice {
    let (toctree, style) = (&listing.toctree, model(listing).map_or("", |entry| &entry.target));
    let lines = |margin: &str| joined(pages, |page| format!("\n{margin}{}", spelled(site, folder, page, style)));
    let (opening, text) = (Line::of(&toctree.span), &toctree.span.source.text);
    if let Some(last) =
        after.or(toctree.entries.last()).map(|entry| Line::of(&entry.span)).filter(|last| last.start > opening.start)
    {
        return Splice::insert(&toctree.span, last.end(), lines(last.margin()));
    }
    // With no entry to follow, the new ones follow the options.
    let before_name = &text[opening.start..toctree.span.range.start];
    let lead = &before_name[..before_name.rfind("..").or(before_name.find(['`', '~', ':'])).unwrap_or(0)];
    let lead = lead.replace(|c| !matches!(c, '\t' | '>'), " ");
    let mut is_in_yaml = false;
    let is_option = |line: &Line| {
        let is_rule = line.content().trim_end() == "---";
        is_in_yaml ^= is_rule;
        is_rule || is_in_yaml || (line.content().starts_with(':') && !line.content().starts_with("::"))
    };
    let option = opening.following(text).take_while(is_option).last();
    let is_rst = before_name.contains("..");
    let margin = option.map_or_else(|| lead + if is_rst { "   " } else { "" }, |option| option.margin().to_owned());
    let gap = if is_rst || option.is_some() { format!("\n{}", margin.trim_end()) } else { String::new() };
    Splice::insert(&toctree.span, option.unwrap_or(opening).end(), gap + &lines(&margin))
}

fn in_yaml(site: &Site, listing: &ResolvedToctree, after: Option<&ToctreeEntry>, pages: &[PageToList]) -> Splice {
    let span = after.or(listing.toctree.entries.last()).map_or(&listing.toctree.span, |entry| &entry.span);
    let (line, text, model) = (Line::of(span), &span.source.text, model(listing));
    let quote = model.and_then(|entry| Line::of(&entry.span).text.split_once("file:")?.1.trim_start().chars().next());
    let style = model.map_or("", |entry| entry.target.trim_start_matches('/'));
    let name = |page: &PageToList| yaml_text(&spelled(site, "", page, style), quote);
    let is_item = |line: &Line| line.is_yaml_item();
    let before = &text[line.start..span.range.start];
    if let Some(close) =
        text[span.range.start..].find('}').filter(|_| before.contains('{') && (before.contains('[') || !is_item(&line)))
    {
        let entries = joined(pages, |page| format!(", {{file: {}}}", name(page)));
        return Splice::insert(span, span.range.start + close + 1, entries);
    }
    let item =
        if listing.toctree.entries.is_empty() { line.following(text).find(is_item) } else { line.yaml_item(text) };
    let item = item.unwrap_or(line);
    let lines = joined(pages, |page| format!("\n{}- file: {}", item.margin(), name(page)));
    Splice::insert(span, item.end_of_yaml_item(text, after.is_none()).end(), lines)
}

fn under_yaml_entry(site: &Site, entry: &ToctreeEntry, pages: &[PageToList]) -> Splice {
    let (line, text) = (Line::of(&entry.span), &entry.span.source.text);
    let item = line.yaml_item(text).unwrap_or(line);
    let margin = " ".repeat(item.text.len() - item.content().trim_start_matches('-').trim_start().len());
    let key = if text.contains("jb-book") || text.contains("jb-article") { "sections" } else { "entries" };
    let name = |page: &PageToList| yaml_text(&spelled(site, "", page, entry.target.trim_start_matches('/')), None);
    let lines = joined(pages, |page| format!("\n{margin}- file: {}", name(page)));
    Splice::insert(&entry.span, item.end_of_yaml_item(text, false).end(), format!("\n{margin}{key}:{lines}"))
}

/// Quoted if `first`, a neighbour's first character, is a quote, or if YAML needs it.
pub fn yaml_text(name: &str, first: Option<char>) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "/._-+ ".contains(c))
        && !name.starts_with(['-', ' '])
        && name.parse::<f64>().is_err()
        && !["true", "false", "null", "yes", "no", "on", "off"].contains(&&*name.to_lowercase());
    match first {
        Some('\'') => format!("'{}'", name.replace('\'', "''")),
        _ if is_plain && first != Some('"') => name.to_owned(),
        _ => serde_json::Value::from(name).to_string(),
    }
}

/// `None` if the plain index has its links only in running text.
fn in_list(site: &Site, folder: &str, listing: &ResolvedToctree, pages: &[PageToList]) -> Option<Splice> {
    let candidates = listing.items.iter().filter_map(|item| {
        let (entry, line) = (listing.entry(item), Line::of(&listing.entry(item).span));
        let marker = line.text.get(line.margin().len()..entry.span.range.start - line.start)?;
        let bullet = marker.trim_start_matches(|c: char| c.is_ascii_digit()).trim_end();
        let is_alone = marker.is_empty() && line.content().trim_end() == entry.span.text();
        let is_beside =
            matches!(item.target, EntryTarget::Page(page) if site[page].name.folder() == pages[0].name.folder());
        let rank = (is_beside, Reverse(item.depth), line.start);
        (is_alone || matches!(bullet, "-" | "*" | "+" | "." | ")" | "#.")).then_some((rank, entry, line, marker))
    });
    let (_, model, line, marker) = candidates.max_by_key(|(rank, ..)| *rank)?;
    let (text, margin) = (&model.span.source.text, line.margin());
    let last = line.through(text, |below| !marker.is_empty() && below.margin().len() > margin.len());

    let mut above = line.preceding(text);
    let is_entry = |line: Line| listing.toctree.entries.iter().any(|entry| Line::of(&entry.span).start == line.start);
    let is_loose = above.next().is_some_and(|line| line.content().is_empty()) && above.next().is_some_and(is_entry);
    let gap = if is_loose { format!("\n{}", margin.trim_end()) } else { String::new() };
    let bullet = marker.trim_start_matches(|c: char| c.is_ascii_digit());
    let mut number = marker[..marker.len() - bullet.len()].parse::<u64>().ok();
    let lines = joined(pages, |page| {
        number = number.map(|number| number.saturating_add(1));
        let (number, name) = (number.map(|number| number.to_string()), spelled(site, folder, page, &model.target));
        format!("{gap}\n{margin}{}{bullet}{}", number.unwrap_or_default(), item_like(model, page, &name))
    });
    Some(Splice::insert(&model.span, last.end(), lines))
}

fn item_like(model: &ToctreeEntry, page: &PageToList, name: &str) -> String {
    let written = model.span.text();
    match written.split_once('`') {
        Some((role @ ("" | "{doc}" | ":doc:"), _)) => format!("{role}`{name}`"),
        _ if written == model.target => bare(name),
        _ => {
            let escaped = |c| "\\[]<>*_`&".contains(c).then_some('\\').into_iter().chain([c]);
            format!("[{}]({})", page.title.chars().flat_map(escaped).collect::<String>(), written::encoded(name))
        }
    }
}

/// In backticks if Markdown would read markup in it.
fn bare(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "/._-+ ".contains(c)) && !name.starts_with('_');
    if is_plain { name.to_owned() } else { format!("`{name}`") }
}

fn new_list(site: &Site, placement: Placement, pages: &[PageToList]) -> Splice {
    let (source, folder) = (&site[placement.owner].source, site[placement.owner].name.folder());
    let is_rst = matches!(site.config.split_suffix(&source.path.to_string_lossy()), Some((_, Syntax::Rst)));
    let lines = joined(pages, |page| {
        let name = path::relative(folder, &page.name);
        format!("\n- {}", if is_rst { format!(":doc:`{name}`") } else { bare(&name) })
    });
    Splice::insert(&source.first_line(), source.text.trim_end_matches('\n').len(), format!("\n{lines}"))
}

fn new_toctree(site: &Site, placement: Placement, pages: &[PageToList]) -> Splice {
    let (source, folder) = (&site[placement.owner].source, site[placement.owner].name.folder());
    let lines = |margin: &str| joined(pages, |page| format!("\n{margin}{}", spelled(site, folder, page, "")));
    let toctree = match site.config.split_suffix(&source.path.to_string_lossy()) {
        Some((_, Syntax::Rst)) => format!(".. toctree::\n   :maxdepth: 1\n{}", lines("   ")),
        _ => format!("```{{toctree}}\n:maxdepth: 1\n{}\n```", lines("")),
    };
    Splice::insert(&source.first_line(), source.text.trim_end_matches('\n').len(), format!("\n\n{toctree}"))
}
