//! The parts of the reference that Breathe's directives put into the user's pages.

mod find;
mod options;

use std::cell::RefCell;

pub(super) use find::NameIndex;
use find::NotFound;
pub use options::EmbedOptions;
use rustc_hash::FxHashSet;

use super::compound::Selection;
use super::extract::ApiProject;
use super::member::{NestedTypes, objects};
use super::model::is_class;
use super::pages::title;
use super::symbols::Within;
use super::xml::Element;
use super::{Api, PageHost, Writer};
use crate::config::Settings;
use crate::document::{Block, Inline, PanelKind};
use crate::source::Span;

/// One directive.
pub struct Embedding<'a> {
    /// What follows `doxygen` in its name.
    pub kind: &'a str,
    pub name: &'a str,
    pub options: EmbedOptions<'a>,
    pub span: Span,
    pub project: &'a ApiProject,
    pub settings: &'a Settings,
}

impl Api {
    pub fn embed<'a>(&'a self, embedding: Embedding<'a>, host: &'a mut dyn PageHost) -> Result<Vec<Block>, NotFound> {
        let Embedding { kind, name, options, span, project, settings } = embedding;
        let found = match kind {
            "index" => self.everything(),
            _ => self.find(kind, name, settings)?,
        };
        let mut writer = Writer::new(project, settings, host, span);
        writer.options = options;
        let shows_everything = matches!(kind, "file" | "index" | "union");
        let mut embedder = Embedder {
            writer,
            shows_everything,
            file: None,
            shown: FxHashSet::default(),
            shown_members: FxHashSet::default(),
        };
        let mut blocks = Vec::new();
        for element in found {
            // Breathe takes a member's scopes from the name that it is given.
            embedder.writer.breathe_omits_namespaces = element.name != "compounddef" && !name.contains("::");
            blocks.extend(embedder.entry(element));
        }
        Ok(blocks)
    }

    /// Classes and namespaces first, so that a file then shows only what is left.
    fn everything(&self) -> Vec<&Element> {
        let mut compounds: Vec<&Element> = self.compounds().collect();
        compounds.sort_by_key(|compound| (self.name(compound).is_empty(), compound.kind() != "namespace"));
        compounds
    }
}

struct Embedder<'a> {
    writer: Writer<'a>,
    /// Whether classes show their members unasked.
    shows_everything: bool,
    /// The one that is being shown. A namespace spreads over many files, and a file shows only its own part.
    file: Option<&'a str>,
    /// The ids so far: a file lists a class that its namespace lists too.
    shown: FxHashSet<&'a str>,
    /// The same for members, within one group or file.
    shown_members: FxHashSet<&'a str>,
}

impl<'a> Embedder<'a> {
    fn has(&self, option: &str) -> bool {
        self.writer.options.has(option)
    }

    fn entry(&mut self, element: &'a Element) -> Vec<Block> {
        if element.name != "compounddef" {
            let enumeration = self.writer.api.enumeration_of(element);
            let within = Within { compound: None, enumeration };
            return Vec::from_iter(objects(vec![self.writer.member(element, within, &NestedTypes::default())]));
        }
        self.shown_members.clear();
        self.file = if element.kind() == "file" { Some(element.file()) } else { None };
        if let Some(parts) = self.writer.options.get("sections") {
            let mut blocks = vec![self.title(element)];
            for part in parts.split_whitespace() {
                blocks.extend(self.part(element, part));
            }
            return blocks;
        }
        if !self.has("content-only") && !self.has("members-only") {
            return self.compound(element, None);
        }
        let mut blocks = vec![Block::Plain(vec![self.writer.mark(element.id())])];
        if element.kind() == "page" {
            blocks.extend(self.writer.introduction(element));
        }
        blocks.extend(self.contents(element));
        blocks
    }

    /// One of those that the option `sections` names, by the name of its element or its kind.
    fn part(&mut self, compound: &'a Element, part: &str) -> Vec<Block> {
        match part {
            "briefdescription" | "detaileddescription" => self.writer.blocks(compound.child(part)),
            "innerclass" | "innernamespace" | "innerconcept" => self.inner(compound, part),
            kind => self.members(compound, Some(kind)),
        }
    }

