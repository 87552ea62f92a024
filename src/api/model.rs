//! Everything that Doxygen found, and the page, the anchor and the name that each thing gets.

use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::xml::{Element, ReadOptions};
use crate::diagnostic::Diagnostic;
use crate::document::Anchor;

/// A compound is what Doxygen gives a page: a file, a group, a class and so on.
pub struct Api {
    /// Sorted by id.
    compounds: Vec<Element>,
    /// By id.
    places: FxHashMap<String, Place>,
    /// By the id of a class, the unnamed structs and unions inside it.
    nested: FxHashMap<String, Vec<usize>>,
    /// The ids of types by name, for the parts of signatures that Doxygen leaves unlinked.
    types: FxHashMap<String, String>,
    /// The indexes of the files, by the path that locations give.
    files: FxHashMap<String, usize>,
    pub(super) xml_folder: PathBuf,
    /// The files that Doxygen read.
    pub(super) sources: Vec<PathBuf>,
}

#[derive(Clone, Default)]
pub struct Place {
    /// Within the reference's folder.
    pub page: String,
    /// Empty for the top of the page.
    pub anchor: Anchor,
    /// With its scope; empty for what is no symbol.
    pub name: String,
    pub is_cpp: bool,
    /// For a member: the compound that defines it, and its position among that one's members.
    definition: Option<(usize, usize)>,
}

impl Api {
    pub(super) fn load(folder: &Path, options: &ReadOptions, sources: Vec<PathBuf>) -> Result<Self, Diagnostic> {
        let index = Element::read(&folder.join("index.xml"), options)?;
        // An id becomes the name of a page.
        let is_name = |id: &&str| Path::new(id).components().all(|part| matches!(part, Component::Normal(_)));
        let mut ids: Vec<&str> = index.children("compound").map(Element::id).filter(is_name).collect();
        ids.sort_unstable();
        ids.dedup();
        let files: Vec<_> =
            ids.par_iter().map(|id| Element::read(&folder.join(format!("{id}.xml")), options)).collect();
        let mut compounds = Vec::new();
        for (file, id) in files.into_iter().zip(ids) {
            compounds.extend(file?.into_elements().filter(|compound| compound.id() == id && is_shown(compound)));
        }
        let nested = nest(&compounds);
        let files = compounds.iter().enumerate().filter(|(_, compound)| compound.kind() == "file");
        let files = files.map(|(index, file)| (file.file().to_owned(), index)).collect();
        let (places, types) = Default::default();
        let mut api = Self { compounds, places, nested, types, files, xml_folder: folder.to_owned(), sources };
        api.places = Placer::places(&api);
        let typedefs = api.members().filter(|member| matches!(member.kind(), "typedef" | "enum"));
        let types = typedefs.chain(api.compounds().filter(|compound| is_class(compound)));
        api.types = types.map(|it| (api.name(it).to_owned(), it.id().to_owned())).collect();
        Ok(api)
    }

    /// Those that have a page.
    pub(super) fn compounds(&self) -> impl Iterator<Item = &Element> {
        self.compounds.iter().filter(|compound| self.place(compound.id()).is_some_and(|place| place.anchor.is_empty()))
    }

    pub(super) fn compound(&self, id: &str) -> Option<&Element> {
        self.compounds.binary_search_by(|compound| compound.id().cmp(id)).ok().map(|index| &self.compounds[index])
    }

    /// Those that `compound` names in children such as `innerclass`, and that have a page.
    pub(super) fn inner<'a>(&'a self, compound: &'a Element, child: &'a str) -> impl Iterator<Item = &'a Element> {
        let ids = compound.children(child).map(Element::id);
        ids.filter(|id| self.place(id).is_some_and(|place| place.anchor.is_empty())).filter_map(|id| self.compound(id))
    }

    /// Each of them once.
    pub(super) fn members(&self) -> impl Iterator<Item = &Element> {
        self.compounds().flat_map(|compound| compound.members().filter(|member| self.is_at_home(member, compound)))
    }

    /// The definition of a member that a compound may only list.
    pub(super) fn member(&self, id: &str) -> Option<&Element> {
        let (compound, position) = self.place(id)?.definition?;
        self.compounds[compound].members().nth(position)
    }

    /// Whether `compound`'s page is the one that documents `member`.
    pub(super) fn is_at_home(&self, member: &Element, compound: &Element) -> bool {
        let home = self.place(member.id()).and_then(|place| place.definition);
        member.name == "memberdef" && home.is_some_and(|(home, _)| self.compounds[home].id() == compound.id())
    }

    pub(super) fn place(&self, id: &str) -> Option<&Place> {
        self.places.get(id)
    }

    pub(super) fn name(&self, symbol: &Element) -> &str {
        self.place(symbol.id()).map_or("", |place| &place.name)
    }

    pub(super) fn file_at(&self, path: &str) -> Option<&Element> {
        self.files.get(path).map(|index| &self.compounds[*index])
    }

    pub(super) fn type_named(&self, name: &str) -> Option<&str> {
        self.types.get(name).map(String::as_str)
    }

    /// The ids of a struct that has only fields and of all that is inside it; else none.
    pub(super) fn simple_struct_parts<'a>(&'a self, class: &'a Element) -> Vec<&'a str> {
        if !is_class(class) || class.members().any(|member| member.kind() != "variable") {
            return Vec::new();
        }
        let nested = self.nested.get(class.id()).into_iter().flatten().map(|index| &self.compounds[*index]);
        let own = [class].into_iter().chain(class.members()).map(Element::id);
        own.chain(nested.flat_map(|nested| self.simple_struct_parts(nested))).collect()
    }

    /// The unnamed struct or union that each field of `class` has for its type, by the field's id.
    pub(super) fn nested_types<'a>(&'a self, class: &'a Element) -> FxHashMap<&'a str, &'a Element> {
        let nested = self.nested.get(class.id()).into_iter().flatten().map(|index| &self.compounds[*index]);
        let field_of = |nested: &'a Element| nested.field("compoundname").rsplit('.').next().unwrap_or_default();
        let (mut unnamed, named): (Vec<_>, Vec<_>) = nested.partition(|it| field_of(it).starts_with("__unnamed"));
        unnamed.sort_by_key(|it| it.child("location").attribute("line").parse::<usize>().unwrap_or_default());
        let named: FxHashMap<_, _> = named.into_iter().map(|it| (field_of(it), it)).collect();
        let mut unnamed = unnamed.into_iter();
        let fields = class.members().filter(|member| member.kind() == "variable");
        let with_type = |field: &'a Element| {
            let nested = if is_unnamed(field) { unnamed.next() } else { named.get(field.field("name")).copied() };
            Some((field.id(), nested?))
        };
        fields.filter_map(with_type).collect()
    }
}

