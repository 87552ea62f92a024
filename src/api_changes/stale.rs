//! Finds where the docs still name a symbol that is gone.
//!
//! The files' text is searched, since most markup keeps no position. A name such as `kettle_open` is a mention
//! wherever it stands. One that could be an ordinary word is so only with its scope, or as code by itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Change;
use crate::api::PublicSymbol;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Block, Node, Page, Reference, ReferenceKind, TargetKind, references, walk};
use crate::site::Site;
use crate::source::{Source, Span};
use crate::symbol::Kind;

/// A file with one of these in its name tells of the past.
const HISTORY_FILES: [&str; 8] =
    ["changelog", "changes", "history", "news", "release-notes", "release_notes", "releasenotes", "migrat"];

/// A word no longer than this may have a capital inside and still be no name from the code, like "iOS" or "HTML".
const LONGEST_ABBREVIATION: usize = 4;

/// A place where the docs name a symbol that is gone.
pub struct StaleMention {
    pub span: Span,
    /// The symbol's full name.
    name: String,
    /// What to write in its place, if it was renamed.
    pub new_name: Option<String>,
}

impl StaleMention {
    /// `base` is what the user has called the earlier revision.
    pub fn finding(&self, base: &str) -> Diagnostic {
        let name = &self.name;
        let (message, help) = match &self.new_name {
            Some(new) => {
                (format!("`{name}` has been renamed to `{new}` since {base}"), format!("write `{new}`, or pass --fix"))
            }
            None => (
                format!("`{name}` has been removed since {base}"),
                "rewrite the text, or put the comment `docsbuild: allow stale-symbol` above it".to_owned(),
            ),
        };
        Diagnostic::new(Code::StaleSymbol, self.span.clone(), message, help)
    }
}

/// A symbol that has been removed or renamed.
struct GoneSymbol<'a> {
    symbol: &'a PublicSymbol,
    new_name: Option<String>,
    /// Whether a symbol in another scope still has the same own name.
    is_own_name_in_use: bool,
}

/// By their own names, without scopes.
type GoneSymbols<'a> = FxHashMap<String, Vec<GoneSymbol<'a>>>;

/// How much of a file the site shows.
#[derive(Clone, Copy)]
enum ShownPart {
    /// It is a page, or a page includes it.
    All,
    /// It is a header.
    Comments,
    /// A page has read it, perhaps for a listing.
    ListedLines,
}

/// `symbols_now` are the symbols of the later revision, and `read_files` the files that the pages have read.
pub fn stale_mentions(
    site: &Site,
    changes: &[Change],
    symbols_now: &[PublicSymbol],
    read_files: &[PathBuf],
) -> Vec<StaleMention> {
    let gone = gone_symbols(changes, symbols_now);
    if gone.is_empty() {
        return Vec::new();
    }
    let own_pages: Vec<&Page> =
        site.page_ids().map(|page| &site[page]).filter(|page| !page.document.is_api_reference).collect();
    let listed_lines = lines_in_listings(&own_pages);
    // The name of a label or a page stays right, even if it was taken from a symbol.
    let mut links = Vec::from_iter(own_pages.iter().flat_map(|page| references(&page.document.blocks)));
    links.retain(|link| names_no_symbol(link.kind));

    let mut mentions = Vec::new();
    for (source, shown_part) in files_to_search(site, &own_pages, symbols_now, read_files).values() {
        if tells_of_the_past(&source.path) {
            continue;
        }
        for (span, gone) in mentions_in(source, &gone) {
            let (_, line_range) = source.line_at(span.range.start);
            let line = source.text[line_range].trim();
            let is_shown = match shown_part {
                ShownPart::All => !is_label(line),
                ShownPart::Comments => line.starts_with(['*', '/']) || line.contains("//") || line.contains("/*"),
                ShownPart::ListedLines => listed_lines.contains(line),
            };
            if is_shown && !links.iter().any(|link| is_in_address_of(link, &span)) {
                mentions.push(StaleMention { span, name: gone.symbol.full_name(), new_name: gone.new_name.clone() });
            }
        }
    }
    mentions
}

fn gone_symbols<'a>(changes: &[Change<'a>], symbols_now: &[PublicSymbol]) -> GoneSymbols<'a> {
    let names_now: FxHashSet<String> = symbols_now.iter().map(|symbol| symbol.name.key()).collect();
    let own_names_now: FxHashSet<String> = symbols_now.iter().map(|symbol| symbol.name.last().key()).collect();
    let mut gone = GoneSymbols::default();
    for change in changes {
        let (Some(symbol), after) = change.before_and_after() else { continue };
        let own_name = symbol.name.last().key();
        let new_name = after.map(|after| after.name.last().key());
        // Where only its class has been renamed, the mention of the class is the stale one.
        let follows_its_class = new_name.as_ref() == Some(&own_name) || symbol.name.is_constructor();
        if names_now.contains(&symbol.name.key()) || follows_its_class {
            continue;
        }
        let is_own_name_in_use = own_names_now.contains(&own_name);
        gone.entry(own_name).or_default().push(GoneSymbol { symbol, new_name, is_own_name_in_use });
    }
    gone
}

