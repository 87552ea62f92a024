//! The parts of the reference that Breathe's directives put into the user's pages.

mod find;
mod options;

pub(super) use find::NameIndex;
use find::NotFound;
pub use options::EmbedOptions;
use rustc_hash::FxHashSet;

use super::comment::rubric;
use super::compound::Selection;
use super::extract::ApiProject;
use super::member::entry_list;
use super::model::UnnamedTypes;
use super::pages::title;
use super::signature::ShownIn;
use super::xml::Element;
use super::{Api, PageHost, Writer};
use crate::config::Settings;
use crate::document::{Block, Inline};
use crate::source::Span;

/// What one directive asks for.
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
    /// Writes what the directive names into the page that `host` is reading.
    pub fn embed<'a>(&'a self, embedding: Embedding<'a>, host: &'a mut dyn PageHost) -> Result<Vec<Block>, NotFound> {
        let Embedding { kind, name, options, span, project, settings } = embedding;
        let found = match kind {
            "index" => self.compounds_for_index(),
            _ => self.find(kind, name, settings)?,
        };
        let mut writer = Writer::new(project, settings, host, span);
        writer.options = options;
        let shows_all_members = matches!(kind, "file" | "index" | "union");
        let mut embedder = Embedder {
            writer,
            shows_all_members,
            file: None,
            shown_compound_ids: FxHashSet::default(),
            shown_member_ids: FxHashSet::default(),
        };
        let mut blocks = Vec::new();
        for element in found {
            // Breathe takes a member's scopes from the name that it is given.
            embedder.writer.breathe_omits_namespaces = !element.is_compound() && !name.contains("::");
            blocks.extend(embedder.embed(element));
        }
        Ok(blocks)
    }

    /// Classes and namespaces first, so that a file then shows only what is left.
    fn compounds_for_index(&self) -> Vec<&Element> {
        let mut compounds: Vec<&Element> = self.compounds_with_page().collect();
        compounds.sort_by_key(|compound| (self.name(compound).is_empty(), compound.kind() != "namespace"));
        compounds
    }
}

struct Embedder<'a> {
    writer: Writer<'a>,
    /// Whether classes show their members unasked.
    shows_all_members: bool,
    /// The file that is being shown. A namespace spreads over many files, and a file shows only its own part.
    file: Option<&'a str>,
    /// Nothing is shown twice, although a file lists a class that its namespace lists too.
    shown_compound_ids: FxHashSet<&'a str>,
    /// The same for members, within one group or file.
    shown_member_ids: FxHashSet<&'a str>,
}

impl<'a> Embedder<'a> {
    fn has_option(&self, option: &str) -> bool {
        self.writer.options.has(option)
    }

    /// Writes one of the compounds or members that the directive names.
    fn embed(&mut self, element: &'a Element) -> Vec<Block> {
        if !element.is_compound() {
            let shown_in = match self.writer.api.enumeration_of(element) {
                Some(enumeration) => ShownIn::Enumeration(enumeration),
                None => ShownIn::Nothing,
            };
            let entry = self.writer.member_entry(element, shown_in, &UnnamedTypes::default());
            return Vec::from_iter(entry_list(vec![entry]));
        }
        self.shown_member_ids.clear();
        self.file = if element.kind() == "file" { Some(element.file()) } else { None };
        if let Some(parts) = self.writer.options.get("sections") {
            let mut blocks = vec![self.title(element)];
            for part in parts.split_whitespace() {
                blocks.extend(self.part(element, part));
            }
            return blocks;
        }
        if !self.has_option("content-only") && !self.has_option("members-only") {
            return self.whole_compound(element, ShownIn::Nothing);
        }
        let mut blocks = vec![Block::Plain(vec![self.writer.id_target(element.id())])];
        if element.kind() == "page" {
            blocks.extend(self.writer.introduction(element));
        }
        blocks.extend(self.contents(element));
        blocks
    }

    /// One of the parts that the option `sections` lists: the name of an element, or a kind of section.
    fn part(&mut self, compound: &'a Element, part: &str) -> Vec<Block> {
        match part {
            "briefdescription" | "detaileddescription" => self.writer.blocks(compound.child(part)),
            "innerclass" | "innernamespace" | "innerconcept" => self.inner_compounds(compound, part),
            kind => self.members(compound, Some(kind)),
        }
    }

