//! Where a reference leads in another project, by that project's inventory.

use super::{LinkTarget, decode};
use crate::config::Config;
use crate::config::inventories::{Inventory, Object};
use crate::document::{Reference, ReferenceKind, TargetKind, is_url, normalize_name};
use crate::source::PageName;
use crate::symbol::{Domain, Kind, Name, Query, Wanted};

/// What a reference asks of the inventories. In a pattern, `*` stands for any text.
pub struct InventoryQuery {
    /// A pattern for the names of the inventories. It is `None` if the reference names no project,
    /// and is tried in the others only because this project lacks its target.
    pub project: Option<String>,
    /// Patterns such as `cpp:*`, with the best first.
    object_types: Vec<String>,
    /// The name as it is written, and then the other spellings to try.
    pub names: Vec<String>,
    /// Whether the name is a pattern.
    has_wildcards: bool,
}

/// For a reference in the page `from` that this project has no target for.
pub fn find_as_fallback(config: &Config, from: &PageName, reference: &Reference) -> Option<LinkTarget> {
    if config.inventories().all.is_empty() || reference.kind == ReferenceKind::File {
        return None;
    }
    // A link with a folder or an anchor means a file of these docs.
    let name = reference.name.trim_start_matches('#');
    let is_path = reference.kind == ReferenceKind::Address && name.contains(['/', '#']) && !is_url(name);
    if !is_path && let Some(target) = InventoryQuery::in_any_project(reference).find(config, from) {
        return Some(target);
    }
    InventoryQuery::prefixed(reference, config)?.find(config, from)
}

impl InventoryQuery {
    /// For a reference that says in any way which project it means.
    pub fn naming_a_project(reference: &Reference, config: &Config) -> Option<Self> {
        Self::explicit(reference).or_else(|| Self::prefixed(reference, config))
    }

    /// For a reference that can only mean another project: an `external` role, or an `inv:` link.
    pub fn explicit(reference: &Reference) -> Option<Self> {
        if let Some(project) = &reference.other_project {
            return Some(Self { project: Some(project.to_string()), ..Self::in_any_project(reference) });
        }
        if reference.kind != ReferenceKind::Address {
            return None;
        }
        // This is MyST's `inv:project:domain:type#name`, in which all but the name may be left out.
        let address = decode(reference.name.strip_prefix("inv:")?);
        let (filters, name) = address.split_once('#')?;
        let filter = |position: usize| match filters.split(':').nth(position) {
            None | Some("") => "*",
            Some(pattern) => pattern,
        };
        Some(Self {
            project: Some(filter(0).to_owned()),
            object_types: vec![format!("{}:{}", filter(1), filter(2))],
            names: vec![name.to_owned()],
            has_wildcards: name.contains('*'),
        })
    }

    /// For `project:name`, if there is such a project.
    fn prefixed(reference: &Reference, config: &Config) -> Option<Self> {
        let (project, name) = reference.name.trim_start_matches('#').split_once(':')?;
        if name.starts_with(':') || config.inventories().named(project).is_none() {
            return None;
        }
        let query = Self { project: Some(project.to_owned()), ..Self::for_name(reference.kind, name) };
        if query.object_types.is_empty() { None } else { Some(query) }
    }

    pub fn in_any_project(reference: &Reference) -> Self {
        match (reference.kind, &reference.query) {
            (ReferenceKind::Target(TargetKind::Symbol), Some(symbol)) => Self {
                project: None,
                object_types: object_types_of(symbol),
                names: qualified_names(symbol),
                has_wildcards: false,
            },
            _ => Self::for_name(reference.kind, &reference.name),
        }
    }

    /// It has no object types if inventories list nothing of this `kind`.
    fn for_name(kind: ReferenceKind, written: &str) -> Self {
        let as_written = written.to_owned();
        let (object_types, mut names): (&[&str], _) = match kind {
            ReferenceKind::Page => (&["std:doc"], vec![as_written, written.trim_start_matches('/').to_owned()]),
            ReferenceKind::Target(TargetKind::Label) | ReferenceKind::Number => {
                (&["std:label"], vec![as_written, normalize_name(written)])
            }
            ReferenceKind::Target(TargetKind::Term) => (&["std:term"], vec![as_written]),
            ReferenceKind::Target(TargetKind::Option) => {
                (&["std:cmdoption", "std:option"], vec![as_written, written.replace(' ', ".")])
            }
            ReferenceKind::Any | ReferenceKind::Address => {
                let name = decode(written.trim_start_matches('#'));
                (&["std:label", "std:doc", "*"], vec![name.to_string(), name.trim_end_matches("()").to_owned()])
            }
            _ => (&[], vec![as_written]),
        };
        names.dedup();
        let object_types = object_types.iter().map(|&pattern| pattern.to_owned()).collect();
        Self { project: None, object_types, names, has_wildcards: false }
    }

