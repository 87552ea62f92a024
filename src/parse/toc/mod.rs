//! Reads `_toc.yml`, which gives the pages their toctrees from outside.

mod keys;
mod variables;

use std::sync::Arc;

use anyhow::Result;
use globset::GlobSet;
use keys::Keys;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, Spanned};

use super::yaml;
use crate::config::{Config, Settings};
use crate::diagnostic::{Code, Diagnostic, human};
use crate::document::{Toctree, ToctreeEntry, ToctreeOptions};
use crate::source::{Excerpt, PageName, Source, Span, path};

pub struct ExternalToc {
    pub root: String,
    pub root_span: Span,
    /// Each with the name of the page that it belongs to, as written. Entries start with `/`.
    pub toctrees: Vec<(String, Arc<Toctree>)>,
    pub findings: Vec<Diagnostic>,
    /// Set only if the settings exclude all other pages.
    listed: Option<ListedPages>,
}

struct ListedPages {
    names: FxHashSet<PageName>,
    patterns: GlobSet,
}

impl ExternalToc {
    pub fn excludes(&self, page: &str) -> bool {
        let Some(listed) = &self.listed else { return false };
        !listed.names.contains(page) && !listed.patterns.is_match(page)
    }

    fn listed_pages(&self, config: &Config) -> ListedPages {
        let mut names = FxHashSet::from_iter([config.page_name(&self.root)]);
        let mut patterns = Vec::new();
        for entry in self.toctrees.iter().flat_map(|(_, toctree)| &toctree.entries) {
            let name = config.page_name(&entry.target);
            // A malformed pattern gets its finding where the entries are resolved.
            if entry.is_glob && path::globs([&*name]).is_ok() {
                patterns.push(name.to_string());
            } else {
                names.insert(name);
            }
        }
        ListedPages { names, patterns: path::globs(patterns).unwrap_or_default() }
    }
}

/// The root, a subtree or an entry: their keys overlap too much to be told apart in advance.
#[derive(Deserialize)]
struct Node {
    root: Option<Spanned<String>>,
    file: Option<Spanned<String>>,
    glob: Option<Spanned<String>>,
    url: Option<Spanned<String>>,
    title: Option<String>,
    #[serde(default, alias = "parts")]
    subtrees: Option<Vec<Spanned<Node>>>,
    #[serde(default, alias = "chapters", alias = "sections")]
    entries: Option<Vec<Spanned<Node>>>,
    options: Option<Box<Node>>,
    defaults: Option<Box<Node>>,
    caption: Option<String>,
    hidden: Option<bool>,
    maxdepth: Option<isize>,
    numbered: Option<Value>,
    reversed: Option<bool>,
    titlesonly: Option<bool>,
    format: Option<String>,
}

pub fn parse(source: &Arc<Source>, config: &Config) -> Result<ExternalToc> {
    let text = Excerpt::whole(source);
    // PyYAML, which sphinx-external-toc reads it with, takes the last of two equal keys.
    let top: Node = read_yaml(&text, DuplicateKeyPolicy::LastWins)?;
    let mut findings = Vec::new();
    let keys: Keys = read_yaml(&text, DuplicateKeyPolicy::PassThrough)?;
    let is_page = true;
    keys.check(is_page, &text, &mut findings)?;
    let Some(root) = &top.root else {
        let message = "the table of contents names no root page";
        return Err(human::fatal(&source.first_line(), message, "add `root: index` at the top"));
    };
    let toc = ExternalToc {
        root: root.value.clone(),
        root_span: yaml::span(&text, root.referenced),
        toctrees: Vec::new(),
        findings,
        listed: None,
    };
    let mut reader = Reader {
        text: &text,
        settings: &config.settings,
        defaults: top.defaults.as_deref(),
        is_jupyter_book: matches!(top.format.as_deref(), Some("jb-book" | "jb-article")),
        toc,
    };
    reader.page(&root.value, &top, reader.toc.root_span.clone());
    let mut toc = reader.toc;
    if config.settings.exclude_unlisted {
        toc.listed = Some(toc.listed_pages(config));
    }
    Ok(toc)
}