    /// `scope` is the class or the namespace that it is shown inside.
    fn compound(&mut self, compound: &'a Element, scope: Option<&Element>) -> Vec<Block> {
        let is_namespace_in_file = compound.kind() == "namespace" && self.file.is_some();
        if !self.shown.insert(compound.id()) && !is_namespace_in_file {
            return Vec::new();
        }
        if self.writer.api.name(compound).is_empty() {
            return [vec![self.title(compound)], self.writer.introduction(compound), self.contents(compound)].concat();
        }
        let mut definition = self.writer.declaration(compound, scope);
        definition.body.extend(self.contents(compound));
        if is_class(compound) && self.writer.options.get("members") == Some("") && !self.has("membergroups") {
            definition.body.extend(self.writer.inherited(compound));
        }
        Vec::from_iter(objects(vec![definition]))
    }

    /// Of a compound that is no symbol.
    fn title(&mut self, compound: &Element) -> Block {
        let mark = self.writer.mark(compound.id());
        if self.has("no-title") {
            return Block::Plain(vec![mark]);
        }
        let heading = Block::panel(PanelKind::Rubric, vec![mark, Inline::Text(title(compound))], Vec::new());
        Block::group("embedded-title", vec![heading])
    }

    fn contents(&mut self, compound: &'a Element) -> Vec<Block> {
        if self.has("desc-only") {
            return Vec::new();
        }
        // A file lists every namespace in it, at any depth. They go first to take their classes from the file's list.
        let is_namespace_in_file = compound.kind() == "namespace" && self.file.is_some();
        let namespaces = if is_namespace_in_file { Vec::new() } else { self.inner(compound, "innernamespace") };
        let mut blocks = self.inner(compound, "innerconcept");
        if is_class(compound) {
            blocks.extend(self.members(compound, None));
            blocks.extend(self.inner(compound, "innerclass"));
        } else {
            blocks.extend(self.inner(compound, "innerclass"));
            blocks.extend(self.members(compound, None));
        }
        blocks.extend(namespaces);
        if self.has("inner") {
            blocks.extend(self.inner(compound, "innergroup"));
        }
        blocks
    }

    /// The compounds that `compound` names in its children called `child`.
    fn inner(&mut self, compound: &'a Element, child: &str) -> Vec<Block> {
        let api = self.writer.api;
        let mut blocks = Vec::new();
        for listed in compound.elements().filter(|listed| listed.name == child && !listed.is_hidden()) {
            let Some(inner) = api.compound_with_page(listed.id()) else { continue };
            let own_name = inner.field("compoundname").rsplit("::").next().unwrap_or_default();
            let is_selected = if is_class(compound) {
                self.shows_everything || self.writer.options.selects(own_name, listed.attribute("prot"))
            } else {
                compound.kind() != "namespace" || self.file.is_none_or(|file| inner.file() == file)
            };
            if is_selected {
                let is_scope = !api.name(compound).is_empty() && api.name(inner).starts_with(api.name(compound));
                blocks.extend(self.compound(inner, if is_scope { Some(compound) } else { None }));
            }
        }
        blocks
    }

    /// `section_kind` leaves out the sections of other kinds.
    fn members(&mut self, compound: &'a Element, section_kind: Option<&str>) -> Vec<Block> {
        let options = self.writer.options.clone();
        let shows_all = self.shows_everything || !is_class(compound) || compound.kind() == "union";
        let file = if compound.kind() == "namespace" { self.file } else { None };
        let (api, shown) = (self.writer.api, RefCell::new(&mut self.shown_members));
        let shows_member = |member: &Element| {
            let is_selected = shows_all || options.selects_member(member);
            let is_in_file = file.is_none_or(|file| member.file() == file);
            is_selected && is_in_file && api.member(member.id()).is_some_and(|it| shown.borrow_mut().insert(it.id()))
        };
        let shows_section = |section: &Element| {
            options.selects_section(section) && section_kind.is_none_or(|kind| section.kind() == kind)
        };
        self.writer.breathe_omits_namespaces = compound.kind() == "group";
        self.writer.sections(compound, &Selection { section: &shows_section, member: &shows_member })
    }
}
