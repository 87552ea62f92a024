//! Gives out the ids that Sphinx and GitHub would, so that existing deep links keep working.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::document::Anchor;
use crate::symbol::Symbol;

/// Each tool numbers its repeats without regard to the other, so each has its own record.
#[derive(Default)]
pub struct Ids {
    sphinx: FxHashSet<String>,
    slugs: FxHashSet<String>,
    /// The ids in the page: where the two disagree about one, the first to ask keeps it.
    given: FxHashSet<Anchor>,
    counters: FxHashMap<String, usize>,
}

impl Ids {
    /// The id for the permalink, and the others that differ from it.
    /// MyST's slug is GitHub's without the `role_texts`, what the title's roles show.
    pub fn for_heading(&mut self, title: &str, role_texts: &[String]) -> (Anchor, Vec<Anchor>) {
        let readable = docutils_id(title);
        let sphinx = self.claim_for_sphinx(readable.clone());
        let slug = self.claim_slug(github_slug(title.trim()));
        // `id3` changes whenever a heading is added above it; the slug is the better permalink.
        let ranked = if sphinx == readable { [Some(sphinx), slug] } else { [slug, Some(sphinx)] };
        let without_roles = role_texts.iter().fold(title.to_owned(), |title, role| title.replacen(role, "", 1));
        let is_plain = role_texts.is_empty() && title == title.trim();
        let myst = (!is_plain).then(|| github_slug(&without_roles)).filter(|slug| !slug.is_empty());
        let mut free: Vec<_> =
            ranked.into_iter().chain([myst]).flatten().filter(|id| self.given.insert(id.clone())).collect();
        let anchor = if free.is_empty() { self.numbered("section-", 1) } else { free.remove(0) };
        (anchor, free)
    }

    pub fn for_name(&mut self, name: &str) -> Anchor {
        let id = self.claim_for_sphinx(docutils_id(name));
        if self.given.insert(id.clone()) { id } else { self.numbered("target-", 1) }
    }

    /// For what Sphinx gives an id that no page shows, but that later ids depend on.
    pub fn reserve(&mut self, name: &str) {
        self.claim_for_sphinx(docutils_id(name));
    }

    /// Sphinx's own objects keep their case, dots and underscores: `term-Tool`, `mod.func`.
    pub fn for_object(&mut self, prefix: &str, name: &str) -> Anchor {
        let id = hyphenate(&format!("{prefix}{name}"), |c| c.is_ascii_alphanumeric() || c == '.' || c == '_');
        let id = id.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        if id.len() >= prefix.len().max(1) && self.given.insert(id.to_owned()) {
            self.sphinx.insert(id.to_owned());
            return id.to_owned();
        }
        self.numbered(if prefix.is_empty() { "object-" } else { prefix }, 0)
    }

    /// The readable id, then those of Sphinx's that are free. Links lead to the first.
    pub fn for_symbol(&mut self, prefix: &str, name: &str, symbol: &Symbol) -> Vec<Anchor> {
        let readable = self.for_object(prefix, name);
        let mut anchors: Vec<Anchor> = symbol.sphinx_anchors().iter().filter_map(|id| self.exactly(id)).collect();
        // An overload's readable id is a number, which changes whenever another is added above it.
        let is_poor = readable.starts_with("object-") || name.contains('@');
        anchors.insert(if is_poor { anchors.len() } else { 0 }, readable);
        anchors
    }

    /// `None` if the page has that id already.
    pub fn exactly(&mut self, id: &str) -> Option<Anchor> {
        if !self.given.insert(id.to_owned()) {
            return None;
        }
        self.sphinx.insert(id.to_owned());
        Some(id.to_owned())
    }

    /// The next free id of a series.
    pub fn numbered(&mut self, prefix: &str, first: usize) -> Anchor {
        next_free(&mut self.counters, &mut self.given, prefix, first)
    }

    fn claim_for_sphinx(&mut self, id: String) -> String {
        if !id.is_empty() && self.sphinx.insert(id.clone()) {
            id
        } else {
            next_free(&mut self.counters, &mut self.sphinx, "id", 1)
        }
    }

    fn claim_slug(&mut self, slug: String) -> Option<String> {
        if slug.is_empty() {
            None
        } else if self.slugs.insert(slug.clone()) {
            Some(slug)
        } else {
            // The space keeps a heading's counter apart from those of the other series.
            let counter = self.counters.entry(format!("{slug} ")).or_insert(0);
            std::iter::repeat_with(|| {
                *counter += 1;
                format!("{slug}-{counter}")
            })
            .find(|id| self.slugs.insert(id.clone()))
        }
    }
}

fn next_free(
    counters: &mut FxHashMap<String, usize>,
    taken: &mut FxHashSet<String>,
    prefix: &str,
    first: usize,
) -> String {
    let counter = counters.entry(prefix.to_owned()).or_insert(first);
    loop {
        let id = format!("{prefix}{counter}");
        *counter += 1;
        if taken.insert(id.clone()) {
            return id;
        }
    }
}

/// Empty if `name` has no letter that ASCII can spell.
fn docutils_id(name: &str) -> String {
    let id = hyphenate(&name.to_lowercase(), |c| c.is_ascii_alphanumeric());
    id.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit()).to_owned()
}

/// Spells `name` in ASCII, with one hyphen for each run of characters that are not kept.
fn hyphenate(name: &str, is_kept: fn(char) -> bool) -> String {
    let mut id = String::with_capacity(name.len());
    for c in name.nfkd() {
        match c {
            // Letters that Unicode does not decompose.
            'ß' => id.push_str("sz"),
            'æ' => id.push_str("ae"),
            'œ' => id.push_str("oe"),
            'ø' => id.push('o'),
            'đ' => id.push('d'),
            'ħ' => id.push('h'),
            'ı' => id.push('i'),
            'ł' => id.push('l'),
            'ŧ' => id.push('t'),
            _ if is_kept(c) => id.push(c),
            _ if c.is_ascii() && !id.ends_with('-') => id.push('-'),
            _ => {}
        }
    }
    id.truncate(id.trim_end_matches('-').len());
    id
}

fn github_slug(title: &str) -> String {
    let kept =
        |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_' | ' ') || (is_combining_mark(*c) && *c != '\u{fe0f}');
    title.to_lowercase().nfc().filter(kept).map(|c| if c == ' ' { '-' } else { c }).collect()
}
