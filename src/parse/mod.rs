//! Turns the text of a page into a [`Document`].
//!
//! [`parse_page`] is the entry point. Markdown and reST each have a module that knows their
//! markup; directives, roles and ids are shared through the [`Parser`], which holds what is known
//! about the page so far.

mod directive;
mod domain;
mod findings;
mod front_matter;
mod host;
mod ids;
mod limits;
mod markdown;
mod raw_html;
mod role;
mod rst;
mod template;
mod text;
pub mod toc;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::api::extract::ApiAccess;
use crate::config::{Config, Edition, EditionFact, Extension, SectionLabels, Syntax};
use crate::diagnostic::Diagnostic;
use crate::document::{
    Block, Document, Heading, Inline, Page, Reference, ReferenceKind, Target, TargetKind, normalize_name, plain_text,
};
use crate::source::{Excerpt, Fault, Files, PageName, Source, Span, path};
use crate::steps::FileSet;
use directive::Directive;
pub use directive::registry::{names as directive_names, options_of};
pub use host::generate_document;
use ids::Ids;
pub use role::names as role_names;

/// What a page is read against.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub config: &'a Config,
    pub edition: &'a Edition,
    pub files: &'a Files,
    /// What steps would write, but have not.
    pub unwritten_outputs: &'a FileSet,
    pub api: &'a ApiAccess<'a>,
}

/// Never fails: a page that cannot be read is empty, and has a finding that says why.
/// Also returns what the page asked of the edition.
pub fn parse_page(name: PageName, file: &Path, syntax: Syntax, context: Context) -> (Page, BTreeSet<EditionFact>) {
    let Context { config, files, .. } = context;
    let source = match files.read(file) {
        Ok(source) => source,
        Err(fault) => {
            let source = Source::new(file, "");
            let fault = if matches!(fault, Fault::Missing) {
                Fault::Unreadable("it is a symlink to nothing".into())
            } else {
                fault
            };
            let finding = Diagnostic::for_fault(fault, &path::between(&config.docs, file), source.first_line());
            return (Page::new(name, source, Document::default(), vec![finding], ""), BTreeSet::new());
        }
    };
    let mut parser = Parser::new(&name, &source, syntax, context);
    let mut blocks = parser.page();
    if parser.definitions.has_use_before_definition() {
        let definitions = mem::take(&mut parser.definitions);
        parser = Parser { definitions, ..Parser::new(&name, &source, syntax, context) };
        blocks = parser.page();
    }
    let Parser { document, findings, edition_facts, .. } = parser;
    (
        Page::new(name, source, Document { blocks, ..document }, findings, &config.settings.syntax.math_preamble),
        edition_facts,
    )
}

/// Names that a page may use before it defines them.
#[derive(Default)]
struct Definitions {
    /// The address and the tooltip of each Markdown link definition.
    links: FxHashMap<String, (String, String)>,
    /// Labels of Markdown footnotes, with their caret.
    footnotes: FxHashSet<String>,
    /// reST substitutions, by their names as written, and in lower case for a use that differs.
    rst_substitutions: FxHashMap<String, Arc<Directive>>,
    lower_case_rst_substitutions: FxHashMap<String, Arc<Directive>>,
    undefined_when_used: FxHashSet<String>,
}

impl Definitions {
    /// If so, the page is read a second time.
    fn has_use_before_definition(&self) -> bool {
        self.undefined_when_used.iter().any(|name| {
            self.links.contains_key(name)
                || self.footnotes.contains(name)
                || self.rst_substitutions.contains_key(name)
                || self.lower_case_rst_substitutions.contains_key(name)
        })
    }
}

/// What holds within one file, and is restored when an include ends.
#[derive(Clone)]
struct FileScope {
    syntax: Syntax,
    heading_offset: usize,
    /// Links that start so are followed from the included file.
    relative_docs: Option<String>,
    relative_images: bool,
}

/// What directives have set for the rest of the page.
#[derive(Default)]
struct PageState {
    highlight_language: String,
    /// Listings with this many lines or more are numbered.
    line_number_threshold: Option<usize>,
    /// What `rst-class` gives to the block after it.
    next_classes: String,
    default_role: Option<String>,
    /// The role that each custom role is based on, if any.
    custom_roles: FxHashMap<String, Option<String>>,
    program: Option<String>,
    last_heading_level: usize,
    equations: usize,
}