pub fn is_class(compound: &Element) -> bool {
    matches!(compound.kind(), "class" | "struct" | "union" | "interface" | "exception" | "protocol" | "category")
}

pub fn is_unnamed(member: &Element) -> bool {
    member.field("name").is_empty() || member.field("name").starts_with('@')
}

/// Doxygen also reports `std`, every folder, and the files that its pages were written in.
fn is_shown(compound: &Element) -> bool {
    let has_content = || compound.elements().any(|it| it.name == "sectiondef" || it.name.starts_with("inner"));
    let is_prose = || [".md", ".dox", ".txt"].iter().any(|suffix| compound.field("compoundname").ends_with(suffix));
    match compound.kind() {
        _ if compound.is_hidden() && is_class(compound) => false,
        "namespace" => compound.is_documented() || has_content(),
        "file" => has_content() || !is_prose(),
        "dir" => compound.is_documented(),
        _ => true,
    }
}

/// Doxygen names such a type `outer.field`, or `outer::[struct].field`.
fn nest(compounds: &[Element]) -> FxHashMap<String, Vec<usize>> {
    let classes = compounds.iter().enumerate().filter(|(_, compound)| is_class(compound));
    let plain = |class: &Element| class.field("compoundname").replace("::[struct]", "").replace("::[union]", "");
    let names: Vec<(String, usize)> = classes.map(|(index, class)| (plain(class), index)).collect();
    let by_name: FxHashMap<&str, usize> = names.iter().map(|(name, index)| (name.as_str(), *index)).collect();
    let mut nested: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (name, index) in &names {
        if let Some(outer) = name.rsplit_once('.').and_then(|(outer, _)| by_name.get(outer)) {
            nested.entry(compounds[*outer].id().to_owned()).or_default().push(*index);
        }
    }
    nested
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

/// `a< b >` as people write it.
pub fn tidy(code: &str) -> String {
    code.replace("< ", "<").replace(" >", ">").replace(" ::", "::")
}

struct Placer<'a> {
    api: &'a Api,
    places: FxHashMap<String, Place>,
    /// The anchors of each page.
    taken: FxHashMap<String, FxHashSet<Anchor>>,
    /// Doxygen takes every header for C++. These declare what C has not.
    cpp_files: FxHashSet<&'a str>,
}

impl<'a> Placer<'a> {
    fn places(api: &'a Api) -> FxHashMap<String, Place> {
        let is_cpp = |compound: &&Element| match compound.kind() {
            "file" => compound.child("innernamespace").is_present(),
            "struct" | "union" => compound.members().any(|member| member.kind() == "function"),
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
        let place = Place { page: page.to_owned(), name, is_cpp, ..Place::default() };
        if self.places.insert(compound.id().to_owned(), place.clone()).is_none() {
            compound.descriptions().into_iter().for_each(|description| self.labels(description, page));
        }
        place
    }

    fn members(&mut self, index: usize, outer: &Place, scope: &str, at_home: bool) {
        let api = self.api;
        let (compound, nested) = (&api.compounds[index], api.nested_types(&api.compounds[index]));
        for (position, member) in compound.members().enumerate().filter(|(_, member)| member.name == "memberdef") {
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
                _ => within(scope, member.field("name")),
            };
            let place = Place {
                page: outer.page.clone(),
                name,
                is_cpp,
                definition: Some((index, position)),
                ..Place::default()
            };
            let place = self.add(member, place);
            let inner_scope = if place.name.is_empty() { scope } else { &place.name };
            for value in member.children("enumvalue") {
                let name = within(if is_cpp { inner_scope } else { "" }, value.field("name"));
                self.add(value, Place { name, definition: None, ..place.clone() });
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
