//! Writes entries for a plain index, whose lists and lines name pages.

use std::cmp::Reverse;

use super::line::Line;
use super::{NewEntries, PageToList, has_only_plain_characters};
use crate::document::ToctreeEntry;
use crate::edit::path_style;
use crate::edit::splice::Splice;
use crate::site::ResolvedToctree;
use crate::source::path;

/// Adds a list at the end of the owner.
pub fn start(new: NewEntries) -> Splice {
    let items = new.text_for_each(|page| {
        let name = path::relative(new.owner_folder(), &page.name);
        if new.is_owner_rst() { format!("\n- :doc:`{name}`") } else { format!("\n- {}", bare_name(&name)) }
    });
    new.append_to_owner(format!("\n{items}"))
}

/// Adds the entries after one of the index's. Returns `None` if it has its links only in running text.
pub fn extend(new: NewEntries, resolved: &ResolvedToctree) -> Option<Splice> {
    let model = item_to_follow(new, resolved)?;
    let margin = model.line.margin();
    let blank_line =
        if model.follows_blank_line(resolved) { format!("\n{}", margin.trim_end()) } else { String::new() };
    let (digits, bullet) = split_number(model.marker);
    let mut number = digits.parse::<u64>().ok();
    let mut items = String::new();
    for page in new.pages {
        items += &format!("{blank_line}\n{margin}");
        if let Some(number) = &mut number {
            *number = number.saturating_add(1);
            items += &number.to_string();
        }
        items += bullet;
        items += &link_like(model.entry, page, &new.path_like(&model.entry.target, new.owner_folder(), page));
    }
    Some(Splice::insert(&model.entry.span.source, model.last_line().end(), items))
}

/// An entry that starts a list item, or has a line to itself.
struct ListItem<'s> {
    entry: &'s ToctreeEntry,
    line: Line<'s>,
    /// The bullet or the number before it, with the spaces that follow.
    marker: &'s str,
}

impl<'s> ListItem<'s> {
    fn of(entry: &'s ToctreeEntry) -> Option<Self> {
        let line = Line::of(&entry.span);
        let marker = line.text.get(line.margin().len()..entry.span.range.start - line.start)?;
        let (_, bullet) = split_number(marker);
        let has_bullet = matches!(bullet.trim_end(), "-" | "*" | "+" | "." | ")" | "#.");
        let is_alone = marker.is_empty() && line.content().trim_end() == entry.span.text();
        if has_bullet || is_alone { Some(Self { entry, line, marker }) } else { None }
    }

    /// A list item goes on through the lines that are indented under it.
    fn last_line(&self) -> Line<'s> {
        if self.marker.is_empty() {
            return self.line;
        }
        let filled = self.line.lines_below().filter(|below| !below.is_blank());
        filled.take_while(|below| below.is_indented_more_than(self.line)).last().unwrap_or(self.line)
    }

    /// Whether a blank line parts it from the entry before it.
    fn follows_blank_line(&self, resolved: &ResolvedToctree) -> bool {
        let mut lines_above = self.line.lines_above();
        let (Some(above), Some(two_above)) = (lines_above.next(), lines_above.next()) else { return false };
        above.is_blank() && resolved.toctree.entries.iter().any(|entry| Line::of(&entry.span).start == two_above.start)
    }
}

/// It prefers the entry of a page in the same folder, then the least nested, and then the last.
fn item_to_follow<'s>(new: NewEntries, resolved: &'s ResolvedToctree) -> Option<ListItem<'s>> {
    let folder = new.pages[0].name.folder();
    let mut candidates = Vec::new();
    for item in &resolved.items {
        let Some(list_item) = ListItem::of(resolved.entry(item)) else { continue };
        let is_in_same_folder = item.target.page().is_some_and(|page| new.site[page].name.folder() == folder);
        candidates.push(((is_in_same_folder, Reverse(item.depth), list_item.line.start), list_item));
    }
    let (_, best) = candidates.into_iter().max_by_key(|(rank, _)| *rank)?;
    Some(best)
}

/// Splits `12. ` into `12` and `. `.
fn split_number(marker: &str) -> (&str, &str) {
    marker.split_at(marker.find(|c: char| !c.is_ascii_digit()).unwrap_or(marker.len()))
}

/// A role, a bare name or a Markdown link to `path`, whichever `model` is.
fn link_like(model: &ToctreeEntry, page: &PageToList, path: &str) -> String {
    let written = model.span.text();
    match written.split_once('`') {
        Some((role @ ("" | "{doc}" | ":doc:"), _)) => format!("{role}`{path}`"),
        _ if written == model.target => bare_name(path),
        _ => format!("[{}]({})", escape_markdown(&page.title), path_style::url_encoded(path)),
    }
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\[]<>*_`&".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The name is put in backticks if Markdown would read markup in it.
fn bare_name(name: &str) -> String {
    if has_only_plain_characters(name) && !name.starts_with('_') { name.to_owned() } else { format!("`{name}`") }
}
