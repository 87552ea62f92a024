//! Gives each compound, member and label in the XML its page, its anchor and its name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Api;
use super::anchors::{doxygen_anchor, readable_anchor, take_unique};
use super::model::{MAIN_PAGE_ID, is_published};
use super::spacing::tidy;
use super::xml::{Element, MemberPosition};
use crate::document::Anchor;
use crate::symbol::{Domain, Name, grammar};

/// Where in the reference something is documented, and what it is called there.
#[derive(Clone, Default)]
pub struct Place {
    /// Relative to the reference's folder.
    pub page: String,
    /// Empty for the top of the page.
    pub anchor: Anchor,
    /// The name with its scopes; empty for what is no symbol.
    pub name: String,
    pub is_cpp: bool,
    pub is_member: bool,
    pub is_in_class: bool,
    /// Whether the Doxyfile keeps it out of the reference's pages.
    pub is_hidden: bool,
    /// For a member, the index of the compound that defines it, and its position there.
    /// An enumerator has those of its enumeration.
    pub(super) definition: Option<(usize, MemberPosition)>,
}

impl Place {
    pub fn symbol_name(&self) -> Name {
        parse_name(&self.name, if self.is_cpp { Domain::Cpp } else { Domain::C })
    }
}

/// Doxygen reports names that the grammar cannot read. Such a name is just split at its scopes.
pub fn parse_name(name: &str, domain: Domain) -> Name {
    grammar::parse_name(name, domain).unwrap_or_else(|_| Name::split(name))
}

/// Returns the places by id.
pub fn assign(api: &Api) -> FxHashMap<String, Place> {
    let cpp_files = api.compounds.iter().filter(|compound| exists_only_in_cpp(compound)).map(Element::file).collect();
    let mut placer = Placer { api, places: FxHashMap::default(), anchors_by_page: FxHashMap::default(), cpp_files };

    // An unnamed type is placed with the field that has it.
    let mut unnamed_type_ids = FxHashSet::default();
    for compound in &api.compounds {
        unnamed_type_ids.extend(api.unnamed_types_of_fields(compound).into_values().map(Element::id));
    }
    // Older releases repeat a member in each compound that lists it. Its id tells which one it belongs to.
    for which in [WhichMembers::WithIdOfCompound, WhichMembers::All] {
        for (index, compound) in api.compounds.iter().enumerate() {
            if unnamed_type_ids.contains(compound.id()) {
                continue;
            }
            let place = placer.place_compound(compound);
            let scope = if compound.is_scope() { place.name.as_str() } else { "" };
            placer.place_members(index, &place, scope, which);
        }
    }
    placer.places
}

#[derive(Clone, Copy, PartialEq)]
enum WhichMembers {
    WithIdOfCompound,
    All,
}

struct Placer<'a> {
    api: &'a Api,
    places: FxHashMap<String, Place>,
    anchors_by_page: FxHashMap<String, FxHashSet<Anchor>>,
    /// Doxygen takes every header for C++. These really are, since they declare something that C does not have.
    cpp_files: FxHashSet<&'a str>,
}

