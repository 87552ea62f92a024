//! The page, the anchor and the name that each thing in the XML gets.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Api;
use super::model::{is_class, is_published, is_unnamed, tidy};
use super::xml::{Element, MemberPosition};
use crate::document::Anchor;
use crate::symbol::{Domain, Name, grammar};

#[derive(Clone, Default)]
pub struct Place {
    /// Within the reference's folder.
    pub page: String,
    /// Empty for the top of the page.
    pub anchor: Anchor,
    /// With its scope; empty for what is no symbol.
    pub name: String,
    pub is_cpp: bool,
    pub is_member: bool,
    pub is_in_class: bool,
    /// Whether the Doxyfile keeps it out of the reference's pages.
    pub is_hidden: bool,
    /// For a member, and for the enumeration of an enumerator: the compound that defines it, and where.
    pub(super) definition: Option<(usize, MemberPosition)>,
}

impl Place {
    pub fn symbol_name(&self) -> Name {
        let domain = if self.is_cpp { Domain::Cpp } else { Domain::C };
        grammar::parse_name(&self.name, domain).unwrap_or_else(|_| Name::split(&self.name))
    }
}

/// An id is that of its compound, `_1` and an anchor.
pub fn doxygen_anchor<'a>(page: &str, id: &'a str) -> &'a str {
    let page = if page == "index" && id.starts_with("indexpage") { "indexpage" } else { page };
    let own = id.strip_prefix(page).and_then(|rest| rest.strip_prefix("_1")).filter(|rest| !rest.starts_with("_1"));
    let is_hash = |hash: &&str| hash.len() > 32 && hash.bytes().all(|byte| byte.is_ascii_alphanumeric());
    id.rsplit("_1").next().filter(is_hash).or(own).unwrap_or(id)
}

/// What a reader would guess: `kettle_open`, `Kettle.heat`.
pub fn readable_anchor(name: &str) -> Anchor {
    let spaced = name.replace("::", ".").replace('~', "destroy ");
    let words = spaced.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).filter(|word| !word.is_empty());
    Some(words.collect::<Vec<_>>().join("-")).filter(|anchor| !anchor.is_empty()).unwrap_or_else(|| "unnamed".into())
}

/// `wanted`, or that with the first number that makes it new to `taken`.
pub fn claim(taken: &mut FxHashSet<Anchor>, wanted: &str) -> Anchor {
    let mut candidates = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
    candidates.find(|anchor| taken.insert(anchor.clone())).unwrap_or_default()
}

pub struct Placer<'a> {
    api: &'a Api,
    places: FxHashMap<String, Place>,
    /// The anchors of each page.
    taken: FxHashMap<String, FxHashSet<Anchor>>,
    /// Doxygen takes every header for C++. These declare what C has not.
    cpp_files: FxHashSet<&'a str>,
}

impl<'a> Placer<'a> {
    pub fn places(api: &'a Api) -> FxHashMap<String, Place> {
        let is_cpp = |compound: &&Element| match compound.kind() {
            "file" => compound.child("innernamespace").is_present(),
            "struct" | "union" => compound.members().any(is_method),
            kind => matches!(kind, "class" | "concept"),
        };
        let cpp_files = api.compounds.iter().filter(is_cpp).map(Element::file).collect();
        let mut placer = Self { api, places: FxHashMap::default(), taken: FxHashMap::default(), cpp_files };
        let inside_others: FxHashSet<&str> =
            api.compounds.iter().flat_map(|class| api.nested_types(class).into_values().map(Element::id)).collect();
        let with_pages: Vec<_> =
            api.compounds.iter().enumerate().filter(|(_, it)| !inside_others.contains(it.id())).collect();
        // Older releases repeat a member in each compound that lists it; its id tells which is its home.
        for at_home in [true, false] {
            for (index, compound) in &with_pages {
                let place = placer.compound(compound);
                let scope = if is_class(compound) || compound.kind() == "namespace" { &*place.name } else { "" };
                placer.members(*index, &place, scope, at_home);
            }
        }
        placer.places
    }

