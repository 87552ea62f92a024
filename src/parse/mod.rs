//! Turns the text of a page into a [`Document`].
//!
//! [`parse_page`] is the entry point. Markdown and reST each have a module that knows their markup. They share the
//! [`Parser`], which holds what is known about the page so far, and the tables of directives and roles.
//! [`directive`] and [`role`] each say how to add one.

mod bare_urls;
mod definitions;
mod directive;
mod domain;
mod files;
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
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::api::extract::ApiAccess;
use crate::config::{Config, Edition, EditionFact, Extension, SectionLabels, Syntax};
use crate::diagnostic::Diagnostic;
use crate::document::{
    Block, Document, Heading, Inline, Page, Reference, ReferenceKind, Target, TargetKind, normalize_name, plain_text,
};
use crate::source::{Excerpt, Fault, Files, PageName, Source, Span, path};
use crate::steps::FileSet;
use definitions::Definitions;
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
    let source = match context.files.read(file) {
        Ok(source) => source,
        Err(fault) => return (unreadable_page(name, file, fault, context.config), BTreeSet::new()),
    };
    let mut parser = Parser::new(&name, &source, syntax, context);
    let mut blocks = parser.page();
    if parser.definitions.has_use_before_definition() {
        // The second reading knows all definitions from the start.
        let definitions = mem::take(&mut parser.definitions);
        parser = Parser { definitions, ..Parser::new(&name, &source, syntax, context) };
        blocks = parser.page();
    }
    let Parser { mut document, findings, edition_facts, .. } = parser;
    document.blocks = blocks;
    let page = Page::new(name, source, document, findings, &context.config.settings.syntax.math_preamble);
    (page, edition_facts)
}

fn unreadable_page(name: PageName, file: &Path, fault: Fault, config: &Config) -> Page {
    let fault = match fault {
        // The walk of the docs has found the file, so it is only its target that can be missing.
        Fault::Missing => Fault::Unreadable("it is a symlink to nothing".into()),
        other => other,
    };
    let source = Source::new(file, "");
    let finding = Diagnostic::for_fault(fault, &path::between(&config.docs, file), source.first_line());
    Page::new(name, source, Document::default(), vec![finding], "")
}

/// What holds within one file, and is restored when an include ends.
#[derive(Clone)]
struct FileScope {
    syntax: Syntax,
    heading_offset: usize,
    /// Links that start with this prefix are followed from the included file, not from the page.
    relative_docs: Option<String>,
    /// Whether the same goes for all images.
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
    /// The roles that the `role` directive has defined.
    custom_roles: FxHashMap<String, role::Base>,
    /// The program that `option` directives and roles belong to.
    program: Option<String>,
    last_heading_level: usize,
    numbered_equations: usize,
}

/// Reads one page. Directives and roles get it to read their content, to make ids and to report findings.
struct Parser<'a> {
    // The page and its `Context`.
    name: &'a PageName,
    source: &'a Arc<Source>,
    config: &'a Config,
    files: &'a Files,
    edition: &'a Edition,
    unwritten_outputs: &'a FileSet,
    api: &'a ApiAccess<'a>,

    // The results. The document gets its blocks at the end.
    document: Document,
    findings: Vec<Diagnostic>,
    edition_facts: BTreeSet<EditionFact>,

    // What the page has said so far.
    /// Those of the settings, and those that the front matter adds.
    extensions: Vec<Extension>,
    /// Those of the front matter.
    substitutions: BTreeMap<String, String>,
    definitions: Definitions,
    ids: Ids,
    state: PageState,
    domains: domain::DomainState,
    footnotes: markdown::Footnotes,
    rst: rst::RstState,

    // What the text that is being read lies in.
    scope: FileScope,
    /// The files and substitutions being expanded, outermost first.
    include_stack: Vec<String>,
    /// The templates whose output is being read, outermost first.
    template_stack: Vec<template::TemplateUse>,
    usage: limits::Usage,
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
            document: Document::default(),
            findings: Vec::new(),
            edition_facts: BTreeSet::new(),
            extensions: settings.extensions.clone(),
            substitutions: BTreeMap::new(),
            definitions: Definitions::default(),
            ids: Ids::default(),
            state: PageState {
                highlight_language: settings.highlight_language.clone(),
                default_role: settings.default_role.clone(),
                ..PageState::default()
            },
            domains: domain::DomainState::new(&settings.default_domain),
            footnotes: markdown::Footnotes::default(),
            rst: rst::RstState::default(),
            scope: FileScope { syntax, heading_offset: 0, relative_docs: None, relative_images: false },
            include_stack: Vec::new(),
            template_stack: Vec::new(),
            usage: limits::Usage::default(),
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
        blocks.extend(mem::take(&mut self.footnotes).into_block());
        let has_title = blocks.iter().any(|block| matches!(block, Block::Heading(heading) if heading.level == 1));
        if !has_title && let Some(title) = self.document.fields.get("title").cloned() {
            blocks.splice(0..0, self.heading(1, vec![Inline::text(title)], &[], self.source.first_line()));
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

    fn is_in_template(&self) -> bool {
        !self.template_stack.is_empty()
    }

    /// Also records that the page depends on the tag.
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
        let value = match name {
            "version" | "release" => &settings.version,
            "project" => &settings.title,
            "author" => &settings.author,
            "copyright" => &settings.copyright,
            _ => return None,
        };
        Some(value.clone().unwrap_or_default())
    }

    /// A reference from the file that is being read.
    fn reference(&self, kind: ReferenceKind, name: impl Into<String>, span: Span) -> Reference {
        let name = name.into();
        let from_included_file = match kind {
            ReferenceKind::File => self.scope.relative_images,
            _ => self.scope.relative_docs.as_ref().is_some_and(|prefix| name.starts_with(prefix)),
        };
        Reference { from_included_file, ..Reference::new(kind, name, span) }
    }

    /// Defines a label that the whole site can refer to.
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
        let label_name = match self.config.settings.syntax.section_labels {
            SectionLabels::None => None,
            SectionLabels::Title => Some(normalize_name(&title)),
            SectionLabels::PageAndTitle => Some(normalize_name(&format!("{}:{title}", self.name))),
        };
        let label = label_name.map(|name| Target::new(TargetKind::SectionLabel, name, anchor.clone(), span.clone()));
        let level = (level + self.scope.heading_offset).min(limits::MAX_DEPTH);
        self.state.last_heading_level = level;
        let heading = Block::Heading(Box::new(Heading { level, content, anchor, aliases, span }));
        label.map(Block::target).into_iter().chain([heading])
    }
}
