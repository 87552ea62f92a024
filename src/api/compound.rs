//! What is said of a class, a namespace, a group or a file: its description, then its members by kind.

use super::Writer;
use super::member::objects;
use super::model::{is_class, tidy};
use super::pages::title;
use super::symbols::Within;
use super::xml::Element;
use crate::document::{Block, Definition, Fields, Inline};

/// A section with so many entries opens with a table of them.
const ENTRIES_FOR_OVERVIEW: usize = 4;

/// The children that name other compounds, with the title and the anchor of their section.
const INNER: [(&str, &str, &str); 6] = [
    ("innerpage", "Pages", "sub-pages"),
    ("innergroup", "Topics", "sub-groups"),
    ("innernamespace", "Namespaces", "sub-namespaces"),
    ("innerconcept", "Concepts", "sub-concepts"),
    ("innerclass", "Classes", "nested-classes"),
    ("innerfile", "Files", "sub-files"),
];

/// In the order shown: Doxygen's kinds of section, their title, and their anchor in Doxygen's HTML.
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
    pub section: &'a dyn Fn(&Element) -> bool,
    pub member: &'a dyn Fn(&Element) -> bool,
}

impl<'a> Writer<'a> {
    /// A class, a concept or a namespace, with its declaration. `scope` is the one that it is shown inside.
    pub(super) fn declaration(&mut self, compound: &Element, scope: Option<&Element>) -> Definition {
        let term = self.term(compound, Within { compound: scope, enumeration: None });
        let mut fields = Fields::default();
        let mut body = self.description(compound, &mut fields, false);
        self.add_relatives(&mut fields, "Inherited by", compound, "derivedcompoundref");
        if compound.kind() != "namespace" && !scope.is_some_and(is_class) {
            self.add_header(&mut fields, compound);
        }
        self.place_fields(&mut body, fields);
        Definition { terms: vec![term], body }
    }

    /// Of a compound that is no symbol.
    pub(super) fn introduction(&mut self, compound: &Element) -> Vec<Block> {
        let mut fields = Fields::default();
        let includes = compound.children("includes").filter(|_| self.page.is_some());
        fields.add_list("Includes", includes.map(|it| self.link(it.id(), vec![Inline::Code(it.text())])));
        let mut blocks = self.description(compound, &mut fields, true);
        blocks.extend(fields.into_block());
        blocks
    }

    /// A table for each kind of compound that lies inside this one.
    pub(super) fn inner_compounds(&mut self, compound: &Element) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (child, heading, anchor) in INNER {
            let mut inner: Vec<_> = self.api.inner(compound, child).filter(|inner| self.shows(inner)).collect();
            // Releases of Doxygen differ in their order.
            if child == "innerclass" {
                inner.sort_by_key(|class| class.field("compoundname"));
            }
            let is_c = child == "innerclass" && inner.iter().all(|class| class.kind() != "class");
            if let Some(overview) = self.overview(&inner, label) {
                blocks.extend([
                    self.heading(2, vec![Inline::text(if is_c { "Structures" } else { heading })], anchor),
                    overview,
                ]);
            }
        }
        blocks
    }

    pub(super) fn sections(&mut self, compound: &Element, selection: &Selection) -> Vec<Block> {
        let sections = compound.children("sectiondef").filter(|section| (selection.section)(section));
        let (own, usual): (Vec<_>, Vec<_>) = sections.partition(|it| it.child("header").is_present());
        let mut blocks = Vec::new();
        for section in own {
            let heading = self.line(section.child("header"));
            let description = self.blocks(section.child("description"));
            let entries = self.entries(compound, section.shown_elements(), selection);
            if !entries.is_empty() {
                let anchor = format!("{}-members", super::places::readable_anchor(&section.child("header").text()));
                blocks.extend([self.heading(2, heading, &anchor)].into_iter().chain(description).chain(entries));
            }
        }
        for (index, (_, heading, anchor)) in SECTIONS.into_iter().enumerate() {
            let members =
                usual.iter().flat_map(|section| section.shown_elements().map(move |member| (section, member)));
            let members = members.filter(|(section, member)| section_of(compound, section, member) == index);
            let entries = self.entries(compound, members.map(|(_, member)| member), selection);
            if !entries.is_empty() {
                blocks.extend([self.heading(2, vec![Inline::text(heading)], anchor)].into_iter().chain(entries));
            }
        }
        blocks
    }

    /// On its own page a compound documents the members that are at home there, and links to the others.
    fn entries<'e>(
        &mut self,
        compound: &Element,
        listed: impl Iterator<Item = &'e Element>,
        selection: &Selection,
    ) -> Vec<Block>
    where
        'a: 'e,
    {
        let api = self.api;
        let defined =
            |member: &'e Element| if member.name == "memberdef" { Some(member) } else { api.member(member.id()) };
        let mut members: Vec<&Element> = listed.filter_map(defined).collect();
        members.retain(|member| self.shows(member) && (selection.member)(member));
        if self.options.has("sort") {
            members.sort_by_key(|member| member.field("name"));
        }
        if members.is_empty() {
            return Vec::new();
        }
        let (here, elsewhere): (Vec<&Element>, Vec<&Element>) =
            members.iter().partition(|member| self.page.is_none() || api.is_at_home(member, compound));
        let is_worth_overview = self.page.is_some()
            && here.len() >= ENTRIES_FOR_OVERVIEW
            && here.iter().any(|member| member.is_documented() && !(member.kind() == "variable" && is_class(compound)));
        let mut listed = if is_worth_overview { members } else { elsewhere };
        listed.dedup_by(|a, b| a.field("name") == b.field("name"));
        let (overview, nested) = (self.overview(&listed, label), api.nested_types(compound));
        let within = Within { compound: Some(compound), enumeration: None };
        let definitions = here.into_iter().map(|member| self.member(member, within, &nested)).collect();
        overview.into_iter().chain(objects(definitions)).collect()
    }
}

/// What a list calls it.
pub fn label(entry: &Element) -> Inline {
    match entry.kind() {
        _ if entry.name != "compounddef" => Inline::Code(tidy(entry.field("name"))),
        "group" | "page" => Inline::Text(title(entry)),
        _ => Inline::Code(title(entry)),
    }
}

/// An index into [`SECTIONS`]. A member that was grouped without a title goes by its own kind.
fn section_of(compound: &Element, section: &Element, member: &Element) -> usize {
    let kind = match (section.kind(), member.kind(), is_class(compound)) {
        ("user-defined", _, true) if member.attribute("prot") != "public" => member.attribute("prot"),
        ("user-defined", "function", true) => "public-func",
        ("user-defined", "variable", true) => "public-attrib",
        ("user-defined", "typedef" | "enum", true) => "public-type",
        ("user-defined", "function", false) => "func",
        ("user-defined", "variable", false) => "var",
        ("user-defined", kind, _) | (kind, ..) => kind,
    };
    let position = SECTIONS.iter().position(|(kinds, ..)| kinds.iter().any(|known| kind.starts_with(known)));
    position.unwrap_or(SECTIONS.len() - 1)
}