    fn compound(&mut self, compound: &Element) -> Place {
        let is_symbol = is_class(compound) || matches!(compound.kind(), "namespace" | "concept");
        let page = if compound.id() == "indexpage" { "index" } else { compound.id() };
        let name = if is_symbol { tidy(compound.field("compoundname")) } else { String::new() };
        let is_cpp = compound.kind() == "namespace" || (is_symbol && self.is_cpp(compound));
        let place =
            Place { page: page.to_owned(), name, is_cpp, is_hidden: !is_published(compound), ..Place::default() };
        if self.places.insert(compound.id().to_owned(), place.clone()).is_none() {
            compound.descriptions().into_iter().for_each(|description| self.labels(description, page));
        }
        place
    }

    fn members(&mut self, index: usize, outer: &Place, scope: &str, at_home: bool) {
        let api = self.api;
        let (compound, nested) = (&api.compounds[index], api.nested_types(&api.compounds[index]));
        for (position, member) in compound.defined_members() {
            let is_home = member.id().rsplit_once("_1").is_some_and(|(home, _)| home == compound.id());
            if self.places.contains_key(member.id()) || (at_home && !is_home) {
                continue;
            }
            let is_cpp = member.kind() != "define" && (outer.is_cpp || self.is_cpp(member));
            let within = |scope: &str, name: &str| match scope {
                "" => name.to_owned(),
                _ => format!("{scope}{}{name}", if is_cpp { "::" } else { "." }),
            };
            let name = match member.field("qualifiedname") {
                _ if is_unnamed(member) => String::new(),
                qualified if scope.is_empty() && !qualified.is_empty() => tidy(qualified),
                _ => within(scope, &tidy(member.field("name"))),
            };
            let place = Place {
                page: outer.page.clone(),
                name,
                is_cpp,
                is_member: true,
                is_in_class: is_class(compound),
                is_hidden: outer.is_hidden || member.is_hidden(),
                definition: Some((index, position)),
                ..Place::default()
            };
            let place = self.add(member, place);
            for definition in member.children("definition-of-member") {
                self.places.insert(definition.id().to_owned(), place.clone());
            }
            let inner_scope = if place.name.is_empty() { scope } else { &place.name };
            for value in member.children("enumvalue") {
                let name = within(if is_cpp { inner_scope } else { "" }, value.field("name"));
                self.add(value, Place { name, ..place.clone() });
            }
            if let Some(nested) = nested.get(member.id()) {
                self.places.insert(nested.id().to_owned(), Place { definition: None, ..place.clone() });
                let index = api.compounds.partition_point(|compound| compound.id() < nested.id());
                self.members(index, &place, inner_scope, false);
            }
        }
    }

    /// The anchor leaves out the scope that the whole page is about.
    fn add(&mut self, symbol: &Element, mut place: Place) -> Place {
        let scope = self.places.get(&place.page).map_or("", |page| &page.name);
        let short = place.name.strip_prefix(scope).and_then(|rest| rest.strip_prefix("::").or(rest.strip_prefix('.')));
        let taken = self.taken.entry(place.page.clone()).or_default();
        place.anchor = claim(taken, &readable_anchor(short.unwrap_or(&place.name)));
        symbol.descriptions().into_iter().for_each(|description| self.labels(description, &place.page));
        self.places.insert(symbol.id().to_owned(), place.clone());
        place
    }

    /// The sections and anchors that a comment defines.
    fn labels(&mut self, description: &Element, page: &str) {
        description.visit(&mut |element| {
            let id = element.attribute("id");
            if !id.is_empty() && (element.name.starts_with("sect") || matches!(&*element.name, "anchor" | "caption")) {
                let anchor = doxygen_anchor(page, id).to_owned();
                self.taken.entry(page.to_owned()).or_default().insert(anchor.clone());
                self.places.entry(id.to_owned()).or_insert(Place { page: page.to_owned(), anchor, ..Place::default() });
            }
        });
    }

    fn is_cpp(&self, symbol: &Element) -> bool {
        let file = symbol.file();
        self.cpp_files.contains(file)
            || !(file.ends_with(".h") || file.ends_with(".c"))
            || symbol.child("templateparamlist").is_present()
    }
}

/// Doxygen takes a macro in a C struct, such as `LIST_ENTRY(node)`, for a function.
fn is_method(member: &Element) -> bool {
    member.kind() == "function" && member.field("name").contains(char::is_lowercase)
}
