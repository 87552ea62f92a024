//! What is said of a class, a namespace, a group or a file: its description, then its members by kind.

use super::Writer;
use super::anchors::readable_anchor;
use super::member::entry_list;
use super::signature::ShownIn;
use super::xml::Element;
use crate::document::{Block, Definition, Fields, Inline};

/// The level of the headings below a page's title.
pub const SECTION_LEVEL: usize = 2;
/// A section with so many entries opens with a table of them.
const ENTRIES_FOR_OVERVIEW: usize = 4;

/// The children that name other compounds, with the title and the anchor of their section.
const INNER_COMPOUNDS: [(&str, &str, &str); 6] = [
    ("innerpage", "Pages", "sub-pages"),
    ("innergroup", "Topics", "sub-groups"),
    ("innernamespace", "Namespaces", "sub-namespaces"),
    ("innerconcept", "Concepts", "sub-concepts"),
    ("innerclass", "Classes", "nested-classes"),
    ("innerfile", "Files", "sub-files"),
];

/// In the order shown: how Doxygen's kinds of section start, their title, and their anchor in Doxygen's HTML.
/// The last takes all other kinds.
const SECTIONS: [(&[&str], &str, &str); 15] = [
    (&["public-type"], "Member types", "pub-types"),
    (&["public-func", "public-slot"], "Member functions", "pub-methods"),
    (&["public-static-func"], "Static member functions", "pub-static-methods"),
    (&["signal"], "Signals", "signal-members"),
    (&["public-attrib", "property"], "Fields", "pub-attribs"),
    (&["public-static-attrib"], "Static fields", "pub-static-attribs"),
    (&["func", "prototype"], "Functions", "func-members"),
    (&["typedef"], "Types", "typedef-members"),
    (&["enum"], "Enumerations", "enum-members"),
    (&["var"], "Variables", "var-members"),
    (&["define"], "Macros", "define-members"),
    (&["protected"], "Protected members", "pro-members"),
    (&["private"], "Private members", "pri-members"),
    (&["friend", "related"], "Friends and related functions", "related-members"),
    (&[], "Other members", "other-members"),
];

/// Which sections of a compound to show, and which of their members.
pub struct Selection<'a> {
    pub shows_section: &'a dyn Fn(&Element) -> bool,
    /// Is asked once for each member, in the order in which they are shown.
    pub shows_member: &'a mut dyn FnMut(&Element) -> bool,
}

impl<'a> Writer<'a> {
    /// The entry of a class, a concept or a namespace, without its members.
    pub(super) fn compound_entry(&mut self, compound: &Element, shown_in: ShownIn) -> Definition {
        let line = self.signature_line(compound, shown_in);
        let mut fields = Fields::default();
        let mut body = self.description(compound, &mut fields, None);
        self.add_links_field(&mut fields, "Inherited by", compound, "derivedcompoundref");
        if compound.kind() != "namespace" && !shown_in.is_class() {
            self.add_header_field(&mut fields, compound);
        }
        self.place_fields(&mut body, fields);
        Definition { terms: vec![line], body }
    }

    /// The description of a compound that is no symbol, such as a file, a group or a page.
    pub(super) fn introduction(&mut self, compound: &Element) -> Vec<Block> {
        let mut fields = Fields::default();
        if !self.is_embedding() {
            let link_to = |file: &Element| vec![self.link(file.id(), Inline::code(file.text()))];
            fields.add_list("Includes", compound.children("includes").map(link_to));
        }
        let mut blocks = self.description(compound, &mut fields, Some(SECTION_LEVEL));
        blocks.extend(fields.into_block());
        blocks
    }