fn read_yaml<T: DeserializeOwned>(text: &Excerpt, duplicates: DuplicateKeyPolicy) -> Result<T> {
    let options = serde_saphyr::options! { duplicate_keys: duplicates };
    serde_saphyr::from_str_with_options(&variables::hide_braces(text), options).map_err(|error| {
        let message = format!("cannot read the table of contents: {}", yaml::error_reason(&error));
        let help = "indent with spaces, and write each entry as `- file: name`";
        human::fatal(&yaml::error_span(text, &error), &message, help)
    })
}

struct Reader<'a> {
    text: &'a Excerpt,
    settings: &'a Settings,
    defaults: Option<&'a Node>,
    is_jupyter_book: bool,
    toc: ExternalToc,
}

impl Reader<'_> {
    /// Adds the toctrees that `node` gives to the page `name`.
    fn page(&mut self, name: &str, node: &Node, span: Span) {
        if let Some(entries) = &node.entries {
            self.subtree(name, node.options.as_deref(), entries, span);
        }
        for subtree in node.subtrees.iter().flatten() {
            let span = yaml::span(self.text, subtree.referenced);
            self.subtree(name, Some(&subtree.value), subtree.value.entries.as_deref().unwrap_or_default(), span);
        }
    }

    fn subtree(&mut self, owner: &str, options: Option<&Node>, entries: &[Spanned<Node>], span: Span) {
        let options = self.toctree_options(options, &span);
        let mut toctree = Toctree { entries: Vec::new(), options, span };
        for entry in entries {
            toctree.entries.extend(self.entry(entry));
        }
        self.toc.toctrees.push((owner.to_owned(), Arc::new(toctree)));
    }

    /// Each option comes from `own` if it is set there, and else from the file's `defaults`.
    fn toctree_options(&mut self, own: Option<&Node>, span: &Span) -> ToctreeOptions {
        let nodes: Vec<&Node> = own.into_iter().chain(self.defaults).collect();
        let caption = match nodes.iter().find_map(|node| node.caption.as_ref()) {
            Some(caption) => self.fill_variables(caption, span, "caption"),
            None => None,
        };
        let max_depth = match nodes.iter().find_map(|node| node.maxdepth) {
            Some(depth) if depth > 0 => Some(depth.unsigned_abs()),
            _ => None,
        };
        let numbered_depth = match nodes.iter().find_map(|node| node.numbered.as_ref()) {
            Some(Value::Bool(true)) => usize::MAX,
            Some(depth) => depth.as_u64().unwrap_or(0) as usize,
            None => 0,
        };
        ToctreeOptions {
            caption,
            max_depth,
            numbered_depth,
            is_hidden: nodes.iter().find_map(|node| node.hidden).unwrap_or(true),
            is_reversed: nodes.iter().find_map(|node| node.reversed).unwrap_or(false),
            titles_only: nodes.iter().find_map(|node| node.titlesonly).unwrap_or(self.is_jupyter_book),
            includes_hidden: false,
        }
    }

    fn entry(&mut self, entry: &Spanned<Node>) -> Option<ToctreeEntry> {
        let node = &entry.value;
        let Some(written) = node.file.as_ref().or(node.glob.as_ref()).or(node.url.as_ref()) else {
            let span = yaml::span(self.text, entry.referenced);
            let help = "give it a `file`, a `glob` or a `url`";
            self.toc.findings.push(Diagnostic::new(Code::MissingPage, span, "this entry names no page", help));
            return None;
        };
        let span = yaml::span(self.text, written.referenced);
        let mut target = self.fill_variables(&written.value, &span, "entry")?;
        if node.file.is_some() {
            self.page(&target, node, span.clone());
        }
        let is_url = node.file.is_none() && node.url.is_some();
        if !is_url {
            target = format!("/{}", target.trim_start_matches('/'));
        }
        let title = match &node.title {
            Some(title) => self.fill_variables(title, &span, "title"),
            None => None,
        };
        Some(ToctreeEntry { title, target, is_glob: node.glob.is_some(), span })
    }

    /// `None`, and a warning, if a variable has no value. `noun` is what the warning calls the text.
    fn fill_variables(&mut self, text: &str, span: &Span, noun: &str) -> Option<String> {
        match variables::fill(text, self.settings) {
            Ok(filled) => Some(filled),
            Err(unset) => {
                let message = format!("`${{{}}}` has no value, so this {noun} is left out", unset.name);
                let help = unset.help(self.settings);
                self.toc.findings.push(Diagnostic::new(Code::UnresolvedReference, span.clone(), message, help));
                None
            }
        }
    }
}
