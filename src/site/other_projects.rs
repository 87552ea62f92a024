//! Where a reference leads in another project, by that project's inventory.

use percent_encoding::percent_decode_str;

use super::{LinkTarget, PageId, Site};
use crate::config::inventories::{Inventory, Object};
use crate::document::{Reference, ReferenceKind, TargetKind, is_url, normalize_name};
use crate::symbol::{Domain, Kind, Name, Query, Wanted};

/// What a reference asks of the inventories. `*` in a pattern stands for any text.
pub struct Request {
    /// A pattern for the names of the inventories. `None` if the reference names no project, and
    /// is only tried there because this one lacks it.
    pub project: Option<String>,
    /// Patterns such as `cpp:*`, the best first.
    pub object_types: Vec<String>,
    /// As written, and then within each scope around the reference.
    pub names: Vec<String>,
    /// Whether the name is a pattern.
    has_wildcards: bool,
}

impl Request {
    /// For a reference that can only mean another project: an `external` role, or an `inv:` link.
    pub fn of_explicit(reference: &Reference) -> Option<Self> {
        if let Some(project) = &reference.other_project {
            return Some(Self { project: Some(project.to_string()), ..Self::new(reference, &reference.name) });
        }
        if reference.kind != ReferenceKind::Address {
            return None;
        }
        // MyST's `inv:project:domain:type#name`, where all but the name may be left out.
        let address = percent_decode_str(reference.name.strip_prefix("inv:")?).decode_utf8_lossy();
        let (filters, name) = address.split_once('#')?;
        let mut filters = filters.split(':');
        let [project, domain, word] = [(); 3].map(|()| filters.next().filter(|it| !it.is_empty()).unwrap_or("*"));
        Some(Self {
            project: Some(project.to_owned()),
            object_types: vec![format!("{domain}:{word}")],
            names: vec![name.to_owned()],
            has_wildcards: name.contains('*'),
        })
    }

    /// For `project:name`, if there is such a project.
    pub fn of_prefixed(reference: &Reference, site: &Site) -> Option<Self> {
        let (project, name) = reference.name.trim_start_matches('#').split_once(':')?;
        if name.starts_with(':') || site.config.inventories().named(project).is_none() {
            return None;
        }
        let plain = Reference { query: None, ..reference.clone() };
        let request = Self { project: Some(project.to_owned()), ..Self::new(&plain, name) };
        if request.object_types.is_empty() { None } else { Some(request) }
    }

    pub fn new(reference: &Reference, written: &str) -> Self {
        let mut names = vec![written.to_owned()];
        let object_types: &[&str] = match reference.kind {
            ReferenceKind::Target(TargetKind::Symbol) if let Some(query) = &reference.query => {
                let (object_types, names) = (types_of(query), qualified_names(query));
                return Self { project: None, object_types, names, has_wildcards: false };
            }
            ReferenceKind::Page => {
                names.push(written.trim_start_matches('/').to_owned());
                &["std:doc"]
            }
            ReferenceKind::Target(TargetKind::Label) | ReferenceKind::Number => {
                names.push(normalize_name(written));
                &["std:label"]
            }
            ReferenceKind::Target(TargetKind::Term) => &["std:term"],
            ReferenceKind::Target(TargetKind::Option) => {
                names.push(written.replace(' ', "."));
                &["std:cmdoption", "std:option"]
            }
            ReferenceKind::Any | ReferenceKind::Address => {
                names = vec![percent_decode_str(written.trim_start_matches('#')).decode_utf8_lossy().into_owned()];
                names.push(names[0].trim_end_matches("()").to_owned());
                &["std:label", "std:doc", "*"]
            }
            _ => &[],
        };
        names.dedup();
        let object_types = object_types.iter().map(|&pattern| pattern.to_owned()).collect();
        Self { project: None, object_types, names, has_wildcards: false }
    }

    pub fn covers(&self, inventory: &Inventory) -> bool {
        match &self.project {
            Some(pattern) => matches(pattern, &inventory.name),
            // The published docs of this very project would hide a label that has since been removed.
            None => !inventory.is_this_project,
        }
    }

    /// The position of the first pattern that `object` fits, if the reference may lead to it.
    pub fn rank(&self, object: &Object, site: &Site) -> Option<usize> {
        let is_ruled_out = self.project.is_none() && site.config.settings.external.needs_prefix(&object.object_type);
        // Sphinx lists each parameter, under a name that reads like that of a member.
        if is_ruled_out || object.object_type.ends_with("Param") && self.project.is_none() {
            return None;
        }
        self.object_types.iter().position(|pattern| matches(pattern, &object.object_type))
    }
}