impl Placer<'_> {
    fn place_compound(&mut self, compound: &Element) -> Place {
        let page = if compound.id() == MAIN_PAGE_ID { "index" } else { compound.id() };
        let mut place = Place { page: page.to_owned(), is_hidden: !is_published(compound), ..Place::default() };
        if compound.is_scope() || compound.kind() == "concept" {
            place.name = tidy(compound.field("compoundname"));
            place.is_cpp = compound.kind() == "namespace" || self.is_cpp(compound);
        }
        let is_new = self.places.insert(compound.id().to_owned(), place.clone()).is_none();
        if is_new {
            self.place_labels(compound, page);
        }
        place
    }

    /// Places those members of a compound that have no place yet. They go into the page of `outer`.
    fn place_members(&mut self, compound_index: usize, outer: &Place, scope: &str, which: WhichMembers) {
        let api = self.api;
        let compound = &api.compounds[compound_index];
        let unnamed_types = api.unnamed_types_of_fields(compound);
        for (position, member) in compound.defined_members() {
            if self.places.contains_key(member.id()) {
                continue;
            }
            if which == WhichMembers::WithIdOfCompound && compound_id_in(member.id()) != Some(compound.id()) {
                continue;
            }
            let is_cpp = member.kind() != "define" && (outer.is_cpp || self.is_cpp(member));
            let place = Place {
                page: outer.page.clone(),
                anchor: Anchor::new(),
                name: member_name(member, scope, is_cpp),
                is_cpp,
                is_member: true,
                is_in_class: compound.is_class(),
                is_hidden: outer.is_hidden || member.is_hidden(),
                definition: Some((compound_index, position)),
            };
            let place = self.add_with_anchor(member, place);
            for definition in member.children("definition-of-member") {
                self.places.insert(definition.id().to_owned(), place.clone());
            }

            let inner_scope = if place.name.is_empty() { scope } else { &place.name };
            for enumerator in member.children("enumvalue") {
                // In C, an enumeration is no scope.
                let name = join_name(if is_cpp { inner_scope } else { "" }, enumerator.field("name"), is_cpp);
                self.add_with_anchor(enumerator, Place { name, ..place.clone() });
            }
            if let Some(unnamed_type) = unnamed_types.get(member.id()) {
                self.places.insert(unnamed_type.id().to_owned(), Place { definition: None, ..place.clone() });
                let type_index = api.compounds.partition_point(|compound| compound.id() < unnamed_type.id());
                self.place_members(type_index, &place, inner_scope, WhichMembers::All);
            }
        }
    }

    /// Gives `place` a new anchor, records it for `symbol`, and returns it.
    fn add_with_anchor(&mut self, symbol: &Element, mut place: Place) -> Place {
        // The anchor leaves out the scope that the whole page is about.
        let page_scope = self.places.get(&place.page).map_or("", |page| &page.name);
        let short_name = without_scope(&place.name, page_scope).unwrap_or(&place.name);
        let taken = self.anchors_by_page.entry(place.page.clone()).or_default();
        place.anchor = take_unique(taken, &readable_anchor(short_name));
        self.place_labels(symbol, &place.page);
        self.places.insert(symbol.id().to_owned(), place.clone());
        place
    }

    /// Places the sections, anchors and captions that the comment of `documented` defines.
    fn place_labels(&mut self, documented: &Element, page: &str) {
        for description in documented.descriptions() {
            description.visit(&mut |element| {
                let is_label = element.name.starts_with("sect") || matches!(&*element.name, "anchor" | "caption");
                if is_label && !element.attribute("id").is_empty() {
                    self.place_label(element.id(), page);
                }
            });
        }
    }

    fn place_label(&mut self, id: &str, page: &str) {
        let anchor = doxygen_anchor(page, id).to_owned();
        self.anchors_by_page.entry(page.to_owned()).or_default().insert(anchor.clone());
        self.places.entry(id.to_owned()).or_insert(Place { page: page.to_owned(), anchor, ..Place::default() });
    }

    fn is_cpp(&self, symbol: &Element) -> bool {
        let file = symbol.file();
        let may_be_c_file = (file.ends_with(".h") || file.ends_with(".c")) && !self.cpp_files.contains(file);
        !may_be_c_file || symbol.has_child("templateparamlist")
    }
}

fn exists_only_in_cpp(compound: &Element) -> bool {
    // Doxygen takes a macro in a C struct, such as `LIST_ENTRY(node)`, for a function.
    let is_method = |member: &Element| member.kind() == "function" && member.field("name").contains(char::is_lowercase);
    match compound.kind() {
        "file" => compound.has_child("innernamespace"),
        "struct" | "union" => compound.members().any(is_method),
        "class" | "concept" => true,
        _ => false,
    }
}

fn compound_id_in(member_id: &str) -> Option<&str> {
    let (compound_id, _anchor) = member_id.rsplit_once("_1")?;
    Some(compound_id)
}

fn member_name(member: &Element, scope: &str, is_cpp: bool) -> String {
    if member.is_unnamed() {
        return String::new();
    }
    // A file or a group is no scope, but its members may be in a namespace.
    let qualified_name = member.field("qualifiedname");
    if scope.is_empty() && !qualified_name.is_empty() {
        return tidy(qualified_name);
    }
    join_name(scope, &tidy(member.field("name")), is_cpp)
}

fn join_name(scope: &str, name: &str, is_cpp: bool) -> String {
    let separator = if is_cpp { "::" } else { "." };
    if scope.is_empty() { name.to_owned() } else { format!("{scope}{separator}{name}") }
}

fn without_scope<'a>(name: &'a str, scope: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(scope)?;
    rest.strip_prefix("::").or(rest.strip_prefix('.'))
}
