//! Gives out the ids that Sphinx and GitHub would, so that existing deep links keep working.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::document::Anchor;
use crate::symbol::Symbol;

/// Sphinx and GitHub each number repeated ids without regard to the other, so each has its own record.
#[derive(Default)]
pub struct Ids {
    sphinx: FxHashSet<String>,
    /// GitHub's ids.
    slugs: FxHashSet<String>,
    /// The ids in the page. Where two elements want the same one, the first keeps it.
    given: FxHashSet<Anchor>,
    /// The next number to try in each series of numbered ids.
    counters: FxHashMap<String, usize>,
}

impl Ids {
    /// The id for the heading's permalink, and its other ids. `role_texts` are what the roles in the title show.
    pub fn for_heading(&mut self, title: &str, role_texts: &[String]) -> (Anchor, Vec<Anchor>) {
        let readable = docutils_id(title);
        let sphinx = self.claim_for_sphinx(readable.clone());
        let github = self.claim_slug(github_slug(title.trim()));
        let myst = myst_slug(title, role_texts);
        // A numbered id such as `id3` changes whenever a heading is added above it, so it is a poor permalink.
        let best_first = if sphinx == readable { [Some(sphinx), github, myst] } else { [github, Some(sphinx), myst] };
        let mut anchor = None;
        let mut aliases = Vec::new();
        for id in best_first.into_iter().flatten() {
            if self.given.contains(&id) {
                continue;
            }
            self.given.insert(id.clone());
            if anchor.is_none() {
                anchor = Some(id);
            } else {
                aliases.push(id);
            }
        }
        (anchor.unwrap_or_else(|| self.numbered("section-", 1)), aliases)
    }

    /// The id for a label or a footnote.
    pub fn for_name(&mut self, name: &str) -> Anchor {
        let id = self.claim_for_sphinx(docutils_id(name));
        if self.given.insert(id.clone()) { id } else { self.numbered("target-", 1) }
    }

    /// For what Sphinx gives an id that no page shows, but that later ids depend on.
    pub fn reserve(&mut self, name: &str) {
        self.claim_for_sphinx(docutils_id(name));
    }

    /// The same for an element without a name, which uses up one of `id1`, `id2` and so on.
    pub fn reserve_unnamed(&mut self) {
        self.reserve("");
    }

    pub fn for_index_entry(&mut self) -> Anchor {
        self.numbered("index-", 0)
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
        let is_unstable = readable.starts_with("object-") || name.contains('@');
        if is_unstable {
            anchors.push(readable);
        } else {
            anchors.insert(0, readable);
        }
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
        let counter = self.counters.entry(prefix.to_owned()).or_insert(first);
        claim_numbered(&mut self.given, prefix, counter)
    }

    fn claim_for_sphinx(&mut self, id: String) -> String {
        if !id.is_empty() && self.sphinx.insert(id.clone()) {
            return id;
        }
        let counter = self.counters.entry("id".to_owned()).or_insert(1);
        claim_numbered(&mut self.sphinx, "id", counter)
    }

    fn claim_slug(&mut self, slug: String) -> Option<String> {
        if slug.is_empty() {
            return None;
        }
        if self.slugs.insert(slug.clone()) {
            return Some(slug);
        }
        // The space keeps a heading's counter apart from those of the other series.
        let counter = self.counters.entry(format!("{slug} ")).or_insert(1);
        Some(claim_numbered(&mut self.slugs, &format!("{slug}-"), counter))
    }
}

/// Counts up until `prefix` and the number make an id that is not `taken`, and takes that.
fn claim_numbered(taken: &mut FxHashSet<String>, prefix: &str, counter: &mut usize) -> String {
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
    let mut id = hyphenate(&name.to_lowercase(), |c| c.is_ascii_alphanumeric());
    let first_letter = id.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(id.len());
    id.replace_range(..first_letter, "");
    id
}

/// Spells `name` in ASCII, with one hyphen for each run of characters that are not kept.
fn hyphenate(name: &str, is_kept: fn(char) -> bool) -> String {
    let mut id = String::with_capacity(name.len());
    // Normalizing is slow, and changes nothing in ASCII.
    let decomposed = if name.is_ascii() { name } else { &name.nfkd().collect::<String>() };
    for c in decomposed.chars() {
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
    const EMOJI_SELECTOR: char = '\u{fe0f}';
    let mut title = title.to_lowercase();
    if !title.is_ascii() {
        title = title.nfc().collect();
    }
    let mut slug = String::with_capacity(title.len());
    for c in title.chars() {
        if c == ' ' {
            slug.push('-');
        } else if c.is_alphanumeric() || c == '-' || c == '_' || (is_combining_mark(c) && c != EMOJI_SELECTOR) {
            slug.push(c);
        }
    }
    slug
}

/// MyST makes its slug as GitHub does, but leaves out what roles show and keeps the spaces around the title.
/// `None` where that makes no difference or leaves nothing.
fn myst_slug(title: &str, role_texts: &[String]) -> Option<String> {
    if role_texts.is_empty() && title == title.trim() {
        return None;
    }
    let mut without_roles = title.to_owned();
    for role_text in role_texts {
        without_roles = without_roles.replacen(role_text, "", 1);
    }
    let slug = github_slug(&without_roles);
    if slug.is_empty() { None } else { Some(slug) }
}