    fn whole_compound(&mut self, compound: &'a Element, shown_in: ShownIn) -> Vec<Block> {
        let is_first_time = self.shown_compound_ids.insert(compound.id());
        if !is_first_time && !self.is_namespace_in_file(compound) {
            return Vec::new();
        }
        let is_symbol = !self.writer.api.name(compound).is_empty();
        if !is_symbol {
            let mut blocks = vec![self.title(compound)];
            blocks.extend(self.writer.introduction(compound));
            blocks.extend(self.contents(compound));
            return blocks;
        }
        let mut entry = self.writer.compound_entry(compound, shown_in);
        entry.body.extend(self.contents(compound));
        if compound.is_class() && self.writer.options.asks_for_all_members() && !self.has_option("membergroups") {
            entry.body.extend(self.writer.inherited_members(compound));
        }
        Vec::from_iter(entry_list(vec![entry]))
    }

    /// The title of a compound that is no symbol.
    fn title(&mut self, compound: &Element) -> Block {
        let target = self.writer.id_target(compound.id());
        if self.has_option("no-title") {
            return Block::Plain(vec![target]);
        }
        Block::group("embedded-title", vec![rubric(vec![target, Inline::text(title(compound))])])
    }

    /// The members of a compound, and the compounds inside it.
    fn contents(&mut self, compound: &'a Element) -> Vec<Block> {
        if self.has_option("desc-only") {
            return Vec::new();
        }
        // A file lists every namespace and class in it, at any depth. The namespaces are shown last but
        // written first, so that each class appears in its namespace and not directly in the file.
        let namespaces = if self.is_namespace_in_file(compound) {
            Vec::new()
        } else {
            self.inner_compounds(compound, "innernamespace")
        };
        let mut blocks = self.inner_compounds(compound, "innerconcept");
        if compound.is_class() {
            blocks.extend(self.members(compound, None));
            blocks.extend(self.inner_compounds(compound, "innerclass"));
        } else {
            blocks.extend(self.inner_compounds(compound, "innerclass"));
            blocks.extend(self.members(compound, None));
        }
        blocks.extend(namespaces);
        if self.has_option("inner") {
            blocks.extend(self.inner_compounds(compound, "innergroup"));
        }
        blocks
    }

    /// The compounds that `compound` names in its children called `child`.
    fn inner_compounds(&mut self, compound: &'a Element, child: &str) -> Vec<Block> {
        let api = self.writer.api;
        let mut blocks = Vec::new();
        for listed in compound.children(child).filter(|listed| !listed.is_hidden()) {
            let Some(inner) = api.compound_with_page(listed.id()) else { continue };
            let is_selected = if compound.is_class() {
                let own_name = inner.field("compoundname").rsplit("::").next().unwrap_or_default();
                self.shows_all_members || self.writer.options.selects(own_name, listed.access())
            } else {
                self.only_file_for(compound).is_none_or(|file| inner.file() == file)
            };
            if !is_selected {
                continue;
            }
            let is_in_scope = !api.name(compound).is_empty() && api.name(inner).starts_with(api.name(compound));
            let shown_in = if is_in_scope { ShownIn::Compound(compound) } else { ShownIn::Nothing };
            blocks.extend(self.whole_compound(inner, shown_in));
        }
        blocks
    }

    /// With `section_kind`, the sections of other kinds are left out.
    fn members(&mut self, compound: &'a Element, section_kind: Option<&str>) -> Vec<Block> {
        let api = self.writer.api;
        let options = self.writer.options.clone();
        let shows_all = self.shows_all_members || !compound.is_class() || compound.kind() == "union";
        let only_file = self.only_file_for(compound);
        let shows_section = |section: &Element| {
            options.selects_section(section) && section_kind.is_none_or(|kind| section.kind() == kind)
        };
        let mut shows_member = |member: &Element| {
            let is_selected = shows_all || options.selects_member(member);
            if !is_selected || only_file.is_some_and(|file| member.file() != file) {
                return false;
            }
            let Some(definition) = api.member(member.id()) else { return false };
            self.shown_member_ids.insert(definition.id())
        };
        self.writer.breathe_omits_namespaces = compound.kind() == "group";
        self.writer
            .member_sections(compound, Selection { shows_section: &shows_section, shows_member: &mut shows_member })
    }

    /// For a namespace that is shown as a part of a file, that file.
    fn only_file_for(&self, compound: &Element) -> Option<&'a str> {
        if compound.kind() == "namespace" { self.file } else { None }
    }

    fn is_namespace_in_file(&self, compound: &Element) -> bool {
        self.only_file_for(compound).is_some()
    }
}