/// Without their indentation.
fn lines_in_listings<'a>(pages: &[&'a Page]) -> FxHashSet<&'a str> {
    let mut lines = FxHashSet::default();
    for page in pages {
        walk(&page.document.blocks, &mut |node| {
            if let Node::Block(Block::Code(code)) = node {
                lines.extend(code.text.lines().map(str::trim));
            }
        });
    }
    lines
}

fn files_to_search(
    site: &Site,
    own_pages: &[&Page],
    symbols_now: &[PublicSymbol],
    read_files: &[PathBuf],
) -> BTreeMap<PathBuf, (Arc<Source>, ShownPart)> {
    let files = site.config.files();
    let mut found = BTreeMap::new();
    for page in own_pages {
        found.insert(page.source.path.clone(), (page.source.clone(), ShownPart::All));
        for included in page.document.includes.iter().filter_map(|file| files.read(file).ok()) {
            found.insert(included.path.clone(), (included, ShownPart::All));
        }
    }
    let mut add_if_new = |file: &Path, shown_part| {
        if !found.contains_key(file)
            && let Ok(source) = files.read(file)
        {
            found.insert(file.to_owned(), (source, shown_part));
        }
    };
    let headers: FxHashSet<&Path> = symbols_now.iter().map(|symbol| &*symbol.file).collect();
    for header in headers {
        add_if_new(header, ShownPart::Comments);
    }
    for file in read_files {
        add_if_new(file, ShownPart::ListedLines);
    }
    found
}

fn mentions_in<'g, 'a>(source: &Arc<Source>, gone: &'g GoneSymbols<'a>) -> Vec<(Span, &'g GoneSymbol<'a>)> {
    let text = &source.text;
    let mut mentions = Vec::new();
    for word in text.split(|c| !is_in_word(c)) {
        let Some(candidates) = gone.get(word) else { continue };
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let end = start + word.len();
        if let Some(meant) = candidates.iter().find(|gone| is_meant(gone, &text[..start], word, &text[end..])) {
            mentions.push((source.span(start..end), meant));
        }
    }
    mentions
}

/// Whether `word`, which is the symbol's own name, stands for the symbol between the texts `before` and `after`.
fn is_meant(gone: &GoneSymbol, before: &str, word: &str, after: &str) -> bool {
    let scope = gone.symbol.name.parent().last().key();
    let written_scope = match before.strip_suffix("::").or(before.strip_suffix('.')) {
        Some(before_separator) => before_separator.rsplit(|c| !is_in_word(c)).next().unwrap_or_default(),
        None => "",
    };
    if !scope.is_empty() && written_scope == scope {
        return true;
    }
    let has_other_scope = before.ends_with("::") && !written_scope.is_empty();
    let is_file_name =
        before.ends_with('/') || [".h", ".c", ".md", ".rst"].iter().any(|suffix| after.starts_with(suffix));
    if gone.is_own_name_in_use || has_other_scope || is_file_name {
        return false;
    }
    // A field may share its name with any variable or parameter.
    if gone.symbol.kind == Kind::Field {
        return word.contains('_') && (before.ends_with('.') || before.ends_with("->"));
    }
    let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
    if word.contains('_') || (has_inner_capital && word.len() > LONGEST_ABBREVIATION) {
        return true;
    }

    // The name could be an ordinary word, so only the markup around it can tell.
    let line_before = before.rsplit('\n').next().unwrap_or_default();
    let is_argument_of_directive =
        line_before.contains("doxygen") && (line_before.ends_with(":: ") || line_before.ends_with("} "));
    let is_code_by_itself = before.ends_with('`') && (after.starts_with('`') || after.starts_with("()`"));
    is_argument_of_directive || (is_code_by_itself && (scope.is_empty() || after.starts_with('(')))
}

/// Whether `word` lies in the address of `link`, rather than in its text or elsewhere.
fn is_in_address_of(link: &Reference, word: &Span) -> bool {
    if link.span.source.path != word.source.path {
        return false;
    }
    let Some(offset) = link.span.text().rfind(&link.name) else { return false };
    let start = link.span.range.start + offset;
    (start..start + link.name.len()).contains(&word.range.start)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn names_no_symbol(kind: ReferenceKind) -> bool {
    matches!(kind, ReferenceKind::Page | ReferenceKind::File | ReferenceKind::Target(TargetKind::Label))
}

fn is_label(line: &str) -> bool {
    line.starts_with(".. _") || (line.starts_with('(') && line.ends_with(")="))
}

fn tells_of_the_past(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    HISTORY_FILES.iter().any(|part| name.contains(part))
}
