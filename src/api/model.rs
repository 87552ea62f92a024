//! Everything that Doxygen found, by id.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::embed::NameIndex;
use super::places::{Place, Placer};
use super::xml::{Element, ReadOptions};
use crate::diagnostic::Diagnostic;

/// A compound is what Doxygen gives a page: a file, a group, a class and so on.
pub struct Api {
    /// Sorted by id.
    pub(super) compounds: Vec<Element>,
    /// The Doxyfile keeps them off every page, but the headers offer them all the same.
    pub(super) hidden_classes: Vec<Element>,
    /// By id.
    places: FxHashMap<String, Place>,
    /// By the id of a class, the unnamed structs and unions inside it.
    nested: FxHashMap<String, Vec<usize>>,
    /// The ids of types by name, for the parts of signatures that Doxygen leaves unlinked.
    types: FxHashMap<String, String>,
    /// The indexes of the files, by the path that locations give.
    files: FxHashMap<String, usize>,
    /// Made when a directive first needs it.
    pub(super) name_index: OnceLock<NameIndex>,
    pub(super) xml_folder: PathBuf,
    /// The files that Doxygen read, sorted by their last name.
    pub(super) sources: Vec<PathBuf>,
}

impl Api {
    pub(super) fn load(folder: &Path, options: &ReadOptions, mut sources: Vec<PathBuf>) -> Result<Self, Diagnostic> {
        sources.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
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
            compounds.extend(file?.into_elements().filter(|compound| compound.id() == id));
        }
        let hidden_classes = compounds.extract_if(.., |compound| compound.is_hidden() && is_class(compound)).collect();
        let nested = nest(&compounds);
        let files = compounds.iter().enumerate().filter(|(_, compound)| compound.kind() == "file");
        let files = files.map(|(index, file)| (file.file().to_owned(), index)).collect();
        let (places, types, name_index) = Default::default();
        let mut api = Self {
            compounds,
            hidden_classes,
            places,
            nested,
            types,
            files,
            name_index,
            xml_folder: folder.to_owned(),
            sources,
        };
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

    /// Those of them that the Doxyfile does not hide.
    pub(super) fn published_compounds(&self) -> impl Iterator<Item = &Element> {
        self.compounds().filter(|compound| is_published(compound))
    }

    pub(super) fn compound(&self, id: &str) -> Option<&Element> {
        self.compounds.binary_search_by(|compound| compound.id().cmp(id)).ok().map(|index| &self.compounds[index])
    }

    /// Those that `compound` names in children such as `innerclass`, and that have a page.
    pub(super) fn inner<'a>(&'a self, compound: &'a Element, child: &'a str) -> impl Iterator<Item = &'a Element> {
        compound.children(child).filter_map(|listed| self.compound_with_page(listed.id()))
    }

    /// Not an unnamed type, which is shown in its field.
    pub(super) fn compound_with_page(&self, id: &str) -> Option<&Element> {
        if self.place(id)?.anchor.is_empty() { self.compound(id) } else { None }
    }

    /// Each of them once.
    pub(super) fn members(&self) -> impl Iterator<Item = &Element> {
        self.compounds().flat_map(|compound| compound.members().filter(|member| self.is_at_home(member, compound)))
    }

    /// The definition of a member that a compound may only list.
    pub(super) fn member(&self, id: &str) -> Option<&Element> {
        let (compound, position) = self.place(id)?.definition?;
        self.compounds[compound].member_at(position)
    }

    pub(super) fn enumeration_of(&self, enumerator: &Element) -> Option<&Element> {
        if enumerator.name == "enumvalue" { self.member(enumerator.id()) } else { None }
    }

    /// A compound, a member or an enumerator.
    pub(super) fn element(&self, id: &str) -> Option<&Element> {
        let Some(member) = self.member(id) else { return self.compound(id) };
        if member.id() == id { Some(member) } else { member.children("enumvalue").find(|value| value.id() == id) }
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
        unnamed.sort_by_key(|it| it.line());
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
/// They are worth no page, though a directive may ask for them.
pub fn is_published(compound: &Element) -> bool {
    let has_content = || compound.elements().any(|it| it.name == "sectiondef" || it.name.starts_with("inner"));
    let is_prose = || [".md", ".dox", ".txt"].iter().any(|suffix| compound.field("compoundname").ends_with(suffix));
    match compound.kind() {
        _ if compound.is_hidden() => false,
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

/// `a< b >` as people write it.
pub fn tidy(code: &str) -> String {
    code.replace("< ", "<").replace(" >", ">").replace(" ::", "::")
}