struct Parser<'a> {
    name: &'a PageName,
    source: &'a Arc<Source>,
    config: &'a Config,
    files: &'a Files,
    edition: &'a Edition,
    unwritten_outputs: &'a FileSet,
    api: &'a ApiAccess<'a>,
    edition_facts: BTreeSet<EditionFact>,
    extensions: Vec<Extension>,
    substitutions: BTreeMap<String, String>,
    document: Document,
    findings: Vec<Diagnostic>,
    /// The messages of those that the page has passed.
    reported_limits: FxHashSet<String>,
    definitions: Definitions,
    ids: Ids,
    scope: FileScope,
    state: PageState,
    domains: domain::DomainState,
    footnotes: markdown::Footnotes,
    rst: rst::RstState,
    /// The files and substitutions being expanded, outermost first.
    include_stack: Vec<String>,
    /// The templates whose output is being read, outermost first.
    template_stack: Vec<template::TemplateUse>,
    depth: usize,
    reread_bytes: usize,
    expanded_bytes: usize,
}

impl<'a> Parser<'a> {
    fn new(name: &'a PageName, source: &'a Arc<Source>, syntax: Syntax, context: Context<'a>) -> Self {
        let Context { config, edition, files, unwritten_outputs, api } = context;
        let settings = &config.settings.syntax;
        Self {
            name,
            source,
            config,
            files,
            edition,
            unwritten_outputs,
            api,
            edition_facts: BTreeSet::new(),
            extensions: settings.extensions.clone(),
            substitutions: BTreeMap::new(),
            document: Document::default(),
            findings: Vec::new(),
            reported_limits: FxHashSet::default(),
            definitions: Definitions::default(),
            ids: Ids::default(),
            scope: FileScope { syntax, heading_offset: 0, relative_docs: None, relative_images: false },
            state: PageState {
                highlight_language: settings.highlight_language.clone(),
                default_role: settings.default_role.clone(),
                ..PageState::default()
            },
            domains: domain::DomainState::new(&settings.default_domain),
            footnotes: markdown::Footnotes::default(),
            rst: rst::RstState::default(),
            include_stack: Vec::new(),
            template_stack: Vec::new(),
            depth: 0,
            reread_bytes: 0,
            expanded_bytes: 0,
        }
    }

    fn page(&mut self) -> Vec<Block> {
        let text = Excerpt::whole(self.source);
        let mut blocks = match self.scope.syntax {
            Syntax::Markdown => {
                let body = front_matter::read(self, text);
                let mut blocks = self.blocks(&body);
                front_matter::take_opening_fields(self, &mut blocks);
                blocks
            }
            Syntax::Rst => rst::page(self, &text),
        };
        blocks.extend(mem::take(&mut self.footnotes).into_blocks());
        let has_title = blocks.iter().any(|block| matches!(block, Block::Heading(heading) if heading.level == 1));
        if let Some(title) = self.document.fields.get("title").filter(|_| !has_title).cloned() {
            blocks.splice(0..0, self.heading(1, vec![Inline::Text(title)], &[], self.source.first_line()));
        }
        if let Some(target) = domain::cmake::page_target(self, &blocks) {
            blocks.insert(0, target);
        }
        blocks
    }

    /// Reads `text` in the syntax of the file that it stands in.
    fn blocks(&mut self, text: &Excerpt) -> Vec<Block> {
        self.nested(text, |parser| match parser.scope.syntax {
            Syntax::Markdown => markdown::blocks(parser, text),
            Syntax::Rst => rst::blocks(parser, text),
        })
    }

    fn inlines(&mut self, text: &Excerpt) -> Vec<Inline> {
        self.nested(text, |parser| match parser.scope.syntax {
            Syntax::Markdown => markdown::inlines(parser, text),
            Syntax::Rst => rst::inlines(parser, text),
        })
    }