    /// A table for each kind of compound that lies inside this one.
    pub(super) fn inner_compounds(&mut self, compound: &Element) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (child, mut title, anchor) in INNER_COMPOUNDS {
            let mut inner: Vec<_> = self.api.listed_in(compound, child).filter(|inner| self.shows(inner)).collect();
            if child == "innerclass" {
                // Releases of Doxygen differ in their order.
                inner.sort_by_key(|class| class.field("compoundname"));
                if inner.iter().all(|class| class.kind() != "class") {
                    title = "Structures";
                }
            }
            if let Some(overview) = self.overview(&inner) {
                blocks.push(self.section_heading(title, anchor));
                blocks.push(overview);
            }
        }
        blocks
    }

    /// First the sections to which the author has given a title with `@name`, then the other members by kind.
    pub(super) fn member_sections(&mut self, compound: &Element, mut selection: Selection) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut members_by_section: [Vec<&Element>; SECTIONS.len()] = Default::default();
        for section in compound.children("sectiondef") {
            if !(selection.shows_section)(section) {
                continue;
            }
            if section.has_child("header") {
                blocks.extend(self.titled_section(compound, section, &mut selection));
                continue;
            }
            for member in section.shown_elements() {
                members_by_section[section_index(compound, section, member)].push(member);
            }
        }
        for ((_, title, anchor), listed) in SECTIONS.into_iter().zip(members_by_section) {
            let members = self.select_members(listed, &mut selection);
            let entries = self.member_entries(compound, members);
            if !entries.is_empty() {
                blocks.push(self.section_heading(title, anchor));
                blocks.extend(entries);
            }
        }
        blocks
    }

    fn titled_section(&mut self, compound: &Element, section: &Element, selection: &mut Selection) -> Vec<Block> {
        let header = section.child("header");
        let title = self.trimmed_inlines(header);
        let description = self.blocks(section.child("description"));
        let members = self.select_members(section.shown_elements(), selection);
        let entries = self.member_entries(compound, members);
        if entries.is_empty() {
            return Vec::new();
        }
        let anchor = format!("{}-members", readable_anchor(&header.text()));
        let mut blocks = vec![self.heading(SECTION_LEVEL, title, &anchor)];
        blocks.extend(description);
        blocks.extend(entries);
        blocks
    }

    /// The definitions of those `listed` members that are to be shown.
    fn select_members<'e>(
        &self,
        listed: impl IntoIterator<Item = &'e Element>,
        selection: &mut Selection,
    ) -> Vec<&'e Element>
    where
        'a: 'e,
    {
        let mut members = Vec::new();
        for listed in listed {
            let definition = if listed.is_member_definition() { Some(listed) } else { self.api.member(listed.id()) };
            if let Some(member) = definition
                && self.shows(member)
                && (selection.shows_member)(member)
            {
                members.push(member);
            }
        }
        if self.options.has("sort") {
            members.sort_by_key(|member| member.field("name"));
        }
        members
    }

    /// A compound's own page documents the members that belong to it, and only links to the others.
    fn member_entries(&mut self, compound: &Element, members: Vec<&Element>) -> Vec<Block> {
        if members.is_empty() {
            return Vec::new();
        }
        let (here, elsewhere): (Vec<&Element>, Vec<&Element>) =
            members.iter().partition(|member| self.is_embedding() || self.api.is_documented_in(member, compound));
        let lists_all = !self.is_embedding() && is_worth_overview(compound, &here);
        let mut listed = if lists_all { members } else { elsewhere };
        // Overloads get one row.
        listed.dedup_by(|a, b| a.field("name") == b.field("name"));
        let mut blocks = Vec::from_iter(self.overview(&listed));

        let unnamed_types = self.api.unnamed_types_of_fields(compound);
        let mut entries = Vec::with_capacity(here.len());
        for member in here {
            entries.push(self.member_entry(member, ShownIn::Compound(compound), &unnamed_types));
        }
        blocks.extend(entry_list(entries));
        blocks
    }

    pub(super) fn section_heading(&mut self, title: &str, anchor: &str) -> Block {
        self.heading(SECTION_LEVEL, vec![Inline::text(title)], anchor)
    }
}

/// The entries of fields are so short that a table would only repeat them.
fn is_worth_overview(compound: &Element, members: &[&Element]) -> bool {
    let is_field = |member: &Element| member.kind() == "variable" && compound.is_class();
    members.len() >= ENTRIES_FOR_OVERVIEW && members.iter().any(|member| member.is_documented() && !is_field(member))
}

/// The index in [`SECTIONS`] of the one that shows `member`.
fn section_index(compound: &Element, section: &Element, member: &Element) -> usize {
    let kind = match section.kind() {
        // The author has grouped it with others, but without a title.
        "user-defined" => usual_section_kind(compound, member),
        kind => kind,
    };
    let index = SECTIONS.iter().position(|(starts, ..)| starts.iter().any(|start| kind.starts_with(start)));
    index.unwrap_or(SECTIONS.len() - 1)
}

/// The kind of section that Doxygen puts such a member in if it is not grouped.
fn usual_section_kind<'e>(compound: &Element, member: &'e Element) -> &'e str {
    if !compound.is_class() {
        return match member.kind() {
            "function" => "func",
            "variable" => "var",
            kind => kind,
        };
    }
    if member.access() != "public" {
        return member.access();
    }
    match member.kind() {
        "function" => "public-func",
        "variable" => "public-attrib",
        "typedef" | "enum" => "public-type",
        kind => kind,
    }
}
