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
use crate::document::{Block, Node, ReferenceKind, TargetKind, references, walk};
use crate::site::Site;
use crate::source::{Source, Span};
use crate::symbol::Kind;

/// A file with one of these in its name tells of the past.
const HISTORY_FILES: [&str; 8] =
    ["changelog", "changes", "history", "news", "release-notes", "release_notes", "releasenotes", "migrat"];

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

struct Gone<'a> {
    symbol: &'a PublicSymbol,
    new_name: Option<String>,
    /// Whether a symbol in another scope still has its own name.
    has_namesake: bool,
}

/// `now` are the symbols that there are, and `read_files` those that the pages have read.
pub fn stale_mentions(
    site: &Site,
    changes: &[Change],
    now: &[PublicSymbol],
    read_files: &[PathBuf],
) -> Vec<StaleMention> {
    let gone = gone_by_own_name(changes, now);
    if gone.is_empty() {
        return Vec::new();
    }
    let files = site.config.files();
    let (mut texts, mut listed_lines, mut addresses) = (BTreeMap::new(), FxHashSet::default(), Vec::new());
    for page in site.page_ids().map(|page| &site[page]).filter(|page| !page.document.is_api_reference) {
        texts.insert(page.source.path.clone(), (page.source.clone(), Part::All));
        for included in page.document.includes.iter().filter_map(|file| files.read(file).ok()) {
            texts.insert(included.path.clone(), (included, Part::All));
        }
        walk(&page.document.blocks, &mut |node| {
            if let Node::Block(Block::Code(code)) = node {
                listed_lines.extend(code.text.lines().map(str::trim));
            }
        });
        // The name of a label or a page stays right, whatever it was taken from.
        addresses.extend(references(&page.document.blocks).into_iter().filter(|it| names_no_symbol(it.kind)));
    }
    let headers: FxHashSet<&Path> = now.iter().map(|symbol| &*symbol.file).collect();
    let others = headers.into_iter().map(|file| (file, Part::Comments));
    for (file, part) in others.chain(read_files.iter().map(|file| (&**file, Part::ListedLines))) {
        if !texts.contains_key(file)
            && let Ok(source) = files.read(file)
        {
            texts.insert(file.to_owned(), (source, part));
        }
    }

    let mut mentions = Vec::new();
    for (source, part) in texts.values().filter(|(source, _)| !tells_of_the_past(&source.path)) {
        for (span, gone) in mentions_in(source, &gone) {
            let line = source.text[source.line_at(span.range.start).1].trim();
            let is_shown = match part {
                Part::All => !is_label(line),
                Part::Comments => line.starts_with(['*', '/']) || line.contains("//") || line.contains("/*"),
                Part::ListedLines => listed_lines.contains(line),
            };
            let is_address = addresses.iter().any(|it| {
                let address_start = it.span.text().rfind(&it.name).map(|at| it.span.range.start + at);
                it.span.source.path == source.path
                    && address_start.is_some_and(|start| (start..start + it.name.len()).contains(&span.range.start))
            });
            if is_shown && !is_address {
                mentions.push(StaleMention { span, name: gone.symbol.full_name(), new_name: gone.new_name.clone() });
            }
        }
    }
    mentions
}

/// How much of a file the site shows.
#[derive(Clone, Copy)]
enum Part {
    All,
    Comments,
    ListedLines,
}

fn gone_by_own_name<'a>(changes: &[Change<'a>], now: &[PublicSymbol]) -> FxHashMap<String, Vec<Gone<'a>>> {
    let names: FxHashSet<String> = now.iter().map(|symbol| symbol.name.key()).collect();
    let own_names: FxHashSet<String> = now.iter().map(|symbol| symbol.name.last().key()).collect();
    let mut gone: FxHashMap<String, Vec<Gone>> = FxHashMap::default();
    for change in changes {
        let (Some(symbol), after) = change.before_and_after() else { continue };
        let (own_name, new_name) = (symbol.name.last().key(), after.map(|after| after.name.last().key()));
        // Where only its class has been renamed, the mention of the class is the stale one.
        if names.contains(&symbol.name.key()) || new_name.as_ref() == Some(&own_name) || symbol.name.is_constructor() {
            continue;
        }
        let has_namesake = own_names.contains(&own_name);
        gone.entry(own_name).or_default().push(Gone { symbol, new_name, has_namesake });
    }
    gone
}

fn mentions_in<'g, 'a>(source: &Arc<Source>, gone: &'g FxHashMap<String, Vec<Gone<'a>>>) -> Vec<(Span, &'g Gone<'a>)> {
    let text = &source.text;
    let mut mentions = Vec::new();
    for word in text.split(|c| !is_in_word(c)) {
        let Some(candidates) = gone.get(word) else { continue };
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        if let Some(meant) = candidates.iter().find(|gone| is_meant(gone, word, before, after)) {
            mentions.push((source.span(start..start + word.len()), meant));
        }
    }
    mentions
}

fn is_meant(gone: &Gone, word: &str, before: &str, after: &str) -> bool {
    let scope = gone.symbol.name.parent().last().key();
    let qualifier = before.strip_suffix("::").or(before.strip_suffix('.'));
    let qualifier = qualifier.and_then(|text| text.rsplit(|c| !is_in_word(c)).next()).unwrap_or_default();
    if !scope.is_empty() && qualifier == scope {
        return true;
    }
    let is_file_name =
        before.ends_with('/') || [".h", ".c", ".md", ".rst"].iter().any(|suffix| after.starts_with(suffix));
    if gone.has_namesake || is_file_name || (before.ends_with("::") && !qualifier.is_empty()) {
        return false;
    }
    // A field may share its name with any variable or parameter.
    if gone.symbol.kind == Kind::Field {
        return word.contains('_') && (before.ends_with('.') || before.ends_with("->"));
    }
    let is_no_ordinary_word = word.contains('_') || word.chars().skip(1).any(char::is_uppercase) && word.len() > 4;
    let is_code_by_itself = before.ends_with('`') && (after.starts_with('`') || after.starts_with("()`"));
    let line_before = before.rsplit('\n').next().unwrap_or_default();
    let is_argument = line_before.contains("doxygen") && (line_before.ends_with(":: ") || line_before.ends_with("} "));
    is_no_ordinary_word || is_argument || (is_code_by_itself && (scope.is_empty() || after.starts_with('(')))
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