    fn with_scope<T>(&mut self, scope: FileScope, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.scope, scope);
        let result = read(self);
        self.scope = outer;
        result
    }

    fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.contains(&extension)
    }

    fn has_tag(&mut self, tag: &str) -> bool {
        let is_set = self.edition.has_tag(tag);
        self.edition_facts.insert(EditionFact::Tag(tag.to_owned(), is_set));
        is_set
    }

    /// The page's own front matter overrides the variant, which overrides the other settings.
    fn substitution(&mut self, name: &str) -> Option<String> {
        let of_edition = self.edition.substitution(name);
        self.edition_facts.insert(EditionFact::Substitution(name.to_owned(), of_edition.cloned()));
        self.substitutions.get(name).or(of_edition).or_else(|| self.config.settings.substitutions.get(name)).cloned()
    }

    /// What Sphinx offers every page under the names of its settings.
    fn sphinx_setting(&self, name: &str) -> Option<String> {
        let settings = &self.config.settings;
        let fact = match name {
            "version" | "release" => &settings.version,
            "project" => &settings.title,
            "author" => &settings.author,
            "copyright" => &settings.copyright,
            _ => return None,
        };
        Some(fact.clone().unwrap_or_default())
    }

    /// Reads a file that a directive names: from the page, as Sphinx does, or else from the
    /// included file that names it.
    fn read_file(&mut self, name: &str, span: &Span) -> Option<(Arc<Source>, PathBuf)> {
        let read = |path: PathBuf| Ok((self.files.read(&path)?, self.files.find(&path)?.real));
        let from_page = self.config.docs.join(path::join(self.name.folder(), name));
        let is_unwritten_output = self.unwritten_outputs.contains(&path::normalize(&from_page));
        // Asked for in any case, so that the page is read again once the file is made.
        let result = match read(from_page) {
            _ if is_unwritten_output => {
                self.document.is_incomplete = true;
                return None;
            }
            Err(Fault::Missing | Fault::Outside) if span.source.path != self.source.path => {
                read(span.source.path.with_file_name(name))
            }
            result => result,
        };
        if let Ok((source, real)) = &result {
            self.report_if_excluded(&source.path, span);
            self.report_if_excluded(real, span);
        }
        result.map_err(|fault| self.findings.push(Diagnostic::for_fault(fault, name, span.clone()))).ok()
    }

    fn report_if_excluded(&mut self, file: &Path, span: &Span) {
        let file = path::between(&self.config.docs, file);
        let is_excluded = self.edition.excludes(&file);
        if is_excluded {
            self.findings.push(Diagnostic::for_excluded_content(&file, span.clone()));
        }
        self.edition_facts.insert(EditionFact::Excludes(file, is_excluded));
    }

    fn reference(&self, kind: ReferenceKind, name: impl Into<String>, span: Span) -> Reference {
        let name = name.into();
        let from_included_file = match kind {
            ReferenceKind::File => self.scope.relative_images,
            _ => self.scope.relative_docs.as_ref().is_some_and(|prefix| name.starts_with(prefix)),
        };
        Reference { from_included_file, ..Reference::new(kind, name, span) }
    }

    fn label(&mut self, name: &str, span: Span) -> Target {
        Target::new(TargetKind::Label, normalize_name(name), self.ids.for_name(name), span)
    }

    /// The heading, after its label if the settings give every section one.
    fn heading(
        &mut self,
        level: usize,
        content: Vec<Inline>,
        role_texts: &[String],
        span: Span,
    ) -> impl Iterator<Item = Block> + use<> {
        let title = plain_text(&content);
        let (anchor, aliases) = self.ids.for_heading(&title, role_texts);
        let label = match self.config.settings.syntax.section_labels {
            SectionLabels::None => None,
            SectionLabels::Title => Some(title),
            SectionLabels::PageAndTitle => Some(format!("{}:{title}", self.name)),
        };
        let label = label
            .map(|label| Target::new(TargetKind::SectionLabel, normalize_name(&label), anchor.clone(), span.clone()));
        let level = (level + self.scope.heading_offset).min(limits::MAX_DEPTH);
        self.state.last_heading_level = level;
        let heading = Block::Heading(Box::new(Heading { level, content, anchor, aliases, span }));
        label.map(|label| Block::Target(Box::new(label))).into_iter().chain([heading])
    }
}