impl Site {
    /// For a reference that this project has nothing for.
    pub(super) fn fall_back_on_other_projects(&self, from: PageId, reference: &Reference) -> Option<LinkTarget> {
        if self.config.inventories().all.is_empty() || reference.kind == ReferenceKind::File {
            return None;
        }
        // A link with a folder or an anchor means a file of these docs.
        let name = reference.name.trim_start_matches('#');
        let is_path = reference.kind == ReferenceKind::Address && name.contains(['/', '#']) && !is_url(name);
        let anywhere =
            if is_path { None } else { self.in_other_project(from, &Request::new(reference, &reference.name)) };
        anywhere.or_else(|| self.in_other_project(from, &Request::of_prefixed(reference, self)?))
    }

    pub(super) fn in_other_project(&self, from: PageId, request: &Request) -> Option<LinkTarget> {
        let inventories = self.config.inventories();
        let (inventory, object) = request.names.iter().find_map(|name| {
            let candidates: Vec<(&Inventory, &Object)> = if request.has_wildcards {
                inventories.objects().filter(|(_, object)| matches(name, &object.name)).collect()
            } else {
                // As in Sphinx, of several projects that have a name the last in the alphabet counts.
                inventories.objects_named(name).into_iter().rev().collect()
            };
            let candidates = candidates.into_iter().filter(|(inventory, _)| request.covers(inventory));
            let ranked =
                candidates.filter_map(|(inventory, object)| Some((request.rank(object, self)?, inventory, object)));
            ranked.min_by_key(|(rank, ..)| *rank).map(|(_, inventory, object)| (inventory, object))
        })?;
        let is_relative = !is_url(&inventory.url) && !inventory.url.starts_with('/');
        let to_top = if is_relative { "../".repeat(self[from].name.matches('/').count()) } else { String::new() };
        Some(LinkTarget::OtherProject {
            url: format!("{to_top}{}/{}", inventory.url, object.location.replace(' ', "%20")),
            title: object.title.clone().unwrap_or_else(|| object.name.clone()),
            project: inventory.objects.as_ref().map_or(String::new(), |objects| objects.project.clone()),
        })
    }
}

fn types_of(query: &Query) -> Vec<String> {
    // Breathe lists what a C header declares as C++, unless it is told otherwise.
    let domains: &[Domain] = match query.domain {
        Some(Domain::C) => &[Domain::C, Domain::Cpp],
        Some(Domain::Cpp) | None => &[Domain::Cpp, Domain::C],
        Some(Domain::CMake) => &[Domain::CMake],
        // The roles of the other languages are not told apart.
        Some(_) => return ["py:*", "js:*", "std:envvar", "std:confval"].map(String::from).to_vec(),
    };
    let kinds = match query.wanted {
        Wanted::Kind(kind) => vec![kind],
        // A function may have the name of a struct, as `stat` has.
        Wanted::NameInDeclaration => vec![Kind::Struct, Kind::Type, Kind::Enum, Kind::Union],
        Wanted::Any | Wanted::InlineCode { .. } => Vec::new(),
    };
    let exact = domains.iter().flat_map(|domain| kinds.iter().map(|kind| kind.object_type(*domain)));
    exact.chain(domains.iter().map(|domain| format!("{}:*", domain.name()))).collect()
}

/// An inventory's names have no template arguments.
fn qualified_names(query: &Query) -> Vec<String> {
    let separator = query.domain.unwrap_or(Domain::Cpp).separator();
    let parts = |name: &Name| name.parts.iter().map(|part| part.text.clone()).collect::<Vec<_>>();
    let (name, scope) = (parts(&query.name), if query.name.is_absolute { Vec::new() } else { parts(&query.scope) });
    let mut names = vec![name.join(separator)];
    names.extend((1..=scope.len()).rev().map(|depth| [&scope[..depth], &name].concat().join(separator)));
    if name.len() > 1 && query.domain.is_none_or(Domain::is_c_or_cpp) {
        names.push(name.join(if separator == "." { "::" } else { "." }));
    }
    names
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((before_last, end)) = pattern.rsplit_once('*') else { return pattern == text };
    let mut pieces = before_last.split('*');
    let rest = text.strip_prefix(pieces.next().unwrap_or_default()).and_then(|rest| rest.strip_suffix(end));
    rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}
