//! Everything that Doxygen found in one project, and the ways to look it up.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::embed::NameIndex;
use super::places::{self, Place};
use super::xml::{Element, ReadOptions};
use crate::diagnostic::Diagnostic;

/// The id of the compound that `\mainpage` makes.
pub const MAIN_PAGE_ID: &str = "indexpage";

/// The unnamed structs and unions that the fields of a class have for their types, by the field's id.
pub type UnnamedTypes<'a> = FxHashMap<&'a str, &'a Element>;

#[derive(Default)]
pub struct Api {
    /// Sorted by id.
    pub(super) compounds: Vec<Element>,
    /// The Doxyfile keeps these off every page, but the headers offer them all the same.
    pub(super) hidden_classes: Vec<Element>,
    places_by_id: FxHashMap<String, Place>,
    /// By the id of a class, the indexes in `compounds` of the unnamed structs and unions inside it.
    unnamed_types_by_class: FxHashMap<String, Vec<usize>>,
    /// For the parts of signatures that Doxygen leaves unlinked.
    type_ids_by_name: FxHashMap<String, String>,
    /// Indexes in `compounds`, by the path that locations give.
    files_by_path: FxHashMap<String, usize>,
    /// Made when a directive first needs it.
    pub(super) name_index: OnceLock<NameIndex>,
    pub(super) xml_folder: PathBuf,
    /// The files that Doxygen read, sorted by their file name.
    sources: Vec<PathBuf>,
}

impl Api {
    pub(super) fn load(folder: &Path, options: &ReadOptions, mut sources: Vec<PathBuf>) -> Result<Self, Diagnostic> {
        sources.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
        let mut api = Self { xml_folder: folder.to_owned(), sources, ..Self::default() };
        for compound in read_compounds(folder, options)? {
            if compound.is_hidden() && compound.is_class() {
                api.hidden_classes.push(compound);
                continue;
            }
            if compound.kind() == "file" {
                api.files_by_path.insert(compound.file().to_owned(), api.compounds.len());
            }
            api.compounds.push(compound);
        }
        // Each of these needs the one before it.
        api.unnamed_types_by_class = unnamed_types_by_class(&api.compounds);
        api.places_by_id = places::assign(&api);
        api.type_ids_by_name = api.type_ids_by_name();
        Ok(api)
    }

    fn type_ids_by_name(&self) -> FxHashMap<String, String> {
        let typedefs_and_enums = self.members().filter(|member| matches!(member.kind(), "typedef" | "enum"));
        let classes = self.compounds_with_page().filter(|compound| compound.is_class());
        let types = typedefs_and_enums.chain(classes);
        types.map(|element| (self.name(element).to_owned(), element.id().to_owned())).collect()
    }

    /// All compounds but the unnamed types, which are shown within their fields.
    pub(super) fn compounds_with_page(&self) -> impl Iterator<Item = &Element> {
        self.compounds.iter().filter(|compound| self.has_page(compound.id()))
    }

    /// The compounds that get a page in the reference.
    pub(super) fn published_compounds(&self) -> impl Iterator<Item = &Element> {
        self.compounds_with_page().filter(|compound| is_published(compound))
    }

    pub(super) fn compound(&self, id: &str) -> Option<&Element> {
        let index = self.compounds.binary_search_by(|compound| compound.id().cmp(id)).ok()?;
        Some(&self.compounds[index])
    }

    pub(super) fn compound_with_page(&self, id: &str) -> Option<&Element> {
        if self.has_page(id) { self.compound(id) } else { None }
    }

    fn has_page(&self, id: &str) -> bool {
        self.place(id).is_some_and(|place| place.anchor.is_empty())
    }