    /// Whether `inventory` is one of those to search.
    pub fn covers(&self, inventory: &Inventory) -> bool {
        match &self.project {
            Some(pattern) => matches_pattern(pattern, &inventory.name),
            // The published docs of this very project would hide that a label has since been removed.
            None => !inventory.is_this_project,
        }
    }

    /// The position of the first object type that `object` has, if the reference may lead to it.
    pub fn rank(&self, object: &Object, config: &Config) -> Option<usize> {
        // Sphinx lists each parameter, under a name that reads like that of a member.
        let is_parameter = object.object_type.ends_with("Param");
        if self.project.is_none() && (is_parameter || config.settings.external.needs_prefix(&object.object_type)) {
            return None;
        }
        self.object_types.iter().position(|pattern| matches_pattern(pattern, &object.object_type))
    }

    /// `from` is the page with the link, which matters if the other project's URL is relative.
    pub fn find(&self, config: &Config, from: &PageName) -> Option<LinkTarget> {
        let (inventory, object) = self.names.iter().find_map(|name| self.best_object_named(name, config))?;
        let is_relative = !is_url(&inventory.url) && !inventory.url.starts_with('/');
        let to_top = if is_relative { "../".repeat(from.matches('/').count()) } else { String::new() };
        Some(LinkTarget::OtherProject {
            url: format!("{to_top}{}/{}", inventory.url, object.location.replace(' ', "%20")),
            title: object.title.clone().unwrap_or_else(|| object.name.clone()),
            project: inventory.objects.as_ref().map(|objects| objects.project.clone()).unwrap_or_default(),
        })
    }

    fn best_object_named<'c>(&self, name: &str, config: &'c Config) -> Option<(&'c Inventory, &'c Object)> {
        let inventories = config.inventories();
        let mut candidates: Vec<(&Inventory, &Object)> = if self.has_wildcards {
            inventories.objects().filter(|(_, object)| matches_pattern(name, &object.name)).collect()
        } else {
            // As in Sphinx, of several projects that have a name, the last in the alphabet is taken.
            inventories.objects_named(name).into_iter().rev().collect()
        };
        candidates.retain(|(inventory, object)| self.covers(inventory) && self.rank(object, config).is_some());
        candidates.into_iter().min_by_key(|(_, object)| self.rank(object, config))
    }
}

fn object_types_of(symbol: &Query) -> Vec<String> {
    // Breathe lists what a C header declares as C++, unless it is told otherwise.
    let domains: &[Domain] = match symbol.domain {
        Some(Domain::C) => &[Domain::C, Domain::Cpp],
        Some(Domain::Cpp) | None => &[Domain::Cpp, Domain::C],
        Some(Domain::CMake) => &[Domain::CMake],
        // The roles of the other languages are not told apart.
        Some(_) => return ["py:*", "js:*", "std:envvar", "std:confval"].map(String::from).to_vec(),
    };
    let kinds = match symbol.wanted {
        Wanted::Kind(kind) => vec![kind],
        // A function may have the name of a struct, as `stat` has.
        Wanted::NameInDeclaration => vec![Kind::Struct, Kind::Type, Kind::Enum, Kind::Union],
        Wanted::Any | Wanted::InlineCode { .. } => Vec::new(),
    };
    let mut object_types = Vec::new();
    for domain in domains {
        object_types.extend(kinds.iter().map(|kind| kind.object_type(*domain)));
    }
    object_types.extend(domains.iter().map(|domain| format!("{}:*", domain.name())));
    object_types
}

/// The name alone, and then within each scope around the reference, from the innermost.
fn qualified_names(symbol: &Query) -> Vec<String> {
    let separator = symbol.domain.unwrap_or(Domain::Cpp).separator();
    let name = parts_without_template_arguments(&symbol.name);
    let mut names = vec![name.join(separator)];
    if !symbol.name.is_absolute {
        let scope = parts_without_template_arguments(&symbol.scope);
        for depth in (1..=scope.len()).rev() {
            names.push([&scope[..depth], &name].concat().join(separator));
        }
    }
    // The other project may describe a C symbol as C++, or the other way round.
    if name.len() > 1 && symbol.domain.is_none_or(Domain::is_c_or_cpp) {
        names.push(name.join(if separator == "." { "::" } else { "." }));
    }
    names
}

/// An inventory's names have no template arguments.
fn parts_without_template_arguments(name: &Name) -> Vec<&str> {
    name.parts.iter().map(|part| &*part.text).collect()
}

fn matches_pattern(pattern: &str, text: &str) -> bool {
    let Some((before_last_star, end)) = pattern.rsplit_once('*') else { return pattern == text };
    let mut pieces = before_last_star.split('*');
    let start = pieces.next().unwrap_or_default();
    let Some(mut middle) = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
    for piece in pieces {
        let Some((_, rest)) = middle.split_once(piece) else { return false };
        middle = rest;
    }
    true
}
