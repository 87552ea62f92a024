//! Reads `_toc.yml`, which gives the pages their toctrees from outside.

mod keys;

use std::sync::Arc;

use anyhow::Result;
use globset::GlobSet;
use keys::Keys;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, Spanned};

use super::front_matter::{yaml_error, yaml_span};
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
        self.listed.as_ref().is_some_and(|listed| !listed.names.contains(page) && !listed.patterns.is_match(page))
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
    read_yaml::<Keys>(&text, DuplicateKeyPolicy::PassThrough)?.check(true, &text, &mut findings)?;
    let Some(root) = &top.root else {
        return Err(human::fatal(
            &source.first_line(),
            "the table of contents names no root page",
            "add `root: index` at the top",
        ));
    };
    let toc = ExternalToc {
        root: root.value.clone(),
        root_span: yaml_span(&text, root.referenced),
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
    serde_saphyr::from_str_with_options(&hide_variables(text), options).map_err(|error| {
        let (span, reason) = yaml_error(text, &error);
        human::fatal(
            &span,
            &format!("cannot read the table of contents: {reason}"),
            "indent with spaces, and write each entry as `- file: name`",
        )
    })
}

/// Stands in for each brace of a variable, which YAML would take for a mapping.
const BRACE: &str = "^";
const VARIABLES: [&str; 3] = ["branch", "url", "project:"];

fn is_variable(before: &str, name: &str) -> bool {
    !name.contains(char::is_whitespace)
        && (before.ends_with('$') || VARIABLES.iter().any(|known| name.starts_with(known)))
}

fn hide_variables(text: &str) -> String {
    let mut pieces = text.split('{');
    let mut hidden = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').filter(|(name, _)| is_variable(&hidden, name)) {
            Some((name, after)) => hidden.extend([BRACE, name, BRACE, after]),
            None => hidden.extend(["{", piece]),
        }
    }
    hidden
}

struct Reader<'a> {
    text: &'a Excerpt,
    settings: &'a Settings,
    defaults: Option<&'a Node>,
    is_jupyter_book: bool,
    toc: ExternalToc,
}

impl Reader<'_> {
    fn page(&mut self, name: &str, node: &Node, span: Span) {
        if let Some(entries) = &node.entries {
            self.subtree(name, node.options.as_deref(), entries, span);
        }
        for subtree in node.subtrees.iter().flatten() {
            let span = yaml_span(self.text, subtree.referenced);
            self.subtree(name, Some(&subtree.value), subtree.value.entries.as_deref().unwrap_or_default(), span);
        }
    }

    fn subtree(&mut self, owner: &str, options: Option<&Node>, entries: &[Spanned<Node>], span: Span) {
        let layers: Vec<&Node> = options.into_iter().chain(self.defaults).collect();
        let flag = |read: fn(&Node) -> Option<bool>| layers.iter().find_map(|node| read(node));
        let caption = layers.iter().find_map(|node| node.caption.as_ref());
        let options = ToctreeOptions {
            caption: caption.and_then(|caption| self.fill(caption, &span, "caption")),
            max_depth: layers.iter().find_map(|node| node.maxdepth).filter(|&depth| depth > 0).map(isize::unsigned_abs),
            numbered_depth: match layers.iter().find_map(|node| node.numbered.as_ref()) {
                Some(Value::Bool(true)) => usize::MAX,
                depth => depth.and_then(Value::as_u64).unwrap_or(0) as usize,
            },
            is_hidden: flag(|node| node.hidden).unwrap_or(true),
            is_reversed: flag(|node| node.reversed).unwrap_or(false),
            titles_only: flag(|node| node.titlesonly).unwrap_or(self.is_jupyter_book),
            includes_hidden: false,
        };
        let entries = entries.iter().filter_map(|entry| self.entry(entry)).collect();
        self.toc.toctrees.push((owner.to_owned(), Arc::new(Toctree { entries, options, span })));
    }

    fn entry(&mut self, entry: &Spanned<Node>) -> Option<ToctreeEntry> {
        let node = &entry.value;
        let Some(written) = [&node.file, &node.glob, &node.url].into_iter().flatten().next() else {
            let span = yaml_span(self.text, entry.referenced);
            self.toc.findings.push(Diagnostic::new(
                Code::MissingPage,
                span,
                "this entry names no page",
                "give it a `file`, a `glob` or a `url`",
            ));
            return None;
        };
        let span = yaml_span(self.text, written.referenced);
        let target = self.fill(&written.value, &span, "entry")?;
        if node.file.is_some() {
            self.page(&target, node, span.clone());
        }
        let target = if node.file.is_none() && node.url.is_some() {
            target
        } else {
            format!("/{}", target.trim_start_matches('/'))
        };
        let title = node.title.as_ref().and_then(|title| self.fill(title, &span, "title"));
        Some(ToctreeEntry { title, target, is_glob: node.glob.is_some(), span })
    }

    /// `None`, and a warning, if a variable has no value: an entry would be a dead link.
    fn fill(&mut self, text: &str, span: &Span, what: &str) -> Option<String> {
        let Some((before, (name, after))) = text
            .split_once(BRACE)
            .and_then(|(before, open)| Some((before, open.split_once(BRACE)?)))
            .filter(|(before, (name, _))| is_variable(before, name))
        else {
            return Some(text.to_owned());
        };
        let (value, cure) = match name.strip_prefix("project:") {
            Some(project) => {
                (self.settings.projects.get(project).map(String::as_str), format!("`{project}` under `[projects]`"))
            }
            None if name == "url" => (self.settings.repository.as_deref(), "`repository`".to_owned()),
            None if name == "branch" => (self.settings.branch.as_deref().or(Some("main")), "`branch`".to_owned()),
            None => (
                None,
                "`repository`, `branch` or `[projects]`, and use `${url}`, `${branch}` or `${project:name}`,"
                    .to_owned(),
            ),
        };
        let Some(value) = value else {
            let has_list = name.starts_with("project:") && self.settings.project_list.url.is_some();
            let or_fetch = if has_list { "run `docsbuild fetch`, or " } else { "" };
            let message = format!("`${{{name}}}` has no value, so this {what} is left out");
            self.toc.findings.push(Diagnostic::new(
                Code::UnresolvedReference,
                span.clone(),
                message,
                format!("{or_fetch}set {cure} in docsbuild.toml"),
            ));
            return None;
        };
        Some(format!("{}{value}{}", before.strip_suffix('$').unwrap_or(before), self.fill(after, span, what)?))
    }
}