    /// The compounds with a page that `compound` lists in its children called `child`, such as `innerclass`.
    pub(super) fn listed_in<'a>(&'a self, compound: &'a Element, child: &'a str) -> impl Iterator<Item = &'a Element> {
        compound.children(child).filter_map(|listed| self.compound_with_page(listed.id()))
    }

    /// Every member once, though several compounds may list it.
    pub(super) fn members(&self) -> impl Iterator<Item = &Element> {
        self.compounds_with_page().flat_map(|compound| self.own_members(compound))
    }

    /// The members that the page of `compound` documents.
    pub(super) fn own_members<'a>(&'a self, compound: &'a Element) -> impl Iterator<Item = &'a Element> {
        compound.members().filter(|member| self.is_documented_in(member, compound))
    }

    /// Whether the page of `compound` is the one that documents `member`.
    pub(super) fn is_documented_in(&self, member: &Element, compound: &Element) -> bool {
        let Some((owner, _)) = self.place(member.id()).and_then(|place| place.definition) else { return false };
        member.is_member_definition() && self.compounds[owner].id() == compound.id()
    }

    /// The definition of a member, or for the id of an enumerator that of its enumeration.
    pub(super) fn member(&self, id: &str) -> Option<&Element> {
        let (owner, position) = self.place(id)?.definition?;
        self.compounds[owner].member_at(position)
    }

    pub(super) fn enumeration_of(&self, enumerator: &Element) -> Option<&Element> {
        if enumerator.is_enumerator() { self.member(enumerator.id()) } else { None }
    }

    /// A compound, a member or an enumerator.
    pub(super) fn element(&self, id: &str) -> Option<&Element> {
        match self.member(id) {
            Some(member) if member.id() == id => Some(member),
            Some(enumeration) => enumeration.children("enumvalue").find(|enumerator| enumerator.id() == id),
            None => self.compound(id),
        }
    }

    pub(super) fn place(&self, id: &str) -> Option<&Place> {
        self.places_by_id.get(id)
    }

    /// The name with its scopes. Empty for what is no symbol, such as a file or a group.
    pub(super) fn name(&self, element: &Element) -> &str {
        self.place(element.id()).map_or("", |place| &place.name)
    }

    pub(super) fn file_at(&self, path: &str) -> Option<&Element> {
        self.files_by_path.get(path).map(|index| &self.compounds[*index])
    }

    /// The full path of a file that Doxygen has read, given the path as Doxygen shortens it.
    pub(super) fn source_of(&self, file: &str) -> Option<&PathBuf> {
        let name = Path::new(file).file_name();
        let first = self.sources.partition_point(|source| source.file_name() < name);
        let of_same_name = self.sources[first..].iter().take_while(|source| source.file_name() == name);
        of_same_name.filter(|source| source.ends_with(file)).min_by_key(|source| source.iter().count())
    }

    pub(super) fn id_of_type(&self, name: &str) -> Option<&str> {
        self.type_ids_by_name.get(name).map(String::as_str)
    }

    /// The ids of a struct that has only fields, and of all that is inside it. Empty for anything else.
    pub(super) fn ids_in_simple_struct<'a>(&'a self, class: &'a Element) -> Vec<&'a str> {
        if !class.is_class() || class.members().any(|member| member.kind() != "variable") {
            return Vec::new();
        }
        let mut ids = vec![class.id()];
        ids.extend(class.members().map(Element::id));
        for inner in self.unnamed_types_in(class) {
            ids.extend(self.ids_in_simple_struct(inner));
        }
        ids
    }

    pub(super) fn unnamed_types_of_fields<'a>(&'a self, class: &'a Element) -> UnnamedTypes<'a> {
        // Doxygen calls such a type after its field, as in `outer.field`. If the field has no name either,
        // only their order tells which type is whose.
        let mut by_field_name = FxHashMap::default();
        let mut of_unnamed_fields = Vec::new();
        for inner in self.unnamed_types_in(class) {
            let field_name = inner.field("compoundname").rsplit('.').next().unwrap_or_default();
            if field_name.starts_with("__unnamed") {
                of_unnamed_fields.push(inner);
            } else {
                by_field_name.insert(field_name, inner);
            }
        }
        of_unnamed_fields.sort_by_key(|inner| inner.line());
        let mut of_unnamed_fields = of_unnamed_fields.into_iter();

        let mut types = UnnamedTypes::default();
        for field in class.members().filter(|member| member.kind() == "variable") {
            let field_type = if field.is_unnamed() {
                of_unnamed_fields.next()
            } else {
                by_field_name.get(field.field("name")).copied()
            };
            if let Some(field_type) = field_type {
                types.insert(field.id(), field_type);
            }
        }
        types
    }

    fn unnamed_types_in(&self, class: &Element) -> impl Iterator<Item = &Element> {
        let indexes = self.unnamed_types_by_class.get(class.id()).into_iter().flatten();
        indexes.map(|index| &self.compounds[*index])
    }
}

/// Reads the compounds that `index.xml` lists, and returns them sorted by id.
fn read_compounds(folder: &Path, options: &ReadOptions) -> Result<Vec<Element>, Diagnostic> {
    let index = Element::read(&folder.join("index.xml"), options)?;
    // An id becomes the name of a page, so it must not lead out of the folder.
    let is_plain_path = |id: &&str| Path::new(id).components().all(|part| matches!(part, Component::Normal(_)));
    let mut ids: Vec<&str> = index.children("compound").map(Element::id).filter(is_plain_path).collect();
    ids.sort_unstable();
    ids.dedup();
    let roots: Vec<_> = ids.par_iter().map(|id| Element::read(&folder.join(format!("{id}.xml")), options)).collect();
    let mut compounds = Vec::new();
    for (root, id) in roots.into_iter().zip(ids) {
        compounds.extend(root?.into_elements().filter(|compound| compound.id() == id));
    }
    Ok(compounds)
}

fn unnamed_types_by_class(compounds: &[Element]) -> FxHashMap<String, Vec<usize>> {
    let mut classes: Vec<(String, usize)> = Vec::new();
    for (index, compound) in compounds.iter().enumerate() {
        if compound.is_class() {
            classes.push((compound.plain_compound_name(), index));
        }
    }
    let indexes_by_name: FxHashMap<&str, usize> = classes.iter().map(|(name, index)| (name.as_str(), *index)).collect();
    let mut unnamed_types: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (name, index) in &classes {
        if let Some((outer_name, _field)) = name.rsplit_once('.')
            && let Some(&outer) = indexes_by_name.get(outer_name)
        {
            unnamed_types.entry(compounds[outer].id().to_owned()).or_default().push(*index);
        }
    }
    unnamed_types
}

/// Doxygen also reports `std`, every folder, and the files that its pages were written in.
/// They are worth no page, though a directive may ask for them.
pub fn is_published(compound: &Element) -> bool {
    if compound.is_hidden() {
        return false;
    }
    let has_content = || compound.elements().any(|child| child.name == "sectiondef" || child.name.starts_with("inner"));
    let is_prose = || [".md", ".dox", ".txt"].iter().any(|suffix| compound.field("compoundname").ends_with(suffix));
    match compound.kind() {
        "namespace" => compound.is_documented() || has_content(),
        "file" => has_content() || !is_prose(),
        "dir" => compound.is_documented(),
        _ => true,
    }
}
